//! Runs Java threads in turn on one OS thread. A thread runs until it blocks or its time slice, a count, is used up.

mod coroutine;
mod io;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::Instant;

pub(crate) use coroutine::Switching;
pub use io::{PollFlags, run_blocking, wait_for_fd};

use crate::thread::status;
use crate::{Thread, ThreadId, Vm, Wait};

/// While threads are runnable, the operating system is asked for events once in this many switches.
const SWITCHES_PER_POLL: u32 = 16;

/// Why [`run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The condition holds.
    Done,
    /// A thread called [`halt`] with this exit code. No thread will run again.
    Halted(i32),
    /// Every thread waits for another, with no timeout and nothing expected from the operating system.
    Stuck,
}

/// Given the number of runnable threads, in the order in which they became so, picks the one to run.
pub type Policy = Box<dyn FnMut(usize) -> usize>;

type TurnHook = Box<dyn Fn(&Thread)>;

#[derive(Default)]
pub struct Scheduler {
    threads: RefCell<BTreeMap<ThreadId, Rc<Thread>>>,
    last_id: Cell<u32>,
    runnable: RefCell<VecDeque<Rc<Thread>>>,
    timers: RefCell<BTreeSet<(Instant, ThreadId)>>,
    poller: io::Poller,
    switches: Cell<u32>,
    exit_code: Cell<Option<i32>>,
    policy: RefCell<Option<Policy>>,
    turn_hooks: RefCell<Vec<TurnHook>>,
}

impl Scheduler {
    /// All live threads, oldest first.
    pub fn threads(&self) -> Vec<Rc<Thread>> {
        self.threads.borrow().values().cloned().collect()
    }

    pub fn thread(&self, id: ThreadId) -> Option<Rc<Thread>> {
        self.threads.borrow().get(&id).cloned()
    }

    /// The oldest thread that `accept` takes.
    pub fn find(&self, accept: impl Fn(&Thread) -> bool) -> Option<Rc<Thread>> {
        self.threads.borrow().values().find(|thread| accept(thread)).cloned()
    }

    pub fn thread_count(&self) -> usize {
        self.threads.borrow().len()
    }

    /// How many threads have ever been started.
    pub fn started(&self) -> u32 {
        self.last_id.get()
    }

    /// Replaces first come, first served.
    pub fn set_policy(&self, policy: Policy) {
        self.policy.replace(Some(policy));
        self.threads().iter().for_each(|thread| thread.unwatched_locks.set(self.unwatched_locks()));
    }

    /// A chosen schedule may switch threads between one lock and the next, which is where an order can invert.
    pub(crate) fn unwatched_locks(&self) -> usize {
        if self.policy.borrow().is_some() { 1 } else { usize::MAX }
    }

    /// Has `hook` called each time that a thread has yielded, blocked or ended. No thread is running then, so it may
    /// read anything, but can neither allocate nor run Java code.
    pub fn after_each_turn(&self, hook: impl Fn(&Thread) + 'static) {
        self.turn_hooks.borrow_mut().push(Box::new(hook));
    }

    /// Ends the VM as soon as no thread is running.
    pub fn stop(&self, exit_code: i32) {
        self.exit_code.set(Some(exit_code));
    }

    /// Makes a blocked thread runnable. Every wait rechecks its condition, so a needless wake is harmless.
    pub fn wake(&self, id: ThreadId) {
        let Some(thread) = self.thread(id) else { return };
        if thread.switching.wait.take().is_some() {
            if let Some(deadline) = thread.switching.deadline.take() {
                self.timers.borrow_mut().remove(&(deadline, id));
            }
            self.runnable.borrow_mut().push_back(thread);
        }
    }

    fn next_deadline(&self) -> Option<(Instant, ThreadId)> {
        self.timers.borrow().first().copied()
    }

    /// Wakes the threads whose time has come, and now and then those whose descriptors are ready.
    fn wake_due(&self) {
        while let Some((_, id)) = self.next_deadline().filter(|&(deadline, _)| deadline <= Instant::now()) {
            self.wake(id);
        }
        self.switches.set(self.switches.get().wrapping_add(1));
        if self.switches.get().is_multiple_of(SWITCHES_PER_POLL) && self.poller.is_awaited() {
            self.poller.poll(self, Some(Instant::now()));
        }
    }

    fn pick(&self) -> Option<Rc<Thread>> {
        let mut runnable = self.runnable.borrow_mut();
        let choice = self.policy.borrow_mut().as_mut().filter(|_| runnable.len() > 1).map(|pick| pick(runnable.len()));
        runnable.remove(choice.unwrap_or(0))
    }

    /// Unwinds the native stacks of all threads, so that what they own is freed.
    pub(crate) fn unwind_all(&self) {
        self.threads().iter().for_each(|thread| thread.switching.unwind());
    }
}

