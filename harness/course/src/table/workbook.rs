//! Opens an `.xlsx` or `.ods` workbook, and gives each visible sheet as rows of text.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::{Row, ods, trimmed, xlsx};
use crate::text::MAX_BYTES;

/// The most cells in all sheets together. Each sheet counts from A1 to its last row and column
/// that have a value.
const MAX_CELLS: u64 = 2_000_000;
const ZIP: &[u8] = b"PK\x03\x04";
/// The container of old `.xls` files, and of `.xlsx` files that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const PASSWORD: &str = "it is protected by a password; save a copy without one";

/// A row and a column, both counted from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    /// The cells that are not empty.
    pub cells: Vec<(Position, String)>,
    /// The first formula that has no saved value, as when a script wrote the workbook.
    pub uncalculated: Option<Position>,
}

/// How much a workbook has grown to while it is read. A small file can describe any amount of text.
#[derive(Default)]
pub struct Size {
    in_earlier_sheets: u64,
    rows: u64,
    columns: u64,
    bytes: u64,
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub fn visible_sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    if bytes.starts_with(COMPOUND_FILE) {
        let stream: Vec<u8> =
            "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        ensure!(!bytes.windows(stream.len()).any(|window| window == stream), PASSWORD);
        bail!("it is in the old .xls format; save it as .xlsx or as \"CSV UTF-8\"");
    }
    let mut zip = ZipArchive::new(Cursor::new(bytes)).context("the workbook is damaged")?;
    check_unpacked_size(&mut zip)?;
    let mut part = |name: &str| {
        let mut text = String::new();
        zip.by_name(name).ok()?.read_to_string(&mut text).ok().map(|_| text)
    };
    if let Some(workbook) = part("xl/workbook.xml") {
        return xlsx::visible_sheets(bytes, &workbook);
    }
    let manifest = part("META-INF/manifest.xml").unwrap_or_default();
    ensure!(!manifest.contains(":encryption-data"), PASSWORD);
    match part("content.xml") {
        Some(content) if manifest.contains("opendocument.spreadsheet") => {
            ods::visible_sheets(bytes, &content)
        }
        _ => bail!("it is not a table; save it as .xlsx, as .ods or as \"CSV UTF-8\""),
    }
}

/// Unpacks every part once, because the sizes that a zip states may be false.
fn check_unpacked_size(zip: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let mut total = 0;
    for index in 0..zip.len() {
        let part = zip.by_index(index).context("the workbook is damaged")?;
        total += match part.size() {
            stated if stated > MAX_BYTES => MAX_BYTES + 1,
            _ => std::io::copy(&mut part.take(MAX_BYTES + 1 - total), &mut std::io::sink())
                .context("the workbook is damaged")?,
        };
        ensure!(total <= MAX_BYTES, "it unpacks to over {} MB", MAX_BYTES >> 20);
    }
    Ok(())
}

impl Sheet {
    /// The rows that are not empty, all of the same length.
    pub fn rows(&self) -> Vec<Row> {
        let mut cells: Vec<_> = self.cells.iter().collect();
        cells.sort_by_key(|(position, _)| position);
        let width = cells.iter().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
        let row = |cells: &[&(Position, String)]| {
            let ((row, _), _) = cells[0];
            let mut texts = vec![String::new(); width];
            for ((_, column), text) in cells {
                texts[*column as usize] = trimmed(text).to_owned();
            }
            Row { line: *row as usize + 1, cells: texts, start: 0 }
        };
        let rows = cells.chunk_by(|(a, _), (b, _)| a.0 == b.0).map(row);
        rows.filter(|row| row.filled() > 0).collect()
    }
}

impl Size {
    pub fn start_sheet(&mut self) {
        self.in_earlier_sheets += self.rows * self.columns;
        (self.rows, self.columns) = (0, 0);
    }

    /// Counts a cell that has a value, and refuses a workbook that has grown too large.
    pub fn add(&mut self, sheet: &str, (row, column): Position, bytes: u64) -> Result<()> {
        self.rows = self.rows.max(u64::from(row) + 1);
        self.columns = self.columns.max(u64::from(column) + 1);
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(
            self.rows.saturating_mul(self.columns) <= MAX_CELLS - self.in_earlier_sheets,
            "the sheet `{sheet}` has a value in {}, and the workbook may span at most {MAX_CELLS} \
             cells; delete what is not part of the table",
            address((row, column))
        );
        ensure!(self.bytes <= MAX_BYTES, "its cells have over {} MB of text", MAX_BYTES >> 20);
        Ok(())
    }
}

/// Names a cell as a spreadsheet does, such as `B3`.
pub fn address((row, column): Position) -> String {
    let columns = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1)
}
