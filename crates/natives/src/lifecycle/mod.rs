//! The doors from the class library into the loader and the linker.

mod boot_loader;
mod class_loader;
pub(crate) mod member_name;
mod method_handle_natives;
mod module;

use runtime::class::Traits;
use runtime::native::Native;
use runtime::{Handle, Thread, string};

use crate::Table;

pub(crate) const CLASSES: &[Table] = &[
    // Each shape of string concatenation has a generated class, and so this binds to a native method of any class.
    ("", &[Native { name: "join", fits: |method| method.holder.has(Traits::STUB), call: linker::join }]),
    ("java/lang/ClassLoader", class_loader::NATIVES),
    ("java/lang/Module", module::NATIVES),
    ("java/lang/invoke/MethodHandleNatives", method_handle_natives::NATIVES),
    ("jdk/internal/jimage/NativeImageBuffer", boot_loader::IMAGE_NATIVES),
    ("jdk/internal/loader/BootLoader", boot_loader::NATIVES),
];

/// The dotted name of a class or package, in internal form.
pub(crate) fn internal_name(t: &Thread, name: Handle) -> Vec<u8> {
    let mut bytes = string::to_name_bytes(t, name);
    bytes.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
    bytes
}
