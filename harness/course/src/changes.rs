//! Compares the current grades with those that staff last saw, and explains each change.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use viva_model::result::{Points, Status};

use super::marks::Mark;
use super::{Grade, Grades};

const FORMAT: u32 = 1;

/// The grades that were last reported to staff, without their evidence.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReportedGrades {
    format: u32,
    students: BTreeMap<String, ReportedGrade>,
    /// The time of the latest mark that these grades include.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_mark: Option<Timestamp>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct ReportedGrade {
    score: Option<Points>,
    /// `None` while it is pending.
    penalty: Option<Points>,
    checks: BTreeMap<String, (Status, Option<Points>, Points)>,
}

#[derive(Debug, PartialEq)]
pub struct GradeChange {
    pub student: String,
    pub from: String,
    pub to: String,
    pub reasons: Vec<String>,
}

impl ReportedGrades {
    pub const FILE: &str = ".viva/shown.json";

    pub fn of(grades: &Grades, marks: &[Mark]) -> ReportedGrades {
        let students =
            grades.students.iter().map(|grade| (grade.id.clone(), ReportedGrade::of(grade)));
        let last_mark = marks.iter().map(|mark| mark.when).max();
        ReportedGrades { format: FORMAT, students: students.collect(), last_mark }
    }

    pub fn read(output: &Path) -> Result<ReportedGrades> {
        let path = output.join(ReportedGrades::FILE);
        let read = || -> Result<ReportedGrades> {
            let shown: ReportedGrades = serde_json::from_slice(&std::fs::read(&path)?)?;
            ensure!(
                shown.format == FORMAT,
                "this viva reads format {FORMAT}, not {}",
                shown.format
            );
            Ok(shown)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn changes_to(&self, grades: &Grades) -> Vec<GradeChange> {
        let nothing = ReportedGrade::default();
        let change = |grade: &Grade| {
            // If the course had no roster then, the student was stored under the entry's id.
            let old =
                self.students.get(&grade.id).or_else(|| self.students.get(grade.entry.as_ref()?));
            let (old, new) = (old.unwrap_or(&nothing), ReportedGrade::of(grade));
            let (from, to) = (old.total(), new.total());
            let reasons = old.reasons(&new, grade);
            (from != to || !reasons.is_empty()).then(|| GradeChange {
                student: grade.student.label(),
                from,
                to,
                reasons,
            })
        };
        grades.students.iter().filter_map(change).collect()
    }
}

impl ReportedGrade {
    fn of(grade: &Grade) -> ReportedGrade {
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        let checks = checks.map(|check| {
            (check.verdict.id.clone(), (check.verdict.status, check.score, check.worth()))
        });
        ReportedGrade {
            score: grade.score,
            penalty: grade.lateness.cost(),
            checks: checks.collect(),
        }
    }

    fn total(&self) -> String {
        if self.checks.is_empty() { "no work".to_owned() } else { format_points(self.score) }
    }

    fn reasons(&self, new: &ReportedGrade, grade: &Grade) -> Vec<String> {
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
                _ if was == status => "new partial credit",
                _ => status.name(),
            };
            reasons.push(format!(
                "{id} {} to {} ({why})",
                format_points(before),
                format_points(score)
            ));
        }
        if self.penalty != new.penalty {
            reasons.push(format!(
                "late penalty {} to {}",
                format_points(self.penalty),
                format_points(new.penalty)
            ));
        }
        if reasons.is_empty() && self.score != new.score {
            reasons.push(
                if grade.is_excused { "excused" } else { "bonus, deduction or excuse" }.to_owned(),
            );
        }
        reasons
    }
}

fn format_points(points: Option<Points>) -> String {
    points.map_or("pending".to_owned(), |points| points.to_string())
}
