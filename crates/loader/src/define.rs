//! Deriving a class from a class file (JVMS 5.3.5).

use bumpalo::Bump;
use classfile::{ClassFile, FormatError, FormatOptions, Name};
use runtime::class::Traits;
use runtime::{ClassRef, Event, Handle, JResult, LoaderId, Thread, Thrown, call, scheduler, throw};

use crate::place::{self, Place};
use crate::{create, dictionary, loaders, modules, supertypes};

/// The major version of class files is that of the JDK's release plus this.
const MAJOR_VERSION_BIAS: u16 = 44;

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub loader: LoaderId,
    pub bytes: &'a [u8],
    /// The name that the class must have. A hidden class is given this name, whatever its file says.
    pub name: Option<Name<'a>>,
    pub protection_domain: Option<Handle>,
    /// Where the bytes came from, for logs.
    pub source: Option<&'a str>,
    /// The bytes are the JDK's own or the VM's, and are neither checked nor verified.
    pub trusted: bool,
    pub hidden: Option<Hidden>,
}

#[derive(Clone, Copy)]
pub struct Hidden {
    /// The nest to join. Otherwise the class is its own host.
    pub nest_host: Option<ClassRef>,
    /// Whether it stays for as long as its loader does.
    pub strong: bool,
    pub class_data: Option<Handle>,
}

impl<'a> Definition<'a> {
    pub fn new(loader: LoaderId, bytes: &'a [u8]) -> Self {
        Self { loader, bytes, name: None, protection_domain: None, source: None, trusted: false, hidden: None }
    }
}

/// Defines a class, and leaves a handle to its mirror in the caller's scope.
pub fn define(t: &Thread, definition: Definition) -> JResult<ClassRef> {
    let is_accessor = loaders::is_reflection_loader(t.vm(), definition.loader);
    define_with(t, definition, if is_accessor { Traits::TRUSTED | Traits::UNCHECKED } else { Traits::empty() })
}

/// As [`define`], for a class that the VM vouches for with `traits`.
pub fn define_with(t: &Thread, definition: Definition, mut traits: Traits) -> JResult<ClassRef> {
    traits.set(Traits::HIDDEN, definition.hidden.is_some());
    if definition.trusted {
        traits |= Traits::TRUSTED;
    }
    let class = t.scope(|| {
        let lock = loaders::lock_of(t, definition.loader).filter(|_| definition.hidden.is_none());
        loaders::with_lock(t, lock, || derive(t, definition, traits))
    })?;
    t.anchored(class.mirror);
    Ok(class)
}

/// The steps are those of JVMS 5.3.5. As in HotSpot, the first comes last, when no Java code can run after it.
fn derive(t: &Thread, definition: Definition, traits: Traits) -> JResult<ClassRef> {
    let Definition { loader, hidden, source, .. } = definition;
    // Step 2: the format, the version and the name.
    let scratch = Bump::new();
    let file = parse(t, definition, traits, &scratch)?;
    let name = checked_name(t, definition, &file)?;
    t.emit(|| Event::Deriving { name });
    // Steps 3 and 4: the superclass and the superinterfaces.
    let supertypes = supertypes::load(t, loader, name, &file)?;
    check_package(t, loader, name)?;
    let place = Place { name, class: None, loader, module: modules::module_for(t, loader, name, traits) };
    if !traits.contains(Traits::TRUSTED) {
        supertypes::check(t, place, &file, &supertypes)?;
    }
    scheduler::switch_point(t);
    let can_unload = hidden.is_some_and(|hidden| !hidden.strong) || !loaders::is_built_in(t.vm(), loader);
    create::make_room(t, create::estimated_bytes(&file), can_unload)?;
    // Step 1: the loader has no class of this name yet, nor is it constrained to another (JVMS 5.3.4).
    if hidden.is_none() {
        // The VM takes no lock for its own definitions, so of two threads that race, both use the class of the first.
        if let Some(class) = dictionary::find(t.vm(), loader, name).filter(|_| loader == LoaderId::BOOT) {
            return Ok(class);
        }
        dictionary::check_free(t, loader, place, file.flags())?;
    }
    // Step 5: the class is created, and its loader recorded as an initiating loader.
    let class = create::declared(t, definition, place, &file, &supertypes, traits);
    let mirror = t.anchored(class.mirror);
    if hidden.is_none() {
        dictionary::record(t, loader, class);
    }
    t.emit(|| Event::Defined { class, source });
    if let (Some(object), None) = (t.vm().loader(loader).object(t), hidden) {
        let add_class = call::find(t, t.known().class_loader.get(), "addClass", "(Ljava/lang/Class;)V")?;
        call::with_receiver(t, add_class, object, &[mirror.into()])?;
    }
    Ok(class)
}

/// The class-file versions that this VM accepts.
pub fn format_options(vm: &runtime::Vm) -> FormatOptions {
    let options = &vm.options;
    FormatOptions { max_major: options.release + MAJOR_VERSION_BIAS, preview_enabled: options.enable_preview }
}

fn parse<'a>(t: &Thread, definition: Definition<'a>, traits: Traits, scratch: &'a Bump) -> JResult<ClassFile<'a>> {
    let reject = |error: FormatError| -> Thrown {
        let message = definition.name.map_or_else(|| error.to_string(), |name| error.message_about(name));
        throw::new(t, error.kind.class_name(), message)
    };
    if !traits.contains(Traits::TRUSTED) {
        classfile::check_format(definition.bytes, format_options(t.vm())).map_err(reject)?;
    }
    ClassFile::index(definition.bytes, scratch).map_err(reject)
}

fn checked_name<'a>(t: &Thread, definition: Definition<'a>, file: &ClassFile<'a>) -> JResult<Name<'a>> {
    let (expected, found) = (definition.name.unwrap_or(file.name()), file.name());
    if expected == found || definition.hidden.is_some() {
        return Ok(expected);
    }
    Err(throw::no_class_def_found(t, format_args!("{expected} (wrong name: {found})")))
}

/// `ClassLoader` checks this too, but only when it is told the name.
fn check_package(t: &Thread, loader: LoaderId, name: Name) -> JResult<()> {
    if !name.bytes().starts_with(b"java/") || loaders::is_privileged(t.vm(), loader) {
        return Ok(());
    }
    let (loader, package) = (place::loader_name(t, loader), name.package().external());
    let message = format_args!("Class loader (instance of): {loader} tried to load prohibited package name: {package}");
    Err(throw::new(t, "java/lang/SecurityException", message))
}
