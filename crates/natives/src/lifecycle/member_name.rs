//! `java.lang.invoke.MemberName`: the library's record of a symbolic reference, and of what it resolved to.

use classfile::{BasicType, FieldType, Name, ReferenceKind};
use linker::Reference;
use runtime::class::Traits;
use runtime::member::Hints;
use runtime::{ClassRef, FieldRef, Handle, JResult, MethodRef, Thread, call, new, string, throw};

const IS_METHOD: i32 = 1 << 16;
const IS_CONSTRUCTOR: i32 = 1 << 17;
const IS_FIELD: i32 = 1 << 18;
const CALLER_SENSITIVE: i32 = 1 << 20;
const TRUSTED_FINAL: i32 = 1 << 21;
const KIND_SHIFT: u32 = 24;

/// A `ResolvedMethodName`, which stands for a method and keeps its class loaded.
pub(crate) fn resolved_method_name(t: &Thread, method: MethodRef) -> JResult<Handle> {
    let known = t.known();
    let class = known
        .resolved_method_name
        .if_loaded()
        .map_or_else(|| call::boot_class(t, "java/lang/invoke/ResolvedMethodName"), Ok)?;
    let holder = method.holder.mirror(t);
    let name = new::instance(t, class)?;
    name.set(t, &known.resolved_holder, holder);
    name.set(t, &known.resolved_index, method.index);
    Ok(name)
}

/// Makes `member` stand for a method, as `invokevirtual` or its kin would call it on its own class.
pub(crate) fn set_method(t: &Thread, member: Handle, method: MethodRef) -> JResult<()> {
    set_call(t, member, method, method.holder, method.is_final())
}

/// The library reads from the reference kind whether the call needs selection.
fn set_call(t: &Thread, member: Handle, method: MethodRef, named: ClassRef, is_direct: bool) -> JResult<()> {
    let known = t.known();
    let is_inherited_default = !is_direct && method.holder.is_interface() && !named.is_interface();
    let kind = match () {
        () if method.is_static() => ReferenceKind::InvokeStatic,
        () if is_direct => ReferenceKind::InvokeSpecial,
        () if method.holder.is_interface() && named.is_interface() => ReferenceKind::InvokeInterface,
        () => ReferenceKind::InvokeVirtual,
    };
    let sort = if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD };
    let sensitivity = if method.hints().contains(Hints::CALLER_SENSITIVE) { CALLER_SENSITIVE } else { 0 };
    member.set(t, &known.member_method, resolved_method_name(t, method)?);
    member.set(
        t,
        &known.member_flags,
        i32::from(method.flags.bits()) | sort | sensitivity | (kind as i32) << KIND_SHIFT,
    );
    member.set(t, &known.member_class, if is_inherited_default { named } else { method.holder }.mirror(t));
    Ok(())
}

pub(super) fn set_field(t: &Thread, member: Handle, field: FieldRef, is_write: bool) {
    let known = t.known();
    let kind = match (is_write, field.is_static()) {
        (false, false) => ReferenceKind::GetField,
        (false, true) => ReferenceKind::GetStatic,
        (true, false) => ReferenceKind::PutField,
        (true, true) => ReferenceKind::PutStatic,
    };
    let is_trusted = field.is_final() && (field.is_static() || field.holder.has(Traits::HIDDEN | Traits::RECORD));
    let trust = if is_trusted { TRUSTED_FINAL } else { 0 };
    member.set(t, &known.member_flags, i32::from(field.flags.bits()) | IS_FIELD | trust | (kind as i32) << KIND_SHIFT);
    member.set(t, &known.member_field_offset, field.offset as i32);
    member.set(t, &known.member_class, field.holder.mirror(t));
}

pub(super) fn is_field(t: &Thread, member: Handle) -> bool {
    member.get(t, &t.known().member_flags) & IS_FIELD != 0
}

pub(super) fn class_of(t: &Thread, member: Handle) -> JResult<ClassRef> {
    let mirror = member.get(t, &t.known().member_class);
    mirror.map(|mirror| mirror.represented(t)).ok_or_else(|| throw::illegal_argument(t, "nothing to resolve"))
}

