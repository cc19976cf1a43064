//! Constants: from the pool, and from fields and arrays that can no longer change.

use classfile::{BasicType, Constant, CpIndex, FieldType, MethodDescriptor};
use heap::{Anchor, Ref};
use runtime::class::Traits;
use runtime::member::Hints;
use runtime::pool::Resolved;
use runtime::value::load_slot;
use runtime::{ClassRef, FieldRef, LoaderId};

use super::Translator;
use super::body::Body;
use super::value::{Facts, Sort, Value};
use crate::op::{Kind, Op};
use crate::quick;

impl Translator<'_> {
    pub fn load_constant(&mut self, body: &Body, index: CpIndex) {
        let sort = match body.pool().get(index) {
            Some(Constant::Integer(value)) => return self.push(Value::int(value)),
            Some(Constant::Float(value)) => return self.push(Value::constant(Sort::Narrow, value.to_bits().into())),
            Some(Constant::Long(value)) => return self.push(Value::constant(Sort::Wide, value as u64)),
            Some(Constant::Double(value)) => return self.push(Value::constant(Sort::Wide, value.to_bits())),
            Some(Constant::Dynamic { .. }) => FieldType::new(body.pool().name_and_type_of(index).1).basic_type().into(),
            _ => Sort::Reference,
        };
        match body.class().resolved(index) {
            Resolved::Primitive(bits) => self.push(Value::constant(sort, bits)),
            Resolved::Class(class) => self.push_anchored(body, class.mirror),
            Resolved::Object(anchor) => self.push_anchored(body, anchor),
            _ => self.emit_result(Op::new(Kind::Resolve), None, 0, Some(Value::at_home(sort))),
        }
    }

    /// Whether an object that `body` can reach for good may become a constant of this code.
    pub fn folds_objects(&self, body: &Body) -> bool {
        self.optimizes && body.is_anchored
    }

    /// Pushes what an anchor holds for good.
    pub fn push_anchored(&mut self, body: &Body, anchor: Anchor) {
        let object = self.vm.heap.anchored(anchor);
        if self.folds_objects(body) {
            self.anchors.insert(object, anchor);
            self.push(self.object(object));
        } else {
            self.emit_anchored(anchor, self.object(object).facts);
        }
    }

    pub fn emit_anchored(&mut self, anchor: Anchor, facts: Facts) {
        let value = Value::at_home(Sort::Reference).with(facts);
        self.emit_result(quick::anchored(Op::new(Kind::Anchored), anchor), None, 0, Some(value));
    }

    /// The value of a field that will never change. `object` is the instance, if that is a constant.
    pub fn constant_field(&self, body: &Body, field: FieldRef, object: Option<Ref>) -> Option<Value> {
        let holder = field.holder;
        let is_reference = field.basic_type == BasicType::Reference;
        if !self.optimizes || is_reference && !self.folds_objects(body) {
            return None;
        }
        let object = if field.is_static() { self.vm.heap.anchored(holder.mirror) } else { object? };
        let is_stable = field.hints().contains(Hints::STABLE);
        let value = self.read(object, field.offset as usize, field.basic_type, is_stable);
        if field.is_final() && keeps_its_final_value(field) {
            Some(value)
        } else {
            value.if_set().filter(|_| is_stable)
        }
    }

    /// An element of a constant array that will never change.
    pub fn constant_element(&self, array: usize, index: usize, element: BasicType) -> Option<Value> {
        let (object, index) = (self.constant_object(array)?, self.constant(index)? as u32 as usize);
        if !self.facts(array).is_stable || index >= self.vm.heap.length(object) {
            return None;
        }
        self.read(object, heap::layout::ELEMENTS + index * element.size_in_bytes(), element, true).if_set()
    }

    fn read(&self, object: Ref, offset: usize, basic: BasicType, is_stable: bool) -> Value {
        let bits = load_slot(&self.vm.heap, object, offset, basic);
        if basic != BasicType::Reference {
            return Value::constant(basic, bits);
        }
        let value = self.object(Ref(bits as u32));
        // `@Stable` reaches as many dimensions as the field declares, and an `Object[]` may hold ordinary arrays.
        let is_nested_by_chance = self.vm.known.object_array.is(self.vm.class_of(object));
        value.with(Facts { is_stable: is_stable && !is_nested_by_chance, ..value.facts })
    }

    /// A value of a type that a descriptor in `class` gives. The verifier does not enforce interface types.
    pub fn declared(&self, class: ClassRef, declared: FieldType) -> Value {
        let name = declared.class_name().filter(|_| self.optimizes && declared.dimensions() == 0);
        match name.and_then(|name| loader::find_loaded(self.vm, class.loader, name)).filter(|it| !it.is_interface()) {
            Some(class) => Value::at_home(Sort::Reference).with(Facts::instance_of(class)),
            None => Value::at_home(declared.basic_type()),
        }
    }

    /// What a call with this descriptor gives. Results, unlike arguments, are always narrowed to their type.
    pub fn result_of(&self, class: ClassRef, descriptor: MethodDescriptor) -> Option<Value> {
        match descriptor.result().basic_type() {
            BasicType::Void => None,
            BasicType::Reference => Some(self.declared(class, descriptor.result())),
            basic => Some(Self::loaded(basic)),
        }
    }
}

impl Value {
    fn if_set(self) -> Option<Self> {
        Some(self).filter(|value| value.location != super::value::Location::Constant(0))
    }
}

/// Whether nothing but `Unsafe` can change a final field. Reflection may set most instance fields, and in class files
/// before version 53 any method of the holder may assign a static one.
fn keeps_its_final_value(field: FieldRef) -> bool {
    let holder = field.holder;
    let is_boot = holder.loader == LoaderId::BOOT;
    if field.is_static() {
        let is_standard_stream = is_boot && holder.name == "java/lang/System";
        let is_modern = holder.file().is_some_and(|file| file.major() >= 53);
        return !is_standard_stream && (is_modern || holder.has(Traits::TRUSTED) || !is_assigned_late(field));
    }
    let package = holder.name.package();
    let is_trusted_package = package == "java/lang/invoke" || package == "sun/invoke" || package == "java/lang";
    holder.has(Traits::HIDDEN | Traits::RECORD)
        || is_boot && is_trusted_package && holder.name != "java/lang/invoke/CallSite"
}

/// Whether a method other than the initializer has a `putstatic` that might name `field`.
fn is_assigned_late(field: FieldRef) -> bool {
    let pool = field.holder.file().expect("a class with fields has a file").pool();
    let methods = field.holder.methods().iter().filter(|method| method.name != "<clinit>");
    let mut instructions = methods.filter_map(|method| method.code()).flat_map(|code| code.instructions().flatten());
    instructions.any(
        |(_, it)| matches!(it, classfile::Instruction::PutStatic(index) if pool.member_ref(index).name == field.name),
    )
}
