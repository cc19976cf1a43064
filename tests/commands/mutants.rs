//! Seeded mutants of real classes: their verdicts beside HotSpot's, and a fuzzer for parser, verifier and translator.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, iter};

use anyhow::{Result, ensure};
use bumpalo::Bump;
use classfile::{ClassFile, decode, opcode};
use demitasse_tests::{Jdk, Launch, Program, repository};
use fastrand::Rng;

/// Versions to relabel classes with: none, one for type inference, and the one that falls back to it.
const MAJORS: [u8; 3] = [0, 49, 50];
const MAJOR_OFFSET: usize = 7;
const FUZZ_BATCH: usize = 2000;

fn setting(name: &str, default: u64) -> Result<u64> {
    Ok(env::var(name).map_or(Ok(default), |value| value.parse())?)
}

/// The jars in `DEMITASSE_CORPUS`, or else the one that every JDK has.
fn corpus(jdk: &Jdk) -> Vec<PathBuf> {
    let chosen = env::var_os("DEMITASSE_CORPUS").map(|jars| env::split_paths(&jars).collect());
    chosen.unwrap_or_else(|| vec![jdk.home.join("lib/jrt-fs.jar")])
}

#[test]
fn verdicts_are_hotspots() -> Result<()> {
    let jdk = Jdk::first()?;
    let (seed, count) = (setting("DEMITASSE_SEED", 1)?, setting("DEMITASSE_MUTANTS", 1000)?);
    let program = Program::read(&repository().join("tests/tools/Mutants.java"))?.compile(&jdk)?;
    for major in MAJORS {
        let verdicts = |vm: Launch| {
            let settings = [seed, count, major.into()].map(|number| number.to_string());
            let launch = vm.args(&program.arguments).args(settings).args(corpus(&jdk));
            let outcome = launch.time_limit(Duration::from_secs(60 + count / 20)).run()?;
            ensure!(outcome.code == 0 && outcome.stdout.lines().count() as u64 == count, "{outcome}");
            Ok(outcome.stdout)
        };
        let (expected, actual) = (verdicts(Launch::hotspot(&jdk))?, verdicts(Launch::vm(&jdk))?);
        let differences: Vec<_> = iter::zip(expected.lines(), actual.lines()).filter(|(a, b)| a != b).collect();
        for (expected, actual) in &differences {
            println!("HotSpot: {expected}\nhere:    {actual}");
        }
        println!("version {major}: {} of {count} verdicts differ", differences.len());
        let is_unsound =
            |(expected, actual): &(&str, &str)| !expected.contains(" accepted ") && actual.contains(" accepted ");
        ensure!(!differences.iter().any(is_unsound), "a class that HotSpot rejects was accepted");
        ensure!(differences.len() as u64 * 200 <= count, "fewer than 99.5% of the verdicts agree");
    }
    Ok(())
}

fn classes_in(jar: &Path) -> Result<Vec<Vec<u8>>> {
    let mut archive = zip::ZipArchive::new(File::open(jar)?)?;
    let mut classes = Vec::new();
    for index in 0..archive.len() {
        let (mut entry, mut bytes) = (archive.by_index(index)?, Vec::new());
        if entry.name_raw().ends_with(b".class") {
            entry.read_to_end(&mut bytes)?;
            classes.push(bytes);
        }
    }
    Ok(classes)
}

