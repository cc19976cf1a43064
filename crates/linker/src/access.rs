//! Access to fields and methods, and nests (JVMS 5.4.4).

use classfile::{AccessFlags, ClassFile};
use runtime::class::Traits;
use runtime::{ClassRef, Handle, JResult, Thread};

use crate::resolve_class;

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
    let host = t.scope(|| claimed_host(t, class))?.ok().flatten();
    Ok(class.nest_host.get_or_init(|| host.unwrap_or(class)))
}

/// Why a claim to a nest is not upheld.
pub(crate) enum Disowned {
    Unresolved(Handle),
    OtherPackage(ClassRef),
    Unlisted(ClassRef),
}

/// The host that the `NestHost` attribute of `class` names, if it has one.
pub(crate) fn claimed_host(t: &Thread, class: ClassRef) -> JResult<Result<Option<ClassRef>, Disowned>> {
    let lists_member = |file: &ClassFile| file.nest_members().any(|it| file.pool().class_name(it) == class.name);
    Ok(match class.file().and_then(|file| file.nest_host()).map(|index| resolve_class(t, class, index)) {
        None => Ok(None),
        Some(Err(thrown)) if thrown.is(t, "java/lang/VirtualMachineError") => return Err(thrown),
        Some(Err(thrown)) => Err(Disowned::Unresolved(thrown.catch(t))),
        Some(Ok(host)) if !host.shares_package_with(class) => Err(Disowned::OtherPackage(host)),
        Some(Ok(host)) if !host.file().is_some_and(lists_member) => Err(Disowned::Unlisted(host)),
        Some(Ok(host)) => Ok(Some(host)),
    })
}
