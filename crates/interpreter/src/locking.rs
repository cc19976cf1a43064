//! Enforcing structured locking (JVMS 2.11.10), as HotSpot does, in a method for which the translator cannot prove it.
//!
//! Such a method has a slot that counts the monitors it holds. They are the last on its thread's stack of locks.

use heap::Ref;
use runtime::{JResult, Thread, Thrown, monitor, throw};

use crate::op::Slot;
use crate::stack::Fp;

/// The monitors of a running method.
#[derive(Clone, Copy, Default)]
pub struct Locks {
    /// The slot that holds the object whose monitor a synchronized method owns.
    pub own: Option<Slot>,
    /// The slot that counts all that it holds, if its locking may be unstructured.
    pub count: Option<Slot>,
}

fn unstructured(t: &Thread) -> Thrown {
    throw::without_message(t, "java/lang/IllegalMonitorStateException")
}

fn holds(t: &Thread, count: u64, object: Ref) -> bool {
    monitor::is_among_latest(t, count as usize, object)
}

/// `monitorexit` in a method that has no count.
pub fn exit(t: &Thread, object: Ref) -> JResult<()> {
    if monitor::exit_if_owned(t, object) { Ok(()) } else { Err(unstructured(t)) }
}

impl Locks {
    pub fn exit_counted(self, t: &Thread, fp: Fp, object: Ref) -> JResult<()> {
        let count = self.count.filter(|&count| holds(t, fp.get(count), object)).ok_or_else(|| unstructured(t))?;
        fp.set(count, fp.get(count) - 1);
        exit(t, object)
    }

    /// Throws unless the method holds its own monitor and no other, as it must when it ends.
    pub fn check(self, t: &Thread, fp: Fp) -> JResult<()> {
        let is_balanced = |count| match self.own {
            Some(own) => fp.get(count) == 1 && holds(t, 1, fp.reference(own)),
            None => fp.get(count) == 0,
        };
        if self.count.is_none_or(is_balanced) { Ok(()) } else { Err(unstructured(t)) }
    }

    /// Leaves the monitors of a method that an exception ends. An error takes the place of that exception.
    #[inline]
    pub fn abandon(self, t: &Thread, fp: Fp) -> JResult<()> {
        let outcome = self.check(t, fp);
        match (self.count, self.own) {
            (Some(count), _) => (0..fp.get(count)).for_each(|_| _ = monitor::exit_latest(t)),
            (None, Some(own)) => _ = monitor::exit_if_owned(t, fp.reference(own)),
            (None, None) => {}
        }
        outcome
    }
}
