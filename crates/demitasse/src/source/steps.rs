//! The methods of the JDK's source launcher that call the compiler, wrapped so that they remember their results.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;

use classfile::{Member, Name};
use natives::Fields;
use runtime::native::{Native, NativeId};
use runtime::{ClassRef, Handle, JResult, Method, MethodRef, Thread, Value, Vm, call, natives, new, string};

use super::{Compilation, Lookup};
use crate::boot::property;

const PACKAGE: &[u8] = b"com/sun/tools/javac/launcher/";
/// Sets the ids of these functions apart from those of the `natives` crate.
const FIRST_ID: u32 = 0xff00_0000;
const MAP: &str = "java/util/Map";

/// Each method has this name and these types in only one class of [`PACKAGE`].
const STEPS: &[(&str, &[Native])] = &[
    // JDK 17 and 21.
    ("Main", natives! { "compile" => compile }),
    // JDK 25.
    ("ProgramDescriptor", natives! { "of" => describe }),
    ("MemoryContext", natives! { "<init>" => make_context }),
    ("MemoryContext", natives! { "compileProgram" => compile_program }),
    ("MemoryContext", natives! { "compileJavaFileByName" => compile_on_demand }),
];

/// The cache's part in one run. It has none unless [`crate::source::enable`] is called.
#[derive(Default)]
struct Session {
    lookup: OnceCell<Lookup>,
    found: OnceCell<Compilation>,
    /// Copies of the wrapped methods, to which nothing is bound.
    originals: RefCell<Vec<MethodRef>>,
}

/// Has the launcher, which is about to run `file`, use the cache.
pub fn enable(t: &Thread, file: PathBuf) -> JResult<()> {
    let text_of = |key| Ok(property(t, key)?.map(|value| string::to_rust(t, value)).unwrap_or_default());
    let keys = ["file.encoding", "user.language", "user.country", "jdk.internal.javac.source"];
    let settings = (keys.into_iter().map(text_of).collect::<JResult<Vec<_>>>()?, &t.vm().options.arguments);
    if let Some(lookup) = Lookup::new(&file, &t.vm().options.java_home, &text_of("java.class.path")?, settings) {
        let session = t.vm().extension::<Session>();
        lookup.find().into_iter().for_each(|found| _ = session.found.set(found));
        session.lookup.get_or_init(|| lookup);
    }
    Ok(())
}

pub fn find_native(vm: &Vm, method: MethodRef) -> Option<NativeId> {
    let Some(class) = method.holder.name.bytes().strip_prefix(PACKAGE) else { return natives::find(vm, method) };
    let is_original = *method != method.holder.methods()[usize::from(method.index)];
    if is_original || !loader::is_built_in(vm, method.holder.loader) || vm.extension::<Session>().lookup.get().is_none()
    {
        return None;
    }
    let is_step = |(name, step): &(&str, &[Native])| {
        name.as_bytes() == class && method.name == step[0].name && (step[0].fits)(method)
    };
    STEPS.iter().position(is_step).map(|index| NativeId(FIRST_ID + index as u32))
}

#[inline]
pub fn call_native(t: &Thread, id: NativeId, arguments: &[u64]) -> JResult<u64> {
    match id.0.checked_sub(FIRST_ID) {
        None => natives::call(t, id, arguments),
        Some(index) => (STEPS[index as usize].1[0].call)(t, arguments),
    }
}

/// Runs the bytecode of a wrapped method.
fn original(t: &Thread, class: ClassRef, name: &str, arguments: &[Handle]) -> JResult<Value> {
    let session = t.vm().extension::<Session>();
    let known = session.originals.borrow().iter().copied().find(|it| it.holder == class && it.name == name);
    let copy = known.unwrap_or_else(|| {
        let method @ &Method { index, flags, name, descriptor, .. } = method_named(class, name);
        let copy = Method::new(class, index, Member { flags, name, descriptor, attributes: method.attributes() }, None);
        let copy = t.vm().loader(class.home).arena.keep(copy);
        session.originals.borrow_mut().push(copy);
        copy
    });
    call::method(t, copy, &arguments.iter().map(|&it| it.into()).collect::<Vec<_>>())
}

