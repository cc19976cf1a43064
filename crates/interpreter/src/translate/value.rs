//! What the translator knows of each local and operand.
//!
//! Every value has a *home*, the frame slot with its index in [`Translator::frame`], but is put there only when it must
//! be. Until then it is a constant, or an alias of a value that is at home. Invariant: an alias points to a lower slot.

use classfile::{AccessFlags, BasicType, StackOp};
use heap::{Anchor, ClassId, Hold, Ref};
use runtime::ClassRef;
use smallvec::SmallVec;

use super::Translator;
use crate::op::{Kind, Op, Slot};
use crate::quick;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Home,
    Alias(Slot),
    /// As a slot would hold it. Nothing collects during translation, so that may be a reference.
    Constant(u64),
    /// A local that cannot be read.
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Narrow,
    Wide,
    Reference,
}

impl From<classfile::Kind> for Sort {
    fn from(kind: classfile::Kind) -> Self {
        match kind {
            classfile::Kind::Reference => Self::Reference,
            _ if kind.is_wide() => Self::Wide,
            _ => Self::Narrow,
        }
    }
}

impl From<BasicType> for Sort {
    fn from(basic: BasicType) -> Self {
        basic.kind().map_or(Self::Narrow, Self::from)
    }
}

/// What is certain of a value. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// A class of which it is null or an instance, or else [`ClassId::NONE`].
    pub class: ClassId,
    pub is_exact: bool,
    pub is_non_null: bool,
    /// A type narrower than `int` whose range it lies in.
    pub range: Option<BasicType>,
    /// A constant array whose elements never change once they are set.
    pub is_stable: bool,
}

impl Facts {
    pub fn instance_of(class: ClassRef) -> Self {
        let is_exact = class.element().flags.contains(AccessFlags::FINAL);
        Self { class: class.id, is_exact, ..Self::default() }
    }

    pub fn exactly(class: ClassId) -> Self {
        Self { class, is_exact: true, is_non_null: true, ..Self::default() }
    }

    pub fn in_range(basic: BasicType) -> Self {
        Self { range: Some(basic), ..Self::default() }
    }

