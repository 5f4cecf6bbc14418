//! Reads the cells of an `.ods` workbook.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{Ods, Reader, SheetVisible};
use quick_xml::events::{BytesStart, Event};

use super::cell::{self, Format};
use super::workbook::{Position, Sheet, Size};

/// What the library does not report about a sheet.
#[derive(Default)]
struct Survey {
    name: String,
    /// The cells whose format is not plain.
    formats: HashMap<Position, Format>,
    uncalculated: Option<Position>,
    /// The cells that have text but no type, as scripts write them. The library skips those.
    untyped: Vec<(Position, String)>,
}

/// `content` is the part that has the cells.
pub fn visible_sheets(bytes: &[u8], content: &str) -> Result<Vec<Sheet>> {
    let surveys = survey(content)?;
    let mut workbook = Ods::new(Cursor::new(bytes)).context("the workbook is damaged")?;
    let mut sheets = Vec::new();
    for (listed, survey) in workbook.sheets_metadata().to_vec().into_iter().zip(surveys) {
        if listed.visible != SheetVisible::Visible {
            continue;
        }
        let range = workbook.worksheet_range(&listed.name)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range.used_cells().map(|(row, column, value)| {
            let position = (top + row as u32, left + column as u32);
            let format = survey.formats.get(&position).copied().unwrap_or(Format::Plain);
            (position, cell::text(value, format))
        });
        let cells = cells.filter(|(_, text)| !text.is_empty()).chain(survey.untyped).collect();
        sheets.push(Sheet { name: listed.name, cells, uncalculated: survey.uncalculated });
    }
    Ok(sheets)
}

/// Goes through the cells before the library does. It also checks the size, because the library
/// makes a copy for each repetition of a row or a cell.
fn survey(content: &str) -> Result<Vec<Survey>> {
    let content = content.trim_start_matches('\u{feff}');
    let mut reader = quick_xml::Reader::from_str(content);
    let (mut surveys, mut size) = (Vec::<Survey>::new(), Size::default());
    let (mut rows, mut columns) = (0..0, 0..0);
    loop {
        let start = reader.buffer_position();
        let (tag, has_content) = match reader.read_event().context("the workbook is damaged")? {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::Eof => return Ok(surveys),
            _ => continue,
        };
        match (tag.name().as_ref(), surveys.last_mut()) {
            ("table:table", _) => {
                let name = attribute(&tag, "table:name");
                surveys.extend(name.map(|name| Survey { name, ..Survey::default() }));
                size.start_sheet();
                rows = 0..0;
            }
            ("table:table-row", _) => {
                rows = repeated(rows.end, &tag, "table:number-rows-repeated");
                columns = 0..0;
            }
            ("table:table-cell" | "table:covered-table-cell", Some(survey)) => {
                columns = repeated(columns.end, &tag, "table:number-columns-repeated");
                if has_content {
                    reader.read_to_end(tag.name()).context("the workbook is damaged")?;
                }
                let xml = &content[start as usize..reader.buffer_position() as usize];
                let (shown, has_value) = (shown_text(xml), tag.attributes_raw().contains("value"));
                let is_formula = attribute(&tag, "table:formula").is_some();
                if !has_value && !is_formula && shown.is_empty() {
                    continue;
                }
                let copies = rows.len() as u64 * columns.len() as u64;
                let last = (rows.end.saturating_sub(1), columns.end - 1);
                size.add(&survey.name, last, copies.saturating_mul(xml.len() as u64))?;
                if !has_value && !has_content {
                    survey.uncalculated.get_or_insert((rows.start, columns.start));
                }
                let positions =
                    rows.clone().flat_map(|row| columns.clone().map(move |at| (row, at)));
                match format(&tag, &shown) {
                    _ if !has_value => {
                        survey.untyped.extend(positions.map(|at| (at, shown.clone())))
                    }
                    Format::Plain => {}
                    format => survey.formats.extend(positions.map(|at| (at, format))),
                }
            }
            _ => {}
        }
    }
}

/// The text that a cell showed when it was saved, without any comment on the cell.
fn shown_text(xml: &str) -> String {
    let own = xml.rsplit("</office:annotation>").next().unwrap_or(xml).replace("</text:p>", "\n");
    let text: String =
        own.split('<').map(|part| part.split_once('>').map_or("", |it| it.1)).collect();
    quick_xml::escape::unescape(text.trim()).map_or(text.clone(), String::from)
}

/// Works out a cell's format from its type and the text that it showed.
fn format(tag: &BytesStart, shown: &str) -> Format {
    match attribute(tag, "office:value-type").as_deref() {
        Some("percentage") => Format::Percentage,
        Some("date") if shown.contains(':') => Format::TimeOfDay,
        Some("float") if shown.starts_with('0') && shown.parse::<u64>().is_ok() => {
            Format::of(&"0".repeat(shown.len()))
        }
        _ => Format::Plain,
    }
}

/// The rows or the columns that a tag stands for.
fn repeated(first: u32, tag: &BytesStart, count: &str) -> std::ops::Range<u32> {
    let count = attribute(tag, count).map_or(1, |count| count.parse().unwrap_or(u32::MAX));
    first..first.saturating_add(count.max(1))
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&value).ok()?.into_owned())
}
