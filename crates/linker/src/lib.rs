//! Linking (JVMS 5.4): verification, preparation, resolution, access control and method selection.
//!
//! Resolution is lazy: each symbolic reference is resolved when an instruction first needs it.
//!
//! Invariant: an outcome, once recorded, never changes. Threads may race to resolve one reference, and the first to
//! finish decides for all.

mod access;
mod call_site;
mod class;
mod constant;
mod failure;
mod field;
mod invoke;
mod link;
mod lookup;
mod message;
mod method;
mod polymorphic;
mod select;
mod shortcut;
mod upcall;
mod verify;

pub use access::nest_host;
pub use call_site::link_call_site;
pub use class::resolve_class;
pub use constant::{as_object, instruction_of, resolve_constant};
pub use field::{FieldAccess, resolve_field, resolve_field_reference, resolved_field};
pub use invoke::{Dispatch, Invocation, resolve_invoke, resolve_method_reference, resolved_invoke};
pub use link::link;
pub use message::{cast_message, describe_location};
pub use method::has_method;
pub use polymorphic::{is_signature_polymorphic, polymorphic_dispatch};
pub use select::{select, select_interface, try_select};
pub use shortcut::join;
pub use upcall::method_of;
pub use verify::verify_in_place_of;

use classfile::{ClassFile, Name};
use runtime::ClassRef;

/// A symbolic reference to a field or a method, whose class has been resolved.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// The class that refers. With `None`, neither access nor loading constraints are checked.
    pub from: Option<ClassRef>,
    pub named: ClassRef,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
}

fn file_of(class: ClassRef) -> &'static ClassFile<'static> {
    class.file().expect("a class with symbolic references has a class file")
}
