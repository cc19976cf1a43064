//! A continuation's frames and locks in the heap. They lie in two plain arrays, so the collector knows nothing of them.
//!
//! ```text
//! long[]   | header | the frames' slots                | whether each lock is outermost |
//! Object[] | blocker | the frames' references, top down | each lock's object | mirrors of classes that could unload |
//! ```
//!
//! The arrays are injected fields of the `StackChunk`, out of Java code's reach, and serve again while they are big enough.

use std::cell::Cell;

use classfile::BasicType;
use heap::{OwnerId, Ref, layout};
use runtime::known::Offset;
use runtime::monitor::unmounted;
use runtime::thread::Mount;
use runtime::{ClassRef, Frame, Handle, JResult, Thread, new};
use smallvec::SmallVec;

use super::segment::{Outline, Segment};
use crate::stack::{Activation, EntryFrame};

/// Why a continuation left, which says how to complete its top frame's op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Yield,
    Monitor,
    Wait,
}

struct Header {
    outline: Outline,
    reason: Reason,
    slots: usize,
    locks: usize,
}

impl Header {
    const WORDS: usize = 6;

    fn words(&self) -> [u64; Self::WORDS] {
        let Outline { op, top, reach } = self.outline;
        [op, top, reach, self.reason as usize, self.slots, self.locks].map(|word| word as u64)
    }

    fn read(words: &[Cell<u64>]) -> Self {
        let [op, top, reach, reason, slots, locks] = std::array::from_fn(|index| words[index].get() as usize);
        let reason = [Reason::Yield, Reason::Monitor, Reason::Wait][reason];
        Self { outline: Outline { op, top, reach }, reason, slots, locks }
    }
}

/// A `StackChunk`.
#[derive(Clone, Copy)]
pub struct Chunk(Handle);

impl Chunk {
    /// The chunk of a continuation that has left before.
    pub fn of(t: &Thread, continuation: Handle) -> Option<Self> {
        continuation.get(t, &t.known().continuation_tail).map(Self)
    }

    /// Takes the frames and locks of the running continuation off `t`. If that fails, nothing has changed.
    pub fn freeze(t: &Thread, mount: Mount, segment: Segment, reason: Reason, blocker: Option<Handle>) -> JResult<()> {
        let (heap, known) = (t.heap(), t.known());
        let unloadable = unloadable_classes(segment);
        let mut references = 0;
        segment.for_each_reference(|_, _| references += 1);
        let locks = unmounted::lock_count(t) - mount.outer_locks + usize::from(reason == Reason::Monitor);
        let header = Header { outline: segment.outline(), reason, slots: segment.slots().len(), locks };

        let fresh = || new::instance(t, known.stack_chunk.get()).map(Self);
        let chunk = Self::of(t, mount.continuation).map_or_else(fresh, Ok)?;
        chunk.reserve(t, &known.chunk_words, BasicType::Long, Header::WORDS + header.slots + locks)?;
        chunk.reserve(t, &known.chunk_objects, BasicType::Reference, 1 + references + locks + unloadable.len())?;

        // Nothing collects from here on.
        if reason == Reason::Monitor {
            unmounted::attach_lock(t, t.raw(blocker), true);
        }
        let locks = unmounted::detach_locks(t, mount.outer_locks);
        let (head, rest) = chunk.words(t).split_at(Header::WORDS);
        let (slots, rest) = rest.split_at(header.slots);
        head.iter().zip(header.words()).for_each(|(word, bits)| word.set(bits));
        slots.iter().zip(segment.slots()).for_each(|(word, bits)| word.set(bits));
        rest.iter().zip(&locks).for_each(|(word, lock)| word.set(lock.is_outermost.into()));

        let (objects, mut offset) = (chunk.array(t, &known.chunk_objects), layout::ELEMENTS);
        let mut keep = |object: Ref| {
            heap.set_ref(objects, offset, object);
            offset += size_of::<Ref>();
        };
        keep(t.raw(blocker));
        segment.for_each_reference(|fp, slot| keep(fp.reference(slot)));
        locks.iter().for_each(|lock| keep(lock.object.get()));
        unloadable.iter().for_each(|class| keep(heap.anchored(class.mirror)));

        chunk.0.set(t, &known.chunk_is_full, 1);
        mount.continuation.set(t, &known.continuation_tail, chunk.0);
        t.top_frame.set(None);
        Ok(())
    }

