//! Times Demitasse beside HotSpot: whole processes, interleaved, with their outputs checked against each other.

mod measure;
mod options;
mod table;

use anyhow::{Context, Result, ensure};
use demitasse_tests::{Compiled, Program, compile_all};

use measure::measure;
use options::Options;
use table::{Figure, Table, Unit};

fn main() -> Result<()> {
    let options = Options::parse()?;
    let programs = runnable_programs(&options)?;
    let builds = compile_all(&options.jdk, &programs.iter().collect::<Vec<_>>())?;
    let peers = options.peers.iter().map(|flags| format!("`{}`", format!("java {flags}").trim_end()));
    let contenders: Vec<String> = ["Demitasse".to_owned()].into_iter().chain(peers).collect();
    let row = if options.growth { growth } else { comparison };

    println!("JDK {}, medians of {} runs.\n", options.jdk.version, options.runs);
    let mut table = Table::default();
    for (program, build) in programs.iter().zip(builds) {
        table.add(&program.name, row(&build?, &contenders, &options).context(program.name.clone())?);
    }
    table.finish();
    Ok(())
}

fn runnable_programs(options: &Options) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for path in &options.workloads {
        for file in Program::files_under(path)? {
            let program = Program::read(&file)?;
            match program.unmet_need(&options.jdk) {
                Some(need) => eprintln!("skipping {}, which {need}", program.name),
                None => programs.push(program),
            }
        }
    }
    ensure!(!programs.is_empty(), "there is no workload to run");
    Ok(programs)
}

/// Each contender's time, Demitasse's speed-up over each peer, and each contender's peak memory.
fn comparison(program: &Compiled, contenders: &[String], options: &Options) -> Result<Vec<Figure>> {
    let costs = measure(program, options.scale, options)?;
    let each = || contenders.iter().zip(&costs);
    let times =
        each().map(|(name, cost)| Figure { heading: name.clone(), unit: Unit::Milliseconds, value: cost.milliseconds });
    let speed_ups = each().skip(1).map(|(name, cost)| Figure {
        heading: format!("speed-up over {name}"),
        unit: Unit::Ratio,
        value: cost.milliseconds / costs[0].milliseconds,
    });
    let peaks = each().map(|(name, cost)| Figure {
        heading: format!("{name} peak"),
        unit: Unit::Megabytes,
        value: cost.megabytes,
    });
    Ok(times.chain(speed_ups).chain(peaks).collect())
}

/// Each contender's time, and what ten times the scale multiplies it by.
fn growth(program: &Compiled, contenders: &[String], options: &Options) -> Result<Vec<Figure>> {
    let scale = options.scale.unwrap_or(1.0);
    let (small, large) = (measure(program, Some(scale), options)?, measure(program, Some(10.0 * scale), options)?);
    let figures = contenders.iter().zip(small).zip(large).flat_map(|((name, small), large)| {
        let factor = large.milliseconds / small.milliseconds;
        [
            Figure { heading: name.clone(), unit: Unit::Milliseconds, value: small.milliseconds },
            Figure { heading: "at 10x the scale".to_owned(), unit: Unit::Ratio, value: factor },
        ]
    });
    Ok(figures.collect())
}
