//! Calls from Java into the host's functions.

use std::rc::Rc;

use classfile::BasicType;
use runtime::{ClassRef, JResult, MethodRef, Thread, scheduler, throw};

use super::gate::{Failure, Gate, Job, NativeCall, Outcome, misuse};
use super::value::{Typed, for_each_arity};
use super::{FromJava, Value, lookup};
use crate::Error;
use crate::vm::PANICKED;

/// A function or closure that can be the body of a native method: see [`Class::bind`](super::Class::bind).
pub trait NativeFunction<Parameters>: 'static {
    #[doc(hidden)]
    fn takes(declared: &[BasicType]) -> bool;

    /// Converts the arguments, and gives a closure that makes the call.
    #[doc(hidden)]
    fn prepare(&self, job: &Job, arguments: Slots) -> Outcome<impl FnOnce() -> Result<Value, Error>>;
}

/// What a native function may return: anything that converts to a [`Value`], or a `Result` of that.
pub trait NativeResult {
    #[doc(hidden)]
    fn into_result(self) -> Result<Value, Error>;
}

impl<T: Into<Value>> NativeResult for T {
    #[inline]
    fn into_result(self) -> Result<Value, Error> {
        Ok(self.into())
    }
}

impl<T: Into<Value>, E: Into<Error>> NativeResult for Result<T, E> {
    #[inline]
    fn into_result(self) -> Result<Value, Error> {
        self.map(Into::into).map_err(Into::into)
    }
}

/// The arguments of a call, as the frame holds them.
pub struct Slots<'a> {
    binding: &'a Binding,
    slots: &'a [u64],
}

macro_rules! function {
    ($($type:ident $value:ident)*) => {
        impl<Body, Returned, $($type: FromJava),*> NativeFunction<($($type,)*)> for Body
        where
            Body: Fn($($type),*) -> Returned + 'static,
            Returned: NativeResult,
        {
            fn takes(declared: &[BasicType]) -> bool {
                matches!(*declared, [$($value),*] if true $(&& $type::may_come_from($value))*)
            }

            #[inline]
            #[allow(unused_mut, unused_variables, reason = "a function may have no parameters")]
            fn prepare(&self, job: &Job, arguments: Slots) -> Outcome<impl FnOnce() -> Result<Value, Error>> {
                let Slots { binding, slots } = arguments;
                let mut rest = binding.arguments.iter().zip(slots);
                // A conversion may collect, so every argument gets its handle first.
                $(
                    let (&basic, &slot) = rest.next().expect("binding has counted the parameters");
                    let $value = Typed(runtime::Value::from_slot(job.t, basic, slot), basic);
                )*
                $(let $value: $type = job.to_rust($value, || format!("an argument of {:?}", binding.method))?;)*
                Ok(move || self($($value),*).into_result())
            }
        }
    };
}
for_each_arity!(function);

struct Binding {
    gate: Rc<Gate>,
    method: MethodRef,
    arguments: Vec<BasicType>,
    result: ClassRef,
}

pub(super) fn bind<A, F: NativeFunction<A>>(job: &Job, class: ClassRef, name: &str, function: F) -> Outcome<()> {
    if lookup::is_in_jdk(class) {
        return misuse(format_args!("{class} is the JDK's, whose native methods are the VM's own"));
    }
    let wanted = classfile::str_to_modified_utf8(name);
    let method = lookup::only(class, name, lookup::declared(class, &wanted).collect())?;
    let arguments: Vec<_> = method.argument_types().collect();
    if !method.is_native() {
        return misuse(format_args!("{method:?} is not native"));
    }
    if !F::takes(&arguments) {
        let receiver = if method.is_static() { "" } else { "the receiver and " };
        return misuse(format_args!("the function does not take {receiver}the parameters of {method:?}"));
    }
    let result = loader::load_type(job.t, class.loader, method.signature().result())?;
    let binding = Binding { gate: job.gate.clone(), method, arguments, result };
    natives::registered::register(
        job.t.vm(),
        method,
        Rc::new(move |t, slots| t.scope(|| binding.call(t, &function, slots))),
    );
    Ok(())
}

impl Binding {
    #[inline]
    fn call<A>(&self, t: &Thread, function: &impl NativeFunction<A>, slots: &[u64]) -> JResult<u64> {
        self.attempt(&Job { t, gate: &self.gate }, function, slots).map_err(|failure| match failure {
            Failure::Thrown(thrown) => thrown,
            Failure::Misuse(reason) => throw::illegal_argument(t, reason),
        })
    }

    #[inline]
    fn attempt<A>(&self, job: &Job, function: &impl NativeFunction<A>, slots: &[u64]) -> Outcome<u64> {
        let t = job.t;
        let body = function.prepare(job, Slots { binding: self, slots })?;
        self.gate.native_call.set(Some(NativeCall { thread: t.id, thrown: None }));
        let returned = body();
        let Some(call) = self.gate.native_call.take() else {
            // The function has caught a panic that tore through Java frames.
            scheduler::halt(t, PANICKED)
        };
        let value = match (returned, call.thrown) {
            (Ok(value), _) => job.to_java(&value)?,
            (Err(Error::Exception(error)), Some((latest, throwable))) if error == latest => {
                return Err(throw::object(t, job.handle(&throwable)?).into());
            }
            (Err(Error::Exception(exception)), _) => return exception.throw(job, self.method.holder.loader),
            (Err(other), _) => return Err(throw::new(t, "java/lang/RuntimeException", other).into()),
        };
        match value.assigned_to(t, self.result)? {
            Some(value) => Ok(value.to_slot(t)),
            None => misuse(format_args!("the function of {:?} returned {}", self.method, value.type_name(t))),
        }
    }
}
