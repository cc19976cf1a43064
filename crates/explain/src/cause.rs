//! Why a thread needs a class: the instruction that it is at, or the step of another class's life that it is in.

use classfile::{Constant, Instruction, opcode};
use runtime::class::Traits;
use runtime::{Frame, Thread};

use crate::record::{Cause, Number};
use crate::text::is_jdk;

/// Tells a point in a thread's run from those around it, and holds on to nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    depth: usize,
    method: usize,
    bci: u16,
}

impl Position {
    pub fn of(frames: &[Frame]) -> Self {
        let (method, bci) = frames.first().map_or((0, 0), |top| (std::ptr::from_ref(top.method).addr(), top.bci));
        Self { depth: frames.len(), method, bci }
    }
}

#[derive(PartialEq, Eq)]
pub enum Step {
    Deriving,
    Verifying,
    Initializing(Number),
}

/// The steps that one thread is in the middle of, outermost first, each with its class's name.
#[derive(Default)]
pub struct Steps(Vec<(Step, String, Position)>);

impl Steps {
    pub fn begin(&mut self, step: Step, class: String, frames: &[Frame]) {
        self.drop_abandoned(frames);
        self.0.push((step, class, Position::of(frames)));
    }

    /// Ends the innermost such step, and any within it.
    pub fn end(&mut self, step: &Step) {
        if let Some(place) = self.0.iter().rposition(|(other, ..)| other == step) {
            self.0.truncate(place);
        }
    }

    /// No event marks a failure to derive or to verify, but the thread has left the frame by then.
    fn drop_abandoned(&mut self, frames: &[Frame]) {
        let is_running = |start: Position| {
            frames.len().checked_sub(start.depth).is_some_and(|deeper| Position::of(&frames[deeper..]) == start)
        };
        self.0.retain(|(step, _, start)| matches!(step, Step::Initializing(_)) || is_running(*start));
    }

    pub fn innermost_initialization(&self) -> Option<Number> {
        self.0
            .iter()
            .rev()
            .find_map(|(step, ..)| if let Step::Initializing(class) = step { Some(*class) } else { None })
    }

    /// The cause as the JDK's code sees it, and as the program's own code does.
    pub fn causes(&mut self, t: &Thread, frames: &[Frame]) -> Causes {
        self.drop_abandoned(frames);
        let asking = asking_frames(t, frames);
        let nearest = asking.iter().find(|frame| !frame.method.is_hidden() && !frame.method.is_native());
        let own = asking.iter().find(|frame| !is_jdk(frame.method.holder) && !frame.method.is_hidden());
        let step = self.0.last().filter(|(.., start)| start.depth >= asking.len()).map(|(step, class, _)| match step {
            Step::Deriving => format!("its subtype {class}"),
            Step::Verifying => format!("the verification of {class}"),
            Step::Initializing(_) => format!("its subtype {class}"),
        });
        let cause = |frame: Option<&Frame>| Cause {
            by: step.clone().or_else(|| frame.and_then(instruction)).unwrap_or_else(|| "the launcher".into()),
            at: frame.map(Frame::to_string),
        };
        let is_launching =
            frames.last().is_none_or(|it| it.method.holder.name.package().bytes().ends_with(b"/launcher"));
        let launcher = is_launching.then(|| cause(None));
        Causes { nearest: cause(nearest), own: own.map(|frame| cause(Some(frame))), launcher }
    }
}

pub struct Causes {
    nearest: Cause,
    pub own: Option<Cause>,
    launcher: Option<Cause>,
}

impl Causes {
    /// The program's classes are explained by the program's code, whatever reflection lies between.
    pub fn for_class(self, is_jdk: bool) -> Cause {
        self.own.or(self.launcher).filter(|_| !is_jdk).unwrap_or(self.nearest)
    }
}

/// The stack below the class loaders that are passing a request on.
pub fn asking_frames<'a>(t: &Thread, frames: &'a [Frame]) -> &'a [Frame] {
    let is_loading = |Frame { method, .. }: &Frame| {
        let is_loader = method.holder.is_subclass_of(t.known().class_loader.get());
        is_loader || method.holder.has(Traits::STUB) || method.holder.name.package() == "jdk/internal/loader"
    };
    // `doPrivileged` and the JDK's shared secrets lie between a loader's own frames.
    let is_between = |Frame { method, .. }: &Frame| {
        let prefixes: [&[u8]; 3] = [b"java/security/", b"java/net/URLClassLoader$", b"java/lang/System$"];
        prefixes.iter().any(|prefix| method.holder.name.bytes().starts_with(prefix))
    };
    let passing = frames.iter().take_while(|frame| is_loading(frame) || is_between(frame)).count();
    let loading = frames[..passing].iter().rposition(is_loading).map_or(0, |last| last + 1);
    &frames[loading..]
}

/// The instruction of a frame, with the symbol that it names.
fn instruction(frame: &Frame) -> Option<String> {
    let body = frame.method.body();
    let (code, pool) = (body.code()?.bytecode, body.holder.file()?.pool());
    let symbol = match classfile::decode(code, frame.bci.into()).ok()?.0 {
        Instruction::GetStatic(index)
        | Instruction::PutStatic(index)
        | Instruction::GetField(index)
        | Instruction::PutField(index)
        | Instruction::Invoke(_, index) => {
            let member = pool.member_ref(index);
            format!(" {}.{}", pool.class_name(member.class).external(), member.name)
        }
        Instruction::New(index)
        | Instruction::NewReferenceArray(index)
        | Instruction::NewMultiArray(index, _)
        | Instruction::CheckCast(index)
        | Instruction::InstanceOf(index)
        | Instruction::Ldc { index, .. }
            if matches!(pool.get(index), Some(Constant::Class(_))) =>
        {
            format!(" {}", pool.class_name(index).external())
        }
        Instruction::InvokeDynamic(index) => format!(" {}", pool.name_and_type_of(index).0),
        _ => String::new(),
    };
    Some(format!("{}{symbol}", opcode::mnemonic(code[usize::from(frame.bci)])?))
}
