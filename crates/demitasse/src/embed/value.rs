//! Rust values as Java values, and back.

use std::any::type_name;

use classfile::BasicType;
use natives::boxing;
use runtime::{ClassRef, Handle, JResult, Thread, new, string};
use smallvec::{SmallVec, smallvec};

use super::gate::{Job, Outcome, misuse};
use super::{Class, Loader, Object};

/// A Rust value on its way to Java. It is made with [`From`], from any of these, or from an [`Option`] of one:
///
/// | Rust | Java |
/// |---|---|
/// | `bool`, `i8`, `u16`, `i16`, `i32`, `i64`, `f32`, `f64` | `boolean`, `byte`, `char`, `short`, `int`, `long`, `float`, `double` |
/// | `&str`, `String` | `String` |
/// | a `Vec` or slice of `u8`, of a number above, or of `String` | `byte[]`, `int[]` and so on, `String[]`; a copy |
/// | [`Object`], [`Class`], [`Loader`] | that object |
///
/// A primitive is widened, boxed or unboxed where Java would do so.
pub struct Value(Form);

type Maker = Box<dyn Fn(&Thread) -> JResult<Handle>>;

enum Form {
    Immediate(Typed),
    Existing(Object),
    New(Maker),
}

/// A value with the type that it has in Java, which tells an `int` from a `boolean`.
#[derive(Clone, Copy)]
pub struct Typed(pub(super) runtime::Value, pub(super) BasicType);

pub(super) type Values = SmallVec<[Value; 4]>;

/// The arguments of a call: a tuple of up to twelve things that convert to a [`Value`], or a `Vec<Value>`. None is
/// `()`, and one is `(x,)`.
pub trait Arguments {
    #[doc(hidden)]
    fn into_values(self) -> Values;
}

/// A Rust type that a Java value converts to: the owned types that a [`Value`] is made from, an [`Option`] of one for
/// what may be null, and `()`, which ignores the value. A primitive is widened or unboxed where Java would do so.
pub trait FromJava: Sized + 'static {
    /// Gives `None` if the value has another type.
    #[doc(hidden)]
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>>;

    /// Whether a variable of this declared type can ever convert.
    #[doc(hidden)]
    fn may_come_from(declared: BasicType) -> bool {
        declared == BasicType::Reference
    }
}

impl Value {
    /// Java's `null`.
    pub const NULL: Self = Self(Form::Immediate(Typed(runtime::Value::NULL, BasicType::Reference)));

    fn new(make: impl Fn(&Thread) -> JResult<Handle> + 'static) -> Self {
        Self(Form::New(Box::new(make)))
    }
}

impl Typed {
    pub(super) fn object(object: Handle) -> Self {
        Self(object.into(), BasicType::Reference)
    }

    fn non_null(self) -> Option<Handle> {
        if let runtime::Value::Object(object) = self.0 { object } else { None }
    }

    fn instance_of(self, t: &Thread, class: ClassRef) -> Option<Handle> {
        self.non_null().filter(|object| object.is_instance_of(t, class))
    }

    #[inline]
    fn as_primitive(self, t: &Thread, wanted: BasicType) -> Option<runtime::Value> {
        if self.1 == wanted {
            return Some(self.0);
        }
        boxing::widened(self.non_null().map_or(Some((self.0, self.1)), |object| boxing::unboxed(t, object))?, wanted)
    }

    /// The value that a variable of type `wanted` gets, if Java allows the assignment in a call (JLS 5.3).
    #[inline]
    pub(super) fn assigned_to(self, t: &Thread, wanted: ClassRef) -> JResult<Option<runtime::Value>> {
        if wanted.is_primitive() {
            return Ok(self.as_primitive(t, wanted.basic_type()));
        }
        let object = boxing::boxed(t, self.0, self.1)?;
        let fits = self.1 != BasicType::Void && object.is_none_or(|object| object.is_instance_of(t, wanted));
        Ok(fits.then_some(object.into()))
    }

    pub(super) fn type_name(self, t: &Thread) -> String {
        match self.0 {
            runtime::Value::Object(object) => object.map_or("null".into(), |object| object.class(t).source_name()),
            _ => self.1.java_name().into(),
        }
    }
}

impl Job<'_> {
    #[inline]
    pub(super) fn to_java(&self, value: &Value) -> Outcome<Typed> {
        Ok(match &value.0 {
            Form::Immediate(typed) => *typed,
            Form::Existing(object) => Typed::object(self.handle(object)?),
            Form::New(make) => Typed::object(make(self.t)?),
        })
    }

    /// `origin` says where the value came from.
    #[inline]
    pub(super) fn to_rust<R: FromJava>(&self, value: Typed, origin: impl FnOnce() -> String) -> Outcome<R> {
        R::from_java(self, value)?.map_or_else(
            || {
                misuse(format_args!(
                    "{} is {}, which does not convert to {}",
                    origin(),
                    value.type_name(self.t),
                    type_name::<R>()
                ))
            },
            Ok,
        )
    }
}

