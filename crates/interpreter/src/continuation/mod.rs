//! Continuations, on which the JDK builds virtual threads.
//!
//! A continuation runs on its carrier's Java stack, above an entry frame. To leave, it copies its frames and locks into
//! its `StackChunk`, and returns through that entry frame. To go on, it copies them back above another. It is *pinned*,
//! and cannot leave, while a frame of Rust code lies among its own; so a class's initialization, which is tied to the
//! carrier, never moves to another.

mod chunk;
mod segment;

use heap::Ref;
use runtime::monitor::{self, unmounted};
use runtime::thread::Mount;
use runtime::{Frame, Handle, JResult, Thread, call, throw};

use self::chunk::{Chunk, Reason};
use self::segment::Segment;
use crate::core::Core;
use crate::exec::{self, Exit};
use crate::op::Slot;
use crate::stack::{Activation, EntryFrame};
use crate::{slow, unwind};

/// Why a continuation cannot leave its carrier, numbered as the JDK expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pinned {
    CriticalSection = 2,
    Native = 3,
    Monitor = 4,
}

/// Runs `continuation` until it ends or leaves.
pub fn enter(t: &Thread, continuation: Handle, is_virtual: bool) -> JResult<()> {
    t.check_native_stack()?;
    let frame = EntryFrame::push(t).ok_or_else(|| throw::stack_overflow(t))?;
    let outer = t.mount.get();
    let bottom = frame.callee_frame().address();
    let thread_bottom = if is_virtual { bottom } else { outer.map_or(0, |outer| outer.thread_bottom) };
    let mount = Mount { continuation, bottom, thread_bottom, outer_locks: unmounted::lock_count(t) };
    let start = match Chunk::of(t, continuation) {
        None => first_frame(t, frame, continuation)?,
        Some(chunk) if !chunk.fits(t, frame) => return Err(throw::stack_overflow(t)),
        Some(chunk) if chunk.blocker(t).is_some_and(|object| !unmounted::try_again(t, object)) => return Ok(()),
        Some(chunk) => chunk.thaw(t, frame),
    };
    t.mount.set(Some(mount));
    let outer_pins = t.pins.replace(0);
    start.save(t);
    let start = Chunk::of(t, continuation).map_or(start, |chunk| complete(t, start, chunk.reason(t)));
    Core::of_vm(t.vm()).run_as(t);
    // SAFETY: the frames lie above `frame` just as running them there would have left them.
    let exit = unsafe { exec::execute(t.heap().memory(), start) };
    let result = frame.pop(t);
    t.mount.set(outer);
    t.pins.set(outer_pins);
    // Only code that javac did not write can end with a monitor held.
    while is_virtual && unmounted::lock_count(t) > mount.outer_locks && monitor::exit_latest(t) {}
    if exit == Exit::Threw { Err(throw::raw(t, Ref(result as u32))) } else { Ok(()) }
}

fn first_frame(t: &Thread, frame: EntryFrame, continuation: Handle) -> JResult<Activation> {
    let method = call::find(t, t.known().continuation.get(), "enter", "(Ljdk/internal/vm/Continuation;Z)V")?;
    let start = frame.callee(crate::entry(t, method)?);
    start.fp.set(Slot(0), t.raw(continuation).0.into());
    start.fp.set(Slot(1), false.into());
    Ok(start)
}

/// Completes the op at which a continuation left.
fn complete(t: &Thread, top: Activation, reason: Reason) -> Activation {
    match reason {
        Reason::Monitor => top.next(1),
        Reason::Wait if !unmounted::was_notified(t) && t.take_interrupt() => {
            unwind::find_handler(t, monitor::interrupted(t))
        }
        Reason::Yield | Reason::Wait => slow::give(top, 0),
    }
}

/// The running continuation and its frames, if it is free to leave.
fn movable(t: &Thread) -> Result<(Mount, Segment), Pinned> {
    let mount = t.mount.get().ok_or(Pinned::Native)?;
    let keeps_locks = mount.is_virtual() && mount.outer_locks == 0 && unmounted::is_supported(t.vm());
    if t.pins.get() > 0 {
        Err(Pinned::CriticalSection)
    } else if !keeps_locks && unmounted::lock_count(t) > mount.outer_locks {
        Err(Pinned::Monitor)
    } else {
        Segment::on_stack(t, mount.bottom).map(|segment| (mount, segment)).ok_or(Pinned::Native)
    }
}

pub fn pinned(t: &Thread) -> Option<Pinned> {
    t.mount.get().and_then(|_| movable(t).err())
}

/// Takes the running continuation off the stack, for a native method, which must then return at once.
pub fn yield_now(t: &Thread) -> JResult<Option<Pinned>> {
    match movable(t) {
        Ok((mount, segment)) => Chunk::freeze(t, mount, segment, Reason::Yield, None).map(|()| None),
        Err(pinned) => Ok(Some(pinned)),
    }
}

/// Takes a virtual thread off the stack until it gets the monitor of `object`, if it can leave and the heap has room.
fn preempt(t: &Thread, object: Handle, reason: Reason) -> bool {
    let is_allowed = |mount: Mount| mount.is_virtual() && mount.outer_locks == 0 && unmounted::is_supported(t.vm());
    t.mount.get().is_some_and(is_allowed)
        && movable(t).is_ok_and(|(mount, segment)| {
            Chunk::freeze(t, mount, segment, reason, Some(object)).map_err(|full| full.catch_raw(t)).is_ok()
        })
}

/// Runs a `MonitorEnter` op, for which a virtual thread does not keep its carrier waiting.
pub(crate) fn enter_monitor(t: &Thread, here: Activation, object: Handle) -> Activation {
    let is_contended = || unmounted::is_locked(t.vm(), t.raw(object)) && !monitor::is_owned_by(t, t.raw(object));
    if t.mount.get().is_some() && is_contended() && preempt(t, object, Reason::Monitor) {
        unmounted::block(t, t.raw(object));
        return way_out(t);
    }
    monitor::enter(t, object);
    here.next(1)
}

/// Starts an `Object.wait` off the carrier, if it can. The native method must then return at once.
pub fn try_wait(t: &Thread, object: Handle, millis: i64) -> bool {
    let has_left = monitor::is_owned_by(t, t.raw(object)) && !t.is_interrupted() && preempt(t, object, Reason::Wait);
    if has_left {
        unmounted::wait(t, t.raw(object), millis);
    }
    has_left
}

/// Whether the op that is being completed has taken its own frame off the stack.
#[inline]
pub(crate) fn has_left(t: &Thread) -> bool {
    t.top_frame.get().is_none()
}

/// Where to go on so that [`enter`] returns.
#[cold]
pub(crate) fn way_out(t: &Thread) -> Activation {
    segment::below(t, t.mount.get().expect("a continuation has left").bottom)
}

/// The frames of a continuation that has left, from the top down. They are valid until it runs again.
pub fn frames_of(t: &Thread, continuation: Handle) -> Vec<Frame> {
    Chunk::of(t, continuation).map(|chunk| chunk.frames(t)).unwrap_or_default()
}

/// The frames of the platform thread itself, without those of a virtual thread that it carries.
pub fn carrier_frames(t: &Thread) -> Vec<Frame> {
    let bottom = t.mount.get().map(|mount| mount.thread_bottom).filter(|&bottom| bottom != 0);
    let own = Activation::and_below(Activation::top(t)).filter(|it| bottom.is_none_or(|end| it.fp.address() < end));
    // The native method that entered the continuation is the VM's business.
    own.flat_map(Activation::methods).skip(usize::from(bottom.is_some())).collect()
}
