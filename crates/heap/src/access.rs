//! Checked access to fields and elements. A wrong offset can damage Java objects, but not the host's memory.

use std::cell::Cell;

use crate::Heap;
use crate::object::{ClassId, Ref, layout, space};

/// A value that fields and arrays hold.
///
/// # Safety
/// Every bit pattern must be a valid value, and the type must have no padding.
pub unsafe trait Element: Copy + Default + Send + Sync + 'static {}

macro_rules! elements {
    ($($type:ty)*) => { $(
        // SAFETY: a number, or a transparent wrapper of one.
        unsafe impl Element for $type {}
    )* };
}
elements!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64 Ref ClassId);

impl Heap {
    #[inline]
    pub(crate) fn cell<T: Element>(&self, position: usize) -> &Cell<T> {
        &self.reservation.cells(position, 1)[0]
    }

    #[inline]
    pub fn get<T: Element>(&self, object: Ref, offset: usize) -> T {
        self.cell(object.position() + offset).get()
    }

    /// Stores a primitive. References need [`Self::set_ref`].
    #[inline]
    pub fn set<T: Element>(&self, object: Ref, offset: usize, value: T) {
        self.cell(object.position() + offset).set(value);
    }

    #[inline]
    pub fn set_ref(&self, object: Ref, offset: usize, value: Ref) {
        self.store(object.position() + offset, value);
    }

    /// Stores into the reference slot at `position`, with the write barrier.
    #[inline]
    pub(crate) fn store(&self, position: usize, value: Ref) {
        self.cell(position).set(value);
        if position >= space::YOUNG_END && value.is_young() {
            self.reservation.remember(position);
        }
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassId {
        self.get(object, layout::CLASS)
    }

    /// The header word with the lock bits and the identity hash.
    #[inline]
    pub fn status(&self, object: Ref) -> &Cell<u32> {
        self.cell(object.position() + layout::STATUS)
    }

    #[inline]
    pub fn length(&self, array: Ref) -> usize {
        self.get::<u32>(array, layout::LENGTH) as usize
    }

    /// The bytes of `array` seen as `count` elements, as strings see their byte arrays as UTF-16.
    #[inline]
    pub fn view<T: Element>(&self, array: Ref, count: usize) -> &[Cell<T>] {
        self.reservation.cells(array.position() + layout::ELEMENTS, count)
    }

    /// The elements of an array of `T`. Storing references through this skips the barrier.
    #[inline]
    pub fn elements<T: Element>(&self, array: Ref) -> &[Cell<T>] {
        self.view(array, self.length(array))
    }

    /// Lends two runs of cells as plain slices. Being `Send`, `read` cannot have captured anything that reaches the heap.
    #[inline]
    pub fn with_slices<T: Element, U: Element, R>(
        (first, second): (&[Cell<T>], &[Cell<U>]),
        read: impl FnOnce(&[T], &[U]) -> R + Send,
    ) -> R {
        // SAFETY: a cell has the layout of its value, and nothing can write to these until `read` returns.
        let slices =
            unsafe { (&*(std::ptr::from_ref(first) as *const [T]), &*(std::ptr::from_ref(second) as *const [U])) };
        read(slices.0, slices.1)
    }

    /// Lends a source to read and a target to write. Returns `None` if they overlap.
    #[inline]
    pub fn with_source_and_target<T: Element, U: Element, R>(
        (source, target): (&[Cell<T>], &[Cell<U>]),
        write: impl FnOnce(&[T], &mut [U]) -> R + Send,
    ) -> Option<R> {
        let (from, to) = (source.as_ptr_range(), target.as_ptr_range());
        if !source.is_empty() && from.start.addr() < to.end.addr() && to.start.addr() < from.end.addr() {
            return None;
        }
        // SAFETY: as in `with_slices`; cells may be written through a shared reference, and the two are disjoint.
        let slices = unsafe {
            (
                std::slice::from_raw_parts(from.start.cast::<T>(), source.len()),
                std::slice::from_raw_parts_mut(to.start.cast::<U>().cast_mut(), target.len()),
            )
        };
        Some(write(slices.0, slices.1))
    }

    /// Moves primitive data between objects, or within one.
    #[inline]
    pub fn copy_bytes(&self, from: Ref, from_offset: usize, to: Ref, to_offset: usize, bytes: usize) {
        self.reservation.copy(from.position() + from_offset, to.position() + to_offset, bytes);
    }

    /// Moves `count` elements between arrays of references, with the write barrier.
    #[inline]
    pub fn copy_refs(&self, from: Ref, from_index: usize, to: Ref, to_index: usize, count: usize) {
        let offset = |index: usize| layout::ELEMENTS + index * size_of::<Ref>();
        self.copy_bytes(from, offset(from_index), to, offset(to_index), count * size_of::<Ref>());
        if !to.is_young() {
            let start = to.position() + offset(to_index);
            self.reservation.remember_all(start..start + count * size_of::<Ref>());
        }
    }

    /// Copies all but the header of `from` into `to`, a new object of the same class and size.
    #[inline]
    pub fn copy_contents(&self, from: Ref, to: Ref) {
        self.copy_bytes(from, layout::FIELDS, to, layout::FIELDS, self.size_of(from) - layout::FIELDS);
        if !to.is_young() {
            self.for_each_reference(to, |offset, value| self.set_ref(to, offset, value));
        }
    }
}
