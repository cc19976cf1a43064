//! Handles: references that stay valid when the collector moves their objects.
//!
//! A handle belongs to the thread that made it, and lasts until the enclosing [`Thread::scope`] ends. Every native
//! method is such a scope, so only long loops need their own.

use std::cell::Cell;
use std::num::NonZeroU32;

use classfile::BasicType;
use heap::{Anchor, Element, Heap, Ref, layout};

use crate::known::Offset;
use crate::{ClassRef, JResult, Thread};

/// An object. Null is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Handle(NonZeroU32);

impl Thread {
    #[inline]
    pub fn handle(&self, object: Ref) -> Option<Handle> {
        let mut handles = self.handles.borrow_mut();
        handles.push(object.non_null()?);
        NonZeroU32::new(handles.len() as u32).map(Handle)
    }

    #[inline]
    pub fn anchored(&self, anchor: Anchor) -> Option<Handle> {
        self.handle(self.heap().anchored(anchor))
    }

    /// The bare reference, which the next collection invalidates.
    #[inline]
    pub fn raw(&self, object: impl Into<Option<Handle>>) -> Ref {
        object.into().map_or(Ref::NULL, |handle| self.handles.borrow()[handle.0.get() as usize - 1])
    }

    /// Runs `body` and releases the handles that it made.
    #[inline]
    pub fn scope<R>(&self, body: impl FnOnce() -> R) -> R {
        let mark = self.handles.borrow().len();
        let result = body();
        self.handles.borrow_mut().truncate(mark);
        result
    }

    /// Like [`Self::scope`], but carries the resulting object out.
    #[inline]
    pub fn escape(&self, body: impl FnOnce() -> JResult<Option<Handle>>) -> JResult<Option<Handle>> {
        let object = self.scope(|| body().map(|object| self.raw(object)))?;
        Ok(self.handle(object))
    }
}

/// A type that a Java field can be read and written as.
pub trait Stored: Sized {
    fn load(t: &Thread, object: Ref, offset: usize) -> Self;
    fn store(self, t: &Thread, object: Ref, offset: usize);
}

/// An element type of primitive arrays. `u8` and `i8` both stand for `byte`, and either can view a `boolean[]`.
pub trait Primitive: Element {
    const TYPE: BasicType;
}

macro_rules! primitives {
    ($($type:ty => $basic:ident),*) => { $(
        impl Primitive for $type {
            const TYPE: BasicType = BasicType::$basic;
        }

        impl Stored for $type {
            #[inline]
            fn load(t: &Thread, object: Ref, offset: usize) -> Self {
                t.heap().get(object, offset)
            }

            #[inline]
            fn store(self, t: &Thread, object: Ref, offset: usize) {
                t.heap().set(object, offset, self);
            }
        }
    )* };
}
primitives!(u8 => Byte, i8 => Byte, u16 => Char, i16 => Short, u32 => Int, i32 => Int, i64 => Long, f32 => Float, f64 => Double);

impl Stored for bool {
    fn load(t: &Thread, object: Ref, offset: usize) -> Self {
        u8::load(t, object, offset) != 0
    }

    fn store(self, t: &Thread, object: Ref, offset: usize) {
        u8::from(self).store(t, object, offset);
    }
}

impl Stored for Option<Handle> {
    #[inline]
    fn load(t: &Thread, object: Ref, offset: usize) -> Self {
        t.handle(t.heap().get(object, offset))
    }

    #[inline]
    fn store(self, t: &Thread, object: Ref, offset: usize) {
        t.heap().set_ref(object, offset, t.raw(self));
    }
}

impl Handle {
    #[inline]
    pub fn class(self, t: &Thread) -> ClassRef {
        t.vm().class_of(t.raw(self))
    }

    /// The class for which this `java.lang.Class` stands.
    #[inline]
    pub fn represented(self, t: &Thread) -> ClassRef {
        t.vm().represented_by(t.raw(self))
    }

    pub fn is(self, t: &Thread, other: impl Into<Option<Handle>>) -> bool {
        t.raw(self) == t.raw(other)
    }

    pub fn is_instance_of(self, t: &Thread, class: ClassRef) -> bool {
        self.class(t).is_assignable_to(class)
    }

    #[inline]
    pub fn get<T: Stored>(self, t: &Thread, field: &Offset<T>) -> T {
        self.get_at(t, field.get())
    }

    #[inline]
    pub fn set<T: Stored>(self, t: &Thread, field: &Offset<T>, value: impl Into<T>) {
        self.set_at(t, field.get(), value.into());
    }

    #[inline]
    pub fn get_at<T: Stored>(self, t: &Thread, offset: usize) -> T {
        T::load(t, t.raw(self), offset)
    }

    #[inline]
    pub fn set_at<T: Stored>(self, t: &Thread, offset: usize, value: T) {
        value.store(t, t.raw(self), offset);
    }

    /// The length of this array.
    #[inline]
    pub fn length(self, t: &Thread) -> usize {
        t.heap().length(t.raw(self))
    }

    fn element_offset(self, t: &Thread, index: usize) -> usize {
        assert!(index < self.length(t), "array index out of bounds");
        layout::ELEMENTS + index * size_of::<Ref>()
    }

    /// An element of this array of references.
    pub fn element(self, t: &Thread, index: usize) -> Option<Handle> {
        self.get_at(t, self.element_offset(t, index))
    }

    /// Stores into this array of references, without checking the element's type.
    pub fn set_element(self, t: &Thread, index: usize, value: impl Into<Option<Handle>>) {
        self.set_at(t, self.element_offset(t, index), value.into());
    }

    /// Lends the elements of this primitive array. Being `Send`, `body` cannot reach the thread, and so cannot collect.
    #[inline]
    pub fn with_elements<T: Primitive, R>(self, t: &Thread, body: impl FnOnce(&mut [T]) -> R + Send) -> R {
        let nothing: &[Cell<u8>] = &[];
        Heap::with_source_and_target((nothing, t.heap().elements(t.raw(self))), |_, elements| body(elements))
            .expect("nothing overlaps an empty source")
    }

    /// A copy of the elements of this primitive array.
    pub fn to_vec<T: Primitive>(self, t: &Thread) -> Vec<T> {
        self.with_elements(t, |elements| elements.to_vec())
    }
}
