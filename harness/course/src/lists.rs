//! The course file's lists: hand-in times, extensions, groups and aliases. Each is written in
//! the file itself, or is a table that the file names.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use jiff::ZonedDateTime;
use toml::Value;

use super::clock::TimeRange;
use super::file::{ReadContext, is_setting};
use super::heading::{self, Headings, normalize};
use super::roster::{PersonColumns, StudentRef};
use super::table::{Row, Table, number};
use crate::class::{DateOrder, Moment};

/// What people and systems write in a cell that has no value.
const EMPTY_VALUES: [&str; 7] = ["", "-", "–", "—", "n/a", "none", "null"];

#[derive(Clone, Debug, PartialEq)]
pub enum Extension {
    Until(ZonedDateTime),
    Days(u16),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: Option<String>,
    pub members: Vec<StudentRef>,
}

pub fn times(list: &Value, context: &ReadContext) -> Result<Vec<(StudentRef, TimeRange)>> {
    let written = pairs("times", list, context, |table| {
        let column = table.column(heading::WORKSHEET_TIME).or(table.column(heading::TIME));
        let column = column.ok_or_else(|| table.missing_column("`handed in`"))?;
        // The day and the time of day may each have a column.
        Ok(match (table.column(&["date", "day"]), table.column(&["time"])) {
            (Some(day), Some(time)) if [day, time].contains(&column) => vec![day, time],
            _ => vec![column],
        })
    })?;
    parse_dates(written, context, |text, order| {
        context.clock.time_range(Moment::parse(text, order)?)
    })
}

/// Reads the hand-in times from a roster that is a Moodle worksheet. The course file did not ask
/// for them, so dates that cannot be read cause a notice instead of an error.
pub fn worksheet_times(
    table: &Table,
    context: &ReadContext,
    notices: &mut Vec<String>,
) -> Result<Vec<(StudentRef, TimeRange)>> {
    let Some(column) = table.column(heading::WORKSHEET_TIME) else { return Ok(Vec::new()) };
    let time_range = |text: &str, order| context.clock.time_range(Moment::parse(text, order)?);
    Ok(parse_dates(cells(table, &[column])?, context, time_range).unwrap_or_else(|error| {
        notices.push(format!("The worksheet's hand-in times were not used: {error:#}."));
        Vec::new()
    }))
}

pub fn extensions(list: &Value, context: &ReadContext) -> Result<Vec<(StudentRef, Extension)>> {
    let written = pairs("extensions", list, context, |table| {
        let column = assignment_column(table, context, heading::EXTENSION);
        Ok(vec![column.ok_or_else(|| table.missing_column("`deadline` or `days`"))?])
    })?;
    parse_dates(written, context, |text, order| {
        let lower = text.to_lowercase();
        let count = lower.trim_end_matches(['d', 'a', 'y', 's', ' ']);
        match number(count).filter(|_| count.matches(['.', ',']).count() < 2) {
            Some(days @ 0.0..=366.0) if days.fract() == 0.0 => Ok(Extension::Days(days as u16)),
            Some(..10_000_000.0) => bail!("`{text}` is neither a date nor 0 to 366 whole days"),
            _ => Ok(Extension::Until(context.clock.deadline(Moment::parse(text, order)?)?)),
        }
    })
}

/// Reads a whole number of days for each student.
pub fn days(key: &str, list: &Value, context: &ReadContext) -> Result<Vec<(StudentRef, u16)>> {
    let written = pairs(key, list, context, |table| {
        let column =
            table.column(&["days", "extradays", "latedays", "extralatedays", "accommodation"]);
        Ok(vec![column.ok_or_else(|| table.missing_column("`days`"))?])
    })?;
    parse_dates(written, context, |text, _| {
        match number(text.to_lowercase().trim_end_matches(['d', 'a', 'y', 's', ' '])) {
            Some(days @ 0.0..=366.0) if days.fract() == 0.0 => Ok(days as u16),
            _ => bail!("`{text}` is not a number of whole days from 0 to 366"),
        }
    })
}

/// Reads a date for each student. In a table, its column is headed `key` or `date`.
pub fn dates(
    key: &str,
    list: &Value,
    context: &ReadContext,
) -> Result<Vec<(StudentRef, TimeRange)>> {
    let written = pairs(key, list, context, |table| {
        let column = table.column(&[key, "date"]);
        Ok(vec![column.ok_or_else(|| table.missing_column(&format!("`{key}` or `date`")))?])
    })?;
    parse_dates(written, context, |text, order| {
        context.clock.time_range(Moment::parse(text, order)?)
    })
}

pub fn excused(list: &Value, _: &ReadContext) -> Result<Vec<StudentRef>> {
    let students = list.as_array().context("`excused` takes a list like [\"sam\", \"kim\"]")?;
    Ok(students.iter().map(|student| StudentRef::new(&text(student), "`excused`")).collect())
}

pub fn aliases(list: &Value, _: &ReadContext) -> Result<Vec<(String, StudentRef)>> {
    let table =
        list.as_table().context("write `[aliases]`, then lines like \"entry\" = \"student\"")?;
    let alias =
        |(entry, student): (String, String)| (entry, StudentRef::new(&student, "`aliases`"));
    Ok(flattened(table).into_iter().map(alias).collect())
}

