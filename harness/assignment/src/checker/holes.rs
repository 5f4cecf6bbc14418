//! How a checker helps `viva verify` to find holes in its cases. A hole is a wrong version of the
//! reference that still gets full marks.

use anyhow::Result;
use viva_model::dialogue::Program;

use super::Work;
use super::teacher::Teacher;

/// The teacher's solution, which the wrong versions are compared with.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub program: &'a dyn Program,
    pub work: Work<'a>,
    pub teacher: &'a dyn Teacher,
}

/// Examines wrong versions for one checker. Its answers must not depend on the order in which it is
/// asked, because several threads ask at once.
pub trait HoleFinder: Sync {
    /// The most runs that grading one version takes.
    fn runs(&self) -> usize;

    /// Whether the reference does the same when it gets the same input again.
    fn is_repeatable(&self) -> bool;

    /// Grades a version, and stops at its first failure if it can. If there is none, looks for a
    /// change to the cases after which the version fails and the reference still passes.
    fn examine(&self, version: &dyn Program) -> Result<Examined>;
}

pub enum Examined {
    /// The version misses full marks.
    Caught,
    /// It gets full marks. If there is no remedy, it is probably right.
    FullMarks(Option<Remedy>),
}

/// A change to `assignment.toml` that catches a wrong version.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    /// Says where `toml` belongs.
    pub instruction: String,
    pub toml: String,
    /// What the version does on the input in question, and what the reference does.
    pub difference: String,
    /// Whether the input is unlike those of the cases, so that the handout may rule it out.
    pub is_unusual: bool,
}
