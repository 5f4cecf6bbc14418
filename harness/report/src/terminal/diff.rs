//! Two texts, compared from their first difference on, with invisible characters shown.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::writer::{
    BAD, DIM, GOOD, INDENT, TextWriter, WIDTH, more, paint, printable, split_at_column,
};

/// Equal lines that are shown next to a difference.
const CONTEXT: usize = 2;
/// The lines that are compared, from the first difference on.
const COMPARED: usize = 200;
/// The maximum number of differences that are shown, and of lines on each side of a difference.
const SHOWN: usize = 4;
/// The columns that are left beside a label.
const COLUMNS: usize = WIDTH - 13;

#[derive(Clone, Copy)]
enum Side {
    Both,
    Expected,
    Yours,
}

pub fn write(out: &mut TextWriter, expected: &str, actual: &str) {
    let [old, new] = [expected, actual].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let start = same.saturating_sub(CONTEXT);
    if start > 0 {
        remark(out, &format!("the same up to line {start}"));
    }
    write_lines(out, Side::Both, &old[start..same]);
    let [old, new] = [&old[same..], &new[same..]];
    let [old, new, cut] = [
        &old[..old.len().min(COMPARED)],
        &new[..new.len().min(COMPARED)],
        old.get(COMPARED..).or(new.get(COMPARED..)).unwrap_or_default(),
    ];
    let changes = capture_diff_slices(Algorithm::Myers, old, new);
    for (index, change) in changes.iter().take(2 * SHOWN).enumerate() {
        let (tag, old, new) = (change.tag(), &old[change.old_range()], &new[change.new_range()]);
        match tag {
            DiffTag::Equal => write_lines(out, Side::Both, old),
            DiffTag::Replace if index == 0 => write_first_difference(out, old, new),
            _ => {
                write_lines(out, Side::Expected, old);
                write_lines(out, Side::Yours, new);
            }
        }
    }
    if actual.is_empty() {
        remark(out, "yours has nothing here");
    } else if changes.len() > 2 * SHOWN || !cut.is_empty() {
        remark(out, "the rest is not shown");
    }
}

/// Prints the first difference. The place where the lines differ is always shown and marked,
/// however long they are.
fn write_first_difference(out: &mut TextWriter, old: &[&str], new: &[&str]) {
    let ends_differ = old[0].ends_with('\n') != new[0].ends_with('\n');
    let [expected, yours] = [old[0], new[0]].map(|line| with_visible_whitespace(line, ends_differ));
    let alike = yours.chars().zip(expected.chars()).take_while(|(a, b)| a == b);
    let at: usize = alike.map(|(c, _)| c.len_utf8()).sum();
    let (row, column) = place(&yours, at);
    write_line(out, Side::Expected, &expected, place(&expected, at).0, None);
    write_lines(out, Side::Expected, &old[1..]);
    write_line(out, Side::Yours, &yours, row, Some(column));
    write_lines(out, Side::Yours, &new[1..]);
}

fn write_lines(out: &mut TextWriter, side: Side, lines: &[&str]) {
    let shown = if matches!(side, Side::Both) { CONTEXT } else { SHOWN };
    for line in lines.iter().take(shown) {
        write_line(out, side, &with_visible_whitespace(line, false), 0, None);
    }
    if lines.len() > shown {
        remark(out, &more(lines.len() - shown, "line"));
    }
}

/// Wraps a line and prints the rows around the row `focus`. `mark` is a column to point at.
fn write_line(out: &mut TextWriter, side: Side, line: &str, focus: usize, mark: Option<usize>) {
    let (label, style) = match side {
        Side::Both => ("", DIM),
        Side::Expected => ("expected", GOOD),
        Side::Yours => ("yours", BAD),
    };
    let mut rows = rows(line);
    rows.resize(rows.len().max(focus + 1), "");
    let shown = focus.saturating_sub(SHOWN)..rows.len().min(focus + SHOWN);
    if shown.start > 0 {
        remark(out, "the start of the line is the same");
    }
    for index in shown.clone() {
        let label = if index == shown.start { label } else { "…" };
        out.line(&format!("{INDENT}{} {}", paint(style, &format!("{label:>8} │")), rows[index]));
        if let Some(column) = mark.filter(|_| index == focus) {
            out.line(&format!("{INDENT}{:11}{:column$}{}", "", "", paint(BAD.bold(), "^")));
        }
    }
    if shown.end < rows.len() {
        remark(out, "the line continues");
    }
}

/// Wraps a line, between words if possible, because half of a number looks like another number.
fn rows(mut line: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    while let (fits, over) = split_at_column(line, COLUMNS)
        && !over.is_empty()
    {
        let (row, rest) = line.split_at(fits.rfind(' ').map_or(fits.len(), |space| space + 1));
        rows.push(row);
        line = rest;
    }
    rows.push(line);
    rows
}

/// The row and the column in which a byte of a line is shown.
fn place(line: &str, mut at: usize) -> (usize, usize) {
    let rows = rows(line);
    let mut row = 0;
    while row + 1 < rows.len() && at >= rows[row].len() {
        at -= rows[row].len();
        row += 1;
    }
    match rows[row][..at].width() {
        COLUMNS => (row + 1, 0),
        column => (row, column),
    }
}

fn remark(out: &mut TextWriter, text: &str) {
    out.line(&format!("{INDENT}{}", paint(DIM, &format!("{:8} ┊ {text}", ""))));
}

/// Shows a space at the end of a line as `·` and a tab as `→`. If `with_break` is set, it also
/// shows the line break as `⏎`.
fn with_visible_whitespace(line: &str, with_break: bool) -> String {
    let text = line.strip_suffix('\n').unwrap_or(line);
    let trimmed = text.trim_end_matches(' ');
    let mut shown = String::new();
    for c in trimmed.chars() {
        match c {
            '\t' => shown.push('→'),
            ' ' => shown.push(c),
            c if c.is_whitespace() || c.width() == Some(0) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    let line_break = if with_break && line.ends_with('\n') { "⏎" } else { "" };
    printable(&shown) + &"·".repeat(text.len() - trimmed.len()) + line_break
}
