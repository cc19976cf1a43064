//! `demitasse.os.Sockets`. Addresses and option values pass through as the bytes of their C structures.

use std::os::fd::{FromRawFd, OwnedFd};

use libc::{MSG_DONTWAIT, MSG_NOSIGNAL, socklen_t};
use runtime::native::Native;
use runtime::scheduler::PollFlags;
use runtime::{Handle, Thread, natives};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, Shutdown, SocketFlags, SocketType};

use super::descriptors::{self, Kind, adopt, borrow};
use super::io::set_nonblocking;
use super::transfer::when_ready;
use super::{Sys, checked, events, int};

pub(super) const NATIVES: &[Native] = natives! {
    "open" => open,
    "bind" => bind,
    "listen" => |_: &Thread, fd: i32, backlog: i32| int(|| net::listen(borrow(fd)?, backlog)),
    "connect" => connect,
    "accept" => accept,
    "shutdown" => |_: &Thread, fd: i32, how: i32| {
        int(|| net::shutdown(borrow(fd)?, [Shutdown::Read, Shutdown::Write, Shutdown::Both][how as usize]))
    },
    "address" => address,
    "getOption" => get_option,
    "setOption" => set_option,
    "receive" => receive,
    "send" => send,
    "sendUrgent" => send_urgent,
    "discardUrgent" => discard_urgent,
};

/// Calls a C function with the address and the size of a `byte[]`.
fn with_struct(t: &Thread, bytes: Handle, call: impl FnOnce(*mut u8, &mut socklen_t) -> i32 + Send) -> Sys<usize> {
    bytes.with_elements(t, |bytes: &mut [u8]| checked(call(bytes.as_mut_ptr(), &mut (bytes.len() as socklen_t))))
}

fn open(t: &Thread, family: i32, kind: i32) -> i32 {
    int(|| {
        // Closing a socket in use takes this, and must work when no descriptor is left.
        descriptors::of(t).dead_end()?;
        let (family, kind) = (AddressFamily::from_raw(family as _), SocketType::from_raw(kind as _));
        Ok(adopt(t, net::socket_with(family, kind, SocketFlags::CLOEXEC, None)?))
    })
}

fn bind(t: &Thread, fd: i32, address: Handle) -> i32 {
    // SAFETY: the call reads at most `size` bytes.
    int(|| with_struct(t, address, |address, size| unsafe { libc::bind(fd, address.cast(), *size) }))
}

fn connect(t: &Thread, fd: i32, address: Handle) -> i32 {
    let descriptors = descriptors::of(t);
    // SAFETY: the call reads at most `size` bytes.
    let start =
        || with_struct(t, address, |address, size| unsafe { libc::connect(fd, address.cast(), *size) }).map(drop);
    int(|| {
        if descriptors.kind(fd)? == Kind::Immediate {
            return start();
        }
        loop {
            set_nonblocking(fd, true)?;
            let outcome = start();
            set_nonblocking(fd, false)?;
            match outcome {
                // The backlog of a Unix-domain listener is full.
                Err(Errno::AGAIN) => descriptors.pause(t, fd)?,
                Err(Errno::INPROGRESS | Errno::ALREADY) => {
                    events::await_one(t, fd, PollFlags::OUT, -1)?;
                    return net::sockopt::socket_error(borrow(fd)?)?;
                }
                outcome => return outcome,
            }
        }
    })
}

fn accept(t: &Thread, fd: i32, peer: Handle) -> i32 {
    let attempt = |kind| {
        if kind != Kind::Immediate && events::ready(fd, PollFlags::IN)?.is_empty() {
            return Err(Errno::AGAIN);
        }
        // SAFETY: the call writes at most `size` bytes.
        with_struct(t, peer, |peer, size| unsafe { libc::accept4(fd, peer.cast(), size, libc::SOCK_CLOEXEC) })
    };
    int(|| {
        let accepted = when_ready(t, &descriptors::of(t), fd, PollFlags::IN, attempt)?;
        // SAFETY: the descriptor is new.
        Ok(adopt(t, unsafe { OwnedFd::from_raw_fd(accepted as i32) }))
    })
}

fn address(t: &Thread, fd: i32, peer: bool, address: Handle) -> i32 {
    let function = if peer { libc::getpeername } else { libc::getsockname };
    // SAFETY: either call writes at most `size` bytes.
    int(|| with_struct(t, address, |address, size| unsafe { function(fd, address.cast(), size) }))
}

fn get_option(t: &Thread, fd: i32, level: i32, option: i32, value: Handle) -> i32 {
    // SAFETY: the call writes at most `size` bytes.
    int(|| with_struct(t, value, |value, size| unsafe { libc::getsockopt(fd, level, option, value.cast(), size) }))
}

fn set_option(t: &Thread, fd: i32, level: i32, option: i32, value: Handle) -> i32 {
    // SAFETY: the call reads at most `size` bytes.
    int(|| with_struct(t, value, |value, size| unsafe { libc::setsockopt(fd, level, option, value.cast(), *size) }))
}

fn receive(t: &Thread, fd: i32, address: i64, length: i32, sender: i64, size: i32) -> i32 {
    // SAFETY: the JDK lends both buffers.
    let call = || unsafe { libc::recvfrom(fd, address as _, length as _, MSG_DONTWAIT, sender as _, &mut (size as _)) };
    int(|| when_ready(t, &descriptors::of(t), fd, PollFlags::IN, |_| checked(call())))
}

fn send(t: &Thread, fd: i32, address: i64, length: i32, target: i64, size: i32) -> i32 {
    // SAFETY: the JDK lends both buffers.
    let call =
        || unsafe { libc::sendto(fd, address as _, length as _, MSG_DONTWAIT | MSG_NOSIGNAL, target as _, size as _) };
    int(|| when_ready(t, &descriptors::of(t), fd, PollFlags::OUT, |_| checked(call())))
}

fn send_urgent(t: &Thread, fd: i32, value: i8) -> i32 {
    let flags = SendFlags::OOB | SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
    int(|| when_ready(t, &descriptors::of(t), fd, PollFlags::OUT, |_| net::send(borrow(fd)?, &[value as u8], flags)))
}

fn discard_urgent(_: &Thread, fd: i32) -> i32 {
    int(|| net::recv(borrow(fd)?, &mut [0; 1], RecvFlags::OOB | RecvFlags::DONTWAIT).map(|(count, _)| count))
}
