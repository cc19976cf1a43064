//! A running VM as its host sees it: the crates wired together, and a main thread that does the host's work.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::{Rc, Weak};

use runtime::scheduler::{self, Stop};
use runtime::{Options, Services, Thread, ThreadId, Wait};

use crate::jdk::Jdk;
use crate::{Config, Error, boot, error, image, memory, source};

const SERVICES: Services = Services {
    run: interpreter::run,
    walk_frames: interpreter::walk_frames,
    stack_roots: interpreter::stack_roots,
    boot_class: initializer::boot_class,
    initialize: initializer::initialize,
    select: linker::select,
    unload: |vm, dead| {
        interpreter::forget(vm, dead);
        natives::registered::forget(vm, dead);
        loader::unload(vm, dead);
    },
    find_native: source::find_native,
    call_native: source::call_native,
};

/// The exit code of a VM in which something has panicked: `EX_SOFTWARE` of `sysexits.h`.
pub const PANICKED: i32 = 70;

type Job = Box<dyn FnOnce(&Thread)>;

thread_local! {
    /// The VMs that this OS thread is running. There are several if a native function of one has called another.
    static RUNNING: RefCell<Vec<Weak<runtime::Vm>>> = const { RefCell::new(Vec::new()) };
}

/// A Java virtual machine. Its threads run on the OS thread that made it, and only while the host is in a call to it.
pub struct Vm {
    pub(crate) runtime: Rc<runtime::Vm>,
    pub(crate) main_thread: ThreadId,
    next_job: Rc<Cell<Option<Job>>>,
}

impl Vm {
    /// Finds the JDK and starts its class library.
    pub fn new(config: Config) -> Result<Self, Error> {
        let jdk = Jdk::find(config.java_home.as_deref())?;
        Self::start(config, &jdk)
    }

    pub(crate) fn start(config: Config, jdk: &Jdk) -> Result<Self, Error> {
        let may_use_image = !config.disable_caches;
        let options = config.into_options(jdk);
        if may_use_image && let Some(vm) = image::start(&options)? {
            return Ok(vm);
        }
        let vm = Self::empty(options, |_| Ok(()))?;
        vm.enter(boot::boot)??;
        Ok(vm)
    }

    /// A VM with a main thread and no classes, but for those that `prepare` gives it.
    pub(crate) fn empty(
        options: Options,
        prepare: impl FnOnce(&mut runtime::Vm) -> io::Result<()>,
    ) -> Result<Self, Error> {
        let (heap_bytes, stack_bytes) = (options.max_heap_bytes, options.stack_bytes);
        let reserving = || format!("reserve a heap of {} MiB{}", heap_bytes >> 20, memory::address_space_note());
        let mut runtime = runtime::Vm::new(options, SERVICES).map_err(|cause| Error::Host(reserving(), cause))?;
        prepare(Rc::get_mut(&mut runtime).expect("the VM is new"))
            .map_err(|cause| Error::Host("map the boot image".into(), cause))?;
        let next_job = Rc::<Cell<Option<Job>>>::default();
        let jobs = next_job.clone();
        let serve = move |t: &Thread| {
            loop {
                match jobs.take() {
                    Some(job) => t.scope(|| job(t)),
                    None => scheduler::block(t, Wait::Housekeeping, None),
                }
            }
        };
        let main_thread = scheduler::spawn(&runtime, stack_bytes, serve)
            .map_err(|cause| Error::Host(format!("reserve a stack of {} KiB", stack_bytes >> 10), cause))?
            .id;
        Ok(Self { runtime, main_thread, next_job })
    }

    /// Starts to explain what the VM does from here on, and to report deadlocks.
    pub fn diagnose(&self, diagnostics: explain::Diagnostics) -> Result<Rc<explain::Session>, Error> {
        if diagnostics.seed.is_some() {
            interpreter::on_tick(&self.runtime, |t, _| {
                scheduler::switch_point(t);
                Ok(())
            });
        }
        let is_profiling = diagnostics.profile.is_some();
        let session = self.enter(move |t| explain::Session::start(t, &diagnostics))?;
        let session = session.map_err(|cause| Error::Host("write".into(), cause))?;
        if is_profiling {
            let session = session.clone();
            interpreter::on_tick(&self.runtime, move |t, _| {
                session.tick(t);
                Ok(())
            });
        }
        Ok(session)
    }

