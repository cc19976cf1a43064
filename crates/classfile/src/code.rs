//! The `Code` attribute and its debugging tables (JVMS 4.7.3, 4.7.12, 4.7.13).

use crate::reader::{Reader, counted_rows, rows};
use crate::{Attributes, ConstantPool, CpIndex, Instructions, Name};

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecode: &'a [u8],
    handlers: &'a [u8],
    pub attributes: Attributes<'a>,
}

/// Exceptions thrown in `start..end` go to `handler`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExceptionHandler {
    pub start: u16,
    pub end: u16,
    pub handler: u16,
    /// `None` catches everything.
    pub catch_type: Option<CpIndex>,
}

#[derive(Clone, Copy, Debug)]
pub struct LocalVariable<'a> {
    pub start: u16,
    pub length: u16,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    pub slot: u16,
}

impl<'a> Code<'a> {
    #[inline]
    pub(crate) fn read(pool: ConstantPool<'a>, reader: &mut Reader<'a>) -> Option<Self> {
        Some(Self {
            max_stack: reader.u16()?,
            max_locals: reader.u16()?,
            bytecode: reader.sized()?,
            handlers: reader.table(8)?,
            attributes: Attributes::read(pool, reader)?,
        })
    }

    pub fn instructions(&self) -> Instructions<'a> {
        Instructions::new(self.bytecode)
    }

    /// The exception table, in the order in which it is searched.
    #[inline]
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = ExceptionHandler> + Clone + use<'a> {
        rows(self.handlers).map(|[start, end, handler, catch_type]| ExceptionHandler {
            start,
            end,
            handler,
            catch_type: CpIndex(catch_type).nonzero(),
        })
    }

    /// The rows of all the attributes of one name.
    fn table<const N: usize>(&self, name: &'static str) -> impl Iterator<Item = [u16; N]> + use<'a, N> {
        self.attributes.iter().filter(move |found| found.name == name).flat_map(|found| counted_rows(found.data))
    }

    /// The source line of the instruction at `bci`.
    pub fn line_number(&self, bci: usize) -> Option<u16> {
        // As in HotSpot, the first exact entry wins, and otherwise the last of the nearest ones.
        let lines = || self.table("LineNumberTable");
        let exact = lines().find(|&[start, _]| usize::from(start) == bci);
        let nearest = || lines().filter(|&[start, _]| usize::from(start) < bci).max_by_key(|&[start, _]| start);
        exact.or_else(nearest).map(|[_, line]| line)
    }

    pub fn local_variables(&self) -> impl Iterator<Item = LocalVariable<'a>> + use<'a> {
        let pool = self.attributes.pool;
        self.table("LocalVariableTable").map(move |[start, length, name, descriptor, slot]| LocalVariable {
            start,
            length,
            name: pool.utf8(CpIndex(name)),
            descriptor: pool.utf8(CpIndex(descriptor)),
            slot,
        })
    }

    /// The name of the variable in `slot` at `bci`. As in HotSpot's messages, the end of a scope counts as inside it.
    pub fn local_variable_name(&self, slot: u16, bci: usize) -> Option<Name<'a>> {
        let covers = |v: &LocalVariable| bci.checked_sub(v.start.into()).is_some_and(|into| into <= v.length.into());
        self.local_variables().find(|variable| variable.slot == slot && covers(variable)).map(|variable| variable.name)
    }
}
