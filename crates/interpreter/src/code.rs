//! Translated methods, and what is known about each of their ops.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::NonNull;

use classfile::{CpIndex, Instruction};
use heap::ClassId;
use runtime::arena::Arena;
use runtime::{Frame, MethodRef};

use crate::fusions;
use crate::locking::Locks;
use crate::map::Map;
use crate::op::{Op, Slot};
use crate::quick::CallCells;

/// The address of an op in some [`Code`], or in the fixed code that returns to Rust.
///
/// The arithmetic is safe to call because its callers step only as the ops themselves say: to the cells of an op, to
/// the next op if it falls through, and to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Ip(NonNull<Op>);

impl Ip {
    pub const fn of_static(ops: &'static [Op]) -> Self {
        Self(NonNull::from_ref(ops).cast())
    }

    /// # Safety
    /// `pointer` must have come from [`Self::erased`], and its code must still be alive.
    #[inline(always)]
    pub unsafe fn from_erased(pointer: NonNull<()>) -> Self {
        Self(pointer.cast())
    }

    #[inline(always)]
    pub fn erased(self) -> NonNull<()> {
        self.0.cast()
    }

    /// The first op of `method`, if it has been translated.
    #[inline(always)]
    pub fn entry(method: MethodRef) -> Option<Self> {
        method.entry.get().map(|pointer| Self(pointer.cast()))
    }

    /// # Safety
    /// `method` must have been translated.
    #[inline(always)]
    pub unsafe fn entry_unchecked(method: MethodRef) -> Self {
        // SAFETY: passed on to the caller.
        unsafe { Self::entry(method).unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn op(self) -> Op {
        // SAFETY: an `Ip` points at an op, and nothing holds a reference to one.
        unsafe { self.0.read() }
    }

    #[inline(always)]
    pub fn add(self, cells: usize) -> Self {
        // SAFETY: see the type's documentation.
        Self(unsafe { self.0.add(cells) })
    }

    #[inline(always)]
    pub fn sub(self, cells: usize) -> Self {
        // SAFETY: see the type's documentation.
        Self(unsafe { self.0.sub(cells) })
    }

    /// Where this branch goes.
    #[inline(always)]
    pub fn target(self) -> Self {
        // SAFETY: see the type's documentation.
        Self(unsafe { self.0.byte_offset(self.op().x as isize) })
    }

    /// Overwrites a cell of a [`Code`] with one of the same kind. [`Code::rewrite`] can also change the kind.
    pub fn patch(self, op: Op) {
        // SAFETY: translated code is writable, and nothing holds a reference to an op.
        unsafe { self.0.write(op) }
    }
}

/// Where an op came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    /// The frame just before the op.
    pub map: Map,
    pub scope: u16,
    pub bci: u16,
}

/// A part of a method, itself or inlined, in which the same exception handlers apply.
#[derive(Clone, Copy)]
pub struct Scope {
    pub method: MethodRef,
    /// The scope and bci of the call that was inlined.
    pub caller: Option<(u16, u16)>,
    pub locks: Locks,
    /// The start and end of its handlers in [`Code::catches`].
    pub catches: (u32, u32),
}

#[derive(Clone, Copy)]
pub struct Catch {
    pub class: Option<CpIndex>,
    /// Where the handler expects the exception.
    pub slot: Slot,
    pub target: u32,
}

/// A branch target at which a thread can stop: the start of a method, or of a turn of a loop.
#[derive(Clone, Copy)]
pub struct Pause {
    pub at: u32,
    /// A jump to where the thread goes on, whose site describes the frame.
    pub jump: u32,
    /// Names a loop of the outermost method. Its frame is alike in every translation, so a thread can change code here.
    pub root_loop: Option<u32>,
}

/// What has been seen at one call instruction. The class ids are hints: their classes may have been unloaded.
#[derive(Default)]
pub struct CallProfile {
    pub bci: u16,
    pub was_reached: Cell<bool>,
    pub misses: Cell<u8>,
    pub receivers: [Cell<ClassId>; 3],
}

/// One translation of a method. Its ops follow it in memory.
#[repr(C, align(16))]
pub struct Code {
    pub method: MethodRef,
    pub frame_slots: u32,
    /// Zero for the first translation, and one more for each optimized one.
    pub generation: u8,
    /// How many ticks have landed here since the count was last used.
    pub samples: Cell<u16>,
    /// Whether an op has learnt something that the translator did not know.
    pub is_outdated: Cell<bool>,
    /// One for each cell.
    pub sites: &'static [Site],
    pub maps: &'static [u32],
    pub scopes: &'static [Scope],
    pub catches: &'static [Catch],
    /// Sorted by `at`.
    pub pauses: &'static [Pause],
    /// Sorted by bci, and shared by all translations of the method.
    pub profiles: &'static [CallProfile],
}

impl Code {
    /// Puts the code into `arena`, and makes it the one that calls of its method run.
    pub fn install(self, arena: &Arena, ops: &[Op]) -> &'static Self {
        assert_eq!(ops.len(), self.sites.len());
        let layout = Layout::new::<Self>().extend(Layout::for_value(ops)).expect("the translator limits its output").0;
        let header = arena.allocate(layout).cast::<Self>();
        // SAFETY: the allocation has room for the header, and right after it for the ops.
        let code = unsafe {
            header.write(self);
            header.add(1).cast::<Op>().as_ptr().copy_from_nonoverlapping(ops.as_ptr(), ops.len());
            header.as_ref()
        };
        header.expose_provenance();
        code.method.entry.set(Some(code.ip(0).erased()));
        code
    }

