//! `java.lang.invoke.MethodHandleNatives`.

use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, Thread, natives, throw};

use super::member_name;

pub const NATIVES: &[Native] = natives! {
    "init" => init,
    "expand" => member_name::expand,
    "resolve" => resolve,
    "objectFieldOffset" => field_offset,
    "staticFieldOffset" => field_offset,
    "staticFieldBase" => member_name::class_of,
    "setCallSiteTargetNormal" => set_target,
    "setCallSiteTargetVolatile" => set_target,
    // No code depends on the target of a call site, so there is no context to clear.
    "clearCallSiteContext" => |_: &Thread, _: Handle| (),
    // The library checks its constants against the VM's when assertions are on. This VM names none.
    "getNamedCon" => |_: &Thread, _: i32, _: Handle| 0,
};

/// The mode of `MethodHandles.publicLookup`, which must not tie the loader of its class to others.
const UNCONDITIONAL: i32 = 0x20;

fn field_of<T: runtime::handle::Stored>(t: &Thread, object: Handle, name: &str) -> JResult<T> {
    let field = object.class(t).field_named(name).ok_or_else(|| throw::no_such_field(t, name))?;
    Ok(object.get_at(t, field.offset as usize))
}

/// Makes `member` stand for a `Method`, a `Constructor` or a `Field`, whose slot is its place in its class.
fn init(t: &Thread, member: Handle, reflected: Handle) -> JResult<()> {
    let holder =
        field_of::<Option<Handle>>(t, reflected, "clazz")?.ok_or_else(|| throw::null_pointer(t))?.represented(t);
    let slot = field_of::<i32>(t, reflected, "slot")? as usize;
    if reflected.class(t).name == "java/lang/reflect/Field" {
        member_name::set_field(t, member, &holder.fields()[slot], false);
        return Ok(());
    }
    let method = &holder.methods()[slot];
    // A signature-polymorphic method means nothing without a descriptor, and the library expects it to stay unresolved.
    if method.is_native() && linker::is_signature_polymorphic(holder.name, method.name) {
        return Ok(());
    }
    member_name::set_method(t, member, method)
}

fn resolve(
    t: &Thread,
    member: Handle,
    caller: Option<Handle>,
    mode: i32,
    is_speculative: bool,
) -> JResult<Option<Handle>> {
    let from: Option<ClassRef> = caller.filter(|_| mode != UNCONDITIONAL).map(|caller| caller.represented(t));
    match member_name::resolve(t, member, from, is_speculative) {
        Err(thrown) if is_speculative && thrown.is(t, "java/lang/LinkageError") => {
            thrown.catch(t);
            Ok(None)
        }
        outcome => outcome.map(|is_found| is_found.then_some(member)),
    }
}

fn field_offset(t: &Thread, member: Handle) -> i64 {
    member.get(t, &t.known().member_field_offset).into()
}

fn set_target(t: &Thread, site: Handle, target: Option<Handle>) -> JResult<()> {
    let base = site.class(t).ancestry().find(|class| class.name == "java/lang/invoke/CallSite");
    let field = base.and_then(|class| class.field_named("target")).ok_or_else(|| throw::no_such_field(t, "target"))?;
    site.set_at(t, field.offset as usize, target);
    Ok(())
}
