//! Verification by type inference (JVMS 4.10.2): a data-flow analysis, for code that has no stack map.
//!
//! A state is kept only where paths can join. Blocks are visited in sweeps from low offsets to high, as HotSpot
//! visits instructions, so that classes are loaded in the same order.

use std::collections::BTreeSet;

use classfile::{Bci, Instruction};
use foldhash::{HashMap, HashSet};

use crate::Hierarchy;
use crate::context::Context;
use crate::error::{Checked, Stop};
use crate::frame::{Frame, FrameView};
use crate::method::{Method, STORAGE_LIMIT};
use crate::subroutines::Subroutines;
use crate::types::Type;

/// What running an instruction counts for in the budget, beside a visit to one type.
const INSTRUCTION_WORK: usize = 16;

#[derive(Clone, Default)]
struct State {
    frame: Frame,
    subroutines: Subroutines,
}

impl State {
    fn size(&self) -> usize {
        self.frame.view().len() + self.subroutines.size()
    }
}

/// The calls of one subroutine, and its `ret` once that has been reached.
#[derive(Default)]
struct Subroutine {
    /// Each `jsr`, and the instruction after it.
    calls: Vec<(Bci, Bci)>,
    ret: Option<Bci>,
}

#[derive(Default)]
struct Flow {
    /// Where blocks start. Each `jsr` and `ret` starts one, because a return needs the states before both.
    joins: HashSet<Bci>,
    states: HashMap<Bci, State>,
    stored: usize,
    changed: BTreeSet<Bci>,
    subroutines: HashMap<Bci, Subroutine>,
}

impl<H: Hierarchy> Method<'_, '_, H> {
    pub fn infer_types(&mut self) -> Checked<(), H> {
        self.context.load_namesakes_of_superclasses()?;
        self.begin()?;
        let mut flow = self.find_joins()?;
        self.read_handlers()?;
        require!(self.handlers.is_empty() || self.code.max_stack > 0, "Operand stack overflow in exception handler");
        flow.joins.extend(self.handlers.iter().map(|(entry, _)| Bci::from(entry.handler)));

        flow.merge(self.context, 0, self.frame.view(), &Subroutines::default())?;
        let mut from = 0;
        while let Some(&start) = flow.changed.range(from..).next().or(flow.changed.first()) {
            flow.changed.remove(&start);
            self.run_block(&mut flow, start)?;
            from = start + 1;
        }
        self.context.load_namesakes_of_superclasses()
    }

    /// Also checks the static constraints, which hold for unreachable code too.
    fn find_joins(&mut self) -> Checked<Flow, H> {
        let (mut flow, mut bci) = (Flow::default(), 0);
        while bci < self.code.bytecode.len() {
            let (instruction, next) = self.fetch(bci)?;
            self.check_operands(bci, instruction)?;
            for target in instruction.targets() {
                require!(self.starts_instruction(target), "Illegal target of jump or branch");
                flow.joins.insert(target);
            }
            if let Instruction::Jsr(entry) = instruction {
                flow.subroutines.entry(entry).or_default().calls.push((bci, next));
            }
            if matches!(instruction, Instruction::Jsr(_) | Instruction::Ret(_)) {
                flow.joins.insert(bci);
            }
            bci = next;
        }
        self.bci = None;
        Ok(flow)
    }

    fn run_block(&mut self, flow: &mut Flow, mut bci: Bci) -> Checked<(), H> {
        let State { frame, mut subroutines } = flow.states[&bci].clone();
        self.frame = frame;
        self.locals_changed = true;
        loop {
            let (instruction, next) = self.fetch(bci)?;
            self.run_instruction(flow, bci, instruction, &mut subroutines)?;
            match instruction {
                Instruction::Jsr(entry) => return self.call_subroutine(flow, entry, subroutines),
                Instruction::Ret(slot) => return self.return_from_subroutine(flow, bci, slot, subroutines),
                _ => {}
            }
            require!(
                !instruction.falls_through() || next < self.code.bytecode.len(),
                "Falling off the end of the code"
            );
            let ends_block = !instruction.falls_through() || flow.joins.contains(&next);
            let successor = Some(next).filter(|_| ends_block && instruction.falls_through());
            for target in successor.into_iter().chain(instruction.targets()) {
                flow.merge(self.context, target, self.frame.view(), &subroutines)?;
            }
            if ends_block {
                return Ok(());
            }
            bci = next;
        }
    }

    /// Executes an instruction, and lets its handlers see the locals: for a constructor, both before and after.
    fn run_instruction(
        &mut self,
        flow: &mut Flow,
        bci: Bci,
        instruction: Instruction,
        subroutines: &mut Subroutines,
    ) -> Checked<(), H> {
        let this_uninitialized = self.frame.this_uninitialized;
        let mut reach_handlers = |method: &mut Self, subroutines: &Subroutines| {
            method.for_handlers(bci, |method, handler, caught| {
                let frame = FrameView { locals: &method.frame.locals, stack: &[caught], this_uninitialized };
                flow.merge(method.context, handler, frame, subroutines)
            })
        };
        self.context.spend(INSTRUCTION_WORK + subroutines.size())?;
        let initializes = self.initializes(instruction);
        let looks_first = initializes || matches!(instruction, Instruction::Store(..));
        if looks_first {
            reach_handlers(self, subroutines)?;
        }
        let before = (initializes && !subroutines.is_empty()).then(|| self.frame.locals.clone());
        self.execute(bci, instruction)?;
        if !looks_first {
            reach_handlers(self, subroutines)?;
        }

        let used = match instruction {
            Instruction::Load(kind, slot) | Instruction::Store(kind, slot) => slot..slot + kind.slots() as u16,
            Instruction::Increment(slot, _) | Instruction::Ret(slot) => slot..slot + 1,
            _ => 0..0,
        };
        let replaced = before.iter().flatten().zip(&self.frame.locals).enumerate().filter(|(_, (old, new))| old != new);
        for slot in used.map(usize::from).chain(replaced.map(|(slot, _)| slot)) {
            self.context.spend(subroutines.size())?;
            self.locals_changed |= subroutines.touch(slot);
        }
        if initializes { reach_handlers(self, subroutines) } else { Ok(()) }
    }

