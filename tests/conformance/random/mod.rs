//! Generates programs of random methods, to catch any optimization that changes a result.
//!
//! Each method lives in a class of its own, with its own fields and callees, and folds all that it can observe into
//! one printed checksum. Every program compiles and ends: loops count up to a small bound, jumps stand under an `if`,
//! and a callee calls only those declared before it.

mod expression;
mod primitive;
mod statement;
mod unit;

use std::env;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use demitasse_tests::Program;
use fastrand::Rng;

use primitive::Primitive;

const METHODS: usize = 24;

/// `DEMITASSE_SEEDS` as `N` or `FIRST-LAST`, else the few that every test run uses.
pub fn seeds() -> Result<RangeInclusive<u64>> {
    let Ok(text) = env::var("DEMITASSE_SEEDS") else { return Ok(1..=3) };
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    let parse = |seed: &str| seed.parse().with_context(|| format!("DEMITASSE_SEEDS is `{text}`, not N or FIRST-LAST"));
    Ok(parse(first)?..=parse(last)?)
}

pub fn program(seed: u64) -> Result<Program> {
    let mut rng = Rng::with_seed(seed);
    let mut text = String::new();
    let mut calls = String::new();
    for name in (0..METHODS).map(|index| format!("Method{index}")) {
        text += &Generator::new(rng.fork()).unit(&name);
        calls += &format!("if (chosen(args, \"{name}\")) exercise(\"{name}\", {name}::step);\n");
    }
    text += &format!(
        "public class Seed{seed} extends Support {{
        static boolean chosen(String[] args, String name) {{ return args.length == 0 || args[0].equals(name); }}
        public static void main(String[] args) {{\n{calls}}}\n}}"
    );
    Program::new(&format!("Seed{seed}"), &format!("{}{}", include_str!("Support.java"), indent(&text)))
}

/// Lays out generated code by its braces, for whoever has to read a failing method.
fn indent(text: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    indented
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Primitive,
    is_assignable: bool,
}

#[derive(Clone)]
struct Signature {
    parameters: Vec<Primitive>,
    result: Primitive,
}

/// A method that generated code may call.
#[derive(Clone)]
struct Callee {
    /// The ways to write the call, up to its arguments.
    targets: Vec<String>,
    signature: Signature,
}

/// What the code at one point of a method can name.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    /// Expressions of type `Box` that are never null.
    boxes: Vec<String>,
    /// The labels of the enclosing loops.
    loops: Vec<String>,
    /// What a `return` must give.
    result: Option<Primitive>,
}

/// Writes one unit. Its methods are spread over `unit`, `statement` and `expression`.
struct Generator {
    rng: Rng,
    scope: Scope,
    callees: Vec<Callee>,
    /// Statements that change a receiver or run an initializer. They are meant for after the code has turned hot.
    surprises: Vec<String>,
    names: usize,
}

impl Generator {
    fn new(rng: Rng) -> Generator {
        Generator { rng, scope: Scope::default(), callees: Vec::new(), surprises: Vec::new(), names: 0 }
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, prefix: &str, kind: Primitive, is_assignable: bool) -> String {
        let name = self.fresh_name(prefix);
        self.scope.variables.push(Variable { name: name.clone(), kind, is_assignable });
        name
    }

    /// Runs `write`, then forgets what it declared.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Generator) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }
}
