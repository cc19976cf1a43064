//! Allocation, and the sizing of the spaces.

use std::cell::Cell;
use std::ops::Range;

use crate::Heap;
use crate::object::{ClassId, Ref, layout, space};

const MB: usize = 1 << 20;
const FIRST_EDEN_BYTES: usize = 7 * MB;
/// Eden is zeroed in runs that stay in the cache until they are used.
const ZEROING_BYTES: usize = 16 << 10;
/// The old space grows by at least this much between full collections.
const MIN_OLD_GROWTH: usize = 12 * MB;

pub(crate) struct Spaces {
    max_bytes: usize,
    /// The size that eden has when the limit allows it.
    pub wanted_eden_bytes: Cell<usize>,
    eden_end: Cell<usize>,
    /// Eden and the old space have never been written above these.
    eden_touched: Cell<usize>,
    old_touched: Cell<usize>,
    /// The start and top of the survivor space in use.
    pub survivors: Cell<(usize, usize)>,
    /// Whether the next young collection skips the survivor space, as what got there last time stayed alive.
    pub promote_at_once: Cell<bool>,
    pub old_top: Cell<usize>,
    /// A full collection is due when the old space reaches this position.
    old_threshold: Cell<usize>,
    inline_allocation: Cell<bool>,
}

impl Spaces {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            wanted_eden_bytes: Cell::new(FIRST_EDEN_BYTES),
            eden_end: Cell::new(space::EDEN),
            eden_touched: Cell::new(space::EDEN),
            old_touched: Cell::new(space::OLD),
            survivors: Cell::new((space::SURVIVORS[0], space::SURVIVORS[0])),
            promote_at_once: Cell::new(false),
            old_top: Cell::new(space::OLD),
            old_threshold: Cell::new(space::OLD + (2 * MIN_OLD_GROWTH).min(max_bytes / 2)),
            inline_allocation: Cell::new(true),
        }
    }
}

impl Heap {
    /// Makes a zeroed object of `size` bytes, or returns `None` if a collection must come first.
    #[inline]
    pub fn allocate(&self, class: ClassId, size: usize) -> Option<Ref> {
        let prefix = self.reservation.prefix();
        let (start, end) = (prefix.top.get(), prefix.top.get() + size);
        if end > prefix.limit.get() {
            if self.is_large(size) {
                let fits = !self.wants_full_collection() && size <= self.free_bytes();
                return fits.then(|| self.allocate_old(class, size)).flatten();
            }
            self.zero_eden_up_to(end)?;
        }
        prefix.top.set(end);
        self.cell(start + layout::CLASS).set(class);
        Some(Ref::at(start))
    }

    /// Whether an object of this size is made in the old space, so that a young collection would not help.
    #[inline]
pub fn is_large(&self, size: usize) -> bool {
        size > (self.spaces.eden_end.get() - space::EDEN) / 4
    }

    fn zero_eden_up_to(&self, needed: usize) -> Option<()> {
        let (spaces, prefix) = (&self.spaces, self.reservation.prefix());
        if needed > spaces.eden_end.get() {
            return None;
        }
        let ahead = if spaces.inline_allocation.get() { ZEROING_BYTES } else { 0 };
        let limit = (needed + ahead).min(spaces.eden_end.get());
        self.zero(prefix.limit.replace(limit)..limit, &spaces.eden_touched);
        Some(())
    }

    fn zero(&self, span: Range<usize>, touched: &Cell<usize>) {
        self.reservation.fill(span.start..span.end.min(touched.get()).max(span.start), 0);
        touched.set(touched.get().max(span.end));
    }

    /// Makes a zeroed object in the old space without asking for a collection, though it may overdraw the limit a little.
    pub fn allocate_old(&self, class: ClassId, size: usize) -> Option<Ref> {
        let start = self.spaces.old_top.get();
        if start + size + space::MAX_EDEN_BYTES + space::SURVIVOR_BYTES > self.reservation.end() {
            return None;
        }
        self.zero(start..start + size, &self.spaces.old_touched);
        self.spaces.old_top.set(start + size);
        self.cell(start + layout::CLASS).set(class);
        Some(Ref::at(start))
    }

    /// Sends every allocation through [`Self::allocate`], so that a stress mode can count them.
    pub fn disable_inline_allocation(&self) {
        self.spaces.inline_allocation.set(false);
        let prefix = self.reservation.prefix();
        prefix.limit.set(prefix.top.get());
    }

    pub fn max_bytes(&self) -> usize {
        self.spaces.max_bytes
    }

    pub fn used_bytes(&self) -> usize {
        self.spaces_in_use().iter().map(Range::len).sum()
    }

    pub fn free_bytes(&self) -> usize {
        self.max_bytes().saturating_sub(self.used_bytes())
    }

    /// What the heap may fill before it next grows.
    pub fn committed_bytes(&self) -> usize {
        let planned = self.spaces.old_threshold.get() - space::OLD + self.spaces.eden_end.get() - space::EDEN;
        planned.min(self.max_bytes()).max(self.used_bytes())
    }

    /// Whether the old space has outgrown its allowance.
    pub fn wants_full_collection(&self) -> bool {
        self.spaces.old_top.get() > self.spaces.old_threshold.get()
    }

    /// The old space, eden and the survivors, in the order in which a full collection packs them.
    pub(crate) fn spaces_in_use(&self) -> [Range<usize>; 3] {
        let (start, top) = self.spaces.survivors.get();
        [space::OLD..self.spaces.old_top.get(), space::EDEN..self.reservation.prefix().top.get(), start..top]
    }

    /// Empties eden, and sizes it to what the limit leaves.
    pub(crate) fn reset_eden(&self) {
        let (spaces, prefix) = (&self.spaces, self.reservation.prefix());
        if !spaces.inline_allocation.get() {
            // Under stress, a stale reference should meet garbage and not its object's old contents.
            self.reservation.fill(space::EDEN..prefix.top.get().max(space::EDEN), 0xdb);
        }
        prefix.top.set(space::EDEN);
        prefix.limit.set(space::EDEN);
        let bytes = spaces.wanted_eden_bytes.get().min(spaces.max_bytes / 4).min(self.free_bytes());
        spaces.eden_end.set(space::EDEN + bytes / layout::GRANULE * layout::GRANULE);
        // A young collection writes a little past what it promotes.
        spaces.old_touched.set(spaces.old_touched.get().max(spaces.old_top.get() + 32));
    }

    /// Lets the old space grow in proportion to what is alive, and returns the pages beyond that.
    pub(crate) fn resize_old(&self) {
        let spaces = &self.spaces;
        let live = spaces.old_top.get() - space::OLD;
        let growth = live.max(MIN_OLD_GROWTH).min(self.free_bytes() / 4 * 3);
        spaces.old_threshold.set(spaces.old_top.get() + growth);
        spaces.old_touched.set(self.reservation.release(spaces.old_threshold.get()..spaces.old_touched.get()));
    }
}
