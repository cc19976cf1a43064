//! The stream of lifecycle events. With no observer, an event is not even built.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::gc::Collection;
use crate::{ClassRef, FieldRef, Handle, LoaderId, MethodRef, Thread, Vm};

/// Something that happened on the current thread, whose frames tell why. An observer must not keep what it refers to.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The VM asks a loader for a class, because the dictionary has none.
    Requested {
        loader: LoaderId,
        name: classfile::Name<'a>,
    },
    /// The request ended, with a class or without.
    Answered {
        loader: LoaderId,
        name: classfile::Name<'a>,
        class: Option<ClassRef>,
    },
    /// A loader looks for a class that it has already loaded, which is how `loadClass` starts.
    Consulted {
        loader: LoaderId,
        name: classfile::Name<'a>,
    },
    Defined {
        class: ClassRef,
        source: Option<&'a str>,
    },
    Verified {
        class: ClassRef,
    },
    Prepared {
        class: ClassRef,
    },
    Resolved {
        from: ClassRef,
        target: Target,
    },
    /// The thread is about to look at the state of a class that is not yet initialized.
    InitializationNeeded {
        class: ClassRef,
    },
    Initializing {
        class: ClassRef,
    },
    Initialized {
        class: ClassRef,
        failure: Option<Handle>,
    },
    /// A class whose initialization failed earlier is needed again.
    InitializationRefused {
        class: ClassRef,
    },
    /// A static field is read or written while its holder is being initialized.
    EarlyStaticAccess {
        field: FieldRef,
        is_write: bool,
    },
    Unloaded {
        class: ClassRef,
    },
    Collected(&'a Collection),
    /// The thread is about to wait for what [`Thread::wait`] tells.
    Blocking,
    /// `main` has returned or the program has called `exit`, and nothing has been cleaned up yet.
    Exiting,
}

#[derive(Clone, Copy)]
pub enum Target {
    Class(ClassRef),
    Field(FieldRef),
    Method(MethodRef),
}

type Observer = Rc<dyn Fn(&Thread, Event)>;

#[derive(Default)]
pub struct Observers {
    any: Cell<bool>,
    all: RefCell<Vec<Observer>>,
}

impl Vm {
    /// An observer runs in the middle of the VM's work. It may read anything, but must not allocate or run Java code.
    pub fn observe(&self, observer: impl Fn(&Thread, Event) + 'static) {
        self.observers.any.set(true);
        self.observers.all.borrow_mut().push(Rc::new(observer));
    }
}

impl Thread {
    #[inline]
    pub fn is_observed(&self) -> bool {
        self.vm().observers.any.get()
    }

    #[inline]
    pub fn emit<'a>(&self, event: impl FnOnce() -> Event<'a>) {
        if self.is_observed() {
            self.deliver(event());
        }
    }

    #[cold]
    fn deliver(&self, event: Event) {
        let observers = self.vm().observers.all.borrow().clone();
        observers.iter().for_each(|observer| self.scope(|| observer(self, event)));
    }
}
