//! The JDKs that programs are compiled with and run on.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    /// The full version, such as `17.0.15`.
    pub version: String,
    /// The feature release, such as 17.
    pub release: u32,
}

impl Jdk {
    pub fn at(home: &Path) -> Result<Jdk> {
        let not_a_jdk = || format!("{} is not the home of a JDK", home.display());
        let facts = fs::read_to_string(home.join("release")).with_context(not_a_jdk)?;
        let version = facts.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")).with_context(not_a_jdk)?;
        let version = version.trim_matches('"').to_owned();
        let release = version.split(['.', '-']).next().and_then(|n| n.parse().ok()).with_context(not_a_jdk)?;
        Ok(Jdk { home: home.canonicalize()?, version, release })
    }

    /// The JDKs that `DEMITASSE_JDKS` lists, else that of `JAVA_HOME`, else that of the `javac` on the path.
    pub fn all() -> Result<Vec<Jdk>> {
        let listed = ["DEMITASSE_JDKS", "JAVA_HOME"].into_iter().filter_map(env::var_os).find(|list| !list.is_empty());
        if let Some(list) = listed {
            return env::split_paths(&list).map(|home| Jdk::at(&home)).collect();
        }
        let javac = which::which("javac").context("a JDK is needed: set JAVA_HOME, or put javac on the PATH")?;
        let javac = javac.canonicalize()?;
        Ok(vec![Jdk::at(javac.ancestors().nth(2).context("javac lies outside a JDK")?)?])
    }

    /// The first of [`Jdk::all`], for tests that need only one.
    pub fn first() -> Result<Jdk> {
        Ok(Jdk::all()?.remove(0))
    }
}
