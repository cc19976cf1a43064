//! Leaves: Rust versions of hot JDK methods, which run without a frame.
//!
//! A leaf has the VM but no thread, so it cannot collect, throw or block. Whenever it would need to, it declines, having
//! changed nothing, and the method's own code runs instead. So a leaf never has to get an error right.

mod arrays;
mod builders;
mod coding;
mod numbers;
mod objects;
mod strings;
mod threads;

use heap::Ref;
use runtime::{LoaderId, MethodRef, Vm};

use crate::code::Ip;
use crate::exec::Word;
use crate::op::{Kind, Op, Slot};
use crate::stack::Fp;

/// The arguments of a leaf, the receiver first.
#[derive(Clone, Copy)]
pub struct Arguments {
    cell: Ip,
    fp: Fp,
}

impl Arguments {
    #[inline(always)]
    pub fn new(cell: Ip, fp: Fp) -> Self {
        Self { cell, fp }
    }

    /// The cell that lists up to seven slots.
    pub fn cell(slots: &[Slot]) -> Op {
        let mut all = [Slot(0); 7];
        all[..slots.len()].copy_from_slice(slots);
        let [a, b, d, rest @ ..] = all;
        Op { a, b, d, ..Op::new(Kind::Data) }
            .with_constant(rest.iter().rfold(0, |bits, slot| bits << 16 | u64::from(slot.0)))
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> u64 {
        let cell = self.cell.op();
        let packed = || Slot((cell.constant() >> (16 * (index - 3))) as u16);
        self.fp.get([cell.a, cell.b, cell.d].get(index).copied().unwrap_or_else(packed))
    }
}

/// A parameter of a leaf, which declines if the argument does not fit.
trait Parameter: Sized {
    fn decode(bits: u64) -> Option<Self>;
}

/// A reference that may be null.
struct Nullable(Ref);

/// A primitive value of any type, as its slot holds it.
struct Bits(u64);

/// A result of a leaf.
trait Outcome {
    fn encode(self) -> u64;
}

macro_rules! conversions {
    ($($type:ty: $(|$bits:ident| $decode:expr)?, $(|$value:pat_param| $encode:expr)?;)*) => { $(
        $(impl Parameter for $type {
            #[inline(always)]
            fn decode($bits: u64) -> Option<Self> {
                $decode
            }
        })?

        $(impl Outcome for $type {
            #[inline(always)]
            fn encode(self) -> u64 {
                let $value = self;
                $encode
            }
        })?
    )* };
}

conversions! {
    i32: |bits| Some(bits as i32), |value| value.to_slot();
    i64: |bits| Some(bits as i64), |value| value.to_slot();
    f64: |bits| Some(f64::from_bits(bits)), |value| value.to_slot();
    bool: |bits| Some(bits as u8 != 0), |value| value.into();
    // An `int` that is not negative.
    usize: |bits| usize::try_from(bits as i32).ok(), |value| value as u64;
    // Not null.
    Ref: |bits| Ref(bits as u32).non_null(), |value| value.to_slot();
    Nullable: |bits| Some(Self(Ref(bits as u32))), ;
    Bits: |bits| Some(Self(bits)), ;
    (): , |()| 0;
}

trait Function<Parameters> {
    fn call(&self, vm: &Vm, arguments: Arguments) -> Option<u64>;
}

macro_rules! functions {
    ($(($($parameter:ident $index:literal)*))*) => { $(
        impl<Body: Fn(&Vm, $($parameter),*) -> Option<R>, R: Outcome, $($parameter: Parameter),*> Function<($($parameter,)*)> for Body {
            #[inline(always)]
            #[allow(unused_variables, reason = "a leaf may have no arguments")]
            fn call(&self, vm: &Vm, arguments: Arguments) -> Option<u64> {
                self(vm, $($parameter::decode(arguments.get($index))?),*).map(R::encode)
            }
        }
    )* };
}
functions!(() (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5) (A 0 B 1 C 2 D 3 E 4 F 5 G 6));

type Run = fn(&Vm, Arguments) -> Option<u64>;

/// Each row gives a method's name and descriptor, and its function.
macro_rules! leaves {
    ($($class:literal { $($name:literal $descriptor:literal => $function:expr,)* })*) => {
        static FUNCTIONS: &[Run] = &[$($(|vm, arguments| Function::call(&$function, vm, arguments),)*)*];
        const CLASSES: &[(&str, &[(&str, &str)])] = &[$(($class, &[$(($name, $descriptor),)*]),)*];
    };
}

include!("table.rs");

/// The number of the leaf for `method`, if it has one.
pub fn find(method: MethodRef) -> Option<usize> {
    if method.holder.loader != LoaderId::BOOT {
        return None;
    }
    let name = method.holder.name.bytes();
    let class = CLASSES.iter().position(|&(class, _)| class.len() == name.len() && class.as_bytes() == name)?;
    let row = CLASSES[class]
        .1
        .iter()
        .position(|&(name, descriptor)| method.name == name && method.descriptor == descriptor)?;
    Some(CLASSES[..class].iter().map(|(_, rows)| rows.len()).sum::<usize>() + row)
}

#[inline(always)]
pub fn run(leaf: usize, vm: &Vm, arguments: Arguments) -> Option<u64> {
    FUNCTIONS.get(leaf)?(vm, arguments)
}
