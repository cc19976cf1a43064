//! Making register code fit to be saved in a boot image.

use classfile::{Instruction, InvokeKind};
use heap::{ClassId, OwnerId};
use runtime::pool::Resolved;
use runtime::{ClassRef, MethodRef, Vm};

use crate::code::{Code, call_profile};
use crate::op::{Key, Linkage};
use crate::{inline_cache, quick, translate};

/// Undoes what the code of `method` has learnt that need not hold in a later run: that the `forgotten` classes are
/// initialized, and which receivers its calls meet. The VM must never have optimized it.
pub fn prepare_for_image(vm: &Vm, method: MethodRef, forgotten: &[ClassRef]) {
    let Some(code) = Code::of(method) else { return };
    // Otherwise a later run would write them, and so copy the page.
    method.hints();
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

/// Makes each call that has met several receivers select, which leaves its page unwritten in later runs. Its profile is
/// emptied, so that optimized code learns the program's own receivers.
fn forget_receivers(vm: &Vm, code: &Code) {
    for ip in code.ips() {
        let Some(Key::Call(linkage @ (Linkage::Cached | Linkage::Selected), _)) = ip.op().kind().form().key else {
            continue;
        };
        let (frame, invocation) = inline_cache::invocation_at(code, ip);
        let profile = call_profile(frame.method, frame.bci).expect("a first translation profiles every call");
        // The list of caches to empty when a class unloads is not saved.
        let stays = vm.live_class(ClassId(ip.op().x as u32)).is_some_and(|class| class.owner == OwnerId::PERMANENT);
        if !(linkage == Linkage::Cached && stays && profile.misses.get() == 1) {
            code.rewrite_call(ip, quick::selected_call([ip.op(), ip.add(1).op()], invocation));
            profile.misses.take();
            profile.receivers.iter().for_each(|receiver| _ = receiver.take());
        }
    }
}
