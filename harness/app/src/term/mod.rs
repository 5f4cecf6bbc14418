//! The use case of grading a whole term. Each assignment gets an ordinary output folder, with a
//! course file that says how many free late days each student has left for it.

mod folder;
mod hosted;
mod standings;

use std::path::Path;

use anyhow::{Context, Result};
pub use folder::{TermFolder, back_up};
use jiff::Timestamp;
pub use standings::{Standing, Standings, standings, write_lists};
use viva_assignment::Assignment;
use viva_course::Grades;
use viva_course::class::Entry;
use viva_course::term::{Ledger, Term, TermAssignment, TermGrades};
use viva_model::result::Audience;
use viva_report::Destination;
use viva_sandbox::Machine;
use viva_store::Store;

use crate::folder::{OutputFolder, paths};
use crate::grade::{self, GradeRequest};
use crate::publish::ClassRecords;
use crate::rescore::{RescoreRequest, rescore};
use crate::session::fixable;
use crate::{Counts, Session};

const COURSE: &str = "course.toml";

pub struct TermRequest<'a> {
    pub file: &'a Path,
    pub out: &'a Path,
    /// Without one, no program runs, and the grades are computed from the stored findings.
    pub machine: Option<&'a Machine>,
    pub searches_for_repairs: bool,
    /// The assignments whose work or marks may have changed. `None` means all.
    pub changed: Option<&'a [String]>,
}

pub struct GradedTerm {
    pub term: Term,
    pub grades: TermGrades,
    /// For each assignment, what was graded and the notices about its class.
    pub assignments: Vec<(Counts, Vec<String>)>,
}

pub fn grade(session: &Session, request: &TermRequest) -> Result<GradedTerm> {
    let term = Term::read(request.file, session.catalog)?;
    let store = Store::open(request.out)?;
    // Every mistake in the file is reported before anything is written.
    let mut ledger = Ledger::new(&term, Timestamp::now());
    for planned in &term.assignments {
        ledger.course_for(planned).read(&term, &open(session, planned)?)?;
    }
    let folder = TermFolder::create(session, request.out, request.file)?;
    let mut assignments = Vec::new();
    for planned in &term.assignments {
        let step =
            Step { session, request, term: &term, planned, store: store.as_ref(), folder: &folder };
        let counted =
            step.run(&mut ledger).with_context(|| format!("[assignment.{}]", planned.name));
        assignments.push(counted?);
    }
    let grades = ledger.finish();
    viva_report::term::publish(&folder, &term, &grades)?;
    Ok(GradedTerm { term, grades, assignments })
}

pub fn open(session: &Session, planned: &TermAssignment) -> Result<Assignment> {
    Assignment::open(&planned.source, session.catalog)
        .with_context(|| format!("[assignment.{}]", planned.name))
}

/// The work on one assignment.
struct Step<'a> {
    session: &'a Session<'a>,
    request: &'a TermRequest<'a>,
    term: &'a Term,
    planned: &'a TermAssignment,
    store: Option<&'a Store>,
    folder: &'a TermFolder,
}

impl Step<'_> {
    fn run(&self, ledger: &mut Ledger) -> Result<(Counts, Vec<String>)> {
        let Step { session, request, term, planned, store, folder } = *self;
        let (name, assignment) = (&planned.name, open(session, planned)?);
        let out = request.out.join(name);
        let course = hosted::course(ledger, planned, store)?;
        let to_term = paths::relative(
            &paths::absolute(request.out)?.join(name),
            &paths::absolute(&term.path)?.with_file_name(""),
        );
        let text = course.text(to_term)?;
        let course_file = out.join(COURSE);
        let is_unchanged = request.changed.is_some_and(|changed| !changed.contains(name))
            && std::fs::read_to_string(&course_file).is_ok_and(|old| old == text);
        folder.write(&format!("{name}/{COURSE}"), text.as_bytes())?;

        // A download is not expected before the deadline.
        let is_due = planned.deadline.is_none_or(|deadline| deadline < Timestamp::now());
        let class = match &planned.class {
            Some(class) if is_due || class.exists() => class.clone(),
            _ => {
                let list = hosted::list(&course.read(term, &assignment)?, planned, store)?;
                let class = hosted::write_list(request.out, name, &list)?;
                self.ensure_has_graded(&list.entries(&class))?;
                class
            }
        };
        let (counts, grades) = match (
            is_unchanged.then(|| stored_grades(session, &out).ok()).flatten(),
            request.machine,
        ) {
            (Some(grades), _) => (Counts::default(), grades),
            (None, None) => {
                let request = RescoreRequest {
                    out: &out,
                    course: Some(&course_file),
                    weights: None,
                    report: Audience::Student,
                };
                (Counts::default(), rescore(session, &request)?.grades)
            }
            (None, Some(machine)) => {
                let grading = GradeRequest {
                    assignment: &planned.source,
                    class: &class,
                    out: &out,
                    course: Some(&course_file),
                    shard: None,
                    report: Audience::Student,
                    same_assignment: true,
                    searches_for_repairs: request.searches_for_repairs,
                };
                let known = |entry: &_, digest: &str| hosted::findings(store?, name, entry, digest);
                let graded = grade::with_known_findings(session, &grading, machine, &known)?;
                (graded.counts, graded.published.grades)
            }
        };
        ledger.add(&grades, assignment.rubric.max_score());
        Ok((counts, grades.notices))
    }

    /// Without a machine, work that has arrived since the last grading would be left out.
    fn ensure_has_graded(&self, entries: &[Entry]) -> Result<()> {
        let out = self.request.out.join(&self.planned.name);
        let graded =
            OutputFolder::unlocked(self.session, &out).manifest_as_it_is().map(|it| it.entries);
        let counts = |entries: &[Entry]| -> Vec<_> {
            entries
                .iter()
                .map(|it| (it.id.clone(), it.origin.as_ref().map(|origin| origin.attempts.len())))
                .collect()
        };
        if self.request.machine.is_some()
            || graded.is_ok_and(|graded| counts(&graded) == counts(entries))
        {
            return Ok(());
        }
        let (file, out) = (self.request.file.display(), self.request.out.display());
        Err(fixable(
            "some work has not been graded yet",
            format!("run `viva term {file} --out {out}`"),
        ))
    }
}

fn stored_grades(session: &Session, out: &Path) -> Result<Grades> {
    let (output, manifest) = OutputFolder::open_finished(session, out)?;
    ClassRecords::load(&output, &manifest, output.assignment(&manifest)?)?.records.grades()
}
