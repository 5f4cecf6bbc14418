//! What a sleeping thread waits for, read from `/proc/PID/task/TID/syscall`.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::os::Wait;
use crate::terminal::Terminal;

/// The device number of `/dev/tty`, which stands for a process's own terminal.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);
/// No student's program polls more descriptors than this.
const MAX_POLLED: u64 = 64;

#[derive(Clone, Copy)]
pub struct Thread {
    pub process: i32,
    pub id: i32,
}

impl Thread {
    pub fn path(self, file: &str) -> String {
        format!("/proc/{}/task/{}/{file}", self.process, self.id)
    }

    pub fn open(self) -> io::Result<File> {
        // The kernel creates each folder of a new process when it is first visited, so the shorter
        // path is cheaper.
        if self.id == self.process {
            File::open(format!("/proc/{}/syscall", self.process))
        } else {
            File::open(self.path("syscall"))
        }
    }

    fn is_terminal(self, descriptor: u64, terminal: &Terminal) -> bool {
        let theirs = rustix::fs::stat(self.path(&format!("fd/{descriptor}")));
        let ours = rustix::fs::fstat(terminal.slave());
        matches!((theirs, ours), (Ok(a), Ok(b)) if a.st_rdev == b.st_rdev || a.st_rdev == OWN_TERMINAL)
    }

    /// Reads `count` 64-bit words from the thread's memory.
    fn words(self, address: u64, count: u64) -> Option<Vec<u64>> {
        let mut bytes = vec![0; count as usize * 8];
        File::open(self.path("mem")).ok()?.read_exact_at(&mut bytes, address).ok()?;
        Some(bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect())
    }

    /// Reads a `timespec` if `unit` is 1, or a `timeval` if it is 1,000.
    fn time(self, address: u64, unit: u32) -> Option<Duration> {
        let words = self.words(address, 2)?;
        Duration::from_secs(words[0]).checked_add(Duration::from_nanos(words[1]).checked_mul(unit)?)
    }
}

/// The system call that a thread sleeps in.
pub struct Blocked {
    number: i64,
    args: [u64; 6],
}

#[derive(PartialEq)]
enum Kind {
    Read,
    /// The number is the unit of the timeout's second field, in nanoseconds.
    Select(u32),
    Poll,
    Epoll,
    Other,
}

impl Blocked {
    /// Returns `None` if the thread is running or has ended.
    pub fn read(file: &File) -> Option<Blocked> {
        let mut line = [0; 256];
        let length = file.read_at(&mut line, 0).ok()?;
        let mut fields = str::from_utf8(&line[..length]).ok()?.split_whitespace();
        let number = fields.next()?.parse().ok()?;
        let mut arg = || u64::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok();
        Some(Blocked { number, args: std::array::from_fn(|_| arg().unwrap_or_default()) })
    }

    fn kind(&self) -> Kind {
        match self.number {
            libc::SYS_read | libc::SYS_readv => Kind::Read,
            libc::SYS_pselect6 => Kind::Select(1),
            libc::SYS_ppoll => Kind::Poll,
            libc::SYS_epoll_pwait => Kind::Epoll,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => Kind::Select(1000),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => Kind::Poll,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => Kind::Epoll,
            _ => Kind::Other,
        }
    }

    /// Whether this thread is reading the terminal. The caller knows that some thread is.
    pub fn reads(&self, thread: Thread, terminal: &Terminal) -> bool {
        let own_input = self.args[0] == 0 && thread.id == thread.process;
        self.kind() == Kind::Read && (own_input || thread.is_terminal(self.args[0], terminal))
    }

    /// How long it will wait, if the terminal is among the descriptors that it is waiting to read.
    ///
    /// A program that calls `select` or `poll` on the terminal wants input now, whatever its
    /// timeout is. Only an event loop listens to the terminal while it waits for something else.
    pub fn polls(&self, thread: Thread, terminal: &Terminal) -> Option<Wait> {
        let [first, second, ..] = self.args;
        let (descriptors, wait): (Vec<u64>, _) = match self.kind() {
            Kind::Select(_) => {
                let set = thread.words(second, 1)?[0];
                (
                    (0..first.min(MAX_POLLED)).filter(|fd| set >> fd & 1 == 1).collect(),
                    Wait::Forever,
                )
            }
            Kind::Poll => {
                // Each entry is a 32-bit descriptor, then 16 bits of wanted events.
                let entries = thread.words(first, second.min(MAX_POLLED))?.into_iter();
                let reading = entries.filter(|entry| entry >> 32 & libc::POLLIN as u64 != 0);
                (reading.map(|entry| entry & 0xffff_ffff).collect(), Wait::Forever)
            }
            Kind::Epoll => {
                let info = std::fs::read_to_string(thread.path(&format!("fdinfo/{first}"))).ok()?;
                let wait = self.sleeps_for(thread).map_or(Wait::Forever, Wait::For);
                (info.lines().filter_map(read_by_epoll).collect(), wait)
            }
            Kind::Read | Kind::Other => return None,
        };
        descriptors.into_iter().rev().any(|fd| thread.is_terminal(fd, terminal)).then_some(wait)
    }

    /// An upper bound on how much longer it will sleep, if the call has a timeout.
    pub fn sleeps_for(&self, thread: Thread) -> Option<Duration> {
        let [first, second, third, fourth, fifth, _] = self.args;
        let until = |address, is_real_time: bool| {
            let clock = if is_real_time { ClockId::Realtime } else { ClockId::Monotonic };
            Some(thread.time(address, 1)?.saturating_sub(clock_gettime(clock).try_into().ok()?))
        };
        let operation = second as i32;
        match (self.number, self.kind()) {
            (_, Kind::Select(unit)) => thread.time(fifth, unit),
            (_, Kind::Epoll) => u64::try_from(fourth as i32).ok().map(Duration::from_millis),
            (libc::SYS_nanosleep, _) => thread.time(first, 1),
            (libc::SYS_clock_nanosleep, _) if operation & libc::TIMER_ABSTIME == 0 => {
                thread.time(third, 1)
            }
            (libc::SYS_clock_nanosleep, _) => until(third, first as i32 == libc::CLOCK_REALTIME),
            (libc::SYS_futex, _) if operation & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT_BITSET => {
                until(fourth, operation & libc::FUTEX_CLOCK_REALTIME != 0)
            }
            _ => None,
        }
    }
}

/// The descriptor on a line such as `tfd:  18 events:  19 data: ...`, if it is watched for input.
fn read_by_epoll(line: &str) -> Option<u64> {
    let mut fields = line.strip_prefix("tfd:")?.split_whitespace();
    let descriptor = fields.next()?.parse().ok()?;
    let events = i32::from_str_radix(fields.nth(1)?, 16).ok()?;
    (events & libc::EPOLLIN != 0).then_some(descriptor)
}
