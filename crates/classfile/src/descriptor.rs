//! Field and method descriptors (JVMS 4.3).

use std::fmt;

use crate::{Kind, Name};

pub const MAX_ARRAY_DIMENSIONS: usize = 255;

/// A type, with all references taken as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum BasicType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl BasicType {
    /// The types that can be the elements of a primitive array.
    pub const PRIMITIVES: [Self; 8] =
        [Self::Boolean, Self::Byte, Self::Char, Self::Short, Self::Int, Self::Long, Self::Float, Self::Double];

    #[inline]
    pub const fn from_descriptor_byte(byte: u8) -> Option<Self> {
        Some(match byte {
            b'Z' => Self::Boolean,
            b'B' => Self::Byte,
            b'C' => Self::Char,
            b'S' => Self::Short,
            b'I' => Self::Int,
            b'J' => Self::Long,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'L' | b'[' => Self::Reference,
            b'V' => Self::Void,
            _ => return None,
        })
    }

    pub const fn descriptor_byte(self) -> u8 {
        b"ZBCSIJFDLV"[self as usize]
    }

    /// The size of a field or array element. References are 32 bits wide.
    #[inline]
    pub const fn size_in_bytes(self) -> usize {
        [1, 1, 2, 2, 4, 8, 4, 8, 4, 0][self as usize]
    }

    #[inline]
    pub const fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    /// How many local variables or stack words a value takes.
    #[inline]
    pub const fn slots(self) -> usize {
        if matches!(self, Self::Void) { 0 } else { 1 + self.is_wide() as usize }
    }

    /// The type of such a value on the operand stack; `None` for void.
    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        Some(match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
            Self::Void => return None,
        })
    }

    /// The Java keyword; `object` for a reference.
    pub const fn java_name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "object", "void"][self as usize]
    }
}

/// A field descriptor, or the `V` of a method without a result. It is shown as in source: `java.lang.String[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldType<'a>(Name<'a>);

impl<'a> FieldType<'a> {
    /// Wraps a descriptor that is known to be valid.
    #[inline]
    pub const fn new(descriptor: Name<'a>) -> Self {
        Self(descriptor)
    }

    /// `None` unless `descriptor` is a valid field descriptor.
    pub fn parse(descriptor: Name<'a>) -> Option<Self> {
        skip_field_type(descriptor.bytes(), Name::is_class_name)?.is_empty().then_some(Self(descriptor))
    }

    #[inline]
    pub fn descriptor(self) -> Name<'a> {
        self.0
    }

    #[inline]
    pub fn basic_type(self) -> BasicType {
        BasicType::from_descriptor_byte(self.0.bytes()[0]).expect("a valid descriptor")
    }

    /// The name under which a reference type is loaded: `java/lang/String` or `[I`.
    #[inline]
    pub fn class_name(self) -> Option<Name<'a>> {
        match self.0.bytes() {
            [b'L', name @ .., b';'] => Some(Name::new(name)),
            [b'[', ..] => Some(self.0),
            _ => None,
        }
    }

    #[inline]
    pub fn dimensions(self) -> usize {
        self.0.bytes().iter().take_while(|&&byte| byte == b'[').count()
    }

    /// An array type with one dimension taken off.
    pub fn component(self) -> Option<Self> {
        self.0.bytes().strip_prefix(b"[").map(|rest| Self(Name::new(rest)))
    }

    /// The type with all its dimensions taken off.
    pub fn element(self) -> Self {
        Self(Name::new(&self.0.bytes()[self.dimensions()..]))
    }
}

impl fmt::Display for FieldType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element();
        match element.class_name() {
            Some(name) => name.external().fmt(f)?,
            None => f.write_str(element.basic_type().java_name())?,
        }
        (0..self.dimensions()).try_for_each(|_| f.write_str("[]"))
    }
}

/// What follows the valid field descriptor that `bytes` starts with.
pub(crate) fn skip_field_type<'a>(bytes: &'a [u8], is_class_name: impl Fn(Name<'a>) -> bool) -> Option<&'a [u8]> {
    let dimensions = FieldType(Name::new(bytes)).dimensions();
    match &bytes[dimensions..] {
        _ if dimensions > MAX_ARRAY_DIMENSIONS => None,
        [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D', rest @ ..] => Some(rest),
        [b'L', rest @ ..] => {
            let end = rest.iter().position(|&byte| byte == b';')?;
            is_class_name(Name::new(&rest[..end])).then(|| &rest[end + 1..])
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodDescriptor<'a>(Name<'a>);

impl<'a> MethodDescriptor<'a> {
    /// Wraps a descriptor that is known to be valid.
    #[inline]
    pub const fn new(descriptor: Name<'a>) -> Self {
        Self(descriptor)
    }

    /// `None` unless `descriptor` is a valid method descriptor. The limit on parameters is not checked.
    pub fn parse(descriptor: Name<'a>) -> Option<Self> {
        Self::parse_with(descriptor, Name::is_class_name)
    }

    pub(crate) fn parse_with(descriptor: Name<'a>, is_class_name: impl Fn(Name<'a>) -> bool) -> Option<Self> {
        let mut rest = descriptor.bytes().strip_prefix(b"(")?;
        while let Some(after) = skip_field_type(rest, &is_class_name) {
            rest = after;
        }
        let result = rest.strip_prefix(b")")?;
        (result == b"V" || skip_field_type(result, is_class_name)?.is_empty()).then_some(Self(descriptor))
    }

    pub fn descriptor(self) -> Name<'a> {
        self.0
    }

    #[inline]
    pub fn parameters(self) -> Parameters<'a> {
        Parameters(&self.0.bytes()[1..])
    }

    /// The return type, whose basic type may be `Void`.
    #[inline]
    pub fn result(self) -> FieldType<'a> {
        self.parameters().result()
    }

    /// The slots that the parameters take, not counting a receiver.
    #[inline]
    pub fn parameter_slots(self) -> usize {
        self.parameters().map(|parameter| parameter.basic_type().slots()).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Parameters<'a>(&'a [u8]);

impl<'a> Parameters<'a> {
    /// The return type, found by skipping the parameters that are left: a class name may hold a `)`.
    #[inline]
    pub fn result(mut self) -> FieldType<'a> {
        while self.next().is_some() {}
        FieldType(Name::new(&self.0[1..]))
    }
}

impl<'a> Iterator for Parameters<'a> {
    type Item = FieldType<'a>;

    #[inline]
    fn next(&mut self) -> Option<FieldType<'a>> {
        let length = self.0.len() - skip_field_type(self.0, |_| true)?.len();
        self.0.split_off(..length).map(|parameter| FieldType(Name::new(parameter)))
    }
}
