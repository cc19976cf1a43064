//! Leaves that scan, convert and hash runs of characters.

use std::cell::Cell;

use heap::{Element, Heap, Ref};
use runtime::Vm;

use super::arrays::span;

pub fn count_ascii(vm: &Vm, array: Ref, start: usize, count: usize) -> Option<usize> {
    let bytes = span::<u8>(vm, array, start, count)?;
    Some(Heap::with_slices((bytes, bytes), |bytes, _| {
        let whole: usize = bytes.chunks(64).take_while(|chunk| chunk.is_ascii()).map(<[u8]>::len).sum();
        whole + bytes[whole..].iter().take_while(|byte| byte.is_ascii()).count()
    }))
}

pub fn has_non_ascii(vm: &Vm, array: Ref, start: usize, count: usize) -> Option<bool> {
    Some(count_ascii(vm, array, start, count)? != count)
}

/// Copies Latin-1 bytes to UTF-16 units, in an array whose elements take `ELEMENT_BYTES`.
pub fn widen<const ELEMENT_BYTES: usize>(
    vm: &Vm,
    from: Ref,
    from_start: usize,
    to: Ref,
    to_start: usize,
    count: usize,
) -> Option<()> {
    let units = vm.heap.view::<u16>(to, vm.heap.length(to) * ELEMENT_BYTES / 2).get(to_start..to_start + count)?;
    Heap::with_source_and_target((span::<u8>(vm, from, from_start, count)?, units), |bytes, units| {
        units.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = byte.into());
    })
}

/// Copies `char`s to bytes and gives their number, if none is above `MAX`. Releases differ in what they give otherwise.
pub fn narrow<const MAX: u16>(
    vm: &Vm,
    from: Ref,
    from_start: usize,
    to: Ref,
    to_start: usize,
    count: usize,
) -> Option<usize> {
    let spans = (span::<u16>(vm, from, from_start, count)?, span::<u8>(vm, to, to_start, count)?);
    Heap::with_source_and_target(spans, |units, bytes| {
        let fits = units.iter().fold(0, |all, unit| all | unit) <= MAX;
        fits.then(|| bytes.iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8)).map(|()| count)
    })?
}

/// The hash of `String` and `Arrays`. Four elements a step shorten the chain of multiplications.
fn hash<T: Element + Into<i32>>(initial: i32, elements: &[Cell<T>]) -> i32 {
    let add = |hash: i32, element: &Cell<T>| hash.wrapping_mul(31).wrapping_add(element.get().into());
    let (fours, rest) = elements.as_chunks::<4>();
    let add_four =
        |hash: i32, four: &[Cell<T>; 4]| hash.wrapping_mul(31i32.pow(4)).wrapping_add(four.iter().fold(0, add));
    rest.iter().fold(fours.iter().fold(initial, add_four), add)
}

pub fn hash_latin1(vm: &Vm, bytes: Ref) -> Option<i32> {
    Some(hash::<u8>(0, vm.heap.elements(bytes)))
}

pub fn hash_utf16(vm: &Vm, bytes: Ref) -> Option<i32> {
    Some(hash::<u16>(0, vm.heap.view(bytes, vm.heap.length(bytes) / 2)))
}

/// `ArraysSupport.vectorizedHashCode`. The type codes are those of `newarray`, but `boolean` means unsigned bytes.
pub fn hash_range(vm: &Vm, array: Ref, start: usize, count: usize, initial: i32, type_code: i32) -> Option<i32> {
    match type_code {
        4 => Some(hash::<u8>(initial, span(vm, array, start, count)?)),
        5 => {
            let is_chars = vm.class_of(array) == vm.known.array_of(classfile::BasicType::Char);
            let units = vm.heap.view(array, vm.heap.length(array) / if is_chars { 1 } else { 2 });
            Some(hash::<u16>(initial, units.get(start..start + count)?))
        }
        8 => Some(hash::<i8>(initial, span(vm, array, start, count)?)),
        9 => Some(hash::<i16>(initial, span(vm, array, start, count)?)),
        10 => Some(hash::<i32>(initial, span(vm, array, start, count)?)),
        _ => None,
    }
}
