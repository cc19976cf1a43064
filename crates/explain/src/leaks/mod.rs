//! `--leaks`: finds the loaders that are retired but still reachable, and says what holds them.

mod advice;
mod path;
mod usage;

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::rc::Rc;

use heap::{OwnerId, Softs, Strength};
use runtime::gc::{self, Cause, Extent};
use runtime::reach::{self, Edge, Node, Reached, Root};
use runtime::{LoaderData, LoaderId, Thread, Vm, scheduler};
use serde::Serialize;
use wildmatch::WildMatch;

use crate::text::{self, Plain};
use path::{Path, Route};
pub use usage::Usage;

/// A program that leaks one loader often leaks hundreds in the same way.
const MAX_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Leak {
    name: String,
    r#type: String,
    retired: String,
    /// Only soft references and the like hold it, so it is no leak.
    #[serde(rename = "soft")]
    pub is_soft: bool,
    classes: usize,
    retained_bytes: usize,
    metadata_bytes: usize,
    /// The shortest, and then the shortest that remains once that is cut.
    paths: Vec<Path>,
}

/// Collects, and lets the JDK's threads release what only waited for a cleaner or a finalizer.
pub fn settle(t: &Thread) {
    const MAX_ROUNDS: usize = 4;
    const TURNS: usize = 8;
    for _ in 0..MAX_ROUNDS {
        gc::collect(t, Cause::Inspection, Extent::Full(Softs::Keep));
        if !gc::has_pending_references(t.vm()) {
            return;
        }
        (0..TURNS).for_each(|_| scheduler::yield_now(t));
    }
}

/// Whether the edge holds until the program lets go. A weak map drops an entry whose key is gone at its next use.
fn is_firm(vm: &Vm, edge: Edge, strength: Option<Strength>) -> bool {
    let is_stale = |entry| {
        vm.class_of(entry).name == "java/util/WeakHashMap$Entry" && {
            let value = vm.class_of(entry).topmost_field("value").map(|field| field.offset);
            vm.follow(entry, &["referent"]).is_none() && value.is_some_and(|offset| edge == Edge::Slot(entry, offset))
        }
    };
    strength.is_none() && !matches!(edge, Edge::Slot(object, _) if is_stale(object))
}

/// Takes a fixed number of searches of the heap, however many loaders have leaked.
pub fn find(vm: &Vm, usage: &Usage, glob: Option<&WildMatch>) -> Vec<(LoaderId, Leak)> {
    let retired = usage.retired(vm, glob);
    if retired.is_empty() {
        return Vec::new();
    }
    let roots = reach::roots(vm);
    let routes = |follows: &dyn Fn(Edge, Node, Option<Strength>) -> bool| {
        let reached = Reached::from(vm, &roots, follows);
        let route = |owner| Some(Route { vm, roots: &roots, steps: reached.path(Node::Owner(owner))? });
        retired.iter().map(|(loader, _)| route(loader.owner)).collect::<Vec<_>>()
    };
    let firm = routes(&|edge, _, strength| is_firm(vm, edge, strength));
    let soft = routes(&|_, _, strength| strength.is_none_or(|strength| strength == Strength::Soft));

    let cut_edges: HashSet<_> = firm.iter().flatten().map(Route::last_reference).collect();
    let own_thread =
        |((loader, _), route): (&(Rc<LoaderData>, _), &Option<Route>)| route.as_ref()?.own_thread(usage, loader.id);
    let ended: HashSet<_> = retired.iter().zip(&firm).filter_map(own_thread).collect();
    let ended_objects: HashSet<_> = ended
        .iter()
        .filter_map(|&id| vm.scheduler.thread(id))
        .map(|it| Node::Object(vm.heap.anchored(it.object)))
        .collect();
    let next = routes(&|edge, node, strength| {
        let is_ended = matches!(edge, Edge::Root(index)
            if matches!(roots[index as usize].0, Root::Frame(id, _) | Root::Handle(id) if ended.contains(&id)));
        is_firm(vm, edge, strength) && !cut_edges.contains(&edge) && !is_ended && !ended_objects.contains(&node)
    });

    let mut retained = retained_bytes(vm, &roots, &retired.iter().map(|(loader, _)| loader.owner).collect::<Vec<_>>());
    let leak = |(index, (loader, reason)): (usize, &(Rc<LoaderData>, String))| {
        let is_soft = firm[index].is_none();
        let routes = [firm[index].as_ref().or(soft[index].as_ref())?].into_iter().chain(&next[index]);
        let leak = Leak {
            name: text::loader_name(vm, loader.id),
            r#type: vm.class_of(text::loader_object(vm, loader.id)?).to_string(),
            retired: reason.clone(),
            is_soft,
            classes: loader.classes.borrow().iter().filter(|class| !class.is_array()).count(),
            retained_bytes: retained.remove(&loader.owner).unwrap_or(0),
            metadata_bytes: loader.arena.used_bytes(),
            paths: routes
                .map(|route| route.describe((!is_soft).then(|| advice::of(route, usage, loader.id))))
                .collect(),
        };
        Some((loader.id, leak))
    };
    retired.iter().enumerate().filter_map(leak).collect()
}

