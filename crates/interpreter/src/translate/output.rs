//! The ops as the translator emits them: in chunks that name one another by label, not yet laid out.

use std::ops::Range;

use classfile::CpIndex;
use runtime::MethodRef;

use super::value::{Location, Value};
use super::{Limit, Translator};
use crate::code::{Scope, Site};
use crate::map::MapTable;
use crate::op::{Effect, Key, Kind, Op, Opcode, Place, Role, Slot, via};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

impl Label {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Straight-line ops. Only the last may branch, and until layout a branch's `x` is a label.
#[derive(Clone, Default)]
pub struct Chunk {
    pub ops: Range<usize>,
    pub next: Option<Label>,
    pub is_cold: bool,
    pub pause: Option<ChunkPause>,
}

/// The frame at the start of a chunk where a thread can stop.
#[derive(Clone, Copy)]
pub struct ChunkPause {
    pub site: Site,
    pub slots_in_use: usize,
    pub root_loop: Option<u32>,
}

#[derive(Default)]
pub struct Output {
    pub ops: Vec<(Op, Site)>,
    pub chunks: Vec<Chunk>,
    /// The chunks in the order in which they were begun.
    pub order: Vec<Label>,
    pub maps: MapTable,
    pub scopes: Vec<Scope>,
    pub catches: Vec<(Option<CpIndex>, Slot, Label)>,
    /// The last op on the current path, if its result may yet go to another slot.
    producer: Option<usize>,
}

impl Output {
    /// Has room for what most methods of this size need, as growing costs more than translating.
    pub fn sized_for(method: MethodRef, inlines: bool) -> Self {
        let ops = 8 + method.body().code().map_or(0, |code| code.bytecode.len()) + if inlines { 256 } else { 0 };
        Self {
            ops: Vec::with_capacity(ops),
            chunks: Vec::with_capacity(ops / 2),
            order: Vec::with_capacity(ops / 2),
            ..Self::default()
        }
    }
}

/// A path that has been translated up to a label, where it can be taken up again.
pub struct Edge {
    label: Label,
    frame: Vec<Value>,
    is_cold: bool,
    producer: Option<usize>,
}

impl Edge {
    pub fn frame(&self) -> &[Value] {
        &self.frame
    }
}

impl Translator<'_> {
    pub fn new_label(&mut self) -> Label {
        self.out.chunks.push(Chunk::default());
        Label(self.out.chunks.len() as u32 - 1)
    }

    pub fn begin(&mut self, label: Label) {
        let start = self.out.ops.len();
        self.out.chunks[label.index()] = Chunk { ops: start..start, is_cold: self.is_cold, ..Chunk::default() };
        self.out.order.push(label);
        self.out.producer = None;
    }

    fn chunk(&mut self) -> &mut Chunk {
        &mut self.out.chunks[self.out.order.last().expect("a chunk has begun").index()]
    }

    /// Marks the chunk that has just begun as a place where a thread can stop.
    pub fn allow_pause(&mut self, root_loop: Option<u32>) {
        let pause = ChunkPause { site: self.site_with_map(), slots_in_use: self.frame.len(), root_loop };
        self.chunk().pause = Some(pause);
    }

    /// Ends the current path by going on at `label`.
    pub fn jump(&mut self, label: Label) {
        self.chunk().next = Some(label);
    }

    fn site_with_map(&mut self) -> Site {
        let map = self.out.maps.map(&self.frame, Value::is_root);
        if map.is_none() {
            self.limit = Some(Limit("has too many references in too many places"));
        }
        Site { map: map.unwrap_or_default(), ..self.site }
    }

    pub fn emit(&mut self, op: Op) {
        self.emit_using_up(op, 0);
    }

    /// Emits an op after which the top `count` operands are dead. They must still be in the frame, so that a
    /// collection during the op updates them.
    pub fn emit_using_up(&mut self, mut op: Op, count: usize) {
        let form = op.kind().form();
        let site = match form.effect {
            Effect::Pure => self.site,
            _ => self.absorb_null_check(op).unwrap_or_else(|| self.site_with_map()),
        };
        let (first_dead, follows) = (self.frame.len() - count, self.optimizes && !self.chunk().ops.is_empty());
        if follows && self.out.ops.last().is_some_and(|(last, _)| last.d.index() >= first_dead) {
            op.opcode = Opcode::new(op.kind(), via::LAST);
        }
        self.out.producer = (matches!(form.d, Role::Writes(_)) && !form.jumps).then_some(self.out.ops.len());
        self.emit_cell(op, site);
    }

    /// Removes a null check that the field access `op` would repeat. The access then throws from the check's site.
    fn absorb_null_check(&mut self, op: Op) -> Option<Site> {
        let is_field_access =
            matches!(op.kind().form().key, Some(Key::Load(Place::Field, _) | Key::Store(Place::Field, _)));
        let is_check = |last: &Op| last.kind() == Kind::NullCheck && last.a == op.a;
        let may_absorb = self.optimizes && is_field_access && !self.chunk().ops.is_empty();
        let (_, site) = self.out.ops.pop_if(|(last, _)| may_absorb && is_check(last))?;
        self.chunk().ops.end -= 1;
        Some(site)
    }

    /// Emits a further cell of the last op.
    pub fn emit_data(&mut self, cell: Op) {
        self.emit_cell(cell, self.site);
    }

