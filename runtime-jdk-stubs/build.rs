//! Compiles `java/` and packs the classes for `lib.rs`, which describes the conventions.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

const OVERLAY_PREFIX: &[u8] = b"stub/";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=java");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let compiled = out.join("classes");
    if compiled.exists() {
        fs::remove_dir_all(&compiled)?;
    }
    compile(&files_under(Path::new("java"), "java")?, &compiled)?;

    let (mut overlays, mut helpers) = (BTreeMap::new(), BTreeMap::new());
    let mut moved = Vec::new();
    for path in files_under(&compiled, "class")? {
        let name = path.strip_prefix(&compiled)?.with_extension("").to_string_lossy().into_owned();
        let Rewritten { class, texts, superclass } =
            rewrite(&fs::read(&path)?).with_context(|| format!("cannot rewrite {name}"))?;
        let mentions = |prefix: &[u8]| texts.values().any(|text| text.starts_with(prefix));
        if name.starts_with("demitasse/") {
            helpers.insert(name.into_bytes(), class);
            continue;
        }
        ensure!(
            name.as_bytes().starts_with(OVERLAY_PREFIX) && name.split('$').all(|part| part.ends_with('_')),
            "{name} is neither an overlay (stub/…_) nor in package demitasse"
        );
        ensure!(
            !mentions(b"lambda$") && !mentions(b"<clinit>"),
            "the overlay {name} has a lambda, an assert or a static initializer; move it to package demitasse"
        );
        if mentions(b"Ldemitasse/Body;") {
            overlays.insert(real_names(name.as_bytes()), class);
        } else if mentions(b"Ldemitasse/Moved;") {
            moved.push((real_names(name.as_bytes()), superclass));
        }
    }
    for (name, origin) in moved {
        overlays.insert(name, overlays.get(&origin).context("a @Moved overlay must extend one with bodies")?.clone());
    }

    let (mut blob, mut index) = (Vec::new(), String::new());
    for (table, classes) in [("OVERLAYS", overlays), ("HELPERS", helpers)] {
        writeln!(index, "static {table}: [Entry; {}] = [", classes.len())?;
        // The names lie together, so that a search touches few pages.
        let names: Vec<_> = classes.keys().map(|name| append(&mut blob, name)).collect();
        for (name, class) in names.iter().zip(classes.values()) {
            writeln!(index, "    Entry {{ name: {name}, class: {} }},", append(&mut blob, class))?;
        }
        writeln!(index, "];")?;
    }
    fs::write(out.join("classes.bin"), blob)?;
    fs::write(out.join("index.rs"), index)?;
    Ok(())
}

/// Appends `bytes`, and returns their place as a Rust range expression.
fn append(blob: &mut Vec<u8>, bytes: &[u8]) -> String {
    let start = blob.len();
    blob.extend_from_slice(bytes);
    format!("{start}..{}", blob.len())
}

fn files_under(directory: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).with_context(|| format!("cannot list {}", directory.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path, extension)?);
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn compile(sources: &[PathBuf], destination: &Path) -> Result<()> {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let javac = home.map_or_else(|| "javac".into(), |home| Path::new(&home).join("bin/javac"));
    let output = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "--release", "17", "-encoding", "UTF-8", "-proc:none", "-g:none"])
        // Stubs run before `invokedynamic` can.
        .args(["-XDstringConcat=inline", "-Xlint:all", "--class-path", "java", "-d"])
        .arg(destination)
        .args(sources)
        .output()
        .with_context(|| {
            format!("cannot run {}: building Demitasse needs JDK 17 or later, in JAVA_HOME or on PATH", javac.display())
        })?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed:\n{messages}", javac.display());
    messages.lines().for_each(|line| println!("cargo::warning={line}"));
    Ok(())
}

struct Rewritten {
    class: Vec<u8>,
    /// The `Utf8` constants, by index.
    texts: BTreeMap<usize, Vec<u8>>,
    superclass: Vec<u8>,
}

/// Gives every overlay that `class` mentions its JDK name.
fn rewrite(class: &[u8]) -> Result<Rewritten> {
    let u16_at = |offset: usize| usize::from(u16::from_be_bytes([class[offset], class[offset + 1]]));
    let (mut rewritten, mut texts, mut offsets) = (class[..10].to_vec(), BTreeMap::new(), BTreeMap::new());
    let (mut offset, mut index) = (10, 1);
    while index < u16_at(8) {
        let tag = class[offset];
        // JVMS 17 §4.4.
        let (size, slots) = match tag {
            1 => (3 + u16_at(offset + 1), 1),
            7 | 8 | 16 | 19 | 20 => (3, 1),
            15 => (4, 1),
            3 | 4 | 9..=12 | 17 | 18 => (5, 1),
            5 | 6 => (9, 2),
            _ => bail!("unknown constant tag {tag}"),
        };
        let constant = &class[offset..offset + size];
        if tag == 1 {
            let text = real_names(constant[3..].strip_suffix(b"$$").unwrap_or(&constant[3..]));
            rewritten.push(tag);
            rewritten.extend(u16::try_from(text.len())?.to_be_bytes());
            rewritten.extend(&text);
            texts.insert(index, text);
        } else {
            rewritten.extend(constant);
        }
        offsets.insert(index, offset);
        offset += size;
        index += slots;
    }
    rewritten.extend(&class[offset..]);
    let superclass = texts[&u16_at(offsets[&u16_at(offset + 4)] + 1)].clone();
    Ok(Rewritten { class: rewritten, texts, superclass })
}

/// Turns each `stub/a/B_$C_` in a name, descriptor or signature into `a/B$C`.
fn real_names(mut text: &[u8]) -> Vec<u8> {
    let mut real = Vec::new();
    while let Some(start) = text.windows(OVERLAY_PREFIX.len()).position(|window| window == OVERLAY_PREFIX) {
        real.extend(&text[..start]);
        text = &text[start + OVERLAY_PREFIX.len()..];
        let end = text.iter().position(|byte| b";<".contains(byte)).unwrap_or(text.len());
        let parts = text[..end].split(|&byte| byte == b'$').map(|part| part.strip_suffix(b"_").unwrap_or(part));
        real.extend(parts.collect::<Vec<_>>().join(&b'$'));
        text = &text[end..];
    }
    real.extend(text);
    real
}
