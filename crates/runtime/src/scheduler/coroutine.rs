//! The native stack of a Java thread, and switching to and from it.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::ptr::NonNull;
use std::rc::Rc;
use std::time::Instant;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, Yielder};

use crate::{Thread, Wait};

/// Native stack that is kept free for work that does not check: translating, collecting, throwing and system calls.
const NATIVE_RESERVE: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct Switching {
    coroutine: RefCell<Option<Coroutine<(), (), ()>>>,
    /// Set while the coroutine runs or is suspended.
    yielder: Cell<Option<NonNull<Yielder<(), ()>>>>,
    pub native_limit: Cell<usize>,
    pub wait: Cell<Option<Wait>>,
    pub deadline: Cell<Option<Instant>>,
}

/// Java calls take no native stack, but those through reflection, loaders and initializers do, in proportion.
pub(super) fn native_stack(java_stack_bytes: usize) -> std::io::Result<DefaultStack> {
    DefaultStack::new(2 * java_stack_bytes + NATIVE_RESERVE)
}

pub(super) fn start(thread: &Rc<Thread>, stack: DefaultStack, body: Box<dyn FnOnce(&Thread)>) {
    thread.switching.native_limit.set(stack.limit().get() + NATIVE_RESERVE);
    // The cycle through this reference ends when the body returns or is unwound.
    let own = thread.clone();
    let coroutine = Coroutine::with_stack(stack, move |yielder: &Yielder<(), ()>, ()| {
        own.switching.yielder.set(Some(yielder.into()));
        body(&own);
        own.switching.yielder.set(None);
    });
    thread.switching.coroutine.replace(Some(coroutine));
}

impl Switching {
    /// Runs the thread until it suspends. Breaks if it has ended.
    pub fn resume(&self) -> ControlFlow<()> {
        let mut coroutine = self.coroutine.borrow_mut();
        if coroutine.as_mut().is_some_and(|coroutine| coroutine.resume(()).as_yield().is_some()) {
            return ControlFlow::Continue(());
        }
        *coroutine = None;
        ControlFlow::Break(())
    }

    pub fn is_running(&self) -> bool {
        self.coroutine.try_borrow().is_err()
    }

    pub fn suspend(&self) {
        assert!(self.is_running(), "only the running thread can suspend itself");
        // SAFETY: the coroutine is running, so the yielder on its stack is alive, and it is the innermost one.
        unsafe { self.yielder.get().expect("the thread has started").as_ref().suspend(()) }
    }

    pub fn unwind(&self) {
        let coroutine = self.coroutine.take();
        // Where nothing can unwind, leaking the stack is the only safe way.
        if cfg!(panic = "unwind") { drop(coroutine) } else { std::mem::forget(coroutine) }
    }
}
