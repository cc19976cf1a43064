//! A VM with no classes, whose threads run Rust closures.

use std::cell::RefCell;
use std::rc::Rc;

use demitasse_runtime::scheduler::{self, Stop};
use demitasse_runtime::{Handle, Options, Services, Thread, ThreadId, Vm};
use heap::{Anchor, Hold, Kind, OwnerId};

const NO_JAVA: Services = Services {
    run: |_, _, _| unreachable!(),
    walk_frames: |_, _| {},
    stack_roots: |_, _| {},
    boot_class: |_, _| unreachable!(),
    initialize: |_, _| unreachable!(),
    select: |_, _, _| unreachable!(),
    unload: |_, _| unreachable!(),
    find_native: |_, _| None,
    call_native: |_, _, _| unreachable!(),
};

/// What the threads have done, a letter for each deed.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<String>>);

impl Log {
    pub fn add(&self, deed: char) {
        self.0.borrow_mut().push(deed);
    }

    pub fn text(&self) -> String {
        self.0.borrow().clone()
    }
}

pub struct World {
    pub vm: Rc<Vm>,
    pub log: Log,
    object: Anchor,
}

impl World {
    pub fn new() -> Self {
        let vm = Vm::new(Options::new("".into(), 17, 8 << 20), NO_JAVA).unwrap();
        let class = vm.heap.add_shape(Kind::Instance, 8, [], OwnerId::PERMANENT);
        let object = vm.heap.anchor(vm.heap.allocate(class, 8).unwrap(), Hold::Strong);
        Self { vm, log: Log::default(), object }
    }

    /// Has the scheduler pick threads at random.
    pub fn shuffled(seed: u64) -> Self {
        let (world, mut random) = (Self::new(), fastrand::Rng::with_seed(seed));
        world.vm.scheduler.set_policy(Box::new(move |count| random.usize(..count)));
        world
    }

    /// Adds a thread, which gets the one object that all share.
    pub fn spawn(&self, body: impl FnOnce(&Thread, Handle, Log) + 'static) -> ThreadId {
        let (object, log) = (self.object, self.log.clone());
        scheduler::spawn(&self.vm, 64 << 10, move |t| body(t, t.anchored(object).unwrap(), log)).unwrap().id
    }

    pub fn run(&self) -> Stop {
        scheduler::run(&self.vm, || self.vm.scheduler.thread_count() == 0)
    }

    /// Runs all threads to their ends, and gives the log.
    pub fn finish(&self) -> String {
        assert_eq!(self.run(), Stop::Done);
        let status = self.vm.heap.status(self.vm.heap.anchored(self.object)).get();
        assert_eq!(status & (heap::layout::LOCKED | heap::layout::HAS_WAITERS), 0, "the monitor is left in use");
        self.log.text()
    }
}