/// None of the launcher's methods that this module calls is overloaded.
fn method_named(class: ClassRef, name: &str) -> MethodRef {
    class.methods().iter().find(|it| it.name == name).expect("the launcher has the method")
}

fn construct(t: &Thread, class: ClassRef, arguments: &[Value]) -> JResult<Handle> {
    initializer::initialize(t, class)?;
    call::construct(t, class, &method_named(class, "<init>").descriptor.to_string(), arguments)
}

fn part(t: &Thread, object: Handle, field: &str) -> Handle {
    object.object(t, field).expect("the launcher has set the field")
}

fn ask(t: &Thread, receiver: Handle, method: (&str, &str, &str), arguments: &[Value]) -> JResult<Handle> {
    Ok(call::virtual_method(t, receiver, method, arguments)?.object().expect("the answer is never null"))
}

fn elements(t: &Thread, collection: Handle) -> JResult<Vec<Handle>> {
    let array = ask(t, collection, ("java/util/Collection", "toArray", "()[Ljava/lang/Object;"), &[])?;
    Ok((0..array.length(t)).filter_map(|index| array.element(t, index)).collect())
}

fn text(t: &Thread, bytes: &[u8]) -> JResult<Handle> {
    string::from_name(t, Name::new(bytes))
}

fn print(t: &Thread, writer: Handle, messages: &[u8]) -> JResult<()> {
    let printer = "java/io/PrintWriter";
    call::virtual_method(t, writer, (printer, "print", "(Ljava/lang/String;)V"), &[text(t, messages)?.into()])?;
    call::virtual_method(t, writer, (printer, "flush", "()V"), &[]).map(drop)
}

/// Does what an earlier compilation did: prints to the writer of `printer`, and fills the map of `context`.
fn replay(t: &Thread, found: &Compilation, printer: Handle, context: Handle) -> JResult<()> {
    let (map, put) = (part(t, context, "inMemoryClasses"), "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    for (name, bytes) in &found.classes {
        call::virtual_method(
            t,
            map,
            (MAP, "put", put),
            &[text(t, name)?.into(), new::primitive_array(t, bytes)?.into()],
        )?;
    }
    print(t, part(t, printer, "out"), &found.messages)
}

/// Runs `compile`, which gives the names, and stores what it prints and makes.
fn record(t: &Thread, printer: Handle, context: Handle, compile: impl FnOnce() -> JResult<Compilation>) -> JResult<()> {
    let buffer = call::construct(t, call::boot_class(t, "java/io/StringWriter")?, "()V", &[])?;
    let capture =
        call::construct(t, call::boot_class(t, "java/io/PrintWriter")?, "(Ljava/io/Writer;)V", &[buffer.into()])?;
    let out = part(t, printer, "out");
    printer.set_object(t, "out", capture);
    let outcome = compile().map_err(|thrown| thrown.catch(t));
    printer.set_object(t, "out", out);
    let messages =
        string::to_name_bytes(t, ask(t, buffer, ("java/lang/Object", "toString", "()Ljava/lang/String;"), &[])?);
    print(t, out, &messages)?;
    let names = outcome.map_err(|fault| runtime::throw::object(t, fault))?;

    let map = part(t, context, "inMemoryClasses");
    let keys = elements(t, ask(t, map, (MAP, "keySet", "()Ljava/util/Set;"), &[])?)?;
    let values = elements(t, ask(t, map, (MAP, "values", "()Ljava/util/Collection;"), &[])?)?;
    let classes = keys.into_iter().zip(values).map(|(name, bytes)| (string::to_name_bytes(t, name), bytes.to_vec(t)));
    let compilation = Compilation { messages, classes: classes.collect(), ..names };
    // A cache that cannot be written only costs time.
    t.vm().extension::<Session>().lookup.get().map(|lookup| lookup.store(&compilation));
    Ok(())
}

/// Returns the name of the main class.
fn compile(t: &Thread, this: Handle, file: Handle, options: Handle, context: Handle) -> JResult<Option<Handle>> {
    if let Some(found) = t.vm().extension::<Session>().found.get() {
        replay(t, found, this, context)?;
        return text(t, &found.candidates[0]).map(Some);
    }
    let mut main = None;
    record(t, this, context, || {
        main = original(t, this.class(t), "compile", &[this, file, options, context])?.object();
        Ok(Compilation {
            candidates: main.iter().map(|&name| string::to_name_bytes(t, name)).collect(),
            ..Default::default()
        })
    })?;
    Ok(main)
}

