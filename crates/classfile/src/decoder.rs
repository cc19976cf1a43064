//! The bytecode decoder.

use std::fmt;

use crate::opcode::*;
use crate::{BasicType, Bci, Condition, CpIndex, Instruction, InvokeKind, Kind, Operator, Reader, StackOp, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Truncated,
    UnknownOpcode(u8),
    BadWide(u8),
    BadArrayType(u8),
    BadSwitch,
    TargetOutsideCode,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("Instruction runs past the end of the code"),
            Self::UnknownOpcode(opcode) => write!(f, "Bad instruction {opcode:#04x}"),
            Self::BadWide(opcode) => write!(f, "Bad wide instruction {opcode:#04x}"),
            Self::BadArrayType(code) => write!(f, "Illegal primitive array type {code}"),
            Self::BadSwitch => f.write_str("Switch has a negative number of cases"),
            Self::TargetOutsideCode => f.write_str("Illegal target of jump or branch"),
        }
    }
}

impl std::error::Error for DecodeError {}

// The members of each family, in the order of their opcodes.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
const ELEMENTS: [BasicType; 8] = {
    use BasicType::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};
/// From `newarray` type code 4 on.
pub(crate) const NEW_ARRAY_TYPES: [BasicType; 8] = {
    use BasicType::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};
const OPERATORS: [Operator; 11] = {
    use Operator::*;
    [Add, Sub, Mul, Div, Rem, Shl, Shr, Ushr, And, Or, Xor]
};
const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Eq, Ne, Lt, Ge, Gt, Le]
};
const STACK_OPS: [StackOp; 9] = {
    use StackOp::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};
const CONVERSION_RESULTS: [BasicType; 15] = {
    use BasicType::*;
    [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short]
};

/// The operands of the instruction at `bci`.
struct Operands<'a> {
    reader: Reader<'a>,
    bci: Bci,
    code_length: usize,
}

impl<'a> Operands<'a> {
    #[inline]
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        self.reader.array().ok_or(DecodeError::Truncated)
    }

    #[inline]
    fn u8(&mut self) -> Result<u8, DecodeError> {
        self.bytes().map(u8::from_be_bytes)
    }

    #[inline]
    fn i16(&mut self) -> Result<i16, DecodeError> {
        self.bytes().map(i16::from_be_bytes)
    }

    #[inline]
    fn i32(&mut self) -> Result<i32, DecodeError> {
        self.bytes().map(i32::from_be_bytes)
    }

    #[inline]
    fn index(&mut self) -> Result<CpIndex, DecodeError> {
        self.bytes().map(u16::from_be_bytes).map(CpIndex)
    }

    /// The index of an `invokeinterface` or `invokedynamic`, whose last two bytes only the verifier reads.
    #[inline]
    fn padded_index(&mut self) -> Result<CpIndex, DecodeError> {
        self.bytes().map(|[high, low, _, _]| CpIndex(u16::from_be_bytes([high, low])))
    }

    #[inline]
    fn absolute(&self, offset: i32) -> Result<Bci, DecodeError> {
        let target = self.bci.wrapping_add_signed(offset as isize);
        if target < self.code_length { Ok(target) } else { Err(DecodeError::TargetOutsideCode) }
    }

    #[inline]
    fn target(&mut self) -> Result<Bci, DecodeError> {
        self.i16().and_then(|offset| self.absolute(offset.into()))
    }

    fn far_target(&mut self) -> Result<Bci, DecodeError> {
        self.i32().and_then(|offset| self.absolute(offset))
    }

    fn switch(&mut self, is_table: bool) -> Result<Switch<'a>, DecodeError> {
        self.reader.take(3 - self.bci % 4).ok_or(DecodeError::Truncated)?;
        let default = self.far_target()? as u32;
        let first = self.i32()?;
        let words = if is_table { i64::from(self.i32()?) - i64::from(first) + 1 } else { 2 * i64::from(first) };
        if words < i64::from(is_table) {
            return Err(DecodeError::BadSwitch);
        }
        let words = self.reader.take(words as usize * 4).ok_or(DecodeError::Truncated)?.as_chunks().0;
        let switch = Switch { words, bci: self.bci as u32, default, low: is_table.then_some(first) };
        let inside = switch.cases().all(|(_, target)| target < self.code_length);
        if inside { Ok(switch) } else { Err(DecodeError::TargetOutsideCode) }
    }

    fn wide(&mut self) -> Result<Instruction<'a>, DecodeError> {
        let opcode = self.u8()?;
        let slot = self.i16()? as u16;
        Ok(match opcode {
            ILOAD..=ALOAD => Instruction::Load(KINDS[usize::from(opcode - ILOAD)], slot),
            ISTORE..=ASTORE => Instruction::Store(KINDS[usize::from(opcode - ISTORE)], slot),
            IINC => Instruction::Increment(slot, self.i16()?),
            RET => Instruction::Ret(slot),
            _ => return Err(DecodeError::BadWide(opcode)),
        })
    }
}

/// Decodes the instruction at `bci`, and says where the next one starts.
#[inline(never)]
pub fn decode(code: &[u8], bci: Bci) -> Result<(Instruction<'_>, Bci), DecodeError> {
    decode_inline(code, bci)
}

