//! What the collector knows of a class: how large its instances are, and where they hold references.

use std::collections::BTreeMap;

use crate::object::{ClassId, Ref, layout};
use crate::{Heap, Keep, OwnerId, Strength};

const SLOT: usize = size_of::<Ref>();
/// References at lower offsets are described by a mask.
const NEAR_BYTES: usize = 64 * SLOT;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// The id is not in use.
    #[default]
    Vacant,
    Instance,
    /// A `java.lang.ref.Reference`, whose referent is not among the shape's references.
    Reference(Strength),
    /// A class loader, which keeps the owner that it names alive.
    Loader,
    /// A `java.lang.Class`, which keeps the owner that it names alive, and is followed by static fields.
    Mirror,
    PrimitiveArray {
        element_shift: u8,
    },
    ReferenceArray,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub kind: Kind,
    /// The size of an instance in bytes, a whole number of granules. For a mirror, where its statics start.
    pub size: u32,
    /// What each instance keeps alive.
    pub owner: OwnerId,
    near_refs: u64,
    has_far_refs: bool,
}

#[derive(Default)]
pub(crate) struct Shapes {
    by_id: Vec<Shape>,
    far_refs: BTreeMap<ClassId, Box<[u32]>>,
    vacant: Vec<ClassId>,
}

#[derive(Clone, Copy)]
pub(crate) struct SavedShapes {
    by_id: &'static [Shape],
    far_refs: &'static [(ClassId, &'static [u32])],
    vacant: &'static [ClassId],
}

impl SavedShapes {
    pub fn restore(&self) -> Shapes {
        let far_refs = self.far_refs.iter().map(|&(class, offsets)| (class, offsets.into())).collect();
        Shapes { by_id: self.by_id.into(), far_refs, vacant: self.vacant.into() }
    }
}

impl Shapes {
    pub fn save(&self, image: &impl Keep) -> SavedShapes {
        let far_refs = image.list(self.far_refs.iter().map(|(&class, offsets)| (class, image.copy(offsets))));
        SavedShapes { by_id: image.copy(&self.by_id), far_refs, vacant: image.copy(&self.vacant) }
    }

    #[inline]
    pub fn get(&self, class: ClassId) -> &Shape {
        &self.by_id[class.index()]
    }

    pub fn is_in_use(&self, class: ClassId) -> bool {
        self.by_id.get(class.index()).is_some_and(|shape| shape.kind != Kind::Vacant)
    }

    #[inline(always)]
    pub fn size_of(heap: &Heap, object: Ref, shape: &Shape) -> usize {
        match shape.kind {
            Kind::PrimitiveArray { element_shift } => layout::array_size(heap.length(object), element_shift),
            Kind::ReferenceArray => layout::array_size(heap.length(object), SLOT.ilog2() as u8),
            Kind::Mirror => heap.get::<u32>(object, layout::MIRROR_SIZE) as usize,
            _ => shape.size as usize,
        }
    }

    /// Visits the position of each strong reference slot of `object`.
    #[inline(always)]
    pub fn for_each_slot(&self, heap: &Heap, object: Ref, shape: &Shape, mut visit: impl FnMut(usize)) {
        let start = object.position();
        let mut near = shape.near_refs;
        while near != 0 {
            visit(start + near.trailing_zeros() as usize * SLOT);
            near &= near - 1;
        }
        if shape.has_far_refs {
            self.far_refs[&heap.class_of(object)].iter().for_each(|&offset| visit(start + offset as usize));
        }
        let (first, count) = match shape.kind {
            Kind::ReferenceArray => (layout::ELEMENTS, heap.length(object)),
            Kind::Mirror => (shape.size as usize, heap.get::<u32>(object, layout::MIRROR_STATIC_REFS) as usize),
            _ => return,
        };
        (0..count).for_each(|index| visit(start + first + index * SLOT));
    }
}

impl Heap {
    /// Gives out a class id for objects of `size` bytes with strong references at `reference_offsets`.
    pub fn add_shape(
        &self,
        kind: Kind,
        size: u32,
        reference_offsets: impl IntoIterator<Item = u32>,
        owner: OwnerId,
    ) -> ClassId {
        let mut shapes = self.shapes.borrow_mut();
        let mut shape = Shape { kind, size, owner, ..Shape::default() };
        let mut far = Vec::new();
        for offset in reference_offsets {
            if (offset as usize) < NEAR_BYTES {
                shape.near_refs |= 1 << (offset as usize / SLOT)
            } else {
                far.push(offset)
            }
        }
        let id = shapes.vacant.pop().unwrap_or_else(|| {
            let id = shapes.by_id.len().max(1);
            shapes.by_id.resize(id + 1, Shape::default());
            ClassId(id as u32)
        });
        if !far.is_empty() {
            shape.has_far_refs = true;
            shapes.far_refs.insert(id, far.into());
        }
        shapes.by_id[id.index()] = shape;
        id
    }

    /// Takes back the id of a class that has no instances left.
    pub fn remove_shape(&self, class: ClassId) {
        let mut shapes = self.shapes.borrow_mut();
        shapes.by_id[class.index()] = Shape::default();
        shapes.far_refs.remove(&class);
        shapes.vacant.push(class);
    }

    #[inline]
    pub fn shape(&self, class: ClassId) -> Shape {
        *self.shapes.borrow().get(class)
    }

    #[inline]
    pub fn size_of(&self, object: Ref) -> usize {
        Shapes::size_of(self, object, &self.shape(self.class_of(object)))
    }

    /// Visits the offset and value of each non-null reference in `object`, a `Reference`'s referent included.
    pub fn for_each_reference(&self, object: Ref, mut visit: impl FnMut(usize, Ref)) {
        let shapes = self.shapes.borrow();
        self.for_each_slot_and_referent(&shapes, object, |position| {
            if let Some(value) = self.cell::<Ref>(position).get().non_null() {
                visit(position - object.position(), value);
            }
        });
    }

    #[inline(always)]
    pub(crate) fn for_each_slot_and_referent(&self, shapes: &Shapes, object: Ref, mut visit: impl FnMut(usize)) {
        let shape = shapes.get(self.class_of(object));
        shapes.for_each_slot(self, object, shape, &mut visit);
        if let Kind::Reference(_) = shape.kind {
            visit(self.referent_position(object));
        }
    }

    /// The owners that `object` keeps alive: that of its class, and the one that a loader or a mirror stands for.
    #[inline]
    pub fn owners_kept_by(&self, object: Ref, shape: &Shape) -> [OwnerId; 2] {
        let named = matches!(shape.kind, Kind::Loader | Kind::Mirror).then(|| OwnerId(self.get(object, layout::OWNER)));
        [shape.owner, named.unwrap_or_default()]
    }
}
