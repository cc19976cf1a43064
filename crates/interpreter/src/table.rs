//! The one table of ops. The enum, the forms and the handlers all expand from it.

use heap::Ref;

use crate::exec::arithmetic::*;
use crate::exec::branch::*;
use crate::exec::call::*;
use crate::exec::memory::*;
use crate::exec::object::*;
use crate::exec::{Dispatch, Entry, Handler, Native, Slow, Step, entry};
use crate::fusions;
use crate::op::{Form, Key, via};

macro_rules! ops {
    ($($name:ident => $handler:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub enum Kind {
            $($name,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        $(impl HasHandler for Numbered<{ Kind::$name as u16 }> {
            type Handler = $handler;
        })*

        const FORMS: &[Form] = &[$(<$handler>::FORM,)*];
        const SINGLES: &[[Entry; via::COUNT]] = &[$(variants::<$handler>(),)*];
    };
}

ops! {
    // Ops that only the slow path can run, which says what each does.
    Resolve => Slow,
    ResolveCall => Slow,
    Throw => Slow,
    CheckStack => Slow,
    Announce => Slow,
    MonitorExitCounted => Slow,
    CheckLocks => Slow,
    BadReturnAddress => Slow,
    Data => Slow,

    // Moves.
    Move => Move,
    Constant => Constant,
    Anchored => Anchored,

    // Arithmetic. `K` marks a constant second operand.
    IAdd => Binary<i32, Add>,
    IAddK => Binary<i32, Add, true>,
    ISub => Binary<i32, Sub>,
    IMul => Binary<i32, Mul>,
    IMulK => Binary<i32, Mul, true>,
    IDiv => Binary<i32, Div>,
    IDivK => Binary<i32, Div, true>,
    IRem => Binary<i32, Rem>,
    IRemK => Binary<i32, Rem, true>,
    IShl => Binary<i32, Shl>,
    IShlK => Binary<i32, Shl, true>,
    IShr => Binary<i32, Shr>,
    IShrK => Binary<i32, Shr, true>,
    IUshr => Binary<i32, Ushr>,
    IUshrK => Binary<i32, Ushr, true>,
    IAnd => Binary<i32, And>,
    IAndK => Binary<i32, And, true>,
    IOr => Binary<i32, Or>,
    IOrK => Binary<i32, Or, true>,
    IXor => Binary<i32, Xor>,
    IXorK => Binary<i32, Xor, true>,
    LAdd => Binary<i64, Add>,
    LAddK => Binary<i64, Add, true>,
    LSub => Binary<i64, Sub>,
    LMul => Binary<i64, Mul>,
    LMulK => Binary<i64, Mul, true>,
    LDiv => Binary<i64, Div>,
    LDivK => Binary<i64, Div, true>,
    LRem => Binary<i64, Rem>,
    LRemK => Binary<i64, Rem, true>,
    LShl => Binary<i64, Shl>,
    LShlK => Binary<i64, Shl, true>,
    LShr => Binary<i64, Shr>,
    LShrK => Binary<i64, Shr, true>,
    LUshr => Binary<i64, Ushr>,
    LUshrK => Binary<i64, Ushr, true>,
    LAnd => Binary<i64, And>,
    LAndK => Binary<i64, And, true>,
    LOr => Binary<i64, Or>,
    LOrK => Binary<i64, Or, true>,
    LXor => Binary<i64, Xor>,
    LXorK => Binary<i64, Xor, true>,
    FAdd => Binary<f32, Add>,
    FAddK => Binary<f32, Add, true>,
    FSub => Binary<f32, Sub>,
    FSubK => Binary<f32, Sub, true>,
    FMul => Binary<f32, Mul>,
    FMulK => Binary<f32, Mul, true>,
    FDiv => Binary<f32, Div>,
    FDivK => Binary<f32, Div, true>,
    FRem => Binary<f32, Rem>,
    DAdd => Binary<f64, Add>,
    DAddK => Binary<f64, Add, true>,
    DSub => Binary<f64, Sub>,
    DSubK => Binary<f64, Sub, true>,
    DMul => Binary<f64, Mul>,
    DMulK => Binary<f64, Mul, true>,
    DDiv => Binary<f64, Div>,
    DDivK => Binary<f64, Div, true>,
    DRem => Binary<f64, Rem>,
    LCmpL => Binary<i64, CompareLow>,
    FCmpL => Binary<f32, CompareLow>,
    DCmpL => Binary<f64, CompareLow>,
    FCmpG => Binary<f32, CompareHigh>,
    DCmpG => Binary<f64, CompareHigh>,
    IMin => Binary<i32, Min>,
    IMax => Binary<i32, Max>,
    IRotl => Binary<i32, RotateLeft>,
    LMin => Binary<i64, Min>,
    LMax => Binary<i64, Max>,
    LRotl => Binary<i64, RotateLeft>,
    LMulHigh => Binary<i64, MultiplyHigh>,
    INeg => Unary<NegateInt>,
    LNeg => Unary<NegateLong>,
    FNeg => Unary<NegateFloat>,
    DNeg => Unary<NegateDouble>,
    I2Z => Unary<IntToBoolean>,
    I2B => Unary<IntToByte>,
    I2C => Unary<IntToChar>,
    I2S => Unary<IntToShort>,
    I2L => Unary<IntToLong>,
    I2F => Unary<IntToFloat>,
    I2D => Unary<IntToDouble>,
    L2I => Unary<LongToInt>,
    L2F => Unary<LongToFloat>,
    L2D => Unary<LongToDouble>,
    F2I => Unary<FloatToInt>,
    F2L => Unary<FloatToLong>,
    F2D => Unary<FloatToDouble>,
    D2I => Unary<DoubleToInt>,
    D2L => Unary<DoubleToLong>,
    D2F => Unary<DoubleToFloat>,
    DSqrt => Unary<SquareRoot>,
    IAbs => Unary<AbsoluteInt>,
    LAbs => Unary<AbsoluteLong>,
    DAbs => Unary<AbsoluteDouble>,
    IOnes => Unary<OnesInInt>,
    ILeading => Unary<LeadingZerosOfInt>,
    ITrailing => Unary<TrailingZerosOfInt>,
    ISwap => Unary<SwapIntBytes>,
    LOnes => Unary<OnesInLong>,
    LLeading => Unary<LeadingZerosOfLong>,
    LTrailing => Unary<TrailingZerosOfLong>,
    LSwap => Unary<SwapLongBytes>,

    // Control. A floating-point comparison with NaN is false, so its negation is no other comparison.
    Goto => Goto,
    TableSwitch => TableSwitch,
    LookupSwitch => LookupSwitch,
    Case => Case,
    IfIEq => Branch<Compare<i32, EQUAL>, true>,
    IfINe => Branch<Compare<i32, EQUAL>, false>,
    IfIEqK => Branch<Compare<i32, EQUAL, true>, true>,
    IfINeK => Branch<Compare<i32, EQUAL, true>, false>,
    IfILt => Branch<Compare<i32, LESS>, true>,
    IfIGe => Branch<Compare<i32, LESS>, false>,
    IfILtK => Branch<Compare<i32, LESS, true>, true>,
    IfIGeK => Branch<Compare<i32, LESS, true>, false>,
    IfILe => Branch<Compare<i32, LESS_OR_EQUAL>, true>,
    IfIGt => Branch<Compare<i32, LESS_OR_EQUAL>, false>,
    IfILeK => Branch<Compare<i32, LESS_OR_EQUAL, true>, true>,
    IfIGtK => Branch<Compare<i32, LESS_OR_EQUAL, true>, false>,
    IfLEq => Branch<Compare<i64, EQUAL>, true>,
    IfLNe => Branch<Compare<i64, EQUAL>, false>,
    IfLEqK => Branch<Compare<i64, EQUAL, true>, true>,
    IfLNeK => Branch<Compare<i64, EQUAL, true>, false>,
    IfLLt => Branch<Compare<i64, LESS>, true>,
    IfLGe => Branch<Compare<i64, LESS>, false>,
    IfLLtK => Branch<Compare<i64, LESS, true>, true>,
    IfLGeK => Branch<Compare<i64, LESS, true>, false>,
    IfLLe => Branch<Compare<i64, LESS_OR_EQUAL>, true>,
    IfLGt => Branch<Compare<i64, LESS_OR_EQUAL>, false>,
    IfLLeK => Branch<Compare<i64, LESS_OR_EQUAL, true>, true>,
    IfLGtK => Branch<Compare<i64, LESS_OR_EQUAL, true>, false>,
    IfFEq => Branch<Compare<f32, EQUAL>, true>,
    IfFNe => Branch<Compare<f32, EQUAL>, false>,
    IfFLt => Branch<Compare<f32, LESS>, true>,
    IfFNotLt => Branch<Compare<f32, LESS>, false>,
    IfFLe => Branch<Compare<f32, LESS_OR_EQUAL>, true>,
    IfFNotLe => Branch<Compare<f32, LESS_OR_EQUAL>, false>,
    IfDEq => Branch<Compare<f64, EQUAL>, true>,
    IfDNe => Branch<Compare<f64, EQUAL>, false>,
    IfDLt => Branch<Compare<f64, LESS>, true>,
    IfDNotLt => Branch<Compare<f64, LESS>, false>,
    IfDLe => Branch<Compare<f64, LESS_OR_EQUAL>, true>,
    IfDNotLe => Branch<Compare<f64, LESS_OR_EQUAL>, false>,
    IfInstance => Branch<IsInstance, true>,
    IfNotInstance => Branch<IsInstance, false>,
    IfClass => Branch<HasClass, true>,
    IfNotClass => Branch<HasClass, false>,

    // Memory. Loads of `int` also serve `float` and references.
    GetFieldZ => Load<Field, bool>,
    GetFieldB => Load<Field, i8>,
    GetFieldC => Load<Field, u16>,
    GetFieldS => Load<Field, i16>,
    GetFieldI => Load<Field, i32>,
    GetFieldL => Load<Field, i64>,
    GetFieldD => Load<Field, f64>,
    PutFieldZ => Store<Field, bool>,
    PutFieldB => Store<Field, i8>,
    PutFieldC => Store<Field, u16>,
    PutFieldI => Store<Field, i32>,
    PutFieldL => Store<Field, i64>,
    PutFieldD => Store<Field, f64>,
    PutFieldA => Store<Field, Ref>,
    GetStaticZ => Load<Static, bool>,
    GetStaticB => Load<Static, i8>,
    GetStaticC => Load<Static, u16>,
    GetStaticS => Load<Static, i16>,
    GetStaticI => Load<Static, i32>,
    GetStaticL => Load<Static, i64>,
    GetStaticD => Load<Static, f64>,
    PutStaticZ => Store<Static, bool>,
    PutStaticB => Store<Static, i8>,
    PutStaticC => Store<Static, u16>,
    PutStaticI => Store<Static, i32>,
    PutStaticL => Store<Static, i64>,
    PutStaticD => Store<Static, f64>,
    PutStaticA => Store<Static, Ref>,
    GetElementB => Load<Element, i8>,
    GetElementC => Load<Element, u16>,
    GetElementS => Load<Element, i16>,
    GetElementI => Load<Element, i32>,
    GetElementL => Load<Element, i64>,
    GetElementD => Load<Element, f64>,
    PutElementB => Store<Element, i8>,
    PutElementC => Store<Element, u16>,
    PutElementI => Store<Element, i32>,
    PutElementL => Store<Element, i64>,
    PutElementD => Store<Element, f64>,
    PutElementA => Store<Element, Ref>,
    GetRawZ => Load<Raw, bool>,
    GetRawB => Load<Raw, i8>,
    GetRawC => Load<Raw, u16>,
    GetRawS => Load<Raw, i16>,
    GetRawI => Load<Raw, i32>,
    GetRawL => Load<Raw, i64>,
    GetRawD => Load<Raw, f64>,
    PutRawZ => Store<Raw, bool>,
    PutRawB => Store<Raw, i8>,
    PutRawC => Store<Raw, u16>,
    PutRawI => Store<Raw, i32>,
    PutRawL => Store<Raw, i64>,
    PutRawD => Store<Raw, f64>,
    PutRawA => Store<Raw, Ref>,
    SetIfI => CompareAndSet<i32, false>,
    ExchangeIfI => CompareAndSet<i32, true>,
    SetIfL => CompareAndSet<i64, false>,
    ExchangeIfL => CompareAndSet<i64, true>,
    SetIfA => CompareAndSet<Ref, false>,
    ExchangeIfA => CompareAndSet<Ref, true>,

    // Objects.
    New => New,
    NewArray => NewArray,
    Length => Length,
    CharAt => CharAt,
    NullCheck => NullCheck,
    CheckCast => CheckCast,
    InstanceOf => InstanceOf,
    GetClass => GetClass,
    CurrentThread => CurrentThread,
    MonitorEnter => Monitor<true>,
    MonitorExit => Monitor<false>,

    // Calls, by how many arguments they copy.
    CallDirect1 => Call<Direct, 1>,
    CallDirect2 => Call<Direct, 2>,
    CallDirect4 => Call<Direct, 4>,
    CallSpecial1 => Call<Special, 1>,
    CallSpecial2 => Call<Special, 2>,
    CallSpecial4 => Call<Special, 4>,
    CallCached1 => Call<Cached, 1>,
    CallCached2 => Call<Cached, 2>,
    CallCached4 => Call<Cached, 4>,
    CallSelected1 => Call<Selected, 1>,
    CallSelected2 => Call<Selected, 2>,
    CallSelected4 => Call<Selected, 4>,
    CallAppended => Call<Appended, 4>,
    CallHandle => Call<Handle, 4>,
    Native => Native,
    Leaf => Leaf<false>,
    LeafOrJump => Leaf<true>,
    Return => Return,
    ReturnVoid => ReturnVoid,
    Leave => Leave,
}

/// Leads from a kind to the type of its handler.
pub struct Numbered<const KIND: u16>;

pub trait HasHandler {
    type Handler: Handler;
}

const fn variants<H: Handler>() -> [Entry; via::COUNT] {
    const fn variant<H: Handler, const VIA: u8>() -> Entry {
        if H::FORM.role(VIA).reads() {
            entry::<Step<H, VIA, Dispatch>>
        } else {
            entry::<Step<H, { via::NONE }, Dispatch>>
        }
    }
    let [none, a] = [variant::<H, { via::NONE }>(), variant::<H, { via::A }>()];
    let [b, d] = [variant::<H, { via::B }>(), variant::<H, { via::D }>()];
    // After a dispatch the last result has been stored, whether or not that was needed.
    [none, a, b, d, none, a, b, d]
}

/// The opcodes below this run one op each, and those from it on are fusions.
pub const SINGLE_COUNT: usize = Kind::ALL.len() * via::COUNT;

pub static HANDLERS: [Entry; SINGLE_COUNT + fusions::ENTRIES.len()] = {
    let mut all = [SINGLES[0][0]; SINGLE_COUNT + fusions::ENTRIES.len()];
    let (singles, fused) = all.split_at_mut(SINGLE_COUNT);
    singles.copy_from_slice(SINGLES.as_flattened());
    fused.copy_from_slice(fusions::ENTRIES);
    all
};

static BY_KEY: [Option<Kind>; Key::COUNT] = {
    let mut by_key = [None; Key::COUNT];
    let mut row = 0;
    while row < FORMS.len() {
        if let Some(key) = FORMS[row].key {
            assert!(by_key[key.index()].replace(Kind::ALL[row]).is_none(), "two ops have one key");
        }
        row += 1;
    }
    by_key
};

impl Kind {
    #[inline]
    pub fn form(self) -> &'static Form {
        &FORMS[self as usize]
    }

    #[inline]
    pub fn find(key: Key) -> Option<Self> {
        BY_KEY[key.index()]
    }
}
