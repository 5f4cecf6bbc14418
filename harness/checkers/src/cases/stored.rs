//! The files of the assignment's folder that cases use: `data`, `files_from` and `writes_from`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use viva_assignment::mistake::{Mistake, require, stays_inside};
use viva_model::submission::{File, paths};

use super::case::Case;

/// The most files that one `data` may match.
pub const MAX_DATA_FILES: usize = 1000;
const ANSWER_EXTENSIONS: [&str; 2] = ["ans", "out"];

/// The contents of those files by their paths. All the cases share one copy.
#[derive(Clone, Default)]
pub struct StoredFiles(Arc<BTreeMap<String, Vec<u8>>>);

impl fmt::Debug for StoredFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

impl StoredFiles {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case>, files: &[File]) -> StoredFiles {
        let paths = cases.flat_map(|case| case.stored_paths(files));
        let with_bytes = |path: String| Some((path.clone(), find(files, &path)?.bytes.clone()));
        StoredFiles(Arc::new(paths.filter_map(with_bytes).collect()))
    }

    pub fn get(&self, path: &str) -> &[u8] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    /// The answer to the input file with this path.
    pub fn answer_to(&self, input: &str) -> &[u8] {
        answer_paths(input).find_map(|path| self.0.get(&path)).map_or(&[], Vec::as_slice)
    }
}

fn find<'a>(files: &'a [File], path: &str) -> Option<&'a File> {
    files.iter().find(|file| file.path == path)
}

fn answer_paths(input: &str) -> impl Iterator<Item = String> {
    let stem = input.rsplit_once('.').filter(|it| !it.1.contains('/')).map_or(input, |it| it.0);
    ANSWER_EXTENSIONS.into_iter().map(move |extension| format!("{stem}.{extension}"))
}

/// Whether a path fits a pattern, in which `*` stands for any text within one name.
fn fits(pattern: &str, path: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == path,
        Some((start, rest)) => path.strip_prefix(start).is_some_and(|path| {
            let name_end = path.find('/').unwrap_or(path.len());
            (0..=name_end).any(|at| path.get(at..).is_some_and(|it| fits(rest, it)))
        }),
    }
}

impl Case {
    /// The input files that `data` matches, with `2.in` before `10.in`.
    fn data_files<'a>(&self, files: &'a [File]) -> Vec<&'a str> {
        let Some(pattern) =
            self.data.as_ref().map(|it| it.trim_start_matches("./").replace('\\', "/"))
        else {
            return Vec::new();
        };
        let is_answer = |path: &str| ANSWER_EXTENSIONS.contains(&&*paths::extension(path));
        let paths = files.iter().map(|file| file.path.as_str());
        let mut paths: Vec<_> =
            paths.filter(|path| fits(&pattern, path) && !is_answer(path)).collect();
        paths.sort_by_key(|path| (paths::folder(path), path.len(), *path));
        paths
    }

    /// One row for each input file.
    pub fn data_rows(&self, files: &[File]) -> Vec<Case> {
        let row = |path: &str| Case {
            data: Some(path.to_owned()),
            within: self.within,
            ..self.filled(&|_| None)
        };
        self.data_files(files).into_iter().map(row).collect()
    }

    /// All the files that it needs from the assignment's folder.
    pub fn stored_paths(&self, files: &[File]) -> Vec<String> {
        let named = self.named_paths();
        let inputs = self.data_files(files);
        let answers =
            inputs.iter().filter_map(|it| answer_paths(it).find(|it| find(files, it).is_some()));
        named
            .into_iter()
            .map(|it| it.1)
            .chain(answers)
            .chain(inputs.iter().map(|&it| it.to_owned()))
            .collect()
    }

    /// The paths in `files_from` and `writes_from` of all its rows, each after its key.
    fn named_paths(&self) -> Vec<(&'static str, String)> {
        if self.files_from.is_empty() && self.writes_from.is_empty() {
            return Vec::new();
        }
        let rows = if self.is_generated() || self.data.is_some() {
            vec![self.clone()]
        } else {
            self.rows()
        };
        let of_row = |row: Case| {
            let given = row.files_from.into_values().map(|path| ("files_from", path));
            given.chain(row.writes_from.into_values().map(|path| ("writes_from", path)))
        };
        let mut paths: Vec<_> = rows.into_iter().flat_map(of_row).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    pub fn validate_stored(&self, files: &[File]) -> Result<(), Mistake> {
        for (key, names) in [("files_from", &self.files_from), ("writes_from", &self.writes_from)] {
            names.keys().try_for_each(|name| stays_inside(name).map_err(|it| it.at(key)))?;
        }
        for (key, path) in self.named_paths() {
            let message = format!("the assignment's folder has no file `{path}`");
            require(
                find(files, &path).is_some(),
                key,
                &message,
                "write its path within that folder",
            )?;
        }
        let Some(pattern) = &self.data else { return Ok(()) };
        let is_alone = self.stdin.is_none()
            && self.steps.is_empty()
            && self.snapshot.is_none()
            && !self.is_calls();
        let is_alone =
            is_alone && self.each.is_empty() && self.table.is_empty() && !self.is_generated();
        let help = "remove `stdin`, `steps`, `call`, `snapshot`, `each`, `table` and `random`";
        require(is_alone, "data", "`data` gives a case all of its input and its answer", help)?;
        require(
            pattern.matches('*').count() <= 4,
            "data",
            "the pattern has more than four `*`",
            "use fewer",
        )?;
        let is_valid = self.within.is_none_or(|it| it.is_finite() && it >= 0.0);
        require(
            is_valid,
            "within",
            "`within` must be zero or more",
            "write it as in within = 1e-6",
        )?;
        let inputs = self.data_files(files);
        let help = "write a pattern within the assignment's folder, as in \"cases/*.in\", and not in samples/";
        require(!inputs.is_empty(), "data", &format!("no file matches `{pattern}`"), help)?;
        let message = format!("more than {MAX_DATA_FILES} files match");
        require(
            inputs.len() <= MAX_DATA_FILES,
            "data",
            &message,
            "divide them among several cases",
        )?;
        inputs.into_iter().try_for_each(|input| {
            let has_answer = answer_paths(input).any(|path| find(files, &path).is_some());
            let help = format!("add {}", Vec::from_iter(answer_paths(input)).join(" or "));
            require(has_answer, "data", &format!("`{input}` has no answer beside it"), &help)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_one_name() {
        assert!(fits("data/*/*.in", "data/secret/1.in") && fits("*a*.in", "é.a.b.in"));
        assert!(!fits("data/*.in", "data/secret/1.in") && !fits("*.in", "1.ini"));
    }
}
