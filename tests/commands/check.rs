//! `--check`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use classfile::build::{ClassBuilder, CodeBuilder};
use classfile::{AccessFlags, opcode};
use demitasse_tests::{Jdk, Launch, Outcome};
use zip::write::SimpleFileOptions;

const OBJECT: &str = "java/lang/Object";

/// A class whose static initializer has the given code.
fn class(name: &str, superclass: &str, initializer: &[u8]) -> Vec<u8> {
    let mut class = ClassBuilder::new(61, AccessFlags::SUPER, name, superclass);
    let mut code = CodeBuilder::new(1, 0);
    code.raw(initializer);
    class.method(AccessFlags::STATIC, "<clinit>", "()V", code);
    class.finish().unwrap()
}

/// Sound, but it throws if it is ever initialized.
fn sound(name: &str, superclass: &str) -> Vec<u8> {
    class(name, superclass, &[opcode::ACONST_NULL, opcode::ATHROW])
}

fn write_jar(path: &Path, entries: &[(&str, Vec<u8>)]) -> Result<()> {
    let mut jar = zip::ZipWriter::new(File::create(path)?);
    for (name, bytes) in entries {
        jar.start_file(name, SimpleFileOptions::default())?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish().map(drop)?)
}

fn check(folder: &Path, arguments: &[&str]) -> Result<Outcome> {
    Launch::vm(&Jdk::first()?).current_dir(folder).arg("--check").args(arguments).run()
}

#[test]
fn each_bad_class_is_printed_and_gives_exit_code_one() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let out = folder.path().join("caf\u{e9} out");
    fs::create_dir(&out)?;
    fs::write(out.join("A.class"), sound("A", OBJECT))?;
    fs::write(out.join("B.class"), class("B\x1b", "A", &[opcode::ICONST_0, opcode::ATHROW]))?;
    fs::write(out.join("C.class"), &sound("C", OBJECT)[..40])?;
    fs::write(out.join("D.class"), sound("D", "Gone"))?;
    fs::write(out.join("notes.txt"), "not a class")?;
    check(folder.path(), &["-Xverify:none", "caf\u{e9} out"])?.check_transcript(
        "bad: caf\u{e9} out/B.class: java.lang.VerifyError: Bad type on operand stack
    Exception Details:
      Location:
        B\\u{1b}.<clinit>()V @1: athrow
      Reason:
        Type integer is not assignable to 'java/lang/Throwable'
bad: caf\u{e9} out/C.class: java.lang.ClassFormatError: Truncated class file
missing: caf\u{e9} out/D.class: needs Gone
4 classes checked: 1 ok, 2 bad, 1 with a missing dependency
[exit code 1]
",
    )
}

#[test]
fn dependencies_come_from_other_paths_and_the_class_path() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("Sub.class"), sound("p/Sub", "p/Base"))?;
    write_jar(&folder.join("base.jar"), &[("p/Base.class", sound("p/Base", OBJECT))])?;
    check(folder, &["Sub.class"])?.check_transcript(
        "missing: Sub.class: needs p.Base\n1 class checked: 0 ok, 0 bad, 1 with a missing dependency\n",
    )?;
    check(folder, &["Sub.class", "-cp", "base.jar"])?
        .check_transcript("1 class checked: 1 ok, 0 bad, 0 with a missing dependency\n")?;
    check(folder, &[".", "base.jar"])?.check_transcript("2 classes checked: 2 ok, 0 bad, 0 with a missing dependency\n")
}

#[test]
fn a_class_hidden_by_another_of_its_name_is_still_checked() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let entries = [
        ("A.class", sound("A", OBJECT)),
        ("META-INF/versions/17/A.class", class("A", OBJECT, &[opcode::NOP])),
        ("org/w3c/dom/Node.class", class("org/w3c/dom/Node", OBJECT, &[opcode::NOP])),
        ("java/util/List.class", class("java/util/List", OBJECT, &[opcode::NOP])),
        ("module-info.class", Vec::new()),
    ];
    write_jar(&folder.path().join("a.jar"), &entries)?;
    let outcome = check(folder.path(), &["a.jar"])?;
    assert!(outcome.stdout.contains("bad: a.jar!/META-INF/versions/17/A.class: java.lang.VerifyError"), "{outcome}");
    assert!(outcome.stdout.ends_with("4 classes checked: 1 ok, 3 bad, 0 with a missing dependency\n"), "{outcome}");
    Ok(())
}

#[test]
fn a_path_that_cannot_be_read_is_an_error() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("text.jar"), "not an archive")?;
    fs::create_dir(folder.path().join("empty"))?;
    for (path, cause) in
        [("absent", "cannot read absent"), ("text.jar", "cannot read text.jar"), ("empty", "no class files")]
    {
        let outcome = check(folder.path(), &[path])?;
        assert!(outcome.code == 1 && outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome}");
    }
    Ok(())
}

#[test]
fn every_class_of_the_jdk_is_accepted() -> Result<()> {
    let jdk = Jdk::first()?;
    let outcome = Launch::vm(&jdk).args(["-Xverify:all", "--check"]).arg(jdk.home.join("lib/modules")).run()?;
    assert!(outcome.stdout.ends_with(" ok, 0 bad, 0 with a missing dependency\n"), "{outcome}");
    Ok(())
}

#[test]
fn a_jar_brings_what_its_manifest_names() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let manifest = b"Manifest-Version: 1.0\r\nClass-Path: base.jar\r\n".to_vec();
    write_jar(&folder.path().join("app.jar"), &[("META-INF/MANIFEST.MF", manifest), ("B.class", sound("B", "A"))])?;
    write_jar(&folder.path().join("base.jar"), &[("A.class", sound("A", OBJECT))])?;
    check(folder.path(), &["app.jar"])?.check_transcript("1 class checked: 1 ok, 0 bad, 0 with a missing dependency\n")
}
