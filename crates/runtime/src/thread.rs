//! A Java platform thread: its stacks, its handles and locks, and what it is waiting for.

use std::cell::{Cell, RefCell};
use std::io;
use std::ops::ControlFlow;
use std::ptr::NonNull;

use heap::{Anchor, Heap, Hold, Ref};
use memmap2::{MmapOptions, MmapRaw};

use crate::known::Known;
use crate::monitor::Lock;
use crate::scheduler::Switching;
use crate::{ClassRef, Frame, Handle, JResult, Vm, throw};

/// Slots past the limit of a Java stack, so that a call can check the limit without knowing the size of a small frame.
pub const RED_ZONE_SLOTS: usize = 1024;

/// Names a thread. Ids are never used again, and count up from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(pub u32);

/// Why a thread cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// To own the monitor of [`Thread::blocker`].
    Monitor,
    /// In `Object.wait` on [`Thread::blocker`].
    Notification,
    Park,
    Sleep,
    /// For another thread to finish initializing a class (JVMS 5.5, step 2).
    Initialization(ClassRef),
    /// For another thread to finish defining a class.
    Definition,
    /// For the operating system.
    Io,
    /// For the VM or its host to have work for this thread.
    Housekeeping,
}

/// Where the interpreter left a thread's top frame. Only the interpreter knows what the pointers lead to.
#[derive(Clone, Copy, Debug)]
pub struct TopFrame {
    pub op: NonNull<()>,
    pub slots: NonNull<u64>,
}

/// A continuation that is running on a thread's stack.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    pub continuation: Handle,
    /// The address of its lowest frame.
    pub bottom: usize,
    /// The same for the virtual thread that it is or runs in, and zero if there is none.
    pub thread_bottom: usize,
    /// How many of the thread's locks were taken outside it.
    pub outer_locks: usize,
}

impl Mount {
    pub fn is_virtual(self) -> bool {
        self.bottom == self.thread_bottom
    }
}

pub struct Thread {
    vm: NonNull<Vm>,
    pub id: ThreadId,
    /// Holds the `java.lang.Thread` of this platform thread, once there is one.
    pub object: Anchor,
    /// Holds what `Thread.currentThread` returns: `object`, or a virtual thread that is mounted on it.
    pub current: Anchor,
    /// Holds the cache of `ScopedValue`.
    pub scoped_values: Anchor,
    pub is_daemon: Cell<bool>,
    /// Set while the host is stopping a runaway call: only the JDK's own exception handlers run.
    pub skips_handlers: Cell<bool>,
    /// The permit of `LockSupport.park`.
    pub permit: Cell<bool>,
    /// The innermost continuation that is running here.
    pub mount: Cell<Option<Mount>>,
    /// How many critical sections keep the running continuation on this thread.
    pub pins: Cell<u32>,
    /// How often it has waited for a monitor, and how often for a notification, a permit or a time.
    pub times_blocked: Cell<u32>,
    pub times_waited: Cell<u32>,
    pub top_frame: Cell<Option<TopFrame>>,
    /// The object of a [`Wait::Monitor`] or a [`Wait::Notification`].
    pub blocker: Cell<Ref>,
    pub(crate) handles: RefCell<Vec<Ref>>,
    pub(crate) pending: Cell<Ref>,
    pub(crate) locks: RefCell<Vec<Lock>>,
    /// With this many locks held, entering a monitor is a [`crate::scheduler::switch_point`].
    pub(crate) unwatched_locks: Cell<usize>,
    /// False if it has not run since a collection left all its roots old, so that a young collection can skip it.
    pub(crate) may_hold_young: Cell<bool>,
    pub(crate) switching: Switching,
    java_stack: MmapRaw,
}

impl Thread {
    pub(crate) fn new(vm: &Vm, id: ThreadId, stack_bytes: usize) -> io::Result<Self> {
        let bytes = stack_bytes + RED_ZONE_SLOTS * size_of::<u64>();
        let java_stack = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?.into();
        let [object, current, scoped_values] = [(); 3].map(|()| vm.heap.anchor(Ref::NULL, Hold::Strong));
        Ok(Self {
            vm: vm.into(),
            id,
            object,
            current,
            scoped_values,
            is_daemon: Cell::new(false),
            skips_handlers: Cell::new(false),
            permit: Cell::new(false),
            mount: Cell::new(None),
            pins: Cell::new(0),
            times_blocked: Cell::new(0),
            times_waited: Cell::new(0),
            top_frame: Cell::new(None),
            blocker: Cell::default(),
            handles: RefCell::default(),
            pending: Cell::default(),
            locks: RefCell::default(),
            unwatched_locks: Cell::new(vm.scheduler.unwatched_locks()),
            may_hold_young: Cell::new(true),
            switching: Switching::default(),
            java_stack,
        })
    }

