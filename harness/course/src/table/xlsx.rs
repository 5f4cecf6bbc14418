//! Reads the cells of an `.xlsx` workbook.

use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::cell::{self, Format};
use super::workbook::{Sheet, Size};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// `workbook_xml` is the part that has the workbook's settings.
pub fn visible_sheets(bytes: &[u8], workbook_xml: &str) -> Result<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context("the workbook is damaged")?;
    // A script that cannot calculate may save 0 for each formula, and ask for a calculation.
    let distrust_zeros = workbook_xml.contains(r#"fullCalcOnLoad="1""#);
    let (mut sheets, mut size) = (Vec::new(), Size::default());
    for listed in workbook.sheets_metadata().to_vec() {
        if listed.visible == SheetVisible::Visible && listed.typ == SheetType::WorkSheet {
            let mut sheet = Sheet { name: listed.name, ..Sheet::default() };
            read_cells(&mut workbook, &mut sheet, &mut size)?;
            find_uncalculated(&mut workbook, &mut sheet, distrust_zeros)?;
            sheets.push(sheet);
        }
    }
    Ok(sheets)
}

/// Reads one cell at a time, because the library's ranges take memory for empty cells too.
fn read_cells(workbook: &mut Workbook, sheet: &mut Sheet, size: &mut Size) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
    let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
    let formats: Vec<Format> =
        codes.map(|code| code.map_or(Format::Plain, |it| Format::of(&it.format_code))).collect();
    size.start_sheet();
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let format = formats.get(style).copied().unwrap_or(Format::Plain);
        let text = cell::text(&Data::from(cell.get_value().clone()), format);
        if !text.is_empty() {
            size.add(&sheet.name, cell.get_position(), text.len() as u64)?;
            sheet.cells.push((cell.get_position(), text));
        }
    }
    Ok(())
}

fn find_uncalculated(workbook: &mut Workbook, sheet: &mut Sheet, or_zero: bool) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let has_no_value =
            cell.value == DataRef::Empty || or_zero && cell.value == DataRef::Float(0.0);
        if cell.formula.is_some() && has_no_value {
            sheet.uncalculated = Some(cell.pos);
            break;
        }
    }
    Ok(())
}
