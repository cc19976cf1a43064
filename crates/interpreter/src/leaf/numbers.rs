//! Leaves of `Math` and `BigInteger`. The digits of a big integer are 32 bits wide, the most significant first.

use std::cell::Cell;

use classfile::BasicType;
use heap::Ref;
use runtime::Vm;

use super::Nullable;
use super::arrays::{allocate, span};

type Digits<'a> = &'a [Cell<u32>];

/// `Math`, unlike `StrictMath`, allows any result within one unit in the last place. Like HotSpot's, the C library's
/// are almost always correctly rounded; fdlibm's would differ from them some twenty times as often.
pub fn unary(function: impl Fn(f64) -> f64) -> impl Fn(&Vm, f64) -> Option<f64> {
    move |_, x| Some(function(x)).filter(|result| !result.is_nan())
}

/// C and Java disagree on some powers of what is not finite.
pub fn power(_: &Vm, base: f64, exponent: f64) -> Option<f64> {
    (base.is_finite() && exponent.is_finite()).then(|| if exponent == 2.0 { base * base } else { base.powf(exponent) })
}

pub fn fused_multiply_add(_: &Vm, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(a.mul_add(b, c))
}

/// `sum += digits * factor`, where both have one length. Gives the carry.
fn add_product(sum: Digits, digits: Digits, factor: u32) -> u32 {
    sum.iter().zip(digits).rfold(0, |carry, (sum, digit)| {
        let (low, high) = digit.get().carrying_mul_add(factor, sum.get(), carry);
        sum.set(low);
        high
    })
}

/// Adds the product at a distance from the end of `sum`.
pub fn multiply_add(vm: &Vm, sum: Ref, digits: Ref, distance: usize, count: usize, factor: i32) -> Option<i32> {
    let sum = span(vm, sum, vm.heap.length(sum).checked_sub(distance + count)?, count)?;
    Some(add_product(sum, span(vm, digits, 0, count)?, factor as u32) as i32)
}

/// Subtracts the product from the digits of `rest` after `offset`, and gives the borrow.
pub fn multiply_subtract(
    vm: &Vm,
    _: Ref,
    rest: Ref,
    digits: Ref,
    factor: i32,
    count: usize,
    offset: usize,
) -> Option<i32> {
    let pairs = span::<u32>(vm, rest, offset + 1, count)?.iter().zip(span::<u32>(vm, digits, 0, count)?);
    Some(pairs.rfold(0, |borrow, (rest, digit)| {
        let (low, high) = digit.get().carrying_mul(factor as u32, borrow);
        let (difference, wrapped) = rest.get().overflowing_sub(low);
        rest.set(difference);
        high + u32::from(wrapped)
    }) as i32)
}

/// Writes the product to the start of `product`, or to a new array if that is missing or too short.
pub(super) fn multiply(
    vm: &Vm,
    x: Ref,
    x_count: usize,
    y: Ref,
    y_count: usize,
    Nullable(product): Nullable,
) -> Option<Ref> {
    (product != x && product != y).then_some(())?;
    let (x, y, count) = (span(vm, x, 0, x_count)?, span::<u32>(vm, y, 0, y_count)?, x_count + y_count);
    let fitting = product.non_null().filter(|&product| vm.heap.length(product) >= count);
    let product = fitting.or_else(|| allocate(vm, vm.known.array_of(BasicType::Int), count))?;
    let digits = span(vm, product, 0, count)?;
    digits[y_count..].iter().for_each(|digit| digit.set(0));
    for (place, factor) in y.iter().enumerate().rev() {
        digits[place].set(add_product(&digits[place + 1..][..x_count], x, factor.get()));
    }
    Some(product)
}

pub fn square(vm: &Vm, x: Ref, count: usize, product: Ref, product_count: usize) -> Option<Ref> {
    let fits = product_count == 2 * count && vm.heap.length(product) == product_count;
    fits.then(|| multiply(vm, x, count, x, count, Nullable(product)))?
}
