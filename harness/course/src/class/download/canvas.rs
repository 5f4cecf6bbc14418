//! Reads a Canvas download, whose files have names like `samplesam_LATE_101_9001_main.c`. Here 101
//! is the student's `ID` in the gradebook.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::canvas_names::{self, EITHER, Name};
use super::{Entry, Item, Parts, Upload, small_text};
use crate::heading::TEST_STUDENT;

/// Matches the suffix that Canvas adds when a student uploads a file name for the second time.
static RENAMED: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    let pattern = format!(r"^(?<stem>[^.]+?)-(?:[0-9]{{1,2}}|(?<uuid>{uuid}))(?<extension>\..*)?$");
    Regex::new(&pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let names = canvas_names::split(&items.iter().map(|item| &*item.name).collect::<Vec<_>>());
    let uploads: Vec<Option<Upload>> =
        items.iter().zip(names).map(|(item, name)| Some(upload(item, name?))).collect();
    // Names such as `sam_2012_10_main.c` match too, but they give several students the same id.
    let mut names = HashMap::new();
    let mut all = uploads.iter().flatten();
    let ids_are_consistent =
        all.all(|one| *names.entry(&one.id).or_insert(&one.student) == &one.student);
    Ok(if ids_are_consistent { uploads } else { Vec::new() })
}

fn upload(item: &Item, name: Name) -> Upload {
    Upload {
        prefix: name.feedback_prefix(),
        id: name.id,
        student: name.student,
        late: name.late,
        parts: vec![(name.file, item.path.clone())],
        ..Upload::default()
    }
}

/// Leaves out the work of Canvas's Test Student, and reports work whose owner is not certain.
pub fn check_owners(entries: &mut Vec<Entry>, notices: &mut Vec<String>) {
    let is_test =
        |entry: &mut Entry| entry.name.as_deref().is_some_and(|it| TEST_STUDENT.contains(&it));
    notices.extend(
        entries.extract_if(.., is_test).map(|entry| {
            format!("The work of Canvas's Test Student ({}) was not graded.", entry.id)
        }),
    );
    notices.extend(entries.iter().filter(|entry| entry.id.contains(EITHER)).map(|entry| {
        format!(
            "`{}`: the file's name does not show which number is the user's id. If the roster has \
             just one of them, that one is used. Otherwise name the student under `[aliases]`.",
            entry.id
        )
    }));
}

/// Turns `Prime-1.java` back into `Prime.java`. A student may have chosen a name such as
/// `part-1.c`, so the suffix is removed only if the shorter name is a standard one or appears in
/// the files, and the longer name does not appear in them.
pub fn undo_renaming(parts: &mut Parts) {
    if !parts.iter().any(|(name, _)| RENAMED.is_match(name)) {
        return;
    }
    let texts: Vec<String> = parts.iter().filter_map(|(_, path)| small_text(path)).collect();
    let text = texts.join("\n").to_lowercase();
    let original = |name: &String| {
        let found = RENAMED.captures(name)?;
        let (stem, extension) =
            (&found["stem"], found.name("extension").map_or("", |e| e.as_str()));
        let word = stem.to_lowercase();
        let expected = found.name("uuid").is_some()
            || ["readme", "makefile", "main", "cargo"].contains(&word.as_str())
            || extension == ".java"
            || text.contains(&format!("{word}{extension}"))
            || text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|used| used == word);
        (expected && !text.contains(&name.to_lowercase())).then(|| format!("{stem}{extension}"))
    };
    let wanted: Vec<String> =
        parts.iter().map(|(name, _)| original(name).unwrap_or_else(|| name.clone())).collect();
    for ((name, _), new) in parts.iter_mut().zip(&wanted) {
        if wanted.iter().filter(|other| *other == new).count() == 1 {
            name.clone_from(new);
        }
    }
}
