//! `java.lang.Runtime` and `java.lang.Shutdown`.

use heap::Softs;
use runtime::gc::{self, Cause, Extent};
use runtime::native::Native;
use runtime::{Event, Thread, natives, scheduler};

use crate::support::Raw;

pub const NATIVES: &[Native] = natives! {
    "availableProcessors" => available_processors,
    "freeMemory" => |t: &Thread, _: Raw| (total_memory(t) - t.heap().used_bytes()) as i64,
    "totalMemory" => |t: &Thread, _: Raw| total_memory(t) as i64,
    "maxMemory" => |t: &Thread, _: Raw| t.heap().max_bytes() as i64,
    "gc" => |t: &Thread, _: Raw| collect(t),
};

/// RMI asks for a full collection when the last one is old, so that remote objects are released.
pub const REMOTE_COLLECTION: &[Native] = natives! {
    "maxObjectInspectionAge" => |t: &Thread| t.vm().collector.last_full.get().elapsed().as_millis() as i64,
};

pub const SHUTDOWN: &[Native] = natives! {
    "beforeHalt" => |t: &Thread| t.emit(|| Event::Exiting),
    "halt0" => halt,
};

/// The host's count, though Java code runs on one of them: programs size their pools by it, and some need two.
pub fn available_processors(t: &Thread, _: Raw) -> i32 {
    let of_host = || std::thread::available_parallelism().map_or(1, |count| count.get() as i32);
    t.vm().options.switches.processors.map_or_else(of_host, i32::from)
}

pub fn total_memory(t: &Thread) -> usize {
    t.heap().committed_bytes().min(t.heap().max_bytes()).max(t.heap().used_bytes())
}

fn collect(t: &Thread) {
    if t.vm().options.switches.ignore_explicit_collections {
        return;
    }
    gc::collect(t, Cause::Explicit, Extent::Full(Softs::Keep));
    // On a VM with parallel threads the reference handler would be at work by now.
    scheduler::yield_now(t);
}

fn halt(t: &Thread, status: i32) {
    scheduler::halt(t, status)
}
