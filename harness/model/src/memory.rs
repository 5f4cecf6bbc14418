//! What the memory checks found in a program's runs.

use crate::dialogue::{Crash, Run};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MemoryError {
    Leak,
    InvalidAccess,
    InvalidFree,
    UninitialisedRead,
}

pub enum MemoryReport {
    /// No error was found in this many runs.
    Clean { runs: usize },
    /// The first error. It is from a hidden run only if no shown run has any.
    Found { crash: Box<Crash>, trial: Trial },
    /// The program's language manages memory by itself.
    Managed,
    /// A person must decide, for this reason.
    Unknown(String),
}

/// What a program was given when it made an error.
pub enum Trial {
    Dialogue(Box<Run>),
    Calls { calls: Vec<String>, hidden: bool },
}

impl MemoryError {
    /// The cause of a failed check.
    pub fn name(self) -> &'static str {
        match self {
            MemoryError::Leak => "leak",
            MemoryError::InvalidAccess => "invalid-access",
            MemoryError::InvalidFree => "invalid-free",
            MemoryError::UninitialisedRead => "uninitialised-read",
        }
    }
}
