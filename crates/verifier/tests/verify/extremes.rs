//! Methods at the limits of the format.

use classfile::build::{CodeBuilder, words};

use crate::world::{CHECKING, INFERENCE, judge, subject};

const TOO_COMPLEX: &str = "Class is too complex to verify";

fn verdict(major: u16, code: CodeBuilder, source: &str) -> String {
    judge(&subject(major, "m()V", code, source)).0
}

#[test]
fn the_longest_code_with_the_deepest_stack() {
    let source = "iconst_0,".repeat(65_534) + "return";
    for major in [INFERENCE, CHECKING] {
        assert_eq!(verdict(major, CodeBuilder::new(65_534, u16::MAX), &source), "ok");
    }
}

#[test]
fn many_handlers_over_long_code() {
    let source =
        format!("a:, {} return, b:, frame | E, athrow, {}", "nop,".repeat(60_000), "catch a b b E,".repeat(65_535));
    for major in [INFERENCE, CHECKING] {
        assert_eq!(verdict(major, CodeBuilder::new(1, 0), &source), "ok");
    }
}

#[test]
fn a_frame_at_every_instruction() {
    let source = "frame I, nop,".repeat(65_000);
    assert_eq!(verdict(CHECKING, CodeBuilder::new(1, u16::MAX), &format!("iconst_0, istore_0, {source} return")), "ok");
}

#[test]
fn huge_stack_maps_are_refused() {
    // One frame of 60,000 locals, then frames that each chop two and append one, and so cannot share them.
    let mut table = [words([2001]), vec![255], words([0, 60_000]), vec![0; 60_000], words([0])].concat();
    (0..1000).for_each(|_| table.extend([249, 0, 0, 252, 0, 0, 1]));
    let mut code = CodeBuilder::new(0, u16::MAX);
    code.attribute("StackMapTable", table);
    assert!(verdict(CHECKING, code, &"return,".repeat(2001)).starts_with(TOO_COMPLEX));
}

#[test]
fn huge_inferred_frames_are_refused() {
    let source = format!("iconst_0, wide 54 255 254, {} return", "goto 0 3,".repeat(20_000));
    assert!(verdict(INFERENCE, CodeBuilder::new(1, u16::MAX), &source).starts_with(TOO_COMPLEX));
}

#[test]
fn deeply_nested_subroutines() {
    let nested: String = (0..200).map(|n| format!("s{n}:, astore {n}, jsr s{}, ret {n},", n + 1)).collect();
    let source = format!("jsr s0, return, {nested} s200:, astore 200, ret 200");
    assert_eq!(verdict(INFERENCE, CodeBuilder::new(1, 201), &source), "ok");
}
