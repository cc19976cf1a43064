//! The handlers, and how control passes between them.
//!
//! Each handler is a function whose arguments are the machine's registers, and which ends by calling the next handler
//! with the same signature. An optimizing compiler makes that call a jump. On x86-64 and AArch64 all six arguments
//! stay in machine registers throughout.
//!
//! A handler does only the common case of its op. For anything else (a null, a full nursery, a cache miss) it changes
//! nothing and goes to [`Regs::slow`], which finds out why.
//!
//! Invariant: [`Regs`] exist only for an op that the translator made, in a frame of its code. So every slot that the op
//! names lies in the frame and holds a value of the type that the verifier proved (JVMS 4.10).

pub mod arithmetic;
pub mod branch;
pub mod call;
pub mod memory;
pub mod object;

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use heap::{ClassId, Memory, Ref, layout};

use crate::code::Ip;
use crate::core::Core;
use crate::op::{Bank, Form, Op, Role, Slot, via};
use crate::stack::{Activation, Fp};
use crate::table::HANDLERS;

#[derive(Clone, Copy)]
pub struct Regs {
    ip: Ip,
    fp: Fp,
    memory: Memory,
    /// Left undefined by an op with no result, so that the op can use the register for something else.
    general: MaybeUninit<u64>,
    /// Counts down calls and taken branches to the next tick.
    fuel: i32,
    double: MaybeUninit<f64>,
    /// Always known at compile time, so it takes no register.
    unstored: Unstored,
}

/// The operand, as a `via`, that is in an accumulator but not in its slot.
#[derive(Clone, Copy)]
struct Unstored(Option<(u8, Bank)>);

impl Unstored {
    const NONE: Self = Self(None);

    #[inline(always)]
    const fn of(form: &Form, via: u8) -> Self {
        match form.role(via) {
            Role::Reads(bank) if via & via::LAST != 0 => Self(Some((via, bank))),
            _ => Self::NONE,
        }
    }
}

/// Why a handler returned to [`execute`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Returned,
    Threw,
    /// The registers to go on with are in the core.
    Stepped,
}

pub type Entry = fn(Ip, Fp, Memory, MaybeUninit<u64>, i32, MaybeUninit<f64>) -> Exit;

/// One kind of op. `VIA` says which operand is in the accumulator, and `K` is what follows if the op falls through.
pub trait Handler {
    const FORM: Form;
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit;
}

pub trait Then {
    /// Whether the last op may leave its result in the accumulator alone.
    const USES_UP_RESULT: bool = false;
    fn go(r: Regs) -> Exit;
}

/// Continues with whatever the next opcode says.
pub struct Dispatch;

impl Then for Dispatch {
    #[inline(always)]
    fn go(r: Regs) -> Exit {
        if cfg!(tail_calls) { r.enter(r.handler()) } else { r.return_to_loop() }
    }
}

/// Continues with a handler that is known at compile time. Nesting these fuses ops.
pub struct Step<H, const VIA: u8, K>(PhantomData<(H, K)>);

impl<H: Handler, const VIA: u8, K: Then> Then for Step<H, VIA, K> {
    const USES_UP_RESULT: bool = VIA & via::LAST != 0;

    #[inline(always)]
    fn go(r: Regs) -> Exit {
        H::step::<VIA, K>(Regs { unstored: Unstored::of(&H::FORM, VIA), ..r })
    }
}

/// Defines a function with the signature of an [`Entry`].
macro_rules! entry_point {
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident$(<$generic:ident: $bound:path>)?($r:ident) $body:block) => {
        $(#[$attribute])*
        $visibility fn $name$(<$generic: $bound>)?(
            ip: Ip, fp: Fp, memory: Memory, general: MaybeUninit<u64>, fuel: i32, double: MaybeUninit<f64>,
        ) -> Exit {
            let $r = Regs { ip, fp, memory, general, fuel, double, unstored: Unstored::NONE };
            $body
        }
    };
}

entry_point! {
    pub fn entry<K: Then>(r) { K::go(r) }
}

entry_point! {
    #[cold]
    #[inline(never)]
    fn slow(r) { Dispatch::go(r.after(crate::slow::complete)) }
}

