//! Rust functions as Java methods. The descriptor and the decoding of arguments follow from the Rust signature.
//!
//! ```
//! # use demitasse_runtime as runtime;
//! use runtime::native::Native;
//! use runtime::{Handle, JResult, Thread, monitor, natives};
//!
//! fn holds_lock(t: &Thread, object: Handle) -> JResult<bool> {
//!     Ok(monitor::is_owned_by(t, t.raw(object)))
//! }
//!
//! const NATIVES: &[Native] = natives! { "holdsLock" => holds_lock };
//! ```
//!
//! The receiver of an instance method is the first parameter after the thread. `bool`, `i8`, `u16`, `i16`, `i32`,
//! `i64`, `f32` and `f64` are the primitive types. Any reference is an `Option<Handle>`, a `Handle` (null throws
//! `NullPointerException`) or a [`ClassRef`] (a non-null `Class`). A function binds to the method of its name whose
//! parameters and result agree when all reference types are taken as one, so overloads can share a name in the table.

use classfile::BasicType;
use heap::Ref;

use crate::{ClassRef, Handle, JResult, Method, Thread, Value, throw};

/// Names a bound function in a way that is the same in every run of one build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeId(pub u32);

/// One row of a table that [`natives!`](crate::natives) makes.
pub struct Native {
    pub name: &'static str,
    /// Whether the function has this method's parameters and result.
    pub fits: fn(&Method) -> bool,
    pub call: fn(&Thread, &[u64]) -> JResult<u64>,
}

/// A row binds to a method with bytecode too, unless it says `"name" if is_native`: for a method that is native in some
/// releases, and does more in the others.
#[macro_export]
macro_rules! natives {
    ($($name:literal $(if $condition:ident)? => $function:expr),* $(,)?) => { &[$(
        $crate::native::Native {
            name: $name,
            fits: |method| $(method.$condition() &&)? $crate::native::Function::fits(&$function, method),
            call: |t, arguments| $crate::native::Function::call(&$function, t, arguments),
        }
    ),*] };
}

pub trait Argument: Sized {
    const TYPE: BasicType;
    fn from_slot(t: &Thread, slot: u64) -> JResult<Self>;
}

pub trait Returned {
    const TYPE: BasicType;
    fn into_slot(self, t: &Thread) -> JResult<u64>;
}

macro_rules! values {
    ($($type:ty: $basic:ident = |$t:pat_param, $slot:ident| $decode:expr;)*) => { $(
        impl Argument for $type {
            const TYPE: BasicType = BasicType::$basic;

            #[inline]
            fn from_slot($t: &Thread, $slot: u64) -> JResult<Self> {
                Ok($decode)
            }
        }

        impl Returned for $type {
            const TYPE: BasicType = BasicType::$basic;

            #[inline]
            fn into_slot(self, t: &Thread) -> JResult<u64> {
                Ok(Value::from(self).to_slot(t))
            }
        }
    )* };
}

values! {
    bool: Boolean = |_, slot| slot as u8 != 0;
    i8: Byte = |_, slot| slot as i8;
    u16: Char = |_, slot| slot as u16;
    i16: Short = |_, slot| slot as i16;
    i32: Int = |_, slot| slot as i32;
    i64: Long = |_, slot| slot as i64;
    f32: Float = |_, slot| f32::from_bits(slot as u32);
    f64: Double = |_, slot| f64::from_bits(slot);
    Option<Handle>: Reference = |t, slot| t.handle(Ref(slot as u32));
    Handle: Reference = |t, slot| t.handle(Ref(slot as u32)).ok_or_else(|| throw::null_pointer(t))?;
}

impl Argument for ClassRef {
    const TYPE: BasicType = BasicType::Reference;

    /// The mirror stays in the native method's frame, which keeps the class alive.
    #[inline]
    fn from_slot(t: &Thread, slot: u64) -> JResult<Self> {
        Ref(slot as u32).non_null().map(|mirror| t.vm().represented_by(mirror)).ok_or_else(|| throw::null_pointer(t))
    }
}

impl Returned for Option<ClassRef> {
    const TYPE: BasicType = BasicType::Reference;

    #[inline]
    fn into_slot(self, t: &Thread) -> JResult<u64> {
        Ok(self.map_or(0, |class| t.heap().anchored(class.mirror).0.into()))
    }
}

impl Returned for ClassRef {
    const TYPE: BasicType = BasicType::Reference;

    #[inline]
    fn into_slot(self, t: &Thread) -> JResult<u64> {
        Some(self).into_slot(t)
    }
}

impl Returned for () {
    const TYPE: BasicType = BasicType::Void;

    #[inline]
    fn into_slot(self, _: &Thread) -> JResult<u64> {
        Ok(0)
    }
}

impl<T: Returned> Returned for JResult<T> {
    const TYPE: BasicType = T::TYPE;

    #[inline]
    fn into_slot(self, t: &Thread) -> JResult<u64> {
        self?.into_slot(t)
    }
}

/// A function or closure that takes a thread and then `Arguments`, and returns a value or a `JResult` of one.
pub trait Function<Arguments> {
    fn fits(&self, method: &Method) -> bool;
    fn call(&self, t: &Thread, arguments: &[u64]) -> JResult<u64>;
}

macro_rules! functions {
    () => { functions!(@one); };
    ($first:ident $($rest:ident)*) => { functions!(@one $first $($rest)*); functions!($($rest)*); };
    (@one $($argument:ident)*) => {
        impl<Body, Outcome, $($argument: Argument),*> Function<($($argument,)*)> for Body
        where
            Body: Fn(&Thread, $($argument),*) -> Outcome,
            Outcome: Returned,
        {
            fn fits(&self, method: &Method) -> bool {
                has_signature(method, &[$($argument::TYPE),*], Outcome::TYPE)
            }

            #[inline]
            #[allow(unused_mut, unused_variables, reason = "a function may have no arguments")]
            fn call(&self, t: &Thread, arguments: &[u64]) -> JResult<u64> {
                let mut slots = arguments.iter().copied();
                t.scope(|| self(t, $($argument::from_slot(t, slots.next().unwrap_or(0))?),*).into_slot(t))
            }
        }
    };
}
functions!(A B C D E F G H I J K L);

fn has_signature(method: &Method, arguments: &[BasicType], result: BasicType) -> bool {
    method.argument_types().eq(arguments.iter().copied()) && method.signature().result().basic_type() == result
}