macro_rules! primitives {
    ($($type:ty: $basic:ident, $variant:ident($value:ident) => $convert:expr;)*) => { $(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self(Form::Immediate(Typed(value.into(), BasicType::$basic)))
            }
        }

        impl FromJava for $type {
            #[inline]
            fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
                Ok(match value.as_primitive(job.t, BasicType::$basic) {
                    Some(runtime::Value::$variant($value)) => Some($convert),
                    _ => None,
                })
            }

            fn may_come_from(declared: BasicType) -> bool {
                declared == BasicType::Reference || boxing::widens(declared, BasicType::$basic)
            }
        }
    )* };
}

primitives! {
    bool: Boolean, Int(value) => value != 0;
    i8: Byte, Int(value) => value as i8;
    u16: Char, Int(value) => value as u16;
    i16: Short, Int(value) => value as i16;
    i32: Int, Int(value) => value;
    i64: Long, Long(value) => value;
    f32: Float, Float(value) => value;
    f64: Double, Double(value) => value;
}

macro_rules! arrays {
    ($($element:ty: $basic:ident),*) => { $(
        impl From<Vec<$element>> for Value {
            fn from(elements: Vec<$element>) -> Self {
                Self::new(move |t| new::primitive_array(t, &elements))
            }
        }

        impl FromJava for Vec<$element> {
            fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
                Ok(value.instance_of(job.t, job.t.known().array_of(BasicType::$basic)).map(|array| array.to_vec(job.t)))
            }
        }
    )* };
}
arrays!(u8: Byte, i8: Byte, u16: Char, i16: Short, i32: Int, i64: Long, f32: Float, f64: Double);

impl<T: Clone> From<&[T]> for Value
where
    Self: From<Vec<T>>,
{
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::new(move |t| string::new(t, &text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl FromJava for String {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        Ok(value.instance_of(job.t, job.t.known().string.get()).map(|text| string::to_rust(job.t, text)))
    }
}

impl From<Vec<String>> for Value {
    fn from(texts: Vec<String>) -> Self {
        Self::new(move |t| natives::string_array(t, &texts))
    }
}

/// From any array of references, element by element.
fn elements<T: FromJava>(job: &Job, value: Typed) -> JResult<Option<Vec<T>>> {
    let t = job.t;
    let Some(array) = value.instance_of(t, t.known().object_array.get()) else { return Ok(None) };
    let element = |index| t.scope(|| T::from_java(job, Typed(array.element(t, index).into(), BasicType::Reference)));
    (0..array.length(t)).map(element).collect()
}

impl FromJava for Vec<String> {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        elements(job, value)
    }
}

impl FromJava for Vec<Object> {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        elements(job, value)
    }
}

macro_rules! references {
    ($($type:ty: |$it:ident| $object:expr;)*) => { $(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                Self(Form::Existing($object))
            }
        }

        impl From<&$type> for Value {
            fn from(it: &$type) -> Self {
                it.clone().into()
            }
        }
    )* };
}

references! {
    Object: |object| object;
    Class: |class| class.0;
    Loader: |loader| loader.0;
}

impl FromJava for Object {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        Ok(boxing::boxed(job.t, value.0, value.1)?.map(|object| job.keep(object)))
    }

    fn may_come_from(_: BasicType) -> bool {
        true
    }
}

impl FromJava for Class {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        Ok(value.instance_of(job.t, job.t.known().class.get()).map(|mirror| Self(job.keep(mirror))))
    }
}

impl FromJava for Loader {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        Ok(value.instance_of(job.t, job.t.known().class_loader.get()).map(|loader| Self(job.keep(loader))))
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NULL, Into::into)
    }
}

impl<T: FromJava> FromJava for Option<T> {
    fn from_java(job: &Job, value: Typed) -> JResult<Option<Self>> {
        if let runtime::Value::Object(None) = value.0 {
            Ok(Some(None))
        } else {
            Ok(T::from_java(job, value)?.map(Some))
        }
    }

    fn may_come_from(declared: BasicType) -> bool {
        T::may_come_from(declared)
    }
}

/// What a native function gives for a `void` method.
impl From<()> for Value {
    fn from((): ()) -> Self {
        Self(Form::Immediate(Typed(runtime::Value::Void, BasicType::Void)))
    }
}

impl FromJava for () {
    fn from_java(_: &Job, _: Typed) -> JResult<Option<Self>> {
        Ok(Some(()))
    }

    fn may_come_from(_: BasicType) -> bool {
        true
    }
}

impl Arguments for Vec<Value> {
    fn into_values(self) -> Values {
        self.into()
    }
}

/// Expands a macro once for each number of arguments, with a type parameter and a variable for each.
macro_rules! for_each_arity {
    ($expand:ident) => { for_each_arity!($expand: A a B b C c D d E e F f G g H h I i J j K k L l); };
    ($expand:ident:) => { $expand!(); };
    ($expand:ident: $first:ident $value:ident $($rest:ident)*) => {
        $expand!($first $value $($rest)*);
        for_each_arity!($expand: $($rest)*);
    };
}
pub(super) use for_each_arity;

macro_rules! tuple {
    ($($type:ident $value:ident)*) => {
        impl<$($type: Into<Value>),*> Arguments for ($($type,)*) {
            #[inline]
            fn into_values(self) -> Values {
                let ($($value,)*) = self;
                smallvec![$($value.into()),*]
            }
        }
    };
}
for_each_arity!(tuple);
