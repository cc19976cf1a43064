//! `LambdaMetafactory`: a hidden class with the name, the nest and the members that the JDK would give it.

use std::cell::Cell;

use classfile::build::{ClassBuilder, CodeBuilder, words};
use classfile::opcode::{AASTORE, ANEWARRAY, ATHROW, DUP, INVOKESPECIAL, LDC_W, NEW};
use classfile::{
    AccessFlags, BasicType, Constant, CpIndex, InvokeKind, Kind, MemberKind, MethodDescriptor, ReferenceKind,
};
use runtime::class::Traits;
use runtime::pool::Call;
use runtime::{ClassRef, JResult, LoaderId, MethodRef, Thread, call, new, throw};
use smallvec::SmallVec;

use super::Site;
use super::assembler::{self, Assembler, OBJECT};
use super::captures::{Captures, FACTORY};
use super::convert::is_adaptable;
use crate::class::{Types, resolve_types};
use crate::{Reference, instruction_of, polymorphic, resolve_class, resolve_method_reference};

/// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// JDK 17 numbers its lambda classes.
#[derive(Default)]
struct LastNumber(Cell<u32>);

/// A resolved `MethodType` constant.
struct MethodType {
    descriptor: MethodDescriptor<'static>,
    types: Types,
}

/// A resolved `MethodHandle` constant, whose types include the receiver.
struct Implementation {
    kind: ReferenceKind,
    named: ClassRef,
    method: MethodRef,
    types: Types,
}

struct Lambda<'a> {
    site: &'a Site,
    /// The interface's method, and then its bridges.
    methods: SmallVec<[MethodType; 1]>,
    implementation: Implementation,
    /// The types that the arguments must have at run time.
    dynamic: MethodType,
    interfaces: SmallVec<[ClassRef; 2]>,
    is_serializable: bool,
}

pub(super) fn link(t: &Thread, site: &Site) -> JResult<Option<Call>> {
    let &[method, implementation, dynamic] = &site.arguments[..] else { return Ok(None) };
    Lambda::resolve(t, site, [method, implementation, dynamic])?.map_or(Ok(None), |lambda| lambda.link(t))
}

pub(super) fn link_alternative(t: &Thread, site: &Site) -> JResult<Option<Call>> {
    let &[method, implementation, dynamic, flags, ref rest @ ..] = &site.arguments[..] else { return Ok(None) };
    let integer = |index| if let Some(Constant::Integer(value)) = site.pool.get(index) { Some(value) } else { None };
    let Some(flags) = integer(flags) else { return Ok(None) };
    let mut rest = rest;
    let mut counted = |flag: i32| match flags & flag {
        0 => Some(&[][..]),
        _ => usize::try_from(integer(*rest.split_off_first()?)?).ok().and_then(|count| rest.split_off(..count)),
    };
    let (Some(markers), Some(bridges), []) = (counted(MARKERS), counted(BRIDGES), rest) else { return Ok(None) };
    let Some(mut lambda) = Lambda::resolve(t, site, [method, implementation, dynamic])? else { return Ok(None) };
    for &marker in markers {
        let Some(marker) = site.class(t, marker)?.filter(|it| !lambda.interfaces.contains(it)) else { return Ok(None) };
        lambda.interfaces.push(marker);
    }
    for &bridge in bridges {
        let is_new = |bridge: &MethodType| lambda.methods.iter().all(|it| it.descriptor != bridge.descriptor);
        let Some(bridge) = method_type(t, site, bridge)?.filter(is_new) else { return Ok(None) };
        lambda.methods.push(bridge);
    }
    lambda.is_serializable = flags & SERIALIZABLE != 0;
    if lambda.is_serializable && !lambda.extends_serializable(t) {
        lambda.interfaces.push(t.known().serializable.get());
    }
    lambda.link(t)
}

fn method_type(t: &Thread, site: &Site, index: CpIndex) -> JResult<Option<MethodType>> {
    let Some(Constant::MethodType(descriptor)) = site.pool.get(index) else { return Ok(None) };
    let descriptor = MethodDescriptor::new(site.pool.utf8(descriptor));
    Ok(Some(MethodType { descriptor, types: resolve_types(t, site.from, descriptor)? }))
}

