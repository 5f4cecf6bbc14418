//! Reads CSV files and workbooks as people and spreadsheets save them. Every roster, gradebook and
//! list is read here.

mod cell;
mod extras;
mod ods;
mod sheets;
#[cfg(test)]
pub mod tests;
mod workbook;
#[cfg(test)]
mod workbook_tests;
mod xlsx;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use self::extras::without_extras;
pub use self::workbook::is_workbook;
use super::heading::{self, normalize};
use super::text::{TextFile, line_breaks, read_bytes};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is searched for in this many rows at the top of the file.
const MAX_HEADER_ROW: usize = 30;

#[derive(Clone, Debug)]
pub struct Table {
    pub path: PathBuf,
    /// The headings as they are written in the file.
    pub header: Vec<String>,
    /// The rows below the header that are not empty.
    pub rows: Vec<Row>,
    /// The name of the sheet, if the file is a workbook.
    pub sheet: Option<String>,
    headings: Vec<String>,
    separator: u8,
    /// The file's text, or for a workbook the table as CSV.
    saved: TextFile,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// Where the row starts in the text.
    start: usize,
}

impl Table {
    pub fn read(path: &Path) -> Result<Table> {
        let unreadable = || format!("cannot read {}", path.display());
        let bytes = read_bytes(path).with_context(unreadable)?;
        match is_workbook(&bytes) {
            true => sheets::read(path, &bytes).with_context(unreadable)?.checked(),
            false => Table::parse(path, TextFile::decode(&bytes).with_context(unreadable)?),
        }
    }

    pub fn parse(path: &Path, saved: TextFile) -> Result<Table> {
        let (separator, above) =
            find_header(&saved.text).with_context(|| format!("{} is empty", path.display()))?;
        let mut rows = csv_rows(&saved.text, separator).skip(above);
        let header = rows.next().expect("the header was found").cells;
        let rows = without_extras(&header, rows.collect());
        Table::new(path, header, rows, separator, saved).checked()
    }

    fn new(
        path: &Path,
        header: Vec<String>,
        rows: Vec<Row>,
        separator: u8,
        saved: TextFile,
    ) -> Table {
        let headings = header.iter().map(|cell| normalize(cell)).collect();
        Table { path: path.to_owned(), header, rows, sheet: None, headings, separator, saved }
    }

    fn checked(self) -> Result<Table> {
        let people = self.columns_where(heading::is_about_students);
        for row in &self.rows {
            self.check(row, &people).with_context(|| self.place(row))?;
        }
        Ok(self)
    }

    /// Rejects a row whose cells may have shifted into the wrong columns. Also rejects a formula's
    /// error in one of the columns `people`, where it would pass for a name or a group.
    fn check(&self, row: &Row, people: &[usize]) -> Result<()> {
        for &column in people {
            let (heading, cell) = (&self.header[column], row.cell(column));
            ensure!(!cell::is_error(cell), "`{heading}` has the error {cell}; correct or empty it");
        }
        ensure!(self.spans(row).is_some(), "a quotation mark is never closed");
        ensure!(
            row.cells.iter().skip(self.header.len()).all(String::is_empty),
            "there are more cells than headings; put quotation marks around a cell that contains `{}`",
            char::from(self.separator)
        );
        Ok(())
    }

    /// The columns with any of these headings, in the order of the list.
    pub fn columns(&self, wanted: &[&str]) -> Vec<usize> {
        wanted.iter().flat_map(|wanted| self.columns_where(|heading| heading == *wanted)).collect()
    }

    pub fn column(&self, wanted: &[&str]) -> Option<usize> {
        self.columns(wanted).first().copied()
    }

