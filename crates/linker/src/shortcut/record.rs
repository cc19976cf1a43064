//! `ObjectMethods`: the `equals`, `hashCode` and `toString` of a record, as plain code.

use classfile::build::ClassBuilder;
use classfile::opcode::*;
use classfile::{AccessFlags, BasicType, Constant, CpIndex, FieldType, InvokeKind, Kind, MemberKind, ReferenceKind};
use runtime::class::Traits;
use runtime::pool::Call;
use runtime::{FieldRef, JResult, Thread, call, string};

use super::Site;
use super::assembler::{self, Assembler};
use super::concat::{ARGUMENT, CONSTANT, MAX_SLOTS};
use crate::class::resolve_type;
use crate::constant::box_name;
use crate::{Reference, resolve_class, resolve_field_reference};

pub(super) fn link(t: &Thread, site: &Site) -> JResult<Option<Call>> {
    let (record, known) = (site.from, t.known());
    let &[class, names, ref getters @ ..] = &site.arguments[..] else { return Ok(None) };
    let Some(names) = site.string(names).filter(|_| !record.has(Traits::HIDDEN)) else { return Ok(None) };
    if site.class(t, class)? != Some(record) {
        return Ok(None);
    }
    let mut fields = Vec::with_capacity(getters.len());
    for &getter in getters {
        let Some(field) = field_of(t, site, getter)? else { return Ok(None) };
        fields.push(field);
    }
    let mut class = assembler::class([record.name.bytes(), b"$$Record"].concat());
    let (flags, id) = (AccessFlags::STATIC, (site.name, site.descriptor.descriptor()));
    match (site.name.bytes(), &site.types.parameters[..], site.types.result.basic_type()) {
        (b"equals", &[this, other], BasicType::Boolean) if this == record && known.object.is(other) => {
            assembler::method(&mut class, flags, id, 4, |code| equals(code, record.name, &fields));
        }
        (b"hashCode", &[this], BasicType::Int) if this == record => {
            assembler::method(&mut class, flags, id, 3, |code| hash_code(code, &fields));
        }
        (b"toString", &[this], _) if this == record && known.string.is(site.types.result) => {
            let Some(recipe) = recipe(t, site, names.bytes(), &fields)? else { return Ok(None) };
            let concatenation = concatenation(&mut class, &recipe, &fields);
            assembler::method(&mut class, flags, id, 2 * fields.len() + 1, |code| {
                fields.iter().for_each(|field| load(code, 0, field));
                code.op_with(INVOKEDYNAMIC, concatenation).raw(&[0, 0]).return_value(Some(Kind::Reference));
            });
        }
        _ => return Ok(None),
    }
    site.call_helper(t, class)
}

/// The instance field of the record that a method handle reads.
fn field_of(t: &Thread, site: &Site, getter: CpIndex) -> JResult<Option<FieldRef>> {
    let Some(Constant::MethodHandle { kind: ReferenceKind::GetField, reference }) = site.pool.get(getter) else {
        return Ok(None);
    };
    let (from, entry) = (site.from, site.pool.member_ref(reference));
    let named = resolve_class(t, from, entry.class)?;
    resolve_type(t, from, FieldType::new(entry.descriptor))?;
    let field = resolve_field_reference(
        t,
        Reference { from: Some(from), named, name: entry.name, descriptor: entry.descriptor },
        false,
    )?;
    Ok((named == from && field.holder == from && !field.is_static()).then_some(field))
}

/// The JDK compares and hashes references through this class, whose frames show in stack traces.
const OBJECTS: &str = "java/util/Objects";

fn load(code: &mut Assembler, slot: u16, field: FieldRef) {
    code.load(Kind::Reference, slot);
    code.with_field(GETFIELD, field.holder.name, field.name, field.descriptor);
}

