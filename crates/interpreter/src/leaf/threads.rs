//! Leaves of `Thread` and `Continuation`.

use heap::Ref;
use runtime::{Thread, Vm};

use crate::core::Core;

fn running(vm: &Vm) -> &Thread {
    Core::of_vm(vm).thread()
}

pub fn carrier(vm: &Vm) -> Option<Ref> {
    Some(vm.heap.anchored(running(vm).object))
}

pub fn scoped_value_cache(vm: &Vm) -> Option<Ref> {
    Some(vm.heap.anchored(running(vm).scoped_values))
}

pub fn count_pins<const CHANGE: i32>(vm: &Vm) -> Option<()> {
    let pins = &running(vm).pins;
    pins.get().checked_add_signed(CHANGE).map(|count| pins.set(count))
}
