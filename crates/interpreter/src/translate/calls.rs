//! Calls: which method they reach, and whether to inline it.

use classfile::{BasicType, CpIndex, InvokeKind, MethodDescriptor};
use heap::{ClassId, OwnerId};
use linker::{Dispatch, Invocation};
use runtime::member::Hints;
use runtime::pool::{Call, Resolved};
use runtime::{ClassRef, MethodRef, State};
use smallvec::SmallVec;

use super::Translator;
use super::body::{Body, Plan};
use super::instructions::Next;
use super::output::Edge;
use super::primitives::Primitive;
use super::value::{Facts, Value};
use crate::code::{Code, Scope, call_profile};
use crate::exec::call::COPIED_ARGUMENTS;
use crate::op::{Kind, Op, Slot};
use crate::quick::{self, CallCells};
use crate::stack::LINK_SLOTS;
use crate::{handles, inline_cache, leaf};

// Limits on inlining. Sizes are in bytes of bytecode.
/// No more than the call that it replaces, so it is inlined wherever it has run.
const TRIVIAL_SIZE: usize = 12;
const SMALL_SIZE: usize = 70;
/// For a method that has turned hot by itself.
const HOT_SIZE: usize = 200;
const MAX_DEPTH: usize = 10;
const MAX_OPS: usize = 600;
/// What the JDK marks `@ForceInline` mostly folds away, so it may go further.
const MAX_FORCED_DEPTH: usize = 32;
const MAX_FORCED_OPS: usize = 3000;
const MAX_SLOTS: usize = 400;

/// A call instruction.
#[derive(Clone, Copy)]
struct Request<'a> {
    body: &'a Body,
    /// The home of its first argument.
    first: usize,
    result: Option<Value>,
    was_reached: bool,
}

