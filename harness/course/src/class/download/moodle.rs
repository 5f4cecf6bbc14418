//! Moodle: folders or flat files that start `Sam Sample_501_assignsubmission_file`. The number
//! belongs to this assignment alone, and only its grading worksheet says whose it is.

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
