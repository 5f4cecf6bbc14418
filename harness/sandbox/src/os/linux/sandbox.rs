//! A sandbox that needs neither root nor namespaces. It uses Landlock for files and signals and
//! seccomp for everything else, and it drops all capabilities.

use std::collections::{HashMap, HashSet};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{ABI, Access, AccessFs, BitFlags, PathFd, Ruleset, RulesetAttr, Scope};
use rustix::fs::FileType;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::seccomp::{self, BrokerFilter, SignalFilter};
use crate::pretending;
use crate::supervisor::Request;

/// What every program may read and run. Only parts of `/usr` are listed, because people keep their
/// own work in places such as `/usr/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/terminfo",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/dev/urandom",
    "/dev/random",
];
/// Distributions put a toolchain's settings in entries of `/etc` whose names start like this.
const TOOLCHAIN_SETTINGS: &[&str] = &["java", "python", "pypy"];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/tty"];

pub struct Sandbox {
    /// The version of Landlock in use. It is at most 6, the first version that restricts signals.
    abi: ABI,
    /// The rules that every process gets.
    system: Vec<PathRule>,
    toolchains: HashMap<PathBuf, Option<PathRule>>,
    /// Only for kernels whose Landlock cannot restrict signals.
    signal_filter: Option<SignalFilter>,
    /// Present if every process of this supervisor has a broker.
    broker_filter: Option<BrokerFilter>,
}

/// A Landlock rule for a file or folder, which is opened and inspected only once.
struct PathRule {
    path: PathFd,
    access: BitFlags<AccessFs>,
    /// The device and inode numbers, which are the same for `/bin` and `/usr/bin` on many systems.
    identity: (u64, u64),
}

impl PathRule {
    /// Returns `None` if the path cannot be opened.
    fn open(path: &Path, mut access: BitFlags<AccessFs>, abi: ABI) -> Option<PathRule> {
        let path = PathFd::new(path).ok()?;
        let stat = rustix::fs::fstat(&path).ok()?;
        if !FileType::from_raw_mode(stat.st_mode).is_dir() {
            // The kernel refuses a rule that gives a file the rights of a folder.
            access &= AccessFs::from_file(abi);
        }
        Some(PathRule { path, access, identity: (stat.st_dev, stat.st_ino) })
    }
}

/// The restrictions for one process and its descendants.
#[derive(Default)]
pub struct Restrictions {
    ruleset: Option<OwnedFd>,
    signal_filter: Option<SignalFilter>,
    broker_filter: Option<BrokerFilter>,
}

