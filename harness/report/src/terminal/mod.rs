//! One result, for a student at a terminal.
//!
//! The text holds colour codes, which `anstream` strips where they are unwanted. Nothing is
//! told by colour alone.

mod dialogue;
mod diff;
mod exhibits;
mod page;
pub mod replay;
mod search_tree;
#[cfg(test)]
mod tests;

use anstyle::Style;
use page::{BAD, BOLD, DIM, DOUBT, GOOD, INDENT, PLAIN, Page, paint};
use viva_model::result::{CheckResult, Points, Status, SubmissionResult, Verdict, WITHHELD};

/// The most file names that the footer lists.
const MOST_FILES: usize = 12;

/// The whole report of `viva check`.
pub fn render(result: &SubmissionResult) -> String {
    body(result) + &footer(result)
}

/// The whole report, with the commands that replay each failure. `operands` follow the
/// command's name in them.
pub fn with_commands(result: &SubmissionResult, operands: &str) -> String {
    checks_and_total(result, Some(operands)) + &footer(result)
}

/// The checks, the notes and the points.
pub fn body(result: &SubmissionResult) -> String {
    checks_and_total(result, None)
}

fn checks_and_total(result: &SubmissionResult, operands: Option<&str>) -> String {
    let mut page = Page::default();
    let id_width = result.checks.iter().map(|check| check.verdict.id.len()).max().unwrap_or(0);
    for check in &result.checks {
        write_check(&mut page, check, id_width, operands);
    }
    page.gap();
    for note in &result.notes {
        page.labelled("", "Note:", DOUBT, note);
    }
    page.gap();
    page.line(&paint(BOLD, &total(result)));
    page.finish()
}

/// One check, with all its evidence.
pub fn check(check: &CheckResult) -> String {
    let mut page = Page::default();
    write_check(&mut page, check, 0, None);
    page.finish()
}

/// The points, in one line.
pub fn total(result: &SubmissionResult) -> String {
    let (name, most) = (&result.assignment, points(result.max_score));
    match result.score {
        Some(score) => format!("{name}: {score} of {most}"),
        None => format!(
            "{name}: {} of {most} so far, and {} pending",
            result.points_so_far(),
            result.points_pending()
        ),
    }
}

fn footer(result: &SubmissionResult) -> String {
    let mut page = Page::default();
    let mut files: Vec<_> = result.files.iter().map(|file| file.path.clone()).collect();
    if files.len() > MOST_FILES {
        let more = files.split_off(MOST_FILES).len();
        files.push(format!("and {more} more"));
    }
    page.labelled(
        "",
        "Graded:",
        PLAIN,
        &if files.is_empty() { "no file".to_owned() } else { files.join(", ") },
    );
    for (label, status, withheld, waits) in [
        ("Hidden:", Status::Review, true, "checked after you hand in"),
        ("Pending:", Status::Review, false, "waiting for a person"),
        ("Pending:", Status::Error, false, "waiting for a run that works"),
    ] {
        let pending = result.checks.iter().filter(|check| {
            check.verdict.status == status && is_withheld(&check.verdict) == withheld
        });
        let (ids, worth): (Vec<_>, Vec<_>) =
            pending.map(|check| (check.verdict.id.as_str(), check.max_score)).unzip();
        if !ids.is_empty() {
            let worth = points(worth.into_iter().sum());
            page.labelled("", label, PLAIN, &format!("{worth} ({}), {waits}", ids.join(", ")));
        }
    }
    page.line("This was only a check: it did not hand anything in.");
    page.finish()
}

fn points(points: Points) -> String {
    format!("{points} point{}", if points == Points::new(1.0) { "" } else { "s" })
}

fn write_check(page: &mut Page, check: &CheckResult, id_width: usize, operands: Option<&str>) {
    let verdict = &check.verdict;
    let score = match check.score {
        _ if check.max_score == Points::ZERO => String::new(),
        Some(score) => format!("{score}/{}", check.max_score),
        None => format!("?/{}", check.max_score),
    };
    let status = if is_withheld(verdict) { "hidden" } else { verdict.status.name() };
    let head = format!("{status:7} {:id_width$} {score:>5} ", verdict.id);
    let style = style(verdict.status);
    match verdict.status {
        Status::Review if is_withheld(verdict) => page.labelled("", &head, DIM, &verdict.message),
        Status::Passed | Status::Waived | Status::Blocked => {
            page.labelled("", &head, style, &verdict.message);
            write_notes(page, verdict);
        }
        Status::Failed | Status::Review | Status::Error => {
            page.gap();
            let cause = verdict.cause.as_deref().unwrap_or_default();
            page.labelled("", &head, style.bold(), cause);
            write_explanation(page, check);
            if let Some(operands) = operands {
                write_commands(page, verdict, operands);
            }
            page.gap();
        }
    }
}

fn is_withheld(verdict: &Verdict) -> bool {
    verdict.status == Status::Review && verdict.cause.as_deref() == Some(WITHHELD)
}

/// Each on a line of its own, however long, so that it can be copied.
fn write_commands(page: &mut Page, verdict: &Verdict, operands: &str) {
    let secret = verdict.failed_secrets.first().map(i64::to_string);
    let Some(case) = verdict.case.clone().or(secret) else { return };
    for (label, command) in [("Replay:  ", "check"), ("By hand: ", "play")] {
        let command = page::printable(&format!("viva {command}{operands} --case {case}"));
        page.line(&format!("{INDENT}{} {command}", paint(BOLD, label)));
    }
}

fn style(status: Status) -> Style {
    match status {
        Status::Passed | Status::Waived => GOOD,
        Status::Failed => BAD,
        Status::Blocked => DIM,
        Status::Review | Status::Error => DOUBT,
    }
}

/// The advice comes last, since the end of the output is what stays on the screen.
fn write_explanation(page: &mut Page, check: &CheckResult) {
    let verdict = &check.verdict;
    if let Some(place) = &verdict.place {
        page.paragraph(INDENT, BOLD, &format!("{}:{}", place.file, place.line));
        if !place.code.trim().is_empty() {
            page.quoted(&page::clipped(&page::printable(place.code.trim()), 3 * page::QUOTED));
        }
    }
    page.paragraph(INDENT, PLAIN, &verdict.message);
    if verdict.status == Status::Error {
        page.paragraph(INDENT, PLAIN, "This is not a fault in the submission, and costs nothing.");
    }
    for exhibit in &verdict.exhibits {
        page.gap();
        exhibits::write(page, exhibit);
        page.gap();
    }
    let rule = (!check.rule.is_empty() && verdict.status != Status::Error)
        .then(|| format!("\"{}\"", check.rule));
    for (label, text) in
        [("Expected:", &verdict.expected), ("Handout: ", &rule), ("Hint:    ", &verdict.hint)]
    {
        if let Some(text) = text {
            page.labelled(INDENT, label, BOLD, text);
        }
    }
    write_notes(page, verdict);
}

fn write_notes(page: &mut Page, verdict: &Verdict) {
    for note in &verdict.notes {
        page.labelled(INDENT, "Note:", DOUBT, note);
    }
}
