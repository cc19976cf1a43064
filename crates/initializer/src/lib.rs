//! Initialization of classes and interfaces (JVMS 5.5).
//!
//! The steps carry the specification's numbers. Its lock `LC` needs no counterpart: threads switch only where one
//! blocks or runs Java code, so reading a class's state and changing it is atomic.

mod failure;

use classfile::{Constant, Name};
use runtime::pool::Resolved;
use runtime::scheduler::{self, WaitList};
use runtime::{ClassRef, Event, Handle, JResult, LoaderId, State, Thread, Thrown, Value, Wait, call, throw};

/// The threads that wait in step 2, for any class.
#[derive(Default)]
struct Waiting(WaitList);

/// Links and initializes a class. If this thread is already initializing it, that counts as success.
#[inline]
pub fn initialize(t: &Thread, class: ClassRef) -> JResult<()> {
    if class.is_initialized() { Ok(()) } else { t.scope(|| initialize_now(t, class)) }
}

/// Loads a class with the bootstrap loader, and initializes it.
pub fn boot_class(t: &Thread, name: &str) -> JResult<ClassRef> {
    let class = loader::load(t, LoaderId::BOOT, Name::new(name.as_bytes()))?;
    initialize(t, class).map(|()| class)
}

fn initialize_now(t: &Thread, class: ClassRef) -> JResult<()> {
    if class.state.get() == State::Initializing(t.id) {
        return Ok(()); // Step 3, which is common enough to come first.
    }
    t.check_native_stack()?;
    class.mirror(t); // The handle keeps the class loaded.
    linker::link(t, class)?;
    scheduler::switch_point(t);
    // Step 1.
    loop {
        match class.state.get() {
            // Step 2.
            State::Initializing(other) if other != t.id => {
                t.vm().extension::<Waiting>().0.wait(t, Wait::Initialization(class))
            }
            // Steps 3 and 4.
            State::Initializing(_) | State::Initialized => return Ok(()),
            // Step 5.
            State::Erroneous(cause) => return Err(failure::refuse(t, class, cause)),
            State::Loaded | State::Linked => break,
        }
    }
    // Step 6.
    class.state.set(State::Initializing(t.id));
    t.emit(|| Event::InitializationClaimed { class });
    scheduler::switch_point(t);
    // Step 7: what a supertype throws is passed on as it is.
    if let Err(thrown) = set_constant_values(t, class).and_then(|()| initialize_supertypes(t, class)) {
        return Err(throw::object(t, fail(t, class, thrown)));
    }
    // Step 8 is left to `Class.desiredAssertionStatus`, which the initializer calls.
    // Step 9.
    t.emit(|| Event::Initializing { class });
    match class
        .declared_method(b"<clinit>", b"()V")
        .map_or(Ok(Value::Void), |initializer| call::method(t, initializer, &[]))
    {
        // Step 10.
        Ok(_) => {
            finish(t, class, State::Initialized);
            t.emit(|| Event::Initialized { class, failure: None });
            Ok(())
        }
        // Steps 11 and 12.
        Err(thrown) => Err(failure::wrap_unless_error(t, fail(t, class, thrown))),
    }
}

/// Gives each static field with a `ConstantValue` attribute that value (JVMS 4.7.2).
fn set_constant_values(t: &Thread, class: ClassRef) -> JResult<()> {
    let Some(pool) = class.file().map(|file| file.pool()) else { return Ok(()) };
    let mirror = class.mirror(t);
    for field in class.fields().iter().filter(|field| field.is_static()) {
        let Some(index) = field.attributes().constant_value() else { continue };
        let value = match pool.get(index) {
            Some(Constant::Integer(value)) => value.into(),
            Some(Constant::Long(value)) => value.into(),
            Some(Constant::Float(value)) => value.into(),
            Some(Constant::Double(value)) => value.into(),
            _ => match linker::resolve_constant(t, class, index)? {
                Resolved::Object(string) => Value::from(t.anchored(string)),
                _ => unreachable!("format checking allows only numbers and strings"),
            },
        };
        value.store(t, mirror, field.offset as usize, field.basic_type);
    }
    Ok(())
}

/// The superclass, then the superinterfaces that declare a method that is neither abstract nor static.
fn initialize_supertypes(t: &Thread, class: ClassRef) -> JResult<()> {
    let Some(superclass) = class.superclass.filter(|_| !class.is_interface()) else { return Ok(()) };
    initialize(t, superclass)?;
    // An interface lists its own superinterfaces in just the order of step 7's recursive enumeration.
    let enumeration = class.interfaces.iter().flat_map(|direct| direct.all_interfaces.iter().chain([direct]));
    enumeration
        .filter(|it| !it.is_initialized() && it.has_instance_code())
        .try_for_each(|interface| initialize(t, interface))
}

/// Labels the class as erroneous, and returns what was thrown.
fn fail(t: &Thread, class: ClassRef, thrown: Thrown) -> Handle {
    let exception = thrown.catch(t);
    finish(t, class, State::Erroneous(failure::describe(t, class, exception)));
    t.emit(|| Event::Initialized { class, failure: Some(exception) });
    exception
}

fn finish(t: &Thread, class: ClassRef, state: State) {
    class.state.set(state);
    t.vm().extension::<Waiting>().0.wake_all(t.vm());
}
