//! `SwitchBootstraps.typeSwitch`: the index of the first label that matches, from a given one on.

use classfile::opcode::*;
use classfile::{AccessFlags, BasicType, Constant, InvokeKind, Kind};
use runtime::class::Traits;
use runtime::pool::Call;
use runtime::{ClassRef, JResult, Name, Thread};

use super::Site;
use super::assembler::{self, Assembler};

const TARGET: u16 = 0;
const RESTART: u16 = 1;

enum Case {
    Type(ClassRef),
    Text(Name),
    Integer(i32),
}

pub(super) fn link(t: &Thread, site: &Site) -> JResult<Option<Call>> {
    let types = site.types.parameters.iter().chain([&site.types.result]).map(|class| class.basic_type());
    if !types.eq([BasicType::Reference, BasicType::Int, BasicType::Int]) || site.from.has(Traits::HIDDEN) {
        return Ok(None);
    }
    let mut cases = Vec::with_capacity(site.arguments.len());
    for &label in &site.arguments {
        cases.push(match (site.class(t, label)?, site.string(label), site.pool.get(label)) {
            (Some(class), ..) => Case::Type(class),
            (_, Some(text), _) => Case::Text(text),
            (.., Some(Constant::Integer(value))) => Case::Integer(value),
            _ => return Ok(None),
        });
    }
    let mut class = assembler::class([site.from.name.bytes(), b"$$TypeSwitch"].concat());
    assembler::method(&mut class, AccessFlags::STATIC, ("typeSwitch", "(Ljava/lang/Object;I)I"), 2, |code| {
        search(code, &cases)
    });
    site.call_helper(t, class)
}

fn search(code: &mut Assembler, cases: &[Case]) {
    let (restart, null) = (code.label(), code.label());
    let starts: Vec<_> = (0..=cases.len()).map(|_| code.label()).collect();
    code.load(Kind::Int, RESTART).branch(IFNE, restart).load(Kind::Reference, TARGET).branch(IFNULL, null);
    for (index, case) in cases.iter().enumerate() {
        code.bind(starts[index]);
        test(code, case, starts[index + 1]);
        code.integer(index as i32);
        code.op(IRETURN);
    }
    code.bind(starts[cases.len()]);
    code.integer(cases.len() as i32);
    code.op(IRETURN).bind(null).int(-1).op(IRETURN);

    // Only a guard that fails restarts the search.
    code.bind(restart).load(Kind::Int, RESTART);
    code.integer(starts.len() as i32);
    code.call(InvokeKind::Static, "java/util/Objects", "checkIndex", "(II)I");
    code.op(POP).load(Kind::Reference, TARGET).branch(IFNULL, null);
    for (index, &start) in starts.iter().enumerate().take(cases.len()).skip(1) {
        code.load(Kind::Int, RESTART);
        code.integer(index as i32);
        code.branch(IF_ICMPEQ, start);
    }
    code.branch(GOTO, starts[cases.len()]);
}

/// Falls through if the target matches.
fn test(code: &mut Assembler, case: &Case, otherwise: classfile::build::Label) {
    let test_type = |code: &mut Assembler, class: &[u8], otherwise| {
        code.load(Kind::Reference, TARGET);
        code.with_class(INSTANCEOF, class);
        code.branch(IFEQ, otherwise);
    };
    match *case {
        Case::Type(class) => test_type(code, class.name.bytes(), otherwise),
        Case::Text(text) => {
            code.string(text);
            code.load(Kind::Reference, TARGET);
            code.call(InvokeKind::Virtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
            code.branch(IFEQ, otherwise);
        }
        Case::Integer(value) => {
            let (not_number, matched) = (code.label(), code.label());
            let boxes = [
                ("java/lang/Number", "intValue", "()I", not_number),
                ("java/lang/Character", "charValue", "()C", otherwise),
            ];
            for (class, getter, descriptor, mismatch) in boxes {
                test_type(code, class.as_bytes(), mismatch);
                code.load(Kind::Reference, TARGET);
                code.call(InvokeKind::Virtual, class, getter, descriptor);
                code.integer(value);
                code.branch(IF_ICMPEQ, matched).branch(GOTO, otherwise).bind(if mismatch == not_number {
                    not_number
                } else {
                    matched
                });
            }
        }
    }
}
