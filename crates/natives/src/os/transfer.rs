//! Reading and writing, in one system call when the descriptor is ready, and parking the thread when it is not.

use std::os::fd::RawFd;

use libc::iovec;
use runtime::scheduler::PollFlags;
use runtime::{Handle, Thread};
use rustix::io::Errno;
use smallvec::SmallVec;

use super::descriptors::{self, Descriptors, Kind};
use super::{Sys, checked, errno, events, memory};

/// In place of a position in a file: the descriptor's own.
pub(super) const CURRENT: i64 = -1;

type Parts = SmallVec<[iovec; 1]>;

/// Where the bytes are.
#[derive(Clone, Copy)]
pub(super) enum Buffer {
    /// An array, an offset and a length.
    Array(Handle, i32, i32),
    /// An address and a length.
    Memory(i64, i32),
    /// The address and the length of an array of `iovec`.
    Vector(i64, i32),
}

impl Buffer {
    /// What lies past the first `skip` bytes. An array may move when the thread next waits.
    fn parts(self, t: &Thread, mut skip: usize) -> Parts {
        let one = |array, start, length| {
            let bytes = memory::region(t, array, start, length);
            Parts::from_buf([iovec { iov_base: bytes.cast(), iov_len: bytes.len() }])
        };
        let mut parts = match self {
            Self::Array(array, offset, length) => one(Some(array), offset.into(), length),
            Self::Memory(address, length) => one(None, address, length),
            // SAFETY: the JDK has filled in that many entries.
            Self::Vector(address, count) => unsafe { std::slice::from_raw_parts(address as _, count as usize) }.into(),
        };
        if skip > 0 {
            parts.retain(|part| {
                let skipped = skip.min(part.iov_len);
                skip -= skipped;
                *part = iovec { iov_base: part.iov_base.wrapping_byte_add(skipped), iov_len: part.iov_len - skipped };
                part.iov_len > 0
            });
        }
        parts
    }
}

/// Repeats `attempt`, which must not wait, until it gives an answer that a blocking call could have given.
pub(super) fn when_ready<R>(
    t: &Thread,
    descriptors: &Descriptors,
    fd: RawFd,
    event: PollFlags,
    mut attempt: impl FnMut(Kind) -> Sys<R>,
) -> Sys<R> {
    loop {
        let kind = descriptors.kind(fd)?;
        let is_ready = kind != Kind::Polled || !events::ready(fd, event)?.is_empty();
        match if is_ready { attempt(kind) } else { Err(Errno::AGAIN) } {
            Err(Errno::AGAIN) if kind != Kind::Immediate => descriptors.wait(t, fd, event, None)?,
            Err(Errno::OPNOTSUPP) if kind == Kind::Pipe => descriptors.set_kind(fd, Some(Kind::Polled)),
            Err(Errno::INTR) => {}
            outcome => return outcome,
        }
    }
}

fn message(parts: &mut [iovec]) -> libc::msghdr {
    // SAFETY: all zeros is a message with no address and no control data.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    message.msg_iov = parts.as_mut_ptr();
    message.msg_iovlen = parts.len() as _;
    message
}

fn flags(kind: Kind) -> i32 {
    if kind == Kind::Pipe { libc::RWF_NOWAIT } else { 0 }
}

pub(super) fn read(t: &Thread, fd: RawFd, buffer: Buffer, position: i64) -> Sys<usize> {
    when_ready(t, &descriptors::of(t), fd, PollFlags::IN, |kind| {
        let mut parts = buffer.parts(t, 0);
        // SAFETY: the parts are writable, and nothing moves them during the call.
        checked(unsafe {
            match kind {
                Kind::Socket => libc::recvmsg(fd, &mut message(&mut parts), libc::MSG_DONTWAIT),
                _ => libc::preadv2(fd, parts.as_ptr(), parts.len() as i32, position, flags(kind)),
            }
        })
    })
}

/// On a blocking descriptor this writes everything, unless it fails or is interrupted on the way.
pub(super) fn write(t: &Thread, fd: RawFd, buffer: Buffer, position: i64) -> Sys<usize> {
    let descriptors = descriptors::of(t);
    if let Some(outcome) = write_to_sink(t, &descriptors, fd, buffer) {
        return outcome;
    }
    let mut written = 0;
    loop {
        let outcome = when_ready(t, &descriptors, fd, PollFlags::OUT, |kind| {
            let mut parts = buffer.parts(t, written);
            let wanted: usize = parts.iter().map(|part| part.iov_len).sum();
            if kind == Kind::Polled && wanted > libc::PIPE_BUF {
                // `poll` promises room for no more.
                parts.retain(|part| part.iov_len > 0);
                parts.truncate(1);
                parts[0].iov_len = parts[0].iov_len.min(libc::PIPE_BUF);
            }
            // SAFETY: the parts are readable, and nothing moves them during the call.
            let count = checked(unsafe {
                match kind {
                    Kind::Socket => libc::sendmsg(fd, &message(&mut parts), libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL),
                    _ => libc::pwritev2(fd, parts.as_ptr(), parts.len() as i32, position, flags(kind)),
                }
            })?;
            Ok((count, kind == Kind::Immediate || count == wanted))
        });
        match outcome {
            Ok((count, true)) => return Ok(written + count),
            Ok((count, false)) => written += count,
            Err(_) if written > 0 => return Ok(written),
            Err(errno) => return Err(errno),
        }
    }
}

fn write_to_sink(t: &Thread, descriptors: &Descriptors, fd: RawFd, buffer: Buffer) -> Option<Sys<usize>> {
    if !matches!(fd, 1 | 2) {
        return None;
    }
    descriptors.with(fd, |descriptor| {
        let sink = descriptor.sink.as_mut()?;
        Some(buffer.parts(t, 0).iter().filter(|part| part.iov_len > 0).try_fold(0, |written, part| {
            // SAFETY: the part is readable, and the sink has no thread with which to move it.
            let bytes = unsafe { std::slice::from_raw_parts(part.iov_base.cast(), part.iov_len) };
            sink.write_all(bytes).and_then(|()| sink.flush()).map(|()| written + bytes.len()).map_err(errno)
        }))
    })
}
