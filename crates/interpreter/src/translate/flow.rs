//! The control flow of a method's bytecode: its blocks, its loops, and which locals hold references where paths meet.
//!
//! A subroutine (`jsr`) gets a copy of its blocks for each chain of calls that reaches it, so that the translator sees
//! plain jumps only.

use classfile::{CpIndex, Instruction, Kind, StackOp};
use hashbrown::HashMap;
use runtime::MethodRef;
use smallvec::SmallVec;

use super::Limit;

/// Bounds the work of the analyses: blocks times locals, and edges.
const MAX_WORK: usize = 1 << 24;
const MAX_BLOCKS: usize = 1 << 17;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId(u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct Block {
    pub start: u16,
    /// The bci of its last instruction.
    pub last: u16,
    /// Whether that is an `athrow`.
    pub throws: bool,
    /// The targets of its last instruction in their order, then the block that it falls into.
    pub successors: SmallVec<[BlockId; 2]>,
    pub handlers: Vec<(Option<CpIndex>, BlockId)>,
    /// The place in reverse postorder.
    pub rank: u32,
    /// Whether it must be translated before all ways into it are known: the top of a loop, or an exception handler.
    pub is_header: bool,
    calls: Vec<SubroutineCall>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SubroutineCall {
    subroutine: u16,
    return_address: u16,
}

pub struct Flow {
    bytecode: &'static [u8],
    /// The bci of each call.
    pub calls: SmallVec<[u16; 16]>,
    /// The bci, kind and local of each store.
    stores: SmallVec<[(u16, Kind, u16); 16]>,
    pub blocks: Vec<Block>,
    pub has_headers: bool,
    pub has_monitors: bool,
    /// Each local takes one slot whatever its width: first the arguments, then the others that the code uses.
    slot_of_local: SmallVec<[u32; 16]>,
    /// For each slot, whether any instruction writes it.
    pub is_written: SmallVec<[bool; 16]>,
    /// For each block, a bit for each slot that holds a reference on every path to it.
    references: Vec<u64>,
}

/// A run of instructions that is entered only at its start.
#[derive(Clone, Copy)]
struct Span {
    start: u16,
    last: u16,
    /// Its block outside all subroutines, once that has been reached.
    block: Option<BlockId>,
}

/// Makes blocks as they are first reached.
struct Discovery<'a> {
    flow: &'a Flow,
    spans: SmallVec<[Span; 8]>,
    in_subroutines: Option<HashMap<(usize, Vec<SubroutineCall>), BlockId>>,
    blocks: Vec<Block>,
}

impl Discovery<'_> {
    fn block_at(&mut self, bci: usize, calls: &[SubroutineCall]) -> BlockId {
        let (fresh, place) =
            (BlockId(self.blocks.len() as u32), self.spans.partition_point(|span| usize::from(span.start) < bci));
        let span = &mut self.spans[place];
        let id = match calls {
            [] => *span.block.get_or_insert(fresh),
            _ => *self.in_subroutines.get_or_insert_default().entry((bci, calls.into())).or_insert(fresh),
        };
        if id == fresh {
            self.blocks.push(Block { start: span.start, last: span.last, calls: calls.into(), ..Block::default() });
        }
        id
    }

    fn connect(&mut self, id: usize, code: &classfile::Code<'static>) -> Result<(), Limit> {
        let (first_bci, mut calls) = (self.blocks[id].start, self.blocks[id].calls.clone());
        let (last, next_bci) = self.flow.instruction(self.blocks[id].last);
        let next_bci = Some(next_bci).filter(|&bci| usize::from(bci) < code.bytecode.len());
        for entry in code.handlers().filter(|entry| (entry.start..entry.end).contains(&first_bci)) {
            let handler = self.block_at(entry.handler.into(), &calls);
            self.blocks[handler.index()].is_header = true;
            self.blocks[id].handlers.push((entry.catch_type, handler));
        }
        let mut successors = SmallVec::new();
        let mut target = last.target();
        match last {
            Instruction::Jsr(target) => {
                // A jump or an exception can leave a subroutine without a `ret`. None is recursive, so it has been left.
                let subroutine = target as u16;
                calls.truncate(calls.iter().position(|call| call.subroutine == subroutine).unwrap_or(calls.len()));
                calls.push(SubroutineCall { subroutine, return_address: next_bci.unwrap_or(u16::MAX) });
            }
            Instruction::Ret(local) => {
                // While each subroutine starts by storing or dropping its address, the local holds that of the last
                // one which stored there. Otherwise it could be that of any.
                let first = |call: &SubroutineCall| self.flow.instruction(call.subroutine).0;
                let is_plain = |call| matches!(first(call), Instruction::Store(..) | Instruction::Stack(StackOp::Pop));
                if calls.len() > 1 && !calls.iter().all(is_plain) {
                    return Err(Limit("nests subroutines that keep their return addresses on the operand stack"));
                }
                let stored = calls.iter().rposition(|call| first(call) == Instruction::Store(Kind::Reference, local));
                let level = stored.or(calls.len().checked_sub(1));
                if let Some(level) = level.filter(|&level| calls[level].return_address != u16::MAX) {
                    target = Some(calls[level].return_address.into());
                    calls.truncate(level);
                }
            }
            _ => {}
        }
        if let Some(target) = target {
            successors.push(self.block_at(target, &calls));
        }
        if let Instruction::Switch(switch) = last {
            successors.extend(switch.cases().map(|(_, target)| self.block_at(target, &calls)));
        } else if let Some(next) = next_bci.filter(|_| last.falls_through()) {
            successors.push(self.block_at(next.into(), &calls));
        }
        self.blocks[id].successors = successors;
        self.blocks[id].throws = matches!(last, Instruction::Throw);
        Ok(())
    }
}

