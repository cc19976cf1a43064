//! Parsing, verifying and linking classes without running any of their code.

mod inputs;
mod natives;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use bumpalo::Bump;
use classfile::{ClassFile, FormatError, Name};
use loader::JImage;
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, Value, call, new, string, throw};

use self::inputs::{Candidate, Input};
use crate::jdk::Jdk;
use crate::{Config, Error, Optimize, Verify, Vm, error};

const LOADER: &str = "demitasse/check/CheckLoader";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    /// The class could not be judged without the class of this binary name.
    Missing(String),
    /// The class and message of the error that a program would get.
    Bad(String),
}

/// The verdict on one class file.
#[derive(Clone, Debug)]
pub struct Checked<'a> {
    /// The file, or `archive!/entry`.
    pub location: &'a str,
    pub verdict: Verdict,
    /// How many class files there are in all.
    pub total: usize,
}

impl Vm {
    /// Parses, verifies and links every class in these class files, folders, jars and module images.
    ///
    /// What a class refers to is looked for in the JDK, beside the class, in the other paths, on the class path and
    /// where a jar's manifest says. With [`Optimize::Eagerly`], each method of a sound class is also translated.
    pub fn check(
        mut config: Config,
        paths: &[PathBuf],
        mut report: impl FnMut(Checked) + 'static,
    ) -> Result<(), Error> {
        let inputs = inputs::read(paths)?;
        let jdk = Jdk::find(config.java_home.as_deref())?;
        let image = JImage::open(&jdk.home.join("lib/modules"))
            .map_err(|cause| Error::Host("read the JDK's module image".into(), cause))?;
        let (origins, modules) = find_origins(&inputs, &image);
        config.modules.add_modules.extend(modules);
        // On the class path, a jar brings what its manifest names.
        for jar in paths.iter().filter_map(|path| path.to_str()).filter(|path| path.ends_with(".jar")) {
            config.class_path.extend([":", jar]);
        }
        if config.verify == Verify::None {
            config.verify = Verify::Remote;
        }
        let total = origins.len();
        Self::start(config, &jdk)?.enter(move |t| {
            let mut report =
                |candidate: &Candidate, verdict| report(Checked { location: &candidate.location, verdict, total });
            check_all(t, &inputs, &origins, &mut report).map_err(|thrown| error::while_booting(t, thrown))
        })?
    }
}

/// Whether a loader would get to a class by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Reachable,
    /// The JDK, or an earlier file of the same input, has a class of that name. So it needs a loader to itself.
    Shadowed,
    /// It is a class of the JDK, or has the name of one that only the JDK may define.
    Jdk,
}

/// The origin of each class in turn, and the modules that the JDK's own are in.
fn find_origins(inputs: &[Input], image: &JImage) -> (Vec<Origin>, BTreeSet<String>) {
    let in_jdk: HashMap<Vec<u8>, &[u8]> = image.class_names().map(|(module, name)| (name, module)).collect();
    let (mut origins, mut modules) = (Vec::new(), BTreeSet::new());
    for input in inputs {
        let mut seen = HashSet::new();
        origins.extend(input.iter().map(|candidate| {
            let Some(name) = &candidate.name else {
                return Origin::Shadowed;
            };
            match in_jdk.get(name) {
                Some(module)
                    if name.starts_with(b"java/")
                        || image.class(module, name).is_some_and(|it| *it == candidate.bytes) =>
                {
                    modules.insert(String::from_utf8_lossy(module).into_owned());
                    Origin::Jdk
                }
                None if seen.insert(name) => Origin::Reachable,
                _ => Origin::Shadowed,
            }
        }));
    }
    (origins, modules)
}

