//! `demitasse.os.Processes`.

use std::ffi::OsStr;
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use runtime::native::Native;
use runtime::{Handle, Thread, natives, scheduler};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::descriptors::{adopt, borrow};
use super::{Sys, errno, int};

pub(super) const NATIVES: &[Native] = natives! {
    "currentId" => |_: &Thread| i64::from(std::process::id()),
    "spawn" => spawn,
    "await" => await_exit,
    "kill" => |_: &Thread, id: i64, signal: i32| {
        int(|| rustix::process::kill_process(pid(id)?, Signal::from_named_raw(signal).ok_or(Errno::INVAL)?))
    },
    "bootMillis" => |t: &Thread| t.vm().extension::<BootTime>().0 * 1000,
};

/// In seconds since the epoch.
struct BootTime(i64);

impl Default for BootTime {
    fn default() -> Self {
        let statistics = std::fs::read_to_string("/proc/stat").unwrap_or_default();
        Self(statistics.lines().find_map(|line| line.strip_prefix("btime ")?.parse().ok()).unwrap_or(0))
    }
}

/// Zero and negative numbers would name groups of processes.
fn pid(id: i64) -> Sys<Pid> {
    i32::try_from(id).ok().filter(|&id| id > 0).and_then(Pid::from_raw).ok_or(Errno::SRCH)
}

fn strings(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    block.split_inclusive(|&byte| byte == 0).map(|string| &string[..string.len() - 1])
}

/// The child's end of a standard stream, and this side's if it is a new pipe.
fn stream(fd: RawFd, is_input: bool) -> Sys<(OwnedFd, Option<OwnedFd>)> {
    if fd >= 0 {
        return Ok((rustix::io::fcntl_dupfd_cloexec(borrow(fd)?, 3)?, None));
    }
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
    Ok(if is_input { (reader, Some(writer)) } else { (writer, Some(reader)) })
}

fn spawn(
    t: &Thread,
    program: Handle,
    arguments: Handle,
    environment: Option<Handle>,
    directory: Option<Handle>,
    streams: Handle,
    merge_errors: bool,
) -> i32 {
    let mut command = Command::new(OsStr::from_bytes(&program.to_vec(t)));
    let arguments = arguments.to_vec(t);
    let mut arguments = strings(&arguments).map(OsStr::from_bytes);
    command.arg0(arguments.next().unwrap_or_default()).args(arguments);
    if let Some(environment) = environment {
        command.env_clear().envs(strings(&environment.to_vec(t)).filter_map(|variable| {
            let equals = variable.iter().position(|&byte| byte == b'=')?;
            Some((OsStr::from_bytes(&variable[..equals]), OsStr::from_bytes(&variable[equals + 1..])))
        }));
    }
    if let Some(directory) = directory {
        command.current_dir(OsStr::from_bytes(&directory.to_vec(t)));
    }
    let fds = streams.to_vec::<i32>(t);
    int(|| {
        let (input, output, errors) = (stream(fds[0], true)?, stream(fds[1], false)?, stream(fds[2], false)?);
        let child_errors = if merge_errors { output.0.try_clone().map_err(errno)? } else { errors.0 };
        // The JDK reaps the child, by its id.
        let id = command.stdin(input.0).stdout(output.0).stderr(child_errors).spawn().map_err(errno)?.id();
        let own = [input.1, output.1, errors.1].map(|end| end.map_or(-1, |end| adopt(t, end)));
        streams.with_elements(t, |streams| streams.copy_from_slice(&own));
        Ok(id)
    })
}

fn await_exit(t: &Thread, id: i64, reap: bool) -> i32 {
    let options = if reap { WaitIdOptions::EXITED } else { WaitIdOptions::EXITED | WaitIdOptions::NOWAIT };
    int(|| {
        let child = pid(id)?;
        let wait = move || {
            let status = rustix::io::retry_on_intr(|| rustix::process::waitid(WaitId::Pid(child), options))?;
            status.and_then(|it| it.exit_status().or(it.terminating_signal().map(|it| 128 + it))).ok_or(Errno::CHILD)
        };
        loop {
            // An exit code must not be lost for want of a descriptor or an OS thread.
            match scheduler::run_blocking(t, wait) {
                Ok(outcome) => return outcome,
                Err(_) => super::descriptors::of(t).pause(t, -1)?,
            }
        }
    })
}
