//! Logarithms. Each writes its argument as `2^k * (1 + f)` with `1 + f` near 1, and sums a series in `f / (2 + f)`.

use super::{magnitude, polynomial};

const LN2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
const LN2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);

const SERIES: [f64; 7] = [
    f64::from_bits(0x3fe5_5555_5555_5593),
    f64::from_bits(0x3fd9_9999_9997_fa04),
    f64::from_bits(0x3fd2_4924_9422_9359),
    f64::from_bits(0x3fcc_71c5_1d8e_78af),
    f64::from_bits(0x3fc7_4664_96cb_03de),
    f64::from_bits(0x3fc3_9a09_d078_c69f),
    f64::from_bits(0x3fc2_f112_df3e_5244),
];

/// A positive `x` as an exponent, a number in `[1, 2)`, and the first twenty bits of that number's fraction.
fn split(x: f64) -> (f64, f64, u32) {
    let (half, exponent) = libm::frexp(x);
    (f64::from(exponent - 1), 2.0 * half, magnitude(half) & 0xf_ffff)
}

/// Whether the logarithm is infinite or not a number, on which all algorithms agree.
fn is_special(x: f64) -> bool {
    !(x > 0.0 && x.is_finite())
}

pub(super) fn log(x: f64) -> f64 {
    if is_special(x) {
        return libm::log(x);
    }
    let (k, mantissa, bits) = split(x);
    let (k, f) = if bits >= 0x6_a09c { (k + 1.0, 0.5 * mantissa - 1.0) } else { (k, mantissa - 1.0) };
    let (high, low) = (k * LN2_HIGH, k * LN2_LOW);
    if (bits + 2) & 0xf_ffff < 3 {
        return high - ((f * f * (0.5 - f * (1.0 / 3.0)) - low) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let [a, b, c, d, e, g, h] = SERIES;
    let rest = z * polynomial(w, [a, c, e, h]) + w * polynomial(w, [b, d, g]);
    if (0x6_147a..=0x6_b851).contains(&bits) {
        let half_square = 0.5 * f * f;
        high - ((half_square - (s * (half_square + rest) + low)) - f)
    } else {
        high - ((s * (f - rest) - low) - f)
    }
}

pub(super) fn log10(x: f64) -> f64 {
    const LOG10_2_HIGH: f64 = f64::from_bits(0x3fd3_4413_509f_6000);
    const LOG10_2_LOW: f64 = f64::from_bits(0x3d59_fef3_11f1_2b36);
    if is_special(x) {
        return libm::log(x);
    }
    let (k, mantissa, _) = split(x);
    let (k, mantissa) = if k < 0.0 { (k + 1.0, 0.5 * mantissa) } else { (k, mantissa) };
    (k * LOG10_2_LOW + std::f64::consts::LOG10_E * log(mantissa)) + k * LOG10_2_HIGH
}

pub(super) fn log1p(x: f64) -> f64 {
    if is_special(1.0 + x) {
        return libm::log(1.0 + x);
    }
    if magnitude(x) < 0x3e20_0000 {
        return if magnitude(x) < 0x3c90_0000 { x } else { x - x * x * 0.5 };
    }
    let is_near_zero = if x > 0.0 { magnitude(x) < 0x3fda_827a } else { magnitude(x) <= 0x3fd2_bec3 };
    let (k, f, rounding, is_near_power) = if is_near_zero { (0.0, x, 0.0, false) } else { reduce_sum(x) };
    let (high, low) = (k * LN2_HIGH, if k == 0.0 { 0.0 } else { k * LN2_LOW + rounding });
    let half_square = 0.5 * f * f;
    if is_near_power {
        return high - ((half_square * (1.0 - f * (2.0 / 3.0)) - low) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    high - ((half_square - (s * (half_square + z * polynomial(z, SERIES)) + low)) - f)
}

/// For `1 + x`: `k`, `f`, the relative error of rounding the sum, and whether `f` is so small that two terms suffice.
fn reduce_sum(x: f64) -> (f64, f64, f64, bool) {
    let is_huge = magnitude(x) >= 0x4340_0000;
    let sum = if is_huge { x } else { 1.0 + x };
    let (k, mantissa, bits) = split(sum);
    let lost = if k > 0.0 { 1.0 - (sum - x) } else { x - (sum - 1.0) };
    let rounding = if is_huge { 0.0 } else { lost / sum };
    if bits < 0x6_a09e {
        (k, mantissa - 1.0, rounding, bits == 0)
    } else {
        (k + 1.0, 0.5 * mantissa - 1.0, rounding, 0x10_0000 - bits < 4)
    }
}
