//! `sun.management.ThreadImpl`: thread dumps, deadlock detection and processor time.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use runtime::native::Native;
use runtime::reach::{self, Node, Reached};
use runtime::waits::Need;
use runtime::{Frame, Handle, JResult, Thread, ThreadId, Value, Vm, Wait, call, monitor, natives, new};
use rustix::time::ClockId;

use super::vm_management::Switches;
use crate::lang::stack_trace_element::describe_all;
use crate::lang::thread::{all_threads, thread_array};
use crate::support::{Fields, array_of};
use crate::threads::{Peak, alive};

pub const NATIVES: &[Native] = natives! {
    "getThreads" => all_threads,
    "getThreadInfo1" => fill_infos,
    "dumpThreads0" => dump,
    "findMonitorDeadlockedThreads0" => |t: &Thread| deadlocked(t, |need| matches!(need, Need::Monitor(_))),
    "findDeadlockedThreads0" => |t: &Thread| deadlocked(t, |need| matches!(need, Need::Monitor(_) | Need::Lock(_))),
    "resetPeakThreadCount0" => |t: &Thread| t.vm().extension::<Peak>().0.set(alive(t.vm()).len()),
    "setThreadCpuTimeEnabled0" => |t: &Thread, is_on: bool| t.vm().extension::<Switches>().no_cpu_time.set(!is_on),
    "getThreadTotalCpuTime0" => cpu_time,
    "getThreadTotalCpuTime1" => cpu_times,
    // Time in the kernel is not told apart.
    "getThreadUserCpuTime0" => cpu_time,
    "getThreadUserCpuTime1" => cpu_times,
};

const INFO: &str = "java/lang/management/ThreadInfo";

/// The threads with these values of `Thread.getId`.
fn with_ids(t: &Thread, ids: &[i64]) -> Vec<Option<Rc<Thread>>> {
    let id = |thread: &Thread| t.scope(|| t.anchored(thread.object).map(|object| object.field::<i64>(t, "tid")));
    let all: HashMap<_, _> = alive(t.vm()).into_iter().map(|thread| (id(&thread), thread)).collect();
    ids.iter().map(|&id| all.get(&Some(id)).cloned()).collect()
}

fn deadlocked(t: &Thread, counts: fn(&Need) -> bool) -> JResult<Option<Handle>> {
    let mut threads = alive(t.vm());
    threads.retain(|thread| thread.cycle().is_some_and(|cycle| cycle.iter().all(|(need, _)| counts(need))));
    (!threads.is_empty()).then(|| thread_array(t, &threads)).transpose()
}

/// What a `ThreadInfo` says. All of a dump is captured before any Java code runs, so that it shows one moment.
struct Snapshot {
    object: Handle,
    status: i32,
    awaited: Option<Handle>,
    owner: Option<Handle>,
    counts: [u32; 2],
    frames: Vec<Frame>,
    /// Each with the depth of its frame.
    monitors: Vec<(Option<Handle>, i32)>,
    synchronizers: Vec<Option<Handle>>,
}

impl Snapshot {
    /// A negative `max_depth` is no limit.
    fn of(t: &Thread, thread: &Thread, max_depth: i32) -> Option<Self> {
        let (object, awaited) = (t.anchored(thread.object)?, thread.awaited_object());
        let owner = awaited.and_then(|awaited| match thread.wait() {
            Some(Wait::Park) => t.vm().lock_owner(awaited),
            _ => monitor::owner(t.vm(), awaited),
        });
        let mut frames = thread.frames_with_monitors();
        frames.truncate(usize::try_from(max_depth).unwrap_or(usize::MAX));
        frames.iter().for_each(|(frame, _)| _ = frame.method.holder.mirror(t));
        let monitors = frames.iter().zip(0..).flat_map(|((_, held), depth)| held.iter().map(move |&it| (it, depth)));
        Some(Self {
            object,
            status: crate::lang::thread::settings(t, object).field(t, "threadStatus"),
            awaited: awaited.and_then(|awaited| t.handle(awaited)),
            owner: owner.and_then(|owner| t.anchored(owner.object)),
            counts: [thread.times_blocked.get(), thread.times_waited.get()],
            monitors: monitors.map(|(object, depth)| (t.handle(object), depth)).collect(),
            frames: frames.into_iter().map(|(frame, _)| frame).collect(),
            synchronizers: Vec::new(),
        })
    }

