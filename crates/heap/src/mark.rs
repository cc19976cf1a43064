//! The first half of a full collection: finds the live objects and the live owners.

use crate::anchor::Anchors;
use crate::bitmap::Bitmap;
use crate::object::{Ref, space};
use crate::reference::Tracer;
use crate::shape::Shapes;
use crate::worklist::Worklist;
use crate::{Heap, Kind, OwnerId, Shape, Softs, Strength};

pub(crate) struct Marker<'a> {
    heap: &'a Heap,
    shapes: &'a Shapes,
    anchors: &'a Anchors,
    softs: Softs,
    pub bitmap: Bitmap,
    pub live_owners: Vec<bool>,
    /// The objects from the boot image that may refer to others.
    pub outward: Vec<Ref>,
    unscanned: Worklist<Ref>,
    discovered: Vec<(Ref, Strength)>,
}

impl<'a> Marker<'a> {
    pub fn new(heap: &'a Heap, shapes: &'a Shapes, anchors: &'a Anchors, softs: Softs) -> Self {
        let mut live_owners = vec![false; anchors.owners.len()];
        live_owners[OwnerId::PERMANENT.index()] = true;
        let bitmap = Bitmap::new(&heap.spaces_in_use());
        let (outward, unscanned, discovered) = (Vec::new(), Worklist::new(), Vec::new());
        Self { heap, shapes, anchors, softs, bitmap, live_owners, outward, unscanned, discovered }
    }

    #[inline(always)]
    pub fn mark(&mut self, object: Ref) {
        if !object.is_null() && self.bitmap.mark(object) {
            self.unscanned.push(object);
        }
    }

    #[inline(always)]
    pub fn mark_owner(&mut self, owner: OwnerId) {
        if !self.live_owners[owner.index()] {
            self.mark_anchors_of(owner);
        }
    }

    #[cold]
    fn mark_anchors_of(&mut self, id: OwnerId) {
        self.live_owners[id.index()] = true;
        let owner = self.anchors.owners[id.index()].as_ref().expect("a live object names a dead owner");
        owner.held.iter().for_each(|&anchor| self.mark(self.heap.anchored(anchor)));
    }

    #[inline(always)]
    fn mark_targets(&mut self, object: Ref, shape: &Shape, mut notice: impl FnMut(Ref)) {
        let heap = self.heap;
        self.shapes.for_each_slot(
            heap,
            object,
            shape,
            #[inline(always)]
            |position| {
                if let Some(target) = heap.cell::<Ref>(position).get().non_null() {
                    notice(target);
                    self.mark(target);
                }
            },
        );
    }

    pub fn scan(&mut self) {
        let (heap, shapes) = (self.heap, self.shapes);
        let image = Ref::at(space::OLD)..Ref::at(heap.spaces.image_end.get());
        while let Some(object) = self.unscanned.pop(|object| heap.memory().prefetch(object)) {
            let shape = shapes.get(heap.class_of(object));
            self.bitmap.mark_extent(object, Shapes::size_of(heap, object, shape));
            for owner in heap.owners_kept_by(object, shape) {
                if owner != OwnerId::PERMANENT {
                    self.mark_owner(owner);
                }
            }
            if image.contains(&object) {
                let mut looks_outward = matches!(shape.kind, Kind::Reference(_));
                self.mark_targets(object, shape, |target| looks_outward |= !image.contains(&target));
                self.outward.extend(looks_outward.then_some(object));
            } else {
                self.mark_targets(object, shape, |_| {});
            }
            if let Kind::Reference(strength) = shape.kind {
                let referent = heap.cell::<Ref>(heap.referent_position(object)).get();
                if strength == Strength::Soft && self.softs != Softs::Clear || heap.holds_strongly(object, strength) {
                    self.mark(referent);
                } else if !referent.is_null() {
                    self.discovered.push((object, strength));
                }
            }
        }
    }
}

impl Tracer for Marker<'_> {
    fn take_discovered(&mut self) -> Vec<(Ref, Strength)> {
        std::mem::take(&mut self.discovered)
    }

    fn is_alive(&self, object: Ref) -> bool {
        self.bitmap.is_marked(object)
    }

    fn keep(&mut self, position: usize) {
        self.mark(self.heap.cell(position).get());
        self.scan();
    }
}
