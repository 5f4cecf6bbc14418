//! The system calls that students' code may not make, as seccomp filters.
//!
//! Landlock guards the contents of files. This guards the rest that one user's processes
//! share: sockets, files' modes and times, other processes, and the kernel's wider doors.

use std::io;

use libc::{EACCES, ENOSYS, EPERM, c_long, sock_filter};

/// Calls that fail as forbidden.
const FORBIDDEN: &[c_long] = &[
    libc::SYS_ptrace,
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
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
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
const NETWORK: &[c_long] = &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];
/// Calls that seem not to exist, so that libraries take an older way that can be checked.
const ABSENT: &[c_long] = &[
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_io_uring_setup,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
];
/// Every call that is newer than these lists, `fchmodat2` the first, seems not to exist either.
const FIRST_UNKNOWN: u32 = 452;
/// Calls that succeed and do nothing. Build tools make them on their own files, and would
/// stop at an error, but a filter cannot tell whose file is meant.
const IGNORED: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
];
#[cfg(target_arch = "x86_64")]
const OLDER_IGNORED: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_IGNORED: &[c_long] = &[];
/// Calls whose first argument must be 0, which means the caller itself.
const ONLY_ON_SELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];
/// The `ioctl` families that may be used: terminals, but for the two below.
const TERMINAL_IOCTLS: u32 = 0x5400;
const FAKE_INPUT_AND_DISCIPLINE: [u32; 2] = [libc::TIOCSTI as u32, libc::TIOCSETD as u32];
const F_SETOWN_EX: u32 = 15;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// Installs the filter that everything in the sandbox runs under.
pub fn confine() -> io::Result<()> {
    let mut filter = Filter::new()?;
    let lists =
        [(FORBIDDEN, EPERM), (NETWORK, EACCES), (ABSENT, ENOSYS), (IGNORED, 0), (OLDER_IGNORED, 0)];
    for (calls, error) in lists {
        calls.iter().for_each(|&call| filter.refuse(call, &[], error));
    }
    for &call in ONLY_ON_SELF {
        filter.refuse(call, &[is_not(0, 0)], EPERM);
    }
    // Space is reserved past the limit on a file's size unless the mode is plain.
    filter.refuse(libc::SYS_fallocate, &[is_not(1, 0)], libc::EOPNOTSUPP);
    // One of a pair of datagram sockets can send to any socket that has a name.
    let (stream, packets) = (libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32);
    filter.refuse(
        libc::SYS_socketpair,
        &[is_not(1, stream).within(0xf), is_not(1, packets).within(0xf)],
        EACCES,
    );
    filter.refuse(libc::SYS_socketpair, &[is_not(0, libc::AF_UNIX as u32)], EACCES);
    filter.refuse(libc::SYS_clone, &[is_not(0, 0).within(libc::CLONE_NEWUSER as u32)], EPERM);
    // A sibling would be the warden's child, outside the tree that is measured.
    filter.refuse(libc::SYS_clone, &[is_not(0, 0).within(libc::CLONE_PARENT as u32)], EPERM);
    for option in [libc::PR_SET_DUMPABLE, libc::PR_SET_CHILD_SUBREAPER] {
        filter.refuse(libc::SYS_prctl, &[is(0, option as u32), is(1, 0)], EPERM);
    }
    filter.refuse(libc::SYS_ioctl, &[is_not(1, TERMINAL_IOCTLS).within(0xff00)], libc::ENOTTY);
    for request in FAKE_INPUT_AND_DISCIPLINE {
        filter.refuse(libc::SYS_ioctl, &[is(1, request)], EPERM);
    }
    // The owner of a descriptor is sent signals.
    for command in [libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32] {
        filter.refuse(libc::SYS_fcntl, &[is(1, command)], EPERM);
    }
    // Before its version 3, Landlock lets a file that may only be read be opened to empty it.
    let emptying = |argument| {
        is(argument, libc::O_TRUNC as u32).within((libc::O_TRUNC | libc::O_ACCMODE) as u32)
    };
    let neither = |argument| is(argument, libc::O_ACCMODE as u32).within(libc::O_ACCMODE as u32);
    for condition in [emptying, neither] {
        filter.refuse(libc::SYS_openat, &[condition(2)], EACCES);
        #[cfg(target_arch = "x86_64")]
        filter.refuse(libc::SYS_open, &[condition(1)], EACCES);
    }
    filter.install()
}

