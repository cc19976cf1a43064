//! Waiting for the operating system without stopping the other threads.

use std::cell::RefCell;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::time::Instant;

pub use rustix::event::PollFlags;
use rustix::event::{EventfdFlags, PollFd, Timespec};

use super::{Scheduler, block};
use crate::{Thread, ThreadId, Wait};

#[derive(Default)]
pub(super) struct Poller {
    awaited: RefCell<Vec<(ThreadId, RawFd, PollFlags)>>,
}

impl Poller {
    pub fn is_awaited(&self) -> bool {
        !self.awaited.borrow().is_empty()
    }

    /// Sleeps until a descriptor is ready or `deadline` passes, and wakes the threads that wait for ready ones.
    pub fn poll(&self, scheduler: &Scheduler, deadline: Option<Instant>) {
        let awaited = self.awaited.borrow();
        // SAFETY: `poll` only looks at the number, and reports one that was closed meanwhile as ready.
        let entry =
            |&(_, fd, flags): &(_, RawFd, _)| PollFd::from_borrowed_fd(unsafe { BorrowedFd::borrow_raw(fd) }, flags);
        let mut entries: Vec<_> = awaited.iter().map(entry).collect();
        let timeout = deadline.and_then(|it| Timespec::try_from(it.saturating_duration_since(Instant::now())).ok());
        // A signal ends the call early, and the scheduler calls again.
        if rustix::event::poll(&mut entries, timeout.as_ref()).is_ok() {
            let ready = awaited.iter().zip(&entries).filter(|(_, entry)| !entry.revents().is_empty());
            ready.for_each(|(&(thread, ..), _)| scheduler.wake(thread));
        }
    }
}

/// Blocks until `fd` is ready or closed, `deadline` passes or the thread is woken. The caller then tries its call again.
pub fn wait_for_fd(t: &Thread, fd: RawFd, events: PollFlags, deadline: Option<Instant>) {
    if fd < 0 {
        return;
    }
    let awaited = &t.vm().scheduler.poller.awaited;
    awaited.borrow_mut().push((t.id, fd, events));
    block(t, Wait::Io, deadline);
    awaited.borrow_mut().retain(|&(thread, ..)| thread != t.id);
}

/// Runs a call that has no non-blocking form on an OS thread of its own, and blocks only `t` meanwhile.
pub fn run_blocking<R: Send + 'static>(t: &Thread, call: impl FnOnce() -> R + Send + 'static) -> io::Result<R> {
    let done = std::sync::Arc::new(rustix::event::eventfd(0, EventfdFlags::CLOEXEC)?);
    let (sender, receiver) = std::sync::mpsc::channel();
    let signal = done.clone();
    std::thread::Builder::new().spawn(move || {
        // Neither can fail while the waiting thread is there to care.
        let _ = sender.send(call());
        let _ = rustix::io::write(signal.as_fd(), &1u64.to_ne_bytes());
    })?;
    loop {
        wait_for_fd(t, done.as_raw_fd(), PollFlags::IN, None);
        if let Ok(result) = receiver.try_recv() {
            return Ok(result);
        }
    }
}