/// [`decode`] for the few loops that see every instruction. Its branch on the opcode then merges with the caller's.
#[inline(always)]
pub fn decode_inline(code: &[u8], bci: Bci) -> Result<(Instruction<'_>, Bci), DecodeError> {
    use Instruction::*;
    let mut operands = Operands { reader: Reader::new(code.get(bci..).unwrap_or(&[])), bci, code_length: code.len() };
    let opcode = operands.u8()?;
    let from = |first: u8| usize::from(opcode - first);
    let instruction = match opcode {
        NOP => Nop,
        ACONST_NULL => Null,
        ICONST_M1..=ICONST_5 => Int(from(ICONST_M1) as i32 - 1),
        LCONST_0..=LCONST_1 => Long((opcode - LCONST_0).into()),
        FCONST_0..=FCONST_2 => Float((opcode - FCONST_0).into()),
        DCONST_0..=DCONST_1 => Double((opcode - DCONST_0).into()),
        BIPUSH => Int((operands.u8()? as i8).into()),
        SIPUSH => Int(operands.i16()?.into()),
        LDC => Ldc { index: CpIndex(operands.u8()?.into()), wide: false },
        LDC_W | LDC2_W => Ldc { index: operands.index()?, wide: opcode == LDC2_W },
        ILOAD..=ALOAD => Load(KINDS[from(ILOAD)], operands.u8()?.into()),
        ILOAD_0..=ALOAD_3 => Load(KINDS[from(ILOAD_0) / 4], from(ILOAD_0) as u16 % 4),
        IALOAD..=SALOAD => ArrayLoad(ELEMENTS[from(IALOAD)]),
        ISTORE..=ASTORE => Store(KINDS[from(ISTORE)], operands.u8()?.into()),
        ISTORE_0..=ASTORE_3 => Store(KINDS[from(ISTORE_0) / 4], from(ISTORE_0) as u16 % 4),
        IASTORE..=SASTORE => ArrayStore(ELEMENTS[from(IASTORE)]),
        POP..=SWAP => Stack(STACK_OPS[from(POP)]),
        IADD..=DREM => Arithmetic(KINDS[from(IADD) % 4], OPERATORS[from(IADD) / 4]),
        INEG..=DNEG => Negate(KINDS[from(INEG)]),
        ISHL..=LXOR => Arithmetic(KINDS[from(ISHL) % 2], OPERATORS[Operator::Shl as usize + from(ISHL) / 2]),
        IINC => Increment(operands.u8()?.into(), (operands.u8()? as i8).into()),
        I2L..=I2S => Convert(KINDS[from(I2L) / 3 % 4], CONVERSION_RESULTS[from(I2L)]),
        LCMP => Compare { kind: Kind::Long, nan: 0 },
        FCMPL | FCMPG => Compare { kind: Kind::Float, nan: if opcode == FCMPL { -1 } else { 1 } },
        DCMPL | DCMPG => Compare { kind: Kind::Double, nan: if opcode == DCMPL { -1 } else { 1 } },
        IFEQ..=IFLE => If(CONDITIONS[from(IFEQ)], operands.target()?),
        IF_ICMPEQ..=IF_ICMPLE => IfInts(CONDITIONS[from(IF_ICMPEQ)], operands.target()?),
        IF_ACMPEQ..=IF_ACMPNE => IfRefs(CONDITIONS[from(IF_ACMPEQ)], operands.target()?),
        IFNULL..=IFNONNULL => IfNull(CONDITIONS[from(IFNULL)], operands.target()?),
        GOTO => Goto(operands.target()?),
        GOTO_W => Goto(operands.far_target()?),
        JSR => Jsr(operands.target()?),
        JSR_W => Jsr(operands.far_target()?),
        RET => Ret(operands.u8()?.into()),
        TABLESWITCH | LOOKUPSWITCH => Switch(operands.switch(opcode == TABLESWITCH)?),
        IRETURN..=RETURN => Return(KINDS.get(from(IRETURN)).copied()),
        GETSTATIC => GetStatic(operands.index()?),
        PUTSTATIC => PutStatic(operands.index()?),
        GETFIELD => GetField(operands.index()?),
        PUTFIELD => PutField(operands.index()?),
        INVOKEVIRTUAL => Invoke(InvokeKind::Virtual, operands.index()?),
        INVOKESPECIAL => Invoke(InvokeKind::Special, operands.index()?),
        INVOKESTATIC => Invoke(InvokeKind::Static, operands.index()?),
        INVOKEINTERFACE => Invoke(InvokeKind::Interface, operands.padded_index()?),
        INVOKEDYNAMIC => InvokeDynamic(operands.padded_index()?),
        NEW => New(operands.index()?),
        NEWARRAY => {
            let code = operands.u8()?;
            NewArray(*NEW_ARRAY_TYPES.get(usize::from(code.wrapping_sub(4))).ok_or(DecodeError::BadArrayType(code))?)
        }
        ANEWARRAY => NewReferenceArray(operands.index()?),
        MULTIANEWARRAY => NewMultiArray(operands.index()?, operands.u8()?),
        ARRAYLENGTH => ArrayLength,
        ATHROW => Throw,
        CHECKCAST => CheckCast(operands.index()?),
        INSTANCEOF => InstanceOf(operands.index()?),
        MONITORENTER => MonitorEnter,
        MONITOREXIT => MonitorExit,
        WIDE => operands.wide()?,
        _ => return Err(DecodeError::UnknownOpcode(opcode)),
    };
    Ok((instruction, code.len() - operands.reader.rest().len()))
}

/// Each instruction of a method with its offset. It ends after the first error.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    code: &'a [u8],
    next: Bci,
}

impl<'a> Instructions<'a> {
    pub fn new(code: &'a [u8]) -> Self {
        Self { code, next: 0 }
    }

    /// The offset of the instruction that comes next.
    pub fn next_bci(&self) -> Bci {
        self.next
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<(Bci, Instruction<'a>), DecodeError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let bci = std::mem::replace(&mut self.next, self.code.len());
        (bci < self.code.len()).then(|| {
            let (instruction, next) = decode(self.code, bci)?;
            self.next = next;
            Ok((bci, instruction))
        })
    }
}
