//! The full collection: marks, then slides the old space together and appends the young survivors to it.
//!
//! An object's new place follows from the mark bitmap alone, so one pass both updates and moves it.

use std::ops::Range;

use crate::bitmap::{BLOCK_BYTES, Bitmap};
use crate::mark::Marker;
use crate::object::{Ref, layout, space};
use crate::shape::Shapes;
use crate::{Heap, OwnerId, Root};

/// A run of objects is moved while it is still in the cache.
const MAX_RUN_BYTES: usize = 4 << 10;

/// What a full collection does with softly reachable objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Softs {
    Keep,
    /// Keeps them, and closes every gap, as a heap that is to be saved must.
    KeepPacked,
    /// The last resort before running out of memory. It also closes every gap.
    Clear,
}

pub struct FullCollection {
    /// The `Reference` objects to enqueue.
    pub pending: Vec<Ref>,
    /// Their anchors are released and their ids vacant. The caller removes their shapes.
    pub dead_owners: Vec<OwnerId>,
}

struct Forwarding {
    bitmap: Bitmap,
    /// For each block, the new place of its first live granule.
    destinations: Vec<u32>,
    /// Old objects below this stay where they are: moving them all would gain too little.
    settled_end: usize,
    top: usize,
}

impl Forwarding {
    fn new(bitmap: Bitmap, spaces: &[Range<usize>; 3], mut tolerated_gaps: usize) -> Self {
        let mut settled_end = space::OLD;
        while settled_end < spaces[0].end {
            let gaps = bitmap.word(bitmap.block(settled_end)).count_zeros() as usize * layout::GRANULE;
            let Some(left) = tolerated_gaps.checked_sub(gaps) else { break };
            (tolerated_gaps, settled_end) = (left, settled_end + BLOCK_BYTES);
        }
        // An object that reaches into the first unsettled block has no gap before it there, so it stays too.
        let mut destinations = vec![0; bitmap.len()];
        let mut next = Ref::at(settled_end).0;
        for span in [settled_end..spaces[0].end, spaces[1].clone(), spaces[2].clone()] {
            for block in span.step_by(BLOCK_BYTES).map(|position| bitmap.block(position)) {
                destinations[block] = next;
                next += bitmap.word(block).count_ones();
            }
        }
        Self { bitmap, destinations, settled_end, top: Ref(next).position() }
    }

    #[inline(always)]
    fn forward(&self, object: Ref) -> Ref {
        if object.is_null() || (space::OLD..self.settled_end).contains(&object.position()) {
            return object;
        }
        let block = self.bitmap.block(object.position());
        let before = self.bitmap.word(block) & ((1 << (object.0 % 64)) - 1);
        Ref(self.destinations[block] + before.count_ones())
    }

    /// Writes only what changes, so that pages shared with a file stay shared.
    #[inline(always)]
    fn update(&self, slot: Root) {
        let moved = self.forward(slot.get());
        if moved != slot.get() {
            slot.set(moved);
        }
    }
}

impl Heap {
    /// Collects everything. `running` are the owners with a method on some stack. No root may be listed twice.
    pub fn collect_all(&self, roots: &[Root], running: &[OwnerId], softs: Softs) -> FullCollection {
        let spaces = self.spaces_in_use();
        let (shapes, anchors) = (self.shapes.borrow(), self.anchors.borrow());
        let mut marker = Marker::new(self, &shapes, &anchors, softs);
        roots.iter().for_each(|root| marker.mark(root.get()));
        anchors.roots().for_each(|anchor| marker.mark(self.anchored(anchor)));
        running.iter().for_each(|&owner| marker.mark_owner(owner));
        marker.scan();
        let mut pending = self.process_references(&mut marker);
        let Marker { bitmap, live_owners, outward, .. } = marker;

        let tolerated_gaps = if softs == Softs::Keep { spaces[0].len().min(self.free_bytes()) / 16 } else { 0 };
        let forwarding = Forwarding::new(bitmap, &spaces, tolerated_gaps);
        roots.iter().for_each(|root| forwarding.update(root));
        pending.iter_mut().for_each(|reference| *reference = forwarding.forward(*reference));
        let anchor_span = anchors.span();
        for slot in self.reservation.cells::<Ref>(anchor_span.start, anchor_span.len() / size_of::<Ref>()) {
            match slot.get().non_null() {
                Some(object) if forwarding.bitmap.is_marked(object) => forwarding.update(slot),
                Some(_) => slot.set(Ref::NULL),
                None => {}
            }
        }
        let mut changing = spaces.clone();
        // The boot image's objects seldom move, and then only a few of them have anything to update.
        if forwarding.settled_end >= self.spaces.image_end.get() {
            changing[0].start = self.spaces.image_end.get();
            outward.into_iter().for_each(|object| self.update_slots(&shapes, &forwarding, object));
        } else {
            self.spaces.image_end.set(space::OLD);
        }
        changing.into_iter().for_each(|span| self.slide(&shapes, &forwarding, span));
        for span in [anchor_span, spaces[0].clone()] {
            self.reservation.drain_remembered(span, |_| {});
        }

        let is_dead = |&index: &usize| !live_owners[index] && anchors.owners[index].is_some();
        let dead_owners: Vec<_> = (0..live_owners.len()).filter(is_dead).map(|index| OwnerId(index as u32)).collect();
        drop(anchors);
        dead_owners.iter().for_each(|&owner| self.remove_owner(owner));
        self.spaces.old_top.set(forwarding.top);
        self.spaces.survivors.set((space::SURVIVORS[0], space::SURVIVORS[0]));
        self.reset_eden();
        self.resize_old(spaces.iter().map(Range::len).sum());
        FullCollection { pending, dead_owners }
    }

    #[inline(always)]
    fn update_slots(&self, shapes: &Shapes, forwarding: &Forwarding, object: Ref) {
        self.for_each_slot_and_referent(shapes, object, |position| forwarding.update(self.cell(position)));
    }

    fn slide(&self, shapes: &Shapes, forwarding: &Forwarding, mut span: Range<usize>) {
        let move_run = |run: Range<usize>, destination: usize| {
            if run.start != destination {
                self.reservation.copy(run.start, destination, run.len());
            }
        };
        let (mut run, mut run_destination) = (0..0, 0);
        while let Some(object) = forwarding.bitmap.next_marked(span.clone()) {
            // Where the next object starts depends on this one's header, so the processor cannot look ahead itself.
            self.memory().prefetch(Ref(object.0.wrapping_add(128)));
            let size = Shapes::size_of(self, object, shapes.get(self.class_of(object)));
            self.update_slots(shapes, forwarding, object);
            // Neighbours move together, which takes one copy.
            if object.position() != run.end || run.len() > MAX_RUN_BYTES {
                move_run(run, run_destination);
                (run, run_destination) = (object.position()..object.position(), forwarding.forward(object).position());
            }
            run.end += size;
            span.start = run.end;
        }
        move_run(run, run_destination);
    }
}
