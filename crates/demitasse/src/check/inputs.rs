//! Finding the class files under the paths to check.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use classfile::{ClassFile, Constant};
use loader::JImage;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::Error;

/// An archive can claim any size for an entry. Compiled classes stay below a hundredth of this.
const LARGEST_CLASS: u64 = 256 << 20;

pub struct Candidate {
    /// The file, or `archive!/entry`.
    pub location: String,
    /// The internal name that the file gives itself, if it is sound enough to give one.
    pub name: Option<Vec<u8>>,
    pub bytes: Vec<u8>,
}

/// The classes of one folder, archive, module image or class file.
pub type Input = Vec<Candidate>;

/// An archive inside a folder is an input of its own. A file that several paths lead to is read once.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Input>, Error> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for root in paths {
        let mut loose = Input::new();
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.depth() > 0 && leads_nowhere(&error) => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    return Err(unreadable(&path, error.into_io_error().unwrap_or(io::ErrorKind::Other.into())));
                }
            };
            let path = entry.path();
            let extension = path.extension().unwrap_or_default();
            let is_wanted = entry.depth() == 0 || extension == "class" || extension == "jar" || extension == "jmod";
            if !entry.file_type().is_file() || !is_wanted || is_module_descriptor(&path.to_string_lossy()) {
                continue;
            }
            let mut read_file = || {
                if !seen.insert(path.canonicalize()?) {
                    return Ok(());
                }
                if extension == "class" {
                    loose.push(candidate(path.display().to_string(), File::open(path)?)?);
                } else {
                    inputs.push(if entry.file_name() == "modules" { read_image(path) } else { read_archive(path) }?);
                }
                Ok(())
            };
            read_file().map_err(|cause| unreadable(path, cause))?;
        }
        inputs.push(loose);
    }
    Ok(inputs)
}

/// A symbolic link that dangles, or that leads back to a folder being read.
fn leads_nowhere(error: &walkdir::Error) -> bool {
    error.io_error().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound)
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::Host(format!("read {}", path.display()), cause)
}

fn is_module_descriptor(path: &str) -> bool {
    path.rsplit('/').next() == Some("module-info.class")
}

fn read_archive(path: &Path) -> io::Result<Input> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut input = Input::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.ends_with(".class") && !is_module_descriptor(&name) {
            input.push(candidate(format!("{}!/{name}", path.display()), entry)?);
        }
    }
    Ok(input)
}

fn read_image(path: &Path) -> io::Result<Input> {
    let image = JImage::open(path)?;
    let read_class = |(module, name): (&[u8], Vec<u8>)| {
        let bytes = image.class(module, &name).ok_or_else(|| io::Error::other("the module image is compressed"))?;
        let [module, name] = [module, &name].map(String::from_utf8_lossy);
        candidate(format!("{}!/{module}/{name}.class", path.display()), &*bytes)
    };
    image.class_names().map(read_class).collect()
}

fn candidate(location: String, source: impl Read) -> io::Result<Candidate> {
    let mut bytes = Vec::with_capacity(4096);
    if source.take(LARGEST_CLASS + 1).read_to_end(&mut bytes)? as u64 > LARGEST_CLASS {
        return Err(io::Error::other(format!("{location} is larger than {} MiB", LARGEST_CLASS >> 20)));
    }
    Ok(Candidate { location, name: own_name(&bytes), bytes })
}

fn own_name(bytes: &[u8]) -> Option<Vec<u8>> {
    let arena = Bump::new();
    let file = ClassFile::index(bytes, &arena).ok()?;
    let Constant::Class(text) = file.pool().get(file.this_index())? else { return None };
    let Constant::Utf8(name) = file.pool().get(text)? else { return None };
    name.is_class_name().then(|| name.bytes().to_vec())
}
