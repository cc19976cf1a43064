//! The bytecode verifiers of JVMS 4.10.
//!
//! `operands` holds the static constraints and `execute` the effect of each instruction on a frame of types. Over
//! those two, `checking` follows a method's stack map, and `inference` computes the frames of an old method itself.
//! Which classes are loaded, and in what order, can be seen by a program, so `relations` follows HotSpot in that.

/// Fails with a `VerifyError` unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(crate::error::Stop::verify(format_args!($($message)*)));
        }
    };
}

mod checking;
mod context;
mod error;
mod execute;
mod frame;
mod hierarchy;
mod inference;
mod members;
mod method;
mod operands;
mod relations;
mod stack_map;
mod subroutines;
mod types;

use bumpalo::Bump;
use classfile::{ClassFile, Member, opcode};

use crate::context::{Algorithm, Context};
use crate::error::Stop;
pub use crate::error::{Error, Mismatch, Rejection, RejectionKind};
pub use crate::hierarchy::Hierarchy;
use crate::method::Method;

/// The first version that has stack maps, and the last that can do without.
const STACK_MAP_VERSION: u16 = 50;

/// Verifies every method of a class that has passed format checking and whose supertypes are loaded.
pub fn verify<H: Hierarchy>(class: &ClassFile, hierarchy: &mut H) -> Result<(), Error<H::Error>> {
    let arena = Bump::new();
    let mut context = Context::new(*class, hierarchy, &arena);
    let first = if class.major() >= STACK_MAP_VERSION { Algorithm::Checking } else { Algorithm::Inference };
    match verify_methods(&mut context, first) {
        Err(Failure { stop: Stop::Fault(fault), .. })
            if class.major() == STACK_MAP_VERSION && fault.allows_fallback =>
        {
            verify_methods(&mut context, Algorithm::Inference)
        }
        outcome => outcome,
    }
    .map_err(|failure| failure.into_error(class))
}

fn verify_methods<'a, H: Hierarchy>(
    context: &mut Context<'a, H>,
    algorithm: Algorithm,
) -> Result<(), Failure<'a, H::Error>> {
    context.algorithm = algorithm;
    for member in context.file.methods() {
        let Some(code) = member.code() else { continue };
        let mut method = Method::new(context, member, code);
        let outcome = match algorithm {
            Algorithm::Checking => method.check_types(),
            Algorithm::Inference => method.infer_types(),
        };
        outcome.map_err(|stop| Failure { stop, member, bci: method.bci })?;
    }
    Ok(())
}

struct Failure<'a, E> {
    stop: Stop<E>,
    member: Member<'a>,
    bci: Option<classfile::Bci>,
}

impl<E> Failure<'_, E> {
    fn into_error(self, class: &ClassFile) -> Error<E> {
        let fault = match self.stop {
            Stop::Load(error) => return Error::Load(*error),
            Stop::Fault(fault) => *fault,
        };
        let instruction = self
            .bci
            .zip(self.member.code())
            .map(|(bci, code)| (bci, opcode::mnemonic(code.bytecode[bci]).unwrap_or_else(|| "<illegal>".to_owned())));
        let method = format!("{}.{}{}", class.name(), self.member.name, self.member.descriptor);
        let (kind, problem, mismatch) = (fault.kind, fault.problem, fault.mismatch);
        Error::Rejected(Box::new(Rejection { kind, problem, method, instruction, mismatch }))
    }
}
