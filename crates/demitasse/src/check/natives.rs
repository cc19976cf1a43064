//! Finding the native methods of the JDK for which the VM has no body.

use bumpalo::Bump;
use classfile::{ClassFile, Name};
use runtime::{JResult, Thread, call};

use crate::{Config, Error, Vm, error};

impl Vm {
    /// The native methods that throw `UnsatisfiedLinkError`, as sorted lines of `module class.name(descriptor)`.
    pub fn unbound_natives(mut config: Config) -> Result<Vec<String>, Error> {
        config.modules.add_modules.push("ALL-SYSTEM".into());
        Self::new(config)?.enter(|t| find(t).map_err(|thrown| error::while_booting(t, thrown)))?
    }
}

fn find(t: &Thread) -> JResult<Vec<String>> {
    let system =
        call::static_method(t, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &[])?;
    let (system, image) = (loader::loader_id(t, system.object()), loader::image(t.vm()));
    let mut lines = Vec::new();
    for (module, name) in image
        .class_names()
        .filter(|(module, name)| image.class(module, name).is_some_and(|bytes| declares_natives(&bytes)))
    {
        for method in t.scope(|| loader::load(t, system, Name::new(&name)))?.methods() {
            if method.is_native() && !interpreter::can_run(t.vm(), method) {
                lines.push(format!("{} {}.{}{}", Name::new(module), method.holder, method.name, method.descriptor));
            }
        }
    }
    lines.sort();
    Ok(lines)
}

fn declares_natives(bytes: &[u8]) -> bool {
    ClassFile::index(bytes, &Bump::new()).is_ok_and(|file| file.methods().any(|method| method.flags.is_native()))
}
