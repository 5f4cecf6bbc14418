//! Containment that needs no root and no namespaces: Landlock for files and signals, a
//! seccomp filter for what Landlock does not cover, and no capabilities.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::seccomp;
use crate::pretending;
use crate::warden::Request;

/// What every program may read and run. `/usr` is not given whole, since people keep their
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
/// The beginnings of the names under `/etc` where distributions put a toolchain's settings.
const TOOLCHAIN_SETTINGS: &[&str] = &["java", "python", "pypy"];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/tty"];

pub struct Sandbox {
    /// The version of Landlock in use: at most 6, the first that confines signals.
    abi: ABI,
    system: Vec<PathFd>,
    devices: Vec<PathFd>,
    toolchains: HashMap<PathBuf, Option<PathFd>>,
}

/// The confinement of one process and its descendants.
#[derive(Default)]
pub struct Cell {
    ruleset: Option<OwnedFd>,
    filter_signals: bool,
}

impl Sandbox {
    /// Gives up, for this process and all that it starts, whatever the warden can do without.
    /// Nothing here reports failure: the probe finds out what held.
    pub fn enter() -> Sandbox {
        let _ = rustix::thread::set_no_new_privs(true);
        let none = CapabilitySet::empty();
        let _ = rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        );
        if !pretending("no-seccomp") {
            let _ = seccomp::confine();
        }
        let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            TOOLCHAIN_SETTINGS
                .iter()
                .any(|start| entry.file_name().to_string_lossy().starts_with(start))
        });
        let system = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        Sandbox {
            abi: landlock_abi(),
            system: system.filter_map(|path| PathFd::new(path).ok()).collect(),
            devices: DEVICES.iter().filter_map(|path| PathFd::new(path).ok()).collect(),
            toolchains: HashMap::new(),
        }
    }

    pub fn cell(&mut self, request: &Request) -> io::Result<Cell> {
        for path in &request.command.readable {
            self.toolchains.entry(path.clone()).or_insert_with(|| PathFd::new(path).ok());
        }
        let ruleset = match self.abi {
            ABI::Unsupported => None,
            _ => Some(self.ruleset(request).map_err(io::Error::other)?),
        };
        Ok(Cell { ruleset, filter_signals: self.abi < ABI::V6 && !pretending("no-seccomp") })
    }

    fn ruleset(&self, request: &Request) -> anyhow::Result<OwnedFd> {
        let all = AccessFs::from_all(self.abi);
        let read = AccessFs::from_read(self.abi);
        let device = all & (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev);
        let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev);
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if self.abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let mut ruleset = ruleset.create()?;
        let mut allow = |path: &PathFd, access: BitFlags<AccessFs>| {
            (&mut ruleset).add_rule(PathBeneath::new(path, access)).map(drop)
        };
        let toolchain =
            request.command.readable.iter().filter_map(|path| self.toolchains[path].as_ref());
        self.system.iter().chain(toolchain).try_for_each(|path| allow(path, read))?;
        self.devices.iter().try_for_each(|path| allow(path, device))?;
        allow(&PathFd::new::<&Path>(&request.terminal)?, device)?;
        allow(&PathFd::new::<&Path>(&request.writable)?, write)?;
        Option::<OwnedFd>::from(ruleset).ok_or_else(|| anyhow::anyhow!("Landlock made no ruleset"))
    }
}

impl Cell {
    /// Confines the calling process. A failure stops it from running at all.
    pub fn enter(&mut self) -> io::Result<()> {
        if let Some(ruleset) = &self.ruleset {
            // SAFETY: the call takes a descriptor and flags, and touches no memory.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }
                != 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        if self.filter_signals {
            // Where there is no seccomp at all, the probe has found that out.
            let _ = seccomp::signal_only_self();
        }
        Ok(())
    }
}

fn landlock_abi() -> ABI {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call only returns a number.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) };
    let most = if pretending("no-landlock") {
        0
    } else if pretending("old-landlock") {
        2
    } else {
        6
    };
    ABI::from(version.min(most) as i32)
}
