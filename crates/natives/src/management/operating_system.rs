//! `com.sun.management.internal.OperatingSystemImpl`, from Linux's `/proc`. What cannot be read is -1.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;

use runtime::native::Native;
use runtime::{Thread, natives};
use rustix::process::{Resource, getrlimit};
use rustix::system::sysinfo;
use rustix::time::ClockId;

use crate::clock;
use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    "initialize0" => |_: &Thread| (),
    "getCommittedVirtualMemorySize0" => |_: &Thread, _: Raw| virtual_bytes().unwrap_or(-1),
    "getTotalMemorySize0" => |_: &Thread, _: Raw| memory_bytes(sysinfo().totalram),
    "getFreeMemorySize0" => |_: &Thread, _: Raw| memory_bytes(sysinfo().freeram),
    "getTotalSwapSpaceSize0" => |_: &Thread, _: Raw| memory_bytes(sysinfo().totalswap),
    "getFreeSwapSpaceSize0" => |_: &Thread, _: Raw| memory_bytes(sysinfo().freeswap),
    "getMaxFileDescriptorCount0" => |_: &Thread, _: Raw| getrlimit(Resource::Nofile).current.map_or(-1, |it| it as i64),
    // Reading the folder takes one descriptor itself.
    "getOpenFileDescriptorCount0" => |_: &Thread, _: Raw| fs::read_dir("/proc/self/fd").map_or(-1, |it| it.count() as i64 - 1),
    "getProcessCpuTime0" => |_: &Thread, _: Raw| clock::nanos(ClockId::ProcessCPUTime),
    "getProcessCpuLoad0" => |t: &Thread, _: Raw| {
        load(t, "process", cpu_time("cpu").map(|(_, total)| (clock::nanos(ClockId::ProcessCPUTime), total)))
    },
    "getCpuLoad0" => |t: &Thread, _: Raw| load(t, "cpu", cpu_time("cpu")),
    "getSingleCpuLoad0" => |t: &Thread, _: Raw, number: i32| {
        let name = format!("cpu{number}");
        load(t, &name, cpu_time(&name))
    },
    "getHostTotalCpuTicks0" => |_: &Thread, _: Raw| cpu_time("cpu").map_or(-1, |(_, total)| total),
    "getHostConfiguredCpuCount0" => |_: &Thread, _: Raw| cpu_count(libc::_SC_NPROCESSORS_CONF),
    "getHostOnlineCpuCount0" => |_: &Thread, _: Raw| cpu_count(libc::_SC_NPROCESSORS_ONLN),
};

/// The busy and the total time of each load when it was last asked for.
#[derive(Default)]
struct LastSamples(RefCell<HashMap<String, (i64, i64)>>);

fn memory_bytes(units: libc::c_ulong) -> i64 {
    units as i64 * i64::from(sysinfo().mem_unit)
}

fn virtual_bytes() -> Option<i64> {
    let pages: i64 = fs::read_to_string("/proc/self/statm").ok()?.split(' ').next()?.parse().ok()?;
    Some(pages * rustix::param::page_size() as i64)
}

fn cpu_count(setting: libc::c_int) -> i32 {
    // SAFETY: `sysconf` takes any number.
    unsafe { libc::sysconf(setting) as i32 }
}

/// The busy and the total nanoseconds of a row of `/proc/stat`.
fn cpu_time(row: &str) -> Option<(i64, i64)> {
    let table = fs::read_to_string("/proc/stat").ok()?;
    let columns = table.lines().find_map(|line| line.strip_prefix(row)?.strip_prefix(' '))?;
    let nanos_per_tick = 1_000_000_000 / rustix::param::clock_ticks_per_second() as i64;
    // User, nice, system, idle, waiting for I/O, interrupts, soft interrupts and stolen.
    let times: Vec<i64> = columns.split_whitespace().take(8).map_while(|ticks| ticks.parse().ok()).collect();
    let (total, idle) = (times.iter().sum::<i64>(), times.get(3..5)?.iter().sum::<i64>());
    Some(((total - idle) * nanos_per_tick, total * nanos_per_tick))
}

/// The busy share of the time since the last call for this name.
fn load(t: &Thread, name: &str, sample: Option<(i64, i64)>) -> f64 {
    let Some((busy, total)) = sample else { return -1.0 };
    let last = t.vm().extension::<LastSamples>().0.borrow_mut().insert(name.into(), (busy, total)).unwrap_or_default();
    if total > last.1 { ((busy - last.0) as f64 / (total - last.1) as f64).clamp(0.0, 1.0) } else { 0.0 }
}
