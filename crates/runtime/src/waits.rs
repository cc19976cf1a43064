//! Who waits for whom, and which frame holds which monitor: what thread dumps and deadlock reports are made of.

use std::rc::Rc;

use classfile::Instruction;
use heap::Ref;

use crate::{ClassRef, Frame, State, Thread, ThreadId, Vm, Wait, monitor};

/// The superclass of the locks in `java.util.concurrent` that know their owner.
pub const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

/// What a blocked thread needs from one other thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Monitor(Ref),
    /// An [`OWNABLE`] synchronizer.
    Lock(Ref),
    Initialization(ClassRef),
    /// The end of the thread.
    Join,
    /// A notification or an unpark. Any thread could give it, so [`Thread::need`] never names this.
    Signal,
}

impl Vm {
    /// The live platform thread that a `java.lang.Thread` stands for.
    pub fn thread_of(&self, object: Ref) -> Option<Rc<Thread>> {
        self.scheduler.thread(ThreadId(self.heap.get::<i64>(object, self.known.thread_eetop.get()) as u32))
    }

    /// The thread that holds `lock`, if that is an [`OWNABLE`] synchronizer.
    pub fn lock_owner(&self, lock: Ref) -> Option<Rc<Thread>> {
        self.thread_of(self.class_of(lock).extends(OWNABLE).then(|| self.follow(lock, &["exclusiveOwnerThread"]))??)
    }
}

impl Thread {
    /// The object whose monitor this thread waits for or on, or on whose behalf it is parked.
    pub fn awaited_object(&self) -> Option<Ref> {
        let heap = self.heap();
        match self.wait()? {
            Wait::Monitor | Wait::Notification => self.blocker.get().non_null(),
            Wait::Park => {
                let object = heap.anchored(self.object).non_null()?;
                heap.get::<Ref>(object, self.known().thread_park_blocker.get()).non_null()
            }
            _ => None,
        }
    }

    /// Whether only another Java thread can end this one's wait.
    pub fn waits_for_ever(&self) -> bool {
        match self.wait() {
            Some(Wait::Monitor | Wait::Initialization(_) | Wait::Definition) => true,
            Some(Wait::Notification | Wait::Park) => self.deadline().is_none(),
            _ => false,
        }
    }

    /// The one other thread without which this one cannot go on. Joining oneself is a way to idle, and does not count.
    pub fn need(&self) -> Option<(Need, Rc<Thread>)> {
        let (vm, object) = (self.vm(), self.awaited_object());
        let is_joining = |object| {
            let is_join = |frame: &Frame| frame.method.name == "join" && vm.known.thread.is(frame.method.holder);
            vm.class_of(object).is_subclass_of(vm.known.thread.get()) && self.frames().iter().take(3).any(is_join)
        };
        let (need, other) = match (self.wait().filter(|_| self.waits_for_ever())?, object) {
            (Wait::Monitor, Some(object)) => (Need::Monitor(object), monitor::owner(vm, object)?),
            (Wait::Park, Some(lock)) => (Need::Lock(lock), vm.lock_owner(lock)?),
            (Wait::Notification, Some(object)) if is_joining(object) => (Need::Join, vm.thread_of(object)?),
            (Wait::Initialization(class), _) => match class.state.get() {
                State::Initializing(id) => (Need::Initialization(class), vm.scheduler.thread(id)?),
                _ => return None,
            },
            _ => return None,
        };
        (other.id != self.id).then_some((need, other))
    }

    /// The cycle of needs that leads from this thread back to it: each need, and the thread that could meet it.
    pub fn cycle(&self) -> Option<Vec<(Need, Rc<Thread>)>> {
        let mut chain = vec![self.need()?];
        while let Some((_, last)) = chain.last().filter(|(_, last)| last.id != self.id) {
            // A chain with more links than there are threads has run into a cycle of others.
            chain.push(last.need().filter(|_| chain.len() < self.vm().scheduler.thread_count())?);
        }
        Some(chain)
    }

    /// The visible frames from the top down, each with the monitors that it entered, the latest first.
    pub fn frames_with_monitors(&self) -> Vec<(Frame, Vec<Ref>)> {
        let locks = self.locks.borrow();
        let mut entered = locks.iter().map(|lock| lock.object.get());
        let visible = self.frames().into_iter().rev().filter(|frame| !frame.method.is_hidden());
        let mut frames: Vec<(_, Vec<_>)> =
            visible.map(|it| (it, entered.by_ref().take(held_by(it)).collect())).collect();
        // What no frame accounts for was entered by the VM itself.
        frames.last_mut().into_iter().for_each(|(_, top)| top.extend(entered.by_ref()));
        frames.iter_mut().for_each(|(_, monitors)| monitors.reverse());
        frames.reverse();
        frames
    }
}

/// How many monitors a frame holds: its method's, and one for each handler around it that leaves a monitor.
fn held_by(Frame { method, bci }: Frame) -> usize {
    let blocks = method.body().code().map_or(0, |code| {
        let leaves_monitor = |mut at: usize| {
            let opening = std::iter::from_fn(|| {
                let instruction;
                (instruction, at) = classfile::decode(code.bytecode, at).ok()?;
                Some(instruction)
            });
            opening.take(3).any(|instruction| instruction == Instruction::MonitorExit)
        };
        let around = code.handlers().filter(|it| it.catch_type.is_none() && (it.start..it.end).contains(&bci));
        around.filter(|handler| leaves_monitor(handler.handler.into())).count()
    });
    blocks + usize::from(method.flags.is_synchronized())
}