fn implementation(t: &Thread, site: &Site, index: CpIndex) -> JResult<Option<Implementation>> {
    let Some(Constant::MethodHandle { kind, reference }) = site.pool.get(index) else { return Ok(None) };
    let Some(instruction) = instruction_of(kind) else { return Ok(None) };
    let (from, entry) = (site.from, site.pool.member_ref(reference));
    let named = resolve_class(t, from, entry.class)?;
    let is_ordinary = named.is_interface() == (entry.kind == MemberKind::InterfaceMethod)
        && !named.is_array()
        && polymorphic::declaration(named, entry.name).is_none();
    if !is_ordinary {
        return Ok(None);
    }
    let mut types = resolve_types(t, from, MethodDescriptor::new(entry.descriptor))?;
    let reference = Reference { from: Some(from), named, name: entry.name, descriptor: entry.descriptor };
    let method = resolve_method_reference(t, reference, instruction)?;
    let holder = method.holder;
    // The JDK would ask the holder's loader for any type that it might not see.
    let is_visible = |class: &ClassRef| [LoaderId::BOOT, holder.loader].contains(&class.loader);
    let is_plain_call = (holder.loader == from.loader
        || types.parameters.iter().chain([&types.result]).all(is_visible))
        && (!method.flags.is_protected() || holder.shares_package_with(from))
        && (kind != ReferenceKind::InvokeSpecial || holder == from && method.is_private());
    match kind {
        ReferenceKind::InvokeStatic => {}
        ReferenceKind::NewInvokeSpecial => types.result = named,
        _ => types.parameters.insert(0, named),
    }
    Ok(is_plain_call.then_some(Implementation { kind, named, method, types }))
}

impl<'a> Lambda<'a> {
    fn resolve(t: &Thread, site: &'a Site, [method, handle, dynamic]: [CpIndex; 3]) -> JResult<Option<Self>> {
        let Some(method) = method_type(t, site, method)? else { return Ok(None) };
        let Some(implementation) = implementation(t, site, handle)? else { return Ok(None) };
        Ok(method_type(t, site, dynamic)?.map(|dynamic| Self {
            site,
            methods: SmallVec::from_buf([method]),
            implementation,
            dynamic,
            interfaces: SmallVec::from_elem(site.types.result, 1),
            is_serializable: false,
        }))
    }

    fn extends_serializable(&self, t: &Thread) -> bool {
        self.interfaces.iter().any(|interface| interface.is_assignable_to(t.known().serializable.get()))
    }

    /// The linkage invariants in the documentation of `LambdaMetafactory`.
    fn is_valid(&self) -> bool {
        let (captured, dynamic, implementation) =
            (&self.site.types.parameters, &self.dynamic.types, &self.implementation.types);
        let Some((bound, free)) = implementation.parameters.split_at_checked(captured.len()) else { return false };
        let has_receiver = !self.implementation.method.is_static() && !self.implementation.method.is_constructor();
        let is_receiver_sound = !has_receiver
            || captured
                .iter()
                .chain(&dynamic.parameters)
                .next()
                .is_some_and(|it| it.is_assignable_to(self.implementation.named));
        let is_void = |class: ClassRef| class.basic_type() == BasicType::Void;
        let is_specialized = |MethodType { types, .. }: &MethodType| {
            all_pairs(&dynamic.parameters, &types.parameters, |from, to| from.is_assignable_to(to))
                && dynamic.result.is_assignable_to(types.result)
        };
        is_receiver_sound
            && captured.iter().zip(bound).skip(has_receiver.into()).all(|(from, to)| from == to)
            && all_pairs(&dynamic.parameters, free, |from, to| is_adaptable(from, to, false))
            && (is_void(dynamic.result)
                || !is_void(implementation.result) && is_adaptable(implementation.result, dynamic.result, true))
            && self.methods.iter().all(is_specialized)
    }

    /// Whether the class that is generated here can be defined, and is just like the JDK's.
    fn is_ordinary(&self) -> bool {
        let is_open_interface =
            |it: &ClassRef| it.is_interface() && it.file().is_some_and(|file| file.permitted_subclasses().is_none());
        let name = self.site.name;
        self.interfaces.iter().all(is_open_interface)
            && !self.site.from.has(Traits::HIDDEN)
            && !matches!(
                name.bytes(),
                b"getClass" | b"notify" | b"notifyAll" | b"wait" | b"writeReplace" | b"writeObject" | b"readObject"
            )
            && (!self.is_serializable || self.implementation.named == self.implementation.method.holder)
    }

    fn link(self, t: &Thread) -> JResult<Option<Call>> {
        if !(self.is_valid() && self.is_ordinary()) {
            return Ok(None);
        }
        let Some(class) = self.site.define(t, self.generate(t), Traits::empty())? else { return Ok(None) };
        (t.vm().services.initialize)(t, class).map_err(|thrown| {
            throw::constructed(t, "java/lang/InternalError", "(Ljava/lang/Throwable;)V", &[thrown.catch(t).into()])
        })?;
        if let Some(factory) = class.methods().iter().find(|method| method.name == FACTORY) {
            return Ok(Some(super::call(factory)));
        }
        // With nothing to capture, the site has one instance.
        let instance = t.vm().loader(self.site.from.home).hold(t, Some(new::instance(t, class)?));
        let constant = call::boot_class(t, "demitasse/ConstantSite")?
            .declared_method(b"get", b"(Ljava/lang/Object;)Ljava/lang/Object;");
        Ok(constant.map(|constant| Call { appendix: Some(instance), ..super::call(constant) }))
    }

