//! Leaves that copy, fill, compare and hash arrays.

use heap::{Kind, Ref, layout};
use runtime::Vm;

/// `System.arraycopy`, where no element needs a check.
pub fn copy(vm: &Vm, from: Ref, from_index: usize, to: Ref, to_index: usize, count: usize) -> Option<()> {
    let heap = &vm.heap;
    let (source, target) = (heap.class_of(from), heap.class_of(to));
    let kind = heap.shape(source).kind;
    let in_bounds = || from_index + count <= heap.length(from) && to_index + count <= heap.length(to);
    match kind {
        Kind::PrimitiveArray { element_shift } if source == target && in_bounds() => {
            let offset = |index: usize| layout::ELEMENTS + (index << element_shift);
            heap.copy_bytes(from, offset(from_index), to, offset(to_index), count << element_shift);
        }
        Kind::ReferenceArray if (source == target || target == vm.known.object_array.id()) && in_bounds() => {
            heap.copy_refs(from, from_index, to, to_index, count);
        }
        _ => return None,
    }
    Some(())
}
