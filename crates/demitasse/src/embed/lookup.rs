//! Finding the member that the host means by a name.

use natives::boxing;
use runtime::class::Traits;
use runtime::{ClassRef, FieldRef, JResult, LoaderId, MethodRef, Thread, call};
use smallvec::SmallVec;

use super::HELPER;
use super::gate::{Outcome, misuse};
use super::value::Typed;

pub type Methods = SmallVec<[MethodRef; 8]>;
pub type Types = SmallVec<[ClassRef; 4]>;

/// The JDK's internals trust their callers with addresses and offsets, so the host gets only its public API.
pub fn is_in_jdk(class: ClassRef) -> bool {
    class.loader == LoaderId::BOOT || class.has(Traits::TRUSTED)
}

fn is_reachable(t: &Thread, holder: ClassRef, is_public: bool) -> JResult<bool> {
    let is_exported =
        || call::static_method(t, HELPER, "isExported", "(Ljava/lang/Class;)Z", &[holder.mirror(t).into()]);
    Ok(!is_in_jdk(holder) || is_public && holder.flags.is_public() && is_exported()?.int() != 0)
}

fn supertypes(class: ClassRef) -> impl Iterator<Item = ClassRef> {
    class.ancestry().chain(class.all_interfaces.iter().copied())
}

pub fn field(t: &Thread, class: ClassRef, name: &str, is_static: bool) -> Outcome<FieldRef> {
    let wanted = classfile::str_to_modified_utf8(name);
    for field in supertypes(class).flat_map(|class| class.fields()) {
        let matches = field.name.bytes() == wanted && field.is_static() == is_static && !field.is_injected;
        if matches && is_reachable(t, field.holder, field.flags.is_public())? {
            return Ok(field);
        }
    }
    misuse(format_args!("{class} has no accessible {} field {name}", if is_static { "static" } else { "instance" }))
}

/// The methods that `holder` declares with this name, which may end in a descriptor.
pub fn declared(holder: ClassRef, name: &[u8]) -> impl Iterator<Item = MethodRef> {
    holder.methods().iter().filter(move |method| {
        name.strip_prefix(method.name.bytes()).is_some_and(|rest| rest.is_empty() || rest == method.descriptor.bytes())
    })
}

fn parameter_text(method: MethodRef) -> &'static [u8] {
    let descriptor = method.descriptor.bytes();
    &descriptor[..descriptor.len() - method.signature().result().descriptor().bytes().len()]
}

/// The reachable methods of this name that `class` declares or inherits, the nearest for each list of parameters.
pub fn methods(t: &Thread, class: ClassRef, name: &str) -> Outcome<Methods> {
    let name = classfile::str_to_modified_utf8(name);
    let is_member = |method: &MethodRef| {
        let is_inherited = !(method.holder.is_interface() && method.is_static());
        // Running a constructor or an initializer again would break what the verifier has proved.
        !method.name.bytes().starts_with(b"<") && (method.holder == class || is_inherited)
    };
    distinct(t, supertypes(class).flat_map(|holder| declared(holder, &name)).filter(is_member))
}

pub fn constructors(t: &Thread, class: ClassRef) -> Outcome<Methods> {
    distinct(t, declared(class, b"<init>"))
}

fn distinct(t: &Thread, candidates: impl Iterator<Item = MethodRef>) -> Outcome<Methods> {
    let mut found = Methods::new();
    for method in candidates {
        let is_hidden = found.iter().any(|&nearer| parameter_text(nearer) == parameter_text(method));
        if !is_hidden && is_reachable(t, method.holder, method.flags.is_public())? {
            found.push(method);
        }
    }
    Ok(found)
}

pub fn only(class: ClassRef, name: &str, methods: Methods) -> Outcome<MethodRef> {
    if let [method] = *methods { Ok(method) } else { undecided(class, name, &methods) }
}

fn undecided<T>(class: ClassRef, name: &str, methods: &[MethodRef]) -> Outcome<T> {
    match methods {
        [] => misuse(format_args!("{class} has no accessible method {name}")),
        _ => misuse(format_args!("{class}.{name} is ambiguous; name one of: {}", list(methods))),
    }
}

fn list(methods: &[MethodRef]) -> String {
    methods.iter().map(|method| format!("{}{}", method.name, method.descriptor)).collect::<Vec<_>>().join(", ")
}

/// The holder's loader keeps them alive, as it has initiated them.
pub fn parameter_types(t: &Thread, method: MethodRef) -> JResult<Types> {
    method.signature().parameters().map(|it| loader::load_type(t, method.holder.loader, it)).collect()
}

/// Chooses among overloads as JLS 15.12.2 does, though by the classes of the arguments and without variable arity.
pub fn overload(
    t: &Thread,
    class: ClassRef,
    name: &str,
    methods: Methods,
    arguments: &[Typed],
) -> Outcome<(MethodRef, Types)> {
    let mut applicable = SmallVec::<[(MethodRef, Types); 2]>::new();
    for &method in methods.iter().filter(|method| method.signature().parameters().count() == arguments.len()) {
        let types = parameter_types(t, method)?;
        let fits =
            |(argument, &wanted): (&Typed, &ClassRef)| argument.assigned_to(t, wanted).map(|value| value.map(drop));
        if arguments.iter().zip(&types).map(fits).collect::<JResult<Option<()>>>()?.is_some() {
            applicable.push((method, types));
        }
    }
    if applicable.is_empty() && !methods.is_empty() {
        let given = arguments.iter().map(|argument| argument.type_name(t)).collect::<Vec<_>>().join(", ");
        return misuse(format_args!("{class}.{name} does not take ({given}); there is: {}", list(&methods)));
    }
    let needs_no_boxing = |types: &Types| {
        types
            .iter()
            .zip(arguments)
            .all(|(wanted, given)| wanted.is_primitive() == (given.1 != classfile::BasicType::Reference))
    };
    if applicable.iter().any(|(_, types)| needs_no_boxing(types)) {
        applicable.retain(|(_, types)| needs_no_boxing(types));
    }
    let is_subtype = |(&from, &to): (&ClassRef, &ClassRef)| match from.is_primitive() {
        true => boxing::widens(from.basic_type(), to.basic_type()),
        false => from.is_assignable_to(to),
    };
    let is_most_specific = |types: &Types| applicable.iter().all(|(_, other)| types.iter().zip(other).all(is_subtype));
    match applicable.iter().position(|(_, types)| is_most_specific(types)) {
        Some(best) => Ok(applicable.swap_remove(best)),
        None => undecided(class, name, &applicable.iter().map(|&(method, _)| method).collect::<Methods>()),
    }
}
