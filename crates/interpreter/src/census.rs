//! Counts the straight runs of ops that optimized code executes, for choosing fusions. Only `count-ops` builds have it.

use std::cell::RefCell;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use hashbrown::HashMap;

use crate::code::Ip;
use crate::op::Opcode;
use crate::stack::Fp;

/// A prime, so that samples do not fall in step with a loop.
const RUNS_PER_SAMPLE: u32 = 211;

#[derive(Default)]
struct Census {
    last: Option<Ip>,
    file: Option<File>,
    runs: u32,
    run: Vec<Opcode>,
    names: HashMap<Opcode, String>,
}

thread_local!(static CENSUS: RefCell<Census> = RefCell::default());

/// This process's file in the folder that `DEMITASSE_CENSUS` names.
fn create_file() -> File {
    let folder = PathBuf::from(std::env::var_os("DEMITASSE_CENSUS").expect("DEMITASSE_CENSUS names a folder"));
    File::create(folder.join(std::process::id().to_string())).expect("the census folder is writable")
}

/// Writes a sample of the runs, one a line: the ops between two jumps, each with its opcode.
pub fn count(ip: Ip, fp: Fp) {
    CENSUS.with_borrow_mut(|census| {
        if census.last.replace(ip).is_none_or(|last| last.add(1) != ip) {
            if !census.run.is_empty() {
                let names: Vec<_> = census.run.drain(..).map(|opcode| census.names[&opcode].as_str()).collect();
                let line = names.join(",") + "\n";
                census.file.get_or_insert_with(create_file).write_all(line.as_bytes()).expect("the census is written");
            }
            census.runs += 1;
        }
        let opcode = ip.op().opcode;
        if census.runs.is_multiple_of(RUNS_PER_SAMPLE)
            && opcode.kind() != crate::op::Kind::Leave
            && fp.code().generation > 0
        {
            let via = crate::op::via::NAMES[usize::from(opcode.via())];
            census.names.entry(opcode).or_insert_with(|| format!("{} {:?} {via}", opcode.0, opcode.kind()));
            census.run.push(opcode);
        }
    });
}
