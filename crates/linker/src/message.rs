//! The longer error messages of linking, worded as HotSpot words them.

use std::fmt::{Arguments, Display};

use classfile::{AccessFlags, MethodDescriptor, Name};
use loader::place::{Place, kind_of, loader_name};
use runtime::{ClassRef, FieldRef, MethodRef, Thread, Thrown, string, throw};

use crate::Reference;
use crate::access::{self, Disowned};

/// `unnamed module of loader 'app'`.
pub fn describe_location(t: &Thread, class: ClassRef) -> String {
    t.scope(|| Place::of(t, class).location(t))
}

/// The message of a `ClassCastException`.
pub fn cast_message(t: &Thread, from: ClassRef, to: ClassRef) -> String {
    format!("class {from} cannot be cast to class {to} ({})", places(t, from, to))
}

fn places(t: &Thread, first: ClassRef, second: ClassRef) -> String {
    t.scope(|| Place::of(t, first).describe_with(t, Place::of(t, second)))
}

/// `int p.Type.name(long, java.lang.String)`, where `qualifier` is `p.Type.`.
pub(crate) fn method_text(qualifier: impl Display, name: Name, descriptor: Name) -> String {
    let descriptor = MethodDescriptor::new(descriptor);
    let parameters: Vec<_> = descriptor.parameters().map(|parameter| parameter.to_string()).collect();
    format!("{} {qualifier}{name}({})", descriptor.result(), parameters.join(", "))
}

pub(crate) fn referenced_method(reference: Reference) -> String {
    method_text(format_args!("{}.", reference.named), reference.name, reference.descriptor)
}

fn modifiers(flags: AccessFlags) -> String {
    let words = [
        (AccessFlags::ABSTRACT, "abstract "),
        (AccessFlags::PROTECTED, "protected "),
        (AccessFlags::PRIVATE, "private "),
    ];
    words.into_iter().filter(|&(flag, _)| flags.contains(flag)).map(|(_, word)| word).collect()
}

#[cold]
pub(crate) fn inaccessible(
    t: &Thread,
    from: ClassRef,
    holder: ClassRef,
    flags: AccessFlags,
    member: Arguments,
) -> Thrown {
    let (modifiers, places) = (modifiers(flags), places(t, from, holder));
    let notes = [from, holder].into_iter().filter(|_| flags.is_private()).filter_map(|class| nest_note(t, class));
    let notes = notes.collect::<Vec<_>>().join(", ");
    let notes = if notes.is_empty() { notes } else { format!(", ({notes})") };
    throw::illegal_access(t, format_args!("class {from} tried to access {modifiers}{member} ({places}){notes}"))
}

/// Why a class is not in the nest that it claims.
fn nest_note(t: &Thread, class: ClassRef) -> Option<String> {
    // A hidden class that has joined a nest has no use for its own claim.
    let file = class.file().filter(|_| class.nest_host.get().is_none_or(|&host| host == class))?;
    t.scope(|| {
        let (host, reason) = match access::claimed_host(t, class).map_err(|thrown| thrown.catch(t)).ok()?.err()? {
            Disowned::OtherPackage(host) => (host, "types are in different packages"),
            Disowned::Unlisted(host) => (host, "current type is not listed as a nest member"),
            Disowned::Unresolved(error) => {
                let host = file.pool().class_name(file.nest_host()?).external();
                let text = error.get(t, &t.known().throwable_message).map(|it| format!(": {}", string::to_rust(t, it)));
                let (error, text) = (error.class(t), text.unwrap_or_default());
                return Some(format!("Nest host resolution of {class} with host {host} failed: {error}{text}"));
            }
        };
        let [own, hosts] = [class, host].map(|class| loader_name(t, class.loader));
        Some(format!("Type {class} (loader: {own}) is not a nest member of type {host} (loader: {hosts}): {reason}"))
    })
}

#[cold]
pub(crate) fn no_implementation(
    t: &Thread,
    resolved: MethodRef,
    selected: Option<MethodRef>,
    receiver: ClassRef,
) -> Thrown {
    let modifiers = |method: MethodRef| modifiers(method.flags - AccessFlags::PROTECTED);
    let selected = selected.filter(|&selected| selected != resolved);
    let message = format_args!(
        "Receiver class {receiver} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.{}",
        modifiers(resolved),
        method_text("", resolved.name, resolved.descriptor),
        kind_of(resolved.holder.flags),
        resolved.holder,
        selected.map_or_else(String::new, |it| format!(" Selected method is '{}{it}'.", modifiers(it))),
    );
    throw::abstract_method(t, message)
}

#[cold]
pub(crate) fn conflicting_defaults(t: &Thread, methods: &[MethodRef]) -> Thrown {
    let names: Vec<_> = methods.iter().map(|method| format!("{}.{}", method.holder.name, method.name)).collect();
    throw::incompatible_class_change(t, format_args!("Conflicting default methods: {}", names.join(" ")))
}

/// Throws for a violated loading constraint. `text` is given the names of the loaders of both classes.
#[cold]
fn violation(t: &Thread, classes: [ClassRef; 2], text: impl FnOnce([String; 2]) -> String) -> Thrown {
    t.scope(|| {
        let text = text(classes.map(|class| loader_name(t, class.loader)));
        let [first, second] = classes.map(|class| Place::of(t, class).with_parent(t));
        throw::linkage(t, format_args!("loader constraint violation{text} ({first}; {second})"))
    })
}

pub(crate) fn field_violation(t: &Thread, from: ClassRef, field: FieldRef, class: Name) -> Thrown {
    let (name, holder, class) = (field.name, field.holder, class.external());
    violation(t, [from, holder], |[first, second]| {
        format!(
            ": when resolving field \"{name}\" of type {class}, the class loader {first} of the current class, {from}, and \
             the class loader {second} for the field's defining {}, {holder}, have different Class objects for type {class}",
            kind_of(holder.flags)
        )
    })
}

pub(crate) fn method_violation(
    t: &Thread,
    from: ClassRef,
    reference: Reference,
    method: MethodRef,
    class: Name,
) -> Thrown {
    let kind = if reference.named.is_interface() { "interface method" } else { "method" };
    violation(t, [from, method.holder], |[first, second]| {
        format!(
            ": when resolving {kind} '{}' the class loader {first} of the current class, {}, and the class loader \
             {second} for the method's defining class, {}, have different Class objects for the type {class} used in \
             the signature",
            referenced_method(reference),
            from.name,
            method.holder.name
        )
    })
}

pub(crate) fn overriding_violation(t: &Thread, method: MethodRef, overridden: MethodRef, class: Name) -> Thrown {
    let (holder, supertype, class) = (method.holder, overridden.holder, class.external());
    violation(t, [holder, supertype], |[first, second]| {
        format!(
            " for class {holder}: when selecting overriding method '{method}' the class loader {first} of the selected \
             method's type {holder}, and the class loader {second} for its super type {supertype} have different Class \
             objects for the type {class} used in the signature"
        )
    })
}

pub(crate) fn implementing_violation(
    t: &Thread,
    linked: ClassRef,
    selected: MethodRef,
    method: MethodRef,
    class: Name,
) -> Thrown {
    let (interface, holder, class) = (method.holder, selected.holder, class.external());
    violation(t, [interface, holder], |[first, second]| {
        format!(
            " in interface itable initialization for class {linked}: when selecting method '{method}' the class loader \
             {first} for super interface {interface}, and the class loader {second} of the selected method's {}, \
             {holder} have different Class objects for the type {class} used in the signature",
            kind_of(holder.flags)
        )
    })
}
