//! `--seed`: a thread schedule drawn from a number.

use runtime::Vm;

/// The chances that the running thread goes on at a switch point. Some faults need threads in lockstep, and others need
/// one thread to get far ahead, so the seed picks one of these first.
const PERSISTENCE: [f64; 4] = [0.0, 0.5, 0.9, 0.98];

pub fn choose(vm: &Vm, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let persistence = PERSISTENCE[random.usize(..PERSISTENCE.len())];
    // A thread that yields is the last to have become runnable.
    vm.scheduler
        .set_policy(Box::new(move |count| if random.f64() < persistence { count - 1 } else { random.usize(..count) }));
}
