//! The helpful messages of `NullPointerException` (JEP 358), worded as HotSpot words them.
//!
//! The message is worked out when it is asked for, from the bytecode at the top of the exception's trace.

use classfile::{BasicType, Bci, Code, ConstantPool, CpIndex, Effect, Instruction, InvokeKind, Kind, MethodDescriptor};
use runtime::native::Native;
use runtime::{Frame, Handle, JResult, MethodRef, Thread, backtrace, natives, string};

pub const NATIVES: &[Native] = natives! { "getExtendedNPEMessage" => extended_message };

/// How many steps of an access path are shown.
const MAX_DETAIL: usize = 5;
/// The analysis gives up when it has copied this many stack words, or described this many operands.
const MAX_WORDS: usize = 1_000_000;
const MAX_NESTING: usize = 200;

fn extended_message(t: &Thread, this: Handle) -> JResult<Option<Handle>> {
    if t.vm().options.switches.omit_null_messages {
        return Ok(None);
    }
    let trace = this.get(t, &t.known().throwable_backtrace).filter(|&trace| !backtrace::has_hidden_top(t, trace));
    let top = trace.and_then(|trace| backtrace::frames(t, trace).first().copied());
    top.and_then(message).map(|message| string::new(t, &message)).transpose()
}

fn message(Frame { method, bci }: Frame) -> Option<String> {
    let (code, bci) = (method.code().filter(|_| method.stub.is_none())?, Bci::from(bci));
    let pool = method.holder.file()?.pool();
    let (instruction, _) = classfile::decode(code.bytecode, bci).ok()?;
    let action = failed_action(pool, instruction)?;
    let analysis = Analysis { method, code, pool, states: simulate(code, pool, bci) };
    // Whatever the instruction, the reference is its deepest operand.
    let depth = instruction.stack_words(pool).0 - 1;
    let is_result = matches!(analysis.source(bci, depth), Some((_, Instruction::Invoke(..))));
    let result_of = if is_result { "the return value of " } else { "" };
    let cause = analysis.describe(bci, depth, MAX_DETAIL, 0).map(|it| format!(" because {result_of}\"{it}\" is null"));
    Some(format!("Cannot {action}{}", cause.unwrap_or_default()))
}

/// `None` if the instruction cannot have thrown, so that the program made the exception itself.
fn failed_action(pool: ConstantPool, instruction: Instruction) -> Option<String> {
    let elements = |element: BasicType| match element {
        BasicType::Reference => "object",
        BasicType::Byte => "byte/boolean",
        other => other.java_name(),
    };
    Some(match instruction {
        Instruction::ArrayLoad(element) => format!("load from {} array", elements(element)),
        Instruction::ArrayStore(element) => format!("store to {} array", elements(element)),
        Instruction::ArrayLength => "read the array length".into(),
        Instruction::Throw => "throw exception".into(),
        Instruction::MonitorEnter => "enter synchronized block".into(),
        Instruction::MonitorExit => "exit synchronized block".into(),
        Instruction::GetField(index) => format!("read field \"{}\"", pool.member_ref(index).name),
        Instruction::PutField(index) => format!("assign field \"{}\"", pool.member_ref(index).name),
        Instruction::Invoke(kind, index) if kind != InvokeKind::Static && pool.member_ref(index).name != "<init>" => {
            format!("invoke \"{}\"", method_name(pool, index))
        }
        _ => return None,
    })
}

fn member_name(pool: ConstantPool, index: CpIndex) -> String {
    let member = pool.member_ref(index);
    match &*pool.class_name(member.class).external().to_string() {
        "java.lang.Object" => format!("Object.{}", member.name),
        "java.lang.String" => format!("String.{}", member.name),
        class => format!("{class}.{}", member.name),
    }
}

fn method_name(pool: ConstantPool, index: CpIndex) -> String {
    let shorten = |name: String| match name.strip_prefix("java.lang.") {
        Some(short) if short.starts_with("Object") || short.starts_with("String") => short.to_owned(),
        _ => name,
    };
    let parameters = MethodDescriptor::new(pool.member_ref(index).descriptor).parameters();
    let parameters: Vec<_> = parameters.map(|parameter| shorten(parameter.to_string())).collect();
    format!("{}({})", member_name(pool, index), parameters.join(", "))
}

/// What is known before an instruction.
#[derive(Clone, Default)]
struct State {
    /// For each word of the stack, the instruction that pushed it, if that is the same on every path.
    sources: Vec<Option<u16>>,
    /// Which of the first 64 locals have been assigned, and so no longer hold an argument.
    written: u64,
}

