//! The life of classes, as the host sees it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use natives::Fields;
use runtime::{ClassRef, Event, LoaderId, Thread, string};

use crate::{Error, Vm};

/// A class or an interface has reached a stage of its life.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClassEvent {
    /// What has happened.
    pub stage: Stage,
    /// The name as `Class.getName` gives it.
    pub class: String,
    /// The name of the defining loader. The bootstrap loader has none, and nor need one that Java code made.
    pub loader: Option<String>,
}

/// The stages of JVMS chapter 5, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Created from its class file.
    Loaded,
    /// Verified and prepared.
    Linked,
    /// Its initializer has returned.
    Initialized,
    /// Its initializer, or that of a supertype, has thrown.
    InitializationFailed,
    /// A collection has found that nothing can use it.
    Unloaded,
}

impl Vm {
    /// Has `listener` called for all that happens to classes from now on.
    ///
    /// It runs in the middle of the VM's work, so any call that it makes into this VM gives [`Error::Misuse`].
    pub fn on_class_event(&self, listener: impl FnMut(ClassEvent) + 'static) -> Result<(), Error> {
        self.gate().run(|job| {
            // A loader's object has gone by the time that its classes are unloaded.
            let names: BTreeMap<_, _> =
                job.t.vm().loaders().iter().map(|it| (it.id, loader_name(job.t, it.id))).collect();
            let state = RefCell::new((names, listener));
            job.t.vm().observe(move |t, event| {
                let (names, listener) = &mut *state.borrow_mut();
                if let Event::LoaderUnloaded { loader } = event {
                    names.remove(&loader);
                } else if let Some((stage, class)) = stage_of(event) {
                    // A hidden class can be unloaded after the loader that it died with, but not after its home.
                    let loader = names.entry(class.home).or_insert_with(|| loader_name(t, class.loader)).clone();
                    listener(ClassEvent { stage, class: class.to_string(), loader });
                }
            });
            Ok(())
        })
    }
}

fn stage_of(event: Event) -> Option<(Stage, ClassRef)> {
    let (stage, class) = match event {
        Event::Defined { class, .. } => (Stage::Loaded, class),
        Event::Prepared { class } => (Stage::Linked, class),
        Event::Initialized { class, failure: None } => (Stage::Initialized, class),
        Event::Initialized { class, .. } => (Stage::InitializationFailed, class),
        Event::Unloaded { class } => (Stage::Unloaded, class),
        _ => return None,
    };
    (!class.is_array()).then_some((stage, class))
}

fn loader_name(t: &Thread, loader: LoaderId) -> Option<String> {
    Some(string::to_rust(t, t.vm().loader(loader).object(t)?.object(t, "name")?))
}
