//! HotSpot's transcripts for one program, kept in files beside it.
//!
//! `Name.expected` belongs to `Name.java`. `Name.21.expected` takes its place from JDK 21 on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

const OLDEST_RELEASE: u32 = 17;

pub struct Recording {
    base: PathBuf,
}

impl Recording {
    pub fn beside(source: &Path) -> Recording {
        Recording { base: source.with_extension("expected") }
    }

    pub fn read(&self, release: u32) -> Result<Option<String>> {
        let overrides = (OLDEST_RELEASE..=release).rev().map(|release| self.override_for(release));
        let file = overrides.chain([self.base.clone()]).find(|file| file.exists());
        Ok(file.map(fs::read_to_string).transpose()?)
    }

    /// Stores the transcript of each release, with an override only where it differs from the one before.
    pub fn replace(&self, transcripts: BTreeMap<u32, String>) -> Result<()> {
        if let Some((_, oldest)) = transcripts.first_key_value() {
            fs::write(&self.base, oldest)?;
        }
        for (release, transcript) in transcripts {
            let file = self.override_for(release);
            if file.exists() {
                fs::remove_file(&file)?;
            }
            if self.read(release)?.as_ref() != Some(&transcript) {
                fs::write(file, transcript)?;
            }
        }
        Ok(())
    }

    fn override_for(&self, release: u32) -> PathBuf {
        self.base.with_extension(format!("{release}.expected"))
    }
}
