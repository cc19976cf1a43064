//! The options that explain a run, and `--explore`, which repeats it under many schedules.

use std::io::{IsTerminal, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use demitasse::{DEADLOCK_EXIT_CODE, DEADLOCK_HEADLINE, Diagnostics};
use wait_timeout::ChildExt;

/// A schedule under which the program runs for longer is given up.
const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Options {
    pub diagnostics: Diagnostics,
    schedules: Option<u64>,
}

impl Options {
    /// Applies an option, or returns false if it is not one of these. `attached` is what follows `name=`.
    pub fn apply(
        &mut self,
        name: &str,
        attached: Option<&str>,
        value: &mut dyn FnMut() -> Result<String>,
    ) -> Result<bool> {
        let mut number = || value()?.parse().with_context(|| format!("{name} needs a whole number"));
        let diagnostics = &mut self.diagnostics;
        let log = |text: &str| text.parse().map_err(|problem| anyhow!("Invalid -Xlog option '{name}': {problem}"));
        match name {
            "--explain" => diagnostics.explain = Some(attached.map(Into::into)),
            "--leaks" => diagnostics.leaks = Some(attached.map(Into::into)),
            "--seed" => diagnostics.seed = Some(number()?),
            "--explore" => self.schedules = Some(number()?),
            "--events" => diagnostics.events = Some(value()?.into()),
            "--report" => diagnostics.report = Some(value()?.into()),
            "--profile" => diagnostics.profile = Some(attached.unwrap_or("profile.folded").into()),
            "-verbose" | "-verbose:class" => diagnostics.verbose_classes = true,
            "-verbose:gc" | "-XX:+PrintGC" | "-XX:+PrintGCDetails" => diagnostics.verbose_collections = true,
            "-XX:+TraceClassLoading" => diagnostics.logs.push(log("class+load")?),
            "-XX:+TraceClassUnloading" => diagnostics.logs.push(log("class+unload")?),
            "-Xlog" => diagnostics.logs.push(log("all")?),
            "-Xlog:disable" => diagnostics.logs.clear(),
            "-Xlog:async"
            | "-verbose:jni"
            | "-verbose:module"
            | "-XX:-TraceClassLoading"
            | "-XX:-TraceClassUnloading" => {}
            _ => match (name.strip_prefix("-Xlog:"), name.strip_prefix("-Xloggc:")) {
                (Some(text), _) => diagnostics.logs.push(log(text)?),
                (_, Some(file)) => diagnostics.logs.push(log(&format!("gc:file=\"{file}\""))?),
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    /// How many schedules to try. A seed overrides that, so adding one to the same command replays it.
    pub fn schedules(&self) -> Option<u64> {
        self.schedules.filter(|_| self.diagnostics.seed.is_none())
    }
}

enum Outcome {
    Exited(i32),
    /// With the report.
    Deadlocked(String),
    TimedOut,
}

/// Runs this very command again with a seed, and with no input or output.
fn run_schedule(seed: u64) -> Result<Outcome> {
    let mut stderr = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut child = Command::new(std::env::current_exe()?)
        .arg(format!("--seed={seed}"))
        .args(std::env::args_os().skip(1))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let status = child.wait_timeout(TIME_LIMIT)?;
    child.kill().and_then(|()| child.wait())?;
    let mut bytes = Vec::new();
    stderr.rewind().and_then(|()| stderr.read_to_end(&mut bytes))?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(match (text.find(DEADLOCK_HEADLINE).filter(|&at| text[at..].contains("threads wait for each other")), status) {
        (Some(start), _) => Outcome::Deadlocked(text[start..].into()),
        (None, Some(status)) => {
            // A program that cannot even start should say why.
            if seed == 1 && !status.success() {
                eprint!("{text}");
            }
            Outcome::Exited(status.code().unwrap_or(-1))
        }
        (None, None) => Outcome::TimedOut,
    })
}

/// Tries the seeds from 1 on until one deadlocks. Returns the exit code.
pub fn explore(schedules: u64) -> Result<i32> {
    let is_terminal = std::io::stderr().is_terminal();
    let progress = |text: &str| is_terminal.then(|| eprint!("\r\x1b[K{text}"));
    let mut failures = Vec::new();
    for seed in 1..=schedules {
        progress(&format!("Trying schedule {seed} of {schedules}"));
        let mut outcome = run_schedule(seed)?;
        // The first run may have filled the caches, which changes what later runs load, and so their schedule.
        if seed == 1 && !matches!(outcome, Outcome::TimedOut | Outcome::Exited(1..)) {
            outcome = run_schedule(seed)?;
        }
        progress("");
        match outcome {
            Outcome::Deadlocked(report) => {
                eprintln!("{report}Found in schedule {seed} of {schedules}. Replay it with --seed {seed}");
                return Ok(DEADLOCK_EXIT_CODE);
            }
            Outcome::Exited(0) => {}
            Outcome::Exited(code) => failures.push(format!("--seed {seed}, which exits with code {code}")),
            Outcome::TimedOut => failures.push(format!("--seed {seed}, which did not end in {TIME_LIMIT:?}")),
        }
    }
    eprintln!("No deadlock in {schedules} schedules.");
    failures.first().iter().for_each(|first| eprintln!("{} of them failed, the first being {first}.", failures.len()));
    Ok(i32::from(!failures.is_empty()))
}
