//! `invokeBasic` and the `linkTo` methods, from which the JDK builds every other method handle call.
//!
//! `invokeBasic` runs the method that the handle's lambda form was compiled to. A `linkTo` method drops its last
//! argument, a `MemberName`, and calls the method that this names with the others.

use classfile::InvokeKind;
use heap::Ref;
use linker::Dispatch;
use runtime::{JResult, MethodRef, Thread, Vm, throw};

use crate::code::Ip;
use crate::core::{Core, Selector};
use crate::exec::call::COPIED_ARGUMENTS;
use crate::op::Slot;
use crate::stack::{Activation, Fp};

const BASIC: i32 = 0;
const LINK_TO_DIRECT: i32 = 1;
const LINK_TO_SELECTED: i32 = 2;

/// The `x` of a [`Kind::CallHandle`](crate::op::Kind::CallHandle).
pub fn encode(dispatch: Dispatch) -> i32 {
    match dispatch {
        Dispatch::LinkTo(InvokeKind::Static | InvokeKind::Special) => LINK_TO_DIRECT,
        Dispatch::LinkTo(_) => LINK_TO_SELECTED,
        _ => BASIC,
    }
}

/// The `MemberName` of the method that runs a handle.
#[inline]
pub fn entry_member(vm: &Vm, handle: Ref) -> Option<Ref> {
    let form = vm.heap.get::<Ref>(handle.non_null()?, vm.known.handle_form.get()).non_null()?;
    vm.heap.get::<Ref>(form, vm.known.form_entry.get()).non_null()
}

#[inline]
pub fn member_method(vm: &Vm, member: Ref) -> Option<MethodRef> {
    let resolved = vm.heap.get::<Ref>(member.non_null()?, vm.known.member_method.get()).non_null()?;
    let holder = vm.represented_by(vm.heap.get(resolved, vm.known.resolved_holder.get()));
    holder.methods().get(vm.heap.get::<u32>(resolved, vm.known.resolved_index.get()) as usize)
}

enum Missing {
    Null,
    Selection(MethodRef, Ref),
}

#[inline]
fn target(core: &Core, ip: Ip, fp: Fp) -> Result<MethodRef, Missing> {
    let (vm, op, data) = (core.thread().vm(), ip.op(), ip.add(1).op());
    let argument = |index: usize| {
        let copied: [Slot; COPIED_ARGUMENTS] = [op.a, op.b, Slot(op.y as u16), Slot((op.y >> 16) as u16)];
        fp.reference(copied.get(index).copied().unwrap_or(Slot::at(data.d.index() + index)))
    };
    let (mut way, mut count) = (op.x, data.a.index());
    loop {
        let member = if way == BASIC {
            entry_member(vm, argument(0))
        } else {
            count -= 1;
            Some(argument(count))
        };
        let method = member.and_then(|member| member_method(vm, member)).ok_or(Missing::Null)?;
        // A member can name one of these methods in its turn.
        if let Some(dispatch) = method.is_native().then(|| linker::polymorphic_dispatch(method)).flatten() {
            way = encode(dispatch);
            continue;
        }
        if method.is_static() {
            return Ok(method);
        }
        let receiver = argument(0).non_null().ok_or(Missing::Null)?;
        if way != LINK_TO_SELECTED {
            return Ok(method);
        }
        let selected = core.selections.get(Selector::of(method), vm.heap.class_of(receiver));
        return selected.ok_or(Missing::Selection(method, receiver));
    }
}

/// The fast path: where the call at `ip` goes, if all that it needs is at hand.
#[inline(never)]
pub fn entry_for_call(core: &Core, ip: Ip, fp: Fp) -> Option<Ip> {
    Ip::entry(target(core, ip, fp).ok()?)
}

/// The slow path: supplies what [`entry_for_call`] lacked, or throws.
pub fn prepare_call(t: &Thread, here: Activation) -> JResult<()> {
    let core = Core::of_vm(t.vm());
    match target(core, here.ip, here.fp) {
        Ok(method) => crate::translate(t, method),
        Err(Missing::Null) => Err(throw::null_pointer(t)),
        Err(Missing::Selection(method, receiver)) => {
            let class = t.vm().class_of(receiver);
            let selected = linker::select(t, method, class)?;
            crate::entry(t, selected)?;
            core.selections.set(Selector::of(method), class.id, selected);
            Ok(())
        }
    }
}
