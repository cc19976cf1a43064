//! `demitasse.os.Io`.

use std::os::fd::{AsRawFd, RawFd};

use runtime::native::Native;
use runtime::{Handle, Thread, natives, scheduler};
use rustix::fs::{self, AtFlags, FileType, Mode, OFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;
use rustix::termios::{self, LocalModes, OptionalActions};

use super::descriptors::{self, Kind, adopt, borrow};
use super::transfer::{self, Buffer, CURRENT};
use super::{Sys, checked, errno, int, long};

pub(super) const NATIVES: &[Native] = natives! {
    "open" => open,
    "close" => close,
    "preClose" => pre_close,
    "duplicate" => |t: &Thread, fd: i32| int(|| Ok(adopt(t, rustix::io::fcntl_dupfd_cloexec(borrow(fd)?, 0)?))),
    "duplicateTo" => |t: &Thread, fd: i32, target: i32| int(|| descriptors::of(t).replace(t.vm(), target, fd)),
    "pipe" => pipe,
    "read" => |t: &Thread, fd: i32, bytes: Handle, offset: i32, length: i32| {
        int(|| transfer::read(t, fd, Buffer::Array(bytes, offset, length), CURRENT))
    },
    "write" => |t: &Thread, fd: i32, bytes: Handle, offset: i32, length: i32| {
        int(|| transfer::write(t, fd, Buffer::Array(bytes, offset, length), CURRENT))
    },
    "readAt" => |t: &Thread, fd: i32, address: i64, length: i32, position: i64| {
        int(|| transfer::read(t, fd, Buffer::Memory(address, length), position))
    },
    "writeAt" => |t: &Thread, fd: i32, address: i64, length: i32, position: i64| {
        int(|| transfer::write(t, fd, Buffer::Memory(address, length), position))
    },
    "readVector" => |t: &Thread, fd: i32, vector: i64, count: i32| {
        long(|| transfer::read(t, fd, Buffer::Vector(vector, count), CURRENT))
    },
    "writeVector" => |t: &Thread, fd: i32, vector: i64, count: i32| {
        long(|| transfer::write(t, fd, Buffer::Vector(vector, count), CURRENT))
    },
    "sendFile" => send_file,
    "seek" => seek,
    "truncate" => |_: &Thread, fd: i32, size: i64| int(|| fs::ftruncate(borrow(fd)?, size as u64)),
    "sync" => sync,
    "advise" => advise,
    "lock" => lock,
    "pending" => |_: &Thread, fd: i32| int(|| rustix::io::ioctl_fionread(borrow(fd)?)),
    "flags" => |_: &Thread, fd: i32| int(|| Ok(fs::fcntl_getfl(borrow(fd)?)?.bits())),
    "setBlocking" => set_blocking,
    "bypassCache" => |_: &Thread, fd: i32| {
        int(|| fs::fcntl_setfl(borrow(fd)?, fs::fcntl_getfl(borrow(fd)?)? | OFlags::DIRECT))
    },
    "isTerminal" => |_: &Thread, fd: i32| borrow(fd).is_ok_and(termios::isatty),
    "setEcho" => set_echo,
};

fn open(t: &Thread, directory: i32, path: Handle, flags: i32, mode: i32, refuse_directory: bool) -> i32 {
    int(|| {
        let (directory, path) = (borrow(directory)?, path.to_vec::<u8>(t));
        let (flags, mode) =
            (OFlags::from_bits_retain(flags as u32) | OFlags::CLOEXEC, Mode::from_raw_mode(mode as u32));
        // Opening a FIFO waits for its other end, so the type must be known beforehand.
        let found = fs::statat(directory, &path, AtFlags::empty()).map(|stat| FileType::from_raw_mode(stat.st_mode));
        let opened = match found {
            Ok(FileType::Directory) if refuse_directory => Err(Errno::ISDIR),
            Ok(FileType::Fifo) => {
                scheduler::run_blocking(t, move || fs::openat(directory, &path, flags, mode)).map_err(errno)?
            }
            _ => fs::openat(directory, &path, flags, mode),
        };
        let fd = adopt(t, opened?);
        if matches!(found, Ok(FileType::RegularFile) | Err(Errno::NOENT)) {
            descriptors::of(t).set_kind(fd, Some(Kind::Immediate));
        }
        Ok(fd)
    })
}

fn close(t: &Thread, fd: i32) -> i32 {
    let descriptors = descriptors::of(t);
    int(|| {
        if !(0..=2).contains(&fd) {
            return descriptors.close(t.vm(), fd);
        }
        // The process's own stream is not this VM's to close if the VM writes elsewhere.
        if descriptors.with(fd, |it| it.sink.as_mut().map(|sink| *sink = Box::new(std::io::sink()))).is_some() {
            return Ok(());
        }
        let null = fs::open("/dev/null", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
        descriptors.replace(t.vm(), fd, null.as_raw_fd())
    })
}

fn pre_close(t: &Thread, fd: i32) -> i32 {
    let descriptors = descriptors::of(t);
    int(|| descriptors.replace(t.vm(), fd, descriptors.dead_end()?.as_raw_fd()))
}

fn pipe(t: &Thread, ends: Handle) -> i32 {
    int(|| {
        let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        let fds = [adopt(t, reader), adopt(t, writer)];
        ends.with_elements(t, |ends| ends.copy_from_slice(&fds));
        Ok(())
    })
}

fn send_file(t: &Thread, target: i32, source: i32, position: i64, count: i64) -> i64 {
    let descriptors = descriptors::of(t);
    long(|| {
        let is_redirected = matches!(target, 1 | 2) && descriptors.with(target, |it| it.sink.is_some());
        if is_redirected || descriptors.kind(target)? != Kind::Immediate || descriptors.kind(source)? != Kind::Immediate
        {
            return Err(Errno::INVAL);
        }
        fs::sendfile(borrow(target)?, borrow(source)?, u64::try_from(position).ok().as_mut(), count as usize)
    })
}

fn seek(_: &Thread, fd: i32, offset: i64, whence: i32) -> i64 {
    // SAFETY: the call takes no pointer.
    long(|| checked(unsafe { libc::lseek(fd, offset, whence) }))
}

/// A disk can take seconds, during which the other threads go on.
fn sync(t: &Thread, fd: i32, metadata: bool) -> i32 {
    int(|| {
        let file = borrow(fd)?;
        let flush = move || if metadata { fs::fsync(file) } else { fs::fdatasync(file) };
        scheduler::run_blocking(t, flush).unwrap_or_else(|_| flush())
    })
}

fn advise(_: &Thread, fd: i32, offset: i64, length: i64, advice: i32) -> i32 {
    // SAFETY: the call takes no pointer.
    -unsafe { libc::posix_fadvise(fd, offset, length, advice) }
}

/// Waits by trying again, as `F_SETLKW` on another OS thread could not be interrupted.
fn lock(t: &Thread, fd: i32, kind: i32, position: i64, length: i64, wait: bool) -> i32 {
    let request =
        libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: position, l_len: length, l_pid: 0 };
    int(|| {
        loop {
            // SAFETY: `F_SETLK` reads one `flock`.
            match checked(unsafe { libc::fcntl(fd, libc::F_SETLK, &request) }) {
                Err(Errno::AGAIN | Errno::ACCESS) if wait => descriptors::of(t).pause(t, fd)?,
                outcome => return outcome,
            }
        }
    })
}

fn set_blocking(t: &Thread, fd: i32, blocking: bool) -> i32 {
    int(|| {
        set_nonblocking(fd, !blocking)?;
        descriptors::of(t).set_kind(fd, (!blocking).then_some(Kind::Immediate));
        Ok(())
    })
}

pub(super) fn set_nonblocking(fd: RawFd, nonblocking: bool) -> Sys<()> {
    rustix::io::ioctl_fionbio(borrow(fd)?, nonblocking)
}

fn set_echo(_: &Thread, fd: i32, on: bool) -> i32 {
    int(|| {
        let mut settings = termios::tcgetattr(borrow(fd)?)?;
        let was_on = settings.local_modes.contains(LocalModes::ECHO);
        settings.local_modes.set(LocalModes::ECHO, on);
        termios::tcsetattr(borrow(fd)?, OptionalActions::Now, &settings).map(|()| was_on)
    })
}
