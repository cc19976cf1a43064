//! Folders and jars from which the VM itself reads classes, as for `-Xbootclasspath/a:`.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use classfile::Name;
use zip::ZipArchive;

/// A folder, or else an open jar.
struct Entry {
    path: PathBuf,
    jar: Option<RefCell<ZipArchive<BufReader<File>>>>,
}

pub(crate) struct ClassPath(Vec<Entry>);

impl ClassPath {
    /// As in `java`, an entry that cannot be read has no classes.
    pub fn open(paths: &[PathBuf]) -> Self {
        let jar = |path: &Path| ZipArchive::new(BufReader::new(File::open(path).ok().filter(|_| path.is_file())?)).ok();
        Self(paths.iter().map(|path| Entry { path: path.clone(), jar: jar(path).map(RefCell::new) }).collect())
    }

    /// The bytes of a class, and the entry that has them.
    pub fn find(&self, name: Name) -> Option<(Vec<u8>, &Path)> {
        // A valid name has no part that could lead out of a folder.
        let file = (!self.0.is_empty() && name.is_class_name()).then(|| format!("{name}.class"))?;
        self.0.iter().find_map(|entry| Some((entry.read(&file)?, &*entry.path)))
    }
}

impl Entry {
    fn read(&self, file: &str) -> Option<Vec<u8>> {
        let Some(jar) = &self.jar else { return fs::read(self.path.join(file)).ok() };
        let mut bytes = Vec::new();
        jar.borrow_mut().by_name(file).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_first_entry_with_a_class_supplies_it() {
        let root = tempfile::tempdir().unwrap();
        let (folder, jar) = (root.path().join("a földer"), root.path().join("b.jar"));
        fs::create_dir_all(folder.join("p")).unwrap();
        fs::write(folder.join("p/Both.class"), "folder").unwrap();
        fs::write(root.path().join("Outside.class"), "outside").unwrap();
        let mut writer = zip::ZipWriter::new(File::create(&jar).unwrap());
        for name in ["p/Both.class", "p/Only.class"] {
            writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(b"jar").unwrap();
        }
        writer.finish().unwrap();

        let path = ClassPath::open(&[root.path().join("missing"), folder.clone(), jar.clone()]);
        let find = |name| path.find(Name::from_static(name));
        assert_eq!(find("p/Both"), Some((b"folder".to_vec(), &*folder)));
        assert_eq!(find("p/Only"), Some((b"jar".to_vec(), &*jar)));
        assert_eq!(find("p/Neither"), None);
        assert_eq!(find("../Outside"), None);
    }
}
