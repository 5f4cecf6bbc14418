//! What students may have of the tests, when some checks are hidden, and of the reference.

use anyhow::Result;
use viva_assignment::checker::KitDraft;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::{TESTS, Withheld};
use viva_model::submission::{File, paths};

use super::junit::Test;
use super::{KEY, Suite, layout, matches, names};

pub fn add_to_kit(suite: &Suite, kit: &mut KitDraft, teacher: &dyn Teacher) -> Result<()> {
    let tests = suite.run_reference_tests(teacher)?;
    let ids = suite.checks.iter().map(|(id, _)| id.clone());
    let hidden: Vec<_> = ids.filter(|id| kit.is_hidden(id)).collect();
    let (paths, withheld) =
        suite.apart_from(&hidden, tests.as_deref().unwrap_or_default(), teacher.files());
    paths.into_iter().for_each(|path| kit.include(path));
    withheld.iter().for_each(|id| kit.withhold(id, Withheld::All));
    // A kit has no reference, so it must say what viva would learn from one.
    if let Some(tests) = tests {
        let in_kit = |name: &str| kit.files().any(|file| file.text().contains(function(name)));
        let skipped = names(&tests, |test| test.skipped && in_kit(&test.name));
        let suite =
            Suite { layout: layout::of_reference(teacher.files()), skipped, ..suite.clone() };
        kit.values.insert(KEY.into(), toml::Value::try_from(suite)?);
    }
    Ok(())
}

impl Suite {
    /// The paths of the files that hold no test of a `hidden` check, and the checks that cannot
    /// be judged with those alone. If it is unclear where a hidden test is, no file is safe.
    fn apart_from(
        &self,
        hidden: &[String],
        tests: &[Test],
        assignment: &[File],
    ) -> (Vec<String>, Vec<String>) {
        if !self.checks.iter().any(|(id, _)| hidden.contains(id)) {
            return (vec![TESTS.to_owned()], Vec::new());
        }
        let tests = names(tests, |test| !test.skipped);
        let chosen_by = |patterns: &[String]| -> Vec<&String> {
            tests.iter().filter(|test| patterns.iter().any(|it| matches(it, test))).collect()
        };
        let hidden = self.checks.iter().filter(|(id, _)| hidden.contains(id));
        let secrets: Vec<_> = hidden.flat_map(|(_, patterns)| chosen_by(patterns)).collect();
        let files = assignment.iter().filter(|it| paths::within(TESTS, &it.path).is_some());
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
            return (Vec::new(), self.checks.iter().map(|(id, _)| id.clone()).collect());
        }
        let lost = self.checks.iter().filter(|(_, it)| chosen_by(it).iter().any(is_secret));
        let (open, lost) = (open.iter().map(|it| it.path.clone()), lost.map(|(id, _)| id.clone()));
        (open.collect(), lost.collect())
    }
}

/// The last part of a test's name, without its parameters.
fn function(test: &str) -> &str {
    let bare = test.split(['(', '[']).next().unwrap_or(test);
    bare.rsplit('.').next().unwrap_or(bare)
}
