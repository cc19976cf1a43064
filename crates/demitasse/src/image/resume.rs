//! Making the JDK in a freshly mapped image belong to this run.

use std::time::SystemTime;

use natives::Fields;
use runtime::{Handle, JResult, Thread, call, string};

use crate::boot::property;
use crate::error::while_booting;
use crate::{Error, boot};

/// The class whose static fields carry the threads from the building VM to this one.
pub const SAVED: &str = "demitasse/launch/SavedThreads";
const MODULE_BOOTSTRAP: &str = "jdk/internal/module/ModuleBootstrap";

/// The properties, by the start of their names, of which the image keeps no trace though its code has read them.
const REDONE: &[&str] = &[
    "user.",
    "file.encoding",
    "stdin.encoding",
    "stdout.encoding",
    "stderr.encoding",
    "sun.stdout.encoding",
    "sun.stderr.encoding",
    "java.class.path",
    "java.library.path",
    "java.io.tmpdir",
    "java.net.preferIPv4Stack",
    "java.util.Arrays.useLegacyMergeSort",
    "java.util.concurrent.ForkJoinPool.",
    "java.util.secureRandomSeed",
    "sun.java.",
    "sun.nio.MaxDirectMemorySize",
    "jdk.module.addexports.",
    "jdk.module.addopens.",
    "jdk.module.addreads.",
];

pub fn is_redone(key: &str) -> bool {
    REDONE.iter().any(|start| key.starts_with(start))
}

/// Returns false, having run no Java code, if a property rules the image out.
pub fn resume(t: &Thread) -> Result<bool, Error> {
    let run = || {
        let is_usable = !may_have_captured_a_property(t)?;
        if is_usable {
            restart(t)?;
        }
        Ok(is_usable)
    };
    run().map_err(|thrown| while_booting(t, thrown))
}

/// The JDK names a property by a literal, and every literal that the image's code has used is interned.
fn may_have_captured_a_property(t: &Thread) -> JResult<bool> {
    let chosen = crate::properties::beyond_defaults(&t.vm().options.properties);
    for (key, _) in chosen.iter().filter(|(key, _)| key.contains('.') && !is_redone(key)) {
        let key = string::new(t, key)?;
        if !string::intern(t, key).is(t, key) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs the first and the third phase of boot again, and between them mends what the second and the warm-up made.
fn restart(t: &Thread) -> JResult<()> {
    let saved = call::boot_class(t, SAVED)?;
    t.attach(t, saved.object(t, "main").expect("the image has a main thread"));
    let threads = saved.object(t, "threads").expect("the image has the JDK's threads");
    let start = call::find(t, t.known().thread.get(), "start0", "()V")?;
    (0..threads.length(t))
        .try_for_each(|index| call::method(t, start, &[threads.element(t, index).into()]).map(drop))?;

    call::static_method(t, boot::SYSTEM, "initPhase1", "()V", &[])?;
    let locale = call::static_method(t, "java/util/Locale", "initDefault", "()Ljava/util/Locale;", &[])?;
    call::boot_class(t, "java/util/Locale")?.set_object(t, "defaultLocale", locale.object());
    if !t.vm().options.is_repeatable {
        salt_collections(t)?;
    }
    enter_working_directory(t)?;
    let class_path = call::boot_class(t, "jdk/internal/loader/URLClassPath")?;
    let entries = [property(t, "java.class.path")?.into(), false.into()];
    application_loader(t)?.set_object(t, "ucp", call::construct(t, class_path, "(Ljava/lang/String;Z)V", &entries)?);
    call::static_method(t, "jdk/internal/misc/VM", "initLevel", "(I)V", &[2.into()])?;
    if t.vm().options.properties.iter().any(|(key, _)| key.starts_with("jdk.module.")) {
        let layer = call::boot_class(t, boot::SYSTEM)?.object(t, "bootLayer").into();
        for step in ["addExtraReads", "addExtraExportsAndOpens"] {
            let class = call::boot_class(t, MODULE_BOOTSTRAP)?;
            // One release returns whether it found any.
            let step = class.methods().iter().find(|it| it.name == step).expect("every release has both steps");
            call::method(t, step, &[layer])?;
        }
    }
    call::static_method(t, boot::SYSTEM, "initPhase3", "()V", &[]).map(drop)
}

/// `Set.of` and `Map.of` iterate in another order in each run. Where they keep an element does not depend on this.
fn salt_collections(t: &Thread) -> JResult<()> {
    let salt = crate::cache::hash(SystemTime::now()) as u32;
    let class = call::boot_class(t, "java/util/ImmutableCollections")?;
    class.set_field(t, "SALT32L", i64::from(salt));
    class.set_field(t, "REVERSE", salt.is_multiple_of(2));
    Ok(())
}

/// Both file systems note the working directory in their constructors, and many objects refer to them.
fn enter_working_directory(t: &Thread) -> JResult<()> {
    let (files, paths) = file_systems(t)?;
    call::with_receiver(t, call::find(t, files.class(t), "<init>", "()V")?, files, &[])?;
    let constructor =
        call::find(t, paths.class(t), "<init>", "(Lsun/nio/fs/UnixFileSystemProvider;Ljava/lang/String;)V")?;
    call::with_receiver(t, constructor, paths, &[paths.object(t, "provider").into(), property(t, "user.dir")?.into()])
        .map(drop)
}

/// Those of `java.io` and of NIO.
pub fn file_systems(t: &Thread) -> JResult<(Handle, Handle)> {
    let file = call::boot_class(t, "java/io/File")?;
    let files = file.object(t, if t.vm().options.release == 17 { "fs" } else { "FS" });
    let provider = call::boot_class(t, "sun/nio/fs/DefaultFileSystemProvider")?.object(t, "INSTANCE");
    Ok(files.zip(provider.and_then(|it| it.object(t, "theFileSystem"))).expect("their initializers make them"))
}

pub fn application_loader(t: &Thread) -> JResult<Handle> {
    Ok(call::boot_class(t, "jdk/internal/loader/ClassLoaders")?.object(t, "APP_LOADER").expect("boot has made it"))
}
