//! The seccomp filters that stop students' code from making certain system calls.
//!
//! Landlock protects the contents of files. These filters protect the other things that one
//! user's processes share: sockets, the permissions and times of files, other processes, and
//! kernel features such as BPF and namespaces.
//!
//! A `seccompiler` filter returns the same error for every call that it refuses, so there is one
//! filter for each error number. The kernel runs all of them, and a refusal by any filter wins.
//! No two filters refuse the same call with the same arguments, so their order does not affect
//! the error. Every filter kills a process that uses another architecture's calling convention,
//! such as that of 32-bit x86, where the calls have other numbers.

use std::collections::BTreeMap;
use std::os::fd::{FromRawFd, OwnedFd};

use anyhow::{Result, bail};
use libc::{EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM, c_long};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch, sock_filter,
};

use super::broker::{PATH_CALLS, SHARED_BETWEEN_PROCESSES, SIGNAL_CALLS};

/// Calls that fail with `EPERM`.
const FORBIDDEN: &[c_long] = &[
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_kcmp,
    libc::SYS_pidfd_getfd,
    libc::SYS_process_madvise,
    libc::SYS_migrate_pages,
    libc::SYS_move_pages,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_bpf,
    libc::SYS_syslog,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_truncate,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_unlink,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];
const NETWORK: &[c_long] = &[libc::SYS_connect, libc::SYS_bind];
/// Calls that fail with `ENOSYS`, so that libraries fall back to older calls that a filter can
/// check.
const ABSENT: &[c_long] = &[
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_io_uring_setup,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
];
/// The number of `fchmodat2`. It and all newer calls also fail with `ENOSYS`.
const FIRST_UNKNOWN: u32 = 452;
/// Calls that report success and do nothing. Build tools make them on their own files and would
/// stop at an error, but a filter cannot see which file a call refers to.
const IGNORED: &[c_long] = &[libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat];
#[cfg(target_arch = "x86_64")]
const OLDER_IGNORED: &[c_long] =
    &[libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_IGNORED: &[c_long] = &[];
/// These are ignored too, unless there is a broker.
const CHANGING_MODES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];
/// LeakSanitizer stops a program's threads and reads their registers with `PTRACE_GETREGS`,
/// `PTRACE_ATTACH`, `PTRACE_DETACH` and `PTRACE_GETREGSET`. Landlock keeps that within the program.
const TRACING_FOR_LEAKS: [u32; 4] = [12, 16, 17, 0x4204];
/// Calls whose first argument must be 0, which means the caller itself.
const ONLY_ON_SELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];
/// The only `ioctl` family that is allowed is that of terminals, without the two requests below.
const TERMINAL_IOCTLS: u32 = 0x5400;
/// These insert fake input and change the line discipline.
const FORBIDDEN_TERMINAL_IOCTLS: [u32; 2] = [libc::TIOCSTI as u32, libc::TIOCSETD as u32];
const F_SETOWN_EX: u32 = 15;

/// Installs the filters that everything in the sandbox runs under. The supervisor calls this
/// once, and its children inherit the filters. With `has_broker`, each child must also install a
/// [`BrokerFilter`].
pub fn install_filters(has_broker: bool) -> Result<()> {
    Ok(filters(has_broker)?.iter().try_for_each(|filter| seccompiler::apply_filter(filter))?)
}

fn filters(has_broker: bool) -> Result<Vec<BpfProgram>> {
    let unless_brokered = |calls| always(if has_broker { &[] } else { calls });
    let mut not_permitted = not_permitted();
    not_permitted.extend(unless_brokered(SHARED_BETWEEN_PROCESSES));
    not_permitted.push(match has_broker {
        true => refuse(libc::SYS_ptrace, TRACING_FOR_LEAKS.map(|request| (0, Ne, request))),
        false => refuse(libc::SYS_ptrace, []),
    });
    let mut ignored = always(&[IGNORED, OLDER_IGNORED].concat());
    ignored.extend(unless_brokered(CHANGING_MODES));
    let mut access_denied = access_denied();
    access_denied.extend(unless_brokered(&[libc::SYS_socket]));
    // The filter that blocks the network is installed last. So if the probe finds the network
    // blocked, all the other filters are installed too.
    Ok(vec![
        unknown_calls(),
        compile(ENOSYS, always(ABSENT))?,
        compile(0, ignored)?,
        // Any mode other than 0 can reserve space beyond the limit on a file's size.
        compile(EOPNOTSUPP, vec![refuse(libc::SYS_fallocate, [(1, Ne, 0)])])?,
        compile(ENOTTY, other_ioctls())?,
        compile(EPERM, not_permitted)?,
        compile(EACCES, access_denied)?,
    ])
}

