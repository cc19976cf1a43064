//! Why verification did not succeed.

use std::fmt;

use classfile::Bci;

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

/// A fault in a method. It is displayed as the message of the Java error, in HotSpot's layout.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub kind: RejectionKind,
    pub problem: String,
    /// Class, name and descriptor, as in `a/B.run()V`.
    pub method: String,
    /// The offset and mnemonic of the instruction at fault.
    pub instruction: Option<(Bci, String)>,
    pub mismatch: Option<Mismatch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub expected: String,
    pub found: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nException Details:\n  Location:\n    {}", self.problem, self.method)?;
        if let Some((bci, mnemonic)) = &self.instruction {
            write!(f, " @{bci}: {mnemonic}")?;
        }
        if let Some(Mismatch { expected, found }) = &self.mismatch {
            write!(f, "\n  Reason:\n    Type {found} is not assignable to {expected}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Rejection {}

/// A fault on its way up to where its method and instruction are known.
pub(crate) struct Fault {
    pub kind: RejectionKind,
    pub problem: String,
    pub mismatch: Option<Mismatch>,
    /// Whether type inference may still accept a class of version 50.
    pub allows_fallback: bool,
}

/// Why checking stopped: a fault, or a class that did not load.
pub(crate) enum Stop<E> {
    Fault(Box<Fault>),
    Load(Box<E>),
}

impl<E> Stop<E> {
    #[cold]
    pub fn verify(problem: impl ToString) -> Self {
        Self::fault(RejectionKind::Verify, problem.to_string(), None, true)
    }

    #[cold]
    pub fn mismatch(problem: impl ToString, expected: String, found: String) -> Self {
        Self::fault(RejectionKind::Verify, problem.to_string(), Some(Mismatch { expected, found }), true)
    }

    /// A table can be read, but does not fit the code.
    #[cold]
    pub fn misfit(problem: impl ToString) -> Self {
        Self::fault(RejectionKind::ClassFormat, problem.to_string(), None, true)
    }

    /// A stack map cannot be read. HotSpot does not fall back from this.
    #[cold]
    pub fn bad_stack_map(problem: &str) -> Self {
        Self::fault(RejectionKind::ClassFormat, format!("StackMapTable format error: {problem}"), None, false)
    }

    #[cold]
    pub fn too_complex() -> Self {
        Self::fault(RejectionKind::Verify, "Class is too complex to verify".to_owned(), None, false)
    }

    fn fault(kind: RejectionKind, problem: String, mismatch: Option<Mismatch>, allows_fallback: bool) -> Self {
        Self::Fault(Box::new(Fault { kind, problem, mismatch, allows_fallback }))
    }
}

pub(crate) type Checked<T, H> = Result<T, Stop<<H as crate::Hierarchy>::Error>>;
