//! What is accepted, and why the rest is not.

use crate::world::{CHECKING, INFERENCE, run};

/// A method, its code, and how the verdict starts.
pub type Case = (&'static str, &'static str, &'static str);

const BAD_OPERAND: &str = "Bad type on operand stack";
const BAD_LOCAL: &str = "Bad local variable type";

/// Both verifiers agree on these. Inference ignores the frames.
#[rustfmt::skip]
pub const COMMON: &[Case] = &[
    ("m(JI)J", "lload_0, iload_2, lshl, lreturn", "ok"),
    ("m(JI)J", "iload_2, lload_0, lshl, lreturn", BAD_OPERAND),
    ("m(J)I", "iload_1, ireturn", BAD_LOCAL),
    ("m(J)J", "iconst_0, istore_1, lload_0, lreturn", BAD_LOCAL),
    ("m()V", "lconst_0, lstore_3, return", "Illegal local variable number"),
    ("m()V", "pop, return", "Operand stack underflow"),
    ("m()V", "lconst_0, dup2, iconst_0, return", "Operand stack overflow"),
    ("m()V", "lconst_0, iconst_0, dup_x2, pop, pop2, return", "ok"),
    ("m()V", "lconst_0, pop, return", BAD_OPERAND),
    ("m()V", "lconst_0, iconst_0, pop2, return", BAD_OPERAND),
    ("m()V", "iconst_0, lconst_0, dup_x2, return", BAD_OPERAND),
    ("m()V", "lconst_0, swap, return", BAD_OPERAND),
    ("m()I", "return", "Method expects a return value"),
    ("m()V", "iconst_0, ireturn", "Method does not expect a return value"),
    ("m(LA;)LB;", "aload_0, areturn", "Bad return type"),
    ("m([[LB;)[LA;", "aload_0, iconst_0, aaload, areturn", "ok"),
    ("m([[I)[Ljava/lang/Object;", "aload_0, areturn", "ok"),
    ("m([I)[Ljava/lang/Object;", "aload_0, areturn", "Bad return type"),
    ("m([I)Ljava/lang/Cloneable;", "aload_0, areturn", "ok"),
    ("m([LA;)LI;", "aload_0, areturn", "Bad return type"),
    ("m([Z)I", "aload_0, iconst_0, baload, ireturn", "ok"),
    ("m([S)I", "aload_0, iconst_0, caload, ireturn", BAD_OPERAND),
    ("m([I)V", "aload_0, iconst_0, aaload, return", BAD_OPERAND),
    ("m(LA;)I", "aload_0, arraylength, ireturn", BAD_OPERAND),
    ("m(LA;)V", "aload_0, athrow", BAD_OPERAND),
    ("m()V", "iconst_0, newarray 3, return", "Illegal primitive array type"),
    ("m()V", "new [I, return", "Illegal new instruction"),
    ("m()V", "getstatic 0 1, return", "Illegal type at constant pool entry"),
    ("m()V", "goto 0 9", "Illegal target of jump"),
    ("m()V", "iconst_0, lookupswitch 0 0  0 0 0 27  0 0 0 2  0 0 0 1 0 0 0 27  0 0 0 1 0 0 0 27, frame, return", "Keys of"),
    ("m()LA;", "new A, dup, astore_0, invokespecial A <init> ()V, aload_0, areturn", "ok"),
    ("m()LA;", "new A, areturn", "Bad return type"),
    ("m()V", "new B, invokespecial A <init> ()V, return", "Call to wrong <init> method"),
    ("m(LA;)V", "aload_0, invokespecial A <init> ()V, return", "Bad operand type when invoking <init>"),
    ("m()V", "new A, invokevirtual A <init> ()V, return", "Illegal call to internal method"),
    ("<init>()V", "aload_0, iconst_0, putfield T own I, aload_0, invokespecial p/Base <init> ()V, return", "ok"),
    ("<init>()V", "aload_0, iconst_0, putfield T open I, return", BAD_OPERAND),
    ("<init>()V", "aconst_null, astore_0, return", "Constructor must call super()"),
    ("<init>()V", "aload_0, invokespecial java/lang/Object <init> ()V, return", "Call to wrong <init> method"),
    ("own()V", "aload_0, invokespecial A f ()V, return", "Bad invokespecial instruction"),
    ("own(Lp/Base;)V", "aload_1, invokespecial p/Base f ()V, return", BAD_OPERAND),
    ("m(LT;)I", "aload_0, getfield p/Base guarded I, ireturn", "ok"),
    ("m(Lp/Base;)I", "aload_0, getfield p/Base open I, ireturn", "ok"),
    ("m(Lp/Base;)I", "aload_0, getfield p/Base guarded I, ireturn", "Bad access to protected"),
    ("m()V", "new p/Base, invokespecial p/Base <init> ()V, return", "Bad access to protected"),
    ("m([I)V", "aload_0, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return", "ok"),
    ("m(LA;)V", "aload_0, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return", "Bad access to protected"),
    ("m(LA;)V", "aload_0, lconst_0, invokeinterface I f (J)V, return", "ok"),
    ("m()V", "a:, return, b:, frame | A, return, catch a b b A", "Catch type is not a subclass of Throwable"),
    ("m(I)I", "a:, fconst_0, fstore_0, b:, iconst_0, ireturn, c:, frame I | E, iload_0, ireturn, catch a b c E", "ok"),
    ("m(LB;LC;)LA;", "aload_0, dup, ifnull a, pop, aload_1, a:, frame | A, areturn", "ok"),
    ("m()V", "a:, sipush 0, b:, nop, c:, return, catch a b c any", "format: Illegal exception table"),
];

#[rustfmt::skip]
pub const STACK_MAPS: &[Case] = &[
    ("m()V", "goto a, a:, return", "Expecting a stackmap frame at branch target 3"),
    ("m()V", "return, return", "Expecting a stack map frame"),
    ("m()V", "nop", "Control flow falls through code end"),
    ("m(I)V", "nop, frame F, return", "Inconsistent stackmap frames at offset 1, in local 0"),
    ("m()V", "iconst_0, frame, return", "Inconsistent stackmap frames"),
    ("m()V", "iconst_0, frame | top, pop, return", BAD_OPERAND),
    ("m()V", "return, frame J J I, return", "format: StackMapTable"),
    ("m()V", "return, frame new@0, return", "format: StackMapTable"),
    ("m()V", "sipush 0, frame, nop, return", "StackMapTable error: bad offset"),
    ("m()V", "jsr a, a:, frame | top, return", "Subroutines have no stack maps"),
    ("m(I)V", "a:, fconst_0, fstore_0, return, b:, frame I | E, return, catch a b b E", "Inconsistent stackmap frames at exc"),
    ("<init>()V", "nop, frame, return", "Inconsistent stackmap frames at offset 1: this is not initialized"),
    ("<init>()V", "a:, aload_0, invokespecial p/Base <init> ()V, b:, return, c:, frame | E, return, catch a b c E", "Inconsistent"),
    ("m()V", "new A, frame | new@0, invokespecial A <init> ()V, return", "ok"),
];

#[rustfmt::skip]
pub const INFERRED: &[Case] = &[
    ("m()V", "return, pop", "ok"),
    ("m()V", "return, iload 9", "Illegal local variable number"),
    ("m()V", "nop", "Falling off the end"),
    ("m()V", "a:, iconst_0, goto a", "Inconsistent stack height"),
    ("m(I)V", "iconst_0, iload_0, ifeq a, pop, fconst_0, a:, return", "Mismatched stack types"),
    ("m(I)V", "a:, iload_0, pop, fconst_0, fstore_0, goto a", BAD_LOCAL),
    ("m(LB;LC;)LB;", "aload_0, dup, ifnull a, pop, aload_1, a:, areturn", "Bad return type"),
    ("m([LB;[LC;)[LA;", "aload_0, dup, ifnull a, pop, aload_1, a:, areturn", "ok"),
    ("m([I[F)I", "aload_0, dup, ifnull a, pop, aload_1, a:, arraylength, ireturn", BAD_OPERAND),
    ("m(I)I", "a:, fconst_0, fstore_0, return, b:, iload_0, ireturn, catch a b b E", "Method expects"),
    ("m(I)F", "jsr s, iload_0, i2f, fstore_0, jsr s, fload_0, freturn, s:, astore_1, ret 1", "ok"),
    ("m(I)I", "jsr s, iload_0, ireturn, s:, astore_1, fconst_0, fstore_0, ret 1", BAD_LOCAL),
    ("m(I)I", "jsr s, iload_0, ireturn, s:, astore_1, jsr t, ret 1, t:, astore_2, fconst_0, fstore_0, ret 2", BAD_LOCAL),
    ("m(J)J", "jsr s, lload_0, lreturn, s:, astore_1, ret 1", BAD_LOCAL),
    ("m()V", "jsr s, return, s:, astore_0, jsr t, pop, t:, astore_1, ret 0", "ok"),
    ("m()V", "s:, jsr t, return, t:, astore_0, jsr t, ret 0", "Recursive call to jsr entry"),
    ("m()V", "jsr s, ret 0, s:, astore_0, ret 0", "Illegal return from subroutine"),
    ("m(I)V", "jsr s, return, s:, astore_1, iload_0, ifeq a, ret 1, a:, ret 1", "Multiple returns to single jsr"),
    ("m()V", "jsr s, return, s:, astore_0, aload_0, return", BAD_LOCAL),
    ("m(I)V", "ret 0", BAD_LOCAL),
    ("m()V", "new A, astore_0, jsr s, aload_0, return, s:, astore_1, ret 1", BAD_LOCAL),
];

fn check(major: u16, cases: &[Case]) {
    for (method, source, expected) in cases {
        let (verdict, _) = run(major, method, source);
        assert!(
            verdict.starts_with(expected),
            "version {major}, {method}: {source}\nexpected {expected}\ngot {verdict}"
        );
    }
}

#[test]
fn type_checking() {
    check(CHECKING, COMMON);
    check(CHECKING, STACK_MAPS);
}

#[test]
fn type_inference() {
    check(INFERENCE, COMMON);
    check(INFERENCE, INFERRED);
}

#[test]
fn version_50_falls_back_to_inference() {
    check(50, INFERRED);
    check(50, &[("m(I)V", "nop, frame F, return", "ok")]);
    check(51, &[("m(I)V", "nop, frame F, return", "Inconsistent")]);
}

#[test]
fn class_constants_need_version_49() {
    check(49, &[("m()V", "ldc_w T, return", "ok")]);
    check(48, &[("m()V", "ldc_w T, return", "#2 is not a loadable constant")]);
}

#[test]
fn a_rejection_names_the_place_and_the_types() {
    let expected = "Bad type on operand stack\nException Details:\n  Location:\n    T.m([[I)V @1: invokevirtual\n  \
                    Reason:\n    Type '[[I' is not assignable to 'A'";
    assert_eq!(run(CHECKING, "m([[I)V", "aload_0, invokevirtual A f ()V, return").0, expected);
}
