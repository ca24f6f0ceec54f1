//! The room that Linux's control groups leave this process. sysinfo reads only the root group.

use std::fs;
use std::path::{Component, Path};

/// Version 1 writes "no limit" as a number just below 2^63.
const NO_LIMIT: u64 = 1 << 62;

/// What one version of control groups calls things.
struct Version {
    file_system: &'static str,
    /// Version 2 has one tree for all controllers, and names none.
    controller: Option<&'static str>,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count caches, which the kernel drops to make room.
    caches: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: Some("memory"),
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        caches: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: None,
        // Above `memory.high` a process is not killed, but slowed almost to a halt.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        caches: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// The least room in the process's group and those above it. `root` is `/`, except in tests.
pub fn room(root: &Path) -> Option<u64> {
    let groups = read(&root.join("proc/self/cgroup"))?;
    let mounts = read(&root.join("proc/self/mountinfo"))?;
    let room = |version: &Version| {
        let group = groups.lines().find_map(|line| version.group(line))?;
        let mounts = mounts.lines().filter_map(|line| version.mount(line));
        let room_in_mount = |(top, place): (String, String)| {
            // A container sees only part of the tree, and the group may lie outside that.
            let own = Path::new(group).strip_prefix(top).ok();
            let own = own.filter(|own| !own.components().any(|it| it == Component::ParentDir))?;
            let place = root.join(place.trim_start_matches('/'));
            own.ancestors().filter_map(|it| version.room(&place.join(it), it == own)).min()
        };
        mounts.filter_map(room_in_mount).min()
    };
    VERSIONS.iter().filter_map(room).min()
}

impl Version {
    /// The group in a line such as `4:memory:/slurm/job_7`, if it is of this version.
    fn group<'l>(&self, line: &'l str) -> Option<&'l str> {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|it| it == self.controller.unwrap_or("")).then_some(group)
    }

    /// The group at the top of a mount of this version, and where it is mounted.
    fn mount(&self, line: &str) -> Option<(String, String)> {
        let (mount, source) = line.split_once(" - ")?;
        let (file_system, mut options) = (source.split(' ').next()?, source.split([' ', ',']));
        let is_ours = file_system == self.file_system
            && self.controller.is_none_or(|controller| options.any(|it| it == controller));
        let unescape = |path: &str| path.replace(r"\040", " ").replace(r"\134", r"\");
        let mut paths = is_ours.then(|| mount.split(' ').skip(3).map(unescape))?;
        paths.next().zip(paths.next())
    }

    fn room(&self, group: &Path, is_own: bool) -> Option<u64> {
        let number = |name: &str| read(&group.join(name))?.trim().parse::<u64>().ok();
        let limit =
            self.limits.iter().filter_map(|it| number(it)).filter(|&it| it < NO_LIMIT).min();
        // The figures of a large group are slow to read.
        if limit.is_none() && !is_own {
            return None;
        }
        let figures = read(&group.join("memory.stat")).unwrap_or_default();
        let figure = |name: &str| {
            let value =
                |line: &str| line.strip_prefix(name)?.strip_prefix(' ')?.parse::<u64>().ok();
            figures.lines().find_map(value)
        };
        // Version 1 also tells of the groups above, which a container cannot see.
        let inherited = figure("hierarchical_memory_limit").filter(|&it| it < NO_LIMIT);
        let limit = limit.into_iter().chain(inherited).min()?;
        let cached = self.caches.iter().filter_map(|it| figure(it)).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cached)))
    }
}

fn read(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2: &str = "30 23 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";
    const V1: &str = "37 36 0:33 / /cpu rw - cgroup cgroup rw,cpu\n\
                      40 36 0:36 / /cg rw - cgroup cgroup rw,memory\n\
                      46 36 0:42 / /unified rw - cgroup2 cgroup2 rw";
    const UNLIMITED: &str = "9223372036854771712";

    fn room_in(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let process = [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)];
        for (path, text) in process.iter().chain(files) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        room(root.path())
    }

    #[test]
    fn the_least_room_on_the_way_up_holds() {
        let levels = ["cg", "cg/user.slice", "cg/user.slice/a:b.scope"];
        let v2 = ("0::/user.slice/a:b.scope", V2, "memory.current", "max");
        let v1 = (
            "5:cpu:/x\n4:memory:/user.slice/a:b.scope\n0::/",
            V1,
            "memory.usage_in_bytes",
            UNLIMITED,
        );
        let limits = [("memory.max", v2), ("memory.high", v2), ("memory.limit_in_bytes", v1)];
        for (limit, (groups, mounts, usage, unlimited)) in limits {
            for tight in 0..3 {
                // The tightest group has not the lowest limit, but the most use.
                let figures = [("900", "800"), ("500", "10"), (unlimited, "10")];
                let mut files = vec![(format!("cg/other.slice/{limit}"), "1")];
                for (number, (most, used)) in figures.into_iter().enumerate() {
                    let level = levels[(tight + number) % 3];
                    files.push((format!("{level}/{limit}"), most));
                    files.push((format!("{level}/{usage}"), used));
                }
                let files = Vec::from_iter(files.iter().map(|(path, text)| (&path[..], *text)));
                assert_eq!(room_in(groups, mounts, &files), Some(100), "{limit} {tight}");
            }
        }
    }

    #[test]
    fn caches_are_free_but_shared_memory_is_not() {
        let stat =
            "anon 100\nfile 750\nshmem 50\ninactive_file 400\nactive_file 300\nslab_reclaimable 20";
        let files =
            [("cg/memory.max", "1000"), ("cg/memory.current", "900"), ("cg/memory.stat", stat)];
        assert_eq!(room_in("0::/", V2, &files), Some(820));
        let stat = "active_file 1\ntotal_cache 750\ntotal_inactive_file 400\ntotal_active_file 300";
        let files = [
            ("cg/memory.limit_in_bytes", "1000"),
            ("cg/memory.usage_in_bytes", "900"),
            ("cg/memory.stat", stat),
        ];
        assert_eq!(room_in("4:memory:/", V1, &files), Some(800));
    }

    #[test]
    fn a_container_without_a_namespace_sees_its_own_part_of_the_tree() {
        let mounts = r"9 8 0:36 /docker/a\134x2db /my\040cg ro - cgroup cgroup rw,cpu,memory";
        let files =
            [("my cg/memory.limit_in_bytes", "900"), ("my cg/job/memory.limit_in_bytes", "300")];
        assert_eq!(room_in(r"4:cpu,memory:/docker/a\x2db", mounts, &files), Some(900));
        assert_eq!(room_in(r"4:cpu,memory:/docker/a\x2db/job", mounts, &files), Some(300));
        assert_eq!(room_in("4:cpu,memory:/elsewhere", mounts, &files), None);
        let files = [
            ("cg/memory.limit_in_bytes", UNLIMITED),
            ("cg/memory.stat", "hierarchical_memory_limit 700"),
        ];
        assert_eq!(room_in("4:memory:/", V1, &files), Some(700));
    }

    #[test]
    fn an_overfull_group_has_no_room_and_what_cannot_be_read_sets_no_limit() {
        let files = [("cg/memory.high", "100"), ("cg/memory.current", "150")];
        assert_eq!(room_in("0::/", V2, &files), Some(0));
        assert_eq!(room_in("0::/../other", V2, &files), None);
        assert_eq!(room_in("0::/", "", &files), None);
        assert_eq!(room_in("", V2, &files), None);
        assert_eq!(room_in("0::/gone", V2, &[("cg/memory.max", "max")]), None);
    }
}