    /// What holds whichever of the two does.
    pub fn meet(self, other: Self) -> Self {
        let same_class = self.class == other.class;
        Self {
            class: if same_class { self.class } else { ClassId::NONE },
            is_exact: same_class && self.is_exact && other.is_exact,
            is_non_null: self.is_non_null && other.is_non_null,
            range: self.range.filter(|_| self.range == other.range),
            is_stable: self.is_stable && other.is_stable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub location: Location,
    pub sort: Sort,
    /// Those of an alias are kept with the value that it stands for.
    pub facts: Facts,
}

impl Value {
    pub const DEAD: Self = Self {
        location: Location::Dead,
        sort: Sort::Narrow,
        facts: Facts { class: ClassId::NONE, is_exact: false, is_non_null: false, range: None, is_stable: false },
    };

    pub fn at_home(sort: impl Into<Sort>) -> Self {
        Self { location: Location::Home, sort: sort.into(), ..Self::DEAD }
    }

    pub fn constant(sort: impl Into<Sort>, bits: u64) -> Self {
        let sort = sort.into();
        let range = (sort == Sort::Narrow && bits <= 1).then_some(BasicType::Boolean);
        Self { location: Location::Constant(bits), sort, facts: Facts { range, ..Facts::default() } }
    }

    pub fn int(value: i32) -> Self {
        Self::constant(Sort::Narrow, u64::from(value as u32))
    }

    pub fn with(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    #[inline]
    pub fn is_root(&self) -> bool {
        matches!(self.location, Location::Home) & (self.sort == Sort::Reference)
    }
}

impl Translator<'_> {
    /// The home of the operand `depth` places below the top.
    pub fn operand(&self, depth: usize) -> usize {
        self.frame.len() - 1 - depth
    }

    pub fn push(&mut self, value: Value) {
        self.frame.push(value);
        self.frame_slots = self.frame_slots.max(self.frame.len());
    }

    pub fn pop(&mut self, count: usize) {
        self.frame.truncate(self.frame.len() - count);
    }

    /// Replaces the top `count` operands.
    pub fn replace(&mut self, count: usize, value: Value) {
        self.pop(count);
        self.push(value);
    }

    pub fn object(&self, object: Ref) -> Value {
        let facts = object.non_null().map_or_else(Facts::default, |it| Facts::exactly(self.vm.heap.class_of(it)));
        Value::constant(Sort::Reference, object.0.into()).with(facts)
    }

    /// A value that stands for the one whose home is `home`, and can be put in any higher slot.
    pub fn copy_of(&self, home: usize) -> Value {
        let value = self.frame[home];
        if value.location == Location::Home {
            Value { location: Location::Alias(Slot::at(home)), ..value }
        } else {
            value
        }
    }

    /// The home of the value that the one at `home` stands for.
    pub fn origin(&self, home: usize) -> usize {
        if let Location::Alias(slot) = self.frame[home].location { slot.index() } else { home }
    }

    pub fn facts(&self, home: usize) -> Facts {
        self.frame[self.origin(home)].facts
    }

    pub fn learn(&mut self, home: usize) -> &mut Facts {
        let origin = self.origin(home);
        &mut self.frame[origin].facts
    }

    pub fn constant(&self, home: usize) -> Option<u64> {
        if let Location::Constant(bits) = self.frame[home].location { Some(bits) } else { None }
    }

    /// The object at `home`, if it is a constant and not null.
    pub fn constant_object(&self, home: usize) -> Option<Ref> {
        Ref(self.constant(home)? as u32).non_null()
    }

    /// A slot from which an op can read the value at `home`.
    pub fn slot(&mut self, home: usize) -> Slot {
        if self.constant(home).is_some() {
            self.bring_home(home);
        }
        Slot::at(self.origin(home))
    }

    pub fn bring_home(&mut self, home: usize) {
        if matches!(self.frame[home].location, Location::Alias(_) | Location::Constant(_)) {
            self.write(home, home);
        }
    }

    /// Emits the op that puts the value at `from` into the slot `to`, of which there must be no alias.
    pub fn write(&mut self, to: usize, from: usize) {
        let (value, facts, d) = (self.frame[from], self.facts(from), Slot::at(to));
        let op = match value.location {
            Location::Constant(bits) if value.sort == Sort::Reference && bits != 0 => {
                quick::anchored(Op::new(Kind::Anchored), self.anchor(Ref(bits as u32)))
            }
            Location::Constant(bits) => Op::new(Kind::Constant).with_constant(bits),
            _ => Op { a: Slot::at(self.origin(from)), ..Op::new(Kind::Move) },
        };
        self.emit(Op { d, ..op });
        self.frame[to] = Value { location: Location::Home, facts, ..value };
    }

    /// Keeps `object` alive for as long as this code is.
    pub fn anchor(&mut self, object: Ref) -> Anchor {
        let (heap, hold) = (&self.vm.heap, Hold::By(self.root.holder.owner));
        *self.anchors.entry(object).or_insert_with(|| heap.anchor(object, hold))
    }

    /// Brings home the aliases of `slot`, which is about to change.
    pub fn evict(&mut self, slot: usize) {
        for home in slot + 1..self.frame.len() {
            if self.frame[home].location == Location::Alias(Slot::at(slot)) {
                self.bring_home(home);
            }
        }
    }

    /// Like [`Self::write`] into a lower slot. But if the last op has just made the value, in a slot from `scratch` up,
    /// that op writes to `to` instead.
    pub fn transfer(&mut self, to: usize, from: usize, scratch: usize) {
        let origin = self.origin(from);
        if origin < scratch || self.frame[origin].location != Location::Home || !self.redirect(origin, to) {
            return self.write(to, from);
        }
        self.frame[to] = Value { sort: self.frame[from].sort, ..self.frame[origin] };
        let (old, new) = (Location::Alias(Slot::at(origin)), Location::Alias(Slot::at(to)));
        self.frame[origin].location = new;
        self.frame[origin..].iter_mut().filter(|value| value.location == old).for_each(|value| value.location = new);
    }

    /// Runs a `pop`, `dup` or `swap` instruction, which counts in words where the frame counts in values.
    pub fn shuffle(&mut self, operation: StackOp) {
        let shuffle = operation.shuffle();
        // The home of the value that starts at each of the words taken, the deepest first.
        let mut starts = SmallVec::<[Option<usize>; 4]>::new();
        let mut first = self.frame.len();
        while starts.len() < shuffle.takes {
            first -= 1;
            starts.extend((self.frame[first].sort == Sort::Wide).then_some(None));
            starts.push(Some(first));
        }
        starts.reverse();
        let homes = shuffle.gives.iter().filter_map(|&word| starts[usize::from(word)]);
        let mut values: SmallVec<[Value; 6]> = homes.map(|home| self.copy_of(home).with(self.facts(home))).collect();
        self.frame.truncate(first);

        // Each value that lay in the slots just freed goes to the first of its new homes, and its copies alias that.
        let mut spare = first + values.len();
        let redirect_all = |values: &mut [Value], from: Slot, to: Slot| {
            let aliases = values.iter_mut().filter(|value| value.location == Location::Alias(from));
            aliases.for_each(|value| value.location = Location::Alias(to));
        };
        let mut is_placed = [false; 6];
        for index in 0..values.len() {
            let (mut value, home) = (values[index], Slot::at(first + index));
            if let Location::Alias(source) = value.location
                && source.index() >= first
                && !is_placed[index]
            {
                let later = index + 1..values.len();
                let copies: SmallVec<[_; 6]> = later
                    .clone()
                    .filter(|&other| !is_placed[other] && values[other].location == value.location)
                    .collect();
                if source != home {
                    if values[later.clone()].iter().any(|other| other.location == Location::Alias(home)) {
                        self.emit(Op { d: Slot::at(spare), a: home, ..Op::new(Kind::Move) });
                        redirect_all(&mut values[later], home, Slot::at(spare));
                        spare += 1;
                        self.frame_slots = self.frame_slots.max(spare);
                    }
                    if !self.redirect(source.index(), home.index()) {
                        self.emit(Op { d: home, a: source, ..Op::new(Kind::Move) });
                    }
                }
                for copy in copies {
                    (values[copy].location, is_placed[copy]) = (Location::Alias(home), true);
                }
                value.location = Location::Home;
            }
            self.push(value);
        }
    }
}
