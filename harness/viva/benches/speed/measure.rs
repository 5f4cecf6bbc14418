//! Times whole commands, and finds their peak memory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A command is run this often, unless its runs have already taken [`TIME_BUDGET`].
const RUNS: usize = 7;
const TIME_BUDGET: Duration = Duration::from_secs(12);

#[derive(Default)]
pub struct Measured {
    seconds: Vec<f64>,
    /// The processor time of all runs together, with that of the processes that they started.
    cpu_seconds: f64,
    /// The peak resident memory of the largest single process.
    peak_mb: i64,
}

impl Measured {
    pub fn median(&self) -> f64 {
        let mut sorted = self.seconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    /// The ratio of the two medians, and the range of the ratios within each round.
    pub fn ratio_to(&self, other: &Measured) -> String {
        let ratios = self.seconds.iter().zip(&other.seconds).map(|(ours, theirs)| ours / theirs);
        let (min, max) = range(ratios);
        format!("{:.2}x ({min:.2} to {max:.2})", self.median() / other.median())
    }

    #[expect(clippy::zombie_processes, reason = "wait4 reaps it, and reports its memory")]
    fn add(&mut self, command: &mut Command, exit_status: i32) {
        let started = Instant::now();
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        let mut status = 0;
        // SAFETY: all zeroes are a valid `rusage`, and both pointers are to live locals.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            usage
        };
        assert_eq!(status, exit_status << 8, "{command:?} ended in the wrong way");
        for time in [usage.ru_utime, usage.ru_stime] {
            self.cpu_seconds += time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        }
        self.seconds.push(started.elapsed().as_secs_f64());
        self.peak_mb = self.peak_mb.max(usage.ru_maxrss / 1024);
    }
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, 0.0), |(min, max), value| (min.min(value), max.max(value)))
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max) = range(self.seconds.iter().copied());
        let (median, runs, peak) = (self.median(), self.seconds.len(), self.peak_mb);
        let cpu = self.cpu_seconds / runs as f64;
        write!(f, "{median:8.3} s ({min:.3} to {max:.3}, {runs} runs) {cpu:6.2} s CPU {peak:4} MB")
    }
}

/// Runs the commands in turn for several rounds, so that a change in load affects all of them
/// equally.
pub fn side_by_side(count: usize, command: impl FnMut(usize) -> Command) -> Vec<Measured> {
    side_by_side_with_status(count, 0, command)
}

/// Like [`side_by_side`], for commands that must all end with this exit status.
pub fn side_by_side_with_status(
    count: usize,
    exit_status: i32,
    mut command: impl FnMut(usize) -> Command,
) -> Vec<Measured> {
    let mut all: Vec<Measured> = (0..count).map(|_| Measured::default()).collect();
    for _ in 0..RUNS {
        for (index, measured) in all.iter_mut().enumerate() {
            if measured.seconds.iter().sum::<f64>() < TIME_BUDGET.as_secs_f64() {
                measured.add(&mut command(index), exit_status);
            }
        }
    }
    all
}

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn viva<const N: usize>(words: [&str; N]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viva"));
    command.args(words);
    command
}

/// The older viva that the variable `VIVA_BASELINE` names, if it is set.
pub fn older_viva() -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("VIVA_BASELINE")?);
    let absolute = path.canonicalize();
    Some(absolute.unwrap_or_else(|error| panic!("VIVA_BASELINE: {}: {error}", path.display())))
}

pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// The result of a `viva check`.
pub fn result(mut check: Command) -> serde_json::Value {
    serde_json::from_slice(&check.args(["--format", "json"]).output().unwrap().stdout).unwrap()
}
