//! Loads and stores: of fields, static fields, array elements, and wherever `Unsafe` points.

use std::marker::PhantomData;

use classfile::BasicType;
use heap::{Ref, layout};

use super::{Exit, Handler, READ, Regs, Then, WRITTEN, Word, handler};
use crate::op::{Form, Key, Place, Role, Slot};

/// Finds an object and an offset in it, or `None` if the access must throw.
pub trait Locate {
    const PLACE: Place;
    const A: Role = READ;
    const B: Role = Role::None;
    fn locate<const VIA: u8>(r: Regs, size: usize) -> Option<(Ref, usize)>;
}

/// The field of `a` at offset `x`.
pub struct Field;

impl Locate for Field {
    const PLACE: Place = Place::Field;

    #[inline(always)]
    fn locate<const VIA: u8>(r: Regs, _: usize) -> Option<(Ref, usize)> {
        Some((r.a::<Ref, VIA>().non_null()?, r.op().x as u32 as usize))
    }
}

/// The field at offset `y` of the mirror in the anchor `x`.
pub struct Static;

impl Locate for Static {
    const PLACE: Place = Place::Static;
    const A: Role = Role::None;

    #[inline(always)]
    fn locate<const VIA: u8>(r: Regs, _: usize) -> Option<(Ref, usize)> {
        Some((anchored(r), r.op().y as u32 as usize))
    }
}

/// What the anchor at position `x` holds.
#[inline(always)]
pub(super) fn anchored(r: Regs) -> Ref {
    // SAFETY: anchors are mapped for as long as the heap is.
    unsafe { r.memory.read(Ref::NULL, r.op().x as u32 as usize) }
}

#[inline(always)]
fn length(r: Regs, array: Ref) -> u32 {
    // SAFETY: the verifier proved that this is an array or null, which reads the zero page.
    unsafe { r.memory.read(array, layout::LENGTH) }
}

/// `a[b + x]`. Null has a length of zero, so one comparison makes both checks.
pub struct Element;

impl Locate for Element {
    const PLACE: Place = Place::Element;
    const B: Role = READ;

    #[inline(always)]
    fn locate<const VIA: u8>(r: Regs, size: usize) -> Option<(Ref, usize)> {
        let (array, index) = (r.a::<Ref, VIA>(), r.b::<i32, VIA>().wrapping_add(r.op().x) as u32);
        if index < length(r, array) { Some((array, layout::ELEMENTS + index as usize * size)) } else { None }
    }
}

/// The offset `b` in `a`, or if `a` is null, the host address `b`.
pub struct Raw;

impl Locate for Raw {
    const PLACE: Place = Place::Raw;
    const B: Role = READ;

    #[inline(always)]
    fn locate<const VIA: u8>(r: Regs, _: usize) -> Option<(Ref, usize)> {
        let (object, offset) = (r.a::<Ref, VIA>(), r.b::<i64, VIA>() as usize);
        let base = r.memory.address(Ref::NULL, 0).addr();
        Some((object, if object.is_null() { offset.wrapping_sub(base) } else { offset }))
    }
}

/// How a type is kept in memory.
pub trait Stored {
    const TYPE: BasicType;
    type Bits: Copy;
    type Value: Word;
    fn widen(bits: Self::Bits) -> Self::Value;
    fn narrow(value: Self::Value) -> Self::Bits;

    /// # Safety
    /// There must be a variable of this type at `offset` in `object`.
    #[inline(always)]
    unsafe fn write(r: Regs, object: Ref, offset: usize, value: Self::Value) {
        // SAFETY: passed on to the caller.
        unsafe { r.memory.write(object, offset, Self::narrow(value)) }
    }

    /// What may go into `array`, or `None` if the slow path must decide.
    #[inline(always)]
    fn as_element(_: Regs, _array: Ref, value: Self::Value) -> Option<Self::Value> {
        Some(value)
    }
}