/// Most edits keep the instructions of one method decodable, so that many mutants get as far as the translator.
fn mutate(original: &[u8], random: &mut Rng) -> Result<Vec<u8>> {
    let (arena, mut bytes) = (Bump::new(), original.to_vec());
    let methods: Vec<_> = ClassFile::index(original, &arena)?.methods().filter_map(|method| method.code()).collect();
    if let Some(major @ 1..) = random.choice(MAJORS) {
        bytes[MAJOR_OFFSET] = major.min(bytes[MAJOR_OFFSET]);
    }
    // Of two methods, the longer has more to go wrong.
    let method = iter::repeat_with(|| random.choice(&methods)).take(2).flatten().max_by_key(|it| it.bytecode.len());
    let Some(method) = method.filter(|_| random.u8(..8) != 0) else {
        (0..random.u8(1..4)).for_each(|_| bytes[random.usize(..original.len())] = random.u8(..));
        return Ok(bytes);
    };
    let start = method.bytecode.as_ptr().addr() - original.as_ptr().addr();
    let mut starts: Vec<usize> = method.instructions().flatten().map(|(bci, _)| bci).collect();
    starts.push(method.bytecode.len());
    let (code, table) = bytes[start..].split_at_mut(method.bytecode.len());
    for _ in 0..random.u8(1..4) {
        let [this, other] = [(); 2].map(|()| random.usize(..starts.len() - 1));
        let (span, target) = (starts[this]..starts[this + 1], starts[other]);
        let offset = (target as u16).wrapping_sub(span.start as u16).to_be_bytes();
        match (random.u8(..6), &mut code[span.clone()]) {
            (0, _) if method.handlers().len() > 0 => {
                let column = 2 + 8 * random.usize(..method.handlers().len()) + 2 * random.usize(..3);
                table[column..column + 2].copy_from_slice(&(target as u16).to_be_bytes());
            }
            (0..3, [opcode::IFEQ..=opcode::JSR | opcode::IFNULL | opcode::IFNONNULL, operand @ ..])
                if span.len() == 3 =>
            {
                operand.copy_from_slice(&offset);
            }
            (1, [first, high, low]) => [*first, *high, *low] = [opcode::GOTO, offset[0], offset[1]],
            (2, instruction) => instruction.fill(opcode::NOP),
            (3, instruction) if starts[other + 1] - target == span.len() => {
                instruction.copy_from_slice(&method.bytecode[target..starts[other + 1]]);
            }
            (4, [.., last]) => *last = last.wrapping_add_signed(random.i8(-4..=4)),
            _ => {
                for _ in 0..16 {
                    code[span.start] = random.u8(..=opcode::JSR_W);
                    if decode(code, span.start).is_ok_and(|(_, next)| next == span.end) {
                        break;
                    }
                }
            }
        }
    }
    Ok(bytes)
}

#[test]
fn no_mutant_crashes_the_vm() -> Result<()> {
    let jdk = Jdk::first()?;
    let jars = corpus(&jdk);
    let classes = jars.iter().map(|jar| classes_in(jar)).collect::<Result<Vec<_>>>()?;
    let deadline = Instant::now() + Duration::from_secs(60 * setting("DEMITASSE_FUZZ_MINUTES", 0)?);
    for seed in setting("DEMITASSE_SEED", 1)?.. {
        let (mut random, folder) = (Rng::with_seed(seed), tempfile::tempdir()?);
        let jar = random.usize(..jars.len());
        let names: Vec<_> = (0..FUZZ_BATCH).map(|number| format!("{number}.class")).collect();
        for name in &names {
            let original = &classes[jar][random.usize(..classes[jar].len())];
            fs::write(folder.path().join(name), mutate(original, &mut random)?)?;
        }
        // Each file is an input of its own, and finds the classes that it needs unchanged in the jar before it.
        let launch = Launch::vm(&jdk).current_dir(folder.path()).args(["-XX:+OptimizeEagerly", "--check"]);
        let outcome = launch.arg(jars[jar].canonicalize()?).args(names).run()?;
        let summary = outcome.stdout.lines().last().filter(|line| line.contains(" classes checked: "));
        let is_internal = outcome.stdout.contains(": java.lang.InternalError");
        ensure!(summary.is_some() && !is_internal, "seed {seed}, kept in {}:\n{outcome}", folder.keep().display());
        println!("seed {seed}: {}", summary.unwrap_or_default());
        if Instant::now() >= deadline {
            break;
        }
    }
    Ok(())
}
