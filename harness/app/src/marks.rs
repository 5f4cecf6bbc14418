//! Stores marks in an output folder.

use std::collections::BTreeMap;

use anyhow::Result;
use viva_course::Text;
use viva_course::class::safe_id;
use viva_course::marks::{FOLDER, Mark};

use crate::Output;

/// Adds marks to their markers' files.
pub fn add(output: &Output, marks: &[Mark]) -> Result<()> {
    let mut files: BTreeMap<String, String> = BTreeMap::new();
    for mark in marks {
        let lines = files.entry(format!("{FOLDER}/{}.jsonl", safe_id(&mark.by))).or_default();
        *lines += &(serde_json::to_string(mark)? + "\n");
    }
    for (name, lines) in files {
        let path = output.path().join(&name);
        let old = if path.exists() { Text::read(&path)?.text } else { String::new() };
        output.write(&name, format!("{}\n{lines}", old.trim_end()).trim_start().as_bytes())?;
    }
    Ok(())
}