/// The filter that pauses calls for the broker.
#[derive(Clone)]
pub struct BrokerFilter(BpfProgram);

impl BrokerFilter {
    /// `watches_signals` is for kernels whose Landlock cannot restrict them.
    pub fn compile(watches_signals: bool) -> Result<BrokerFilter> {
        let mut calls =
            [PATH_CALLS, CHANGING_MODES, SHARED_BETWEEN_PROCESSES, &[libc::SYS_socket]].concat();
        if watches_signals {
            calls.extend(SIGNAL_CALLS.iter().chain(&[libc::SYS_pidfd_send_signal]));
        }
        // With this flag, the call only asks about a descriptor.
        let has_path = |flags| [(flags, MaskedEq(libc::AT_EMPTY_PATH as u64), 0)];
        let refusal = |call| match call {
            libc::SYS_newfstatat => refuse(call, has_path(3)),
            libc::SYS_statx => refuse(call, has_path(2)),
            _ => refuse(call, []),
        };
        // `seccompiler` has no action for a listener, so an error stands in for it at first.
        let mut program = compile(EPERM, calls.into_iter().map(refusal).collect())?;
        let refusals =
            program.iter_mut().filter(|it| it.k == libc::SECCOMP_RET_ERRNO | EPERM as u32);
        refusals.for_each(|instruction| instruction.k = libc::SECCOMP_RET_USER_NOTIF);
        Ok(BrokerFilter(program))
    }

    /// Installs it in the calling process, and returns the descriptor that receives the calls.
    pub fn install(&mut self) -> std::io::Result<OwnedFd> {
        let program =
            libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr().cast() };
        // Since Linux 5.19, a signal need not interrupt a call that the broker has begun to serve.
        let flags = [libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0];
        let listener = flags.into_iter().find_map(|flags| {
            let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            // SAFETY: both crates lay an instruction out as the kernel does, and it only reads them.
            let number = unsafe {
                libc::syscall(
                    libc::SYS_seccomp,
                    libc::SECCOMP_SET_MODE_FILTER,
                    flags,
                    &raw const program,
                )
            };
            // SAFETY: the call has just made this descriptor.
            (number >= 0).then(|| unsafe { OwnedFd::from_raw_fd(number as i32) })
        });
        listener.ok_or_else(std::io::Error::last_os_error)
    }
}

/// Refuses every call from [`FIRST_UNKNOWN`] up, which includes all calls of the x32 ABI.
///
/// `seccompiler` cannot compare a call's number with a range, so these four instructions are
/// written by hand. Listing every known call instead makes the filters about six times as slow
/// to install.
fn unknown_calls() -> BpfProgram {
    let instruction = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let call_number = std::mem::offset_of!(libc::seccomp_data, nr) as u32;
    vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, call_number, 0),
        // If the number is smaller, skip one instruction.
        instruction(libc::BPF_JMP | libc::BPF_JGE, FIRST_UNKNOWN, 1),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ]
}

/// Every `ioctl` that is not for a terminal. `seccompiler` has no "masked and not equal", so
/// there is one rule for each bit in which the family can differ.
fn other_ioctls() -> Vec<Refusal> {
    let differs = |bit: u32| (1, MaskedEq(bit.into()), !TERMINAL_IOCTLS & bit);
    (8..16).map(|shift| refuse(libc::SYS_ioctl, [differs(1 << shift)])).collect()
}

