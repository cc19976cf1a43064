//! Class files at the limits of the format, which must run, or be refused by name, in bounded time and memory.

use std::fs;

use anyhow::Result;
use classfile::build::{ClassBuilder, CodeBuilder, words};
use classfile::opcode::*;
use classfile::{AccessFlags, Constant, InvokeKind, Kind, MemberKind, ReferenceKind};
use demitasse_tests::{Jdk, Launch, Program};

/// Calls `Subject.run` often enough to have it optimized, and prints the result.
const DRIVER: &str = r#"
public class Driver {
    public static void main(String[] args) throws Exception {
        var loader = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(".").toURI().toURL()});
        try {
            var run = loader.loadClass("Subject").getMethod("run", int.class);
            for (int i = 0; i < 50; i++) run.invoke(null, i);
            System.out.println(run.invoke(null, 1));
            run.getDeclaringClass().getAnnotations();
        } catch (java.lang.reflect.InvocationTargetException e) {
            System.out.println(e.getCause());
        } catch (Error e) {
            System.out.println(e);
        }
    }
}"#;

/// Such a class needs no stack maps.
const INFERRED: u16 = 49;

fn subject(major: u16) -> ClassBuilder {
    ClassBuilder::new(major, AccessFlags::PUBLIC | AccessFlags::SUPER, "Subject", "java/lang/Object")
}

fn check(mut class: ClassBuilder, run: CodeBuilder, expected: &str) -> Result<()> {
    class.method(AccessFlags::PUBLIC | AccessFlags::STATIC, "run", "(I)I", run);
    let (jdk, folder) = (Jdk::first()?, tempfile::tempdir()?);
    fs::write(folder.path().join("Subject.class"), class.finish()?)?;
    let driver = Program::new("Driver", DRIVER)?.compile(&jdk)?;
    let vm = Launch::limited_vm(&jdk, &[&format!("--as={}", 1 << 30)]);
    let vm = vm.args(["-Xmx64m", "-XX:+OptimizeEagerly"]).args(driver.arguments).current_dir(&folder);
    vm.run()?.check_transcript(&format!("{expected}\n"))
}

fn too_large(reason: &str) -> String {
    format!("java.lang.LinkageError: Method 'int Subject.run(int)' is too large for this VM: it {reason}")
}

#[test]
fn the_longest_method() -> Result<()> {
    let mut code = CodeBuilder::new(1, 1);
    code.raw(&[IINC, 0, 1].repeat(21_844)).raw(&[NOP, ILOAD_0, IRETURN]);
    check(subject(61), code, "21845")
}

#[test]
fn a_branch_every_few_bytes() -> Result<()> {
    let mut code = CodeBuilder::new(1, 1);
    code.raw(&[ILOAD_0, IFEQ, 0, 6, IINC, 0, 1].repeat(9000)).raw(&[ILOAD_0, IRETURN]);
    check(subject(INFERRED), code, "9001")
}

#[test]
fn the_most_locals() -> Result<()> {
    let mut code = CodeBuilder::new(1, u16::MAX);
    code.op(ILOAD_0).store(Kind::Int, u16::MAX - 1).load(Kind::Int, u16::MAX - 1).op(IRETURN);
    check(subject(61), code, "1")
}

#[test]
fn the_deepest_operand_stack() -> Result<()> {
    let mut code = CodeBuilder::new(u16::MAX, 1);
    code.raw(&[ILOAD_0].repeat(32_000)).raw(&[IADD].repeat(31_999)).op(IRETURN);
    check(subject(61), code, "32000")
}

#[test]
fn a_frame_of_more_slots_than_an_op_can_name_is_refused() -> Result<()> {
    let mut code = CodeBuilder::new(u16::MAX, 1);
    code.raw(&[ILOAD_0].repeat(65_534)).op(IRETURN);
    check(subject(61), code, &too_large("needs more than 65,000 locals and operands at once"))
}

