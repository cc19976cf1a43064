//! When to collect, from which roots, and what follows: pending references and unloading.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use heap::{Anchor, ClassId, Heap, Hold, Ref, Softs};

use crate::scheduler::WaitList;
use crate::services::StackRoots;
use crate::{Event, Handle, JResult, LoaderData, Thread, Vm, Wait, throw};

/// Metadata may grow by this much, or by as much again as is alive, before a collection looks for dead loaders.
const MIN_METADATA_GROWTH: usize = 8 << 20;
/// With less than this share of the heap free after a full collection, the program would do nothing but collect.
const MIN_FREE_SHARE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Allocation,
    Metadata,
    Explicit,
    Stress,
    /// A diagnostic wants to see only what is alive.
    Inspection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Young,
    Full(Softs),
}

pub struct Collection {
    pub cause: Cause,
    pub extent: Extent,
    pub used_before: usize,
    pub used_after: usize,
    pub duration: Duration,
}

/// How many collections of one extent there have been, and how long they took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub count: u64,
    pub duration: Duration,
}

pub struct Collector {
    /// The head of the list that `Reference.discovered` links, for the reference handler thread.
    pending: Anchor,
    awaiting_pending: WaitList,
    overdrawing: Cell<bool>,
    allocations: Cell<u32>,
    /// What classes that can unload have taken since the last full collection, and what was alive then.
    new_metadata: Cell<usize>,
    old_metadata: Cell<usize>,
    /// The most that the heap and the metadata have held at the start of a collection.
    pub peak_bytes: Cell<usize>,
    pub peak_metadata_bytes: Cell<usize>,
    /// What the heap held at the end of the last one.
    pub surviving_bytes: Cell<usize>,
    /// When the last full collection began, or else the VM.
    pub last_full: Cell<Instant>,
    pub young: RefCell<Totals>,
    pub full: RefCell<Totals>,
}

impl Collector {
    pub(crate) fn new(heap: &Heap) -> Self {
        Self {
            pending: heap.anchor(Ref::NULL, Hold::Strong),
            awaiting_pending: WaitList::default(),
            overdrawing: Cell::new(false),
            allocations: Cell::new(0),
            new_metadata: Cell::new(0),
            old_metadata: Cell::new(0),
            peak_bytes: Cell::new(0),
            peak_metadata_bytes: Cell::new(0),
            surviving_bytes: Cell::new(0),
            last_full: Cell::new(Instant::now()),
            young: RefCell::default(),
            full: RefCell::default(),
        }
    }
}

/// Makes a zeroed object, collecting as much as that takes.
#[inline]
pub fn allocate(t: &Thread, class: ClassId, size: usize) -> JResult<Ref> {
    if let Some(period) = t.vm().options.collector_stress {
        stress(t, period);
    }
    t.heap().allocate(class, size).map_or_else(|| collect_and_allocate(t, class, size), Ok)
}

#[cold]
fn collect_and_allocate(t: &Thread, class: ClassId, size: usize) -> JResult<Ref> {
    let heap = t.heap();
    if t.vm().collector.overdrawing.get() {
        return heap.allocate_old(class, size).ok_or_else(|| throw::out_of_memory(t, "Java heap space"));
    }
    let young_may_do = !heap.wants_full_collection() && !heap.is_large(size);
    let extents = [Extent::Young, Extent::Full(Softs::Keep), Extent::Full(Softs::Clear)];
    for extent in extents.into_iter().skip(usize::from(!young_may_do)) {
        collect(t, Cause::Allocation, extent);
        if heap.free_bytes() >= size + heap.max_bytes() / MIN_FREE_SHARE
            && let Some(object) = heap.allocate(class, size)
        {
            return Ok(object);
        }
    }
    Err(throw::out_of_memory(t, "Java heap space"))
}

/// Lets `body` allocate past the limit and without collecting. Returns `None` if an overdraft is already running.
pub(crate) fn with_overdraft<R>(vm: &Vm, body: impl FnOnce() -> R) -> Option<R> {
    let result = (!vm.collector.overdrawing.replace(true)).then(body)?;
    vm.collector.overdrawing.set(false);
    Some(result)
}

#[cold]
fn stress(t: &Thread, period: u32) {
    let collector = &t.vm().collector;
    let count = collector.allocations.get().wrapping_add(1);
    collector.allocations.set(count);
    if count.is_multiple_of(period) && !collector.overdrawing.get() {
        let is_full = (count / period).is_multiple_of(8);
        collect(t, Cause::Stress, if is_full { Extent::Full(Softs::Keep) } else { Extent::Young });
    }
}

/// The bytes of metadata and register code in the arenas of all loaders.
pub fn metadata_bytes(vm: &Vm) -> usize {
    vm.loaders().iter().map(|loader| loader.arena.used_bytes()).sum()
}

/// Makes room for about `bytes` of metadata, by looking for dead loaders when enough has piled up.
pub fn reserve_metadata(t: &Thread, bytes: usize, can_unload: bool) -> JResult<()> {
    let (vm, collector) = (t.vm(), &t.vm().collector);
    if can_unload {
        collector.new_metadata.set(collector.new_metadata.get() + bytes);
    }
    // A larger heap takes longer to collect, so it allows more metadata between collections.
    let allowance = collector.old_metadata.get().max(MIN_METADATA_GROWTH).max(vm.heap.used_bytes() / 4);
    if collector.new_metadata.get() > allowance || vm.heap.wants_full_collection() {
        collect(t, Cause::Metadata, Extent::Full(Softs::Keep));
    }
    if let Some(limit) = vm.options.max_metadata_bytes
        && metadata_bytes(vm) + bytes > limit
    {
        collect(t, Cause::Metadata, Extent::Full(Softs::Clear));
        if metadata_bytes(vm) + bytes > limit {
            return Err(throw::out_of_memory(t, "Metaspace"));
        }
    }
    Ok(())
}

