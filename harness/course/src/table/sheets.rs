//! Chooses the sheet of a workbook that has the table, and converts the table to CSV.

use std::path::Path;

use anyhow::{Result, bail};

use super::workbook::{self, Sheet, address};
use super::{MAX_HEADER_ROW, Row, Table, csv_rows, without_extras};
use crate::text::TextFile;

/// A sheet, and its rows from the header down.
struct Candidate {
    sheet: Sheet,
    rows: Vec<Row>,
}

pub fn read(path: &Path, bytes: &[u8]) -> Result<Table> {
    let sheets = workbook::visible_sheets(bytes)?;
    let Candidate { sheet, mut rows } = choose(sheets.into_iter().filter_map(Candidate::of))?;
    if let Some(position) = sheet.uncalculated {
        bail!(
            "the formula in {} of the sheet `{}` was never calculated; open the workbook in a \
             spreadsheet program, recalculate it and save it",
            address(position),
            sheet.name
        );
    }
    // Course systems expect the header in the first row, and the student in the first column.
    let indents = rows.iter().filter_map(|row| row.cells.iter().position(|it| !it.is_empty()));
    let indent = indents.min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..indent)));
    let header = rows.remove(0).cells;
    let mut rows = without_extras(&header, rows);
    let text = to_csv(&header, &rows)?;
    for (row, written) in rows.iter_mut().zip(csv_rows(&text, b',').skip(1)) {
        row.start = written.start;
    }
    Ok(Table {
        sheet: Some(sheet.name),
        ..Table::new(path, header, rows, b',', TextFile::of(text))
    })
}

impl Candidate {
    /// Returns `None` for an empty sheet.
    fn of(sheet: Sheet) -> Option<Candidate> {
        let mut rows = sheet.rows();
        let top = rows.iter().take(MAX_HEADER_ROW).enumerate();
        let (above, _) = top.rev().max_by_key(|(_, row)| (row.known_headings(), row.filled()))?;
        rows.drain(..above);
        Some(Candidate { sheet, rows })
    }

    fn lists_students(&self) -> bool {
        self.rows[0].known_headings() > 0 && self.rows.len() > 1
    }
}

fn choose(candidates: impl Iterator<Item = Candidate>) -> Result<Candidate> {
    let mut candidates: Vec<_> = candidates.collect();
    if candidates.iter().any(Candidate::lists_students) {
        candidates.retain(Candidate::lists_students);
    }
    let names: Vec<_> = candidates.iter().map(|it| format!("`{}`", it.sheet.name)).collect();
    match names.len() {
        0 => bail!("its visible sheets are empty"),
        1 => Ok(candidates.remove(0)),
        _ => bail!(
            "the table could be in any of the sheets {}; hide the others, or save the right one as \
             a file of its own",
            names.join(", ")
        ),
    }
}

fn to_csv(header: &[String], rows: &[Row]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row.cells.iter().map(|cell| kept_as_text(cell)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Keeps a spreadsheet from running a cell's text as a formula. Negative numbers, ids and Moodle's
/// `-` stay as they are, because course systems do not remove the apostrophe.
fn kept_as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@']) && cell.contains(['=', '(', '|', '!']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}
