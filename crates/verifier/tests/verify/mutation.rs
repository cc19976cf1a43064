//! Seeded mutants of the methods in `rules`.

use bumpalo::Bump;
use classfile::build::CodeBuilder;
use classfile::{ClassFile, Instruction, check_format, decode};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::rules::{COMMON, Case, INFERRED, STACK_MAPS};
use crate::world::{CHECKING, INFERENCE, OPTIONS, World, subject};

fn sound_cases() -> Vec<Case> {
    [COMMON, STACK_MAPS, INFERRED].concat().into_iter().filter(|case| case.2 == "ok").collect()
}

/// Follows every path of a verified method, checking by other means what an interpreter relies on.
fn assert_depths_agree(class: &ClassFile) {
    for code in class.methods().filter_map(|method| method.code()) {
        let mut depths = vec![None; code.bytecode.len()];
        let mut pending = vec![(0, 0usize)];
        while let Some((bci, depth)) = pending.pop() {
            if let Some(known) = depths[bci].replace(depth) {
                assert_eq!(known, depth);
                continue;
            }
            assert!(depth <= code.max_stack.into());
            let (instruction, next) = decode(code.bytecode, bci).unwrap();
            if let Instruction::Load(kind, slot) | Instruction::Store(kind, slot) = instruction {
                assert!(usize::from(slot) + kind.slots() <= code.max_locals.into());
            }
            let (pops, pushes) = instruction.stack_words(class.pool());
            let after = depth.checked_sub(pops).unwrap() + pushes;
            pending
                .extend(instruction.targets().chain(instruction.falls_through().then_some(next)).map(|to| (to, after)));
            let covering = code.handlers().filter(|entry| (entry.start..entry.end).contains(&(bci as u16)));
            pending.extend(covering.map(|entry| (entry.handler.into(), 1)));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_accepted_mutant_keeps_its_stack_and_locals_in_bounds(
        (method, source, _) in select(sound_cases()),
        major in select(vec![INFERENCE, 50, CHECKING]),
        edits in prop::collection::vec((any::<Index>(), 0..=201u8), 1..3),
    ) {
        let mut bytes = subject(major, method, CodeBuilder::new(4, 4), source);
        // The method is near the end of the file.
        for (place, value) in edits {
            let at = bytes.len() - 1 - place.index(40);
            bytes[at] = value;
        }
        let arena = Bump::new();
        if check_format(&bytes, OPTIONS).is_ok() && World::new(&bytes, &arena).verdict() == "ok" {
            assert_depths_agree(&ClassFile::index(&bytes, &arena).unwrap());
        }
    }
}
