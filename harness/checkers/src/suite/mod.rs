//! Runs the teacher's unit tests, such as those for pytest or JUnit, and gives credit for each test
//! that passes.

mod explain;
mod junit;
mod kit_files;
mod layout;

use anyhow::{Context, Result, bail, ensure};
use explain::TestRun;
use junit::Test;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::teacher::{Shell, Teacher};
use viva_assignment::checker::{
    Checker, CheckerKind, Key, KitDraft, Needs, Settings, Subject, Work,
};
use viva_assignment::mistake::{Mistake, each, require, stays_inside};
use viva_assignment::{Assignment, REFERENCE, TESTS};
use viva_languages::Language;
use viva_model::dialogue::{End, Limit, Limits, Program, Reply, Setup, Transcript};
use viva_model::result::{Exhibit, Points, Verdict};
use viva_model::submission::File;

/// If the command runs out of time, it is run again with this share of its time for each test.
const SHARE_FOR_ONE_TEST: f64 = 0.15;
/// That second run may take this many times as long as the first.
const SECOND_RUN_FACTOR: f64 = 6.0;
/// What a runner prints if it is missing, or does not fit this machine or the command.
const BROKEN_RUNNER: [&str; 7] = [
    "No module named pytest",
    "Unable to access jarfile",
    "Missing required subcommand",
    "UnsupportedClassVersionError",
    "class file has wrong version",
    "error while loading shared libraries",
    "LeakSanitizer has encountered a fatal error",
];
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
    /// The ids of those that are hidden.
    #[serde(skip)]
    hidden: Vec<String>,
    /// The tests that ran on the reference, if there is one. Students are graded against this list,
    /// so hiding a failing test does not help them.
    #[serde(skip)]
    reference_tests: Option<Vec<Test>>,
    /// Whether the runner itself tries something that the sandbox refuses.
    #[serde(skip)]
    is_denied_anyway: bool,
}

fn cpu_seconds() -> f64 {
    20.0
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
        let run = self.run_on_reference(teacher)?;
        self.is_denied_anyway = run.as_ref().is_none_or(|run| run.transcript.denied.is_some());
        self.reference_tests = run.map(|run| run.tests);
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
        let run = self.run_for_student(work, work.assignment)?;
        let denied = run.transcript.denied.filter(|_| !self.is_denied_anyway);
        let without_hidden = self.run_without_hidden_tests(work, &run)?;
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
            let verdict = match &without_hidden {
                Some((run, decided)) if decided.contains(id) => {
                    run.verdict(id, &names, work.sources)
                }
                _ => {
                    let may_show_output = self.hidden.is_empty() || self.hidden.contains(id);
                    let mut verdict = run.verdict(id, &names, work.sources);
                    verdict
                        .exhibits
                        .retain(|it| may_show_output || !matches!(it, Exhibit::Text { .. }));
                    verdict
                }
            };
            Ok(denied.into_iter().fold(verdict, Verdict::after_denial))
        };
        self.checks.iter().map(verdict).collect()
    }
}

impl Suite {
    fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
        let checks: Vec<(String, _)> = settings.of_checks(KEY)?;
        let hidden =
            checks.iter().map(|it| it.0.clone()).filter(|id| settings.is_hidden(id)).collect();
        let Some(suite) = settings.section(KEY)? else {
            let help = "add a [tests] section with `run` and `reports`";
            return Err(settings.mistake_at(
                KEY,
                "the assignment has no command to run these tests",
                help,
            ));
        };
        Ok(Box::new(Suite { checks, hidden, ..suite }))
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
    fn run_on_reference(&self, teacher: &dyn Teacher) -> Result<Option<TestRun>> {
        let reference = File::all_within(REFERENCE, teacher.files());
        if reference.is_empty() {
            return Ok(None);
        }
        let run = self
            .run_command(reference, teacher.files(), teacher, None)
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
        Ok(Some(run))
    }

    /// If the command gets stuck, it is run again with a limit for each test.
    fn run_for_student(&self, work: &Work, assignment: &[File]) -> Result<TestRun> {
        let files = layout::students_files(work, &self.layout);
        let run = self.run_command(files.clone(), assignment, work.shell, None)?;
        let is_stuck = matches!(run.transcript.end, End::Limit(Limit::Cpu | Limit::Silence));
        if !is_stuck
            || languages(&run.test_files).iter().all(|it| it.tests.limiting_variables.is_empty())
        {
            return Ok(run);
        }
        let seconds = (self.cpu_seconds * SHARE_FOR_ONE_TEST).ceil();
        let again = self.run_command(files, assignment, work.shell, Some(seconds))?;
        Ok(if again.tests.is_empty() { run } else { again })
    }

