//! Taking out of the building VM all that belongs to that one run, and checking that nothing of the kind is left.

use heap::{Ref, Softs};
use natives::Fields;
use runtime::gc::{self, Cause, Extent};
use runtime::{ClassRef, Handle, JResult, LoaderId, State, Thread, Value, Vm, call, new, scheduler};

use super::resume::{self, SAVED};
use crate::boot;

/// Every value that stands in for one of the user's contains this, and so does the name of the warm-up's folder.
const MARK: &str = crate::cache::UNFINISHED;

/// Classes whose static fields hold something of the run. In the image they are linked, but not initialized.
const FORGOTTEN: &[&str] = &[
    // Properties and encodings.
    "java/io/FilePermission",
    "java/util/Arrays$LegacyMergeSort",
    "java/util/concurrent/ForkJoinPool",
    "jdk/internal/loader/ClassLoaderHelper",
    "jdk/internal/loader/LibraryPaths",
    "jdk/internal/loader/NativeLibraries$LibraryPaths",
    "jdk/internal/misc/PreviewFeatures",
    "jdk/internal/util/StaticProperty",
    "sun/launcher/LauncherHelper",
    "sun/nio/fs/Util",
    // Providers on the class path.
    "java/time/zone/ZoneRulesProvider",
    // The size of the heap.
    "java/nio/Bits",
    // Seeds.
    "java/lang/Math$RandomNumberGeneratorHolder",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "jdk/internal/util/random/RandomSupport",
    // The numbers in the names of threads.
    "java/util/concurrent/Executors$DefaultThreadFactory",
];

/// Static fields that hold something of the run, in classes that stay initialized. Not every release has them all.
const CLEARED: &[(&str, &[&str])] = &[
    ("java/lang/System", &["props", "in", "out", "err", "initialIn", "initialErr", "initialErrStream"]),
    ("java/lang/ClassLoader", &["scl"]),
    ("java/nio/charset/Charset", &["defaultCharset"]),
    ("java/util/Locale", &["defaultLocale", "defaultDisplayLocale", "defaultFormatLocale"]),
    ("java/util/TimeZone", &["defaultTimeZone"]),
    ("jdk/internal/misc/VM", &["savedProps", "initLevel"]),
    ("jdk/internal/util/SystemProps", &["customTmpdir"]),
];

/// Instances of these own something outside the heap.
const HOST_BOUND: &[&str] = &[
    "java/io/FileCleanable",
    "java/nio/DirectByteBuffer$Deallocator",
    "java/util/zip/Deflater$DeflaterZStreamRef",
    "java/util/zip/Inflater$InflaterZStreamRef",
    "sun/nio/ch/NativeObject",
    "sun/nio/fs/NativeBuffer",
];

/// The properties of the building VM. Their marks show where the JDK has kept a copy.
pub fn stand_in_properties() -> Vec<(String, String)> {
    let marked = ["user.dir", "user.home", "user.name", "os.version", "java.class.path", "java.library.path"];
    let fixed = [("user.language", "en"), ("user.country", "US"), ("user.timezone", "UTC"), ("file.encoding", "UTF-8")];
    let marked = marked.map(|key| (key.to_owned(), format!("/{MARK}")));
    marked.into_iter().chain(fixed.map(|(key, value)| (key.to_owned(), value.to_owned()))).collect()
}

fn loaded(vm: &Vm, name: &'static str) -> Option<ClassRef> {
    loader::find_loaded(vm, LoaderId::BOOT, classfile::Name::from_static(name))
}

/// The class and static field in which this release counts thread ids.
fn thread_counter(t: &Thread) -> (ClassRef, &'static str) {
    let identifiers = loaded(t.vm(), "java/lang/Thread$ThreadIdentifiers");
    identifiers.map_or((t.known().thread.get(), "threadSeqNumber"), |class| (class, "NEXT_TID_OFFSET"))
}

/// What the warm-up changes, as it was after boot.
pub struct Booted {
    next_thread_id: i64,
}

/// Leaves the `Thread` objects of the JDK's own threads, which have not yet run, for [`resume`] to start.
pub fn set_threads_aside(t: &Thread) -> JResult<Booted> {
    call::boot_class(t, "jdk/internal/ref/CleanerFactory")?;
    let mut others = t.vm().scheduler.threads();
    others.retain(|thread| thread.id != t.id);
    let mut objects: Vec<_> = others.iter().filter_map(|thread| t.anchored(thread.object)).collect();
    others.iter().for_each(|thread| scheduler::discard(t.vm(), thread));
    // Since JDK 21 it is `initPhase1` that starts the threads of `java.lang.ref`, and it will do so again.
    objects.retain(|thread| t.vm().options.release == 17 || thread.class(t).name.package() != "java/lang/ref");
    let threads = new::array_from(t, t.known().object_array.get(), objects, Ok)?;
    call::boot_class(t, SAVED)?.set_object(t, "threads", threads);
    let (class, counter) = thread_counter(t);
    Ok(Booted { next_thread_id: class.field(t, counter) })
}

