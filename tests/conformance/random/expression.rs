//! Random expressions. Each has exactly the type asked for, and can stand as an operand without parentheses.

use super::primitive::Primitive::{self, Boolean, Byte, Char, Double, Float, Int, Long, Short};
use super::{Callee, Generator};

impl Generator {
    pub(super) fn expression(&mut self, kind: Primitive, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(kind) };
        match self.rng.u8(..24) {
            0..=2 => self.leaf(kind),
            3 | 4 => self.place(kind, depth),
            5..=7 => format!("({})", self.assignment(kind, depth)),
            8 | 9 => {
                let [yes, no] = self.pair(kind, depth);
                format!("({} ? {yes} : {no})", self.expression(Boolean, depth))
            }
            10..=12 => self.call(kind, depth),
            13 if self.one_in(2) => {
                let ([first, second], last) = (self.pair(kind, depth), self.leaf(kind));
                let key = self.expression(Int, depth);
                format!("(switch ({key} & 3) {{ case 0 -> {first}; case 1, 3 -> {second}; default -> {last}; }})")
            }
            13 => format!("(({kind}) (Object) {}.valueOf({}))", kind.wrapper(), self.expression(kind, depth)),
            _ if kind == Boolean => self.condition(depth),
            14 | 15 => {
                let from = self.pick(&Primitive::NUMERIC);
                format!("(({kind}) {})", self.expression(from, depth))
            }
            16 => self.library_call(kind, depth),
            17 => {
                let operator = if kind.is_integral() { self.pick(&["-", "~"]) } else { "-" };
                format!("(({kind}) {operator}{})", self.expression(kind, depth))
            }
            _ => {
                let left = self.expression(kind, depth);
                let (operator, right) = self.operation(kind, depth);
                format!("(({kind}) ({left} {operator} {right}))")
            }
        }
    }

    fn pair(&mut self, kind: Primitive, depth: u32) -> [String; 2] {
        [self.expression(kind, depth), self.expression(kind, depth)]
    }

    fn leaf(&mut self, kind: Primitive) -> String {
        match self.rng.u8(..12) {
            0..=2 => kind.literal(&mut self.rng),
            3 => format!("{kind}Constant"),
            4 => self.place(kind, 0),
            _ => self.variable(kind, false).unwrap_or_else(|| self.place(kind, 0)),
        }
    }

    fn variable(&mut self, kind: Primitive, to_assign: bool) -> Option<String> {
        let fitting = self.scope.variables.iter().filter(|v| v.kind == kind && (v.is_assignable || !to_assign));
        self.rng.choice(fitting.map(|variable| variable.name.clone()).collect::<Vec<_>>())
    }

    /// Something that can be assigned: a local, a static, a field or an array element.
    fn place(&mut self, kind: Primitive, depth: u32) -> String {
        match self.rng.u8(..10) {
            0..=3 => self.variable(kind, true).unwrap_or_else(|| format!("{kind}Static")),
            4 => format!("{kind}Static"),
            5..=7 => format!("{}.{kind}Field", self.reference(depth)),
            _ => {
                let array = if self.one_in(12) { format!("rarelyNull({kind}Array)") } else { format!("{kind}Array") };
                format!("{array}[{}]", self.index(depth))
            }
        }
    }

    /// An index into an array of eight, which now and then falls off either end.
    pub(super) fn index(&mut self, depth: u32) -> String {
        let index = self.expression(Int, depth);
        match self.rng.u8(..16) {
            0 => format!("({index} + round & 31) % 9"),
            1 => format!("({index} + round & 127) / 16 - (round % 29 == 28 ? 8 : 0)"),
            2..=4 => self.rng.u8(..8).to_string(),
            _ => format!("{index} & 7"),
        }
    }

    /// An expression of type `Box`, which is seldom null.
    pub(super) fn reference(&mut self, depth: u32) -> String {
        let named = self.pick(&self.scope.boxes.clone());
        match self.rng.u8(..20) {
            0 => format!("rarelyNull({named})"),
            1 => format!("{named}.next"),
            2 if depth > 0 => format!("({} ? {named} : shared)", self.expression(Boolean, depth - 1)),
            3 if depth > 0 => self.allocation(depth - 1),
            4 => format!("((Box) things[{}])", self.rng.u8(..8)),
            _ => named,
        }
    }

    pub(super) fn allocation(&mut self, depth: u32) -> String {
        let next = self.pick(&self.scope.boxes.clone());
        format!("new Box({}, {}, {next}.next)", self.expression(Int, depth), self.expression(Double, depth))
    }

    /// An assignment, compound assignment or increment. Used for its value, it compiles to the `dup_x` forms.
    pub(super) fn assignment(&mut self, kind: Primitive, depth: u32) -> String {
        let place = self.place(kind, depth);
        match self.rng.u8(..8) {
            0..=2 => format!("{place} = {}", self.expression(kind, depth)),
            _ if kind == Boolean => {
                format!("{place} {}= {}", self.pick(&["&", "|", "^"]), self.expression(kind, depth))
            }
            3 => format!("{place}{}", self.pick(&["++", "--"])),
            4 => format!("{}{place}", self.pick(&["++", "--"])),
            _ => {
                let (operator, right) = self.operation(kind, depth);
                format!("{place} {operator}= {right}")
            }
        }
    }

    /// A binary operator for a left operand of type `kind`, and its right operand.
    fn operation(&mut self, kind: Primitive, depth: u32) -> (&'static str, String) {
        const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "%", "+", "-", "&", "|", "^", "<<", ">>", ">>>"];
        let operator = self.pick(if kind.is_integral() { &OPERATORS } else { &OPERATORS[..7] });
        let other = self.pick(&Primitive::NUMERIC);
        let is_mixed = self.one_in(4) && (other.is_integral() || OPERATORS[..7].contains(&operator));
        let right_kind = if is_mixed { other } else { kind };
        let right = self.expression(right_kind, depth);
        if !matches!(operator, "/" | "%") || !kind.is_integral() || !right_kind.is_integral() {
            return (operator, right);
        }
        // A divisor that is always zero would hide the code after it.
        let divisor = match self.rng.u8(..4) {
            0 => format!("({right} + round & 31)"),
            1 => self.pick(&["(-1)", "2", "3", "8", "10", "(-16)", "65536", "Integer.MIN_VALUE"]).to_owned(),
            _ => format!("({right} | 1)"),
        };
        (operator, divisor)
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.rng.u8(..12) {
            0 => format!("(!{})", self.expression(Boolean, depth)),
            1..=3 => {
                let [left, right] = self.pair(Boolean, depth);
                format!("({left} {} {right})", self.pick(&["&&", "||", "&&", "||", "&", "|", "^", "=="]))
            }
            4 => format!("(things[{}] instanceof {})", self.index(depth), self.pick(&["Box", "Base", "Face", "int[]"])),
            5 => {
                format!("({} {})", self.reference(depth), self.pick(&["== null", "!= null", "== shared", "!= shared"]))
            }
            _ => {
                let kind = self.pick(&Primitive::NUMERIC);
                let [left, right] = self.pair(kind, depth);
                let right = if self.one_in(4) { "0".to_owned() } else { right };
                format!("({left} {} {right})", self.pick(&["<", "<=", ">", ">=", "==", "!="]))
            }
        }
    }

    /// A call of a library method that a VM is likely to replace with an intrinsic.
    fn library_call(&mut self, kind: Primitive, depth: u32) -> String {
        let methods: &[(&str, &[Primitive])] = match kind {
            Byte | Char | Short | Int => &[
                ("Integer.bitCount", &[Int]),
                ("Integer.rotateLeft", &[Int, Int]),
                ("Integer.numberOfLeadingZeros", &[Int]),
                ("Long.numberOfTrailingZeros", &[Long]),
                ("Long.compare", &[Long, Long]),
                ("Double.compare", &[Double, Double]),
                ("Float.floatToIntBits", &[Float]),
                ("Math.round", &[Float]),
            ],
            Long => &[("Long.reverseBytes", &[Long]), ("Math.multiplyHigh", &[Long, Long]), ("Math.round", &[Double])],
            _ => &[("Math.sqrt", &[Double]), ("Math.floor", &[Double]), ("Math.rint", &[Double])],
        };
        let general: [(&str, &[Primitive]); 3] =
            [("Math.min", &[kind, kind]), ("Math.max", &[kind, kind]), ("Math.abs", &[kind])];
        let (method, parameters) = if self.one_in(2) { self.pick(methods) } else { self.pick(&general) };
        format!("(({kind}) {method}({}))", self.arguments(parameters, depth))
    }

    /// A call of a generated method, with its result converted to `kind`.
    pub(super) fn call(&mut self, kind: Primitive, depth: u32) -> String {
        let Some(callee) = self.rng.choice(&self.callees).cloned() else { return self.leaf(kind) };
        let call = self.invocation(&callee, depth.min(1));
        match (callee.signature.result, kind) {
            (from, to) if from == to => call,
            (Boolean, _) => format!("(({kind}) ({call} ? 1 : 0))"),
            (_, Boolean) => format!("({call} > 0)"),
            _ => format!("(({kind}) {call})"),
        }
    }

    pub(super) fn invocation(&mut self, callee: &Callee, depth: u32) -> String {
        // A call on a line of its own gets its own line number.
        let gap = self.pick(&["", "\n"]);
        let target = self.pick(&callee.targets);
        format!("{gap}{target}({})", self.arguments(&callee.signature.parameters, depth))
    }

    fn arguments(&mut self, parameters: &[Primitive], depth: u32) -> String {
        parameters.iter().map(|&kind| self.expression(kind, depth)).collect::<Vec<_>>().join(", ")
    }
}