    /// An object from `new` can neither enter nor leave a subroutine uninitialized.
    fn forget_uninitialized(&mut self) {
        self.frame.words_mut().filter(|word| matches!(word, Type::Uninitialized(_))).for_each(|word| *word = Type::Top);
    }

    fn call_subroutine(&mut self, flow: &mut Flow, entry: Bci, mut subroutines: Subroutines) -> Checked<(), H> {
        require!(subroutines.enter(entry), "Recursive call to jsr entry");
        self.forget_uninitialized();
        // What follows the call depends on the state here, even if the subroutine's own states stay as they are.
        flow.changed.extend(flow.subroutines[&entry].ret);
        flow.merge(self.context, entry, self.frame.view(), &subroutines)
    }

    fn return_from_subroutine(
        &mut self,
        flow: &mut Flow,
        bci: Bci,
        slot: u16,
        mut active: Subroutines,
    ) -> Checked<(), H> {
        let found = self.frame.view().local(slot.into());
        let Type::ReturnAddress(entry) = found else {
            return Err(self.context.mismatch("Bad local variable type", Type::ReturnAddress(0), found));
        };
        let touched = active.leave(entry.into()).ok_or_else(|| Stop::verify("Illegal return from subroutine"))?;
        let subroutine = flow.subroutines.entry(entry.into()).or_default();
        require!(*subroutine.ret.get_or_insert(bci) == bci, "Multiple returns to single jsr");
        self.forget_uninitialized();
        self.context.spend(subroutine.calls.len())?;
        for (call, next) in subroutine.calls.clone() {
            let Some(caller) = flow.states.get(&call).map(|state| state.frame.view()) else { continue };
            require!(next < self.code.bytecode.len(), "Falling off the end of the code");
            let callee = self.frame.view();
            let pick = |slot| match if touched.contains(slot) { callee.local(slot) } else { caller.local(slot) } {
                // The subroutine may have initialized the object through another local, or run the same `new`.
                Type::Uninitialized(_) => Type::Top,
                Type::UninitializedThis if !callee.this_uninitialized => Type::Top,
                kept => kept,
            };
            let locals: Vec<Type> = (0..caller.locals.len().max(callee.locals.len())).map(pick).collect();
            flow.merge(self.context, next, FrameView { locals: &locals, ..callee }, &active)?;
        }
        Ok(())
    }
}

impl Flow {
    /// Lets control reach `target` with a frame.
    fn merge<H: Hierarchy>(
        &mut self,
        context: &mut Context<H>,
        target: Bci,
        frame: FrameView,
        subroutines: &Subroutines,
    ) -> Checked<(), H> {
        context.spend(INSTRUCTION_WORK + frame.len() + subroutines.size())?;
        let mut changed = false;
        let state = self.states.entry(target).or_insert_with(|| {
            changed = true;
            let mut state = State { subroutines: subroutines.clone(), ..State::default() };
            state.frame.assign(frame);
            self.stored += state.size();
            state
        });
        if !changed {
            let size = state.size();
            context.spend(size + state.subroutines.size() * subroutines.size() / 16)?;
            changed = merge_frames(context, &mut state.frame, frame, target)? | state.subroutines.merge(subroutines);
            self.stored += state.size().saturating_sub(size);
        }
        if changed {
            self.changed.insert(target);
        }
        if self.stored > STORAGE_LIMIT { Err(Stop::too_complex()) } else { Ok(()) }
    }
}

/// Widens `known` to cover `new`, and says whether it changed.
fn merge_frames<H: Hierarchy>(
    context: &mut Context<H>,
    known: &mut Frame,
    new: FrameView,
    at: Bci,
) -> Checked<bool, H> {
    let (depth, known_depth) = (new.stack.len(), known.stack.len());
    require!(depth == known_depth, "Inconsistent stack height at offset {at}: {depth} != {known_depth}");
    let mut changed = new.this_uninitialized && !known.this_uninitialized;
    known.this_uninitialized |= changed;
    for (word, &found) in known.stack.iter_mut().zip(new.stack) {
        if !context.is_assignable(found, *word)? || *word == Type::Top && found != Type::Top {
            let merged = context.merge(*word, found)?;
            if merged == Type::Top {
                return Err(context.mismatch(format_args!("Mismatched stack types at offset {at}"), *word, found));
            }
            changed |= std::mem::replace(word, merged) != merged;
        }
    }
    for (slot, local) in known.locals.iter_mut().enumerate() {
        if !context.is_assignable(new.local(slot), *local)? {
            let merged = context.merge(*local, new.local(slot))?;
            changed |= std::mem::replace(local, merged) != merged;
        }
    }
    Ok(changed)
}
