//! Why a file is not a usable class.

use std::fmt;

use crate::Name;

/// The Java error that a [`FormatError`] becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatErrorKind {
    ClassFormat,
    UnsupportedClassVersion,
    /// The file describes a module.
    NoClassDefFound,
}

impl FormatErrorKind {
    /// The internal name of the error's class.
    pub const fn class_name(self) -> &'static str {
        match self {
            Self::ClassFormat => "java/lang/ClassFormatError",
            Self::UnsupportedClassVersion => "java/lang/UnsupportedClassVersionError",
            Self::NoClassDefFound => "java/lang/NoClassDefFoundError",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    pub kind: FormatErrorKind,
    pub message: String,
}

/// Stands in a message for the name of the class, which a bad file cannot be trusted to give.
pub(crate) const THE_CLASS: &str = "<Unknown>";

impl FormatError {
    /// The message, with the name that the class was expected to have.
    pub fn message_about(&self, class: Name) -> String {
        match self.kind {
            FormatErrorKind::ClassFormat if *self == Self::truncated() => self.message.clone(),
            FormatErrorKind::ClassFormat => format!("{} in class file {class}", self.message),
            _ => self.message.replacen(THE_CLASS, &class.to_string(), 1),
        }
    }

    #[cold]
    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self { kind: FormatErrorKind::ClassFormat, message: message.into() }
    }

    #[cold]
    pub(crate) fn truncated() -> Self {
        Self::malformed("Truncated class file")
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FormatError {}
