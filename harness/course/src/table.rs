//! Reads CSV files as people and spreadsheets save them. Every roster, gradebook and list is read
//! here.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::heading::{self, normalize};
use super::text::{TextFile, line_breaks};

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
    headings: Vec<String>,
    separator: u8,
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
        Table::parse(path, TextFile::read(path)?)
    }

    pub fn parse(path: &Path, saved: TextFile) -> Result<Table> {
        let (separator, above) =
            find_header(&saved.text).with_context(|| format!("{} is empty", path.display()))?;
        let mut rows = rows(&saved.text, separator).skip(above);
        let header = rows.next().expect("the header was found").cells;
        let rows =
            rows.filter(|row| row.filled() > 0 && row.cells != header && !row.is_sum()).collect();
        let headings = header.iter().map(|cell| normalize(cell)).collect();
        let table = Table { path: path.to_owned(), header, rows, headings, separator, saved };
        table.rows.iter().try_for_each(|row| table.check(row).with_context(|| table.place(row)))?;
        Ok(table)
    }

    /// Rejects a row whose cells may have shifted into the wrong columns.
    fn check(&self, row: &Row) -> Result<()> {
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
        format!("{}, line {}", self.path.display(), row.line)
    }

    /// Returns the file's bytes with only these cells changed. Each change is a row, a column and
    /// the new text.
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

    /// Whether this is a row of totals or averages.
    fn is_sum(&self) -> bool {
        let mut cells = self.cells.iter().filter(|cell| !cell.is_empty());
        cells.next().is_some_and(|cell| heading::SUM.contains(&normalize(cell).as_str()))
            && cells.all(|cell| number(cell).is_some())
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
        let top = rows(text, separator).take(MAX_HEADER_ROW).enumerate();
        top.filter(|(_, row)| row.filled() > 0).map(move |(above, row)| {
            let known = row.cells.iter().filter(|cell| heading::is_about_students(cell)).count();
            let width =
                if known > 0 { row.filled() } else { row.cells.len().min(row.filled() + 1) };
            (std::cmp::Reverse((known, width)), above, separator)
        })
    });
    candidates.min_by_key(|&(rank, ..)| rank).map(|(_, above, separator)| (separator, above))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let (mut line, mut counted) = (1, 0);
    // Reading valid text with rows of any length cannot fail.
    reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        line += line_breaks(&text[counted..start]);
        counted = start;
        let is_space = |c: char| c.is_whitespace() || ['\u{200b}', '\u{feff}', '\x1a'].contains(&c);
        Row {
            line,
            start,
            cells: record.iter().map(|cell| cell.trim_matches(is_space).into()).collect(),
        }
    })
}

#[cfg(test)]
pub mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Table> {
        Table::parse(Path::new("list.csv"), TextFile::decode(bytes.as_ref())?)
    }

    fn cells(table: &Table) -> Vec<Vec<String>> {
        table.rows.iter().map(|row| row.cells.clone()).collect()
    }

    #[test]
    fn separators_titles_and_empty_rows_change_nothing() {
        for text in [
            "name,id\n\"Sample, Åsa\",1\n",
            "\u{feff}NAME;ID\r\nSample, Åsa;1\r\n;\r\n",
            "sep=;\rCS 1, spring, section 2;\r\r Name ; Id \r\rSample, Åsa ; 1",
            "Name\tID\nSample, Åsa\t1\nName\tID\n",
        ] {
            let table = parse(text).unwrap();
            assert_eq!(cells(&table), [["Sample, Åsa", "1"]], "{text:?}");
            assert_eq!(table.column(heading::ID), Some(1));
        }
    }

    #[test]
    fn a_malformed_table_is_rejected_with_its_line_number() {
        for (bytes, cause) in [
            (&b"id,name\n1,Ren\xe9e\n"[..], "line 2 is not UTF-8"),
            (b"id,points\r\n\r\n1,1,5\r\n", "line 3: there are more cells"),
            (b"id,name\n1,\"Sam\n2,Kim\n", "line 2: a quotation mark"),
            (b"PK\x03\x04", "workbook"),
            (b"\n", "is empty"),
        ] {
            let error = format!("{:#}", parse(bytes).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_utf_16_table_is_saved_as_utf_16() {
        let saved = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let table = parse(saved("\u{feff}\"ID\"\t\"Lab\"\r\n\"Åsa\"\t\"\"\r\n")).unwrap();
        let filled = table.with_cells(vec![(0, 1, "9".into())]);
        assert_eq!(filled, saved("\u{feff}\"ID\"\t\"Lab\"\r\n\"Åsa\"\t\"9\"\r\n"));
    }

    #[test]
    fn filling_a_cell_changes_that_cell_alone() {
        let pieces = ["", "x", " é ", "\"a,\"\"b\"\"\r\nc\"", "5\" disk", "\"\"", "\"q\"z\""];
        let mut random = ChaCha8Rng::seed_from_u64(7);
        let mut pick = |count: usize| random.next_u32() as usize % count;
        for _ in 0..500 {
            let mut raw: Vec<Vec<&str>> = vec![vec!["id", "name", "email", "grade"]];
            for _ in 0..3 {
                raw.push(
                    (0..=pick(4)).map(|at| if at == 0 { "1" } else { pieces[pick(7)] }).collect(),
                );
            }
            let end = ["\n", "\r\n", "\r\n\r\n"][pick(3)];
            let text =
                |raw: &[Vec<&str>]| raw.iter().map(|r| r.join(",")).collect::<Vec<_>>().join(end);
            let table = parse(text(&raw)).unwrap();
            let (row, column) = (pick(3), pick(4));
            let cells = &mut raw[row + 1];
            cells.resize(cells.len().max(column + 1), "");
            cells[column] = if cells[column].starts_with('"') { "\"9.5\"" } else { "9.5" };
            let filled = table.with_cells(vec![(row, column, "9.5".into())]);
            assert_eq!(String::from_utf8(filled).unwrap(), text(&raw));
        }
    }
}
