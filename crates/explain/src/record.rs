//! The stream of lifecycle records. `docs/diagnostics.md` documents their JSON form.

use std::rc::Rc;

use serde::Serialize;

use crate::deadlock::Deadlock;
use crate::leaks::Leak;

/// Classes and loaders are numbered from zero in the order of their first mention. No number is used twice.
pub type Number = u64;

#[derive(Serialize)]
pub struct Record {
    /// Microseconds since the VM started.
    pub time: u64,
    pub thread: String,
    #[serde(flatten)]
    pub fact: Fact,
}

/// How a record names its class.
#[derive(Clone, Serialize)]
pub struct ClassTag {
    #[serde(rename = "class")]
    pub number: Number,
    pub name: Rc<str>,
    #[serde(skip)]
    pub loader: Number,
    #[serde(skip)]
    pub is_jdk: bool,
}

/// Why something happened.
#[derive(Clone, Serialize)]
pub struct Cause {
    /// An instruction, such as `new p.Circle`, or a step of another class's life, such as `its subtype p.Ring`.
    pub by: String,
    /// The frame, as a stack trace shows it.
    pub at: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Fact {
    Loader {
        loader: Number,
        name: String,
        r#type: Option<String>,
        parent: Option<Number>,
    },
    Loaded {
        #[serde(flatten)]
        class: ClassTag,
        loader: Number,
        source: Option<String>,
        jdk: bool,
        asked: Vec<Number>,
        /// `None` for a class that the VM needed to boot.
        cause: Option<Cause>,
    },
    NotFound {
        name: String,
        asked: Vec<Number>,
        cause: Cause,
        #[serde(skip)]
        is_for_jdk: bool,
    },
    Verified(ClassTag),
    Prepared(ClassTag),
    Resolved {
        #[serde(flatten)]
        class: ClassTag,
        kind: &'static str,
        target: String,
        #[serde(skip)]
        target_class: Option<ClassTag>,
    },
    Initializing {
        #[serde(flatten)]
        class: ClassTag,
        cause: Cause,
        /// The class in whose initialization this one is nested.
        within: Option<Number>,
    },
    Initialized {
        #[serde(flatten)]
        class: ClassTag,
        failure: Option<String>,
    },
    Refused {
        #[serde(flatten)]
        class: ClassTag,
        cause: Cause,
        first_failure: Option<String>,
    },
    EarlyRead {
        #[serde(flatten)]
        class: ClassTag,
        field: String,
        default: &'static str,
        reader: String,
        at: String,
        assigned_at: String,
    },
    Unloaded(ClassTag),
    LoaderUnloaded {
        loader: Number,
    },
    Collected {
        full: bool,
        cause: &'static str,
        bytes_before: usize,
        bytes_after: usize,
        micros: u64,
    },
    Leak {
        loader: Number,
        #[serde(flatten)]
        leak: Leak,
    },
    Deadlock(Deadlock),
}
