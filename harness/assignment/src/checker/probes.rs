//! Lets the search for a repair try an edited program on a few runs, instead of on all of them.

use anyhow::Result;
use viva_model::dialogue::Program;

use super::teacher::Teacher;

/// The single runs of a checker, such as its cases or its secrets, by index.
///
/// They only guide the search. Every repair is graded in full before it is reported.
pub trait Probes {
    /// The number of runs. The smallest inputs come first, and the order never changes.
    fn count(&self) -> usize;

    /// How well the program does in each of these runs.
    fn grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>>;

    /// A quick test for a program that is no better than the one last given to
    /// [`Probes::compare_with`], in all of these runs. It may always answer false.
    fn rules_out(&self, _indexes: &[usize], _program: &dyn Program) -> Result<bool> {
        Ok(false)
    }

    /// Notes what a program does in these runs.
    fn compare_with(&mut self, _indexes: &[usize], _program: &dyn Program) -> Result<()> {
        Ok(())
    }

    /// What it has cost to judge the runs since the last call, in microseconds of a typical machine.
    /// It is calculated from their sizes, and never measured.
    fn take_effort(&self) -> u64 {
        0
    }

    /// Appends runs with newly generated inputs, if there can be any. It is called at most once.
    fn add_fresh(&mut self, _teacher: &dyn Teacher) -> Result<()> {
        Ok(())
    }

    /// If this run expects a text: what the program printed in its place, and that text.
    fn texts(&self, _index: usize, _program: &dyn Program) -> Result<Vec<(String, String)>> {
        Ok(Vec::new())
    }
}

/// How near a program came to passing one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProbeGrade(u8);

impl ProbeGrade {
    /// It crashed, reached a limit or gave no answer.
    pub const BROKEN: ProbeGrade = ProbeGrade(0);
    pub const WRONG: ProbeGrade = ProbeGrade(10);
    /// A person would have to decide. That may only be because so few runs were read together.
    pub const UNCLEAR: ProbeGrade = ProbeGrade(90);
    pub const PASSED: ProbeGrade = ProbeGrade(100);

    /// A wrong run of which this share, from 0 to 1, was right.
    pub fn partly_right(share: f64) -> ProbeGrade {
        ProbeGrade(Self::WRONG.0 + (share.clamp(0.0, 1.0) * 50.0) as u8)
    }

    pub fn percent(self) -> u32 {
        self.0.into()
    }
}
