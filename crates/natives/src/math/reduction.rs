//! Reduces an angle by whole quarter turns, to more than twice the precision of a double.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use smallvec::SmallVec;

use super::magnitude;

/// `quadrant * π/2 + head + tail`. An angle that needed no reduction has no tail.
pub(super) struct Angle {
    pub quadrant: i32,
    pub head: f64,
    pub tail: Option<f64>,
}

/// π/2 in parts of 33 bits, each with all that follows it.
const PARTS: [(u64, u64); 3] = [
    (0x3ff9_21fb_5440_0000, 0x3dd0_b461_1a62_6331),
    (0x3dd0_b461_1a60_0000, 0x3ba3_198a_2e03_7073),
    (0x3ba3_198a_2e00_0000, 0x397b_839a_2520_49c1),
];

const DIGIT_BITS: i32 = 24;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;

/// π/2 in parts of one digit.
const HALF_PI: [u64; 5] =
    [0x3ff9_21fb_4000_0000, 0x3e74_442d_0000_0000, 0x3cf8_4698_8000_0000, 0x3b78_cc51_6000_0000, 0x39f0_1b83_8000_0000];

/// The digits of 2/π, enough for the largest double.
const TWO_OVER_PI: [u32; 54] = [
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
    0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
    0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
    0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
    0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3,
];

/// How many significant digits of a fraction are kept below its first.
const KEPT_DIGITS: usize = 4;

/// Gives nothing for an angle that is not finite.
pub(super) fn reduce(x: f64) -> Option<Angle> {
    let (quadrant, head, tail) = match magnitude(x) {
        ..=0x3fe9_21fb => return Some(Angle { quadrant: 0, head: x, tail: None }),
        0x3fe9_21fc..0x4002_d97c => subtract_once(x.abs()),
        0x4002_d97c..=0x4139_21fb => subtract_multiple(x.abs()),
        0x7ff0_0000.. => return None,
        _ => multiply_out(x.abs()),
    };
    let sign = x.signum();
    Some(Angle { quadrant: sign as i32 * quadrant, head: sign * head, tail: Some(sign * tail) })
}

fn part(index: usize) -> (f64, f64) {
    (f64::from_bits(PARTS[index].0), f64::from_bits(PARTS[index].1))
}

fn subtract_once(x: f64) -> (i32, f64, f64) {
    let (rest, beyond) = if magnitude(x) == magnitude(FRAC_PI_2) {
        (x - part(0).0 - part(1).0, part(1).1)
    } else {
        (x - part(0).0, part(0).1)
    };
    (1, rest - beyond, (rest - (rest - beyond)) - beyond)
}

/// Cody and Waite's method, with a further part of π/2 each time that too many bits cancel.
fn subtract_multiple(x: f64) -> (i32, f64, f64) {
    let turns = (x * FRAC_2_PI + 0.5).trunc();
    let (mut rest, mut beyond) = (x - turns * part(0).0, turns * part(0).1);
    let may_cancel = turns >= 32.0 || magnitude(x) == magnitude(turns * FRAC_PI_2);
    for (index, tolerated_bits) in [(1, 16), (2, 49)] {
        if !may_cancel || (magnitude(x) >> 20) <= (magnitude(rest - beyond) >> 20) + tolerated_bits {
            break;
        }
        let (before, taken) = (rest, turns * part(index).0);
        rest -= taken;
        beyond = turns * part(index).1 - ((before - rest) - taken);
    }
    (turns as i32, rest - beyond, (rest - (rest - beyond)) - beyond)
}

/// The digits of a number, the least significant first.
type Digits = SmallVec<[u64; 12]>;

/// Payne and Hanek's method: multiplies by only those digits of 2/π that bear on the quadrant and the fraction.
fn multiply_out(x: f64) -> (i32, f64, f64) {
    // `x` is these three digits, the first of them in units of `2^scale`.
    let scale = libm::ilogb(x) - 23;
    let mantissa = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52) << 19;
    let factor = [2, 1, 0].map(|place| (mantissa >> (place * DIGIT_BITS)) as u64 & DIGIT_MASK);
    let skipped = ((scale - 3) / DIGIT_BITS).max(0) as usize;
    let column = |index: usize| -> u64 {
        factor.iter().zip(TWO_OVER_PI[..=skipped + index].iter().rev()).map(|(a, &b)| a * u64::from(b)).sum()
    };

    let mut last = KEPT_DIGITS;
    loop {
        let mut digits = carried((0..=last).rev().map(column).chain([0]));
        let point = DIGIT_BITS * (last + skipped + 1) as i32 - scale;
        let bit = |index: i32| (digits[(index / DIGIT_BITS) as usize] >> (index % DIGIT_BITS) & 1) as i32;
        let (quadrant, rounds_up) = (2 * bit(point + 1) + bit(point) + bit(point - 1), bit(point - 1) == 1);
        if rounds_up {
            digits =
                carried(digits.iter().enumerate().map(|(place, digit)| DIGIT_MASK - digit + u64::from(place == 0)));
        }
        for (place, digit) in (0..).zip(&mut digits) {
            *digit &= (1 << (point - place * DIGIT_BITS).clamp(0, DIGIT_BITS)) - 1;
        }
        let length = digits.iter().rposition(|&digit| digit != 0).map_or(0, |place| place + 1);
        if length > KEPT_DIGITS {
            let (head, tail) = times_half_pi(&digits[..length], point);
            return if rounds_up { (quadrant, -head, -tail) } else { (quadrant, head, tail) };
        }
        last += KEPT_DIGITS + 1 - length;
    }
}

fn carried(columns: impl Iterator<Item = u64>) -> Digits {
    let mut carry = 0;
    let digit = |column| {
        let sum = carry + column;
        carry = sum >> DIGIT_BITS;
        sum & DIGIT_MASK
    };
    columns.map(digit).collect()
}

/// The product of π/2 and a fraction with `point` bits, as a head and a tail.
fn times_half_pi(digits: &[u64], point: i32) -> (f64, f64) {
    let terms: SmallVec<[f64; 12]> =
        (0..).zip(digits).map(|(place, &digit)| libm::scalbn(digit as f64, place * DIGIT_BITS - point)).collect();
    let column = |place: usize| -> f64 { terms[place..].iter().zip(HALF_PI).map(|(a, b)| a * f64::from_bits(b)).sum() };
    let head: f64 = (0..terms.len()).map(column).sum();
    (head, (0..terms.len()).rev().map(column).fold(-head, |sum, column| sum + column))
}
