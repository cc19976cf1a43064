//! The natives of `Unsafe` that work on raw memory, and the closing of a shared memory scope.
//!
//! A place is an object and an offset in it, or null and a host address. Java code vouches for both, as that is what
//! `Unsafe` means.

use std::cell::RefCell;
use std::collections::BTreeSet;

use runtime::native::Native;
use runtime::{Handle, Thread, natives, scheduler};

use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    "allocateMemory0" => |t: &Thread, _: Raw, bytes: i64| reallocate(t, 0, bytes),
    "reallocateMemory0" => |t: &Thread, _: Raw, address: i64, bytes: i64| reallocate(t, address, bytes),
    "freeMemory0" => free,
    "setMemory0" => fill,
    "copyMemory0" => copy,
    "copySwapMemory0" => copy_swapping,
    "getLoadAverage0" => load_average,
};

pub const SCOPED_ACCESS: &[Native] = natives! {
    "closeScope0" => |t: &Thread, _: Raw, _: Raw| finish_accesses(t),
    "closeScope0" => |t: &Thread, _: Raw, _: Raw, _: Raw| finish_accesses(t),
    "closeScope0" => |t: &Thread, _: Raw, _: Raw, _: Raw| _ = finish_accesses(t),
};

fn pointer(t: &Thread, Raw(base): Raw, offset: i64) -> *mut u8 {
    if base.is_null() {
        std::ptr::with_exposed_provenance_mut(offset as usize)
    } else {
        t.heap().memory().address(base, offset as usize)
    }
}

/// The addresses that Java code has allocated and not freed.
#[derive(Default)]
struct Blocks(RefCell<BTreeSet<i64>>);

impl Drop for Blocks {
    fn drop(&mut self) {
        for &address in self.0.get_mut().iter() {
            // SAFETY: the VM that owned the block has gone.
            unsafe { libc::free(std::ptr::with_exposed_provenance_mut(address as usize)) }
        }
    }
}

fn reallocate(t: &Thread, address: i64, bytes: i64) -> i64 {
    // SAFETY: the address is null, or one that this function returned.
    let block = unsafe { libc::realloc(std::ptr::with_exposed_provenance_mut(address as usize), bytes as usize) };
    let moved = block.expose_provenance() as i64;
    if moved != 0 {
        let blocks = t.vm().extension::<Blocks>();
        blocks.0.borrow_mut().remove(&address);
        blocks.0.borrow_mut().insert(moved);
    }
    moved
}

fn free(t: &Thread, _: Raw, address: i64) {
    t.vm().extension::<Blocks>().0.borrow_mut().remove(&address);
    // SAFETY: the address is one that `reallocate` returned.
    unsafe { libc::free(std::ptr::with_exposed_provenance_mut(address as usize)) }
}

fn fill(t: &Thread, _: Raw, base: Raw, offset: i64, bytes: i64, value: i8) {
    // SAFETY: the place has that many bytes.
    unsafe { pointer(t, base, offset).write_bytes(value as u8, bytes as usize) }
}

fn copy(t: &Thread, _: Raw, from: Raw, from_offset: i64, to: Raw, to_offset: i64, bytes: i64) {
    // SAFETY: both places have that many bytes, and the JDK has checked that an object is a primitive array.
    unsafe { pointer(t, to, to_offset).copy_from(pointer(t, from, from_offset), bytes as usize) }
}

#[expect(clippy::too_many_arguments, reason = "they are those of the Java method")]
fn copy_swapping(t: &Thread, this: Raw, from: Raw, from_offset: i64, to: Raw, to_offset: i64, bytes: i64, size: i64) {
    copy(t, this, from, from_offset, to, to_offset, bytes);
    // SAFETY: as in `copy`, and nothing else runs while the slice lives.
    let copied = unsafe { std::slice::from_raw_parts_mut(pointer(t, to, to_offset), bytes as usize) };
    copied.chunks_exact_mut(size as usize).for_each(<[u8]>::reverse);
}

fn load_average(t: &Thread, _: Raw, averages: Handle, count: i32) -> i32 {
    averages.with_elements(t, |averages: &mut [f64]| {
        // SAFETY: no more are asked for than the array holds.
        unsafe { libc::getloadavg(averages.as_mut_ptr(), count.min(averages.len() as i32)) }
    })
}

/// Lets each thread that was switched out between checking a scope and using its memory get past that point. The
/// scope is marked as closed already, so no new access to it begins.
fn finish_accesses(t: &Thread) -> bool {
    const MAX_TURNS: usize = 10_000;
    let mut accessing = t.vm().scheduler.threads();
    for _ in 0..MAX_TURNS {
        accessing.retain(|thread| {
            let is_access = |frame: &runtime::Frame| frame.method.holder.name == "jdk/internal/misc/ScopedMemoryAccess";
            thread.id != t.id && thread.wait().is_none() && thread.frames().iter().any(is_access)
        });
        if accessing.is_empty() {
            break;
        }
        scheduler::yield_now(t);
    }
    true
}
