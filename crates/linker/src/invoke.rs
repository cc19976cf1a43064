//! The linking that each `invoke` instruction adds to method resolution (JVMS 6.5).

use classfile::{CpIndex, InvokeKind, MemberKind};
use runtime::class::Traits;
use runtime::event::Target;
use runtime::pool::{Call, Resolved};
use runtime::{ClassRef, Event, JResult, MethodRef, Thread, Thrown, throw};

use crate::polymorphic::{self, polymorphic_dispatch};
use crate::select::{self, Failure};
use crate::{Reference, file_of, message, method, resolve_class};

/// How an instruction finds the method to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// It is always this one.
    Direct(MethodRef),
    /// By [`select`](crate::select).
    Virtual,
    /// By [`select_interface`](crate::select_interface).
    Interface,
    /// `MethodHandle.invokeBasic`: the entry of the receiver's form.
    Basic,
    /// `MethodHandle.linkToStatic` and its kin: the member that the last argument names.
    LinkTo(InvokeKind),
}

#[derive(Clone, Copy)]
pub struct Invocation {
    pub call: &'static Call,
    pub dispatch: Dispatch,
}

/// Resolves the method that an instruction of `from` refers to. Its class is neither linked nor initialized.
pub fn resolve_invoke(t: &Thread, from: ClassRef, kind: InvokeKind, index: CpIndex) -> JResult<Invocation> {
    let entry = file_of(from).pool().member_ref(index);
    let named = resolve_class(t, from, entry.class)?;
    let reference = Reference { from: Some(from), named, name: entry.name, descriptor: entry.descriptor };
    check_named(t, reference, kind, entry.kind == MemberKind::InterfaceMethod)?;
    let call = match from.resolved(index) {
        Resolved::Call(call) => call,
        _ => t.scope(|| resolve_entry(t, from, index, reference))?,
    };
    let dispatch =
        dispatch(Some(from), kind, call).map_err(|misuse| report(t, misuse, kind, reference, call.method))?;
    Ok(Invocation { call, dispatch })
}

/// What [`resolve_invoke`] would return, if the reference is already resolved.
#[inline]
pub fn resolved_invoke(from: ClassRef, kind: InvokeKind, index: CpIndex) -> Option<Invocation> {
    let Resolved::Call(call) = from.resolved(index) else { return None };
    Some(Invocation { call, dispatch: dispatch(Some(from), kind, call).ok()? })
}

/// Resolves a method as an instruction would, for a method handle. One that is signature polymorphic is not adapted.
pub fn resolve_method_reference(t: &Thread, reference: Reference, kind: InvokeKind) -> JResult<MethodRef> {
    check_named(t, reference, kind, reference.named.is_interface())?;
    let method = method::resolve(t, reference)?;
    let call = Call { method, named: reference.named, appendix: None };
    dispatch(reference.from, kind, &call).map_err(|misuse| report(t, misuse, kind, reference, method))?;
    Ok(method)
}

/// Step 1 of both kinds of resolution: a class for a method reference, an interface for an interface method reference.
fn check_named(t: &Thread, reference: Reference, kind: InvokeKind, is_interface_reference: bool) -> JResult<()> {
    let named = reference.named;
    let message = match (kind, named.is_interface()) {
        (InvokeKind::Virtual, true) => format!("Found interface {named}, but class was expected"),
        (InvokeKind::Interface, false) => format!("Found class {named}, but interface was expected"),
        (_, is_interface) if is_interface == is_interface_reference => return Ok(()),
        (_, true) => format!("Method '{}' must be InterfaceMethodref constant", message::referenced_method(reference)),
        (_, false) => format!("Method '{}' must be Methodref constant", message::referenced_method(reference)),
    };
    Err(throw::incompatible_class_change(t, message))
}

