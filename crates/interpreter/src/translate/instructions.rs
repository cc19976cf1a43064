//! One case for each instruction (JVMS 6.5), and those for locals and arithmetic in full.

use classfile::{BasicType, Condition, Instruction, Operator};

use super::Translator;
use super::body::{Body, Walk};
use super::flow::{BlockId, Flow};
use super::output::Edge;
use super::value::{Facts, Location, Sort, Value};
use crate::op::{Key, Kind, Op, Second};

/// How many paths out of an inlined method may each have their own copy of the branch that follows it.
const MAX_BRANCH_COPIES: usize = 6;

/// Where translation goes on after an instruction.
pub enum Next {
    Instruction,
    /// The path has ended, or has arrived at other blocks.
    Nowhere,
    /// At the next instruction, on each of these paths.
    Paths(Vec<Edge>),
}

impl Translator<'_> {
    /// Translates the rest of a block, from the instruction at `bci`.
    pub fn translate_from(&mut self, walk: &mut Walk, id: BlockId, mut bci: u16) {
        let (flow, block) = (walk.flow, &walk.flow.blocks[id.index()]);
        while bci <= block.last {
            self.site.bci = bci;
            let instruction;
            (instruction, bci) = flow.instruction_inline(bci);
            match self.instruction(walk, id, instruction, bci) {
                Next::Instruction => {}
                Next::Nowhere => return,
                Next::Paths(paths) => {
                    // What a path returns often decides the branch after it.
                    let ending = flow.ending(id, bci);
                    let is_last =
                        bci > block.last || matches!(ending, Some(Instruction::Return(_) | Instruction::Goto(_)));
                    let decides = |path: &Edge| {
                        matches!(path.frame().last(), Some(Value { location: Location::Constant(_), .. }))
                    };
                    let is_test = matches!(ending, Some(Instruction::If(..) | Instruction::IfNull(..)));
                    if is_last || is_test && paths.len() <= MAX_BRANCH_COPIES && paths.iter().any(decides) {
                        let site = self.site;
                        for path in paths.into_iter().rev() {
                            self.site = site;
                            self.resume(path);
                            self.translate_from(walk, id, bci);
                        }
                        return;
                    }
                    if !self.join(paths) {
                        return;
                    }
                }
            }
        }
        self.arrive(walk, block.successors[0]);
    }

    #[inline(always)]
    fn instruction(&mut self, walk: &mut Walk, id: BlockId, instruction: Instruction, next_bci: u16) -> Next {
        use Instruction as I;
        let (body, flow) = (&walk.body, walk.flow);
        match instruction {
            I::Nop => {}
            I::Null => self.push(Value::constant(Sort::Reference, 0)),
            I::Int(value) => self.push(Value::int(value)),
            I::Long(value) => self.push(Value::constant(Sort::Wide, value as u64)),
            I::Float(value) => self.push(Value::constant(Sort::Narrow, value.to_bits().into())),
            I::Double(value) => self.push(Value::constant(Sort::Wide, value.to_bits())),
            I::Ldc { index, .. } => self.load_constant(body, index),
            I::Load(kind, local) => {
                self.push(Value { sort: kind.into(), ..self.copy_of(body.locals + flow.slot(local)) })
            }
            I::Store(kind, local) => self.store_local(body, flow, kind, local),
            I::Increment(local, amount) => self.increment(body, flow, local, amount),
            I::Stack(operation) => self.shuffle(operation),
            I::Arithmetic(kind, operator) => self.arithmetic(kind, operator),
            I::Negate(kind) => self.unary(Key::Negate(kind).kind(), Value::at_home(kind)),
            I::Convert(from, to) => {
                self.unary(Key::Convert(from, to).kind(), Value::at_home(to).with(Facts::in_range(to)))
            }
            I::Compare { kind, nan } => match flow.ending(id, next_bci) {
                Some(I::If(condition, _)) => return self.branch_on_comparison(walk, id, kind, condition, nan),
                _ => self.binary(comparison(kind, nan), Value::at_home(Sort::Narrow)),
            },
            I::ArrayLoad(element) => self.load_element(element),
            I::ArrayStore(element) => self.store_element(element),
            I::ArrayLength => self.array_length(),
            I::GetStatic(index) => self.get_field(body, index, true),
            I::GetField(index) => self.get_field(body, index, false),
            I::PutStatic(index) => self.put_field(body, index, true),
            I::PutField(index) => self.put_field(body, index, false),
            I::New(index) => self.new_instance(body, index),
            I::NewArray(element) => self.new_array(Some(self.vm.known.array_of(element))),
            I::NewReferenceArray(index) => {
                self.new_array(Self::resolved_class(body, index).and_then(|class| class.array_class.get().copied()));
            }
            I::NewMultiArray(_, dimensions) => self.new_nested_arrays(dimensions.into()),
            I::CheckCast(index) => self.check_cast(Self::resolved_class(body, index)),
            I::InstanceOf(index) => match (Self::resolved_class(body, index), flow.ending(id, next_bci)) {
                (Some(class), Some(I::If(condition @ (Condition::Eq | Condition::Ne), _)))
                    if self.is_instance(class).is_none() =>
                {
                    return self.branch_on_instance(walk, id, class, condition);
                }
                (class, _) => self.instance_of(class),
            },
            I::MonitorEnter => {
                self.consume(Kind::MonitorEnter);
                if let Some(count) = body.locks.count {
                    self.emit(Op { d: count, a: count, x: 1, ..Op::new(Kind::IAddK) });
                    self.split();
                }
            }
            I::MonitorExit if body.locks.count.is_some() => self.consume(Kind::MonitorExitCounted),
            I::MonitorExit => self.consume(Kind::MonitorExit),
            I::Invoke(kind, index) => return self.invoke(body, kind, index),
            I::InvokeDynamic(index) => return self.invoke_dynamic(body, index),
            I::Throw => {
                self.consume(Kind::Throw);
                return Next::Nowhere;
            }
            I::Return(_) => {
                self.leave(&mut walk.body);
                return Next::Nowhere;
            }
            I::If(..)
            | I::IfInts(..)
            | I::IfRefs(..)
            | I::IfNull(..)
            | I::Goto(_)
            | I::Jsr(_)
            | I::Ret(_)
            | I::Switch(_) => {
                return self.transfer_control(walk, id, instruction);
            }
        }
        Next::Instruction
    }

    /// Emits an op that takes the top operand and gives nothing.
    fn consume(&mut self, kind: Kind) {
        let a = self.slot(self.operand(0));
        self.emit_effect(Op { a, ..Op::new(kind) }, 1);
    }

    fn store_local(&mut self, body: &Body, flow: &Flow, kind: classfile::Kind, local: u16) {
        let (home, top) = (body.locals + flow.slot(local), self.operand(0));
        if self.origin(top) != home {
            self.evict(home);
            if !body.is_eager && (self.constant(top).is_some() || self.origin(top) < home) {
                self.frame[home] = self.frame[top];
            } else {
                self.transfer(home, top, body.operands);
            }
        }
        self.pop(1);
        if let Some(covered) = flow.covered_slot(kind, local).map(|slot| body.locals + slot) {
            self.evict(covered);
            self.frame[covered] = Value::DEAD;
        }
    }

    fn increment(&mut self, body: &Body, flow: &Flow, local: u16, amount: i16) {
        let home = body.locals + flow.slot(local);
        self.evict(home);
        self.push(Value { sort: Sort::Narrow, ..self.copy_of(home) });
        self.push(Value::int(amount.into()));
        self.arithmetic(classfile::Kind::Int, Operator::Add);
        self.store_local(body, flow, classfile::Kind::Int, local);
    }

    pub fn arithmetic(&mut self, kind: classfile::Kind, mut operator: Operator) {
        use Operator::*;
        let (mut left, mut right) = (self.operand(1), self.operand(0));
        let (general, result) = (Key::Arithmetic(kind, operator, Second::Slot).kind(), Value::at_home(kind));
        let is_integer = matches!(kind, classfile::Kind::Int | classfile::Kind::Long);
        if matches!(operator, Add | Mul | And | Or | Xor) && self.constant(right).is_none() {
            (left, right) = (right, left);
        }
        let Some(mut constant) = self.constant(right).filter(|_| self.constant(left).is_none()) else {
            return self.binary(general, result);
        };
        if is_integer && operator == Sub {
            (operator, constant) = (Add, constant.wrapping_neg());
        }
        let is_neutral = is_integer && constant == 0 && matches!(operator, Add | Shl | Shr | Ushr | Or | Xor);
        match Kind::find(Key::Arithmetic(kind, operator, Second::Constant)) {
            Some(_) if is_neutral && left < right => self.pop(1),
            Some(with_constant) => {
                let a = self.slot(left);
                self.emit_result(Op { a, ..Op::new(with_constant) }.with_constant(constant), None, 2, Some(result));
            }
            None => self.binary(general, result),
        }
    }

    /// Replaces the top two operands with the result of an op.
    pub fn binary(&mut self, kind: Kind, result: Value) {
        let (left, right) = (self.operand(1), self.operand(0));
        let constants = self.constant(left).zip(self.constant(right));
        if let Some(bits) = constants.and_then(|(a, b)| kind.form().evaluate?(a, b)) {
            return self.replace(2, Value::constant(result.sort, bits));
        }
        let (a, b) = (self.slot(left), self.slot(right));
        self.emit_result(Op { a, b, ..Op::new(kind) }, None, 2, Some(result));
    }

    /// Replaces the top operand with the result of an op.
    pub fn unary(&mut self, kind: Kind, result: Value) {
        if let Some(bits) = self.constant(self.operand(0)).and_then(|a| kind.form().evaluate?(a, 0)) {
            return self.replace(1, Value::constant(result.sort, bits).with(result.facts));
        }
        let a = self.slot(self.operand(0));
        self.emit_result(Op { a, ..Op::new(kind) }, None, 1, Some(result));
    }

    /// A value just read from a variable of the given type.
    pub fn loaded(basic: BasicType) -> Value {
        Value::at_home(basic).with(Facts::in_range(basic))
    }
}

fn comparison(kind: classfile::Kind, nan: i8) -> Kind {
    match (kind, nan > 0) {
        (classfile::Kind::Float, false) => Kind::FCmpL,
        (classfile::Kind::Float, true) => Kind::FCmpG,
        (classfile::Kind::Double, false) => Kind::DCmpL,
        (classfile::Kind::Double, true) => Kind::DCmpG,
        _ => Kind::LCmpL,
    }
}
