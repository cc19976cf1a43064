//! What the JDK asks about optional features, and the errors for those that this VM leaves out.

use runtime::native::Native;
use runtime::{JResult, Thread, natives, string};

use crate::support::{Raw, unsupported};

pub const ATOMIC_LONG: &[Native] = natives! { "VMSupportsCS8" => |_: &Thread| true };

pub const PREVIEW: &[Native] = natives! { "isPreviewEnabled" => |t: &Thread| t.vm().options.enable_preview };

/// A linker can be had, for its layouts. Asking it for a call is what fails.
pub const SUPPORTED: &[Native] = natives! { "isSupported0" => |_: &Thread| true };

/// There is no archive of HotSpot's kind to use or to dump, so the JDK builds everything itself.
pub const CLASS_DATA_SHARING: &[Native] = natives! {
    "isDumpingClassList0" => |_: &Thread| false,
    "isDumpingArchive0" => |_: &Thread| false,
    "isSharingEnabled0" => |_: &Thread| false,
    "getCDSConfigStatus" => |_: &Thread| 0,
    // With zero, the immutable collections take their salt from the clock.
    "getRandomSeedForDumping" => |t: &Thread| i64::from(t.vm().options.is_repeatable),
    "needsClassInitBarrier0" => |_: &Thread, _: Raw| false,
    "initializeFromArchive" => |_: &Thread, _: Raw| (),
};

/// With no vector registers on offer, the vector API runs its plain Java.
pub const VECTORS: &[Native] = natives! {
    "registerNatives" => |_: &Thread| 0,
    "getMaxLaneCount" => |_: &Thread, _: Raw| -1,
    "getCPUFeatures" => |t: &Thread| string::new(t, ""),
};

pub const FOREIGN_CALLS: &[Native] = natives! {
    "vmStorageToVMReg" => |t: &Thread, _: i32, _: i32| foreign_call(t),
    "generateAdapter" => |t: &Thread, _: Raw, _: Raw| foreign_call(t),
    "allocateUpcallStub" => |t: &Thread, _: Raw, _: Raw, _: Raw| foreign_call(t),
    "makeDowncallStub" => |t: &Thread, _: Raw, _: Raw, _: Raw, _: Raw, _: bool, _: i32, _: bool| foreign_call(t),
    "makeUpcallStub" => |t: &Thread, _: Raw, _: Raw, _: Raw, _: bool, _: i64| foreign_call(t),
};

fn foreign_call(t: &Thread) -> JResult<i64> {
    Err(unsupported(t, "foreign function calls"))
}
