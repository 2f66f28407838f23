//! How much more memory Linux lets this process have.

use std::fs::read_to_string;
use std::path::Path;

/// For each version of cgroups: its controller, its folder, the file of the limit, and the lines of `memory.stat`
/// for the private and the shared memory in use. That leaves out cached files, which the system gives up when memory is short.
const CGROUPS: [[&str; 5]; 2] = [
    ["", "sys/fs/cgroup", "memory.max", "anon", "shmem"],
    ["memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss", "total_shmem"],
];

/// The least of what the host has available and what each cgroup around the process has left, as the files
/// under `root` tell.
pub fn available(root: &Path) -> Option<u64> {
    let host =
        field(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib.saturating_mul(1024));
    let memberships = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let mut rooms = Vec::from_iter(host);
    for [controller, mount, limit, used @ ..] in CGROUPS {
        let own = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == controller).then_some(path)
        });
        // A container may see its own cgroup at the top of the mount, which is the last of these.
        for group in Path::new(own.unwrap_or("").trim_start_matches('/')).ancestors() {
            let folder = root.join(mount).join(group);
            let limit = read_to_string(folder.join(limit))
                .ok()
                .and_then(|text| text.trim().parse::<u64>().ok());
            let used =
                used.iter().filter_map(|name| field(&folder.join("memory.stat"), name)).sum();
            rooms.extend(limit.map(|limit| limit.saturating_sub(used)));
        }
    }
    rooms.into_iter().min()
}

/// The number after `name`, on the line that begins with it.
fn field(file: &Path, name: &str) -> Option<u64> {
    read_to_string(file).ok()?.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|&word| word == name).and(words.next())?.parse().ok()
    })
}
