//! `java.lang.Object`, and the little that `String` leaves to the VM.

use std::time::Duration;

use interpreter::continuation;
use runtime::class::Traits;
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, monitor, natives, new, string, throw};

use crate::support::{Raw, deadline_after};

pub const NATIVES: &[Native] = natives! {
    "hashCode" => identity_hash,
    "clone" => clone,
    "notify" => |t: &Thread, this: Raw| monitor::notify(t, this.0, 1),
    "notifyAll" => |t: &Thread, this: Raw| monitor::notify(t, this.0, usize::MAX),
    "wait" if is_native => wait,
    "wait0" => wait,
};

pub const STRING: &[Native] = natives! { "intern" => string::intern };

pub const STRING_UTF16: &[Native] = natives! { "isBigEndian" => |_: &Thread| cfg!(target_endian = "big") };

pub fn identity_hash(t: &Thread, object: Raw) -> i32 {
    object.0.non_null().map_or(0, |object| t.vm().identity_hash(object) as i32)
}

fn clone(t: &Thread, this: Handle) -> JResult<Handle> {
    let class = this.class(t);
    // A copy of a reference would escape the collector's notice.
    let is_reference = || matches!(t.heap().shape(class.id).kind, heap::Kind::Reference(_));
    if !class.is_array() && (!class.has(Traits::CLONEABLE) || is_reference()) {
        return Err(throw::new(t, "java/lang/CloneNotSupportedException", class));
    }
    new::copy(t, this)
}

fn wait(t: &Thread, this: Handle, millis: i64) -> JResult<()> {
    if millis >= 0 && continuation::try_wait(t, this, millis) {
        return Ok(());
    }
    let millis = u64::try_from(millis).map_err(|_| throw::illegal_argument(t, "timeout value is negative"))?;
    monitor::wait(t, this, if millis == 0 { None } else { deadline_after(Duration::from_millis(millis)) })
}
