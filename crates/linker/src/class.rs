//! Class and interface resolution (JVMS 5.4.3.1).

use classfile::{CpIndex, FieldType, MethodDescriptor, Name};
use runtime::class::Traits;
use runtime::event::Target;
use runtime::pool::Resolved;
use runtime::{ClassRef, Event, JResult, LoaderId, Thread};
use smallvec::SmallVec;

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
    let class = loader::load(t, loader_for(from, name), name)?;
    loader::access::check_class(t, from, class)?;
    Ok(class)
}

/// Resolves a type in a descriptor, as if `from` had a symbolic reference to it (JVMS 5.4.3.5).
pub(crate) fn resolve_type(t: &Thread, from: ClassRef, descriptor: FieldType) -> JResult<ClassRef> {
    descriptor
        .class_name()
        .map_or_else(|| Ok(t.known().primitive(descriptor.basic_type())), |name| resolve_name(t, from, name))
}

/// The defining loader of `from`, except that the VM's own code gets what it needs without a loader noticing.
fn loader_for(from: ClassRef, name: Name) -> LoaderId {
    let is_boot = match name.bytes() {
        _ if !from.has(Traits::UNCHECKED) => false,
        name if from.has(Traits::HIDDEN) => {
            from.has(Traits::STUB) && (name.starts_with(b"java/lang/") || name == b"java/util/Objects")
        }
        name => name.starts_with(b"demitasse/"),
    };
    if is_boot { LoaderId::BOOT } else { from.loader }
}

/// The classes that a method descriptor names.
pub(crate) struct Types {
    pub parameters: SmallVec<[ClassRef; 8]>,
    pub result: ClassRef,
}

/// Resolves the types in a method descriptor, from left to right.
pub(crate) fn resolve_types(t: &Thread, from: ClassRef, descriptor: MethodDescriptor) -> JResult<Types> {
    // HotSpot does not ask the loader for the leading types that mean the same to every class.
    let mut is_leading = true;
    let mut resolve = |type_of: FieldType| {
        let universal = if is_leading { universal_type(t, type_of)? } else { None };
        is_leading = universal.is_some();
        universal.map_or_else(|| resolve_type(t, from, type_of), Ok)
    };
    let parameters = descriptor.parameters().map(&mut resolve).collect::<JResult<_>>()?;
    Ok(Types { parameters, result: resolve(descriptor.result())? })
}

/// A primitive type, a public class of `java.lang` or `java.lang.invoke`, or an array of either.
fn universal_type(t: &Thread, type_of: FieldType) -> JResult<Option<ClassRef>> {
    let Some(name) = type_of.class_name() else { return Ok(Some(t.known().primitive(type_of.basic_type()))) };
    let package = type_of.element().class_name().map(|element| element.package().bytes());
    if !matches!(package, None | Some(b"java/lang" | b"java/lang/invoke")) {
        return Ok(None);
    }
    Ok(loader::find_bootstrap(t, name)?.filter(|class| class.flags.is_public()))
}