/// Resolves `member` as an instruction of `from` would resolve it. Only a speculative attempt returns false.
pub(super) fn resolve(t: &Thread, member: Handle, from: Option<ClassRef>, is_speculative: bool) -> JResult<bool> {
    let known = t.known();
    if member.get(t, &known.member_method).is_some() {
        return Ok(true);
    }
    let kind = ReferenceKind::from_u8((member.get(t, &known.member_flags) >> KIND_SHIFT) as u8 & 0xf);
    let (Some(kind), Some(name), Some(type_of)) =
        (kind, member.get(t, &known.member_simple_name), member.get(t, &known.member_type))
    else {
        return Err(throw::illegal_argument(t, "nothing to resolve"));
    };
    let (name, mut descriptor) = (string::to_name_bytes(t, name), Vec::new());
    append_descriptor(t, type_of, &mut descriptor);
    let named = class_of(t, member)?;
    // HotSpot finds the members of an array in `Object`, and leaves the `clone` of an array to the library.
    let named = if named.is_array() { known.object.get() } else { named };
    let reference = Reference { from, named, name: Name::new(&name), descriptor: Name::new(&descriptor) };
    match linker::instruction_of(kind) {
        _ if named.is_primitive() || name == b"<clinit>" => return Err(not_found(t, member)),
        // The library often probes for a method that is not there, and has no use for an error.
        Some(_) if is_speculative && !linker::has_method(reference) => return Ok(false),
        Some(instruction) => {
            let method = linker::resolve_method_reference(t, reference, instruction)?;
            if method.flags.is_public()
                && method.is_native()
                && linker::is_signature_polymorphic(named.name, method.name)
            {
                return Err(not_found(t, member));
            }
            let is_special = matches!(kind, ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial);
            set_call(t, member, method, named, is_special || method.is_final())?;
        }
        None => {
            let is_write = matches!(kind, ReferenceKind::PutField | ReferenceKind::PutStatic);
            set_field(t, member, linker::resolve_field_reference(t, reference, false)?, is_write);
        }
    }
    Ok(true)
}

fn not_found(t: &Thread, member: Handle) -> runtime::Thrown {
    match is_field(t, member) {
        true => throw::no_such_field(t, "field resolution failed"),
        false => throw::no_such_method(t, "method resolution failed"),
    }
}

/// `type_of` is a `Class`, a `MethodType`, or already a descriptor.
fn append_descriptor(t: &Thread, type_of: Handle, descriptor: &mut Vec<u8>) {
    let (known, class) = (t.known(), type_of.class(t));
    if known.string.is(class) {
        descriptor.extend(string::to_name_bytes(t, type_of));
    } else if known.class.is(class) {
        let class = type_of.represented(t);
        match class.basic_type() {
            BasicType::Reference if class.is_array() => descriptor.extend(class.name.bytes()),
            BasicType::Reference => descriptor.extend([b"L", class.name.bytes(), b";"].into_iter().flatten()),
            primitive => descriptor.push(primitive.descriptor_byte()),
        }
    } else {
        let part =
            |name: &str| class.field_named(name).and_then(|it| type_of.get_at::<Option<Handle>>(t, it.offset as usize));
        descriptor.push(b'(');
        let parameters =
            part("ptypes").into_iter().flat_map(|all| (0..all.length(t)).filter_map(move |it| all.element(t, it)));
        parameters.for_each(|parameter| append_descriptor(t, parameter, descriptor));
        descriptor.push(b')');
        part("rtype").into_iter().for_each(|result| append_descriptor(t, result, descriptor));
    }
}

/// Fills in the name and the type of a member that was made from a reflected member or a stack frame.
pub(super) fn expand(t: &Thread, member: Handle) -> JResult<()> {
    let known = t.known();
    let (name, descriptor) = match linker::method_of(t, member) {
        Some(method) => (method.name, method.descriptor),
        None => {
            let offset = member.get(t, &known.member_field_offset) as u32;
            let is_static = member.get(t, &known.member_flags) & i32::from(classfile::AccessFlags::STATIC.bits()) != 0;
            let field =
                class_of(t, member)?.fields().iter().find(|it| it.offset == offset && it.is_static() == is_static);
            field.map(|field| (field.name, field.descriptor)).ok_or_else(|| throw::internal(t, "nothing to expand"))?
        }
    };
    if member.get(t, &known.member_simple_name).is_none() {
        member.set(t, &known.member_simple_name, string::intern_name(t, name)?);
    }
    if member.get(t, &known.member_type).is_none() {
        let type_of = match is_field(t, member) {
            true => loader::load_type(t, class_of(t, member)?.loader, FieldType::new(descriptor))?.mirror(t),
            false => string::from_name(t, descriptor)?,
        };
        member.set(t, &known.member_type, type_of);
    }
    Ok(())
}
