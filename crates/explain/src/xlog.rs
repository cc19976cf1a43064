//! HotSpot's logs of classes and collections, in its syntax and its line format.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Write};
use std::str::FromStr;
use std::time::SystemTime;

use runtime::gc::Extent;
use runtime::{ClassRef, Event, Thread, Vm};

use crate::Diagnostics;
use crate::recorder::{boot_source, collection_cause, loaded_classes};
use crate::text::{self, Plain};

/// The sets of tags that have messages. All are at the level `info`.
const TAG_SETS: [&str; 4] = ["class,load", "class,unload", "class,init", "gc"];
const LOAD: usize = 0;
const UNLOAD: usize = 1;
const INIT: usize = 2;
const GC: usize = 3;

type Decorate = fn(&Vm, &str) -> String;

/// In the order in which they are printed, each with its abbreviation.
const DECORATORS: [(&str, &str, Decorate); 12] = [
    ("time", "t", |_, _| date()),
    ("utctime", "utc", |_, _| date()),
    ("uptime", "u", |vm, _| format!("{:.3}s", vm.started.elapsed().as_secs_f64())),
    ("timemillis", "tm", |_, _| format!("{}ms", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis())),
    ("uptimemillis", "um", |vm, _| format!("{}ms", vm.started.elapsed().as_millis())),
    ("timenanos", "tn", |_, _| format!("{}ns", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos())),
    ("uptimenanos", "un", |vm, _| format!("{}ns", vm.started.elapsed().as_nanos())),
    ("hostname", "hn", |_, _| rustix::system::uname().nodename().to_string_lossy().into_owned()),
    ("pid", "p", |_, _| std::process::id().to_string()),
    ("tid", "ti", |_, _| std::process::id().to_string()),
    ("level", "l", |_, _| "info".into()),
    ("tags", "tg", |_, tags| tags.into()),
];

fn date() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace('Z', "+0000")
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Destination {
    Stdout,
    Stderr,
    File(String),
}

/// One `-Xlog` option, parsed from what follows `-Xlog:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    /// For each of [`TAG_SETS`], whether this option turns it on or off.
    switches: [Option<bool>; 4],
    destination: Destination,
    /// Indices into [`DECORATORS`].
    decorators: Option<Vec<usize>>,
    /// The selections for which this VM has no messages.
    unmatched: Vec<String>,
}

impl FromStr for Log {
    type Err = String;

    fn from_str(option: &str) -> Result<Self, String> {
        let mut is_quoted = false;
        let mut parts = option.split(|c| {
            is_quoted ^= c == '"';
            c == ':' && !is_quoted
        });
        let [selections, destination, decorators] = [(); 3].map(|()| parts.next().filter(|part| !part.is_empty()));
        let destination = match destination {
            None | Some("stdout") => Destination::Stdout,
            Some("stderr") => Destination::Stderr,
            Some(file) => Destination::File(file.strip_prefix("file=").unwrap_or(file).trim_matches('"').into()),
        };
        let decorators = decorators.map(parse_decorators).transpose()?;
        let mut log = Self { switches: [None; 4], destination, decorators, unmatched: Vec::new() };
        selections.unwrap_or("all").split(',').try_for_each(|selection| log.select(selection))?;
        Ok(log)
    }
}

fn parse_decorators(names: &str) -> Result<Vec<usize>, String> {
    let find = |name| {
        let place = DECORATORS.iter().position(|&(long, short, _)| name == long || name == short);
        place.ok_or_else(|| format!("Invalid decorator '{name}'"))
    };
    let mut decorators = names.split(',').filter(|&name| name != "none").map(find).collect::<Result<Vec<_>, _>>()?;
    decorators.sort_unstable();
    decorators.dedup();
    Ok(decorators)
}

impl Log {
    fn select(&mut self, selection: &str) -> Result<(), String> {
        let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
        let is_on = match level {
            "trace" | "debug" | "info" => true,
            "warning" | "error" | "off" => false,
            _ => return Err(format!("Invalid level '{level}' in log selection")),
        };
        let wanted: Vec<_> = tags.trim_end_matches('*').split('+').collect();
        let matches = |set: &str| {
            let has_all = wanted.iter().all(|&tag| set.split(',').any(|it| it == tag));
            tags == "all" || has_all && (tags.ends_with('*') || set.split(',').count() == wanted.len())
        };
        let selected = self.switches.iter_mut().zip(TAG_SETS).filter(|(_, set)| matches(set));
        if selected.map(|(switch, _)| *switch = Some(is_on)).count() == 0 && is_on {
            self.unmatched.push(tags.into());
        }
        Ok(())
    }
}

struct Sink {
    destination: Destination,
    writer: Box<dyn Write>,
    is_on: [bool; 4],
    decorators: Vec<usize>,
    /// As in HotSpot, a decoration is padded to the widest that it has been.
    widths: [usize; DECORATORS.len()],
}

impl Sink {
    fn open(destination: Destination) -> io::Result<Self> {
        let writer: Box<dyn Write> = match &destination {
            Destination::Stdout => Box::new(io::stdout()),
            Destination::Stderr => Box::new(io::stderr()),
            Destination::File(name) => {
                let name = name.replace("%p", &std::process::id().to_string());
                let name = name.replace("%t", &date()[..19].replace('T', "_").replace(':', "-"));
                Box::new(File::create(&name).map_err(|error| crate::naming(name.as_ref(), error))?)
            }
        };
        let decorators = parse_decorators("uptime,level,tags").expect("these exist");
        Ok(Self { destination, writer, is_on: [false; 4], decorators, widths: Default::default() })
    }

