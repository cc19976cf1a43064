//! Private memory mappings, at an address of the caller's choice if need be.

use std::fs::File;
use std::io;
use std::ptr::NonNull;

use rustix::mm::{self, MapFlags, ProtFlags};

pub struct Mapping(NonNull<[u8]>);

impl Mapping {
    /// Writable zeros at `address`. Like the others, this fails if anything is mapped there.
    pub fn zeros(address: usize, length: usize) -> io::Result<Self> {
        let flags = MapFlags::PRIVATE | MapFlags::FIXED_NOREPLACE | MapFlags::NORESERVE;
        // SAFETY: the flags keep the call from replacing anything.
        let start = unsafe { mm::mmap_anonymous(address as _, length, ProtFlags::READ | ProtFlags::WRITE, flags)? };
        Self::placed(start.cast(), length, Some(address))
    }

    /// Part of a file, in which writes change only this process's copy.
    pub fn copy_of(file: &File, offset: u64, length: usize, address: usize) -> io::Result<Self> {
        Self::of_file(file, offset, length, Some(address), ProtFlags::READ | ProtFlags::WRITE)
    }

    fn of_file(file: &File, offset: u64, length: usize, address: Option<usize>, access: ProtFlags) -> io::Result<Self> {
        let flags = MapFlags::PRIVATE | address.map_or(MapFlags::empty(), |_| MapFlags::FIXED_NOREPLACE);
        // SAFETY: the flags keep the call from replacing anything.
        let start = unsafe { mm::mmap(address.unwrap_or(0) as _, length, access, flags, file, offset)? };
        Self::placed(start.cast(), length, address)
    }

    /// Kernels before 4.17 take the address as a hint only.
    fn placed(start: *mut u8, length: usize, wanted: Option<usize>) -> io::Result<Self> {
        let mapping =
            Self(NonNull::slice_from_raw_parts(NonNull::new(start).expect("page zero is never mapped"), length));
        if wanted.is_none_or(|it| it == start.addr()) { Ok(mapping) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    }

    #[inline]
    pub fn bytes(&self) -> NonNull<[u8]> {
        self.0
    }
}

/// A whole file, for reading.
pub struct View(Mapping);

impl View {
    pub fn of(file: &File, address: Option<usize>) -> io::Result<Self> {
        Mapping::of_file(file, 0, file.metadata()?.len() as usize, address, ProtFlags::READ).map(Self)
    }

    /// Takes the pages read so far out of this process. They come back from the system's cache if they are needed.
    pub fn shed_pages(&self) {
        // SAFETY: the mapping is read-only, so its contents stay the file's.
        let _ = unsafe { mm::madvise(self.0.bytes().as_ptr().cast(), self.len(), mm::Advice::LinuxDontNeed) };
    }
}

impl std::ops::Deref for View {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        // SAFETY: the mapping is read-only, and like every JVM, this relies on the JDK not being rewritten in place.
        unsafe { self.0.bytes().as_ref() }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is ours, and only raw pointers into it were given out.
        let _ = unsafe { mm::munmap(self.0.as_ptr().cast(), self.0.len()) };
    }
}
