//! The embedding API: what a Rust program does with a [`Vm`] that it hosts.
//!
//! Invariant: the host holds objects by anchor, and touches the heap and metadata only in a job that [`gate`] has let
//! onto a Java thread. Every value that crosses is checked against the declared type, so this module needs no `unsafe`.

mod budget;
mod event;
mod exception;
mod gate;
mod lookup;
mod method;
mod native;
mod object;
mod output;
mod value;

use heap::Softs;
use runtime::gc::{self, Cause, Extent};
use runtime::{call, scheduler};

pub use self::event::{ClassEvent, Stage};
pub use self::exception::Exception;
pub use self::method::Method;
pub use self::native::{NativeFunction, NativeResult};
pub use self::object::{Class, Loader, Object};
pub use self::output::{Capture, Output};
pub use self::value::{Arguments, FromJava, Value};
use crate::{Error, Vm};

/// The Java half of this module.
const HELPER: &str = "demitasse/embed/Embedding";

impl Vm {
    /// Loads a class of the JDK or the class path by its binary name, such as `java.util.Map$Entry`.
    pub fn class(&self, name: &str) -> Result<Class, Error> {
        self.system_loader()?.class(name)
    }

    /// The loader of the class path. Its classes are never unloaded.
    pub fn system_loader(&self) -> Result<Loader, Error> {
        self.gate().run(|job| {
            let (class, descriptor) = ("java/lang/ClassLoader", "()Ljava/lang/ClassLoader;");
            let loader = call::static_method(job.t, class, "getSystemClassLoader", descriptor, &[])?;
            Ok(Loader(job.keep(loader.object().expect("boot has made the system loader"))))
        })
    }

    /// Makes an empty loader, whose parent is the [system loader](Self::system_loader).
    pub fn new_loader(&self, name: &str) -> Result<Loader, Error> {
        self.system_loader()?.new_child(name, &[])
    }

    /// Collects all garbage, soft references included, and unloads the classes that nothing can use any more.
    pub fn collect(&self) -> Result<(), Error> {
        self.gate().run(|job| {
            gc::collect(job.t, Cause::Explicit, Extent::Full(Softs::Clear));
            // One turn for the reference handler, and one for the cleaners that it wakes.
            (0..2).for_each(|_| scheduler::yield_now(job.t));
            Ok(())
        })
    }
}
