//! `--profile`: folded stacks that name the program's methods, whatever those are called.

use std::fs;

use anyhow::{Context, Result};
use demitasse_tests::{Jdk, Launch, Program};

const BUSY: &str = r#"
public class Busy {
    static long sink;

    static void inner() {
        for (int i = 0; i < 3_000_000; i++) sink += i * sink + 1;
    }

    static void outer() {
        inner();
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(Busy::outer, args[0]);
        thread.start();
        thread.join();
        System.exit(5);
    }
}"#;

/// Runs the program in a folder of its own, and reads the stacks from `file` there.
fn profile(option: &str, file: &str, thread_name: &str) -> Result<Vec<String>> {
    let (jdk, folder) = (Jdk::first()?, tempfile::tempdir()?);
    let compiled = Program::new("Busy", BUSY)?.compile(&jdk)?;
    let launch = Launch::vm(&jdk).current_dir(&folder).arg(option).args(compiled.arguments).arg(thread_name);
    launch.run()?.check_transcript("[exit code 5]\n")?;
    let stack = |line: &str| {
        let (stack, microseconds) = line.rsplit_once(' ').context("a line ends in its weight")?;
        microseconds.parse::<u64>()?;
        Ok(stack.to_owned())
    };
    fs::read_to_string(folder.path().join(file))?.lines().map(stack).collect()
}

#[test]
fn stacks_run_from_the_thread_to_the_busy_method_or_the_collector() -> Result<()> {
    let stacks = profile("--profile", "profile.folded", "worker")?;
    for end in ["Busy.inner", "java.lang.System.gc;java.lang.Runtime.gc;[collector]"] {
        assert!(stacks.contains(&format!("[worker];java.lang.Thread.run;Busy.outer;{end}")), "{stacks:#?}");
    }
    Ok(())
}

#[test]
fn a_name_cannot_forge_a_frame_or_a_line() -> Result<()> {
    let stacks = profile("--profile=caf\u{e9} au lait", "caf\u{e9} au lait", "a;b 1\r\nc")?;
    let expected = "[a\\u003bb 1\\u000d\\u000ac];java.lang.Thread.run;Busy.outer;Busy.inner";
    assert!(stacks.iter().any(|stack| stack == expected), "{stacks:#?}");
    Ok(())
}

#[test]
fn a_file_that_cannot_be_written_is_named_before_the_program_runs() -> Result<()> {
    let outcome = Launch::vm(&Jdk::first()?).args(["--profile=absent/out", "Busy"]).run()?;
    assert!(outcome.code == 1 && outcome.stderr.contains("absent/out: No such file"), "{outcome}");
    Ok(())
}