    fn generate(&self, t: &Thread) -> ClassBuilder {
        let mut name = [self.site.from.name.bytes(), b"$$Lambda"].concat();
        if t.vm().options.release < 21 {
            let last = &t.vm().extension::<LastNumber>().0;
            last.set(last.get() + 1);
            name.extend(format!("${}", last.get()).bytes());
        }
        let mut class = assembler::class(&name);
        self.interfaces.iter().for_each(|interface| _ = class.interface(interface.name));
        let fields = Captures { class: &name, descriptor: self.site.descriptor };
        fields.declare(&mut class);
        for (index, method) in self.methods.iter().enumerate() {
            let is_marked_bridge = index > 0 && t.vm().options.release >= 25;
            let flags = if is_marked_bridge { AccessFlags::PUBLIC | AccessFlags::BRIDGE } else { AccessFlags::PUBLIC };
            let max_stack = 2 * self.implementation.types.parameters.len() + 2;
            let id = (self.site.name, method.descriptor.descriptor());
            assembler::method(&mut class, flags, id, max_stack, |code| self.forward(code, fields, method));
        }
        if self.is_serializable {
            let (flags, id) = (AccessFlags::PRIVATE | AccessFlags::FINAL, ("writeReplace", "()Ljava/lang/Object;"));
            assembler::method(&mut class, flags, id, 16, |code| self.write_replace(code, fields));
        } else if self.extends_serializable(t) {
            refuse_serialization(&mut class);
        }
        fields.add_factory(&mut class);
        class
    }

    fn forward(&self, code: &mut Assembler, fields: Captures, method: &MethodType) {
        let Implementation { kind, named, method: target, ref types } = self.implementation;
        if target.is_constructor() {
            code.with_class(NEW, named.name);
            code.op(DUP);
        }
        fields.for_each(|field| field.load(code));
        let first = self.site.types.parameters.len();
        for (index, (_, kind, slot)) in assembler::parameters(method.descriptor, 1).enumerate() {
            code.load(kind, slot);
            code.adapt(
                method.types.parameters[index],
                self.dynamic.types.parameters[index],
                types.parameters[first + index],
            );
        }
        let class = if target.is_static() { target.holder } else { named };
        let member = if class.is_interface() { MemberKind::InterfaceMethod } else { MemberKind::Method };
        let index = code.pool.member(member, class.name, target.name, target.descriptor);
        code.invoke(instruction_of(kind).expect("the handle is to a method"), index, target.descriptor);
        code.adapt(types.result, method.types.result, method.types.result);
        code.return_value(method.types.result.basic_type().kind());
    }

    fn write_replace(&self, code: &mut Assembler, fields: Captures) {
        const SERIALIZED_LAMBDA: &str = "java/lang/invoke/SerializedLambda";
        const CONSTRUCTOR: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I\
            Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";
        let (site, target) = (self.site, self.implementation.method);
        code.with_class(NEW, SERIALIZED_LAMBDA);
        code.op(DUP);
        code.with_class(LDC_W, site.from.name);
        [site.types.result.name, site.name, self.methods[0].descriptor.descriptor()]
            .into_iter()
            .for_each(|it| code.string(it));
        code.int(self.implementation.kind as i16);
        [target.holder.name, target.name, target.descriptor, self.dynamic.descriptor.descriptor()]
            .into_iter()
            .for_each(|it| code.string(it));
        code.int(site.types.parameters.len() as i16);
        code.with_class(ANEWARRAY, OBJECT);
        fields.for_each(|field| {
            code.op(DUP).int(field.index as i16);
            field.load(code);
            code.make_box(field.type_of.basic_type());
            code.op(AASTORE);
        });
        code.call(InvokeKind::Special, SERIALIZED_LAMBDA, "<init>", CONSTRUCTOR);
        code.return_value(Some(Kind::Reference));
    }
}

fn all_pairs(first: &[ClassRef], second: &[ClassRef], holds: impl Fn(ClassRef, ClassRef) -> bool) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(first, second)| holds(first, second))
}

/// For a lambda whose interface is serializable, though the site did not ask for that.
fn refuse_serialization(class: &mut ClassBuilder) {
    const EXCEPTION: &str = "java/io/NotSerializableException";
    let exception = class.pool.class(EXCEPTION);
    let (message, constructor) = (
        class.pool.string("Non-serializable lambda"),
        class.pool.member(MemberKind::Method, EXCEPTION, "<init>", "(Ljava/lang/String;)V"),
    );
    let mut code = CodeBuilder::new(3, 2);
    code.op_with(NEW, exception).op(DUP).op_with(LDC_W, message).op_with(INVOKESPECIAL, constructor).op(ATHROW);
    let (code, throws) = (code.finish(&mut class.pool), words([1, exception.0]));
    for (name, descriptor) in
        [("writeObject", "(Ljava/io/ObjectOutputStream;)V"), ("readObject", "(Ljava/io/ObjectInputStream;)V")]
    {
        class.method_with(
            AccessFlags::PRIVATE | AccessFlags::FINAL,
            name,
            descriptor,
            &[("Code", &code), ("Exceptions", &throws)],
        );
    }
}
