//! The interface between viva's core and its checkers.
//!
//! A checker decides some of an assignment's checks. It runs dialogues to gather evidence, and
//! turns the evidence into verdicts with pure functions. It knows nothing of points or processes.

pub mod ending;
pub mod game_probes;
pub mod holes;
mod kind;
mod kit;
pub mod probes;
mod replay;
pub mod teacher;

use std::fmt::Debug;

use anyhow::{Result, bail};
use dyn_clone::DynClone;
use holes::{HoleFinder, Original};
pub(crate) use kind::Setting;
pub use kind::{CheckerKind, Key, KeyPlace, Settings};
pub use kit::KitDraft;
use probes::Probes;
pub use replay::{CaseRange, ReplayedCase};
use teacher::{Shell, Teacher};
use viva_languages::Source;
use viva_model::dialogue::Program;
use viva_model::result::{Audience, CaseOrigin, Points, Verdict};
use viva_model::submission::{File, Submission};

use crate::Assignment;
use crate::mistake::Mistake;

/// A checker needs only [`Checker::check_ids`], and [`Checker::read`] or [`Checker::run`].
pub trait Checker: Debug + DynClone + Send + Sync {
    /// The ids of the checks that it gives verdicts on.
    fn check_ids(&self) -> Vec<String>;

    /// The verdicts that the files alone decide. They are given even if nothing builds.
    fn read(&self, _work: &Work) -> Result<Vec<Verdict>> {
        Ok(Vec::new())
    }

    /// The verdicts that need the program to run.
    fn run(&self, _work: &Work, _program: &dyn Program) -> Result<Vec<Verdict>> {
        Ok(Vec::new())
    }

    /// What it examines. By default, that is the running program.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Finds the mistakes in its keys of `assignment.toml` that their types do not catch.
    fn validate(&self, _assignment: &Assignment) -> Result<(), Mistake> {
        Ok(())
    }

    /// Does what is the same for every student, such as asking the reference for its answers.
    /// It is called once, before any student's program is built.
    fn prepare(&mut self, _teacher: &dyn Teacher) -> Result<()> {
        Ok(())
    }

    /// Once it is prepared: what `viva verify` should tell the teacher, although it is no mistake.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it would give a stored verdict again, although the rule may have been reworded.
    fn still_holds(&self, _verdict: &Verdict) -> bool {
        true
    }

    /// The cases that a student can replay with `--case`.
    fn cases(&self) -> Vec<CaseRange> {
        Vec::new()
    }

    /// Runs one of [`Checker::cases`].
    fn replay(
        &self,
        _check: Option<&str>,
        number: i64,
        _work: &Work,
        _program: &dyn Program,
    ) -> Result<ReplayedCase> {
        bail!("there is no case {number}")
    }

    /// Runs one of [`Checker::cases`] with other values. Such a case is named as in `median:3=0,0,1`.
    fn replay_with(
        &self,
        _check: Option<&str>,
        number: i64,
        _values: &str,
        _program: &dyn Program,
    ) -> Result<ReplayedCase> {
        bail!("the case {number} takes no values: leave out `=` and what follows it")
    }

    /// Why a person cannot use the program through `viva play`, if that is so.
    fn why_not_playable(&self) -> Option<&'static str> {
        None
    }

    /// Those of its checks that go to a person however good the work is.
    fn always_reviewed(&self) -> Vec<String> {
        Vec::new()
    }

    /// A check's key or model answer. It is no part of any result, so that only the outputs
    /// that are meant for staff can show it.
    fn for_staff(&self, _check: &str) -> Option<String> {
        None
    }

    /// The teacher's hint for one case of a check.
    fn hint(&self, _check: &str, _case: CaseOrigin) -> Option<String> {
        None
    }

    /// Whether it has cases whose details students may not see.
    fn has_hidden_cases(&self) -> bool {
        false
    }

    /// Part credit is rounded down to a multiple of this, unless the check has a `step`.
    fn credit_step(&self) -> Points {
        Points::new(0.5)
    }

    /// Adds the files that it needs to the students' kit, and removes its secrets from the kit.
    /// Without this, students get its keys as the teacher wrote them, and no further file.
    fn add_to_kit(&self, _kit: &mut KitDraft, _teacher: &dyn Teacher) -> Result<()> {
        Ok(())
    }

    /// Compares the assignment's snapshots with what the reference shows now.
    fn snapshots(&self, _teacher: &dyn Teacher) -> Result<Vec<Snapshot>> {
        Ok(Vec::new())
    }

    /// Its single runs, for the search for a repair. `program` is the student's, and the checker
    /// has been prepared. For a student, hidden runs are left out. Without this, the search calls
    /// [`Checker::run`] for every edited version, and so gets through fewer of them.
    fn probes<'a>(
        &'a self,
        _work: &Work<'a>,
        _program: &dyn Program,
        _audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        Ok(None)
    }

    /// Whether it implements [`Checker::hole_finder`].
    fn can_find_holes(&self) -> bool {
        false
    }

    /// Gets ready to examine wrong versions of the reference. The checker has been prepared.
    /// Returns `None` if the reference reaches a limit, which may be lower here than in grading.
    fn hole_finder<'a>(&'a self, _: Original<'a>) -> Result<Option<Box<dyn HoleFinder + 'a>>> {
        Ok(None)
    }
}

dyn_clone::clone_trait_object!(Checker);

/// What a checker needs in order to work.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub subject: Subject,
    /// Whether it runs the reference when it is prepared.
    pub reference: bool,
    /// The path of a program of the teacher's that runs at the same time as the student's.
    pub judge: Option<String>,
    /// The names of the functions, classes and methods that it calls.
    pub functions: Vec<String>,
    /// Whether it calls [`Program::check_memory`], for which all runs must be recorded.
    pub memory: bool,
    /// Whether a person always reads the work, for whom all of its files must be kept.
    pub person: bool,
}

/// The part of a submission that a checker looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Subject {
    /// A program that runs.
    #[default]
    Program,
    /// Code that the teacher's tests call. It must build, and needs no `main`.
    Library,
    /// The source of a program or of a library. It must build.
    Source,
    /// Written answers, with no program.
    WrittenAnswers,
    /// Whatever files were handed in.
    AnyFiles,
}

impl From<Subject> for Needs {
    fn from(subject: Subject) -> Needs {
        Needs { subject, ..Needs::default() }
    }
}

impl Subject {
    pub fn is_built(self) -> bool {
        matches!(self, Subject::Program | Subject::Library | Subject::Source)
    }
}

/// A screen that is stored in the assignment's folder.
pub struct Snapshot {
    /// The path of its file, within the folder.
    pub path: String,
    /// The stored screen. It is empty if the file is missing.
    pub stored: String,
    /// The screen that the reference shows now.
    pub current: String,
    /// The contents of a file that stores `current`.
    pub file_text: String,
}

/// What a checker may look at.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// The student's id, when a class is graded.
    pub student: Option<&'a str>,
    pub submission: &'a Submission,
    /// The student's own source of the program, the main file first. Empty for an executable.
    pub sources: &'a [Source],
    /// The files of the assignment's folder.
    pub assignment: &'a [File],
    pub shell: &'a dyn Shell,
}
