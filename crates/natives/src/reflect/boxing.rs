//! Boxing, unboxing and the widening conversions of reflection (JLS 5.1.2).

use classfile::BasicType::{self, Boolean, Byte, Char, Double, Float, Int, Long, Short};
use heap::layout;
use runtime::{Handle, JResult, Thread, Value};

use crate::support::blank;

/// In the order of [`BasicType`]. The value is the only field of each.
const BOXES: [&str; 8] = [
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
];

pub fn boxed(t: &Thread, value: Value, basic: BasicType) -> JResult<Option<Handle>> {
    match value {
        Value::Void => Ok(None),
        Value::Object(object) => Ok(object),
        _ => {
            let object = blank(t, BOXES[basic as usize])?;
            value.store(t, object, layout::FIELDS, basic);
            Ok(Some(object))
        }
    }
}

/// `None` if the object is not a box.
pub fn unboxed(t: &Thread, object: Handle) -> Option<(Value, BasicType)> {
    let name = object.class(t).name;
    let basic = BasicType::PRIMITIVES[BOXES.iter().position(|class| name == *class)?];
    Some((Value::load(t, object, layout::FIELDS, basic), basic))
}

pub fn widened((value, from): (Value, BasicType), to: BasicType) -> Option<Value> {
    Some(match (value, from, to) {
        _ if from == to => value,
        (_, Boolean, _) => return None,
        (_, Byte, Short) | (_, Byte | Char | Short, Int) => value,
        (Value::Int(value), _, Long) => Value::Long(value.into()),
        (Value::Int(value), _, Float) => Value::Float(value as f32),
        (Value::Int(value), _, Double) => Value::Double(value.into()),
        (Value::Long(value), _, Float) => Value::Float(value as f32),
        (Value::Long(value), _, Double) => Value::Double(value as f64),
        (Value::Float(value), _, Double) => Value::Double(value.into()),
        _ => return None,
    })
}

/// Whether `from` is `to`, or widens to it.
pub fn widens(from: BasicType, to: BasicType) -> bool {
    let sample = match from {
        BasicType::Reference | BasicType::Void => return false,
        Long => Value::Long(0),
        Float => Value::Float(0.0),
        Double => Value::Double(0.0),
        _ => Value::Int(0),
    };
    widened((sample, from), to).is_some()
}