    /// Whether the frames have room above `entry`.
    pub fn fits(self, t: &Thread, entry: EntryFrame) -> bool {
        Header::read(self.words(t)).outline.fits(t, entry)
    }

    /// Puts the frames above `entry`, and gives `t` the locks. Returns the top frame.
    pub fn thaw(self, t: &Thread, entry: EntryFrame) -> Activation {
        assert!(self.is_full(t) && self.fits(t, entry));
        self.0.set(t, &t.known().chunk_is_full, 0);
        let header = Header::read(self.words(t));
        let (slots, rest) = self.words(t)[Header::WORDS..].split_at(header.slots);
        // SAFETY: the chunk is full, so `freeze` wrote these words, and its mirrors have kept the code alive.
        let segment = unsafe { Segment::restore(slots, header.outline, entry.callee_frame()) };

        // Taking each object leaves null, which needs no write barrier.
        let mut objects = self.objects(t).iter().map(Cell::take);
        let mut next = || objects.next().expect("the array holds all that was kept");
        let _blocker = next();
        segment.for_each_reference(|fp, slot| fp.set(slot, next().0.into()));
        rest[..header.locks].iter().for_each(|is_outermost| unmounted::attach_lock(t, next(), is_outermost.get() != 0));
        objects.take_while(|mirror| !mirror.is_null()).for_each(drop);
        segment.top()
    }

    pub fn reason(self, t: &Thread) -> Reason {
        Header::read(self.words(t)).reason
    }

    /// The object whose monitor the continuation needs before it can go on.
    pub fn blocker(self, t: &Thread) -> Option<Ref> {
        self.objects(t)[0].get().non_null()
    }

    /// From the top down, and none while the continuation runs.
    pub fn frames(self, t: &Thread) -> Vec<Frame> {
        if !self.is_full(t) {
            return Vec::new();
        }
        let header = Header::read(self.words(t));
        // SAFETY: as in `thaw`.
        let mut frames =
            unsafe { Segment::methods_in(&self.words(t)[Header::WORDS..][..header.slots], header.outline) };
        // The native method that yields is the VM's business.
        frames.split_off(usize::from(header.reason == Reason::Yield))
    }

    fn is_full(self, t: &Thread) -> bool {
        self.0.get(t, &t.known().chunk_is_full) != 0
    }

    fn array(self, t: &Thread, field: &Offset<Option<Handle>>) -> Ref {
        t.heap().get(t.raw(self.0), field.get())
    }

    fn words(self, t: &Thread) -> &[Cell<u64>] {
        t.heap().elements(self.array(t, &t.known().chunk_words))
    }

    fn objects(self, t: &Thread) -> &[Cell<Ref>] {
        t.heap().elements(self.array(t, &t.known().chunk_objects))
    }

    /// Sees to it that `field` has an array with room for `length` elements, and not for far more.
    fn reserve(self, t: &Thread, field: &Offset<Option<Handle>>, element: BasicType, length: usize) -> JResult<()> {
        let room = self.array(t, field).non_null().map_or(0, |array| t.heap().length(array));
        if !(length..4 * length).contains(&room) {
            self.0.set(t, field, new::array(t, t.known().array_of(element), length)?);
        }
        Ok(())
    }
}

/// A class for each owner that running these frames keeps alive. An owner that comes and goes may appear again.
fn unloadable_classes(segment: Segment) -> SmallVec<[ClassRef; 8]> {
    let mut classes = SmallVec::<[ClassRef; 8]>::new();
    for class in segment.frames().flat_map(Activation::methods).map(|frame| frame.method.holder) {
        if class.owner != OwnerId::PERMANENT && classes.iter().rev().take(4).all(|kept| kept.owner != class.owner) {
            classes.push(class);
        }
    }
    classes
}