    fn to_info(&self, t: &Thread) -> JResult<Handle> {
        const DESCRIPTOR: &str = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ\
            [Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
        const UNMEASURED: Value = Value::Long(-1);
        let objects = |objects: &[Option<Handle>]| array_of(t, t.known().object.get(), objects, |&object| Ok(object));
        let (monitors, depths): (Vec<_>, Vec<i32>) = self.monitors.iter().copied().unzip();
        let arguments = [
            self.object.into(),
            self.status.into(),
            self.awaited.into(),
            self.owner.into(),
            i64::from(self.counts[0]).into(),
            UNMEASURED,
            i64::from(self.counts[1]).into(),
            UNMEASURED,
            describe_all(t, &self.frames)?.into(),
            objects(&monitors)?.into(),
            new::primitive_array(t, &depths)?.into(),
            objects(&self.synchronizers)?.into(),
        ];
        call::construct(t, call::boot_class(t, INFO)?, DESCRIPTOR, &arguments)
    }
}

fn dump(t: &Thread, ids: Option<Handle>, monitors: bool, synchronizers: bool, max_depth: i32) -> JResult<Handle> {
    let vm = t.vm();
    let threads = ids.map_or_else(|| alive(vm).into_iter().map(Some).collect(), |ids| with_ids(t, &ids.to_vec(t)));
    let mut owned = HashMap::<ThreadId, Vec<_>>::new();
    if synchronizers {
        for &node in Reached::from(vm, &reach::roots(vm), |_, _, strength| strength.is_none()).0.keys() {
            if let Node::Object(lock) = node
                && let Some(owner) = vm.lock_owner(lock)
            {
                owned.entry(owner.id).or_default().push(t.handle(lock));
            }
        }
    }
    let capture = |thread: Option<Rc<Thread>>| {
        let mut snapshot = Snapshot::of(t, thread.as_ref()?, max_depth)?;
        snapshot.monitors.retain(|_| monitors);
        snapshot.synchronizers = owned.get(&thread?.id).cloned().unwrap_or_default();
        Some(snapshot)
    };
    let snapshots: Vec<_> = threads.into_iter().map(capture).collect();
    array_of(t, call::boot_class(t, INFO)?, snapshots, |snapshot| snapshot.map(|it| it.to_info(t)).transpose())
}

fn fill_infos(t: &Thread, ids: Handle, max_depth: i32, result: Handle) -> JResult<()> {
    let infos = dump(t, Some(ids), false, false, max_depth)?;
    t.heap().copy_refs(t.raw(infos), 0, t.raw(result), 0, infos.length(t).min(result.length(t)));
    Ok(())
}

/// Shares out the processor time of the one OS thread. Reading its clock costs a system call for each switch, so that
/// starts with the first question, and the thread that asks it is charged with all time until then.
#[derive(Default)]
struct Accounts {
    is_open: Cell<bool>,
    charged: Cell<i64>,
    nanos: RefCell<HashMap<ThreadId, i64>>,
}

fn charge(vm: &Vm, thread: ThreadId) {
    let (accounts, now) = (vm.extension::<Accounts>(), crate::clock::nanos(ClockId::ThreadCPUTime));
    let mut nanos = accounts.nanos.borrow_mut();
    *nanos.entry(thread).or_default() += now - accounts.charged.replace(now);
    if vm.scheduler.thread(thread).is_none() {
        nanos.remove(&thread);
    }
}

/// Zero stands for the current thread.
fn cpu_time(t: &Thread, id: i64) -> i64 {
    let accounts = t.vm().extension::<Accounts>();
    if !accounts.is_open.replace(true) {
        t.vm().scheduler.after_each_turn(|thread| charge(thread.vm(), thread.id));
    }
    charge(t.vm(), t.id);
    let thread = if id == 0 { Some(t.id) } else { with_ids(t, &[id])[0].as_ref().map(|thread| thread.id) };
    thread.map_or(-1, |thread| accounts.nanos.borrow().get(&thread).copied().unwrap_or(0))
}

fn cpu_times(t: &Thread, ids: Handle, result: Handle) {
    let times: Vec<_> = ids.to_vec(t).into_iter().map(|id| cpu_time(t, id)).collect();
    result.with_elements(t, |result: &mut [i64]| result.iter_mut().zip(times).for_each(|(to, time)| *to = time));
}
