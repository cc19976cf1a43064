//! Random statements. Each can complete normally as far as javac can tell, so none makes the next unreachable.

use super::primitive::Primitive::{self, Boolean, Int};
use super::{Callee, Generator};

impl Generator {
    /// Statements in a scope of their own, which nest at most `depth` further.
    fn block(&mut self, depth: u32) -> String {
        let count = self.rng.usize(1..=3);
        self.scoped(|this| this.statements(count, depth))
    }

    pub(super) fn statements(&mut self, count: usize, depth: u32) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.simple_statement() };
        match self.rng.u8(..16) {
            0 => format!("if ({}) {{\n{}}}", self.expression(Boolean, 2), self.block(depth)),
            1 | 2 => {
                let condition = self.expression(Boolean, 2);
                format!("if ({condition}) {{\n{}}} else {{\n{}}}", self.block(depth), self.block(depth))
            }
            3..=5 => self.scoped(|this| this.counted_loop(depth)),
            6 => self.switch(depth),
            7 | 8 => self.try_statement(depth),
            9 => format!("synchronized ({}) {{\n{}}}", self.reference(1), self.block(depth)),
            10 if self.one_in(2) => self.scoped(Generator::capturing_lambda),
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> String {
        let kind = self.pick(&Primitive::WEIGHTED);
        let depth = self.rng.u32(1..=3);
        match self.rng.u8(..20) {
            0..=2 => self.local(kind, true),
            3..=5 => format!("mix({});", self.expression(kind, depth)),
            6 | 7 => format!("mix({});", self.call(kind, 1)),
            8 | 9 => self.jump(),
            10 | 11 => self.heap_statement(kind),
            12 if !self.surprises.is_empty() => self.surprise(),
            13 if !self.callees.is_empty() => {
                let callee = self.pick(&self.callees.clone());
                self.invocation(&callee, 1) + ";"
            }
            _ => format!("{};", self.assignment(kind, depth - 1)),
        }
    }

    pub(super) fn local(&mut self, kind: Primitive, is_assignable: bool) -> String {
        let value = self.expression(kind, 2);
        format!("{kind} {} = {value};", self.declare("v", kind, is_assignable))
    }

    /// Breaks an assumption in the middle of a method that has long been hot.
    fn surprise(&mut self) -> String {
        let surprise = self.pick(&self.surprises.clone());
        format!("if (round > {} && round % {} == 0) {surprise}", self.rng.u32(1800..2800), self.rng.u32(1..9))
    }

    fn jump(&mut self) -> String {
        let condition = self.expression(Boolean, 2);
        match (self.rng.choice(&self.scope.loops).cloned(), self.scope.result) {
            (Some(label), _) if !self.one_in(5) => {
                let label = if self.one_in(2) { label } else { String::new() };
                format!("if ({condition}) {} {label};", self.pick(&["break", "continue"]))
            }
            (_, Some(kind)) if self.one_in(2) => {
                format!("if (round % 7 == 3 && {condition}) return {};", self.expression(kind, 1))
            }
            _ => format!("if (round % 19 == 5 && {condition}) throw new Fault({});", self.expression(Int, 1)),
        }
    }

    /// Allocates or stores references, so that the collector finds them in locals, temporaries and old objects.
    fn heap_statement(&mut self, kind: Primitive) -> String {
        match self.rng.u8(..8) {
            0 | 1 => {
                let (name, value) = (self.fresh_name("box"), self.allocation(1));
                self.scope.boxes.push(name.clone());
                format!("Box {name} = {value};")
            }
            2 => format!("{}.next = {};", self.reference(1), self.allocation(1)),
            3 => format!("things[{}] = {};", self.index(1), self.reference(1)),
            4 => {
                let thing = self.pick(&["new int[2]", "\"text\"", "new Box()", "null"]);
                format!("(round % 41 == 40 ? new Box[8] : things)[round & 7] = round % 5 == 0 ? {thing} : receiver;")
            }
            5 => format!(
                "mix(new {kind}[({} + round & 31) - 1]{}.length);",
                self.expression(Int, 1),
                self.pick(&["", "[2]"])
            ),
            6 => format!(
                "mix((\"<\" + {} + '>' + {}).hashCode());",
                self.expression(Int, 1),
                self.expression(Boolean, 1)
            ),
            _ => format!("{kind}Array = {kind}Array.clone();"),
        }
    }

    fn counted_loop(&mut self, depth: u32) -> String {
        let label = self.fresh_name("loop");
        let bound =
            if self.one_in(2) { self.rng.u8(1..5).to_string() } else { format!("({} & 3)", self.expression(Int, 1)) };
        let form = self.rng.u8(..6);
        let kind = match form {
            0 => self.pick(&Primitive::WEIGHTED),
            1 | 2 => self.pick(&Primitive::NUMERIC),
            _ => Int,
        };
        let counter = self.declare("i", kind, false);
        self.scope.loops.push(label.clone());
        // A loop over a whole array gets a flat body, to keep a round short.
        let body = self.block(if form == 0 { 0 } else { depth });
        match form {
            0 => format!("{label}: for ({kind} {counter} : {kind}Array) {{\n{body}}}"),
            1 => format!("{label}: for ({kind} {counter} = ({kind}) {bound}; {counter} > 0; {counter}--) {{\n{body}}}"),
            2 => format!("{kind} {counter} = 0;\n{label}: while ({counter}++ < {bound}) {{\n{body}}}"),
            3 => format!("int {counter} = 0;\n{label}: do {{\n{body}}} while (++{counter} < {bound});"),
            _ => format!("{label}: for (int {counter} = 0; {counter} < {bound}; {counter}++) {{\n{body}}}"),
        }
    }

    /// A dense or a sparse switch, with some cases that fall through.
    fn switch(&mut self, depth: u32) -> String {
        let (first, stride) = (self.rng.i32(-3..3), self.pick(&[1, 1, 1000]));
        let mut text = format!("switch (({} % 6) * {stride}) {{\n", self.expression(Int, 2));
        let mut labels: Vec<_> =
            (first..first + self.rng.i32(1..5)).map(|key| format!("case {}", key * stride)).collect();
        if !self.one_in(4) {
            labels.insert(self.rng.usize(..=labels.len()), "default".to_owned());
        }
        for label in labels {
            text +=
                &format!("{label}: {{\n{}{}}}\n", self.block(depth.min(1)), self.pick(&["break;\n", "break;\n", ""]));
        }
        text + "}"
    }

    fn try_statement(&mut self, depth: u32) -> String {
        let mut text = format!("try {{\n{}}}", self.block(depth));
        let mut faults = ["ArithmeticException", "NullPointerException", "IndexOutOfBoundsException | Fault"];
        self.rng.shuffle(&mut faults);
        let mut handlers = faults[..self.rng.usize(..=2)].to_vec();
        handlers.extend(self.one_in(2).then_some("RuntimeException"));
        for fault in &handlers {
            let name = self.fresh_name("fault");
            text += &format!(" catch ({fault} {name}) {{\ncaught({name});\n{}}}", self.block(0));
        }
        if handlers.is_empty() || self.one_in(3) {
            text += &format!(" finally {{\n{}}}", self.block(0));
        }
        text
    }

    /// A block that makes a lambda over fresh locals, and calls it.
    fn capturing_lambda(&mut self) -> String {
        let Some(signature) = self.function_signature() else { return format!("{{\n{}}}", self.block(0)) };
        let name = self.fresh_name("lambda");
        let kinds = [self.pick(&Primitive::WEIGHTED), self.pick(&Primitive::WEIGHTED)];
        let captured = kinds.map(|kind| self.local(kind, false)).join("\n");
        let lambda = self.scoped(|this| {
            this.scope.variables.drain(..this.scope.variables.len() - kinds.len());
            this.lambda(&signature)
        });
        let call = self.invocation(&Callee { targets: vec![format!("{name}.apply")], signature }, 1);
        format!("{{\n{captured}\nFunction {name} = {lambda};\nmix({call});\n}}")
    }
}
