//! Two texts, compared from their first difference on, with invisible characters shown.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::page::{BAD, DIM, GOOD, INDENT, Page, WIDTH, more, paint, printable, split_at_column};

/// Equal lines that are shown next to a difference.
const CONTEXT: usize = 2;
/// The lines that are compared, from the first difference on.
const COMPARED: usize = 200;
/// The most lines that are shown of one side of a difference, and the most differences.
const SHOWN: usize = 4;
/// The columns that are left beside a label.
const COLUMNS: usize = WIDTH - 13;

#[derive(Clone, Copy)]
enum Side {
    Both,
    Expected,
    Yours,
}

pub fn write(page: &mut Page, expected: &str, actual: &str) {
    let [old, new] = [expected, actual].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let start = same.saturating_sub(CONTEXT);
    if start > 0 {
        remark(page, &format!("the same up to line {start}"));
    }
    write_lines(page, Side::Both, &old[start..same]);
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
            DiffTag::Equal => write_lines(page, Side::Both, old),
            DiffTag::Replace if index == 0 => write_first_difference(page, old, new),
            _ => {
                write_lines(page, Side::Expected, old);
                write_lines(page, Side::Yours, new);
            }
        }
    }
    if actual.is_empty() {
        remark(page, "yours has nothing here");
    } else if changes.len() > 2 * SHOWN || !cut.is_empty() {
        remark(page, "the rest is not shown");
    }
}

/// However long the line, the place where it first differs is in view, and marked.
fn write_first_difference(page: &mut Page, old: &[&str], new: &[&str]) {
    let ends_differ = old[0].ends_with('\n') != new[0].ends_with('\n');
    let [expected, yours] = [old[0], new[0]].map(|line| spelled_out(line, ends_differ));
    let alike = yours.chars().zip(expected.chars()).take_while(|(a, b)| a == b);
    let at: usize = alike.map(|(c, _)| c.len_utf8()).sum();
    let (row, column) = place(&yours, at);
    write_line(page, Side::Expected, &expected, place(&expected, at).0, None);
    write_lines(page, Side::Expected, &old[1..]);
    write_line(page, Side::Yours, &yours, row, Some(column));
    write_lines(page, Side::Yours, &new[1..]);
}

fn write_lines(page: &mut Page, side: Side, lines: &[&str]) {
    let shown = if matches!(side, Side::Both) { CONTEXT } else { SHOWN };
    for line in lines.iter().take(shown) {
        write_line(page, side, &spelled_out(line, false), 0, None);
    }
    if lines.len() > shown {
        remark(page, &more(lines.len() - shown, "line"));
    }
}

/// Folds a line and shows the rows around one of them, in which a column may be marked.
fn write_line(page: &mut Page, side: Side, line: &str, focus: usize, mark: Option<usize>) {
    let (label, style) = match side {
        Side::Both => ("", DIM),
        Side::Expected => ("expected", GOOD),
        Side::Yours => ("yours", BAD),
    };
    let mut rows = rows(line);
    rows.resize(rows.len().max(focus + 1), "");
    let shown = focus.saturating_sub(SHOWN)..rows.len().min(focus + SHOWN);
    if shown.start > 0 {
        remark(page, "the line starts the same");
    }
    for index in shown.clone() {
        let label = if index == shown.start { label } else { "…" };
        page.line(&format!("{INDENT}{} {}", paint(style, &format!("{label:>8} │")), rows[index]));
        if let Some(column) = mark.filter(|_| index == focus) {
            page.line(&format!("{INDENT}{:11}{:column$}{}", "", "", paint(BAD.bold(), "^")));
        }
    }
    if shown.end < rows.len() {
        remark(page, "the line goes on");
    }
}

/// Folded between words where it can be, since half of a number looks like another number.
fn rows(mut line: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    while let (fits, over) = split_at_column(line, COLUMNS)
        && !over.is_empty()
    {
        let (row, rest) = line.split_at(fits.rfind(' ').map_or(fits.len(), |blank| blank + 1));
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

fn remark(page: &mut Page, text: &str) {
    page.line(&format!("{INDENT}{}", paint(DIM, &format!("{:8} ┊ {text}", ""))));
}

/// A line in which a blank at the end is `·`, a tab is `→`, and the line break may be `⏎`.
fn spelled_out(line: &str, with_break: bool) -> String {
    let text = line.strip_suffix('\n').unwrap_or(line);
    let inked = text.trim_end_matches(' ');
    let mut shown = String::new();
    for c in inked.chars() {
        match c {
            '\t' => shown.push('→'),
            ' ' => shown.push(c),
            c if c.is_whitespace() || c.width() == Some(0) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    let line_break = if with_break && line.ends_with('\n') { "⏎" } else { "" };
    printable(&shown) + &"·".repeat(text.len() - inked.len()) + line_break
}