entry_point! {
    #[inline(never)]
    fn native(r) { Dispatch::go(r.after(crate::slow::native)) }
}

entry_point! {
    /// Returning frees the native stack, so a compiler that leaves some call a call costs time, but overflows nothing.
    #[cold]
    #[inline(never)]
    fn tick(r) { r.after(crate::tick::tick).return_to_loop() }
}

/// Runs ops until the frame that `run` pushed returns or throws.
///
/// # Safety
/// `start` must be at the first op of a frame that is set up for it, on the thread that the core is running.
pub unsafe fn execute(memory: Memory, start: Activation) -> Exit {
    let mut r = Regs::at(memory, start);
    loop {
        #[cfg(feature = "count-ops")]
        crate::census::count(r.ip, r.fp);
        match r.enter(r.handler()) {
            // SAFETY: `return_to_loop` has just stored the registers.
            Exit::Stepped => r = unsafe { r.core().stepped.get().assume_init() },
            exit => return exit,
        }
    }
}

/// A type that a slot can hold.
pub trait Word: Copy {
    const BANK: Bank = Bank::General;
    const KIND: classfile::Kind;
    const READ: Role = Role::Reads(Self::BANK);
    const WRITTEN: Role = Role::Writes(Self::BANK);
    fn from_slot(bits: u64) -> Self;
    fn to_slot(self) -> u64;
}

