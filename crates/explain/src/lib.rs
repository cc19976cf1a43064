//! Explains the life of classes: logs, a readable account, leak paths, deadlock reports and an HTML report.
//!
//! The VM's [`runtime::Event`]s become [`record::Record`]s, which are plain data and so keep no class alive. The
//! account, the JSON Lines and the report are three renderings of that one stream.

mod cause;
mod deadlock;
mod leaks;
mod narrative;
mod profile;
mod record;
mod recorder;
mod report;
mod schedule;
mod text;
mod xlog;

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use runtime::{Event, Thread, Vm};
use wildmatch::WildMatch;

pub use deadlock::HEADLINE as DEADLOCK_HEADLINE;
pub use xlog::Log;

use narrative::Narrative;
use profile::Profile;
use record::{Fact, Record};
use recorder::Recorder;

pub const LEAK_EXIT_CODE: i32 = 3;
pub const DEADLOCK_EXIT_CODE: i32 = 4;

/// What to explain. Deadlocks are always reported.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    pub logs: Vec<Log>,
    /// `-verbose:class` and `-verbose:gc`, which a program can also switch through its management beans.
    pub verbose_classes: bool,
    pub verbose_collections: bool,
    /// Gives an account on stderr of the classes whose names match the glob, or else of all but the JDK's.
    pub explain: Option<Option<String>>,
    /// Reports retired loaders that are still reachable. A glob retires those whose name or class it matches.
    pub leaks: Option<Option<String>>,
    /// Picks a thread schedule.
    pub seed: Option<u64>,
    /// Where to write the records as JSON Lines.
    pub events: Option<PathBuf>,
    /// Where to write the HTML report.
    pub report: Option<PathBuf>,
    /// Where to write a profile of Java methods, as folded stacks.
    pub profile: Option<PathBuf>,
}

/// A file that is being written. The first error is kept for the end, as an observer cannot fail.
struct Output {
    path: PathBuf,
    file: io::Result<BufWriter<File>>,
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

impl Output {
    fn create(path: &Path) -> io::Result<Self> {
        let file = File::create(path).map_err(|error| naming(path, error))?;
        Ok(Self { path: path.into(), file: Ok(BufWriter::new(file)) })
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.file.as_mut().map(write) {
            self.file = Err(error);
        }
    }

    fn close(self) -> io::Result<()> {
        self.file.and_then(|mut file| file.flush()).map_err(|error| naming(&self.path, error))
    }
}

#[derive(Default)]
struct Sinks {
    narrative: Option<Narrative>,
    events: Option<Output>,
    report: Option<(Output, Vec<Record>)>,
}

/// The diagnostics of one VM, from their start to [`Session::finish`].
#[derive(Default)]
pub struct Session {
    recorder: RefCell<Recorder>,
    sinks: RefCell<Sinks>,
    profile: RefCell<Option<(Output, Profile)>>,
    usage: RefCell<leaks::Usage>,
    has_sought_leaks: Cell<bool>,
    has_leak: Cell<bool>,
}

impl Session {
    /// Starts observing a VM that has booted.
    pub fn start(t: &Thread, diagnostics: &Diagnostics) -> io::Result<Rc<Self>> {
        let vm = t.vm();
        let sinks = Sinks {
            narrative: diagnostics.explain.as_ref().map(|glob| Narrative::new(glob.as_deref().map(WildMatch::new))),
            events: diagnostics.events.as_deref().map(Output::create).transpose()?,
            report: diagnostics.report.as_deref().map(Output::create).transpose()?.map(|file| (file, Vec::new())),
        };
        let is_recording = sinks.narrative.is_some() || sinks.events.is_some() || sinks.report.is_some();
        let seeks_leaks = diagnostics.leaks.is_some() || sinks.report.is_some();
        let session = Rc::new(Self { sinks: sinks.into(), ..Self::default() });
        xlog::start(t, diagnostics)?;
        if is_recording {
            session.record_events(t);
        }
        if seeks_leaks {
            session.seek_leaks(vm, diagnostics.leaks.clone());
        }
        if let Some(path) = &diagnostics.profile {
            session.start_profile(vm, Output::create(path)?);
        }
        let own = session.clone();
        deadlock::watch(vm, move |thread, deadlock| {
            text::to_stderr(&deadlock);
            own.publish(thread, Fact::Deadlock(deadlock));
        });
        diagnostics.seed.into_iter().for_each(|seed| schedule::choose(vm, seed));
        Ok(session)
    }

