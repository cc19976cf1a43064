//! The JDK's `lib/modules`: a perfect hash table from `/module/path` to the bytes of a resource.
//!
//! ```text
//! | header | redirects | offsets | locations | strings | resources |
//! ```

mod compression;

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use runtime::mapping::View;

const MAGIC: u32 = 0xcafe_dada;
const MAJOR_VERSION: u32 = 1;
const HEADER_BYTES: usize = 7 * 4;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

/// The attributes of a location, by their numbers.
mod attribute {
    pub const MODULE: usize = 1;
    pub const PARENT: usize = 2;
    pub const BASE: usize = 3;
    pub const EXTENSION: usize = 4;
    pub const OFFSET: usize = 5;
    pub const COMPRESSED_SIZE: usize = 6;
    pub const SIZE: usize = 7;
}

pub struct JImage {
    map: View,
    table_length: usize,
    locations: usize,
    strings: usize,
    resources: usize,
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_ne_bytes)
}

impl JImage {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::open_at(path, None)
    }

    pub(crate) fn open_at(path: &Path, address: Option<usize>) -> io::Result<Self> {
        let map = View::of(&File::open(path)?, address)?;
        Self::index(map).ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "not a module image"))
    }

    fn index(map: View) -> Option<Self> {
        let header = |n: usize| word(&map, 4 * n);
        let table_length = header(4)? as usize;
        let locations = HEADER_BYTES + 2 * 4 * table_length;
        let strings = locations + header(5)? as usize;
        let resources = strings + header(6)? as usize;
        let is_sound = header(0)? == MAGIC && header(1)? >> 16 == MAJOR_VERSION && table_length > 0;
        (is_sound && resources <= map.len()).then_some(Self { map, table_length, locations, strings, resources })
    }

    pub fn shed_pages(&self) {
        self.map.shed_pages();
    }

    /// The whole mapping.
    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// `bytes` as metadata may keep them, if they lie in the mapping.
    pub fn lasting(&self, bytes: &[u8]) -> Option<&'static [u8]> {
        let (whole, part) = (self.map.as_ptr_range(), bytes.as_ptr_range());
        // SAFETY: the bytes are in the mapping, which the VM keeps for as long as it has classes.
        (whole.start <= part.start && part.end <= whole.end).then(|| unsafe { &*std::ptr::from_ref(bytes) })
    }

    /// The class file of the class `name` in `module`.
    pub fn class(&self, module: &[u8], name: &[u8]) -> Option<Cow<'_, [u8]>> {
        let location = self.location(&[b"/", module, b"/", name, b".class"])?;
        let text = |attribute: usize| self.string(location[attribute]);
        let (parent, base) = name.iter().rposition(|&byte| byte == b'/').map(|at| (&name[..at], &name[at + 1..]))?;
        // A perfect hash gives some location for any name.
        let expected = [
            (attribute::BASE, base),
            (attribute::PARENT, parent),
            (attribute::MODULE, module),
            (attribute::EXTENSION, b"class"),
        ];
        if expected.into_iter().any(|(attribute, part)| text(attribute) != Some(part)) {
            return None;
        }
        let stored = self.map.get(self.resources.checked_add(location[attribute::OFFSET])?..)?;
        match location[attribute::COMPRESSED_SIZE] {
            0 => stored.get(..location[attribute::SIZE]).map(Cow::Borrowed),
            size => compression::expand(self, stored.get(..size)?).map(Cow::Owned),
        }
    }

    /// The module and the name of each class.
    pub fn class_names(&self) -> impl Iterator<Item = (&[u8], Vec<u8>)> {
        (0..self.table_length)
            .filter_map(|index| self.location_at(index))
            .filter(|location| self.string(location[attribute::EXTENSION]) == Some(b"class"))
            .filter_map(|location| {
                let text = |attribute: usize| self.string(location[attribute]);
                let package = text(attribute::PARENT).filter(|package| !package.is_empty())?;
                Some((text(attribute::MODULE)?, [package, b"/", text(attribute::BASE)?].concat()))
            })
    }

    fn location(&self, path: &[&[u8]]) -> Option<[usize; 8]> {
        let slot = |seed: u32| {
            let bytes = path.iter().copied().flatten();
            let hash = bytes.fold(seed, |hash, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7fff_ffff) as usize % self.table_length
        };
        let index = match word(&self.map, HEADER_BYTES + 4 * slot(HASH_MULTIPLIER))? as i32 {
            0 => return None,
            seed @ 1.. => slot(seed as u32),
            direct => !direct as usize,
        };
        self.location_at(index)
    }

    fn location_at(&self, index: usize) -> Option<[usize; 8]> {
        let offset = word(&self.map, HEADER_BYTES + 4 * (self.table_length + index))?;
        let mut stream = self.map[self.locations..self.strings].get(offset as usize..)?;
        let mut attributes = [0; 8];
        // Each attribute is a byte with its number and its length, then a big-endian value. Number zero ends them.
        while let (&head @ 8.., rest) = stream.split_first()? {
            let (value, rest) = rest.split_at_checked(usize::from(head & 7) + 1)?;
            *attributes.get_mut(usize::from(head >> 3))? = value.iter().fold(0, |sum, &it| sum << 8 | usize::from(it));
            stream = rest;
        }
        Some(attributes)
    }

    fn string(&self, offset: usize) -> Option<&[u8]> {
        self.map[self.strings..self.resources].get(offset..)?.split(|&byte| byte == 0).next()
    }
}
