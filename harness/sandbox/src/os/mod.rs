//! Everything that differs between operating systems. Each submodule defines the same names.

use std::time::Duration;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
pub use macos::*;

/// What a process and all its descendants use.
#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub processes: usize,
    pub threads: usize,
    /// Whether any thread runs, could run, or waits for a disk.
    pub running: bool,
}

/// How long a thread will wait for input from the terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    target_os = "macos",
    expect(dead_code, reason = "macOS does not reveal what a thread waits for")
)]
pub enum Wait {
    Forever,
    For(Duration),
}
