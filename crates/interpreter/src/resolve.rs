//! The first run of an op that needs a symbol: resolves it, initializes what the instruction must, and rewrites the op.

use std::cell::RefCell;

use classfile::{CpIndex, Instruction, InvokeKind};
use linker::{Dispatch, FieldAccess};
use runtime::{ClassRef, Event, Frame, JResult, Thread, Vm, new, throw};

use crate::code::{Ip, call_profile};
use crate::core::Core;
use crate::op::{Kind, Op, Slot};
use crate::quick;
use crate::stack::Activation;

/// Ops that were made quick while their class was still being initialized, each with its first form.
///
/// The initializing thread may use the class, but the others must wait, and if initialization fails nobody may. So these
/// ops are put back whenever another thread runs and whenever an initializer ends.
#[derive(Default)]
struct Provisional(RefCell<Vec<(Ip, Op)>>);

#[inline]
pub fn undo_provisional_ops(vm: &Vm) {
    if Core::of_vm(vm).has_provisional_ops.replace(false) {
        // They were never fused, so nothing else needs to change.
        vm.extension::<Provisional>().0.take().into_iter().for_each(|(ip, op)| ip.patch(op));
    }
}

/// Initializes `class` (JVMS 5.5). The op at `ip` must then be rewritten with no more chance for another thread to run.
fn initialize_for(t: &Thread, class: ClassRef, ip: Ip, first_form: Op) -> JResult<()> {
    initializer::initialize(t, class)?;
    if !class.is_initialized() {
        let core = Core::of_vm(t.vm());
        core.run_as(t);
        core.has_provisional_ops.set(true);
        t.vm().extension::<Provisional>().0.borrow_mut().push((ip, first_form));
    }
    Ok(())
}

/// Runs a [`Kind::Resolve`].
pub fn resolve(t: &Thread, here: Activation) -> JResult<Activation> {
    let (code, op) = (here.fp.code(), here.ip.op());
    let (Frame { method, .. }, instruction) = code.source(here.ip);
    let (body, pool) = (method.body(), method.body().holder);
    let class = |index| linker::resolve_class(t, pool, index);
    let field = |index: CpIndex, is_static, is_write| {
        let field = linker::resolve_field(t, body, FieldAccess { is_static, is_write }, index)?;
        if is_static {
            initialize_for(t, field.holder, here.ip, op)?;
            if !field.holder.is_initialized() {
                t.emit(|| Event::EarlyStaticAccess { field, is_write });
            }
        }
        Ok(quick::field(op, field, is_write))
    };
    let quick = match instruction {
        Instruction::GetField(index) => field(index, false, false)?,
        Instruction::PutField(index) => field(index, false, true)?,
        Instruction::GetStatic(index) => field(index, true, false)?,
        Instruction::PutStatic(index) => field(index, true, true)?,
        Instruction::Ldc { index, .. } => {
            quick::constant(op, linker::resolve_constant(t, pool, index)?).expect("a loadable constant")
        }
        // Neither resolves its class for null.
        Instruction::CheckCast(_) if here.fp.reference(op.a).is_null() => return Ok(here.next(1)),
        Instruction::InstanceOf(_) if here.fp.reference(op.a).is_null() => return Ok(crate::slow::give(here, 0)),
        Instruction::CheckCast(index) => quick::with_class(op, Kind::CheckCast, class(index)?),
        Instruction::InstanceOf(index) => quick::with_class(op, Kind::InstanceOf, class(index)?),
        Instruction::NewReferenceArray(index) => quick::new_array(op, loader::array_of(t, class(index)?)?),
        Instruction::NewMultiArray(index, dimensions) => {
            let length = |dimension| here.fp.get(Slot::at(op.a.index() + dimension)) as i32;
            let lengths: Vec<_> = (0..dimensions.into()).map(length).collect();
            return Ok(crate::slow::give_object(t, here, new::nested_arrays(t, class(index)?, &lengths)?));
        }
        Instruction::New(index) => {
            let class = class(index)?;
            if !quick::is_concrete(class) {
                return Err(throw::new(t, "java/lang/InstantiationError", class));
            }
            if t.known().class.is(class) {
                return Err(throw::illegal_access(t, class));
            }
            let Some(quick) = quick::new_instance(op, class) else {
                initializer::initialize(t, class)?;
                return Ok(crate::slow::give_object(t, here, new::instance(t, class)?));
            };
            initialize_for(t, class, here.ip, op)?;
            quick
        }
        _ => unreachable!("{instruction:?} needs no symbol"),
    };
    code.rewrite(here.ip, quick);
    Ok(here)
}

/// Runs a [`Kind::ResolveCall`], up to the point where its quick form can take over.
pub fn resolve_call(t: &Thread, here: Activation) -> JResult<Activation> {
    let code = here.fp.code();
    let (Frame { method, bci }, instruction) = code.source(here.ip);
    let cells = [here.ip.op(), here.ip.add(1).op()];
    let quick = match instruction {
        Instruction::InvokeDynamic(index) => {
            let call = linker::link_call_site(t, method.body(), bci, index)?;
            initializer::initialize(t, call.method.holder)?;
            crate::entry(t, call.method)?;
            quick::direct_call(cells, call.method, call.appendix)
        }
        Instruction::Invoke(kind, index) => {
            let invocation = linker::resolve_invoke(t, method.body().holder, kind, index)?;
            match invocation.dispatch {
                Dispatch::Direct(target) => {
                    if kind != InvokeKind::Static && here.fp.reference(cells[0].a).is_null() {
                        return Err(throw::null_pointer(t));
                    }
                    crate::entry(t, target)?;
                    if target.is_static() {
                        initialize_for(t, target.holder, here.ip, cells[0])?;
                    }
                    quick::direct_call(cells, target, invocation.call.appendix)
                }
                Dispatch::Virtual | Dispatch::Interface => quick::cached_call(cells, None),
                dispatch => quick::handle_call(cells, dispatch),
            }
        }
        _ => unreachable!("{instruction:?} is not a call"),
    };
    if let Some(profile) = call_profile(method, bci) {
        profile.was_reached.set(true);
    }
    code.rewrite_call(here.ip, quick);
    Ok(here)
}
