//! What `viva grade` and `viva merge` say when they end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;

use viva_app::Done;
use viva_course::Grades;
use viva_model::result::{Status, SubmissionResult};
use viva_report::figures::{Figures, counted};

use super::TROUBLE;
use super::publish::say;

/// The most ids or notices in one list. The report has them all.
const LISTED: usize = 10;

#[derive(Default)]
pub struct Summary {
    done: BTreeMap<Done, usize>,
    /// The ids that have no grade, by the reason.
    ungraded: BTreeMap<String, BTreeSet<String>>,
}

impl Summary {
    pub fn count(&mut self, id: &str, result: &SubmissionResult, done: Done) {
        let mut verdicts = result.checks.iter().map(|check| &check.verdict);
        match verdicts.find(|verdict| verdict.status == Status::Error) {
            Some(error) => {
                self.ungraded.entry(error.message.clone()).or_default().insert(id.to_owned());
            }
            None => *self.done.entry(done).or_default() += 1,
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.ungraded.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(TROUBLE) }
    }

    pub fn print(&self, grades: &Grades, out: &Path) {
        let mut lines = vec![self.counts()];
        lines.extend(standing(grades, out));
        lines.extend(self.left_out());
        lines.push(format!("\nGrades: {}", out.join("grades.csv").display()));
        lines.push(format!("Report: {}", out.join("report.html").display()));
        say(&lines);
    }

    /// Such as "60 submissions: 2 graded, 58 unchanged."
    fn counts(&self) -> String {
        let word = |done| match done {
            Done::Graded => "graded",
            Done::Rescored => "rescored",
            Done::Unchanged => "unchanged",
        };
        let mut counts: Vec<_> = self.done.iter().map(|(&done, &n)| (n, word(done))).collect();
        counts.push((self.ungraded.values().map(BTreeSet::len).sum(), "left out"));
        counts.retain(|&(count, _)| count > 0);
        let total = counted(counts.iter().map(|(count, _)| count).sum(), "submission");
        let parts: Vec<_> = counts.iter().map(|(count, word)| format!("{count} {word}")).collect();
        if parts.is_empty() {
            format!("{total}.")
        } else {
            format!("{total}: {}.", parts.join(", "))
        }
    }

    fn left_out(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (why, ids) in &self.ungraded {
            let mut named: Vec<_> = ids.iter().take(LISTED).cloned().collect();
            if ids.len() > LISTED {
                named.push(format!("and {} more", ids.len() - LISTED));
            }
            lines.push(format!("\nLeft out, with no grade: {}\n  {why}", named.join(", ")));
        }
        if !lines.is_empty() {
            lines.push("Once that is mended, grading again takes up only these.".to_owned());
        }
        lines
    }
}

/// The class's scores, who waits for a person, and the notices.
pub fn standing(grades: &Grades, out: &Path) -> Vec<String> {
    let figures = Figures::of(grades);
    let mut lines = Vec::new();
    if let (Some(mean), Some(median)) = (figures.mean(), figures.median()) {
        let (most, full) = (figures.max_score, figures.full_marks());
        lines.push(format!("Mean {mean} and median {median} of {most}; {full} with full marks."));
    }
    if figures.in_review > 0 {
        let (count, out) = (counted(figures.in_review, "student"), out.display());
        lines.push(format!("Waiting for a person: {count}. Run `viva review {out}`."));
    }
    lines.extend(grades.notices.iter().take(LISTED).map(|notice| format!("Note: {notice}")));
    if grades.notices.len() > LISTED {
        lines.push(format!("The report has {} more notes.", grades.notices.len() - LISTED));
    }
    lines
}
