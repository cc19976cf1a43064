//! One virtual machine. All of its state hangs from here, and none is global.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Instant;

use heap::{Anchor, ClassId, Heap, OwnerId, Ref, layout};

use crate::arena::Arena;
use crate::event::Observers;
use crate::gc::Collector;
use crate::image::Region;
use crate::known::Known;
use crate::mapping::Mapping;
use crate::monitor::Monitors;
use crate::scheduler::Scheduler;
use crate::string::Interned;
use crate::{ClassRef, LoaderData, LoaderId, Options, Services};

pub struct Vm {
    // Threads come first, so that their stacks unwind while all else is still there.
    pub scheduler: Scheduler,
    extensions: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
    pub observers: Observers,
    pub options: Options,
    pub started: Instant,
    pub services: Services,
    pub known: Known,
    pub collector: Collector,
    pub(crate) monitors: Monitors,
    pub(crate) interned: Interned,
    pub(crate) classes: RefCell<Vec<Option<ClassRef>>>,
    pub(crate) loaders: RefCell<Vec<Option<Rc<LoaderData>>>>,
    pub(crate) vacant_loaders: RefCell<Vec<LoaderId>>,
    pub(crate) hash_state: Cell<u32>,
    pub heap: Heap,
    /// Where metadata goes, if this VM builds a boot image.
    pub(crate) region: Option<Rc<Region>>,
    /// The metadata of the boot image that this VM started from.
    pub(crate) image: Option<Mapping>,
}

impl Vm {
    /// Class ids stay below this, because the interpreter's caches pack one into 20 bits.
    pub const MAX_CLASSES: usize = 1 << 20;

    /// A VM with no classes and no threads. Threads point at it, so it is shared and never moves.
    pub fn new(options: Options, services: Services) -> io::Result<Rc<Self>> {
        let heap = Heap::new(options.max_heap_bytes)?;
        if options.collector_stress.is_some() {
            heap.disable_inline_allocation();
        }
        let vm = Self {
            scheduler: Scheduler::default(),
            extensions: RefCell::default(),
            observers: Observers::default(),
            options,
            started: Instant::now(),
            services,
            known: Known::default(),
            collector: Collector::new(&heap),
            monitors: Monitors::default(),
            interned: Interned::default(),
            classes: RefCell::default(),
            loaders: RefCell::default(),
            vacant_loaders: RefCell::default(),
            hash_state: Cell::new(0x2545_f491),
            heap,
            region: None,
            image: None,
        };
        vm.add_loader(OwnerId::PERMANENT, None);
        Ok(Rc::new(vm))
    }

    /// This VM's one value of type `T`, in which a later crate keeps its state.
    pub fn extension<T: Any + Default>(&self) -> Rc<T> {
        let found = self.extensions.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|(_, it)| it.clone());
        found.and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            let created = Rc::<T>::default();
            self.extensions.borrow_mut().push((TypeId::of::<T>(), created.clone()));
            created
        })
    }

    #[inline]
    pub fn class(&self, id: ClassId) -> ClassRef {
        self.classes.borrow()[id.index()].expect("the id is that of a live class")
    }

    /// For an id that was kept without keeping its class alive, and so may now be vacant or another class's.
    pub fn live_class(&self, id: ClassId) -> Option<ClassRef> {
        *self.classes.borrow().get(id.index())?
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassRef {
        self.class(self.heap.class_of(object))
    }

    /// The class for which a `java.lang.Class` stands.
    #[inline]
    pub fn represented_by(&self, mirror: Ref) -> ClassRef {
        self.class(self.heap.get(mirror, layout::MIRROR_REPRESENTED))
    }

    /// Makes a class known by its id, and ties it to its home.
    pub fn add_class(&self, class: ClassRef) {
        let mut classes = self.classes.borrow_mut();
        if classes.len() <= class.id.index() {
            classes.resize(class.id.index() + 1, None);
        }
        classes[class.id.index()] = Some(class);
        self.loader(class.home).classes.borrow_mut().push(class);
    }

    #[inline]
    pub fn loader(&self, id: LoaderId) -> Rc<LoaderData> {
        self.loaders.borrow()[id.0 as usize].clone().expect("the id is that of a live loader")
    }

    pub fn loaders(&self) -> Vec<Rc<LoaderData>> {
        self.loaders.borrow().iter().flatten().cloned().collect()
    }

    pub fn add_loader(&self, owner: OwnerId, object: Option<Anchor>) -> Rc<LoaderData> {
        let mut loaders = self.loaders.borrow_mut();
        let id = self.vacant_loaders.borrow_mut().pop().unwrap_or_else(|| {
            loaders.push(None);
            LoaderId(loaders.len() as u32 - 1)
        });
        let (arena, classes, dictionary) = (Arena::within(self.region.clone()), RefCell::default(), RefCell::default());
        loaders[id.0 as usize].insert(Rc::new(LoaderData { id, owner, object, arena, classes, dictionary })).clone()
    }

    /// Gives back the ids of a dead loader and of its classes.
    pub(crate) fn remove_loader(&self, data: &LoaderData) {
        for class in data.classes.borrow().iter() {
            self.classes.borrow_mut()[class.id.index()] = None;
            self.heap.remove_shape(class.id);
        }
        self.loaders.borrow_mut()[data.id.0 as usize] = None;
        self.vacant_loaders.borrow_mut().push(data.id);
    }

    /// The identity hash of `object`, which is drawn the first time that it is asked for.
    #[inline]
    pub fn identity_hash(&self, object: Ref) -> u32 {
        let status = self.heap.status(object);
        while status.get() >> layout::HASH_SHIFT == 0 {
            // Marsaglia's xorshift.
            let mut state = self.hash_state.get();
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            self.hash_state.set(state);
            status.set(status.get() | state << layout::HASH_SHIFT);
        }
        status.get() >> layout::HASH_SHIFT
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.scheduler.unwind_all();
    }
}
