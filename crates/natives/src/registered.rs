//! The native methods of classes outside the JDK, whose functions the VM's host registers while it runs.
//!
//! A method gets a slot when it is first translated or registered, so the two can come in either order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use runtime::native::NativeId;
use runtime::{JResult, LoaderData, Method, MethodRef, Thread, Vm, throw};

/// Marks an id as the index of a slot.
pub(crate) const TAG: u32 = 1 << 30;

/// Arguments and result are as frame slots hold them.
pub type Function = Rc<dyn Fn(&Thread, &[u64]) -> JResult<u64>>;

#[derive(Default)]
struct Registry {
    functions: Vec<Option<Function>>,
    slots: BTreeMap<*const Method, usize>,
    vacant: Vec<usize>,
}

impl Registry {
    fn slot(&mut self, method: MethodRef) -> usize {
        *self.slots.entry(method).or_insert_with(|| {
            self.vacant.pop().unwrap_or_else(|| {
                self.functions.push(None);
                self.functions.len() - 1
            })
        })
    }
}

fn with<R>(vm: &Vm, body: impl FnOnce(&mut Registry) -> R) -> R {
    body(&mut vm.extension::<RefCell<Registry>>().borrow_mut())
}

pub(crate) fn id(vm: &Vm, method: MethodRef) -> NativeId {
    NativeId(with(vm, |registry| registry.slot(method)) as u32 | TAG)
}

/// `function` must give a result of the type that `method` declares.
pub fn register(vm: &Vm, method: MethodRef, function: Function) {
    with(vm, |registry| {
        let slot = registry.slot(method);
        registry.functions[slot].replace(function)
    });
}

pub(crate) fn call(t: &Thread, id: NativeId, arguments: &[u64]) -> JResult<u64> {
    match with(t.vm(), |registry| registry.functions[(id.0 ^ TAG) as usize].clone()) {
        Some(function) => function(t, arguments),
        None => Err(throw::unsatisfied_link(t, format_args!("'{}'", t.frames()[0].method))),
    }
}

/// Drops the functions of classes that are being unloaded.
pub fn forget(vm: &Vm, dead: &[&LoaderData]) {
    // Their destructors are the host's code, which runs once the registry is free again.
    let mut dropped = Vec::new();
    with(vm, |registry| {
        for loader in dead {
            for method in loader.classes.borrow().iter().flat_map(|class| class.methods()).filter(|it| it.is_native()) {
                if let Some(slot) = registry.slots.remove(&std::ptr::from_ref(method)) {
                    dropped.push(registry.functions[slot].take());
                    registry.vacant.push(slot);
                }
            }
        }
    });
}
