//! Reads a Moodle download, whose folders or files have names that start like `Sam
//! Sample_501_assignsubmission_file`. The number is specific to the assignment, and only Moodle's
//! grading worksheet links it to a student.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Item, Upload};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<student>.*?)_(?:(?<id>[0-9]*)_)?assignsubmission_[a-z]+_?(?<file>.+)?$";
    Regex::new(pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    items.iter().map(upload).collect()
}

fn upload(item: &Item) -> Result<Option<Upload>> {
    let Some(found) = NAME.captures(&item.name) else { return Ok(None) };
    let student = &found["student"];
    // The default group has no number.
    let id = found.name("id").map(|id| id.as_str()).filter(|id| !id.is_empty());
    Ok(Some(Upload {
        id: id.unwrap_or(student).to_owned(),
        student: Some(student.to_owned()),
        parts: item.parts(found.name("file").map(|file| file.as_str()))?,
        ..Upload::default()
    }))
}
