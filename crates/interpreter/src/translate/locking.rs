//! Proving that a method's locking is structured (JVMS 2.11.10), as all that compilers emit is.

use classfile::{Instruction as I, Operator};

use super::flow::{BlockId, Flow};

/// Whether every way out of the method leaves as many monitors as it has entered, and none ever leaves more.
pub fn is_structured(flow: &Flow) -> bool {
    let mut depths = vec![None; flow.blocks.len()];
    let mut pending = vec![(BlockId::ENTRY, 0_u32)];
    while let Some((id, mut depth)) = pending.pop() {
        match depths[id.index()].replace(depth) {
            Some(known) if known == depth => continue,
            Some(_) => return false,
            None => {}
        }
        let block = &flow.blocks[id.index()];
        let catch_all = block.handlers.iter().position(|(class, _)| class.is_none());
        let handlers = &block.handlers[..catch_all.map_or(block.handlers.len(), |last| last + 1)];
        let (mut bci, mut thrown_at) = (block.start, None);
        loop {
            let (instruction, next) = flow.instruction(bci);
            if can_throw(&instruction) {
                let escapes = depth > 0 && catch_all.is_none();
                if escapes || !handlers.is_empty() && *thrown_at.get_or_insert(depth) != depth {
                    return false;
                }
            }
            match (instruction, depth) {
                (I::MonitorExit, 0) | (I::Return(_), 1..) => return false,
                (I::MonitorEnter, _) => depth += 1,
                (I::MonitorExit, _) => depth -= 1,
                _ => {}
            }
            if bci == block.last {
                break;
            }
            bci = next;
        }
        pending.extend(handlers.iter().filter_map(|&(_, handler)| Some((handler, thrown_at?))));
        pending.extend(block.successors.iter().map(|&successor| (successor, depth)));
    }
    true
}

/// A `monitorexit` is taken to match its `monitorenter`.
fn can_throw(instruction: &I) -> bool {
    match instruction {
        I::Arithmetic(_, operator) => matches!(operator, Operator::Div | Operator::Rem),
        I::Nop | I::Null | I::Int(_) | I::Long(_) | I::Float(_) | I::Double(_) => false,
        I::Load(..) | I::Store(..) | I::Increment(..) | I::Stack(_) => false,
        I::Ret(_) | I::Return(_) | I::MonitorExit => false,
        other => other.target().is_none(),
    }
}