/// A failure is not recorded: classes never change, so it repeats by itself.
fn resolve_entry(t: &Thread, from: ClassRef, index: CpIndex, reference: Reference) -> JResult<&'static Call> {
    let method = method::resolve(t, reference)?;
    let call = match polymorphic::needs_adapter(method) {
        true => polymorphic::adapt(t, from, reference)?,
        false => Call { method, named: reference.named, appendix: None },
    };
    let outcome = from.record(t.vm(), index, Resolved::Call(t.vm().loader(from.home).arena.keep(call)));
    let Resolved::Call(call) = outcome else { unreachable!("a method entry resolves to a call") };
    t.emit(|| Event::Resolved { from, target: Target::Method(method) });
    Ok(call)
}

enum Misuse {
    Staticness,
    InheritedConstructor,
    IndirectSuperinterface,
    Selection(Failure),
}

#[inline]
fn dispatch(from: Option<ClassRef>, kind: InvokeKind, call: &Call) -> Result<Dispatch, Misuse> {
    let method = call.method;
    if polymorphic::is_adapted(call) {
        return if kind == InvokeKind::Virtual { Ok(Dispatch::Direct(method)) } else { Err(Misuse::Staticness) };
    }
    if method.is_static() != (kind == InvokeKind::Static) {
        return Err(Misuse::Staticness);
    }
    if let Some(dispatch) = polymorphic_dispatch(method) {
        return Ok(dispatch);
    }
    Ok(match kind {
        InvokeKind::Static => Dispatch::Direct(method),
        InvokeKind::Special => Dispatch::Direct(special_target(from, call)?),
        InvokeKind::Virtual if method.is_final() && !method.is_abstract() => Dispatch::Direct(method),
        InvokeKind::Virtual => Dispatch::Virtual,
        InvokeKind::Interface => Dispatch::Interface,
    })
}

/// The method that `invokespecial` selects. Every class counts as having `ACC_SUPER` (JVMS 4.1).
fn special_target(from: Option<ClassRef>, &Call { method, named, .. }: &Call) -> Result<MethodRef, Misuse> {
    if method.is_constructor() {
        return if method.holder == named { Ok(method) } else { Err(Misuse::InheritedConstructor) };
    }
    let start = match from.filter(|from| *from != named && !from.has(Traits::UNCHECKED)) {
        Some(from) if named.is_interface() && !from.interfaces.contains(&named) => {
            return Err(Misuse::IndirectSuperinterface);
        }
        Some(from) if from.is_subclass_of(named) => from.superclass.unwrap_or(named),
        _ => named,
    };
    if start == method.holder && !method.is_abstract() {
        return Ok(method);
    }
    select::for_special(method, start).map_err(Misuse::Selection)
}

#[cold]
fn report(t: &Thread, misuse: Misuse, kind: InvokeKind, reference: Reference, method: MethodRef) -> Thrown {
    let Reference { from, named, name, descriptor } = reference;
    let referenced = message::referenced_method(reference);
    let message = match (misuse, kind) {
        (Misuse::Staticness, InvokeKind::Static) => format!("Expected static method '{method}'"),
        (Misuse::Staticness, InvokeKind::Virtual) => format!("Expecting non-static method '{method}'"),
        (Misuse::Staticness, _) => format!("Expected instance not static method '{method}'"),
        (Misuse::IndirectSuperinterface, _) => {
            let place = if t.vm().options.release >= 25 { "not in a direct" } else { "in an indirect" };
            format!("Interface method reference: '{method}', is {place} superinterface of {}", from.unwrap_or(named))
        }
        (Misuse::InheritedConstructor, _) => {
            let method = message::method_text("", name, descriptor);
            return throw::no_such_method(t, format_args!("{named}: method '{method}' not found"));
        }
        (Misuse::Selection(Failure::Conflict(methods)), _) => return message::conflicting_defaults(t, &methods),
        (Misuse::Selection(_), _) => return throw::abstract_method(t, format_args!("'{referenced}'")),
    };
    throw::incompatible_class_change(t, message)
}
