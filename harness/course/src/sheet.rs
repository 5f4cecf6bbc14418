//! Reads marks from a spreadsheet that has either a column for each check or a row for each mark.

use anyhow::{Context, Result, bail, ensure};
use viva_assignment::Rubric;
use viva_model::result::{BUILDS, Points};

use super::heading::{self, normalize};
use super::marks::{self, BONUS, COMMENT, DAYS_LATE, DEDUCTION};
use super::roster::{PersonColumns, StudentRef};
use super::table::{Row, Table, number};

/// A mark as it was entered in a spreadsheet.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetMark {
    pub who: StudentRef,
    pub check: String,
    pub points: Points,
    pub comment: String,
    pub by: Option<String>,
}

/// Returns the marks, and the headings of any numeric columns that match no check.
pub fn read(table: &Table, rubric: &Rubric) -> Result<(Vec<SheetMark>, Vec<String>)> {
    let people = PersonColumns::of(table)?;
    let layout = Layout::of(table, rubric)?;
    let marker = table.column(heading::MARKER);
    let mut marks = Vec::new();
    for row in &table.rows {
        let cells = layout.cells(row).with_context(|| table.place(row))?;
        for (check, cell, comment) in cells {
            let read = || -> Result<SheetMark> {
                let who = people.who(table, row).context("the row names no student")?;
                let (check, points) = match check {
                    COMMENT => (COMMENT.to_owned(), Points::ZERO),
                    _ => points(check, cell, rubric)?,
                };
                Ok(SheetMark {
                    who,
                    check,
                    points,
                    comment,
                    by: row.get(marker).map(str::to_owned),
                })
            };
            marks.push(read().with_context(|| table.place(row))?);
        }
    }
    let unused = (0..table.header.len()).filter(|&column| {
        let numeric = table.rows.iter().any(|row| number(row.cell(column)).is_some());
        numeric && !people.contains(column) && !layout.has_points_in(column)
    });
    Ok((marks, unused.map(|column| table.header[column].clone()).collect()))
}

/// Parses the points for a check, such as `1.5`, `1,5` or `1.5/2`. Returns the check's exact id and
/// the points.
pub fn points(check: &str, text: &str, rubric: &Rubric) -> Result<(String, Points)> {
    if normalize(check) == normalize(DAYS_LATE) {
        let days = number(text).filter(|days| (0.0..1e4).contains(days) && days.fract() == 0.0);
        let days = days.with_context(|| format!("`{text}` is not a whole number of days"))?;
        return Ok((DAYS_LATE.to_owned(), Points::new(days)));
    }
    let found = super::check_named(check, rubric).ok().filter(|_| marks::is_on_a_check(check));
    let is_named = |name: &&str| normalize(name) == normalize(check);
    if let (None, Some(name)) = (found, [BONUS, DEDUCTION].into_iter().find(is_named)) {
        // People write a deduction with or without its sign.
        let points = number(text).map(|it| if name == BONUS { it } else { it.abs() });
        let points = points.filter(|points| (0.0..=1e6).contains(points));
        let wrong = || format!("a {} takes a number of points, not `{text}`", marks::title(name));
        return Ok((name.to_owned(), Points::new(points.with_context(wrong)?)));
    }
    let rule = super::check_named(check, rubric)?;
    let max = rule.points.as_f64();
    let (given, of) =
        text.split_once('/').map_or((text, Some(max)), |(given, of)| (given, number(of)));
    match number(given) {
        Some(points) if of == Some(max) && (0.0..=max).contains(&points) => {
            Ok((rule.id, Points::new(points)))
        }
        _ => bail!("`{}` takes a number from 0 to {max}, not `{text}`", rule.id),
    }
}

struct Layout {
    comment: Option<usize>,
    shape: Shape,
}

enum Shape {
    RowPerMark {
        check: usize,
        points: usize,
    },
    /// Each check, with the column of its points and any column of its own comments.
    ColumnPerCheck(Vec<(String, usize, Option<usize>)>),
}

impl Layout {
    fn of(table: &Table, rubric: &Rubric) -> Result<Layout> {
        let comment = table.column(heading::COMMENT);
        if let (Some(check), Some(points)) =
            (table.column(heading::CHECK), table.column(heading::POINTS))
        {
            return Ok(Layout { comment, shape: Shape::RowPerMark { check, points } });
        }
        let ids: Vec<&str> =
            rubric.checks.iter().map(|rule| &*rule.id).chain([DAYS_LATE]).collect();
        let mut checks = Vec::new();
        for (column, written) in table.header.iter().enumerate() {
            // People add the maximum, as in "a-why (1)".
            let stripped = normalize(written.split(['(', '[', '/']).next().unwrap_or_default());
            if let Some(id) =
                ids.iter().chain(&[BUILDS, BONUS, DEDUCTION]).find(|id| normalize(id) == stripped)
            {
                let is_own = |heading: &str| {
                    heading
                        .strip_prefix(&stripped)
                        .is_some_and(|rest| heading::COMMENT.contains(&rest))
                };
                checks.push((id.to_string(), column, table.columns_where(is_own).first().copied()));
            }
        }
        if checks.is_empty() {
            return Err(table.missing_column(&format!(
                "with a check ({}), or `check` and `points`",
                ids.join(", ")
            )));
        }
        Ok(Layout { comment, shape: Shape::ColumnPerCheck(checks) })
    }

    /// Returns the check, points and comment of each mark in a row. Empty cells are skipped.
    fn cells<'a>(&'a self, row: &'a Row) -> Result<Vec<(&'a str, &'a str, String)>> {
        let mut cells: Vec<(&str, &str, String)> = match &self.shape {
            Shape::RowPerMark { check, points } => {
                vec![(row.cell(*check), row.cell(*points), String::new())]
            }
            Shape::ColumnPerCheck(checks) => {
                let cell = |(id, points, comment): &'a (String, usize, Option<usize>)| {
                    (&**id, row.cell(*points), row.get(*comment).unwrap_or_default().to_owned())
                };
                checks.iter().map(cell).collect()
            }
        };
        cells.retain(|(_, points, _)| !["", "-"].contains(points));
        ensure!(cells.iter().all(|(check, ..)| !check.is_empty()), "the row names no check");
        match (row.get(self.comment), &mut cells[..]) {
            (None, _) => {}
            (Some(comment), [(.., own)]) if self.has_one_check() => {
                *own = format!("{own} {comment}").trim().to_owned();
            }
            (Some(comment), _) => cells.push((COMMENT, "", comment.to_owned())),
        }
        Ok(cells)
    }

    /// If it has, a row's comment is about that check. Otherwise it is about the work as a whole.
    fn has_one_check(&self) -> bool {
        !matches!(&self.shape, Shape::ColumnPerCheck(checks) if checks.len() > 1)
    }

    fn has_points_in(&self, column: usize) -> bool {
        match &self.shape {
            Shape::RowPerMark { check, points } => [*check, *points].contains(&column),
            Shape::ColumnPerCheck(checks) => checks.iter().any(|check| check.1 == column),
        }
    }
}
