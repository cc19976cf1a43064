//! Loading, creating and unloading classes (JVMS 5.3).
//!
//! [`load`] asks a loader for a class and records the answer. The loader, sooner or later, calls [`define`], which
//! derives the class from its bytes. Where the specification leaves the order of steps open, it is HotSpot's.
//!
//! Invariant: a definition either fails before it touches an arena, or completes without collecting.

pub mod access;
mod array;
mod boot;
mod class_path;
pub mod constraints;
mod create;
mod define;
mod dictionary;
mod in_progress;
mod jimage;
mod layout;
mod load;
mod loaders;
mod mirror;
pub mod modules;
mod overlay;
pub mod place;
mod saved;
mod supertypes;

pub use array::array_of;
pub use boot::{BootError, boot_package_location, bootstrap, find_bootstrap, image, open_library};
pub use define::{Definition, Hidden, define, define_with, format_options};
pub use dictionary::find_loaded;
pub use jimage::JImage;
pub use load::{for_name, load, load_type};
pub use loaders::{Statistics, depend_on, is_built_in, loader_id, statistics, unload};
pub use mirror::modifiers;
pub use saved::SavedLoaders;
