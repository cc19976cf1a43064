//! `java.lang.ClassLoader`.

use classfile::Name;
use loader::{Definition, Hidden};
use runtime::class::Traits;
use runtime::native::Native;
use runtime::{ClassRef, Event, Handle, JResult, LoaderId, Thread, natives, string, throw};

use super::internal_name;

pub const NATIVES: &[Native] = natives! {
    "defineClass0" => define_by_lookup,
    "defineClass1" => define_from_array,
    "defineClass2" => define_from_buffer,
    "findBootstrapClass" => find_bootstrap_class,
    "findLoadedClass0" => find_loaded_class,
};

/// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;
/// Set only for classes that the JDK generates for itself.
const ACCESS_VM_ANNOTATIONS: i32 = 8;

type Object = Option<Handle>;

fn copy_of(t: &Thread, array: Handle, offset: i32, length: i32) -> JResult<Vec<u8>> {
    let range =
        usize::try_from(offset).ok().zip(usize::try_from(length).ok()).map(|(start, count)| start..start + count);
    let bytes = range.and_then(|range| array.with_elements(t, |all: &mut [u8]| all.get(range).map(<[u8]>::to_vec)));
    bytes.ok_or_else(|| throw::without_message(t, "java/lang/ArrayIndexOutOfBoundsException"))
}

fn define(t: &Thread, definition: Definition, name: Object, source: Object) -> JResult<ClassRef> {
    let name = name.map(|name| internal_name(t, name));
    let source = source.filter(|_| t.is_observed()).map(|source| string::to_rust(t, source));
    // As in HotSpot, whoever can define a class in the bootstrap loader is taken to be the JDK.
    let trusted = definition.trusted || definition.loader == LoaderId::BOOT;
    loader::define(
        t,
        Definition { name: name.as_deref().map(Name::new), source: source.as_deref(), trusted, ..definition },
    )
}

#[expect(clippy::too_many_arguments, reason = "the JDK's signature")]
pub(crate) fn define_from_array(
    t: &Thread,
    loader: Object,
    name: Object,
    array: Handle,
    offset: i32,
    length: i32,
    protection_domain: Object,
    source: Object,
) -> JResult<ClassRef> {
    let bytes = copy_of(t, array, offset, length)?;
    define(t, Definition { protection_domain, ..Definition::new(loader::loader_id(t, loader), &bytes) }, name, source)
}

#[expect(clippy::too_many_arguments, reason = "the JDK's signature")]
fn define_from_buffer(
    t: &Thread,
    loader: Object,
    name: Object,
    buffer: Handle,
    offset: i32,
    length: i32,
    protection_domain: Object,
    source: Object,
) -> JResult<ClassRef> {
    let address =
        buffer.class(t).field_named("address").map_or(0, |field| buffer.get_at::<i64>(t, field.offset as usize));
    let bytes = match usize::try_from(length) {
        // SAFETY: `ClassLoader` passes the remaining bytes of a direct buffer, which the handle keeps allocated.
        Ok(length @ 1..) => unsafe { std::slice::from_raw_parts((address + i64::from(offset)) as *const u8, length) },
        _ => &[],
    };
    let loader = loader::loader_id(t, loader);
    let in_image = loader::image(t.vm()).lasting(bytes);
    // Any other buffer could change between the checks and the definition.
    let copy = if in_image.is_some() { Vec::new() } else { bytes.to_vec() };
    let trusted = in_image.is_some() && loader::is_built_in(t.vm(), loader);
    define(
        t,
        Definition { protection_domain, trusted, ..Definition::new(loader, in_image.unwrap_or(&copy)) },
        name,
        source,
    )
}

#[expect(clippy::too_many_arguments, reason = "the JDK's signature")]
fn define_by_lookup(
    t: &Thread,
    loader: Object,
    lookup: ClassRef,
    name: Object,
    array: Handle,
    offset: i32,
    length: i32,
    protection_domain: Object,
    initialize: bool,
    flags: i32,
    class_data: Object,
) -> JResult<ClassRef> {
    let bytes = copy_of(t, array, offset, length)?;
    let nest_host = (flags & NESTMATE != 0).then(|| linker::nest_host(t, lookup)).transpose()?;
    let definition = Definition {
        protection_domain,
        trusted: flags & ACCESS_VM_ANNOTATIONS != 0,
        hidden: (flags & HIDDEN != 0).then_some(Hidden { nest_host, strong: flags & STRONG != 0, class_data }),
        ..Definition::new(loader::loader_id(t, loader), &bytes)
    };
    let source = t.is_observed().then(|| string::new(t, &lookup.to_string())).transpose()?;
    let class = define(t, definition, name, source)?;
    if initialize { initializer::initialize(t, class) } else { linker::link(t, class) }.map(|()| class)
}

fn find_bootstrap_class(t: &Thread, name: Object) -> JResult<Option<ClassRef>> {
    // A program never sees the VM's helpers, and so may use their names.
    let name = name.map(|name| internal_name(t, name)).filter(|name| !name.starts_with(b"demitasse/"));
    let class = name.map_or(Ok(None), |name| loader::find_bootstrap(t, Name::new(&name)))?;
    Ok(class.filter(|class| !class.is_array() && !class.has(Traits::STUB)))
}

fn find_loaded_class(t: &Thread, this: Handle, name: Object) -> Option<ClassRef> {
    let (loader, name) = (loader::loader_id(t, Some(this)), internal_name(t, name?));
    t.emit(|| Event::Consulted { loader, name: Name::new(&name) });
    loader::find_loaded(t.vm(), loader, Name::new(&name))
}
