//! `java.lang.VirtualThread`. Its natives tell debuggers and the flight recorder, and there are none to tell.

use runtime::native::Native;
use runtime::{Handle, Thread, Wait, natives, scheduler};

use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    "notifyJvmtiStart" => |_: &Thread, _: Raw| (),
    "notifyJvmtiEnd" => |_: &Thread, _: Raw| (),
    "notifyJvmtiMount" => |_: &Thread, _: Raw, _: bool| (),
    "notifyJvmtiUnmount" => |_: &Thread, _: Raw, _: bool| (),
    "notifyJvmtiHideFrames" => |_: &Thread, _: Raw, _: bool| (),
    "notifyJvmtiHideFrames" => |_: &Thread, _: bool| (),
    "notifyJvmtiDisableSuspend" => |_: &Thread, _: bool| (),
    "postPinnedEvent" => |_: &Thread, _: Raw| (),
    "takeVirtualThreadListToUnblock" => take_threads_to_unblock,
};

pub const CONTINUATION: &[Native] = natives! {
    "pin" => |t: &Thread| t.pins.update(|pins| pins.saturating_add(1)),
    "unpin" => |t: &Thread| t.pins.update(|pins| pins.saturating_sub(1)),
};

/// A virtual thread that waits for a monitor keeps its carrier, so there is never one to unblock.
fn take_threads_to_unblock(t: &Thread) -> Option<Handle> {
    loop {
        scheduler::block(t, Wait::Housekeeping, None);
    }
}
