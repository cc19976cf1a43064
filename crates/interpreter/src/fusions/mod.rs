//! Fused ops: runs of ops that share one handler, and so one dispatch.
//!
//! Fusing changes only the opcode of a run's first op. The others stay as they are, so a branch can land on any of them,
//! and each can leave for the slow path by itself. The handler is the ops' own handlers, inlined one after another.

use crate::exec::{Dispatch, Entry, Step, entry};
use crate::op::{Kind, Opcode, via};
use crate::table::{HasHandler, Numbered, SINGLE_COUNT};

pub const MAX_LENGTH: usize = 4;

/// The opcodes of a run, padded with [`END`].
type Run = [Opcode; MAX_LENGTH];
const END: Opcode = Opcode(0);

const fn run<const N: usize>(opcodes: [Opcode; N]) -> Run {
    let mut run = [END; MAX_LENGTH];
    run.split_at_mut(N).0.copy_from_slice(&opcodes);
    run
}

macro_rules! steps {
    () => { Dispatch };
    ($kind:ident $via:ident $($rest:ident)*) => {
        Step<<Numbered<{ Kind::$kind as u16 }> as HasHandler>::Handler, { via::$via }, steps!($($rest)*)>
    };
}

macro_rules! fusions {
    ($($($kind:ident $via:ident),+;)*) => {
        static RUNS: &[Run] = &[$(run([$(Opcode::new(Kind::$kind, via::$via)),+]),)*];
        pub const ENTRIES: &[Entry] = &[$(entry::<steps!($($kind $via)+)>,)*];
    };
}

include!("chosen.rs");

impl Opcode {
    /// The opcode of the first op alone.
    #[inline]
    pub fn unfused(self) -> Self {
        usize::from(self.0).checked_sub(SINGLE_COUNT).map_or(self, |number| RUNS[number][0])
    }
}

/// For each opcode, where the runs that start with it or a later one begin.
static FIRST_RUNS: [u16; SINGLE_COUNT + 1] = {
    let mut first = [0; SINGLE_COUNT + 1];
    let (mut opcode, mut number) = (0, 0);
    while opcode <= SINGLE_COUNT {
        while number < RUNS.len() && (RUNS[number][0].0 as usize) < opcode {
            number += 1;
        }
        first[opcode] = number as u16;
        opcode += 1;
    }
    first
};

/// The opcode for the longest run that `opcodes`, which are not fused, start with.
pub fn longest(opcodes: &[Opcode]) -> Opcode {
    let mut wanted = [END; MAX_LENGTH];
    wanted.iter_mut().zip(opcodes).for_each(|(wanted, &opcode)| *wanted = opcode);
    wanted[0] = Opcode::new(wanted[0].kind(), via::operand(wanted[0].via()));
    let [start, end] = [0, 1].map(|next| usize::from(FIRST_RUNS[usize::from(wanted[0].0) + next]));
    let start = start + RUNS[start..end].partition_point(|run| run[1] < wanted[1]);
    let candidates = (start..end).take_while(|&number| RUNS[number][1] == wanted[1]);
    // A run sorts after those that it extends.
    let fits = |&number: &usize| RUNS[number].iter().zip(wanted).all(|(&own, wanted)| own == wanted || own == END);
    candidates.filter(fits).last().map_or(wanted[0], |number| Opcode((SINGLE_COUNT + number) as u16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_run_is_found() {
        for run in RUNS {
            let opcodes: Vec<_> = run.iter().copied().take_while(|&opcode| opcode != END).collect();
            let fused = longest(&opcodes);
            assert_eq!(RUNS[usize::from(fused.0) - SINGLE_COUNT], *run, "the list must be sorted by opcode");
            assert_eq!(fused.unfused(), run[0]);
        }
    }
}
