//! `sun.management.VMManagementImpl`: what the beans support, and their counters.

use std::cell::Cell;

use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, Thread, call, natives, string};

use crate::support::{Fields, Raw, string_array, unsupported};
use crate::threads::{Peak, alive};

pub const NATIVES: &[Native] = natives! {
    "getVersion0" => |t: &Thread| string::new(t, "4.0"),
    "initOptionalSupportFields" => declare_support,
    "isThreadContentionMonitoringEnabled" => |_: &Thread, _: Raw| false,
    "isThreadAllocatedMemoryEnabled" => |_: &Thread, _: Raw| false,
    "isThreadCpuTimeEnabled" => |t: &Thread, _: Raw| !t.vm().extension::<Switches>().no_cpu_time.get(),
    "getTotalClassCount" => |t: &Thread, _: Raw| loader::statistics(t.vm()).loaded as i64,
    "getUnloadedClassCount" => |t: &Thread, _: Raw| loader::statistics(t.vm()).unloaded as i64,
    "getVerboseClass" => |t: &Thread, _: Raw| t.vm().observers.verbose_classes.get(),
    "getVerboseGC" => |t: &Thread, _: Raw| t.vm().observers.verbose_collections.get(),
    "getProcessId" => |_: &Thread, _: Raw| std::process::id() as i32,
    "getVmArguments0" => |t: &Thread, _: Raw| string_array(t, &t.vm().options.arguments),
    "getStartupTime" => |t: &Thread, _: Raw| (crate::clock::since_epoch() - t.vm().started.elapsed()).as_millis() as i64,
    "getUptime0" => |t: &Thread, _: Raw| t.vm().started.elapsed().as_millis() as i64,
    "getAvailableProcessors" => crate::lang::runtime::available_processors,
    "getTotalThreadCount" => |t: &Thread, _: Raw| i64::from(t.vm().scheduler.started()),
    "getLiveThreadCount" => |t: &Thread, _: Raw| alive(t.vm()).len() as i32,
    "getDaemonThreadCount" => |t: &Thread, _: Raw| alive(t.vm()).iter().filter(|it| it.is_daemon.get()).count() as i32,
    "getPeakThreadCount" => |t: &Thread, _: Raw| t.vm().extension::<Peak>().0.get().max(alive(t.vm()).len()) as i32,
};

pub const VERBOSITY: &[Native] = natives! {
    "setVerboseClass" => |t: &Thread, is_on: bool| t.vm().observers.set_verbose(|it| &it.verbose_classes, is_on),
    "setVerboseGC" => |t: &Thread, _: Raw, is_on: bool| t.vm().observers.set_verbose(|it| &it.verbose_collections, is_on),
};

/// HotSpot's flags do not exist here, so asking for one is an `IllegalArgumentException`.
pub const FLAGS: &[Native] = natives! {
    "initialize" => |_: &Thread| (),
    "getInternalFlagCount" => |_: &Thread| 0,
    "getAllFlagNames" => |t: &Thread| string_array(t, &[""; 0]),
    "getFlags" => |_: &Thread, _: Option<Handle>, _: Handle, _: i32| 0,
};

pub const DIAGNOSTIC: &[Native] = natives! {
    "dumpHeap0" => |t: &Thread, _: Raw, _: Raw, _: bool| Err::<(), _>(unsupported(t, "heap dumps")),
};

#[derive(Default)]
pub struct Switches {
    pub no_cpu_time: Cell<bool>,
}

fn declare_support(t: &Thread) -> JResult<()> {
    let class: ClassRef = call::boot_class(t, "sun/management/VMManagementImpl")?;
    for feature in ["currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage", "synchronizerUsage"] {
        class.set_field(t, &format!("{feature}Support"), true);
    }
    Ok(())
}
