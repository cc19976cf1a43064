//! Assembles a comma-separated list of instructions, `label:`, `frame LOCALS | STACK` and `catch FROM TO AT TYPE`.
//! After a mnemonic come a label, a class, a member as `CLASS NAME DESCRIPTOR`, or raw operand bytes.

use std::collections::HashMap;
use std::sync::LazyLock;

use classfile::build::{CodeBuilder, PoolBuilder, words};
use classfile::opcode::*;
use classfile::{InvokeKind, MemberKind};

static OPCODES: LazyLock<HashMap<String, u8>> =
    LazyLock::new(|| (0..=JSR_W).map(|opcode| (mnemonic(opcode).unwrap(), opcode)).collect());

pub fn assemble(pool: &mut PoolBuilder, mut code: CodeBuilder, source: &str) -> CodeBuilder {
    let mut labels = HashMap::new();
    let mut label = |code: &mut CodeBuilder, name| *labels.entry(name).or_insert_with(|| code.label());
    let (mut frames, mut frame_count, mut first_free) = (Vec::new(), 0, 0);
    for item in source.split(',') {
        match item.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [name] if name.ends_with(':') => {
                let label = label(&mut code, name.trim_end_matches(':'));
                code.bind(label);
            }
            ["catch", from, to, at, caught] => {
                let [from, to, at] = [from, to, at].map(|name| label(&mut code, name));
                code.handler(from, to, at, (caught != "any").then(|| pool.class(caught)));
            }
            ["frame", ref types @ ..] => {
                frames.push(255);
                frames.extend(words([(code.bci() - first_free) as u16]));
                let mut parts = types.split(|&word| word == "|");
                (0..2).for_each(|_| write_types(pool, parts.next().unwrap_or_default(), &mut frames));
                (frame_count, first_free) = (frame_count + 1, code.bci() + 1);
            }
            [name, ref operands @ ..] => {
                _ = match (OPCODES[name], operands) {
                    (opcode @ (IFEQ..=JSR | IFNULL | IFNONNULL), &[target]) => {
                        let target = label(&mut code, target);
                        code.branch(opcode, target)
                    }
                    (opcode @ (NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | LDC_W), &[class]) => {
                        code.op_with(opcode, pool.class(class))
                    }
                    (INVOKEINTERFACE, &[class, name, descriptor]) => {
                        let method = pool.member(MemberKind::InterfaceMethod, class, name, descriptor);
                        code.invoke(InvokeKind::Interface, method, descriptor)
                    }
                    (opcode @ GETSTATIC..=INVOKESTATIC, &[class, name, descriptor]) => {
                        let kind = if opcode <= PUTFIELD { MemberKind::Field } else { MemberKind::Method };
                        code.op_with(opcode, pool.member(kind, class, name, descriptor))
                    }
                    (opcode, bytes) => {
                        code.op(opcode).raw(&Vec::from_iter(bytes.iter().map(|byte| byte.parse().unwrap())))
                    }
                }
            }
        }
    }
    if frame_count > 0 {
        code.attribute("StackMapTable", [words([frame_count]), frames].concat());
    }
    code
}

fn write_types(pool: &mut PoolBuilder, types: &[&str], out: &mut Vec<u8>) {
    out.extend(words([types.len() as u16]));
    for name in types {
        let simple = ["top", "I", "F", "D", "J", "null", "this"].iter().position(|simple| simple == name);
        match (simple, name.strip_prefix("new@")) {
            (Some(tag), _) => out.push(tag as u8),
            (_, Some(bci)) => out.extend([8, 0, bci.parse().unwrap()]),
            _ => out.extend([vec![7], words([pool.class(name).0])].concat()),
        }
    }
}
