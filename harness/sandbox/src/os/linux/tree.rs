//! A process and its descendants, as `/proc` shows them.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::time::Duration;

use super::syscall::{Blocked, Thread};
use crate::os::{Usage, Wait};
use crate::terminal::Terminal;

/// Counting stops at this many threads, because the program is already over its limit.
const MAX_COUNTED_THREADS: usize = 2048;

pub struct ProcessTree {
    root: i32,
    /// The thread that last waited for input, and its `syscall` file. It is the most likely to wait
    /// next.
    reader: Option<(Thread, File)>,
    hidden: bool,
    /// The threads at the last [`ProcessTree::usage`].
    threads: Vec<Thread>,
    /// The processor time and the number of sleeps at the first call of
    /// [`ProcessTree::is_busy_waiting`] in a turn.
    busy_wait_start: Option<(Duration, u64)>,
}

impl ProcessTree {
    pub fn new(root: i32) -> ProcessTree {
        let first = Thread { process: root, id: root };
        let file = first.open();
        let hidden = first.is_hidden(&file);
        ProcessTree {
            root,
            reader: file.ok().map(|file| (first, file)),
            hidden,
            threads: Vec::new(),
            busy_wait_start: None,
        }
    }

    /// Whether the kernel refuses to show this program's system calls.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Whether a thread is blocked waiting for terminal input, and has read all earlier input.
    ///
    /// The order of the checks avoids a race. Just after viva types, the reader is still asleep. So
    /// viva must see that the input is gone before it checks that the reader is asleep.
    pub fn waits_to_read(&mut self, terminal: &Terminal) -> bool {
        if terminal.has_unread_input() {
            return false;
        }
        // A read of no bytes fails exactly while another reader holds the terminal's read lock.
        let nothing: &mut [u8] = &mut [];
        let locked = rustix::io::read(terminal.slave(), nothing) == Err(rustix::io::Errno::AGAIN);
        let waits = match self
            .reader
            .as_ref()
            .and_then(|(thread, file)| Some((thread, Blocked::read(file)?)))
        {
            Some((thread, call)) if locked && call.reads(*thread, terminal) => true,
            _ if locked => self.find_reader(terminal),
            Some((thread, call)) if call.polls(*thread, terminal) == Some(Wait::Forever) => {
                !self.usage().running && self.polls(terminal) == Some(Wait::Forever)
            }
            _ => false,
        };
        if waits {
            self.busy_wait_start = None;
        }
        waits
    }

    fn find_reader(&mut self, terminal: &Terminal) -> bool {
        let reader = threads(self.root).into_iter().find_map(|thread| {
            let file = thread.open().ok()?;
            Blocked::read(&file)?.reads(thread, terminal).then_some((thread, file))
        });
        reader.map(|reader| self.reader = Some(reader)).is_some()
    }

    /// How a thread waits for the terminal in `select`, `poll` or `epoll`, if one does and
    /// no other has work to do.
    pub fn polls(&mut self, terminal: &Terminal) -> Option<Wait> {
        let mut found = None;
        for &thread in &self.threads {
            let Ok(file) = thread.open() else { continue };
            if let Some(wait) = Blocked::read(&file)?.polls(thread, terminal) {
                found = Some((thread, file, wait));
            }
        }
        // Check again, because another thread may have woken it in the meantime.
        let (thread, file, wait) = found?;
        Blocked::read(&file)?.polls(thread, terminal)?;
        self.reader = Some((thread, file));
        Some(wait)
    }

    /// An upper bound on the remaining time of the longest timed sleep in the program's own
    /// threads.
    pub fn longest_sleep(&self) -> Option<Duration> {
        // Skip the runtime's helper threads, such as the JVM's compiler, which have their own names
        // and timers.
        let own = self.threads.iter().filter(|thread| thread.has_process_name());
        own.filter_map(|&thread| Blocked::read(&thread.open().ok()?)?.sleeps_for(thread)).max()
    }

