//! Leaves that build strings. They serve builders that are still Latin-1.

use std::cell::Cell;

use classfile::BasicType;
use heap::Ref;
use runtime::Vm;

use super::arrays;
use super::strings::{Bytes, copy_bytes, latin1, new_latin1};

/// The whole buffer of a builder, and how much of it is in use.
#[inline]
fn buffer(vm: &Vm, builder: Ref) -> Option<(Bytes<'_>, usize)> {
    let (heap, known) = (&vm.heap, &vm.known);
    let is_latin1 = heap.get::<u8>(builder, known.builder_coder.get()) == 0;
    let count = heap.get::<u32>(builder, known.builder_count.get()) as usize;
    is_latin1.then(|| (heap.elements(heap.get(builder, known.builder_value.get())), count))
}

/// Lengthens a builder, and gives the new part.
#[inline]
fn extend(vm: &Vm, builder: Ref, by: usize) -> Option<Bytes<'_>> {
    let (mut bytes, count) = buffer(vm, builder)?;
    if count + by > bytes.len() {
        // This is how `ensureCapacity` is specified to grow it.
        let larger = arrays::allocate(vm, vm.known.array_of(BasicType::Byte), (count + by).max(2 * bytes.len() + 2))?;
        copy_bytes(bytes, &vm.heap.elements(larger)[..bytes.len()])?;
        vm.heap.set_ref(builder, vm.known.builder_value.get(), larger);
        bytes = vm.heap.elements(larger);
    }
    vm.heap.set(builder, vm.known.builder_count.get(), (count + by) as u32);
    bytes.get(count..count + by)
}

#[inline]
fn append(vm: &Vm, builder: Ref, bytes: Bytes) -> Option<Ref> {
    copy_bytes(bytes, extend(vm, builder, bytes.len())?).map(|()| builder)
}

pub fn append_char(vm: &Vm, builder: Ref, unit: i32) -> Option<Ref> {
    let byte = u8::try_from(unit).ok()?;
    extend(vm, builder, 1)?[0].set(byte);
    Some(builder)
}

pub fn append_string(vm: &Vm, builder: Ref, string: Ref) -> Option<Ref> {
    append(vm, builder, latin1(vm, string)?)
}

pub fn append_part(vm: &Vm, builder: Ref, sequence: Ref, start: usize, end: usize) -> Option<Ref> {
    (vm.heap.class_of(sequence) == vm.known.string.id()).then_some(())?;
    append(vm, builder, latin1(vm, sequence)?.get(start..end)?)
}

fn with_digits<R>(number: impl itoa::Integer, then: impl FnOnce(Bytes) -> R) -> R {
    let (mut digits, mut cells) = (itoa::Buffer::new(), [0; 20]);
    let digits = digits.format(number).as_bytes();
    cells[..digits.len()].copy_from_slice(digits);
    then(Cell::from_mut(&mut cells[..digits.len()]).as_slice_of_cells())
}

pub fn append_number<T: itoa::Integer>(vm: &Vm, builder: Ref, number: T) -> Option<Ref> {
    with_digits(number, |digits| append(vm, builder, digits))
}

pub fn decimal<T: itoa::Integer>(vm: &Vm, number: T) -> Option<Ref> {
    with_digits(number, |digits| Some(new_latin1(vm, digits)?.0))
}

pub fn to_string(vm: &Vm, builder: Ref) -> Option<Ref> {
    // Releases differ in whether an empty result is a new string.
    let (bytes, count) = buffer(vm, builder).filter(|&(_, count)| count > 0)?;
    Some(new_latin1(vm, bytes.get(..count)?)?.0)
}
