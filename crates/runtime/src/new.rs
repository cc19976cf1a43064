//! Making objects.

use classfile::BasicType;
use heap::{Ref, layout};

use crate::class::Traits;
use crate::handle::Primitive;
use crate::{ClassRef, Handle, JResult, Thread, call, gc, throw};

/// HotSpot's limit on the length of an array.
const MAX_LENGTH: usize = i32::MAX as usize - 2;

fn handle(t: &Thread, object: Ref) -> Handle {
    t.handle(object).expect("a new object is not null")
}

/// An instance with zeroed fields. The class must be neither abstract nor `Class`, and its initialization has begun.
#[inline]
pub fn instance(t: &Thread, class: ClassRef) -> JResult<Handle> {
    let object = handle(t, gc::allocate(t, class.id, class.instance_size())?);
    register_finalizer(t, class, object)
}

#[inline]
fn register_finalizer(t: &Thread, class: ClassRef, object: Handle) -> JResult<Handle> {
    if class.has(Traits::FINALIZER) {
        call::static_method(t, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", &[object.into()])?;
    }
    Ok(object)
}

/// The base-2 logarithm of the size of an element of the given type.
#[inline]
pub fn element_shift(element: BasicType) -> u8 {
    element.size_in_bytes().ilog2() as u8
}

/// A zeroed array of the array class `class`.
#[inline]
pub fn array(t: &Thread, class: ClassRef, length: usize) -> JResult<Handle> {
    if length > MAX_LENGTH {
        return Err(throw::out_of_memory(t, "Requested array size exceeds VM limit"));
    }
    let element = class.component().expect("an array class").basic_type();
    let array = gc::allocate(t, class.id, layout::array_size(length, element_shift(element)))?;
    t.heap().set(array, layout::LENGTH, length as u32);
    Ok(handle(t, array))
}

/// Nested arrays, as `multianewarray` makes them: `class` has at least as many dimensions as there are lengths.
pub fn nested_arrays(t: &Thread, class: ClassRef, lengths: &[i32]) -> JResult<Handle> {
    if let Some(negative) = lengths.iter().find(|&&length| length < 0) {
        return Err(throw::negative_array_size(t, negative));
    }
    let outer = array(t, class, lengths[0] as usize)?;
    if let (Some(component), inner @ [_, ..]) = (class.component(), &lengths[1..]) {
        for index in 0..lengths[0] as usize {
            t.scope(|| nested_arrays(t, component, inner).map(|element| outer.set_element(t, index, element)))?;
        }
    }
    Ok(outer)
}

pub fn primitive_array<T: Primitive>(t: &Thread, values: &[T]) -> JResult<Handle> {
    let array = array(t, t.known().array_of(T::TYPE), values.len())?;
    array.with_elements(t, |elements| elements.copy_from_slice(values));
    Ok(array)
}

/// An array of the array class `class`, with an element made from each item.
pub fn array_from<I: IntoIterator<IntoIter: ExactSizeIterator>, E: Into<Option<Handle>>>(
    t: &Thread,
    class: ClassRef,
    items: I,
    mut element: impl FnMut(I::Item) -> JResult<E>,
) -> JResult<Handle> {
    let items = items.into_iter();
    let array = array(t, class, items.len())?;
    for (index, item) in items.enumerate() {
        t.scope(|| element(item).map(|element| array.set_element(t, index, element)))?;
    }
    Ok(array)
}

/// A shallow copy, as `Object.clone` makes it.
pub fn copy(t: &Thread, original: Handle) -> JResult<Handle> {
    let class = original.class(t);
    let copy = gc::allocate(t, class.id, t.heap().size_of(t.raw(original)))?;
    t.heap().copy_contents(t.raw(original), copy);
    register_finalizer(t, class, handle(t, copy))
}
