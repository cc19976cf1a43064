//! Leaves of `Object`, `Class` and `Reference`.

use heap::Ref;
use runtime::class::Traits;
use runtime::{ClassRef, Vm};

use super::Nullable;
use crate::core::Core;

pub fn identity_hash(vm: &Vm, object: Ref) -> Option<i32> {
    Some(vm.identity_hash(object) as i32)
}

pub fn clone(vm: &Vm, original: Ref) -> Option<Ref> {
    let class = vm.class_of(original);
    (class.is_array() || class.has(Traits::CLONEABLE) && matches!(vm.heap.shape(class.id).kind, heap::Kind::Instance))
        .then_some(())?;
    (!class.has(Traits::FINALIZER)).then_some(())?;
    vm.heap.allocate(class.id, vm.heap.size_of(original)).inspect(|&copy| vm.heap.copy_contents(original, copy))
}

pub(super) fn refers_to(vm: &Vm, reference: Ref, Nullable(object): Nullable) -> Option<bool> {
    Some(vm.heap.get::<Ref>(reference, vm.known.reference_referent.get()) == object)
}

pub fn is_array(vm: &Vm, mirror: Ref) -> Option<bool> {
    Some(vm.represented_by(mirror).is_array())
}

pub fn is_interface(vm: &Vm, mirror: Ref) -> Option<bool> {
    Some(vm.represented_by(mirror).is_interface())
}

pub fn is_primitive(vm: &Vm, mirror: Ref) -> Option<bool> {
    Some(vm.represented_by(mirror).is_primitive())
}

pub(super) fn is_assignable(vm: &Vm, class: ClassRef, target: ClassRef) -> bool {
    let subtypes = &Core::of_vm(vm).subtypes;
    subtypes.get(class.id, target.id).unwrap_or_else(|| {
        let answer = class.is_assignable_to(target);
        subtypes.set(class.id, target.id, answer);
        answer
    })
}

pub(super) fn is_instance(vm: &Vm, mirror: Ref, Nullable(object): Nullable) -> Option<bool> {
    Some(!object.is_null() && is_assignable(vm, vm.class_of(object), vm.represented_by(mirror)))
}

pub fn is_assignable_from(vm: &Vm, mirror: Ref, other: Ref) -> Option<bool> {
    Some(is_assignable(vm, vm.represented_by(other), vm.represented_by(mirror)))
}