fn not_permitted() -> Vec<Refusal> {
    let mut refusals = always(FORBIDDEN);
    refusals.extend(ONLY_ON_SELF.iter().map(|&call| refuse(call, [(0, Ne, 0)])));
    // With `CLONE_PARENT`, the new process would be the supervisor's child, and so it would be
    // outside the process tree that viva measures.
    for flag in [libc::CLONE_NEWUSER as u32, libc::CLONE_PARENT as u32] {
        refusals.push(refuse(libc::SYS_clone, [(0, MaskedEq(flag.into()), flag)]));
    }
    for option in [libc::PR_SET_DUMPABLE, libc::PR_SET_CHILD_SUBREAPER] {
        refusals.push(refuse(libc::SYS_prctl, [(0, Eq, option as u32), (1, Eq, 0)]));
    }
    for request in FORBIDDEN_TERMINAL_IOCTLS {
        refusals.push(refuse(libc::SYS_ioctl, [(1, Eq, request)]));
    }
    // These commands make the kernel send signals to a process.
    for command in [libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32] {
        refusals.push(refuse(libc::SYS_fcntl, [(1, Eq, command)]));
    }
    refusals
}

fn access_denied() -> Vec<Refusal> {
    const SOCKET_TYPE_MASK: u32 = 0xf;
    let mut refusals = always(NETWORK);
    // A socket from a datagram pair can send to any named socket, so only connected types pass.
    let connected = [libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
    for kind in (0..=SOCKET_TYPE_MASK).filter(|kind| !connected.contains(kind)) {
        refusals.push(refuse(libc::SYS_socketpair, [(1, MaskedEq(SOCKET_TYPE_MASK.into()), kind)]));
    }
    refusals.push(refuse(libc::SYS_socketpair, [(0, Ne, libc::AF_UNIX as u32)]));
    // Before version 3, Landlock lets a program truncate a file that it may not write, if it opens
    // the file with `O_TRUNC` for reading only, or for neither reading nor writing.
    let (truncate, mode) = (libc::O_TRUNC as u32, libc::O_ACCMODE as u32);
    for (mask, flags) in [(truncate | mode, truncate), (mode, mode)] {
        refusals.push(refuse(libc::SYS_openat, [(2, MaskedEq(mask.into()), flags)]));
        #[cfg(target_arch = "x86_64")]
        refusals.push(refuse(libc::SYS_open, [(1, MaskedEq(mask.into()), flags)]));
    }
    refusals
}

/// A filter for kernels whose Landlock cannot restrict signals. It lets a process and its
/// descendants signal only that process and its process group.
///
/// The process id is known only between `clone` and `exec`, where it is best not to allocate. So
/// the filter is compiled beforehand with a placeholder, which the new process replaces.
#[derive(Clone)]
pub struct SignalFilter(BpfProgram);

impl SignalFilter {
    /// Larger than any process id, and different from every other constant in the filter.
    const PLACEHOLDER: u32 = 0x1234_5678;

    pub fn compile() -> Result<SignalFilter> {
        let (own, own_group) = (Self::PLACEHOLDER, Self::PLACEHOLDER.wrapping_neg());
        let mut refusals = vec![
            refuse(libc::SYS_kill, [(0, Ne, own), (0, Ne, 0), (0, Ne, own_group)]),
            refuse(libc::SYS_pidfd_send_signal, []),
        ];
        let to_one_process = [
            libc::SYS_tkill,
            libc::SYS_tgkill,
            libc::SYS_rt_sigqueueinfo,
            libc::SYS_rt_tgsigqueueinfo,
        ];
        refusals.extend(to_one_process.map(|call| refuse(call, [(0, Ne, own)])));
        compile(EPERM, refusals).map(SignalFilter)
    }

    /// Installs the filter in the calling process, without allocating.
    pub fn install(&mut self) -> seccompiler::Result<()> {
        self.set_process_id(std::process::id());
        seccompiler::apply_filter(&self.0)
    }

    fn set_process_id(&mut self, id: u32) {
        for instruction in &mut self.0 {
            if instruction.k == Self::PLACEHOLDER {
                instruction.k = id;
            } else if instruction.k == Self::PLACEHOLDER.wrapping_neg() {
                instruction.k = id.wrapping_neg();
            }
        }
    }
}

/// An argument's index, a comparison and a value. Only the low 32 bits of the argument are
/// compared, because the kernel ignores the other bits of these arguments.
type Condition = (u8, SeccompCmpOp, u32);

/// A call that is refused when all of the conditions are true.
struct Refusal {
    call: c_long,
    conditions: Vec<Condition>,
}

fn refuse<const N: usize>(call: c_long, conditions: [Condition; N]) -> Refusal {
    Refusal { call, conditions: conditions.into() }
}

fn always(calls: &[c_long]) -> Vec<Refusal> {
    calls.iter().map(|&call| refuse(call, [])).collect()
}

/// Compiles a filter that returns `error` for the refused calls, and allows all others.
fn compile(error: i32, refusals: Vec<Refusal>) -> Result<BpfProgram> {
    let architecture = match std::env::consts::ARCH {
        "x86_64" => TargetArch::x86_64,
        "aarch64" => TargetArch::aarch64,
        other => bail!("viva has no seccomp filters for {other}"),
    };
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    for Refusal { call, conditions } in refusals {
        // A call that is listed with no rules is always refused.
        let rules_of_call = rules.entry(call as _).or_default();
        if !conditions.is_empty() {
            let conditions = conditions.into_iter().map(|(index, comparison, value)| {
                SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.into())
            });
            rules_of_call.push(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?);
        }
    }
    let refused = SeccompAction::Errno(error as u32);
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refused, architecture)?.try_into()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes a call whose first argument is an invalid descriptor or address, so that it would do
    /// nothing even without a filter. Returns the error number, or 0 for success.
    fn error_of(call: c_long, second_argument: c_long) -> i32 {
        // SAFETY: the kernel rejects the first argument, so the call touches no memory.
        match unsafe { libc::syscall(call, -1 as c_long, second_argument, 0, 0, 0) } {
            0 => 0,
            _ => std::io::Error::last_os_error().raw_os_error().unwrap(),
        }
    }

    #[test]
    fn each_refused_call_gets_its_own_error() {
        // The filters apply only to the thread that installs them.
        let in_filtered_thread = || {
            install_filters(false).unwrap();
            assert_eq!(error_of(libc::SYS_fsetxattr, 0), EPERM);
            assert_eq!(error_of(libc::SYS_bind, 0), EACCES);
            assert_eq!(error_of(libc::SYS_memfd_create, 0), ENOSYS);
            assert_eq!(error_of(FIRST_UNKNOWN.into(), 0), ENOSYS);
            assert_eq!(error_of(libc::SYS_fchmod, 0), 0);
            assert_eq!(error_of(libc::SYS_fallocate, 1), EOPNOTSUPP);
            assert_eq!(error_of(libc::SYS_fallocate, 0), libc::EBADF);
            assert_eq!(error_of(libc::SYS_ioctl, libc::TIOCSTI as c_long), EPERM);
            for family in 0..=0xff {
                let expected = if family == 0x54 { libc::EBADF } else { ENOTTY };
                assert_eq!(error_of(libc::SYS_ioctl, family << 8 | 1), expected, "{family:#x}");
            }
        };
        std::thread::spawn(in_filtered_thread).join().unwrap();
    }

    #[test]
    fn the_signal_filter_allows_only_the_process_that_installed_it() {
        let in_filtered_thread = || {
            SignalFilter::compile().unwrap().install().unwrap();
            // Signal 0 only asks for permission, and no process can have the placeholder's id.
            let ask = |id: u32| {
                rustix::process::test_kill_process(
                    rustix::process::Pid::from_raw(id as i32).unwrap(),
                )
            };
            assert_eq!(ask(std::process::id()), Ok(()));
            assert_eq!(ask(SignalFilter::PLACEHOLDER), Err(rustix::io::Errno::PERM));
        };
        std::thread::spawn(in_filtered_thread).join().unwrap();
    }
}