impl Flow {
    /// Analyses the bytecode of `method`, which is verified or trusted.
    pub fn of(method: MethodRef, code: &classfile::Code<'static>) -> Result<Self, Limit> {
        let mut flow = Self {
            bytecode: code.bytecode,
            calls: SmallVec::new(),
            stores: SmallVec::new(),
            blocks: Vec::new(),
            has_headers: false,
            has_monitors: false,
            slot_of_local: smallvec::smallvec![ABSENT; usize::from(code.max_locals) + 1],
            is_written: SmallVec::new(),
            references: Vec::new(),
        };
        method.argument_types().fold(0, |local, argument| {
            flow.use_local(local as u16, false);
            local + argument.slots()
        });
        let spans = flow.scan(code);
        let mut discovery =
            Discovery { flow: &flow, blocks: Vec::with_capacity(spans.len()), spans, in_subroutines: None };
        discovery.block_at(0, &[]);
        let (mut next, mut work) = (0, 0);
        while next < discovery.blocks.len() {
            discovery.connect(next, code)?;
            let block = &discovery.blocks[next];
            work += flow.is_written.len()
                + code.handlers().len()
                + 4 * (usize::from(block.last - block.start) + block.successors.len());
            if work > MAX_WORK || next > MAX_BLOCKS {
                return Err(Limit("has too many blocks for its locals, handlers and subroutines"));
            }
            next += 1;
        }
        flow.blocks = discovery.blocks;
        if let [only] = &flow.blocks[..]
            && only.successors.is_empty()
            && only.handlers.is_empty()
        {
            return Ok(flow);
        }
        let order = flow.rank_blocks();
        flow.has_headers = flow.blocks.iter().any(|block| block.is_header);
        if flow.has_headers {
            flow.find_references(method, &order);
        }
        Ok(flow)
    }

    fn use_local(&mut self, local: u16, writes: bool) {
        let slot = &mut self.slot_of_local[usize::from(local)];
        if *slot == ABSENT {
            *slot = self.is_written.len() as u32;
            self.is_written.push(false);
        }
        self.is_written[*slot as usize] |= writes;
    }

    /// The instruction at `bci`, and the bci after it.
    #[inline(never)]
    pub fn instruction(&self, bci: u16) -> (Instruction<'static>, u16) {
        self.instruction_inline(bci)
    }

    #[inline(always)]
    pub fn instruction_inline(&self, bci: u16) -> (Instruction<'static>, u16) {
        let (instruction, next) =
            classfile::decode_inline(self.bytecode, bci.into()).expect("the bytecode is well formed");
        (instruction, next as u16)
    }

