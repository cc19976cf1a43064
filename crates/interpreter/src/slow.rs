//! What the handlers leave undone. Each case here completes its op, or removes the obstacle so that it can run again, or
//! throws.

use classfile::Operator;
use heap::{ClassId, Ref};
use runtime::native::NativeId;
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, Value, new, throw};
use smallvec::SmallVec;

use crate::core::Core;
use crate::leaf::Arguments;
use crate::op::{Key, Kind, Linkage, Op, Place, Relation, Slot};
use crate::stack::Activation;
use crate::{continuation, handles, inline_cache, locking, resolve, unwind};

/// The `x` of a [`Kind::Native`] for which no function was found.
pub const UNBOUND: i32 = -1;

#[inline(never)]
pub fn complete(core: &Core, here: Activation) -> Activation {
    with_frame_saved(core, here, |t| t.scope(|| attempt(t, core, here)))
}

/// The one kind of slow op that is common, and so has a short way of its own.
#[inline(never)]
pub fn native(core: &Core, here: Activation) -> Activation {
    with_frame_saved(core, here, |t| call_native(t, here))
}

#[inline(always)]
fn with_frame_saved(core: &Core, here: Activation, work: impl FnOnce(&Thread) -> JResult<Activation>) -> Activation {
    let t = core.thread();
    here.save(t);
    let next = work(t).unwrap_or_else(|thrown| t.scope(|| unwind::find_handler(t, thrown)));
    core.run_as(t);
    next
}

/// Completes an op that has a result.
pub fn give(here: Activation, bits: u64) -> Activation {
    here.fp.set(here.ip.op().d, bits);
    here.next(1)
}

pub fn give_object(t: &Thread, here: Activation, object: Handle) -> Activation {
    give(here, t.raw(object).0.into())
}

#[inline]
fn attempt(t: &Thread, core: &Core, here: Activation) -> JResult<Activation> {
    let (vm, op) = (t.vm(), here.ip.op());
    let a = || here.fp.reference(op.a).non_null().ok_or_else(|| throw::null_pointer(t));
    let class_operand = || vm.class(ClassId(op.y as u32));
    let locks = || here.fp.code().scopes[usize::from(here.fp.code().site(here.ip).scope)].locks;
    match (op.kind(), op.kind().form().key) {
        (Kind::Resolve, _) => resolve::resolve(t, here),
        (Kind::ResolveCall, _) => resolve::resolve_call(t, here),
        (Kind::Leaf, _) => call_instead(t, here, 2, |index| Arguments::new(here.ip.add(1), here.fp).get(index)),
        (Kind::CharAt, _) => a().and_then(|_| call_instead(t, here, 1, |index| here.fp.get([op.a, op.b][index]))),
        (Kind::Throw, _) => Err(throw::raw(t, a()?)),
        (Kind::New, _) => Ok(give_object(t, here, new::instance(t, class_operand())?)),
        (Kind::NewArray, _) => {
            Ok(give_object(t, here, new::nested_arrays(t, class_operand(), &[here.fp.get(op.a) as i32])?))
        }
        (Kind::MonitorEnter, _) => Ok(continuation::enter_monitor(t, here, t.handle(a()?).expect("it is not null"))),
        (Kind::MonitorExit, _) => locking::exit(t, a()?).map(|()| here.next(1)),
        (Kind::MonitorExitCounted, _) => locks().exit_counted(t, here.fp, a()?).map(|()| here.next(1)),
        (Kind::CheckLocks, _) => locks().check(t, here.fp).map(|()| here.next(1)),
        (Kind::GetClass, _) => {
            let class = vm.class_of(a()?);
            core.mirrors.set(class.id, class.mirror);
            Ok(here)
        }
        (Kind::CheckCast, _) => {
            let (class, target) = (vm.class_of(a()?), class_operand());
            if !class.is_assignable_to(target) {
                return Err(throw::class_cast(t, linker::cast_message(t, class, target)));
            }
            core.subtypes.set(class.id, target.id, true);
            Ok(here)
        }
        (Kind::InstanceOf, _) | (_, Some(Key::Branch(_, Relation::Instance, ..))) => {
            let (object, target) = (here.fp.reference(op.a), class_operand());
            core.subtypes.set(vm.heap.class_of(object), target.id, is_instance(t, object, target));
            Ok(here)
        }
        (Kind::CheckStack, _) => {
            let end = here.fp.address() + here.fp.code().frame_slots as usize * size_of::<u64>();
            if end > t.java_stack().end.addr() { Err(throw::stack_overflow(t)) } else { Ok(here.next(1)) }
        }
        (Kind::Announce, _) => {
            t.emit(|| runtime::Event::Entered { method: here.fp.code().source(here.ip).0.method });
            Ok(here.next(1))
        }
        (Kind::BadReturnAddress, _) => Err(throw::verify(t, "A ret instruction has nowhere to return to")),
        (Kind::NullCheck | Kind::Length, _) | (_, Some(Key::Load(Place::Field, _) | Key::Store(Place::Field, _))) => {
            Err(throw::null_pointer(t))
        }
        (_, Some(Key::Load(Place::Element, _) | Key::Store(Place::Element, _))) => check_element(t, core, here, a()?),
        (_, Some(Key::Arithmetic(_, Operator::Div | Operator::Rem, _))) => Err(throw::arithmetic(t, "/ by zero")),
        (Kind::CallAppended | Kind::CallHandle, _) | (_, Some(Key::Call(..))) => prepare_call(t, core, here),
        (kind, _) => unreachable!("{kind:?} has no slow path"),
    }
}