    #[inline]
    pub fn vm(&self) -> &Vm {
        // SAFETY: the VM owns its threads and never moves, and nothing keeps a thread past the VM's end.
        unsafe { self.vm.as_ref() }
    }

    #[inline]
    pub fn heap(&self) -> &Heap {
        &self.vm().heap
    }

    #[inline]
    pub fn known(&self) -> &Known {
        &self.vm().known
    }

    /// The slots in which frames may start. [`RED_ZONE_SLOTS`] more follow them.
    #[inline]
    pub fn java_stack(&self) -> std::ops::Range<*mut u64> {
        let start = self.java_stack.as_mut_ptr().cast::<u64>();
        start..start.wrapping_add(self.java_stack.len() / size_of::<u64>() - RED_ZONE_SLOTS)
    }

    /// Throws `StackOverflowError` if the native stack is nearly full. Every recursion in Rust that input can drive
    /// calls this at each level.
    #[inline]
    pub fn check_native_stack(&self) -> JResult<()> {
        let here = 0u8;
        if std::ptr::from_ref(&here).addr() < self.switching.native_limit.get() {
            return Err(throw::stack_overflow(self));
        }
        Ok(())
    }

    /// Visits this thread's frames from the top down, hidden ones included. While it carries a virtual thread, these
    /// are the frames of that one.
    #[inline]
    pub fn walk_frames(&self, mut visit: impl FnMut(Frame) -> ControlFlow<()>) {
        (self.vm().services.walk_frames)(self, &mut visit);
    }

    pub fn frames(&self) -> Vec<Frame> {
        let mut frames = Vec::new();
        self.walk_frames(|frame| {
            frames.push(frame);
            ControlFlow::Continue(())
        });
        frames
    }

    /// Makes `object`, a handle of the running thread `t`, the `java.lang.Thread` of this thread, and marks it alive.
    pub fn attach(&self, t: &Thread, object: Handle) {
        self.heap().set_anchored(self.object, t.raw(object));
        self.heap().set_anchored(self.current, t.raw(object));
        object.set(t, &t.known().thread_eetop, i64::from(self.id.0));
        self.set_status(status::RUNNABLE);
    }

    /// Tests and clears the interrupt status of the platform thread.
    pub fn take_interrupt(&self) -> bool {
        let was_set = self.is_interrupted();
        if was_set {
            self.heap().set(self.heap().anchored(self.object), self.known().thread_interrupted.get(), 0u8);
        }
        was_set
    }

    pub fn is_interrupted(&self) -> bool {
        let object = self.heap().anchored(self.object).non_null();
        object.is_some_and(|object| self.heap().get::<u8>(object, self.known().thread_interrupted.get()) != 0)
    }

    /// Writes `threadStatus`, which later releases keep in a holder object.
    pub fn set_status(&self, status: i32) {
        let (heap, known) = (self.heap(), self.known());
        let Some(object) = heap.anchored(self.object).non_null() else { return };
        if known.thread_status.exists() {
            heap.set(object, known.thread_status.get(), status);
        } else if let Some(holder) = heap.get::<Ref>(object, known.thread_holder.get()).non_null() {
            heap.set(holder, known.holder_status.get(), status);
        }
    }

    /// The name of the platform thread, for reports.
    pub fn name(&self) -> String {
        let object = self.heap().anchored(self.object).non_null();
        let name = object.and_then(|it| self.heap().get::<Ref>(it, self.known().thread_name.get()).non_null());
        name.map_or_else(String::new, |name| String::from_utf16_lossy(&crate::string::to_utf16(self.vm(), name)))
    }

    /// The objects that Rust code on this thread holds by handle.
    pub fn handle_roots(&self) -> Vec<Ref> {
        self.handles.borrow().clone()
    }
}

/// Values of `threadStatus`, made of the thread state flags of JVM TI.
pub mod status {
    use super::Wait;

    const ALIVE: i32 = 0x1;
    pub const TERMINATED: i32 = 0x2;
    pub const RUNNABLE: i32 = ALIVE | 0x4;

    pub(crate) fn while_waiting(wait: Wait, is_timed: bool) -> i32 {
        let waiting = ALIVE | 0x80 | if is_timed { 0x20 } else { 0x10 };
        match wait {
            Wait::Monitor => ALIVE | 0x400,
            Wait::Notification => waiting | 0x100,
            Wait::Park => waiting | 0x200,
            Wait::Sleep => waiting | 0x40,
            Wait::Initialization(_) | Wait::Definition | Wait::Io | Wait::Housekeeping => RUNNABLE,
        }
    }
}
