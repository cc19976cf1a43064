//! The boot image: a booted and warmed-up JDK, saved once and mapped by later runs.
//!
//! [`build`] boots a VM of its own and warms it up, [`scrub`] takes out of it all that belongs to that one run, and
//! [`file`] writes it. A later run maps the file, and [`resume`] redoes what was taken out. Whenever any of this fails,
//! or a setting could have changed what is in the image, the VM boots as if there were none.

mod build;
mod file;
mod resume;
mod scrub;

use runtime::Options;
use runtime::options::Verify;

use self::file::Found;
pub use self::file::Key;
use crate::cache::Shelf;
use crate::{Error, Vm};

/// Room for about ten images.
const SHELF_BYTES: u64 = 160 << 20;
/// In a smaller heap, the image's own objects would take room that the program may count on.
const MIN_HEAP_BYTES: usize = 16 << 20;

/// Starts a VM from the image of its JDK, which is made first if need be. Gives `None` if the VM must boot instead.
pub fn start(options: &Options) -> Result<Option<Vm>, Error> {
    let Some(vm) = suits(options).then(|| map(options)).flatten() else { return Ok(None) };
    Ok(vm.enter(resume::resume)??.then_some(vm))
}

fn map(options: &Options) -> Option<Vm> {
    let (shelf, key) = (Shelf::named("images", SHELF_BYTES)?, Key::of(&options.java_home).ok()?);
    let found = match file::find(&shelf, key) {
        Found::Nothing => build::build(&shelf, key, options).map(|()| file::find(&shelf, key)).ok()?,
        found => found,
    };
    let Found::Image(image) = found else { return None };
    Vm::empty(options.clone(), |vm| image.restore(vm)).ok()
}

/// Whether the options leave the JDK's own classes as they were when the image was made.
fn suits(options: &Options) -> bool {
    let is_in_jdk =
        |name: &str| ["java", "javax", "jdk", "sun", "com"].contains(&name.split('.').next().unwrap_or(name));
    let is_asserted = |(name, is_on): &(String, bool)| {
        *is_on && is_in_jdk(name) && (!name.starts_with("com.") || name.starts_with("com.sun"))
    };
    let assertions = &options.assertions;
    options.max_heap_bytes >= MIN_HEAP_BYTES
        && options.verify != Verify::All
        && options.boot_class_path.is_empty()
        && options.print_code.is_none()
        && options.max_metadata_bytes.is_none()
        && !assertions.in_system_classes
        && !assertions.classes.iter().chain(&assertions.packages).any(is_asserted)
        && options.properties.iter().all(|(key, _)| !key.starts_with("jdk.module.") || resume::is_redone(key))
}
