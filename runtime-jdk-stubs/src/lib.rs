//! The Java half of the Demitasse VM: the sources under `java/`, compiled and embedded by the build script.
//!
//! # Overlays
//! `java/stub/java/io/FileInputStream_.java` is an *overlay* of `java.io.FileInputStream`: its package has the
//! prefix `stub`, and its name (like that of a nested overlay, `SystemProps_.Raw_`) a trailing underscore. The build
//! script removes both from every class file, so each mention of an overlay means the JDK's class at run time.
//!
//! - An overlay declares the fields, constructors and methods of the JDK's class that stubs use, the methods as
//!   `native` or `abstract`, with any access. So stubs compile without the internals of any one JDK.
//! - A method marked `@demitasse.Body` supplies the body of the JDK's method with the same name and descriptor,
//!   native or not. Where this JDK has no such method it is ignored, so releases sit side by side.
//!   With `@Renamed` too, it supplies whichever of `name` and `name0` is native.
//! - An empty overlay marked `@Moved` takes the bodies of the overlay that it extends.
//! - Java has no overloading by result alone, so the build script also drops a `$$` from the end of a method's name.
//! - An overlay is never loaded as a class. It has no helper methods, lambdas, asserts, inner classes or static
//!   initializer of its own.
//! - To javac, `FileInputStream_` and `FileInputStream` are unrelated: a cast between them goes through `Object`.
//!
//! # Helpers
//! Helper methods and state live in ordinary classes of package `demitasse` and its subpackages, which the boot
//! loader defines in `java.base`. Their frames are hidden from stack traces and caller checks. The boot image saves
//! their static fields, so those must hold no host state (addresses, descriptors, process ids).
//!
//! All stub code is exempt from verification and access checks.

use std::ops::Range;

/// Where a class and its name lie in [`BLOB`]. Offsets, unlike slices, need no relocation at start-up.
struct Entry {
    name: Range<u32>,
    class: Range<u32>,
}

static BLOB: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.bin"));

// `OVERLAYS` and `HELPERS`, each sorted by name.
include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// The class file of the overlay of a JDK class (`java/io/FileInputStream`), if it supplies any method body.
pub fn overlay(class_name: &[u8]) -> Option<&'static [u8]> {
    find(&OVERLAYS, class_name)
}

/// The class file of a helper class (`demitasse/Body`).
pub fn class(name: &[u8]) -> Option<&'static [u8]> {
    if name.starts_with(b"demitasse/") { find(&HELPERS, name) } else { None }
}

fn find(table: &[Entry], name: &[u8]) -> Option<&'static [u8]> {
    let index = table.binary_search_by(|entry| bytes(&entry.name).cmp(name)).ok()?;
    Some(bytes(&table[index].class))
}

fn bytes(range: &Range<u32>) -> &'static [u8] {
    &BLOB[range.start as usize..range.end as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contains(class: &[u8], text: &[u8]) -> bool {
        class.windows(text.len()).any(|window| window == text)
    }

    #[test]
    fn overlays_and_helpers_are_found_apart() {
        assert!(contains(overlay(b"java/io/FileDescriptor").unwrap(), b"java/io/FileDescriptor"));
        assert!(class(b"demitasse/Body").is_some());
        assert!(class(b"java/io/FileDescriptor").is_none());
        assert!(overlay(b"demitasse/Body").is_none());
        assert!(overlay(b"java/util/ArrayList").is_none());
    }

    #[test]
    fn no_overlay_name_survives_the_build() {
        assert!(!contains(BLOB, b"stub/"));
    }
}
