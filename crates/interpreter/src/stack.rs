//! The layout of the Java stack, and walking it.
//!
//! ```text
//! ... caller's locals | caller's operands | code | return address | arguments, locals | operands ...
//!                                                                 ^ the callee's `Fp`
//! ```
//!
//! A frame holds no pointer to another: the call op before the return address says how far back its own frame is. So
//! frames can be copied elsewhere. Where Rust code calls Java, an *entry frame* leads to the Java frame below it.

use std::cell::Cell;
use std::ptr::NonNull;

use heap::{OwnerId, Ref};
use runtime::services::{FrameVisitor, StackRoots};
use runtime::thread::TopFrame;
use runtime::{Frame, Thread};

use crate::code::{Code, Ip};
use crate::exec::call::CALL_CELLS;
use crate::op::{Kind, Op, Slot};

/// The slots below a frame that link it to its code and its caller.
pub const LINK_SLOTS: usize = 2;

/// An entry frame holds the result, then the top frame from before it.
pub const RESULT: Slot = Slot(0);
pub const ENTRY_SLOTS: usize = 3;

/// What an entry frame appears to run: a call, then the ops to which that returns or throws.
static ENTRY_CODE: [Op; 4] = [
    Op { d: RESULT, ..Op::new(Kind::Data) },
    Op { d: Slot((ENTRY_SLOTS + LINK_SLOTS) as u16), ..Op::new(Kind::Data) },
    Op::new(Kind::Leave),
    Op { x: 1, ..Op::new(Kind::Leave) },
];

/// The address of a frame's first slot.
///
/// The accessors are safe to call because their callers use only the slots and distances that ops name, which the
/// translator keeps within the frame's size, and a call keeps that within the thread's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Fp(NonNull<u64>);

impl Fp {
    /// # Safety
    /// `slots` must be where a frame starts, or has room to, for as long as the result is used.
    pub unsafe fn new(slots: NonNull<u64>) -> Self {
        Self(slots)
    }

    #[inline(always)]
    pub fn get(self, slot: Slot) -> u64 {
        // SAFETY: see the type's documentation. The stack starts out zeroed, so no slot is uninitialized.
        unsafe { self.0.add(slot.index()).read() }
    }

    /// The low half of a slot.
    #[inline(always)]
    pub fn get_low(self, slot: Slot) -> u32 {
        // SAFETY: as in `get`.
        unsafe { self.0.add(slot.index()).cast().read() }
    }

    #[inline(always)]
    pub fn set(self, slot: Slot, bits: u64) {
        // SAFETY: see the type's documentation.
        unsafe { self.0.add(slot.index()).write(bits) }
    }

    #[inline(always)]
    pub fn reference(self, slot: Slot) -> Ref {
        Ref(self.get_low(slot))
    }

    #[inline(always)]
    pub fn add(self, slots: usize) -> Self {
        // SAFETY: see the type's documentation.
        Self(unsafe { self.0.add(slots) })
    }

    #[inline(always)]
    pub fn sub(self, slots: usize) -> Self {
        // SAFETY: see the type's documentation.
        Self(unsafe { self.0.sub(slots) })
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn link(self, entry: Ip, return_address: Ip) {
        // SAFETY: every frame has its link slots below it.
        unsafe { self.0.cast::<[Ip; LINK_SLOTS]>().sub(1).write([entry, return_address]) }
    }

    #[inline(always)]
    pub fn return_address(self) -> Ip {
        // SAFETY: `link` wrote it when the frame was made.
        unsafe { self.0.cast::<Ip>().sub(1).read() }
    }

    #[inline(always)]
    pub fn code(self) -> &'static Code {
        // SAFETY: `link` wrote the first op of a code, which this frame keeps alive.
        unsafe { Code::before(self.0.cast::<Ip>().sub(2).read()) }
    }

    /// Whether `slot` lies in the frame of `callee`, or in its link.
    #[inline]
    pub fn lends(self, slot: Slot, callee: Self) -> bool {
        self.add(slot.index() + LINK_SLOTS).0 >= callee.0
    }

    /// A slot that holds a reference, in its low half.
    fn root<'a>(self, slot: Slot) -> &'a Cell<Ref> {
        const { assert!(cfg!(target_endian = "little")) };
        // SAFETY: the slot is in the frame, and no op runs while the collector has the reference.
        unsafe { self.0.add(slot.index()).cast().as_ref() }
    }
}

/// A frame, and the op that it is at.
#[derive(Clone, Copy, Debug)]
pub struct Activation {
    pub ip: Ip,
    pub fp: Fp,
}

pub enum Caller {
    /// At its call op.
    Java(Activation),
    Rust(EntryFrame),
}

impl Activation {
    pub fn top(t: &Thread) -> Option<Self> {
        t.top_frame.get().map(Self::from_saved)
    }

    fn from_saved(saved: TopFrame) -> Self {
        // SAFETY: only `save` makes a `TopFrame`, and its frame keeps the code alive.
        Self { ip: unsafe { Ip::from_erased(saved.op) }, fp: Fp(saved.slots) }
    }

