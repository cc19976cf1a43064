//! `java.lang.Thread`.

use std::rc::Rc;
use std::time::{Duration, Instant};

use runtime::native::Native;
use runtime::{Event, Handle, JResult, Thread, Wait, call, monitor, natives, scheduler, throw};

use super::stack_trace_element::{self, describe_all, snapshot};
use crate::support::{Fields, Raw, array_of, deadline_after, unsupported};
use crate::threads;

pub const NATIVES: &[Native] = natives! {
    "start0" => start,
    "isAlive" if is_native => |t: &Thread, this: Handle| this.get(t, &t.known().thread_eetop) != 0,
    "currentCarrierThread" => |t: &Thread| t.anchored(t.object),
    "setCurrentThread" => |t: &Thread, _: Raw, thread: Raw| t.heap().set_anchored(t.current, thread.0),
    "yield" if is_native => scheduler::yield_now,
    "yield0" => scheduler::yield_now,
    "sleep" if is_native => |t: &Thread, millis: i64| sleep(t, millis, Duration::from_millis),
    "sleep0" => |t: &Thread, nanos: i64| sleep(t, nanos, Duration::from_nanos),
    "sleepNanos0" => |t: &Thread, nanos: i64| sleep(t, nanos, Duration::from_nanos),
    "interrupt0" => interrupt,
    "holdsLock" => |t: &Thread, object: Handle| monitor::is_owned_by(t, t.raw(object)),
    "getThreads" => all_threads,
    "getAllThreads" => all_threads,
    "dumpThreads" => dump_threads,
    "getStackTrace0" => stack_trace,
    "stop0" => stop,
    "suspend0" => |t: &Thread, _: Raw| Err::<(), _>(unsupported(t, "Thread.suspend")),
    // No thread is ever suspended.
    "resume0" => |_: &Thread, _: Raw| (),
    "scopedValueCache" => |t: &Thread| t.anchored(t.scoped_values),
    "setScopedValueCache" => |t: &Thread, cache: Raw| t.heap().set_anchored(t.scoped_values, cache.0),
    // The JDK searches the stack only for bindings that the VM has dropped, which this one never does.
    "findScopedValueBindings" => |_: &Thread| None::<Handle>,
    "ensureMaterializedForStackWalk" => |_: &Thread, _: Raw| (),
    "getNextThreadIdOffset" => |_: &Thread| FIRST_ID,
    // These three concern a thread of the operating system, and a Java thread has none of its own.
    "setPriority0" => |_: &Thread, _: Raw, _: i32| (),
    "setNativeName" => |_: &Thread, _: Raw, _: Raw| (),
    "clearInterruptEvent" => |_: &Thread| (),
};

pub const IDENTIFIERS: &[Native] = natives! { "next" => next_id };

/// The JDK gives the main thread a lower id by itself.
const FIRST_ID: i64 = 4;
/// Below this a thread could not even load a class.
const MIN_STACK_BYTES: usize = 64 << 10;

/// The field that the JDK means for the address of a counter is the counter here, so that a boot image can save it.
fn next_id(t: &Thread) -> JResult<i64> {
    let class = call::boot_class(t, "java/lang/Thread$ThreadIdentifiers")?;
    let id: i64 = class.field(t, "NEXT_TID_OFFSET");
    class.set_field(t, "NEXT_TID_OFFSET", id + 1);
    Ok(id)
}

/// The object with a thread's settings and status: a holder in later releases, and the thread itself before.
pub fn settings(t: &Thread, thread: Handle) -> Handle {
    let holder = &t.known().thread_holder;
    holder.exists().then(|| thread.get(t, holder)).flatten().unwrap_or(thread)
}

fn start(t: &Thread, this: Handle) -> JResult<()> {
    let settings = settings(t, this);
    let stack_bytes = match settings.field::<i64>(t, "stackSize") {
        ..=0 => t.vm().options.stack_bytes,
        requested => (requested as usize).clamp(MIN_STACK_BYTES, usize::MAX / 8),
    };
    let thread = scheduler::spawn(t.vm(), stack_bytes, threads::run_and_exit).map_err(|_| {
        let message = "unable to create native thread: possibly out of memory or process/resource limits reached";
        throw::new(t, "java/lang/OutOfMemoryError", message)
    })?;
    thread.is_daemon.set(settings.field(t, "daemon"));
    thread.attach(t, this);
    threads::note_started(t.vm());
    t.emit(|| Event::Started { thread: thread.id });
    scheduler::switch_point(t);
    Ok(())
}

fn sleep(t: &Thread, time: i64, unit: fn(u64) -> Duration) -> JResult<()> {
    let time = u64::try_from(time).map_err(|_| throw::illegal_argument(t, "timeout value is negative"))?;
    let deadline = deadline_after(unit(time));
    if time == 0 {
        scheduler::yield_now(t);
    }
    while !t.take_interrupt() {
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            return Ok(());
        }
        scheduler::block(t, Wait::Sleep, deadline);
    }
    Err(throw::new(t, "java/lang/InterruptedException", "sleep interrupted"))
}

/// Java code has set the status already.
fn interrupt(t: &Thread, this: Handle) {
    let Some(thread) = t.vm().thread_of(t.raw(this)) else { return };
    thread.permit.set(true);
    if matches!(thread.wait(), Some(Wait::Park | Wait::Sleep | Wait::Notification)) {
        t.vm().scheduler.wake(thread.id);
    }
}

fn stop(t: &Thread, this: Handle, throwable: Handle) -> JResult<()> {
    match t.vm().thread_of(t.raw(this)) {
        None => Ok(()),
        Some(thread) if thread.id == t.id => Err(throw::object(t, throwable)),
        Some(_) => Err(unsupported(t, "stopping another thread with Thread.stop")),
    }
}

pub fn thread_array(t: &Thread, threads: &[Rc<Thread>]) -> JResult<Handle> {
    let objects: Vec<_> = threads.iter().filter_map(|thread| t.anchored(thread.object)).collect();
    array_of(t, t.known().thread.get(), objects, Ok)
}

pub fn all_threads(t: &Thread) -> JResult<Handle> {
    thread_array(t, &threads::alive(t.vm()))
}

fn stack_trace(t: &Thread, this: Handle) -> JResult<Option<Handle>> {
    let carries_it = |it: &Thread| it.mount.get().is_some() && t.heap().anchored(it.current) == t.raw(this);
    let frames = match t.vm().thread_of(t.raw(this)) {
        Some(thread) => Some(snapshot(t, &thread)),
        None => t.vm().scheduler.find(carries_it).map(|carrier| stack_trace_element::visible(t, carrier.frames())),
    };
    frames.map(|frames| describe_all(t, &frames)).transpose()
}

fn dump_threads(t: &Thread, threads: Handle) -> JResult<Handle> {
    let trace_class = loader::array_of(t, call::boot_class(t, stack_trace_element::CLASS)?)?;
    array_of(t, trace_class, 0..threads.length(t), |index| {
        threads.element(t, index).map_or(Ok(None), |thread| stack_trace(t, thread))
    })
}
