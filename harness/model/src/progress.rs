//! How a caller follows the grading of a submission, and cancels it.

use std::fmt;

use crate::result::Verdict;

/// Something that happened while a submission was graded.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A program is about to be built. `main` is the file that it starts from.
    Building { main: &'a str },
    /// One run of the program has ended.
    DialogueEnded,
    /// The verdicts on one program are final. They hide nothing, so they are not for students.
    Decided { verdicts: &'a [Verdict] },
}

/// Whoever waits for the grading. Its methods are called from several threads.
pub trait Observer: Send + Sync {
    fn notify(&self, _event: Event) {}

    /// Asked before each build and each dialogue. If it is true, grading ends with [`Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }

    fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// An observer that ignores all events and never cancels.
pub struct Unobserved;

impl Observer for Unobserved {}

/// The error with which cancelled work ends. It never becomes a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("grading was cancelled")
    }
}

impl std::error::Error for Cancelled {}
