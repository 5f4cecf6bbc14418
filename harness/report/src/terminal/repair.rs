//! Prints a repair: its hint, and its edits for those who may see them.

use viva_model::result::{RepairResult, SubmissionResult};

use super::writer::{
    BAD, BOLD, GOOD, INDENT, QUOTED, TextWriter, clipped, folded, paint, printable,
};
use crate::repair::{heading, mistakes};

pub const LABEL: &str = "Repair:  ";

/// What the search adds to a report that was printed before it: the hint and any edits, or else the
/// patterns and guesses that were held back.
pub fn after_search(result: &SubmissionResult) -> String {
    let mut out = TextWriter::default();
    for check in &result.checks {
        if let Some(hint) = &check.repair_hint {
            super::write_place(&mut out, &check.verdict);
            out.labelled(INDENT, LABEL, BOLD, hint);
        }
        if let Some(pattern) = &check.verdict.pattern {
            out.labelled(INDENT, &format!("Pattern for {}:", check.verdict.id), BOLD, pattern);
        }
        for idea in check.verdict.clone().take_possibilities() {
            out.labelled(INDENT, &format!("Hint for {}:", check.verdict.id), BOLD, &idea);
        }
    }
    result.repair.iter().for_each(|repair| write_edits(&mut out, repair));
    out.finish()
}

/// The edits as a diff, and what they would earn.
pub fn edits(repair: &RepairResult) -> String {
    let mut out = TextWriter::default();
    write_edits(&mut out, repair);
    out.finish()
}

pub(super) fn write_edits(out: &mut TextWriter, repair: &RepairResult) {
    out.gap();
    out.paragraph("", BOLD, &heading(repair));
    out.paragraph(INDENT, super::PLAIN, &mistakes(repair));
    for edit in &repair.edits {
        out.paragraph(INDENT, BOLD, &format!("{}:{}", edit.file, edit.line));
        let after = edit.after.lines().map(|line| ('+', GOOD, line));
        for (sign, style, line) in [('-', BAD, edit.before.as_str())].into_iter().chain(after) {
            for piece in folded(&clipped(&printable(line.trim_end()), 3 * QUOTED), QUOTED) {
                out.line(&format!("{INDENT}{}", paint(style, &format!("{sign} {piece}"))));
            }
        }
    }
    out.gap();
}
