//! `java.lang.StrictMath`, whose results are specified to the bit as those of fdlibm's algorithms.
//!
//! The libm crate descends from fdlibm and still agrees with it in the functions taken from it here. It has changed the
//! others, so those are written out. Later JDKs have them all in Java, which these replace for speed.

mod logarithms;
mod reduction;
mod trigonometry;

use runtime::native::Native;
use runtime::{Thread, natives};

use crate::Table;

pub(crate) const CLASSES: &[Table] = &[("java/lang/StrictMath", STRICT_MATH)];

const STRICT_MATH: &[Native] = natives! {
    "sin" => |_: &Thread, x: f64| trigonometry::sin(x),
    "cos" => |_: &Thread, x: f64| trigonometry::cos(x),
    "tan" => |_: &Thread, x: f64| trigonometry::tan(x),
    "asin" => |_: &Thread, x: f64| libm::asin(x),
    "acos" => |_: &Thread, x: f64| libm::acos(x),
    "atan" => |_: &Thread, x: f64| libm::atan(x),
    "atan2" => |_: &Thread, y: f64, x: f64| trigonometry::atan2(y, x),
    "sinh" => |_: &Thread, x: f64| sinh(x),
    "cosh" => |_: &Thread, x: f64| cosh(x),
    "tanh" => |_: &Thread, x: f64| tanh(x),
    "exp" => |_: &Thread, x: f64| libm::exp(x),
    "pow" => |_: &Thread, x: f64, y: f64| power(x, y),
    "expm1" => |_: &Thread, x: f64| libm::expm1(x),
    "log" => |_: &Thread, x: f64| logarithms::log(x),
    "log10" => |_: &Thread, x: f64| logarithms::log10(x),
    "log1p" => |_: &Thread, x: f64| logarithms::log1p(x),
    "IEEEremainder" => |_: &Thread, x: f64, y: f64| libm::remainder(x, y),
};

/// Where C makes a power of ±1 equal to 1 whatever the exponent, Java gives no number unless the exponent is finite.
fn power(x: f64, y: f64) -> f64 {
    if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { libm::pow(x, y) }
}

/// The exponent and first twenty bits of `|x|`. The algorithms choose among their ranges by this alone.
fn magnitude(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

/// The number with this [`magnitude`] and no further bits.
fn from_magnitude(high: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32)
}

/// The polynomial with these coefficients, the constant first, by Horner's rule.
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients.into_iter().rev().reduce(|sum, coefficient| coefficient + x * sum).unwrap_or(0.0)
}

/// `e^x / 2` for an `x` of 22 or more, where `e^-x` no longer counts and `e^x` itself may overflow.
fn half_exp(x: f64) -> f64 {
    if magnitude(x) < 0x4086_2e42 {
        return 0.5 * libm::exp(x);
    }
    let root = libm::exp(0.5 * x);
    0.5 * root * root
}

fn sinh(x: f64) -> f64 {
    let size = x.abs();
    let result = match magnitude(x) {
        ..0x3e30_0000 => size,
        0x4036_0000.. => half_exp(size),
        _ => {
            let t = libm::expm1(size);
            0.5 * if size < 1.0 { 2.0 * t - t * t / (t + 1.0) } else { t + t / (t + 1.0) }
        }
    };
    result.copysign(x)
}

fn cosh(x: f64) -> f64 {
    match magnitude(x) {
        ..0x3fd6_2e43 => {
            let t = libm::expm1(x.abs());
            1.0 + t * t / (2.0 * (1.0 + t))
        }
        0x4036_0000.. => half_exp(x.abs()),
        _ => {
            let t = libm::exp(x.abs());
            0.5 * t + 0.5 / t
        }
    }
}

fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let result = match magnitude(x) {
        ..0x3c80_0000 => size,
        _ if size >= 22.0 => 1.0,
        _ if size >= 1.0 => 1.0 - 2.0 / (libm::expm1(2.0 * size) + 2.0),
        _ => {
            let t = libm::expm1(-2.0 * size);
            -t / (t + 2.0)
        }
    };
    result.copysign(x)
}
