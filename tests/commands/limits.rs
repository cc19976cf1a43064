//! Running out of things, and running for long. Each run has a cap on its address space, and on its time.

use std::env;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use demitasse_tests::{Jdk, Launch, Program, repository};

const GIB: u64 = 1 << 30;
const HEAP_SPACE: &str = "OutOfMemoryError Java heap space";

fn capped(program: &str, address_space: u64, options: &[&str]) -> Result<Launch> {
    let jdk = Jdk::first()?;
    let compiled = Program::read(&repository().join(format!("tests/limits/{program}.java")))?.compile(&jdk)?;
    let vm = Launch::limited_vm(&jdk, &[&format!("--as={address_space}"), "--nofile=128"]);
    Ok(vm.args(options).args(compiled.arguments).time_limit(Duration::from_secs(120)))
}

/// Runs the methods of `Exhaustion.java` that `expected` names.
fn check(address_space: u64, options: &[&str], expected: &[(&str, &str)]) -> Result<()> {
    let transcript: String = expected.iter().map(|(method, result)| format!("{method}: {result}\n")).collect();
    let methods = expected.iter().map(|(method, _)| method);
    capped("Exhaustion", address_space, options)?.args(methods).run()?.check_transcript(&transcript)
}

#[test]
fn the_heap() -> Result<()> {
    let filling = ["hugeArray", "nestedArrays", "endlessList", "endlessString", "internedStrings", "endlessLoaders"];
    check(GIB, &["-Xmx16m"], &filling.map(|method| (method, HEAP_SPACE)))?;
    let others = [
        ("longestArray", "OutOfMemoryError Requested array size exceeds VM limit"),
        ("keptErrors", HEAP_SPACE),
        ("heapOnManyThreads", "6 failed"),
    ];
    check(GIB, &["-Xmx16m"], &others)
}

#[test]
fn direct_buffers() -> Result<()> {
    check(GIB, &["-XX:MaxDirectMemorySize=32m"], &[("directBuffers", "OutOfMemoryError Cannot reserve")])
}

#[test]
fn class_metadata() -> Result<()> {
    let full = "OutOfMemoryError Metaspace";
    let expected = [("metadata", full), ("metadataInOneLoader", full), ("droppedMetadata", "unloaded")];
    check(GIB, &["-XX:MaxMetaspaceSize=32m"], &expected)
}

#[test]
fn threads() -> Result<()> {
    let refused = "OutOfMemoryError unable to create native thread";
    check(GIB, &[], &[("threads", refused), ("hugeStack", refused)])
}

#[test]
fn file_descriptors() -> Result<()> {
    let expected = [
        ("files", "FileNotFoundException Too many open files"),
        ("channels", "FileSystemException Too many open files"),
        ("sockets", "SocketException Too many open files"),
        ("selectors", "IOException Too many open files"),
    ];
    check(GIB, &[], &expected)
}

#[test]
fn the_stack() -> Result<()> {
    let through =
        ["calls", "monitors", "reflection", "methodHandles", "proxies", "handlers", "loaders", "initializers"];
    for size in ["-Xss64k", "-Xss1m"] {
        check(GIB, &[size], &through.map(|method| (method, "StackOverflowError")))?;
    }
    check(GIB, &[], &["deepHierarchy", "deepInterfaces"].map(|method| (method, "a subtype: true")))
}

#[test]
fn long_lists_and_many_threads_are_ordinary() -> Result<()> {
    check(GIB, &[], &[("longList", "12499997500000")])?;
    check(16 * GIB, &["-Xmx64m", "-Xss256k"], &[("tenThousandThreads", "true")])
}

#[test]
fn a_small_address_space_gives_a_small_heap_or_a_message() -> Result<()> {
    for mib in [640, 1100, 1500] {
        check(mib << 20, &[], &[("endlessString", HEAP_SPACE)])?;
    }
    let outcome = capped("Exhaustion", 200 << 20, &[])?.run()?;
    ensure!(outcome.code == 1 && outcome.stderr.contains("within the 200 MiB that `ulimit -v` allows"), "{outcome}");
    Ok(())
}

/// `DEMITASSE_SOAK_MINUTES` makes it go on with further seeds, and with longer runs.
#[test]
fn memory_stays_flat_while_threads_load_and_drop_classes() -> Result<()> {
    let minutes = env::var("DEMITASSE_SOAK_MINUTES").map_or(Ok(0), |minutes| minutes.parse())?;
    let (end, laps) = (Instant::now() + Duration::from_secs(60 * minutes), if minutes == 0 { 9 } else { 150 });
    for seed in 1.. {
        let options = ["-Xmx64m", &format!("-XX:GCStress={}", 1000 + seed * 317 % 3000), &format!("--seed={seed}")];
        let soak = capped("Soak", GIB, &options)?.args([seed, laps, 200].map(|number| number.to_string()));
        let outcome = soak.time_limit(Duration::from_secs(600)).run()?;
        ensure!(outcome.code == 0 && outcome.stdout.ends_with("\n0 loaders left\n"), "{outcome}");
        let resident_kib = |lap: usize| outcome.stdout.lines().nth(lap - 1)?.split(' ').next()?.parse::<u64>().ok();
        let (early, last) = resident_kib(laps / 3).zip(resident_kib(laps)).context("a lap is missing")?;
        println!("seed {seed}: {early} KiB after lap {}, {last} KiB after lap {laps}", laps / 3);
        ensure!(last < early + early / 8, "{outcome}");
        if Instant::now() > end {
            break;
        }
    }
    Ok(())
}
