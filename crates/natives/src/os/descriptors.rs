//! What one VM knows about its descriptors, and which of its threads wait for them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::time::Instant;

use runtime::scheduler::{self, PollFlags};
use runtime::{Thread, ThreadId, Vm, Wait};
use rustix::fs::{FileType, OFlags};
use rustix::io::Errno;

use super::{Sys, checked};

/// How to read or write a descriptor without stopping the whole VM.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// No call waits: a file, or anything in non-blocking mode.
    Immediate,
    /// Each call can ask not to wait, with `MSG_DONTWAIT`.
    Socket,
    /// Each call can ask not to wait, with `RWF_NOWAIT`, until the kernel says otherwise.
    Pipe,
    /// A call is safe only after `poll`: a terminal, or a pipe on an older kernel.
    Polled,
}

#[derive(Default)]
pub(super) struct Descriptor {
    pub kind: Option<Kind>,
    /// This VM opened it, and closes it when it is dropped.
    owned: bool,
    /// Names that were read from this directory and not yet handed out.
    pub entries: VecDeque<Vec<u8>>,
    /// Takes what is written, in place of the process's own stream.
    pub sink: Option<Box<dyn Write>>,
}

struct Waiter {
    fd: RawFd,
    failure: Option<Errno>,
}

#[derive(Default)]
pub(super) struct Descriptors {
    table: RefCell<Vec<Descriptor>>,
    waiters: RefCell<BTreeMap<ThreadId, Waiter>>,
    /// A socket whose peer has gone.
    dead_end: OnceCell<OwnedFd>,
}

/// One of a VM's standard output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Out = 1,
    Err = 2,
}

/// Sends what the VM's Java code writes to `output` to `sink`. Child processes still inherit the process's own stream.
pub fn redirect(vm: &Vm, output: Output, sink: Box<dyn Write>) {
    vm.extension::<Descriptors>().with(output as RawFd, |descriptor| descriptor.sink = Some(sink));
}

pub(super) fn of(t: &Thread) -> Rc<Descriptors> {
    t.vm().extension()
}

/// Do not keep the result across a wait, during which another thread may close the descriptor.
pub(super) fn borrow(fd: RawFd) -> Sys<BorrowedFd<'static>> {
    if fd < 0 && fd != libc::AT_FDCWD {
        return Err(Errno::BADF);
    }
    // SAFETY: the number is not -1. Java code owns the descriptor, and no other Java thread runs during the call.
    Ok(unsafe { BorrowedFd::borrow_raw(fd) })
}

/// Hands a new descriptor to Java code.
pub(super) fn adopt(t: &Thread, fd: OwnedFd) -> RawFd {
    let fd = fd.into_raw_fd();
    of(t).with(fd, |descriptor| *descriptor = Descriptor { owned: true, ..Descriptor::default() });
    fd
}

impl Descriptors {
    /// `fd` must have been open at some time, which bounds the table.
    pub fn with<R>(&self, fd: RawFd, body: impl FnOnce(&mut Descriptor) -> R) -> R {
        let mut table = self.table.borrow_mut();
        if table.len() <= fd as usize {
            table.resize_with(fd as usize + 1, Descriptor::default);
        }
        body(&mut table[fd as usize])
    }

    pub fn kind(&self, fd: RawFd) -> Sys<Kind> {
        if let Some(kind) = self.table.borrow().get(fd as usize).and_then(|descriptor| descriptor.kind) {
            return Ok(kind);
        }
        let kind = match FileType::from_raw_mode(rustix::fs::fstat(borrow(fd)?)?.st_mode) {
            FileType::RegularFile | FileType::Directory | FileType::BlockDevice => Kind::Immediate,
            _ if rustix::fs::fcntl_getfl(borrow(fd)?)?.contains(OFlags::NONBLOCK) => Kind::Immediate,
            FileType::Socket => Kind::Socket,
            _ => Kind::Pipe,
        };
        self.set_kind(fd, Some(kind));
        Ok(kind)
    }

    pub fn set_kind(&self, fd: RawFd, kind: Option<Kind>) {
        self.with(fd, |descriptor| descriptor.kind = kind);
    }

    pub fn dead_end(&self) -> Sys<&OwnedFd> {
        use rustix::net::{AddressFamily, SocketFlags, SocketType};
        if let Some(socket) = self.dead_end.get() {
            return Ok(socket);
        }
        let (socket, _) = rustix::net::socketpair(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
        Ok(self.dead_end.get_or_init(|| socket))
    }

    /// Makes `target` another name for `source`.
    pub fn replace(&self, vm: &Vm, target: RawFd, source: RawFd) -> Sys<()> {
        let flags = if target > 2 { libc::O_CLOEXEC } else { 0 };
        // SAFETY: Java code owns `target`, which stays open.
        checked(unsafe { libc::dup3(source, target, flags) })?;
        self.set_kind(target, None);
        self.cancel_waits(vm, target);
        Ok(())
    }

    pub fn close(&self, vm: &Vm, fd: RawFd) -> Sys<()> {
        // SAFETY: Java code owns the descriptor, and forgets it.
        let result = checked(unsafe { libc::close(fd) });
        if result != Err(Errno::BADF) {
            self.with(fd, std::mem::take);
            self.cancel_waits(vm, fd);
        }
        // Linux closes the descriptor even if it is interrupted.
        result.map(drop).or_else(|errno| if errno == Errno::INTR { Ok(()) } else { Err(errno) })
    }

    fn cancel_waits(&self, vm: &Vm, fd: RawFd) {
        for (&thread, waiter) in self.waiters.borrow_mut().iter_mut().filter(|(_, waiter)| waiter.fd == fd) {
            waiter.failure = Some(Errno::CANCELED);
            vm.scheduler.wake(thread);
        }
    }

    pub fn interrupt(&self, vm: &Vm, thread: ThreadId) {
        if let Some(waiter) = self.waiters.borrow_mut().get_mut(&thread) {
            waiter.failure.get_or_insert(Errno::INTR);
            vm.scheduler.wake(thread);
        }
    }

    /// Parks until `fd` may be ready or `deadline` passes. Fails if `fd` is closed or the thread interrupted meanwhile.
    pub fn wait(&self, t: &Thread, fd: RawFd, events: PollFlags, deadline: Option<Instant>) -> Sys<()> {
        self.waiting(t, fd, || scheduler::wait_for_fd(t, fd, events, deadline))
    }

    /// Parks briefly, before another try at something that no descriptor announces.
    pub fn pause(&self, t: &Thread, fd: RawFd) -> Sys<()> {
        let deadline = Instant::now() + std::time::Duration::from_millis(5);
        self.waiting(t, fd, || scheduler::block(t, Wait::Io, Some(deadline)))
    }

    fn waiting(&self, t: &Thread, fd: RawFd, park: impl FnOnce()) -> Sys<()> {
        self.waiters.borrow_mut().insert(t.id, Waiter { fd, failure: None });
        park();
        self.waiters.borrow_mut().remove(&t.id).and_then(|waiter| waiter.failure).map_or(Ok(()), Err)
    }
}

impl Drop for Descriptors {
    fn drop(&mut self) {
        for (fd, _) in self.table.get_mut().iter().enumerate().filter(|(_, descriptor)| descriptor.owned) {
            // SAFETY: the VM that owned the descriptor has gone.
            unsafe { libc::close(fd as RawFd) };
        }
    }
}
