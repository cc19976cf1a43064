//! Verifying and preparing a class (JVMS 5.4.1, 5.4.2).

use loader::constraints;
use runtime::class::Traits;
use runtime::{ClassRef, Event, JResult, MethodRef, State, Thread};

use crate::select::{overrides, try_select};
use crate::{message, verify};

/// Links a class and all its supertypes. After a failure, the next attempt starts afresh and fails alike.
#[inline]
pub fn link(t: &Thread, class: ClassRef) -> JResult<()> {
    if class.state.get() == State::Loaded { link_now(t, class) } else { Ok(()) }
}

fn link_now(t: &Thread, class: ClassRef) -> JResult<()> {
    t.check_native_stack()?;
    class.superclass.iter().chain(class.interfaces).try_for_each(|supertype| link(t, supertype))?;
    // Verification runs loaders, which may let another thread link the class, or link it themselves.
    let is_linked = || class.state.get() != State::Loaded;
    if is_linked() {
        return Ok(());
    }
    let was_verified = verify::verify(t, class)?;
    if is_linked() {
        return Ok(());
    }
    if was_verified {
        t.emit(|| Event::Verified { class });
    }
    // The static fields already have their default values, as the mirror was made zeroed. That leaves the constraints.
    if !(class.has(Traits::TRUSTED) && loader::is_built_in(t.vm(), class.loader)) {
        constrain_overriding(t, class)?;
        constrain_implementing(t, class)?;
    }
    class.state.set(State::Linked);
    t.emit(|| Event::Prepared { class });
    Ok(())
}

/// Whether a method takes part in overriding, and names a class on which loaders could disagree.
fn needs_constraints(method: &MethodRef) -> bool {
    !(method.is_static() || method.is_private() || method.is_constructor())
        && constraints::are_needed_for(method.descriptor)
}

/// The superclasses of `class` from other loaders, but for `Object`.
fn foreign_superclasses(class: ClassRef) -> impl Iterator<Item = ClassRef> {
    class.ancestry().filter(|it| it.loader != class.loader && it.superclass.is_some())
}

/// A method and each method of a superclass that it overrides must agree on the classes in their descriptor.
fn constrain_overriding(t: &Thread, class: ClassRef) -> JResult<()> {
    if foreign_superclasses(class).next().is_none() {
        return Ok(());
    }
    for method in class.methods().iter().filter(needs_constraints) {
        let (name, descriptor) = (method.name.bytes(), method.descriptor.bytes());
        let inherited =
            foreign_superclasses(class).filter_map(|it| it.declared_method_hashed(method.hash, name, descriptor));
        for overridden in inherited.filter(|it| overrides(method, it)) {
            constraints::impose(t.vm(), method.descriptor, [class.loader, overridden.holder.loader])
                .map_err(|name| message::overriding_violation(t, method, overridden, name))?;
        }
    }
    Ok(())
}

/// So must each method of a superinterface and the method that is selected for it.
fn constrain_implementing(t: &Thread, class: ClassRef) -> JResult<()> {
    let is_all_one_loader =
        class.all_interfaces.iter().all(|it| it.loader == class.loader) && foreign_superclasses(class).next().is_none();
    if class.is_interface() || is_all_one_loader {
        return Ok(());
    }
    for method in class.all_interfaces.iter().flat_map(|interface| interface.methods()).filter(needs_constraints) {
        if let Some(selected) = try_select(method, class) {
            constraints::impose(t.vm(), method.descriptor, [selected.holder.loader, method.holder.loader])
                .map_err(|name| message::implementing_violation(t, class, selected, method, name))?;
        }
    }
    Ok(())
}