/// For each owner, the bytes of the objects that would go with it: those reachable only through its classes, their
/// instances and the loader. What two of them share counts for the first.
fn retained_bytes(vm: &Vm, roots: &[(Root, Node)], owners: &[OwnerId]) -> HashMap<OwnerId, usize> {
    let mut entrances: HashMap<_, _> = owners.iter().map(|&owner| (owner, vec![Node::Owner(owner)])).collect();
    let outside = Reached::from(vm, roots, |_, node, strength| {
        let kept = match node {
            Node::Owner(owner) => [owner; 2],
            Node::Object(object) => vm.heap.owners_kept_by(object, &vm.heap.shape(vm.heap.class_of(object))),
        };
        let inside = kept.into_iter().find(|owner| entrances.contains_key(owner));
        inside.and_then(|owner| entrances.get_mut(&owner)).into_iter().for_each(|nodes| nodes.push(node));
        inside.is_none() && strength.is_none_or(|strength| strength == Strength::Soft)
    });
    let mut counted = HashSet::new();
    let measure = |&owner: &OwnerId| {
        let (mut pending, mut bytes) = (entrances.remove(&owner).unwrap_or_default(), 0);
        while let Some(node) = pending.pop() {
            let is_another = matches!(node, Node::Owner(other) if entrances.contains_key(&other));
            if !is_another && !outside.0.contains_key(&node) && counted.insert(node) {
                bytes += if let Node::Object(object) = node { vm.heap.size_of(object) } else { 0 };
                reach::for_each_edge(vm, node, |_, next, strength| pending.extend(strength.is_none().then_some(next)));
            }
        }
        (owner, bytes)
    };
    owners.iter().map(measure).collect()
}

impl Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, class) = (Plain(&self.name), Plain(&self.r#type));
        let (heading, reach) = if self.is_soft { ("Not a leak", "softly") } else { ("Leak", "strongly") };
        writeln!(f, "{heading}: loader '{name}' ({class}) is retired but {reach} reachable.")?;
        writeln!(f, "  It is retired because {}.", Plain(&self.retired))?;
        let (classes, objects) = (text::counted(self.classes, "class", "classes"), text::size(self.retained_bytes));
        writeln!(
            f,
            "  It retains {classes}, {objects} of objects and {} of metadata.",
            text::size(self.metadata_bytes)
        )?;
        for (path, title) in self.paths.iter().zip(["Shortest path from a root", "Once that is cut, this remains"]) {
            write!(f, "  {title}:\n{path}")?;
        }
        match (self.is_soft, self.paths.len()) {
            (true, _) => writeln!(f, "  It will unload when memory runs short, or when that weak map is next used."),
            (false, 1) => writeln!(f, "  Once that is cut, nothing else holds it."),
            _ => Ok(()),
        }
    }
}

/// All findings as text, leaks first. It is empty if there are none.
pub struct Summary<'a>(pub &'a [(LoaderId, Leak)]);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (is_soft, kind) in [(false, "leaked"), (true, "softly reachable")] {
            let mut leaks = self.0.iter().map(|(_, leak)| leak).filter(|leak| leak.is_soft == is_soft);
            leaks.by_ref().take(MAX_SHOWN).try_for_each(|leak| writeln!(f, "{leak}"))?;
            if let more @ 1.. = leaks.count() {
                writeln!(f, "And {more} more {kind}; --events and --report list them all.")?;
            }
        }
        Ok(())
    }
}
