//! The translation of one method's body, as the root or inlined: its entry, the order of its blocks, and its returns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use classfile::{AccessFlags, BasicType, ConstantPool, Instruction};
use runtime::class::Traits;
use runtime::native::NativeId;
use runtime::{ClassRef, MethodRef, Vm};

use super::flow::{BlockId, Flow};
use super::locking::is_structured;
use super::output::{Edge, Label};
use super::primitives::Primitive;
use super::value::{Facts, Sort, Value};
use super::{Limit, MAX_FRAME_SLOTS, SMALL_FRAME_SLOTS, Translator};
use crate::code::{Scope, Site};
use crate::locking::Locks;
use crate::op::{Key, Kind, Op, Slot};
use crate::{leaf, slow};

/// What a method's body is made of.
#[allow(clippy::large_enum_variant, reason = "nearly every plan is of the large kind")]
pub enum Plan {
    Bytecode(Flow),
    /// The Rust function that is bound to it, if any.
    Native(Option<NativeId>),
    Primitive(Primitive),
}

impl Plan {
    pub fn of(vm: &Vm, method: MethodRef) -> Result<Self, Limit> {
        if let Some(primitive) = Primitive::of(method) {
            return Ok(Self::Primitive(primitive));
        }
        match ((vm.services.find_native)(vm, method), method.body().code()) {
            (None, Some(code)) => Flow::of(method, &code).map(Self::Bytecode),
            (function, _) => Ok(Self::Native(function)),
        }
    }

    /// The bci of each call in it.
    pub fn calls(&self) -> &[u16] {
        if let Self::Bytecode(flow) = self { &flow.calls } else { &[] }
    }
}

/// A method whose body is being translated.
pub struct Body {
    pub method: MethodRef,
    /// The slots of its first local and of its first operand.
    pub locals: usize,
    pub operands: usize,
    /// Whether all that its class keeps alive is also kept alive by the root's class, so that code may hold on to it.
    pub is_anchored: bool,
    /// Whether its locals go home at once, as the collector or an exception handler will look for them there.
    pub is_eager: bool,
    pub locks: Locks,
    caller: Option<(u16, u16)>,
    returns: Vec<Edge>,
}

impl Body {
    /// The class whose constant pool the bytecode indexes.
    pub fn class(&self) -> ClassRef {
        self.method.body().holder
    }

    /// Its scope where no handler applies.
    fn scope(&self) -> Scope {
        Scope { method: self.method, caller: self.caller, locks: self.locks, catches: (0, 0) }
    }

    pub fn pool(&self) -> ConstantPool<'static> {
        self.class().file().expect("a class with code has a file").pool()
    }
}

/// A body of bytecode, and the paths that have reached its blocks.
pub struct Walk<'a> {
    pub body: Body,
    pub flow: &'a Flow,
    /// The frame at its entry, from which those of headers derive.
    entry: Vec<Value>,
    arrivals: Vec<Arrivals>,
    /// The blocks that have been reached and not yet translated, the first in reverse postorder on top.
    pending: BinaryHeap<Reverse<(u32, BlockId)>>,
    /// The block whose handlers the current scope lists.
    scope_of: Option<(BlockId, u16)>,
}

enum Arrivals {
    Edges(Vec<Edge>),
    Header { label: Label, frame: Vec<Value>, is_cold: bool },
}

