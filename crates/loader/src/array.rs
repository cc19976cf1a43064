//! The classes that have no class file: array classes (JVMS 5.3.3) and the primitive types.

use classfile::{AccessFlags, BasicType, Name};
use heap::{Kind, OwnerId};
use runtime::class::Traits;
use runtime::{Class, ClassKind, ClassRef, JResult, LoaderId, State, Thread, Vm, new};

use crate::create;

/// The class of arrays of `component`. It has the loader and the accessibility of its elements, and unloads with them.
#[inline]
pub fn array_of(t: &Thread, component: ClassRef) -> JResult<ClassRef> {
    component.array_class.get().copied().map_or_else(|| make_array(t, component), Ok)
}

pub(crate) fn flags_for_element(flags: AccessFlags) -> AccessFlags {
    flags & (AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE)
        | AccessFlags::ABSTRACT
        | AccessFlags::FINAL
}

fn make_array(t: &Thread, component: ClassRef) -> JResult<ClassRef> {
    let vm = t.vm();
    let name = match component.kind {
        ClassKind::Declared(_) => [b"[L", component.name.bytes(), b";"].concat(),
        ClassKind::Array { .. } => [b"[", component.name.bytes()].concat(),
        ClassKind::Primitive(basic) => vec![b'[', basic.descriptor_byte()],
    };
    create::make_room(t, size_of::<Class>() + name.len(), component.owner != OwnerId::PERMANENT)?;
    let shape = match component.basic_type() {
        BasicType::Reference => Kind::ReferenceArray,
        element => Kind::PrimitiveArray { element_shift: new::element_shift(element) },
    };
    let home = vm.loader(component.home);
    let id = vm.heap.add_shape(shape, 0, [], home.owner);
    let interfaces = home.arena.copy(&[vm.known.cloneable.get(), vm.known.serializable.get()]);
    let class = home.arena.keep(Class {
        flags: flags_for_element(component.flags),
        traits: Traits::CLONEABLE,
        superclass: Some(vm.known.object.get()),
        interfaces,
        all_interfaces: interfaces,
        state: State::Initialized.into(),
        loader: component.loader,
        ..create::blank(vm, &home, id, Name::new(home.arena.copy(&name)), ClassKind::Array { component })
    });
    create::publish(vm, class);
    Ok(component.array_class.get_or_init(|| class))
}

pub(crate) fn make_primitive(vm: &Vm, basic: BasicType) -> ClassRef {
    let home = vm.loader(LoaderId::BOOT);
    let id = vm.heap.add_shape(Kind::Instance, heap::layout::FIELDS as u32, [], home.owner);
    let name = Name::new(home.arena.copy(basic.java_name().as_bytes()));
    let class = home.arena.keep(Class {
        flags: flags_for_element(AccessFlags::PUBLIC),
        state: State::Initialized.into(),
        ..create::blank(vm, &home, id, name, ClassKind::Primitive(basic))
    });
    create::publish(vm, class);
    class
}
