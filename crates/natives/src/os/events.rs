//! `demitasse.os.Events`.

use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

use libc::pollfd;
use runtime::native::Native;
use runtime::scheduler::PollFlags;
use runtime::{Handle, Thread, ThreadId, natives};
use rustix::event::{EventfdFlags, epoll};
use rustix::fs::inotify;
use rustix::io::Errno;

use super::descriptors::{self, adopt, borrow};
use super::{Sys, checked, int};

pub(super) const NATIVES: &[Native] = natives! {
    "poll" => poll,
    "pollAll" => poll_all,
    "pollEither" => |t: &Thread, first: i32, second: i32| {
        int(|| await_any(t, &mut [first, second].map(|fd| pollfd { fd, events: libc::POLLIN, revents: 0 }), -1))
    },
    "newEpoll" => |t: &Thread| int(|| Ok(adopt(t, epoll::create(epoll::CreateFlags::CLOEXEC)?))),
    "epollControl" => |_: &Thread, epoll: i32, operation: i32, fd: i32, events: i32| {
        int(|| epoll_control(epoll, operation, fd, events as u32))
    },
    "epollWait" => epoll_wait,
    "epollEventSize" => |_: &Thread| size_of::<libc::epoll_event>() as i32,
    "newEventCounter" => |t: &Thread| int(|| Ok(adopt(t, rustix::event::eventfd(0, EventfdFlags::CLOEXEC)?))),
    "newWatcher" => |t: &Thread| int(|| Ok(adopt(t, inotify::init(inotify::CreateFlags::CLOEXEC)?))),
    "addWatch" => |t: &Thread, fd: i32, path: Handle, mask: i32| {
        let mask = inotify::WatchFlags::from_bits_retain(mask as u32);
        int(|| inotify::add_watch(borrow(fd)?, path.to_vec::<u8>(t), mask))
    },
    "removeWatch" => |_: &Thread, fd: i32, watch: i32| int(|| inotify::remove_watch(borrow(fd)?, watch)),
    "currentThread" => |t: &Thread| i64::from(t.id.0),
    "interrupt" => |t: &Thread, thread: i64| descriptors::of(t).interrupt(t.vm(), ThreadId(thread as u32)),
};

/// How many of `entries` are ready now.
fn count_ready(entries: &mut [pollfd]) -> Sys<usize> {
    // SAFETY: the pointer and the length are those of a slice.
    rustix::io::retry_on_intr(|| checked(unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as _, 0) }))
}

/// Those of `events` that hold now, with any error or hang-up.
pub(super) fn ready(fd: RawFd, events: PollFlags) -> Sys<PollFlags> {
    let mut entry = [pollfd { fd, events: events.bits() as i16, revents: 0 }];
    count_ready(&mut entry).map(|_| PollFlags::from_bits_retain(entry[0].revents as u16))
}

/// Repeats `check` each time that `fd` may be ready, until it finds something or the milliseconds have passed.
fn until_found(
    t: &Thread,
    fd: RawFd,
    events: PollFlags,
    timeout: i64,
    mut check: impl FnMut() -> Sys<usize>,
) -> Sys<usize> {
    let deadline = u64::try_from(timeout).ok().and_then(|it| Instant::now().checked_add(Duration::from_millis(it)));
    loop {
        let found = check()?;
        if found > 0 || deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            return Ok(found);
        }
        descriptors::of(t).wait(t, fd, events, deadline)?;
    }
}

pub(super) fn await_one(t: &Thread, fd: RawFd, events: PollFlags, timeout: i64) -> Sys<usize> {
    borrow(fd)?;
    until_found(t, fd, events, timeout, || Ok(ready(fd, events)?.bits().into()))
}

fn poll(t: &Thread, fd: i32, events: i32, timeout: i64) -> i32 {
    int(|| await_one(t, fd, PollFlags::from_bits_retain(events as u16), timeout))
}

/// A thread can wait for only one descriptor, so several are gathered in an epoll instance.
fn await_any(t: &Thread, entries: &mut [pollfd], timeout: i64) -> Sys<usize> {
    let found = count_ready(entries)?;
    if found > 0 || timeout == 0 {
        return Ok(found);
    }
    let gathered = epoll::create(epoll::CreateFlags::CLOEXEC)?;
    for entry in entries.iter().filter(|entry| entry.fd >= 0) {
        epoll_control(gathered.as_raw_fd(), libc::EPOLL_CTL_ADD, entry.fd, entry.events as u32)?;
    }
    until_found(t, gathered.as_raw_fd(), PollFlags::IN, timeout, || count_ready(entries))
}

fn poll_all(t: &Thread, address: i64, count: i32, timeout: i64) -> i32 {
    // SAFETY: the selector owns that many entries, and only the selecting thread touches them.
    int(|| await_any(t, unsafe { std::slice::from_raw_parts_mut(address as *mut pollfd, count as usize) }, timeout))
}

fn epoll_control(epoll: RawFd, operation: i32, fd: RawFd, events: u32) -> Sys<usize> {
    // SAFETY: the call reads one event.
    checked(unsafe { libc::epoll_ctl(epoll, operation, fd, &mut libc::epoll_event { events, u64: fd as u64 }) })
}

fn epoll_wait(t: &Thread, epoll: i32, address: i64, capacity: i32, timeout: i64) -> i32 {
    // SAFETY: the JDK has set aside room for that many events.
    let take = || match checked(unsafe { libc::epoll_wait(epoll, address as _, capacity, 0) }) {
        Err(Errno::INTR) => Ok(0),
        outcome => outcome,
    };
    int(|| until_found(t, epoll, PollFlags::IN, timeout, take))
}
