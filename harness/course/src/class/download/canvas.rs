//! Canvas: a flat zip of `samplesam_LATE_101_9001_main.c`, where 101 is the gradebook's `ID`.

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

/// What Canvas puts before the extension of a name that the student has used before.
static REUSED: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    let pattern = format!(r"^(?<stem>[^.]+?)-(?:[0-9]{{1,2}}|(?<uuid>{uuid}))(?<extension>\..*)?$");
    Regex::new(&pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let uploads: Vec<Option<Upload>> = items.iter().map(upload).collect();
    // Names such as `sam_2012_10_main.c` fit too, but give one id to several students.
    let mut names = HashMap::new();
    let mut all = uploads.iter().flatten();
    let one_each = all.all(|one| *names.entry(&one.id).or_insert(&one.student) == &one.student);
    Ok(if one_each { uploads } else { Vec::new() })
}

fn upload(item: &Item) -> Option<Upload> {
    let found = NAME.captures(&item.name)?;
    let file = found.name("file").or(found.name("typed"))?;
    Some(Upload {
        id: found.name("id").or(found.name("anon"))?.as_str().to_owned(),
        student: found.name("student").map(|name| name.as_str().to_owned()),
        // Canvas takes feedback only under the number of a file that the student uploaded.
        prefix: found.name("file").map_or("", |file| &item.name[..file.start()]).to_owned(),
        late: found.name("late").or(found.name("anon_late")).is_some(),
        parts: vec![(file.as_str().to_owned(), item.path.clone())],
        ..Upload::default()
    })
}

/// Turns `Guess-1.java` back into `Guess.java`. A student may have chosen `part-1.c`, so the
/// number goes only if the files speak of the name without it, and never of the name with it.
pub fn undo_renaming(parts: &mut Parts) {
    if !parts.iter().any(|(name, _)| REUSED.is_match(name)) {
        return;
    }
    let texts: Vec<String> = parts.iter().filter_map(|(_, path)| small_text(path)).collect();
    let text = texts.join("\n").to_lowercase();
    let original = |name: &String| {
        let found = REUSED.captures(name)?;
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