/// Parses the file for its package and its top-level classes.
fn describe(t: &Thread, source: Handle) -> JResult<Option<Handle>> {
    let class = sibling(t, source, "ProgramDescriptor")?;
    let session = t.vm().extension::<Session>();
    let Some(found) = session.found.get() else { return Ok(original(t, class, "of", &[source])?.object()) };
    let name = found.package.as_deref().unwrap_or_default();
    let package = text(t, name)?;
    let root = call::method(
        t,
        method_named(class, "computeSourceRootPath"),
        &[part(t, source, "file").into(), package.into()],
    )?;
    let package = [(!name.is_empty()).then_some(package).into()];
    let package = call::static_method(
        t,
        "java/util/Optional",
        "ofNullable",
        "(Ljava/lang/Object;)Ljava/util/Optional;",
        &package,
    )?;
    let names = new::array_from(t, t.known().object_array.get(), &found.candidates, |name| text(t, name))?;
    let names =
        call::static_method(t, "java/util/List", "of", "([Ljava/lang/Object;)Ljava/util/List;", &[names.into()])?;
    construct(t, class, &[source.into(), package, names, root]).map(Some)
}

fn sibling(t: &Thread, object: Handle, name: &str) -> JResult<ClassRef> {
    loader::load(t, object.class(t).loader, Name::new(&[PACKAGE, name.as_bytes()].concat()))
}

/// Leaves the compiler out, as making one takes longer than all the rest of a cached run.
fn make_context(t: &Thread, this: Handle, out: Handle, descriptor: Handle, options: Handle) -> JResult<()> {
    if t.vm().extension::<Session>().found.get().is_none() {
        return original(t, this.class(t), "<init>", &[this, out, descriptor, options]).map(drop);
    }
    let classes = call::construct(t, call::boot_class(t, "java/util/HashMap")?, "()V", &[])?;
    let fields = [("out", out), ("descriptor", descriptor), ("options", options), ("inMemoryClasses", classes)];
    fields.into_iter().for_each(|(field, value)| this.set_object(t, field, value));
    Ok(())
}

fn compile_program(t: &Thread, this: Handle) -> JResult<()> {
    if let Some(found) = t.vm().extension::<Session>().found.get() {
        return replay(t, found, this, this);
    }
    record(t, this, this, || {
        original(t, this.class(t), "compileProgram", &[this])?;
        let descriptor = part(t, this, "descriptor");
        let package = part(t, descriptor, "packageName").object(t, "value");
        let candidates = elements(t, part(t, descriptor, "qualifiedTypeNames"))?;
        Ok(Compilation {
            package: Some(package.map(|name| string::to_name_bytes(t, name)).unwrap_or_default()),
            candidates: candidates.into_iter().map(|name| string::to_name_bytes(t, name)).collect(),
            ..Default::default()
        })
    })
}

/// Compiles a class that the running program asks for, if it has a source. Only then is the compiler missed.
fn compile_on_demand(t: &Thread, this: Handle, name: Handle) -> JResult<Option<Handle>> {
    let attempt = || original(t, this.class(t), "compileJavaFileByName", &[this, name]).map(Value::object);
    match attempt() {
        Err(thrown) if thrown.is(t, "java/lang/NullPointerException") && this.object(t, "compiler").is_none() => {
            thrown.catch(t);
            let [out, descriptor, options, classes] =
                ["out", "descriptor", "options", "inMemoryClasses"].map(|it| part(t, this, it));
            original(t, this.class(t), "<init>", &[this, out, descriptor, options])?;
            // The class loader shares the first map.
            let files = [classes.into(), part(t, this, "standardFileManager").into()];
            this.set_object(t, "memoryFileManager", construct(t, sibling(t, this, "MemoryFileManager")?, &files)?);
            this.set_object(t, "inMemoryClasses", classes);
            attempt()
        }
        outcome => outcome,
    }
}
