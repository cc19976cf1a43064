//! Jumps, conditional branches and switches.

use std::marker::PhantomData;

use heap::{ClassId, Ref};

use super::{Exit, Handler, READ, Regs, Then, Word, handler};
use crate::op::{Effect, Evaluate, Form, Key, Relation, Role, Second};

handler! {
    Goto: Form { jumps: true, ..Form::PURE }, |r, VIA, K| r.jump(r.ip.target())
}

/// A condition. It gives `None` if it needs the slow path.
pub trait Test {
    const A: Role;
    const B: Role = Role::None;
    const EFFECT: Effect = Effect::Pure;
    const KEY: (classfile::Kind, Relation, Second);
    const EVALUATE: Option<Evaluate> = None;
    fn holds<const VIA: u8>(r: Regs) -> Option<bool>;
}

/// Jumps if the test gives `WHEN`.
pub struct Branch<T, const WHEN: bool>(PhantomData<T>);

impl<T: Test, const WHEN: bool> Handler for Branch<T, WHEN> {
    const FORM: Form = Form {
        a: T::A,
        b: T::B,
        effect: T::EFFECT,
        jumps: true,
        key: Some(Key::Branch(T::KEY.0, T::KEY.1, T::KEY.2, WHEN)),
        evaluate: T::EVALUATE,
        ..Form::PURE
    };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        match T::holds::<VIA>(r) {
            Some(outcome) if outcome == WHEN => r.jump(r.ip.target()),
            Some(_) => r.next::<K>(),
            None => r.slow(),
        }
    }
}

pub const EQUAL: u8 = Relation::Equal as u8;
pub const LESS: u8 = Relation::Less as u8;
pub const LESS_OR_EQUAL: u8 = Relation::LessOrEqual as u8;

/// Relates `a` to `b`, or to the integer `y`. References are compared as `int`s.
pub struct Compare<T, const RELATION: u8, const CONSTANT: bool = false>(PhantomData<T>);

impl<T: Word + PartialOrd, const RELATION: u8, const CONSTANT: bool> Compare<T, RELATION, CONSTANT> {
    #[inline(always)]
    fn relate(a: T, b: T) -> bool {
        match RELATION {
            EQUAL => a == b,
            LESS => a < b,
            _ => a <= b,
        }
    }
}

impl<T: Word + PartialOrd, const RELATION: u8, const CONSTANT: bool> Test for Compare<T, RELATION, CONSTANT> {
    const A: Role = T::READ;
    const B: Role = if CONSTANT { Role::None } else { T::READ };
    const KEY: (classfile::Kind, Relation, Second) = (
        T::KIND,
        match RELATION {
            EQUAL => Relation::Equal,
            LESS => Relation::Less,
            _ => Relation::LessOrEqual,
        },
        if CONSTANT { Second::Constant } else { Second::Slot },
    );
    const EVALUATE: Option<Evaluate> = Some(|a, b| Some(Self::relate(T::from_slot(a), T::from_slot(b)).into()));

    #[inline(always)]
    fn holds<const VIA: u8>(r: Regs) -> Option<bool> {
        let b = if CONSTANT { T::from_slot(i64::from(r.op().y) as u64) } else { r.b::<T, VIA>() };
        Some(Self::relate(r.a::<T, VIA>(), b))
    }
}

/// `a instanceof y`
pub struct IsInstance;

impl Test for IsInstance {
    const A: Role = READ;
    const EFFECT: Effect = Effect::Checks;
    const KEY: (classfile::Kind, Relation, Second) = (Ref::KIND, Relation::Instance, Second::Constant);

    #[inline(always)]
    fn holds<const VIA: u8>(r: Regs) -> Option<bool> {
        let (class, target) = (r.class_of(r.a::<_, VIA>()), ClassId(r.op().y as u32));
        if class == target { Some(true) } else { r.core().subtypes.get(class, target) }
    }
}

/// The class of `a` is `y`. This guards inlined code.
pub struct HasClass;

impl Test for HasClass {
    const A: Role = READ;
    const KEY: (classfile::Kind, Relation, Second) = (Ref::KIND, Relation::Class, Second::Constant);

    #[inline(always)]
    fn holds<const VIA: u8>(r: Regs) -> Option<bool> {
        Some(r.class_of(r.a::<_, VIA>()).0 == r.op().y as u32)
    }
}

handler! {
    /// A target of the switch before it, with its key in `y`. The default comes first.
    Case: Form { jumps: true, ..Form::PURE }, |r, VIA, K| r.slow()
}

handler! {
    /// Jumps by `a` to one of `y` cases, whose keys count up from `x`.
    TableSwitch: Form { a: READ, ..Form::PURE }, |r, VIA, K| {
        let place = r.a::<i32, VIA>().wrapping_sub(r.op().x) as u32;
        r.jump(r.ip.add(if place < r.op().y as u32 { 2 + place as usize } else { 1 }).target())
    }
}

handler! {
    /// Jumps by `a` to one of `y` cases, whose keys ascend. There is at least one.
    LookupSwitch: Form { a: READ, ..Form::PURE }, |r, VIA, K| {
        let key = r.a::<i32, VIA>();
        let (mut case, mut count) = (r.ip.add(2), r.op().y as usize);
        while count > 1 {
            let middle = case.add(count / 2);
            case = std::hint::select_unpredictable(middle.op().y <= key, middle, case);
            count -= count / 2;
        }
        r.jump(if case.op().y == key { case } else { r.ip.add(1) }.target())
    }
}
