//! Field resolution (JVMS 5.4.3.2), and the checks that `getfield` and its kin add to it.

use classfile::{CpIndex, FieldType};
use loader::constraints;
use runtime::class::Traits;
use runtime::event::Target;
use runtime::pool::Resolved;
use runtime::{ClassRef, Event, FieldRef, JResult, MethodRef, Thread, Thrown, throw};

use crate::{Reference, access, file_of, lookup, message, resolve_class};

/// From this class-file version on, only an initializer may write a final field.
const FINAL_WRITES_CONFINED_SINCE: u16 = 53;

/// What an instruction does with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldAccess {
    pub is_static: bool,
    pub is_write: bool,
}

/// Resolves the field that an instruction of `within` refers to.
pub fn resolve_field(t: &Thread, within: MethodRef, access: FieldAccess, index: CpIndex) -> JResult<FieldRef> {
    let from = within.body().holder;
    let field = resolve_entry(t, from, index)?;
    match misuse(within, access, field) {
        None => Ok(field),
        Some(misuse) => {
            Err(report(t, misuse, within, resolve_class(t, from, file_of(from).pool().member_ref(index).class)?, field))
        }
    }
}

/// What [`resolve_field`] would return, if that takes no work.
#[inline]
pub fn resolved_field(within: MethodRef, access: FieldAccess, index: CpIndex) -> Option<FieldRef> {
    let Resolved::Field(field) = within.body().holder.resolved(index) else { return None };
    misuse(within, access, field).is_none().then_some(field)
}

fn resolve_entry(t: &Thread, from: ClassRef, index: CpIndex) -> JResult<FieldRef> {
    if let Resolved::Field(field) = from.resolved(index) {
        return Ok(field);
    }
    let entry = file_of(from).pool().member_ref(index);
    let named = resolve_class(t, from, entry.class)?;
    // A failure is not recorded: classes never change, so it repeats by itself.
    let reference = Reference { from: Some(from), named, name: entry.name, descriptor: entry.descriptor };
    let field = resolve_field_reference(t, reference, true)?;
    from.record(t.vm(), index, Resolved::Field(field));
    t.emit(|| Event::Resolved { from, target: Target::Field(field) });
    Ok(field)
}

pub fn resolve_field_reference(t: &Thread, reference: Reference, checks_access: bool) -> JResult<FieldRef> {
    let Reference { from, named, name, descriptor } = reference;
    let field = lookup::field(named, name, descriptor).ok_or_else(|| match t.vm().options.release {
        ..21 => throw::no_such_field(t, name),
        _ => throw::no_such_field(
            t,
            format_args!("Class {named} does not have member field '{} {name}'", FieldType::new(descriptor)),
        ),
    })?;
    let Some(from) = from else { return Ok(field) };
    if checks_access && !access::can_access(t, from, named, field.holder, field.flags)? {
        return Err(message::inaccessible(
            t,
            from,
            field.holder,
            field.flags,
            format_args!("field {}.{name}", field.holder),
        ));
    }
    constraints::impose(t.vm(), descriptor, [from.loader, field.holder.loader])
        .map_err(|class| message::field_violation(t, from, field, class))?;
    Ok(field)
}

enum Misuse {
    Staticness,
    FinalOfOtherClass,
    FinalOutsideInitializer,
}

fn initializer_of(field: FieldRef) -> &'static str {
    if field.is_static() { "<clinit>" } else { "<init>" }
}

#[inline]
fn misuse(within: MethodRef, access: FieldAccess, field: FieldRef) -> Option<Misuse> {
    let from = within.body().holder;
    if field.is_static() != access.is_static {
        Some(Misuse::Staticness)
    } else if !(access.is_write && field.is_final()) || from.has(Traits::UNCHECKED) {
        None
    } else if field.holder != from {
        Some(Misuse::FinalOfOtherClass)
    } else {
        let is_confined = file_of(from).major() >= FINAL_WRITES_CONFINED_SINCE;
        (is_confined && within.name != initializer_of(field)).then_some(Misuse::FinalOutsideInitializer)
    }
}

#[cold]
fn report(t: &Thread, misuse: Misuse, within: MethodRef, named: ClassRef, field: FieldRef) -> Thrown {
    let [is, is_not] = if field.is_static() { ["static", "non-static"] } else { ["non-static", "static"] };
    let update = format!("Update to {is} final field {named}.{} attempted from a different", field.name);
    match misuse {
        Misuse::Staticness => {
            throw::incompatible_class_change(t, format_args!("Expected {is_not} field {named}.{}", field.name))
        }
        Misuse::FinalOfOtherClass => throw::illegal_access(
            t,
            format_args!("{update} class ({}) than the field's declaring class", within.holder),
        ),
        Misuse::FinalOutsideInitializer => throw::illegal_access(
            t,
            format_args!("{update} method ({}) than the initializer method {} ", within.name, initializer_of(field)),
        ),
    }
}
