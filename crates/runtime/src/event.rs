//! The stream of lifecycle events. With no observer, an event is not even built.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::gc::Collection;
use crate::{ClassRef, FieldRef, Handle, LoaderId, MethodRef, Thread, ThreadId, Vm};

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
    /// A class file has been parsed, and its supertypes are about to be loaded.
    Deriving {
        name: classfile::Name<'a>,
    },
    Defined {
        class: ClassRef,
        source: Option<&'a str>,
    },
    Verifying {
        class: ClassRef,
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
    /// The thread has taken on the initialization of a class, which begins with its supertypes.
    InitializationClaimed {
        class: ClassRef,
    },
    /// The class's own initializer is about to run.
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
    /// Follows the unloading of its classes. The id may be given out again.
    LoaderUnloaded {
        loader: LoaderId,
    },
    Collected(&'a Collection),
    /// The thread has started another, which has not run yet.
    Started {
        thread: ThreadId,
    },
    /// A method of a class that can unload begins. Sent only if [`Observers::wants_calls`] was set before it first ran.
    Entered {
        method: MethodRef,
    },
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
    pub wants_calls: Cell<bool>,
    /// Whether the program or its command line has asked for `-verbose:class`, and for `-verbose:gc`.
    pub verbose_classes: Cell<bool>,
    pub verbose_collections: Cell<bool>,
}

impl Observers {
    /// Sets one of the two switches, and lets events flow to an observer that was waiting for that.
    pub fn set_verbose(&self, switch: fn(&Self) -> &Cell<bool>, is_on: bool) {
        switch(self).set(is_on);
        self.any.update(|any| any || is_on);
    }
}

impl Vm {
    /// An observer runs in the middle of the VM's work. It may read anything, but must not allocate or run Java code.
    pub fn observe(&self, observer: impl Fn(&Thread, Event) + 'static) {
        self.observers.any.set(true);
        self.observe_if_verbose(observer);
    }

    /// Adds an observer without starting the stream for its sake.
    pub fn observe_if_verbose(&self, observer: impl Fn(&Thread, Event) + 'static) {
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
