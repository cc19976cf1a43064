//! The quick forms of ops that need a symbol. The translator uses them for what is already resolved, and the slow path
//! when it rewrites an op. Each keeps the slots of the op that it is given.

use heap::{Anchor, ClassId};
use linker::{Dispatch, Invocation};
use runtime::class::Traits;
use runtime::pool::{Call, Resolved};
use runtime::{ClassRef, FieldRef, Method, MethodRef, new};

use crate::core::Selector;
use crate::op::{Key, Kind, Linkage, Op, Place};

/// What an inline cache or a guard holds when no class may match it.
pub const NO_CLASS: ClassId = ClassId(u32::MAX);

pub fn field(op: Op, field: FieldRef, is_write: bool) -> Op {
    let (place, x, y) = match field.is_static() {
        true => (Place::Static, field.holder.mirror.position() as i32, field.offset as i32),
        false => (Place::Field, field.offset as i32, 0),
    };
    let key = if is_write { Key::Store(place, field.basic_type) } else { Key::Load(place, field.basic_type) };
    Op { x, y, ..op.with_kind(key.kind()) }
}

pub fn anchored(op: Op, anchor: Anchor) -> Op {
    Op { x: anchor.position() as i32, ..op.with_kind(Kind::Anchored) }
}

pub fn constant(op: Op, resolved: Resolved) -> Option<Op> {
    match resolved {
        Resolved::Class(class) => Some(anchored(op, class.mirror)),
        Resolved::Object(anchor) => Some(anchored(op, anchor)),
        Resolved::Primitive(bits) => Some(op.with_kind(Kind::Constant).with_constant(bits)),
        _ => None,
    }
}

pub fn with_class(op: Op, kind: Kind, class: ClassRef) -> Op {
    Op { y: class.id.0 as i32, ..op.with_kind(kind) }
}

/// Whether `new` may make an instance of `class` at all.
pub fn is_concrete(class: ClassRef) -> bool {
    !class.flags.intersects(classfile::AccessFlags::ABSTRACT | classfile::AccessFlags::INTERFACE)
}

/// There is no quick form for an object that must be registered for finalization.
pub fn new_instance(op: Op, class: ClassRef) -> Option<Op> {
    (!class.has(Traits::FINALIZER)).then(|| Op { x: class.instance_size() as i32, ..with_class(op, Kind::New, class) })
}

pub fn new_array(op: Op, class: ClassRef) -> Op {
    let element = class.component().expect("an array class").basic_type();
    Op { x: new::element_shift(element).into(), ..with_class(op, Kind::NewArray, class) }
}

/// The two cells of a call.
pub type CallCells = [Op; 2];

fn call([op, data]: CallCells, linkage: Linkage, x: u32, constant: u64) -> CallCells {
    let copies = data.a.0.clamp(1, 4).next_power_of_two().ilog2() as u8;
    [Op { x: x as i32, ..op.with_kind(Key::Call(linkage, copies).kind()) }, data.with_constant(constant)]
}

fn address(method: MethodRef) -> u64 {
    std::ptr::from_ref(method).expose_provenance() as u64
}

/// # Safety
/// `data` must be the second cell of a call that names a method which is still loaded.
#[inline(always)]
pub unsafe fn method_in(data: Op) -> MethodRef {
    // SAFETY: `address` made the constant.
    unsafe { &*std::ptr::with_exposed_provenance::<Method>(data.constant() as usize) }
}

/// `method` must have been translated, here and in the other forms that name one.
pub fn direct_call(cells: CallCells, method: MethodRef, appendix: Option<Anchor>) -> CallCells {
    assert!(method.entry.get().is_some());
    let linkage = if method.is_static() { Linkage::Static } else { Linkage::Special };
    let [op, data] = call(cells, linkage, 0, address(method));
    [appendix.map_or(op, |anchor| anchored(op, anchor).with_kind(Kind::CallAppended)), data]
}

pub fn cached_call(cells: CallCells, seen: Option<(ClassRef, MethodRef)>) -> CallCells {
    let (class, method) = seen.map_or((NO_CLASS, 0), |(class, method)| (class.id, address(method)));
    call(cells, Linkage::Cached, class.0, method)
}

pub fn selected_call(cells: CallCells, invocation: Invocation) -> CallCells {
    let selector = selector(invocation);
    call(cells, Linkage::Selected, selector.hash, selector.key)
}

/// Calls of one method share their selections, unless the receiver must also implement some other interface.
pub fn selector(Invocation { call, dispatch }: Invocation) -> Selector {
    let Call { method, named, .. } = *call;
    if matches!(dispatch, Dispatch::Interface) && named != method.holder {
        Selector::of(call)
    } else {
        Selector::of(method)
    }
}

/// A call of `invokeBasic` or of a `linkTo` method.
pub fn handle_call([op, data]: CallCells, dispatch: Dispatch) -> CallCells {
    [Op { x: crate::handles::encode(dispatch), ..op.with_kind(Kind::CallHandle) }, data]
}
