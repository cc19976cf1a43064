//! How large the heap may grow when nobody says.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// A part of the memory of the machine or the container, or of the address space if that is limited.
pub fn share(percent: f64) -> usize {
    let machine = rustix::system::sysinfo();
    let installed = machine.totalram * u64::from(machine.mem_unit);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = container_limit(&groups, "/sys/fs/cgroup".as_ref()).into_iter().chain(getrlimit(Resource::As).current);
    (limits.fold(installed, u64::min) as f64 * percent / 100.0) as usize
}

/// Ends a message about a reservation that failed with its likeliest cause.
pub fn address_space_note() -> String {
    let limit = getrlimit(Resource::As).current;
    limit.map(|bytes| format!(" within the {} MiB that `ulimit -v` allows", bytes >> 20)).unwrap_or_default()
}

/// The least memory limit of this process's control group and those above it (see `cgroups(7)`).
fn container_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_group_decides() {
        let mount = tempfile::tempdir().unwrap();
        let limits =
            [("a/memory.max", "4096\n"), ("a/b/memory.max", "max\n"), ("memory/memory.limit_in_bytes", "512\n")];
        for (file, limit) in limits.map(|(file, limit)| (mount.path().join(file), limit)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, limit).unwrap();
        }
        assert_eq!(container_limit("0::/a/b\n", mount.path()), Some(4096));
        assert_eq!(container_limit("0::/\n", mount.path()), None);
        assert_eq!(container_limit("3:cpu:/a\n2:memory:/docker/x\n", mount.path()), Some(512));
    }
}
