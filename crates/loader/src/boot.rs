//! The bootstrap class loader (JVMS 5.3.1), and the first classes.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::{fmt, io};

use classfile::{BasicType, Name};
use runtime::class::Traits;
use runtime::{ClassRef, JResult, LoaderId, Thread, Vm};

use crate::class_path::ClassPath;
use crate::define::{Definition, define_with};
use crate::{JImage, array, array_of, load, mirror, modules};

const LIBRARY: &str = "lib/modules";

/// The class library cannot be used.
#[derive(Debug)]
pub struct BootError {
    path: PathBuf,
    cause: io::Error,
}

impl fmt::Display for BootError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot read the class library {}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for BootError {}

#[derive(Default)]
struct Sources {
    image: OnceCell<Rc<JImage>>,
    appended: OnceCell<ClassPath>,
}

impl Sources {
    fn appended(&self, vm: &Vm) -> &ClassPath {
        self.appended.get_or_init(|| ClassPath::open(&vm.options.boot_class_path))
    }
}

/// The JDK's module image.
pub fn image(vm: &Vm) -> Rc<JImage> {
    vm.extension::<Sources>().image.get().expect("bootstrap has mapped the image").clone()
}

/// Maps the class library, at `address` if a boot image needs it there.
pub fn open_library(vm: &Vm, address: Option<usize>) -> io::Result<()> {
    let image = JImage::open_at(&vm.options.java_home.join(LIBRARY), address)?;
    vm.extension::<Sources>().image.get_or_init(|| image.into());
    Ok(())
}

/// Maps the class library, and makes the classes without which no object can exist. No Java code runs.
pub fn bootstrap(t: &Thread) -> Result<(), BootError> {
    const FIRST_CLASSES: [&str; 5] =
        ["java/lang/Object", "java/lang/Class", "java/lang/Cloneable", "java/io/Serializable", "java/lang/String"];
    let vm = t.vm();
    let path = vm.options.java_home.join(LIBRARY);
    let error = |cause| BootError { path: path.clone(), cause };
    if vm.extension::<Sources>().image.get().is_none() {
        open_library(vm, None).map_err(error)?;
    }
    for name in FIRST_CLASSES {
        if !matches!(find_bootstrap(t, Name::from_static(name)), Ok(Some(_))) {
            return Err(error(io::Error::other(format!("it has no {name}"))));
        }
    }
    let early = vm.loader(LoaderId::BOOT).classes.borrow().clone();
    let lacks_mirror = |class: &ClassRef| vm.heap.anchored(class.mirror).is_null();
    early.into_iter().filter(lacks_mirror).for_each(|class| mirror::make(vm, class));

    array::make_primitive(vm, BasicType::Void);
    let primitives = BasicType::PRIMITIVES.map(|basic| array::make_primitive(vm, basic));
    let mut components = primitives.into_iter().chain([vm.known.object.get()]);
    components.try_for_each(|it| array_of(t, it).map(drop)).map_err(|_| error(io::ErrorKind::OutOfMemory.into()))
}

/// The class that the bootstrap loader has or can load under this name.
pub fn find_bootstrap(t: &Thread, name: Name) -> JResult<Option<ClassRef>> {
    load::request(t, LoaderId::BOOT, name)
}

/// Looks for the bytes of a class that is not yet loaded, and defines it.
pub(crate) fn search(t: &Thread, name: Name) -> JResult<Option<ClassRef>> {
    let define = |bytes: &[u8], source: &str, traits: Traits| {
        let definition = Definition {
            name: Some(name),
            source: Some(source),
            trusted: traits.contains(Traits::TRUSTED),
            ..Definition::new(LoaderId::BOOT, bytes)
        };
        define_with(t, definition, traits).map(Some)
    };
    if let Some(bytes) = jdk_stubs::class(name.bytes()) {
        // The warm-up of a boot image plays a program, so stack traces and caller checks must see it.
        let visibility = if name.package() == "demitasse/warmup" { Traits::empty() } else { Traits::STUB };
        return define(bytes, "demitasse", Traits::TRUSTED | Traits::UNCHECKED | visibility);
    }
    match modules::boot_source_of(t.vm(), name.package()) {
        Some((module, location)) => image(t.vm())
            .class(module.bytes(), name.bytes())
            .map_or(Ok(None), |it| define(&it, location, Traits::TRUSTED)),
        None => {
            let sources = t.vm().extension::<Sources>();
            let found = sources.appended(t.vm()).find(name);
            found.map_or(Ok(None), |(bytes, path)| define(&bytes, &path.to_string_lossy(), Traits::empty()))
        }
    }
}

/// Where the bootstrap loader found the classes of a package, if it has loaded any.
pub fn boot_package_location(vm: &Vm, package: Name) -> Option<String> {
    let boot = vm.loader(LoaderId::BOOT);
    let first = boot.classes.borrow().iter().copied().find(|class| class.name.package() == package)?;
    match modules::boot_source_of(vm, package) {
        Some((_, location)) => Some(location.to_owned()),
        None => Some(vm.extension::<Sources>().appended(vm).find(first.name)?.1.to_string_lossy().into_owned()),
    }
}
