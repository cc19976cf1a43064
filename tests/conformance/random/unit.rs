//! The class around one random method: its fields, its callees, and the `step` that calls it once.
//!
//! Each unit has a class hierarchy of its own, so that each sees a subclass load after it has turned hot.

use super::primitive::Primitive::{self, Int};
use super::{Callee, Generator, Signature};

impl Generator {
    pub(super) fn unit(&mut self, name: &str) -> String {
        self.scope.boxes.push("shared".to_owned());
        // Each part may call those before it.
        let members = [
            self.fields(),
            self.static_callees(),
            self.hierarchy(),
            self.late_class(),
            self.functions(name),
            self.static_callees(),
            self.method_under_test(),
        ]
        .concat();
        format!("class {name} extends Support {{\n{members}}}\n")
    }

    fn fields(&mut self) -> String {
        let (mut text, mut refresh) = (String::new(), String::new());
        for kind in Primitive::ALL {
            let [constant, initial] = [(); 2].map(|()| kind.literal(&mut self.rng));
            let (input, modifier) = (kind.input(), self.pick(&["", "", "", "volatile "]));
            text += &format!(
                "static final {kind} {kind}Constant = opaque({constant});
                static {modifier}{kind} {kind}Static = {initial};
                static {kind}[] {kind}Array = new {kind}[8];\n"
            );
            refresh += &format!(
                "mix({kind}Static); {kind}Static = {input}; shared.{kind}Field = {input};
                for (int i = 0; i < 8; i++) {{ mix({kind}Array[i]); {kind}Array[i] = {input}; }}\n"
            );
        }
        // Left alone, the state would sink to zeros and NaNs.
        format!(
            "{text}static Box shared = new Box();
            static final Object[] things = new Object[8];
            static Base receiver = new Base();
            static Face face = receiver;
            static void refresh() {{
            shared.report();
            shared = new Box();
            for (int i = 0; i < 8; i++) things[i] = i % 3 == 0 ? receiver : new Box(i, round, shared);
            {refresh}}}\n"
        )
    }

    fn signature(&mut self) -> Signature {
        let count = if self.one_in(2) { self.rng.usize(..=2) } else { self.rng.usize(..=8) };
        let parameters = (0..count).map(|_| self.pick(&Primitive::WEIGHTED)).collect();
        Signature { parameters, result: self.pick(&Primitive::WEIGHTED) }
    }

    /// Declares the parameters in the current scope, and gives their list.
    fn parameters(&mut self, signature: &Signature) -> String {
        self.scope.result = Some(signature.result);
        let declare = |&kind| format!("{kind} {}", self.declare("p", kind, true));
        signature.parameters.iter().map(declare).collect::<Vec<_>>().join(", ")
    }

    /// A method that is mostly small enough to inline.
    fn callee(&mut self, modifiers: &str, name: &str, signature: &Signature) -> String {
        self.scoped(|this| {
            let parameters = this.parameters(signature);
            let (count, depth) = this.pick(&[(0, 0), (0, 0), (1, 0), (1, 0), (2, 1)]);
            let body = this.statements(count, depth);
            let depth = this.rng.u32(..=2);
            let value = this.expression(signature.result, depth);
            format!("{modifiers} {} {name}({parameters}) {{\n{body}return {value};\n}}\n", signature.result)
        })
    }

    fn offer(&mut self, receivers: &[&str], name: &str, signature: Signature) {
        let targets = receivers.iter().map(|receiver| format!("{receiver}{name}")).collect();
        self.callees.push(Callee { targets, signature });
    }

    fn static_callees(&mut self) -> String {
        let mut text = String::new();
        for _ in 0..2 {
            let (name, signature) = (self.fresh_name("helper"), self.signature());
            let modifiers = self.pick(&["static", "static", "private static", "static synchronized"]);
            text += &self.callee(modifiers, &name, &signature);
            self.offer(&[""], &name, signature);
        }
        text
    }

