//! The young collection: copies what is alive in eden to a survivor space, and earlier survivors to the old space.

use std::ops::Range;

use crate::object::{ClassId, Ref, layout, space};
use crate::reference::Tracer;
use crate::shape::Shapes;
use crate::worklist::Worklist;
use crate::{Heap, Kind, Root, Strength};

const CACHE_LINE_BYTES: usize = 64;

struct Scavenge<'a> {
    heap: &'a Heap,
    shapes: &'a Shapes,
    /// The free part of the survivor space that is being filled, and where that space starts.
    survivors: Range<usize>,
    survivors_start: usize,
    old_top: usize,
    /// The positions of slots that may still point into the spaces being emptied, each with its object.
    stale: Worklist<(usize, Ref)>,
    /// Those that point at long arrays of primitives. These move last, so that the objects between them end up dense.
    bulk: Worklist<(usize, Ref)>,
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
            stale: Worklist::new(),
            bulk: Worklist::new(),
            discovered: Vec::new(),
        };
        for root in roots {
            root.set(scavenge.evacuate(root.get()));
        }
        for span in [self.anchors.borrow().span(), old.clone()] {
            self.reservation.drain_remembered(span, |position| scavenge.note(position));
        }
        scavenge.scan();
        let pending = self.process_references(&mut scavenge);

        spaces.old_top.set(scavenge.old_top);
        spaces.survivors.set((start, scavenge.survivors.start));
        self.adapt_to_survival(eden.len(), scavenge.old_top - old.end, scavenge.survivors.start - start);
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
        self.shapes.for_each_slot(heap, copy, shape, |position| self.note(position));
        if let Kind::Reference(strength) = shape.kind {
            self.discover(copy, strength);
        }
        copy
    }

    #[inline(always)]
    fn note(&mut self, position: usize) {
        let object = self.heap.cell::<Ref>(position).get();
        if object.is_young() {
            self.stale.push((position, object));
        }
    }

    fn discover(&mut self, reference: Ref, strength: Strength) {
        let position = self.heap.referent_position(reference);
        if strength == Strength::Soft || self.heap.holds_strongly(reference, strength) {
            self.note(position);
        } else if self.heap.cell::<Ref>(position).get().is_young() {
            self.discovered.push((reference, strength));
        }
    }

    fn scan(&mut self) {
        let heap = self.heap;
        while let Some((position, object)) = self.stale.pop(|(_, object)| heap.memory().prefetch(object)) {
            if self.is_bulk(object) {
                self.bulk.push((position, object));
            } else {
                heap.store(position, self.evacuate(object));
            }
        }
        while let Some((position, object)) = self.bulk.pop(|(_, object)| heap.memory().prefetch(object)) {
            heap.store(position, self.evacuate(object));
        }
    }

    #[inline(always)]
    fn is_bulk(&self, object: Ref) -> bool {
        match self.shapes.get(self.heap.class_of(object)).kind {
            Kind::PrimitiveArray { element_shift } => self.heap.length(object) << element_shift > CACHE_LINE_BYTES,
            _ => false,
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
        self.note(position);
        self.scan();
    }
}
