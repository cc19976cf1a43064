//! The runner's command line.

use std::path::PathBuf;
use std::process;

use anyhow::{Result, ensure};
use demitasse_tests::{Jdk, repository};
use lexopt::prelude::*;

const HELP: &str = "\
Times whole processes of Demitasse beside HotSpot, and prints a Markdown table.

Usage: just bench [OPTIONS] [WORKLOADS...]

A workload is a file or folder under benches/workloads, or an absolute path [default: throughput].

Options:
  --jdk HOME     The JDK for both sides [default: the first of DEMITASSE_JDKS, JAVA_HOME, the path's javac]
  --peer FLAGS   Flags for one `java` to compare with; repeatable [default: --peer=-Xint --peer=]
  --runs N       Timed rounds, after one that is not timed [default: 5]
  --scale X      The work multiplier passed to each program
  --growth       Compare each VM with itself at ten times the scale
";

pub struct Options {
    pub workloads: Vec<PathBuf>,
    pub jdk: Jdk,
    pub peers: Vec<String>,
    pub runs: usize,
    pub scale: Option<f64>,
    pub growth: bool,
}

impl Options {
    pub fn parse() -> Result<Options> {
        let (mut workloads, mut peers) = (Vec::new(), Vec::new());
        let (mut home, mut runs, mut scale, mut growth) = (None, 5, None, false);
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("jdk") => home = Some(repository().join(parser.value()?)),
                Long("peer") => peers.push(parser.value()?.string()?),
                Long("runs") => runs = parser.value()?.parse()?,
                Long("scale") => scale = Some(parser.value()?.parse()?),
                Long("growth") => growth = true,
                // Cargo passes this to every benchmark.
                Long("bench") => {}
                Short('h') | Long("help") => {
                    print!("{HELP}");
                    process::exit(0);
                }
                Value(path) => workloads.push(path),
                _ => return Err(argument.unexpected().into()),
            }
        }
        ensure!(runs > 0, "--runs must be at least 1");
        if workloads.is_empty() {
            workloads.push("throughput".into());
        }
        if peers.is_empty() {
            peers = vec!["-Xint".to_owned(), String::new()];
        }
        let workloads = workloads.iter().map(|path| repository().join("benches/workloads").join(path)).collect();
        let jdk = home.map_or_else(Jdk::first, |home| Jdk::at(&home))?;
        Ok(Options { workloads, jdk, peers, runs, scale, growth })
    }
}
