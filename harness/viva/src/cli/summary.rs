//! Prints the summary that ends `grade`, `merge`, `rescore` and `review`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use viva_app::grade::Graded;
use viva_app::{Action, Counts, Published, describe_changes};
use viva_course::Grades;
use viva_report::bugs::Bug;
use viva_report::figures::{ScoreStatistics, counted};

use super::{ERROR, console};

/// The maximum number of ids or notices in one list. The report has them all.
const MAX_LISTED: usize = 10;
const MAX_BUGS: usize = 8;

/// Prints what was graded, and returns the exit status.
pub fn print_graded(Graded { counts, published }: &Graded, out: &Path) -> ExitCode {
    let mut lines = vec![counts_line(counts)];
    if counts.searched > 0 {
        let (found, searched) = (counts.repaired, counted(counts.searched, "failing submission"));
        lines.push(format!("Searched {searched}, and found a repair for {found}."));
    }
    lines.extend(class_lines(&published.grades, out));
    lines.extend(bug_lines(&published.bugs));
    lines.extend(ungraded_lines(counts));
    lines.push(format!("\nGrades: {}", out.join("grades.csv").display()));
    lines.push(format!("Report: {}", out.join("report.html").display()));
    console::print_lines(&lines);
    if counts.ungraded.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(ERROR) }
}

/// Prints whose grades changed.
pub fn print_changes(published: &Published, out: &Path) {
    let unknown = "The record of the previous grades, .viva/shown.json, was damaged or missing, so \
                   viva cannot say whose grade changed. It has written a new record.";
    let mut lines = vec![published.moves.as_deref().map_or(unknown.to_owned(), describe_changes)];
    lines.extend(class_lines(&published.grades, out));
    console::print_lines(&lines);
}

/// Such as "60 submissions: 2 graded, 58 unchanged."
fn counts_line(counts: &Counts) -> String {
    let word = |action| match action {
        Action::Graded => "graded",
        Action::Rescored => "rescored",
        Action::Unchanged => "unchanged",
    };
    let mut all: Vec<_> = counts.actions.iter().map(|(&action, &n)| (n, word(action))).collect();
    all.push((counts.ungraded.values().map(BTreeSet::len).sum(), "left out"));
    all.retain(|&(count, _)| count > 0);
    let total = counted(all.iter().map(|(count, _)| count).sum(), "submission");
    let parts: Vec<_> = all.iter().map(|(count, word)| format!("{count} {word}")).collect();
    if parts.is_empty() { format!("{total}.") } else { format!("{total}: {}.", parts.join(", ")) }
}

/// The commonest bugs that several students have.
fn bug_lines(bugs: &[Bug]) -> Vec<String> {
    let mut lines = Vec::new();
    for bug in bugs.iter().filter(|bug| bug.students.len() > 1).take(MAX_BUGS) {
        let count = bug.students.len();
        lines.extend(lines.is_empty().then(|| "\nThe commonest bugs:".to_owned()));
        lines.push(format!("  {count} students {}.", bug.heading.for_count(count)));
        let usual = bug.mistakes.first().filter(|(_, some)| (2..count).contains(some));
        lines.extend(usual.map(|(mistake, some)| format!("    {some} of them have {mistake}.")));
    }
    lines
}

pub fn ungraded_lines(counts: &Counts) -> Vec<String> {
    let mut lines = Vec::new();
    for (reason, ids) in &counts.ungraded {
        let mut named: Vec<_> = ids.iter().take(MAX_LISTED).cloned().collect();
        if ids.len() > MAX_LISTED {
            named.push(format!("and {} more", ids.len() - MAX_LISTED));
        }
        lines.push(format!("\nLeft out, with no grade: {}\n  {reason}", named.join(", ")));
    }
    if !lines.is_empty() {
        lines.push("Fix that and run `viva grade` again. It will grade only these.".to_owned());
    }
    lines
}

/// The class's scores, the number of students who wait for a person, and the notices.
fn class_lines(grades: &Grades, out: &Path) -> Vec<String> {
    let figures = ScoreStatistics::of(grades);
    let mut lines = Vec::new();
    if let (Some(mean), Some(median)) = (figures.mean(), figures.median()) {
        let (max, full) = (figures.max_score, figures.full_marks());
        lines.push(format!("Mean {mean} and median {median} of {max}; {full} with full marks."));
    }
    if figures.in_review > 0 {
        let (count, out) = (counted(figures.in_review, "student"), out.display());
        lines.push(format!("Waiting for a person: {count}. Run `viva review {out}`."));
    }
    lines.extend(notice_lines(&grades.notices));
    lines
}

pub fn notice_lines(notices: &[String]) -> Vec<String> {
    let mut lines: Vec<_> =
        notices.iter().take(MAX_LISTED).map(|notice| format!("Note: {notice}")).collect();
    if notices.len() > MAX_LISTED {
        lines.push(format!("The report has {} more notes.", notices.len() - MAX_LISTED));
    }
    lines
}