    /// Tells the thread where its top frame is, before anything can look at its stack.
    #[inline]
    pub fn save(self, t: &Thread) {
        t.top_frame.set(Some(TopFrame { op: self.ip.erased(), slots: self.fp.0 }));
    }

    #[inline]
    pub fn next(self, cells: usize) -> Self {
        Self { ip: self.ip.add(cells), ..self }
    }

    #[inline]
    pub fn caller(self) -> Caller {
        let ip = self.fp.return_address().sub(CALL_CELLS);
        let fp = self.fp.sub(ip.add(1).op().d.index());
        if ip == Ip::of_static(&ENTRY_CODE) { Caller::Rust(EntryFrame(fp)) } else { Caller::Java(Self { ip, fp }) }
    }

    /// This frame and all the Java frames below it.
    pub fn and_below(top: Option<Self>) -> impl Iterator<Item = Self> {
        std::iter::successors(top, |frame| match frame.caller() {
            Caller::Java(caller) => Some(caller),
            Caller::Rust(entry) => entry.earlier_top().map(Self::from_saved),
        })
    }

    /// The Java methods that are running in this frame, the innermost first.
    #[inline]
    pub fn methods(self) -> impl Iterator<Item = Frame> {
        let code = self.fp.code();
        code.scopes_at(code.site(self.ip)).map(|(scope, bci)| Frame { method: scope.method, bci })
    }

    /// The slots that hold references. Those from `end` on, a call's arguments, now belong to the callee.
    pub fn reference_slots(self, end: Option<Fp>) -> impl Iterator<Item = Slot> {
        let code = self.fp.code();
        let is_own = move |slot: &Slot| end.is_none_or(|end| !self.fp.lends(*slot, end));
        code.site(self.ip).map.slots(code.maps).take_while(is_own)
    }
}

#[derive(Clone, Copy)]
pub struct EntryFrame(Fp);

impl EntryFrame {
    /// Lays an entry frame on top of the thread's stack, unless that is full.
    pub fn push(t: &Thread) -> Option<Self> {
        let stack = t.java_stack();
        let above = |top: Activation| top.fp.0.as_ptr().wrapping_add(top.fp.code().frame_slots as usize);
        let start = Activation::top(t).map_or(stack.start, above);
        if start.wrapping_add(ENTRY_SLOTS + LINK_SLOTS) > stack.end {
            return None;
        }
        let frame = Self(Fp(NonNull::new(start)?));
        // SAFETY: the slots were just found to be within the stack.
        unsafe { frame.saved().write(t.top_frame.get()) };
        Some(frame)
    }

    fn saved(self) -> NonNull<Option<TopFrame>> {
        const { assert!(size_of::<Option<TopFrame>>() == (ENTRY_SLOTS - 1) * size_of::<u64>()) };
        self.0.add(1).0.cast()
    }

    fn earlier_top(self) -> Option<TopFrame> {
        // SAFETY: `push` wrote it.
        unsafe { self.saved().read() }
    }

    pub fn callee_frame(self) -> Fp {
        self.0.add(ENTRY_SLOTS + LINK_SLOTS)
    }

    /// Makes the frame of the method that is being called, whose first op is `entry`.
    pub fn callee(self, entry: Ip) -> Activation {
        let fp = self.callee_frame();
        fp.link(entry, Ip::of_static(&ENTRY_CODE).add(CALL_CELLS));
        Activation { ip: entry, fp }
    }

    /// Where to go on so that the Rust caller gets `exception`.
    pub fn throwing(self, exception: Ref) -> Activation {
        self.0.set(RESULT, exception.0.into());
        Activation { ip: Ip::of_static(&ENTRY_CODE).add(CALL_CELLS + 1), fp: self.0 }
    }

    /// Removes the frame, and gives the result or the exception.
    pub fn pop(self, t: &Thread) -> u64 {
        t.top_frame.set(self.earlier_top());
        self.0.get(RESULT)
    }
}

/// Visits the Java frames of `t` from the top down. Those of a virtual thread end where its carrier's begin.
pub fn walk_frames(t: &Thread, visit: FrameVisitor) {
    let bottom = t.mount.get().map_or(0, |mount| mount.thread_bottom);
    let mut frames = Activation::and_below(Activation::top(t)).take_while(|frame| frame.fp.address() >= bottom);
    let _ = frames.try_for_each(|frame| frame.methods().try_for_each(&mut *visit));
}

/// Adds what the frames of `t` keep alive.
pub fn stack_roots<'a>(t: &'a Thread, roots: &mut StackRoots<'a>) {
    let mut callee = None;
    for frame in Activation::and_below(Activation::top(t)) {
        roots.slots.extend(frame.reference_slots(callee.replace(frame.fp)).map(|slot| frame.fp.root(slot)));
        let owners = frame.methods().map(|frame| frame.method.holder.owner);
        roots.owners.extend(owners.filter(|&owner| owner != OwnerId::PERMANENT));
        if let (Some(frames), Some(outermost)) = (&mut roots.frames, frame.methods().last()) {
            frames.resize(roots.slots.len(), outermost);
        }
    }
}
