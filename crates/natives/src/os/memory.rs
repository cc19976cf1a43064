//! `demitasse.os.Memory`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::ptr;

use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, new};

use super::{checked, int, long};

pub(super) const NATIVES: &[Native] = natives! {
    "string" => string,
    "getInt" => get_int,
    "pageSize" => |_: &Thread| rustix::param::page_size() as i32,
    "map" => map,
    "unmap" => unmap,
    "isResident" => is_resident,
    "advise" => advise,
    "sync" => sync,
};

/// The lengths, by address, of the files that a VM has mapped.
#[derive(Default)]
struct Mappings(RefCell<BTreeMap<usize, usize>>);

impl Drop for Mappings {
    fn drop(&mut self) {
        for (&address, &length) in self.0.get_mut().iter() {
            // SAFETY: the VM that owned the mapping has gone.
            unsafe { libc::munmap(address as *mut c_void, length) };
        }
    }
}

/// Part of a `byte[]`, valid until the next collection; or without an array, the memory at the address `start`.
pub(super) fn region(t: &Thread, array: Option<Handle>, start: i64, length: i32) -> *mut [u8] {
    let length = length as usize;
    let first = array.map_or(start as *mut u8, |array| {
        t.heap().elements::<u8>(t.raw(array))[start as usize..][..length].as_ptr().cast_mut().cast()
    });
    ptr::slice_from_raw_parts_mut(first, length)
}

fn string(t: &Thread, address: i64) -> JResult<Handle> {
    // SAFETY: the JDK has put a C string there.
    new::primitive_array(t, unsafe { CStr::from_ptr(address as _) }.to_bytes())
}

fn get_int(_: &Thread, address: i64) -> i32 {
    // SAFETY: the JDK has allocated an int there.
    unsafe { (address as *const i32).read() }
}

fn map(t: &Thread, fd: i32, mode: i32, position: i64, length: i64, synchronous: bool) -> i64 {
    let (protection, sharing) = match mode {
        0 => (libc::PROT_READ, libc::MAP_SHARED),
        1 => (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED),
        _ => (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE),
    };
    let flags = if synchronous { libc::MAP_SHARED_VALIDATE | libc::MAP_SYNC } else { sharing };
    long(|| {
        // SAFETY: the kernel picks an unused address.
        let address =
            checked(unsafe { libc::mmap(ptr::null_mut(), length as _, protection, flags, fd, position) } as isize)?;
        t.vm().extension::<Mappings>().0.borrow_mut().insert(address, length as usize);
        Ok(address)
    })
}

fn unmap(t: &Thread, address: i64, length: i64) -> i32 {
    t.vm().extension::<Mappings>().0.borrow_mut().remove(&(address as usize));
    // SAFETY: the JDK has finished with a mapping of its own.
    int(|| checked(unsafe { libc::munmap(address as _, length as _) }))
}

fn is_resident(_: &Thread, address: i64, length: i64) -> i32 {
    let mut pages = vec![0; (length as usize).div_ceil(rustix::param::page_size())];
    // SAFETY: there is a byte for each page.
    let outcome = checked(unsafe { libc::mincore(address as _, length as _, pages.as_mut_ptr()) });
    int(|| outcome.map(|_| pages.iter().all(|page| page & 1 != 0)))
}

fn advise(_: &Thread, address: i64, length: i64, needed: bool) -> i32 {
    let advice = if needed { libc::MADV_WILLNEED } else { libc::MADV_DONTNEED };
    // SAFETY: the range lies in a mapping of the JDK's own.
    int(|| checked(unsafe { libc::madvise(address as _, length as _, advice) }))
}

fn sync(_: &Thread, address: i64, length: i64) -> i32 {
    // SAFETY: the call changes no memory.
    int(|| checked(unsafe { libc::msync(address as _, length as _, libc::MS_SYNC) }))
}
