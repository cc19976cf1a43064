//! Moves, constants, arithmetic and conversions (JVMS 2.11.3, 2.11.4).

use std::marker::PhantomData;

use classfile::{BasicType, Operator};

use super::{Exit, Handler, READ, Regs, Then, WRITTEN, Word, handler};
use crate::op::{Effect, Form, Key, Role, Second};

handler! {
    /// `d = a`
    Move: Form { d: WRITTEN, a: READ, ..Form::PURE }, |r, VIA, K| r.give::<K>(r.a::<i64, VIA>())
}

handler! {
    /// `d = constant`
    Constant: Form { d: WRITTEN, ..Form::PURE }, |r, VIA, K| r.give::<K>(r.op().constant() as i64)
}

/// An operation on two values. It gives `None` where Java throws.
pub trait Operation<T> {
    /// The type of the second operand.
    type Right: Word;
    type Output: Word;
    const OPERATOR: Option<Operator> = None;
    const CAN_FAIL: bool = false;
    fn apply(a: T, b: Self::Right) -> Option<Self::Output>;
}

/// `d = a ○ b`, or `d = a ○ constant`
pub struct Binary<T, O, const CONSTANT: bool = false>(PhantomData<(T, O)>);

impl<T: Word, O: Operation<T>, const CONSTANT: bool> Handler for Binary<T, O, CONSTANT> {
    const FORM: Form = Form {
        d: O::Output::WRITTEN,
        a: T::READ,
        b: if CONSTANT { Role::None } else { O::Right::READ },
        effect: if O::CAN_FAIL { Effect::Checks } else { Effect::Pure },
        key: match O::OPERATOR {
            Some(it) => Some(Key::Arithmetic(T::KIND, it, if CONSTANT { Second::Constant } else { Second::Slot })),
            None => None,
        },
        evaluate: Some(|a, b| O::apply(T::from_slot(a), Word::from_slot(b)).map(Word::to_slot)),
        ..Form::PURE
    };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let b = if CONSTANT { Word::from_slot(r.op().constant()) } else { r.b::<_, VIA>() };
        match O::apply(r.a::<T, VIA>(), b) {
            Some(result) => r.give::<K>(result),
            None => r.slow(),
        }
    }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $(= $operator:ident)? {
        $([$($type:ty),*] $right:tt -> $output:tt $(fails $fails:literal)? => |$a:ident, $b:ident| $body:expr;)*
    })*) => { $(
        $(#[$doc])*
        pub struct $name;

        impl $name {
            const OPERATOR: Option<Operator> = operations!(@or [$(Some(Operator::$operator))?] None);
        }

        $(operations!(@each $name [$($type),*] $right $output (operations!(@or [$($fails)?] false)) |$a, $b| $body);)*
    )* };
    (@each $name:ident [$($type:ty),*] $right:tt $output:tt $fails:tt |$a:ident, $b:ident| $body:expr) => { $(
        impl Operation<$type> for $name {
            type Right = operations!(@type $right $type);
            type Output = operations!(@type $output $type);
            const OPERATOR: Option<Operator> = $name::OPERATOR;
            const CAN_FAIL: bool = $fails;

            #[inline(always)]
            fn apply($a: $type, $b: Self::Right) -> Option<Self::Output> {
                Option::from($body)
            }
        }
    )* };
    (@type same $type:ty) => { $type };
    (@type $other:tt $type:ty) => { $other };
    (@or [] $default:expr) => { $default };
    (@or [$value:expr] $default:expr) => { $value };
}

// Each line gives the types of `a`, of `b` and of the result. Shifts take their count modulo the width, as Java's do,
// and `MIN / -1` is `MIN`.
operations! {
    Add = Add {
        [i32, i64] same -> same => |a, b| a.wrapping_add(b);
        [f32, f64] same -> same => |a, b| a + b;
    }
    Sub = Sub {
        [i32, i64] same -> same => |a, b| a.wrapping_sub(b);
        [f32, f64] same -> same => |a, b| a - b;
    }
    Mul = Mul {
        [i32, i64] same -> same => |a, b| a.wrapping_mul(b);
        [f32, f64] same -> same => |a, b| a * b;
    }
    Div = Div {
        [i32, i64] same -> same fails true => |a, b| if b == 0 { None } else { Some(a.wrapping_div(b)) };
        [f32, f64] same -> same => |a, b| a / b;
    }
    Rem = Rem {
        [i32, i64] same -> same fails true => |a, b| if b == 0 { None } else { Some(a.wrapping_rem(b)) };
        // Several times as fast as `%`, which calls the C library.
        [f32] same -> same => |a, b| libm::fmodf(a, b);
        [f64] same -> same => |a, b| libm::fmod(a, b);
    }
    Shl = Shl { [i32, i64] i32 -> same => |a, b| a.wrapping_shl(b as u32); }
    Shr = Shr { [i32, i64] i32 -> same => |a, b| a.wrapping_shr(b as u32); }
    Ushr = Ushr { [i32, i64] i32 -> same => |a, b| a.cast_unsigned().wrapping_shr(b as u32).cast_signed(); }
    And = And { [i32, i64] same -> same => |a, b| a & b; }
    Or = Or { [i32, i64] same -> same => |a, b| a | b; }
    Xor = Xor { [i32, i64] same -> same => |a, b| a ^ b; }
    /// `lcmp`, `fcmpl` and `dcmpl`.
    CompareLow { [i64, f32, f64] same -> i32 => |a, b| if a > b { 1 } else { -i32::from(a != b) }; }
    CompareHigh { [f32, f64] same -> i32 => |a, b| if a < b { -1 } else { i32::from(a != b) }; }
    Min { [i32, i64] same -> same => |a, b| a.min(b); }
    Max { [i32, i64] same -> same => |a, b| a.max(b); }
    RotateLeft { [i32, i64] i32 -> same => |a, b| a.rotate_left(b as u32); }
    MultiplyHigh { [i64] same -> same => |a, b| ((i128::from(a) * i128::from(b)) >> 64) as i64; }
}

