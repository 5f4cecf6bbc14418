//! Reads a Blackboard download, whose files have names like
//! `Lab_ssample_attempt_2012-02-06-11-58-00_main.c`. Each attempt also has a receipt, which gives
//! the student's name and the original names of the files.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Item, Moment, Upload, small_text};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    // The word before the time is "attempt" in the instructor's language.
    let pattern = r"(?x) ^ (?<attempt> (?<who>.+?_.+?) _ [\pL\ ]+ _ (?<time>[0-9]{4}(?:-[0-9]{2}){5}) )
        (?: _(?<file>.+) | \.txt ) $";
    Regex::new(pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let names: Vec<_> = items.iter().map(|item| NAME.captures(&item.name)).collect();
    let title = common_prefix_length(names.iter().flatten().map(|found| &found["who"]));
    let mut receipts = HashMap::new();
    let mut with_files = HashSet::new();
    for (item, found) in items.iter().zip(&names) {
        match found {
            Some(found) if found.name("file").is_some() => _ = with_files.insert(&found["attempt"]),
            Some(found) => {
                receipts.extend(small_text(&item.path).map(|text| (&found["attempt"], text)))
            }
            None => {}
        }
    }
    let upload = |(item, found): (&Item, &Option<regex::Captures>)| {
        let found = found.as_ref()?;
        let receipt = receipts.get(&found["attempt"]).map_or("", String::as_str);
        let student = name_and_username(receipt).filter(|(_, user)| found["who"].ends_with(user));
        let name = match found.name("file") {
            Some(file) => Some(original_name(receipt, &item.name).unwrap_or(file.as_str())),
            // If a student typed an answer instead of uploading a file, the receipt contains it.
            None => (!with_files.contains(&found["attempt"])).then_some("submission.txt"),
        };
        let time = jiff::civil::DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found["time"]).ok()?;
        Some(Upload {
            id: student.map_or(&found["who"][title..], |(_, user)| user).to_owned(),
            student: student.map(|(name, _)| name.to_owned()),
            time: Some(Moment::Local(time)),
            parts: name.map(|name| (name.to_owned(), item.path.clone())).into_iter().collect(),
            ..Upload::default()
        })
    };
    Ok(items.iter().zip(&names).map(upload).collect())
}

/// Returns the length of the `Title_` with which every name starts. Both titles and usernames may
/// contain `_`.
fn common_prefix_length<'a>(names: impl Iterator<Item = &'a str> + Clone) -> usize {
    let first = names.clone().next().unwrap_or_default();
    let mut ends = first.rmatch_indices('_').map(|(at, _)| at + 1);
    ends.find(|&end| names.clone().all(|name| name.starts_with(&first[..end]))).unwrap_or(0)
}

/// The name and username in a receipt's first line, `Name: Sam Sample (ssample)`.
fn name_and_username(receipt: &str) -> Option<(&str, &str)> {
    let (name, user) = value(receipt.lines().next()?)?.strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), user))
}

/// A receipt lists each file's original name on the line above its name in the download.
fn original_name<'a>(receipt: &'a str, renamed: &str) -> Option<&'a str> {
    let mut pairs = receipt.lines().zip(receipt.lines().skip(1));
    let (above, _) = pairs.find(|(_, line)| value(line) == Some(renamed))?;
    value(above)?.rsplit(['/', '\\']).next().filter(|name| !name.trim_matches('.').is_empty())
}

fn value(line: &str) -> Option<&str> {
    Some(line.split_once(':')?.1.trim())
}
