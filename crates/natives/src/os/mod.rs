//! The primitives under the JDK's use of the operating system: the natives of the stubs' package `demitasse.os`.
//!
//! The stubs hold the JDK's contracts, such as which exception goes with which failure. A primitive is about one system
//! call, and reports failure as a negated error number. One that has to wait parks only its own thread.
//!
//! An address that a primitive is given comes from the JDK's own code, which is trusted with it as it is by `Unsafe`.

mod descriptors;
mod events;
mod fs;
mod host;
mod hosts;
mod io;
mod memory;
mod processes;
mod properties;
mod signals;
mod sockets;
mod transfer;
mod zlib;

use runtime::{Handle, JResult, Thread, call, new};
use rustix::io::Errno;

pub use descriptors::{Output, redirect};
pub use properties::platform_properties;

use crate::Table;

pub(crate) const CLASSES: &[Table] = &[
    ("demitasse/os/Errno", host::ERRNO),
    ("demitasse/os/Events", events::NATIVES),
    ("demitasse/os/Fs", fs::NATIVES),
    ("demitasse/os/Host", host::NATIVES),
    ("demitasse/os/Hosts", hosts::NATIVES),
    ("demitasse/os/Interfaces", hosts::INTERFACES),
    ("demitasse/os/Io", io::NATIVES),
    ("demitasse/os/Memory", memory::NATIVES),
    ("demitasse/os/Processes", processes::NATIVES),
    ("demitasse/os/Signals", signals::NATIVES),
    ("demitasse/os/Sockets", sockets::NATIVES),
    ("demitasse/os/Zlib", zlib::NATIVES),
    ("java/lang/ProcessEnvironment", host::ENVIRONMENT),
    ("jdk/internal/misc/VM", host::IDENTITY),
    ("jdk/internal/util/SystemProps$Raw", properties::NATIVES),
];

type Sys<T> = Result<T, Errno>;

/// What a primitive can succeed with: nothing, or a number that is not negative.
trait Success {
    fn code(self) -> i64;
}

impl Success for () {
    fn code(self) -> i64 {
        0
    }
}

macro_rules! successes {
    ($($type:ty),*) => { $(
        impl Success for $type {
            fn code(self) -> i64 {
                self as i64
            }
        }
    )* };
}
successes!(bool, i32, u32, u64, usize);

/// The outcome of a primitive that returns a `long`.
fn long<T: Success>(primitive: impl FnOnce() -> Sys<T>) -> i64 {
    primitive().map_or_else(|errno| -i64::from(errno.raw_os_error()), T::code)
}

/// The outcome of a primitive that returns an `int`.
fn int<T: Success>(primitive: impl FnOnce() -> Sys<T>) -> i32 {
    long(primitive) as i32
}

fn errno(error: std::io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::INVAL)
}

/// The outcome of a C function that returns -1 and sets `errno`.
fn checked(result: impl TryInto<usize>) -> Sys<usize> {
    result.try_into().map_err(|_| errno(std::io::Error::last_os_error()))
}

/// Puts `name` at the start of a `byte[]`, and returns its length.
fn fill(t: &Thread, buffer: Handle, name: &[u8]) -> Sys<usize> {
    buffer.with_elements(t, |buffer: &mut [u8]| {
        buffer.get_mut(..name.len()).ok_or(Errno::NAMETOOLONG)?.copy_from_slice(name);
        Ok(name.len())
    })
}

fn bytes_or_null(t: &Thread, bytes: Option<impl AsRef<[u8]>>) -> JResult<Option<Handle>> {
    bytes.map(|bytes| new::primitive_array(t, bytes.as_ref())).transpose()
}

/// A `byte[][]`.
fn byte_arrays(t: &Thread, rows: &[Vec<u8>]) -> JResult<Handle> {
    new::array_from(t, call::boot_class(t, "[[B")?, rows, |row| new::primitive_array(t, row))
}
