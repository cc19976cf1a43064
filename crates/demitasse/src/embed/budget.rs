//! Stopping a call that has used up its steps, with no more force than it takes.

use std::cell::Cell;
use std::ops::ControlFlow;

use runtime::{JResult, Thread, ThreadId, monitor, scheduler, throw};

use super::lookup::is_in_jdk;
use crate::{Error, Vm};

/// The steps that `finally` blocks get, before the program's handlers are skipped.
const GRACE: u64 = 1_000_000;
/// The steps past the budget after which the VM is ended.
const PATIENCE: u64 = 20 * GRACE;
/// As a shell reports a process that ran out of processor time.
const EXIT_CODE: i32 = 128 + 24;

#[derive(Default)]
pub(super) struct Budget {
    steps: Cell<Option<u64>>,
    is_hooked: Cell<bool>,
    call: Cell<Option<Call>>,
}

#[derive(Clone, Copy)]
struct Call {
    thread: ThreadId,
    allowed: u64,
    used: u64,
    has_thrown: bool,
    /// Making the error takes steps too.
    is_throwing: bool,
}

impl Vm {
    /// Limits each later call from the host to about this many steps, after which it gives [`Error::OutOfSteps`].
    ///
    /// A step is a call or a taken branch, on any thread; waiting takes none. A call that has used them up first gets
    /// a `java.lang.Error`, so that its `finally` blocks run. If it carries on, its own handlers are skipped. Only if the
    /// JDK's handlers keep it going too is the VM ended. While the call's thread waits, this befalls the threads that run.
    pub fn set_step_budget(&self, steps: Option<u64>) {
        let budget = self.gate().budget.clone();
        budget.steps.set(steps);
        if !budget.is_hooked.replace(true) {
            interpreter::on_tick(&self.runtime, move |t, steps| budget.charge(t, steps.into()));
        }
    }
}

impl Budget {
    /// Runs a call from the host on `t`.
    #[inline]
    pub fn spend<R>(&self, t: &Thread, body: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
        let new = |allowed| Call { thread: t.id, allowed, used: 0, has_thrown: false, is_throwing: false };
        self.call.set(self.steps.get().map(new));
        let result = body();
        if !self.call.take().is_some_and(|call| call.has_thrown) {
            return result;
        }
        t.vm().scheduler.threads().iter().for_each(|thread| thread.skips_handlers.set(false));
        // Among the skipped handlers were those that leave `synchronized` blocks.
        monitor::exit_all(t);
        Err(Error::OutOfSteps)
    }

    /// Says why a call ended with its VM.
    pub fn blame(&self, error: Error) -> Error {
        let is_overdrawn = |call: Call| call.used.saturating_sub(call.allowed) > PATIENCE;
        if matches!(error, Error::Exited(_)) && self.call.take().is_some_and(is_overdrawn) {
            Error::OutOfSteps
        } else {
            error
        }
    }

    fn charge(&self, t: &Thread, steps: u64) -> JResult<()> {
        self.update(|call| call.used += steps);
        let Some(call) = self.call.get().filter(|call| call.used > call.allowed) else { return Ok(()) };
        let overdraft = call.used - call.allowed;
        if overdraft > PATIENCE {
            scheduler::halt(t, EXIT_CODE);
        }
        let is_awaited = || t.vm().scheduler.thread(call.thread).is_some_and(|caller| caller.wait().is_some());
        let is_due = overdraft > GRACE || !call.has_thrown && is_in_program(t);
        if call.is_throwing || !is_due || !(t.id == call.thread || is_awaited()) || is_initializing_jdk(t) {
            return Ok(());
        }
        self.update(|call| (call.has_thrown, call.is_throwing) = (true, true));
        let thrown = throw::new(t, "java/lang/Error", format_args!("The budget of {} steps is used up", call.allowed));
        self.update(|call| call.is_throwing = false);
        t.skips_handlers.set(overdraft > GRACE && self.call.get().is_some());
        Err(thrown)
    }

    fn update(&self, change: impl FnMut(&mut Call)) {
        let mut call = self.call.get();
        call.iter_mut().for_each(change);
        self.call.set(call);
    }
}

/// An error in the program's own code leaves the JDK's objects consistent.
fn is_in_program(t: &Thread) -> bool {
    let mut answer = false;
    t.walk_frames(|top| {
        answer = !is_in_jdk(top.method.holder);
        ControlFlow::Break(())
    });
    answer
}

/// An error there would leave one of the JDK's classes unusable for good.
fn is_initializing_jdk(t: &Thread) -> bool {
    t.frames().iter().any(|frame| frame.method.name == "<clinit>" && is_in_jdk(frame.method.holder))
}
