//! Chooses the test files that go into a kit, so that the tests of hidden checks stay out of it.

use anyhow::Result;
use viva_assignment::checker::KitDraft;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::{TESTS, Withheld};
use viva_model::submission::{File, paths};

use super::junit::Test;
use super::{KEY, Suite, layout, matches, names};

pub fn add_to_kit(suite: &Suite, kit: &mut KitDraft, teacher: &dyn Teacher) -> Result<()> {
    let tests = suite.run_on_reference(teacher)?.map(|run| run.tests);
    let ids = suite.checks.iter().map(|(id, _)| id.clone());
    let hidden: Vec<_> = ids.filter(|id| kit.is_hidden(id)).collect();
    let (paths, withheld) = suite.files_without_hidden_tests(
        &hidden,
        tests.as_deref().unwrap_or_default(),
        teacher.files(),
    );
    paths.into_iter().for_each(|path| kit.include(path));
    withheld.iter().for_each(|id| kit.withhold(id, Withheld::All));
    // A kit has no reference, so it must record the reference's file paths and skipped tests.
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
    /// Returns the paths of the files that contain no test of a `hidden` check, and the ids of the
    /// checks that cannot run with only those files. If the file of a hidden test cannot be
    /// identified, every file is left out.
    pub(super) fn files_without_hidden_tests(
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
        let hidden_tests: Vec<_> = hidden.flat_map(|(_, patterns)| chosen_by(patterns)).collect();
        let files = assignment.iter().filter(|it| paths::within(TESTS, &it.path).is_some());
        // A test's name includes its module or class, which has the same name as its file. A class
        // may also inherit a test from another file, so files are searched for the function's name
        // too.
        let is_in = |test: &str, path: &str| {
            test.split(['.', '$', ':', '/']).any(|part| part == paths::stem(path))
        };
        let (hidden_files, public_files): (Vec<_>, Vec<_>) = files.partition(|file| {
            let text = file.text();
            hidden_tests.iter().any(|test| is_in(test, &file.path) || text.contains(function(test)))
        });
        let is_in_hidden_file =
            |test: &&String| hidden_files.iter().any(|file| is_in(test, &file.path));
        if hidden_tests.is_empty() || !hidden_tests.iter().all(is_in_hidden_file) {
            return (Vec::new(), self.checks.iter().map(|(id, _)| id.clone()).collect());
        }
        let withheld =
            self.checks.iter().filter(|(_, it)| chosen_by(it).iter().any(is_in_hidden_file));
        let (public_files, withheld) =
            (public_files.iter().map(|it| it.path.clone()), withheld.map(|(id, _)| id.clone()));
        (public_files.collect(), withheld.collect())
    }
}

/// The last part of a test's name, without its parameters.
fn function(test: &str) -> &str {
    let bare = test.split(['(', '[']).next().unwrap_or(test).trim_end();
    bare.rsplit('.').next().unwrap_or(bare)
}
