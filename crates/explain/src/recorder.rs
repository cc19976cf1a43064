//! Turns the VM's events into records: numbers classes and loaders, and works out who asked whom and why.

use std::collections::{HashMap, HashSet, VecDeque};

use classfile::{BasicType, Instruction, Name};
use heap::ClassId;
use runtime::event::Target;
use runtime::gc::{self, Extent};
use runtime::{ClassRef, Event, FieldRef, Frame, Handle, LoaderId, Thread, ThreadId, Vm, backtrace};

use crate::cause::{Causes, Position, Step, Steps, asking_frames};
use crate::record::{ClassTag, Fact, Number};
use crate::text::{self, is_jdk};

/// A search that a loader answers from its cache has no end that the VM sees, so each thread keeps only its latest.
const MAX_SEARCHES: usize = 256;

/// A request for a class on its way through the loaders.
struct Search {
    name: Vec<u8>,
    start: Position,
    asked: Vec<Number>,
    causes: Causes,
}

#[derive(Default)]
struct Work {
    steps: Steps,
    searches: VecDeque<Search>,
}

impl Work {
    fn take_search(&mut self, name: Name) -> Option<Search> {
        self.searches.remove(self.searches.iter().rposition(|search| search.name == name.bytes())?)
    }
}

struct Known {
    tag: ClassTag,
    /// The offsets of the static fields that have been assigned while the class initializes.
    assigned: HashSet<u32>,
    failure: Option<String>,
}

#[derive(Default)]
pub struct Recorder {
    classes: HashMap<ClassId, Known>,
    loaders: HashMap<LoaderId, Number>,
    next_class: Number,
    next_loader: Number,
    threads: HashMap<ThreadId, Work>,
}

/// The classes that are loaded, in the order of their ids, which is that of loading until one is unloaded.
pub fn loaded_classes(vm: &Vm) -> Vec<ClassRef> {
    let mut classes: Vec<_> = vm.loaders().iter().flat_map(|loader| loader.classes.borrow().clone()).collect();
    classes.retain(|class| class.file().is_some());
    classes.sort_by_key(|class| class.id);
    classes
}

/// Where a class that the VM needed to boot came from.
pub fn boot_source(t: &Thread, class: ClassRef) -> String {
    let module = t.vm().text_at(t.heap().anchored(class.mirror), &["module", "name"]);
    module.map_or_else(|| "the boot class path".into(), |module| format!("jrt:/{module}"))
}

pub fn collection_cause(cause: gc::Cause) -> &'static str {
    match cause {
        gc::Cause::Allocation => "Allocation Failure",
        gc::Cause::Metadata => "Metadata GC Threshold",
        gc::Cause::Explicit => "System.gc()",
        gc::Cause::Stress => "Stress",
        gc::Cause::Inspection => "Heap Inspection Initiated GC",
    }
}

impl Recorder {
    pub fn preloaded(&mut self, t: &Thread) -> Vec<Fact> {
        let mut facts = Vec::new();
        for class in loaded_classes(t.vm()) {
            let (tag, source) = (self.add_class(t, class, &mut facts), Some(boot_source(t, class)));
            facts.push(Fact::Loaded {
                loader: tag.loader,
                jdk: tag.is_jdk,
                class: tag,
                source,
                asked: vec![],
                cause: None,
            });
        }
        facts
    }

    /// The number of a loader. At its first mention, a record for it and for each new ancestor is added to `facts`.
    pub fn loader(&mut self, t: &Thread, id: LoaderId, facts: &mut Vec<Fact>) -> Number {
        let parent_of = |&id: &LoaderId| {
            let object = t.vm().loader(id).object(t)?;
            Some(loader::loader_id(t, object.get(t, &t.known().loader_parent)))
        };
        let line = std::iter::successors(Some(id), parent_of).take_while(|id| !self.loaders.contains_key(id));
        for new in line.collect::<Vec<_>>().into_iter().rev() {
            facts.push(Fact::Loader {
                loader: self.next_loader,
                name: text::loader_name(t.vm(), new),
                r#type: text::loader_object(t.vm(), new).map(|object| t.vm().class_of(object).to_string()),
                parent: parent_of(&new).map(|parent| self.loaders[&parent]),
            });
            self.loaders.insert(new, self.next_loader);
            self.next_loader += 1;
        }
        self.loaders[&id]
    }

    fn add_class(&mut self, t: &Thread, class: ClassRef, facts: &mut Vec<Fact>) -> ClassTag {
        let loader = self.loader(t, class.loader, facts);
        let tag = ClassTag { number: self.next_class, name: class.to_string().into(), loader, is_jdk: is_jdk(class) };
        self.next_class += 1;
        self.classes.insert(class.id, Known { tag: tag.clone(), assigned: HashSet::new(), failure: None });
        tag
    }

