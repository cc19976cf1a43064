//! What happens each time that the fuel runs out: sampling for hot methods, and switching threads.
//!
//! Fuel counts calls and taken branches, not time, so a program without clocks or input runs the same way each time.

use std::cell::RefCell;
use std::rc::Rc;

use runtime::options::Optimize;
use runtime::{JResult, Thread, Vm, scheduler};

use crate::code::{Code, Pause};
use crate::core::Core;
use crate::stack::{Activation, Caller};
use crate::{translate, unwind};

/// The mean fuel for one tick. It varies, so that samples do not fall in step with a loop.
const FUEL: u32 = 512;
const EAGER_FUEL: u32 = 8;
const TICKS_PER_TIME_SLICE: u32 = 64;
/// A method is translated again after this many samples, and after twice as many for each time before.
const HOT_SAMPLES: u16 = 8;
/// A program that ends within these few milliseconds would not win back the time of optimizing.
const UNSAMPLED_TICKS: u32 = 1024;
/// An arena frees nothing singly, so a method gets this many optimized translations at most.
const MAX_GENERATION: u8 = 8;

type Hook = Rc<dyn Fn(&Thread, u32) -> JResult<()>>;

#[derive(Default)]
struct Hooks(RefCell<Vec<Hook>>);

/// Has `hook` called with the number of steps (calls and taken branches) since its last call, every few hundred steps,
/// on whichever thread is running. What it throws is thrown at that point of the program.
pub fn on_tick(vm: &Vm, hook: impl Fn(&Thread, u32) -> JResult<()> + 'static) {
    vm.extension::<Hooks>().0.borrow_mut().push(Rc::new(hook));
    Core::of_vm(vm).has_tick_hooks.set(true);
}

#[inline(never)]
pub fn tick(core: &Core, target: Activation) -> Activation {
    let (t, code) = (core.thread(), target.fp.code());
    let index = code.index(target.ip);
    let Ok(place) = code.pauses.binary_search_by_key(&index, |pause| pause.at) else {
        // Not a place to stop at. Every loop and every call has one, so try again at the next jump.
        core.fuel.set(0);
        return target;
    };
    let pause = code.pauses[place];
    let mut here = Activation { ip: code.ip(pause.jump), ..target };

    let ticks = core.ticks.get().wrapping_add(1);
    core.ticks.set(ticks);
    let optimize = t.vm().options.optimize;
    let mean = if optimize == Optimize::Eagerly { EAGER_FUEL } else { FUEL };
    core.fuel.set((mean / 2 + (ticks.wrapping_mul(0x9e37_79b9) >> 16) % mean) as i32);

    if optimize == Optimize::Eagerly || optimize == Optimize::WhenHot && ticks > UNSAMPLED_TICKS {
        sample(t.vm(), code);
        match (pause.root_loop, target.caller()) {
            (Some(_), _) => here = continue_in_latest_code(here, pause),
            // The caller can save this call by inlining it.
            (None, Caller::Java(caller)) if index == 0 => sample(t.vm(), caller.fp.code()),
            _ => {}
        }
    }
    here.save(t);
    if ticks.is_multiple_of(TICKS_PER_TIME_SLICE) {
        scheduler::yield_now(t);
    }
    let outcome = if core.has_tick_hooks.get() { run_hooks(t, mean) } else { Ok(()) };
    let next = match outcome {
        Ok(()) => Activation { ip: here.ip.target(), ..here },
        Err(thrown) => t.scope(|| unwind::find_handler(t, thrown)),
    };
    core.run_as(t);
    next
}

#[cold]
fn run_hooks(t: &Thread, steps: u32) -> JResult<()> {
    let hooks = t.vm().extension::<Hooks>().0.borrow().clone();
    hooks.iter().try_for_each(|hook| t.scope(|| hook(t, steps)))
}

/// Counts a sample, and translates the method again if it is hot and there is something new to use.
fn sample(vm: &Vm, running: &Code) {
    let latest = Code::of(running.method).expect("a running method has been translated");
    // Old code that is still running may be the one that has learnt something.
    if running.generation > 0 && running.is_outdated.replace(false) {
        latest.is_outdated.set(true);
    }
    if latest.generation > 0 && !latest.is_outdated.get() || latest.generation == MAX_GENERATION {
        return;
    }
    latest.samples.set(latest.samples.get() + 1);
    let is_eager = vm.options.optimize == Optimize::Eagerly;
    if is_eager || latest.samples.get() >= HOT_SAMPLES << latest.generation {
        latest.samples.set(0);
        translate::again(vm, latest);
    }
}

/// Moves a frame that is at the top of a loop to the same place in the method's latest code.
fn continue_in_latest_code(here: Activation, pause: Pause) -> Activation {
    let latest = Code::of(here.fp.code().method).filter(|&latest| !std::ptr::eq(latest, here.fp.code()));
    let Some(latest) = latest else { return here };
    let Some(same) = latest.pauses.iter().find(|other| other.root_loop == pause.root_loop) else { return here };
    here.fp.link(latest.ip(0), here.fp.return_address());
    Activation { ip: latest.ip(same.jump), ..here }
}
