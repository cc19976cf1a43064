//! Asking a loader for a class (JVMS 5.3.1 to 5.3.3).

use classfile::{FieldType, Name};
use runtime::{ClassRef, Event, JResult, LoaderId, Thread, call, string, throw};

use crate::in_progress::{self, Step};
use crate::place::Place;
use crate::{array_of, boot, dictionary, loaders};

const CLASS_NOT_FOUND: &str = "java/lang/ClassNotFoundException";
const NO_CLASS_DEF_FOUND: &str = "java/lang/NoClassDefFoundError";

/// Loads a class or an array class that the VM needs. If there is none, that is a `NoClassDefFoundError` (JVMS 5.3).
pub fn load(t: &Thread, loader: LoaderId, name: Name) -> JResult<ClassRef> {
    match request(t, loader, name) {
        Ok(Some(class)) => Ok(class),
        Ok(None) => Err(throw::no_class_def_found(t, name)),
        Err(thrown) if thrown.is(t, CLASS_NOT_FOUND) => {
            Err(t.scope(|| throw::with_cause(t, NO_CLASS_DEF_FOUND, name, Some(thrown.catch(t)))))
        }
        Err(thrown) => Err(thrown),
    }
}

/// Loads the type that a descriptor names, which may be primitive or `void`.
pub fn load_type(t: &Thread, loader: LoaderId, descriptor: FieldType) -> JResult<ClassRef> {
    descriptor
        .class_name()
        .map_or_else(|| Ok(t.known().primitive(descriptor.basic_type())), |name| load(t, loader, name))
}

/// Loads a class that the program asks for by name. If there is none, that is a `ClassNotFoundException`.
pub fn for_name(t: &Thread, loader: LoaderId, name: Name) -> JResult<ClassRef> {
    request(t, loader, name)?.ok_or_else(|| throw::new(t, CLASS_NOT_FOUND, name))
}

pub(crate) fn request(t: &Thread, loader: LoaderId, name: Name) -> JResult<Option<ClassRef>> {
    if name.is_array() {
        return request_array(t, loader, name);
    }
    if let Some(class) = dictionary::find(t.vm(), loader, name) {
        return Ok(Some(class));
    }
    t.check_native_stack()?;
    t.emit(|| Event::Requested { loader, name });
    let answer = t.scope(|| {
        in_progress::check_not_at(t, Step::Supertypes, loader, name)?;
        if loader == LoaderId::BOOT { boot::search(t, name) } else { request_from_user_loader(t, loader, name) }
    });
    t.emit(|| Event::Answered { loader, name, class: *answer.as_ref().unwrap_or(&None) });
    answer
}

/// JVMS 5.3.3.
fn request_array(t: &Thread, loader: LoaderId, name: Name) -> JResult<Option<ClassRef>> {
    let Some(array) = FieldType::parse(name) else { return Ok(None) };
    let element = match array.element().class_name() {
        Some(name) => request(t, loader, name)?,
        None => Some(t.known().primitive(array.element().basic_type())),
    };
    element.map(|element| (0..array.dimensions()).try_fold(element, |class, _| array_of(t, class))).transpose()
}

/// JVMS 5.3.2.
fn request_from_user_loader(t: &Thread, loader: LoaderId, name: Name) -> JResult<Option<ClassRef>> {
    if loaders::is_reflection_loader(t.vm(), loader) {
        return request(t, loaders::parent(t, loader), name);
    }
    let Some(lock) = loaders::lock_of(t, loader) else { return call_load_class(t, loader, name) };
    loaders::with_lock(t, Some(lock), || match dictionary::find(t.vm(), loader, name) {
        Some(class) => Ok(Some(class)),
        None => in_progress::at(t, Step::Request, loader, name, || call_load_class(t, loader, name)),
    })
}

fn call_load_class(t: &Thread, loader: LoaderId, name: Name) -> JResult<Option<ClassRef>> {
    const LOAD_CLASS: (&str, &str, &str) =
        ("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    let object = t.vm().loader(loader).object(t).expect("a user-defined loader has an object");
    let dotted: smallvec::SmallVec<[u8; 128]> =
        name.bytes().iter().map(|&it| if it == b'/' { b'.' } else { it }).collect();
    let answer = call::virtual_method(t, object, LOAD_CLASS, &[string::from_name(t, Name::new(&dotted))?.into()])?;
    let answer = answer.object().map(|mirror| mirror.represented(t));
    let is_usable = |class: &ClassRef| class.name == name && !class.is_primitive();
    let Some(class) = answer.filter(is_usable) else { return Ok(None) };
    if dictionary::find(t.vm(), loader, name) != Some(class) {
        dictionary::check_free(t, loader, Place::of(t, class), class.flags)?;
        dictionary::record(t, loader, class);
    }
    Ok(Some(class))
}
