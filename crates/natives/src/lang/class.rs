//! `java.lang.Class`. Its fields, methods and constructors are made in [`crate::reflect::members`].

use classfile::{AccessFlags, BasicType, CpIndex, FieldType, InnerClass, Name};
use runtime::class::Traits;
use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, Thread, natives, new, string, throw};

use crate::reflect::members;
use crate::support::{Fields, Raw, blank, class_array, optional_name};

pub const NATIVES: &[Native] = natives! {
    "forName0" => for_name,
    "getPrimitiveClass" => primitive_class,
    "isInstance" => is_instance,
    "isAssignableFrom" => |_: &Thread, this: ClassRef, other: ClassRef| other.is_assignable_to(this),
    "isInterface" => |_: &Thread, this: ClassRef| this.is_interface(),
    "isArray" => |_: &Thread, this: ClassRef| this.is_array(),
    "isPrimitive" => |_: &Thread, this: ClassRef| this.is_primitive(),
    "isHidden" => |_: &Thread, this: ClassRef| this.has(Traits::HIDDEN),
    "isRecord0" => |_: &Thread, this: ClassRef| this.has(Traits::RECORD),
    "initClassName" => name,
    "getSuperclass" => |_: &Thread, this: ClassRef| this.superclass.filter(|_| !this.is_interface()),
    "getInterfaces0" => |t: &Thread, this: ClassRef| class_array(t, this.interfaces),
    "getModifiers" => |_: &Thread, this: ClassRef| i32::from(loader::modifiers(this)),
    "getClassAccessFlagsRaw0" => access_flags,
    "getClassFileVersion0" => file_version,
    "getSigners" => signers,
    "setSigners" => set_signers,
    "getProtectionDomain0" => protection_domain,
    "getEnclosingMethod0" => enclosing_method,
    "getDeclaringClass0" => declaring_class,
    "getDeclaredClasses0" => declared_classes,
    "getSimpleBinaryName0" => simple_name,
    "getGenericSignature0" => generic_signature,
    "getRawAnnotations" => |t: &Thread, this: ClassRef| annotations(t, this, members::ANNOTATIONS),
    "getRawTypeAnnotations" => |t: &Thread, this: ClassRef| annotations(t, this, members::TYPE_ANNOTATIONS),
    "getConstantPool" => constant_pool,
    "getDeclaredFields0" => members::declared_fields,
    "getDeclaredMethods0" => members::declared_methods,
    "getDeclaredConstructors0" => members::declared_constructors,
    "getRecordComponents0" => members::record_components,
    "desiredAssertionStatus0" => super::class_loader::desired_assertion_status,
    "getNestHost0" => linker::nest_host,
    "getNestMembers0" => nest_members,
    "getPermittedSubclasses0" => permitted_subclasses,
};

fn for_name(t: &Thread, name: Handle, initialize: bool, loader: Option<Handle>, _caller: Raw) -> JResult<ClassRef> {
    let dotted = string::to_name_bytes(t, name);
    let slashed: Vec<u8> = dotted.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect();
    let name = Name::new(&slashed);
    let not_found = |name| throw::new(t, "java/lang/ClassNotFoundException", name);
    if dotted.contains(&b'/') {
        return Err(not_found(Name::new(&dotted)));
    }
    if !(if name.is_array() { FieldType::parse(name).is_some() } else { name.is_class_name() }) {
        return Err(not_found(name));
    }
    let class = loader::for_name(t, loader::loader_id(t, loader), name)?;
    if initialize {
        initializer::initialize(t, class)?;
    }
    Ok(class)
}

fn primitive_class(t: &Thread, name: Handle) -> JResult<ClassRef> {
    let name = string::to_rust(t, name);
    let basic = BasicType::PRIMITIVES.into_iter().chain([BasicType::Void]).find(|basic| basic.java_name() == name);
    basic.map(|basic| t.known().primitive(basic)).ok_or_else(|| throw::new(t, "java/lang/ClassNotFoundException", name))
}

fn is_instance(t: &Thread, this: ClassRef, Raw(object): Raw) -> bool {
    !object.is_null() && t.vm().class_of(object).is_assignable_to(this)
}

/// The interned name, which the mirror remembers.
pub fn name(t: &Thread, class: ClassRef) -> JResult<Handle> {
    let mirror = class.mirror(t);
    if let Some(name) = mirror.object(t, "name") {
        return Ok(name);
    }
    let name = if class.element().has(Traits::HIDDEN) {
        string::new(t, &class.to_string())?
    } else {
        let dotted: Vec<u8> = class.name.bytes().iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
        string::from_name(t, Name::new(&dotted))?
    };
    let name = string::intern(t, name);
    mirror.set_object(t, "name", name);
    Ok(name)
}

/// The flags of the class file, which unlike the modifiers know nothing of nesting.
pub fn access_flags(_: &Thread, class: ClassRef) -> i32 {
    let primitive = AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT;
    i32::from(if class.is_primitive() { primitive } else { class.flags }.bits())
}

fn file_version(t: &Thread, class: ClassRef) -> i32 {
    let latest = i32::from(t.vm().options.release) + 44;
    class.file().map_or(latest, |file| i32::from(file.minor()) << 16 | i32::from(file.major()))
}

fn signers(t: &Thread, this: Handle) -> JResult<Option<Handle>> {
    this.get(t, &t.known().class_signers).map(|signers| new::copy(t, signers)).transpose()
}

