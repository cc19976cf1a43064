//! A sampling profiler of Java methods, which writes folded stacks for flame graphs.
//!
//! A sample weighs as much as the processor time since the last one. So time in natives counts, towards the Java code
//! that runs next, and time in which every thread waits does not.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use runtime::Thread;
use rustix::time::{ClockId, clock_gettime};

use crate::text::Plain;

const PERIOD: Duration = Duration::from_millis(1);
/// A deeper stack loses its outermost frames.
const MAX_DEPTH: usize = 512;

pub struct Profile {
    /// Stacks are kept as text, and so keep no class alive.
    times: BTreeMap<String, Duration>,
    next_sample: Instant,
    /// The processor time that samples account for.
    charged: Duration,
}

fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// A name that can neither end its line nor pass for two frames.
fn frame_text(name: impl Display) -> String {
    Plain(name).to_string().replace(';', "\\u003b")
}

/// The name of the thread, and then its visible methods from the outermost in.
fn folded_stack(t: &Thread) -> String {
    let mut names = Vec::new();
    t.walk_frames(|frame| {
        if names.len() == MAX_DEPTH {
            names.push("[deeper]".into());
            return ControlFlow::Break(());
        }
        if !frame.method.is_hidden() {
            names.push(frame_text(format_args!("{}.{}", frame.method.holder, frame.method.name)));
        }
        ControlFlow::Continue(())
    });
    names.push(frame_text(format_args!("[{}]", t.name())));
    names.reverse();
    names.join(";")
}

impl Profile {
    pub fn start() -> Self {
        Self { times: BTreeMap::new(), next_sample: Instant::now() + PERIOD, charged: processor_time() }
    }

    pub fn sample_if_due(&mut self, t: &Thread) {
        if Instant::now() >= self.next_sample {
            let time = processor_time().saturating_sub(self.charged);
            *self.times.entry(folded_stack(t)).or_default() += time;
            // Both leave out the time that sampling took.
            (self.next_sample, self.charged) = (Instant::now() + PERIOD, processor_time());
        }
    }

    /// Charges a collection to the stack that needed it. `duration` is by the wall clock, and so may be too long.
    pub fn add_collection(&mut self, t: &Thread, duration: Duration) {
        let time = duration.min(processor_time().saturating_sub(self.charged));
        *self.times.entry(folded_stack(t) + ";[collector]").or_default() += time;
        self.charged += time;
    }

    /// One line for each stack, which ends in its microseconds.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.times.iter().try_for_each(|(stack, time)| writeln!(out, "{stack} {}", time.as_micros()))
    }
}