pub fn groups(list: &Value, context: &ReadContext) -> Result<Vec<Group>> {
    const FORM: &str = "`groups` takes a file's name, or lists like [[\"sam\", \"kim\"]]";
    let group = |name: Option<&String>, members: &Value| {
        let members = members.as_array().context(FORM)?.iter();
        let members = members.map(|member| StudentRef::new(&text(member), "`groups`")).collect();
        Ok(Group { name: name.cloned(), members })
    };
    match list {
        Value::String(name) => table_of_groups(&context.table(name)?, context),
        Value::Array(groups) => groups.iter().map(|members| group(None, members)).collect(),
        Value::Table(groups) => groups.iter().map(|(name, list)| group(Some(name), list)).collect(),
        _ => bail!(FORM),
    }
}

/// Reads groups from a table that has either one row for each group or one row for each student.
fn table_of_groups(table: &Table, context: &ReadContext) -> Result<Vec<Group>> {
    let names = assignment_column(table, context, heading::GROUP);
    let members = table.columns_where(heading::is_member);
    if !members.is_empty() {
        let group = |row: &Row| {
            // A single cell may list all the members.
            let separators = if members.len() == 1 { &[',', ';', '\n'][..] } else { &[] };
            let cells = members.iter().flat_map(|&column| row.cell(column).split(separators));
            let members = cells.filter(|cell| has_value(cell));
            let members = members.map(|cell| StudentRef::new(cell, table.place(row))).collect();
            Group { name: row.get(names).map(str::to_owned), members }
        };
        return Ok(table.rows.iter().map(group).collect());
    }
    let names = names.ok_or_else(|| table.missing_column("`group`"))?;
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for (who, name) in cells(table, &[names])? {
        let key = group_key(&name);
        groups
            .entry(key)
            .or_insert(Group { name: Some(name), members: Vec::new() })
            .members
            .push(who);
    }
    Ok(groups.into_values().collect())
}

/// Normalizes a group's name, so that "Team 1." equals "team 1" and "2.0" equals "2", but "1-1"
/// does not equal "11".
fn group_key(name: &str) -> String {
    let name = name.strip_suffix(".0").unwrap_or(name);
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(normalize);
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { name.to_owned() } else { words.join(" ") }
}

/// Finds the column that is named after the assignment, or else one with a heading in `otherwise`.
/// This lets a course use one table for the whole term.
fn assignment_column(table: &Table, context: &ReadContext, otherwise: Headings) -> Option<usize> {
    table.column(&[&normalize(context.name)]).or(table.column(otherwise))
}

/// Reads pairs of a student and a value. `list` is either the name of a table or a TOML section.
fn pairs(
    key: &str,
    list: &Value,
    context: &ReadContext,
    columns: impl Fn(&Table) -> Result<Vec<usize>>,
) -> Result<Vec<(StudentRef, String)>> {
    match list {
        Value::String(name) => {
            let table = context.table(name)?;
            cells(&table, &columns(&table)?)
        }
        Value::Table(lines) => {
            if let Some((stray, _)) = lines.iter().find(|(key, value)| is_setting(key, value)) {
                bail!("`{stray}` is inside the section [{key}]: move it above the first [section]");
            }
            let pair =
                |(who, text): (String, String)| (StudentRef::new(&who, format!("`{key}`")), text);
            Ok(flattened(lines).into_iter().map(pair).collect())
        }
        _ => {
            bail!("`{key}` takes a file's name, or `[{key}]` and lines like sam = 2012-02-08 12:00")
        }
    }
}

/// Returns each row's student with the text in these columns. Rows without such text are skipped.
fn cells(table: &Table, columns: &[usize]) -> Result<Vec<(StudentRef, String)>> {
    let people = PersonColumns::of(table)?;
    let mut found = Vec::new();
    for row in &table.rows {
        let text = columns.iter().map(|&column| row.cell(column)).collect::<Vec<_>>().join(" ");
        if has_value(&text) {
            let who = people.who(table, row);
            ensure!(who.is_some(), "{}: the row with `{text}` names no student", table.place(row));
            found.extend(who.map(|who| (who, text)));
        }
    }
    Ok(found)
}

/// Parses values that may be dates. Unless the course file sets the order of day and month, it is
/// inferred from all the values together.
fn parse_dates<T>(
    written: Vec<(StudentRef, String)>,
    context: &ReadContext,
    read: impl Fn(&str, Option<DateOrder>) -> Result<T>,
) -> Result<Vec<(StudentRef, T)>> {
    let order =
        context.order.or_else(|| DateOrder::shown_by(written.iter().map(|(_, text)| &**text)));
    let one = |(who, text): (StudentRef, String)| {
        let value =
            read(&text, order).with_context(|| format!("{}, {}", who.place, who.keys[0]))?;
        Ok((who, value))
    };
    written.into_iter().map(one).collect()
}

fn has_value(cell: &str) -> bool {
    !EMPTY_VALUES.contains(&cell.trim().to_lowercase().as_str())
}

/// Returns the keys and values as text. TOML reads a key such as `sam.sample` as a nested table, so
/// nested keys are joined again.
fn flattened(table: &toml::Table) -> Vec<(String, String)> {
    let pairs = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) => flattened(inner)
            .into_iter()
            .map(|(rest, text)| (format!("{key}.{rest}"), text))
            .collect(),
        _ => vec![(key.clone(), text(value))],
    };
    table.iter().flat_map(pairs).collect()
}

/// A value as it was typed, without quotation marks.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Datetime(date) => date.to_string(),
        other => other.to_string(),
    }
}
