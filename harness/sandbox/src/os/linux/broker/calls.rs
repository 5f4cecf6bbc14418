//! Lists the system calls that the broker sees, and reads their arguments.

use std::path::PathBuf;

use libc::c_long;
use rustix::fs::{AtFlags, OFlags, RenameFlags};

use super::listener::Caller;

pub const PATH_CALLS: &[c_long] = &[
    libc::SYS_openat,
    libc::SYS_newfstatat,
    libc::SYS_statx,
    libc::SYS_faccessat,
    libc::SYS_faccessat2,
    libc::SYS_readlinkat,
    libc::SYS_mkdirat,
    libc::SYS_unlinkat,
    libc::SYS_renameat2,
    libc::SYS_linkat,
    libc::SYS_chdir,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_open,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_creat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_stat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lstat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_access,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_readlink,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_mkdir,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_unlink,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rmdir,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_link,
    RENAMEAT,
];
/// The crate `libc` does not have this number for 64-bit Arm.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// The first argument of each is the id of a process or a thread, or a negated group.
pub const SIGNAL_CALLS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];
/// These make objects that every process of the user could reach.
pub const SHARED_BETWEEN_PROCESSES: &[c_long] =
    &[libc::SYS_shmget, libc::SYS_semget, libc::SYS_msgget, libc::SYS_mq_open];

pub enum Call {
    Open { path: PathBuf, flags: OFlags, mode: u32 },
    Inspect { path: PathBuf, wanted: Wanted },
    MakeFolder { path: PathBuf },
    Remove { path: PathBuf, flags: AtFlags },
    Rename { from: PathBuf, to: PathBuf, flags: RenameFlags },
    Link { from: PathBuf, to: PathBuf },
    ChangeMode { path: Option<PathBuf>, mode: u32 },
    Enter { path: PathBuf },
    Signal { target: i32 },
    Socket { family: i32, kind: i32 },
    Share,
    Absent,
}

/// What a call wants to know of a file, with the address for the answer.
#[derive(Clone, Copy)]
pub enum Wanted {
    Existence,
    Link,
    Stat(u64),
    Statx(u64),
}

impl Call {
    /// `None` if the call has a path that cannot be read. Such a call may safely go on.
    pub fn of(caller: &Caller) -> Option<Call> {
        let args = caller.args;
        // The path at `index`, which follows the descriptor of its folder.
        let at = |index: usize| caller.path(Some(index - 1), index);
        let inspect = |wanted| Some(Call::Inspect { path: at(1)?, wanted });
        Some(match caller.number {
            libc::SYS_openat => open(at(1)?, args[2], args[3]),
            libc::SYS_newfstatat => inspect(Wanted::Stat(args[2]))?,
            libc::SYS_statx => inspect(Wanted::Statx(args[4]))?,
            libc::SYS_faccessat | libc::SYS_faccessat2 => inspect(Wanted::Existence)?,
            libc::SYS_readlinkat => inspect(Wanted::Link)?,
            libc::SYS_mkdirat => Call::MakeFolder { path: at(1)? },
            libc::SYS_unlinkat => {
                Call::Remove { path: at(1)?, flags: AtFlags::from_bits_retain(args[2] as u32) }
            }
            RENAMEAT => Call::Rename { from: at(1)?, to: at(3)?, flags: RenameFlags::empty() },
            libc::SYS_renameat2 => {
                let flags = RenameFlags::from_bits_retain(args[4] as u32) - RenameFlags::WHITEOUT;
                Call::Rename { from: at(1)?, to: at(3)?, flags }
            }
            libc::SYS_linkat => Call::Link { from: at(1)?, to: at(3)? },
            libc::SYS_chdir => Call::Enter { path: caller.path(None, 0)? },
            libc::SYS_fchmodat => Call::ChangeMode { path: at(1), mode: args[2] as u32 },
            libc::SYS_fchmod => {
                Call::ChangeMode { path: caller.path_of(args[0] as i32), mode: args[1] as u32 }
            }
            libc::SYS_socket => Call::Socket { family: args[0] as i32, kind: args[1] as i32 },
            number if SIGNAL_CALLS.contains(&number) => Call::Signal { target: args[0] as i32 },
            number if SHARED_BETWEEN_PROCESSES.contains(&number) => Call::Share,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => {
                Call::ChangeMode { path: caller.path(None, 0), mode: args[1] as u32 }
            }
            #[cfg(target_arch = "x86_64")]
            number if PATH_CALLS.contains(&number) => Call::older(caller)?,
            _ => Call::Absent,
        })
    }

    /// The calls that take no descriptor of a folder.
    #[cfg(target_arch = "x86_64")]
    fn older(caller: &Caller) -> Option<Call> {
        let (args, path) = (caller.args, caller.path(None, 0)?);
        let creating = (OFlags::CREATE | OFlags::WRONLY | OFlags::TRUNC).bits().into();
        Some(match caller.number {
            libc::SYS_open => open(path, args[1], args[2]),
            libc::SYS_creat => open(path, creating, args[1]),
            libc::SYS_stat | libc::SYS_lstat => {
                Call::Inspect { path, wanted: Wanted::Stat(args[1]) }
            }
            libc::SYS_access => Call::Inspect { path, wanted: Wanted::Existence },
            libc::SYS_readlink => Call::Inspect { path, wanted: Wanted::Link },
            libc::SYS_mkdir => Call::MakeFolder { path },
            libc::SYS_unlink => Call::Remove { path, flags: AtFlags::empty() },
            libc::SYS_rmdir => Call::Remove { path, flags: AtFlags::REMOVEDIR },
            libc::SYS_rename => {
                Call::Rename { from: path, to: caller.path(None, 1)?, flags: RenameFlags::empty() }
            }
            libc::SYS_link => Call::Link { from: path, to: caller.path(None, 1)? },
            _ => Call::Absent,
        })
    }
}

fn open(path: PathBuf, flags: u64, mode: u64) -> Call {
    Call::Open { path, flags: OFlags::from_bits_retain(flags as u32), mode: mode as u32 }
}
