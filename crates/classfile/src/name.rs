//! Names and other text in modified UTF-8 (JVMS 4.2, 4.4.7).

use std::fmt::{self, Debug, Display, Write};

/// Modified UTF-8 text, borrowed from a class file. Names are compared by content: there is no symbol table.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name<'a>(&'a [u8]);

impl<'a> Name<'a> {
    #[inline]
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// `text` must hold neither NUL nor a supplementary character, which modified UTF-8 encodes differently.
    #[inline]
    pub const fn from_static(text: &'static str) -> Self {
        Self(text.as_bytes())
    }

    #[inline]
    pub const fn bytes(self) -> &'a [u8] {
        self.0
    }

    /// Whether this class name denotes an array class.
    #[inline]
    pub fn is_array(self) -> bool {
        self.0.first() == Some(&b'[')
    }

    /// Shows a class name as `Class.getName` does, with dots for slashes.
    pub fn external(self) -> impl Display + Copy + use<'a> {
        External(self)
    }

    /// The part of a class name before its last slash; empty for the unnamed package.
    pub fn package(self) -> Name<'a> {
        Name(&self.0[..self.0.iter().rposition(|&byte| byte == b'/').unwrap_or(0)])
    }

    /// The UTF-16 code units of the text. A malformed byte stands for the character of its own value.
    pub fn to_utf16(self) -> impl Iterator<Item = u16> + Clone + use<'a> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let low = |byte: u8| u16::from(byte & 0x3f);
            let (unit, length) = match *rest {
                [] => return None,
                [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (low(a) << 6 | low(b), 2),
                [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => (low(a) << 12 | low(b) << 6 | low(c), 3),
                [a, ..] => (u16::from(a), 1),
            };
            rest = &rest[length..];
            Some(unit)
        })
    }

    /// The characters of the text, with U+FFFD for each unpaired surrogate.
    pub fn chars(self) -> impl Iterator<Item = char> + use<'a> {
        char::decode_utf16(self.to_utf16()).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// Whether this can name a field, a local variable or one part of a class name (JVMS 4.2.2).
    pub fn is_unqualified_name(self) -> bool {
        !self.0.is_empty() && !self.0.iter().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
    }

    /// Whether this can name a method (JVMS 4.2.2).
    pub fn is_method_name(self) -> bool {
        self == "<init>"
            || self == "<clinit>"
            || self.is_unqualified_name() && !self.0.iter().any(|byte| matches!(byte, b'<' | b'>'))
    }

    /// Whether this is the internal form of the name of a class or interface that is not an array (JVMS 4.2.1).
    pub fn is_class_name(self) -> bool {
        self.0.split(|&byte| byte == b'/').all(|part| Name(part).is_unqualified_name())
    }
}

impl AsRef<[u8]> for Name<'_> {
    fn as_ref(&self) -> &[u8] {
        self.0
    }
}

impl PartialEq<str> for Name<'_> {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl PartialEq<&str> for Name<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match str::from_utf8(self.0) {
            Ok(text) => f.pad(text),
            Err(_) => f.pad(&self.chars().collect::<String>()),
        }
    }
}

impl Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&self.to_string(), f)
    }
}

#[derive(Clone, Copy)]
struct External<'a>(Name<'a>);

impl Display for External<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| f.write_char(if c == '/' { '.' } else { c }))
    }
}

pub fn utf16_to_modified_utf8(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
    let units = units.into_iter();
    let mut bytes = Vec::with_capacity(units.size_hint().0);
    for unit in units {
        let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            1..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    bytes
}

pub fn str_to_modified_utf8(text: &str) -> Vec<u8> {
    utf16_to_modified_utf8(text.encode_utf16())
}
