//! Saving a heap for a boot image, and taking one over. References are offsets, so nothing needs to be relocated.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::os::fd::BorrowedFd;

use crate::anchor::SavedAnchors;
use crate::object::{Ref, space};
use crate::shape::{SavedShapes, Shapes};
use crate::{Heap, ReferenceFields, SAVED_CLIENT_BYTES};

/// How many parts [`Heap::contents`] has.
pub const PARTS: usize = 3;

/// Memory that becomes part of a boot image, and is at the same address in every run.
pub trait Keep {
    fn copy<T: Copy>(&self, values: &[T]) -> &'static [T];

    fn list<T: Copy>(&self, values: impl IntoIterator<Item = T>) -> &'static [T] {
        self.copy(&values.into_iter().collect::<Vec<_>>())
    }
}

/// All of a heap but its [`Heap::contents`].
#[derive(Clone, Copy)]
pub struct SavedHeap {
    shapes: SavedShapes,
    anchors: SavedAnchors,
    reference_fields: ReferenceFields,
    old_top: usize,
}

impl Heap {
    /// After a full collection the anchors and the old space hold everything.
    fn lasting_spaces(&self) -> [Range<usize>; PARTS] {
        [
            space::CLIENT..space::CLIENT + SAVED_CLIENT_BYTES,
            self.anchors.borrow().span(),
            space::OLD..self.spaces.old_top.get(),
        ]
    }

    /// Nothing may have been allocated since a full collection.
    pub fn save(&self, image: &impl Keep) -> SavedHeap {
        assert!(self.spaces_in_use()[1..].iter().all(Range::is_empty), "the young generation is not saved");
        SavedHeap {
            shapes: self.shapes.borrow().save(image),
            anchors: self.anchors.borrow().save(image),
            reference_fields: self.reference_fields.get(),
            old_top: self.spaces.old_top.get(),
        }
    }

    /// The bytes that [`Self::restore`] maps.
    pub fn contents(&self) -> [Vec<u8>; PARTS] {
        self.lasting_spaces().map(|span| self.reservation.cells(span.start, span.len()).iter().map(Cell::get).collect())
    }

    /// Makes a new heap into the saved one. Its contents lie at `offsets` in `file`, padded to whole pages with zeros.
    ///
    /// # Safety
    /// The file must hold the contents that belong to `saved`, and must not change while this heap lives.
    pub unsafe fn restore(&self, saved: &SavedHeap, file: BorrowedFd, offsets: [u64; PARTS]) -> io::Result<()> {
        assert!(self.used_bytes() == 0 && saved.old_top - space::OLD <= self.max_bytes(), "the image does not fit");
        self.shapes.replace(saved.shapes.restore());
        self.anchors.replace(saved.anchors.restore());
        self.reference_fields.set(saved.reference_fields);
        self.adopt_old_space(saved.old_top);
        let mut parts = self.lasting_spaces().into_iter().zip(offsets);
        // SAFETY: the caller vouches for the file.
        parts.try_for_each(|(span, offset)| unsafe { self.reservation.map_file(span, file, offset) })
    }

    /// The objects in the old space, which must have no gaps: see [`crate::Softs`].
    pub fn old_objects(&self) -> impl Iterator<Item = Ref> {
        let after = |&position: &usize| {
            let object = Ref::at(position);
            Some(position + Shapes::size_of(self, object, &self.shape(self.class_of(object))))
        };
        let in_use = |position: &usize| *position < self.spaces.old_top.get();
        std::iter::successors(Some(space::OLD).filter(in_use), move |it| after(it).filter(in_use)).map(Ref::at)
    }
}