    fn write(&mut self, vm: &Vm, set: usize, message: &str) {
        let mut line = String::new();
        for &index in &self.decorators {
            let decoration = DECORATORS[index].2(vm, TAG_SETS[set]);
            self.widths[index] = self.widths[index].max(decoration.len());
            line += &format!("[{decoration:0$}]", self.widths[index]);
        }
        let gap = if line.is_empty() { "" } else { " " };
        // As in HotSpot, a log that cannot be written does not stop the program.
        _ = self.writer.write_all(format!("{line}{gap}{}\n", Plain(message)).as_bytes());
    }
}

struct Logger {
    /// The first is stdout.
    sinks: RefCell<Vec<Sink>>,
    initializations: Cell<u64>,
}

pub fn start(t: &Thread, diagnostics: &Diagnostics) -> io::Result<()> {
    let (vm, mut sinks) = (t.vm(), vec![Sink::open(Destination::Stdout)?]);
    for log in &diagnostics.logs {
        for tags in &log.unmatched {
            text::to_stderr(&format_args!("Warning: -Xlog: Demitasse has no messages for {}\n", Plain(tags)));
        }
        if sinks.iter().all(|sink| sink.destination != log.destination) {
            sinks.push(Sink::open(log.destination.clone())?);
        }
        for sink in sinks.iter_mut().filter(|sink| sink.destination == log.destination) {
            sink.is_on = std::array::from_fn(|set| log.switches[set].unwrap_or(sink.is_on[set]));
            log.decorators.iter().for_each(|decorators| sink.decorators.clone_from(decorators));
        }
    }
    vm.observers.set_verbose(|it| &it.verbose_classes, diagnostics.verbose_classes);
    vm.observers.set_verbose(|it| &it.verbose_collections, diagnostics.verbose_collections);
    let is_needed = sinks.iter().any(|sink| sink.is_on.contains(&true));
    let logger = Logger { sinks: sinks.into(), initializations: Cell::new(0) };
    if is_needed || t.is_observed() {
        logger.log(vm, GC, || "Using Demitasse".into());
        loaded_classes(vm).into_iter().for_each(|class| logger.loaded(vm, class, &boot_source(t, class)));
    }
    let observer = move |t: &Thread, event: Event| logger.observe(t.vm(), event);
    if is_needed {
        vm.observe(observer)
    } else {
        vm.observe_if_verbose(observer)
    }
    Ok(())
}

impl Logger {
    fn log(&self, vm: &Vm, set: usize, message: impl Fn() -> String) {
        let is_verbose = match set {
            LOAD | UNLOAD => vm.observers.verbose_classes.get(),
            _ => set == GC && vm.observers.verbose_collections.get(),
        };
        for sink in self.sinks.borrow_mut().iter_mut() {
            if sink.is_on[set] || is_verbose && sink.destination == Destination::Stdout {
                sink.write(vm, set, &message());
            }
        }
    }

    fn loaded(&self, vm: &Vm, class: ClassRef, source: &str) {
        self.log(vm, LOAD, || format!("{class} source: {source}"));
    }

    fn observe(&self, vm: &Vm, event: Event) {
        let address = |class: ClassRef| format!("{:#018x}", std::ptr::from_ref(class).addr());
        match event {
            Event::Defined { class, source } => self.loaded(vm, class, source.unwrap_or("__JVM_DefineClass__")),
            Event::Verifying { class } => self.log(vm, INIT, || format!("Start class verification for: {class}")),
            Event::Verified { class } => self.log(vm, INIT, || format!("End class verification for: {class}")),
            Event::Initializing { class } => {
                let number = self.initializations.replace(self.initializations.get() + 1);
                self.log(vm, INIT, || {
                    let note = if class.declared_method(b"<clinit>", b"()V").is_some() { "" } else { "(no method)" };
                    format!("{number} Initializing '{}'{note} ({})", class.name, address(class))
                });
            }
            Event::Unloaded { class } if !class.is_array() => {
                self.log(vm, UNLOAD, || format!("unloading class {class} {}", address(class)));
            }
            Event::Collected(it) => self.log(vm, GC, || {
                let number = vm.collector.young.borrow().count + vm.collector.full.borrow().count - 1;
                let (extent, cause) =
                    (if it.extent == Extent::Young { "Young" } else { "Full" }, collection_cause(it.cause));
                let [before, after, size] =
                    [it.used_before, it.used_after, vm.heap.committed_bytes()].map(|it| it >> 20);
                let millis = it.duration.as_secs_f64() * 1000.0;
                format!("GC({number}) Pause {extent} ({cause}) {before}M->{after}M({size}M) {millis:.3}ms")
            }),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn switches(option: &str) -> [Option<bool>; 4] {
        option.parse::<Log>().unwrap().switches
    }

    #[test]
    fn a_selection_is_exact_unless_it_ends_in_a_star() {
        assert_eq!(switches("class"), [None; 4]);
        assert_eq!(switches("load+class=debug"), [Some(true), None, None, None]);
        assert_eq!(switches("class*,class+init=off,gc=warning"), [Some(true), Some(true), Some(false), Some(false)]);
        assert_eq!(switches(""), [Some(true); 4]);
    }

    #[test]
    fn a_quoted_file_name_may_hold_colons() {
        let log: Log = "gc:file=\"a:b c.log\":tags,u:filecount=0".parse().unwrap();
        assert_eq!((log.destination, log.decorators), (Destination::File("a:b c.log".into()), Some(vec![2, 11])));
    }

    #[test]
    fn a_bad_level_or_decorator_is_named() {
        assert_eq!("gc=loud".parse::<Log>().unwrap_err(), "Invalid level 'loud' in log selection");
        assert_eq!("gc::weekday".parse::<Log>().unwrap_err(), "Invalid decorator 'weekday'");
    }
}
