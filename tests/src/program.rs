//! A one-file Java program, and the header comments that say how to compile and run it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use crate::{Compiled, Jdk, compile_all};

/// Where Debian's packages put their jars.
const JAR_FOLDER: &str = "/usr/share/java";

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The main class, which also names the source file.
    pub name: String,
    pub(crate) source: String,
    /// `// javac: FLAGS`
    pub(crate) javac_flags: Vec<String>,
    /// `// java: FLAGS`
    pub(crate) java_flags: Vec<String>,
    /// `// classpath: JARS`
    pub(crate) jars: Vec<PathBuf>,
    /// `// needs: PATHS`
    files: Vec<PathBuf>,
    /// `// apt: PACKAGES`
    packages: Vec<String>,
    /// `// jdk: N` or `// jdk: N+`
    releases: Option<Releases>,
}

#[derive(Clone, Copy, Debug)]
enum Releases {
    Exactly(u32),
    Since(u32),
}

impl Program {
    pub fn new(name: &str, source: &str) -> Result<Program> {
        let mut program = Program { name: name.to_owned(), source: source.to_owned(), ..Program::default() };
        for (key, value) in source.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(": ")) {
            let words = || shlex::split(value).with_context(|| format!("{name}: unbalanced quotes in `{value}`"));
            match key {
                "javac" => program.javac_flags.extend(words()?),
                "java" => program.java_flags.extend(words()?),
                "classpath" => program.jars.extend(words()?.iter().map(|jar| Path::new(JAR_FOLDER).join(jar))),
                "needs" => program.files.extend(words()?.into_iter().map(PathBuf::from)),
                "apt" => program.packages.extend(words()?),
                "jdk" => program.releases = Some(Releases::parse(value.trim()).context(name.to_owned())?),
                _ => {}
            }
        }
        Ok(program)
    }

    pub fn read(path: &Path) -> Result<Program> {
        let source = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Program::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &source)
    }

    /// Every `.java` file at or below `path`, sorted.
    pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(path).sort_by_file_name() {
            files.extend(Some(entry?.into_path()).filter(|file| file.extension().is_some_and(|end| end == "java")));
        }
        Ok(files)
    }

    /// Says what this program needs that `jdk` or this machine lacks, if anything.
    pub fn unmet_need(&self, jdk: &Jdk) -> Option<String> {
        match self.releases {
            Some(Releases::Exactly(release)) if jdk.release != release => Some(format!("needs JDK {release}")),
            Some(Releases::Since(release)) if jdk.release < release => Some(format!("needs JDK {release} or later")),
            _ => {
                let file = self.jars.iter().chain(&self.files).find(|file| !file.exists())?;
                Some(format!("needs {}: apt-get install {}", file.display(), self.packages.join(" ")))
            }
        }
    }

    pub fn compile(&self, jdk: &Jdk) -> Result<Compiled> {
        compile_all(jdk, &[self])?.remove(0)
    }
}

impl Releases {
    fn parse(text: &str) -> Result<Releases> {
        match (text.trim_end_matches('+').parse(), text.ends_with('+')) {
            (Ok(release), true) => Ok(Releases::Since(release)),
            (Ok(release), false) => Ok(Releases::Exactly(release)),
            (Err(_), _) => bail!("`// jdk:` takes N or N+, not `{text}`"),
        }
    }
}
