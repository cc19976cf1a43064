//! The monitors of virtual threads that are off their carriers (JEP 491).
//!
//! Such a thread takes its locks along, and their objects stay locked. When it needs a monitor, it joins the object's
//! queue and leaves its carrier. A release passes it to the JDK's unblocker thread, which schedules it to try again. It
//! is never handed the monitor, since every carrier may be waiting for the same one.

use std::cell::{Cell, RefCell};

use heap::layout::LOCKED;
use heap::{Anchor, Hold, Ref};

use super::{Lock, Queues, Waiter, release, with_queues};
use crate::scheduler::WaitList;
use crate::{Handle, Thread, Vm, Wait};

/// Values of `VirtualThread.state`.
mod state {
    pub const BLOCKING: i32 = 12;
    pub const BLOCKED: i32 = 13;
    pub const WAITING: i32 = 15;
    pub const WAIT: i32 = 16;
    pub const TIMED_WAITING: i32 = 17;
    pub const TIMED_WAIT: i32 = 18;
}

/// The threads that a release has taken from their queues, and the unblocker has yet to see.
#[derive(Default)]
pub(super) struct Unblocked {
    threads: RefCell<Vec<Anchor>>,
    unblocker: WaitList,
}

/// Whether this release's virtual threads can leave their carriers while they hold or need a monitor.
pub fn is_supported(vm: &Vm) -> bool {
    vm.known.virtual_on_waiting_list.exists()
}

pub fn is_locked(vm: &Vm, object: Ref) -> bool {
    vm.heap.status(object).get() & LOCKED != 0
}

pub fn lock_count(t: &Thread) -> usize {
    t.locks.borrow().len()
}

/// Removes all but the first `kept` locks from `t`, without releasing their monitors.
pub fn detach_locks(t: &Thread, kept: usize) -> Vec<Lock> {
    t.locks.borrow_mut().split_off(kept)
}

pub fn attach_lock(t: &Thread, object: Ref, is_outermost: bool) {
    t.locks.borrow_mut().push(Lock { object: Cell::new(object), is_outermost });
}

/// Anchors the mounted virtual thread for a queue, and tells the JDK why it is about to leave its carrier.
fn leaving(t: &Thread, state: i32) -> Anchor {
    let (heap, thread) = (t.heap(), t.heap().anchored(t.current));
    heap.set(thread, t.known().virtual_state.get(), state);
    heap.set(thread, t.known().virtual_is_queued.get(), 1u8);
    heap.anchor(thread, Hold::Strong)
}

/// Queues the mounted virtual thread for a monitor that another thread owns.
pub fn block(t: &Thread, object: Ref) {
    with_queues(t.vm(), object, |queues| queues.unmounted.push_back(leaving(t, state::BLOCKING)));
}

/// Puts the mounted virtual thread in the wait set of `object`, and releases the monitor. The JDK times the wait.
pub fn wait(t: &Thread, object: Ref, millis: i64) {
    let (heap, thread) = (t.heap(), t.heap().anchored(t.current));
    heap.set(thread, t.known().virtual_notified.get(), 0u8);
    heap.set(thread, t.known().virtual_timeout.get(), millis);
    let waiter = Waiter::Unmounted(leaving(t, if millis == 0 { state::WAITING } else { state::TIMED_WAITING }));
    with_queues(t.vm(), object, |queues| queues.waiting.push_back(waiter));
    release(t.vm(), object);
}

/// Whether the mounted virtual thread's last wait was ended by a notification.
pub fn was_notified(t: &Thread) -> bool {
    t.heap().get::<u8>(t.heap().anchored(t.current), t.known().virtual_notified.get()) != 0
}

/// Locks `object` for the virtual thread that has just been mounted again, or else queues it once more.
pub fn try_again(t: &Thread, object: Ref) -> bool {
    let (heap, thread) = (t.heap(), t.heap().anchored(t.current));
    // A timeout, an interrupt or a stale permit has scheduled it, rather than a release.
    if heap.get::<u8>(thread, t.known().virtual_is_queued.get()) != 0 {
        heap.set(thread, t.known().virtual_is_queued.get(), 0u8);
        heap.release(with_queues(t.vm(), object, |queues| queues.withdraw(|it| heap.anchored(it) == thread)));
    }
    let is_free = !is_locked(t.vm(), object);
    if is_free {
        heap.status(object).update(|status| status | LOCKED);
    } else {
        with_queues(t.vm(), object, |queues| queues.unmounted.push_front(leaving(t, state::BLOCKING)));
    }
    is_free
}

impl Queues {
    fn withdraw(&mut self, is_wanted: impl Fn(Anchor) -> bool) -> Anchor {
        let waiting = self.waiting.iter().position(|it| matches!(*it, Waiter::Unmounted(it) if is_wanted(it)));
        if let Some(Waiter::Unmounted(thread)) = waiting.and_then(|place| self.waiting.remove(place)) {
            return thread;
        }
        let entering = self.unmounted.iter().rposition(|&it| is_wanted(it));
        entering.and_then(|place| self.unmounted.remove(place)).expect("the thread is queued")
    }
}

/// Tells a thread that it has left the wait set, and now waits for the monitor.
pub(super) fn notify(vm: &Vm, thread: Anchor) {
    let (thread, state) = (vm.heap.anchored(thread), vm.known.virtual_state.get());
    vm.heap.set(thread, vm.known.virtual_notified.get(), 1u8);
    if matches!(vm.heap.get(thread, state), state::WAIT | state::TIMED_WAIT) {
        vm.heap.set(thread, state, state::BLOCKED);
    }
}

/// Has a thread that was just taken from a queue scheduled.
pub(super) fn unblock(vm: &Vm, thread: Anchor) {
    vm.heap.set(vm.heap.anchored(thread), vm.known.virtual_is_queued.get(), 0u8);
    vm.monitors.unblocked.threads.borrow_mut().push(thread);
    vm.monitors.unblocked.unblocker.wake_all(vm);
}

/// Waits for threads to unblock, and gives them in a list that `VirtualThread.next` links.
pub fn take_unblocked(t: &Thread) -> Option<Handle> {
    let (heap, known, unblocked) = (t.heap(), t.known(), &t.vm().monitors.unblocked);
    while unblocked.threads.borrow().is_empty() {
        unblocked.unblocker.wait(t, Wait::Housekeeping);
    }
    let mut list = Ref::NULL;
    for anchor in unblocked.threads.take().into_iter().rev() {
        let thread = heap.anchored(anchor);
        heap.release(anchor);
        if heap.get::<u8>(thread, known.virtual_on_waiting_list.get()) == 0 {
            heap.set(thread, known.virtual_on_waiting_list.get(), 1u8);
            heap.set_ref(thread, known.virtual_next.get(), std::mem::replace(&mut list, thread));
        }
    }
    t.handle(list)
}
