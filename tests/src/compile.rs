//! Compiles programs, each alone but all in one javac process, into a cache keyed by content.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, iter};

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

use crate::{Jdk, Launch, Program, cache_folder, repository};

/// A program whose class files are ready.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The folder of class files. Tests share it, so they must not change it. The source lies beside it.
    pub classes: PathBuf,
    /// What follows `java` on the command line: the header's flags, the class path and the main class.
    pub arguments: Vec<OsString>,
}

/// Compiles the programs that are not yet in the cache. Each has its own result, so one bad source spoils no other.
pub fn compile_all(jdk: &Jdk, programs: &[&Program]) -> Result<Vec<Result<Compiled>>> {
    let jobs = programs.iter().map(|program| Job::prepare(jdk, program)).collect::<Result<Vec<_>>>()?;
    let folders: Vec<&Path> = jobs.iter().filter_map(|job| job.scratch.as_ref().map(TempDir::path)).collect();
    if !folders.is_empty() {
        let outcome = Launch::hotspot(jdk)
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
            .arg(repository().join("tests/src/CompileJobs.java"))
            .args(folders)
            .time_limit(Duration::from_secs(900))
            .run()?;
        ensure!(outcome.code == 0, "cannot run the compiler of {}:\n{outcome}", jdk.home.display());
    }
    Ok(jobs.into_iter().map(Job::finish).collect())
}

struct Job<'a> {
    program: &'a Program,
    /// The program's place in the cache.
    classes: PathBuf,
    /// Where javac works, unless the cache already holds the program.
    scratch: Option<TempDir>,
}

impl<'a> Job<'a> {
    fn prepare(jdk: &Jdk, program: &'a Program) -> Result<Job<'a>> {
        let mut key = DefaultHasher::new();
        (&jdk.home, &jdk.version, &program.source).hash(&mut key);
        let cache = cache_folder("classes");
        let classes = cache.join(format!("{}-{}-{:016x}", program.name, jdk.release, key.finish()));
        if classes.exists() {
            return Ok(Job { program, classes, scratch: None });
        }

        fs::create_dir_all(&cache)?;
        let scratch = tempfile::tempdir_in(&cache)?;
        let source = scratch.path().join(format!("{}.java", program.name));
        let output = scratch.path().join("classes");
        fs::write(&source, &program.source)?;
        fs::create_dir(&output)?;
        let mut arguments: Vec<OsString> = program.javac_flags.iter().map(OsString::from).collect();
        arguments.extend(["-encoding".into(), "UTF-8".into(), "-cp".into(), class_path(program, &output)?]);
        arguments.extend(["-d".into(), output.into(), source.into()]);
        fs::write(scratch.path().join("arguments"), arguments.join("\n".as_ref()).as_encoded_bytes())?;
        Ok(Job { program, classes, scratch: Some(scratch) })
    }

    fn finish(self) -> Result<Compiled> {
        let Job { program, classes, scratch } = self;
        if let Some(scratch) = scratch {
            if let Ok(errors) = fs::read_to_string(scratch.path().join("errors")) {
                bail!("{} does not compile:\n{errors}", program.name);
            }
            fs::rename(scratch.path().join(format!("{}.java", program.name)), classes.with_extension("java"))?;
            // The rename fails harmlessly when another test has just published the same classes.
            if let Err(error) = fs::rename(scratch.path().join("classes"), &classes) {
                ensure!(classes.exists(), "cannot create {}: {error}", classes.display());
            }
        }
        let mut arguments: Vec<OsString> = program.java_flags.iter().map(OsString::from).collect();
        arguments.extend(["-cp".into(), class_path(program, &classes)?, (&program.name).into()]);
        Ok(Compiled { classes, arguments })
    }
}

fn class_path(program: &Program, classes: &Path) -> Result<OsString> {
    Ok(env::join_paths(iter::once(classes).chain(program.jars.iter().map(PathBuf::as_path)))?)
}
