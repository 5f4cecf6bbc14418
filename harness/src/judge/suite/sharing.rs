//! Which files of tests students may have, when some checks are hidden.

use anyhow::Result;

use super::{Suite, TESTS, matches};
use crate::judge::Work;
use crate::submission::paths;

impl Suite {
    /// The paths of the files that hold no test of a `hidden` check, and the checks that cannot
    /// be judged with those alone. If it is unclear where a hidden test is, no file is safe.
    pub fn apart_from(&self, hidden: &[String], work: &Work) -> Result<(Vec<String>, Vec<String>)> {
        if !self.checks.iter().any(|(id, _)| hidden.contains(id)) {
            return Ok((vec![TESTS.to_owned()], Vec::new()));
        }
        let roll = self.call_roll(work)?.unwrap_or_default();
        let chosen_by = |patterns: &[String]| -> Vec<&String> {
            roll.iter().filter(|test| patterns.iter().any(|it| matches(it, test))).collect()
        };
        let hidden = self.checks.iter().filter(|(id, _)| hidden.contains(id));
        let secrets: Vec<_> = hidden.flat_map(|(_, patterns)| chosen_by(patterns)).collect();
        let files = work.assignment.iter().filter(|it| paths::within(TESTS, &it.path).is_some());
        // A test's name holds its module or class, which bears its file's name. A class may also
        // inherit the test from another file, which then has the name of its function.
        let is_in = |test: &str, path: &str| {
            test.split(['.', '$', ':', '/']).any(|part| part == paths::stem(path))
        };
        let (secret, open): (Vec<_>, Vec<_>) = files.partition(|file| {
            let text = file.text();
            secrets.iter().any(|test| is_in(test, &file.path) || text.contains(function(test)))
        });
        let is_secret = |test: &&String| secret.iter().any(|file| is_in(test, &file.path));
        if secrets.is_empty() || !secrets.iter().all(is_secret) {
            return Ok((Vec::new(), self.checks.iter().map(|(id, _)| id.clone()).collect()));
        }
        let lost = self.checks.iter().filter(|(_, it)| chosen_by(it).iter().any(is_secret));
        let (open, lost) = (open.iter().map(|it| it.path.clone()), lost.map(|(id, _)| id.clone()));
        Ok((open.collect(), lost.collect()))
    }
}

/// The last part of a test's name, without its parameters.
fn function(test: &str) -> &str {
    let bare = test.split(['(', '[']).next().unwrap_or(test);
    bare.rsplit('.').next().unwrap_or(bare)
}