impl Sandbox {
    /// Drops every privilege that the supervisor does not need, for itself and all its children.
    /// Failures are ignored here, because the probe finds out which protections work.
    pub fn enter(has_broker: bool) -> Sandbox {
        let _ = rustix::thread::set_no_new_privs(true);
        let none = CapabilitySet::empty();
        let _ = rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        );
        let abi = landlock_abi();
        let broker_filter =
            has_broker.then(|| BrokerFilter::compile(abi < ABI::V6)).and_then(Result::ok);
        if !pretending("no-seccomp") {
            let _ = seccomp::install_filters(broker_filter.is_some());
        }
        let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            TOOLCHAIN_SETTINGS
                .iter()
                .any(|start| entry.file_name().to_string_lossy().starts_with(start))
        });
        let readable = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        let readable =
            readable.filter_map(|path| PathRule::open(&path, AccessFs::from_read(abi), abi));
        let devices = DEVICES
            .iter()
            .filter_map(|path| PathRule::open(path.as_ref(), device_access(abi), abi));
        let mut seen = HashSet::new();
        let system = readable.filter(|rule| seen.insert(rule.identity)).chain(devices).collect();
        let filter_signals = abi < ABI::V6 && broker_filter.is_none() && !pretending("no-seccomp");
        let signal_filter = filter_signals.then(SignalFilter::compile).and_then(Result::ok);
        Sandbox { abi, system, toolchains: HashMap::new(), signal_filter, broker_filter }
    }

    /// Prepares the restrictions for the process of `request`, which runs in `terminal`.
    pub fn restrictions(
        &mut self,
        request: &Request,
        terminal: BorrowedFd,
    ) -> io::Result<Restrictions> {
        let abi = self.abi;
        for path in &request.command.readable {
            let open = || PathRule::open(path, AccessFs::from_read(abi), abi);
            self.toolchains.entry(path.clone()).or_insert_with(open);
        }
        let ruleset = match abi {
            ABI::Unsupported => None,
            _ => Some(self.ruleset(request, terminal).map_err(io::Error::other)?),
        };
        Ok(Restrictions {
            ruleset,
            signal_filter: self.signal_filter.clone(),
            broker_filter: self.broker_filter.clone(),
        })
    }

    fn ruleset(&self, request: &Request, terminal: BorrowedFd) -> anyhow::Result<OwnedFd> {
        let all = AccessFs::from_all(self.abi);
        let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev);
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if self.abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let ruleset = Option::<OwnedFd>::from(ruleset.create()?)
            .ok_or_else(|| anyhow::anyhow!("Landlock did not create a ruleset"))?;
        let toolchain =
            request.command.readable.iter().filter_map(|path| self.toolchains[path].as_ref());
        for rule in self.system.iter().chain(toolchain) {
            add_rule(&ruleset, rule.path.as_fd(), rule.access)?;
        }
        add_rule(&ruleset, terminal, device_access(self.abi))?;
        add_rule(&ruleset, PathFd::new(&request.writable)?.as_fd(), write)?;
        Ok(ruleset)
    }
}

fn device_access(abi: ABI) -> BitFlags<AccessFs> {
    AccessFs::from_all(abi) & (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev)
}

/// Allows `access` to a file, or to everything in a folder.
///
/// The `landlock` crate's own method calls `fstat` each time that it adds a rule, which would be
/// about 30 more system calls for every dialogue.
fn add_rule(ruleset: &OwnedFd, path: BorrowedFd, access: BitFlags<AccessFs>) -> io::Result<()> {
    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneath {
        allowed_access: u64,
        parent_fd: i32,
    }
    const RULE_PATH_BENEATH: libc::c_int = 1;
    let rule = PathBeneath { allowed_access: access.bits(), parent_fd: path.as_raw_fd() };
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: `rule` has the layout that the kernel expects for this type of rule, and the kernel
    // only reads it during the call.
    let result = unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &raw const rule, 0)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

impl Restrictions {
    /// Restricts the calling process. After an error, the caller must not run the program.
    /// Returns the listener for a broker, if the process needs one.
    pub fn apply(&mut self) -> io::Result<Option<OwnedFd>> {
        if let Some(ruleset) = &self.ruleset {
            // SAFETY: the call takes a descriptor and flags, and touches no memory.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }
                != 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        if let Some(filter) = &mut self.signal_filter {
            // If the kernel has no seccomp, the probe reports the missing protection.
            let _ = filter.install();
        }
        self.broker_filter.as_mut().map(BrokerFilter::install).transpose()
    }
}

/// Whether processes may have a broker. That is safe only with Landlock.
pub fn allows_broker() -> bool {
    landlock_abi() >= ABI::V1 && !pretending("no-seccomp") && !pretending("no-broker")
}

/// Whether a process needs a broker even to move its own files from one folder to another.
pub fn refuses_moves() -> bool {
    landlock_abi() == ABI::V1
}

fn landlock_abi() -> ABI {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call only returns a number.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) };
    let max_version = if pretending("no-landlock") {
        0
    } else if pretending("first-landlock") {
        1
    } else if pretending("old-landlock") {
        2
    } else {
        6
    };
    ABI::from(version.min(max_version) as i32)
}
