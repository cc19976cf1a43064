//! The reserved range, and unchecked access to it.

use std::cell::{Cell, OnceCell};
use std::io;
use std::ops::Range;
use std::os::fd::BorrowedFd;
use std::ptr::NonNull;
use std::sync::Arc;

use memmap2::{Advice, MmapOptions, MmapRaw, UncheckedAdvice};
use rustix::mm::{MapFlags, ProtFlags};

use crate::object::{ClassId, Ref, layout, space};
use crate::supplier::Supplier;

/// The size of the area that [`Memory::client`] lends out, and how much of its start a boot image keeps.
pub const CLIENT_BYTES: usize = space::EDEN - space::CLIENT;
pub const SAVED_CLIENT_BYTES: usize = CLIENT_BYTES / 2;
const HUGE_PAGE: usize = 2 << 20;
const SLOT_BYTES: usize = size_of::<Ref>();
/// The remembered set has one bit for each slot, and one summary byte for this many of its words.
const WORDS_PER_SUMMARY: usize = 64;

/// What the inline paths need. It lies just below the base, so that one register reaches it.
#[repr(C)]
pub(crate) struct Prefix {
    /// The zeroed run from which objects are being taken: in eden, or for a while in the old space.
    pub top: Cell<usize>,
    pub limit: Cell<usize>,
    remembered: *mut u64,
    summary: *mut u8,
}

/// The base of a heap, with accessors that check nothing. It must not outlive its [`Heap`](crate::Heap).
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Memory(NonNull<u8>);

impl Memory {
    /// The address of the byte at `offset` in `object`.
    #[inline(always)]
    pub fn address(self, object: Ref, offset: usize) -> *mut u8 {
        self.0.as_ptr().wrapping_add(object.position()).wrapping_add(offset)
    }

    /// # Safety
    /// A `T` at `offset` must lie within `object`.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(self, object: Ref, offset: usize) -> T {
        // SAFETY: the caller keeps the access inside an object, and so inside the mapping.
        unsafe { self.address(object, offset).cast::<T>().read_unaligned() }
    }

    /// Stores without a barrier.
    ///
    /// # Safety
    /// As for [`Self::read`].
    #[inline(always)]
    pub unsafe fn write<T: Copy>(self, object: Ref, offset: usize, value: T) {
        // SAFETY: as in `read`.
        unsafe { self.address(object, offset).cast::<T>().write_unaligned(value) }
    }

    /// Stores a reference, with the write barrier.
    ///
    /// # Safety
    /// `offset` must be a reference slot of `object`.
    #[inline(always)]
    pub unsafe fn write_ref(self, object: Ref, offset: usize, value: Ref) {
        // SAFETY: the caller vouches for the slot, and the remembered set spans the whole range.
        unsafe {
            self.write(object, offset, value);
            if object.0 >= Ref::at(space::YOUNG_END).0 && value.is_young() {
                std::hint::cold_path();
                self.remember(object.position() + offset);
            }
        }
    }

    /// # Safety
    /// `position` must be that of a reference slot in the range.
    #[inline(always)]
    pub(crate) unsafe fn remember(self, position: usize) {
        let slot = position / SLOT_BYTES;
        // SAFETY: both tables have an entry for every position in the range.
        unsafe {
            let prefix = self.prefix();
            *prefix.remembered.add(slot / 64) |= 1 << (slot % 64);
            *prefix.summary.add(slot / 64 / WORDS_PER_SUMMARY) = 1;
        }
    }

    /// Takes `size` zeroed bytes, if that needs no more than moving a pointer.
    ///
    /// # Safety
    /// The heap must be alive, and `size` must be what the shape of `class` gives for the new object.
    #[inline(always)]
    pub unsafe fn bump(self, class: ClassId, size: usize) -> Option<Ref> {
        // SAFETY: the heap is alive, and mapped up to `limit`.
        unsafe {
            let prefix = self.prefix();
            let start = prefix.top.get();
            if start + size > prefix.limit.get() {
                return None;
            }
            prefix.top.set(start + size);
            self.write(Ref::NULL, start + layout::CLASS, class);
            Some(Ref::at(start))
        }
    }

    /// Asks for the start of `object` to be brought into the cache.
    #[inline(always)]
    pub(crate) fn prefetch(self, object: Ref) {
        let address = self.address(object, 0);
        // SAFETY: a prefetch reads nothing, and never faults.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = address;
    }

    /// [`CLIENT_BYTES`] of memory at a fixed distance from the base, zeroed at first, for the interpreter's own state.
    #[inline(always)]
    pub fn client(self) -> *mut u8 {
        self.address(Ref::NULL, space::CLIENT)
    }

    /// # Safety
    /// The heap must outlive `'a`.
    #[inline(always)]
    unsafe fn prefix<'a>(self) -> &'a Prefix {
        // SAFETY: `Reservation::new` wrote it, and it changes only through its cells.
        unsafe { self.0.cast::<Prefix>().sub(1).as_ref() }
    }
}

