//! What students may have of the tests, when some checks are hidden, and of the reference.

use anyhow::Result;

use super::{Suite, TESTS, layout, matches, names};
use crate::judge::Work;
use crate::submission::{File, paths};

impl Suite {
    /// The suite for a kit with these files, which has no reference to ask.
    pub fn without_reference(&self, kit: &[File], work: &Work) -> Result<Suite> {
        let Some(roll) = &*self.roll(work)? else {
            return Ok(self.clone());
        };
        let in_kit = |name: &str| kit.iter().any(|file| file.text().contains(function(name)));
        let skipped = names(roll, |test| test.skipped && in_kit(&test.name));
        Ok(Suite { layout: layout::of_reference(work), skipped, ..self.clone() })
    }

    /// The paths of the files that hold no test of a `hidden` check, and the checks that cannot
    /// be judged with those alone. If it is unclear where a hidden test is, no file is safe.
    pub fn apart_from(&self, hidden: &[String], work: &Work) -> Result<(Vec<String>, Vec<String>)> {
        if !self.checks.iter().any(|(id, _)| hidden.contains(id)) {
            return Ok((vec![TESTS.to_owned()], Vec::new()));
        }
        let roll = self.roll(work)?;
        let roll = names(roll.as_deref().unwrap_or_default(), |test| !test.skipped);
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
