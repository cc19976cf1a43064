//! Reports a cycle of waits as it closes, and ends a program that can no longer move because of one.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::rc::Rc;

use heap::Ref;
use runtime::waits::Need;
use runtime::{Thread, ThreadId, Vm, Wait};
use serde::Serialize;

use crate::DEADLOCK_EXIT_CODE;
use crate::text::{self, Plain};

/// How a report begins.
pub const HEADLINE: &str = "Deadlock: ";

#[derive(Serialize)]
pub struct Deadlock {
    threads: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    name: String,
    holds: Vec<String>,
    awaits: String,
    stack: Vec<String>,
}

pub fn watch(vm: &Vm, report: impl Fn(&Thread, Deadlock) + 'static) {
    // One thread of each cycle that has been reported. An interrupt can still break a cycle of joins or locks.
    let reported = RefCell::<Vec<ThreadId>>::default();
    let awaiting_classes = RefCell::<Vec<ThreadId>>::default();
    vm.scheduler.after_each_turn(move |thread| {
        let (vm, mut reported) = (thread.vm(), reported.borrow_mut());
        if let Some(cycle) = thread.cycle()
            && !cycle.iter().any(|(_, member)| reported.contains(&member.id))
        {
            reported.push(thread.id);
            report(thread, describe(vm, &cycle));
        }
        let mut awaiting_classes = awaiting_classes.borrow_mut();
        awaiting_classes.retain(|&id| id != thread.id);
        awaiting_classes.extend(matches!(thread.wait(), Some(Wait::Initialization(_))).then_some(thread.id));
        if reported.is_empty() {
            if let Some(cycle) = awaiting_classes.first().and_then(|&id| cycle_through_signal(vm, id)) {
                report(thread, describe(vm, &cycle));
                give_up(vm);
            }
            return;
        }
        let cycle_of = |id| vm.scheduler.thread(id)?.cycle();
        reported.retain(|&id| cycle_of(id).is_some());
        let members: Vec<_> = reported.iter().filter_map(|&id| cycle_of(id)).flatten().map(|(_, it)| it).collect();
        if !members.is_empty() && is_hung(vm, &members) {
            give_up(vm);
        }
    });
}

fn give_up(vm: &Vm) {
    text::to_stderr(&format_args!("The program cannot go on, so it ends with exit code {DEADLOCK_EXIT_CODE}.\n"));
    vm.scheduler.stop(DEADLOCK_EXIT_CODE);
}

/// An initializer may wait on a latch or a future for a thread that needs its class. Nothing says which thread is to
/// signal it, so that is a cycle only once no other thread could.
fn cycle_through_signal(vm: &Vm, awaiting_class: ThreadId) -> Option<Vec<(Need, Rc<Thread>)>> {
    let first = vm.scheduler.thread(awaiting_class)?;
    if vm.scheduler.find(|it| !it.waits_for_ever() && !is_jdk_at_rest(it)).is_some() {
        return None;
    }
    let needs = std::iter::successors(first.need(), |(_, other)| other.need());
    let mut cycle: Vec<_> = needs.take(vm.scheduler.thread_count()).collect();
    let is_signalled = matches!(cycle.last()?.1.wait(), Some(Wait::Park | Wait::Notification));
    cycle.push((Need::Signal, first));
    let members: Vec<_> = cycle.iter().map(|(_, member)| member.clone()).collect();
    (is_signalled && is_hung(vm, &members)).then_some(cycle)
}

/// Whether this is one of the JDK's own threads, with no work.
fn is_jdk_at_rest(thread: &Thread) -> bool {
    let rests = || {
        let frames = thread.frames();
        let is_in =
            |class: &str, name: &str| frames.iter().any(|it| it.method.holder.name == class && it.method.name == name);
        is_in("demitasse/os/Signals", "run")
            || is_in("java/util/concurrent/ForkJoinPool", "awaitWork")
            || is_in("jdk/internal/ref/CleanerImpl", "run") && is_in("java/lang/ref/ReferenceQueue", "remove")
    };
    thread.wait().is_some_and(|wait| wait == Wait::Housekeeping || thread.is_daemon.get() && rests())
}

/// Whether every thread that keeps the program alive is in an untimed wait.
fn is_hung(vm: &Vm, deadlocked: &[Rc<Thread>]) -> bool {
    let (daemons, others): (Vec<_>, Vec<_>) = vm.scheduler.threads().into_iter().partition(|it| it.is_daemon.get());
    let is_idle = |thread: &Rc<Thread>| thread.wait() == Some(Wait::Housekeeping);
    // A program can outlive a deadlock among daemons, if another daemon is about to wake it.
    let may_recover = deadlocked.iter().all(|it| it.is_daemon.get()) && daemons.iter().any(|it| it.wait().is_none());
    others.iter().all(|it| it.waits_for_ever() || is_idle(it)) && !others.iter().all(is_idle) && !may_recover
}

fn describe(vm: &Vm, cycle: &[(Need, Rc<Thread>)]) -> Deadlock {
    // Objects of one class are told apart by the order in which the report mentions them.
    let mentioned = RefCell::<Vec<Ref>>::default();
    let object = |object: Ref| {
        let mut mentioned = mentioned.borrow_mut();
        let place = mentioned.iter().position(|&it| it == object).unwrap_or_else(|| {
            mentioned.push(object);
            mentioned.len() - 1
        });
        format!("{} #{}", text::object(vm, object), place + 1)
    };
    let resource = |need: Need| match need {
        Need::Monitor(monitor) => Some(format!("the monitor of {}", object(monitor))),
        Need::Lock(lock) => Some(format!("the lock {}", object(lock))),
        Need::Initialization(class) => Some(format!("the initialization lock of {class}")),
        Need::Join | Need::Signal => None,
    };
    let member = |(index, (wanted, thread)): (usize, &(Need, Rc<Thread>))| {
        let (need, holder) = &cycle[(index + 1) % cycle.len()];
        let monitors = runtime::monitor::owned_by(thread).into_iter().map(Need::Monitor).filter(|it| it != wanted);
        Member {
            name: thread.name(),
            holds: [*wanted].into_iter().chain(monitors).filter_map(resource).collect(),
            awaits: match resource(*need) {
                Some(resource) => format!("{resource}, held by \"{}\"", holder.name()),
                None if *need == Need::Signal => {
                    let from = thread.awaited_object().map(|it| format!(" through {}", object(it))).unwrap_or_default();
                    format!("a signal{from}, and no thread is left to give it")
                }
                None => format!("the end of \"{}\"", holder.name()),
            },
            stack: thread.frames().iter().filter(|it| !it.method.is_hidden()).map(ToString::to_string).collect(),
        }
    };
    Deadlock { threads: cycle.iter().enumerate().map(member).collect() }
}

impl Display for Deadlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADLINE}{} threads wait for each other.", self.threads.len())?;
        for Member { name, holds, awaits, stack } in &self.threads {
            writeln!(f, "\nThread \"{}\"", Plain(name))?;
            holds.iter().try_for_each(|held| writeln!(f, "  holds {}", Plain(held)))?;
            writeln!(f, "  awaits {}", Plain(awaits))?;
            stack.iter().try_for_each(|frame| writeln!(f, "    at {}", Plain(frame)))?;
        }
        writeln!(f)
    }
}
