//! Why a file is not a usable class.

use std::fmt;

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

impl FormatError {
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
