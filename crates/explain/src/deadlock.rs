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
    vm.scheduler.after_each_turn(move |thread| {
        let (vm, mut reported) = (thread.vm(), reported.borrow_mut());
        if let Some(cycle) = thread.cycle()
            && !cycle.iter().any(|(_, member)| reported.contains(&member.id))
        {
            reported.push(thread.id);
            report(thread, describe(vm, &cycle));
        }
        if reported.is_empty() {
            return;
        }
        let cycle_of = |id| vm.scheduler.thread(id)?.cycle();
        reported.retain(|&id| cycle_of(id).is_some());
        let members: Vec<_> = reported.iter().filter_map(|&id| cycle_of(id)).flatten().map(|(_, it)| it).collect();
        if !members.is_empty() && is_hung(vm, &members) {
            text::to_stderr(&format_args!(
                "The program cannot go on, so it ends with exit code {DEADLOCK_EXIT_CODE}.\n"
            ));
            vm.scheduler.stop(DEADLOCK_EXIT_CODE);
        }
    });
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
        Need::Join => None,
    };
    let member = |(index, (wanted, thread)): (usize, &(Need, Rc<Thread>))| {
        let (need, holder) = &cycle[(index + 1) % cycle.len()];
        let monitors = runtime::monitor::owned_by(thread).into_iter().map(Need::Monitor).filter(|it| it != wanted);
        Member {
            name: thread.name(),
            holds: [*wanted].into_iter().chain(monitors).filter_map(resource).collect(),
            awaits: match resource(*need) {
                Some(resource) => format!("{resource}, held by \"{}\"", holder.name()),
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
