//! `java.lang.reflect.Array`.

use classfile::{BasicType, MAX_ARRAY_DIMENSIONS};
use heap::layout;
use runtime::native::{Argument, Native};
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, Value, natives, new, throw};

use super::boxing::{boxed, unboxed, widened};

pub const NATIVES: &[Native] = natives! {
    "newArray" => new_array,
    "multiNewArray" => new_nested_arrays,
    "getLength" => |t: &Thread, array: Handle| component(t, array).map(|_| array.length(t) as i32),
    "get" => get,
    "getBoolean" => get_primitive::<bool>,
    "getByte" => get_primitive::<i8>,
    "getChar" => get_primitive::<u16>,
    "getShort" => get_primitive::<i16>,
    "getInt" => get_primitive::<i32>,
    "getLong" => get_primitive::<i64>,
    "getFloat" => get_primitive::<f32>,
    "getDouble" => get_primitive::<f64>,
    "set" => set,
    "setBoolean" => set_primitive::<bool>,
    "setByte" => set_primitive::<i8>,
    "setChar" => set_primitive::<u16>,
    "setShort" => set_primitive::<i16>,
    "setInt" => set_primitive::<i32>,
    "setLong" => set_primitive::<i64>,
    "setFloat" => set_primitive::<f32>,
    "setDouble" => set_primitive::<f64>,
};

pub fn bad_argument(t: &Thread) -> Thrown {
    throw::without_message(t, "java/lang/IllegalArgumentException")
}

pub fn type_mismatch(t: &Thread) -> Thrown {
    throw::illegal_argument(t, "argument type mismatch")
}

fn array_class(t: &Thread, component: ClassRef) -> JResult<ClassRef> {
    if let Some(class) = component.array_class.get() {
        return Ok(class);
    }
    let dimensions = component.name.bytes().iter().take_while(|&&byte| byte == b'[').count();
    if component.basic_type() == BasicType::Void || dimensions >= MAX_ARRAY_DIMENSIONS {
        return Err(bad_argument(t));
    }
    loader::array_of(t, component)
}

fn new_array(t: &Thread, component: ClassRef, length: i32) -> JResult<Handle> {
    let length = usize::try_from(length).map_err(|_| throw::negative_array_size(t, length))?;
    new::array(t, array_class(t, component)?, length)
}

fn new_nested_arrays(t: &Thread, element: ClassRef, lengths: Handle) -> JResult<Handle> {
    let lengths = lengths.to_vec::<i32>(t);
    if lengths.is_empty() || lengths.len() > MAX_ARRAY_DIMENSIONS {
        return Err(throw::without_message(t, "java/lang/IllegalArgumentException"));
    }
    new::nested_arrays(t, lengths.iter().try_fold(element, |class, _| array_class(t, class))?, &lengths)
}

fn component(t: &Thread, array: Handle) -> JResult<ClassRef> {
    array.class(t).component().ok_or_else(|| throw::illegal_argument(t, "Argument is not an array"))
}

fn primitive_component(t: &Thread, array: Handle) -> JResult<BasicType> {
    match component(t, array)?.basic_type() {
        BasicType::Reference => Err(throw::illegal_argument(t, "Argument is not an array of primitive type")),
        basic => Ok(basic),
    }
}

fn offset(t: &Thread, array: Handle, index: i32, element: BasicType) -> JResult<usize> {
    let index = usize::try_from(index).ok().filter(|&index| index < array.length(t));
    let index = index.ok_or_else(|| throw::without_message(t, "java/lang/ArrayIndexOutOfBoundsException"))?;
    Ok(layout::ELEMENTS + index * element.size_in_bytes())
}

fn get(t: &Thread, array: Handle, index: i32) -> JResult<Option<Handle>> {
    let element = component(t, array)?.basic_type();
    boxed(t, Value::load(t, array, offset(t, array, index, element)?, element), element)
}

fn get_primitive<T: Argument>(t: &Thread, array: Handle, index: i32) -> JResult<T> {
    let element = primitive_component(t, array)?;
    let value = Value::load(t, array, offset(t, array, index, element)?, element);
    T::from_slot(t, widened((value, element), T::TYPE).ok_or_else(|| type_mismatch(t))?.to_slot(t))
}

fn store_primitive(t: &Thread, array: Handle, index: i32, value: Option<(Value, BasicType)>) -> JResult<()> {
    let element = primitive_component(t, array)?;
    let offset = offset(t, array, index, element)?;
    let value = value.and_then(|value| widened(value, element)).ok_or_else(|| type_mismatch(t))?;
    value.store(t, array, offset, element);
    Ok(())
}

fn set_primitive<T: Argument + Into<Value>>(t: &Thread, array: Handle, index: i32, value: T) -> JResult<()> {
    store_primitive(t, array, index, Some((value.into(), T::TYPE)))
}

fn set(t: &Thread, array: Handle, index: i32, value: Option<Handle>) -> JResult<()> {
    let component = component(t, array)?;
    if component.is_primitive() {
        return store_primitive(t, array, index, unboxed(t, value.ok_or_else(|| bad_argument(t))?));
    }
    let offset = offset(t, array, index, BasicType::Reference)?;
    if value.is_some_and(|value| !value.is_instance_of(t, component)) {
        return Err(throw::illegal_argument(t, "array element type mismatch"));
    }
    array.set_at(t, offset, value);
    Ok(())
}
