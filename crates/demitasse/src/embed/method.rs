//! Calls from the host into Java, with every argument checked against its declared type.

use std::fmt;
use std::rc::Rc;

use classfile::BasicType;
use runtime::{ClassRef, Handle, MethodRef, call};
use smallvec::SmallVec;

use super::gate::{Job, Outcome, misuse};
use super::lookup::{self, Types};
use super::value::Typed;
use super::{Arguments, Class, FromJava, Value};
use crate::Error;

/// A method that has been looked up with [`Class::method`]. It keeps its class loaded.
#[derive(Clone)]
pub struct Method(Rc<(Class, Target)>);

/// Valid only in a job, and while the class through which it was found is alive.
struct Target {
    method: MethodRef,
    /// The receiver's first.
    types: Types,
    result: BasicType,
}

type TypedValues = SmallVec<[Typed; 6]>;

impl Method {
    pub(super) fn new(job: &Job, class: Class, method: MethodRef) -> Outcome<Self> {
        Ok(Self(Rc::new((class, Target::new(method, lookup::parameter_types(job.t, method)?)))))
    }

    /// Calls the method. Unless it is static, the first argument is the receiver, whose class selects the override.
    pub fn call<R: FromJava>(&self, arguments: impl Arguments) -> Result<R, Error> {
        let (this, arguments) = (self.0.clone(), arguments.into_values());
        self.0.0.0.gate().run(move |job| this.1.call(job, &in_java(job, None, &arguments)?))
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (class, target) = &*self.0;
        match class.0.gate().runtime() {
            Some(_alive) => target.method.fmt(f),
            None => f.write_str("a method of a dropped VM"),
        }
    }
}

impl Target {
    fn new(method: MethodRef, mut types: Types) -> Self {
        if !method.is_static() {
            types.insert(0, method.holder);
        }
        Self { method, types, result: method.signature().result().basic_type() }
    }

    fn call<R: FromJava>(&self, job: &Job, arguments: &[Typed]) -> Outcome<R> {
        job.to_rust(self.run(job, arguments)?, || format!("the result of {:?}", self.method))
    }

    fn run(&self, job: &Job, arguments: &[Typed]) -> Outcome<Typed> {
        let (t, mut method) = (job.t, self.method);
        if arguments.len() != self.types.len() {
            return misuse(format_args!("{method:?} takes {} arguments, not {}", self.types.len(), arguments.len()));
        }
        let mut values = SmallVec::<[runtime::Value; 6]>::new();
        for (place, (argument, &wanted)) in (1..).zip(arguments.iter().zip(&self.types)) {
            let Some(value) = argument.assigned_to(t, wanted)? else {
                let (given, wanted) = (argument.type_name(t), wanted.source_name());
                return misuse(format_args!("argument {place} of {method:?} is {given}, not {wanted}"));
            };
            values.push(value);
        }
        if method.is_static() {
            initializer::initialize(t, method.holder)?;
        } else {
            let Some(receiver) = values[0].object() else {
                return misuse(format_args!("the receiver of {method:?} is null"));
            };
            if !method.is_final() && receiver.class(t) != method.holder {
                method = linker::select(t, method, receiver.class(t))?;
            }
        }
        Ok(Typed(call::method(t, method, &values)?, self.result))
    }
}

#[inline]
fn in_java(job: &Job, receiver: Option<Handle>, arguments: &[Value]) -> Outcome<TypedValues> {
    let mut all = TypedValues::new();
    all.extend(receiver.map(Typed::object));
    for argument in arguments {
        all.push(job.to_java(argument)?);
    }
    Ok(all)
}

/// Calls a static method if there is no receiver.
pub(super) fn call_by_name<R: FromJava>(
    job: &Job,
    class: ClassRef,
    receiver: Option<Handle>,
    name: &str,
    arguments: &[Value],
) -> Outcome<R> {
    let mut methods = lookup::methods(job.t, class, name)?;
    if !methods.is_empty() {
        methods.retain(|method| method.is_static() == receiver.is_none());
        if methods.is_empty() {
            return misuse(format_args!(
                "{class}.{name} is {}",
                if receiver.is_some() { "static" } else { "not static" }
            ));
        }
    }
    let all = in_java(job, receiver, arguments)?;
    let (method, types) = lookup::overload(job.t, class, name, methods, &all[usize::from(receiver.is_some())..])?;
    Target::new(method, types).call(job, &all)
}

pub(super) fn construct(job: &Job, class: ClassRef, arguments: &[Value]) -> Outcome<Handle> {
    let mut all = in_java(job, None, arguments)?;
    let (constructor, types) = lookup::overload(job.t, class, "<init>", lookup::constructors(job.t, class)?, &all)?;
    let object = natives::instantiate(job.t, class)?;
    all.insert(0, Typed::object(object));
    Target::new(constructor, types).run(job, &all).map(|_| object)
}
