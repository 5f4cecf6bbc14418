//! Each kind of evidence, drawn for a terminal.

use unicode_width::UnicodeWidthStr;
use viva_model::result::Exhibit;

use super::writer::{
    BAD, BOLD, DIM, INDENT, PLAIN, QUOTED, TextWriter, WIDTH, clipped, more, paint, printable,
    split_at_column,
};
use super::{dialogue, diff, search_tree};

/// Only this many lines at the start of a text are shown, because a compiler's first error is the
/// one to fix.
const MAX_LINES: usize = 30;

pub fn write(out: &mut TextWriter, exhibit: &Exhibit) {
    match exhibit {
        Exhibit::Dialogue { caption, transcript } => {
            let typed = transcript.typed().next().is_some();
            write_caption(out, caption, if typed { " (I typed what is in «»)" } else { "" });
            dialogue::write(out, transcript);
        }
        Exhibit::Text { caption, text } => {
            write_caption(out, caption, "");
            write_text(out, text);
        }
        Exhibit::Diff { caption, expected, actual } => {
            write_caption(out, caption, "");
            diff::write(out, expected, actual);
        }
        Exhibit::Ruler { row, width } => write_ruler(out, &printable(row), *width),
        Exhibit::SearchTree { nodes } => search_tree::write(out, nodes),
        Exhibit::Table { caption, header, rows, marked } => {
            write_caption(out, caption, "");
            write_table(out, header, rows, marked);
        }
    }
}

fn write_caption(out: &mut TextWriter, caption: &str, legend: &str) {
    if !caption.is_empty() {
        out.paragraph(INDENT, PLAIN, &format!("{}{legend}:", caption.trim_end_matches([':', '.'])));
    }
}

fn write_text(out: &mut TextWriter, text: &str) {
    let mut lines = text.trim_end().lines();
    for line in lines.by_ref().take(MAX_LINES) {
        out.quoted(&clipped(&printable(line), 20 * QUOTED));
    }
    match lines.count() {
        0 => {}
        left => out.remark(&more(left, "line")),
    }
}

/// Prints a row under a ruler. It is not indented, so that a ruler of 80 columns fits the terminal.
/// Of a longer ruler, only the end is shown.
fn write_ruler(out: &mut TextWriter, row: &str, width: usize) {
    let first = width.saturating_sub(WIDTH);
    let mut ruler = String::new();
    for column in first + 1..=width {
        ruler.push(if column % 5 == 0 { '+' } else { '-' });
        let label = column.to_string();
        if (column % 10 == 0 && column + 3 < width || column == width) && label.len() <= ruler.len()
        {
            ruler.replace_range(ruler.len() - label.len().., &label);
        }
    }
    let (fits, over) = split_at_column(row, width);
    out.line(&paint(DIM, &ruler));
    out.line(split_at_column(fits, first).1);
    if !over.is_empty() {
        let remark = format!(" ← past column {width}");
        out.line(&(paint(BAD, &clipped(over, WIDTH - remark.width())) + &paint(BOLD, &remark)));
    }
}

fn write_table(out: &mut TextWriter, header: &[String], rows: &[Vec<String>], marked: &[usize]) {
    let cells = |row: &[String]| -> Vec<String> {
        row.iter().map(|cell| clipped(&printable(cell), QUOTED)).collect()
    };
    let table: Vec<_> =
        std::iter::once(cells(header)).chain(rows.iter().map(|r| cells(r))).collect();
    let widest =
        |column| table.iter().filter_map(|row| row.get(column)).map(|c: &String| c.width()).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    for (index, row) in table.iter().enumerate() {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        let line = padded.collect::<Vec<_>>().join("  ");
        let (mark, style) = match index.checked_sub(1) {
            None => (' ', BOLD),
            Some(row) if marked.contains(&row) => ('>', BAD),
            Some(_) => (' ', PLAIN),
        };
        out.line(&format!("{INDENT}{}", paint(style, format!("{mark} {line}").trim_end())));
    }
}
