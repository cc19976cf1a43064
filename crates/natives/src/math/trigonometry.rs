//! Circular functions: polynomials on `[-π/4, π/4]`, after [`reduce`].

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::reduction::{Angle, reduce};
use super::{from_magnitude, magnitude, polynomial};

const PI_LOW: f64 = f64::from_bits(0x3ca1_a626_3314_5c07);

const SINE: [u64; 6] = [
    0xbfc5_5555_5555_5549,
    0x3f81_1111_1110_f8a6,
    0xbf2a_01a0_19c1_61d5,
    0x3ec7_1de3_57b1_fe7d,
    0xbe5a_e5e6_8a2b_9ceb,
    0x3de5_d93a_5acf_d57c,
];

const COSINE: [u64; 6] = [
    0x3fa5_5555_5555_554c,
    0xbf56_c16c_16c1_5177,
    0x3efa_01a0_19cb_1590,
    0xbe92_7e4f_809c_52ad,
    0x3e21_ee9e_bdb4_b1c4,
    0xbda8_fae9_be88_38d4,
];

/// After the first, the coefficients of the tangent are summed in two interleaved series.
const TANGENT_FIRST: f64 = f64::from_bits(0x3fd5_5555_5555_5563);
const TANGENT_ODD: [u64; 6] = [
    0x3fc1_1111_1110_fe7a,
    0x3f96_64f4_8406_d637,
    0x3f6d_6d22_c956_0328,
    0x3f43_44d8_f2f2_6501,
    0x3f14_7e88_a037_92a6,
    0xbef3_75cb_db60_5373,
];
const TANGENT_EVEN: [u64; 6] = [
    0x3fab_a1ba_1bb3_41fe,
    0x3f82_26e3_e96e_8493,
    0x3f57_dbc8_fee0_8315,
    0x3f30_26f7_1a8d_1068,
    0x3f12_b80f_32f0_a7e9,
    0x3efb_2a70_74bf_7ad4,
];

pub(super) fn sin(x: f64) -> f64 {
    sine_after_turns(x, 0)
}

pub(super) fn cos(x: f64) -> f64 {
    sine_after_turns(x, 1)
}

fn sine_after_turns(x: f64, quarter_turns: i32) -> f64 {
    let Some(Angle { quadrant, head, tail }) = reduce(x) else { return f64::NAN };
    let quadrant = quadrant + quarter_turns;
    let value = if quadrant & 1 == 0 { sine(head, tail) } else { cosine(head, tail.unwrap_or(0.0)) };
    if quadrant & 2 == 0 { value } else { -value }
}

fn sine(x: f64, tail: Option<f64>) -> f64 {
    if magnitude(x) < 0x3e40_0000 {
        return x;
    }
    let [first, later @ ..] = SINE.map(f64::from_bits);
    let z = x * x;
    let (cube, rest) = (z * x, polynomial(z, later));
    match tail {
        None => x + cube * (first + z * rest),
        Some(y) => x - ((z * (0.5 * y - cube * rest) - y) - cube * first),
    }
}

fn cosine(x: f64, y: f64) -> f64 {
    // About `x² / 2`, and exact, so that taking it from both terms loses nothing.
    let shift = match magnitude(x) {
        ..0x3e40_0000 => return 1.0,
        0x3e40_0000..0x3fd3_3333 => 0.0,
        0x3fe9_0001.. => 0.28125,
        high => from_magnitude(high - 0x20_0000),
    };
    let z = x * x;
    let rest = z * polynomial(z, COSINE.map(f64::from_bits));
    (1.0 - shift) - ((0.5 * z - shift) - (z * rest - x * y))
}

pub(super) fn tan(x: f64) -> f64 {
    let Some(Angle { quadrant, head, tail }) = reduce(x) else { return f64::NAN };
    let (y, inverts) = (tail.unwrap_or(0.0), quadrant & 1 != 0);
    if magnitude(head) < 0x3e30_0000 {
        return if inverts { negative_reciprocal(head, y) } else { head };
    }
    if magnitude(head) < 0x3fe5_9428 {
        let rest = tangent_beyond_argument(head, y);
        return if inverts { negative_reciprocal(head, rest) } else { head + rest };
    }
    // Near π/4 the series converges poorly, so it is taken at the distance from there.
    let sign = head.signum();
    let distance = (FRAC_PI_4 - sign * head) + (0.25 * PI_LOW - sign * y);
    let rest = tangent_beyond_argument(distance, 0.0);
    let (tangent, unit) = (distance + rest, if inverts { -1.0 } else { 1.0 });
    sign * (unit - 2.0 * (distance - (tangent * tangent / (tangent + unit) - rest)))
}

/// `tan(x + y) - x`.
fn tangent_beyond_argument(x: f64, y: f64) -> f64 {
    let z = x * x;
    let series = |coefficients: [u64; 6]| polynomial(z * z, coefficients.map(f64::from_bits));
    let cube = z * x;
    (y + z * (cube * (series(TANGENT_ODD) + z * series(TANGENT_EVEN)) + y)) + TANGENT_FIRST * cube
}

/// `-1 / (x + y)`, refined by one step in which the products of half-length numbers are exact.
fn negative_reciprocal(x: f64, y: f64) -> f64 {
    let shorten = |value: f64| from_magnitude(magnitude(value)).copysign(value);
    let (sum, estimate) = (shorten(x + y), -1.0 / (x + y));
    let short = shorten(estimate);
    short + estimate * ((1.0 + short * sum) + short * (y - (sum - x)))
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    let is_steep = x.is_finite() && y.is_finite() && (magnitude(y) as i32 - magnitude(x) as i32) >> 20 > 60;
    // The one case in which libm has departed from fdlibm.
    if is_steep && x < 0.0 { (PI - (FRAC_PI_2 - PI_LOW)).copysign(y) } else { libm::atan2(y, x) }
}
