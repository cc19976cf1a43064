//! The one way from the host onto a Java thread.
//!
//! A call from outside becomes a job for the main thread. A call from inside a native method stays on that method's
//! thread. Any other callback finds the VM in the middle of its own work, and its calls are refused.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use runtime::{Handle, Thread, ThreadId, Thrown};

use super::budget::Budget;
use super::{Exception, Object};
use crate::vm::WeakVm;
use crate::{Error, Vm};

/// Holds the VM weakly, so that the host's references to objects do not keep it alive.
pub struct Gate {
    pub(super) vm: WeakVm,
    /// Set only while a native function is running its own Rust code.
    pub(super) native_call: Cell<Option<NativeCall>>,
    pub(super) budget: Rc<Budget>,
}

pub(super) struct NativeCall {
    pub thread: ThreadId,
    /// What the function's latest failed call threw. If the function returns that error, this is thrown on.
    pub thrown: Option<(Exception, Object)>,
}

/// Work for the host on a Java thread.
pub struct Job<'a> {
    pub(super) t: &'a Thread,
    pub(super) gate: &'a Rc<Gate>,
}

pub enum Failure {
    Thrown(Thrown),
    Misuse(String),
}

pub type Outcome<T> = Result<T, Failure>;

impl From<Thrown> for Failure {
    fn from(thrown: Thrown) -> Self {
        Self::Thrown(thrown)
    }
}

pub(super) fn misuse<T>(reason: impl ToString) -> Outcome<T> {
    Err(Failure::Misuse(reason.to_string()))
}

impl Vm {
    pub(super) fn gate(&self) -> Rc<Gate> {
        let new = || Rc::new(Gate { vm: self.downgrade(), native_call: Cell::new(None), budget: Rc::default() });
        self.runtime.extension::<OnceCell<Rc<Gate>>>().get_or_init(new).clone()
    }
}

impl Gate {
    pub(super) fn run<R: 'static>(
        self: &Rc<Self>,
        work: impl FnOnce(&Job) -> Outcome<R> + 'static,
    ) -> Result<R, Error> {
        if self.vm.is_innermost()
            && let Some(call) = self.native_call.take()
        {
            return self.run_nested(call, work);
        }
        let vm = self.vm.upgrade().ok_or(Error::Dropped)?;
        let gate = self.clone();
        let outcome = vm.enter(move |t| {
            let job = Job { t, gate: &gate };
            gate.budget.spend(t, || work(&job).map_err(|failure| job.explain(failure).0))
        });
        outcome.unwrap_or_else(|error| Err(self.budget.blame(error)))
    }

    fn run_nested<R>(self: &Rc<Self>, mut call: NativeCall, work: impl FnOnce(&Job) -> Outcome<R>) -> Result<R, Error> {
        // The thread may never come back from this call, so its stack must not keep the VM alive.
        let thread = self
            .runtime()
            .and_then(|vm| vm.scheduler.thread(call.thread))
            .expect("the native method's thread is running");
        let job = Job { t: &thread, gate: self };
        let shut = Shut(self);
        let result = thread.scope(|| {
            work(&job).map_err(|failure| {
                let (error, throwable) = job.explain(failure);
                if let (Error::Exception(exception), Some(throwable)) = (&error, throwable) {
                    call.thrown = Some((exception.clone(), job.keep(throwable)));
                }
                error
            })
        });
        drop(shut);
        self.native_call.set(Some(call));
        result
    }

    pub(super) fn runtime(&self) -> Option<Rc<runtime::Vm>> {
        self.vm.runtime.upgrade()
    }
}

/// Leaves the gate shut if a nested call unwinds, which tells the native method's caller that its thread is broken.
struct Shut<'a>(&'a Gate);

impl Drop for Shut<'_> {
    fn drop(&mut self) {
        self.0.native_call.set(None);
    }
}

impl Job<'_> {
    fn explain(&self, failure: Failure) -> (Error, Option<Handle>) {
        match failure {
            Failure::Misuse(reason) => (Error::Misuse(reason), None),
            Failure::Thrown(thrown) => {
                let throwable = thrown.catch(self.t);
                (Exception::of(self.t, throwable).into(), Some(throwable))
            }
        }
    }
}