macro_rules! stored {
    ($($type:ty: $basic:ident, $bits:ty => $value:ty, $narrow:expr, { $($extra:item)* })*) => { $(
        impl Stored for $type {
            const TYPE: BasicType = BasicType::$basic;
            type Bits = $bits;
            type Value = $value;

            #[inline(always)]
            fn widen(bits: $bits) -> $value {
                <$value>::from(bits)
            }

            #[inline(always)]
            fn narrow(value: $value) -> $bits {
                $narrow(value)
            }

            $(#[inline(always)] $extra)*
        }
    )* };
}

stored! {
    bool: Boolean, u8 => i32, |value| value as u8 & 1, {}
    i8: Byte, i8 => i32, |value| value as i8, {
        /// `bastore` also serves arrays of `boolean`, which keep one bit.
        fn as_element(r: Regs, array: Ref, value: i32) -> Option<i32> {
            Some(if r.class_of(array) == r.core().boolean_array.get() { value & 1 } else { value })
        }
    }
    u16: Char, u16 => i32, |value| value as u16, {}
    i16: Short, i16 => i32, |value| value as i16, {}
    i32: Int, i32 => i32, std::convert::identity, {}
    i64: Long, i64 => i64, std::convert::identity, {}
    f64: Double, f64 => f64, std::convert::identity, {}
    Ref: Reference, Ref => Ref, std::convert::identity, {
        unsafe fn write(r: Regs, object: Ref, offset: usize, value: Ref) {
            // SAFETY: passed on to the caller.
            unsafe { r.memory.write_ref(object, offset, value) }
        }

        fn as_element(r: Regs, array: Ref, value: Ref) -> Option<Ref> {
            let (array, core) = (r.class_of(array), r.core());
            let fits = array == core.object_array.get() || core.subtypes.fits_in_array(r.class_of(value), array);
            fits.then_some(value)
        }
    }
}

/// `d = place`
pub struct Load<P, T>(PhantomData<(P, T)>);

impl<P: Locate, T: Stored> Handler for Load<P, T> {
    const FORM: Form =
        Form { d: T::Value::WRITTEN, a: P::A, b: P::B, key: Some(Key::Load(P::PLACE, T::TYPE)), ..Form::CHECKS };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let Some((object, offset)) = P::locate::<VIA>(r, size_of::<T::Bits>()) else { return r.slow() };
        // SAFETY: verification and resolution proved the variable's type, or the program used `Unsafe`.
        r.give::<K>(T::widen(unsafe { r.memory.read(object, offset) }))
    }
}

/// `place = d`
pub struct Store<P, T>(PhantomData<(P, T)>);

impl<P: Locate, T: Stored> Handler for Store<P, T> {
    const FORM: Form =
        Form { d: T::Value::READ, a: P::A, b: P::B, key: Some(Key::Store(P::PLACE, T::TYPE)), ..Form::ACTS };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let Some((object, offset)) = P::locate::<VIA>(r, size_of::<T::Bits>()) else { return r.slow() };
        let value = r.d::<T::Value, VIA>();
        let is_element = const { matches!(P::PLACE, Place::Element) };
        let Some(value) = (if is_element { T::as_element(r, object, value) } else { Some(value) }) else {
            return r.slow();
        };
        // SAFETY: as in `Load`.
        unsafe { T::write(r, object, offset, value) };
        r.next::<K>()
    }
}

/// If the raw place holds the value in slot `x`, stores that in slot `y`. Gives whether it did, or what it found.
/// Java threads never run at the same time, so this needs no atomic instruction.
pub struct CompareAndSet<T, const EXCHANGE: bool>(PhantomData<T>);

impl<T: Stored<Value: PartialEq>, const EXCHANGE: bool> Handler for CompareAndSet<T, EXCHANGE> {
    const FORM: Form = Form { d: WRITTEN, a: READ, b: READ, reads_more: true, ..Form::ACTS };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let Some((object, offset)) = Raw::locate::<VIA>(r, 0) else { return r.slow() };
        let operand = |slot: i32| r.operand::<T::Value>(false, Slot(slot as u16));
        // SAFETY: the program used `Unsafe`, and so vouches for the place.
        let found = T::widen(unsafe { r.memory.read(object, offset) });
        let matches = found == operand(r.op().x);
        if matches {
            // SAFETY: likewise.
            unsafe { T::write(r, object, offset, operand(r.op().y)) };
        }
        if EXCHANGE { r.give::<K>(found) } else { r.give::<K>(i32::from(matches)) }
    }
}

handler! {
    /// `d =` what the anchor `x` holds
    Anchored: Form { d: WRITTEN, ..Form::PURE }, |r, VIA, K| r.give::<K>(anchored(r))
}

handler! {
    /// `d = a.length`
    Length: Form { d: WRITTEN, a: READ, ..Form::CHECKS }, |r, VIA, K| match r.a::<Ref, VIA>().non_null() {
        Some(array) => r.give::<K>(length(r, array) as i32),
        None => r.slow(),
    }
}

handler! {
    /// `d = a.charAt(b)`. The halves of `y` are the offsets of a string's bytes and of its coder, which is one for
    /// UTF-16. An index out of bounds has the slow path call the method of scope `x`.
    CharAt: Form { d: WRITTEN, a: READ, b: READ, ..Form::CHECKS }, |r, VIA, K| {
        let (string, index, offsets) = (r.a::<Ref, VIA>(), r.b::<i32, VIA>() as u32, r.op().y as u32 as usize);
        // SAFETY: the offsets are those of a string's fields, and the index is checked against its bytes. Null reads
        // the zero page, and so has none.
        let unit = unsafe {
            let bytes: Ref = r.memory.read(string, offsets & 0xffff);
            match r.memory.read::<u8>(string, offsets >> 16) {
                0 if index < length(r, bytes) => r.memory.read::<u8>(bytes, layout::ELEMENTS + index as usize).into(),
                1 if index < length(r, bytes) / 2 => r.memory.read::<u16>(bytes, layout::ELEMENTS + 2 * index as usize),
                _ => return r.slow(),
            }
        };
        r.give::<K>(i32::from(unit))
    }
}
