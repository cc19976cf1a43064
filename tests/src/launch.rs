//! Runs a VM to its end, in a fixed environment and under a time limit.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use wait4::{ResUse, Wait4};

use crate::{Jdk, Outcome, cache_folder, profile_folder, repository};

/// Variables through which the developer's shell would change what a VM does.
const LAUNCHER_VARIABLES: [&str; 4] = ["CLASSPATH", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"];

/// A command line under construction. Unless told otherwise it runs in an empty folder, with no input.
pub struct Launch {
    command: Command,
    input: Vec<u8>,
    time_limit: Duration,
}

impl Launch {
    /// The VM under test, on the class library of `jdk`.
    pub fn vm(jdk: &Jdk) -> Launch {
        Launch::new(Launch::vm_binary(), jdk)
    }

    /// The VM under test, within `limits` as `prlimit` takes them.
    pub fn limited_vm(jdk: &Jdk, limits: &[&str]) -> Launch {
        Launch::new("prlimit", jdk).args(limits).arg(Launch::vm_binary())
    }

    pub fn hotspot(jdk: &Jdk) -> Launch {
        Launch::new(jdk.home.join("bin/java"), jdk)
    }

    /// `DEMITASSE_VM`, relative to the checkout; else the `demitasse` of the Cargo profile that built this test.
    /// Cargo builds that one for the integration tests of its own package, so a workspace run links it only once.
    pub fn vm_binary() -> PathBuf {
        env::var_os("DEMITASSE_VM").map_or_else(|| profile_folder().join("demitasse"), |path| repository().join(path))
    }

    /// Any other program, such as a tool of the JDK or a shell, in the same environment.
    pub fn new(program: impl AsRef<OsStr>, jdk: &Jdk) -> Launch {
        let mut command = Command::new(program);
        command.env("JAVA_HOME", &jdk.home).env("XDG_CACHE_HOME", cache_folder("cache"));
        command.env("LC_ALL", "C.UTF-8").env("TZ", "UTC");
        for name in LAUNCHER_VARIABLES {
            command.env_remove(name);
        }
        Launch { command, input: Vec::new(), time_limit: Duration::from_secs(60) }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Launch {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Launch {
        self.command.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Launch {
        self.command.env(name, value);
        self
    }

    pub fn env_remove(mut self, name: &str) -> Launch {
        self.command.env_remove(name);
        self
    }

    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Launch {
        self.command.current_dir(folder);
        self
    }

    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Launch {
        Launch { input: input.into(), ..self }
    }

    pub fn time_limit(self, time_limit: Duration) -> Launch {
        Launch { time_limit, ..self }
    }

    /// The bare command, for tests that signal a running process or close its pipes.
    pub fn into_command(self) -> Command {
        self.command
    }

    /// Fails if the process cannot start or overruns its time limit, but not for its exit code.
    pub fn run(self) -> Result<Outcome> {
        let Launch { mut command, input, time_limit } = self;
        let command_line = format!("{command:?}");
        // Files never fill up as pipes do, and a grandchild that inherits one does not hold up the test.
        let scratch = tempfile::tempdir()?;
        let [folder, stdin, stdout, stderr] = ["cwd", "in", "out", "err"].map(|name| scratch.path().join(name));
        if command.get_current_dir().is_none() {
            fs::create_dir(&folder)?;
            command.current_dir(folder);
        }
        fs::write(&stdin, input)?;
        command.stdin(File::open(stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let start = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let ResUse { status, rusage } = wait_or_kill(child, time_limit)?;
        let elapsed = start.elapsed();

        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let code = status.code().or(status.signal().map(|signal| -signal)).context("the process has not ended")?;
        let (stdout, stderr) = (text(stdout)?, text(stderr)?);
        let outcome = Outcome { command_line, stdout, stderr, code, elapsed, peak_bytes: rusage.maxrss };
        ensure!(elapsed < time_limit, "still running after {time_limit:?}\n{outcome}");
        Ok(outcome)
    }
}

fn wait_or_kill(child: Child, time_limit: Duration) -> Result<ResUse> {
    let pid = Pid::from_child(&child);
    let (_running, ended) = mpsc::channel::<()>();
    thread::spawn(move || match ended.recv_timeout(time_limit) {
        Err(RecvTimeoutError::Timeout) => kill_process(pid, Signal::KILL),
        _ => Ok(()),
    });
    Ok(child.wait4()?)
}
