//! `jdk.internal.misc.VM`, and the system properties that the VM sets.

use runtime::native::Native;
use runtime::{Handle, Thread, natives};

use crate::reflect::reflection::{find_frame, is_reflection_class};
use crate::support::string_array;

pub const NATIVES: &[Native] = natives! {
    "initialize" => |_: &Thread| (),
    "latestUserDefinedLoader0" => latest_user_defined_loader,
    "getNanoTimeAdjustment" => nano_time_adjustment,
    "getRuntimeArguments" => |t: &Thread| string_array(t, &t.vm().options.arguments),
};

pub const PROPERTIES: &[Native] = natives! {
    "vmProperties" => |t: &Thread| {
        string_array(t, &t.vm().options.properties.iter().flat_map(|(key, value)| [key, value]).collect::<Vec<_>>())
    },
};

fn latest_user_defined_loader(t: &Thread) -> Option<Handle> {
    let loader_of = |class: runtime::ClassRef| t.vm().loader(class.loader).object(t);
    let is_users = |loader: Handle| loader.class(t).name != "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
    let frame = find_frame(t, |frame| {
        loader_of(frame.method.holder).is_some_and(is_users) && !is_reflection_class(frame.method.holder)
    });
    loader_of(frame?.method.holder)
}

/// The nanoseconds since a second of the epoch, or -1 if that is too far off.
fn nano_time_adjustment(_: &Thread, epoch_second: i64) -> i64 {
    let now = crate::clock::since_epoch();
    let seconds = (now.as_secs() as i64).saturating_sub(epoch_second);
    if seconds.unsigned_abs() >= 1 << 32 { -1 } else { seconds * 1_000_000_000 + i64::from(now.subsec_nanos()) }
}
