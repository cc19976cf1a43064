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
/// Objects are made in the old space for at most this long before eden is tried again.
const MAX_TENURING_BYTES: usize = 256 * MB;

/// A full collection takes most of the time unless the program allocates this many times its live objects between two.
const AMPLE_ALLOCATION: usize = 8;
const UNSUPPLIED_BYTES: usize = 6 * MB;

pub(crate) struct Spaces {
    max_bytes: usize,
    /// The size that eden has when the limit allows it.
    pub wanted_eden_bytes: Cell<usize>,
    eden_end: Cell<usize>,
    /// Eden and the old space have never been written above these.
    eden_touched: Cell<usize>,
    old_touched: Cell<usize>,
    /// Pages have been ordered up to this.
    old_supplied: Cell<usize>,
    /// The start and top of the survivor space in use.
    pub survivors: Cell<(usize, usize)>,
    /// Whether the next young collection skips the survivor space, as what got there last time stayed alive.
    pub promote_at_once: Cell<bool>,
    /// While nearly all new objects survive, copying them is wasted work, so they are made in the old space. These are
    /// the position at which that ends, and how long it lasted the last time.
    tenuring_end: Cell<Option<usize>>,
    tenuring_bytes: Cell<usize>,
    pub old_top: Cell<usize>,
    /// The end of the objects from a boot image, until any of them moves.
    pub image_end: Cell<usize>,
    /// A full collection is due when the old space reaches this position.
    old_threshold: Cell<usize>,
    /// What young collections have found in eden since the last full one.
    young_bytes: Cell<usize>,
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
            old_supplied: Cell::new(space::OLD),
            survivors: Cell::new((space::SURVIVORS[0], space::SURVIVORS[0])),
            promote_at_once: Cell::new(false),
            tenuring_end: Cell::new(None),
            tenuring_bytes: Cell::new(0),
            old_top: Cell::new(space::OLD),
            image_end: Cell::new(space::OLD),
            old_threshold: Cell::new(space::OLD + (2 * MIN_OLD_GROWTH).min(max_bytes / 2)),
            young_bytes: Cell::new(0),
            inline_allocation: Cell::new(true),
        }
    }
}

impl Heap {
    /// Makes a zeroed object of `size` bytes, or returns `None` if a collection must come first.
    #[inline]
    pub fn allocate(&self, class: ClassId, size: usize) -> Option<Ref> {
        let prefix = self.reservation.prefix();
        if prefix.top.get() + size > prefix.limit.get() {
            if self.is_large(size) {
                let fits = !self.wants_full_collection() && size <= self.free_bytes();
                return fits.then(|| self.allocate_old(class, size)).flatten();
            }
            self.refill(size)?;
        }
        let start = prefix.top.replace(prefix.top.get() + size);
        self.cell(start + layout::CLASS).set(class);
        Some(Ref::at(start))
    }

    /// Whether an object of this size is made in the old space, so that a young collection would not help.
    #[inline]
    pub fn is_large(&self, size: usize) -> bool {
        size > (self.spaces.eden_end.get() - space::EDEN) / 4
    }

    /// Makes room for `size` bytes in the run from which objects are taken.
    fn refill(&self, size: usize) -> Option<()> {
        let (spaces, prefix) = (&self.spaces, self.reservation.prefix());
        if let Some(end) = spaces.tenuring_end.get() {
            let (start, bytes) = (spaces.old_top.get(), size.max(2 * ZEROING_BYTES));
            if start < end && !self.wants_full_collection() && self.allocate_old(ClassId::NONE, bytes).is_some() {
                // What is left of the last run is a gap, which no collection looks at, unless this run continues it.
                if prefix.limit.replace(start + bytes) != start {
                    prefix.top.set(start);
                }
                // Long arrays outrun the supplier, and a program may never touch most of one.
                if size < ZEROING_BYTES {
                    self.supply_old();
                }
                return Some(());
            }
            self.reset_eden();
            (!self.wants_full_collection()).then_some(())?;
        }
        let needed = prefix.top.get() + size;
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
        touched.update(|touched| touched.max(span.end));
    }

