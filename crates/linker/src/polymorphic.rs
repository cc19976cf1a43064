//! Signature-polymorphic methods (JVMS 2.9.3).

use classfile::{AccessFlags, InvokeKind, MethodDescriptor, Name};
use runtime::pool::Call;
use runtime::{ClassRef, JResult, LoaderId, MethodRef, Thread};

use crate::{Dispatch, Reference, upcall};

const METHOD_HANDLE: &[u8] = b"java/lang/invoke/MethodHandle";
const VAR_HANDLE: &[u8] = b"java/lang/invoke/VarHandle";

/// Whether a reference to this method would be signature polymorphic, judged without resolving it.
pub fn is_signature_polymorphic(class_name: Name, method_name: Name) -> bool {
    const ACCESS_MODES: [&[u8]; 3] = [b"getAnd", b"compareAnd", b"weakCompareAnd"];
    match (class_name.bytes(), method_name.bytes()) {
        (METHOD_HANDLE, b"invoke" | b"invokeExact" | b"invokeBasic") => true,
        (METHOD_HANDLE, name) => name.starts_with(b"linkTo"),
        (VAR_HANDLE, b"get" | b"getVolatile" | b"getOpaque" | b"getAcquire") => true,
        (VAR_HANDLE, b"set" | b"setVolatile" | b"setOpaque" | b"setRelease") => true,
        (VAR_HANDLE, name) => ACCESS_MODES.iter().any(|mode| name.starts_with(mode)),
        _ => false,
    }
}

#[inline]
fn is_declaration(method: MethodRef) -> bool {
    method.flags.contains(AccessFlags::NATIVE | AccessFlags::VARARGS) && declares_any(method.holder)
}

#[inline]
fn declares_any(class: ClassRef) -> bool {
    class.loader == LoaderId::BOOT && matches!(class.name.bytes(), METHOD_HANDLE | VAR_HANDLE)
}

/// The signature-polymorphic method `name` of `class`, which matches any descriptor.
pub(crate) fn declaration(class: ClassRef, name: Name) -> Option<MethodRef> {
    declares_any(class).then(|| class.methods().iter().find(|method| method.name == name && is_declaration(method)))?
}

/// How the interpreter itself carries out `invokeBasic` and the `linkTo` methods.
#[inline]
pub fn polymorphic_dispatch(method: MethodRef) -> Option<Dispatch> {
    if !is_declaration(method) {
        return None;
    }
    Some(match method.name.bytes() {
        b"invokeBasic" => Dispatch::Basic,
        b"linkToStatic" => Dispatch::LinkTo(InvokeKind::Static),
        b"linkToSpecial" => Dispatch::LinkTo(InvokeKind::Special),
        b"linkToVirtual" => Dispatch::LinkTo(InvokeKind::Virtual),
        b"linkToInterface" => Dispatch::LinkTo(InvokeKind::Interface),
        _ => return None,
    })
}

/// Whether this is `invoke`, `invokeExact` or an access mode, for which the JDK supplies code for each descriptor.
pub(crate) fn needs_adapter(method: MethodRef) -> bool {
    method.flags.is_public() && is_declaration(method)
}

/// Whether `call` is to such an adapter, which is a static method of an unrelated class.
#[inline]
pub(crate) fn is_adapted(call: &Call) -> bool {
    call.method.is_static() && call.method.holder != call.named && declares_any(call.named)
}

pub(crate) fn adapt(t: &Thread, from: ClassRef, reference: Reference) -> JResult<Call> {
    let method_type = upcall::method_type(t, from, MethodDescriptor::new(reference.descriptor))?;
    upcall::link_method(t, from, reference, method_type)
}
