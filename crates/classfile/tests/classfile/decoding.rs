//! The bytecode decoder.

use demitasse_classfile::Instruction::*;
use demitasse_classfile::opcode::*;
use demitasse_classfile::{BasicType, Condition, DecodeError, Instructions, Kind, Operator, decode};
use proptest::prelude::*;

#[test]
fn forms_are_folded() {
    let cases: [(&[u8], _); 11] = [
        (&[ICONST_M1], Int(-1)),
        (&[BIPUSH, 0x80], Int(-128)),
        (&[DLOAD_2], Load(Kind::Double, 2)),
        (&[WIDE, ASTORE, 1, 0], Store(Kind::Reference, 256)),
        (&[WIDE, IINC, 0, 1, 0xff, 0xfe], Increment(1, -2)),
        (&[LUSHR], Arithmetic(Kind::Long, Operator::Ushr)),
        (&[FREM], Arithmetic(Kind::Float, Operator::Rem)),
        (&[D2L], Convert(Kind::Double, BasicType::Long)),
        (&[I2C], Convert(Kind::Int, BasicType::Char)),
        (&[IFNONNULL, 0, 0], IfNull(Condition::Ne, 0)),
        (&[NEWARRAY, 11], NewArray(BasicType::Long)),
    ];
    for (code, expected) in cases {
        assert_eq!(decode(code, 0), Ok((expected, code.len())));
    }
}

fn table_switch(words: &[i32]) -> Vec<u8> {
    [NOP, TABLESWITCH, 0, 0].into_iter().chain(words.iter().flat_map(|word| word.to_be_bytes())).collect()
}

#[test]
fn a_switch_has_absolute_targets() {
    let code = table_switch(&[-1, i32::MAX - 1, i32::MAX, 0, 4]);
    let Ok((Switch(switch), 24)) = decode(&code, 1) else { panic!("not a switch") };
    assert_eq!(switch.default(), 0);
    assert_eq!(switch.cases().collect::<Vec<_>>(), [(i32::MAX - 1, 1), (i32::MAX, 5)]);
}

#[test]
fn bad_instructions_are_errors() {
    assert_eq!(decode(&table_switch(&[0, i32::MIN, i32::MAX]), 1), Err(DecodeError::Truncated));
    assert_eq!(decode(&table_switch(&[0, 1, 0]), 1), Err(DecodeError::BadSwitch));
    assert_eq!(decode(&[GOTO, 0xff, 0xff], 0), Err(DecodeError::TargetOutsideCode));
    assert_eq!(decode(&[WIDE, NOP, 0, 0], 0), Err(DecodeError::BadWide(NOP)));
    assert_eq!(decode(&[202], 0), Err(DecodeError::UnknownOpcode(202)));
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn targets_lie_inside_any_code(code in prop::collection::vec(prop_oneof![Just(0), 0..=JSR_W], 0..64)) {
        for (_, instruction) in Instructions::new(&code).flatten() {
            prop_assert!(instruction.targets().all(|target| target < code.len()));
        }
    }
}
