//! Anchors: slots at fixed places in the heap, through which metadata refers to objects.
//!
//! An *owner* stands for a group of classes that unload together. It is alive while one of its instances, mirrors or
//! its loader is reachable, or one of its methods is running; and while it is alive, so are the anchors that it holds.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::object::{Ref, space};
use crate::{Heap, Keep};

/// The position of a slot that the collector keeps up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Anchor(NonZeroU32);

impl Anchor {
    /// The offset of the slot from the heap's base.
    #[inline]
    pub fn position(self) -> usize {
        self.0.get() as usize
    }

    fn from_index(index: usize) -> Self {
        let position = space::ANCHORS + index * size_of::<Ref>();
        assert!(position < space::OLD, "out of anchors");
        Self(NonZeroU32::new(position as u32).expect("anchors lie above the young generation"))
    }

    fn index(self) -> usize {
        (self.position() - space::ANCHORS) / size_of::<Ref>()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct OwnerId(pub u32);

impl OwnerId {
    /// The owner that never dies.
    pub const PERMANENT: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How an anchor holds its object. Only a full collection clears a weak one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// A root, until it is released.
    Strong,
    /// Weak, until it is released.
    Weak,
    /// Strong while the owner lives, and released with it.
    By(OwnerId),
    /// Weak, and released with the owner.
    WeakBy(OwnerId),
}

#[derive(Default)]
pub(crate) struct Owner {
    pub held: Vec<Anchor>,
    watched: Vec<Anchor>,
}

pub(crate) struct Anchors {
    is_root: Vec<bool>,
    vacant: Vec<Anchor>,
    pub owners: Vec<Option<Owner>>,
    vacant_owners: Vec<OwnerId>,
}

impl Default for Anchors {
    fn default() -> Self {
        Self { is_root: Vec::new(), vacant: Vec::new(), owners: vec![None], vacant_owners: Vec::new() }
    }
}

impl Anchors {
    /// The positions of all anchors. Vacant ones hold null.
    pub fn span(&self) -> Range<usize> {
        space::ANCHORS..space::ANCHORS + self.is_root.len() * size_of::<Ref>()
    }

    pub fn roots(&self) -> impl Iterator<Item = Anchor> {
        self.is_root.iter().enumerate().filter(|&(_, &is_root)| is_root).map(|(index, _)| Anchor::from_index(index))
    }

    fn owner(&mut self, id: OwnerId) -> &mut Owner {
        self.owners[id.index()].as_mut().expect("the owner is alive")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SavedAnchors {
    is_root: &'static [bool],
    vacant: &'static [Anchor],
    /// What each owner holds, and what it watches.
    owners: &'static [Option<[&'static [Anchor]; 2]>],
    vacant_owners: &'static [OwnerId],
}

impl Anchors {
    pub fn save(&self, image: &impl Keep) -> SavedAnchors {
        let save = |owner: &Owner| [image.copy(&owner.held), image.copy(&owner.watched)];
        SavedAnchors {
            is_root: image.copy(&self.is_root),
            vacant: image.copy(&self.vacant),
            owners: image.list(self.owners.iter().map(|owner| owner.as_ref().map(save))),
            vacant_owners: image.copy(&self.vacant_owners),
        }
    }
}

impl SavedAnchors {
    pub fn restore(&self) -> Anchors {
        let restore = |[held, watched]: [&[Anchor]; 2]| Owner { held: held.into(), watched: watched.into() };
        Anchors {
            is_root: self.is_root.into(),
            vacant: self.vacant.into(),
            owners: self.owners.iter().map(|owner| owner.map(restore)).collect(),
            vacant_owners: self.vacant_owners.into(),
        }
    }
}

impl Heap {
    pub fn anchor(&self, object: Ref, hold: Hold) -> Anchor {
        let mut anchors = self.anchors.borrow_mut();
        let anchor = anchors.vacant.pop().unwrap_or_else(|| {
            anchors.is_root.push(false);
            Anchor::from_index(anchors.is_root.len() - 1)
        });
        match hold {
            Hold::Strong | Hold::By(OwnerId::PERMANENT) => anchors.is_root[anchor.index()] = true,
            Hold::Weak | Hold::WeakBy(OwnerId::PERMANENT) => {}
            Hold::By(owner) => anchors.owner(owner).held.push(anchor),
            Hold::WeakBy(owner) => anchors.owner(owner).watched.push(anchor),
        }
        self.set_anchored(anchor, object);
        anchor
    }

    /// Turns a [`Hold::Weak`] into a [`Hold::Strong`].
    pub fn make_strong(&self, anchor: Anchor) {
        self.anchors.borrow_mut().is_root[anchor.index()] = true;
    }

    /// Gives back an anchor that has no owner.
    pub fn release(&self, anchor: Anchor) {
        let mut anchors = self.anchors.borrow_mut();
        self.set_anchored(anchor, Ref::NULL);
        anchors.is_root[anchor.index()] = false;
        anchors.vacant.push(anchor);
    }

    #[inline]
    pub fn anchored(&self, anchor: Anchor) -> Ref {
        self.cell(anchor.position()).get()
    }

    #[inline]
    pub fn set_anchored(&self, anchor: Anchor, object: Ref) {
        self.store(anchor.position(), object);
    }

    /// The caller must make the new owner reachable before the next full collection.
    pub fn add_owner(&self) -> OwnerId {
        let mut anchors = self.anchors.borrow_mut();
        let id = anchors.vacant_owners.pop().unwrap_or_else(|| {
            anchors.owners.push(None);
            OwnerId(anchors.owners.len() as u32 - 1)
        });
        anchors.owners[id.index()] = Some(Owner::default());
        id
    }

    /// The anchors that `owner` holds strongly. Those of the permanent owner are the roots.
    pub fn anchors_held_by(&self, owner: OwnerId) -> Vec<Anchor> {
        let anchors = self.anchors.borrow();
        anchors.owners[owner.index()].as_ref().map_or_else(|| anchors.roots().collect(), |owner| owner.held.clone())
    }

    pub(crate) fn remove_owner(&self, id: OwnerId) {
        let owner = self.anchors.borrow_mut().owners[id.index()].take().expect("the owner is alive");
        owner.held.into_iter().chain(owner.watched).for_each(|anchor| self.release(anchor));
        self.anchors.borrow_mut().vacant_owners.push(id);
    }
}