/// The JDK compares the last component first.
fn equals(code: &mut Assembler, record: runtime::Name, fields: &[FieldRef]) {
    let (same, different) = (code.label(), code.label());
    code.load(Kind::Reference, 0).load(Kind::Reference, 1).branch(IF_ACMPEQ, same).load(Kind::Reference, 1);
    code.with_class(INSTANCEOF, record);
    code.branch(IFEQ, different);
    for field in fields.iter().rev() {
        [0, 1].into_iter().for_each(|slot| load(code, slot, field));
        match field.basic_type {
            BasicType::Long => _ = code.op(LCMP).branch(IFNE, different),
            basic @ (BasicType::Float | BasicType::Double) => {
                let letter = basic.descriptor_byte();
                code.call(InvokeKind::Static, box_name(basic), "compare", [b'(', letter, letter, b')', b'I']);
                code.branch(IFNE, different);
            }
            BasicType::Reference => {
                code.call(InvokeKind::Static, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
                code.branch(IFEQ, different);
            }
            _ => _ = code.branch(IF_ICMPNE, different),
        }
    }
    code.bind(same).int(1).op(IRETURN).bind(different).int(0).op(IRETURN);
}

fn hash_code(code: &mut Assembler, fields: &[FieldRef]) {
    code.int(0);
    for (index, field) in fields.iter().enumerate() {
        if index > 0 {
            code.int(31).op(IMUL);
        }
        load(code, 0, field);
        match field.basic_type {
            BasicType::Byte | BasicType::Char | BasicType::Short | BasicType::Int => {}
            BasicType::Reference => code.call(InvokeKind::Static, OBJECTS, "hashCode", "(Ljava/lang/Object;)I"),
            basic => {
                code.call(InvokeKind::Static, box_name(basic), "hashCode", [b'(', basic.descriptor_byte(), b')', b'I'])
            }
        }
        code.op(IADD);
    }
    code.op(IRETURN);
}

/// `Name[first=\1, second=\1]`, unless a name has a character that means something to one of the JDK's releases.
fn recipe(t: &Thread, site: &Site, names: &[u8], fields: &[FieldRef]) -> JResult<Option<Vec<u8>>> {
    const GET_SIMPLE_NAME: (&str, &str, &str) = ("java/lang/Class", "getSimpleName", "()Ljava/lang/String;");
    let simple_name = call::virtual_method(t, site.from.mirror(t), GET_SIMPLE_NAME, &[])?.object();
    let simple_name = simple_name.map_or_else(Vec::new, |name| string::to_name_bytes(t, name));
    let components = names.split(|&byte| byte == b';').filter(|_| !names.is_empty());
    let components: Vec<_> = components.map(|name| [name, &[b'=', ARGUMENT]].concat()).collect();
    let is_plain = !simple_name.iter().chain(names).any(|&byte| matches!(byte, ARGUMENT | CONSTANT | b'%'))
        && components.len() == fields.len()
        && fields.iter().map(|field| field.basic_type.slots()).sum::<usize>() <= MAX_SLOTS;
    Ok(is_plain.then(|| [&simple_name, &b"["[..], &components.join(&b", "[..]), b"]"].concat()))
}

/// Adds the entry of a call site that concatenates the values of `fields`.
fn concatenation(class: &mut ClassBuilder, recipe: &[u8], fields: &[FieldRef]) -> CpIndex {
    const FACTORY: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;\
        Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
    let erased = |field: &FieldRef| match field.basic_type {
        BasicType::Reference if field.descriptor != "Ljava/lang/String;" => b"Ljava/lang/Object;",
        _ => field.descriptor.bytes(),
    };
    let descriptor =
        [&b"("[..], &fields.iter().map(erased).collect::<Vec<_>>().concat(), b")Ljava/lang/String;"].concat();
    let pool = &mut class.pool;
    let reference =
        pool.member(MemberKind::Method, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", FACTORY);
    let handle = pool.add(Constant::MethodHandle { kind: ReferenceKind::InvokeStatic, reference });
    let (recipe, name_and_type) = (pool.string(recipe), pool.name_and_type("toString", descriptor));
    let bootstrap = class.bootstrap_method(handle, &[recipe]);
    class.pool.add(Constant::InvokeDynamic { bootstrap, name_and_type })
}