    /// An interface and four classes. Only `Base` is used at first: naming another's `make` does not load it.
    fn hierarchy(&mut self) -> String {
        let [declared, defaulted, virtual_, final_] = [(); 4].map(|()| self.signature());
        let parameters = self.scoped(|this| this.parameters(&declared));
        let default = self.callee("default", "defaulted", &defaulted);
        let mut text = format!("interface Face {{\n{} declared({parameters});\n{default}}}\n", declared.result);
        self.scoped(|this| {
            this.scope.boxes.extend(["this", "this"].map(String::from));
            text += "static class Base extends Box implements Face {\n";
            text += &this.callee("public", "declared", &declared);
            text += &this.callee("public", "overridable", &virtual_);
            let modifiers = this.pick(&["final", "final synchronized"]);
            text += &(this.callee(modifiers, "fixed", &final_) + "}\n");
            for (class, parent) in [("Second", "Base"), ("Third", "Second"), ("Fourth", "Base")] {
                text += &format!("static class {class} extends {parent} {{\n");
                text += &format!("static Base make() {{ return new {class}(); }}\n");
                this.offer(&["super."], "overridable", virtual_.clone());
                for (name, signature) in
                    [("declared", &declared), ("defaulted", &defaulted), ("overridable", &virtual_)]
                {
                    if !this.one_in(3) {
                        text += &this.callee("public", name, signature);
                    }
                }
                this.callees.pop();
                text += "}\n";
            }
        });
        self.offer(&["face.", "face.", "receiver.", "rarelyNull(face)."], "declared", declared);
        self.offer(&["face.", "receiver."], "defaulted", defaulted);
        self.offer(&["receiver.", "receiver.", "rarelyNull(receiver)."], "overridable", virtual_);
        self.offer(&["receiver.", "rarelyNull(receiver)."], "fixed", final_);
        self.surprises.extend(["Second", "Third", "Fourth"].map(|class| format!("face = receiver = {class}.make();")));
        text
    }

    /// A class that is first used from hot code. Its initializer has effects, sees its caller's stack, and may fail.
    fn late_class(&mut self) -> String {
        let (body, value) = (self.scoped(|this| this.statements(2, 0)), self.expression(Int, 1));
        let failure = if self.one_in(6) { "if (round > 0) throw new Fault(round);" } else { "" };
        let uses = ["mix(Late.VALUE);", "mix(Late.count++);", "mix(Late.twice(round));", "new Late().report();"];
        self.surprises.extend(uses.map(String::from));
        format!(
            "static class Late extends Box {{
            static int count;
            static {{\ninspect(new Throwable());\nmix(twice(3));\n{body}{failure}\n}}
            static final int VALUE = {value};
            static int twice(int value) {{ return 2 * value + count + Late.VALUE; }}
            }}\n"
        )
    }

    /// A functional interface, and a field whose lambda later gives way to another or to a method reference.
    fn functions(&mut self, unit: &str) -> String {
        let signature = self.signature();
        let parameters = self.scoped(|this| this.parameters(&signature));
        let [first, second] = [(); 2].map(|()| self.scoped(|this| this.lambda(&signature)));
        let referenced = self.callee("static", "referenced", &signature);
        let text = format!(
            "interface Function {{ {} apply({parameters}); }}
            static Function function = {first};
            static Function other() {{\nreturn {second};\n}}\n{referenced}",
            signature.result
        );
        self.surprises.extend(["function = other();".to_owned(), format!("function = {unit}::referenced;")]);
        self.offer(&["function."], "apply", signature);
        text
    }

    pub(super) fn function_signature(&self) -> Option<Signature> {
        self.callees.iter().find(|callee| callee.targets[0] == "function.apply").map(|callee| callee.signature.clone())
    }

    pub(super) fn lambda(&mut self, signature: &Signature) -> String {
        format!("({}) -> {}", self.parameters(signature), self.expression(signature.result, 2))
    }

    fn method_under_test(&mut self) -> String {
        let signature = self.signature();
        let mut method = format!("static {} run({}) {{\n", signature.result, self.parameters(&signature));
        for kind in Primitive::WEIGHTED {
            method += &format!("{kind} {} = {};\n", self.declare("v", kind, true), kind.input());
        }
        // Reading the locals in `finally` checks them after a fault too.
        let report: String = self.scope.variables.iter().map(|variable| format!("mix({}); ", variable.name)).collect();
        let count = self.rng.usize(5..12);
        let (body, value) = (self.statements(count, 3), self.expression(signature.result, 2));
        method += &if self.one_in(2) {
            format!("try {{\n{body}return {value};\n}} finally {{\n{report}\n}}\n}}\n")
        } else {
            format!("{body}{report}\nreturn {value};\n}}\n")
        };

        let arguments = signature.parameters.iter().map(|kind| kind.input()).collect::<Vec<_>>().join(", ");
        let step = format!(
            "static void step(int round) {{
            if (round % 32 == 0) refresh();
            if (round == 2400) receiver = Second.make();
            if (round > 2700) face = receiver = round % 3 == 0 ? Third.make() : new Base();
            if (round > 2850 && round % 4 == 0) face = receiver = Fourth.make();
            mix(run({arguments}));
            }}\n"
        );
        method + &step
    }
}
