//! Leaves of `Object`, `Class` and `Reference`.

use heap::Ref;
use runtime::Vm;

use super::Nullable;

pub fn identity_hash(vm: &Vm, object: Ref) -> Option<i32> {
    Some(vm.identity_hash(object) as i32)
}

pub(super) fn refers_to(vm: &Vm, reference: Ref, Nullable(object): Nullable) -> Option<bool> {
    Some(vm.heap.get::<Ref>(reference, vm.known.reference_referent.get()) == object)
}