    /// The columns whose normalized heading passes a test.
    pub fn columns_where(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.headings.len()).filter(|&column| test(&self.headings[column])).collect()
    }

    /// Makes the error for a missing column.
    pub fn missing_column(&self, heading: &str) -> anyhow::Error {
        let path = self.path.display();
        anyhow::anyhow!("{path} needs a column headed {heading}; it has {:?}", self.header)
    }

    /// The file and line of a row, for use in messages.
    pub fn place(&self, row: &Row) -> String {
        match &self.sheet {
            Some(sheet) => format!("{}, sheet `{sheet}`, row {}", self.path.display(), row.line),
            None => format!("{}, line {}", self.path.display(), row.line),
        }
    }

    /// Returns the file's bytes with only these cells changed. Each change is a row, a column and
    /// the new text. For a workbook, it returns the table as CSV.
    pub fn with_cells(&self, mut changes: Vec<(usize, usize, String)>) -> Vec<u8> {
        changes.sort();
        let (old, separator) = (&self.saved.text, char::from(self.separator));
        let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let spans = self.spans(&self.rows[changes[0].0]).expect("the row was checked");
            let mut last = spans.len() - 1;
            for (_, column, value) in changes {
                let end = spans[spans.len() - 1].end;
                let span = spans.get(*column).cloned().unwrap_or(end..end);
                new += &old[copied..span.start];
                // A row may omit the empty cells at its end.
                new.extend((last..*column).map(|_| separator));
                last = last.max(*column);
                if old[span.clone()].starts_with('"') || value.contains([separator, '"', '\n']) {
                    new += &format!("\"{}\"", value.replace('"', "\"\""));
                } else {
                    new += value;
                }
                copied = span.end;
            }
        }
        self.saved.encode(&(new + &old[copied..]))
    }

    /// Finds the byte range of each cell of a row, which the CSV reader does not report. Returns
    /// `None` if a quotation mark is never closed.
    fn spans(&self, row: &Row) -> Option<Vec<Range<usize>>> {
        let bytes = self.saved.text.as_bytes();
        let (mut spans, mut start, mut quoted, mut may_quote) =
            (Vec::new(), row.start, false, true);
        for (at, &byte) in bytes.iter().enumerate().skip(row.start) {
            if byte == b'"' && may_quote {
                quoted = !quoted;
            } else if !quoted && [self.separator, b'\r', b'\n'].contains(&byte) {
                spans.push(start..at);
                (start, may_quote) = (at + 1, true);
                if byte != self.separator {
                    return Some(spans);
                }
            } else if !quoted {
                may_quote = false;
            }
        }
        spans.push(start..bytes.len());
        (!quoted).then_some(spans)
    }
}

impl Row {
    /// Returns a cell without the spaces around it. A cell past the end of the row is empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Returns a cell, unless the column is missing or the cell is empty.
    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        column.map(|column| self.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// How many cells are headings of columns that identify students.
    fn known_headings(&self) -> usize {
        self.cells.iter().filter(|cell| heading::is_about_students(cell)).count()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// Parses a number. The last point or comma is the decimal separator.
pub fn number(cell: &str) -> Option<f64> {
    let mut digits: String = cell.trim().trim_start_matches('\'').nfkc().collect();
    if let Some((whole, fraction)) = digits.rsplit_once(['.', ',']) {
        digits = format!("{}.{fraction}", whole.replace(['.', ','], ""));
    }
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns the separator and the number of rows above the header. The header is the row with the
/// most recognised headings, or else the row with the most cells.
fn find_header(text: &str) -> Option<(u8, usize)> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let top = csv_rows(text, separator).take(MAX_HEADER_ROW).enumerate();
        top.filter(|(_, row)| row.filled() > 0).map(move |(above, row)| {
            let known = row.known_headings();
            let width =
                if known > 0 { row.filled() } else { row.cells.len().min(row.filled() + 1) };
            (std::cmp::Reverse((known, width)), above, separator)
        })
    });
    candidates.min_by_key(|&(rank, ..)| rank).map(|(_, above, separator)| (separator, above))
}

fn csv_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let (mut line, mut counted) = (1, 0);
    // Reading valid text with rows of any length cannot fail.
    reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        line += line_breaks(&text[counted..start]);
        counted = start;
        Row { line, start, cells: record.iter().map(|cell| trimmed(cell).into()).collect() }
    })
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || ['\u{200b}', '\u{feff}', '\x1a'].contains(&c))
}
