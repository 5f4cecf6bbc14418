//! Collects each student's outcome in each assignment, and counts the free late days that are left.

use std::collections::BTreeMap;

use jiff::Timestamp;
use viva_model::result::Points;

use super::{Term, TermAssignment, TermCourse, Totals};
use crate::file::FromTerm;
use crate::{FreeDays, Grade, Grades, Student};

/// Give it the assignments in the term's order.
pub struct Ledger<'a> {
    term: &'a Term,
    now: Timestamp,
    grades: TermGrades,
    /// For each assignment so far, whether anyone has handed it in.
    has_work: Vec<bool>,
}

#[derive(Default)]
pub struct TermGrades {
    /// By their ids.
    pub students: BTreeMap<String, TermStudent>,
    /// What each assignment is worth.
    pub max_scores: Vec<Points>,
    pub notices: Vec<String>,
}

pub struct TermStudent {
    pub student: Student,
    /// One for each assignment.
    pub cells: Vec<Cell>,
    pub free_days_left: FreeDays,
    pub totals: Totals,
}

pub struct Cell {
    pub outcome: Outcome,
    /// The points of the checks, before any bonus, deduction or penalty.
    pub of_checks: Option<Points>,
    pub free_days: FreeDays,
    /// Sentences for the student.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Scored(Points),
    /// Nothing was handed in, and the deadline has passed. It counts as zero.
    Missing,
    Pending,
    /// The rest do not count.
    NotDue,
    Excused,
    AfterLeaving,
}

impl<'a> Ledger<'a> {
    pub fn new(term: &'a Term, now: Timestamp) -> Self {
        let mut ledger = Ledger { term, now, grades: TermGrades::default(), has_work: Vec::new() };
        for student in term.roster.iter().flat_map(|roster| &roster.students) {
            ledger.enrol(student);
        }
        ledger
    }

    /// The course of the next assignment, with the free days that each student can spend on it.
    pub fn course_for(&self, assignment: &TermAssignment) -> TermCourse {
        let capped = |days: u32| days.min(assignment.max_free_days.unwrap_or(u32::MAX));
        let usual = capped(self.term.free_late_days);
        let of_extra = self.term.extra_late_days.keys();
        let at_start = of_extra.map(|id| (id, FreeDays::exactly(self.term.free_days_of(id))));
        let so_far = self.grades.students.iter().map(|(id, it)| (id, it.free_days_left));
        let mut free_days: BTreeMap<_, _> = (at_start.chain(so_far))
            .map(|(id, left)| {
                (id.clone(), FreeDays { least: capped(left.least), most: capped(left.most) })
            })
            .collect();
        free_days.retain(|_, days| *days != FreeDays::exactly(usual));
        let mut keys = assignment.keys.clone();
        keys.insert("free_late_days".into(), usual.into());
        let name = Some(assignment.name.clone());
        TermCourse { keys, from_term: FromTerm { name, free_days, ..FromTerm::default() } }
    }

    /// Adds the grades of the next assignment, which is worth `max`.
    pub fn add(&mut self, grades: &Grades, max: Points) {
        let index = self.has_work.len();
        for grade in &grades.students {
            if !self.grades.students.contains_key(&grade.id) {
                match self.term.roster {
                    None => self.enrol(&grade.student),
                    Some(_) => self.grades.notices.push(format!(
                        "{}: {} is not on the roster, and is left out of the gradebook.",
                        self.term.assignments[index].name,
                        grade.student.label()
                    )),
                }
            }
        }
        self.has_work.push(grades.students.iter().any(|grade| grade.result.is_some()));
        self.grades.max_scores.push(max);
        let ids = self.grades.students.keys();
        let cells: Vec<_> = ids.map(|id| self.cell(index, id, grades.of(id))).collect();
        for (student, cell) in self.grades.students.values_mut().zip(cells) {
            let FreeDays { least, most } = student.free_days_left;
            student.free_days_left = FreeDays {
                least: least.saturating_sub(cell.free_days.most),
                most: most.saturating_sub(cell.free_days.least),
            };
            student.cells.push(cell);
        }
    }

    pub fn finish(mut self) -> TermGrades {
        for student in self.grades.students.values_mut() {
            let cells =
                student.cells.iter().zip(&self.grades.max_scores).zip(&self.term.assignments);
            let work: Vec<_> =
                cells.map(|((cell, max), it)| (it.category, cell.outcome, *max)).collect();
            student.totals = Totals::of(&self.term.categories, &work);
        }
        let weights: f64 = self.term.categories.iter().filter_map(|it| it.weight).sum();
        if ![0.0, 1.0, 100.0].iter().any(|usual| (weights - usual).abs() < 1e-6) {
            self.grades.notices.push(format!(
                "The categories' weights add up to {weights}, so each counts as its share of that."
            ));
        }
        for (index, category) in self.term.categories.iter().enumerate() {
            if self.term.assignments.iter().all(|it| it.category != index) {
                self.grades.notices.push(format!(
                    "The category `{}` has no assignment, so the others share its weight.",
                    category.name
                ));
            }
        }
        self.grades
    }

    /// Without a roster, a student may first appear in a later assignment.
    fn enrol(&mut self, student: &Student) {
        let new = TermStudent {
            student: student.clone(),
            cells: (0..self.has_work.len()).map(|it| self.cell(it, &student.id, None)).collect(),
            free_days_left: FreeDays::exactly(self.term.free_days_of(&student.id)),
            totals: Totals::default(),
        };
        self.grades.students.insert(student.id.clone(), new);
    }

    fn cell(&self, index: usize, id: &str, grade: Option<&Grade>) -> Cell {
        let (deadline, clock) = (self.term.assignments[index].deadline, &self.term.clock);
        let due = grade.and_then(|grade| grade.due).or(deadline);
        let without_work = |outcome, note: String| Cell {
            outcome,
            of_checks: None,
            free_days: FreeDays::default(),
            notes: vec![note],
        };
        if grade.is_some_and(|grade| grade.is_excused) {
            return without_work(
                Outcome::Excused,
                "You are excused from this assignment.".to_owned(),
            );
        }
        if let Some((grade, result)) = grade.and_then(|it| Some((it, it.result.as_ref()?))) {
            return Cell {
                outcome: grade.score.map_or(Outcome::Pending, Outcome::Scored),
                of_checks: result.score,
                free_days: grade.free_days,
                notes: grade.notes.clone(),
            };
        }
        let added =
            self.term.added.get(id).filter(|added| deadline.is_some_and(|it| it <= **added));
        let dropped =
            self.term.dropped.get(id).filter(|left| deadline.is_none_or(|it| it >= **left));
        let (outcome, note) = match (added, dropped, due) {
            (Some(&day), ..) => (
                Outcome::Excused,
                format!("It was due by {}, when you joined.", clock.show_day(day)),
            ),
            (_, Some(&day), _) => {
                (Outcome::AfterLeaving, format!("You left the course on {}.", clock.show_day(day)))
            }
            (.., Some(due)) if due > self.now => {
                (Outcome::NotDue, format!("It is due on {}.", clock.show(due)))
            }
            (.., None) if !self.has_work[index] => {
                (Outcome::NotDue, "Nobody has handed it in yet.".to_owned())
            }
            _ => (Outcome::Missing, "Nothing was handed in, which counts as 0.".to_owned()),
        };
        without_work(outcome, note)
    }
}
