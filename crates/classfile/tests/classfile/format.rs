//! The verdicts of format checking.

use demitasse_classfile::build::{ClassBuilder, CodeBuilder, words};
use demitasse_classfile::{AccessFlags, Constant, CpIndex, FormatErrorKind, FormatOptions, check_format, opcode};

use crate::OPTIONS;

const PLAIN: AccessFlags = AccessFlags::empty();

fn class(major: u16, flags: AccessFlags, edit: impl FnOnce(&mut ClassBuilder)) -> Vec<u8> {
    let mut class = ClassBuilder::new(major, flags, "T", "java/lang/Object");
    edit(&mut class);
    class.finish().unwrap()
}

#[track_caller]
fn accepts(major: u16, edit: impl FnOnce(&mut ClassBuilder)) {
    assert_eq!(check_format(&class(major, PLAIN, edit), OPTIONS), Ok(()));
}

#[track_caller]
fn refuses(major: u16, reason: &str, edit: impl FnOnce(&mut ClassBuilder)) {
    let error = check_format(&class(major, PLAIN, edit), OPTIONS).unwrap_err();
    assert!(error.kind == FormatErrorKind::ClassFormat && error.message.contains(reason), "{error:?}");
}

fn returning(max_locals: u16) -> CodeBuilder {
    let mut code = CodeBuilder::new(0, max_locals);
    code.op(opcode::RETURN);
    code
}

#[test]
fn versions() {
    let verdict = |major, minor: u16, preview_enabled| {
        let mut bytes = class(major, PLAIN, |_| {});
        bytes[4..6].copy_from_slice(&minor.to_be_bytes());
        check_format(&bytes, FormatOptions { preview_enabled, ..OPTIONS }).map_err(|error| error.kind)
    };
    for (major, minor, preview) in [(45, 0, false), (55, 7, false), (61, 0, false), (61, 0xffff, true)] {
        assert_eq!(verdict(major, minor, preview), Ok(()));
    }
    for (major, minor, preview) in
        [(44, 0, true), (62, 0, true), (56, 1, true), (60, 0xffff, true), (61, 0xffff, false)]
    {
        assert_eq!(verdict(major, minor, preview), Err(FormatErrorKind::UnsupportedClassVersion));
    }
}

#[test]
fn class_flags() {
    let verdict = |major, flags| check_format(&class(major, flags, |_| {}), OPTIONS).map_err(|error| error.kind);
    assert_eq!(verdict(53, AccessFlags::MODULE), Err(FormatErrorKind::NoClassDefFound));
    assert_eq!(verdict(52, AccessFlags::MODULE), Ok(()));
    assert_eq!(verdict(49, AccessFlags::INTERFACE), Ok(()));
    assert_eq!(verdict(50, AccessFlags::INTERFACE), Err(FormatErrorKind::ClassFormat));
}

#[test]
fn members() {
    refuses(61, "illegal modifiers", |c| _ = c.field(AccessFlags::FINAL | AccessFlags::VOLATILE, "f", "I"));
    refuses(61, "Illegal field signature", |c| _ = c.field(PLAIN, "f", "II"));
    refuses(61, "duplicate", |c| _ = c.field(PLAIN, "f", "I").field(PLAIN, "f", "I"));
    refuses(61, "Duplicate interface", |c| _ = c.interface("I").interface("I"));
    refuses(61, "Absent Code", |c| _ = c.method_with(PLAIN, "m", "()V", &[]));
    refuses(61, "can't fit into locals", |c| _ = c.method(PLAIN, "m", "(J)V", returning(2)));
    refuses(61, "Too many arguments", |c| _ = c.method(PLAIN, "m", format!("({})V", "I".repeat(255)), returning(256)));
    refuses(51, "not static", |c| _ = c.method(PLAIN, "<clinit>", "()V", returning(1)));
    accepts(50, |c| _ = c.method(PLAIN, "<clinit>", "()V", returning(0)));
    accepts(49, |c| _ = c.field(PLAIN, "a-b", "I"));
    refuses(48, "Illegal field name", |c| _ = c.field(PLAIN, "a-b", "I"));
}

#[test]
fn unusual_names_are_valid_and_stay_distinct() {
    let long = "x".repeat(60_000);
    let names: [&[u8]; 5] = [b"\xed\xa0\x80", b"\xed\xa0\x81", b"<", b"\x011", long.as_bytes()];
    accepts(61, |c| names.iter().for_each(|name| _ = c.field(PLAIN, name, "La<b>;").field(PLAIN, name, "La<c>;")));
    refuses(61, "duplicate", |c| _ = c.field(PLAIN, names[0], "La<b>;").field(PLAIN, names[0], "La<b>;"));
    accepts(47, |c| _ = c.pool.utf8(b"\xc1\x81"));
    refuses(48, "Illegal UTF8", |c| _ = c.pool.utf8(b"\xc1\x81"));
}

#[test]
fn attributes_count_only_where_and_when_they_are_defined() {
    refuses(55, "NestHost", |c| _ = c.attribute("NestHost", &[1]));
    accepts(54, |c| _ = c.attribute("NestHost", &[1]));
    accepts(61, |c| _ = c.attribute("Code", &[1]).field_with(PLAIN, "f", "I", &[("ConstantValue", &[1])]));
    refuses(61, "Multiple SourceFile", |c| _ = c.attribute("SourceFile", &[0, 1]).attribute("SourceFile", &[0, 1]));
}

#[test]
fn annotations_are_not_looked_into() {
    let nested = [words([1, 1, 1, 1]), b"[\0\x01".repeat(1_000_000)].concat();
    accepts(61, |c| _ = c.attribute("RuntimeVisibleAnnotations", &nested));
}

#[test]
fn chains_and_cycles_of_constants_are_refused_without_recursion() {
    refuses(61, "Invalid constant pool index", |c| {
        (4..if cfg!(miri) { 60 } else { 60_000 }).for_each(|n| _ = c.pool.add(Constant::String(CpIndex(n))))
    });
    refuses(61, "Invalid constant pool index", |c| {
        c.pool.add(Constant::MethodType(CpIndex(6)));
        c.pool.add(Constant::NameAndType { name: CpIndex(1), descriptor: CpIndex(7) });
        c.pool.add(Constant::NameAndType { name: CpIndex(1), descriptor: CpIndex(6) });
    });
}
