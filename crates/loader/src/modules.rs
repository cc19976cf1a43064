//! Run-time modules (JVMS 5.3.6).
//!
//! The VM keeps only which module each package is in, and whether it is exported to all. That answers nearly every
//! question. For the others it asks `java.lang.Module`, whose tables already hold their modules weakly.

use std::cell::{Cell, RefCell};

use classfile::Name;
use hashbrown::HashTable;
use heap::Anchor;
use runtime::class::{Traits, name_hash};
use runtime::{ClassRef, Handle, JResult, LoaderId, Thread, Value, Vm, call, string, throw};

use crate::{loader_id, loaders};

const JAVA_BASE: &str = "java.base";

/// A named module, in the arena of its loader.
struct Module {
    object: Anchor,
    name: runtime::Name,
    version: &'static str,
    location: &'static str,
}

struct Package {
    name: runtime::Name,
    module: &'static Module,
    is_exported_to_all: Cell<bool>,
}

#[derive(Default)]
struct Modules {
    /// The packages of named modules, by loader.
    packages: RefCell<Vec<HashTable<&'static Package>>>,
    java_base: Cell<Option<Anchor>>,
    boot_unnamed: Cell<Option<Anchor>>,
}

impl Modules {
    fn package(&self, loader: LoaderId, name: Name) -> Option<&'static Package> {
        self.packages.borrow().get(loader.0 as usize)?.find(name_hash(name.bytes()), |it| it.name == name).copied()
    }
}

fn package(vm: &Vm, loader: LoaderId, name: Name) -> Option<&'static Package> {
    vm.extension::<Modules>().package(loader, name)
}

/// What `Module.defineModule0` tells the VM. Packages are in internal form.
pub struct Declaration<'a> {
    pub module: Handle,
    pub is_open: bool,
    pub version: &'a str,
    pub location: &'a str,
    pub packages: &'a [Vec<u8>],
}

pub fn define(t: &Thread, Declaration { module, is_open, version, location, packages }: Declaration) -> JResult<()> {
    let (vm, modules) = (t.vm(), t.vm().extension::<Modules>());
    let name = module
        .get(t, &t.known().module_name)
        .ok_or_else(|| throw::illegal_argument(t, "Module name cannot be null"))?;
    let name = string::to_name_bytes(t, name);
    let loader = vm.loader(loader_id(t, module.get(t, &t.known().module_loader)));
    check_packages_are_free(t, loader.id, Name::new(&name), packages)?;

    let arena = &loader.arena;
    let keep = |text: &str| str::from_utf8(arena.copy(text.as_bytes())).expect("a copy of text is text");
    let (object, name) = (loader.hold(t, Some(module)), Name::new(arena.copy(&name)));
    let record = arena.keep(Module { object, name, version: keep(version), location: keep(location) });
    let mut tables = modules.packages.borrow_mut();
    let length = tables.len().max(loader.id.0 as usize + 1);
    tables.resize_with(length, HashTable::new);
    for name in packages {
        let package = Package { name: Name::new(arena.copy(name)), module: record, is_exported_to_all: is_open.into() };
        tables[loader.id.0 as usize]
            .insert_unique(name_hash(name), arena.keep(package), |it| name_hash(it.name.bytes()));
    }
    if loader.id == LoaderId::BOOT && name == JAVA_BASE {
        modules.java_base.set(Some(object));
        // Every class so far, hidden or not, was waiting for its module.
        for class in vm.loaders().iter().flat_map(|loader| loader.classes.borrow().clone()) {
            vm.heap.set_ref(vm.heap.anchored(class.mirror), vm.known.class_module.get(), t.raw(module));
        }
    }
    Ok(())
}

fn check_packages_are_free(t: &Thread, loader: LoaderId, module: Name, packages: &[Vec<u8>]) -> JResult<()> {
    let (vm, modules) = (t.vm(), t.vm().extension::<Modules>());
    // The built-in loaders get their modules at boot, before any of their unnamed modules has a class.
    let classes =
        if loaders::is_built_in(vm, loader) { Vec::new() } else { vm.loader(loader).classes.borrow().clone() };
    let in_use: foldhash::HashSet<Name> = classes.iter().map(|class| class.name.package()).collect();
    for name in packages.iter().map(|name| Name::new(name)) {
        let holder = match modules.package(loader, name) {
            Some(other) if other.module.name == module => {
                return Err(throw::new(
                    t,
                    "java/lang/IllegalStateException",
                    format_args!("Module {module} is already defined"),
                ));
            }
            Some(other) => format!("another module, {},", other.module.name),
            None if in_use.contains(&name) => "the unnamed module".to_owned(),
            None => continue,
        };
        let message =
            format_args!("Package {name} for module {module} is already in {holder} defined to the class loader");
        return Err(throw::new(t, "java/lang/IllegalStateException", message));
    }
    Ok(())
}

pub fn export_to_all(t: &Thread, module: Handle, name: Name) {
    if let Some(package) = package(t.vm(), loader_id(t, module.get(t, &t.known().module_loader)), name) {
        package.is_exported_to_all.set(true);
    }
}

