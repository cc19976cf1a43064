//! The instructions that end a block by choosing the next.

use classfile::{Condition, Instruction, Switch};
use runtime::ClassRef;

use super::Translator;
use super::body::Walk;
use super::flow::BlockId;
use super::instructions::Next;
use super::output::Edge;
use super::value::{Facts, Sort, Value};
use crate::op::{Key, Kind, Op, Relation, Second};
use crate::quick;

/// A test of the top two operands, in terms of the relations that ops have.
#[derive(Clone, Copy)]
struct Test {
    relation: Relation,
    is_swapped: bool,
    when: bool,
}

impl Test {
    /// `nan` is the sign of the comparison if the operands are unordered, or zero if they cannot be.
    fn new(condition: Condition, nan: i8) -> Self {
        let (relation, is_swapped, when) = match (condition, nan < 0) {
            (Condition::Eq, _) => (Relation::Equal, false, true),
            (Condition::Ne, _) => (Relation::Equal, false, false),
            (Condition::Lt, false) => (Relation::Less, false, true),
            (Condition::Ge, false) => (Relation::Less, false, false),
            (Condition::Le, false) => (Relation::LessOrEqual, false, true),
            (Condition::Gt, false) => (Relation::LessOrEqual, false, false),
            (Condition::Gt, true) => (Relation::Less, true, true),
            (Condition::Le, true) => (Relation::Less, true, false),
            (Condition::Ge, true) => (Relation::LessOrEqual, true, true),
            (Condition::Lt, true) => (Relation::LessOrEqual, true, false),
        };
        Self { relation, is_swapped, when }
    }
}

/// Whether a branch is taken.
enum Outcome {
    Known(bool),
    /// The path on which it is. The current one is that on which it is not.
    Forked(Edge),
}

