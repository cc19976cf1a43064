//! Which class each loader has been recorded as initiating, by name (JVMS 5.3).

use classfile::{AccessFlags, FieldType, Name};
use runtime::class::name_hash;
use runtime::{ClassRef, JResult, LoaderId, Thread, Vm, throw};

use crate::constraints;
use crate::place::{self, Place};

#[inline]
pub(crate) fn find(vm: &Vm, loader: LoaderId, name: Name) -> Option<ClassRef> {
    let hash = name_hash(name.bytes());
    let loader = vm.loader(loader);
    loader.dictionary.borrow().find(hash, |&(other, class)| other == hash && class.name == name).map(|entry| entry.1)
}

/// The class or array class of which `loader` is already an initiating loader. Nothing is loaded or made.
pub fn find_loaded(vm: &Vm, loader: LoaderId, name: Name) -> Option<ClassRef> {
    if !name.is_array() {
        return find(vm, loader, name);
    }
    let array = FieldType::parse(name)?;
    let element = match array.element().class_name() {
        Some(name) => find(vm, loader, name)?,
        None => vm.known.primitive(array.element().basic_type()),
    };
    (0..array.dimensions()).try_fold(element, |class, _| class.array_class.get().copied())
}

/// Throws unless `loader` is free to record the class at `candidate`, which has these flags, under its name.
pub(crate) fn check_free(t: &Thread, loader: LoaderId, candidate: Place, flags: AccessFlags) -> JResult<()> {
    let (name, kind) = (candidate.name, place::kind_of(flags));
    if find(t.vm(), loader, name).is_some() {
        let (loader, place) = (place::loader_name(t, loader), candidate.with_parent(t));
        let message = format_args!("loader {loader} attempted duplicate {kind} definition for {candidate}. ({place})");
        return Err(throw::linkage(t, message));
    }
    match constraints::required_class(t.vm(), loader, name) {
        Some(required) if Some(required) != candidate.class => Err(throw::linkage(
            t,
            format_args!(
                "loader constraint violation: loader {} wants to load {kind} {required}. A different {} with the same \
                 name was previously loaded by {}. ({})",
                place::loader_name(t, loader),
                place::kind_of(required.flags),
                place::loader_name(t, required.loader),
                Place::of(t, required).with_parent(t),
            ),
        )),
        _ => Ok(()),
    }
}

/// Records `loader` as an initiating loader of `class`, after [`check_free`].
pub(crate) fn record(t: &Thread, loader: LoaderId, class: ClassRef) {
    let (data, hash) = (t.vm().loader(loader), name_hash(class.name.bytes()));
    data.dictionary.borrow_mut().insert_unique(hash, (hash, class), |entry| entry.0);
    crate::loaders::depend_on(t.vm(), &data, class);
    constraints::note_loaded(t.vm(), loader, class);
}
