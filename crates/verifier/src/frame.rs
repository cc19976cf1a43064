//! The types of the local variables and operand stack at one point of a method.

use smallvec::SmallVec;

use crate::types::Type;

pub(crate) type Types = SmallVec<[Type; 16]>;

/// A long or double is usable only while its `High` word follows it, so a store need not look at its neighbors.
#[derive(Clone, Default)]
pub(crate) struct Frame {
    /// Those past the end are `Top`.
    pub locals: Types,
    pub stack: Types,
    /// In a constructor, until it has called another.
    pub this_uninitialized: bool,
}

/// A frame that is stored elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct FrameView<'a> {
    pub locals: &'a [Type],
    pub stack: &'a [Type],
    pub this_uninitialized: bool,
}

impl FrameView<'_> {
    pub fn local(&self, slot: usize) -> Type {
        self.locals.get(slot).copied().unwrap_or(Type::Top)
    }

    pub fn len(&self) -> usize {
        self.locals.len() + self.stack.len()
    }
}

impl Frame {
    pub fn view(&self) -> FrameView<'_> {
        FrameView { locals: &self.locals, stack: &self.stack, this_uninitialized: self.this_uninitialized }
    }

    pub fn assign(&mut self, other: FrameView) {
        self.locals.clear();
        self.locals.extend_from_slice(other.locals);
        self.stack.clear();
        self.stack.extend_from_slice(other.stack);
        self.this_uninitialized = other.this_uninitialized;
    }

    pub fn set_local(&mut self, slot: usize, value: Type) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, Type::Top);
        }
        self.locals[slot] = value;
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        self.locals.iter_mut().chain(&mut self.stack)
    }
}
