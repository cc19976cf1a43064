//! Puts chunks in their final order, turns labels into distances, and for hot code picks accumulators and fusions.

use super::output::{Chunk, ChunkPause, Label, Output};
use crate::code::{Catch, Pause, Site};
use crate::fusions;
use crate::op::{Effect, Form, Key, Kind, Op, Opcode, Role, Slot, via};

/// A loop whose test has no more ops than this repeats the test at its end, and so saves a jump in every turn.
const MAX_REPEATED_TEST: usize = 4;
const UNPLACED: u32 = u32::MAX;

pub struct Laid {
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    pub catches: Vec<Catch>,
    pub pauses: Vec<Pause>,
}

struct Layout<'a> {
    out: &'a Output,
    optimizes: bool,
    /// How many jumps and fall-throughs lead to each chunk.
    entrances: Vec<u32>,
    positions: Vec<u32>,
    ops: Vec<(Op, Site)>,
    /// The first index whose op may still be changed, as no label points past it.
    open_from: usize,
    /// Chunks that start a turn of a loop whose test was repeated, each with the loop's own top.
    turns: Vec<(Label, Label)>,
}

/// The branch that is taken exactly when `op` is not.
fn negated(op: Op) -> Option<Op> {
    let Key::Branch(kind, relation, second, when) = op.kind().form().key? else { return None };
    Some(Op { opcode: Opcode::new(Key::Branch(kind, relation, second, !when).kind(), op.opcode.via()), ..op })
}

fn goto(label: Label) -> Op {
    Op { x: label.0 as i32, ..Op::new(Kind::Goto) }
}

fn label_of(op: &Op) -> Option<Label> {
    op.kind().form().jumps.then_some(Label(op.x as u32))
}

impl Output {
    /// Where control really goes from `label`. Every cycle has a pause, so this ends.
    fn skip_empty(&self, mut label: Label) -> Label {
        while let Chunk { ops, next: Some(next), pause: None, .. } = &self.chunks[label.index()]
            && ops.is_empty()
        {
            label = *next;
        }
        label
    }

    pub fn lay_out(mut self, optimizes: bool) -> (Laid, Self) {
        let mut entrances = vec![0; self.chunks.len()];
        for index in 0..self.ops.len() {
            if let Some(label) = label_of(&self.ops[index].0).map(|label| self.skip_empty(label)) {
                self.ops[index].0.x = label.0 as i32;
                entrances[label.index()] += 1;
            }
        }
        for &label in &self.order {
            if let Some(next) = self.chunks[label.index()].next.filter(|_| self.skip_empty(label) == label) {
                let next = self.skip_empty(next);
                self.chunks[label.index()].next = Some(next);
                entrances[next.index()] += 1;
            }
        }
        let (positions, ops) = (vec![UNPLACED; self.chunks.len()], Vec::with_capacity(self.ops.len() + 8));
        let mut layout = Layout { out: &self, optimizes, entrances, positions, ops, open_from: 0, turns: Vec::new() };
        layout.place_from(Label::ENTRY);
        for is_cold in [false, true] {
            for &label in self.order.iter().filter(|label| self.chunks[label.index()].is_cold == is_cold) {
                if !layout.is_placed(label) && self.skip_empty(label) == label {
                    layout.place_from(label);
                }
            }
        }
        (layout.finish(), self)
    }
}

