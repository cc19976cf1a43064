//! The host's references to objects, classes and loaders.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use classfile::Name;
use heap::{Anchor, Hold};
use runtime::{ClassRef, Handle, call, new, string};

use super::gate::{Gate, Job, Outcome, misuse};
use super::value::Typed;
use super::{Arguments, FromJava, HELPER, Method, NativeFunction, lookup, method, native};
use crate::Error;

/// A Java object, never null. It stays alive, and so does its class, until the last clone is dropped.
///
/// It does not keep its [`Vm`](crate::Vm) alive: once that is dropped, every use gives [`Error::Dropped`]. Two are
/// equal if they are the same object.
#[derive(Clone)]
pub struct Object(Rc<Root>);

struct Root {
    gate: Rc<Gate>,
    anchor: Anchor,
}

/// A class, which stays loaded until the last clone is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class(pub(super) Object);

/// A class loader. Its classes unload together, at the first collection after nothing refers to it or them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loader(pub(super) Object);

impl Job<'_> {
    pub(super) fn keep(&self, object: Handle) -> Object {
        let anchor = self.t.heap().anchor(self.t.raw(object), Hold::Strong);
        Object(Rc::new(Root { gate: self.gate.clone(), anchor }))
    }

    pub(super) fn handle(&self, object: &Object) -> Outcome<Handle> {
        if !Rc::ptr_eq(self.gate, object.gate()) {
            return misuse("the object belongs to another VM");
        }
        Ok(self.t.anchored(object.0.anchor).expect("the anchor is strong"))
    }

    fn keep_class(&self, class: ClassRef) -> Class {
        Class(self.keep(class.mirror(self.t)))
    }

    /// Reads a static field if there is no `object`.
    fn read<R: FromJava>(&self, class: ClassRef, object: Option<Handle>, name: &str) -> Outcome<R> {
        let field = lookup::field(self.t, class, name, object.is_none())?;
        initializer::initialize(self.t, field.holder)?;
        let object = object.unwrap_or_else(|| field.holder.mirror(self.t));
        let value = runtime::Value::load(self.t, object, field.offset as usize, field.basic_type);
        self.to_rust(Typed(value, field.basic_type), || format!("the field {field:?}"))
    }
}

impl Object {
    /// Calls an instance method. See [`Class::call`] for how it is chosen.
    pub fn call<R: FromJava>(&self, name: &str, arguments: impl Arguments) -> Result<R, Error> {
        let (name, arguments) = (name.to_owned(), arguments.into_values());
        self.with(move |job, this| method::call_by_name(job, this.class(job.t), Some(this), &name, &arguments))
    }

    /// Reads an instance field.
    pub fn field<R: FromJava>(&self, name: &str) -> Result<R, Error> {
        let name = name.to_owned();
        self.with(move |job, this| job.read(this.class(job.t), Some(this), &name))
    }

    /// The class of which this is an instance.
    pub fn class(&self) -> Result<Class, Error> {
        self.with(|job, this| Ok(job.keep_class(this.class(job.t))))
    }

    /// Converts this as if a method had returned it: a `String`, an array or a box to a Rust value.
    pub fn to<R: FromJava>(&self) -> Result<R, Error> {
        self.with(|job, this| job.to_rust(Typed::object(this), || "the object".into()))
    }

    pub(super) fn gate(&self) -> &Rc<Gate> {
        &self.0.gate
    }

    fn with<R: 'static>(&self, work: impl FnOnce(&Job, Handle) -> Outcome<R> + 'static) -> Result<R, Error> {
        let this = self.clone();
        self.gate().run(move |job| work(job, job.handle(&this)?))
    }
}

impl Class {
    /// Calls a static method, and initializes the class first if need be.
    ///
    /// Among overloads, the most specific one that takes the arguments is chosen, as javac would. To name one yourself,
    /// add its descriptor: `"max(JJ)J"`. Of the JDK's classes only the public, exported API can be reached; of any other
    /// class, every member.
    pub fn call<R: FromJava>(&self, name: &str, arguments: impl Arguments) -> Result<R, Error> {
        let (name, arguments) = (name.to_owned(), arguments.into_values());
        self.with(move |job, class| method::call_by_name(job, class, None, &name, &arguments))
    }

    /// Makes an instance with the constructor that takes these arguments.
    pub fn new_object(&self, arguments: impl Arguments) -> Result<Object, Error> {
        let arguments = arguments.into_values();
        self.with(move |job, class| method::construct(job, class, &arguments).map(|object| job.keep(object)))
    }

