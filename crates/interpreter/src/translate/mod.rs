//! Bytecode to register code.
//!
//! The translator runs the bytecode abstractly, block by block, on a frame of [`Value`]s, and emits an op only for real
//! work. It neither resolves nor allocates. The first translation of a method does no more than that. Later ones also
//! inline calls and fold what is known to be constant; they stay correct without deoptimization, because each guess is
//! guarded by a test that falls back on a plain call.

mod body;
mod branches;
mod calls;
mod constants;
mod flow;
mod instructions;
mod layout;
mod locking;
mod objects;
mod output;
mod primitives;
mod value;

use std::fmt;

use hashbrown::HashMap;
use heap::{Anchor, ClassId, Ref};
use runtime::thread::RED_ZONE_SLOTS;
use runtime::{MethodRef, Vm};

pub use self::body::Plan;
use self::output::Output;
use self::value::Value;
use crate::code::{CallProfile, Code, Site};
use crate::op::{Key, Linkage, Relation};

/// Slots are 16 bits wide, and a call's arguments go a little past the frame.
const MAX_FRAME_SLOTS: usize = 65_000;
/// A frame of this size fits in the stack's red zone, and needs no check of its own.
const SMALL_FRAME_SLOTS: usize = RED_ZONE_SLOTS - 16;

/// Why a valid method cannot be translated. It completes a sentence about the method.
#[derive(Clone, Copy, Debug)]
pub struct Limit(&'static str);

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "is too large for this VM: it {}", self.0)
    }
}

struct Translator<'a> {
    vm: &'a Vm,
    root: MethodRef,
    optimizes: bool,
    out: Output,
    /// The locals and operands on the current path, those of inlined methods on top of their callers'.
    frame: Vec<Value>,
    frame_slots: usize,
    /// The scope and bci being translated.
    site: Site,
    /// Whether the current path is thought to be rare.
    is_cold: bool,
    /// The methods being translated, the root first.
    nesting: Vec<MethodRef>,
    /// For the objects that have been written into frames as constants.
    anchors: HashMap<Ref, Anchor>,
    limit: Option<Limit>,
}

/// Translates a method whose holder is linked, for its first call.
pub fn first(vm: &Vm, method: MethodRef) -> Result<&'static Code, Limit> {
    translate(vm, method, None)
}

/// Translates a hot method again. If that meets a limit, the method keeps the code that it has.
pub fn again(vm: &Vm, latest: &Code) {
    if latest.frame_slots as usize > SMALL_FRAME_SLOTS / 2 || translate(vm, latest.method, Some(latest)).is_err() {
        latest.is_outdated.set(false);
    }
}

fn translate(vm: &Vm, method: MethodRef, earlier: Option<&Code>) -> Result<&'static Code, Limit> {
    let plan = Plan::of(vm, method)?;
    let mut translator = Translator {
        vm,
        root: method,
        optimizes: earlier.is_some(),
        out: Output::sized_for(method, earlier.is_some()),
        frame: Vec::with_capacity(16),
        frame_slots: 0,
        site: Site::default(),
        is_cold: false,
        nesting: Vec::new(),
        anchors: HashMap::new(),
        limit: None,
    };
    translator.translate_root(&plan);
    let Translator { out, frame_slots, limit, .. } = translator;
    limit.map_or(Ok(()), Err)?;
    if frame_slots > if earlier.is_some() { SMALL_FRAME_SLOTS } else { MAX_FRAME_SLOTS } {
        return Err(Limit("needs more than 65,000 locals and operands at once"));
    }

    let (laid, out) = out.lay_out(earlier.is_some());
    let home = vm.loader(method.holder.home);
    let arena = &home.arena;
    let new_profiles = || arena.keep_all(plan.calls().iter().map(|&bci| CallProfile { bci, ..CallProfile::default() }));
    let code = Code {
        method,
        frame_slots: frame_slots as u32,
        generation: earlier.map_or(0, |code| code.generation + 1),
        samples: 0.into(),
        is_outdated: false.into(),
        profiles: earlier.map_or_else(new_profiles, |code| code.profiles),
        sites: arena.copy(&laid.sites),
        maps: arena.copy(&out.maps.words),
        scopes: arena.copy(&out.scopes),
        catches: arena.copy(&laid.catches),
        pauses: arena.copy(&laid.pauses),
    }
    .install(arena, &laid.ops);
    if earlier.is_some() {
        register_class_checks(vm, code);
    }
    if vm.options.print_code.as_ref().is_some_and(|text| format!("{}.{}", method.holder, method.name).contains(text)) {
        eprint!("{code}");
    }
    Ok(code)
}

/// Has each guard and inline cache emptied when its class is unloaded.
fn register_class_checks(vm: &Vm, code: &Code) {
    for ip in code.ips() {
        let class = match ip.op().kind().form().key {
            Some(Key::Branch(_, Relation::Class, ..)) => ip.op().y,
            Some(Key::Call(Linkage::Cached, _)) => ip.op().x,
            _ => continue,
        };
        if let Some(class) = vm.live_class(ClassId(class as u32)) {
            crate::inline_cache::depend(vm, ip, code.method.holder.owner, class);
        }
    }
}
