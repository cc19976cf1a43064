//! The parts of linking that `java.lang.invoke.MethodHandleNatives` does for the VM.

use classfile::{CpIndex, MethodDescriptor, ReferenceKind};
use runtime::pool::Call;
use runtime::{ClassRef, Handle, JResult, MethodRef, Thread, Value, call, new, string, throw};
use smallvec::SmallVec;

use crate::Reference;
use crate::class::{Types, resolve_types};

/// Each upcall has one method of its name.
fn upcall(t: &Thread, name: &str, arguments: &[Value]) -> JResult<Option<Handle>> {
    let class = call::boot_class(t, "java/lang/invoke/MethodHandleNatives")?;
    let method =
        class.methods().iter().find(|method| method.name == name).ok_or_else(|| throw::no_such_method(t, name))?;
    Ok(call::method(t, method, arguments)?.object())
}

/// The method for which a resolved `MemberName` stands.
pub fn method_of(t: &Thread, member: Handle) -> Option<MethodRef> {
    let known = t.known();
    let resolved = member.get(t, &known.member_method)?;
    let holder = resolved.get(t, &known.resolved_holder)?.represented(t);
    holder.methods().get(resolved.get(t, &known.resolved_index) as usize)
}

/// Method type resolution (JVMS 5.4.3.5).
pub(crate) fn method_type(t: &Thread, from: ClassRef, descriptor: MethodDescriptor) -> JResult<Option<Handle>> {
    let Types { parameters, result } = resolve_types(t, from, descriptor)?;
    let parameters =
        new::array_from(t, loader::array_of(t, t.known().class.get())?, parameters, |it| Ok(it.mirror(t)))?;
    upcall(t, "findMethodHandleType", &[result.mirror(t).into(), parameters.into()])
}

/// The leading arguments of the upcalls that take a symbolic reference.
fn describe(t: &Thread, from: ClassRef, kind: ReferenceKind, reference: Reference) -> JResult<[Value; 4]> {
    let name = string::intern_name(t, reference.name)?;
    Ok([from.mirror(t).into(), (kind as i32).into(), reference.named.mirror(t).into(), name.into()])
}

pub(crate) fn method_handle(
    t: &Thread,
    from: ClassRef,
    kind: ReferenceKind,
    reference: Reference,
    type_of: Option<Handle>,
) -> JResult<Option<Handle>> {
    let [caller, kind, class, name] = describe(t, from, kind, reference)?;
    upcall(t, "linkMethodHandleConstant", &[caller, kind, class, name, type_of.into()])
}

/// Links a call of `invoke`, `invokeExact` or an access mode.
pub(crate) fn link_method(
    t: &Thread,
    from: ClassRef,
    reference: Reference,
    method_type: Option<Handle>,
) -> JResult<Call> {
    let [caller, kind, class, name] = describe(t, from, ReferenceKind::InvokeVirtual, reference)?;
    with_appendix(t, from, reference.named, |appendix| {
        upcall(t, "linkMethod", &[caller, kind, class, name, method_type.into(), appendix.into()])
    })
}

/// What a bootstrap method is invoked with (JVMS 5.4.3.6).
pub(crate) struct Bootstrap {
    pub index: CpIndex,
    pub method: Option<Handle>,
    pub name: Handle,
    /// A `MethodType` for a call site, a `Class` for a constant.
    pub type_of: Option<Handle>,
    pub arguments: Option<Handle>,
}

impl Bootstrap {
    fn upcall(&self, t: &Thread, name: &str, from: ClassRef, appendix: Option<Handle>) -> JResult<Option<Handle>> {
        let mut arguments = SmallVec::<[Value; 8]>::from_elem(from.mirror(t).into(), 1);
        if t.vm().options.release < 21 {
            arguments.push(i32::from(self.index.0).into());
        }
        arguments.extend([self.method, Some(self.name), self.type_of, self.arguments].map(Value::from));
        arguments.extend(appendix.map(Value::from));
        upcall(t, name, &arguments)
    }

    pub fn link_constant(&self, t: &Thread, from: ClassRef) -> JResult<Option<Handle>> {
        self.upcall(t, "linkDynamicConstant", from, None)
    }

    pub fn link_call_site(&self, t: &Thread, from: ClassRef) -> JResult<Call> {
        with_appendix(t, from, from, |appendix| self.upcall(t, "linkCallSite", from, Some(appendix)))
    }
}

/// Runs an upcall that returns the `MemberName` of an adapter, and leaves its last argument in an array.
fn with_appendix(
    t: &Thread,
    from: ClassRef,
    named: ClassRef,
    link: impl FnOnce(Handle) -> JResult<Option<Handle>>,
) -> JResult<Call> {
    let result = new::array(t, t.known().object_array.get(), 1)?;
    let method = link(result)?.and_then(|member| method_of(t, member));
    let method = method.ok_or_else(|| throw::linkage(t, "bad value from MethodHandleNatives"))?;
    let home = t.vm().loader(from.home);
    loader::depend_on(t.vm(), &home, method.holder);
    Ok(Call { method, named, appendix: result.element(t, 0).map(|appendix| home.hold(t, Some(appendix))) })
}
