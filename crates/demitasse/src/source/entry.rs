//! What the compiler made of a source file, and its form in the cache: a list of byte strings, then their hash.

use crate::cache;

/// Names and messages are in modified UTF-8.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Compilation {
    /// The warnings that the compiler printed.
    pub messages: Vec<u8>,
    /// Empty for the unnamed package. Only the launcher of JDK 25 tells it.
    pub package: Option<Vec<u8>>,
    /// The top-level classes in which the launcher looks for `main`.
    pub candidates: Vec<Vec<u8>>,
    /// Binary names and class files.
    pub classes: Vec<(Vec<u8>, Vec<u8>)>,
}

fn join<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    parts.into_iter().flat_map(|part| part.len().to_le_bytes().into_iter().chain(part.iter().copied())).collect()
}

fn split(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut parts = Vec::new();
    while let Some((length, rest)) = bytes.split_first_chunk() {
        let part;
        (part, bytes) = rest.split_at_checked(usize::from_le_bytes(*length))?;
        parts.push(part);
    }
    Some(parts)
}

impl Compilation {
    /// The entry holds the source text too, so that no collision of hashes can hide an edit.
    pub fn encode(&self, source: &[u8]) -> Vec<u8> {
        let (package, candidates) = (join(self.package.as_deref()), join(self.candidates.iter().map(Vec::as_slice)));
        let classes = join(self.classes.iter().flat_map(|(name, class)| [&name[..], class]));
        let body = join([source, &self.messages, &package, &candidates, &classes]);
        [&body[..], &cache::hash(&body[..]).to_le_bytes()].concat()
    }

    pub fn decode(bytes: &[u8], source: &[u8]) -> Option<Self> {
        let (body, _) = bytes.split_last_chunk().filter(|(body, hash)| cache::hash(*body).to_le_bytes() == **hash)?;
        let [saved_source, messages, package, candidates, classes] = split(body)?[..] else { return None };
        (saved_source == source).then_some(Self {
            messages: messages.into(),
            package: split(package)?.first().map(|&name| name.into()),
            candidates: split(candidates)?.into_iter().map(Vec::from).collect(),
            classes: split(classes)?.chunks_exact(2).map(|pair| (pair[0].into(), pair[1].into())).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_entry_for_the_same_source_is_read() {
        let compilation = Compilation {
            messages: b"warning".into(),
            package: Some(Vec::new()),
            candidates: vec![b"A".into(), b"B".into()],
            classes: vec![(b"A".into(), vec![0xca, 0xfe])],
        };
        let bytes = compilation.encode(b"class A {}");
        assert_eq!(Compilation::decode(&bytes, b"class A {}"), Some(compilation));
        assert_eq!(Compilation::decode(&bytes, b"class B {}"), None);
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert_eq!(Compilation::decode(&damaged, b"class A {}"), None);
            assert_eq!(Compilation::decode(&bytes[..index], b"class A {}"), None);
        }
    }
}
