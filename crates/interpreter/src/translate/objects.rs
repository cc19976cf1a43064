//! The instructions for fields, arrays, allocation and type tests.

use classfile::{BasicType, CpIndex, FieldType};
use heap::ClassId;
use linker::FieldAccess;
use runtime::pool::Resolved;
use runtime::{ClassRef, FieldRef};

use super::Translator;
use super::body::Body;
use super::value::{Facts, Sort, Value};
use crate::op::{Key, Kind, Op, Place, Slot};
use crate::quick;

const RESOLVE: Op = Op::new(Kind::Resolve);

/// The field of an instruction, if using it needs neither resolution nor initialization.
fn ready_field(body: &Body, index: CpIndex, access: FieldAccess) -> Option<FieldRef> {
    linker::resolved_field(body.method.body(), access, index).filter(|it| !it.is_static() || it.holder.is_initialized())
}

impl Translator<'_> {
    pub fn resolved_class(body: &Body, index: CpIndex) -> Option<ClassRef> {
        if let Resolved::Class(class) = body.class().resolved(index) { Some(class) } else { None }
    }

    /// The slot of an operand that the op about to be emitted checks for null.
    fn checked_object(&mut self, home: usize) -> Slot {
        let slot = self.slot(home);
        self.learn(home).is_non_null = true;
        slot
    }

    pub fn null_check(&mut self, home: usize) {
        if !self.facts(home).is_non_null {
            let a = self.checked_object(home);
            self.emit(Op { a, ..Op::new(Kind::NullCheck) });
        }
    }

    pub fn get_field(&mut self, body: &Body, index: CpIndex, is_static: bool) {
        let (field, count) =
            (ready_field(body, index, FieldAccess { is_static, is_write: false }), usize::from(!is_static));
        let object = if is_static { None } else { self.constant_object(self.operand(0)) };
        if let Some(value) = field.and_then(|field| self.constant_field(body, field, object)) {
            return self.replace(count, value);
        }
        let declared =
            FieldType::new(field.map_or_else(|| body.pool().member_ref(index).descriptor, |it| it.descriptor));
        let result = match declared.basic_type() {
            BasicType::Reference => self.declared(body.class(), declared),
            basic => Self::loaded(basic),
        };
        let op = if is_static { RESOLVE } else { Op { a: self.checked_object(self.operand(0)), ..RESOLVE } };
        self.emit_result(field.map_or(op, |field| quick::field(op, field, false)), None, count, Some(result));
    }

    pub fn put_field(&mut self, body: &Body, index: CpIndex, is_static: bool) {
        let field = ready_field(body, index, FieldAccess { is_static, is_write: true });
        let op = if is_static { RESOLVE } else { Op { a: self.checked_object(self.operand(1)), ..RESOLVE } };
        let op = Op { d: self.slot(self.operand(0)), ..op };
        self.emit_effect(field.map_or(op, |field| quick::field(op, field, true)), if is_static { 1 } else { 2 });
    }

    /// An op for `array[index]`, which absorbs the addition of a constant to the index.
    fn element_op(&mut self, key: Key, array: usize) -> Op {
        let sum = self.retract(array + 1, |op| op.kind() == Kind::IAddK);
        let (b, x) = sum.map_or_else(|| (self.slot(array + 1), 0), |sum| (sum.a, sum.x));
        Op { a: self.checked_object(array), b, x, ..Op::new(key.kind()) }
    }

    pub fn load_element(&mut self, element: BasicType) {
        let array = self.operand(1);
        if let Some(value) = self.constant_element(array, array + 1, element) {
            return self.replace(2, value);
        }
        let op = self.element_op(Key::Load(Place::Element, element), array);
        self.emit_result(op, None, 2, Some(Self::loaded(element)));
    }

    pub fn store_element(&mut self, element: BasicType) {
        let op = self.element_op(Key::Store(Place::Element, element), self.operand(2));
        let d = self.slot(self.operand(0));
        self.emit_effect(Op { d, ..op }, 3);
    }

    pub fn array_length(&mut self) {
        if let Some(array) = self.constant_object(self.operand(0)) {
            return self.replace(1, Value::int(self.vm.heap.length(array) as i32));
        }
        let a = self.checked_object(self.operand(0));
        self.emit_result(Op { a, ..Op::new(Kind::Length) }, None, 1, Some(Value::at_home(Sort::Narrow)));
    }

    fn new_object(class: Option<ClassRef>) -> Option<Value> {
        let facts = class.map_or(Facts { is_non_null: true, ..Facts::default() }, |class| Facts::exactly(class.id));
        Some(Value::at_home(Sort::Reference).with(facts))
    }

    /// The quick op that makes an instance of `class`, if there is nothing to check or do first.
    pub fn quick_new(&self, class: ClassRef) -> Option<Op> {
        let is_ready = class.is_initialized() && quick::is_concrete(class) && !self.vm.known.class.is(class);
        quick::new_instance(RESOLVE, class).filter(|_| is_ready)
    }

    pub fn new_instance(&mut self, body: &Body, index: CpIndex) {
        let class = Self::resolved_class(body, index);
        let op = class.and_then(|class| self.quick_new(class)).unwrap_or(RESOLVE);
        self.emit_result(op, None, 0, Self::new_object(class));
    }

    pub fn new_array(&mut self, class: Option<ClassRef>) {
        let op = Op { a: self.slot(self.operand(0)), ..RESOLVE };
        self.emit_result(class.map_or(op, |class| quick::new_array(op, class)), None, 1, Self::new_object(class));
    }

    pub fn new_nested_arrays(&mut self, dimensions: usize) {
        let first = self.operand(dimensions - 1);
        (first..self.frame.len()).for_each(|home| self.bring_home(home));
        self.emit_result(Op { a: Slot::at(first), ..RESOLVE }, None, dimensions, Self::new_object(None));
    }

    /// The class of which the value at `home` is known to be null or an instance.
    pub fn known_class(&self, home: usize) -> Option<ClassRef> {
        Some(self.facts(home).class).filter(|&id| id != ClassId::NONE).map(|id| self.vm.class(id))
    }

    /// Whether the top operand is an instance of `class`, if that is known.
    pub fn is_instance(&self, class: ClassRef) -> Option<bool> {
        let (top, facts) = (self.operand(0), self.facts(self.operand(0)));
        if self.constant(top) == Some(0) {
            return Some(false);
        }
        match self.known_class(top)?.is_assignable_to(class) {
            true => facts.is_non_null.then_some(true),
            false => facts.is_exact.then_some(false),
        }
    }

    pub fn check_cast(&mut self, class: Option<ClassRef>) {
        let top = self.operand(0);
        let passes = |class| self.known_class(top).is_some_and(|known| known.is_assignable_to(class));
        if self.constant(top) == Some(0) || class.is_some_and(passes) {
            return;
        }
        let op = Op { a: self.slot(top), ..RESOLVE };
        self.emit(class.map_or(op, |class| quick::with_class(op, Kind::CheckCast, class)));
        if let Some(class) = class {
            let facts = self.learn(top);
            *facts = Facts { is_non_null: facts.is_non_null, ..Facts::instance_of(class) };
        }
    }

    pub fn instance_of(&mut self, class: Option<ClassRef>) {
        if let Some(outcome) = class.and_then(|class| self.is_instance(class)) {
            return self.replace(1, Value::int(outcome.into()));
        }
        let op = Op { a: self.slot(self.operand(0)), ..RESOLVE };
        let op = class.map_or(op, |class| quick::with_class(op, Kind::InstanceOf, class));
        self.emit_result(op, None, 1, Some(Self::loaded(BasicType::Boolean)));
    }
}
