//! Class loaders as the VM knows them: their ids, their locks, and their end.

use std::cell::Cell;

use heap::{Hold, OwnerId, layout};
use runtime::{ClassRef, Handle, LoaderData, LoaderId, Thread, Vm, monitor};

use crate::{constraints, modules};

const PLATFORM_LOADER: &str = "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
const APPLICATION_LOADER: &str = "jdk/internal/loader/ClassLoaders$AppClassLoader";
/// Before JDK 22, each accessor that reflection generates has a loader of this class to itself.
const REFLECTION_LOADER: &str = "jdk/internal/reflect/DelegatingClassLoader";

/// The id of a `ClassLoader`, or with `None` of the bootstrap loader.
pub fn loader_id(t: &Thread, loader: Option<Handle>) -> LoaderId {
    let Some(loader) = loader else { return LoaderId::BOOT };
    let field = &t.known().loader_id;
    if loader.get(t, field) == LoaderId::BOOT.0 {
        let is_built_in = [PLATFORM_LOADER, APPLICATION_LOADER].iter().any(|name| is_jdk_class(loader.class(t), name));
        let owner = if is_built_in { OwnerId::PERMANENT } else { t.heap().add_owner() };
        let data = t.vm().add_loader(owner, Some(t.heap().anchor(t.raw(loader), Hold::By(owner))));
        loader.set_at(t, layout::OWNER, owner.0);
        loader.set(t, field, data.id.0);
    }
    LoaderId(loader.get(t, field))
}

fn is_jdk_class(class: ClassRef, name: &str) -> bool {
    class.name == name && class.loader == LoaderId::BOOT
}

fn is_instance_of(vm: &Vm, loader: LoaderId, class: &str) -> bool {
    vm.loader(loader).object.is_some_and(|object| is_jdk_class(vm.class_of(vm.heap.anchored(object)), class))
}

/// Whether this is the bootstrap, the platform or the application loader.
pub fn is_built_in(vm: &Vm, loader: LoaderId) -> bool {
    !vm.loader(loader).can_unload()
}

/// Whether this is the bootstrap or the platform loader, which alone may define the `java` packages.
pub(crate) fn is_privileged(vm: &Vm, loader: LoaderId) -> bool {
    loader == LoaderId::BOOT || is_instance_of(vm, loader, PLATFORM_LOADER)
}

pub(crate) fn is_reflection_loader(vm: &Vm, loader: LoaderId) -> bool {
    is_instance_of(vm, loader, REFLECTION_LOADER)
}

pub(crate) fn parent(t: &Thread, loader: LoaderId) -> LoaderId {
    loader_id(t, t.vm().loader(loader).object(t).and_then(|object| object.get(t, &t.known().loader_parent)))
}

/// The object on which the VM synchronizes a loader's work. A parallel-capable loader does its own locking.
pub(crate) fn lock_of(t: &Thread, loader: LoaderId) -> Option<Handle> {
    t.vm().loader(loader).object(t).filter(|object| object.get(t, &t.known().loader_parallel_locks).is_none())
}

pub(crate) fn with_lock<R>(t: &Thread, lock: Option<Handle>, body: impl FnOnce() -> R) -> R {
    match lock {
        Some(lock) => monitor::synchronized(t, lock, body),
        None => body(),
    }
}

/// Keeps `class` loaded for as long as `home`, whose metadata is about to refer to it.
pub fn depend_on(vm: &Vm, home: &LoaderData, class: ClassRef) {
    if class.owner != OwnerId::PERMANENT && class.owner != home.owner {
        vm.heap.anchor(vm.heap.anchored(class.mirror), Hold::By(home.owner));
    }
}

/// How many classes and interfaces have ever been defined, and how many of them unloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub loaded: u64,
    pub unloaded: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Counts {
    pub loaded: Cell<u64>,
    unloaded: Cell<u64>,
    /// The class ids in use, those of array classes included.
    pub ids: Cell<usize>,
}

impl Counts {
    /// The classes that unloaded while a boot image was built were never there, as far as a later run can tell.
    pub fn continue_from(&self, saved: &Self) {
        self.loaded.set(saved.loaded.get());
        self.ids.set(saved.ids.get());
    }
}

pub fn statistics(vm: &Vm) -> Statistics {
    let counts = vm.extension::<Counts>();
    Statistics { loaded: counts.loaded.get(), unloaded: counts.unloaded.get() }
}

/// Forgets loaders that a collection found dead. Their dictionaries go with them, and no live one names their classes.
pub fn unload(vm: &Vm, dead: &[&LoaderData]) {
    let counts = vm.extension::<Counts>();
    for loader in dead {
        let classes = loader.classes.borrow();
        counts.ids.update(|ids| ids - classes.len());
        counts.unloaded.update(|count| count + classes.iter().filter(|class| !class.is_array()).count() as u64);
        modules::forget(vm, loader.id);
    }
    constraints::forget(vm, dead);
}