impl State {
    fn after(mut self, instruction: Instruction, bci: Bci, pool: ConstantPool) -> Self {
        let (pops, pushes) = instruction.stack_words(pool);
        let popped = self.sources.split_off(self.sources.len().saturating_sub(pops));
        match (instruction, instruction.effect()) {
            (Instruction::CheckCast(_), _) => self.sources.extend(popped),
            (_, Effect::Shuffle(shuffle)) => {
                self.sources.extend(shuffle.gives.iter().map(|&word| popped.get(usize::from(word)).copied().flatten()));
            }
            _ => self.sources.extend(std::iter::repeat_n(Some(bci as u16), pushes)),
        }
        if let Instruction::Store(kind, slot) = instruction {
            self.written |= (if kind.is_wide() { 3u64 } else { 1 }).unbounded_shl(slot.into());
        }
        self
    }
}

/// Goes through the code in order, again if need be, until the state before `goal` is known.
fn simulate(code: Code, pool: ConstantPool, goal: Bci) -> Vec<Option<State>> {
    let mut states = vec![None; code.bytecode.len() + 1];
    states[0] = Some(State::default());
    for handler in code.handlers() {
        states[usize::from(handler.handler)] = Some(State { sources: vec![None], written: 0 });
    }
    let (mut words, mut has_grown) = (0, true);
    while std::mem::take(&mut has_grown) {
        let mut bci = 0;
        while let Ok((instruction, next)) = classfile::decode(code.bytecode, bci) {
            if let Some(state) = states[bci].clone() {
                words += state.sources.len() + 1;
                if bci == goal || words > MAX_WORDS {
                    return states;
                }
                let state = state.after(instruction, bci, pool);
                for successor in instruction.falls_through().then_some(next).into_iter().chain(instruction.targets()) {
                    let mut merged = state.clone();
                    has_grown |= states[successor].is_none();
                    for (new, old) in merged.sources.iter_mut().zip(states[successor].iter().flat_map(|it| &it.sources))
                    {
                        new.take_if(|new| Some(*new) != *old);
                    }
                    states[successor] = Some(merged);
                }
            }
            bci = next;
        }
    }
    states
}

struct Analysis {
    method: MethodRef,
    code: Code<'static>,
    pool: ConstantPool<'static>,
    states: Vec<Option<State>>,
}

impl Analysis {
    /// The instruction that pushed the word at `depth` below the top of the stack before `bci`.
    fn source(&self, bci: Bci, depth: usize) -> Option<(Bci, Instruction<'static>)> {
        let source = Bci::from((*self.states[bci].as_ref()?.sources.iter().rev().nth(depth)?)?);
        Some((source, classfile::decode(self.code.bytecode, source).ok()?.0))
    }

    /// That word as an expression.
    fn describe(&self, bci: Bci, depth: usize, detail: usize, nesting: usize) -> Option<String> {
        let (source, instruction) = self.source(bci, depth).filter(|_| detail > 0 && nesting < MAX_NESTING)?;
        let operand = |depth, detail| self.describe(source, depth, detail, nesting + 1);
        Some(match instruction {
            Instruction::Null => "null".into(),
            Instruction::Int(value) => value.to_string(),
            Instruction::Load(Kind::Int | Kind::Reference, slot) => {
                let is_argument = slot < 64 && self.states[bci].as_ref()?.written >> slot & 1 == 0;
                self.local_name(slot, source, is_argument)
            }
            Instruction::ArrayLoad(BasicType::Int | BasicType::Reference) => {
                let [array, index] = [operand(1, detail - 1), operand(0, detail)].map(|it| it.unwrap_or("...".into()));
                format!("{array}[{index}]")
            }
            Instruction::GetStatic(index) => member_name(self.pool, index),
            Instruction::GetField(index) => {
                let holder = operand(0, detail - 1).map(|holder| holder + ".").unwrap_or_default();
                format!("{holder}{}", self.pool.member_ref(index).name)
            }
            Instruction::Invoke(_, index) => method_name(self.pool, index),
            _ => return None,
        })
    }

    fn local_name(&self, slot: u16, bci: Bci, is_argument: bool) -> String {
        if let Some(name) = self.code.local_variable_name(slot, bci) {
            return name.to_string();
        }
        let first = usize::from(self.method.is_static());
        let arguments = self.method.argument_types().zip(first..);
        let mut numbers = arguments.flat_map(|(basic, number)| std::iter::repeat_n(number, basic.slots()));
        match numbers.nth(slot.into()).filter(|_| is_argument) {
            Some(0) => "this".into(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{slot}>"),
        }
    }
}
