//! Which loaders the program is done with: those that it closed, and those that a newer one has replaced.

use std::collections::HashMap;
use std::rc::Rc;

use heap::{OwnerId, Ref};
use runtime::{ClassRef, Event, LoaderData, LoaderId, Thread, ThreadId, Vm};
use wildmatch::WildMatch;

use crate::text::{self, is_jdk};

/// A count of events, which orders them.
type Time = u64;

struct Life {
    born: Time,
    last_used: Time,
    name: Rc<str>,
}

/// The newest loader to have defined a class of some name.
struct Successor {
    born: Time,
    defined: Time,
    name: Rc<str>,
}

#[derive(Default)]
pub struct Usage {
    now: Time,
    lives: HashMap<LoaderId, Life>,
    successors: HashMap<Vec<u8>, Successor>,
    /// The loader whose code started a thread, and where. What that thread does is not a use of the loader.
    starters: HashMap<ThreadId, (LoaderId, Rc<str>)>,
}

fn is_watched(class: ClassRef) -> bool {
    class.owner != OwnerId::PERMANENT && !is_jdk(class)
}

impl Usage {
    pub fn observe(&mut self, t: &Thread, event: Event) {
        self.now += 1;
        match event {
            Event::Entered { method } => self.note_use(t, method.holder.loader),
            Event::Defined { class, .. } if is_watched(class) && class.home == class.loader => self.defined(t, class),
            Event::Started { thread } => {
                let frames = t.frames().into_iter().filter(|it| is_watched(it.method.holder) && !it.method.is_hidden());
                let starter = frames.map(|it| (it.method.holder.loader, it.to_string().into())).next();
                self.starters.extend(starter.or_else(|| self.starters.get(&t.id).cloned()).map(|it| (thread, it)));
                if self.starters.len() > 2 * t.vm().scheduler.thread_count() {
                    self.starters.retain(|&id, _| t.vm().scheduler.thread(id).is_some());
                }
            }
            Event::LoaderUnloaded { loader } if self.lives.remove(&loader).is_some() => {
                self.starters.retain(|_, (starter, _)| *starter != loader);
            }
            _ => {}
        }
    }

    fn note_use(&mut self, t: &Thread, loader: LoaderId) {
        if self.started_at(t.id, loader).is_none() {
            self.lives.entry(loader).and_modify(|life| life.last_used = self.now);
        }
    }

    fn defined(&mut self, t: &Thread, class: ClassRef) {
        let now = self.now;
        let name = || text::loader_name(t.vm(), class.loader).into();
        let life = self.lives.entry(class.loader).or_insert_with(|| Life { born: now, last_used: now, name: name() });
        if self.successors.get(class.name.bytes()).is_none_or(|other| other.born < life.born) {
            let successor = Successor { born: life.born, defined: now, name: life.name.clone() };
            self.successors.insert(class.name.bytes().into(), successor);
        }
        self.note_use(t, class.loader);
    }

    /// Where the loader's code started the thread, or the thread that started it.
    pub fn started_at(&self, thread: ThreadId, loader: LoaderId) -> Option<&str> {
        self.starters.get(&thread).filter(|(starter, _)| *starter == loader).map(|(_, place)| &**place)
    }

    /// The loader that has taken over: it defined this one's first class or half of them, and this one is idle since.
    fn successor(&self, loader: &LoaderData) -> Option<&str> {
        let (life, classes) = (self.lives.get(&loader.id)?, loader.classes.borrow());
        let has_taken_over = |it: &&Successor| it.born > life.born && it.defined > life.last_used;
        let named = classes.iter().filter(|class| !class.is_array() && !class.has(runtime::class::Traits::HIDDEN));
        let successors: Vec<_> = named.map(|it| self.successors.get(it.name.bytes()).filter(has_taken_over)).collect();
        let is_replaced = successors.first()?.is_some() || successors.iter().flatten().count() * 2 >= successors.len();
        successors.into_iter().flatten().next().filter(|_| is_replaced).map(|successor| &*successor.name)
    }

    /// Each retired loader, oldest first, with the reason in words.
    pub fn retired(&self, vm: &Vm, glob: Option<&WildMatch>) -> Vec<(Rc<LoaderData>, String)> {
        let mut verdicts = Vec::new();
        let mut in_service = Vec::new();
        for loader in vm.loaders().into_iter().filter(|loader| loader.can_unload()) {
            let Some(object) = own_object(vm, &loader) else { continue };
            let names = [text::loader_name(vm, loader.id), vm.class_of(object).to_string()];
            let state = server_state(vm, object);
            let reason = if vm.follow(object, &["ucp"]).is_some_and(|it| vm.is_set(it, "closed"))
                || vm.is_set(object, "closed")
            {
                "it was closed".into()
            } else if let Some(state @ ("STOPPED" | "DESTROYED")) = state.as_deref() {
                format!("its server has left it {state}")
            } else if let Some(glob) = glob.filter(|glob| names.iter().any(|name| glob.matches(name))) {
                format!("it matches {glob}")
            } else if let Some(successor) = self.successor(&loader).filter(|_| state.is_none()) {
                verdicts.push((
                    loader,
                    object,
                    format!("it has been idle since '{successor}' defined the same classes"),
                    true,
                ));
                continue;
            } else {
                in_service.push(object);
                continue;
            };
            verdicts.push((loader, object, reason, false));
        }
        // A loader that merely looks idle is rightly alive if one in service delegates to it.
        let parent = |&loader: &Ref| vm.follow(loader, &["parent"]);
        let ancestors: std::collections::HashSet<_> =
            in_service.iter().flat_map(|it| std::iter::successors(parent(it), parent)).collect();
        verdicts.retain(|(_, object, _, is_guess)| !(*is_guess && ancestors.contains(object)));
        verdicts.sort_by_key(|(loader, ..)| self.lives.get(&loader.id).map(|life| life.born));
        verdicts.into_iter().map(|(loader, _, reason, _)| (loader, reason)).collect()
    }
}

/// The `ClassLoader`, unless this is the data of a hidden class or of an accessor that reflection made.
fn own_object(vm: &Vm, loader: &LoaderData) -> Option<Ref> {
    let object = text::loader_object(vm, loader.id)?;
    let is_own = vm.heap.get::<u32>(object, vm.known.loader_id.get()) == loader.id.0;
    (is_own && vm.class_of(object).name != "jdk/internal/reflect/DelegatingClassLoader").then_some(object)
}

/// Tomcat never closes a loader, but keeps the state of its lifecycle in it.
fn server_state(vm: &Vm, loader: Ref) -> Option<String> {
    let state =
        vm.follow(loader, &["state"]).filter(|&it| vm.class_of(it).name.bytes().ends_with(b"/LifecycleState"))?;
    vm.text_at(state, &["name"])
}
