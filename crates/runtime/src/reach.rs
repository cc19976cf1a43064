//! A breadth-first search of the heap that remembers how it came to each object. It follows what the collector follows.
//!
//! It holds bare references, so it is valid only until the next allocation.

use std::collections::VecDeque;

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use heap::{Kind, OwnerId, Ref, Strength};

use crate::services::StackRoots;
use crate::{Frame, ThreadId, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Object(Ref),
    /// The classes of one loader, which live and die together.
    Owner(OwnerId),
}

#[derive(Clone, Copy, Debug)]
pub enum Root {
    /// The `java.lang.Thread` of a live thread.
    Thread(ThreadId),
    /// A local of this frame, or the class whose code it runs.
    Frame(ThreadId, Frame),
    /// Held by the VM for a thread.
    Handle(ThreadId),
    /// A class or a loader that cannot unload, or a constant of one.
    Permanent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The root at this index of [`roots`].
    Root(u32),
    /// The field or element at an offset.
    Slot(Ref, u32),
    /// From an instance, a mirror or a loader to its owner.
    Keeps(Ref),
    /// From an owner to one of its mirrors, constants or dependencies.
    Holds(OwnerId),
}

impl Edge {
    pub fn source(self) -> Option<Node> {
        match self {
            Self::Root(_) => None,
            Self::Slot(object, _) | Self::Keeps(object) => Some(Node::Object(object)),
            Self::Holds(owner) => Some(Node::Owner(owner)),
        }
    }
}

/// Every root, with the more telling kinds first, so that they win among paths of one length.
pub fn roots(vm: &Vm) -> Vec<(Root, Node)> {
    let (mut objects, mut others) = (Vec::new(), Vec::new());
    for thread in vm.scheduler.threads() {
        let (id, mut stack) = (thread.id, StackRoots { frames: Some(Vec::new()), ..StackRoots::default() });
        objects.push((Root::Thread(id), Node::Object(vm.heap.anchored(thread.object))));
        (vm.services.stack_roots)(&thread, &mut stack);
        others.extend(thread.frames().into_iter().map(|it| (Root::Frame(id, it), Node::Owner(it.method.holder.owner))));
        let locals = stack.slots.iter().zip(stack.frames.iter().flatten());
        others.extend(locals.map(|(slot, &frame)| (Root::Frame(id, frame), Node::Object(slot.get()))));
        let anchored = [thread.current, thread.scoped_values].map(|anchor| vm.heap.anchored(anchor));
        let held =
            [thread.handle_roots(), crate::monitor::owned_by(&thread), anchored.into(), vec![thread.blocker.get()]];
        let held = held.into_iter().flatten();
        others.extend(held.map(|object| (Root::Handle(id), Node::Object(object))));
    }
    objects.append(&mut others);
    // What the VM anchors on behalf of a thread, such as a monitor with a queue, goes when the thread does.
    let of_threads: HashSet<_> =
        objects.iter().filter(|(root, _)| !matches!(root, Root::Frame(..))).map(|it| it.1).collect();
    let anchored = vm.heap.anchors_held_by(OwnerId::PERMANENT).into_iter().map(|anchor| vm.heap.anchored(anchor));
    let is_permanent =
        |&it: &Ref| !it.is_null() && (!of_threads.contains(&Node::Object(it)) || vm.known.class.is(vm.class_of(it)));
    objects.extend(anchored.filter(is_permanent).map(|object| (Root::Permanent, Node::Object(object))));
    objects.retain(|(_, node)| !matches!(*node, Node::Object(Ref::NULL) | Node::Owner(OwnerId::PERMANENT)));
    objects
}

/// Visits what `node` refers to. The referent of a `java.lang.ref.Reference` comes with its strength.
pub fn for_each_edge(vm: &Vm, node: Node, mut visit: impl FnMut(Edge, Node, Option<Strength>)) {
    let heap = &vm.heap;
    match node {
        Node::Owner(owner) => {
            let held = heap.anchors_held_by(owner).into_iter().filter_map(|anchor| heap.anchored(anchor).non_null());
            held.for_each(|object| visit(Edge::Holds(owner), Node::Object(object), None));
        }
        Node::Object(object) => {
            let shape = heap.shape(heap.class_of(object));
            let kept = heap.owners_kept_by(object, &shape).into_iter().filter(|&owner| owner != OwnerId::PERMANENT);
            kept.for_each(|owner| visit(Edge::Keeps(object), Node::Owner(owner), None));
            heap.for_each_reference(object, |offset, value| {
                let strength = match shape.kind {
                    Kind::Reference(strength) if offset == heap.reference_fields().referent => Some(strength),
                    _ => None,
                };
                visit(Edge::Slot(object, offset as u32), Node::Object(value), strength);
            });
        }
    }
}

/// Each node that was reached, with the last edge of a shortest path to it.
pub struct Reached(pub HashMap<Node, Edge>);

impl Reached {
    /// Searches from `roots` along the edges that `follows` takes.
    pub fn from(
        vm: &Vm,
        roots: &[(Root, Node)],
        mut follows: impl FnMut(Edge, Node, Option<Strength>) -> bool,
    ) -> Self {
        let (mut reached, mut queue) = (HashMap::new(), VecDeque::new());
        let mut visit = |queue: &mut VecDeque<Node>, edge, node, strength| {
            if let Entry::Vacant(entry) = reached.entry(node)
                && follows(edge, node, strength)
            {
                entry.insert(edge);
                queue.push_back(node);
            }
        };
        (0..).zip(roots).for_each(|(index, &(_, node))| visit(&mut queue, Edge::Root(index), node, None));
        while let Some(node) = queue.pop_front() {
            for_each_edge(vm, node, |edge, next, strength| visit(&mut queue, edge, next, strength));
        }
        Self(reached)
    }

    /// The edges from a root to `goal`, each with the node that it leads to.
    pub fn path(&self, goal: Node) -> Option<Vec<(Edge, Node)>> {
        let step = |node: Node| Some((*self.0.get(&node)?, node));
        let mut path: Vec<_> = std::iter::successors(Some(step(goal)?), |(edge, _)| step(edge.source()?)).collect();
        path.reverse();
        Some(path)
    }
}