/// Owns the range and its remembered set.
pub(crate) struct Reservation {
    range: Arc<MmapRaw>,
    supplier: OnceCell<Supplier>,
    remembered: MmapRaw,
    summary: MmapRaw,
    memory: Memory,
    /// Positions below this are mapped.
    end: usize,
    /// Pages below this may be copies of a file, and so would not read as zero if they were given back.
    file_end: Cell<usize>,
}

/// Maps zero pages that cost nothing until they are touched.
pub(crate) fn reserve(bytes: usize) -> io::Result<MmapRaw> {
    Ok(MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?.into())
}

impl Reservation {
    pub fn new(max_bytes: usize) -> io::Result<Self> {
        let end = (space::OLD + max_bytes + space::OLD_SLACK).next_multiple_of(HUGE_PAGE);
        let range = reserve(end + HUGE_PAGE)?;
        let words = end / SLOT_BYTES / 64;
        let (remembered, summary) = (reserve(words * 8)?, reserve(words / WORDS_PER_SUMMARY)?);
        let start = range.as_mut_ptr();
        let lead = (start.addr() + size_of::<Prefix>()).next_multiple_of(HUGE_PAGE) - start.addr();
        let prefix = Prefix {
            top: Cell::new(0),
            limit: Cell::new(0),
            remembered: remembered.as_mut_ptr().cast(),
            summary: summary.as_mut_ptr(),
        };
        // SAFETY: `lead` is within the extra pages of the mapping, and leaves room below it for the prefix.
        let memory = unsafe {
            let base = NonNull::new_unchecked(start.add(lead));
            base.cast::<Prefix>().sub(1).write(prefix);
            Memory(base)
        };
        // Small pages keep a small program small. A large heap gets what the system prefers: on virtual machines,
        // asking for huge pages costs more than it gains. A kernel without them refuses the hint.
        let _ = range.advise_range(Advice::NoHugePage, 0, lead + space::OLD + 2 * HUGE_PAGE);
        Ok(Self {
            range: range.into(),
            supplier: OnceCell::new(),
            remembered,
            summary,
            memory,
            end,
            file_end: Cell::new(0),
        })
    }

    #[inline]
    pub fn memory(&self) -> Memory {
        self.memory
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline]
    pub fn prefix(&self) -> &Prefix {
        // SAFETY: `self` owns the mapping.
        unsafe { self.memory.prefix() }
    }

    /// The range as cells, for checked access.
    #[inline]
    pub fn cells<T: crate::Element>(&self, position: usize, count: usize) -> &[Cell<T>] {
        // The end is never below the first bound, so for a constant count this is one comparison.
        let fits = |bytes| (bytes <= space::OLD || bytes <= self.end) && position <= self.end - bytes;
        assert!(count.checked_mul(size_of::<T>()).is_some_and(fits), "access outside the heap");
        assert!(position.is_multiple_of(align_of::<T>()), "misaligned access");
        // SAFETY: the span is mapped and aligned, every bit pattern is an `Element`, and cells may alias.
        unsafe { std::slice::from_raw_parts(self.memory.address(Ref::NULL, position).cast(), count) }
    }

