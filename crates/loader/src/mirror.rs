//! Mirrors: the `java.lang.Class` objects, which also hold the static fields.

use classfile::{AccessFlags, BasicType};
use heap::{Ref, layout};
use runtime::{ClassRef, LoaderId, Vm};

/// Makes the mirror of a new class in the old space, so without collecting.
pub(crate) fn make(vm: &Vm, class: ClassRef) {
    let (heap, known) = (&vm.heap, &vm.known);
    let statics = || class.fields().iter().filter(|field| field.is_static());
    let end = statics().map(|field| field.offset as usize + field.basic_type.size_in_bytes()).max();
    let size = end.unwrap_or(known.class.get().instance_size()).next_multiple_of(layout::GRANULE);
    let mirror = heap.allocate_old(known.class.id(), size).expect("room was made before the class was created");
    heap.set(mirror, layout::OWNER, class.owner.0);
    heap.set(mirror, layout::MIRROR_REPRESENTED, class.id);
    heap.set(mirror, layout::MIRROR_SIZE, size as u32);
    let references = statics().filter(|field| field.basic_type == BasicType::Reference).count();
    heap.set(mirror, layout::MIRROR_STATIC_REFS, references as u32);
    heap.set_anchored(class.mirror, mirror);

    if class.loader != LoaderId::BOOT {
        let loader = vm.loader(class.loader).object.map_or(Ref::NULL, |object| heap.anchored(object));
        heap.set_ref(mirror, known.class_loader_field.get(), loader);
    }
    if let Some(component) = class.component() {
        let component = heap.anchored(component.mirror);
        heap.set_ref(mirror, known.class_component_type.get(), component);
        heap.set_ref(mirror, known.class_module.get(), heap.get(component, known.class_module.get()));
    }
    if known.class_modifiers.exists() {
        heap.set(mirror, known.class_modifiers.get(), modifiers(class));
        heap.set(mirror, known.class_primitive.get(), u8::from(class.is_primitive()));
    }
}

/// What `Class.getModifiers` gives: for a nested class, the flags of its `InnerClasses` entry.
pub fn modifiers(class: ClassRef) -> u16 {
    let Some(file) = class.element().file() else { return class.flags.bits() };
    let entry = file.inner_classes().find(|entry| file.pool().class_name(entry.inner) == file.name());
    let flags =
        entry.map_or_else(|| file.attributes().reflected(file.flags()), |entry| entry.flags) - AccessFlags::SUPER;
    if class.is_array() { crate::array::flags_for_element(flags) } else { flags }.bits()
}