impl Layout<'_> {
    fn is_placed(&self, label: Label) -> bool {
        self.positions[label.index()] != UNPLACED
    }

    /// Places a chunk, and then each that nothing but the last one leads to.
    fn place_from(&mut self, first: Label) {
        let mut following = Some(first);
        while let Some(label) = following {
            self.fall_into(label);
            self.positions[label.index()] = self.ops.len() as u32;
            self.open_from = self.ops.len();
            let chunk = &self.out.chunks[label.index()];
            self.ops.extend_from_slice(&self.out.ops[chunk.ops.clone()]);
            let Some(mut next) = chunk.next else { return };
            if let Some(exit) = self.repeat_loop_test(next) {
                next = exit;
            }
            let branch = self.ops[self.open_from..].last().and_then(|(op, _)| label_of(op));
            self.ops.push((goto(next), Site::default()));
            // A pause is found by its position, which it must have to itself.
            if chunk.ops.is_empty() && chunk.pause.is_some() {
                self.open_from = self.ops.len();
            }
            following = [Some(next), branch].into_iter().flatten().find(|&other| {
                let is_as_warm = self.out.chunks[other.index()].is_cold == chunk.is_cold;
                is_as_warm && !self.is_placed(other) && self.entrances[other.index()] == 1
            });
        }
    }

    /// Removes a jump to the chunk that is about to be placed.
    fn fall_into(&mut self, label: Label) {
        match self.ops[self.open_from..] {
            [.., (last, _)] if last == goto(label) => drop(self.ops.pop()),
            [.., (branch, site), (last, _)] if last.kind() == Kind::Goto && label_of(&branch) == Some(label) => {
                if let Some(opposite) = negated(branch) {
                    self.ops.truncate(self.ops.len() - 2);
                    self.ops.push((Op { x: last.x, ..opposite }, site));
                }
            }
            _ => {}
        }
    }

    /// Instead of a jump back to `top`, emits a copy of the test there. Returns where to go when the loop ends.
    fn repeat_loop_test(&mut self, top: Label) -> Option<Label> {
        let chunk = &self.out.chunks[top.index()];
        let ChunkPause { slots_in_use, .. } = chunk.pause.filter(|_| self.optimizes && self.is_placed(top))?;
        let test = Some(&self.out.ops[chunk.ops.clone()]).filter(|test| test.len() <= MAX_REPEATED_TEST)?;
        let (&(branch, site), before) = test.split_last()?;
        let opposite = negated(branch)?;
        // A thread that pauses at the start of a turn goes on at the top, and so runs the test twice.
        let is_repeatable = |(op, _): &(Op, Site)| {
            op.kind().form().effect < Effect::Acts && (op.kind().form().d == Role::None || op.d.index() >= slots_in_use)
        };
        let is_turn = |label: Label| {
            self.is_placed(label)
                && self.entrances[label.index()] == 1
                && self.out.chunks[label.index()].pause.is_none()
        };
        let (taken, fallen) = (label_of(&branch)?, chunk.next?);
        let (back, turn, exit) = if is_turn(fallen) { (opposite, fallen, taken) } else { (branch, taken, fallen) };
        // The exit gains a way in, so it must not pass for the start of a turn.
        if !before.iter().all(is_repeatable) || !is_turn(turn) || self.turns.iter().any(|&(other, _)| other == exit) {
            return None;
        }
        self.ops.extend_from_slice(before);
        self.ops.push((Op { x: turn.0 as i32, ..back }, site));
        self.turns.push((turn, top));
        self.entrances[exit.index()] += 1;
        Some(exit)
    }

    fn finish(mut self) -> Laid {
        let position = |label: Label| self.positions[label.index()];
        let mut pauses = Vec::new();
        for &label in &self.out.order {
            if let Some(ChunkPause { site, root_loop, .. }) = self.out.chunks[label.index()].pause {
                let pause = Pause { at: position(label), jump: self.ops.len() as u32, root_loop };
                let turns = self.turns.iter().filter(|&&(_, top)| top == label);
                pauses.extend(
                    std::iter::once(pause).chain(turns.map(|&(turn, _)| Pause { at: position(turn), ..pause })),
                );
                self.ops.push((goto(label), site));
            }
        }
        pauses.sort_by_key(|pause| pause.at);
        let catch = |&(class, slot, label): &(_, _, Label)| Catch { class, slot, target: position(label) };
        let catches = self.out.catches.iter().map(catch).collect();

        let (mut ops, sites): (Vec<_>, _) = self.ops.into_iter().unzip();
        let mut is_target = vec![false; if self.optimizes { ops.len() } else { 0 }];
        for (index, op) in ops.iter_mut().enumerate() {
            if let Some(target) = label_of(op).map(|label| position(label) as usize) {
                op.x = (target as i32 - index as i32) * size_of::<Op>() as i32;
                is_target.get_mut(target).into_iter().for_each(|flag| *flag = true);
            }
        }
        if self.optimizes {
            use_accumulators(&mut ops, &is_target);
            fuse(&mut ops);
        }
        Laid { ops, sites, catches, pauses }
    }
}

/// Has each op that reads the result of the one before it take that from the accumulator. Until now an op's `via` has
/// said only whether that result dies with it.
fn use_accumulators(ops: &mut [Op], is_target: &[bool]) {
    let mut last_result = None;
    for index in 0..ops.len() {
        let (op, kind) = (ops[index], ops[index].kind());
        if kind == Kind::Data {
            continue;
        }
        let form = kind.form();
        let has_no_arguments = ops.get(index + 1).is_some_and(|next| next.kind() == Kind::Data && next.a.0 == 0);
        let via = last_result.filter(|_| !is_target[index] && !has_no_arguments).and_then(|(slot, bank)| {
            let operands = [(form.a, op.a, via::A), (form.b, op.b, via::B), (form.d, op.d, via::D)];
            let (.., via) = operands.into_iter().find(|&(role, it, _)| role == Role::Reads(bank) && it == slot)?;
            let is_read_once = operands.iter().filter(|&&(role, it, _)| role.reads() && it == slot).count() == 1;
            let is_overwritten = matches!(form.d, Role::Writes(_)) && op.d == slot && form.effect < Effect::Acts;
            let dies = op.opcode.via() == via::LAST || is_overwritten;
            Some(if dies && is_read_once && !reads_further_slot(op, slot) { via | via::LAST } else { via })
        });
        ops[index].opcode = Opcode::new(kind, via.unwrap_or(via::NONE));
        last_result = if let Role::Writes(bank) = form.d { Some((op.d, bank)) } else { None };
    }
}

/// Whether an op may read `slot` otherwise than as its `d`, `a` or `b`.
fn reads_further_slot(op: Op, slot: Slot) -> bool {
    match op.kind().form() {
        Form { key: Some(Key::Call(..)), .. } => [op.y as u16, (op.y >> 16) as u16].contains(&slot.0),
        form => form.reads_more,
    }
}

fn fuse(ops: &mut [Op]) {
    if cfg!(feature = "count-ops") {
        return;
    }
    let opcodes: Vec<_> = ops.iter().map(|op| op.opcode).collect();
    ops.iter_mut().enumerate().for_each(|(index, op)| op.opcode = fusions::longest(&opcodes[index..]));
}
