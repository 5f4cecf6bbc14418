//! One result, for a student at a terminal.
//!
//! The text contains colour codes, which `anstream` removes where they are not wanted. Colour is
//! never the only way in which something is shown.

mod dialogue;
mod diff;
mod exhibits;
pub mod repair;
pub mod replay;
mod search_tree;
#[cfg(test)]
mod tests;
mod writer;

use anstyle::Style;
use viva_model::result::{
    CheckResult, Exhibit, Points, Status, SubmissionResult, Verdict, WITHHELD,
};
use writer::{BAD, BOLD, DIM, GOOD, INDENT, PLAIN, TextWriter, WARNING, paint};

const ONLY_A_CHECK: &str = "This was only a check: it did not hand anything in.\n";
/// The maximum number of file names in the footer.
const MAX_FILES: usize = 12;

/// The whole report of `viva check`.
pub fn render(result: &SubmissionResult) -> String {
    body(result) + &footer(result) + ONLY_A_CHECK
}

/// The whole report, with the commands that replay each failure. `operands` follow the
/// command's name in them.
pub fn with_commands(result: &SubmissionResult, operands: &str) -> String {
    checks_and_total(result, Some(operands)) + &footer(result) + ONLY_A_CHECK
}

/// A result that a host gave for work that was handed in.
pub fn handed_in(result: &SubmissionResult) -> String {
    checks_and_total(result, None) + &footer(result)
}

/// The checks, the notes and the points.
pub fn body(result: &SubmissionResult) -> String {
    checks_and_total(result, None)
}

fn checks_and_total(result: &SubmissionResult, operands: Option<&str>) -> String {
    let mut out = TextWriter::default();
    let id_width = result.checks.iter().map(|check| check.verdict.id.len()).max().unwrap_or(0);
    for check in &result.checks {
        write_check(&mut out, check, id_width, operands);
    }
    result.repair.iter().for_each(|repair| repair::write_edits(&mut out, repair));
    out.gap();
    for note in &result.notes {
        out.labelled("", "Note:", WARNING, note);
    }
    out.gap();
    out.line(&paint(BOLD, &total(result)));
    out.finish()
}

/// One check, with all its evidence.
pub fn check(check: &CheckResult) -> String {
    let mut out = TextWriter::default();
    write_check(&mut out, check, 0, None);
    out.finish()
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
    let mut out = TextWriter::default();
    let mut files: Vec<_> = result.files.iter().map(|file| file.path.clone()).collect();
    if files.len() > MAX_FILES {
        let more = files.split_off(MAX_FILES).len();
        files.push(format!("and {more} more"));
    }
    out.labelled(
        "",
        "Graded:",
        PLAIN,
        &if files.is_empty() { "no file".to_owned() } else { files.join(", ") },
    );
    for (label, status, withheld, waits) in [
        ("Hidden:", Status::Review, true, "checked after you hand in"),
        ("Pending:", Status::Review, false, "waiting for a person"),
        ("Pending:", Status::Error, false, "waiting to be graded again"),
    ] {
        let pending = result.checks.iter().filter(|check| {
            check.verdict.status == status && is_withheld(&check.verdict) == withheld
        });
        let (ids, worth): (Vec<_>, Vec<_>) =
            pending.map(|check| (check.verdict.id.as_str(), check.max_score)).unzip();
        if !ids.is_empty() {
            let worth = points(worth.into_iter().sum());
            out.labelled("", label, PLAIN, &format!("{worth} ({}), {waits}", ids.join(", ")));
        }
    }
    out.finish()
}

fn points(points: Points) -> String {
    format!("{points} point{}", if points == Points::new(1.0) { "" } else { "s" })
}