    /// The instruction at `bci`, if it is the last of `block`.
    pub fn ending(&self, block: BlockId, bci: u16) -> Option<Instruction<'static>> {
        (self.blocks[block.index()].last == bci).then(|| self.instruction(bci).0)
    }

    /// Notes the locals, stores and calls, and cuts the code wherever control can enter or leave.
    fn scan(&mut self, code: &classfile::Code<'static>) -> SmallVec<[Span; 8]> {
        const STARTS_INSTRUCTION: u8 = 1;
        const STARTS_SPAN: u8 = 2;
        let mut marks = SmallVec::<[u8; 256]>::from_elem(0, code.bytecode.len() + 1);
        let marks = &mut marks[..];
        let mut bci = 0;
        while usize::from(bci) < code.bytecode.len() {
            marks[usize::from(bci)] |= STARTS_INSTRUCTION;
            let (instruction, next) = self.instruction_inline(bci);
            match instruction {
                Instruction::Load(_, local) | Instruction::Ret(local) => self.use_local(local, false),
                Instruction::Increment(local, _) => self.use_local(local, true),
                Instruction::Store(kind, local) => {
                    self.use_local(local, true);
                    self.stores.push((bci, kind, local));
                }
                Instruction::Invoke(..) | Instruction::InvokeDynamic(_) => self.calls.push(bci),
                Instruction::MonitorEnter | Instruction::MonitorExit => self.has_monitors = true,
                Instruction::Switch(switch) => switch.cases().for_each(|(_, target)| marks[target] |= STARTS_SPAN),
                _ => {}
            }
            if let Some(target) = instruction.target() {
                marks[target] |= STARTS_SPAN;
            }
            if instruction.target().is_some() || !instruction.falls_through() {
                marks[usize::from(next)] |= STARTS_SPAN;
            }
            bci = next;
        }
        for bci in code.handlers().flat_map(|entry| [entry.start, entry.end, entry.handler]) {
            marks[usize::from(bci)] |= STARTS_SPAN;
        }
        for &(_, kind, local) in &self.stores {
            if let Some(covered) = self.covered_slot(kind, local) {
                self.is_written[covered] = true;
            }
        }
        let (mut spans, mut span) = (SmallVec::new(), Span { start: 0, last: 0, block: None });
        for (bci, &mark) in (1..=u16::MAX).zip(&marks[1..code.bytecode.len()]) {
            if mark & STARTS_SPAN != 0 {
                spans.push(span);
                span.start = bci;
            }
            span.last = if mark & STARTS_INSTRUCTION != 0 { bci } else { span.last };
        }
        spans.push(span);
        spans
    }

    pub fn slot(&self, local: u16) -> usize {
        self.slot_of_local[usize::from(local)] as usize
    }

    /// The slot of the local whose value is lost to the second half of a `long` or `double` stored in `local`.
    pub fn covered_slot(&self, kind: Kind, local: u16) -> Option<usize> {
        let slot = self.slot_of_local[usize::from(local) + 1];
        (kind.is_wide() && slot != ABSENT).then_some(slot as usize)
    }

    /// Searches depth first for the loops, and returns the blocks in reverse postorder.
    fn rank_blocks(&mut self) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(self.blocks.len());
        // For each block: whether it has been entered, and whether it has been left.
        let mut seen = SmallVec::<[_; 32]>::from_elem((false, false), self.blocks.len());
        let mut path: SmallVec<[(BlockId, usize); 16]> = smallvec::smallvec![(BlockId::ENTRY, 0)];
        seen[0].0 = true;
        while let Some((id, visited)) = path.last_mut() {
            let block = &self.blocks[id.index()];
            // What is searched last comes first, so the order stays close to that of the bytecode.
            let handler = block.handlers.get(*visited).map(|&(_, handler)| handler);
            let next = handler.or_else(|| block.successors.get(*visited - block.handlers.len()).copied());
            *visited += 1;
            match next.map(|next| (next, seen[next.index()])) {
                Some((next, (false, _))) => {
                    seen[next.index()].0 = true;
                    path.push((next, 0));
                }
                Some((next, (true, has_left))) => self.blocks[next.index()].is_header |= !has_left,
                None => {
                    seen[id.index()].1 = true;
                    order.push(*id);
                    path.pop();
                }
            }
        }
        order.reverse();
        (0..).zip(&order).for_each(|(rank, id)| self.blocks[id.index()].rank = rank);
        order
    }

    fn words(&self) -> usize {
        self.is_written.len().div_ceil(64)
    }

    /// Finds the locals that hold a reference on every path, which are those that keep their objects alive.
    fn find_references(&mut self, method: MethodRef, order: &[BlockId]) {
        let words = self.words();
        let set = |bits: &mut [u64], slot: usize, value: bool| {
            bits[slot / 64] = bits[slot / 64] & !(1 << (slot % 64)) | u64::from(value) << (slot % 64);
        };
        let mut all = vec![u64::MAX; words * self.blocks.len()];
        all[..words].fill(0);
        for (slot, argument) in method.argument_types().enumerate() {
            set(&mut all, slot, argument == classfile::BasicType::Reference);
        }
        let mut is_stale = vec![true; order.len()];
        let (mut current, mut throughout) = (vec![0; words], vec![0; words]);
        let mut rank = 0;
        while let Some(&id) = order.get(rank) {
            rank += 1;
            if !std::mem::take(&mut is_stale[rank - 1]) {
                continue;
            }
            let block = &self.blocks[id.index()];
            current.copy_from_slice(&all[id.index() * words..][..words]);
            throughout.copy_from_slice(&current);
            let later = &self.stores[self.stores.partition_point(|&(bci, ..)| bci < block.start)..];
            for &(bci, kind, local) in later.iter().take_while(|&&(bci, ..)| bci <= block.last) {
                let writes =
                    [(Some(self.slot(local)), kind == Kind::Reference), (self.covered_slot(kind, local), false)];
                for (slot, is_reference) in writes.into_iter().filter_map(|(slot, value)| Some((slot?, value))) {
                    set(&mut current, slot, is_reference);
                    // A handler sees the locals as they are before each instruction, so never the last one's store.
                    if !is_reference && bci < block.last {
                        set(&mut throughout, slot, false);
                    }
                }
            }
            let handlers = block.handlers.iter().map(|(_, handler)| (handler, &throughout));
            for (next, bits) in handlers.chain(block.successors.iter().map(|next| (next, &current))) {
                for (word, bits) in all[next.index() * words..].iter_mut().zip(bits) {
                    if *word & !bits != 0 {
                        *word &= bits;
                        let stale = self.blocks[next.index()].rank as usize;
                        is_stale[stale] = true;
                        rank = rank.min(stale);
                    }
                }
            }
        }
        self.references = all;
    }

    /// Whether `slot` holds a reference on every path to the header `block`.
    pub fn holds_reference(&self, block: BlockId, slot: usize) -> bool {
        self.references[block.index() * self.words() + slot / 64] >> (slot % 64) & 1 == 1
    }
}
