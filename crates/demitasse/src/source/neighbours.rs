//! Whether the classes and sources around a source file can have had any part in its compilation.
//!
//! The compiler reaches another class only through a name in the text, be it that of the class or of its package.

use std::path::Path;

use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

/// Looking at more files than this is not worth the time that the cache saves.
const MAX_FILES: usize = 20_000;

/// Whether `text` can name no class under `root`, an entry of a search path, but for its `own` classes, which win.
pub fn are_unused(root: &Path, text: &[u8], own: &[&[u8]]) -> bool {
    if !root.is_dir() {
        return !root.exists();
    }
    let words: HashSet<_> = text.split(|byte| !byte.is_ascii_alphanumeric()).collect();
    let has_escapes = memchr::memmem::find(text, b"\\u").is_some();
    let is_named = |file: &DirEntry| {
        let name = file.file_name().as_encoded_bytes();
        let first_word = name.split(|byte| !byte.is_ascii_alphanumeric()).next().unwrap_or_default();
        has_escapes
            || first_word.is_empty() && !name.starts_with(b".")
            || !first_word.is_empty() && words.contains(first_word)
    };
    let is_foreign = |file: &DirEntry| {
        let path = file.path().strip_prefix(root).unwrap_or(file.path()).as_os_str().as_encoded_bytes();
        let Some(stem) = path.strip_suffix(b".class").or(path.strip_suffix(b".java")) else { return false };
        let name: Vec<_> = stem.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
        // An import on demand needs only that its package has some class.
        (file.depth() > 1 || is_named(file) || name == b"module-info") && !own.contains(&&name[..])
    };
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    let mut files = walk.filter_entry(|file| !file.file_type().is_dir() || is_named(file)).flatten();
    !files.by_ref().take(MAX_FILES).any(|file| is_foreign(&file)) && files.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbour_counts_if_the_text_could_name_it() {
        let root = tempfile::tempdir().unwrap();
        for file in ["Main.class", "Main$1.class", "Util_2.class", "Other.java", "notes.txt", "shop/Till.class"] {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let check = |text: &str| are_unused(root.path(), text.as_bytes(), &[b"Main", b"Main$1"]);
        assert!(check("class Main { String notes, Till; }"));
        for text in ["Util_2 a;", "Other a;", "import shop.*;", "\\u004fther a;"] {
            assert!(!check(text), "{text}");
        }
        assert!(!are_unused(&root.path().join("notes.txt"), b"", &[]), "a jar could hold anything");
    }
}
