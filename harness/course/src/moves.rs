//! Who moved, and why: the grades that staff last saw, set against today's.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use viva_model::result::{Points, Status};

use super::{Grade, Grades};

const FORMAT: u32 = 1;

/// The grades, without their evidence.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    format: u32,
    students: BTreeMap<String, Standing>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Standing {
    score: Option<Points>,
    /// `None` while it is pending.
    penalty: Option<Points>,
    checks: BTreeMap<String, (Status, Option<Points>, Points)>,
}

#[derive(Debug, PartialEq)]
pub struct Move {
    pub student: String,
    pub from: String,
    pub to: String,
    pub reasons: Vec<String>,
}

impl Shown {
    pub const FILE: &str = ".viva/shown.json";

    pub fn of(grades: &Grades) -> Shown {
        let students = grades.students.iter().map(|grade| (grade.id.clone(), Standing::of(grade)));
        Shown { format: FORMAT, students: students.collect() }
    }

    pub fn read(output: &Path) -> Result<Shown> {
        let path = output.join(Shown::FILE);
        let read = || -> Result<Shown> {
            let shown: Shown = serde_json::from_slice(&std::fs::read(&path)?)?;
            ensure!(
                shown.format == FORMAT,
                "this viva reads format {FORMAT}, not {}",
                shown.format
            );
            Ok(shown)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn moves_to(&self, grades: &Grades) -> Vec<Move> {
        let nothing = Standing::default();
        let moved = |grade: &Grade| {
            // Before the course had a roster, a student went by the entry's id.
            let old =
                self.students.get(&grade.id).or_else(|| self.students.get(grade.entry.as_ref()?));
            let (old, new) = (old.unwrap_or(&nothing), Standing::of(grade));
            let (from, to) = (old.total(), new.total());
            let reasons = old.reasons(&new, grade);
            (from != to || !reasons.is_empty()).then(|| Move {
                student: grade.student.label(),
                from,
                to,
                reasons,
            })
        };
        grades.students.iter().filter_map(moved).collect()
    }
}

impl Standing {
    fn of(grade: &Grade) -> Standing {
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        let checks = checks.map(|check| {
            (check.verdict.id.clone(), (check.verdict.status, check.score, check.max_score))
        });
        Standing { score: grade.score, penalty: grade.lateness.cost(), checks: checks.collect() }
    }

    fn total(&self) -> String {
        if self.checks.is_empty() { "no work".to_owned() } else { shown(self.score) }
    }

    fn reasons(&self, new: &Standing, grade: &Grade) -> Vec<String> {
        match (self.checks.is_empty(), new.checks.is_empty()) {
            (true, true) => return Vec::new(),
            (true, false) if grade.entry.is_none() => {
                return vec!["marks for work on paper".to_owned()];
            }
            (true, false) | (false, true) => {
                return vec!["the roster or the groups changed".to_owned()];
            }
            (false, false) => {}
        }
        let mut reasons = Vec::new();
        for (id, &(status, score, max)) in &new.checks {
            let (was, before, worth) =
                self.checks.get(id).copied().unwrap_or((status, Some(Points::ZERO), Points::ZERO));
            let why = match (was, status) {
                _ if before == score => continue,
                (Status::Waived, Status::Waived) => "new weight",
                (_, Status::Waived) => "waived",
                (Status::Waived, _) => "no longer waived",
                (_, Status::Review) => "for review",
                _ if worth != max => "new weight",
                _ if grade.marks.iter().any(|mark| mark.check == *id) => "marked",
                _ if was == status => "new part credit",
                _ => status.name(),
            };
            reasons.push(format!("{id} {} to {} ({why})", shown(before), shown(score)));
        }
        if self.penalty != new.penalty {
            reasons.push(format!("late penalty {} to {}", shown(self.penalty), shown(new.penalty)));
        }
        reasons
    }
}

fn shown(points: Option<Points>) -> String {
    points.map_or("pending".to_owned(), |points| points.to_string())
}
