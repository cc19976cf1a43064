//! Loadable constants: strings (JVMS 5.1), method types and handles (JVMS 5.4.3.5) and dynamic constants (JVMS 5.4.3.6).

use classfile::{BasicType, Constant, CpIndex, FieldType, InvokeKind, MemberKind, MethodDescriptor, ReferenceKind};
use runtime::pool::Resolved;
use runtime::{ClassRef, Handle, JResult, Thread, Value, call, new, string, throw};

use crate::class::resolve_type;
use crate::upcall::{self, Bootstrap};
use crate::{
    Reference, failure, file_of, polymorphic, resolve_class, resolve_field_reference, resolve_method_reference,
};

/// Resolves a loadable constant that is not a number, to a [`Resolved::Class`], `Object` or `Primitive`.
pub fn resolve_constant(t: &Thread, from: ClassRef, index: CpIndex) -> JResult<Resolved> {
    let pool = file_of(from).pool();
    let held = |object: Option<Handle>| Resolved::Object(t.vm().loader(from.home).hold(t, object));
    match pool.get(index) {
        Some(Constant::Class(_)) => resolve_class(t, from, index).map(Resolved::Class),
        Some(Constant::String(text)) => {
            failure::resolve_once(t, from, index, "", || Ok(held(Some(string::intern_name(t, pool.utf8(text))?))))
        }
        Some(Constant::MethodType(descriptor)) => failure::resolve_once(t, from, index, pool.utf8(descriptor), || {
            upcall::method_type(t, from, MethodDescriptor::new(pool.utf8(descriptor))).map(held)
        }),
        Some(Constant::MethodHandle { kind, reference }) => {
            let name = pool.member_ref(reference).name;
            failure::resolve_once(t, from, index, name, || method_handle(t, from, kind, reference).map(held))
        }
        Some(Constant::Dynamic { bootstrap, name_and_type }) => {
            let (name, descriptor) = pool.name_and_type(name_and_type);
            failure::resolve_once(t, from, index, name, || {
                let value = resolve_bootstrap(t, from, index, bootstrap)?.link_constant(t, from)?;
                match FieldType::new(descriptor).basic_type() {
                    BasicType::Reference => Ok(held(value)),
                    basic => unbox(t, value, basic).map(Resolved::Primitive),
                }
            })
        }
        _ => unreachable!("verified code loads only loadable constants"),
    }
}

fn method_handle(t: &Thread, from: ClassRef, kind: ReferenceKind, index: CpIndex) -> JResult<Option<Handle>> {
    let entry = file_of(from).pool().member_ref(index);
    let (named, name, descriptor) = (resolve_class(t, from, entry.class)?, entry.name, entry.descriptor);
    let reference = Reference { from: Some(from), named, name, descriptor };
    let Some(instruction) = instruction_of(kind) else {
        let type_of = resolve_type(t, from, FieldType::new(descriptor))?.mirror(t);
        resolve_field_reference(t, reference, false)?;
        return upcall::method_handle(t, from, kind, reference, Some(type_of));
    };
    if named.is_interface() != (entry.kind == MemberKind::InterfaceMethod) {
        let [is, should_be] = if named.is_interface() { ["", "Interface"] } else { ["Interface", ""] };
        let method = crate::message::method_text("", name, descriptor);
        return Err(throw::incompatible_class_change(
            t,
            format_args!(
                "Inconsistent constant pool data in classfile for class {named}. Method '{method}' at index {} is \
                 CONSTANT_{is}MethodRef and should be CONSTANT_{should_be}MethodRef",
                index.0
            ),
        ));
    }
    let type_of = upcall::method_type(t, from, MethodDescriptor::new(descriptor))?;
    // The library would resolve it too, but would not report a failure as an instruction does.
    if polymorphic::declaration(named, name).is_none() {
        resolve_method_reference(t, reference, instruction)?;
    }
    upcall::method_handle(t, from, kind, reference, type_of)
}