    /// Orders the pages that the old space is about to fill, once it has grown past its first megabytes.
    fn supply_old(&self) {
        let (spaces, top) = (&self.spaces, self.spaces.old_top.get());
        let lead = (top - space::OLD).min(space::MAX_EDEN_BYTES);
        let end = (top + lead).next_multiple_of(2 * MB);
        if lead > UNSUPPLIED_BYTES && end > spaces.old_supplied.get() {
            self.reservation.populate(spaces.old_supplied.replace(end).max(top)..end);
        }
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
        [space::OLD..self.spaces.old_top.get(), space::EDEN..self.eden_top(), start..top]
    }

    fn eden_top(&self) -> usize {
        if self.spaces.tenuring_end.get().is_some() { space::EDEN } else { self.reservation.prefix().top.get() }
    }

    /// Ends a young collection of `eden_bytes`, which promoted some bytes and kept others young.
    pub(crate) fn adapt_to_survival(&self, eden_bytes: usize, promoted: usize, kept: usize) {
        let spaces = &self.spaces;
        let wanted = spaces.wanted_eden_bytes.get();
        spaces.young_bytes.update(|bytes| bytes + eden_bytes);
        if promoted + kept > wanted / 8 {
            spaces.wanted_eden_bytes.set((wanted * 2).min(space::MAX_EDEN_BYTES));
        }
        spaces.promote_at_once.set(promoted > eden_bytes / 4);
        if spaces.promote_at_once.get() {
            self.supply_old();
        }
        self.reset_eden();
        let all_survive =
            eden_bytes > FIRST_EDEN_BYTES && promoted > eden_bytes / 8 * 7 && spaces.inline_allocation.get();
        let tenuring = (spaces.tenuring_bytes.get().max(eden_bytes) * 4).min(MAX_TENURING_BYTES);
        spaces.tenuring_bytes.set(if all_survive { tenuring } else { 0 });
        spaces.tenuring_end.set(all_survive.then(|| spaces.old_top.get() + tenuring.min(self.free_bytes() / 2)));
    }

    /// Empties eden, and sizes it to what the limit leaves.
    pub(crate) fn reset_eden(&self) {
        let (spaces, prefix) = (&self.spaces, self.reservation.prefix());
        if !spaces.inline_allocation.get() {
            // Under stress, a stale reference should meet garbage and not its object's old contents.
            self.reservation.fill(space::EDEN..self.eden_top().max(space::EDEN), 0xdb);
        }
        spaces.tenuring_end.set(None);
        prefix.top.set(space::EDEN);
        prefix.limit.set(space::EDEN);
        let bytes = spaces.wanted_eden_bytes.get().min(spaces.max_bytes / 4).min(self.free_bytes());
        spaces.eden_end.set(space::EDEN + bytes / layout::GRANULE * layout::GRANULE);
        // A young collection writes a little past what it promotes.
        spaces.old_touched.update(|touched| touched.max(spaces.old_top.get() + 32));
    }

    /// Counts the old space as filled up to `top`, by a boot image.
    pub(crate) fn adopt_old_space(&self, top: usize) {
        self.spaces.old_top.set(top);
        self.spaces.image_end.set(top);
        self.spaces.old_threshold.set(self.spaces.old_threshold.get().max(top));
        self.reset_eden();
    }

    /// Lets the old space grow in proportion to what is alive, and returns the pages beyond that.
    pub(crate) fn resize_old(&self, used_before: usize) {
        let spaces = &self.spaces;
        let live = spaces.old_top.get() - space::OLD;
        let allocated = spaces.young_bytes.take() + used_before.saturating_sub(live);
        let factor = if allocated < AMPLE_ALLOCATION * live { 2 } else { 1 };
        let growth = (live * factor).max(MIN_OLD_GROWTH).min(self.free_bytes() / 4 * 3);
        spaces.old_threshold.set(spaces.old_top.get() + growth);
        spaces.old_touched.update(|touched| self.reservation.release(spaces.old_threshold.get()..touched));
        spaces.old_supplied.update(|supplied| supplied.min(spaces.old_threshold.get()));
    }
}
