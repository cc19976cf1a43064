//! The interpreter's state that handlers read. It lies at a fixed distance from the heap's base, so that it needs no
//! register of its own.

use std::cell::Cell;

use heap::{Anchor, ClassId, Heap, Memory, OwnerId};
use runtime::{MethodRef, Thread, Vm};

use crate::stack::Fp;

/// All zero is a valid state, and the one that it starts in.
#[repr(C)]
pub struct Core {
    pub subtypes: Subtypes,
    pub selections: Selections,
    pub mirrors: Mirrors,
    /// A boot image keeps what is before this.
    _unsaved: [u8; heap::SAVED_CLIENT_BYTES - size_of::<(Subtypes, Selections, Mirrors)>()],
    pub stepped: Cell<std::mem::MaybeUninit<crate::exec::Regs>>,
    thread: Cell<*const Thread>,
    stack_limit: Cell<usize>,
    pub fuel: Cell<i32>,
    pub ticks: Cell<u32>,
    pub boolean_array: Cell<ClassId>,
    pub object_array: Cell<ClassId>,
    /// Whether any op is in a form that holds only for the running thread.
    pub has_provisional_ops: Cell<bool>,
    pub has_tick_hooks: Cell<bool>,
    /// Whether any selection is keyed by metadata that can be unloaded before the receiver's class is.
    pub has_mortal_selectors: Cell<bool>,
}

const _: () = assert!(size_of::<Core>() <= heap::CLIENT_BYTES);

impl Core {
    /// The reference must not outlive the heap.
    #[inline(always)]
    pub fn of<'a>(memory: Memory) -> &'a Self {
        // SAFETY: the area is ours, aligned and large enough; it starts out zeroed, and changes only through cells.
        unsafe { &*memory.client().cast() }
    }

    pub fn of_vm(vm: &Vm) -> &Self {
        Self::of(vm.heap.memory())
    }

    /// The thread whose ops are running.
    #[inline(always)]
    pub fn thread(&self) -> &Thread {
        // SAFETY: no op runs before `run_as`, and a thread outlives its own frames.
        unsafe { &*self.thread.get() }
    }

    /// Must precede any op after code that could have switched threads.
    #[inline]
    pub fn run_as(&self, t: &Thread) {
        let limit = t.java_stack().end.addr();
        if !std::ptr::eq(self.thread.replace(t), t) | (self.stack_limit.replace(limit) != limit) {
            self.boolean_array.set(t.known().array_of(classfile::BasicType::Boolean).id);
            self.object_array.set(t.known().object_array.id());
            crate::resolve::undo_provisional_ops(t.vm());
        }
    }

    #[inline(always)]
    pub fn overflows(&self, frame: Fp) -> bool {
        frame.address() > self.stack_limit.get()
    }

    /// Rids the caches of all classes that can be unloaded, as some of their ids are about to be given out again.
    pub fn forget_classes(&self, heap: &Heap) {
        let is_mortal = |id: u64| {
            let id = ClassId((id % Vm::MAX_CLASSES as u64) as u32);
            id != ClassId::NONE && heap.shape(id).owner != OwnerId::PERMANENT
        };
        let subtypes = self.subtypes.0.iter().filter(|it| is_mortal(it.get() >> 32) || is_mortal(it.get() / 2));
        subtypes.chain(self.mirrors.0.iter().filter(|it| is_mortal(it.get()))).for_each(|it| it.set(0));
        let is_any = self.has_mortal_selectors.take();
        let is_stale = |Selection { tag, .. }| tag != 0 && (is_any || is_mortal(tag >> Selector::CLASS_SHIFT));
        self.selections.0.iter().filter(|it| is_stale(it.get())).for_each(|it| it.set(Selection::default()));
    }
}

/// Recent answers to whether one class is assignable to another.
pub struct Subtypes([Cell<u64>; Self::SIZE]);

impl Subtypes {
    const SIZE: usize = 8192;
    /// Marks a question about the elements of an array class.
    const ELEMENT: u32 = 1 << 30;

