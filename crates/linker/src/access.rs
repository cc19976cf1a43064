//! Access to fields and methods, and nests (JVMS 5.4.4).

use classfile::AccessFlags;
use runtime::class::Traits;
use runtime::{ClassRef, JResult, Thread};

use crate::{file_of, resolve_class};

/// Whether a member of `holder` with these flags is accessible to `from`, through a reference that names `named`.
pub(crate) fn can_access(
    t: &Thread,
    from: ClassRef,
    named: ClassRef,
    holder: ClassRef,
    flags: AccessFlags,
) -> JResult<bool> {
    if flags.is_public() || from == holder || from.has(Traits::UNCHECKED) {
        return Ok(true);
    }
    if flags.is_private() {
        return Ok(nest_host(t, from)? == nest_host(t, holder)?);
    }
    let is_inherited = flags.is_protected()
        && from.is_subclass_of(holder)
        && (flags.is_static() || named.is_subclass_of(from) || from.is_subclass_of(named));
    Ok(is_inherited || from.shares_package_with(holder))
}

/// The host of the nest that `class` belongs to. A class whose claim to a nest is not upheld is its own host.
pub fn nest_host(t: &Thread, class: ClassRef) -> JResult<ClassRef> {
    if let Some(host) = class.nest_host.get() {
        return Ok(host);
    }
    let claimed = match class.file().and_then(|file| file.nest_host()).map(|index| resolve_class(t, class, index)) {
        None => None,
        Some(Ok(host)) => Some(host),
        Some(Err(thrown)) if thrown.is(t, "java/lang/VirtualMachineError") => return Err(thrown),
        Some(Err(thrown)) => {
            thrown.catch_raw(t);
            None
        }
    };
    let lists_member = |host: ClassRef| {
        let file = file_of(host);
        file.nest_members().any(|member| file.pool().class_name(member) == class.name)
    };
    let host = claimed.filter(|host| !host.is_array() && host.shares_package_with(class) && lists_member(host));
    Ok(class.nest_host.get_or_init(|| host.unwrap_or(class)))
}
