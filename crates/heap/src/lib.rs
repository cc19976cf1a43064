//! Objects, references and the collector. This crate knows the *shapes* of objects, not their classes.
//!
//! The heap is one reserved range, and a [`Ref`] is an offset into it in units of eight bytes:
//!
//! ```text
//! | prefix | null | client | eden | survivor | survivor | anchors | old space -> |
//!          ^ base                                       ^ end of the young generation
//! ```
//!
//! Invariant: between collections, every slot outside the young generation that holds a young reference is in the
//! remembered set. The write barrier keeps this true, and [`Heap::check`] asserts it.

mod access;
mod allocate;
mod anchor;
mod bitmap;
mod check;
mod compact;
mod image;
mod mark;
mod memory;
mod object;
mod reference;
mod scavenge;
mod shape;
mod supplier;
mod worklist;

use std::cell::{Cell, RefCell};
use std::io;

pub use access::Element;
pub use anchor::{Anchor, Hold, OwnerId};
pub use compact::{FullCollection, Softs};
pub use image::{Keep, PARTS, SavedHeap};
pub use memory::{CLIENT_BYTES, Memory, SAVED_CLIENT_BYTES};
pub use object::{ClassId, Ref, layout};
pub use reference::{ReferenceFields, Strength};
pub use shape::{Kind, Shape};

use allocate::Spaces;
use anchor::Anchors;
use memory::Reservation;
use shape::Shapes;

/// The largest heap that 32-bit scaled references can address, beside the young generation.
pub const MAX_HEAP_BYTES: usize = 31 << 30;

/// A place outside the heap that holds a reference. A collection keeps its object alive and updates it.
pub type Root<'a> = &'a Cell<Ref>;

/// A generational heap. It never collects on its own: allocation fails, and the caller brings the roots.
pub struct Heap {
    reservation: Reservation,
    spaces: Spaces,
    shapes: RefCell<Shapes>,
    anchors: RefCell<Anchors>,
    reference_fields: Cell<ReferenceFields>,
}

impl Heap {
    /// Reserves address space for `max_bytes` of objects. Memory is committed as it is used.
    pub fn new(max_bytes: usize) -> io::Result<Self> {
        let max_bytes = max_bytes.min(MAX_HEAP_BYTES);
        let heap = Self {
            reservation: Reservation::new(max_bytes)?,
            spaces: Spaces::new(max_bytes),
            shapes: RefCell::default(),
            anchors: RefCell::default(),
            reference_fields: Cell::default(),
        };
        heap.reset_eden();
        Ok(heap)
    }

    /// The unchecked view that the interpreter keeps in a register.
    #[inline]
    pub fn memory(&self) -> Memory {
        self.reservation.memory()
    }
}
