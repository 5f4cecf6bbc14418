//! What staff see of a class, and what they decide about it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail};
use jiff::ToSpan;
use viva_app::marking::Marking;
use viva_app::term::Standing;
use viva_course::StudentRef;
use viva_store::{Attempt, Event};

use crate::queue::{Job, Kind};
use crate::{Host, Refusal, lock};

/// How many classes stay in memory for marking.
const MAX_MARKINGS: usize = 3;
/// How long a page waits for the grades to be updated.
const PATIENCE: Duration = Duration::from_secs(40);
const STILL_GRADING: &str = "The class is still being graded. Load this page again in a minute.";

pub struct ClassRow {
    pub id: String,
    pub standing: Standing,
    /// Those of the student's whole group, oldest first.
    pub attempts: Vec<Attempt>,
}

impl Host {
    /// One row for each student, sorted by id.
    pub fn class(&self, assignment: &str) -> Result<Vec<ClassRow>> {
        let course = self.course();
        let (index, standings) = (course.find(assignment)?, self.standings(&course)?);
        let (_, _, students) = &standings.assignments[index];
        let mut by_student: BTreeMap<String, Vec<Attempt>> =
            students.keys().map(|id| (id.clone(), Vec::new())).collect();
        for attempt in self.store.attempts_at(assignment)? {
            by_student.entry(attempt.student.clone()).or_default().push(attempt);
        }
        let row = |id: &String| {
            let standing = standings.of(index, id);
            let mut attempts: Vec<_> = standing
                .team
                .iter()
                .filter_map(|it| by_student.get(it))
                .flatten()
                .cloned()
                .collect();
            attempts.sort_by_key(|it| it.arrived);
            ClassRow { id: id.clone(), standing, attempts }
        };
        Ok(by_student.keys().map(row).collect())
    }

    /// `until` is a date, or a number of days after the course's deadline. If it is empty, the
    /// extension is taken back.
    pub fn extend(&self, by: &str, assignment: &str, who: &str, until: &str) -> Result<()> {
        let course = self.course();
        let (index, standings) = (course.find(assignment)?, self.standings(&course)?);
        let invalid = |error: anyhow::Error| Refusal::Invalid(format!("{error:#}."));
        let student =
            course.term.student_id(&StudentRef::new(who, "The extension")).map_err(invalid)?;
        let rules = &standings.assignments[index].0;
        let Some(deadline) = &rules.deadline else {
            bail!(Refusal::Invalid(format!("{assignment} has no deadline.")))
        };
        let until = match until
            .to_lowercase()
            .trim_end_matches(['d', 'a', 'y', 's', ' '])
            .trim()
            .parse::<u8>()
        {
            _ if until.trim().is_empty() => None,
            Ok(days) => Some(deadline.saturating_add(i64::from(days).days()).timestamp()),
            Err(_) => Some(rules.clock.parse_deadline(until).map_err(invalid)?),
        };
        let text = match until {
            Some(until) if until <= deadline.timestamp() => {
                bail!(Refusal::Invalid("That is not after the deadline.".to_owned()))
            }
            Some(until) => {
                format!("extended {assignment} for {student} to {}", rules.clock.show(until))
            }
            None => format!("took back the extension of {student} for {assignment}"),
        };
        let _no_reload = lock(&self.admissions);
        if !self.store.set_extension(assignment, &student, until, &Event::new(by, text))? {
            bail!(Refusal::Invalid(format!(
                "{student} was given no extension here. Write a date or a number of days."
            )));
        }
        self.course().forget_standings();
        self.updates.note_change(Some(assignment));
        self.updates.ask(Duration::ZERO);
        Ok(())
    }

    pub fn release(&self, by: &str, assignment: &str, is_released: bool) -> Result<()> {
        self.course().find(assignment)?;
        let verb = if is_released { "released" } else { "took back" };
        self.store.set_released(
            assignment,
            is_released,
            &Event::new(by, format!("{verb} the grades of {assignment}")),
        )?;
        self.updates.note_change(Some(assignment));
        self.updates.ask(PATIENCE);
        Ok(())
    }

    /// Reads the assignment's folder again, and checks and grades everyone's work with it.
    pub fn regrade(&self, by: &str, assignment: &str) -> Result<()> {
        self.course().find(assignment)?;
        self.reload(Some(assignment))
            .map_err(|error| Refusal::Invalid(format!("Nothing was changed. {error:#}")))?;
        self.store.record(&Event::new(by, format!("had {assignment} graded again")))?;
        let attempts = self.store.attempts_at(assignment)?;
        let latest: BTreeMap<_, _> = attempts.iter().map(|it| (&it.student, it.number)).collect();
        let is_wanted = |it: &&Attempt| {
            latest[&it.student] == it.number || it.progress == viva_store::Progress::Error
        };
        let wanted: Vec<_> = attempts.iter().filter(is_wanted).collect();
        self.store.check_again(&wanted.iter().map(|it| it.number).collect::<Vec<_>>())?;
        wanted.iter().for_each(|attempt| self.queue.add(Job::of(attempt, Kind::Again)));
        Ok(())
    }

    /// Why the grades in the term's folder cannot be kept up to date, if that is so.
    pub fn problem(&self) -> Option<String> {
        self.updates.problem()
    }

    /// Grades whatever has arrived, however long the queue is, and waits for that.
    pub fn update_now(&self) -> Result<()> {
        // Marks may also have come from a terminal.
        self.updates.note_change(None);
        if !self.updates.ask(PATIENCE) {
            bail!(Refusal::NotNow(STILL_GRADING.to_owned()));
        }
        self.problem().map_or(Ok(()), |problem| bail!(Refusal::NotNow(problem)))
    }

    /// The class of an assignment, for the marking pages. With `is_starting`, it first gets the work
    /// that has arrived since the last update.
    pub fn marking(&self, assignment: &str, is_starting: bool) -> Result<Arc<Mutex<Marking>>> {
        self.course().find(assignment)?;
        if is_starting && self.updates.lacks_work(assignment) && !self.updates.ask(PATIENCE) {
            (self.log)("The marking pages were opened while the class was being graded.");
        }
        let mut open = lock(&self.markings);
        let marking = match open.iter().position(|(name, _)| name == assignment) {
            Some(at) => open.remove(at).1,
            None => match Marking::open(&self.folder.join(assignment), self.catalog) {
                Ok(marking) => Arc::new(Mutex::new(marking)),
                Err(error) => bail!(Refusal::NotNow(
                    self.problem().unwrap_or(format!("{STILL_GRADING} ({error:#})"))
                )),
            },
        };
        open.insert(0, (assignment.to_owned(), Arc::clone(&marking)));
        open.truncate(MAX_MARKINGS);
        Ok(marking)
    }

    /// Call it after a mark was saved.
    pub fn note_mark(&self, assignment: &str) {
        self.updates.note_mark(assignment);
    }
}
