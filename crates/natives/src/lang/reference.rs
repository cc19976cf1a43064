//! `java.lang.ref`.

use heap::Ref;
use runtime::native::Native;
use runtime::{Thread, gc, natives};

use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    "getAndClearReferencePendingList" => gc::take_pending_references,
    "hasReferencePendingList" => |t: &Thread| gc::has_pending_references(t.vm()),
    "waitForReferencePendingList" => gc::wait_for_pending_references,
    "clear0" => |t: &Thread, this: Raw| t.heap().set_ref(this.0, t.known().reference_referent.get(), Ref::NULL),
};

pub const FINALIZER: &[Native] = natives! {
    "isFinalizationEnabled" => |_: &Thread| true,
    // HotSpot counts these for its flight recorder.
    "reportComplete" => |_: &Thread, _: Raw| (),
};
