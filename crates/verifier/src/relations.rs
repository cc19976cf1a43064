//! How types relate: assignment, merging and protected access. Only this file makes the verifier load classes.

use classfile::{AccessFlags, MemberKind, MemberRef};
use smallvec::{SmallVec, smallvec};

use crate::Hierarchy;
use crate::context::{Algorithm, Context};
use crate::error::Checked;
use crate::types::{Element, Type};

/// An array of primitives is, to everything but itself, an `Object` with one dimension less.
fn promoted(dimensions: u8, element: Element) -> (u8, Element) {
    if element.is_primitive() { (dimensions - 1, Element::OBJECT) } else { (dimensions, element) }
}

impl<H: Hierarchy> Context<'_, H> {
    /// A class and its superclasses, nearest first.
    fn lineage(&self, class: H::Class) -> impl Iterator<Item = H::Class> {
        std::iter::successors(Some(class), |&class| self.hierarchy.superclass(class))
    }

    fn is_interface(&self, class: H::Class) -> bool {
        self.hierarchy.file(class).flags().is_interface()
    }

    #[inline]
    pub fn is_assignable(&mut self, from: Type, to: Type) -> Checked<bool, H> {
        match (from, to) {
            _ if from == to => Ok(true),
            (_, Type::Top) | (Type::Null, Type::Reference(..)) | (Type::Reference(..), Type::OBJECT) => Ok(true),
            (Type::Reference(from_dimensions, from), Type::Reference(dimensions, to)) => {
                self.is_reference_assignable(promoted(from_dimensions, from), (dimensions, to), from.is_primitive())
            }
            _ => Ok(false),
        }
    }

    /// `isJavaAssignable` of JVMS 4.10.1.2, for different types. Any class is assignable to any interface.
    fn is_reference_assignable(
        &mut self,
        (from_dimensions, from): (u8, Element),
        (dimensions, to): (u8, Element),
        was_promoted: bool,
    ) -> Checked<bool, H> {
        if to.is_primitive() || from_dimensions < dimensions {
            return Ok(false);
        }
        if to == Element::OBJECT {
            return Ok(true);
        }
        let checking = self.algorithm == Algorithm::Checking;
        // HotSpot's inference takes an array of primitives for an `Object` here too.
        if from_dimensions > dimensions || was_promoted && checking {
            if checking {
                self.load(to)?;
            }
            return Ok(to.is_array_interface());
        }
        let target = self.load(to)?;
        if self.is_interface(target) {
            return Ok(true);
        }
        Ok((checking || from != Element::OBJECT) && self.is_subclass(from, target)?)
    }

    fn is_subclass(&mut self, element: Element, ancestor: H::Class) -> Checked<bool, H> {
        let class = self.load(element)?;
        Ok(self.lineage(class).any(|class| class == ancestor))
    }

    /// The type that covers both a known type and a new one where paths join (JVMS 4.10.2.2).
    pub fn merge(&mut self, known: Type, new: Type) -> Checked<Type, H> {
        let (known, new) = match (known, new) {
            _ if known == new => return Ok(known),
            (Type::Null, other @ Type::Reference(..)) | (other @ Type::Reference(..), Type::Null) => return Ok(other),
            (Type::Reference(a, b), Type::Reference(c, d)) => (promoted(a, b), promoted(c, d)),
            _ => return Ok(Type::Top),
        };
        if known.0 == new.0 {
            return Ok(Type::Reference(known.0, self.common_superclass(known.1, new.1)?));
        }
        let (dimensions, element) = if known.0 < new.0 { known } else { new };
        Ok(Type::Reference(dimensions, if element.is_array_interface() { element } else { Element::OBJECT }))
    }

    fn common_superclass(&mut self, known: Element, new: Element) -> Checked<Element, H> {
        if known == new {
            return Ok(known);
        }
        if known == Element::OBJECT || new == Element::OBJECT {
            return Ok(Element::OBJECT);
        }
        let mut lineages: [SmallVec<[H::Class; 8]>; 2] = Default::default();
        for (element, lineage) in [known, new].into_iter().zip(&mut lineages) {
            let class = self.load(element)?;
            if self.is_interface(class) {
                return Ok(Element::OBJECT);
            }
            lineage.extend(self.lineage(class));
        }
        let [first, second] = &lineages;
        self.spend(first.len() + second.len())?;
        let shared = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a == b).last();
        Ok(match shared.map(|(&class, _)| class) {
            Some(class) if class == first[0] => known,
            Some(class) if class == second[0] => new,
            Some(class) if self.hierarchy.superclass(class).is_some() => self.element_of(class)?,
            _ => Element::OBJECT,
        })
    }

    /// The proper superclass of the current class that an element means, if any. Only a likely one is loaded.
    pub fn as_superclass(&mut self, element: Element) -> Checked<Option<H::Class>, H> {
        let (name, current) = (self.name(element), self.hierarchy.current());
        if !self.lineage(current).skip(1).any(|class| self.hierarchy.file(class).name() == name) {
            return Ok(None);
        }
        let class = self.load(element)?;
        Ok(self.lineage(current).skip(1).find(|&ancestor| ancestor == class))
    }

    /// HotSpot's inference loads every name that it meets which is also that of an indirect superclass.
    pub fn load_namesakes_of_superclasses(&mut self) -> Checked<(), H> {
        let indirect = self.lineage(self.hierarchy.current()).skip(2);
        let namesakes: SmallVec<[Element; 4]> = indirect.filter_map(|class| self.namesake(class)).collect();
        namesakes.into_iter().try_for_each(|element| self.load(element).map(drop))
    }

    /// Whether a protected member of a superclass in another package may be used on `receiver` (JVMS 4.10.1.8).
    pub fn passes_protected_check(&mut self, member: MemberRef, receiver: Type) -> Checked<bool, H> {
        let Type::Reference(0, owner) = self.class_type(member.class) else { return Ok(true) };
        if receiver == self.this() {
            return Ok(true);
        }
        let Some(class) = self.as_superclass(owner)? else { return Ok(true) };
        let restricted = self
            .find_member(class, member)?
            .is_some_and(|(holder, flags)| flags.is_protected() && !self.hierarchy.in_current_package(holder));
        if !restricted {
            return Ok(true);
        }
        // Arrays make `clone` public. And an `Object` is not taken for the current class just as it is an interface.
        let clones_array = receiver.is_array() && owner == Element::OBJECT && member.name == "clone";
        Ok(clones_array || receiver != Type::OBJECT && self.is_assignable(receiver, self.this())?)
    }

    /// The class that declares a member, and the member's flags, in the order of JVMS 5.4.3.2 and 5.4.3.3.
    fn find_member(&mut self, class: H::Class, wanted: MemberRef) -> Checked<Option<(H::Class, AccessFlags)>, H> {
        let is_field = wanted.kind == MemberKind::Field;
        let mut pending: SmallVec<[H::Class; 8]> = smallvec![class];
        let mut seen = SmallVec::<[H::Class; 8]>::new();
        while let Some(class) = pending.pop() {
            if seen.contains(&class) {
                continue;
            }
            seen.push(class);
            let file = self.hierarchy.file(class);
            let mut members = if is_field { file.fields() } else { file.methods() };
            let work = members.len() + seen.len();
            let found = members.find(|member| member.name == wanted.name && member.descriptor == wanted.descriptor);
            let flags = found.map(|member| member.flags);
            self.spend(work)?;
            if let Some(flags) = flags {
                return Ok(Some((class, flags)));
            }
            if !self.is_interface(class) {
                pending.extend(self.hierarchy.superclass(class));
            }
            if is_field {
                pending.extend(self.hierarchy.interfaces(class));
            }
        }
        Ok(None)
    }
}