impl Translator<'_> {
    fn request<'a>(&self, body: &'a Body, descriptor: MethodDescriptor, has_receiver: bool) -> Request<'a> {
        let first = self.frame.len() - descriptor.parameters().count() - usize::from(has_receiver);
        // The first translation leaves every call unresolved, to learn which ones run.
        let was_reached =
            self.optimizes && call_profile(body.method, self.site.bci).is_none_or(|it| it.was_reached.get());
        Request { body, first, result: self.result_of(body.class(), descriptor), was_reached }
    }

    pub fn invoke(&mut self, body: &Body, kind: InvokeKind, index: CpIndex) -> Next {
        let descriptor = MethodDescriptor::new(body.pool().member_ref(index).descriptor);
        let request = self.request(body, descriptor, kind != InvokeKind::Static);
        let is_forced = || self.optimizes && body.method.hints().contains(Hints::FORCE_INLINE);
        let resolved = (request.was_reached || is_forced()).then(|| linker::resolved_invoke(body.class(), kind, index));
        let next = resolved.flatten().and_then(|invocation| match invocation.dispatch {
            Dispatch::Direct(method) if method.is_static() && !method.holder.is_initialized() => None,
            Dispatch::Direct(method) if method.is_static() && kind != InvokeKind::Static => {
                self.null_check(request.first);
                self.call_adapter(request, invocation.call)
            }
            Dispatch::Direct(method) => self.call_method(request, method, body.is_anchored),
            Dispatch::Virtual | Dispatch::Interface => Some(self.call_selected(request, invocation)),
            dispatch => Some(self.call_handle(request, dispatch)),
        });
        next.unwrap_or_else(|| self.emit_call(request, |cells| cells))
    }

    pub fn invoke_dynamic(&mut self, body: &Body, index: CpIndex) -> Next {
        let request = self.request(body, MethodDescriptor::new(body.pool().name_and_type_of(index).1), false);
        let next = match body.method.body().call_site(self.site.bci) {
            Resolved::Call(call) if self.optimizes && call.method.holder.is_initialized() => {
                self.call_adapter(request, call)
            }
            _ => None,
        };
        next.unwrap_or_else(|| self.emit_call(request, |cells| cells))
    }

    /// Emits the call op that `finish` makes of the unresolved one.
    fn emit_call(&mut self, request: Request, finish: impl FnOnce(CallCells) -> CallCells) -> Next {
        let (first, count) = (request.first, self.frame.len() - request.first);
        let copied: [Slot; COPIED_ARGUMENTS] =
            std::array::from_fn(|it| if it < count { self.slot(first + it) } else { Slot(0) });
        if count > COPIED_ARGUMENTS {
            (0..LINK_SLOTS).for_each(|_| self.push(Value::DEAD));
            (first + COPIED_ARGUMENTS..first + count).rev().for_each(|home| self.write(home + LINK_SLOTS, home));
        }
        self.frame_slots = self.frame_slots.max(first + LINK_SLOTS + count.max(COPIED_ARGUMENTS) + 1);
        let [a, b, third, fourth] = copied;
        let [op, data] = finish([
            Op { a, b, y: i32::from(third.0) | i32::from(fourth.0) << 16, ..Op::new(Kind::ResolveCall) },
            Op { d: Slot::at(first + LINK_SLOTS), a: Slot::at(count), ..Op::new(Kind::Data) },
        ]);
        self.emit_result(op, Some(data), self.frame.len() - first, request.result);
        Next::Instruction
    }

    /// Whether `method` can be called without more ado, translating it if need be.
    fn is_callable(&self, method: MethodRef) -> bool {
        let can_translate = || method.holder.state.get() != State::Loaded && !method.is_abstract();
        Code::of(method).is_some() || can_translate() && super::first(self.vm, method).is_ok()
    }

    fn call_adapter(&mut self, request: Request, call: &Call) -> Option<Next> {
        let Some(appendix) = call.appendix.filter(|_| !self.folds_objects(request.body)) else {
            self.is_callable(call.method).then_some(())?;
            call.appendix.into_iter().for_each(|appendix| self.push_anchored(request.body, appendix));
            return self.call_method(request, call.method, request.body.is_anchored);
        };
        self.is_callable(call.method)
            .then(|| self.emit_call(request, |it| quick::direct_call(it, call.method, Some(appendix))))
    }

    /// Calls or inlines exactly `method`. Gives `None`, having changed nothing, if it is not ready for that.
    fn call_method(&mut self, request: Request, method: MethodRef, is_anchored: bool) -> Option<Next> {
        self.is_callable(method).then_some(())?;
        if self.emit_shortcut(request, method) {
            return Some(Next::Instruction);
        }
        let Some(plan) = self.should_inline(request, method).then(|| Plan::of(self.vm, method).ok()).flatten() else {
            return Some(self.emit_call(request, |cells| quick::direct_call(cells, method, None)));
        };
        if !method.is_static() {
            self.null_check(request.first);
        }
        Some(Next::Paths(self.inline(method, &plan, is_anchored)))
    }

    fn is_char_at(&self, method: MethodRef) -> bool {
        self.vm.known.string.is(method.holder) && method.name == "charAt"
    }

    /// Emits an op that does the common case of `method`, if there is one.
    fn emit_shortcut(&mut self, request: Request, method: MethodRef) -> bool {
        let (op, data) = if let Some(leaf) = leaf::find(method) {
            if !method.is_static() {
                self.null_check(request.first);
            }
            self.leaf(Kind::Leaf, leaf, request.first)
        } else if self.is_char_at(method) {
            let (a, b, known) = (self.slot(request.first), self.slot(request.first + 1), &self.vm.known);
            let y = (known.string_value.get() | known.string_coder.get() << 16) as i32;
            (Op { a, b, y, ..Op::new(Kind::CharAt) }, None)
        } else {
            return false;
        };
        let x = self.out.scopes.len() as i32;
        self.out.scopes.push(Scope { method, caller: None, locks: Default::default(), catches: (0, 0) });
        self.emit_result(Op { x, ..op }, data, self.frame.len() - request.first, request.result);
        true
    }

    fn should_inline(&self, request: Request, method: MethodRef) -> bool {
        let gives_as_expected =
            request.result.is_some() == (method.signature().result().basic_type() != BasicType::Void);
        if !gives_as_expected || self.frame.len() > MAX_SLOTS || method.hints().contains(Hints::DONT_INLINE) {
            return false;
        }
        let size =
            method.body().code().filter(|_| Primitive::of(method).is_none()).map_or(0, |code| code.bytecode.len());
        let (depth, ops) = (self.nesting.len(), self.out.ops.len());
        if size <= TRIVIAL_SIZE || method.hints().contains(Hints::FORCE_INLINE) && !self.is_cold {
            return depth < MAX_FORCED_DEPTH
                && ops < MAX_FORCED_OPS
                && (size > TRIVIAL_SIZE || !self.nesting.contains(&method));
        }
        let is_hot = Code::of(method).is_some_and(|code| code.generation > 0 || code.samples.get() > 1);
        let is_ordinary = |outer: &&MethodRef| !outer.hints().contains(Hints::FORCE_INLINE);
        size <= if is_hot { HOT_SIZE } else { SMALL_SIZE }
            && ops < MAX_OPS
            && request.was_reached
            && !self.is_cold
            && self.nesting.iter().filter(is_ordinary).count() < MAX_DEPTH
            && self.nesting.iter().filter(|&&outer| outer == method).count() <= usize::from(size <= SMALL_SIZE)
    }

    /// The cells of a leaf function on the operands from `first` up.
    fn leaf(&mut self, kind: Kind, leaf: usize, first: usize) -> (Op, Option<Op>) {
        let slots: SmallVec<[Slot; 8]> = (first..self.frame.len()).map(|home| self.slot(home)).collect();
        (Op { y: leaf as i32, ..Op::new(kind) }, Some(leaf::Arguments::cell(&slots)))
    }

    /// Starts the root method with its leaf function. Returns the path on which that declines.
    pub fn emit_root_leaf(&mut self, leaf: usize) -> Edge {
        let ((op, data), (declined, x)) = (self.leaf(Kind::LeafOrJump, leaf, 0), self.new_edge());
        let result = self.result_of(self.root.holder, self.root.signature());
        self.emit_result(Op { x, ..op }, data, self.frame.len(), result);
        self.split();
        declined
    }

    /// Whether the root's class keeps `class` alive, or has no need to.
    pub fn outlives_root(&self, class: ClassRef) -> bool {
        class.owner == OwnerId::PERMANENT || class.owner == self.root.holder.owner
    }

    /// The method that a call selects for instances of `class`, if the call can only succeed.
    fn selection(call: &Call, class: ClassRef) -> Option<MethodRef> {
        let selected = class.is_assignable_to(call.named).then(|| linker::try_select(call.method, class)).flatten();
        let is_visible = classfile::AccessFlags::PUBLIC | classfile::AccessFlags::PRIVATE;
        selected.filter(|method| !call.named.is_interface() || method.flags.intersects(is_visible))
    }

    /// Calls the method that the known class of the receiver selects, if that settles it.
    fn call_by_known_class(&mut self, request: Request, call: &Call) -> Option<Next> {
        let class = self.known_class(request.first).filter(|class| !class.is_interface())?;
        let method = Self::selection(call, class).filter(|it| it.is_final() || self.facts(request.first).is_exact)?;
        self.call_method(request, method, request.body.is_anchored && self.outlives_root(class))
    }

    fn call_selected(&mut self, request: Request, invocation: Invocation) -> Next {
        if let Some(next) = self.call_by_known_class(request, invocation.call) {
            return next;
        }
        let profile = call_profile(request.body.method, self.site.bci);
        let seen: SmallVec<[ClassId; 3]> =
            profile.iter().flat_map(|it| &it.receivers).map(|it| it.get()).filter(|&id| id != ClassId::NONE).collect();
        let is_megamorphic = seen.len() > 2;
        let is_polymorphic = profile.is_some_and(|profile| profile.misses.get() >= inline_cache::MAX_MISSES);
        let mut guesses: SmallVec<[(ClassRef, MethodRef); 2]> = (seen.iter().rev().filter(|_| !is_megamorphic))
            .filter_map(|&id| self.vm.live_class(id))
            .filter_map(|class| Some((class, Self::selection(invocation.call, class)?)))
            .filter(|&(_, method)| self.is_callable(method))
            .collect();
        let is_worth_a_guard = |&(_, method): &(_, MethodRef)| {
            leaf::find(method).is_some() || self.is_char_at(method) || self.should_inline(request, method)
        };
        let cached = guesses.first().copied().filter(|guess| !is_worth_a_guard(guess));
        guesses.retain(|guess| is_worth_a_guard(guess));

        let (mut paths, is_covered) = (Vec::new(), guesses.len() == seen.len());
        for &(class, method) in &guesses {
            let a = self.slot(request.first);
            let other = self.fork(quick::with_class(Op { a, ..Op::new(Kind::IfNotClass) }, Kind::IfNotClass, class), 0);
            *self.learn(request.first) = Facts::exactly(class.id);
            let is_anchored = request.body.is_anchored && self.outlives_root(class);
            match self.call_method(request, method, is_anchored).expect("the method is callable") {
                Next::Paths(returns) => paths.extend(returns),
                _ => paths.push(self.suspend()),
            }
            self.resume(other);
        }
        if is_covered && !guesses.is_empty() {
            self.turn_cold();
        }
        let finish = |cells| match is_megamorphic || is_polymorphic && guesses.is_empty() {
            true => quick::selected_call(cells, invocation),
            false => quick::cached_call(cells, cached),
        };
        self.emit_call(request, finish);
        if guesses.is_empty() {
            return Next::Instruction;
        }
        paths.push(self.suspend());
        Next::Paths(paths)
    }

    /// `invokeBasic` or a `linkTo` method. With a constant handle or member, it is an ordinary call.
    fn call_handle(&mut self, request: Request, dispatch: Dispatch) -> Next {
        let (vm, last) = (self.vm, self.frame[self.operand(0)]);
        let member = match dispatch {
            Dispatch::Basic => self.constant_object(request.first).and_then(|handle| handles::entry_member(vm, handle)),
            _ => self.constant_object(self.operand(0)),
        };
        let method = member.and_then(|member| handles::member_method(vm, member));
        if let Some(method) = method.filter(|&method| linker::polymorphic_dispatch(method).is_none()) {
            // A handle can change its form, which would leave the class of the old one to be unloaded.
            if !self.outlives_root(method.holder) {
                self.anchor(vm.heap.anchored(method.holder.mirror));
            }
            let is_link = matches!(dispatch, Dispatch::LinkTo(_));
            self.pop(usize::from(is_link));
            let selects = matches!(dispatch, Dispatch::LinkTo(InvokeKind::Virtual | InvokeKind::Interface));
            let request = Request { was_reached: true, ..request };
            let next = match selects && !method.is_final() {
                true => self.call_by_known_class(request, &Call { method, named: method.holder, appendix: None }),
                false => self.call_method(request, method, request.body.is_anchored),
            };
            match next {
                Some(next) => return next,
                None if is_link => self.push(last),
                None => {}
            }
        }
        self.emit_call(request, |cells| quick::handle_call(cells, dispatch))
    }
}
