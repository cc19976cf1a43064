//! An object graph with no addresses, and the rules of `java.lang.ref` and of unloading stated over it.

use std::collections::{BTreeMap, BTreeSet};

use demitasse_heap::{ClassId, OwnerId, Softs, Strength};

pub const REFERENT: usize = 8;
pub const NEXT: usize = 12;

/// Names an object for good. The real one carries it in its status word.
pub type Id = u32;

#[derive(Default)]
pub struct Node {
    pub class: ClassId,
    pub size: usize,
    pub strength: Option<Strength>,
    pub owners: [OwnerId; 2],
    /// The offsets that can hold references, as a start and a count for each run.
    pub slots: Vec<(usize, usize)>,
    /// Those that are not null, the referent among them.
    pub references: BTreeMap<usize, Id>,
    /// Bytes that are no references, though they look like some.
    pub data: Vec<(usize, u32)>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: BTreeMap<Id, Node>,
    /// What each owner holds by anchor.
    pub held: BTreeMap<OwnerId, Vec<Id>>,
}

#[derive(Clone, Default)]
pub struct Alive {
    pub objects: BTreeSet<Id>,
    pub owners: BTreeSet<OwnerId>,
}

impl Graph {
    /// Adds all that `objects` and `owners` reach, following only those referents that `holds` accepts.
    fn extend(&self, alive: &mut Alive, mut objects: Vec<Id>, mut owners: Vec<OwnerId>, holds: impl Fn(&Node) -> bool) {
        loop {
            if let Some(owner) = owners.pop() {
                if alive.owners.insert(owner) {
                    objects.extend(self.held.get(&owner).into_iter().flatten());
                }
            } else if let Some(id) = objects.pop() {
                if alive.objects.insert(id) {
                    let node = &self.nodes[&id];
                    let is_strong = |offset| offset != REFERENT || node.strength.is_none() || holds(node);
                    objects.extend(node.references.iter().filter(|it| is_strong(*it.0)).map(|it| it.1));
                    owners.extend(node.owners);
                }
            } else {
                return;
            }
        }
    }

    pub fn strongly_alive(&self, roots: Vec<Id>, running: &[OwnerId], softs: Softs) -> Alive {
        let mut alive = Alive::default();
        self.extend(&mut alive, roots, running.to_vec(), |node| match node.strength {
            Some(Strength::Soft) => softs == Softs::Keep,
            Some(Strength::Final) => node.references.contains_key(&NEXT),
            _ => false,
        });
        alive
    }

    /// What a collection does to a reference that it hands over.
    pub fn make_pending(&mut self, id: Id) {
        let node = self.nodes.get_mut(&id).unwrap();
        if node.strength == Some(Strength::Final) {
            node.references.insert(NEXT, id);
        } else {
            node.references.remove(&REFERENT);
        }
    }

    /// A full collection. Returns what is left, and the references that must be pending.
    pub fn collect(&mut self, strong: Alive) -> (Alive, BTreeSet<Id>) {
        let referent = |id: &Id| self.nodes[id].strength.and(self.nodes[id].references.get(&REFERENT).copied());
        let has = |id: &Id, strength| self.nodes[id].strength == Some(strength);
        let mut pending = strong.objects.clone();
        pending.retain(|id| referent(id).is_some_and(|it| !strong.objects.contains(&it)));

        let mut alive = strong;
        let finalizable = pending.iter().filter(|id| has(id, Strength::Final)).filter_map(referent).collect();
        self.extend(&mut alive, finalizable, Vec::new(), |_| true);
        pending.retain(|id| !has(id, Strength::Phantom) || referent(id).is_some_and(|it| !alive.objects.contains(&it)));

        pending.iter().for_each(|&id| self.make_pending(id));
        self.nodes.retain(|id, _| alive.objects.contains(id));
        self.held.retain(|owner, _| alive.owners.contains(owner));
        (alive, pending)
    }
}
