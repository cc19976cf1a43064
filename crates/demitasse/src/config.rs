//! The settings that a host or a command line chooses.

use std::path::PathBuf;

use runtime::Options;
use runtime::options::{Assertions, Optimize, Switches, Verify};

use crate::jdk::Jdk;
use crate::{memory, properties};

/// How to make a [`Vm`](crate::Vm). The default is what `demitasse` does with no options.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The JDK whose class library runs. By default `JAVA_HOME`, or else that of the `java` on `PATH`.
    pub java_home: Option<PathBuf>,
    /// Folders and jars, separated by colons. If empty, the working directory.
    pub class_path: String,
    /// Folders and jars in which the bootstrap loader looks after the JDK.
    pub boot_class_path: Vec<PathBuf>,
    pub modules: Modules,
    /// System properties, later ones winning.
    pub properties: Vec<(String, String)>,
    pub assertions: Assertions,
    pub switches: Switches,
    pub enable_preview: bool,
    pub verify: Verify,
    /// By default a share of the memory that this process may use.
    pub max_heap_bytes: Option<usize>,
    /// That share. By default 25.
    pub max_heap_percent: Option<f64>,
    /// For class metadata and register code. By default there is no limit.
    pub max_metadata_bytes: Option<usize>,
    /// For direct buffers. By default as much as the heap.
    pub max_direct_bytes: Option<usize>,
    /// The Java stack of each thread that does not choose its own size. By default 1 MiB.
    pub stack_bytes: Option<usize>,
    /// Neither read nor write the boot image or the cache of compiled source files.
    pub disable_caches: bool,
    /// Collect and check the heap once in this many allocations.
    pub collector_stress: Option<u32>,
    pub optimize: Optimize,
    /// Have `Set.of` and `Map.of` iterate in the same order in every run, without which no seeded schedule replays.
    pub repeatable: bool,
    /// Print the register code of the methods whose `p.Class.name` contains this text.
    pub print_code: Option<String>,
    /// What `RuntimeMXBean.getInputArguments` reports.
    pub input_arguments: Vec<String>,
}

/// Options of the module system, each with the value that the `java` option of the same name takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modules {
    pub module_path: Option<String>,
    pub upgrade_module_path: Option<String>,
    pub limit_modules: Option<String>,
    pub add_modules: Vec<String>,
    pub add_reads: Vec<String>,
    pub add_exports: Vec<String>,
    pub add_opens: Vec<String>,
    pub patch_module: Vec<String>,
    pub enable_native_access: Vec<String>,
    pub illegal_native_access: Option<String>,
    pub show_module_resolution: bool,
}

impl Modules {
    /// Whether the modules are just the JDK's own, so that no file outside it has a say in them.
    pub(crate) fn is_default_graph(&self) -> bool {
        self.module_path.is_none() && self.upgrade_module_path.is_none() && self.patch_module.is_empty()
    }
}

impl Config {
    pub(crate) fn into_options(self, jdk: &Jdk) -> Options {
        let max_heap_bytes =
            self.max_heap_bytes.unwrap_or_else(|| memory::share(self.max_heap_percent.unwrap_or(25.0)));
        let defaults = Options::new(jdk.home.clone(), jdk.release, max_heap_bytes);
        Options {
            properties: properties::of(&self, jdk),
            max_metadata_bytes: self.max_metadata_bytes,
            stack_bytes: self.stack_bytes.unwrap_or(defaults.stack_bytes),
            verify: self.verify,
            enable_preview: self.enable_preview,
            assertions: self.assertions,
            switches: self.switches,
            boot_class_path: self.boot_class_path,
            arguments: self.input_arguments,
            collector_stress: self.collector_stress,
            optimize: self.optimize,
            is_repeatable: self.repeatable,
            print_code: self.print_code,
            ..defaults
        }
    }
}
