//! Overriding (JVMS 5.4.5) and method selection (JVMS 5.4.6).

use runtime::pool::Call;
use runtime::{ClassRef, JResult, MethodRef, Thread, Thrown, throw};

use crate::lookup::{self, Signature};
use crate::message;

/// Why there is no method to run.
pub(crate) enum Failure {
    /// None was selected, or this abstract one.
    Abstract(Option<MethodRef>),
    /// Several default methods are maximally specific.
    Conflict(Vec<MethodRef>),
}

/// The method that a call of `resolved` runs on an instance of `receiver`.
pub fn select(t: &Thread, resolved: MethodRef, receiver: ClassRef) -> JResult<MethodRef> {
    if resolved.holder.is_interface() {
        check_implements(t, receiver, resolved.holder)?;
    }
    selected(resolved, receiver).map_err(|failure| report(t, failure, resolved, receiver))
}

fn check_implements(t: &Thread, receiver: ClassRef, interface: ClassRef) -> JResult<()> {
    if receiver.is_assignable_to(interface) {
        return Ok(());
    }
    let message = format_args!("Class {receiver} does not implement the requested interface {interface}");
    Err(throw::incompatible_class_change(t, message))
}

/// Selection, with the other run-time checks of `invokeinterface`.
pub fn select_interface(t: &Thread, call: &Call, receiver: ClassRef) -> JResult<MethodRef> {
    let resolved = call.method;
    check_implements(t, receiver, call.named)?;
    let outcome = selected(resolved, receiver);
    if let Ok(method) | Err(Failure::Abstract(Some(method))) = outcome
        && !(method.flags.is_public() || method.is_private())
    {
        let method = message::method_text(format_args!("{receiver}."), method.name, method.descriptor);
        return Err(throw::illegal_access(t, format_args!("'{method}'")));
    }
    outcome.map_err(|failure| match failure {
        _ if t.vm().options.release >= 25 => report(t, failure, resolved, receiver),
        // Earlier releases of HotSpot have one error for every failure here, a subclass of those that the JVMS gives.
        Failure::Abstract(selected) => message::no_implementation(t, resolved, selected, receiver),
        Failure::Conflict(_) => message::no_implementation(t, resolved, None, receiver),
    })
}

/// What both [`select`] and [`select_interface`] would return, unless either would throw.
pub fn try_select(resolved: MethodRef, receiver: ClassRef) -> Option<MethodRef> {
    let method = selected(resolved, receiver).ok()?;
    let is_legal = !resolved.holder.is_interface()
        || receiver.is_assignable_to(resolved.holder) && (method.flags.is_public() || method.is_private());
    is_legal.then_some(method)
}

/// The steps are those of JVMS 5.4.6.
fn selected(resolved: MethodRef, receiver: ClassRef) -> Result<MethodRef, Failure> {
    // Step 1.
    if resolved.is_private() {
        return Ok(resolved);
    }
    // Step 2: the nearest method that can override it, or else a default method.
    let signature = Signature::of(resolved);
    let mut candidates = signature.in_ancestry(receiver);
    concrete_or_default(candidates.find(|&it| it == resolved || overrides(it, resolved)), signature, receiver)
}

/// The lookup of `invokespecial`, from the class or interface `start`.
pub(crate) fn for_special(resolved: MethodRef, start: ClassRef) -> Result<MethodRef, Failure> {
    let signature = Signature::of(resolved);
    concrete_or_default(signature.in_class_or_interface(start).find(|it| !it.is_static()), signature, start)
}

fn concrete_or_default(found: Option<MethodRef>, signature: Signature, class: ClassRef) -> Result<MethodRef, Failure> {
    if let Some(method) = found {
        return if method.is_abstract() { Err(Failure::Abstract(found)) } else { Ok(method) };
    }
    let candidates = signature.maximally_specific(class);
    lookup::sole_default(&candidates).ok_or_else(|| match candidates.iter().all(|method| method.is_abstract()) {
        true => Failure::Abstract(None),
        false => Failure::Conflict(candidates.into_vec()),
    })
}

/// Whether `method` can override `other`, which has the same name and descriptor and is declared in a supertype.
pub(crate) fn overrides(method: MethodRef, other: MethodRef) -> bool {
    let is_virtual = |method: MethodRef| !method.is_private() && !method.is_static();
    let is_open = |method: MethodRef| method.flags.is_public() || method.flags.is_protected();
    let is_in_package = |method: MethodRef| method.holder.shares_package_with(other.holder);
    // A chain of overrides can leave the package only through a method of that package that is public or protected.
    let is_opened_between = || {
        let between = method.holder.ancestry().skip(1).take_while(|&it| it != other.holder);
        let mut declared = between.filter_map(|class| Signature::of(other).declared_in(class));
        declared.any(|it| is_virtual(it) && is_open(it) && is_in_package(it))
    };
    is_virtual(method) && is_virtual(other) && (is_open(other) || is_in_package(method) || is_opened_between())
}

#[cold]
fn report(t: &Thread, failure: Failure, resolved: MethodRef, receiver: ClassRef) -> Thrown {
    match failure {
        Failure::Conflict(methods) => message::conflicting_defaults(t, &methods),
        // HotSpot fills the gaps of a class that inherits any default method with methods that throw this.
        Failure::Abstract(None) if receiver.all_interfaces.iter().any(|it| it.has_instance_code()) => {
            let (class, name, descriptor) = (receiver.name, resolved.name, resolved.descriptor);
            throw::abstract_method(t, format_args!("Method {class}.{name}{descriptor} is abstract"))
        }
        Failure::Abstract(selected) => message::no_implementation(t, resolved, selected, receiver),
    }
}
