//! Which programs run, in which modes of the VM.

use std::path::Path;
use std::time::Duration;

/// A way to run the VM. None may change what a program prints.
#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Default,
    NoImage,
    Unoptimized,
    Eager,
    /// Collects, and checks the heap, after this many allocations.
    Stress(u32),
}

use Mode::{Default, Eager, NoImage, Stress, Unoptimized};

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Default => "default",
            NoImage => "no-image",
            Unoptimized => "unoptimized",
            Eager => "eager",
            Stress(_) => "stress",
        }
    }

    pub fn flag(self) -> Option<String> {
        match self {
            Default => None,
            NoImage => Some("-Xshare:off".to_owned()),
            Unoptimized => Some("-XX:-Optimize".to_owned()),
            Eager => Some("-XX:+OptimizeEagerly".to_owned()),
            Stress(interval) => Some(format!("-XX:GCStress={interval}")),
        }
    }

    /// Long enough for a busy machine: the limit is there to end a hang.
    pub fn time_limit(self) -> Duration {
        Duration::from_secs(if matches!(self, Stress(_)) { 180 } else { 90 })
    }
}

/// The folders that hold cases. A case is named by its path below one of them.
pub const ROOTS: [&str; 3] = ["tests/cases", "tests/programs", "benches/workloads"];

pub struct Plan {
    /// A folder or a single file.
    path: &'static str,
    pub modes: &'static [Mode],
    /// The program's own arguments, with which its output was recorded.
    pub arguments: &'static [&'static str],
}

const fn every_mode(stress_interval: u32) -> [Mode; 5] {
    [Default, NoImage, Unoptimized, Eager, Stress(stress_interval)]
}

const SMALL_SCALE: &[&str] = &["0.1"];

/// The last row that covers a case applies to it.
const PLANS: &[Plan] = &[
    Plan { path: "tests/cases", modes: &every_mode(1_000), arguments: &[] },
    Plan { path: "tests/cases/init", modes: &every_mode(50), arguments: &[] },
    Plan { path: "tests/cases/language", modes: &every_mode(200), arguments: &[] },
    Plan { path: "tests/cases/language/ResourceExhaustion.java", modes: &every_mode(100_000), arguments: &[] },
    Plan { path: "tests/cases/library", modes: &every_mode(5_000), arguments: &[] },
    Plan { path: "tests/cases/unloading/ManyReloads.java", modes: &every_mode(50_000), arguments: &[] },
    Plan { path: "tests/programs", modes: &[Default], arguments: &[] },
    Plan { path: "benches/workloads", modes: &[Default, Eager, Stress(50_000)], arguments: SMALL_SCALE },
    Plan { path: "benches/workloads/apps", modes: &[Default, Eager], arguments: &[] },
    Plan { path: "benches/workloads/startup", modes: &[Default, NoImage], arguments: &[] },
    Plan { path: "benches/workloads/startup-extra", modes: &[Default, NoImage], arguments: &[] },
];

pub const RANDOM_METHODS: Plan =
    Plan { path: "", modes: &[Default, Unoptimized, Eager, Stress(2_000)], arguments: &[] };

impl Plan {
    /// The plan for a case, given its path in the checkout.
    pub fn of(case: &Path) -> &'static Plan {
        PLANS.iter().rfind(|plan| case.starts_with(plan.path)).expect("every root has a plan")
    }
}