pub fn set_boot_unnamed_module(t: &Thread, module: Handle) {
    t.vm().extension::<Modules>().boot_unnamed.set(Some(t.vm().loader(LoaderId::BOOT).hold(t, Some(module))));
}

/// The name and location of the module from which the bootstrap loader reads a package.
pub fn boot_source_of(vm: &Vm, package: Name) -> Option<(runtime::Name, &'static str)> {
    let modules = vm.extension::<Modules>();
    if modules.java_base.get().is_none() {
        return Some((Name::from_static(JAVA_BASE), "jrt:/java.base"));
    }
    modules.package(LoaderId::BOOT, package).map(|package| (package.module.name, package.module.location))
}

/// The module of a new class.
pub(crate) fn module_for(t: &Thread, loader: LoaderId, class: Name, traits: Traits) -> Option<Handle> {
    let modules = t.vm().extension::<Modules>();
    match modules.package(loader, class.package()) {
        Some(package) => t.anchored(package.module.object),
        None if traits.contains(Traits::STUB) => t.anchored(modules.java_base.get()?),
        None if loader == LoaderId::BOOT => t.anchored(modules.boot_unnamed.get()?),
        None => t.vm().loader(loader).object(t)?.get(t, &t.known().loader_unnamed_module),
    }
}

fn is_named(t: &Thread, module: Handle) -> bool {
    module.get(t, &t.known().module_name).is_some()
}

fn ask(t: &Thread, module: Handle, question: &str, descriptor: &str, arguments: &[Value]) -> JResult<bool> {
    let method = call::find(t, t.known().module.get(), question, descriptor)?;
    Ok(call::with_receiver(t, method, module, arguments)?.int() != 0)
}

pub(crate) fn can_read(t: &Thread, source: Handle, destination: Handle) -> JResult<bool> {
    let is_java_base =
        || t.vm().extension::<Modules>().java_base.get().is_some_and(|it| destination.is(t, t.anchored(it)));
    Ok(!is_named(t, source)
        || is_java_base()
        || ask(t, source, "canRead", "(Ljava/lang/Module;)Z", &[destination.into()])?)
}

/// Whether `module` exports the package of its class `class` to `other`.
pub(crate) fn exports(t: &Thread, module: Handle, class: ClassRef, other: Handle) -> JResult<bool> {
    let name = class.name.package();
    if !is_named(t, module) || package(t.vm(), class.loader, name).is_some_and(|it| it.is_exported_to_all.get()) {
        return Ok(true);
    }
    let name = string::new(t, &name.external().to_string())?;
    ask(t, module, "isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z", &[name.into(), other.into()])
}

pub(crate) fn name_of(t: &Thread, module: Handle) -> Option<String> {
    module.get(t, &t.known().module_name).map(|name| string::to_rust(t, name))
}

/// `module java.base` or `unnamed module @0x1b6d3586`.
pub(crate) fn identify(t: &Thread, module: Handle) -> String {
    let unnamed = || format!("unnamed module @{:#x}", t.vm().identity_hash(t.raw(module)));
    name_of(t, module).map_or_else(unnamed, |name| format!("module {name}"))
}

/// `@1.0` for the module of a package, if it has a version and is not part of the JDK.
pub(crate) fn version_suffix(vm: &Vm, loader: LoaderId, name: Name) -> String {
    let module = package(vm, loader, name).map(|package| package.module);
    let is_shown = |module: &&Module| !(module.version.is_empty() || module.location.starts_with("jrt:/"));
    module.filter(is_shown).map_or_else(String::new, |module| format!("@{}", module.version))
}

pub(crate) fn forget(vm: &Vm, loader: LoaderId) {
    if let Some(packages) = vm.extension::<Modules>().packages.borrow_mut().get_mut(loader.0 as usize) {
        *packages = HashTable::new();
    }
}

pub(crate) struct SavedModules {
    packages: &'static [&'static [(u64, &'static Package)]],
    java_base: Option<Anchor>,
    boot_unnamed: Option<Anchor>,
}

pub(crate) fn save(vm: &Vm, image: &impl heap::Keep) -> SavedModules {
    let modules = vm.extension::<Modules>();
    let save =
        |table: &HashTable<&'static Package>| image.list(table.iter().map(|&it| (name_hash(it.name.bytes()), it)));
    let packages = image.list(modules.packages.borrow().iter().map(save));
    SavedModules { packages, java_base: modules.java_base.get(), boot_unnamed: modules.boot_unnamed.get() }
}

impl SavedModules {
    pub fn restore(&self, vm: &Vm) {
        let restore = |saved: &&[(u64, &'static Package)]| {
            let mut table = HashTable::with_capacity(saved.len());
            saved
                .iter()
                .for_each(|&(hash, package)| _ = table.insert_unique(hash, package, |it| name_hash(it.name.bytes())));
            table
        };
        let modules = vm.extension::<Modules>();
        modules.packages.replace(self.packages.iter().map(restore).collect());
        modules.java_base.set(self.java_base);
        modules.boot_unnamed.set(self.boot_unnamed);
    }
}