macro_rules! words {
    ($($type:ty: $kind:ident $(in $bank:ident)? = |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => { $(
        impl Word for $type {
            $(const BANK: Bank = Bank::$bank;)?
            const KIND: classfile::Kind = classfile::Kind::$kind;

            #[inline(always)]
            fn from_slot($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_slot(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )* };
}

words! {
    i32: Int = |bits| bits as i32, |value| u64::from(value as u32);
    i64: Long = |bits| bits as i64, |value| value as u64;
    f32: Float = |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64: Double in Double = |bits| f64::from_bits(bits), |value| value.to_bits();
    Ref: Reference = |bits| Ref(bits as u32), |value| value.0.into();
}

impl Regs {
    /// The registers for going on at an op, with the accumulator that it expects.
    #[inline(always)]
    fn at(memory: Memory, Activation { ip, fp }: Activation) -> Self {
        let bits = ip.op().accumulated().map_or(0, |slot| fp.get(slot));
        let (general, double) = (MaybeUninit::new(bits), MaybeUninit::new(f64::from_bits(bits)));
        Self { ip, fp, memory, general, fuel: Core::of(memory).fuel.get(), double, unstored: Unstored::NONE }
    }

    #[inline(always)]
    fn handler(self) -> Entry {
        // SAFETY: every opcode is an index into the table.
        unsafe { *HANDLERS.get_unchecked(usize::from(self.op().opcode.0)) }
    }

    #[inline(always)]
    fn enter(self, entry: Entry) -> Exit {
        entry(self.ip, self.fp, self.memory, self.general, self.fuel, self.double)
    }

    #[inline(always)]
    fn return_to_loop(self) -> Exit {
        self.core().stepped.set(MaybeUninit::new(self));
        Exit::Stepped
    }

    /// Hands the frame to ordinary Rust code, which may do anything, and gives the registers for where that goes on.
    #[inline(always)]
    fn after(self, work: fn(&Core, Activation) -> Activation) -> Self {
        self.core().fuel.set(self.fuel);
        Self::at(self.memory, work(self.core(), Activation { ip: self.ip, fp: self.fp }))
    }

    #[inline(always)]
    fn without_accumulators(self) -> Self {
        Self { general: MaybeUninit::uninit(), double: MaybeUninit::uninit(), ..self }
    }

    /// Gives up on the fast path. Nothing of the op may have happened yet.
    #[inline(always)]
    fn slow(self) -> Exit {
        std::hint::cold_path();
        if let Some((via, bank)) = self.unstored.0
            && let Some(slot) = self.op().operand(via)
        {
            // SAFETY: the op reads this accumulator, as in `operand`.
            self.fp.set(slot, unsafe { self.accumulator(bank) });
        }
        self.without_accumulators().enter(slow)
    }

    #[inline(always)]
    fn op(self) -> Op {
        self.ip.op()
    }

    #[inline(always)]
    fn core<'a>(self) -> &'a Core {
        Core::of(self.memory)
    }

    /// # Safety
    /// It must have been set since the last op began.
    #[inline(always)]
    unsafe fn accumulator(self, bank: Bank) -> u64 {
        // SAFETY: passed on to the caller.
        unsafe { if bank == Bank::Double { self.double.assume_init().to_bits() } else { self.general.assume_init() } }
    }

    #[inline(always)]
    fn operand<T: Word>(self, is_accumulated: bool, slot: Slot) -> T {
        T::from_slot(match is_accumulated {
            // SAFETY: an opcode reads an accumulator only straight after an op that set that one, or after `Regs::at`.
            true => unsafe { self.accumulator(T::BANK) },
            false if size_of::<T>() == 4 => self.fp.get_low(slot).into(),
            false => self.fp.get(slot),
        })
    }

    #[inline(always)]
    fn a<T: Word, const VIA: u8>(self) -> T {
        self.operand(via::operand(VIA) == via::A, self.op().a)
    }

    #[inline(always)]
    fn b<T: Word, const VIA: u8>(self) -> T {
        self.operand(via::operand(VIA) == via::B, self.op().b)
    }

    #[inline(always)]
    fn d<T: Word, const VIA: u8>(self) -> T {
        self.operand(via::operand(VIA) == via::D, self.op().d)
    }

    /// The class of an object. Null reads the zero page at the heap's base, and so has [`ClassId::NONE`].
    #[inline(always)]
    fn class_of(self, object: Ref) -> ClassId {
        // SAFETY: a reference in a slot is null or an object, and both have a readable header.
        unsafe { self.memory.read(object, layout::CLASS) }
    }

    /// Falls through to the next op.
    #[inline(always)]
    fn next<K: Then>(self) -> Exit {
        K::go(Self { ip: self.ip.add(1), ..self.without_accumulators() })
    }

    /// Writes a result to `slot` and to the accumulator.
    #[inline(always)]
    fn with_result<T: Word>(self, slot: Slot, value: T) -> Self {
        self.fp.set(slot, value.to_slot());
        self.with_accumulated(value)
    }

    #[inline(always)]
    fn with_accumulated<T: Word>(self, value: T) -> Self {
        let (bits, rest) = (value.to_slot(), self.without_accumulators());
        match T::BANK {
            Bank::General => Self { general: MaybeUninit::new(bits), ..rest },
            Bank::Double => Self { double: MaybeUninit::new(f64::from_bits(bits)), ..rest },
        }
    }

    /// Writes the op's result, and falls through.
    #[inline(always)]
    fn give<K: Then>(self, value: impl Word) -> Exit {
        let r = if K::USES_UP_RESULT { self.with_accumulated(value) } else { self.with_result(self.op().d, value) };
        K::go(Self { ip: self.ip.add(1), ..r })
    }

    /// Goes to a branch target or the start of a method, which uses up fuel.
    #[inline(always)]
    fn jump(self, ip: Ip) -> Exit {
        let r = Self { ip, fuel: self.fuel.wrapping_sub(1), ..self.without_accumulators() };
        if r.fuel < 0 { r.enter(tick) } else { Dispatch::go(r) }
    }
}

/// Defines a handler that is not generic.
macro_rules! handler {
    ($(#[$doc:meta])* $name:ident: $form:expr, |$r:ident, $via:ident, $then:ident| $body:expr) => {
        $(#[$doc])*
        pub struct $name;

        impl Handler for $name {
            const FORM: Form = $form;

            #[inline(always)]
            fn step<const $via: u8, $then: Then>($r: Regs) -> Exit {
                $body
            }
        }
    };
}
use handler;

/// The role of an operand that is an integer, a `float` or a reference.
const READ: Role = Role::Reads(Bank::General);
const WRITTEN: Role = Role::Writes(Bank::General);

handler! {
    /// Calls the function `x` with the `b` slots from `a` on.
    Native: Form::ACTS, |r, VIA, K| r.without_accumulators().enter(native)
}

handler! {
    /// An op whose whole work is in the slow path, and a cell that is not an op.
    Slow: Form::ACTS, |r, VIA, K| r.slow()
}
