//! Calls and returns. They take no native stack.
//!
//! A call has two cells:
//!
//! ```text
//! | opcode | d: result | a: argument 0 | b: argument 1 | x: by linkage | y: arguments 2 and 3 |
//! | Data   | d: the callee's frame | a: argument count |  | x, y: the method, or its selector |
//! ```
//!
//! It copies up to four arguments into the callee's frame itself, and earlier ops put any others there.

use std::marker::PhantomData;

use heap::{ClassId, Ref};
use runtime::MethodRef;

use super::memory::anchored;
use super::{Dispatch, Exit, Handler, READ, Regs, Then, WRITTEN, Word, handler};
use crate::code::Ip;
use crate::core::Selector;
use crate::leaf::{self, Arguments};
use crate::op::{Form, Key, Linkage, Role, Slot};

pub const CALL_CELLS: usize = 2;
/// How many arguments a call can copy.
pub const COPIED_ARGUMENTS: usize = 4;

/// Finds the first op of the method to call, or gives `None` if the slow path must.
pub trait Target {
    const LINKAGE: Option<Linkage>;
    fn find(r: Regs, receiver: Ref) -> Option<Ip>;

    /// Puts an argument that the bytecode does not pass into the callee's frame.
    #[inline(always)]
    fn append(_caller: Regs, _callee: crate::stack::Fp) {}
}

#[inline(always)]
fn entry_of_named_method(r: Regs) -> Ip {
    // SAFETY: the slow path wrote a method that it had translated, and which lives as long as this op can be reached.
    unsafe { Ip::entry_unchecked(crate::quick::method_in(r.ip.add(1).op())) }
}

macro_rules! targets {
    ($($(#[$doc:meta])* $name:ident: $linkage:expr, |$r:ident, $receiver:pat_param| $find:expr;)*) => { $(
        $(#[$doc])*
        pub struct $name;

        impl Target for $name {
            const LINKAGE: Option<Linkage> = $linkage;

            #[inline(always)]
            fn find($r: Regs, $receiver: Ref) -> Option<Ip> {
                $find
            }
        }
    )* };
}

targets! {
    Direct: Some(Linkage::Static), |r, _| Some(entry_of_named_method(r));
    Special: Some(Linkage::Special), |r, receiver| receiver.non_null().map(|_| entry_of_named_method(r));
    /// The method is right for a receiver of class `x`.
    Cached: Some(Linkage::Cached), |r, receiver| {
        if r.class_of(receiver) == ClassId(r.op().x as u32) { Some(entry_of_named_method(r)) } else { None }
    };
    /// `x` is the hash of the selector.
    Selected: Some(Linkage::Selected), |r, receiver| {
        let selector = Selector::from_parts(r.ip.add(1).op().constant(), r.op().x as u32);
        let method: MethodRef = r.core().selections.get(selector, r.class_of(receiver))?;
        // SAFETY: the cache holds translated methods only.
        Some(unsafe { Ip::entry_unchecked(method) })
    };
    /// `invokeBasic` and the `linkTo` methods.
    Handle: None, |r, _| crate::handles::entry_for_call(r.core(), r.ip, r.fp);
}

/// As [`Direct`], with what the anchor `x` holds as one more argument.
pub struct Appended;

impl Target for Appended {
    const LINKAGE: Option<Linkage> = None;

    #[inline(always)]
    fn find(r: Regs, _: Ref) -> Option<Ip> {
        Some(entry_of_named_method(r))
    }

    #[inline(always)]
    fn append(caller: Regs, callee: crate::stack::Fp) {
        callee.set(caller.ip.add(1).op().a, anchored(caller).to_slot());
    }
}

pub struct Call<T, const COPIES: usize>(PhantomData<T>);

impl<T: Target, const COPIES: usize> Handler for Call<T, COPIES> {
    const FORM: Form = Form {
        d: WRITTEN,
        a: READ,
        b: if COPIES > 1 { READ } else { Role::None },
        key: match T::LINKAGE {
            Some(linkage) => Some(Key::Call(linkage, COPIES.ilog2() as u8)),
            None => None,
        },
        reads_more: true,
        ..Form::ACTS
    };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let first = r.a::<i64, VIA>().to_slot();
        let Some(entry) = T::find(r, Ref::from_slot(first)) else { return r.slow() };
        let callee = r.fp.add(r.ip.add(1).op().d.index());
        if r.core().overflows(callee) {
            return r.slow();
        }
        // Each argument lies below its place in the new frame, so copying the last first overwrites none too early.
        if COPIES > 2 {
            callee.set(Slot(3), r.fp.get(Slot((r.op().y >> 16) as u16)));
            callee.set(Slot(2), r.fp.get(Slot(r.op().y as u16)));
        }
        if COPIES > 1 {
            callee.set(Slot(1), r.b::<i64, VIA>().to_slot());
        }
        callee.set(Slot(0), first);
        T::append(r, callee);
        callee.link(entry, r.ip.add(CALL_CELLS));
        Regs { fp: callee, ..r }.jump(entry)
    }
}

/// The registers of the caller, at the op after its call.
#[inline(always)]
fn caller(r: Regs) -> Regs {
    let ip = r.fp.return_address();
    Regs { ip, fp: r.fp.sub(ip.sub(1).op().d.index()), ..r.without_accumulators() }
}

handler! {
    Return: Form { a: READ, ..Form::PURE }, |r, VIA, K| {
        let (value, caller) = (r.a::<i64, VIA>(), caller(r));
        Dispatch::go(caller.with_result(caller.ip.sub(CALL_CELLS).op().d, value))
    }
}

handler! {
    ReturnVoid: Form::PURE, |r, VIA, K| Dispatch::go(caller(r))
}

handler! {
    /// Goes back to the Rust code that called Java: normally, or if `x` is set, with an exception.
    Leave: Form::PURE, |r, VIA, K| {
        r.core().fuel.set(r.fuel);
        if r.op().x == 0 { Exit::Returned } else { Exit::Threw }
    }
}

/// Runs the Rust function `y`, whose arguments the next cell lists. If that declines, the op jumps when it starts the
/// method's own code. In a caller it has the slow path call the method of scope `x`.
pub struct Leaf<const JUMPS: bool>;

impl<const JUMPS: bool> Handler for Leaf<JUMPS> {
    const FORM: Form = Form { d: WRITTEN, jumps: JUMPS, ..Form::ACTS };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        match leaf::run(r.op().y as usize, r.core().thread().vm(), Arguments::new(r.ip.add(1), r.fp)) {
            Some(result) => Dispatch::go(Regs { ip: r.ip.add(2), ..r.with_result(r.op().d, result as i64) }),
            None if JUMPS => r.jump(r.ip.target()),
            None => r.slow(),
        }
    }
}
