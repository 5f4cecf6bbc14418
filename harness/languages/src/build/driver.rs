//! Finds the teacher's driver: a supplied file with a `main` that runs the student's code.

use std::sync::Arc;

use viva_model::submission::{File, paths};

use super::BuildSettings;
use super::group::{FilePool, ParsedFile};
use crate::Language;
use crate::summary::{CanStart, FileSummary};

/// A supplied program with one of these names is always the driver.
const NAMES: [&str; 2] = ["main", "driver"];

fn has_drivers_name(path: &str) -> bool {
    NAMES.iter().any(|name| paths::stem(path).eq_ignore_ascii_case(name))
}

/// The languages that have a driver with such a name. If there are any, students can use no other.
pub fn languages(settings: &BuildSettings) -> Vec<&'static str> {
    let language = |file: &File| {
        let language = Language::of(file).filter(|_| has_drivers_name(&file.path))?;
        let can_start = FileSummary::of(language, &language.source(file)).can_start;
        (can_start != CanStart::No).then_some(language.id.as_str())
    };
    settings.supplied.iter().filter_map(language).collect()
}

/// The driver, and then any of the student's files that must be built although it does not lead to
/// them. A supplied program with another name is the driver if it uses the student's code, and the
/// student has no `main`.
pub fn roots(pool: &FilePool) -> Option<Vec<&Arc<ParsedFile>>> {
    let uses_own = |it: &Arc<ParsedFile>| pool.group(&[it]).iter().any(|it| !it.parsed.is_supplied);
    let mut programs =
        pool.files.iter().filter(|it| it.is_supplied && it.summary.can_start != CanStart::No);
    let has_main = pool.own().any(|it| it.summary.can_start == CanStart::Yes);
    let named = programs.clone().find(|it| has_drivers_name(&it.source.path));
    let driver = named.or_else(|| programs.find(|it| !has_main && uses_own(it)))?;
    if uses_own(driver) {
        return Some(vec![driver]);
    }
    // The compiler then says what is missing.
    let likeliest = pool.own().max_by_key(|it| (!it.is_header, it.source.text.len()))?;
    Some(vec![driver, likeliest])
}
