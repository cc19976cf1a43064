//! Register code as text, for `--print-code`.

use std::fmt::{self, Display};

use crate::code::Code;
use crate::op::{Kind, Role, via};

/// One line for each cell: `*` marks the start of a fused run, and `^` the operand that is in the accumulator.
impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:?}: translation {}, {} slots", self.method, self.generation + 1, self.frame_slots)?;
        for (index, site) in (0..).zip(self.sites) {
            let (ip, op) = (self.ip(index), self.ip(index).op());
            let (kind, form) = (op.kind(), op.kind().form());
            let mut text = format!("{}{kind:?}", if op.opcode == op.opcode.unfused() { ' ' } else { '*' });
            let is_slow = matches!(kind, Kind::Resolve | Kind::ResolveCall | Kind::Native | Kind::Throw | Kind::Data);
            for (role, slot, via) in [(form.d, op.d, via::D), (form.a, op.a, via::A), (form.b, op.b, via::B)] {
                if role != Role::None || is_slow {
                    let suffix = if let Role::Writes(_) = role { " <-" } else { "" };
                    text +=
                        &format!(" {}r{}{suffix}", if via::operand(op.opcode.via()) == via { "^" } else { "" }, slot.0);
                }
            }
            match (form.jumps, op.constant()) {
                (true, _) => text += &format!(" #{} -> {}", op.y, self.index(ip.target())),
                (false, 0) => {}
                (false, _) => text += &format!(" #{} #{}", op.x, op.y),
            }
            let (depth, method) = (self.scopes_at(*site).count() - 1, self.scopes[usize::from(site.scope)].method);
            writeln!(f, "{index:5} {text:48} {:depth$}{}@{}", "", method.name, site.bci)?;
        }
        Ok(())
    }
}
