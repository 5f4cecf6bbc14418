//! The use case of grading a whole term. Each assignment gets an ordinary output folder, with a
//! course file that says how many free late days each student has left for it.

mod folder;
mod hosted;
mod standings;

use std::path::Path;

use anyhow::{Context, Result, bail};
pub use folder::{TermFolder, back_up};
use jiff::Timestamp;
pub use standings::{Standing, Standings, standings, write_lists};
use viva_assignment::Assignment;
use viva_course::class::Entry;
use viva_course::term::{Ledger, Term, TermAssignment, TermGrades};
use viva_course::{GradeChange, Grades};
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
    pub out: &'a Path,
    /// Without one, no program runs, and the grades are computed from the stored findings.
    pub machine: Option<&'a Machine>,
    pub searches: Searches,
    /// The assignments whose work or marks may have changed. `None` means all.
    pub changed: Option<&'a [String]>,
}

/// In which assignments failing programs are searched for a repair.
#[derive(Clone, Copy, PartialEq)]
pub enum Searches {
    All,
    /// Only those in which a repair changes a score.
    ForScores,
    None,
}

pub struct GradedTerm {
    pub term: Term,
    pub grades: TermGrades,
    /// One for each of the term's assignments.
    pub assignments: Vec<GradedAssignment>,
}

pub struct GradedAssignment {
    pub counts: Counts,
    /// About its class.
    pub notices: Vec<String>,
    /// Whose grades have changed since they were last written.
    pub changes: Vec<GradeChange>,
}

pub fn grade(session: &Session, file: &Path, request: &TermRequest) -> Result<GradedTerm> {
    let term = Term::read(file, session.catalog)?;
    let opened = term.assignments.iter().map(|it| open(session, it)).collect::<Result<Vec<_>>>()?;
    let (grades, assignments) = grade_as_read(session, &term, &Vec::from_iter(&opened), request)?;
    Ok(GradedTerm { term, grades, assignments })
}

/// Uses `assignments`, which are those of the term in its order, even if their folders have changed.
pub fn grade_as_read(
    session: &Session,
    term: &Term,
    assignments: &[&Assignment],
    request: &TermRequest,
) -> Result<(TermGrades, Vec<GradedAssignment>)> {
    let store = Store::open(request.out)?;
    // Every mistake in the file is reported before anything is written.
    let mut ledger = Ledger::new(term, Timestamp::now());
    for (planned, assignment) in term.assignments.iter().zip(assignments) {
        ledger.course_for(planned).read(term, assignment)?;
        ensure_apart(planned, request.out)?;
    }
    let folder = TermFolder::create(session, request.out, &term.path)?;
    folder.warn_about_unused_folders(session, term);
    let mut graded = Vec::new();
    for (planned, assignment) in term.assignments.iter().zip(assignments) {
        let step = Step {
            session,
            request,
            term,
            planned,
            assignment,
            store: store.as_ref(),
            folder: &folder,
        };
        graded
            .push(step.run(&mut ledger).with_context(|| format!("[assignment.{}]", planned.name))?);
    }
    let grades = ledger.finish();
    viva_report::term::publish(&folder, term, &grades)?;
    Ok((grades, graded))
}

pub fn open(session: &Session, planned: &TermAssignment) -> Result<Assignment> {
    Assignment::open(&planned.source, session.catalog)
        .with_context(|| format!("[assignment.{}]", planned.name))
}

/// An assignment's output folder must not be where its own files or its class are.
fn ensure_apart(planned: &TermAssignment, out: &Path) -> Result<()> {
    let (name, Ok(folder)) = (&planned.name, out.join(&planned.name).canonicalize()) else {
        return Ok(());
    };
    let inputs = [Some(Path::new(&planned.source)), planned.class.as_deref()];
    let inside = |path: &&Path| path.canonicalize().is_ok_and(|it| it.starts_with(&folder));
    inputs.into_iter().flatten().find(inside).map_or(Ok(()), |path| {
        bail!(
            "[assignment.{name}]: its grades would be written to {}, which holds {}: give --out another folder",
            folder.display(),
            path.display()
        )
    })
}

/// The work on one assignment.
struct Step<'a> {
    session: &'a Session<'a>,
    request: &'a TermRequest<'a>,
    term: &'a Term,
    planned: &'a TermAssignment,
    assignment: &'a Assignment,
    store: Option<&'a Store>,
    folder: &'a TermFolder,
}

impl Step<'_> {
    fn run(&self, ledger: &mut Ledger) -> Result<GradedAssignment> {
        let Step { session, request, term, planned, assignment, store, folder } = *self;
        let name = &planned.name;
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
            Some(class) if is_due || class.exists() => {
                self.ensure_has_graded(None)?;
                class.clone()
            }
            _ => {
                let list = hosted::list(&course.read(term, assignment)?, planned, store)?;
                let class = hosted::write_list(request.out, name, &list)?;
                self.ensure_has_graded(Some(&list.entries(&class)))?;
                class
            }
        };
        let (counts, grades, changes) = match (
            is_unchanged.then(|| stored_grades(session, &out).ok()).flatten(),
            request.machine,
        ) {
            (Some(grades), _) => (Counts::default(), grades, None),
            (None, None) => {
                let request = RescoreRequest {
                    out: &out,
                    course: Some(&course_file),
                    weights: None,
                    report: Audience::Student,
                };
                let published = rescore(session, &request)?;
                (Counts::default(), published.grades, published.moves)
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
                    searches_for_repairs: match request.searches {
                        Searches::ForScores => assignment.rubric.repair.max_loss.is_some(),
                        searches => searches == Searches::All,
                    },
                };
                let known = |entry: &_, digest: &str| hosted::findings(store?, name, entry, digest);
                let graded = grade::with_known_findings(
                    session,
                    &grading,
                    assignment.clone(),
                    machine,
                    &known,
                )?;
                (graded.counts, graded.published.grades, graded.published.moves)
            }
        };
        ledger.add(&grades, assignment.rubric.max_score());
        Ok(GradedAssignment {
            counts,
            notices: grades.notices,
            changes: changes.unwrap_or_default(),
        })
    }

    /// Without a machine, work that has arrived since the last grading would be left out. The
    /// `entries` of a download are not known before it is graded.
    fn ensure_has_graded(&self, entries: Option<&[Entry]>) -> Result<()> {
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
            || graded.is_ok_and(|graded| entries.is_none_or(|it| counts(&graded) == counts(it)))
        {
            return Ok(());
        }
        let (file, out) = (self.term.path.display(), self.request.out.display());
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