impl Translator<'_> {
    pub fn transfer_control(&mut self, walk: &mut Walk, id: BlockId, instruction: Instruction) -> Next {
        let block = &walk.flow.blocks[id.index()];
        match instruction {
            Instruction::If(condition, _) => {
                self.push(Value::int(0));
                return self.branch_on_comparison(walk, id, classfile::Kind::Int, condition, 0);
            }
            Instruction::IfInts(condition, _) | Instruction::IfRefs(condition, _) => {
                return self.branch_on_comparison(walk, id, classfile::Kind::Int, condition, 0);
            }
            Instruction::IfNull(condition, _) => {
                let (is_null, origin) = (condition == Condition::Eq, self.origin(self.operand(0)));
                self.push(Value::constant(Sort::Reference, 0));
                let outcome = match self.frame[origin].facts.is_non_null {
                    true => Outcome::Known(!is_null),
                    false => self.compare(classfile::Kind::Int, Test::new(condition, 0)),
                };
                let learn = |facts: &mut Facts| facts.is_non_null = true;
                self.follow(walk, id, outcome, 2, Some((origin, !is_null, &learn)));
            }
            Instruction::Jsr(_) => {
                // Each call has its own copy of the subroutine, so the address is never read. `astore` takes null.
                self.push(Value::constant(Sort::Reference, 0));
                self.arrive(walk, block.successors[0]);
            }
            Instruction::Ret(_) if block.successors.is_empty() => self.emit(Op::new(Kind::BadReturnAddress)),
            Instruction::Switch(switch) => self.switch(walk, id, switch),
            _ => self.arrive(walk, block.successors[0]),
        }
        Next::Nowhere
    }

    pub fn branch_on_comparison(
        &mut self,
        walk: &mut Walk,
        id: BlockId,
        kind: classfile::Kind,
        condition: Condition,
        nan: i8,
    ) -> Next {
        let is_integer = matches!(kind, classfile::Kind::Int | classfile::Kind::Long);
        // Integers can be compared from either side, and an op can hold a constant only on its right.
        let nan = if is_integer { -i8::from(self.constant(self.operand(1)).is_some()) } else { nan };
        let mut test = Test::new(condition, nan);
        test.is_swapped |= is_integer && nan < 0;
        let outcome = self.compare(kind, test);
        self.follow(walk, id, outcome, 2, None);
        Next::Nowhere
    }

    pub fn branch_on_instance(&mut self, walk: &mut Walk, id: BlockId, class: ClassRef, condition: Condition) -> Next {
        let (when, a) = (condition == Condition::Ne, self.slot(self.operand(0)));
        let relation = if Facts::instance_of(class).is_exact { Relation::Class } else { Relation::Instance };
        let kind = Key::Branch(classfile::Kind::Reference, relation, Second::Constant, when).kind();
        let taken = self.fork(quick::with_class(Op { a, ..Op::new(kind) }, kind, class), 1);
        let learn = |facts: &mut Facts| *facts = Facts { is_non_null: true, ..Facts::instance_of(class) };
        self.follow(walk, id, Outcome::Forked(taken), 1, Some((a.index(), when, &learn)));
        Next::Nowhere
    }

    fn compare(&mut self, kind: classfile::Kind, Test { relation, is_swapped, when }: Test) -> Outcome {
        let (left, right) = (self.operand(usize::from(!is_swapped)), self.operand(usize::from(is_swapped)));
        let general = Key::Branch(kind, relation, Second::Slot, when).kind();
        let constants = self.constant(left).zip(self.constant(right));
        if let Some(holds) = constants.and_then(|(a, b)| general.form().evaluate?(a, b)) {
            return Outcome::Known((holds != 0) == when);
        }
        // The collector would not update a reference in an op.
        let small_constant = self.constant(right).and_then(|bits| match self.frame[right].sort {
            Sort::Narrow => Some(bits as i32),
            Sort::Wide => i32::try_from(bits as i64).ok(),
            Sort::Reference => (bits == 0).then_some(0),
        });
        let a = self.slot(left);
        let op = match small_constant.zip(Kind::find(Key::Branch(kind, relation, Second::Constant, when))) {
            Some((y, with_constant)) => Op { a, y, ..Op::new(with_constant) },
            None => Op { a, b: self.slot(right), ..Op::new(general) },
        };
        Outcome::Forked(self.fork(op, 2))
    }

    /// Sends the paths of a branch on to their blocks, without its `operands`. `lesson` gives a value, the outcome that
    /// tells something about it, and what.
    fn follow(&mut self, walk: &mut Walk, id: BlockId, outcome: Outcome, operands: usize, lesson: Option<Lesson>) {
        let (successors, site) = (&walk.flow.blocks[id.index()].successors, self.site);
        let mut arrive = |this: &mut Self, is_taken: bool| {
            if let Some((home, _, learn)) = lesson.filter(|&(_, outcome, _)| outcome == is_taken) {
                learn(&mut this.frame[home].facts);
            }
            this.pop(operands);
            this.site = site;
            this.arrive(walk, successors[usize::from(!is_taken)]);
        };
        match outcome {
            Outcome::Known(is_taken) => arrive(self, is_taken),
            Outcome::Forked(taken) => {
                arrive(self, false);
                self.resume(taken);
                arrive(self, true);
            }
        }
    }

    fn switch(&mut self, walk: &mut Walk, id: BlockId, switch: Switch) {
        let (successors, site) = (&walk.flow.blocks[id.index()].successors, self.site);
        let known = self.constant(self.operand(0)).map(|bits| bits as i32);
        if known.is_some() || switch.cases().len() == 0 {
            self.pop(1);
            let case = switch.cases().position(|(key, _)| Some(key) == known);
            return self.arrive(walk, successors[case.map_or(0, |case| case + 1)]);
        }
        let (a, y) = (self.slot(self.operand(0)), switch.cases().len() as i32);
        let (kind, x) = switch.low().map_or((Kind::LookupSwitch, 0), |low| (Kind::TableSwitch, low));
        self.emit_using_up(Op { a, x, y, ..Op::new(kind) }, 1);
        self.pop(1);
        let mut targets = std::collections::BTreeMap::new();
        for (&successor, y) in successors.iter().zip(std::iter::once(0).chain(switch.cases().map(|(key, _)| key))) {
            let &mut (_, x) = targets.entry(successor).or_insert_with(|| self.new_edge());
            self.emit_data(Op { x, y, ..Op::new(Kind::Case) });
        }
        for (successor, (path, _)) in targets {
            self.site = site;
            self.resume(path);
            self.arrive(walk, successor);
        }
    }
}

type Lesson<'a> = (usize, bool, &'a dyn Fn(&mut Facts));
