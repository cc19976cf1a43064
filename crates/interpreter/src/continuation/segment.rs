//! A run of Java frames as plain slots, which mean the same wherever they lie.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ptr::NonNull;

use runtime::thread::RED_ZONE_SLOTS;
use runtime::{Frame, Thread};

use crate::code::Ip;
use crate::op::Slot;
use crate::stack::{Activation, Caller, ENTRY_SLOTS, EntryFrame, Fp, LINK_SLOTS};

/// A continuation does not leave with less stack to spare than this, as the next carrier's own frames may take more.
const SPARE_SLOTS: usize = 2048;

/// The frames between a top one and an entry frame.
#[derive(Clone, Copy)]
pub struct Segment {
    top: Activation,
    bottom: Fp,
}

/// What it takes to make frames of a segment's slots again. Distances are in slots from the bottom frame.
#[derive(Clone, Copy)]
pub struct Outline {
    /// The address of the top frame's op.
    pub op: usize,
    pub top: usize,
    /// The end of the frame that reaches furthest, which need not be the top one.
    pub reach: usize,
}

fn distance(from: usize, to: usize) -> usize {
    to.saturating_sub(from) / size_of::<u64>()
}

fn slot_count(top: Activation, bottom: Fp) -> usize {
    LINK_SLOTS + distance(bottom.address(), top.fp.address()) + top.fp.code().frame_slots as usize
}

impl Outline {
    pub fn fits(self, t: &Thread, entry: EntryFrame) -> bool {
        let room = distance(entry.callee_frame().address(), t.java_stack().end.addr());
        self.top <= room && self.reach <= room + RED_ZONE_SLOTS
    }
}

impl Segment {
    /// The frames of `t` from the one at the address `bottom` up, unless Rust code lies among them or the stack is full.
    pub fn on_stack(t: &Thread, bottom: usize) -> Option<Self> {
        let top = Activation::top(t)?;
        let lowest = Self { top, bottom: top.fp }.frames().last()?.fp;
        let has_room = distance(top.fp.address(), t.java_stack().end.addr()) >= SPARE_SLOTS;
        (lowest.address() == bottom && has_room).then_some(Self { top, bottom: lowest })
    }

    /// Makes frames of `slots`, the lowest at `bottom`. The references in them are stale.
    ///
    /// # Safety
    /// The slots and the outline must be those of one segment whose code is still alive. There must be room for it at
    /// `bottom`, and for an entry frame below.
    pub unsafe fn restore(slots: &[Cell<u64>], outline: Outline, bottom: Fp) -> Self {
        let start = bottom.sub(LINK_SLOTS);
        slots.iter().enumerate().for_each(|(index, bits)| start.add(index).set(Slot(0), bits.get()));
        let op = NonNull::with_exposed_provenance(NonZeroUsize::new(outline.op).expect("an op has an address"));
        // SAFETY: `outline` took the address from an op, and the caller vouches for its code.
        Self { top: Activation { ip: unsafe { Ip::from_erased(op) }, fp: bottom.add(outline.top) }, bottom }
    }

    /// The methods that are running in saved frames.
    ///
    /// # Safety
    /// As the first half of [`Self::restore`]'s.
    pub unsafe fn methods_in(slots: &[Cell<u64>], outline: Outline) -> Vec<Frame> {
        let mut room = vec![0u64; ENTRY_SLOTS + slots.len()];
        // SAFETY: `room` holds an entry frame and the slots, and no frame is used after it is dropped.
        let segment = unsafe {
            let start = Fp::new(NonNull::from(&mut room[..]).cast());
            Self::restore(slots, outline, start.add(ENTRY_SLOTS + LINK_SLOTS))
        };
        segment.frames().flat_map(Activation::methods).collect()
    }

    pub fn top(self) -> Activation {
        self.top
    }

    /// From the top down.
    pub fn frames(self) -> impl Iterator<Item = Activation> {
        std::iter::successors(Some(self.top), |frame| match frame.caller() {
            Caller::Java(caller) => Some(caller),
            Caller::Rust(_) => None,
        })
    }

    /// Visits the slots that hold references, in an order that copying keeps.
    pub fn for_each_reference(self, mut visit: impl FnMut(Fp, Slot)) {
        let mut callee = None;
        for frame in self.frames() {
            frame.reference_slots(callee.replace(frame.fp)).for_each(|slot| visit(frame.fp, slot));
        }
    }

    pub fn slots(self) -> impl ExactSizeIterator<Item = u64> {
        let start = self.bottom.sub(LINK_SLOTS);
        (0..slot_count(self.top, self.bottom)).map(move |index| start.add(index).get(Slot(0)))
    }

    pub fn outline(self) -> Outline {
        let reach = self.frames().map(|frame| slot_count(frame, self.bottom) - LINK_SLOTS).max();
        Outline {
            op: self.top.ip.erased().expose_provenance().get(),
            top: distance(self.bottom.address(), self.top.fp.address()),
            reach: reach.expect("a segment has a frame"),
        }
    }
}

/// Where the frame of `t` at the address `bottom`, which Rust code called, returns to.
pub fn below(t: &Thread, bottom: usize) -> Activation {
    let stack = t.java_stack();
    let slots = NonNull::new(stack.start.with_addr(bottom)).filter(|slots| slots.as_ptr() <= stack.end);
    // SAFETY: a mount records the address of a frame in its thread's stack, whose link lasts as long as the mount.
    let fp = unsafe { Fp::new(slots.expect("the frame is in the stack")) };
    Activation { ip: fp.return_address(), fp }
}
