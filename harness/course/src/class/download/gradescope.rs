//! Gradescope: a `submission_1/` for each submission, and a YAML file that says whose it is.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::{Item, Moment, Upload};

pub const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Record {
    time: Option<Moment>,
    /// Each one's email, student id and name.
    submitters: Vec<[String; 3]>,
}

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let path = items.first().map(|item| item.path.with_file_name(METADATA));
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(Vec::new()) };
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut records = records(&encoding_rs::UTF_8.decode(&bytes).0);
    let upload = |item: &Item| {
        let Some(record) = records.remove(&item.name) else { return Ok(None) };
        let known =
            |person: [String; 3]| person.into_iter().filter(|key| !key.is_empty()).collect();
        let submitters: Vec<Vec<String>> = record.submitters.into_iter().map(known).collect();
        let first = submitters.first();
        Ok(Some(Upload {
            id: first.and_then(|keys| keys.first()).unwrap_or(&item.name).clone(),
            student: first.and_then(|keys| keys.last()).cloned(),
            time: record.time,
            parts: item.parts(None)?,
            submitters,
            ..Upload::default()
        }))
    };
    items.iter().map(upload).collect()
}

/// Reads the two top levels of the file. Earlier attempts and all that a student's program
/// printed lie deeper, or under other keys.
fn records(yaml: &str) -> HashMap<String, Record> {
    let mut records: Vec<(String, Record)> = Vec::new();
    let mut section = "";
    for line in yaml.lines() {
        let depth = line.len() - line.trim_start_matches(' ').len();
        if let Some(folder) = line.trim_end().strip_suffix(':').filter(|_| depth == 0) {
            records.push((unquoted(folder), Record::default()));
            continue;
        }
        let listed = line[depth..].strip_prefix("- ");
        let pair =
            listed.unwrap_or(&line[depth..]).strip_prefix(':').and_then(|l| l.split_once(':'));
        let (Some((key, value)), Some((_, record))) = (pair, records.last_mut()) else { continue };
        if depth == 2 && listed.is_none() {
            section = key;
            if key == "created_at" {
                record.time = Moment::parse(&unquoted(value), None).ok();
            }
        } else if section == "submitters" {
            record.submitters.extend(listed.map(|_| Default::default()));
            let field = ["email", "sid", "name"].iter().position(|known| *known == key);
            if let (Some(field), Some(person)) = (field, record.submitters.last_mut()) {
                person[field] = unquoted(value);
            }
        }
    }
    records.into_iter().collect()
}

fn unquoted(value: &str) -> String {
    let value = value.trim();
    match value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inner) => inner.replace("''", "'"),
        None => serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('"').to_owned()),
    }
}
