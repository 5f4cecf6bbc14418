//! What one dialogue may use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What one run of a program may use. These limits do not depend on how busy the machine is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Processor time, over all threads and processes.
    pub cpu_seconds: f64,
    /// Time spent asleep with nothing new printed and nothing asked.
    pub silence_seconds: f64,
    /// Resident memory, over all processes.
    pub memory_mb: u64,
    /// Printed output.
    pub output_kb: u64,
    /// Replies typed.
    pub turns: usize,
    /// Processes alive at once.
    pub processes: usize,
    /// Files written.
    pub disk_mb: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            cpu_seconds: 2.0,
            silence_seconds: 6.5,
            memory_mb: 512,
            output_kb: 256,
            turns: 500,
            processes: 16,
            disk_mb: 16,
        }
    }
}

impl Limits {
    /// The limits for a compiler or a test runner.
    pub fn for_tools() -> Self {
        Limits {
            cpu_seconds: 60.0,
            silence_seconds: 30.0,
            memory_mb: 2048,
            output_kb: 1024,
            turns: 0,
            processes: 64,
            disk_mb: 512,
        }
    }
}

/// The limit that ended a dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    Cpu,
    Silence,
    Memory,
    Output,
    Turns,
    Processes,
    Disk,
}