    /// Runs `job` on the main thread, and the other threads beside it until it returns.
    pub(crate) fn enter<R: 'static>(&self, job: impl FnOnce(&Thread) -> R + 'static) -> Result<R, Error> {
        let running = Running::new(&self.runtime)?;
        let result = Rc::new(RefCell::new(None));
        let outlet = result.clone();
        self.next_job.set(Some(Box::new(move |t| drop(outlet.replace(Some(job(t)))))));
        self.runtime.scheduler.wake(self.main_thread);
        // A VM that has ended never takes the job.
        running.until(|| result.borrow().is_some()).inspect_err(|_| self.next_job.set(None))?;
        Ok(result.take().expect("the job is done"))
    }

    pub(crate) fn run_until(&self, is_done: impl FnMut() -> bool) -> Result<(), Error> {
        Running::new(&self.runtime)?.until(is_done)
    }

    pub(crate) fn downgrade(&self) -> WeakVm {
        WeakVm { runtime: Rc::downgrade(&self.runtime), main_thread: self.main_thread, next_job: self.next_job.clone() }
    }
}

pub(crate) struct WeakVm {
    pub runtime: Weak<runtime::Vm>,
    main_thread: ThreadId,
    next_job: Rc<Cell<Option<Job>>>,
}

impl WeakVm {
    pub fn upgrade(&self) -> Option<Vm> {
        Some(Vm { runtime: self.runtime.upgrade()?, main_thread: self.main_thread, next_job: self.next_job.clone() })
    }

    /// Whether the caller is on the stack of one of this VM's threads.
    pub fn is_innermost(&self) -> bool {
        RUNNING.try_with(|all| all.borrow().last().is_some_and(|vm| vm.ptr_eq(&self.runtime))).unwrap_or(false)
    }
}

/// A VM's place in [`RUNNING`].
struct Running<'a> {
    vm: &'a runtime::Vm,
    has_returned: bool,
}

impl<'a> Running<'a> {
    fn new(vm: &'a Rc<runtime::Vm>) -> Result<Self, Error> {
        let (weak, refusal) = (Rc::downgrade(vm), |reason: &str| Error::Misuse(reason.into()));
        let add = |all: &RefCell<Vec<Weak<_>>>| {
            if all.borrow().iter().any(|other| other.ptr_eq(&weak)) {
                return Err(refusal("while a VM runs, only its own native functions can call it"));
            }
            all.borrow_mut().push(weak);
            Ok(Self { vm, has_returned: false })
        };
        RUNNING.try_with(add).unwrap_or_else(|_| Err(refusal("the VM's OS thread is ending")))
    }

    fn until(mut self, is_done: impl FnMut() -> bool) -> Result<(), Error> {
        let stop = scheduler::run(self.vm, is_done);
        self.has_returned = true;
        match stop {
            Stop::Done => Ok(()),
            Stop::Halted(code) => Err(Error::Exited(code)),
            Stop::Stuck => Err(Error::Stuck),
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(Vec::pop);
        if !self.has_returned {
            // A panic has torn through Java frames, so the VM must not run again.
            self.vm.scheduler.stop(PANICKED);
        }
    }
}

/// The name and frames of the Java thread that this OS thread is running, if any. This is meant for panic hooks.
pub fn running_java_stack() -> Option<String> {
    let vm = RUNNING.try_with(|all| all.borrow().last()?.upgrade()).ok()??;
    let thread = vm.scheduler.threads().into_iter().find(|thread| thread.is_running())?;
    let name = if vm.known.thread.if_loaded().is_some() { thread.name() } else { String::new() };
    Some(format!("Java thread {name:?}") + &thread.frames().into_iter().map(error::frame_line).collect::<String>())
}