    /// Whether the program has kept using the processor, or has slept many times, since the first
    /// call in this turn.
    pub fn is_busy_waiting(&mut self) -> bool {
        let own = self.threads.iter().filter(|thread| thread.has_process_name());
        let sleeps = own.map(|thread| thread.sleep_count()).sum();
        let cpu = self.usage().cpu;
        let (cpu_before, sleeps_before) = *self.busy_wait_start.get_or_insert((cpu, sleeps));
        let is_busy =
            cpu >= cpu_before + Duration::from_millis(100) || sleeps >= sleeps_before + 10;
        if is_busy {
            self.busy_wait_start = None;
        }
        is_busy
    }

    /// The processor time of the first process, and of the children that it has waited for.
    pub fn cpu(&mut self) -> Duration {
        Stat::read(&format!("/proc/{}/stat", self.root)).cpu
    }

    pub fn usage(&mut self) -> Usage {
        self.threads = threads(self.root);
        let mut usage = Usage { threads: self.threads.len(), ..Usage::default() };
        for thread in &self.threads {
            if thread.id == thread.process {
                let stat = Stat::read(&format!("/proc/{}/stat", thread.process));
                usage.running |= stat.running;
                usage.cpu += stat.cpu;
                usage.resident_bytes += stat.resident_bytes;
                usage.processes += 1;
            } else if !usage.running {
                usage.running = Stat::read(&thread.path("stat")).running;
            }
        }
        // If the first process has ended but has not been reported yet, that time must not count as
        // sleep.
        usage.running |= usage.resident_bytes == 0 && usage.threads <= 1;
        usage
    }
}

/// The fields of a `stat` file that viva uses. All are zero for a thread that has ended.
struct Stat {
    running: bool,
    cpu: Duration,
    resident_bytes: u64,
}

impl Stat {
    fn read(path: &str) -> Stat {
        let line = read_proc_file(path);
        // The process name may contain any character, so look for the last closing parenthesis.
        let rest = line.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        let fields: Vec<&str> =
            str::from_utf8(rest).unwrap_or_default().split_whitespace().collect();
        let number = |index: usize| fields.get(index).and_then(|f| f.parse().ok()).unwrap_or(0);
        let ticks: u64 = (11..=14).map(number).sum();
        Stat {
            running: matches!(fields.first(), Some(&("R" | "D"))),
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident_bytes: number(21) * rustix::param::page_size() as u64,
        }
    }
}

fn threads(root: i32) -> Vec<Thread> {
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(process) = pending.pop().filter(|_| found.len() < MAX_COUNTED_THREADS) {
        for task in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            if let Some(id) = task.file_name().to_str().and_then(|name| name.parse().ok()) {
                let thread = Thread { process, id };
                pending.extend(numbers_in(&thread.path("children")));
                found.push(thread);
            }
        }
    }
    found
}

pub fn numbers_in(path: &str) -> Vec<i32> {
    let text = String::from_utf8(read_proc_file(path)).unwrap_or_default();
    text.split_whitespace().filter_map(|number| number.parse().ok()).collect()
}

/// Reads a file under `/proc`. The result is empty if the process no longer exists.
///
/// These files report a size of 0, so `fs::read` would read them in many small pieces.
fn read_proc_file(path: &str) -> Vec<u8> {
    let mut contents = Vec::with_capacity(1024);
    // `take` hides the file's type, so that `read_to_end` does not ask for its size.
    let read = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut contents));
    read.map_or_else(|_| Vec::new(), |_| contents)
}

impl Thread {
    fn is_hidden(self, opened: &std::io::Result<File>) -> bool {
        use std::os::unix::fs::FileExt;
        let denied = |error: &std::io::Error| error.kind() == ErrorKind::PermissionDenied;
        let refused = match opened {
            Ok(file) => file.read_at(&mut [0; 1], 0).as_ref().is_err_and(denied),
            Err(error) => denied(error),
        };
        // The files of a process that has already ended belong to root.
        refused && fs::read(self.path("statm")).is_ok_and(|sizes| !sizes.starts_with(b"0 "))
    }

    fn has_process_name(self) -> bool {
        fs::read(self.path("comm")).ok() == fs::read(format!("/proc/{}/comm", self.process)).ok()
    }

    fn sleep_count(self) -> u64 {
        let status = fs::read_to_string(self.path("status")).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        line.and_then(|count| count.trim().parse().ok()).unwrap_or(0)
    }
}
