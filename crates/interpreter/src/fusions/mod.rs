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

/// The opcode for the longest run that `opcodes` start with.
pub fn longest(opcodes: &[Opcode]) -> Opcode {
    let mut run = [END; MAX_LENGTH];
    let length = opcodes.len().min(MAX_LENGTH);
    run[..length].copy_from_slice(&opcodes[..length]);
    for length in (2..=length).rev() {
        if let Ok(number) = RUNS.binary_search(&run) {
            return Opcode((SINGLE_COUNT + number) as u16);
        }
        run[length - 1] = END;
    }
    opcodes[0]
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