    /// A hidden test may have kept the shown ones from running, and the output may quote it. So they
    /// are run again as in a kit. Also returns the ids of the checks that this decides.
    fn run_without_hidden_tests(
        &self,
        work: &Work,
        first: &TestRun,
    ) -> Result<Option<(TestRun, Vec<String>)>> {
        let expected = self.reference_tests.as_deref().unwrap_or_default();
        if self.hidden.is_empty() || first.tests.len() >= expected.len() {
            return Ok(None);
        }
        let (shown, undecided) =
            self.files_without_hidden_tests(&self.hidden, expected, work.assignment);
        let (left_out, kept): (Vec<_>, Vec<_>) = work
            .assignment
            .iter()
            .cloned()
            .partition(|it| it.is_at(TESTS) && !shown.contains(&it.path));
        let decided: Vec<_> =
            self.check_ids().into_iter().filter(|id| !undecided.contains(id)).collect();
        if decided.is_empty() || left_out.iter().any(|file| self.run.contains(file.name())) {
            return Ok(None);
        }
        Ok(Some((self.run_for_student(work, &kept)?, decided)))
    }

    /// `seconds` limits each test, if the runner allows that.
    fn run_command(
        &self,
        mut solution: Vec<File>,
        assignment: &[File],
        shell: &dyn Shell,
        seconds: Option<f64>,
    ) -> Result<TestRun> {
        solution.retain(|file| !self.reports.contains(&file.path));
        let test_files: Vec<_> = assignment.iter().filter(|it| it.is_at(TESTS)).cloned().collect();
        let mut used = languages(&test_files);
        let of_solution = languages(&solution).into_iter().filter(|it| it.tool().find().is_ok());
        used.extend(Vec::from_iter(
            of_solution.filter(|it| used.iter().all(|other| other.id != it.id)),
        ));
        let files = layout::with_tests(solution.clone(), assignment);
        let mut setup = Setup {
            files: files.into_iter().map(|file| (file.path, file.bytes)).collect(),
            env: vec![("TERM".into(), "dumb".into())],
            piped: Some(Vec::new()),
            collect: self.reports.clone(),
            ..Setup::default()
        };
        let mut limits = Limits { cpu_seconds: self.cpu_seconds, ..Limits::for_tools() };
        if let Some(seconds) = seconds {
            limits.cpu_seconds *= SECOND_RUN_FACTOR;
            limits.silence_seconds = limits.silence_seconds.max(2.0 * seconds);
            used.iter().for_each(|language| limit_each_test(&mut setup, language, seconds));
        }
        let shell = shell.command(&self.run, &used, limits)?;
        let transcript = shell.run(&setup, &mut |_: &Transcript| Reply::Stop)?;
        // A report that cannot be parsed, for example because it is truncated, is ignored.
        let reports =
            transcript.files.values().map(|xml| junit::parse(&String::from_utf8_lossy(xml)));
        let mut tests: Vec<_> = reports.flatten().flatten().collect();
        junit::number_repeats(&mut tests);
        let output = &transcript.last().output;
        let is_broken =
            transcript.end == NOT_FOUND || BROKEN_RUNNER.iter().any(|it| output.contains(it));
        let run = TestRun { transcript, tests, solution, test_files };
        ensure!(
            !is_broken || !run.tests.is_empty(),
            "the tests need a program that is not installed, or does not work here: {}",
            run.output()
        );
        Ok(run)
    }
}

fn languages(files: &[File]) -> Vec<&'static Language> {
    let is_used =
        |language: &&Language| files.iter().filter_map(Language::of).any(|it| it.id == language.id);
    Language::all().iter().filter(is_used).collect()
}

fn limit_each_test(setup: &mut Setup, language: &Language, seconds: f64) {
    let variables = language.tests.limiting_variables.iter();
    setup.env.extend(
        variables
            .map(|(name, value)| (name.clone(), value.replace("{seconds}", &seconds.to_string()))),
    );
    setup.files.extend(
        language.limiting_files().iter().map(|&(name, text)| (name.to_owned(), text.into())),
    );
}

fn names(tests: &[Test], wanted: impl Fn(&Test) -> bool) -> Vec<String> {
    tests.iter().filter(|test| wanted(test)).map(|test| test.name.clone()).collect()
}

/// Whether the name contains the pattern, in which `*` matches any text.
fn matches(pattern: &str, name: &str) -> bool {
    pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
