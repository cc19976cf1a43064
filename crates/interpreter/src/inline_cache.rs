//! Virtual and interface calls whose receiver was not in a cache.

use std::cell::RefCell;

use classfile::Instruction;
use heap::{ClassId, OwnerId};
use linker::{Dispatch, Invocation};
use runtime::{ClassRef, Frame, JResult, LoaderData, Thread, Vm};

use crate::code::{CallProfile, Code, Ip, call_profile};
use crate::core::{Core, Selector};
use crate::op::{Key, Linkage, Op, Relation};
use crate::quick::{self, NO_CLASS};
use crate::stack::Activation;

/// After this many misses a call stops caching its own receiver. Until then each miss adds to its profile.
pub const MAX_MISSES: u8 = 12;

/// An op that compares with the id of a class which can be unloaded before the op is.
struct Dependency {
    ip: Ip,
    code_owner: OwnerId,
    class: ClassId,
    class_owner: OwnerId,
}

#[derive(Default)]
struct Dependencies(RefCell<Vec<Dependency>>);

/// Notes that the inline cache or guard at `ip` must be emptied if `class` is unloaded. It does not keep the class alive.
pub fn depend(vm: &Vm, ip: Ip, code_owner: OwnerId, class: ClassRef) {
    if class.owner != OwnerId::PERMANENT && class.owner != code_owner {
        let dependency = Dependency { ip, code_owner, class: class.id, class_owner: class.owner };
        vm.extension::<Dependencies>().0.borrow_mut().push(dependency);
    }
}

pub fn forget(vm: &Vm, dead: &[&LoaderData]) {
    let dead: hashbrown::HashSet<_> = dead.iter().map(|loader| loader.owner).collect();
    vm.extension::<Dependencies>().0.borrow_mut().retain(|&Dependency { ip, code_owner, class, class_owner }| {
        if dead.contains(&code_owner) {
            return false;
        }
        if dead.contains(&class_owner) {
            let (op, none) = (ip.op(), NO_CLASS.0 as i32);
            match op.kind().form().key {
                Some(Key::Call(Linkage::Cached, _)) if op.x == class.0 as i32 => ip.patch(Op { x: none, ..op }),
                Some(Key::Branch(_, Relation::Class, ..)) => ip.patch(Op { y: none, ..op }),
                _ => {}
            }
        }
        !dead.contains(&class_owner)
    });
}

/// The Java frame and the resolved reference of a call that selects.
pub fn invocation_at(code: &Code, ip: Ip) -> (Frame, Invocation) {
    let (frame, Instruction::Invoke(kind, index)) = code.source(ip) else {
        unreachable!("only an invoke instruction selects")
    };
    (frame, linker::resolved_invoke(frame.method.body().holder, kind, index).expect("the op is quick"))
}

/// Selects the method for a receiver that is not null (JVMS 5.4.6), and leaves it where the call will find it.
pub fn miss(t: &Thread, here: Activation, linkage: Linkage) -> JResult<()> {
    let code = here.fp.code();
    let (Frame { method, bci }, invocation) = invocation_at(code, here.ip);
    let class = t.vm().class_of(here.fp.reference(here.ip.op().a));
    let target = match invocation.dispatch {
        Dispatch::Interface => linker::select_interface(t, invocation.call, class)?,
        _ => linker::select(t, invocation.call.method, class)?,
    };
    crate::entry(t, target)?;
    // For a boot image, a call that has met several receivers is turned into one that selects.
    if linkage == Linkage::Selected || t.vm().region().is_some() {
        let (core, selector) = (Core::of_vm(t.vm()), quick::selector(invocation));
        let is_per_caller = selector.key != Selector::of(invocation.call.method).key;
        core.has_mortal_selectors.update(|it| it || is_per_caller && method.holder.owner != OwnerId::PERMANENT);
        core.selections.set(selector, class.id, target);
    }
    if linkage == Linkage::Selected {
        return Ok(());
    }
    let cells = [here.ip.op(), here.ip.add(1).op()];
    let is_empty = cells[0].x == NO_CLASS.0 as i32;
    let keeps_caching = call_profile(method, bci).map_or(is_empty, |profile| record(profile, class.id) || is_empty);
    if keeps_caching {
        depend(t.vm(), here.ip, code.method.holder.owner, class);
        code.rewrite_call(here.ip, quick::cached_call(cells, Some((class, target))));
    } else {
        code.rewrite_call(here.ip, quick::selected_call(cells, invocation));
    }
    Ok(())
}

/// Returns whether there is more to learn.
fn record(profile: &CallProfile, class: ClassId) -> bool {
    let place = profile.receivers.iter().find(|seen| seen.get() == class || seen.get() == ClassId::NONE);
    place.inspect(|place| place.set(class));
    profile.misses.set(if place.is_some() { profile.misses.get().saturating_add(1) } else { u8::MAX });
    profile.misses.get() < MAX_MISSES
}
