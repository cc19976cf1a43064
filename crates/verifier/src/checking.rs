//! Verification by type checking (JVMS 4.10.1): one pass over the code, held to its stack map.

use classfile::{Bci, Instruction};

use crate::Hierarchy;
use crate::context::Context;
use crate::error::{Checked, Stop};
use crate::frame::FrameView;
use crate::method::Method;
use crate::stack_map::StackMap;

impl<H: Hierarchy> Method<'_, '_, H> {
    pub fn check_types(&mut self) -> Checked<(), H> {
        self.begin()?;
        self.read_handlers()?;
        self.check_variable_scopes()?;
        let map = self.read_stack_map()?;

        let mut declared = map.iter().peekable();
        let (mut bci, mut reachable) = (0, true);
        while bci < self.code.bytecode.len() {
            let (instruction, next) = self.fetch(bci)?;
            if let Some((_, frame)) = declared.next_if(|&(at, _)| at == bci) {
                if reachable {
                    self.context.check_flow(self.frame.view(), frame, "offset", bci)?;
                }
                self.context.spend(frame.len())?;
                self.frame.assign(frame);
                self.locals_changed = true;
            } else {
                require!(reachable, "Expecting a stack map frame");
            }
            self.check_instruction(&map, bci, instruction)?;
            (bci, reachable) = (next, instruction.falls_through());
        }
        require!(!reachable, "Control flow falls through code end");
        Ok(())
    }

    fn check_variable_scopes(&self) -> Checked<(), H> {
        for variable in self.code.local_variables() {
            let start = Bci::from(variable.start);
            if !self.is_range_of_instructions(start, start + usize::from(variable.length)) {
                return Err(Stop::misfit(format_args!("Illegal local variable table range for {}", variable.name)));
            }
        }
        Ok(())
    }

    #[inline]
    fn check_instruction(&mut self, map: &StackMap, bci: Bci, instruction: Instruction) -> Checked<(), H> {
        require!(!matches!(instruction, Instruction::Jsr(_) | Instruction::Ret(_)), "Subroutines have no stack maps");
        self.check_operands(bci, instruction)?;
        if self.handlers.is_empty() {
            self.execute(bci, instruction)?;
        } else {
            self.execute_in_try(map, bci, instruction)?;
        }
        if instruction.target().is_some() {
            instruction
                .targets()
                .try_for_each(|target| self.context.check_jump(self.frame.view(), map, "branch target", target))?;
        }
        Ok(())
    }

    /// A handler sees the locals from before a store, and from both before and after a constructor, which can fail
    /// half-way. Otherwise they are the same, and looking afterwards loads classes in HotSpot's order.
    fn execute_in_try(&mut self, map: &StackMap, bci: Bci, instruction: Instruction) -> Checked<(), H> {
        let this_uninitialized = self.frame.this_uninitialized;
        let mut check_handler = |method: &mut Self, handler, caught| {
            let frame = FrameView { locals: &method.frame.locals, stack: &[caught], this_uninitialized };
            method.context.check_jump(frame, map, "exception handler", handler)
        };
        let is_store = matches!(instruction, Instruction::Store(..));
        if is_store || self.initializes(instruction) {
            self.for_handlers(bci, &mut check_handler)?;
        }
        self.execute(bci, instruction)?;
        if is_store { Ok(()) } else { self.for_handlers(bci, check_handler) }
    }
}

impl<H: Hierarchy> Context<'_, H> {
    fn check_jump(&mut self, from: FrameView, map: &StackMap, place: &str, target: Bci) -> Checked<(), H> {
        let to = map
            .at(target)
            .ok_or_else(|| Stop::verify(format_args!("Expecting a stackmap frame at {place} {target}")))?;
        self.check_flow(from, to, place, target)
    }

    /// `frameIsAssignable` of JVMS 4.10.1.4.
    fn check_flow(&mut self, from: FrameView, to: FrameView, place: &str, target: Bci) -> Checked<(), H> {
        let problem = format_args!("Inconsistent stackmap frames at {place} {target}");
        let (depth, declared_depth) = (from.stack.len(), to.stack.len());
        require!(depth == declared_depth, "{problem}: the stack holds {depth} words, not {declared_depth}");
        self.spend(to.len())?;
        for (slot, &expected) in to.locals.iter().enumerate() {
            if !self.is_assignable(from.local(slot), expected)? {
                return Err(self.mismatch(format_args!("{problem}, in local {slot}"), expected, from.local(slot)));
            }
        }
        for (word, (&found, &expected)) in from.stack.iter().zip(to.stack).enumerate() {
            if !self.is_assignable(found, expected)? {
                return Err(self.mismatch(format_args!("{problem}, in stack word {word}"), expected, found));
            }
        }
        require!(to.this_uninitialized || !from.this_uninitialized, "{problem}: this is not initialized yet");
        Ok(())
    }
}