#[test]
fn the_most_constants() -> Result<()> {
    let mut class = subject(61);
    let last = (0..65_520).map(|value| class.pool.add(Constant::Integer(value))).max_by_key(|index| index.0);
    let mut code = CodeBuilder::new(1, 1);
    code.op_with(LDC_W, last.expect("there are constants")).op(IRETURN);
    check(class, code, "65519")
}

#[test]
fn the_most_members() -> Result<()> {
    let mut class = subject(61);
    for name in (0..65_000).map(|number| format!("m{number}")) {
        class.field(AccessFlags::STATIC, &name, "I");
        class.method_with(AccessFlags::STATIC | AccessFlags::NATIVE, &name, "()V", &[]);
    }
    let mut code = CodeBuilder::new(1, 1);
    code.op_with(GETSTATIC, class.pool.member(MemberKind::Field, "Subject", "m64999", "I")).op(IRETURN);
    check(class, code, "0")
}

#[test]
fn thousands_of_nested_handlers() -> Result<()> {
    let (mut class, mut code) = (subject(INFERRED), CodeBuilder::new(2, 1));
    let [end, wrong, right] = [(); 3].map(|()| code.label());
    let first = code.label();
    code.bind(first);
    for _ in 0..2000 {
        let start = code.label();
        code.bind(start).raw(&[ILOAD_0, ICONST_1, IDIV, ISTORE_0]);
        code.handler(start, end, wrong, Some(class.pool.class("java/io/IOException")));
    }
    code.raw(&[ILOAD_0, ICONST_0, IDIV]).bind(end).op(IRETURN);
    code.bind(wrong).op(ATHROW).bind(right).int(42).op(IRETURN).handler(first, end, right, None);
    check(class, code, "42")
}

#[test]
fn deeply_nested_annotations() -> Result<()> {
    let mut class = subject(61);
    let [kind, element] = ["Ljava/lang/Deprecated;", "other"].map(|text| class.pool.utf8(text).0);
    let annotation = [words([1, kind, 1, element]), b"[\0\x01".repeat(1_000_000), b"[\0\0".to_vec()].concat();
    class.attribute("RuntimeVisibleAnnotations", &annotation);
    let mut code = CodeBuilder::new(1, 1);
    code.raw(&[ILOAD_0, IRETURN]);
    check(class, code, "1\njava.lang.StackOverflowError")
}

#[test]
fn deeply_nested_dynamic_constants() -> Result<()> {
    const CAST: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;";
    for (depth, expected) in [(100, "7"), (60_000, "java.lang.StackOverflowError")] {
        let mut class = subject(61);
        let reference =
            class.pool.member(MemberKind::Method, "java/lang/invoke/ConstantBootstraps", "explicitCast", CAST);
        let cast = class.pool.add(Constant::MethodHandle { kind: ReferenceKind::InvokeStatic, reference });
        let (name_and_type, seven) = (class.pool.name_and_type("_", "I"), class.pool.add(Constant::Integer(7)));
        let outermost = (0..depth).fold(seven, |inner, _| {
            let bootstrap = class.bootstrap_method(cast, &[inner]);
            class.pool.add(Constant::Dynamic { bootstrap, name_and_type })
        });
        let mut code = CodeBuilder::new(1, 1);
        code.op_with(LDC_W, outermost).op(IRETURN);
        check(class, code, expected)?;
    }
    Ok(())
}

#[test]
fn a_call_with_the_most_arguments() -> Result<()> {
    let (mut class, descriptor) = (subject(61), format!("({})I", "I".repeat(255)));
    let (mut last, mut code) = (CodeBuilder::new(1, 255), CodeBuilder::new(255, 1));
    last.load(Kind::Int, 254).op(IRETURN);
    class.method(AccessFlags::STATIC, "last", &descriptor, last);
    let callee = class.pool.member(MemberKind::Method, "Subject", "last", &descriptor);
    code.raw(&[ILOAD_0].repeat(254)).int(255).invoke(InvokeKind::Static, callee, &descriptor).op(IRETURN);
    check(class, code, "255")
}
