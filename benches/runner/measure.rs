//! Runs one program on every contender.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use demitasse_tests::{Compiled, Launch, Outcome};

use crate::options::Options;

/// The medians of one contender on one program.
#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

/// The cost on Demitasse, then on each peer. They take turns, so that a noisy spell falls on all alike.
pub fn measure(program: &Compiled, scale: Option<f64>, options: &Options) -> Result<Vec<Cost>> {
    let mut rounds = Vec::new();
    for _ in 0..=options.runs {
        let peers = options.peers.iter().map(|flags| Launch::hotspot(&options.jdk).args(flags.split_whitespace()));
        let contenders = [Launch::vm(&options.jdk)].into_iter().chain(peers);
        let outcomes = contenders.map(|launch| run(launch, program, scale)).collect::<Result<Vec<_>>>()?;
        let reference = &outcomes[1];
        ensure!(reference.code == 0, "the program fails on HotSpot:\n{reference}");
        for outcome in &outcomes {
            outcome.check_transcript(&reference.transcript()).context("the outputs differ")?;
        }
        rounds.push(outcomes);
    }
    // The first round fills the page cache and makes the boot image.
    let timed = &rounds[1..];
    let cost = |contender: usize| Cost {
        milliseconds: median(timed.iter().map(|round| round[contender].elapsed.as_secs_f64() * 1e3)),
        megabytes: median(timed.iter().map(|round| round[contender].peak_bytes as f64 / 1e6)),
    };
    Ok((0..=options.peers.len()).map(cost).collect())
}

fn run(launch: Launch, program: &Compiled, scale: Option<f64>) -> Result<Outcome> {
    launch.args(&program.arguments).args(scale.map(|x| x.to_string())).time_limit(Duration::from_secs(600)).run()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
