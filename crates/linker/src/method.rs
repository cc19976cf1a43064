//! Method resolution (JVMS 5.4.3.3) and interface method resolution (JVMS 5.4.3.4).

use classfile::AccessFlags;
use loader::constraints;
use runtime::{JResult, MethodRef, Thread, throw};

use crate::lookup::{self, Signature};
use crate::{Reference, access, message, polymorphic};

/// Method lookup: the class and its superclasses, and then its superinterfaces.
fn find(Reference { named, name, descriptor, .. }: Reference) -> Option<MethodRef> {
    let signature = Signature::new(name, descriptor);
    polymorphic::declaration(named, name).or_else(|| signature.in_class_or_interface(named).next()).or_else(|| {
        let candidates = signature.maximally_specific(named);
        lookup::sole_default(&candidates).or(candidates.first().copied())
    })
}

/// Whether method lookup succeeds.
pub fn has_method(reference: Reference) -> bool {
    find(reference).is_some()
}

/// The steps after the first, which are the same for both. The caller has checked which of them `named` calls for.
pub(crate) fn resolve(t: &Thread, reference: Reference) -> JResult<MethodRef> {
    let Reference { from, named, name, .. } = reference;
    let method = find(reference)
        .ok_or_else(|| throw::no_such_method(t, format_args!("'{}'", message::referenced_method(reference))))?;
    let Some(from) = from else { return Ok(method) };
    // The `clone` of an array is public (JLS 10.7).
    let flags = if named.is_array() && name == "clone" { AccessFlags::PUBLIC } else { method.flags };
    if !access::can_access(t, from, named, method.holder, flags)? {
        return Err(message::inaccessible(t, from, method.holder, flags, format_args!("method '{method}'")));
    }
    constraints::impose(t.vm(), method.descriptor, [from.loader, method.holder.loader])
        .map_err(|class| message::method_violation(t, from, reference, method, class))?;
    Ok(method)
}
