//! The course file's lists: hand-in times, extensions, groups and aliases. Each is written in
//! the file itself, or is a table that the file names.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use jiff::ZonedDateTime;
use toml::Value;

use super::clock::Window;
use super::file::{Setting, is_setting};
use super::heading::{self, Headings, squash};
use super::roster::{PersonColumns, Who};
use super::table::{Row, Table, number};
use crate::class::{DateOrder, Moment};

/// What people and systems write in a cell that has no value.
const NOTHING: [&str; 7] = ["", "-", "–", "—", "n/a", "none", "null"];

#[derive(Clone, Debug, PartialEq)]
pub enum Extension {
    Until(ZonedDateTime),
    Days(u16),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: Option<String>,
    pub members: Vec<Who>,
}

pub fn times(list: &Value, setting: &Setting) -> Result<Vec<(Who, Window)>> {
    let written = pairs("times", list, setting, |table| {
        let column = table.column(heading::WORKSHEET_TIME).or(table.column(heading::TIME));
        let column = column.ok_or_else(|| table.lacks("`handed in`"))?;
        // The day and the time of day may each have a column.
        Ok(match (table.column(&["date", "day"]), table.column(&["time"])) {
            (Some(day), Some(time)) if [day, time].contains(&column) => vec![day, time],
            _ => vec![column],
        })
    })?;
    dated(written, setting, |text, order| setting.clock.window(Moment::parse(text, order)?))
}

/// The times in a roster that is Moodle's worksheet. Nobody asked for them, so a language that
/// cannot be read costs a notice and not the run.
pub fn worksheet_times(
    table: &Table,
    setting: &Setting,
    notices: &mut Vec<String>,
) -> Result<Vec<(Who, Window)>> {
    let Some(column) = table.column(heading::WORKSHEET_TIME) else { return Ok(Vec::new()) };
    let window = |text: &str, order| setting.clock.window(Moment::parse(text, order)?);
    Ok(dated(cells(table, &[column])?, setting, window).unwrap_or_else(|error| {
        notices.push(format!("The worksheet's hand-in times were not used: {error:#}."));
        Vec::new()
    }))
}

pub fn extensions(list: &Value, setting: &Setting) -> Result<Vec<(Who, Extension)>> {
    let written = pairs("extensions", list, setting, |table| {
        let column = own_column(table, setting, heading::EXTENSION);
        Ok(vec![column.ok_or_else(|| table.lacks("`deadline` or `days`"))?])
    })?;
    dated(written, setting, |text, order| {
        let lower = text.to_lowercase();
        let count = lower.trim_end_matches(['d', 'a', 'y', 's', ' ']);
        match number(count).filter(|_| count.matches(['.', ',']).count() < 2) {
            Some(days @ 0.0..=366.0) if days.fract() == 0.0 => Ok(Extension::Days(days as u16)),
            Some(..10_000_000.0) => bail!("`{text}` is neither a date nor 0 to 366 whole days"),
            _ => Ok(Extension::Until(setting.clock.deadline(Moment::parse(text, order)?)?)),
        }
    })
}

pub fn aliases(list: &Value, _: &Setting) -> Result<Vec<(String, Who)>> {
    let table =
        list.as_table().context("write `[aliases]`, then lines like \"entry\" = \"student\"")?;
    let alias = |(entry, student): (String, String)| (entry, Who::new(&student, "`aliases`"));
    Ok(flattened(table).into_iter().map(alias).collect())
}

pub fn groups(list: &Value, setting: &Setting) -> Result<Vec<Group>> {
    const FORM: &str = "`groups` takes a file's name, or lists like [[\"sam\", \"kim\"]]";
    let group = |name: Option<&String>, members: &Value| {
        let members = members.as_array().context(FORM)?.iter();
        let members = members.map(|member| Who::new(&text(member), "`groups`")).collect();
        Ok(Group { name: name.cloned(), members })
    };
    match list {
        Value::String(name) => table_of_groups(&setting.table(name)?, setting),
        Value::Array(groups) => groups.iter().map(|members| group(None, members)).collect(),
        Value::Table(groups) => groups.iter().map(|(name, list)| group(Some(name), list)).collect(),
        _ => bail!(FORM),
    }
}

