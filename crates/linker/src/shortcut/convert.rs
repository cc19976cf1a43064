//! The conversions between the types of a functional interface and those of its implementation, as the documentation
//! of `LambdaMetafactory` gives them.

use classfile::{BasicType, InvokeKind, opcode};
use runtime::{ClassRef, LoaderId};

use super::assembler::{Assembler, OBJECT};
use crate::constant::box_name;

const NUMBER: &str = "java/lang/Number";

/// The primitive type that instances of `class` box.
fn unboxed(class: ClassRef) -> Option<BasicType> {
    BasicType::PRIMITIVES.into_iter().find(|&basic| class.name == box_name(basic) && class.loader == LoaderId::BOOT)
}

fn is_number(basic: BasicType) -> bool {
    !matches!(basic, BasicType::Boolean | BasicType::Char)
}

/// Whether `from` is `to`, or has a widening primitive conversion to it (JLS 5.1.2).
fn widens(from: BasicType, to: BasicType) -> bool {
    from == to
        || match from {
            BasicType::Boolean => false,
            BasicType::Char => to >= BasicType::Int,
            _ => from < to && to != BasicType::Char,
        }
}

/// Whether a value of type `from` can serve as a `to`, or with `may_cast`, could after a cast. Neither is `void`.
pub(super) fn is_adaptable(from: ClassRef, to: ClassRef, may_cast: bool) -> bool {
    match (from.basic_type(), to.basic_type()) {
        (BasicType::Reference, BasicType::Reference) => may_cast || from.is_assignable_to(to),
        (BasicType::Reference, to) => unboxed(from).map_or(may_cast, |from| widens(from, to)),
        // A box has more supertypes than these, but javac does not rely on them here.
        (from, BasicType::Reference) => {
            unboxed(to) == Some(from) || to.name == OBJECT || to.name == NUMBER && is_number(from)
        }
        (from, to) => widens(from, to),
    }
}

impl Assembler<'_> {
    /// Converts the value on the stack to the type `to`. If it is a reference, it is first checked to be a `checked`.
    pub(super) fn adapt(&mut self, from: ClassRef, checked: ClassRef, to: ClassRef) {
        let checked = if checked.is_primitive() { from } else { checked };
        match (from.basic_type(), to.basic_type()) {
            (BasicType::Void, _) | (_, BasicType::Void) => {}
            (BasicType::Reference, target) => {
                self.cast(from, checked);
                if target == BasicType::Reference { self.cast(checked, to) } else { self.unbox(checked, target) }
            }
            (basic, BasicType::Reference) => {
                let boxed = unboxed(to).unwrap_or(basic);
                self.widen(basic, boxed);
                self.make_box(boxed);
            }
            (from, to) => self.widen(from, to),
        }
    }

    fn cast(&mut self, from: ClassRef, to: ClassRef) {
        if !from.is_assignable_to(to) {
            self.with_class(opcode::CHECKCAST, to.name);
        }
    }

    fn widen(&mut self, from: BasicType, to: BasicType) {
        if let (Some(from), Some(to)) = (from.kind(), to.kind()) {
            self.convert(from, to);
        }
    }

    /// Boxes the value on the stack, unless it is a reference.
    pub(super) fn make_box(&mut self, basic: BasicType) {
        if basic != BasicType::Reference {
            self.call(InvokeKind::Static, box_name(basic), "valueOf", crate::constant::value_of_descriptor(basic));
        }
    }

    fn unbox(&mut self, from: ClassRef, to: BasicType) {
        let (class, value) = match unboxed(from) {
            Some(basic) => (box_name(basic), basic),
            None => {
                let class = if is_number(to) { NUMBER } else { box_name(to) };
                self.with_class(opcode::CHECKCAST, class);
                (class, to)
            }
        };
        self.call(
            InvokeKind::Virtual,
            class,
            format!("{}Value", value.java_name()),
            [b'(', b')', value.descriptor_byte()],
        );
        self.widen(value, to);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_the_nineteen_widening_conversions_of_the_language() {
        let targets = |from: BasicType| -> String {
            let wider = BasicType::PRIMITIVES.into_iter().filter(|&to| to != from && widens(from, to));
            wider.map(|to| char::from(to.descriptor_byte())).collect()
        };
        assert_eq!(BasicType::PRIMITIVES.map(targets), ["", "SIJFD", "IJFD", "IJFD", "JFD", "FD", "D", ""]);
    }
}
