//! Loading and checking the superclass and superinterfaces of a new class (JVMS 5.3.5, steps 3 and 4).

use classfile::{ClassFile, Name};
use runtime::member::signature_hash;
use runtime::{ClassRef, JResult, LoaderId, MethodRef, Thread, throw};
use smallvec::SmallVec;

use crate::access::{self, Denial};
use crate::in_progress::{self, Step};
use crate::modules;
use crate::place::{Place, loader_name};

pub(crate) struct Supertypes {
    pub superclass: Option<ClassRef>,
    pub interfaces: SmallVec<[ClassRef; 8]>,
}

/// HotSpot loads the interfaces first, and a loader can tell.
pub(crate) fn load(t: &Thread, loader: LoaderId, name: Name, file: &ClassFile) -> JResult<Supertypes> {
    in_progress::at(t, Step::Supertypes, loader, name, || {
        let interfaces = file.interfaces().map(|it| load_interface(t, loader, name, it)).collect::<JResult<_>>()?;
        let superclass = file.super_name().map(|it| load_superclass(t, loader, name, it)).transpose()?;
        Ok(Supertypes { superclass, interfaces })
    })
}

fn load_interface(t: &Thread, loader: LoaderId, subtype: Name, name: Name) -> JResult<ClassRef> {
    let interface = crate::load(t, loader, name)?;
    if interface.is_interface() {
        return Ok(interface);
    }
    let (subtype, place) = (subtype.external(), Place::of(t, interface).describe(t));
    let message =
        format_args!("class {subtype} can not implement {interface}, because it is not an interface ({place})");
    Err(throw::incompatible_class_change(t, message))
}

fn load_superclass(t: &Thread, loader: LoaderId, subclass: Name, name: Name) -> JResult<ClassRef> {
    let superclass = crate::load(t, loader, name)?;
    if !superclass.is_interface() {
        return Ok(superclass);
    }
    let message = format_args!("class {} has interface {superclass} as super class", subclass.external());
    Err(throw::incompatible_class_change(t, message))
}

/// Checks that the class in `file` may extend and implement what it names.
pub(crate) fn check(t: &Thread, new: Place, file: &ClassFile, supertypes: &Supertypes) -> JResult<()> {
    if let Some(superclass) = supertypes.superclass {
        if superclass.flags.is_final() {
            let message = format_args!("class {new} cannot inherit from final class {superclass}");
            return Err(throw::incompatible_class_change(t, message));
        }
        check_permitted(t, new, file, superclass)?;
        check_access(t, new, superclass)?;
    }
    for &interface in supertypes.interfaces.iter().rev() {
        check_permitted(t, new, file, interface)?;
        check_access(t, new, interface)?;
    }
    supertypes.superclass.map_or(Ok(()), |superclass| check_final_methods(t, new, file, superclass))
}

/// Throws if `supertype` is sealed against the new class.
fn check_permitted(t: &Thread, new: Place, file: &ClassFile, supertype: ClassRef) -> JResult<()> {
    let Some((pool, mut permitted)) = supertype.file().and_then(|it| Some((it.pool(), it.permitted_subclasses()?)))
    else {
        return Ok(());
    };
    let sealed = Place::of(t, supertype);
    let reason = if !new.shares_module_with(t, sealed) {
        let [own, other] = [new, sealed].map(|it| {
            let module = it.module.and_then(|module| modules::name_of(t, module));
            format!(
                "module '{}' with loader {}",
                module.as_deref().unwrap_or("unnamed module"),
                loader_name(t, it.loader)
            )
        });
        format!("same module check: subclass {new} is in {own}, and sealed class {sealed} is in {other}")
    } else if !file.flags().is_public() && !new.shares_package_with(supertype) {
        let [own, other] = [new, sealed].map(|it| {
            let package = Some(it.name.package()).filter(|name| *name != "").unwrap_or(Name::from_static("unnamed"));
            format!("package '{package}' with classloader {}", loader_name(t, it.loader))
        });
        format!("same package check: non-public subclass {new} is in {own}, and sealed class {sealed} is in {other}")
    } else if !permitted.any(|index| pool.class_name(index) == new.name) {
        format!("listed permitted subclass check: class {new} is not a permitted subclass of {sealed}")
    } else {
        return Ok(());
    };
    let message = match (supertype.is_interface(), file.flags().is_interface()) {
        _ if t.vm().options.release >= 25 => format!("Failed {reason}"),
        (false, _) => format!("class {new} cannot inherit from sealed class {sealed}"),
        (true, false) => format!("class {new} cannot implement sealed interface {sealed}"),
        (true, true) => format!("class {new} cannot extend sealed interface {sealed}"),
    };
    Err(throw::incompatible_class_change(t, message))
}

fn check_access(t: &Thread, new: Place, supertype: ClassRef) -> JResult<()> {
    let Some(denial) = access::denial(t, new, supertype)? else { return Ok(()) };
    let role = match (supertype.is_interface(), supertype.flags.is_abstract()) {
        (true, _) => "superinterface",
        (false, true) => "abstract superclass",
        (false, false) => "superclass",
    };
    let message = match denial {
        Denial::NotPublic => {
            format!(
                "class {new} cannot access its {role} {supertype} ({})",
                new.describe_with(t, Place::of(t, supertype))
            )
        }
        Denial::ByModule(reason) if supertype.is_interface() => format!("superinterface check failed: {reason}"),
        Denial::ByModule(reason) => format!("superclass access check failed: {reason}"),
    };
    Err(throw::illegal_access(t, message))
}

fn check_final_methods(t: &Thread, new: Place, file: &ClassFile, superclass: ClassRef) -> JResult<()> {
    let is_final_here = |method: &MethodRef| {
        let flags = method.flags;
        flags.is_final()
            && !(flags.is_private() || flags.is_static())
            && (flags.is_public() || flags.is_protected() || new.shares_package_with(method.holder))
    };
    let mut finals: SmallVec<[MethodRef; 32]> =
        superclass.ancestry().flat_map(|it| it.methods()).filter(is_final_here).collect();
    finals.sort_unstable_by_key(|method| method.hash);
    for method in file.methods().filter(|method| !(method.flags.is_private() || method.flags.is_static())) {
        let (name, descriptor) = (method.name, method.descriptor);
        let hash = signature_hash(name.bytes(), descriptor.bytes());
        let mut candidates =
            finals[finals.partition_point(|it| it.hash < hash)..].iter().take_while(|it| it.hash == hash);
        if let Some(overridden) = candidates.find(|it| it.name == name && it.descriptor == descriptor) {
            let message = format_args!("class {new} overrides final method {}.{name}{descriptor}", overridden.holder);
            return Err(throw::incompatible_class_change(t, message));
        }
    }
    Ok(())
}
