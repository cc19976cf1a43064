//! The user's cache folder: private files that appear whole or not at all, of which only the newest are kept.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, Hash};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use tempfile::{NamedTempFile, TempDir};

/// What unfinished work is called. One that is older than [`ABANDONED_AFTER`] was left by a process that died.
pub const UNFINISHED: &str = "unfinished-";
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// One kind of cached file, with a folder of its own.
pub struct Shelf {
    folder: PathBuf,
    max_bytes: u64,
}

/// Tells one version of a file from any other.
pub type Stamp = [u64; 5];

pub fn stamp(file: impl AsRef<Path>) -> io::Result<Stamp> {
    let it = fs::metadata(file)?;
    Ok([it.dev(), it.ino(), it.len(), it.mtime() as u64, it.mtime_nsec() as u64])
}

/// The same in every run of one build.
pub fn hash(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

/// What is cached gets run as code, so nobody else may have been able to write it.
fn is_private(metadata: &fs::Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

impl Shelf {
    /// Follows the XDG Base Directory Specification, by which a relative path counts as none.
    pub fn named(name: &str, max_bytes: u64) -> Option<Self> {
        let absolute = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let caches = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
        Some(Self { folder: caches.join("demitasse").join(name), max_bytes })
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}"))
    }

    /// The entry and its length.
    pub fn open(&self, key: u64) -> Option<(File, u64)> {
        let file = File::open(self.path(key)).ok()?;
        let metadata = file.metadata().ok().filter(is_private)?;
        Some((file, metadata.len()))
    }

    /// An empty file for [`Self::publish`]. It is deleted if it is dropped instead.
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        if !is_private(&fs::metadata(&self.folder)?) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.prune();
        NamedTempFile::with_prefix_in(UNFINISHED, &self.folder)
    }

    /// An empty folder to work in. A draft must exist.
    pub fn workspace(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in(UNFINISHED, &self.folder)
    }

    /// Whoever has the old entry open keeps it, as no file is ever changed in place.
    pub fn publish(&self, key: u64, draft: NamedTempFile) -> io::Result<()> {
        draft.as_file().sync_data()?;
        draft.persist(self.path(key))?;
        Ok(())
    }

    /// Deletes abandoned work, and the least recently used entries beyond the limit.
    fn prune(&self) {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = files.filter_map(|file| Some((file.metadata().ok()?, file))).collect();
        files.sort_by_key(|(metadata, _)| {
            std::cmp::Reverse((metadata.atime().max(metadata.mtime()), metadata.mtime_nsec()))
        });
        let mut kept_bytes = 0;
        for (metadata, file) in files {
            let is_stale = if file.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
                metadata.modified().is_ok_and(|time| time + ABANDONED_AFTER < SystemTime::now())
            } else {
                kept_bytes += metadata.len().next_multiple_of(4096);
                kept_bytes > self.max_bytes
            };
            if is_stale {
                // Another process may have been quicker.
                let _ = if metadata.is_dir() { fs::remove_dir_all(file.path()) } else { fs::remove_file(file.path()) };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn put(shelf: &Shelf, key: u64, age: Duration) {
        let mut draft = shelf.draft().unwrap();
        draft.write_all(&[0; 4096]).unwrap();
        let time = SystemTime::now() - age;
        draft.as_file().set_times(fs::FileTimes::new().set_accessed(time).set_modified(time)).unwrap();
        shelf.publish(key, draft).unwrap();
    }

    #[test]
    fn old_entries_and_abandoned_drafts_are_pruned() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf { folder: folder.path().join("shelf"), max_bytes: 2 * 4096 };
        let (abandoned, abandoned_path) = shelf.draft().unwrap().keep().unwrap();
        abandoned.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
        let in_progress = shelf.draft().unwrap();
        [(1, 10), (2, 30), (3, 20), (4, 0)]
            .into_iter()
            .for_each(|(key, age)| put(&shelf, key, Duration::from_secs(age)));
        assert_eq!([1, 2, 3, 4].map(|key| shelf.open(key).is_some()), [true, false, true, true]);
        assert!(in_progress.path().exists() && !abandoned_path.exists());
    }

    #[test]
    fn an_entry_that_others_can_write_is_not_trusted() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf { folder: folder.path().join("shelf"), max_bytes: 4096 };
        put(&shelf, 1, Duration::ZERO);
        assert!(shelf.open(1).is_some());
        fs::set_permissions(shelf.path(1), fs::Permissions::from_mode(0o666)).unwrap();
        assert!(shelf.open(1).is_none());
    }
}
