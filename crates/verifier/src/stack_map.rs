//! The `StackMapTable` attribute (JVMS 4.7.4).

use std::ops::Range;

use classfile::{Bci, Constant, CpIndex, Reader, opcode};

use crate::Hierarchy;
use crate::error::{Checked, Stop};
use crate::frame::FrameView;
use crate::method::{Method, STORAGE_LIMIT};
use crate::types::Type;

/// The declared frames of a method, in the order of their offsets. Frames share their locals where they can.
#[derive(Default)]
pub(crate) struct StackMap {
    entries: Vec<Entry>,
    locals: Vec<Type>,
    stacks: Vec<Type>,
}

#[derive(Clone)]
struct Entry {
    bci: Bci,
    locals: Range<usize>,
    stack: Range<usize>,
    this_uninitialized: bool,
}

impl StackMap {
    fn view(&self, entry: &Entry) -> FrameView<'_> {
        let (locals, stack) = (&self.locals[entry.locals.clone()], &self.stacks[entry.stack.clone()]);
        FrameView { locals, stack, this_uninitialized: entry.this_uninitialized }
    }

    pub fn at(&self, bci: Bci) -> Option<FrameView<'_>> {
        self.entries.binary_search_by_key(&bci, |entry| entry.bci).ok().map(|found| self.view(&self.entries[found]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Bci, FrameView<'_>)> {
        self.entries.iter().map(|entry| (entry.bci, self.view(entry)))
    }
}

fn present<T, E>(read: Option<T>) -> Result<T, Stop<E>> {
    read.ok_or_else(|| Stop::bad_stack_map("access beyond the end of attribute"))
}

impl<H: Hierarchy> Method<'_, '_, H> {
    /// Reads the stack map. The present frame must be the one on entry.
    pub fn read_stack_map(&mut self) -> Checked<StackMap, H> {
        let mut map = StackMap::default();
        let Some(data) = self.code.attributes.find("StackMapTable").filter(|data| !data.is_empty()) else {
            return Ok(map);
        };
        let reader = &mut Reader::new(data);
        let count = present(reader.u16())?;
        map.entries.reserve(usize::from(count).min(data.len()));
        map.locals.extend_from_slice(&self.frame.locals);
        let this_uninitialized = self.frame.this_uninitialized;
        let mut entry = Entry { bci: 0, locals: 0..map.locals.len(), stack: 0..0, this_uninitialized };
        for number in 0..count {
            entry.bci += usize::from(self.read_frame(reader, &mut map, &mut entry)?) + usize::from(number > 0);
            require!(self.starts_instruction(entry.bci), "StackMapTable error: bad offset {}", entry.bci);
            if map.locals.len() + map.stacks.len() > STORAGE_LIMIT {
                return Err(Stop::too_complex());
            }
            map.entries.push(entry.clone());
        }
        if reader.rest().is_empty() { Ok(map) } else { Err(Stop::bad_stack_map("wrong attribute size")) }
    }

    /// Turns `entry` into the next frame, and returns that frame's `offset_delta`.
    fn read_frame(&mut self, reader: &mut Reader, map: &mut StackMap, entry: &mut Entry) -> Checked<u16, H> {
        let form = present(reader.u8())?;
        let delta = if form < 128 { u16::from(form % 64) } else { present(reader.u16())? };
        let (locals_end, stack_start) = (map.locals.len(), map.stacks.len());
        match form {
            0..64 | 251 => {}
            64..128 | 247 => self.read_types(reader, 1, &mut map.stacks)?,
            128..247 => return Err(Stop::bad_stack_map("reserved frame type")),
            248..251 => {
                for _ in form..251 {
                    let last =
                        map.locals[entry.locals.clone()].last().ok_or_else(|| Stop::bad_stack_map("bad chop"))?;
                    entry.locals.end -= 1 + usize::from(*last == Type::High);
                }
                self.context.spend(entry.locals.len())?;
                entry.this_uninitialized = map.locals[entry.locals.clone()].contains(&Type::UninitializedThis);
            }
            252..255 => {
                if entry.locals.end != locals_end {
                    self.context.spend(entry.locals.len())?;
                    map.locals.extend_from_within(entry.locals.clone());
                    entry.locals.start = locals_end;
                }
                self.read_types(reader, u16::from(form - 251), &mut map.locals)?;
                entry.locals.end = map.locals.len();
            }
            255 => {
                for types in [&mut map.locals, &mut map.stacks] {
                    let count = present(reader.u16())?;
                    self.read_types(reader, count, types)?;
                }
                entry.locals = locals_end..map.locals.len();
                entry.this_uninitialized = false;
            }
        }
        entry.stack = stack_start..map.stacks.len();
        for &added in map.locals[locals_end..].iter().chain(&map.stacks[stack_start..]) {
            entry.this_uninitialized |= added == Type::UninitializedThis;
            if let Type::Uninitialized(bci) = added
                && !(self.starts_instruction(bci.into()) && self.code.bytecode[usize::from(bci)] == opcode::NEW)
            {
                return Err(Stop::misfit("StackMapTable format error: bad offset for Uninitialized"));
            }
        }
        if entry.locals.len() > self.code.max_locals.into() || entry.stack.len() > self.code.max_stack.into() {
            return Err(Stop::misfit("StackMapTable format error: frame exceeds max_locals or max_stack"));
        }
        Ok(delta)
    }

    fn read_types(&mut self, reader: &mut Reader, count: u16, types: &mut Vec<Type>) -> Checked<(), H> {
        const SIMPLE: [Type; 7] =
            [Type::Top, Type::Int, Type::Float, Type::Double, Type::Long, Type::Null, Type::UninitializedThis];
        for _ in 0..count {
            let read = match present(reader.u8())? {
                tag @ 0..7 => SIMPLE[usize::from(tag)],
                7 => {
                    let index = CpIndex(present(reader.u16())?);
                    if !matches!(self.context.pool.get(index), Some(Constant::Class(_))) {
                        return Err(Stop::bad_stack_map("bad class index"));
                    }
                    self.context.class_type(index)
                }
                8 => Type::Uninitialized(present(reader.u16())?),
                _ => return Err(Stop::bad_stack_map("bad verification type")),
            };
            types.extend(read.words());
        }
        Ok(())
    }
}
