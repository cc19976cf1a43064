//! The settings of one VM.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Options {
    pub java_home: PathBuf,
    /// The JDK's feature release: 17, 21 or 25.
    pub release: u16,
    pub max_heap_bytes: usize,
    pub max_metadata_bytes: Option<usize>,
    pub stack_bytes: usize,
    pub verify: Verify,
    pub enable_preview: bool,
    pub assertions: Assertions,
    pub switches: Switches,
    /// System properties, later ones winning.
    pub properties: Vec<(String, String)>,
    /// `-Xbootclasspath/a:`.
    pub boot_class_path: Vec<PathBuf>,
    /// The VM's options as they were typed, for `RuntimeMXBean.getInputArguments`.
    pub arguments: Vec<String>,
    /// Collect and check the heap once in this many allocations.
    pub collector_stress: Option<u32>,
    pub optimize: Optimize,
    /// `Set.of` and `Map.of` iterate in the same order in every run.
    pub is_repeatable: bool,
    /// Print the register code of the methods whose `p.Class.name` contains this text.
    pub print_code: Option<String>,
}

impl Options {
    pub fn new(java_home: PathBuf, release: u16, max_heap_bytes: usize) -> Self {
        Self {
            java_home,
            release,
            max_heap_bytes,
            max_metadata_bytes: None,
            stack_bytes: 1 << 20,
            verify: Verify::default(),
            enable_preview: false,
            assertions: Assertions::default(),
            switches: Switches::default(),
            properties: Vec::new(),
            boot_class_path: Vec::new(),
            arguments: Vec::new(),
            collector_stress: None,
            optimize: Optimize::default(),
            is_repeatable: false,
            print_code: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verify {
    None,
    /// Every class that is not the JDK's own.
    #[default]
    Remote,
    All,
}

/// When a method is translated again, with inlining and fused ops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimize {
    Never,
    #[default]
    WhenHot,
    /// As early and as often as can be, for testing.
    Eagerly,
}

/// The flags of HotSpot that a program can observe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switches {
    /// `-XX:ActiveProcessorCount`: what `Runtime.availableProcessors` reports.
    pub processors: Option<u16>,
    /// `-XX:+DisableExplicitGC`.
    pub ignore_explicit_collections: bool,
    /// `-XX:+ExitOnOutOfMemoryError`.
    pub exit_when_out_of_memory: bool,
    /// `-XX:-ShowCodeDetailsInExceptionMessages`.
    pub omit_null_messages: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Assertions {
    pub in_system_classes: bool,
    pub in_user_classes: bool,
    /// Dotted class names and whether they are enabled, later ones winning.
    pub classes: Vec<(String, bool)>,
    /// Dotted package names, without the `...`.
    pub packages: Vec<(String, bool)>,
}
