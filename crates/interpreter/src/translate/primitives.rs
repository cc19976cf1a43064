//! Methods of the JDK that are single ops, or less.

use classfile::{BasicType, Operator};
use runtime::{LoaderId, MethodRef};

use super::Translator;
use super::body::Body;
use super::value::{Facts, Sort, Value};
use crate::op::{Key, Kind, Op, Place};

#[derive(Clone, Copy)]
pub enum Primitive {
    /// An op on all the arguments.
    Op(Kind),
    /// Gives its argument's bits as another type.
    Reinterpret,
    /// Java threads never run at the same time, so a fence has nothing to order.
    Nothing,
    UnsafeGet(BasicType),
    UnsafePut(BasicType),
    CompareAndSet(Kind),
    /// Reads or writes a UTF-16 unit in the bytes of a string. The JDK has checked the index.
    Utf16Unit,
    GetClass,
    CurrentThread,
    /// Whether its argument is a constant, which the JDK asks to skip work that only helps when it is not.
    IsConstant,
}

impl Primitive {
    pub fn of(method: MethodRef) -> Option<Self> {
        let class = method.holder.name.bytes();
        if method.holder.loader != LoaderId::BOOT {
            return None;
        }
        let (name, descriptor) = (method.name.bytes(), method.descriptor.bytes());
        let by_type = |int, long| match descriptor[1] {
            b'I' => Some(Self::Op(int)),
            b'J' => Some(Self::Op(long)),
            _ => None,
        };
        match (class, name) {
            (b"jdk/internal/misc/Unsafe", _) => Self::of_unsafe(method),
            (b"java/lang/Object", b"getClass") => Some(Self::GetClass),
            (b"java/lang/StringUTF16", b"getChar" | b"putChar") => Some(Self::Utf16Unit),
            (b"java/lang/Thread", b"currentThread") => Some(Self::CurrentThread),
            // There is no debugger to tell.
            (b"java/lang/VirtualThread", _) if name.starts_with(b"notifyJvmti") => Some(Self::Nothing),
            (b"java/lang/invoke/MethodHandleImpl", b"isCompileConstant") => Some(Self::IsConstant),
            (b"java/lang/Float", b"floatToRawIntBits" | b"intBitsToFloat")
            | (b"java/lang/Double", b"doubleToRawLongBits" | b"longBitsToDouble") => Some(Self::Reinterpret),
            (b"java/lang/Math" | b"java/lang/StrictMath", _) => match name {
                b"sqrt" => Some(Self::Op(Kind::DSqrt)),
                b"abs" if descriptor[1] == b'D' => Some(Self::Op(Kind::DAbs)),
                b"abs" => by_type(Kind::IAbs, Kind::LAbs),
                b"min" => by_type(Kind::IMin, Kind::LMin),
                b"max" => by_type(Kind::IMax, Kind::LMax),
                b"multiplyHigh" => Some(Self::Op(Kind::LMulHigh)),
                _ => None,
            },
            (b"java/lang/Integer" | b"java/lang/Long", _) => match name {
                b"bitCount" => by_type(Kind::IOnes, Kind::LOnes),
                b"numberOfLeadingZeros" => by_type(Kind::ILeading, Kind::LLeading),
                b"numberOfTrailingZeros" => by_type(Kind::ITrailing, Kind::LTrailing),
                b"reverseBytes" => by_type(Kind::ISwap, Kind::LSwap),
                b"rotateLeft" => by_type(Kind::IRotl, Kind::LRotl),
                _ => None,
            },
            _ => None,
        }
    }