    /// Looks a method up once, for many calls. If the name is overloaded, add the descriptor: `"max(JJ)J"`.
    pub fn method(&self, name: &str) -> Result<Method, Error> {
        let (this, name) = (self.clone(), name.to_owned());
        self.with(move |job, class| {
            Method::new(job, this, lookup::only(class, &name, lookup::methods(job.t, class, &name)?)?)
        })
    }

    /// Reads a static field, and initializes the class first if need be.
    pub fn static_field<R: FromJava>(&self, name: &str) -> Result<R, Error> {
        let name = name.to_owned();
        self.with(move |job, class| job.read(class, None, &name))
    }

    /// Makes `function` the body of a `native` method that this class declares. This does not initialize the class.
    ///
    /// The function takes the receiver, unless the method is static, and then the arguments, each as a [`FromJava`]
    /// type. It may call back into the VM. If it returns an [`Error`], that is thrown.
    ///
    /// It is dropped when the class unloads. So an [`Object`] that it captures must not lead back to the class's loader,
    /// or the class never will.
    pub fn bind<A: 'static>(&self, name: &str, function: impl NativeFunction<A>) -> Result<(), Error> {
        let name = name.to_owned();
        self.with(move |job, class| native::bind(job, class, &name, function))
    }

    /// The name as `Class.getName` gives it.
    pub fn name(&self) -> Result<String, Error> {
        self.with(|_, class| Ok(class.to_string()))
    }

    /// The `java.lang.Class`.
    pub fn as_object(&self) -> &Object {
        &self.0
    }

    fn with<R: 'static>(&self, work: impl FnOnce(&Job, ClassRef) -> Outcome<R> + 'static) -> Result<R, Error> {
        self.0.with(move |job, mirror| work(job, mirror.represented(job.t)))
    }
}

impl Loader {
    /// Defines a class from a class file. This loader must be able to find its supertypes by then.
    pub fn define(&self, class_file: &[u8]) -> Result<Class, Error> {
        let bytes = class_file.to_vec();
        self.0.with(move |job, this| {
            let arguments = [
                runtime::Value::NULL,
                new::primitive_array(job.t, &bytes)?.into(),
                0.into(),
                (bytes.len() as i32).into(),
            ];
            let define = ("java/lang/ClassLoader", "defineClass", "(Ljava/lang/String;[BII)Ljava/lang/Class;");
            let mirror = call::virtual_method(job.t, this, define, &arguments)?.object();
            Ok(Class(job.keep(mirror.expect("a failed definition throws"))))
        })
    }

    /// Loads a class by its binary name, without initializing it.
    pub fn class(&self, name: &str) -> Result<Class, Error> {
        let name = classfile::str_to_modified_utf8(&name.replace('.', "/"));
        self.0.with(move |job, this| {
            let class = loader::for_name(job.t, loader::loader_id(job.t, Some(this)), Name::new(&name))?;
            Ok(job.keep_class(class))
        })
    }

    /// Makes a loader that asks this one first, and then looks in the folders and jars of `class_path`.
    pub fn new_child(&self, name: &str, class_path: &[&Path]) -> Result<Self, Error> {
        let entry = |path: &&Path| {
            path.to_str().map(str::to_owned).ok_or_else(|| Error::Misuse(format!("the path {path:?} is not Unicode")))
        };
        let (name, entries) = (name.to_owned(), class_path.iter().map(entry).collect::<Result<Vec<_>, _>>()?);
        self.0.with(move |job, this| {
            let arguments =
                [string::new(job.t, &name)?.into(), this.into(), natives::string_array(job.t, &entries)?.into()];
            let descriptor = "(Ljava/lang/String;Ljava/lang/ClassLoader;[Ljava/lang/String;)Ljava/lang/ClassLoader;";
            let child = call::static_method(job.t, HELPER, "newLoader", descriptor, &arguments)?.object();
            Ok(Self(job.keep(child.expect("the helper makes a loader"))))
        })
    }

    /// The `java.lang.ClassLoader`.
    pub fn as_object(&self) -> &Object {
        &self.0
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        self.gate.runtime().inspect(|vm| vm.heap.release(self.anchor));
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |vm: Rc<runtime::Vm>| vm.heap.anchored(self.0.anchor) == vm.heap.anchored(other.0.anchor);
        Rc::ptr_eq(&self.0, &other.0)
            || Rc::ptr_eq(self.gate(), other.gate()) && self.gate().runtime().is_some_and(is_same)
    }
}

impl Eq for Object {}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(vm) = self.gate().runtime() else { return f.write_str("an object of a dropped VM") };
        let object = vm.heap.anchored(self.0.anchor);
        match vm.class_of(object) {
            class if vm.known.class.is(class) => write!(f, "{}", vm.represented_by(object)),
            class => write!(f, "{class}@{:x}", vm.identity_hash(object)),
        }
    }
}