    /// `None` for arrays and primitive types, which have no life to tell of.
    fn tag(&self, class: ClassRef) -> Option<ClassTag> {
        self.classes.get(&class.id).map(|known| known.tag.clone())
    }

    fn work(&mut self, t: &Thread) -> &mut Work {
        if self.threads.len() > 2 * t.vm().scheduler.thread_count() {
            self.threads.retain(|&id, _| t.vm().scheduler.thread(id).is_some());
        }
        self.threads.entry(t.id).or_default()
    }

    fn causes(&mut self, t: &Thread) -> Causes {
        self.work(t).steps.causes(t, &t.frames())
    }

    pub fn observe(&mut self, t: &Thread, event: Event) -> Vec<Fact> {
        let mut facts = Vec::new();
        let last = self.fact(t, event, &mut facts);
        facts.extend(last);
        facts
    }

    /// The record for an event, if it makes one. Records that introduce loaders go to `before`.
    fn fact(&mut self, t: &Thread, event: Event, before: &mut Vec<Fact>) -> Option<Fact> {
        match event {
            Event::Requested { loader, name } | Event::Consulted { loader, name } => {
                let loader = self.loader(t, loader, before);
                self.note_request(t, loader, name);
                None
            }
            Event::Answered { loader, name, class } => self.answered(t, loader, name, class.is_some()),
            Event::Deriving { name } => self.begin(t, Step::Deriving, name.external().to_string()),
            Event::Defined { class, source } => {
                self.work(t).steps.end(&Step::Deriving);
                let search = self.work(t).take_search(class.name);
                let (asked, causes) = search.map_or_else(|| (Vec::new(), self.causes(t)), |it| (it.asked, it.causes));
                let class = self.add_class(t, class, before);
                let (source, cause) = (source.map(Into::into), Some(causes.for_class(class.is_jdk)));
                Some(Fact::Loaded { loader: class.loader, jdk: class.is_jdk, class, source, asked, cause })
            }
            Event::Verifying { class } => self.begin(t, Step::Verifying, class.to_string()),
            Event::Verified { class } => {
                self.work(t).steps.end(&Step::Verifying);
                self.tag(class).map(Fact::Verified)
            }
            Event::Prepared { class } => self.tag(class).map(Fact::Prepared),
            Event::Resolved { from, target } => {
                let (kind, holder, target) = match target {
                    Target::Class(class) => ("class", class.element(), class.source_name()),
                    Target::Field(field) => ("field", field.holder, format!("{field:?}")),
                    Target::Method(method) => ("method", method.holder, format!("{method:?}")),
                };
                Some(Fact::Resolved { class: self.tag(from)?, kind, target, target_class: self.tag(holder) })
            }
            Event::InitializationClaimed { class } => {
                let class = self.tag(class)?;
                let cause = self.causes(t).for_class(class.is_jdk);
                let within = self.work(t).steps.innermost_initialization();
                self.begin(t, Step::Initializing(class.number), class.name.to_string());
                Some(Fact::Initializing { class, cause, within })
            }
            Event::Initialized { class, failure } => {
                let (known, failure) = (self.classes.get_mut(&class.id)?, failure.map(|it| describe_failure(t, it)));
                known.assigned = HashSet::new();
                known.failure = failure.as_ref().map(|failure| format!("{failure} in thread \"{}\"", t.name()));
                let class = known.tag.clone();
                self.work(t).steps.end(&Step::Initializing(class.number));
                Some(Fact::Initialized { class, failure })
            }
            Event::InitializationRefused { class } => {
                let (first_failure, class) = (self.classes.get(&class.id)?.failure.clone(), self.tag(class)?);
                Some(Fact::Refused { cause: self.causes(t).for_class(class.is_jdk), class, first_failure })
            }
            Event::EarlyStaticAccess { field, is_write: true } => {
                self.classes.get_mut(&field.holder.id)?.assigned.insert(field.offset);
                None
            }
            Event::EarlyStaticAccess { field, is_write: false } => self.early_read(t, field),
            Event::Unloaded { class } => self.classes.remove(&class.id).map(|known| Fact::Unloaded(known.tag)),
            Event::LoaderUnloaded { loader } => {
                self.loaders.remove(&loader).map(|loader| Fact::LoaderUnloaded { loader })
            }
            Event::Collected(collection) => Some(Fact::Collected {
                full: collection.extent != Extent::Young,
                cause: collection_cause(collection.cause),
                bytes_before: collection.used_before,
                bytes_after: collection.used_after,
                micros: collection.duration.as_micros() as u64,
            }),
            Event::Initializing { .. } | Event::Started { .. } | Event::Entered { .. } | Event::Exiting => None,
        }
    }

