//! Links the call sites that javac emits without running their bootstrap methods, which would spin method handles.
//!
//! A program must not be able to tell. So a shortcut resolves the classes that the bootstrap method's arguments name,
//! in their order, and on meeting anything unusual it returns `None` and leaves the site, and its errors, to the JDK.

mod assembler;
mod captures;
mod concat;
mod convert;
mod join;
mod lambda;
mod record;
mod switch;

use classfile::build::ClassBuilder;
use classfile::{Constant, ConstantPool, CpIndex, MethodDescriptor, ReferenceKind};
use loader::{Definition, Hidden};
use runtime::class::Traits;
use runtime::pool::Call;
use runtime::{ClassRef, JResult, MethodRef, Name, State, Thread};
use smallvec::SmallVec;

pub use join::join;

use crate::class::{Types, resolve_types};
use crate::{file_of, resolve_class};

/// An `invokedynamic` instruction's entry in the constant pool.
struct Site {
    from: ClassRef,
    pool: ConstantPool<'static>,
    name: Name,
    descriptor: MethodDescriptor<'static>,
    types: Types,
    /// The static arguments.
    arguments: SmallVec<[CpIndex; 8]>,
}

type Shortcut = fn(&Thread, &Site) -> JResult<Option<Call>>;

/// The shortcut for a bootstrap method, given what its descriptor has after the lookup and the name.
fn shortcut_for(release: u16, class: Name, name: Name, rest: &[u8]) -> Option<Shortcut> {
    const VARIABLE: &[u8] = b"Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
    const LAMBDA: &[u8] = b"Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;\
        Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;";
    const CONCAT: &[u8] =
        b"Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
    const RECORD: &[u8] = b"Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;\
        [Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;";
    Some(match (class.bytes(), name.bytes(), rest) {
        (b"java/lang/invoke/LambdaMetafactory", b"metafactory", LAMBDA) => lambda::link,
        (b"java/lang/invoke/LambdaMetafactory", b"altMetafactory", VARIABLE) => lambda::link_alternative,
        (b"java/lang/invoke/StringConcatFactory", b"makeConcatWithConstants", CONCAT) => concat::link,
        (b"java/lang/runtime/ObjectMethods", b"bootstrap", RECORD) => record::link,
        (b"java/lang/runtime/SwitchBootstraps", b"typeSwitch", VARIABLE) if release >= 21 => switch::link,
        _ => return None,
    })
}

/// Links the call site at `index` of `from`, whose bootstrap method has this number, if there is a shortcut for it.
pub(crate) fn link(t: &Thread, from: ClassRef, index: CpIndex, number: u16) -> JResult<Option<Call>> {
    const LOOKUP_AND_NAME: &[u8] = b"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    let (file, pool) = (file_of(from), file_of(from).pool());
    let specifier = file.bootstrap_method(number).expect("format checking found the bootstrap method");
    let Some(Constant::MethodHandle { kind: ReferenceKind::InvokeStatic, reference }) = pool.get(specifier.method)
    else {
        return Ok(None);
    };
    let bootstrap = pool.member_ref(reference);
    let shortcut = (bootstrap.descriptor.bytes().strip_prefix(LOOKUP_AND_NAME))
        .filter(|_| bootstrap.kind == classfile::MemberKind::Method)
        .and_then(|rest| shortcut_for(t.vm().options.release, pool.class_name(bootstrap.class), bootstrap.name, rest));
    let Some(shortcut) = shortcut else { return Ok(None) };
    // Only a program's own loader could notice that it is not asked for the class of the bootstrap method.
    if !loader::is_built_in(t.vm(), from.loader) {
        resolve_class(t, from, bootstrap.class)?;
    }
    let (name, descriptor) = pool.name_and_type_of(index);
    let descriptor = MethodDescriptor::new(descriptor);
    let types = resolve_types(t, from, descriptor)?;
    shortcut(t, &Site { from, pool, name, descriptor, types, arguments: specifier.arguments().collect() })
}

impl Site {
    fn string(&self, index: CpIndex) -> Option<Name> {
        if let Constant::String(text) = self.pool.get(index)? { Some(self.pool.utf8(text)) } else { None }
    }

    fn class(&self, t: &Thread, index: CpIndex) -> JResult<Option<ClassRef>> {
        matches!(self.pool.get(index), Some(Constant::Class(_))).then(|| resolve_class(t, self.from, index)).transpose()
    }

    /// Defines a generated class in the nest of the site's class, to last as long as its loader. `None` if too large.
    fn define(&self, t: &Thread, class: ClassBuilder, traits: Traits) -> JResult<Option<ClassRef>> {
        let Ok(bytes) = class.finish() else { return Ok(None) };
        let source = t.is_observed().then(|| self.from.to_string());
        let definition = Definition {
            protection_domain: self.from.mirror(t).get(t, &t.known().class_protection_domain),
            source: source.as_deref(),
            hidden: Some(Hidden { nest_host: Some(crate::nest_host(t, self.from)?), strong: true, class_data: None }),
            ..Definition::new(self.from.loader, &bytes)
        };
        loader::define_with(t, definition, traits | Traits::TRUSTED | Traits::UNCHECKED).map(Some)
    }

    /// Defines a class that no program sees, and calls its one method.
    fn call_helper(&self, t: &Thread, class: ClassBuilder) -> JResult<Option<Call>> {
        let class = self.define(t, class, Traits::STUB)?.inspect(|class| class.state.set(State::Initialized));
        Ok(class.map(|class| call(&class.methods()[0])))
    }
}

fn call(method: MethodRef) -> Call {
    Call { method, named: method.holder, appendix: None }
}
