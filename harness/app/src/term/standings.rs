//! Each student's deadline, group and free late days in each assignment. They depend only on when
//! work arrived, so they are known before it is graded.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};
use viva_assignment::Assignment;
use viva_course::term::{Ledger, Term};
use viva_course::{Course, FreeDays, Records, marks};
use viva_model::result::Points;
use viva_store::{Attempt, Store};

use super::hosted;
use crate::Session;
use crate::folder::{MarksLock, OutputFolder};

pub struct Standings {
    /// For each assignment: its course, what it is worth, and the standing of each student.
    pub assignments: Vec<(Course, Points, HashMap<String, Standing>)>,
    /// The free late days that each student has not spent.
    pub free_days_left: HashMap<String, FreeDays>,
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The ids of the student and of the others in their group.
    pub team: Vec<String>,
    /// After any extension or accommodation.
    pub deadline: Option<ZonedDateTime>,
    pub free_days_spent: FreeDays,
    pub is_excused: bool,
}

impl Standings {
    /// The later assignment that would lack free days if the student spent `more` on this one.
    pub fn loses_free_days(&self, assignment: usize, student: &str, more: u32) -> Option<usize> {
        self.free_days_left.get(student).filter(|left| left.least < more)?;
        let mut later = assignment + 1..self.assignments.len();
        later.rfind(|&it| self.of(it, student).free_days_spent.most > 0)
    }

    /// Without a roster, a student is in no class before their first attempt.
    pub fn of(&self, assignment: usize, student: &str) -> Standing {
        let (course, _, students) = &self.assignments[assignment];
        students.get(student).cloned().unwrap_or_else(|| {
            let extended = course.from_term.extensions.get(student);
            let extended = extended.map(|it| it.to_zoned_datetime(course.clock.zone.clone()));
            let deadline = course.deadline.clone().max(extended);
            Standing { team: vec![student.to_owned()], deadline, ..Standing::default() }
        })
    }
}

/// Writes the lists that let `viva grade` read each assignment's hand-ins. `standings` are current.
pub fn write_lists(term: &Term, standings: &Standings, out: &Path, store: &Store) -> Result<()> {
    for (planned, (course, ..)) in term.assignments.iter().zip(&standings.assignments) {
        hosted::write_list(out, &planned.name, &hosted::list(course, planned, Some(store))?)?;
    }
    Ok(())
}

/// `assignments` are those of the term, in its order.
pub fn standings(
    session: &Session,
    term: &Term,
    assignments: &[&Assignment],
    out: &Path,
    store: &Store,
) -> Result<Standings> {
    let (mut ledger, mut all) = (Ledger::new(term, Timestamp::now()), Vec::new());
    for (planned, &assignment) in term.assignments.iter().zip(assignments) {
        let course = hosted::course(&ledger, planned, Some(store))?.read(term, assignment)?;
        let folder = out.join(&planned.name);
        let manifest = OutputFolder::unlocked(session, &folder).manifest_as_it_is();
        let mut marks = match manifest {
            Ok(_) => MarksLock::take(&folder).and_then(|_lock| marks::read_all(&folder))?,
            Err(_) => Vec::new(),
        };
        // Without results, no submission has a digest. Only late days matter here.
        marks.retain(|mark| mark.check == marks::DAYS_LATE);
        marks.iter_mut().for_each(|mark| mark.submission.clear());
        let mut entries = match planned.class {
            Some(_) => manifest.map(|it| it.entries).unwrap_or_default(),
            None => hosted::list(&course, planned, Some(store))?
                .entries(&Attempt::folder(out, &planned.name)),
        };
        course.select_attempts(&mut entries)?;
        let (results, notices) = (vec![None; entries.len()], Vec::new());
        let records =
            Records { assignment: assignment.clone(), course, entries, results, marks, notices };
        let class = records.class_work()?;
        let grades = class.grades(&records);
        let standing = |grade: &viva_course::Grade| {
            let team = &class.teams[grade.team];
            let members = team.members.iter().map(|&it| class.roster.students[it].id.clone());
            Standing {
                team: members.collect(),
                deadline: team.deadline.clone(),
                free_days_spent: grade.free_days,
                is_excused: grade.is_excused,
            }
        };
        let students =
            grades.students.iter().map(|grade| (grade.id.clone(), standing(grade))).collect();
        ledger.add(&grades, assignment.rubric.max_score());
        all.push((records.course, assignment.rubric.max_score(), students));
    }
    let students = ledger.finish().students.into_iter();
    Ok(Standings {
        assignments: all,
        free_days_left: students.map(|(id, it)| (id, it.free_days_left)).collect(),
    })
}
