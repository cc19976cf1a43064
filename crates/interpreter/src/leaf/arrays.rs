//! Leaves that make, copy, fill and compare arrays.

use std::cell::Cell;

use heap::{Element, Heap, Kind, Ref, layout};
use runtime::{ClassRef, Vm, new};

use super::objects::is_assignable;
use super::{Bits, Nullable};

/// `count` elements of an array of `T`, if they are all in it.
#[inline]
pub fn span<T: Element>(vm: &Vm, array: Ref, start: usize, count: usize) -> Option<&[Cell<T>]> {
    vm.heap.elements(array).get(start..start + count)
}

#[inline]
pub fn allocate(vm: &Vm, class: ClassRef, length: usize) -> Option<Ref> {
    let size = layout::array_size(length, new::element_shift(class.component()?.basic_type()));
    // A large array may be one that is too large.
    let array = (!vm.heap.is_large(size)).then(|| vm.heap.allocate(class.id, size))??;
    vm.heap.set(array, layout::LENGTH, length as u32);
    Some(array)
}

pub fn new_of_component(vm: &Vm, mirror: Ref, length: usize) -> Option<Ref> {
    allocate(vm, vm.represented_by(mirror).array_class.get()?, length)
}

pub fn copy_of(vm: &Vm, original: Ref, length: usize) -> Option<Ref> {
    let copy = allocate(vm, vm.class_of(original), length)?;
    vm.heap.copy_refs(original, 0, copy, 0, length.min(vm.heap.length(original)));
    Some(copy)
}

/// `System.arraycopy`, where no element needs a check.
pub fn copy(vm: &Vm, from: Ref, from_index: usize, to: Ref, to_index: usize, count: usize) -> Option<()> {
    let heap = &vm.heap;
    let (source, target) = (heap.class_of(from), heap.class_of(to));
    let in_bounds = || from_index + count <= heap.length(from) && to_index + count <= heap.length(to);
    let is_wider = || vm.class(target).is_array() && is_assignable(vm, vm.class(source), vm.class(target));
    match heap.shape(source).kind {
        Kind::PrimitiveArray { element_shift } if source == target && in_bounds() => {
            let offset = |index: usize| layout::ELEMENTS + (index << element_shift);
            heap.copy_bytes(from, offset(from_index), to, offset(to_index), count << element_shift);
        }
        Kind::ReferenceArray if (source == target || is_wider()) && in_bounds() => {
            heap.copy_refs(from, from_index, to, to_index, count);
        }
        _ => return None,
    }
    Some(())
}

pub(super) fn fill<T: Element + TryFrom<u64>>(vm: &Vm, array: Ref, value: Bits) -> Option<()> {
    fill_range::<T>(vm, array, 0, vm.heap.length(array), value)
}

pub(super) fn fill_range<T: Element + TryFrom<u64>>(
    vm: &Vm,
    array: Ref,
    start: usize,
    end: usize,
    value: Bits,
) -> Option<()> {
    let value = T::try_from(value.0 & u64::MAX >> (64 - 8 * size_of::<T>())).ok()?;
    vm.heap.elements::<T>(array).get(start..end)?.iter().for_each(|element| element.set(value));
    Some(())
}

/// Filling with null needs neither a store check nor the barrier.
pub(super) fn clear(vm: &Vm, array: Ref, value: Nullable) -> Option<()> {
    clear_range(vm, array, 0, vm.heap.length(array), value)
}

pub(super) fn clear_range(vm: &Vm, array: Ref, start: usize, end: usize, Nullable(value): Nullable) -> Option<()> {
    value.is_null().then(|| fill_range::<u32>(vm, array, start, end, Bits(0)))?
}

/// The index of the first byte that differs.
#[inline]
pub fn first_difference(first: &[Cell<u8>], second: &[Cell<u8>]) -> Option<usize> {
    Heap::with_slices((first, second), |first, second| {
        let words = first.as_chunks::<8>().0.iter().zip(second.as_chunks::<8>().0);
        let same = 8 * words.take_while(|(a, b)| a == b).count();
        first[same..].iter().zip(&second[same..]).position(|(a, b)| a != b).map(|index| same + index)
    })
}

/// `ArraysSupport.vectorizedMismatch`, whose offsets are those of `Unsafe`. With no mismatch it gives the complement of
/// the number of elements left for the caller to compare, which here is none.
pub fn mismatch(vm: &Vm, a: Ref, a_offset: i64, b: Ref, b_offset: i64, length: usize, shift: usize) -> Option<i32> {
    let bytes = |array: Ref, offset: i64| {
        let start = usize::try_from(offset).ok()?.checked_sub(layout::ELEMENTS)?;
        vm.heap
            .view::<u8>(array, vm.heap.size_of(array).checked_sub(layout::ELEMENTS)?)
            .get(start..start + (length << shift))
    };
    Some(first_difference(bytes(a, a_offset)?, bytes(b, b_offset)?).map_or(!0, |byte| (byte >> shift) as i32))
}