fn set_signers(t: &Thread, this: Handle, signers: Option<Handle>) {
    if this.represented(t).file().is_some() {
        this.set(t, &t.known().class_signers, signers);
    }
}

pub fn protection_domain(t: &Thread, class: ClassRef) -> Option<Handle> {
    class.element().mirror(t).get(t, &t.known().class_protection_domain)
}

fn generic_signature(t: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    optional_name(t, class.file().and_then(|file| file.attributes().signature()))
}

fn annotations(t: &Thread, class: ClassRef, attribute: &str) -> JResult<Option<Handle>> {
    class.file().map_or(Ok(None), |file| members::attribute_bytes(t, file.attributes(), attribute))
}

fn constant_pool(t: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    if class.file().is_none() {
        return Ok(None);
    }
    let pool = blank(t, "jdk/internal/reflect/ConstantPool")?;
    pool.set_object(t, "constantPoolOop", class.mirror(t));
    Ok(Some(pool))
}

fn enclosing_method(t: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    let Some(enclosing) = class.file().and_then(|file| file.enclosing_method()) else { return Ok(None) };
    let holder = linker::resolve_class(t, class, enclosing.class)?.mirror(t);
    let (name, descriptor) = enclosing.method.unzip();
    let parts = [Some(holder), optional_name(t, name)?, optional_name(t, descriptor)?];
    new::array_from(t, t.known().object_array.get(), parts, Ok).map(Some)
}

/// Whether a constant of `from` stands for `class`. Names are compared first, so that nothing else is loaded.
fn refers_to(t: &Thread, from: ClassRef, index: CpIndex, class: ClassRef) -> JResult<bool> {
    let is_named = from.file().zip(class.file()).is_some_and(|(from, it)| from.pool().class_name(index) == it.name());
    Ok(is_named && linker::resolve_class(t, from, index)? == class)
}

fn inner_classes(class: ClassRef) -> impl Iterator<Item = InnerClass<'static>> {
    class.file().into_iter().flat_map(|file| file.inner_classes())
}

/// The entry of the `InnerClasses` of `from` that describes `class`.
fn entry_for(t: &Thread, from: ClassRef, class: ClassRef) -> JResult<Option<InnerClass<'static>>> {
    for entry in inner_classes(from) {
        if refers_to(t, from, entry.inner, class)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

fn check_nesting(t: &Thread, outer: ClassRef, inner: ClassRef, is_member: bool) -> JResult<()> {
    for entry in inner_classes(outer) {
        let agrees = match entry.outer {
            Some(index) => is_member && refers_to(t, outer, index, outer)?,
            None => !is_member,
        };
        if agrees && refers_to(t, outer, entry.inner, inner)? {
            return Ok(());
        }
    }
    Err(throw::incompatible_class_change(t, format_args!("{outer} and {inner} disagree on InnerClasses attribute")))
}

fn declaring_class(t: &Thread, class: ClassRef) -> JResult<Option<ClassRef>> {
    let Some(entry) = entry_for(t, class, class)? else { return Ok(None) };
    let enclosing = || Some(class.file()?.enclosing_method()?.class);
    let Some(index) = entry.outer.or_else(enclosing) else { return Ok(None) };
    let outer = linker::resolve_class(t, class, index)?;
    check_nesting(t, outer, class, entry.outer.is_some())?;
    Ok(entry.outer.map(|_| outer))
}

fn declared_classes(t: &Thread, class: ClassRef) -> JResult<Handle> {
    let mut members = Vec::new();
    for entry in inner_classes(class) {
        if entry.outer.map_or(Ok(false), |outer| refers_to(t, class, outer, class))? {
            members.push(linker::resolve_class(t, class, entry.inner)?);
        }
    }
    class_array(t, &members)
}

fn simple_name(t: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    optional_name(t, entry_for(t, class, class)?.and_then(|entry| entry.simple_name))
}

/// The classes that can be resolved and that `accept` takes. Only a failure of the VM itself is passed on.
fn resolve_listed(
    t: &Thread,
    from: ClassRef,
    indices: impl Iterator<Item = CpIndex>,
    accept: impl Fn(ClassRef) -> JResult<bool>,
) -> JResult<Vec<ClassRef>> {
    let mut classes = Vec::new();
    for index in indices {
        match linker::resolve_class(t, from, index).and_then(|class| Ok(accept(class)?.then_some(class))) {
            Ok(class) => classes.extend(class),
            Err(thrown) if thrown.is(t, "java/lang/VirtualMachineError") => return Err(thrown),
            Err(thrown) => _ = thrown.catch_raw(t),
        }
    }
    Ok(classes)
}

fn nest_members(t: &Thread, class: ClassRef) -> JResult<Handle> {
    let host = linker::nest_host(t, class)?;
    let listed = host.file().into_iter().flat_map(|file| file.nest_members());
    let mut members = resolve_listed(t, host, listed, |member| Ok(linker::nest_host(t, member)? == host))?;
    members.insert(0, host);
    class_array(t, &members)
}

fn permitted_subclasses(t: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    let Some(listed) = class.file().and_then(|file| file.permitted_subclasses()) else { return Ok(None) };
    class_array(t, &resolve_listed(t, class, listed, |subclass| Ok(!subclass.is_array()))?).map(Some)
}
