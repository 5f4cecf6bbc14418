//! Builds text for a terminal of 80 columns, and makes sure that a student's text cannot act as an
//! escape code.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use viva_model::dialogue::text::{expand_tabs, visible};

pub const WIDTH: usize = 80;
pub const INDENT: &str = "  ";
/// The columns that are left beside the bar of a quotation.
pub const QUOTED: usize = WIDTH - 4;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const TYPED: Style = AnsiColor::Cyan.on_default().bold();

#[derive(Default)]
pub struct TextWriter {
    text: String,
    gap_wanted: bool,
}

impl TextWriter {
    /// Adds a line unchanged. Any untrusted text in it must have gone through [`printable`] or
    /// [`paint`].
    pub fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.gap_wanted) && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// Puts one empty line before the next line, if there is one.
    pub fn gap(&mut self) {
        self.gap_wanted = true;
    }

    pub fn paragraph(&mut self, indent: &str, style: Style, text: &str) {
        for line in wrapped(text, WIDTH - indent.len()) {
            self.line(&format!("{indent}{}", paint(style, &line)));
        }
    }

    /// Adds a label and a paragraph whose lines are aligned to the right of the label.
    pub fn labelled(&mut self, indent: &str, label: &str, style: Style, text: &str) {
        let margin = (indent.len() + label.width() + 1).min(WIDTH / 2);
        let lines = wrapped(text, WIDTH - margin);
        let first = lines.first().map_or("", String::as_str);
        let label = if first.is_empty() { label.trim_end() } else { label };
        self.line(&format!("{indent}{} {first}", paint(style, label)));
        for line in lines.iter().skip(1) {
            self.line(&format!("{:margin$}{line}", ""));
        }
    }

    /// Quotes a [`printable`] line of a program or its output. A bar in front of it shows that it
    /// is not viva's own text.
    pub fn quoted(&mut self, line: &str) {
        for piece in folded(line, QUOTED) {
            self.quoted_row(piece);
        }
    }

    pub fn quoted_row(&mut self, line: &str) {
        self.line(&format!("{INDENT}{} {line}", paint(DIM, "│")));
    }

    /// Adds a remark by viva inside a quotation, such as how many lines were left out.
    pub fn remark(&mut self, remark: &str) {
        self.line(&format!("{INDENT}{}", paint(DIM, &format!("┊ {remark}"))));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// Escapes control characters and line breaks, and expands tabs to spaces.
pub fn printable(text: &str) -> String {
    expand_tabs(&visible(text).replace('\n', "\\n"))
}

/// Splits a text after the last character that fits in `columns`.
pub fn split_at_column(text: &str, columns: usize) -> (&str, &str) {
    let mut used = 0;
    let overflows = |&(_, c): &(usize, char)| {
        used += c.width().unwrap_or(0);
        used > columns
    };
    text.split_at(text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at))
}

/// Splits a line into pieces that are at most `columns` wide. `columns` must be at least 2.
pub fn folded(mut line: &str, columns: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let (piece, rest) = split_at_column(line, columns);
        pieces.push(piece);
        if rest.is_empty() {
            return pieces;
        }
        line = rest;
    }
}

/// Shortens a line to `columns` by leaving out its middle.
pub fn clipped(line: &str, columns: usize) -> String {
    let width = line.width();
    if width <= columns {
        return line.to_owned();
    }
    let kept = columns.saturating_sub(3) / 2;
    let (start, end) = (split_at_column(line, kept).0, split_at_column(line, width - kept + 1).1);
    // Half of a number would look like another number.
    let start = start.rsplit_once(' ').map_or(start, |(whole, _)| whole);
    let end = end.split_once(' ').map_or(end, |(_, whole)| whole);
    format!("{start} … {end}")
}

pub fn more(count: usize, noun: &str) -> String {
    format!("{count} more {noun}{}", if count == 1 { "" } else { "s" })
}

/// Wraps a text at its spaces. A word that is too long, such as a path, is not split.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines().map(printable) {
        let (mut line, mut width) = (String::new(), 0);
        for word in paragraph.split_inclusive(' ') {
            if width > 0 && width + word.trim_end().width() > columns {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
                width = 0;
            }
            line += word;
            width += word.width();
        }
        lines.push(line);
    }
    lines
}
