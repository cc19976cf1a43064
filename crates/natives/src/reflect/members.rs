//! `Field`, `Method`, `Constructor` and `RecordComponent` objects. The `slot` of one is its member's index.

use classfile::{Attributes, Constant, FieldType};
use runtime::class::Traits;
use runtime::native::Native;
use runtime::{ClassRef, FieldRef, Handle, JResult, MethodRef, Thread, call, natives, new, string, throw};

use crate::support::{Fields, array_of, blank, optional_name};

pub const EXECUTABLE: &[Native] = natives! {
    "getParameters0" => parameters,
    "getTypeAnnotationBytes0" => |t: &Thread, this: Handle| {
        attribute_bytes(t, reflected_method(t, this).attributes(), TYPE_ANNOTATIONS)
    },
};

pub const FIELD: &[Native] = natives! {
    "getTypeAnnotationBytes0" => |t: &Thread, this: Handle| {
        attribute_bytes(t, reflected_field(t, this).attributes(), TYPE_ANNOTATIONS)
    },
};

pub const SERIALIZATION: &[Native] = natives! {
    "initNative" => |_: &Thread| (),
    // HotSpot asks through JNI, which initializes the class.
    "hasStaticInitializer" => |t: &Thread, class: ClassRef| {
        initializer::initialize(t, class).map(|()| class.declared_method(b"<clinit>", b"()V").is_some())
    },
};

pub const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
pub const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

const FIELD_CLASS: &str = "java/lang/reflect/Field";
const METHOD_CLASS: &str = "java/lang/reflect/Method";
const CONSTRUCTOR_CLASS: &str = "java/lang/reflect/Constructor";

/// The method that a `Method` or a `Constructor` stands for.
#[inline]
pub fn reflected_method(t: &Thread, object: Handle) -> MethodRef {
    let known = t.known();
    let (holder, slot) = if known.reflected_method.is(object.class(t)) {
        (&known.reflected_method_holder, &known.reflected_method_slot)
    } else {
        (&known.reflected_constructor_holder, &known.reflected_constructor_slot)
    };
    let holder = t.vm().represented_by(t.heap().get(t.raw(object), holder.get()));
    &holder.methods()[object.get(t, slot) as usize]
}

pub fn reflected_field(t: &Thread, object: Handle) -> FieldRef {
    let holder = object.object(t, "clazz").expect("a field has a class").represented(t);
    &holder.fields()[object.field::<i32>(t, "slot") as usize]
}

pub fn attribute_bytes(t: &Thread, attributes: Attributes, name: &str) -> JResult<Option<Handle>> {
    attributes.find_since(49, name).map(|bytes| new::primitive_array(t, bytes)).transpose()
}

fn type_mirror(t: &Thread, holder: ClassRef, descriptor: FieldType) -> JResult<Handle> {
    loader::load_type(t, holder.loader, descriptor).map(|class| class.mirror(t))
}

/// An object of `class` with what every kind of member has.
fn new_member(t: &Thread, class: ClassRef, holder: ClassRef, attributes: Attributes) -> JResult<Handle> {
    let member = new::instance(t, class)?;
    member.set_object(t, "clazz", holder.mirror(t));
    member.set_object(t, "signature", optional_name(t, attributes.signature())?);
    member.set_object(t, "annotations", attribute_bytes(t, attributes, ANNOTATIONS)?);
    Ok(member)
}

pub fn new_field(t: &Thread, field: FieldRef) -> JResult<Handle> {
    let holder = field.holder;
    let slot = holder.fields().element_offset(field).expect("a field is among its holder's");
    let object = new_member(t, call::boot_class(t, FIELD_CLASS)?, holder, field.attributes())?;
    object.set_object(t, "name", string::intern_name(t, field.name)?);
    object.set_object(t, "type", type_mirror(t, holder, FieldType::new(field.descriptor))?);
    object.set_field(t, "modifiers", i32::from(field.attributes().reflected(field.flags).bits()));
    object.set_field(t, "slot", slot as i32);
    let is_trusted = field.is_final() && (field.is_static() || holder.has(Traits::HIDDEN | Traits::RECORD));
    object.set_field(t, "trustedFinal", is_trusted);
    Ok(object)
}

