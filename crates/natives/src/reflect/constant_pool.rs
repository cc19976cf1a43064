//! `jdk.internal.reflect.ConstantPool`, through which the JDK reads annotations. It holds its class's mirror.

use classfile::{Constant, ConstantPool, CpIndex, MemberKind, MemberRef, Name};
use runtime::native::Native;
use runtime::pool::Resolved;
use runtime::{ClassRef, Handle, JResult, Thread, natives, string, throw};

use super::members::{new_executable, new_field};
use crate::support::{Raw, array_of};

/// A native that gives `$result` for a constant that fits `$pattern`.
macro_rules! reading {
    (|$t:ident, $class:ident, $index:ident| $pattern:pat => $result:expr) => {
        |$t: &Thread, _: Raw, $class: ClassRef, index: i32| match entry($t, $class, index)? {
            ($index, $pattern) => $result,
            _ => Err(wrong_type($t)),
        }
    };
}

pub const NATIVES: &[Native] = natives! {
    "getSize0" => |_: &Thread, _: Raw, class: ClassRef| pool(class).len() as i32,
    "getTagAt0" => |t: &Thread, _: Raw, class: ClassRef, index: i32| tag(t, class, index),
    "getIntAt0" => reading!(|t, class, _index| Constant::Integer(value) => Ok(value)),
    "getLongAt0" => reading!(|t, class, _index| Constant::Long(value) => Ok(value)),
    "getFloatAt0" => reading!(|t, class, _index| Constant::Float(value) => Ok(value)),
    "getDoubleAt0" => reading!(|t, class, _index| Constant::Double(value) => Ok(value)),
    "getUTF8At0" => reading!(|t, class, _index| Constant::Utf8(text) => string::from_name(t, text)),
    "getStringAt0" => reading!(|t, class, _index| Constant::String(it) => string::intern_name(t, pool(class).utf8(it))),
    "getClassAt0" => reading!(|t, class, index| Constant::Class(_) => linker::resolve_class(t, class, index)),
    "getClassAtIfLoaded0" => reading!(|t, class, index| Constant::Class(_) => Ok(if_loaded(t, class, index))),
    "getClassRefIndexAt0" => reading!(|t, from, _index| Constant::Member { class, .. } => Ok(i32::from(class.0))),
    "getNameAndTypeRefIndexAt0" => reading!(|t, class, _index|
        Constant::Member { name_and_type, .. } | Constant::InvokeDynamic { name_and_type, .. }
            => Ok(i32::from(name_and_type.0))),
    "getNameAndTypeRefInfoAt0" => reading!(|t, class, index| Constant::NameAndType { .. } => {
        names(t, &<[Name; 2]>::from(pool(class).name_and_type(index)))
    }),
    "getMemberRefInfoAt0" => reading!(|t, class, index| Constant::Member { .. } => {
        let member = pool(class).member_ref(index);
        names(t, &[pool(class).class_name(member.class), member.name, member.descriptor])
    }),
    "getFieldAt0" => reading!(|t, class, index|
        Constant::Member { kind: MemberKind::Field, .. } => member(t, class, index, true)),
    "getFieldAtIfLoaded0" => reading!(|t, class, index|
        Constant::Member { kind: MemberKind::Field, .. } => member(t, class, index, false)),
    "getMethodAt0" => reading!(|t, class, index|
        Constant::Member { kind: MemberKind::Method | MemberKind::InterfaceMethod, .. } => member(t, class, index, true)),
    "getMethodAtIfLoaded0" => reading!(|t, class, index|
        Constant::Member { kind: MemberKind::Method | MemberKind::InterfaceMethod, .. } => member(t, class, index, false)),
};

fn pool(class: ClassRef) -> ConstantPool<'static> {
    class.file().expect("only a declared class has a constant pool").pool()
}

fn wrong_type(t: &Thread) -> runtime::Thrown {
    throw::illegal_argument(t, "Wrong type at constant pool index")
}

fn checked_index(t: &Thread, class: ClassRef, index: i32) -> JResult<CpIndex> {
    let index = u16::try_from(index).ok().filter(|&index| index > 0 && usize::from(index) < pool(class).len());
    index.map(CpIndex).ok_or_else(|| throw::illegal_argument(t, "Constant pool index out of bounds"))
}

fn entry(t: &Thread, class: ClassRef, index: i32) -> JResult<(CpIndex, Constant<'static>)> {
    let index = checked_index(t, class, index)?;
    Ok((index, pool(class).get(index).ok_or_else(|| wrong_type(t))?))
}

/// The tag of JVMS 4.4, or zero for the second half of a long or a double.
fn tag(t: &Thread, class: ClassRef, index: i32) -> JResult<i8> {
    Ok(match pool(class).get(checked_index(t, class, index)?) {
        None => 0,
        Some(Constant::Utf8(_)) => 1,
        Some(Constant::Integer(_)) => 3,
        Some(Constant::Float(_)) => 4,
        Some(Constant::Long(_)) => 5,
        Some(Constant::Double(_)) => 6,
        Some(Constant::Class(_)) => 7,
        Some(Constant::String(_)) => 8,
        Some(Constant::Member { kind: MemberKind::Field, .. }) => 9,
        Some(Constant::Member { kind: MemberKind::Method, .. }) => 10,
        Some(Constant::Member { kind: MemberKind::InterfaceMethod, .. }) => 11,
        Some(Constant::NameAndType { .. }) => 12,
        Some(Constant::MethodHandle { .. }) => 15,
        Some(Constant::MethodType(_)) => 16,
        Some(Constant::Dynamic { .. }) => 17,
        Some(Constant::InvokeDynamic { .. }) => 18,
        Some(Constant::Module(_)) => 19,
        Some(Constant::Package(_)) => 20,
    })
}

fn names(t: &Thread, names: &[Name]) -> JResult<Handle> {
    array_of(t, t.known().string.get(), names, |&name| string::from_name(t, name))
}

fn if_loaded(t: &Thread, from: ClassRef, index: CpIndex) -> Option<ClassRef> {
    match from.resolved(index) {
        Resolved::Class(class) => Some(class),
        _ => loader::find_loaded(t.vm(), from.loader, pool(from).class_name(index)),
    }
}

fn member(t: &Thread, from: ClassRef, index: CpIndex, may_load: bool) -> JResult<Option<Handle>> {
    let MemberRef { class, name, descriptor, kind } = pool(from).member_ref(index);
    let class = if may_load { Some(linker::resolve_class(t, from, class)?) } else { if_loaded(t, from, class) };
    let Some(class) = class else { return Ok(None) };
    let mut supertypes = class.ancestry().chain(class.all_interfaces.iter().copied());
    let member = if kind == MemberKind::Field {
        let mut fields = supertypes.flat_map(|class| class.fields());
        fields.find(|field| field.name == name && field.descriptor == descriptor).map(|field| new_field(t, field))
    } else {
        let method = supertypes.find_map(|class| class.declared_method(name.bytes(), descriptor.bytes()));
        method.map(|method| new_executable(t, method))
    };
    let missing = || throw::new(t, "java/lang/RuntimeException", format_args!("Unable to look up {name} in {class}"));
    member.ok_or_else(missing)?.map(Some)
}