    /// The entry for a question, and what it holds if the answer is no. Yes is one more.
    #[inline(always)]
    fn entry(&self, class: ClassId, target: u32) -> (&Cell<u64>, u64) {
        let index = class.0.wrapping_add(target.wrapping_mul(1229)) as usize % Self::SIZE;
        (&self.0[index], (u64::from(target) << 32) + u64::from(class.0) * 2)
    }

    #[inline(always)]
    pub fn get(&self, class: ClassId, target: ClassId) -> Option<bool> {
        let (entry, no) = self.entry(class, target.0);
        match entry.get() ^ no {
            1 => Some(true),
            0 => Some(false),
            _ => None,
        }
    }

    pub fn set(&self, class: ClassId, target: ClassId, answer: bool) {
        let (entry, no) = self.entry(class, target.0);
        entry.set(no + u64::from(answer));
    }

    /// Whether an instance of `class` is known to be a valid element for the array class `array`.
    #[inline(always)]
    pub fn fits_in_array(&self, class: ClassId, array: ClassId) -> bool {
        self.get(class, ClassId(array.0 | Self::ELEMENT)) == Some(true)
    }

    pub fn set_fits_in_array(&self, class: ClassId, array: ClassId) {
        self.set(class, ClassId(array.0 | Self::ELEMENT), true);
    }
}

/// Stands for what is being called, by the address of some metadata.
#[derive(Clone, Copy)]
pub struct Selector {
    pub key: u64,
    pub hash: u32,
}

impl Selector {
    const CLASS_SHIFT: u32 = 64 - Vm::MAX_CLASSES.ilog2();

    pub fn of<T>(metadata: &'static T) -> Self {
        const { assert!(size_of::<T>() >= 16) };
        let key = std::ptr::from_ref(metadata).addr() as u64 / 16;
        assert!(key >> Self::CLASS_SHIFT == 0, "addresses have 48 bits");
        Self { key, hash: (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32 }
    }

    #[inline(always)]
    pub fn from_parts(key: u64, hash: u32) -> Self {
        Self { key, hash }
    }

    #[inline(always)]
    fn place_and_tag(self, class: ClassId) -> (usize, u64) {
        let place = self.hash.wrapping_add(class.0.wrapping_mul(2)) as usize % Selections::SIZE;
        (place, self.key | u64::from(class.0) << Self::CLASS_SHIFT)
    }
}

#[derive(Clone, Copy, Default)]
struct Selection {
    tag: u64,
    method: Option<MethodRef>,
}

/// Recent outcomes of method selection. An entry lies at its own place or at that place's neighbour.
pub struct Selections([Cell<Selection>; Self::SIZE]);

impl Selections {
    const SIZE: usize = 8192;

    #[inline(always)]
    pub fn get(&self, selector: Selector, class: ClassId) -> Option<MethodRef> {
        let (place, tag) = selector.place_and_tag(class);
        let mut found = self.0[place].get();
        if found.tag != tag {
            std::hint::cold_path();
            found = self.0[place ^ 1].get();
            if found.tag != tag {
                return None;
            }
        }
        // SAFETY: no selector has a zero key, and `set` stores a method with every other tag.
        Some(unsafe { found.method.unwrap_unchecked() })
    }

    /// `method` must have been translated.
    pub fn set(&self, selector: Selector, class: ClassId, method: MethodRef) {
        assert!(method.entry.get().is_some());
        let (place, tag) = selector.place_and_tag(class);
        let displaced = self.0[place].replace(Selection { tag, method: Some(method) });
        if displaced.tag != 0 {
            self.0[place ^ 1].set(displaced);
        }
    }
}

/// The anchors of recently used mirrors.
pub struct Mirrors([Cell<u64>; Self::SIZE]);

impl Mirrors {
    const SIZE: usize = 2048;

    /// The position of the anchor. `class` is not [`ClassId::NONE`].
    #[inline(always)]
    pub fn get(&self, class: ClassId) -> Option<usize> {
        let entry = self.0[class.index() % Self::SIZE].get();
        if entry as u32 == class.0 { Some((entry >> 32) as usize) } else { None }
    }

    pub fn set(&self, class: ClassId, mirror: Anchor) {
        self.0[class.index() % Self::SIZE].set((mirror.position() as u64) << 32 | u64::from(class.0));
    }
}
