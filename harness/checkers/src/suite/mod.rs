//! Runs the teacher's unit tests, such as those for pytest or JUnit, and gives credit for each test
//! that passes.

mod junit;
mod kit_files;
mod layout;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use junit::Test;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::teacher::{Shell, Teacher};
use viva_assignment::checker::{
    Checker, CheckerKind, Key, KitDraft, Needs, Settings, Subject, Work, ending,
};
use viva_assignment::mistake::{Mistake, each, require, stays_inside};
use viva_assignment::{Assignment, REFERENCE, TESTS};
use viva_languages::Language;
use viva_model::dialogue::{End, Limits, Program, Reply, Setup, Transcript};
use viva_model::result::{Exhibit, Points, Verdict};
use viva_model::submission::File;

/// How much of the test runner's output, and of one test's message, a verdict shows.
const MAX_OUTPUT_CHARS: usize = 3000;
const MAX_MESSAGE_CHARS: usize = 300;
/// The shell's status for a command that it cannot find.
const NOT_FOUND: End = End::Exited(127);

/// The name of both the section and the key of a check.
pub(crate) const KEY: &str = "tests";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[
        Key::section::<Suite>(KEY, "How to run the tests in the assignment's folder `tests/`."),
        Key::in_check::<Vec<String>>(
            KEY,
            "The tests of `[tests]` whose names contain one of these. A `*` stands for anything.",
        ),
    ],
    create: Suite::create,
};

/// A command that runs the tests in the assignment's folder `tests/`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// A shell command. It runs beside the student's files, `supplied/`'s files and `tests/`.
    pub run: String,
    /// The JUnit XML files that it writes.
    pub reports: Vec<String>,
    /// Processor time for the whole command.
    #[serde(default = "cpu_seconds")]
    pub cpu_seconds: f64,
    /// Where there is no reference: the paths that its files would have. `viva kit` writes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<String>,
    /// Where there is no reference: the tests that do not count. `viva kit` writes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// Each check's id, and the patterns that choose its tests.
    #[serde(skip)]
    pub checks: Vec<(String, Vec<String>)>,
    /// The tests that ran on the reference, if there is one. Students are graded against this list,
    /// so hiding a failing test does not help them.
    #[serde(skip)]
    reference_tests: Option<Vec<Test>>,
}

fn cpu_seconds() -> f64 {
    20.0
}

/// One run of the command.
struct TestRun {
    transcript: Transcript,
    tests: Vec<Test>,
}

impl Checker for Suite {
    fn check_ids(&self) -> Vec<String> {
        self.checks.iter().map(|(id, _)| id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        Needs { subject: Subject::Library, reference: true, ..Needs::default() }
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        self.validate_section().map_err(|mistake| mistake.at(KEY))?;
        let is_used = !self.checks.is_empty() || assignment.rubric.withholds();
        let help = "give a [[check]] tests = [\"*\"], or remove the section";
        require(is_used, KEY, "[tests] decides no check", help)
    }

    fn prepare(&mut self, teacher: &dyn Teacher) -> Result<()> {
        self.reference_tests = self.run_reference_tests(teacher)?;
        Ok(())
    }

    fn credit_step(&self) -> Points {
        Points::new(0.01)
    }

    fn add_to_kit(&self, kit: &mut KitDraft, teacher: &dyn Teacher) -> Result<()> {
        kit_files::add_to_kit(self, kit, teacher)
    }

    /// The test command builds the submission itself, so the built program is not used.
    fn run(&self, work: &Work, _program: &dyn Program) -> Result<Vec<Verdict>> {
        let files = layout::students_files(work, &self.layout);
        let run = self.run_command(files, work.assignment, work.shell)?;
        let all = match &self.reference_tests {
            Some(tests) => names(tests, |test| !test.skipped),
            None => names(&run.tests, |test| !self.skipped.contains(&test.name)),
        };
        let verdict = |(id, patterns): &(String, Vec<String>)| {
            let chosen = |name: &&String| patterns.iter().any(|pattern| matches(pattern, name));
            let names: Vec<_> = all.iter().filter(chosen).collect();
            ensure!(
                self.reference_tests.is_none() || !names.is_empty(),
                "no test matches `tests` of `{id}`. There are: {}",
                all.join(", ")
            );
            Ok(run.verdict(id, &names))
        };
        self.checks.iter().map(verdict).collect()
    }
}

impl Suite {
    fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
        let checks = settings.of_checks(KEY)?;
        let Some(suite) = settings.section(KEY)? else {
            let help = "add a [tests] section with `run` and `reports`";
            return Err(settings.mistake_at(
                KEY,
                "the assignment has no command to run these tests",
                help,
            ));
        };
        Ok(Box::new(Suite { checks, ..suite }))
    }

    fn validate_section(&self) -> Result<(), Mistake> {
        let help = "name the JUnit XML that the command writes, as in reports = [\"report.xml\"]";
        require(!self.reports.is_empty(), "reports", "`reports` is empty", help)?;
        each("reports", &self.reports, |name| stays_inside(name))?;
        each("layout", &self.layout, |name| stays_inside(name))?;
        let is_valid = (0.1..=3600.0).contains(&self.cpu_seconds);
        require(is_valid, "cpu_seconds", "`cpu_seconds` must be from 0.1 to 3600", "try 20")
    }

