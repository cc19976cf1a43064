//! The young collection: copies what is alive in eden to a survivor space, and earlier survivors to the old space.

use std::ops::Range;

use crate::object::{ClassId, Ref, layout, space};
use crate::reference::Tracer;
use crate::shape::Shapes;
use crate::{Heap, Kind, Root, Strength};

struct Scavenge<'a> {
    heap: &'a Heap,
    shapes: &'a Shapes,
    /// The free part of the survivor space that is being filled, and where that space starts.
    survivors: Range<usize>,
    survivors_start: usize,
    old_top: usize,
    /// Copies whose fields still point into the spaces being emptied.
    unscanned: Vec<Ref>,
    discovered: Vec<(Ref, Strength)>,
}

impl Heap {
    /// Collects the young generation. Returns the `Reference` objects to enqueue.
    pub fn collect_young(&self, roots: &[Root]) -> Vec<Ref> {
        let spaces = &self.spaces;
        let [old, eden, earlier] = self.spaces_in_use();
        let start = space::SURVIVORS[usize::from(earlier.start == space::SURVIVORS[0])];
        let room = if spaces.promote_at_once.get() { 0 } else { (eden.len() / 3).min(space::SURVIVOR_BYTES) };
        let shapes = self.shapes.borrow();
        let mut scavenge = Scavenge {
            heap: self,
            shapes: &shapes,
            survivors: start..start + room,
            survivors_start: start,
            old_top: old.end,
            unscanned: Vec::new(),
            discovered: Vec::new(),
        };
        for root in roots {
            root.set(scavenge.evacuate(root.get()));
        }
        for span in [self.anchors.borrow().span(), old.clone()] {
            self.reservation.drain_remembered(span, |position| scavenge.keep(position));
        }
        scavenge.scan();
        let pending = self.process_references(&mut scavenge);

        let promoted = scavenge.old_top - old.end;
        spaces.old_top.set(scavenge.old_top);
        spaces.survivors.set((start, scavenge.survivors.start));
        spaces.promote_at_once.set(promoted > eden.len() / 4);
        if promoted + (scavenge.survivors.start - start) > spaces.wanted_eden_bytes.get() / 8 {
            spaces.wanted_eden_bytes.set((spaces.wanted_eden_bytes.get() * 2).min(space::MAX_EDEN_BYTES));
        }
        self.reset_eden();
        pending
    }
}

impl Scavenge<'_> {
    #[inline(always)]
    fn must_move(&self, object: Ref) -> bool {
        object.is_young() && object.position().wrapping_sub(self.survivors_start) >= space::SURVIVOR_BYTES
    }

    /// Returns where `object` is after this collection, copying it if this is the first visit.
    #[inline(always)]
    fn evacuate(&mut self, object: Ref) -> Ref {
        if !self.must_move(object) {
            return object;
        }
        let heap = self.heap;
        let class = heap.class_of(object);
        if class == ClassId::NONE {
            return heap.get(object, layout::STATUS);
        }
        let shape = self.shapes.get(class);
        let size = Shapes::size_of(heap, object, shape);
        let stays_young = object.position() < space::SURVIVORS[0] && size <= self.survivors.len();
        let top = if stays_young { &mut self.survivors.start } else { &mut self.old_top };
        let copy = Ref::at(*top);
        *top += size;
        // Most objects are small, and a copy of fixed size needs no call. It overruns only into free space.
        heap.reservation.copy(object.position(), copy.position(), 32);
        if size > 32 {
            heap.reservation.copy(object.position(), copy.position(), size);
        }
        heap.set(object, layout::CLASS, ClassId::NONE);
        heap.set(object, layout::STATUS, copy);
        if !matches!(shape.kind, Kind::PrimitiveArray { .. }) {
            self.unscanned.push(copy);
        }
        copy
    }

    #[inline(always)]
    fn update(&mut self, position: usize) {
        let object = self.heap.cell::<Ref>(position).get();
        if object.is_young() {
            self.heap.store(position, self.evacuate(object));
        }
    }

    fn scan(&mut self) {
        let (heap, shapes) = (self.heap, self.shapes);
        while let Some(object) = self.unscanned.pop() {
            let shape = shapes.get(heap.class_of(object));
            shapes.for_each_slot(heap, object, shape, |position| self.update(position));
            if let Kind::Reference(strength) = shape.kind {
                let position = heap.referent_position(object);
                if strength == Strength::Soft || heap.holds_strongly(object, strength) {
                    self.update(position);
                } else if heap.cell::<Ref>(position).get().is_young() {
                    self.discovered.push((object, strength));
                }
            }
        }
    }
}

impl Tracer for Scavenge<'_> {
    fn take_discovered(&mut self) -> Vec<(Ref, Strength)> {
        std::mem::take(&mut self.discovered)
    }

    fn is_alive(&self, object: Ref) -> bool {
        !self.must_move(object) || self.heap.class_of(object) == ClassId::NONE
    }

    #[inline]
    fn keep(&mut self, position: usize) {
        self.update(position);
        self.scan();
    }
}