/// For kernels whose Landlock does not confine signals: this process and its descendants
/// may signal only this process and its group.
pub fn signal_only_self() -> io::Result<()> {
    let own = std::process::id();
    let mut filter = Filter::new()?;
    filter.refuse(
        libc::SYS_kill,
        &[is_not(0, own), is_not(0, 0), is_not(0, own.wrapping_neg())],
        EPERM,
    );
    for call in
        [libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]
    {
        filter.refuse(call, &[is_not(0, own)], EPERM);
    }
    filter.refuse(libc::SYS_pidfd_send_signal, &[], EPERM);
    filter.install()
}

/// A test of the low 32 bits of an argument, which are all that the kernel reads of these.
struct Condition {
    argument: u32,
    mask: u32,
    value: u32,
    equal: bool,
}

fn is(argument: u32, value: u32) -> Condition {
    Condition { argument, mask: u32::MAX, value, equal: true }
}

fn is_not(argument: u32, value: u32) -> Condition {
    Condition { equal: false, ..is(argument, value) }
}

impl Condition {
    fn within(self, mask: u32) -> Condition {
        Condition { mask, ..self }
    }
}

/// A classic BPF program over `seccomp_data`. Whatever no rule refuses is allowed.
struct Filter(Vec<sock_filter>);

const LOAD: u32 = libc::BPF_LD | libc::BPF_W | libc::BPF_ABS;
const AND: u32 = libc::BPF_ALU | libc::BPF_AND;
const IF_EQUAL: u32 = libc::BPF_JMP | libc::BPF_JEQ;
const IF_AT_LEAST: u32 = libc::BPF_JMP | libc::BPF_JGE;
const RETURN: u32 = libc::BPF_RET;
/// Offsets within `seccomp_data`.
const CALL: u32 = 0;
const CALLING_CONVENTION: u32 = 4;
const ARGUMENTS: u32 = 16;

impl Filter {
    fn new() -> io::Result<Filter> {
        let mut filter = Filter(Vec::new());
        // Another convention, such as 32-bit x86, numbers its calls differently.
        filter.push(LOAD, CALLING_CONVENTION, [0, 0]);
        filter.push(IF_EQUAL, ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?, [1, 0]);
        filter.push(RETURN, libc::SECCOMP_RET_KILL_PROCESS, [0, 0]);
        filter.push(LOAD, CALL, [0, 0]);
        filter.push(IF_AT_LEAST, FIRST_UNKNOWN, [0, 1]);
        filter.push(RETURN, libc::SECCOMP_RET_ERRNO | ENOSYS as u32, [0, 0]);
        Ok(filter)
    }

    /// Makes `call` give `error` when all the conditions hold.
    fn refuse(&mut self, call: c_long, conditions: &[Condition], error: i32) {
        // Each condition takes three instructions, and one that fails skips the return.
        let past_return = |conditions_left: usize| 3 * conditions_left as u8 + 1;
        self.push(IF_EQUAL, call as u32, [0, past_return(conditions.len())]);
        for (index, condition) in conditions.iter().enumerate() {
            let skip = past_return(conditions.len() - index - 1);
            self.push(LOAD, ARGUMENTS + 8 * condition.argument, [0, 0]);
            self.push(AND, condition.mask, [0, 0]);
            self.push(
                IF_EQUAL,
                condition.value,
                if condition.equal { [0, skip] } else { [skip, 0] },
            );
        }
        self.push(RETURN, libc::SECCOMP_RET_ERRNO | error as u32, [0, 0]);
        if !conditions.is_empty() {
            self.push(LOAD, CALL, [0, 0]);
        }
    }

    fn push(&mut self, code: u32, k: u32, [jt, jf]: [u8; 2]) {
        self.0.push(sock_filter { code: code as u16, jt, jf, k });
    }

    fn install(mut self) -> io::Result<()> {
        self.push(RETURN, libc::SECCOMP_RET_ALLOW, [0, 0]);
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // SAFETY: the program points at its instructions, which the kernel copies.
        match unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &program)
        } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}