    /// # Safety
    /// `entry` must be the first op of a `Code`.
    #[inline]
    pub unsafe fn before(entry: Ip) -> &'static Self {
        // SAFETY: `install` put the header there.
        unsafe { entry.0.cast::<Self>().sub(1).as_ref() }
    }

    /// The latest translation of `method`.
    #[inline]
    pub fn of(method: MethodRef) -> Option<&'static Self> {
        // SAFETY: only `install` sets a method's entry.
        Ip::entry(method).map(|entry| unsafe { Self::before(entry) })
    }

    #[inline]
    pub fn ip(&self, index: u32) -> Ip {
        assert!((index as usize) < self.sites.len());
        let address = NonNull::from_ref(self).addr().saturating_add(size_of::<Self>());
        Ip(NonNull::with_exposed_provenance(address)).add(index as usize)
    }

    pub fn ips(&self) -> impl Iterator<Item = Ip> {
        (0..self.sites.len() as u32).map(|index| self.ip(index))
    }

    #[inline]
    pub fn index(&self, ip: Ip) -> u32 {
        ((ip.0.addr().get() - std::ptr::from_ref(self).addr() - size_of::<Self>()) / size_of::<Op>()) as u32
    }

    #[inline]
    pub fn site(&self, ip: Ip) -> Site {
        self.sites[self.index(ip) as usize]
    }

    /// The scopes that `site` is in, each with its bci, from the innermost out.
    #[inline]
    pub fn scopes_at(&self, site: Site) -> impl Iterator<Item = (&'static Scope, u16)> + use<> {
        let scopes = self.scopes;
        let find = move |(scope, bci): (u16, u16)| (&scopes[usize::from(scope)], bci);
        std::iter::successors(Some(find((site.scope, site.bci))), move |(scope, _)| scope.caller.map(find))
    }

    /// The innermost Java frame at `ip`, and the instruction that it is running.
    pub fn source(&self, ip: Ip) -> (Frame, Instruction<'static>) {
        let site = self.site(ip);
        let frame = Frame { method: self.scopes[usize::from(site.scope)].method, bci: site.bci };
        let code = frame.method.body().code().expect("the op came from bytecode");
        (frame, classfile::decode(code.bytecode, site.bci.into()).expect("the bytecode was translated").0)
    }

    /// Changes an op, and undoes any fusion that counts on its old kind.
    pub fn rewrite(&self, ip: Ip, op: Op) {
        if self.generation > 0 {
            self.is_outdated.set(true);
            let index = self.index(ip);
            for earlier in (index.saturating_sub(fusions::MAX_LENGTH as u32 - 1)..index).map(|index| self.ip(index)) {
                earlier.patch(Op { opcode: earlier.op().opcode.unfused(), ..earlier.op() });
            }
        }
        ip.patch(op);
    }

    pub fn rewrite_call(&self, ip: Ip, [op, data]: CallCells) {
        self.rewrite(ip, op);
        ip.add(1).patch(data);
    }
}

/// The profile of the call at `bci`, if `method` has been translated.
pub fn call_profile(method: MethodRef, bci: u16) -> Option<&'static CallProfile> {
    let profiles = Code::of(method)?.profiles;
    profiles.binary_search_by_key(&bci, |profile| profile.bci).ok().map(|place| &profiles[place])
}