/// A `Method` or a `Constructor`.
pub fn new_executable(t: &Thread, method: MethodRef) -> JResult<Handle> {
    let (holder, attributes, mirror_class) = (method.holder, method.attributes(), t.known().class.get());
    let class = call::boot_class(t, if method.is_constructor() { CONSTRUCTOR_CLASS } else { METHOD_CLASS })?;
    let object = new_member(t, class, holder, attributes)?;
    let parameters: Vec<_> = method.signature().parameters().collect();
    object.set_object(t, "parameterTypes", array_of(t, mirror_class, parameters, |it| type_mirror(t, holder, it))?);
    if !method.is_constructor() {
        object.set_object(t, "name", string::intern_name(t, method.name)?);
        object.set_object(t, "returnType", type_mirror(t, holder, method.signature().result())?);
        object.set_object(t, "annotationDefault", attribute_bytes(t, attributes, "AnnotationDefault")?);
    }
    let pool = holder.file().expect("only a declared class has methods").pool();
    let exception = |index| loader::load(t, holder.loader, pool.class_name(index)).map(|class| class.mirror(t));
    object.set_object(t, "exceptionTypes", array_of(t, mirror_class, attributes.exceptions(), exception)?);
    let annotations = attribute_bytes(t, attributes, "RuntimeVisibleParameterAnnotations")?;
    object.set_object(t, "parameterAnnotations", annotations);
    object.set_field(t, "modifiers", i32::from(attributes.reflected(method.flags).bits()));
    object.set_field(t, "slot", i32::from(method.index));
    Ok(object)
}

/// As on HotSpot, asking for a class's members links it.
fn declared<M>(
    t: &Thread,
    (holder, class): (ClassRef, &str),
    members: impl Iterator<Item = M>,
    reflect: fn(&Thread, M) -> JResult<Handle>,
) -> JResult<Handle> {
    if holder.file().is_some() {
        linker::link(t, holder)?;
    }
    array_of(t, call::boot_class(t, class)?, members.collect::<Vec<_>>(), |member| reflect(t, member))
}

pub fn declared_fields(t: &Thread, class: ClassRef, public_only: bool) -> JResult<Handle> {
    let fields = class.fields().iter().filter(|field| !field.is_injected && (field.flags.is_public() || !public_only));
    declared(t, (class, FIELD_CLASS), fields, new_field)
}

fn executables(class: ClassRef, public_only: bool) -> impl Iterator<Item = MethodRef> {
    class.methods().iter().filter(move |method| is_nameable(method) && (method.flags.is_public() || !public_only))
}

pub fn declared_methods(t: &Thread, class: ClassRef, public_only: bool) -> JResult<Handle> {
    let methods = executables(class, public_only).filter(|method| !method.is_constructor());
    declared(t, (class, METHOD_CLASS), methods, new_executable)
}

pub fn declared_constructors(t: &Thread, class: ClassRef, public_only: bool) -> JResult<Handle> {
    let constructors = executables(class, public_only).filter(|method| method.is_constructor());
    declared(t, (class, CONSTRUCTOR_CLASS), constructors, new_executable)
}

pub fn record_components(t: &Thread, record: ClassRef) -> JResult<Option<Handle>> {
    let Some(components) = record.file().and_then(|file| file.record_components()) else { return Ok(None) };
    let class = call::boot_class(t, "java/lang/reflect/RecordComponent")?;
    let reflect = |component: classfile::RecordComponent| {
        let object = new_member(t, class, record, component.attributes)?;
        object.set_object(t, "name", string::intern_name(t, component.name)?);
        object.set_object(t, "type", type_mirror(t, record, FieldType::new(component.descriptor))?);
        object.set_object(t, "typeAnnotations", attribute_bytes(t, component.attributes, TYPE_ANNOTATIONS)?);
        let accessor = record.declared_method(component.name.bytes(), &[b"()", component.descriptor.bytes()].concat());
        object.set_object(t, "accessor", accessor.map(|method| new_executable(t, method)).transpose()?);
        Ok(object)
    };
    array_of(t, class, components.collect::<Vec<_>>(), reflect).map(Some)
}

fn parameters(t: &Thread, executable: Handle) -> JResult<Option<Handle>> {
    const CLASS: &str = "java/lang/reflect/Parameter";
    let method = reflected_method(t, executable);
    let Some((parameters, file)) = method.attributes().method_parameters().zip(method.holder.file()) else {
        return Ok(None);
    };
    let reflect = |(index, parameter): (usize, classfile::MethodParameter)| {
        let name = match parameter.name.nonzero().map(|name| file.pool().get(name)) {
            None => None,
            Some(Some(Constant::Utf8(name))) => Some(name),
            Some(Some(_)) => return Err(throw::illegal_argument(t, "Wrong type at constant pool index")),
            Some(None) => return Err(throw::illegal_argument(t, "Constant pool index out of bounds")),
        };
        let object = blank(t, CLASS)?;
        object.set_object(t, "name", optional_name(t, name)?);
        object.set_object(t, "executable", executable);
        object.set_field(t, "modifiers", i32::from(parameter.flags));
        object.set_field(t, "index", index as i32);
        Ok(object)
    };
    array_of(t, call::boot_class(t, CLASS)?, parameters.enumerate(), reflect).map(Some)
}

/// False for `<clinit>`, and for the factory that the VM adds to the class of a lambda.
fn is_nameable(method: &runtime::Method) -> bool {
    method.is_constructor() || !method.name.bytes().starts_with(b"<")
}
