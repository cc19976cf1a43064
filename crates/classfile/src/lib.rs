//! A checked, zero-copy view of Java class files (JVMS chapter 4).
//!
//! [`ClassFile::index`] finds the parts of a file and checks only that they lie inside it, which is all that a
//! trusted class needs. Any other file must first pass [`check_format`]; after that no accessor panics, except that
//! a pool index taken from *bytecode* is to be trusted only once the method has been verified.

mod annotations;
mod attributes;
pub mod build;
mod class;
mod code;
mod decoder;
mod descriptor;
mod effect;
mod error;
mod flags;
mod format;
mod instruction;
mod name;
pub mod opcode;
mod pool;
mod reader;

pub use annotations::AnnotationTypes;
pub use attributes::{
    Attribute, AttributeIter, Attributes, BootstrapMethod, EnclosingMethod, InnerClass, MethodParameter,
    RecordComponent,
};
pub use class::{ClassFile, Member, Members};
pub use code::{Code, ExceptionHandler, LocalVariable};
pub use decoder::{DecodeError, Instructions, decode, decode_inline};
pub use descriptor::{BasicType, FieldType, MAX_ARRAY_DIMENSIONS, MethodDescriptor, Parameters};
pub use effect::{Effect, Operand, Shuffle};
pub use error::{FormatError, FormatErrorKind};
pub use flags::AccessFlags;
pub use format::{FormatOptions, check_format};
pub use instruction::{Bci, Condition, Instruction, InvokeKind, Kind, Operator, StackOp, Switch};
pub use name::{Name, str_to_modified_utf8, utf16_to_modified_utf8};
pub use pool::{Constant, ConstantPool, CpIndex, MemberKind, MemberRef, ReferenceKind};
pub use reader::Reader;
