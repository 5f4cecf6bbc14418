//! How a use case talks to its caller: progress, cancellation, warnings and errors with a remedy.

use std::fmt;
use std::path::Path;
use std::sync::Mutex;

use viva_assignment::Catalog;
use viva_model::progress::{Observer, Unobserved};

use crate::Action;

/// Something that happened during the work on a class.
#[derive(Clone, Copy, Debug)]
pub enum ClassEvent<'a> {
    /// Another viva is using this output folder, and this one waits for it.
    Waiting { folder: &'a Path },
    /// Grading has started for this number of submissions.
    Started { submissions: usize },
    /// One submission's result is stored. It is kept even if grading is cancelled afterwards.
    Stored { id: &'a str, action: Action },
    /// All verdicts are stored. The search for repairs has started for this number of submissions.
    SearchStarted { submissions: usize },
    /// The search for one submission's repair has ended, and what it found is stored.
    Searched { id: &'a str },
}

/// Follows the work on a class. As an [`Observer`], it also follows each submission and can cancel.
pub trait ClassObserver: Observer {
    fn notify_class(&self, _event: ClassEvent) {}
}

impl ClassObserver for Unobserved {}

/// What one command or one request passes to each use case that it calls.
pub struct Session<'a> {
    pub catalog: &'static Catalog,
    pub(crate) observer: &'a dyn ClassObserver,
    warnings: Mutex<Vec<String>>,
}

impl<'a> Session<'a> {
    pub fn new(catalog: &'static Catalog, observer: &'a dyn ClassObserver) -> Self {
        Session { catalog, observer, warnings: Mutex::default() }
    }

    /// The warnings since the last call. Show them even if the use case failed, because it may
    /// have repaired a record first.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().expect("adding a warning cannot panic"))
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        self.warnings.lock().expect("adding a warning cannot panic").push(warning.into());
    }
}

/// An error that the user can fix. It displays as the problem alone.
#[derive(Debug)]
pub struct FixableError {
    pub problem: String,
    pub remedy: String,
}

impl fmt::Display for FixableError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl std::error::Error for FixableError {}

pub(crate) fn fixable(problem: impl fmt::Display, remedy: impl Into<String>) -> anyhow::Error {
    FixableError { problem: format!("{problem:#}"), remedy: remedy.into() }.into()
}
