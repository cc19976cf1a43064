//! Class and interface resolution (JVMS 5.4.3.1).

use classfile::{CpIndex, FieldType, Name};
use runtime::class::Traits;
use runtime::event::Target;
use runtime::pool::Resolved;
use runtime::{ClassRef, Event, JResult, LoaderId, Thread};

use crate::{failure, file_of};

#[inline]
pub fn resolve_class(t: &Thread, from: ClassRef, index: CpIndex) -> JResult<ClassRef> {
    if let Resolved::Class(class) = from.resolved(index) { Ok(class) } else { resolve_now(t, from, index) }
}

fn resolve_now(t: &Thread, from: ClassRef, index: CpIndex) -> JResult<ClassRef> {
    let file = file_of(from);
    let name = file.pool().class_name(index);
    let outcome = failure::resolve_once(t, from, index, name, || {
        // No loader can find a hidden class by name.
        let is_self = from.has(Traits::HIDDEN) && index == file.this_index();
        let class = if is_self { from } else { resolve_name(t, from, name)? };
        t.emit(|| Event::Resolved { from, target: Target::Class(class) });
        Ok(Resolved::Class(class))
    })?;
    let Resolved::Class(class) = outcome else { unreachable!("a class entry resolves to a class") };
    Ok(class)
}

fn resolve_name(t: &Thread, from: ClassRef, name: Name) -> JResult<ClassRef> {
    // The VM's helpers are hidden from loaders, so an overlay of a platform class gets them directly.
    let is_helper = from.has(Traits::UNCHECKED) && name.bytes().starts_with(b"demitasse/");
    let class = loader::load(t, if is_helper { LoaderId::BOOT } else { from.loader }, name)?;
    loader::access::check_class(t, from, class)?;
    Ok(class)
}

/// Resolves a type in a descriptor, as if `from` had a symbolic reference to it (JVMS 5.4.3.5).
pub(crate) fn resolve_type(t: &Thread, from: ClassRef, descriptor: FieldType) -> JResult<ClassRef> {
    descriptor
        .class_name()
        .map_or_else(|| Ok(t.known().primitive(descriptor.basic_type())), |name| resolve_name(t, from, name))
}
