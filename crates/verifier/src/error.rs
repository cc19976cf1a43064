//! Why verification did not succeed.

use std::fmt;

#[derive(Debug)]
pub enum Error<E> {
    Rejected(Box<Rejection>),
    /// A class that the verifier needed could not be loaded.
    Load(E),
}

/// The Java error that a [`Rejection`] becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionKind {
    Verify,
    ClassFormat,
}

impl RejectionKind {
    /// The internal name of the error's class.
    pub const fn class_name(self) -> &'static str {
        match self {
            Self::Verify => "java/lang/VerifyError",
            Self::ClassFormat => "java/lang/ClassFormatError",
        }
    }
}

/// A fault in a method. It is displayed as the message of the Java error.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub kind: RejectionKind,
    pub problem: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}
