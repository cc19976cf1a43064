//! A path from a root to a loader, in the names of threads, frames and fields.

use std::fmt::{self, Display};

use heap::{Ref, layout};
use runtime::reach::{Edge, Node, Root};
use runtime::{FieldRef, LoaderId, ThreadId, Vm};
use serde::Serialize;

use super::Usage;
use super::advice::Advice;
use crate::text::{self, Plain};

/// A longer path, as through a linked list, is shown by its two ends.
const MAX_STEPS: usize = 40;

/// A path in the heap, which the next allocation invalidates. Its first edge is a root.
pub struct Route<'a> {
    pub vm: &'a Vm,
    pub roots: &'a [(Root, Node)],
    pub steps: Vec<(Edge, Node)>,
}

/// The same in words.
#[derive(Serialize)]
pub struct Path {
    steps: Vec<String>,
    #[serde(flatten)]
    advice: Option<Advice>,
}

impl Route<'_> {
    pub fn root(&self) -> Root {
        let (Edge::Root(index), _) = self.steps[0] else { unreachable!("a path starts at a root") };
        self.roots[index as usize].0
    }

    /// The last edge that a program can clear.
    pub fn last_reference(&self) -> Edge {
        let edges = self.steps.iter().map(|&(edge, _)| edge);
        edges.rev().find(|edge| matches!(edge, Edge::Root(_) | Edge::Slot(..))).expect("a path starts at a root")
    }

    /// The fields along the way.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = FieldRef> {
        self.steps.iter().filter_map(|&(edge, _)| match edge {
            Edge::Slot(object, offset) => self.field(object, offset),
            _ => None,
        })
    }

    /// The thread that is the root, if the loader started it or it runs the loader's code. Its end is then the cure.
    pub fn own_thread(&self, usage: &Usage, loader: LoaderId) -> Option<ThreadId> {
        let (Root::Thread(id) | Root::Frame(id, _) | Root::Handle(id)) = self.root() else { return None };
        let thread = self.vm.scheduler.thread(id)?;
        let is_own = usage.started_at(id, loader).is_some()
            || self.vm.class_of(self.vm.heap.anchored(thread.object).non_null()?).loader == loader
            || thread.frames().iter().any(|frame| frame.method.holder.loader == loader);
        is_own.then_some(id)
    }

    fn field(&self, object: Ref, offset: u32) -> Option<FieldRef> {
        let class = self.vm.class_of(object);
        let statics = self.vm.known.class.is(class).then(|| self.vm.represented_by(object).fields());
        let instance = class.ancestry().flat_map(|class| class.fields()).filter(|field| !field.is_static());
        instance.chain(statics.into_iter().flatten().filter(|field| field.is_static())).find(|it| it.offset == offset)
    }

    fn words(&self, edge: Edge, node: Node) -> Option<String> {
        let vm = self.vm;
        let thread = |id| format!("thread \"{}\"", vm.scheduler.thread(id).map(|it| it.name()).unwrap_or_default());
        let Node::Object(object) = node else {
            return match (edge, self.root()) {
                (Edge::Root(_), Root::Frame(id, frame)) => Some(format!("{} runs {frame}", thread(id))),
                (Edge::Keeps(keeper), _) => self.keeper_words(keeper, node),
                _ => None,
            };
        };
        let target = text::object(vm, object);
        Some(match edge {
            Edge::Root(_) => match self.root() {
                Root::Thread(id) => format!("{}, a {}", thread(id), vm.class_of(object)),
                Root::Frame(id, frame) => format!("{}, a local of {frame} -> {target}", thread(id)),
                Root::Handle(id) => format!("{}, a lock or an argument -> {target}", thread(id)),
                Root::Permanent => format!("{target}, which the VM keeps for good"),
            },
            Edge::Slot(source, offset) => match self.field(source, offset) {
                Some(field) => {
                    let holder = field.holder.to_string();
                    let (kind, holder) =
                        if field.is_static() { ("static ", &*holder) } else { ("", holder.rsplit('.').next()?) };
                    format!("{kind}{holder}.{} -> {target}", field.name)
                }
                None => {
                    format!("[{}] -> {target}", (offset as usize).checked_sub(layout::ELEMENTS)? / size_of::<Ref>())
                }
            },
            Edge::Holds(_) | Edge::Keeps(_) => format!("one of its classes or constants -> {target}"),
        })
    }

    /// Nothing needs saying if the object is the loader itself.
    fn keeper_words(&self, keeper: Ref, owner: Node) -> Option<String> {
        let (vm, class) = (self.vm, self.vm.class_of(keeper));
        let (relation, class) = match vm.known.class.is(class) {
            true => ("its loader", vm.represented_by(keeper)),
            false => ("its class's loader", Some(class).filter(|class| Node::Owner(class.owner) == owner)?),
        };
        Some(format!("{relation} -> '{}'", text::loader_name(vm, class.loader)))
    }

    pub fn describe(&self, advice: Option<Advice>) -> Path {
        let words = |steps: &[(Edge, Node)]| steps.iter().filter_map(|&(edge, node)| self.words(edge, node)).collect();
        let steps = match self.steps.len().checked_sub(MAX_STEPS) {
            None | Some(0) => words(&self.steps),
            Some(more) => {
                let (start, end) = (&self.steps[..MAX_STEPS / 2], &self.steps[MAX_STEPS / 2 + more..]);
                [words(start), vec![format!("({more} more references)")], words(end)].concat()
            }
        };
        Path { steps, advice }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            writeln!(f, "    {}{}", if index == 0 { "" } else { "  " }, Plain(step))?;
        }
        self.advice
            .iter()
            .try_for_each(|it| writeln!(f, "    Cause: {}.\n    Fix: {}.", Plain(&it.cause), Plain(&it.fix)))
    }
}