/// A table with a row for each group, or one for each student.
fn table_of_groups(table: &Table, setting: &Setting) -> Result<Vec<Group>> {
    let names = own_column(table, setting, heading::GROUP);
    let members = table.columns_where(heading::is_member);
    if !members.is_empty() {
        let group = |row: &Row| {
            // A single cell may list them all.
            let separators = if members.len() == 1 { &[',', ';', '\n'][..] } else { &[] };
            let cells = members.iter().flat_map(|&column| row.cell(column).split(separators));
            let members = cells.filter(|cell| has_value(cell));
            let members = members.map(|cell| Who::new(cell, table.place(row))).collect();
            Group { name: row.get(names).map(str::to_owned), members }
        };
        return Ok(table.rows.iter().map(group).collect());
    }
    let names = names.ok_or_else(|| table.lacks("`group`"))?;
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

/// "Team 1." is "team 1" and "2.0" is "2", but "1-1" is not "11".
fn group_key(name: &str) -> String {
    let name = name.strip_suffix(".0").unwrap_or(name);
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(squash);
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { name.to_owned() } else { words.join(" ") }
}

/// One table may serve a whole term, with a column named after each assignment.
fn own_column(table: &Table, setting: &Setting, otherwise: Headings) -> Option<usize> {
    table.column(&[&squash(&setting.assignment.name)]).or(table.column(otherwise))
}

/// Students with a text each, from the table that `list` names or from its own lines.
fn pairs(
    key: &str,
    list: &Value,
    setting: &Setting,
    columns: impl Fn(&Table) -> Result<Vec<usize>>,
) -> Result<Vec<(Who, String)>> {
    match list {
        Value::String(name) => {
            let table = setting.table(name)?;
            cells(&table, &columns(&table)?)
        }
        Value::Table(lines) => {
            if let Some((stray, _)) = lines.iter().find(|(key, value)| is_setting(key, value)) {
                bail!("`{stray}` stands under [{key}]: move it above the first [section]");
            }
            let pair = |(who, text): (String, String)| (Who::new(&who, format!("`{key}`")), text);
            Ok(flattened(lines).into_iter().map(pair).collect())
        }
        _ => {
            bail!("`{key}` takes a file's name, or `[{key}]` and lines like sam = 2012-02-08 12:00")
        }
    }
}

/// Each row's student, and the text of these columns where there is any.
fn cells(table: &Table, columns: &[usize]) -> Result<Vec<(Who, String)>> {
    let people = PersonColumns::of(table)?;
    let mut found = Vec::new();
    for row in &table.rows {
        let text = columns.iter().map(|&column| row.cell(column)).collect::<Vec<_>>().join(" ");
        if has_value(&text) {
            let who = people.who(table, row);
            ensure!(who.is_some(), "{}: `{text}` is beside no student", table.place(row));
            found.extend(who.map(|who| (who, text)));
        }
    }
    Ok(found)
}

/// Reads texts that may be dates, all in the order of day and month that any of them shows.
fn dated<T>(
    written: Vec<(Who, String)>,
    setting: &Setting,
    read: impl Fn(&str, Option<DateOrder>) -> Result<T>,
) -> Result<Vec<(Who, T)>> {
    let order =
        setting.order.or_else(|| DateOrder::shown_by(written.iter().map(|(_, text)| &**text)));
    let one = |(who, text): (Who, String)| {
        let value =
            read(&text, order).with_context(|| format!("{}, {}", who.place, who.keys[0]))?;
        Ok((who, value))
    };
    written.into_iter().map(one).collect()
}

fn has_value(cell: &str) -> bool {
    !NOTHING.contains(&cell.trim().to_lowercase().as_str())
}

/// Keys and values as text. To TOML, the key `sam.sample` is a table within a table.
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