    fn record_events(self: &Rc<Self>, t: &Thread) {
        let preloaded = self.recorder.borrow_mut().preloaded(t);
        preloaded.into_iter().for_each(|fact| self.publish(t, fact));
        let own = self.clone();
        t.vm().observe(move |t, event| {
            let facts = own.recorder.borrow_mut().observe(t, event);
            facts.into_iter().for_each(|fact| own.publish(t, fact));
        });
    }

    /// Without `--leaks`, the search only feeds the report.
    fn seek_leaks(self: &Rc<Self>, vm: &Vm, option: Option<Option<String>>) {
        let (own, is_loud, glob) = (self.clone(), option.is_some(), option.flatten().as_deref().map(WildMatch::new));
        vm.observers.wants_calls.set(true);
        vm.observe(move |t, event| {
            own.usage.borrow_mut().observe(t, event);
            if !matches!(event, Event::Exiting) || own.has_sought_leaks.replace(true) {
                return;
            }
            leaks::settle(t);
            let found = leaks::find(t.vm(), &own.usage.borrow(), glob.as_ref());
            if is_loud {
                own.has_leak.set(found.iter().any(|(_, leak)| !leak.is_soft));
                text::to_stderr(&leaks::Summary(&found));
            }
            for (loader, leak) in found {
                let mut facts = Vec::new();
                let loader = own.recorder.borrow_mut().loader(t, loader, &mut facts);
                facts.into_iter().chain([Fact::Leak { loader, leak }]).for_each(|fact| own.publish(t, fact));
            }
        });
    }

    fn start_profile(self: &Rc<Self>, vm: &Vm, output: Output) {
        self.profile.replace(Some((output, Profile::start())));
        let own = self.clone();
        vm.observe(move |t, event| {
            if let (Event::Collected(collection), Some((_, profile))) = (event, &mut *own.profile.borrow_mut()) {
                profile.add_collection(t, collection.duration);
            }
        });
    }

    /// Lets the profiler look at the running thread. The interpreter calls this every few microseconds.
    pub fn tick(&self, t: &Thread) {
        if let Some((_, profile)) = &mut *self.profile.borrow_mut() {
            profile.sample_if_due(t);
        }
    }

    fn publish(&self, t: &Thread, fact: Fact) {
        let record = Record { time: t.vm().started.elapsed().as_micros() as u64, thread: t.name(), fact };
        let Sinks { narrative, events, report } = &mut *self.sinks.borrow_mut();
        if let Some(narrative) = narrative {
            narrative.tell(t.id, &record);
        }
        if let Some(events) = events {
            events
                .write(|file| serde_json::to_writer(&mut *file, &record).map_err(io::Error::from).and(writeln!(file)));
        }
        if let Some((_, records)) = report.as_mut().filter(|_| !matches!(record.fact, Fact::Resolved { .. })) {
            records.push(record);
        }
    }

    /// Completes the files. Returns the code with which the process should end: a leak turns success into failure.
    pub fn finish(&self, exit_code: i32) -> io::Result<i32> {
        let Sinks { events, report, .. } = self.sinks.take();
        events.map(Output::close).transpose()?;
        if let Some((mut output, records)) = report {
            output.write(|file| report::write(file, &records));
            output.close()?;
        }
        if let Some((mut output, profile)) = self.profile.take() {
            output.write(|file| profile.write(file));
            output.close()?;
        }
        Ok(if self.has_leak.get() && exit_code == 0 { LEAK_EXIT_CODE } else { exit_code })
    }
}