    fn emit_cell(&mut self, op: Op, site: Site) {
        self.out.ops.push((op, site));
        self.chunk().ops.end += 1;
    }

    /// Emits an op, with any further cell, that replaces the top `count` operands with `result`.
    pub fn emit_result(&mut self, op: Op, data: Option<Op>, count: usize, result: Option<Value>) {
        self.emit_using_up(Op { d: Slot::at(self.frame.len() - count), ..op }, count);
        self.out.producer = result.is_some().then_some(self.out.ops.len() - 1);
        data.into_iter().for_each(|cell| self.emit_data(cell));
        self.pop(count);
        result.into_iter().for_each(|value| self.push(value));
    }

    /// Emits an op that takes the top `count` operands, and gives nothing.
    pub fn emit_effect(&mut self, op: Op, count: usize) {
        self.emit_using_up(op, count);
        self.pop(count);
    }

    /// Has the last op write to the slot `to`, if it wrote to `from`.
    pub fn redirect(&mut self, from: usize, to: usize) -> bool {
        let producer = self.out.producer.map(|index| &mut self.out.ops[index].0).filter(|op| op.d.index() == from);
        producer.map(|op| op.d = Slot::at(to)).is_some()
    }

    /// Takes back the last op, if it passes `test` and made the operand at `home`, which has no alias.
    pub fn retract(&mut self, home: usize, test: impl FnOnce(&Op) -> bool) -> Option<Op> {
        let chunk = self.chunk().ops.clone();
        let index = self.out.producer.filter(|&index| chunk.contains(&index) && index + 1 == chunk.end)?;
        let op = self.out.ops[index].0;
        let is_unshared = self.frame[home].location == Location::Home
            && self.frame[home..].iter().all(|value| value.location != Location::Alias(op.d));
        (op.d.index() == home && is_unshared && test(&op)).then(|| {
            self.out.ops.pop();
            self.out.producer = None;
            self.chunk().ops.end -= 1;
            op
        })
    }

    /// Sets the current path aside.
    pub fn suspend(&mut self) -> Edge {
        let label = self.new_label();
        self.jump(label);
        Edge { label, frame: std::mem::take(&mut self.frame), is_cold: self.is_cold, producer: self.out.producer }
    }

    /// A path that starts from the current frame, and the `x` with which an op jumps to it.
    pub fn new_edge(&mut self) -> (Edge, i32) {
        let label = self.new_label();
        (Edge { label, frame: self.frame.clone(), is_cold: self.is_cold, producer: None }, label.0 as i32)
    }

    /// Emits a branch that uses up `count` operands. Returns the path on which it is taken; the other is current.
    pub fn fork(&mut self, branch: Op, count: usize) -> Edge {
        let (taken, x) = self.new_edge();
        self.emit_using_up(Op { x, ..branch }, count);
        self.split();
        taken
    }

    /// Goes on in a new chunk.
    pub fn split(&mut self) {
        let label = self.new_label();
        self.jump(label);
        self.begin(label);
    }

    pub fn resume(&mut self, edge: Edge) {
        (self.frame, self.is_cold) = (edge.frame, edge.is_cold);
        let chunk = self.chunk();
        if chunk.next == Some(edge.label) && chunk.is_cold == edge.is_cold {
            chunk.next = None;
        } else {
            self.begin(edge.label);
        }
        self.out.producer = edge.producer;
    }

    /// Goes on in a chunk that is laid out apart from the common paths.
    pub fn turn_cold(&mut self) {
        if !std::mem::replace(&mut self.is_cold, true) {
            self.split();
        }
    }

    /// Ends the current path by jumping to a label whose code expects `frame`.
    pub fn jump_expecting(&mut self, label: Label, frame: &[Value]) {
        for (home, expected) in frame.iter().enumerate() {
            if expected.location == Location::Home {
                self.bring_home(home);
            }
        }
        self.jump(label);
    }

    /// Makes one current path of several. Returns false if there are none.
    pub fn join(&mut self, mut edges: Vec<Edge>) -> bool {
        if edges.len() <= 1 {
            return edges.pop().map(|edge| self.resume(edge)).is_some();
        }
        let facts = |frame: &[Value], value: Value| match value.location {
            Location::Alias(slot) => frame[slot.index()].facts,
            _ => value.facts,
        };
        let mut merged: Vec<_> =
            edges[0].frame.iter().map(|&value| value.with(facts(&edges[0].frame, value))).collect();
        for edge in &edges[1..] {
            for (merged, &other) in merged.iter_mut().zip(&edge.frame) {
                let is_reference = |value: &Value| value.sort == super::value::Sort::Reference;
                if [merged.location, other.location].contains(&Location::Dead)
                    || is_reference(merged) != is_reference(&other)
                {
                    *merged = Value::DEAD;
                } else {
                    merged.facts = merged.facts.meet(facts(&edge.frame, other));
                    merged.location = if merged.location == other.location { other.location } else { Location::Home };
                }
            }
        }
        let (label, is_cold) = (self.new_label(), edges.iter().all(|edge| edge.is_cold));
        for edge in edges.into_iter().rev() {
            self.resume(edge);
            self.jump_expecting(label, &merged);
        }
        (self.frame, self.is_cold) = (merged, is_cold);
        self.begin(label);
        true
    }
}
