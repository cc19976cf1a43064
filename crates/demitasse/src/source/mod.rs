//! The cache of compiled source files.
//!
//! The JDK's own source launcher always runs, so its class loader and its messages are the real ones. Only the steps in
//! which it calls the compiler are wrapped ([`steps`]): they note their results, or give those of an earlier run.

mod entry;
mod neighbours;
mod steps;

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use steps::{call_native, enable, find_native};

use self::entry::Compilation;
use crate::cache::{self, Shelf};
use crate::image::Key;

const SHELF_BYTES: u64 = 16 << 20;

/// One source file, under the settings of one run.
struct Lookup {
    shelf: Shelf,
    key: u64,
    file: PathBuf,
    text: Vec<u8>,
    class_path: Vec<PathBuf>,
}

impl Lookup {
    /// `settings` are all else that the result depends on. Gives `None` if the file must be compiled each time.
    fn new(file: &Path, java_home: &Path, class_path: &str, settings: impl std::hash::Hash) -> Option<Self> {
        // Reading a pipe would take the text from the launcher.
        let text = file.is_file().then(|| fs::read(file).ok())??;
        Some(Self {
            shelf: Shelf::named("sources", SHELF_BYTES)?,
            key: cache::hash((Key::of(java_home).ok()?.0, file, &text, settings)),
            file: file.into(),
            text,
            class_path: class_path.split(':').map(|entry| Path::new(".").join(entry)).collect(),
        })
    }

    fn find(&self) -> Option<Compilation> {
        let mut bytes = Vec::new();
        self.shelf.open(self.key)?.0.read_to_end(&mut bytes).ok()?;
        Compilation::decode(&bytes, &self.text).filter(|found| self.stands_alone(found))
    }

    fn store(&self, compilation: &Compilation) -> io::Result<()> {
        // The file may have been saved again while the compiler ran.
        if fs::read(&self.file)? != self.text || !self.stands_alone(compilation) {
            return Ok(());
        }
        let mut draft = self.shelf.draft()?;
        draft.write_all(&compilation.encode(&self.text))?;
        self.shelf.publish(self.key, draft)
    }

    /// Whether the compiler can have used nothing but this file and the JDK.
    fn stands_alone(&self, compilation: &Compilation) -> bool {
        // A launcher that gives the package also looks for sources, in the folder at which that package starts.
        let source_root = compilation.package.as_ref().map(|package| {
            let depth = package.split(|&byte| byte == b'.').filter(|part| !part.is_empty()).count();
            let file = std::path::absolute(&self.file).unwrap_or_default();
            let folders = package.split(|&byte| byte == b'.').rev().zip(file.iter().rev().skip(1)).take(depth);
            let is_in_place = folders.filter(|(part, folder)| *part == folder.as_encoded_bytes()).count() == depth;
            file.ancestors().nth(depth + 1).filter(|_| is_in_place).map(Path::to_owned)
        });
        let own: Vec<_> = compilation.classes.iter().map(|(name, _)| &name[..]).collect();
        let mut roots = self.class_path.iter().map(Some).chain(source_root.as_ref().map(Option::as_ref));
        roots.all(|root| root.is_some_and(|root| neighbours::are_unused(root, &self.text, &own)))
    }
}