    /// Every ordering of an access is the same op, and a weak compare-and-set never fails for nothing.
    fn of_unsafe(method: MethodRef) -> Option<Self> {
        let name = std::str::from_utf8(method.name.bytes()).ok()?;
        if name.ends_with("Fence") {
            return Some(Self::Nothing);
        }
        let orderings = ["Volatile", "Acquire", "Release", "Opaque", "Plain", "Unaligned"];
        let name = orderings.iter().find_map(|ordering| name.strip_suffix(ordering)).unwrap_or(name);
        let values = method
            .descriptor
            .bytes()
            .starts_with(b"(Ljava/lang/Object;J")
            .then(|| method.signature().parameters().skip(2))?;
        let values: Vec<_> = values.map(|value| value.basic_type()).collect();
        let verb_for = |basic: BasicType| {
            let type_name = if basic == BasicType::Reference { "reference" } else { basic.java_name() };
            let (verb, suffix) = name.split_at_checked(name.len().checked_sub(type_name.len())?)?;
            suffix.eq_ignore_ascii_case(type_name).then_some(verb)
        };
        match values[..] {
            [] => Some(method.signature().result().basic_type())
                .filter(|&it| verb_for(it) == Some("get"))
                .map(Self::UnsafeGet),
            [basic] => (verb_for(basic)? == "put").then_some(Self::UnsafePut(basic)),
            [basic, _] => {
                let (set, exchange) = match basic {
                    BasicType::Int => (Kind::SetIfI, Kind::ExchangeIfI),
                    BasicType::Long => (Kind::SetIfL, Kind::ExchangeIfL),
                    BasicType::Reference => (Kind::SetIfA, Kind::ExchangeIfA),
                    _ => return None,
                };
                match verb_for(basic)? {
                    "compareAndSet" | "weakCompareAndSet" => Some(Self::CompareAndSet(set)),
                    "compareAndExchange" => Some(Self::CompareAndSet(exchange)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl Translator<'_> {
    /// Leaves the result, if there is one, on top of the frame. A receiver has been checked for null.
    pub fn emit_primitive(&mut self, primitive: Primitive, body: &Body) {
        let (count, first) = (self.frame.len() - body.locals, body.locals);
        let result = self.result_of(body.method.holder, body.method.signature());
        let non_null = result.map(|value| value.with(Facts { is_non_null: true, ..value.facts }));
        match primitive {
            Primitive::Op(kind) if count == 1 => self.unary(kind, result.expect("an op has a result")),
            Primitive::Op(kind) => self.binary(kind, result.expect("an op has a result")),
            Primitive::Reinterpret | Primitive::Nothing => {}
            Primitive::IsConstant => self.replace(1, Value::int(self.constant(first).is_some().into())),
            Primitive::UnsafeGet(basic) => self.unsafe_get(first + 1, basic, result),
            Primitive::UnsafePut(basic) => self.unsafe_put(first + 1, basic, first + 3),
            Primitive::Utf16Unit => {
                self.push(self.copy_of(first));
                self.push(self.copy_of(first + 1));
                self.unary(Kind::I2L, Value::at_home(Sort::Wide));
                for (operator, constant) in [(Operator::Mul, size_of::<u16>()), (Operator::Add, heap::layout::ELEMENTS)]
                {
                    self.push(Value::constant(Sort::Wide, constant as u64));
                    self.arithmetic(classfile::Kind::Long, operator);
                }
                if result.is_some() {
                    self.unsafe_get(self.operand(1), BasicType::Char, result)
                } else {
                    self.unsafe_put(self.operand(1), BasicType::Char, first + 2)
                }
            }
            Primitive::CompareAndSet(kind) => {
                let [a, b, expected, new] = [1, 2, 3, 4].map(|argument| self.slot(first + argument));
                self.emit_result(
                    Op { a, b, x: expected.0.into(), y: new.0.into(), ..Op::new(kind) },
                    None,
                    count,
                    result,
                );
            }
            Primitive::CurrentThread => self.emit_result(Op::new(Kind::CurrentThread), None, 0, non_null),
            Primitive::GetClass => match self.known_class(first).filter(|_| self.facts(first).is_exact) {
                Some(class) if self.outlives_root(class) => self.push_anchored(body, class.mirror),
                _ => self.unary(Kind::GetClass, non_null.unwrap_or(Value::at_home(Sort::Reference))),
            },
        }
    }

    fn unsafe_get(&mut self, object: usize, basic: BasicType, result: Option<Value>) {
        let op = self.unsafe_access(object, |place| Key::Load(place, basic));
        self.emit_result(op, None, 2, result);
    }

    fn unsafe_put(&mut self, object: usize, basic: BasicType, value: usize) {
        let op = self.unsafe_access(object, |place| Key::Store(place, basic));
        let d = self.slot(value);
        self.emit(Op { d, ..op });
    }

    /// An op for the object at `object` and the offset after it. With a constant offset, it is that of a field.
    fn unsafe_access(&mut self, object: usize, key: impl Fn(Place) -> Key) -> Op {
        let offset = self.constant(object + 1).and_then(|bits| i32::try_from(bits).ok());
        let (is_object, a) = (self.facts(object).is_non_null, self.slot(object));
        match offset.filter(|_| is_object) {
            Some(x) => Op { a, x, ..Op::new(key(Place::Field).kind()) },
            None => Op { a, b: self.slot(object + 1), ..Op::new(key(Place::Raw).kind()) },
        }
    }
}
