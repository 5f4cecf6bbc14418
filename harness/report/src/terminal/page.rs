//! Lines that fit a terminal of 80 columns, in which no text can act as an escape code.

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
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
pub const TYPED: Style = AnsiColor::Cyan.on_default().bold();

#[derive(Default)]
pub struct Page {
    text: String,
    gap_wanted: bool,
}

impl Page {
    /// Adds a line as it is. Any outside text in it has been through [`printable`] or [`paint`].
    pub fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.gap_wanted) && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// One empty line before whatever comes next.
    pub fn gap(&mut self) {
        self.gap_wanted = true;
    }

    pub fn paragraph(&mut self, indent: &str, style: Style, text: &str) {
        for line in wrapped(text, WIDTH - indent.len()) {
            self.line(&format!("{indent}{}", paint(style, &line)));
        }
    }

    /// A paragraph that hangs from a label.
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

    /// A [`printable`] line of a program or its output, behind a bar so that it cannot pass for ours.
    pub fn quoted(&mut self, line: &str) {
        for piece in folded(line, QUOTED) {
            self.behind_bar(piece);
        }
    }

    pub fn behind_bar(&mut self, line: &str) {
        self.line(&format!("{INDENT}{} {line}", paint(DIM, "│")));
    }

    /// Our own remark within a quotation, such as what was left out.
    pub fn aside(&mut self, remark: &str) {
        self.line(&format!("{INDENT}{}", paint(DIM, &format!("┊ {remark}"))));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// One line of harmless text, with its tabs as the blanks that a terminal would show.
pub fn printable(text: &str) -> String {
    expand_tabs(&visible(text).replace('\n', "\\n"))
}

/// Splits a text after as many characters as fit in some columns.
pub fn split_at_column(text: &str, columns: usize) -> (&str, &str) {
    let mut used = 0;
    let overflows = |&(_, c): &(usize, char)| {
        used += c.width().unwrap_or(0);
        used > columns
    };
    text.split_at(text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at))
}

/// A line in pieces of at most `columns`, which is 2 or more.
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

/// A line cut to some columns by leaving out its middle.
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

/// Breaks a text at its blanks. A word that is too long, such as a path, stays whole.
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