pub trait Function {
    type Input: Word;
    type Output: Word;
    const KEY: Option<Key>;
    fn apply(a: Self::Input) -> Self::Output;
}

/// `d = f(a)`
pub struct Unary<F>(PhantomData<F>);

impl<F: Function> Handler for Unary<F> {
    const FORM: Form = Form {
        d: F::Output::WRITTEN,
        a: F::Input::READ,
        key: F::KEY,
        evaluate: Some(|a, _| Some(F::apply(Word::from_slot(a)).to_slot())),
        ..Form::PURE
    };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        r.give::<K>(F::apply(r.a::<_, VIA>()))
    }
}

macro_rules! functions {
    ($($name:ident: $input:ty => $output:ty, $key:expr, |$a:ident| $body:expr;)*) => { $(
        pub struct $name;

        impl Function for $name {
            type Input = $input;
            type Output = $output;
            const KEY: Option<Key> = $key;

            #[inline(always)]
            fn apply($a: $input) -> $output {
                $body
            }
        }
    )* };
}

const fn to<T: Word>(target: BasicType) -> Option<Key> {
    Some(Key::Convert(T::KIND, target))
}

// Rust's `as` rounds and saturates, and turns NaN into zero, exactly as Java's casts do.
functions! {
    NegateInt: i32 => i32, Some(Key::Negate(i32::KIND)), |a| a.wrapping_neg();
    NegateLong: i64 => i64, Some(Key::Negate(i64::KIND)), |a| a.wrapping_neg();
    NegateFloat: f32 => f32, Some(Key::Negate(f32::KIND)), |a| -a;
    NegateDouble: f64 => f64, Some(Key::Negate(f64::KIND)), |a| -a;
    IntToBoolean: i32 => i32, to::<i32>(BasicType::Boolean), |a| a & 1;
    IntToByte: i32 => i32, to::<i32>(BasicType::Byte), |a| (a as i8).into();
    IntToChar: i32 => i32, to::<i32>(BasicType::Char), |a| (a as u16).into();
    IntToShort: i32 => i32, to::<i32>(BasicType::Short), |a| (a as i16).into();
    IntToLong: i32 => i64, to::<i32>(BasicType::Long), |a| a.into();
    IntToFloat: i32 => f32, to::<i32>(BasicType::Float), |a| a as f32;
    IntToDouble: i32 => f64, to::<i32>(BasicType::Double), |a| a.into();
    LongToInt: i64 => i32, to::<i64>(BasicType::Int), |a| a as i32;
    LongToFloat: i64 => f32, to::<i64>(BasicType::Float), |a| a as f32;
    LongToDouble: i64 => f64, to::<i64>(BasicType::Double), |a| a as f64;
    FloatToInt: f32 => i32, to::<f32>(BasicType::Int), |a| a as i32;
    FloatToLong: f32 => i64, to::<f32>(BasicType::Long), |a| a as i64;
    FloatToDouble: f32 => f64, to::<f32>(BasicType::Double), |a| a.into();
    DoubleToInt: f64 => i32, to::<f64>(BasicType::Int), |a| a as i32;
    DoubleToLong: f64 => i64, to::<f64>(BasicType::Long), |a| a as i64;
    DoubleToFloat: f64 => f32, to::<f64>(BasicType::Float), |a| a as f32;
    SquareRoot: f64 => f64, None, |a| a.sqrt();
    AbsoluteInt: i32 => i32, None, |a| a.wrapping_abs();
    AbsoluteLong: i64 => i64, None, |a| a.wrapping_abs();
    AbsoluteDouble: f64 => f64, None, |a| a.abs();
    OnesInInt: i32 => i32, None, |a| a.count_ones() as i32;
    OnesInLong: i64 => i32, None, |a| a.count_ones() as i32;
    LeadingZerosOfInt: i32 => i32, None, |a| a.leading_zeros() as i32;
    LeadingZerosOfLong: i64 => i32, None, |a| a.leading_zeros() as i32;
    TrailingZerosOfInt: i32 => i32, None, |a| a.trailing_zeros() as i32;
    TrailingZerosOfLong: i64 => i32, None, |a| a.trailing_zeros() as i32;
    SwapIntBytes: i32 => i32, None, |a| a.swap_bytes();
    SwapLongBytes: i64 => i64, None, |a| a.swap_bytes();
}
