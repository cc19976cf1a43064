//! Saving a VM for a boot image, and taking one over.
//!
//! In the VM that builds an image, every arena allocates from one [`Region`]. Later runs map that region at the same
//! address, so classes, resolved pools and register code are used exactly as they were, pointers and all.

use std::alloc::Layout;
use std::cell::Cell;
use std::io;
use std::os::fd::BorrowedFd;
use std::ptr::NonNull;
use std::rc::Rc;

use heap::{Anchor, Keep, OwnerId, SavedHeap};

use crate::arena::Arena;
use crate::known::Known;
use crate::mapping::Mapping;
use crate::{ClassRef, LoaderData, LoaderId, Vm};

/// Memory at a fixed address, handed out from the bottom up.
pub struct Region {
    mapping: Mapping,
    used_bytes: Cell<usize>,
}

impl Region {
    pub fn new(mapping: Mapping) -> Self {
        Self { mapping, used_bytes: Cell::new(0) }
    }

    pub(crate) fn allocate(&self, layout: Layout) -> NonNull<u8> {
        let start = self.used_bytes.get().next_multiple_of(layout.align());
        assert!(start + layout.size() <= self.mapping.bytes().len(), "the boot image has outgrown its region");
        self.used_bytes.set(start + layout.size());
        // SAFETY: that is within the mapping.
        unsafe { self.mapping.bytes().cast::<u8>().add(start) }
    }

    pub fn in_use(&self) -> NonNull<[u8]> {
        NonNull::slice_from_raw_parts(self.mapping.bytes().cast(), self.used_bytes.get())
    }
}

#[derive(Clone, Copy)]
struct SavedLoader {
    id: LoaderId,
    owner: OwnerId,
    object: Option<Anchor>,
    metadata_bytes: usize,
    classes: &'static [ClassRef],
    dictionary: &'static [(u64, ClassRef)],
}

/// The tables of a [`Vm`] that has no threads. What later crates keep in extensions, they save themselves.
pub struct SavedVm {
    heap: SavedHeap,
    known: Known,
    classes: &'static [Option<ClassRef>],
    loaders: &'static [Option<SavedLoader>],
    interned: &'static [(u32, Anchor)],
    hash_state: u32,
}

impl LoaderData {
    fn save(&self, image: &Arena) -> SavedLoader {
        SavedLoader {
            id: self.id,
            owner: self.owner,
            object: self.object,
            metadata_bytes: self.arena.used_bytes(),
            classes: image.copy(&self.classes.borrow()),
            dictionary: image.list(self.dictionary.borrow().iter().copied()),
        }
    }
}

impl SavedLoader {
    fn restore(&self) -> Rc<LoaderData> {
        let mut dictionary = hashbrown::HashTable::with_capacity(self.dictionary.len());
        self.dictionary.iter().for_each(|&entry| _ = dictionary.insert_unique(entry.0, entry, |it| it.0));
        Rc::new(LoaderData {
            id: self.id,
            owner: self.owner,
            object: self.object,
            arena: Arena::continuing(self.metadata_bytes),
            classes: self.classes.to_vec().into(),
            dictionary: dictionary.into(),
        })
    }
}

impl Vm {
    /// Makes this new VM keep all its metadata in `region`.
    pub fn allocate_from(&mut self, region: Rc<Region>) {
        self.region = Some(region);
        self.loaders.take();
        self.add_loader(OwnerId::PERMANENT, None);
    }

    pub fn region(&self) -> Option<&Rc<Region>> {
        self.region.as_ref()
    }

    pub fn save(&self, image: &Arena) -> SavedVm {
        assert!(self.scheduler.threads().is_empty(), "threads are not saved");
        SavedVm {
            interned: self.interned.save(&self.heap, image),
            heap: self.heap.save(image),
            known: self.known.clone(),
            classes: image.copy(&self.classes.borrow()),
            loaders: image.list(self.loaders.borrow().iter().map(|it| it.as_ref().map(|loader| loader.save(image)))),
            hash_state: self.hash_state.get(),
        }
    }

    /// Makes this new VM into the saved one, and gives it `mapping`, in which `saved` lies.
    ///
    /// # Safety
    /// As for [`heap::Heap::restore`]. All that the saved metadata points to must be mapped where it was.
    pub unsafe fn restore(
        &mut self,
        saved: &SavedVm,
        mapping: Mapping,
        file: BorrowedFd,
        heap_offsets: [u64; heap::PARTS],
    ) -> io::Result<()> {
        self.image = Some(mapping);
        // SAFETY: the caller vouches for the file.
        unsafe { self.heap.restore(&saved.heap, file, heap_offsets)? };
        self.known = saved.known.clone();
        self.classes.replace(saved.classes.to_vec());
        self.loaders.replace(saved.loaders.iter().map(|it| it.as_ref().map(SavedLoader::restore)).collect());
        let vacant = (0..).zip(saved.loaders).filter(|(_, loader)| loader.is_none());
        self.vacant_loaders.replace(vacant.map(|(id, _)| LoaderId(id)).collect());
        self.interned.restore(saved.interned);
        self.hash_state.set(saved.hash_state);
        Ok(())
    }
}