    /// Runs the tests on the reference. If they pass, the command works, so a later failure must
    /// come from the student's code.
    fn run_reference_tests(&self, teacher: &dyn Teacher) -> Result<Option<Vec<Test>>> {
        let reference = File::all_within(REFERENCE, teacher.files());
        if reference.is_empty() {
            return Ok(None);
        }
        let run = self
            .run_command(reference, teacher.files(), teacher)
            .context("cannot run the tests on the reference")?;
        let output = run.output();
        ensure!(
            !run.tests.is_empty(),
            "`{}` reports no test in {}. It printed: {output}",
            self.run,
            self.reports.join(" or ")
        );
        if let Some(Test { name, failure: Some(why), .. }) =
            run.tests.iter().find(|test| !test.skipped && test.failure.is_some())
        {
            bail!("the reference fails the test {name}: {why}");
        }
        Ok(Some(run.tests))
    }

    fn run_command(
        &self,
        mut solution: Vec<File>,
        assignment: &[File],
        shell: &dyn Shell,
    ) -> Result<TestRun> {
        solution.retain(|file| !self.reports.contains(&file.path));
        let mut languages: Vec<_> =
            File::all_within(TESTS, assignment).iter().filter_map(Language::of).collect();
        languages.dedup_by_key(|language| &language.id);
        let limits = Limits { cpu_seconds: self.cpu_seconds, ..Limits::for_tools() };
        let files = layout::with_tests(solution, assignment);
        let setup = Setup {
            files: files.into_iter().map(|file| (file.path, file.bytes)).collect(),
            env: vec![("PYTHONPATH".into(), ".".into()), ("TERM".into(), "dumb".into())],
            piped: Some(Vec::new()),
            collect: self.reports.clone(),
            ..Setup::default()
        };
        let shell = shell.command(&self.run, &languages, limits)?;
        let transcript = shell.run(&setup, &mut |_: &Transcript| Reply::Stop)?;
        // A report that cannot be parsed, for example because it is truncated, is ignored.
        let reports =
            transcript.files.values().map(|xml| junit::parse(&String::from_utf8_lossy(xml)));
        let run = TestRun { tests: reports.flatten().flatten().collect(), transcript };
        let missing = run.tests.is_empty() && run.transcript.end == NOT_FOUND;
        ensure!(!missing, "the tests need a program that is not installed: {}", run.output());
        Ok(run)
    }
}

impl TestRun {
    fn verdict(&self, id: &str, names: &[&String]) -> Verdict {
        let mut by_name = HashMap::new();
        for test in &self.tests {
            by_name
                .entry(&test.name)
                .and_modify(|failure: &mut Option<_>| {
                    *failure = failure.or(test.failure.as_deref())
                })
                .or_insert(test.failure.as_deref());
        }
        if !names.iter().any(|name| by_name.contains_key(name)) {
            return self.none_ran(id);
        }
        let row = |name: &&String| {
            let why = by_name.get(name).copied().unwrap_or(Some("It did not run."))?;
            Some(vec![
                name.to_string(),
                format!("{:.MAX_MESSAGE_CHARS$}", why.lines().next().unwrap_or_default()),
            ])
        };
        let (rows, of): (Vec<_>, _) = (names.iter().filter_map(row).collect(), names.len());
        if rows.is_empty() {
            return Verdict::passed(id, format!("Your code passed {of} of {of} tests."));
        }
        let verdict = Verdict::failed(
            id,
            "test-failed",
            format!("Your code failed {} of {of} tests.", rows.len()),
        );
        let header = vec!["test".to_owned(), "what went wrong".to_owned()];
        let caption = "The tests that failed".to_owned();
        verdict.credit(of - rows.len(), of).showing(Exhibit::Table {
            caption,
            header,
            rows,
            marked: Vec::new(),
        })
    }

    fn none_ran(&self, id: &str) -> Verdict {
        let verdict = match ending::fault(id, "", &self.transcript) {
            Some(fault) => Verdict {
                message: fault.message.replace("before I typed anything", "during the tests"),
                exhibits: Vec::new(),
                ..fault
            },
            None => Verdict::failed(id, "tests-did-not-run", "The tests could not run on your code.")
                .hint("Look for a name that differs from the handout's, or for code that reads input as soon as it is imported."),
        };
        match self.output() {
            text if text.is_empty() => verdict,
            text => {
                verdict.showing(Exhibit::Text { caption: "The tests printed".to_owned(), text })
            }
        }
    }

    fn output(&self) -> String {
        format!("{:.MAX_OUTPUT_CHARS$}", self.transcript.last().text().trim())
    }
}

fn names(tests: &[Test], wanted: impl Fn(&Test) -> bool) -> Vec<String> {
    tests.iter().filter(|test| wanted(test)).map(|test| test.name.clone()).collect()
}

/// Whether the name contains the pattern, in which `*` matches any text.
fn matches(pattern: &str, name: &str) -> bool {
    pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
