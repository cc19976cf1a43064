//! Memory for metadata and register code, freed all at once when its classes are unloaded.
//!
//! What an arena hands out is typed `'static`, which here means "until its loader is unloaded". That rests on one rule:
//! whoever holds metadata across a collection also keeps its class alive, by a handle to an instance, the mirror or the
//! loader, or by a running frame. Metadata refers to other arenas only where the collector knows of the dependency.
//!
//! Arenas run no destructors and can be saved in a boot image, so their contents point only into arenas and class bytes.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use bumpalo::Bump;

use crate::image::Region;

#[derive(Default)]
pub struct Arena {
    bump: Bump,
    /// Stands in for `bump` while a boot image is built.
    region: Option<Rc<Region>>,
    used_bytes: Cell<usize>,
}

impl Arena {
    pub fn within(region: Option<Rc<Region>>) -> Self {
        Self { region, ..Self::default() }
    }

    /// An arena whose first `used_bytes` lie in a boot image.
    pub(crate) fn continuing(used_bytes: usize) -> Self {
        Self { used_bytes: used_bytes.into(), ..Self::default() }
    }

    /// Uninitialized memory that stays in place until the arena is dropped.
    pub fn allocate(&self, layout: Layout) -> NonNull<u8> {
        self.used_bytes.set(self.used_bytes.get() + layout.size());
        self.region.as_ref().map_or_else(|| self.bump.alloc_layout(layout), |region| region.allocate(layout))
    }

    pub fn used_bytes(&self) -> usize {
        self.used_bytes.get()
    }

    pub fn keep<T>(&self, value: T) -> &'static T {
        &self.keep_all([value])[0]
    }

    pub fn keep_all<T>(&self, values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> &'static [T] {
        const { assert!(!std::mem::needs_drop::<T>(), "arenas run no destructors") };
        let values = values.into_iter();
        let room = values.len();
        let start =
            self.allocate(Layout::array::<T>(room).expect("a table of a class file fits in memory")).cast::<T>();
        let mut written = 0;
        for value in values.take(room) {
            // SAFETY: there is room for `room` values.
            unsafe { start.add(written).write(value) };
            written += 1;
        }
        // SAFETY: that many values were written. The lifetime is the rule in the module's documentation.
        unsafe { std::slice::from_raw_parts(start.as_ptr(), written) }
    }

    pub fn copy<T: Copy>(&self, values: &[T]) -> &'static [T] {
        let start = self.allocate(Layout::for_value(values)).cast::<T>();
        // SAFETY: the new memory has the layout of `values`. The lifetime is as in `keep_all`.
        unsafe {
            start.as_ptr().copy_from_nonoverlapping(values.as_ptr(), values.len());
            std::slice::from_raw_parts(start.as_ptr(), values.len())
        }
    }
}

impl heap::Keep for Arena {
    fn copy<T: Copy>(&self, values: &[T]) -> &'static [T] {
        Arena::copy(self, values)
    }
}