impl Translator<'_> {
    pub fn translate_root(&mut self, plan: &Plan) {
        let method = self.root;
        if !method.is_static() {
            self.push(
                Value::at_home(Sort::Reference).with(Facts { is_non_null: true, ..Facts::instance_of(method.holder) }),
            );
        }
        method.signature().parameters().for_each(|parameter| self.push(self.declared(method.holder, parameter)));
        let entry = self.new_label();
        self.begin(entry);
        self.enter_scope(Scope { method, caller: None, locks: Locks::default(), catches: (0, 0) });
        self.allow_pause(None);
        // Each local and operand has one slot at most, and a call's link and appendix take a few more.
        let most_slots =
            method.body().code().map_or(0, |code| usize::from(code.max_locals) + usize::from(code.max_stack));
        if most_slots + 8 > SMALL_FRAME_SLOTS {
            self.emit(Op::new(Kind::CheckStack));
        }
        let mut body = self.new_body(method, None, true);
        if let Some(leaf) = leaf::find(method) {
            let declined = self.emit_root_leaf(leaf);
            self.leave(&mut body);
            self.resume(declined);
        }
        self.translate_body(body, plan);
    }

    /// Translates `method` in place of a call, whose arguments are on top. Returns the paths on which it returns.
    pub fn inline(&mut self, method: MethodRef, plan: &Plan, is_anchored: bool) -> Vec<Edge> {
        let call = self.site;
        let body = self.new_body(method, Some((call.scope, call.bci)), is_anchored);
        self.enter_scope(body.scope());
        self.site.bci = 0;
        let returns = self.translate_body(body, plan);
        self.site = call;
        returns
    }

    fn new_body(&self, method: MethodRef, caller: Option<(u16, u16)>, is_anchored: bool) -> Body {
        let (locals, operands) = (self.frame.len() - method.argument_types().count(), self.frame.len());
        Body {
            method,
            locals,
            operands,
            is_anchored,
            is_eager: caller.is_none(),
            locks: Locks::default(),
            caller,
            returns: Vec::new(),
        }
    }

    fn enter_scope(&mut self, scope: Scope) {
        match u16::try_from(self.out.scopes.len()) {
            Ok(index) => self.site = Site { scope: index, ..self.site },
            Err(_) => self.limit = Some(Limit("has too many regions with different exception handlers")),
        }
        self.out.scopes.push(scope);
    }

    fn translate_body(&mut self, mut body: Body, plan: &Plan) -> Vec<Edge> {
        self.nesting.push(body.method);
        let arguments = body.locals..self.frame.len();
        if let Plan::Bytecode(flow) = plan {
            (arguments.len()..flow.is_written.len()).for_each(|_| self.push(Value::DEAD));
            body.is_eager |= flow.blocks.iter().any(|block| !block.handlers.is_empty());
            // A header's frame takes all that is not written from the entry's, so none of that may alias what is.
            for home in arguments.clone().filter(|home| flow.has_headers && flow.is_written[home - body.locals]) {
                self.bring_home(home);
                self.evict(home);
            }
        }
        if body.method.flags.contains(AccessFlags::SYNCHRONIZED) {
            self.lock(&mut body, plan);
        }
        if matches!(plan, Plan::Bytecode(flow) if flow.has_monitors && !body.class().has(Traits::TRUSTED) && !is_structured(flow))
        {
            self.count_locks(&mut body);
        }
        if self.vm.observers.wants_calls.get() && body.method.holder.owner != heap::OwnerId::PERMANENT {
            self.emit(Op::new(Kind::Announce));
        }
        body.operands = self.frame.len();
        match plan {
            Plan::Bytecode(flow) => body = self.translate_blocks(body, flow),
            Plan::Native(function) => {
                arguments.clone().for_each(|home| self.bring_home(home));
                let (a, b) = (Slot::at(arguments.start), Slot::at(arguments.len()));
                let op = Op { a, b, x: function.map_or(slow::UNBOUND, |id| id.0 as i32), ..Op::new(Kind::Native) };
                self.frame_slots = self.frame_slots.max(self.frame.len() + 1);
                self.emit_result(op, None, 0, self.result_of(body.method.holder, body.method.signature()));
                self.leave(&mut body);
            }
            Plan::Primitive(primitive) => {
                self.emit_primitive(*primitive, &body);
                self.leave(&mut body);
            }
        }
        self.nesting.pop();
        body.returns
    }

    /// Enters the monitor of a synchronized method, and keeps its object in a slot that the bytecode cannot change.
    fn lock(&mut self, body: &mut Body, plan: &Plan) {
        if body.method.is_static() {
            self.emit_anchored(body.method.holder.mirror, Facts::default());
        } else {
            self.push(self.copy_of(body.locals));
            if matches!(plan, Plan::Bytecode(flow) if flow.is_written[0]) {
                self.bring_home(self.operand(0));
            }
        }
        let lock = self.slot(self.operand(0));
        self.emit(Op { a: lock, ..Op::new(Kind::MonitorEnter) });
        body.locks.own = Some(lock);
        self.enter_scope(body.scope());
    }

    fn count_locks(&mut self, body: &mut Body) {
        body.locks.count = Some(Slot::at(self.frame.len()));
        let start = Op { x: body.locks.own.is_some().into(), ..Op::new(Kind::Constant) };
        self.emit_result(start, None, 0, Some(Value::at_home(Sort::Narrow)));
        self.split();
        self.enter_scope(body.scope());
    }

    /// Returns from `body`, with the top operand if it has a result.
    pub fn leave(&mut self, body: &mut Body) {
        let result = body.method.signature().result().basic_type();
        // A return narrows its value (JVMS 6.5, ireturn), but javac's code never needs it.
        if result.size_in_bytes() < size_of::<i32>() && result != BasicType::Void && !body.class().has(Traits::TRUSTED)
        {
            let range = self.facts(self.operand(0)).range;
            if range != Some(result) && range != Some(BasicType::Boolean) {
                self.unary(Key::Convert(classfile::Kind::Int, result).kind(), Value::at_home(result));
            }
        }
        if body.locks.count.is_some() {
            self.emit(Op::new(Kind::CheckLocks));
        }
        if let Some(a) = body.locks.own {
            self.emit(Op { a, ..Op::new(Kind::MonitorExit) });
        }
        match (body.caller, result) {
            (None, BasicType::Void) => self.emit(Op::new(Kind::ReturnVoid)),
            (None, _) => {
                let a = self.slot(self.operand(0));
                self.emit_using_up(Op { a, ..Op::new(Kind::Return) }, self.frame.len());
            }
            (Some(_), _) => {
                if result != BasicType::Void {
                    let top = self.operand(0);
                    if self.constant(top).is_some() || self.origin(top) < body.locals {
                        self.frame[body.locals] = self.frame[top];
                    } else if self.origin(top) > body.locals {
                        self.transfer(body.locals, top, body.locals);
                    }
                    self.frame[body.locals].sort = result.into();
                }
                self.frame.truncate(body.locals + usize::from(result != BasicType::Void));
                body.returns.push(self.suspend());
            }
        }
    }

    fn translate_blocks(&mut self, body: Body, flow: &Flow) -> Body {
        let mut walk = Walk {
            body,
            flow,
            entry: if flow.has_headers { self.frame.clone() } else { Vec::new() },
            arrivals: flow.blocks.iter().map(|_| Arrivals::Edges(Vec::new())).collect(),
            pending: BinaryHeap::new(),
            scope_of: Some((BlockId::ENTRY, self.site.scope)).filter(|_| flow.blocks[0].handlers.is_empty()),
        };
        self.arrive(&mut walk, BlockId::ENTRY);
        while let Some(Reverse((_, id))) = walk.pending.pop() {
            if self.limit.is_some() || self.frame_slots > MAX_FRAME_SLOTS {
                break;
            }
            let block = &flow.blocks[id.index()];
            self.select_scope(&mut walk, id);
            self.site.bci = block.start;
            match &mut walk.arrivals[id.index()] {
                Arrivals::Edges(edges) => drop(self.join(std::mem::take(edges))),
                Arrivals::Header { label, frame, is_cold } => {
                    (self.frame, self.is_cold) = (frame.clone(), *is_cold);
                    self.frame_slots = self.frame_slots.max(frame.len());
                    self.begin(*label);
                    self.allow_pause(walk.body.caller.is_none().then_some(id.index() as u32));
                }
            }
            if id != BlockId::ENTRY && block.throws {
                self.turn_cold();
            }
            self.translate_from(&mut walk, id, block.start);
        }
        walk.body
    }

    /// Makes current a scope that lists the handlers of a block, which are thereby reached.
    fn select_scope(&mut self, walk: &mut Walk, id: BlockId) {
        let handlers = &walk.flow.blocks[id.index()].handlers;
        if let Some((_, scope)) = walk.scope_of.filter(|(last, _)| walk.flow.blocks[last.index()].handlers == *handlers)
        {
            self.site.scope = scope;
            return;
        }
        let start = self.out.catches.len() as u32;
        for &(class, handler) in handlers {
            let (label, _) = self.header(walk, handler, Some(&[Value::at_home(Sort::Reference)]));
            self.out.catches.push((class, Slot::at(walk.body.operands), label));
        }
        self.enter_scope(Scope { catches: (start, self.out.catches.len() as u32), ..walk.body.scope() });
        walk.scope_of = Some((id, self.site.scope));
    }

    /// The label of a header and the frame that it expects, which are settled when it is first reached: by an exception
    /// with `thrown` as its operands, or else by the current path.
    fn header<'w>(&mut self, walk: &'w mut Walk, id: BlockId, thrown: Option<&[Value]>) -> (Label, &'w [Value]) {
        if let Arrivals::Edges(_) = walk.arrivals[id.index()] {
            let mut frame = walk.entry.clone();
            for (slot, _) in walk.flow.is_written.iter().enumerate().filter(|&(_, &is_written)| is_written) {
                let sort = if walk.flow.holds_reference(id, slot) { Sort::Reference } else { Sort::Narrow };
                frame[walk.body.locals + slot] = Value::at_home(sort);
            }
            let operands = thrown.unwrap_or_else(|| &self.frame[walk.body.operands..]);
            frame.extend(operands.iter().map(|operand| Value::at_home(operand.sort)));
            let is_cold = thrown.is_some() || self.is_cold;
            walk.arrivals[id.index()] = Arrivals::Header { label: self.new_label(), frame, is_cold };
            walk.pending.push(Reverse((walk.flow.blocks[id.index()].rank, id)));
        }
        let Arrivals::Header { label, frame, is_cold } = &mut walk.arrivals[id.index()] else { unreachable!() };
        *is_cold &= thrown.is_some() || self.is_cold;
        (*label, frame)
    }

    /// Ends the current path at the start of a block.
    pub fn arrive(&mut self, walk: &mut Walk, id: BlockId) {
        let block = &walk.flow.blocks[id.index()];
        if block.is_header {
            let (label, frame) = self.header(walk, id, None);
            return self.jump_expecting(label, frame);
        }
        // A path that only has to return, or to test a constant, does so without joining the others.
        let is_decided = block.start == block.last
            && match walk.flow.instruction(block.start).0 {
                Instruction::Return(_) => true,
                Instruction::If(..) => self.optimizes && self.constant(self.operand(0)).is_some(),
                _ => false,
            };
        if is_decided && walk.scope_of.is_some() {
            return self.translate_from(walk, id, block.start);
        }
        let Arrivals::Edges(edges) = &mut walk.arrivals[id.index()] else { unreachable!("it is no header") };
        if edges.is_empty() {
            walk.pending.push(Reverse((block.rank, id)));
        }
        edges.push(self.suspend());
    }
}