/// Ends with a full collection, after which nothing may be allocated. The inner error tells what must not be saved.
pub fn scrub(t: &Thread, booted: Booted) -> JResult<Result<(), String>> {
    let vm = t.vm();
    let forgotten = t.scope(|| {
        let main = t.anchored(t.object).expect("the main thread is attached");
        call::boot_class(t, SAVED)?.set_object(t, "main", main);
        // In JDK 17 `initPhase1` adds it again.
        let group = boot::group_of(t, main)?;
        if let Some(remove) = group.class(t).declared_method(b"remove", b"(Ljava/lang/Thread;)V") {
            call::with_receiver(t, remove, group, &[main.into()])?;
        }
        let (class, counter) = thread_counter(t);
        class.set_field(t, counter, booted.next_thread_id);
        blank_paths(t)?;
        Ok(forget_statics(t))
    })?;
    loop {
        gc::collect(t, Cause::Explicit, Extent::Full(Softs::KeepPacked));
        if !gc::has_pending_references(vm) {
            break;
        }
        call::static_method(t, "java/lang/ref/Reference", "processPendingReferences", "()V", &[])?;
    }
    for loader in vm.loaders() {
        let classes = loader.classes.borrow().clone();
        for some in classes.chunks(64) {
            let methods = some.iter().flat_map(|class| class.methods());
            methods.for_each(|it| interpreter::prepare_for_image(vm, it, &forgotten));
            loader::image(vm).shed_pages();
        }
    }
    Ok(audit(t, &forgotten))
}

/// Empties the objects that [`resume`] constructs again.
fn blank_paths(t: &Thread) -> JResult<()> {
    let (files, paths) = resume::file_systems(t)?;
    files.set_object(t, "userDir", None);
    paths.set_object(t, "defaultDirectory", None);
    resume::application_loader(t)?.set_object(t, "ucp", None);
    Ok(())
}

fn forget_statics(t: &Thread) -> Vec<ClassRef> {
    let clear = |class: ClassRef, is_wanted: &dyn Fn(&runtime::Field) -> bool| {
        for field in class.fields().iter().filter(|field| field.is_static() && is_wanted(field)) {
            Value::from_slot(t, field.basic_type, 0).store(t, class.mirror(t), field.offset as usize, field.basic_type);
        }
    };
    for (class, names) in CLEARED {
        loaded(t.vm(), class)
            .into_iter()
            .for_each(|it| clear(it, &|field| names.iter().any(|name| field.name == *name)));
    }
    let forgotten = FORGOTTEN.iter().filter_map(|name| loaded(t.vm(), name)).filter(|class| class.is_initialized());
    let forget = |class: &ClassRef| {
        clear(class, &|_| true);
        class.state.set(State::Linked);
    };
    forgotten.inspect(forget).collect()
}

/// Looks for what a release, or a warm-up, that the lists above do not know has left behind.
fn audit(t: &Thread, forgotten: &[ClassRef]) -> Result<(), String> {
    const MAX_REPORTED: usize = 12;
    let (vm, heap) = (t.vm(), t.heap());
    if vm.scheduler.thread_count() > 1 {
        return Err("a thread is still running".into());
    }
    if loaded(vm, "java/lang/ProcessEnvironment").is_some() {
        return Err("the environment has been read".into());
    }
    let banned: Vec<_> =
        HOST_BOUND.iter().filter_map(|name| loaded(vm, name)).chain(forgotten.iter().copied()).collect();
    let descriptor = loaded(vm, "java/io/FileDescriptor");
    let bytes = vm.known.array_of(classfile::BasicType::Byte);
    let is_marked = |array: Handle| array.with_elements(t, |it| memchr::memmem::find(it, MARK.as_bytes()).is_some());
    let is_unfit = |&object: &Ref| {
        let (class, object) = (vm.class_of(object), t.handle(object).expect("the heap holds no null"));
        class == bytes && is_marked(object)
            || Some(class) == descriptor && object.field::<i32>(t, "fd") > 2
            || class.ancestry().any(|class| banned.contains(&class))
    };
    let unfit = heap.old_objects().filter(|object| t.scope(|| is_unfit(object))).take(MAX_REPORTED);
    let report: String = unfit.map(|object| format!("the heap holds {}\n", referrers(vm, object))).collect();
    if report.is_empty() { Ok(()) } else { Err(report) }
}

/// The class of `object`, and those of a chain of objects that lead to it.
fn referrers(vm: &Vm, object: Ref) -> String {
    const MAX_LENGTH: usize = 12;
    let mut chain = vec![object];
    while chain.len() < MAX_LENGTH && !vm.known.class.is(vm.class_of(chain[chain.len() - 1])) {
        let refers = |&holder: &Ref| {
            let mut found = false;
            vm.heap.for_each_reference(holder, |_, target| found |= chain.last() == Some(&target));
            found && !chain.contains(&holder)
        };
        let Some(holder) = vm.heap.old_objects().find(refers) else { break };
        chain.push(holder);
    }
    let name = |object| match vm.class_of(object) {
        class if vm.known.class.is(class) => format!("class {}", vm.represented_by(object)),
        class => class.to_string(),
    };
    chain.into_iter().map(name).collect::<Vec<_>>().join(" <- ")
}