fn is_instance(t: &Thread, object: Ref, class: ClassRef) -> bool {
    !object.is_null() && t.vm().class_of(object).is_assignable_to(class)
}

/// The checks of an array access, in the order of JVMS 6.5.
fn check_element(t: &Thread, core: &Core, here: Activation, array: Ref) -> JResult<Activation> {
    let Op { d, b, x, .. } = here.ip.op();
    let (index, length) = ((here.fp.get(b) as i32).wrapping_add(x), t.heap().length(array));
    if index as u32 as usize >= length {
        return Err(throw::array_index(t, format_args!("Index {index} out of bounds for length {length}")));
    }
    let (class, value) = (t.vm().class_of(array), here.fp.reference(d));
    if !value.is_null() && !is_instance(t, value, class.component().expect("an array class")) {
        return Err(throw::array_store(t, t.vm().class_of(value)));
    }
    core.subtypes.set_fits_in_array(t.heap().class_of(value), class.id);
    Ok(here)
}

fn prepare_call(t: &Thread, core: &Core, here: Activation) -> JResult<Activation> {
    let op = here.ip.op();
    let linkage = if let Some(Key::Call(linkage, _)) = op.kind().form().key { linkage } else { Linkage::Static };
    if linkage != Linkage::Static && here.fp.reference(op.a).is_null() {
        return Err(throw::null_pointer(t));
    }
    if core.overflows(here.fp.add(here.ip.add(1).op().d.index())) {
        return Err(throw::stack_overflow(t));
    }
    if op.kind() == Kind::CallHandle { handles::prepare_call(t, here) } else { inline_cache::miss(t, here, linkage) }?;
    Ok(here)
}

/// Completes an op of `cells` cells that stands for a method, by calling the method.
fn call_instead(t: &Thread, here: Activation, cells: usize, argument: impl Fn(usize) -> u64) -> JResult<Activation> {
    let method = here.fp.code().scopes[here.ip.op().x as usize].method;
    let value = |(index, basic)| Value::from_slot(t, basic, argument(index));
    let arguments: SmallVec<[Value; 8]> = method.argument_types().enumerate().map(value).collect();
    Ok(give(here, crate::run(t, method, &arguments)?.to_slot(t)).next(cells - 1))
}

#[inline(always)]
fn call_native(t: &Thread, here: Activation) -> JResult<Activation> {
    let op = here.ip.op();
    if op.x == UNBOUND {
        return Err(t.scope(|| unbound(t, here)));
    }
    let slots = op.a.index()..op.a.index() + op.b.index();
    let arguments: SmallVec<[u64; 8]> = slots.map(|index| here.fp.get(Slot::at(index))).collect();
    let result = (t.vm().services.call_native)(t, NativeId(op.x as u32), &arguments)?;
    Ok(if continuation::has_left(t) { continuation::way_out(t) } else { give(here, result) })
}

#[cold]
fn unbound(t: &Thread, here: Activation) -> Thrown {
    let method = here.methods().next().expect("a frame has a method").method;
    // Reflection can reach the declaration of a signature-polymorphic method.
    if linker::is_signature_polymorphic(method.holder.name, method.name) {
        let holder = method.holder.name.to_string();
        let simple_name = holder.rsplit('/').next().unwrap_or_default();
        return throw::unsupported_operation(
            t,
            format_args!("{simple_name}.{} cannot be invoked reflectively", method.name),
        );
    }
    throw::unsatisfied_link(t, format_args!("'{method}'"))
}
