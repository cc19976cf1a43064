//! Loading constraints (JVMS 5.3.4): sets of loaders that must agree on what a name means.
//!
//! The sets are a union-find forest. They hold neither their loaders nor their class.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use classfile::{FieldType, MethodDescriptor, Name};
use foldhash::{HashMap, HashSet};
use runtime::{ClassRef, LoaderData, LoaderId, Vm};

use crate::dictionary;

#[derive(Default)]
struct Agreement {
    /// The class, once any of the loaders has loaded it.
    class: Cell<Option<ClassRef>>,
    merged_into: OnceCell<Rc<Agreement>>,
    /// A bound on the length of the chains that end here.
    rank: Cell<u8>,
}

fn root(mut agreement: &Rc<Agreement>) -> &Rc<Agreement> {
    while let Some(next) = agreement.merged_into.get() {
        agreement = next;
    }
    agreement
}

type ByName = HashMap<Box<[u8]>, Rc<Agreement>>;

#[derive(Default)]
struct Constraints(RefCell<HashMap<LoaderId, ByName>>);

impl Constraints {
    fn find(&self, loader: LoaderId, name: Name) -> Option<Rc<Agreement>> {
        self.0.borrow().get(&loader)?.get(name.bytes()).map(root).cloned()
    }
}

/// The types in a field or method descriptor on which loaders could disagree, each with the name of its element class.
/// Only the JDK defines classes in the `java` packages.
fn constrained_types(descriptor: Name<'_>) -> impl Iterator<Item = (FieldType<'_>, Name<'_>)> {
    let method = descriptor.bytes().starts_with(b"(").then(|| MethodDescriptor::new(descriptor));
    let last = method.map_or(FieldType::new(descriptor), MethodDescriptor::result);
    let types = method.into_iter().flat_map(MethodDescriptor::parameters).chain([last]);
    types
        .filter_map(|it| Some((it, it.element().class_name()?)))
        .filter(|(_, name)| !name.bytes().starts_with(b"java/"))
}

/// Whether [`impose`] could have anything to do for this descriptor.
pub fn are_needed_for(descriptor: Name) -> bool {
    constrained_types(descriptor).next().is_some()
}

/// Makes two loaders agree on each class in a descriptor. The error is a name on which they already differ.
pub fn impose<'a>(vm: &Vm, descriptor: Name<'a>, loaders: [LoaderId; 2]) -> Result<(), Name<'a>> {
    if loaders[0] == loaders[1] {
        return Ok(());
    }
    let disputed = constrained_types(descriptor).find(|&(_, name)| !agree(vm, name, loaders));
    disputed.and_then(|(type_of, _)| type_of.class_name()).map_or(Ok(()), Err)
}

fn agree(vm: &Vm, name: Name, loaders: [LoaderId; 2]) -> bool {
    let loaded = loaders.map(|loader| dictionary::find(vm, loader, name));
    if let [Some(first), Some(second)] = loaded {
        // A dictionary entry lasts as long as its loader, so there is nothing to remember.
        return first == second;
    }
    let constraints = vm.extension::<Constraints>();
    let agreements = loaders.map(|loader| constraints.find(loader, name));
    let mut classes = loaded.into_iter().chain(agreements.iter().flatten().map(|it| it.class.get())).flatten();
    let class = classes.next();
    if classes.any(|other| Some(other) != class) {
        return false;
    }
    let shared = agreements.iter().flatten().max_by_key(|it| it.rank.get()).cloned().unwrap_or_default();
    shared.class.set(class);
    for (loader, agreement) in loaders.into_iter().zip(agreements) {
        match agreement {
            None => {
                _ = constraints.0.borrow_mut().entry(loader).or_default().insert(name.bytes().into(), shared.clone())
            }
            Some(other) if Rc::ptr_eq(&other, &shared) => {}
            Some(other) => {
                shared.rank.update(|rank| rank.max(other.rank.get() + 1));
                other.merged_into.get_or_init(|| shared.clone());
            }
        }
    }
    true
}

/// The only class that `loader` may load under this name, if a constraint has settled it.
pub(crate) fn required_class(vm: &Vm, loader: LoaderId, name: Name) -> Option<ClassRef> {
    vm.extension::<Constraints>().find(loader, name)?.class.get()
}

pub(crate) fn note_loaded(vm: &Vm, loader: LoaderId, class: ClassRef) {
    if let Some(agreement) = vm.extension::<Constraints>().find(loader, class.name) {
        agreement.class.set(Some(class));
    }
}

pub(crate) fn forget(vm: &Vm, dead: &[&LoaderData]) {
    let dead: HashSet<LoaderId> = dead.iter().map(|loader| loader.id).collect();
    let constraints = vm.extension::<Constraints>();
    let mut by_loader = constraints.0.borrow_mut();
    by_loader.retain(|loader, _| !dead.contains(loader));
    for agreement in by_loader.values_mut().flat_map(HashMap::values_mut) {
        *agreement = root(agreement).clone();
        agreement.class.update(|class| class.filter(|class| !dead.contains(&class.home)));
    }
}

/// One loader's part in an agreement.
#[derive(Clone, Copy)]
pub(crate) struct SavedConstraint {
    loader: LoaderId,
    name: &'static [u8],
    /// The same number for all parts of one agreement.
    agreement: usize,
    class: Option<ClassRef>,
}

pub(crate) fn save(vm: &Vm, image: &impl heap::Keep) -> &'static [SavedConstraint] {
    let constraints = vm.extension::<Constraints>();
    let by_loader = constraints.0.borrow();
    image.list(by_loader.iter().flat_map(|(&loader, by_name)| {
        by_name.iter().map(move |(name, agreement)| {
            let root = root(agreement);
            SavedConstraint {
                loader,
                name: image.copy(name),
                agreement: Rc::as_ptr(root).addr(),
                class: root.class.get(),
            }
        })
    }))
}

pub(crate) fn restore(vm: &Vm, saved: &[SavedConstraint]) {
    let (constraints, mut agreements) = (vm.extension::<Constraints>(), HashMap::<usize, Rc<Agreement>>::default());
    for part in saved {
        let agreement = agreements.entry(part.agreement).or_default();
        agreement.class.set(part.class);
        constraints.0.borrow_mut().entry(part.loader).or_default().insert(part.name.into(), agreement.clone());
    }
}