/// The instruction whose behaviour a method handle has, unless it is one for a field (JVMS table 5.4.3.5-A).
pub fn instruction_of(kind: ReferenceKind) -> Option<InvokeKind> {
    match kind {
        ReferenceKind::InvokeVirtual => Some(InvokeKind::Virtual),
        ReferenceKind::InvokeStatic => Some(InvokeKind::Static),
        ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial => Some(InvokeKind::Special),
        ReferenceKind::InvokeInterface => Some(InvokeKind::Interface),
        _ => None,
    }
}

/// The first task of JVMS 5.4.3.6: resolves the bootstrap method, then the type, then the static arguments.
pub(crate) fn resolve_bootstrap(t: &Thread, from: ClassRef, index: CpIndex, number: u16) -> JResult<Bootstrap> {
    let file = file_of(from);
    let specifier = file.bootstrap_method(number).expect("format checking found the bootstrap method");
    let method = as_object(t, from, specifier.method)?;
    let (name, descriptor) = file.pool().name_and_type_of(index);
    let type_of = match descriptor.bytes() {
        [b'(', ..] => upcall::method_type(t, from, MethodDescriptor::new(descriptor))?,
        _ => Some(resolve_type(t, from, FieldType::new(descriptor))?.mirror(t)),
    };
    let arguments = match specifier.arguments().len() {
        0 => None,
        _ => {
            Some(new::array_from(t, t.known().object_array.get(), specifier.arguments(), |it| as_object(t, from, it))?)
        }
    };
    Ok(Bootstrap { index, method, name: string::intern_name(t, name)?, type_of, arguments })
}

/// Any loadable constant, boxed if it is primitive.
pub fn as_object(t: &Thread, from: ClassRef, index: CpIndex) -> JResult<Option<Handle>> {
    let pool = file_of(from).pool();
    match pool.get(index) {
        Some(Constant::Integer(value)) => boxed(t, BasicType::Int, value.into()),
        Some(Constant::Long(value)) => boxed(t, BasicType::Long, value.into()),
        Some(Constant::Float(value)) => boxed(t, BasicType::Float, value.into()),
        Some(Constant::Double(value)) => boxed(t, BasicType::Double, value.into()),
        _ => match resolve_constant(t, from, index)? {
            Resolved::Class(class) => Ok(Some(class.mirror(t))),
            Resolved::Object(anchor) => Ok(t.anchored(anchor)),
            Resolved::Primitive(slot) => {
                let basic = FieldType::new(pool.name_and_type_of(index).1).basic_type();
                boxed(t, basic, Value::from_slot(t, basic, slot))
            }
            _ => unreachable!("a constant resolves to a value"),
        },
    }
}

/// The class whose instances box a primitive type.
pub(crate) fn box_name(basic: BasicType) -> &'static str {
    match basic {
        BasicType::Boolean => "java/lang/Boolean",
        BasicType::Byte => "java/lang/Byte",
        BasicType::Char => "java/lang/Character",
        BasicType::Short => "java/lang/Short",
        BasicType::Int => "java/lang/Integer",
        BasicType::Long => "java/lang/Long",
        BasicType::Float => "java/lang/Float",
        BasicType::Double => "java/lang/Double",
        BasicType::Void => "java/lang/Void",
        BasicType::Reference => "java/lang/Object",
    }
}

pub(crate) fn value_of_descriptor(basic: BasicType) -> String {
    format!("({})L{};", char::from(basic.descriptor_byte()), box_name(basic))
}

fn boxed(t: &Thread, basic: BasicType, value: Value) -> JResult<Option<Handle>> {
    Ok(call::static_method(t, box_name(basic), "valueOf", &value_of_descriptor(basic), &[value])?.object())
}

fn unbox(t: &Thread, object: Option<Handle>, basic: BasicType) -> JResult<u64> {
    let object = object.filter(|object| object.class(t).name == box_name(basic));
    let value = object
        .and_then(|object| Some(Value::load(t, object, object.class(t).field_named("value")?.offset as usize, basic)));
    value.map(|value| value.to_slot(t)).ok_or_else(|| throw::internal(t, "primitive is not properly boxed"))
}
