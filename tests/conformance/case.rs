//! A case: a program, the modes that it runs in, and where its right answer comes from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use demitasse_tests::{Jdk, Launch, Outcome, Program, repository};

use crate::plan::{Mode, Plan, RANDOM_METHODS, ROOTS};
use crate::random;
use crate::recording::Recording;

pub struct Case {
    /// Such as `init/InitOrder`.
    pub name: String,
    pub program: Program,
    pub plan: &'static Plan,
    pub answer: Answer,
}

pub enum Answer {
    Recorded(Recording),
    /// The program is generated, so HotSpot is asked during the test.
    Live,
}

impl Case {
    pub fn all() -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for root in ROOTS.map(|root| repository().join(root)) {
            for file in Program::files_under(&root)? {
                cases.push(Case::read(&root, &file)?);
            }
        }
        for seed in random::seeds()? {
            let (name, program) = (format!("random/{seed}"), random::program(seed)?);
            cases.push(Case { name, program, plan: &RANDOM_METHODS, answer: Answer::Live });
        }
        Ok(cases)
    }

    fn read(root: &Path, file: &Path) -> Result<Case> {
        Ok(Case {
            name: file.strip_prefix(root)?.with_extension("").display().to_string(),
            program: Program::read(file)?,
            plan: Plan::of(file.strip_prefix(repository())?),
            answer: Answer::Recorded(Recording::beside(file)),
        })
    }

    pub fn expected(&self, jdk: &Jdk) -> Result<String> {
        match &self.answer {
            Answer::Recorded(recording) => {
                recording.read(jdk.release)?.with_context(|| format!("no output yet: run `just record {}`", self.name))
            }
            Answer::Live => {
                // Compiled code would drop the stack traces of frequent exceptions.
                let outcome = self.run(Launch::hotspot(jdk).arg("-Xint"), jdk)?;
                ensure!(outcome.code == 0, "the generated program fails on HotSpot:\n{outcome}");
                Ok(outcome.transcript())
            }
        }
    }

    pub fn on_hotspot(&self, jdk: &Jdk) -> Result<String> {
        let outcome = self.run(Launch::hotspot(jdk), jdk)?;
        ensure!(outcome.code >= 0, "HotSpot {} crashed:\n{outcome}", jdk.release);
        Ok(outcome.transcript())
    }

    pub fn check(&self, jdk: &Jdk, mode: Mode, expected: &str) -> Result<()> {
        self.run(Launch::vm(jdk).args(mode.flag()).time_limit(mode.time_limit()), jdk)?.check_transcript(expected)
    }

    fn run(&self, launch: Launch, jdk: &Jdk) -> Result<Outcome> {
        launch.args(self.program.compile(jdk)?.arguments).args(self.plan.arguments).run()
    }
}