    /// Moves bytes, which may overlap.
    #[inline]
    pub fn copy(&self, from: usize, to: usize, bytes: usize) {
        let (from, to) = (self.cells::<u8>(from, bytes), self.cells::<u8>(to, bytes));
        // SAFETY: both spans were checked, and cells may be written through a shared reference.
        unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), bytes) }
    }

    #[inline]
    pub fn fill(&self, span: Range<usize>, byte: u8) {
        self.cells::<u8>(span.start, span.len()).iter().for_each(|cell| cell.set(byte));
    }

    /// Puts a private copy of the file's bytes from `offset` in place of `span`, which starts on a page.
    ///
    /// # Safety
    /// The file must be long enough, and stay as it is.
    pub unsafe fn map_file(&self, span: Range<usize>, file: BorrowedFd, offset: u64) -> io::Result<()> {
        let start = self.cells::<u8>(span.start, span.len()).as_ptr().cast_mut().cast();
        let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::FIXED);
        self.file_end.set(self.file_end.get().max(span.end));
        // SAFETY: this replaces only pages of the range, which is only ever borrowed as cells.
        unsafe { rustix::mm::mmap(start, span.len(), access, flags, file, offset)? };
        Ok(())
    }

    /// Gives whole huge pages back to the system. Returns where the part that now reads as zero starts.
    pub fn release(&self, span: Range<usize>) -> usize {
        let start = span.start.max(self.file_end.get()).next_multiple_of(HUGE_PAGE);
        if start >= span.end {
            return span.end;
        }
        let length = self.cells::<u8>(start, span.end - start).len();
        // SAFETY: the range is only ever borrowed as cells, so its contents may change under a borrow.
        let released =
            unsafe { self.range.unchecked_advise_range(UncheckedAdvice::DontNeed, self.lead() + start, length) };
        if released.is_ok() { start } else { span.end }
    }

    /// Has the system supply the pages of `span` soon. It is only a hint.
    pub fn populate(&self, span: Range<usize>) {
        let supplier = self.supplier.get_or_init(|| Supplier::start(self.range.clone()));
        supplier.order(self.lead() + span.start..self.lead() + span.end.min(self.end));
    }

    fn lead(&self) -> usize {
        self.memory.0.addr().get() - self.range.as_ptr().addr()
    }

    #[inline]
    pub fn remember(&self, position: usize) {
        assert!(position < self.end);
        // SAFETY: the position was just checked.
        unsafe { self.memory.remember(position) }
    }

    /// Remembers every slot in `span`, which is quicker than finding those that need it.
    #[inline]
    pub fn remember_all(&self, span: Range<usize>) {
        let (words, summary) = self.remembered_set();
        let (mut slot, end) = (span.start / SLOT_BYTES, span.end / SLOT_BYTES);
        while slot < end {
            let count = (end - slot).min(64 - slot % 64);
            words[slot / 64].update(|word| word | u64::MAX >> (64 - count) << (slot % 64));
            summary[slot / 64 / WORDS_PER_SUMMARY].set(1);
            slot += count;
        }
    }

    #[inline]
    fn remembered_set(&self) -> (&[Cell<u64>], &[Cell<u8>]) {
        // SAFETY: both mappings are ours, page-aligned, and otherwise reached only through raw pointers.
        unsafe {
            (
                std::slice::from_raw_parts(self.remembered.as_ptr().cast(), self.remembered.len() / 8),
                std::slice::from_raw_parts(self.summary.as_ptr().cast(), self.summary.len()),
            )
        }
    }

    pub fn is_remembered(&self, position: usize) -> bool {
        let slot = position / SLOT_BYTES;
        self.remembered_set().0[slot / 64].get() >> (slot % 64) & 1 == 1
    }

    /// Takes the slots within `span` out of the remembered set and visits them. `visit` may put its slot back.
    #[inline]
    pub fn drain_remembered(&self, span: Range<usize>, mut visit: impl FnMut(usize)) {
        const SUMMARY_SPAN: usize = WORDS_PER_SUMMARY * 64 * SLOT_BYTES;
        let (words, summary) = self.remembered_set();
        let groups = span.start / SUMMARY_SPAN..span.end.div_ceil(SUMMARY_SPAN);
        for (group, mark) in groups.clone().zip(&summary[groups]) {
            if mark.get() == 0 {
                continue;
            }
            mark.set(0);
            let first = group * WORDS_PER_SUMMARY;
            for (index, word) in words[first..first + WORDS_PER_SUMMARY].iter().enumerate() {
                let mut bits = word.replace(0);
                while bits != 0 {
                    visit(((first + index) * 64 + bits.trailing_zeros() as usize) * SLOT_BYTES);
                    bits &= bits - 1;
                }
            }
        }
    }
}
