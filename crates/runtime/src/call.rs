//! Calling Java from Rust. A method that is named here must exist, or the call throws `NoSuchMethodError`.

use smallvec::SmallVec;

use crate::{ClassRef, Handle, JResult, MethodRef, Thread, Value, new, throw};

/// Runs exactly `method`, whose holder is linked. The receiver is the first argument.
#[inline]
pub fn method(t: &Thread, method: MethodRef, arguments: &[Value]) -> JResult<Value> {
    (t.vm().services.run)(t, method, arguments)
}

/// Loads and initializes a class with the bootstrap loader.
pub fn boot_class(t: &Thread, name: &str) -> JResult<ClassRef> {
    (t.vm().services.boot_class)(t, name)
}

/// The method of this name in `class` or the nearest superclass.
pub fn find(t: &Thread, class: ClassRef, name: &str, descriptor: &str) -> JResult<MethodRef> {
    let found = class.ancestry().find_map(|class| class.declared_method(name.as_bytes(), descriptor.as_bytes()));
    found.ok_or_else(|| throw::no_such_method(t, format_args!("{class}.{name}{descriptor}")))
}

/// Calls a static method of a class of the bootstrap loader, initializing it first.
pub fn static_method(t: &Thread, class: &str, name: &str, descriptor: &str, arguments: &[Value]) -> JResult<Value> {
    method(t, find(t, boot_class(t, class)?, name, descriptor)?, arguments)
}

/// Calls a method as `invokevirtual` would, if the bootstrap class `class` had resolved it.
pub fn virtual_method(
    t: &Thread,
    receiver: Handle,
    (class, name, descriptor): (&str, &str, &str),
    arguments: &[Value],
) -> JResult<Value> {
    let resolved = find(t, boot_class(t, class)?, name, descriptor)?;
    with_receiver(t, (t.vm().services.select)(t, resolved, receiver.class(t))?, receiver, arguments)
}

pub fn with_receiver(t: &Thread, callee: MethodRef, receiver: Handle, arguments: &[Value]) -> JResult<Value> {
    let all: SmallVec<[Value; 8]> = std::iter::once(receiver.into()).chain(arguments.iter().copied()).collect();
    method(t, callee, &all)
}

/// Makes an instance of an initialized class, and runs the constructor with this descriptor.
pub fn construct(t: &Thread, class: ClassRef, descriptor: &str, arguments: &[Value]) -> JResult<Handle> {
    let constructor = find(t, class, "<init>", descriptor)?;
    let object = new::instance(t, class)?;
    with_receiver(t, constructor, object, arguments).map(|_| object)
}
