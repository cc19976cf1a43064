//! Making register code fit to be saved in a boot image.

use classfile::{Instruction, InvokeKind};
use heap::{ClassId, OwnerId};
use runtime::pool::Resolved;
use runtime::{ClassRef, MethodRef, Vm};

use crate::code::{Code, call_profile};
use crate::op::{Key, Linkage};
use crate::{quick, translate};

/// Undoes what the code of `method` has learnt that need not hold in a later run: that the `forgotten` classes are
/// initialized, and which receivers its calls meet. The VM must never have optimized it.
pub fn prepare_for_image(vm: &Vm, method: MethodRef, forgotten: &[ClassRef]) {
    let Some(code) = Code::of(method) else { return };
    assert_eq!(code.generation, 0, "optimized code has folded constants");
    if initializing_uses(method.body()).any(|class| forgotten.contains(&class)) {
        translate::first(vm, method).expect("it has been translated before");
    } else {
        forget_receivers(vm, code);
    }
}

/// The classes that the resolved instructions of `body` would initialize (JVMS 5.5).
fn initializing_uses(body: MethodRef) -> impl Iterator<Item = ClassRef> {
    body.code().into_iter().flat_map(|code| code.instructions()).flatten().filter_map(|(_, instruction)| {
        let (Instruction::GetStatic(index)
        | Instruction::PutStatic(index)
        | Instruction::Invoke(InvokeKind::Static, index)
        | Instruction::New(index)) = instruction
        else {
            return None;
        };
        match body.holder.resolved(index) {
            Resolved::Field(field) => Some(field.holder),
            Resolved::Call(call) => Some(call.method.holder),
            Resolved::Class(class) => Some(class),
            _ => None,
        }
    })
}

/// Leaves each virtual call as if it had met only the receiver in its cache, so that the program makes its own profile.
fn forget_receivers(vm: &Vm, code: &Code) {
    for ip in (0..code.sites.len() as u32).map(|index| code.ip(index)) {
        let Some(Key::Call(linkage @ (Linkage::Cached | Linkage::Selected), _)) = ip.op().kind().form().key else {
            continue;
        };
        let cached = vm.live_class(ClassId(ip.op().x as u32)).filter(|_| linkage == Linkage::Cached);
        // The list of caches to empty when a class unloads is not saved.
        let kept = cached.filter(|class| class.owner == OwnerId::PERMANENT);
        if kept.is_none() {
            let [op, data] = quick::cached_call([ip.op(), ip.add(1).op()], None);
            code.rewrite(ip, op);
            ip.add(1).patch(data);
        }
        if let Some(profile) = call_profile(code.method, code.site(ip).bci) {
            profile.misses.set(kept.is_some().into());
            profile.receivers.iter().for_each(|receiver| receiver.set(ClassId::NONE));
            profile.receivers[0].set(kept.map_or(ClassId::NONE, |class| class.id));
        }
    }
}
