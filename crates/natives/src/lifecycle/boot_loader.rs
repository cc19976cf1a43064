//! `jdk.internal.loader.BootLoader`, and the library's view of the module image.

use std::collections::BTreeSet;
use std::path::Path;

use classfile::Name;
use runtime::native::Native;
use runtime::{Handle, JResult, LoaderId, Thread, call, natives, new, string};

pub const NATIVES: &[Native] = natives! {
    "getSystemPackageNames" => package_names,
    "getSystemPackageLocation" => package_location,
    "setBootLoaderUnnamedModule0" => loader::modules::set_boot_unnamed_module,
};

pub const IMAGE_NATIVES: &[Native] = natives! { "getNativeMap" => native_map };

/// The packages in which the bootstrap loader has defined a class.
fn package_names(t: &Thread) -> JResult<Handle> {
    let classes = t.vm().loader(LoaderId::BOOT).classes.borrow().clone();
    let declared =
        classes.into_iter().filter(|class| class.file().is_some() && !class.name.bytes().starts_with(b"demitasse/"));
    let names: BTreeSet<_> = declared.map(|class| class.name.package()).filter(|name| *name != "").collect();
    new::array_from(t, loader::array_of(t, t.known().string.get())?, names, |name| string::from_name(t, name))
}

fn package_location(t: &Thread, name: Handle) -> JResult<Option<Handle>> {
    let location = loader::boot_package_location(t.vm(), Name::new(&string::to_name_bytes(t, name)));
    location.map(|location| string::new(t, &location)).transpose()
}

/// Shares the VM's mapping, so that the classes that the built-in loaders read from it need no copy and no checks.
fn native_map(t: &Thread, path: Handle) -> JResult<Option<Handle>> {
    if Path::new(&string::to_rust(t, path)) != t.vm().options.java_home.join("lib/modules") {
        return Ok(None);
    }
    let image = loader::image(t.vm());
    let (address, length) = (image.bytes().as_ptr() as i64, image.bytes().len());
    let class = call::boot_class(t, "java/nio/DirectByteBuffer")?;
    match t.vm().options.release {
        ..21 => call::construct(t, class, "(JI)V", &[address.into(), (length as i32).into()]),
        _ => call::construct(t, class, "(JJ)V", &[address.into(), (length as i64).into()]),
    }
    .map(Some)
}
