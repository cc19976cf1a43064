//! Leaves of `String`. Most serve Latin-1 strings only, and leave UTF-16 ones to the JDK.

use std::cell::Cell;

use classfile::BasicType;
use heap::{Heap, Ref};
use runtime::Vm;

use super::{Nullable, arrays};

pub type Bytes<'a> = &'a [Cell<u8>];

/// The bytes of a string, and whether they are Latin-1.
#[inline]
fn contents(vm: &Vm, string: Ref) -> (Bytes<'_>, bool) {
    let (heap, known) = (&vm.heap, &vm.known);
    (heap.elements(heap.get(string, known.string_value.get())), heap.get::<u8>(string, known.string_coder.get()) == 0)
}

#[inline]
pub fn latin1(vm: &Vm, string: Ref) -> Option<Bytes<'_>> {
    let (bytes, is_latin1) = contents(vm, string);
    is_latin1.then_some(bytes)
}

#[inline]
pub fn copy_bytes(from: Bytes, to: Bytes) -> Option<()> {
    Heap::with_source_and_target((from, to), |from, to| to.copy_from_slice(from))
}

/// A new Latin-1 string, and its bytes.
#[inline]
pub fn new_latin1<'a>(vm: &'a Vm, bytes: Bytes) -> Option<(Ref, Bytes<'a>)> {
    let (value, class) =
        (arrays::allocate(vm, vm.known.array_of(BasicType::Byte), bytes.len())?, vm.known.string.get());
    let string = vm.heap.allocate(class.id, class.instance_size())?;
    vm.heap.set_ref(string, vm.known.string_value.get(), value);
    copy_bytes(bytes, vm.heap.elements(value))?;
    Some((string, vm.heap.elements(value)))
}

pub(super) fn equals(vm: &Vm, string: Ref, Nullable(other): Nullable) -> Option<bool> {
    if string == other || vm.heap.class_of(other) != vm.heap.class_of(string) {
        return Some(string == other);
    }
    let ((bytes, coder), (other_bytes, other_coder)) = (contents(vm, string), contents(vm, other));
    Some(coder == other_coder && Heap::with_slices((bytes, other_bytes), |a, b| a == b))
}

pub fn compare(vm: &Vm, string: Ref, other: Ref) -> Option<i32> {
    let (a, b) = (latin1(vm, string)?, latin1(vm, other)?);
    let difference = arrays::first_difference(a, b).map(|index| i32::from(a[index].get()) - i32::from(b[index].get()));
    Some(difference.unwrap_or(a.len() as i32 - b.len() as i32))
}

pub fn starts_with(vm: &Vm, string: Ref, prefix: Ref, offset: usize) -> Option<bool> {
    Some(Heap::with_slices((latin1(vm, string)?.get(offset..)?, latin1(vm, prefix)?), |rest, prefix| {
        rest.starts_with(prefix)
    }))
}

fn position(found: Option<usize>, start: usize) -> Option<i32> {
    Some(found.map_or(-1, |index| (start + index) as i32))
}

pub fn index_of_char(vm: &Vm, string: Ref, unit: i32, start: usize) -> Option<i32> {
    let (rest, byte) = (latin1(vm, string)?.get(start..)?, u8::try_from(unit).ok()?);
    position(Heap::with_slices((rest, rest), |rest, _| memchr::memchr(byte, rest)), start)
}

pub fn last_index_of_char(vm: &Vm, string: Ref, unit: i32, last: usize) -> Option<i32> {
    let (bytes, byte) = (latin1(vm, string)?, u8::try_from(unit).ok()?);
    let before = &bytes[..bytes.len().min(last + 1)];
    position(Heap::with_slices((before, before), |before, _| memchr::memrchr(byte, before)), 0)
}

pub fn index_of(vm: &Vm, string: Ref, part: Ref, start: usize) -> Option<i32> {
    position(Heap::with_slices((latin1(vm, string)?.get(start..)?, latin1(vm, part)?), memchr::memmem::find), start)
}

pub fn substring(vm: &Vm, string: Ref, start: usize, end: usize) -> Option<Ref> {
    let bytes = latin1(vm, string)?;
    match bytes.get(start..end)? {
        whole if whole.len() == bytes.len() => Some(string),
        // The JDK gives its one empty string.
        [] => None,
        part => Some(new_latin1(vm, part)?.0),
    }
}

pub fn replace(vm: &Vm, string: Ref, old: i32, new: i32) -> Option<Ref> {
    let (bytes, old, new) = (latin1(vm, string)?, u8::try_from(old).ok()?, u8::try_from(new).ok()?);
    if old == new || !Heap::with_slices((bytes, bytes), |bytes, _| bytes.contains(&old)) {
        return Some(string);
    }
    let (replaced, bytes) = new_latin1(vm, bytes)?;
    bytes.iter().for_each(|byte| byte.set(if byte.get() == old { new } else { byte.get() }));
    Some(replaced)
}