    fn begin(&mut self, t: &Thread, step: Step, class: String) -> Option<Fact> {
        self.work(t).steps.begin(step, class, &t.frames());
        None
    }

    /// Adds a loader to the search that the same place in the program began, or begins one.
    fn note_request(&mut self, t: &Thread, loader: Number, name: Name) {
        let (frames, work) = (t.frames(), self.work(t));
        let start = Position::of(asking_frames(t, &frames));
        let is_continued = |search: &Search| {
            search.start == start && (search.asked.last() == Some(&loader) || !search.asked.contains(&loader))
        };
        let mut search = work.take_search(name).filter(is_continued).unwrap_or_else(|| Search {
            name: name.bytes().into(),
            start,
            asked: Vec::new(),
            causes: work.steps.causes(t, &frames),
        });
        search.asked.push(loader);
        search.asked.dedup();
        if work.searches.len() == MAX_SEARCHES {
            work.searches.pop_front();
        }
        work.searches.push_back(search);
    }

    /// Only the answer of the first loader ends a search, as it may look further when its parent has nothing.
    fn answered(&mut self, t: &Thread, loader: LoaderId, name: Name, is_found: bool) -> Option<Fact> {
        let loader = *self.loaders.get(&loader)?;
        let search = self.work(t).take_search(name)?;
        if !is_found && search.asked.first() != Some(&loader) {
            self.work(t).searches.push_back(search);
            return None;
        }
        let Search { asked, causes, .. } = search;
        let (name, is_for_jdk) = (name.external().to_string(), causes.own.is_none() || asked.len() == 1 && loader == 0);
        (!is_found).then(|| Fact::NotFound { name, asked, cause: causes.for_class(is_for_jdk), is_for_jdk })
    }

    /// A read, on behalf of another class, of a field that its own initializer has yet to assign.
    fn early_read(&mut self, t: &Thread, field: FieldRef) -> Option<Fact> {
        let class = self.classes.get(&field.holder.id).filter(|it| !it.assigned.contains(&field.offset))?.tag.clone();
        let frames = t.frames();
        let top = frames.first()?;
        let initializer = frames.iter().find(|frame| frame.method.name == "<clinit>");
        let reader = [Some(top), initializer].into_iter().flatten().find(|it| it.method.holder != field.holder)?;
        let default = match field.basic_type {
            BasicType::Reference => "null",
            BasicType::Boolean => "false",
            _ => "0",
        };
        Some(Fact::EarlyRead {
            assigned_at: assignment(field)?.location(),
            class,
            field: field.name.to_string(),
            default,
            reader: reader.method.holder.to_string(),
            at: top.to_string(),
        })
    }
}

/// Where the holder's initializer first assigns the field.
fn assignment(field: FieldRef) -> Option<Frame> {
    let (method, pool) = (field.holder.declared_method(b"<clinit>", b"()V")?, field.holder.file()?.pool());
    let (code, mut bci) = (method.code()?.bytecode, 0);
    loop {
        let (instruction, next) = classfile::decode(code, bci).ok()?;
        if let Instruction::PutStatic(index) = instruction
            && let member = pool.member_ref(index)
            && (pool.class_name(member.class), member.name) == (field.holder.name, field.name)
        {
            return Some(Frame { method, bci: bci as u16 });
        }
        bci = next;
    }
}

/// The class and message of a throwable and of its root cause, and the place where that was thrown.
fn describe_failure(t: &Thread, throwable: Handle) -> String {
    const MAX_CAUSES: usize = 16;
    let known = t.known();
    let cause_of = |it: &Handle| it.get(t, &known.throwable_cause).filter(|cause| !cause.is(t, *it));
    let heading = |it: Handle| {
        let message = t.vm().text_at(t.raw(it), &["detailMessage"]);
        message.map_or_else(|| it.class(t).to_string(), |message| format!("{}: {message}", it.class(t)))
    };
    let root = std::iter::successors(cause_of(&throwable), cause_of).take(MAX_CAUSES).last();
    let frames = root.unwrap_or(throwable).get(t, &known.throwable_backtrace).map(|it| backtrace::frames(t, it));
    let own = frames.iter().flatten().find(|frame| !is_jdk(frame.method.holder));
    let mut text = heading(throwable);
    text.extend(root.map(|root| format!(", caused by {}", heading(root))));
    text.extend(own.or(frames.iter().flatten().next()).map(|frame| format!(" at {frame}")));
    text
}
