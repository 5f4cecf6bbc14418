//! Decides whether an assignment is the one that an output folder already contains.
//!
//! A name proves nothing: folders get renamed, and two courses can each have a `homework1`.

use std::path::Path;

use anyhow::Result;
use viva_assignment::Assignment;
use viva_report::Destination;

use crate::folder::{CopyRecord, Manifest, OutputFolder};
use crate::session::fixable;

/// Where an assignment comes from, compared with the one in the output folder.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    /// The same folder, the same bundled name, or a copy of `.viva/assignment`.
    Same,
    /// Another place, and the old assignment has no folder any more, or never had one.
    Successor,
    /// Another place, while the old assignment's folder still exists.
    Other,
}

/// Refuses another assignment, which would erase the results and inherit the marks.
/// `stored` is the folder's copy if that is intact, and `new.folder` is an absolute path.
pub fn ensure_same(
    output: &OutputFolder,
    earlier: &Manifest,
    stored: Option<&Assignment>,
    new: &Assignment,
) -> Result<()> {
    // Digests are computed again where possible, because another viva may compute them differently.
    let old = stored.map(CopyRecord::of).or_else(|| earlier.copy.clone());
    let accepted = match &old {
        Some(old) => is_same(old, &CopyRecord::of(new), source(earlier, new)),
        None => earlier.assignment == new.name,
    };
    if accepted {
        return Ok(());
    }
    Err(fixable(
        format!(
            "{} contains the grades of {}, and {} seems to be another assignment. Nothing was changed",
            output.path().display(),
            describe(&earlier.assignment, earlier.assignment_folder.as_deref()),
            describe(&new.name, new.folder.as_deref()),
        ),
        "give --out a new folder. If it really is the same assignment, add --same-assignment, \
         which replaces the results and keeps the marks",
    ))
}

fn describe(name: &str, folder: Option<&Path>) -> String {
    folder.map_or(format!("`{name}`"), |folder| format!("`{name}` ({})", folder.display()))
}

fn source(earlier: &Manifest, new: &Assignment) -> Source {
    let original = earlier.original.as_ref().map(|original| &original.folder);
    let graded = original.unwrap_or(&earlier.assignment_folder);
    let is_same = match &new.folder {
        None => graded.is_none() && earlier.assignment == new.name,
        Some(folder) => {
            [graded, &earlier.assignment_folder].contains(&&new.folder)
                || earlier.copy.as_ref().is_some_and(|copy| copy.was_copied_to(folder))
        }
    };
    match graded {
        _ if is_same => Source::Same,
        Some(folder) if folder.exists() => Source::Other,
        _ => Source::Successor,
    }
}

fn is_same(old: &CopyRecord, new: &CopyRecord, source: Source) -> bool {
    let (same_title, same_judging) = (old.title == new.title, old.judging == new.judging);
    let has_title = new.title.is_some();
    let shares_a_check = old.checks.iter().any(|id| new.checks.contains(id));
    match source {
        Source::Same => same_judging || same_title && (has_title || shares_a_check),
        Source::Successor => same_title && (same_judging || has_title && shares_a_check),
        Source::Other => same_title && same_judging,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(title: Option<&str>, check: &str, judging: &str) -> CopyRecord {
        let (title, checks) = (title.map(str::to_owned), vec![check.to_owned()]);
        CopyRecord { title, checks, judging: judging.into(), files: String::new() }
    }

    #[test]
    fn the_further_an_assignment_is_from_the_old_folder_the_less_it_may_differ() {
        let (one, two) = (Some("One"), Some("Two"));
        for (old_title, new, expected) in [
            (one, record(one, "a", "old"), [true, true, true]),
            (None, record(None, "a", "old"), [true, true, true]),
            (one, record(one, "a", "new"), [true, true, false]),
            (one, record(one, "b", "new"), [true, false, false]),
            (one, record(two, "a", "old"), [true, false, false]),
            (None, record(None, "a", "new"), [true, false, false]),
            (None, record(None, "b", "new"), [false, false, false]),
            (one, record(two, "a", "new"), [false, false, false]),
        ] {
            let old = record(old_title, "a", "old");
            let sources = [Source::Same, Source::Successor, Source::Other];
            assert_eq!(sources.map(|source| is_same(&old, &new, source)), expected, "{new:?}");
        }
    }
}
