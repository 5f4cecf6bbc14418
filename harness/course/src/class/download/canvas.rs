//! Reads a Canvas download, whose files have names like `samplesam_LATE_101_9001_main.c`. Here 101
//! is the student's `ID` in the gradebook.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Item, Parts, Upload, small_text};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^
        (?: (?<anon_late>LATE_)? (?<anon>anon_[0-9A-Za-z]{5})
          | (?<student>.*?) (?<late>_LATE|_late)? _ (?<id>[1-9][0-9]*) ) _
        (?: [1-9][0-9]* _ (?<file>.+) | (?<typed>(?:text|link)\.html) ) $";
    Regex::new(pattern).expect("a valid pattern")
});

/// Matches the suffix that Canvas adds when a student uploads a file name for the second time.
static RENAMED: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    let pattern = format!(r"^(?<stem>[^.]+?)-(?:[0-9]{{1,2}}|(?<uuid>{uuid}))(?<extension>\..*)?$");
    Regex::new(&pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let uploads: Vec<Option<Upload>> = items.iter().map(upload).collect();
    // Names such as `sam_2012_10_main.c` match too, but they give several students the same id.
    let mut names = HashMap::new();
    let mut all = uploads.iter().flatten();
    let ids_are_consistent =
        all.all(|one| *names.entry(&one.id).or_insert(&one.student) == &one.student);
    Ok(if ids_are_consistent { uploads } else { Vec::new() })
}

fn upload(item: &Item) -> Option<Upload> {
    let found = NAME.captures(&item.name)?;
    let file = found.name("file").or(found.name("typed"))?;
    Some(Upload {
        id: found.name("id").or(found.name("anon"))?.as_str().to_owned(),
        student: found.name("student").map(|name| name.as_str().to_owned()),
        // Canvas accepts feedback only if its name has the number of a file that the student
        // uploaded.
        prefix: found.name("file").map_or("", |file| &item.name[..file.start()]).to_owned(),
        late: found.name("late").or(found.name("anon_late")).is_some(),
        parts: vec![(file.as_str().to_owned(), item.path.clone())],
        ..Upload::default()
    })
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
