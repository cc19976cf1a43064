//! Does the same random things to a heap and to the model, and compares the two after each collection.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use demitasse_heap::{Anchor, ClassId, Heap, Hold, Kind, OwnerId, Ref, ReferenceFields, Root, Softs, Strength, layout};
use fastrand::Rng;

use crate::model::{Graph, Id, NEXT, Node, REFERENT};

const MIRROR_STATICS: usize = 32;

/// A class, with the offsets of its reference fields.
type Class = (ClassId, Kind, &'static [u32]);

struct Mutator {
    random: Rng,
    heap: Heap,
    graph: Graph,
    classes: Vec<Class>,
    owners: Vec<OwnerId>,
    roots: Vec<(Cell<Ref>, Option<Id>)>,
    anchors: Vec<(Anchor, Hold, Option<Id>)>,
    /// Where the objects are that the last comparison reached, and those made since.
    places: Vec<(Id, Ref)>,
    last_id: Id,
}

impl Mutator {
    fn new(seed: u64, max_bytes: usize) -> Self {
        let heap = Heap::new(max_bytes).unwrap();
        heap.set_reference_fields(ReferenceFields { referent: REFERENT, next: NEXT });
        if seed.is_multiple_of(2) {
            heap.disable_inline_allocation();
        }
        let (graph, classes, owners, anchors, places) = Default::default();
        let roots = vec![Default::default(); 24];
        let mut it =
            Self { random: Rng::with_seed(seed), heap, graph, classes, owners, roots, anchors, places, last_id: 0 };
        let mut add = |kind, size, fields| it.add_class(kind, size, fields, OwnerId::PERMANENT);
        add(Kind::Instance, 8, &[]);
        add(Kind::Instance, 24, &[8, 12, 16]);
        add(Kind::Instance, 608, &[8, 252, 256, 600]);
        add(Kind::ReferenceArray, 0, &[]);
        add(Kind::Loader, 24, &[12]);
        add(Kind::Mirror, MIRROR_STATICS as u32, &[24]);
        (0..4).for_each(|element_shift| add(Kind::PrimitiveArray { element_shift }, 0, &[]));
        for strength in [Strength::Soft, Strength::Weak, Strength::Final, Strength::Phantom] {
            add(Kind::Reference(strength), 24, &[NEXT as u32, 16]);
        }
        it
    }

    fn add_class(&mut self, kind: Kind, size: u32, fields: &'static [u32], owner: OwnerId) {
        self.classes.push((self.heap.add_shape(kind, size, fields.iter().copied(), owner), kind, fields));
    }

    /// Favours new objects, but any can come up, and so can null.
    fn any_object(&mut self) -> (Option<Id>, Ref) {
        let recent = if self.random.bool() { 8 } else { usize::MAX };
        let choice = self.random.usize(self.places.len().saturating_sub(recent)..=self.places.len());
        self.places.get(choice).map_or((None, Ref::NULL), |&(id, object)| (Some(id), object))
    }

    fn any_owner(&mut self) -> OwnerId {
        self.owners.get(self.random.usize(..=self.owners.len())).copied().unwrap_or_default()
    }

    fn allocate(&mut self) {
        let (class, kind, fields) = self.classes[self.random.usize(..self.classes.len())];
        let shape = self.heap.shape(class);
        let length = match self.random.u32(..200) {
            0 => self.random.usize(..self.heap.max_bytes() / 48),
            _ => self.random.usize(..40),
        };
        let mut node = Node { class, size: shape.size as usize, owners: [shape.owner; 2], ..Node::default() };
        node.slots.extend(fields.iter().map(|&offset| (offset as usize, 1)));
        match kind {
            Kind::PrimitiveArray { element_shift } => node.size = layout::array_size(length, element_shift),
            Kind::ReferenceArray => {
                node.size = layout::array_size(length, 2);
                node.slots.push((layout::ELEMENTS, length));
            }
            Kind::Mirror => {
                node.size += (4 * length + 4).next_multiple_of(layout::GRANULE);
                node.slots.push((MIRROR_STATICS, length));
                node.data = vec![(layout::MIRROR_SIZE, node.size as u32), (layout::MIRROR_STATIC_REFS, length as u32)];
            }
            Kind::Reference(strength) => {
                node.strength = Some(strength);
                node.slots = vec![(REFERENT, 1), (16, 1)];
            }
            _ => {}
        }
        if matches!(kind, Kind::PrimitiveArray { .. } | Kind::ReferenceArray) {
            node.data.push((layout::LENGTH, length as u32));
        }
        if kind != Kind::ReferenceArray && node.size >= 24 {
            node.data.push((node.size - 4, self.any_object().1.0));
        }
        let Some(object) = self.heap.allocate(class, node.size) else {
            return if self.heap.is_large(node.size) { self.collect_all() } else { self.collect_young() };
        };
        let body = (layout::STATUS..node.size).step_by(4);
        assert!(body.into_iter().all(|offset| self.heap.get::<u32>(object, offset) == 0), "a new object is zeroed");
        if matches!(kind, Kind::Loader | Kind::Mirror) {
            node.owners[1] = self.any_owner();
            node.data.push((layout::OWNER, node.owners[1].0));
        }
        node.data.iter().for_each(|&(offset, bits)| self.heap.set(object, offset, bits));
        self.last_id += 1;
        self.heap.status(object).set(self.last_id);
        self.graph.nodes.insert(self.last_id, node);
        self.places.push((self.last_id, object));
    }

    fn store(&mut self) {
        let ((Some(id), object), (value_id, value)) = (self.any_object(), self.any_object()) else { return };
        let node = self.graph.nodes.get_mut(&id).unwrap();
        let Some(&(start, count @ 1..)) = self.random.choice(&node.slots) else { return };
        let offset = start + 4 * self.random.usize(..count);
        match value_id {
            Some(value_id) => node.references.insert(offset, value_id),
            None => node.references.remove(&offset),
        };
        if self.random.bool() {
            self.heap.set_ref(object, offset, value);
        } else {
            // SAFETY: the offset is that of a reference slot of the object.
            unsafe { self.heap.memory().write_ref(object, offset, value) }
        }
    }

    fn copy_elements(&mut self) {
        let is_array = |&&(_, it): &&(Id, Ref)| self.heap.shape(self.heap.class_of(it)).kind == Kind::ReferenceArray;
        let arrays: Vec<_> = self.places.iter().filter(is_array).copied().collect();
        let (Some(&from), Some(&to)) = (self.random.choice(&arrays), self.random.choice(&arrays)) else { return };
        let count = self.random.usize(..=self.heap.length(from.1).min(self.heap.length(to.1)));
        let [source, target] = [from.1, to.1].map(|array| self.random.usize(..=self.heap.length(array) - count));
        self.heap.copy_refs(from.1, source, to.1, target, count);

        let [source, target] = [source, target].map(|index| layout::ELEMENTS + 4 * index);
        let copied = self.graph.nodes[&from.0].references.range(source..source + 4 * count);
        let copied: Vec<_> = copied.map(|(offset, &id)| (offset - source + target, id)).collect();
        let references = &mut self.graph.nodes.get_mut(&to.0).unwrap().references;
        references.retain(|offset, _| !(target..target + 4 * count).contains(offset));
        references.extend(copied);
    }

    fn add_anchor(&mut self) {
        let ((id, object), owner) = (self.any_object(), self.any_owner());
        let hold = match self.random.u8(..4) {
            0 if owner != OwnerId::PERMANENT => Hold::By(owner),
            1 if owner != OwnerId::PERMANENT => Hold::WeakBy(owner),
            2 => Hold::Strong,
            _ => Hold::Weak,
        };
        if let Hold::By(owner) = hold {
            self.graph.held.entry(owner).or_default().extend(id);
        }
        self.anchors.push((self.heap.anchor(object, hold), hold, id));
    }

    fn step(&mut self) {
        match self.random.u32(..1000) {
            ..350 => self.allocate(),
            350..900 => self.store(),
            900..940 => {
                let ((id, object), root) = (self.any_object(), self.random.usize(..self.roots.len()));
                self.roots[root] = (Cell::new(object), id);
            }
            940..955 => self.add_anchor(),
            955..975 => {
                let place = self.random.usize(..=self.anchors.len());
                if let Some((_, Hold::Strong | Hold::Weak, _)) = self.anchors.get(place) {
                    self.heap.release(self.anchors.swap_remove(place).0);
                }
            }
            975..988 => self.copy_elements(),
            988..992 => {
                let owner = self.heap.add_owner();
                self.owners.push(owner);
                self.add_class(Kind::Instance, 304, &[8, 296], owner);
            }
            992..998 => self.collect_young(),
            _ => self.collect_all(),
        }
    }

    fn root_cells(&self) -> Vec<Root<'_>> {
        self.roots.iter().map(|(cell, _)| cell).collect()
    }

    fn root_ids(&self) -> Vec<Id> {
        let anchored = self.anchors.iter().filter(|it| it.1 == Hold::Strong).filter_map(|it| it.2);
        self.roots.iter().filter_map(|it| it.1).chain(anchored).collect()
    }

    fn id_of(&self, object: Ref) -> Option<Id> {
        object.non_null().map(|object| self.heap.status(object).get())
    }

    /// A young collection may keep too much, but must not clear a reference to what is still strongly reachable.
    fn collect_young(&mut self) {
        self.heap.check(&self.root_cells());
        let strong = self.graph.strongly_alive(self.root_ids(), &self.owners, Softs::Keep);
        for reference in self.heap.collect_young(&self.root_cells()) {
            let id = self.id_of(reference).unwrap();
            assert!(!strong.objects.contains(&self.graph.nodes[&id].references[&REFERENT]));
            self.graph.make_pending(id);
        }
        self.compare();
    }

    /// A full collection must keep, clear and unload exactly what the model does.
    fn collect_all(&mut self) {
        let softs = if self.random.bool() { Softs::Keep } else { Softs::Clear };
        let running = [self.any_owner()];
        let strong = self.graph.strongly_alive(self.root_ids(), &running, softs);
        let (alive, pending) = self.graph.collect(strong);
        let outcome = self.heap.collect_all(&self.root_cells(), &running, softs);
        assert_eq!(outcome.pending.len(), pending.len());
        assert_eq!(outcome.pending.iter().flat_map(|&it| self.id_of(it)).collect::<BTreeSet<_>>(), pending);

        let mut dead: Vec<_> = self.owners.extract_if(.., |owner| !alive.owners.contains(owner)).collect();
        dead.sort();
        assert_eq!(outcome.dead_owners, dead);
        for (class, ..) in self.classes.extract_if(.., |it| dead.contains(&self.heap.shape(it.0).owner)) {
            self.heap.remove_shape(class);
        }
        self.anchors.retain(|it| !matches!(it.1, Hold::By(owner) | Hold::WeakBy(owner) if dead.contains(&owner)));
        self.anchors.iter_mut().for_each(|(.., id)| *id = id.filter(|id| alive.objects.contains(id)));
        if softs == Softs::Clear {
            assert_eq!(self.heap.used_bytes(), self.graph.nodes.values().map(|node| node.size).sum());
        }
        self.compare();
    }

    /// Walks the heap and the model side by side.
    fn compare(&mut self) {
        self.heap.check(&self.root_cells());
        let mut unseen: Vec<_> = self.roots.iter().map(|(cell, id)| (cell.get(), *id)).collect();
        unseen.extend(self.anchors.iter().map(|&(anchor, _, id)| (self.heap.anchored(anchor), id)));
        let mut places = BTreeMap::new();
        while let Some((object, id)) = unseen.pop() {
            assert_eq!(self.id_of(object), id);
            let Some(id) = id else { continue };
            if let Some(earlier) = places.insert(id, object) {
                assert_eq!(earlier, object, "an object has been copied twice");
                continue;
            }
            let node = &self.graph.nodes[&id];
            assert_eq!((self.heap.class_of(object), self.heap.size_of(object)), (node.class, node.size));
            node.data.iter().for_each(|&(offset, bits)| assert_eq!(self.heap.get::<u32>(object, offset), bits));
            let mut count = 0;
            self.heap.for_each_reference(object, |_, _| count += 1);
            assert_eq!(count, node.references.len());
            unseen.extend(node.references.iter().map(|(&offset, &id)| (self.heap.get(object, offset), Some(id))));
        }
        self.places = places.into_iter().collect();
    }
}

fn check(seeds: std::ops::Range<u64>, max_bytes: usize) {
    for seed in seeds {
        println!("seed {seed}");
        let mut mutator = Mutator::new(seed, max_bytes);
        (0..12_000).for_each(|_| mutator.step());
        mutator.collect_all();
    }
}

#[test]
fn a_roomy_heap_agrees_with_the_model() {
    check(0..6, 4 << 20);
}

/// Here eden fills by itself, and many objects count as large.
#[test]
fn a_cramped_heap_agrees_with_the_model() {
    check(6..24, 96 << 10);
}
