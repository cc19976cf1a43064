//! `java.lang.VirtualThread`, and the `Continuation` under it.

use interpreter::continuation::{self, Pinned};
use runtime::monitor::unmounted;
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, throw};

use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    // There is no flight recorder to tell.
    "postPinnedEvent" => |_: &Thread, _: Raw| (),
    "takeVirtualThreadListToUnblock" => unmounted::take_unblocked,
};

pub const CONTINUATION: &[Native] = natives! {
    "enterSpecial" => |t: &Thread, this: Handle, _: bool, is_virtual: bool| continuation::enter(t, this, is_virtual),
    "doYield" => |t: &Thread| continuation::yield_now(t).map(reason_code),
    "isPinned0" => |t: &Thread, _: Raw| reason_code(continuation::pinned(t)),
    "pin" => |t: &Thread| count_pins(t, 1, "pin overflow"),
    "unpin" => |t: &Thread| count_pins(t, -1, "not pinned"),
};

fn reason_code(pinned: Option<Pinned>) -> i32 {
    pinned.map_or(0, |reason| reason as i32)
}

/// Outside a continuation there is nothing to pin, and so nothing to get wrong.
fn count_pins(t: &Thread, change: i32, complaint: &str) -> JResult<()> {
    match t.pins.get().checked_add_signed(change) {
        Some(pins) => t.pins.set(pins),
        None if t.mount.get().is_some() => return Err(throw::new(t, "java/lang/IllegalStateException", complaint)),
        None => {}
    }
    Ok(())
}