fn write_check(out: &mut TextWriter, check: &CheckResult, id_width: usize, operands: Option<&str>) {
    let verdict = &check.verdict;
    let score = match check.score {
        Some(score) if check.bonus.is_some() => score.signed(),
        _ if check.max_score == Points::ZERO => String::new(),
        Some(score) => format!("{score}/{}", check.max_score),
        None => format!("?/{}", check.max_score),
    };
    let status = if is_withheld(verdict) { "hidden" } else { verdict.status.name() };
    let head = format!("{status:7} {:id_width$} {score:>5} ", verdict.id);
    let style = style(verdict.status);
    match verdict.status {
        Status::Review if is_withheld(verdict) => out.labelled("", &head, DIM, &verdict.message),
        Status::Passed | Status::Waived | Status::Blocked => {
            out.labelled("", &head, style, &verdict.message);
            write_notes(out, check);
        }
        Status::Failed | Status::Review | Status::Error => {
            out.gap();
            let cause = verdict.cause.as_deref().unwrap_or_default();
            out.labelled("", &head, style.bold(), cause);
            write_explanation(out, check);
            if let Some(operands) = operands {
                write_commands(out, verdict, operands);
            }
            out.gap();
        }
    }
}

fn is_withheld(verdict: &Verdict) -> bool {
    verdict.status == Status::Review && verdict.cause.as_deref() == Some(WITHHELD)
}

/// Prints the commands that replay a failure. They are never wrapped, so that they can be copied.
fn write_commands(out: &mut TextWriter, verdict: &Verdict, operands: &str) {
    let secret = verdict.failed_secrets.first().map(i64::to_string);
    let Some(case) = verdict.case.clone().or(secret) else { return };
    let is_plain = case.chars().all(|c| c.is_alphanumeric() || ":=,._-".contains(c));
    let case = if is_plain { case } else { format!("'{}'", case.replace('\'', r"'\''")) };
    // A case of a check that shows no dialogue and no screen calls functions, so nobody can type.
    let is_dialogue = |exhibit: &Exhibit| matches!(exhibit, Exhibit::Dialogue { .. });
    let is_playable = !case.contains(':')
        || verdict.exhibits.iter().any(is_dialogue)
        || verdict.cause.as_deref() == Some("wrong-screen");
    let by_hand = is_playable.then_some(("By hand: ", "play"));
    for (label, command) in [("Replay:  ", "check")].into_iter().chain(by_hand) {
        let command = writer::printable(&format!("viva {command}{operands} --case {case}"));
        out.line(&format!("{INDENT}{} {command}", paint(BOLD, label)));
    }
}

fn style(status: Status) -> Style {
    match status {
        Status::Passed | Status::Waived => GOOD,
        Status::Failed => BAD,
        Status::Blocked => DIM,
        Status::Review | Status::Error => WARNING,
    }
}

/// The advice comes last, since the end of the output is what stays on the screen.
fn write_explanation(out: &mut TextWriter, check: &CheckResult) {
    let verdict = &check.verdict;
    write_place(out, verdict);
    out.paragraph(INDENT, PLAIN, &verdict.message);
    if verdict.status == Status::Error {
        out.paragraph(
            INDENT,
            PLAIN,
            "The submission did not cause this error, and loses no points for it.",
        );
    }
    for exhibit in &verdict.exhibits {
        out.gap();
        exhibits::write(out, exhibit);
        out.gap();
    }
    let rule = (!check.rule.is_empty() && verdict.status != Status::Error)
        .then(|| format!("\"{}\"", check.rule));
    for (label, text) in [
        ("Expected:", &verdict.expected),
        ("Handout: ", &rule),
        ("Pattern: ", &verdict.pattern),
        ("Hint:    ", &verdict.hint),
        (repair::LABEL, &check.repair_hint),
    ] {
        if let Some(text) = text {
            out.labelled(INDENT, label, BOLD, text);
        }
    }
    write_notes(out, check);
}

fn write_place(out: &mut TextWriter, verdict: &Verdict) {
    let Some(place) = &verdict.place else { return };
    out.paragraph(INDENT, BOLD, &format!("{}:{}", place.file, place.line));
    if !place.code.trim().is_empty() {
        out.quoted(&writer::clipped(&writer::printable(place.code.trim()), 3 * writer::QUOTED));
    }
}

fn write_notes(out: &mut TextWriter, check: &CheckResult) {
    for item in &check.items {
        out.labelled(INDENT, &format!("{}:", item.points.signed()), BOLD, &item.text);
    }
    for note in check.verdict.notes.iter().chain(&check.refund_note()) {
        out.labelled(INDENT, "Note:", WARNING, note);
    }
}
