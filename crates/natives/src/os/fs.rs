//! `demitasse.os.Fs`. A null path stands for the descriptor itself.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;

use runtime::native::Native;
use runtime::{Handle, Thread, natives};
use rustix::fs::{self, Access, AtFlags, CWD, FileType, Gid, Mode, OFlags, StatxFlags, Timespec, Timestamps, Uid};

use super::descriptors::{self, adopt, borrow};
use super::{Sys, errno, fill, int, memory};

pub(super) const NATIVES: &[Native] = natives! {
    "stat" => stat,
    "volume" => volume,
    "access" => |t: &Thread, path: Handle, mode: i32| {
        int(|| fs::access(name(t, path), Access::from_bits_retain(mode as _)))
    },
    "makeDirectory" => |t: &Thread, path: Handle, bits: i32| int(|| fs::mkdir(name(t, path), mode(bits))),
    "makeNode" => |t: &Thread, path: Handle, bits: i32, device: i64| {
        int(|| fs::mknodat(CWD, name(t, path), FileType::from_raw_mode(bits as u32), mode(bits), device as u64))
    },
    "link" => |t: &Thread, existing: Handle, path: Handle| int(|| fs::link(name(t, existing), name(t, path))),
    "symbolicLink" => |t: &Thread, target: Handle, path: Handle| int(|| fs::symlink(name(t, target), name(t, path))),
    "unlink" => |t: &Thread, directory: i32, path: Handle, flags: i32| {
        int(|| fs::unlinkat(borrow(directory)?, name(t, path), at(flags)))
    },
    "rename" => |t: &Thread, from_directory: i32, from: Handle, to_directory: i32, to: Handle| {
        int(|| fs::renameat(borrow(from_directory)?, name(t, from), borrow(to_directory)?, name(t, to)))
    },
    "setMode" => set_mode,
    "setOwner" => set_owner,
    "setTimes" => set_times,
    "readLink" => |t: &Thread, path: Handle, buffer: Handle| {
        int(|| fill(t, buffer, fs::readlink(name(t, path), Vec::new())?.as_bytes()))
    },
    "realPath" => real_path,
    "workingDirectory" => |t: &Thread, buffer: Handle| {
        int(|| fill(t, buffer, rustix::process::getcwd(Vec::new())?.as_bytes()))
    },
    "openDirectory" => |t: &Thread, path: Handle| {
        int(|| Ok(adopt(t, fs::open(name(t, path), OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?)))
    },
    "nextEntry" => next_entry,
    "getAttribute" => |t: &Thread, fd: i32, key: Handle, address: i64, length: i32| {
        int(|| match length {
            0 => fs::fgetxattr_query(borrow(fd)?, name(t, key)),
            _ => with_memory(t, address, length, |value| fs::fgetxattr(borrow(fd)?, name(t, key), value)),
        })
    },
    "setAttribute" => |t: &Thread, fd: i32, key: Handle, address: i64, length: i32| {
        let flags = fs::XattrFlags::empty();
        int(|| with_memory(t, address, length, |value| fs::fsetxattr(borrow(fd)?, name(t, key), value, flags)))
    },
    "removeAttribute" => |t: &Thread, fd: i32, key: Handle| int(|| fs::fremovexattr(borrow(fd)?, name(t, key))),
    "listAttributes" => |t: &Thread, fd: i32, address: i64, length: i32| {
        int(|| with_memory(t, address, length, |list| fs::flistxattr(borrow(fd)?, list)))
    },
};

fn name(t: &Thread, path: Handle) -> Vec<u8> {
    path.to_vec(t)
}

fn mode(bits: i32) -> Mode {
    Mode::from_raw_mode(bits as u32)
}

fn at(flags: i32) -> AtFlags {
    AtFlags::from_bits_retain(flags as u32)
}

/// The path and flags with which an `…at` call reaches a file, or else the descriptor itself.
fn name_or_self(t: &Thread, path: Option<Handle>, flags: i32) -> (Vec<u8>, AtFlags) {
    path.map_or((Vec::new(), AtFlags::EMPTY_PATH), |path| (name(t, path), at(flags)))
}

fn with_memory<R>(t: &Thread, address: i64, length: i32, body: impl FnOnce(&mut [u8]) -> R) -> R {
    // SAFETY: the JDK lends a buffer of that length; one of no length may have no address.
    body(if length == 0 { &mut [] } else { unsafe { &mut *memory::region(t, None, address, length) } })
}

fn store(t: &Thread, array: Handle, values: &[i64]) {
    array.with_elements(t, |elements| elements.copy_from_slice(values));
}

fn stat(t: &Thread, directory: i32, path: Option<Handle>, flags: i32, fields: Handle) -> i32 {
    int(|| {
        let (path, flags) = name_or_self(t, path, flags);
        let it = fs::statx(borrow(directory)?, path, flags, StatxFlags::BASIC_STATS | StatxFlags::BTIME)?;
        let mut values = vec![
            it.stx_mode.into(),
            it.stx_ino as i64,
            fs::makedev(it.stx_dev_major, it.stx_dev_minor) as i64,
            fs::makedev(it.stx_rdev_major, it.stx_rdev_minor) as i64,
            it.stx_nlink.into(),
            it.stx_uid.into(),
            it.stx_gid.into(),
            it.stx_size as i64,
        ];
        for time in [it.stx_atime, it.stx_mtime, it.stx_ctime, it.stx_btime] {
            values.extend([time.tv_sec, time.tv_nsec.into()]);
        }
        values.push((it.stx_mask & StatxFlags::BTIME.bits()).into());
        store(t, fields, &values);
        Ok(())
    })
}

fn volume(t: &Thread, fd: i32, path: Option<Handle>, fields: Handle) -> i32 {
    int(|| {
        let it = path.map_or_else(|| fs::fstatvfs(borrow(fd)?), |path| fs::statvfs(name(t, path)))?;
        store(t, fields, &[it.f_frsize, it.f_blocks, it.f_bfree, it.f_bavail, it.f_namemax].map(|value| value as i64));
        Ok(())
    })
}

fn set_mode(t: &Thread, directory: i32, path: Option<Handle>, bits: i32, flags: i32) -> i32 {
    int(|| match path {
        Some(path) => fs::chmodat(borrow(directory)?, name(t, path), mode(bits), at(flags)),
        None => fs::fchmod(borrow(directory)?, mode(bits)),
    })
}

/// An id of -1 stays as it is.
fn set_owner(t: &Thread, directory: i32, path: Option<Handle>, user: i32, group: i32, flags: i32) -> i32 {
    let (path, flags) = name_or_self(t, path, flags);
    let (user, group) =
        ((user != -1).then(|| Uid::from_raw(user as u32)), (group != -1).then(|| Gid::from_raw(group as u32)));
    int(|| fs::chownat(borrow(directory)?, path, user, group, flags))
}

fn set_times(t: &Thread, directory: i32, path: Option<Handle>, times: Handle, flags: i32) -> i32 {
    let times = times.to_vec::<i64>(t);
    let time = |index: usize| Timespec { tv_sec: times[index], tv_nsec: times[index + 1] };
    let times = Timestamps { last_access: time(0), last_modification: time(2) };
    int(|| match path {
        Some(path) => fs::utimensat(borrow(directory)?, name(t, path), &times, at(flags)),
        None => fs::futimens(borrow(directory)?, &times),
    })
}

fn real_path(t: &Thread, path: Handle, buffer: Handle) -> i32 {
    let real = std::fs::canonicalize(OsStr::from_bytes(&name(t, path)));
    int(|| fill(t, buffer, real.map_err(errno)?.as_os_str().as_bytes()))
}

fn next_entry(t: &Thread, directory: i32, buffer: Handle) -> i32 {
    int(|| {
        borrow(directory)?;
        let entry = descriptors::of(t).with(directory, |descriptor| {
            if descriptor.entries.is_empty() {
                descriptor.entries = read_entries(directory)?;
            }
            Sys::Ok(descriptor.entries.pop_front())
        })?;
        fill(t, buffer, &entry.unwrap_or_default())
    })
}

/// The next few names in a directory; none at its end.
fn read_entries(directory: RawFd) -> Sys<VecDeque<Vec<u8>>> {
    let mut buffer = [MaybeUninit::uninit(); 16 << 10];
    let mut reader = fs::RawDir::new(borrow(directory)?, &mut buffer);
    let mut names = VecDeque::new();
    while let Some(entry) = reader.next() {
        let name = match entry {
            // The directory has been removed.
            Err(rustix::io::Errno::NOENT) => break,
            entry => entry?.file_name().to_bytes().to_vec(),
        };
        names.extend((name != b"." && name != b"..").then_some(name));
        if reader.is_buffer_empty() && !names.is_empty() {
            break;
        }
    }
    Ok(names)
}
