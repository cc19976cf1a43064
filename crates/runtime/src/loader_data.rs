//! What the VM keeps for one class loader, or for one hidden class that can unload before its loader.

use std::cell::RefCell;

use hashbrown::HashTable;
use heap::{Anchor, Hold, OwnerId};

use crate::arena::Arena;
use crate::{ClassRef, Handle, Thread};

/// Names a [`LoaderData`]. The id of an unloaded one is given out again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoaderId(pub u32);

impl LoaderId {
    pub const BOOT: Self = Self(0);
}

pub struct LoaderData {
    pub id: LoaderId,
    /// [`OwnerId::PERMANENT`] for the built-in loaders.
    pub owner: OwnerId,
    /// Holds the `ClassLoader`. `None` for the bootstrap loader and its hidden classes.
    pub object: Option<Anchor>,
    pub arena: Arena,
    /// The classes whose home this is, array classes included, in the order in which they were made.
    pub classes: RefCell<Vec<ClassRef>>,
    /// The classes of which this is an initiating loader (JVMS 5.3), each with its [`crate::class::name_hash`].
    pub dictionary: RefCell<HashTable<(u64, ClassRef)>>,
}

impl LoaderData {
    pub fn can_unload(&self) -> bool {
        self.owner != OwnerId::PERMANENT
    }

    /// The `ClassLoader`, or null for the bootstrap loader.
    pub fn object(&self, t: &Thread) -> Option<Handle> {
        t.anchored(self.object?)
    }

    /// Keeps `object` alive for as long as this loader is.
    pub fn hold(&self, t: &Thread, object: Option<Handle>) -> Anchor {
        t.heap().anchor(t.raw(object), Hold::By(self.owner))
    }
}
