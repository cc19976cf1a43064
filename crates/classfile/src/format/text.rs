//! The encoding of text, and the grammar of names and descriptors (JVMS 4.2, 4.3, 4.4.7).
//!
//! cafebabe's own grammar does not serve: it overlooks what trails a member's descriptor, refuses `<` in class names
//! and unpaired surrogates anywhere, and does not know the stricter names of versions before 49.

use foldhash::HashMap;

use super::{Checked, Checker};
use crate::descriptor::skip_field_type;
use crate::pool::tag;
use crate::{CpIndex, MethodDescriptor, Name};

/// cafebabe checks a text once for each use, so it gets no long ones.
const LONGEST_PLAIN_TEXT: usize = 255;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Role: u8 {
        const CLASS_NAME = 1;
        const FIELD_NAME = 2;
        const METHOD_NAME = 4;
        const FIELD_DESCRIPTOR = 8;
        const METHOD_DESCRIPTOR = 16;
    }
}

/// Versions before 48 may use more bytes for a character than it needs.
pub(super) fn is_modified_utf8(mut bytes: &[u8], major: u16) -> bool {
    // Without an early exit, the common case is vectorized.
    if bytes.iter().fold(true, |ascii, byte| ascii & matches!(byte, 1..=0x7f)) {
        return true;
    }
    loop {
        bytes = match bytes {
            [] => return true,
            [1..=0x7f, rest @ ..] | [0xc0, 0x80, rest @ ..] => rest,
            [0xc0 | 0xc1, ..] | [0xe0, ..0xa0, ..] if major >= 48 => return false,
            [0xc0..=0xdf, 0x80..=0xbf, rest @ ..] | [0xe0..=0xef, 0x80..=0xbf, 0x80..=0xbf, rest @ ..] => rest,
            _ => return false,
        };
    }
}

/// Before version 49 names are Java identifiers, joined by slashes in a class name. Any non-ASCII character passes.
fn is_old_name(name: Name, allow_slashes: bool) -> bool {
    let bytes = name.bytes();
    let allowed = |&byte: &u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..) || allow_slashes && byte == b'/'
    };
    bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(allowed)
        && !bytes.windows(2).any(|pair| pair == b"//")
}

fn can_play(text: Name, role: Role, major: u16) -> bool {
    let is_class_name = |name: Name| if major < 49 { is_old_name(name, true) } else { name.is_class_name() };
    match role {
        Role::CLASS_NAME if !text.is_array() => is_class_name(text),
        Role::CLASS_NAME | Role::FIELD_DESCRIPTOR => skip_field_type(text.bytes(), is_class_name) == Some(&[]),
        Role::METHOD_DESCRIPTOR => MethodDescriptor::parse_with(text, is_class_name).is_some(),
        Role::METHOD_NAME if major >= 49 || text.bytes().starts_with(b"<") => text.is_method_name(),
        _ if major < 49 => is_old_name(text, false),
        _ => text.is_unqualified_name(),
    }
}

/// Whether cafebabe judges a text as a VM must.
fn is_plain(text: Name, major: u16) -> bool {
    let bytes = text.bytes();
    let ordinary = |byte: &u8| matches!(byte, b' '..=b'~') & !matches!(byte, b'<' | b'>');
    let has_outer_slash = || {
        let outer = |pair: &[u8]| pair == b"L/" || pair == b"/;";
        bytes.starts_with(b"/") || bytes.ends_with(b"/") || bytes.windows(2).any(outer)
    };
    bytes.len() <= LONGEST_PLAIN_TEXT
        && bytes.iter().fold(true, |all, byte| all & ordinary(byte))
        && (major >= 49 || !has_outer_slash())
        || text == "<init>"
        || text == "<clinit>"
}

impl<'a> Checker<'a> {
    /// The text at `index`, which must be valid in the given role.
    pub(super) fn text(&mut self, index: CpIndex, role: Role) -> Checked<Name<'a>> {
        let what = match role {
            Role::CLASS_NAME => "class name",
            Role::FIELD_NAME => "field name",
            Role::METHOD_NAME => "method name",
            Role::FIELD_DESCRIPTOR => "field signature",
            _ => "method signature",
        };
        self.expect(index, tag::UTF8, what)?;
        let (text, known) = (self.pool.utf8(index), &mut self.roles[usize::from(index)]);
        require!(known.contains(role) || can_play(text, role, self.major), "Illegal {what} {text:?}");
        known.insert(role);
        Ok(text)
    }

    /// Starts the digest: the file up to the end of the pool, with a stand-in for each text that is not plain.
    /// A stand-in can play the same roles, and equals another exactly when the originals are equal.
    pub(super) fn write_pool(&self, digest: &mut Vec<u8>) {
        let bytes = self.file.bytes();
        let mut numbers = HashMap::default();
        let mut copied = 0;
        for (index, &offset) in self.file.pool_offsets().iter().enumerate() {
            let offset = offset as usize;
            if bytes[offset] != tag::UTF8 {
                continue;
            }
            let text = self.pool.utf8(CpIndex(index as u16));
            if is_plain(text, self.major) {
                continue;
            }
            let mut number = || *numbers.entry(text).or_insert(index);
            let stand_in = match self.roles[index] {
                roles if roles.is_empty() => String::new(),
                roles if roles.contains(Role::METHOD_DESCRIPTOR) => format!("(L\x01{};)V", number()),
                roles if roles.contains(Role::FIELD_DESCRIPTOR) => format!("[L\x01{};", number()),
                _ => format!("\x01{}", number()),
            };
            digest.extend_from_slice(&bytes[copied..=offset]);
            digest.extend((stand_in.len() as u16).to_be_bytes());
            digest.extend(stand_in.bytes());
            copied = offset + 3 + text.bytes().len();
        }
        digest.extend_from_slice(&bytes[copied..self.file.pool_end()]);
    }
}
