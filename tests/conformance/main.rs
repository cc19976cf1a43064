//! Runs Java programs on the VM, in each of its modes, and compares stdout and exit code with HotSpot's.
//!
//! A test is named `jdkRELEASE::MODE::CASE`, so a filter can select by any of the three.

mod case;
mod plan;
mod random;
mod recording;

use std::env;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, ensure};
use demitasse_tests::{Jdk, Launch, compile_all};
use libtest_mimic::{Arguments, Completion, Trial};

use case::{Answer, Case};

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let jdks: &[Jdk] = Jdk::all()?.leak();
    let cases: &[Case] = Case::all()?.leak();
    let is_recording = env::var_os("DEMITASSE_RECORD").is_some();
    let tests = if is_recording { recordings(cases, jdks) } else { comparisons(cases, jdks) };
    if !arguments.list {
        let vm = Launch::vm_binary();
        ensure!(is_recording || vm.exists(), "{} is missing: build it, or test the whole workspace", vm.display());
        for jdk in jdks {
            compile_selected(&tests, jdk, &arguments)?;
        }
    }
    Ok(libtest_mimic::run(&arguments, tests.into_iter().map(|test| test.trial).collect()).exit_code())
}

struct Test {
    trial: Trial,
    case: &'static Case,
    jdks: &'static [Jdk],
}

impl Test {
    /// A test that is reported as skipped when the case can run on none of `jdks`.
    fn new(
        name: String,
        case: &'static Case,
        jdks: &'static [Jdk],
        body: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Test {
        let trial = Trial::ignorable_test(name, move || {
            if let Some(needs) = jdks.iter().map(|jdk| case.program.unmet_need(jdk)).collect::<Option<Vec<_>>>() {
                return Ok(Completion::ignored_with(&needs[0]));
            }
            body().map(|()| Completion::Completed).map_err(|error| format!("{error:#}").into())
        });
        Test { trial, case, jdks }
    }
}

fn comparisons(cases: &'static [Case], jdks: &'static [Jdk]) -> Vec<Test> {
    let mut tests = Vec::new();
    for jdk in jdks {
        for case in cases {
            let expected = Arc::new(LazyLock::new(|| case.expected(jdk)));
            for &mode in case.plan.modes {
                let expected = Arc::clone(&expected);
                let name = format!("jdk{}::{}::{}", jdk.release, mode.name(), case.name);
                tests.push(Test::new(name, case, std::slice::from_ref(jdk), move || {
                    let expected = expected.as_deref().map_err(|error| anyhow!("{error:#}"))?;
                    case.check(jdk, mode, expected)
                }));
            }
        }
    }
    tests
}

fn recordings(cases: &'static [Case], jdks: &'static [Jdk]) -> Vec<Test> {
    let record = |case: &'static Case| match &case.answer {
        Answer::Recorded(recording) => Some(Test::new(format!("record::{}", case.name), case, jdks, move || {
            let suitable = jdks.iter().filter(|jdk| case.program.unmet_need(jdk).is_none());
            recording.replace(suitable.map(|jdk| Ok((jdk.release, case.on_hotspot(jdk)?))).collect::<Result<_>>()?)
        })),
        Answer::Live => None,
    };
    cases.iter().filter_map(record).collect()
}

/// Fills the cache in one javac process. A program that does not compile fails later, in its own tests.
fn compile_selected(tests: &[Test], jdk: &Jdk, arguments: &Arguments) -> Result<()> {
    let mut programs: Vec<_> = tests
        .iter()
        .filter(|test| !arguments.is_filtered_out(&test.trial) && test.jdks.iter().any(|used| used.home == jdk.home))
        .map(|test| &test.case.program)
        .filter(|program| program.unmet_need(jdk).is_none())
        .collect();
    programs.dedup_by(|a, b| std::ptr::eq(*a, *b));
    compile_all(jdk, &programs).map(drop)
}