/// Collects now. No Java code runs and no thread is switched.
pub fn collect(t: &Thread, cause: Cause, extent: Extent) {
    let (vm, heap) = (t.vm(), t.heap());
    let (start, used_before) = (Instant::now(), heap.used_bytes());
    // Every root is here: the anchors are in the heap, and all else is on some thread.
    let mut threads = vm.scheduler.threads();
    threads.retain(|thread| extent != Extent::Young || thread.may_hold_young.get());
    let handles: Vec<_> = threads.iter().map(|thread| thread.handles.borrow_mut()).collect();
    let locks: Vec<_> = threads.iter().map(|thread| thread.locks.borrow()).collect();
    let (pending, dead_owners) = {
        let mut handles = handles;
        let mut roots = StackRoots::default();
        let mut ends = Vec::with_capacity(threads.len());
        for ((thread, handles), locks) in threads.iter().zip(&mut handles).zip(&locks) {
            roots.slots.extend(Cell::from_mut(&mut handles[..]).as_slice_of_cells());
            roots.slots.extend(locks.iter().map(|lock| &lock.object));
            roots.slots.extend([&thread.pending, &thread.blocker]);
            (vm.services.stack_roots)(thread, &mut roots);
            ends.push(roots.slots.len());
        }
        let check = || vm.options.collector_stress.is_some().then(|| heap.check(&roots.slots));
        check();
        let outcome = match extent {
            Extent::Young => (heap.collect_young(&roots.slots), Vec::new()),
            Extent::Full(softs) => {
                let collection = heap.collect_all(&roots.slots, &roots.owners, softs);
                (collection.pending, collection.dead_owners)
            }
        };
        let mut first = 0;
        for (thread, end) in threads.iter().zip(ends) {
            let slots = &roots.slots[std::mem::replace(&mut first, end)..end];
            thread.may_hold_young.set(thread.id == t.id || slots.iter().any(|slot| slot.get().is_young()));
        }
        outcome
    };
    drop(locks);
    enqueue(vm, &pending);
    if extent != Extent::Young {
        vm.collector.last_full.set(start);
        vm.interned.sweep(heap);
        unload(t, &dead_owners);
    }

    vm.collector.peak_bytes.update(|peak| peak.max(used_before));
    vm.collector.surviving_bytes.set(heap.used_bytes());
    let duration = start.elapsed();
    let totals = if extent == Extent::Young { &vm.collector.young } else { &vm.collector.full };
    totals.replace_with(|totals| Totals { count: totals.count + 1, duration: totals.duration + duration });
    let collection = Collection { cause, extent, used_before, used_after: heap.used_bytes(), duration };
    t.emit(|| Event::Collected(&collection));
}

/// Unloads the classes of the owners that the collector found dead, which are in ascending order (JVMS 5.7, JLS 12.7).
fn unload(t: &Thread, dead_owners: &[heap::OwnerId]) {
    let vm = t.vm();
    let loaders = vm.loaders();
    let unloadable = loaders.iter().map(|loader| &**loader).filter(|loader| loader.can_unload());
    let (dead, alive): (Vec<&LoaderData>, _) = unloadable.partition(|it| dead_owners.binary_search(&it.owner).is_ok());
    vm.collector.new_metadata.set(0);
    vm.collector.old_metadata.set(alive.iter().map(|loader| loader.arena.used_bytes()).sum());
    if dead.is_empty() {
        return;
    }
    vm.collector.peak_metadata_bytes.update(|peak| peak.max(metadata_bytes(vm)));
    for loader in &dead {
        loader.classes.borrow().iter().for_each(|&class| t.emit(|| Event::Unloaded { class }));
        t.emit(|| Event::LoaderUnloaded { loader: loader.id });
    }
    (vm.services.unload)(vm, &dead);
    dead.into_iter().for_each(|loader| vm.remove_loader(loader));
}

fn enqueue(vm: &Vm, references: &[Ref]) {
    let head = vm.collector.pending;
    for &reference in references {
        vm.heap.set_ref(reference, vm.known.reference_discovered.get(), vm.heap.anchored(head));
        vm.heap.set_anchored(head, reference);
    }
    if !references.is_empty() {
        vm.collector.awaiting_pending.wake_all(vm);
    }
}

pub fn has_pending_references(vm: &Vm) -> bool {
    !vm.heap.anchored(vm.collector.pending).is_null()
}

/// Hands over the list of references to enqueue.
pub fn take_pending_references(t: &Thread) -> Option<Handle> {
    let head = t.anchored(t.vm().collector.pending);
    t.heap().set_anchored(t.vm().collector.pending, Ref::NULL);
    head
}

pub fn wait_for_pending_references(t: &Thread) {
    while !has_pending_references(t.vm()) {
        t.vm().collector.awaiting_pending.wait(t, Wait::Housekeeping);
    }
}
