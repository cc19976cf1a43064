//! `--explain`: the records as sentences, indented within the initialization that caused them.

use std::collections::HashMap;

use runtime::ThreadId;
use wildmatch::WildMatch;

use crate::record::{Cause, ClassTag, Fact, Number, Record};
use crate::text::{self, Plain};

/// Deeper nesting is not indented further, so that the text grows in step with the events.
const MAX_INDENT: usize = 32;

pub struct Narrative {
    glob: Option<WildMatch>,
    loaders: HashMap<Number, String>,
    /// How many of the initializations that are shown each thread is inside.
    depths: HashMap<ThreadId, usize>,
}

fn needed(Cause { by, at }: &Cause) -> String {
    at.as_ref().map_or_else(|| format!("for {by}"), |at| format!("for {by} at {at}"))
}

impl Narrative {
    pub fn new(glob: Option<WildMatch>) -> Self {
        Self { glob, loaders: HashMap::new(), depths: HashMap::new() }
    }

    fn shows_name(&self, name: &str, is_jdk: bool) -> bool {
        self.glob.as_ref().map_or(!is_jdk && !name.contains("$$Lambda"), |glob| glob.matches(name))
    }

    fn shows(&self, class: &ClassTag) -> bool {
        self.shows_name(&class.name, class.is_jdk)
    }

    fn loader(&self, number: Number) -> String {
        format!("'{}'", self.loaders.get(&number).map_or("?", String::as_str))
    }

    fn asked(&self, asked: &[Number]) -> String {
        format!("asked {}", asked.iter().map(|&loader| self.loader(loader)).collect::<Vec<_>>().join(", then "))
    }

    pub fn tell(&mut self, thread: ThreadId, record: &Record) {
        let mut depth = self.depths.remove(&thread).unwrap_or(0);
        match &record.fact {
            Fact::Loader { loader, name, .. } => _ = self.loaders.insert(*loader, name.clone()),
            Fact::LoaderUnloaded { loader } => _ = self.loaders.remove(loader),
            Fact::Initialized { class, .. } if self.shows(class) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let margin = format!("[{}] {}", Plain(&record.thread), "| ".repeat(depth.min(MAX_INDENT)));
        let lines = self.lines(&record.fact);
        lines.iter().for_each(|line| text::to_stderr(&format_args!("{margin}{}\n", Plain(line))));
        depth += usize::from(matches!(record.fact, Fact::Initializing { .. }) && !lines.is_empty());
        if depth > 0 {
            self.depths.insert(thread, depth);
        }
    }

    fn lines(&self, fact: &Fact) -> Vec<String> {
        match fact {
            Fact::Loaded { class, loader, source, asked, cause, .. } if self.shows(class) => {
                let why = cause.as_ref().map_or_else(|| "to boot the VM".into(), needed);
                let asked = if asked.iter().all(|it| it == loader) { String::new() } else { self.asked(asked) + "; " };
                let source = source.as_ref().map(|source| format!(" from {source}")).unwrap_or_default();
                vec![
                    format!("loaded {} {why}", class.name),
                    format!("  {asked}defined by {}{source}", self.loader(*loader)),
                ]
            }
            Fact::NotFound { name, asked, cause, is_for_jdk } if self.shows_name(name, *is_for_jdk) => {
                vec![format!("did not find {name} {}", needed(cause)), format!("  {}", self.asked(asked))]
            }
            Fact::Verified(class) if self.shows(class) => vec![format!("verified {}", class.name)],
            Fact::Prepared(class) if self.shows(class) => vec![format!("prepared {}", class.name)],
            Fact::Resolved { class, kind, target, target_class: Some(other) }
                if self.shows(other) && other.number != class.number && !class.is_jdk =>
            {
                vec![format!("resolved {kind} {target} for {}", class.name)]
            }
            Fact::Initializing { class, cause, .. } if self.shows(class) => {
                vec![format!("initializing {} {}", class.name, needed(cause))]
            }
            Fact::Initialized { class, failure } if self.shows(class) => vec![match failure {
                None => format!("initialized {}", class.name),
                Some(failure) => format!("FAILED to initialize {}: {failure}", class.name),
            }],
            Fact::Refused { class, cause, first_failure } if self.shows(class) => {
                let first = first_failure.as_ref().map(|failure| format!("  the first cause was {failure}"));
                [format!("COULD NOT INITIALIZE {} {}", class.name, needed(cause))].into_iter().chain(first).collect()
            }
            Fact::EarlyRead { class, field, default, reader, at, assigned_at } if self.shows(class) => vec![
                format!("WARNING: {reader} reads {}.{field} before it is assigned, and gets {default}", class.name),
                format!("  the read is at {at}"),
                format!("  {} is still initializing, and assigns it at {assigned_at}", class.name),
            ],
            Fact::Unloaded(class) if self.shows(class) => {
                vec![format!("unloaded {} of {}", class.name, self.loader(class.loader))]
            }
            _ => Vec::new(),
        }
    }
}
