//! The life of a platform thread, which the launcher shares for the main one, and the thread dump.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;

use runtime::thread::status;
use runtime::{Handle, JResult, Thread, Thrown, Value, Vm, Wait, call, monitor};

/// The most threads that have been alive at once.
#[derive(Default)]
pub(crate) struct Peak(pub Cell<usize>);

pub(crate) fn note_started(vm: &Vm) {
    let peak = vm.extension::<Peak>();
    peak.0.set(peak.0.get().max(vm.scheduler.thread_count()));
}

/// The threads that have a `java.lang.Thread` and have not terminated.
pub(crate) fn alive(vm: &Vm) -> Vec<Rc<Thread>> {
    let mut threads = vm.scheduler.threads();
    threads.retain(|thread| {
        let object = vm.heap.anchored(thread.object).non_null();
        object.is_some_and(|object| vm.heap.get::<i64>(object, vm.known.thread_eetop.get()) != 0)
    });
    threads
}

fn own_object(t: &Thread) -> Handle {
    t.anchored(t.object).expect("the thread is attached")
}

fn call_own(t: &Thread, name: &str, descriptor: &str, arguments: &[Value]) -> JResult<Value> {
    call::with_receiver(t, call::find(t, t.known().thread.get(), name, descriptor)?, own_object(t), arguments)
}

pub(crate) fn run_and_exit(t: &Thread) {
    if let Err(thrown) = call::virtual_method(t, own_object(t), ("java/lang/Thread", "run", "()V"), &[]) {
        dispatch_uncaught(t, thrown);
    }
    exit(t);
}

/// Hands a throwable that ended the thread's work to its uncaught exception handler.
pub fn dispatch_uncaught(t: &Thread, thrown: Thrown) {
    t.scope(|| {
        let throwable = thrown.catch(t).into();
        if let Err(second) = call_own(t, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", &[throwable]) {
            let (class, name) = (second.catch(t).class(t), t.name());
            eprintln!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\"");
        }
    });
}

/// Terminates the `java.lang.Thread`, and wakes those that join it.
pub fn exit(t: &Thread) {
    t.scope(|| {
        if let Err(ignored) = call_own(t, "exit", "()V", &[]) {
            ignored.catch_raw(t);
        }
        // Only code that javac did not write can end with a monitor held.
        monitor::exit_all(t);
        let object = own_object(t);
        monitor::synchronized(t, object, || {
            t.set_status(status::TERMINATED);
            object.set(t, &t.known().thread_eetop, 0);
            monitor::notify(t, t.raw(object), usize::MAX).expect("the monitor is held");
        });
    });
}

fn state(thread: &Thread) -> String {
    let waiting = if thread.deadline().is_some() { "TIMED_WAITING" } else { "WAITING" };
    match thread.wait() {
        Some(Wait::Monitor) => "BLOCKED (on object monitor)".into(),
        Some(Wait::Notification) => format!("{waiting} (on object monitor)"),
        Some(Wait::Park) => format!("{waiting} (parking)"),
        Some(Wait::Sleep) => format!("{waiting} (sleeping)"),
        _ => "RUNNABLE".into(),
    }
}

/// The state, the stack and the monitors of every thread, laid out as `jstack` does.
pub fn dump(t: &Thread) -> String {
    let vm = t.vm();
    let object = |object| format!("<0x{:08x}> (a {})", vm.identity_hash(object), vm.class_of(object));
    let mut text = format!("Full thread dump Demitasse ({} interpreted mode):\n", env!("CARGO_PKG_VERSION"));
    for thread in alive(vm) {
        let daemon = if thread.is_daemon.get() { " daemon" } else { "" };
        let heading = format!("\"{}\" #{}{daemon}", thread.name(), thread.id.0);
        let mut awaited = match (thread.wait(), thread.awaited_object().map(object)) {
            (Some(Wait::Monitor), Some(object)) => Some(format!("- waiting to lock {object}")),
            (Some(Wait::Park), Some(object)) => Some(format!("- parking to wait for  {object}")),
            (_, Some(object)) => Some(format!("- waiting on {object}")),
            (Some(Wait::Initialization(class)), _) => {
                Some(format!("- waiting on the Class initialization monitor for {class}"))
            }
            _ => None,
        };
        let mut lines = Vec::new();
        for (frame, monitors) in thread.frames_with_monitors() {
            lines.push(format!("at {frame}"));
            lines.extend(awaited.take());
            lines.extend(monitors.into_iter().map(|monitor| format!("- locked {}", object(monitor))));
        }
        _ = writeln!(text, "\n{heading}\n   java.lang.Thread.State: {}", state(&thread));
        lines.iter().for_each(|line| _ = writeln!(text, "\t{line}"));
    }
    text
}
