//! Format checking (JVMS 4.8).

use bumpalo::Bump;

use crate::{ClassFile, FormatError};

#[derive(Clone, Copy, Debug)]
pub struct FormatOptions {
    /// The newest class-file version of the JDK in use: 61 for JDK 17.
    pub max_major: u16,
    pub preview_enabled: bool,
}

/// Checks that `bytes` is a well-formed class file. Bytecode is left to the verifier.
pub fn check_format(bytes: &[u8], _options: FormatOptions) -> Result<(), FormatError> {
    ClassFile::index(bytes, &Bump::new()).map(drop)
}