fn check_all(
    t: &Thread,
    inputs: &[Input],
    mut origins: &[Origin],
    report: &mut dyn FnMut(&Candidate, Verdict),
) -> JResult<()> {
    let all = new_map(t)?;
    let mut prepared = Vec::new();
    for input in inputs {
        let origins = origins.split_off(..input.len()).expect("each class has an origin");
        let own = new_map(t)?;
        for (candidate, _) in input.iter().zip(origins).filter(|(_, origin)| **origin != Origin::Jdk) {
            t.scope(|| publish(t, candidate, [own, all]))?;
        }
        prepared.push((input, origins, own));
    }
    for (input, origins, own) in prepared {
        t.scope(|| {
            let shared = new_loader(t, own, all, false)?;
            for (candidate, origin) in input.iter().zip(origins) {
                let check = || match origin {
                    Origin::Reachable => check_defined(t, shared, candidate),
                    Origin::Shadowed => check_defined(t, new_loader(t, own, all, true)?, candidate),
                    Origin::Jdk => check_as_jdk_class(t, candidate),
                };
                report(candidate, t.scope(|| check().map_or_else(|thrown| verdict_of(t, thrown), |()| Verdict::Sound)));
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn new_map(t: &Thread) -> JResult<Handle> {
    call::construct(t, call::boot_class(t, "java/util/HashMap")?, "()V", &[])
}

fn new_loader(t: &Thread, own: Handle, all: Handle, own_before_jdk: bool) -> JResult<Handle> {
    let arguments = [own.into(), all.into(), own_before_jdk.into()];
    call::construct(t, call::boot_class(t, LOADER)?, "(Ljava/util/Map;Ljava/util/Map;Z)V", &arguments)
}

/// The binary name, which may be null, and the bytes.
fn name_and_bytes(t: &Thread, candidate: &Candidate) -> JResult<[Value; 2]> {
    let dotted = |name: &Vec<u8>| Vec::from_iter(name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
    let name = candidate.name.as_ref().map(|name| string::from_name(t, Name::new(&dotted(name)))).transpose()?;
    Ok([name.into(), new::primitive_array(t, &candidate.bytes)?.into()])
}

/// Lets loaders find a class, unless an earlier one has its name.
fn publish(t: &Thread, candidate: &Candidate, maps: [Handle; 2]) -> JResult<()> {
    let put = ("java/util/HashMap", "putIfAbsent", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    let entry = name_and_bytes(t, candidate)?;
    maps.into_iter().try_for_each(|map| call::virtual_method(t, map, put, &entry).map(drop))
}

fn check_defined(t: &Thread, loader: Handle, candidate: &Candidate) -> JResult<()> {
    let take = (LOADER, "take", "(Ljava/lang/String;[B)Ljava/lang/Class;");
    let mirror = call::virtual_method(t, loader, take, &name_and_bytes(t, candidate)?)?;
    let class = mirror.object().expect("a defined class has a mirror").represented(t);
    link(t, class)
}

/// No other loader could define such a class with its rights, so its bytes are judged in the place of the JDK's.
fn check_as_jdk_class(t: &Thread, candidate: &Candidate) -> JResult<()> {
    let reject = |error: FormatError| throw::new(t, error.kind.class_name(), error);
    classfile::check_format(&candidate.bytes, loader::format_options(t.vm())).map_err(reject)?;
    let arena = Bump::new();
    let file = ClassFile::index(&candidate.bytes, &arena).map_err(reject)?;
    let platform =
        call::static_method(t, "java/lang/ClassLoader", "getPlatformClassLoader", "()Ljava/lang/ClassLoader;", &[])?;
    let class = loader::load(t, loader::loader_id(t, platform.object()), file.name())?;
    linker::verify_in_place_of(t, class, &file)?;
    link(t, class)
}

fn link(t: &Thread, class: ClassRef) -> JResult<()> {
    linker::link(t, class)?;
    if t.vm().options.optimize == Optimize::Eagerly {
        let mut with_code = class.methods().iter().filter(|it| !it.flags.is_abstract() && !it.flags.is_native());
        with_code.try_for_each(|method| interpreter::translate(t, method))?;
    }
    Ok(())
}

fn verdict_of(t: &Thread, thrown: Thrown) -> Verdict {
    let (known, error) = (t.known(), thrown.catch(t));
    let message = |of: Handle| of.get(t, &known.throwable_message).map(|it| string::to_rust(t, it)).unwrap_or_default();
    match error.get(t, &known.throwable_cause) {
        Some(cause) if cause.class(t).name == "java/lang/ClassNotFoundException" => Verdict::Missing(message(cause)),
        _ => Verdict::Bad(format!("{}: {}", error.class(t), message(error))),
    }
}
