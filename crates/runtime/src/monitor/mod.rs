//! Monitors (JVMS 2.11.10, JLS 17.1 and 17.2).
//!
//! An object's header says only that it is locked; the owner has it on its stack of locks, once for each entry. Queues
//! exist only while some thread is in them, in a table keyed by the object's identity hash.

pub mod unmounted;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use hashbrown::HashTable;
use heap::layout::{HAS_WAITERS, LOCKED};
use heap::{Anchor, Hold, Ref};

use crate::scheduler::{block, switch_point};
use crate::thread::status;
use crate::{Handle, JResult, Thread, ThreadId, Vm, Wait, throw};

/// One entry into a monitor.
pub struct Lock {
    pub object: Cell<Ref>,
    /// Whether leaving it releases the monitor.
    pub is_outermost: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Waiter {
    Platform(ThreadId),
    Unmounted(Anchor),
}

struct Queues {
    object: Anchor,
    hash: u64,
    /// Threads that want the monitor, and whether each has already been woken in vain.
    entering: VecDeque<(ThreadId, bool)>,
    /// Virtual threads that want it.
    unmounted: VecDeque<Anchor>,
    waiting: VecDeque<Waiter>,
    /// The thread to which the monitor was handed, and which has not run since.
    heir: Option<ThreadId>,
}

#[derive(Default)]
pub(crate) struct Monitors {
    queues: RefCell<HashTable<Queues>>,
    unblocked: unmounted::Unblocked,
}

/// Runs `edit` on the queues of `object`, and keeps them, and the header's bit, only while they are in use.
fn with_queues<R>(vm: &Vm, object: Ref, edit: impl FnOnce(&mut Queues) -> R) -> R {
    let hash = u64::from(vm.identity_hash(object)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut table = vm.monitors.queues.borrow_mut();
    let entry = table.entry(hash, |queues| vm.heap.anchored(queues.object) == object, |queues| queues.hash);
    let mut entry = entry.or_insert_with(|| {
        let object = vm.heap.anchor(object, Hold::Strong);
        Queues {
            object,
            hash,
            entering: VecDeque::new(),
            unmounted: VecDeque::new(),
            waiting: VecDeque::new(),
            heir: None,
        }
    });
    let queues = entry.get_mut();
    let result = edit(queues);
    let status = vm.heap.status(object);
    if queues.entering.is_empty() && queues.unmounted.is_empty() && queues.waiting.is_empty() && queues.heir.is_none() {
        status.set(status.get() & !HAS_WAITERS);
        vm.heap.release(entry.remove().0.object);
    } else {
        status.set(status.get() | HAS_WAITERS);
    }
    result
}

/// The locks of `t`, for the two inline paths. A `RefCell` guard or a `Vec::push` would bring a call into the
/// interpreter's handlers, and with it saved registers and no tail call.
///
/// # Safety
/// The caller must be done with the result before anything else can borrow the locks.
#[inline(always)]
#[allow(clippy::mut_from_ref, reason = "the cell's own check is what this avoids")]
unsafe fn locks_unguarded(t: &Thread) -> &mut Vec<Lock> {
    debug_assert!(t.locks.try_borrow_mut().is_ok());
    // SAFETY: no function of this crate holds a borrow of the locks while it calls out, except to an observer or to the
    // collector, and neither of those enters a monitor.
    unsafe { &mut *t.locks.as_ptr() }
}

/// Enters a monitor that is free or that `t` owns, if that takes no allocation. `status` is the object's.
#[inline(always)]
pub fn try_enter(t: &Thread, object: Ref, status: &Cell<u32>) -> bool {
    // SAFETY: nothing is called here.
    unsafe { locks_unguarded(t) }.len() < t.unwatched_locks.get() && take(t, object, status)
}

#[inline(always)]
fn take(t: &Thread, object: Ref, status: &Cell<u32>) -> bool {
    // SAFETY: nothing is called here.
    let locks = unsafe { locks_unguarded(t) };
    let (count, is_outermost) = (locks.len(), status.get() & LOCKED == 0);
    if !is_outermost {
        let mut place = count;
        while place > 0 && locks[place - 1].object.get() != object {
            place -= 1;
        }
        if place == 0 {
            return false;
        }
    }
    let Some(next) = locks.spare_capacity_mut().first_mut() else { return false };
    next.write(Lock { object: Cell::new(object), is_outermost });
    // SAFETY: the element was just written.
    unsafe { locks.set_len(count + 1) };
    status.set(status.get() | LOCKED);
    true
}

/// Leaves the monitor that `t` entered last, if that is `object`'s and nobody has to be woken.
#[inline(always)]
pub fn try_exit(t: &Thread, object: Ref, status: &Cell<u32>) -> bool {
    // SAFETY: nothing is called here.
    let locks = unsafe { locks_unguarded(t) };
    let Some(lock) = locks.last() else { return false };
    if lock.object.get() != object || lock.is_outermost && status.get() & HAS_WAITERS != 0 {
        return false;
    }
    status.set(status.get() & !(u32::from(lock.is_outermost) * LOCKED));
    locks.pop();
    true
}

pub fn enter(t: &Thread, object: Handle) {
    if t.locks.borrow().len() >= t.unwatched_locks.get() {
        switch_point(t);
    }
    t.locks.borrow_mut().reserve(1);
    if !take(t, t.raw(object), t.heap().status(t.raw(object))) {
        t.times_blocked.update(|count| count.wrapping_add(1));
        with_queues(t.vm(), t.raw(object), |queues| queues.entering.push_back((t.id, false)));
        t.blocker.set(t.raw(object));
        block(t, Wait::Monitor, None);
        acquire_from_queue(t, object);
    }
}

/// Takes the monitor for a thread that is among those entering it, and has just been woken.
fn acquire_from_queue(t: &Thread, object: Handle) {
    loop {
        let status = t.heap().status(t.raw(object));
        let has_won = with_queues(t.vm(), t.raw(object), |queues| {
            let has_won = queues.heir.take_if(|heir| *heir == t.id).is_some() || status.get() & LOCKED == 0;
            let place = queues.entering.iter().position(|&(id, _)| id == t.id).expect("the thread is entering");
            if has_won {
                queues.entering.remove(place);
            } else {
                queues.entering[place].1 = true;
            }
            has_won
        });
        if has_won {
            status.set(status.get() | LOCKED);
            t.locks.borrow_mut().push(Lock { object: Cell::new(t.raw(object)), is_outermost: true });
            t.blocker.set(Ref::NULL);
            return;
        }
        block(t, Wait::Monitor, None);
    }
}

/// Frees a monitor and wakes the next thread. The releasing thread may take it back first, which saves a switch for
/// each entry; but a thread that has lost that race once is handed the monitor, so that it cannot starve.
fn release(vm: &Vm, object: Ref) {
    let status = vm.heap.status(object);
    let next = (status.get() & HAS_WAITERS != 0).then(|| {
        with_queues(vm, object, |queues| {
            queues.unmounted.pop_front().into_iter().for_each(|thread| unmounted::unblock(vm, thread));
            let (next, has_lost) = *queues.entering.front()?;
            queues.heir = has_lost.then_some(next);
            Some((next, has_lost))
        })
    });
    if !matches!(next, Some(Some((_, true)))) {
        status.set(status.get() & !LOCKED);
    }
    if let Some(Some((next, _))) = next {
        vm.scheduler.wake(next);
    }
}

/// Leaves a monitor once. Returns whether `t` owned it. This neither collects nor switches threads.
pub fn exit_if_owned(t: &Thread, object: Ref) -> bool {
    let place = t.locks.borrow().iter().rposition(|lock| lock.object.get() == object);
    if place.is_some_and(|place| t.locks.borrow_mut().remove(place).is_outermost) {
        release(t.vm(), object);
    }
    place.is_some()
}

/// Leaves the monitor that `t` entered last. Returns whether there was one.
pub fn exit_latest(t: &Thread) -> bool {
    let latest = t.locks.borrow().last().map(|lock| lock.object.get());
    latest.is_some_and(|object| exit_if_owned(t, object))
}

/// What a wait throws when it is interrupted.
pub fn interrupted(t: &Thread) -> crate::Thrown {
    throw::without_message(t, "java/lang/InterruptedException")
}

fn not_owner(t: &Thread) -> crate::Thrown {
    throw::illegal_monitor_state(t, "current thread is not owner")
}

/// Runs `body` while holding the monitor of `object`.
pub fn synchronized<R>(t: &Thread, object: Handle, body: impl FnOnce() -> R) -> R {
    enter(t, object);
    let result = body();
    exit_if_owned(t, t.raw(object));
    result
}

pub fn is_owned_by(t: &Thread, object: Ref) -> bool {
    is_among_latest(t, usize::MAX, object)
}

/// Whether the monitor of `object` is one of the last `count` that `t` has entered.
pub fn is_among_latest(t: &Thread, count: usize, object: Ref) -> bool {
    t.locks.borrow().iter().rev().take(count).any(|lock| lock.object.get() == object)
}

/// The objects whose monitors `t` owns, in the order in which it entered them.
pub fn owned_by(t: &Thread) -> Vec<Ref> {
    t.locks.borrow().iter().filter(|lock| lock.is_outermost).map(|lock| lock.object.get()).collect()
}

/// Searches all threads, so it is for reports only.
pub fn owner(vm: &Vm, object: Ref) -> Option<Rc<Thread>> {
    vm.scheduler.find(|thread| is_owned_by(thread, object))
}

/// `Object.wait` (JLS 17.2.1).
pub fn wait(t: &Thread, object: Handle, deadline: Option<Instant>) -> JResult<()> {
    if !is_owned_by(t, t.raw(object)) {
        return Err(not_owner(t));
    }
    if t.take_interrupt() {
        return Err(interrupted(t));
    }
    // The entries come back in their old places, which keeps the stack of locks in step with the frames.
    let places: Vec<_> = {
        let mut locks = t.locks.borrow_mut();
        let places = locks.iter().enumerate().filter(|(_, lock)| lock.object.get() == t.raw(object));
        let places = places.map(|(place, _)| place).collect();
        locks.retain(|lock| lock.object.get() != t.raw(object));
        places
    };
    with_queues(t.vm(), t.raw(object), |queues| queues.waiting.push_back(Waiter::Platform(t.id)));
    release(t.vm(), t.raw(object));
    t.blocker.set(t.raw(object));
    let was_notified = loop {
        block(t, Wait::Notification, deadline);
        let gives_up = t.is_interrupted() || deadline.is_some_and(|deadline| deadline <= Instant::now());
        let outcome = with_queues(t.vm(), t.raw(object), |queues| {
            let Some(place) = queues.waiting.iter().position(|&it| it == Waiter::Platform(t.id)) else {
                return Some(true);
            };
            gives_up.then(|| {
                queues.waiting.remove(place);
                queues.entering.push_back((t.id, false));
                false
            })
        });
        if let Some(was_notified) = outcome {
            break was_notified;
        }
    };
    acquire_from_queue(t, object);
    let mut locks = t.locks.borrow_mut();
    locks.pop();
    for (count, place) in places.into_iter().enumerate() {
        locks.insert(place, Lock { object: Cell::new(t.raw(object)), is_outermost: count == 0 });
    }
    drop(locks);
    if !was_notified && t.take_interrupt() { Err(interrupted(t)) } else { Ok(()) }
}

/// `Object.notify` with a `count` of one, and `notifyAll` with `usize::MAX` (JLS 17.2.2).
pub fn notify(t: &Thread, object: Ref, count: usize) -> JResult<()> {
    if !is_owned_by(t, object) {
        return Err(not_owner(t));
    }
    if t.heap().status(object).get() & HAS_WAITERS != 0 {
        with_queues(t.vm(), object, |queues| {
            for waiter in queues.waiting.drain(..count.min(queues.waiting.len())) {
                let id = match waiter {
                    Waiter::Platform(id) => id,
                    Waiter::Unmounted(thread) => {
                        queues.unmounted.push_back(thread);
                        unmounted::notify(t.vm(), thread);
                        continue;
                    }
                };
                queues.entering.push_back((id, false));
                // It stays blocked, but now for the monitor.
                if let Some(thread) = t.vm().scheduler.thread(id).filter(|thread| thread.wait().is_some()) {
                    thread.switching.wait.set(Some(Wait::Monitor));
                    thread.set_status(status::while_waiting(Wait::Monitor, false));
                }
            }
        });
    }
    Ok(())
}

/// Leaves every monitor that the thread still owns.
pub fn exit_all(t: &Thread) {
    while exit_latest(t) {}
}
