//! Which classes verification loads, and in what order.

use bumpalo::Bump;
use classfile::build::CodeBuilder;

use crate::world::{CHECKING, INFERENCE, World, run, subject};

#[test]
fn assignment_loads_the_target_and_then_perhaps_the_source() {
    let cases: [(&str, &[&str]); 6] = [
        ("m(LGone;)LGone;", &[]),
        ("m(LGone;)Ljava/lang/Object;", &[]),
        ("m(LGone;)LI;", &["I"]),
        ("m(LB;)LA;", &["A", "B"]),
        ("m([LB;)[LA;", &["A", "B"]),
        ("m(LT;)Lp/Base;", &["p/Base"]),
    ];
    for major in [INFERENCE, CHECKING] {
        for (method, expected) in cases {
            let (verdict, loaded) = run(major, method, "aload_0, areturn");
            assert_eq!(verdict, "ok", "{method}");
            // `Object` is an indirect superclass of the subject, and inference loads those.
            let first: &[_] = if major == INFERENCE { &["java/lang/Object"] } else { &[] };
            assert_eq!(loaded, [first, expected].concat(), "{method}");
        }
    }
}

#[test]
fn a_class_that_does_not_load_ends_verification_without_fallback() {
    let (verdict, loaded) = run(50, "m(LGone;)LA;", "aload_0, areturn");
    assert_eq!(verdict, "missing Gone");
    assert_eq!(loaded, ["A", "Gone"]);
}

#[test]
fn catch_types_are_loaded_before_anything_in_the_code() {
    let (_, loaded) = run(CHECKING, "m(LB;)LA;", "a:, aload_0, areturn, b:, frame | E, athrow, catch a b b E");
    assert_eq!(loaded, ["java/lang/Throwable", "E", "A", "B"]);
}

#[test]
fn a_descriptor_cannot_name_a_hidden_class() {
    let bytes = subject(CHECKING, "m(LT;)I", CodeBuilder::new(1, 1), "aload_0, getfield T own I, ireturn");
    let arena = Bump::new();
    let mut world = World::new(&bytes, &arena);
    assert_eq!(world.verdict(), "ok");
    world.hidden = true;
    assert_eq!(world.verdict(), "missing T");
}
