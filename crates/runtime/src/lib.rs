//! The shared model of the VM: classes, members, loader data, threads, monitors, exceptions and events.
//!
//! This crate holds data and primitives. The stages of a class's life keep their logic in their own crates, and the
//! few calls from here into them go through [`Services`].
//!
//! All Java threads of a [`Vm`] are coroutines on one OS thread, so state is in cells, not behind locks. Any function
//! that takes a [`Thread`] and returns a [`JResult`] may run Java code, switch threads and collect garbage. Across such
//! a call, hold objects by [`Handle`] only, and hold no `RefCell` borrow.

pub mod arena;
pub mod backtrace;
pub mod call;
pub mod class;
pub mod event;
pub mod gc;
pub mod handle;
pub mod image;
mod inspect;
pub mod known;
pub mod loader_data;
pub mod mapping;
pub mod member;
pub mod monitor;
pub mod native;
pub mod new;
pub mod options;
pub mod pool;
pub mod reach;
pub mod scheduler;
pub mod services;
pub mod string;
pub mod thread;
pub mod throw;
pub mod value;
mod vm;
pub mod waits;

pub use class::{Class, ClassKind, ClassRef, State};
pub use event::Event;
pub use handle::Handle;
pub use loader_data::{LoaderData, LoaderId};
pub use member::{Field, FieldRef, Method, MethodRef};
pub use options::Options;
pub use services::{Frame, Services};
pub use thread::{Thread, ThreadId, Wait};
pub use throw::{JResult, Thrown};
pub use value::Value;
pub use vm::Vm;

/// A name or descriptor. It points into the bytes or the arena of the class that it came from, and lives as long.
pub type Name = classfile::Name<'static>;
