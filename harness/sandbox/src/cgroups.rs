//! Caps a program's memory and threads with Linux's control groups, if viva may make any.
//!
//! The meter enforces the exact limits. These caps are a little higher, and stop a program that would
//! do harm between two measurements.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustix::process::Pid;

use super::pretending;

const MOUNT: &str = "/sys/fs/cgroup";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caps {
    pub memory_bytes: u64,
    pub threads: u64,
}

/// The names of the files, which differ between the two versions of control groups.
struct Version {
    members: &'static str,
    memory: &'static str,
    kills: &'static str,
}

const VERSION_1: Version =
    Version { members: "tasks", memory: "memory.limit_in_bytes", kills: "memory.oom_control" };
const VERSION_2: Version =
    Version { members: "cgroup.procs", memory: "memory.max", kills: "memory.events" };

/// Makes groups below viva's own. A group is used again, because making one is slow.
pub struct Cgroups {
    version: &'static Version,
    /// The parents for memory and for threads. In version 2 there is one for both.
    parents: Vec<PathBuf>,
    count: AtomicUsize,
    spare: Mutex<Vec<Group>>,
}

struct Group {
    folders: Vec<PathBuf>,
    caps: Caps,
}

/// A group that one process and its descendants are in.
pub struct Lease {
    group: Option<Group>,
    of: Arc<Cgroups>,
}

impl Cgroups {
    /// Call this before viva starts any process.
    pub fn find() -> Option<Arc<Cgroups>> {
        let own =
            fs::read_to_string("/proc/self/cgroup").ok().filter(|_| !pretending("no-cgroup"))?;
        let folder = |controller: &str| {
            let mut lines = own.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/"));
            Some(Path::new(MOUNT).join(controller).join(lines.find(|it| it.0 == controller)?.1))
        };
        let (version, parents) = match folder("memory").zip(folder("pids")) {
            Some((memory, threads)) => (&VERSION_1, vec![memory, threads]),
            None => (&VERSION_2, vec![folder("").filter(|it| take_over(it).is_ok())?]),
        };
        parents.iter().for_each(|parent| remove_leftovers(parent));
        let (count, spare) = Default::default();
        let groups = Arc::new(Cgroups { version, parents, count, spare });
        groups.lease(Caps { memory_bytes: 1 << 30, threads: 1 }).is_ok().then_some(groups)
    }

    pub fn lease(self: &Arc<Self>, caps: Caps) -> io::Result<Lease> {
        let spare = self.spare.lock().expect("a list operation cannot panic").pop();
        let mut group = spare.map_or_else(|| self.make(), Ok)?;
        if group.caps != caps {
            fs::write(group.folders[0].join(self.version.memory), caps.memory_bytes.to_string())?;
            fs::write(
                group.folders[self.parents.len() - 1].join("pids.max"),
                caps.threads.to_string(),
            )?;
            group.caps = caps;
        }
        Ok(Lease { group: Some(group), of: Arc::clone(self) })
    }

    fn make(&self) -> io::Result<Group> {
        let name =
            format!("viva-{}-{}", std::process::id(), self.count.fetch_add(1, Ordering::Relaxed));
        let folders = self.parents.iter().map(|parent| parent.join(&name)).collect();
        let group = Group { folders, caps: Caps::default() };
        group.folders.iter().try_for_each(fs::create_dir).map(|()| group)
    }
}

impl Lease {
    fn folders(&self) -> &[PathBuf] {
        self.group.as_ref().map_or(&[], |group| &group.folders)
    }

    /// A process joins the group by writing `0` to each of these.
    pub fn member_files(&self) -> io::Result<Vec<OwnedFd>> {
        let open = |folder: &PathBuf| {
            File::options().write(true).open(folder.join(self.of.version.members))
        };
        self.folders().iter().map(|folder| Ok(open(folder)?.into())).collect()
    }

    /// Whether the kernel has killed a process of the group for lack of memory.
    pub fn has_killed(&self) -> bool {
        let events = fs::read_to_string(self.folders()[0].join(self.of.version.kills));
        events.is_ok_and(|text| {
            text.lines().any(|it| it.starts_with("oom_kill ") && it != "oom_kill 0")
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !self.has_killed() {
            self.of.spare.lock().expect("a list operation cannot panic").extend(self.group.take());
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// In version 2, a group that caps its subgroups can have no processes. So viva must be alone in its
/// group, as it is under `systemd-run --scope -p Delegate=yes`, and then moves into a subgroup.
fn take_over(own: &Path) -> io::Result<()> {
    let id = std::process::id().to_string();
    if fs::read_to_string(own.join(VERSION_2.members))?.trim() != id {
        return Err(io::ErrorKind::ResourceBusy.into());
    }
    let leaf = own.join(format!("viva-{id}-self"));
    fs::create_dir(&leaf)?;
    fs::write(leaf.join(VERSION_2.members), id)?;
    fs::write(own.join("cgroup.subtree_control"), "+memory +pids")
}

/// Removes the empty groups of a viva that was killed.
fn remove_leftovers(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let owner = name
            .strip_prefix("viva-")
            .and_then(|rest| Pid::from_raw(rest.split('-').next()?.parse().ok()?));
        if owner.is_some_and(|it| {
            rustix::process::test_kill_process(it) == Err(rustix::io::Errno::SRCH)
        }) {
            let _ = fs::remove_dir(entry.path());
        }
    }
}