/// Makes a runnable thread whose Java stack has `stack_bytes`. It has no `java.lang.Thread` until one is attached.
pub fn spawn(vm: &Vm, stack_bytes: usize, body: impl FnOnce(&Thread) + 'static) -> std::io::Result<Rc<Thread>> {
    let scheduler = &vm.scheduler;
    let id = ThreadId(scheduler.last_id.get() + 1);
    let stack = coroutine::native_stack(stack_bytes)?;
    let thread = Rc::new(Thread::new(vm, id, stack_bytes)?);
    coroutine::start(&thread, stack, Box::new(body));
    scheduler.last_id.set(id.0);
    scheduler.threads.borrow_mut().insert(id, thread.clone());
    scheduler.runnable.borrow_mut().push_back(thread.clone());
    Ok(thread)
}

/// Runs threads until `is_done` holds. The host calls this, never a Java thread.
pub fn run(vm: &Vm, mut is_done: impl FnMut() -> bool) -> Stop {
    let scheduler = &vm.scheduler;
    loop {
        if let Some(code) = scheduler.exit_code.get() {
            return Stop::Halted(code);
        }
        if is_done() {
            return Stop::Done;
        }
        scheduler.wake_due();
        let Some(thread) = scheduler.pick() else {
            let deadline = scheduler.next_deadline().map(|(deadline, _)| deadline);
            if deadline.is_none() && !scheduler.poller.is_awaited() {
                return Stop::Stuck;
            }
            scheduler.poller.poll(scheduler, deadline);
            continue;
        };
        thread.may_hold_young.set(true);
        let has_ended = thread.switching.resume().is_break();
        if has_ended {
            scheduler.threads.borrow_mut().remove(&thread.id);
        }
        scheduler.turn_hooks.borrow().iter().for_each(|hook| hook(&thread));
        if has_ended {
            release_anchors(vm, &thread);
        }
    }
}

fn release_anchors(vm: &Vm, thread: &Thread) {
    [thread.object, thread.current, thread.scoped_values].into_iter().for_each(|it| vm.heap.release(it));
}

/// Ends a thread that is not running and has no Java frames, without letting it run again.
pub fn discard(vm: &Vm, thread: &Thread) {
    vm.scheduler.runnable.borrow_mut().retain(|other| other.id != thread.id);
    thread.switching.unwind();
    vm.scheduler.threads.borrow_mut().remove(&thread.id);
    release_anchors(vm, thread);
}

/// Lets the other runnable threads have their turn. Any of them may collect garbage.
pub fn yield_now(t: &Thread) {
    let scheduler = &t.vm().scheduler;
    scheduler.wake_due();
    if !scheduler.runnable.borrow().is_empty() {
        scheduler.runnable.borrow_mut().extend(scheduler.thread(t.id));
        t.switching.suspend();
    }
}

/// Marks a step of a class's life at which a chosen schedule may switch threads, though the default one does not.
pub fn switch_point(t: &Thread) {
    if t.vm().scheduler.policy.borrow().is_some() {
        yield_now(t);
    }
}

/// Suspends the running thread until it is woken or `deadline` passes. The caller checks its condition in a loop.
pub fn block(t: &Thread, wait: Wait, deadline: Option<Instant>) {
    t.switching.wait.set(Some(wait));
    t.switching.deadline.set(deadline);
    t.vm().scheduler.timers.borrow_mut().extend(deadline.map(|deadline| (deadline, t.id)));
    t.set_status(status::while_waiting(wait, deadline.is_some()));
    t.times_waited
        .update(|count| count.wrapping_add(matches!(wait, Wait::Notification | Wait::Park | Wait::Sleep).into()));
    t.switching.suspend();
    t.set_status(status::RUNNABLE);
}

/// Ends the VM: [`run`] returns, and no thread runs again.
pub fn halt(t: &Thread, exit_code: i32) -> ! {
    t.vm().scheduler.stop(exit_code);
    loop {
        t.switching.suspend();
    }
}

impl Thread {
    pub fn is_running(&self) -> bool {
        self.switching.is_running()
    }

    /// What this thread is blocked on, if anything.
    pub fn wait(&self) -> Option<Wait> {
        self.switching.wait.get()
    }

    /// When its wait times out.
    pub fn deadline(&self) -> Option<Instant> {
        self.switching.deadline.get()
    }
}

/// Threads that wait for a condition inside the VM.
#[derive(Default)]
pub struct WaitList(RefCell<Vec<ThreadId>>);

impl WaitList {
    /// Blocks until the next [`Self::wake_all`], or a needless wake.
    pub fn wait(&self, t: &Thread, wait: Wait) {
        self.0.borrow_mut().push(t.id);
        block(t, wait, None);
    }

    pub fn wake_all(&self, vm: &Vm) {
        self.0.take().into_iter().for_each(|id| vm.scheduler.wake(id));
    }
}
