//! The native methods of the JDK's class library, one file for each Java class.
//!
//! A function binds by its name and types (see [`runtime::native`]), so those of all releases sit side by side. It may
//! also replace a method that has bytecode. Objects are held by handle across anything that can collect.

mod clock;
mod internal;
mod lang;
mod lifecycle;
mod management;
mod math;
pub mod os;
mod reflect;
pub mod registered;
mod support;
pub mod threads;

pub use support::Fields;

use runtime::class::Traits;
use runtime::native::{Native, NativeId};
use runtime::{JResult, MethodRef, Thread, Vm, natives};

pub use self::reflect::accessors::instantiate;
pub use self::reflect::boxing;
pub use self::support::string_array;

/// The name of a class, and the functions that can bind to its methods.
type Table = (&'static str, &'static [Native]);

static PARTS: &[&[Table]] = &[
    &[("", HOOKS)],
    lifecycle::CLASSES,
    lang::CLASSES,
    reflect::CLASSES,
    internal::CLASSES,
    management::CLASSES,
    math::CLASSES,
    os::CLASSES,
];

/// With these the JDK's C code looks up its fields and functions, which takes no such step here.
const HOOKS: &[Native] = natives! {
    "registerNatives" => |_: &Thread| (),
    "initIDs" => |_: &Thread| (),
};

/// The function for a method of one of the JDK's own classes, or the slot for any other native method.
pub fn find(vm: &Vm, method: MethodRef) -> Option<NativeId> {
    if !method.holder.has(Traits::TRUSTED | Traits::STUB) {
        return method.is_native().then(|| registered::id(vm, method));
    }
    let search = |class: &[u8]| {
        PARTS.iter().enumerate().find_map(|(part, tables)| {
            tables.iter().enumerate().filter(|(_, table)| table.0.as_bytes() == class).find_map(|(table, (_, rows))| {
                let row = rows.iter().position(|native| method.name == native.name && (native.fits)(method))?;
                Some(NativeId(u32::from_le_bytes([row as u8, table as u8, part as u8, 0])))
            })
        })
    };
    search(method.holder.name.bytes()).or_else(|| method.is_native().then(|| search(b""))?)
}

/// Arguments and result are as frame slots hold them.
#[inline]
pub fn call(t: &Thread, id: NativeId, arguments: &[u64]) -> JResult<u64> {
    if id.0 & registered::TAG != 0 {
        return registered::call(t, id, arguments);
    }
    let [row, table, part, _] = id.0.to_le_bytes().map(usize::from);
    (PARTS[part][table].1[row].call)(t, arguments)
}
