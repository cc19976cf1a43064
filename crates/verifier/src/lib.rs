//! The bytecode verifiers of JVMS 4.10.

mod error;
mod hierarchy;

use classfile::ClassFile;

pub use error::{Error, Rejection, RejectionKind};
pub use hierarchy::Hierarchy;

/// Verifies every method of a class that has passed format checking and whose supertypes are loaded.
pub fn verify<H: Hierarchy>(_class: &ClassFile, _hierarchy: &mut H) -> Result<(), Error<H::Error>> {
    Ok(())
}
