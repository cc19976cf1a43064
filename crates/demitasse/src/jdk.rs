//! Finding the JDK whose class library runs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::Error;

const SUPPORTED_RELEASES: [u16; 3] = [17, 21, 25];

pub struct Jdk {
    /// Absolute, and free of symbolic links.
    pub home: PathBuf,
    /// The feature release.
    pub release: u16,
}

impl Jdk {
    /// Takes the JDK at `chosen`, else at `JAVA_HOME`, else that of the `java` on `PATH`.
    pub fn find(chosen: Option<&Path>) -> Result<Self, Error> {
        if let Some(home) = chosen {
            return Self::at(home, "the chosen Java home");
        }
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::at(home.as_ref(), "JAVA_HOME");
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let is_program = |file: &PathBuf| rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok();
        let java = env::split_paths(&path).map(|folder| folder.join("java")).find(is_program);
        match java.and_then(|java| java.canonicalize().ok()).as_deref().and_then(|java| java.parent()?.parent()) {
            Some(home) => Self::at_real_path(home.into(), "the home of the java on PATH"),
            None => Err(Error::Jdk(
                "no JDK was found: install JDK 17, 21 or 25, and put its java on PATH, set JAVA_HOME or pass --java-home"
                    .into(),
            )),
        }
    }

    fn at(home: &Path, origin: &str) -> Result<Self, Error> {
        Self::at_real_path(home.canonicalize().unwrap_or_else(|_| home.into()), origin)
    }

    fn at_real_path(home: PathBuf, origin: &str) -> Result<Self, Error> {
        let refuse = |reason: &str| Error::Jdk(format!("{origin}, {}, {reason}", home.display()));
        let description = fs::read_to_string(home.join("release")).unwrap_or_default();
        match feature_release(&description) {
            None => Err(refuse("is not a JDK: it has no file named release that gives its JAVA_VERSION")),
            Some(release) if !SUPPORTED_RELEASES.contains(&release) => {
                Err(refuse(&format!("is JDK {release}, but Demitasse needs JDK 17, 21 or 25")))
            }
            Some(release) => Ok(Self { home, release }),
        }
    }
}

/// Reads `JAVA_VERSION="17.0.2"`, or the older `"1.8.0_392"`, from the text of a `release` file.
fn feature_release(description: &str) -> Option<u16> {
    let version = description.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim_matches('"');
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_read_in_both_numbering_schemes() {
        assert_eq!(feature_release("JAVA_VERSION_DATE=\"2026\"\r\nJAVA_VERSION=\"25.0.2\"\r\n"), Some(25));
        assert_eq!(feature_release("JAVA_VERSION=\"21\""), Some(21));
        assert_eq!(feature_release("JAVA_VERSION=\"1.8.0_392\""), Some(8));
        assert_eq!(feature_release("OS_NAME=\"Linux\""), None);
    }
}
