//! What a finished process left behind, and how that compares with HotSpot's answer.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};

#[derive(Clone, Debug)]
pub struct Outcome {
    /// How the process was started, in the shell's syntax.
    pub command_line: String,
    pub stdout: String,
    pub stderr: String,
    /// The exit code, or minus the number of the signal that killed the process.
    pub code: i32,
    pub elapsed: Duration,
    /// Peak resident memory. Linux counts the parent's at the fork, so a few megabytes is the floor.
    pub peak_bytes: u64,
}

impl Outcome {
    /// All that must match HotSpot: stdout, then the exit code unless it is zero.
    pub fn transcript(&self) -> String {
        match self.code {
            0 => self.stdout.clone(),
            code => format!("{}[exit code {code}]\n", self.stdout),
        }
    }

    /// Fails with the first few lines on which the transcript departs from HotSpot's.
    pub fn check_transcript(&self, expected: &str) -> Result<()> {
        let actual = self.transcript();
        if actual == expected {
            return Ok(());
        }
        let [expected, actual] = [expected, &actual].map(|text| text.split_inclusive('\n').chain(["<end>"]));
        let differences = (1..).zip(expected.zip(actual)).filter(|(_, (expected, actual))| expected != actual).take(5);
        let differences: String = differences
            .map(|(line, (expected, actual))| format!("line {line}\n  HotSpot: {expected:?}\n  here:    {actual:?}\n"))
            .collect();
        bail!("{differences}{}exit code {} from {}", excerpt("stderr", &self.stderr), self.code, self.command_line)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stdout, stderr) = (excerpt("stdout", &self.stdout), excerpt("stderr", &self.stderr));
        write!(f, "{stdout}{stderr}exit code {} from {}", self.code, self.command_line)
    }
}

/// The two ends of a stream: a stack trace says most at its start, a hung program at its end.
fn excerpt(stream: &str, text: &str) -> String {
    const EACH_END: usize = 12;
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > 2 * EACH_END {
        lines.splice(EACH_END..lines.len() - EACH_END, ["..."]);
    }
    lines.iter().map(|line| format!("{stream}: {line:.300}\n")).collect()
}
