//! Turns the outcome of the teacher's tests into a verdict that shows each failing call, what went
//! wrong, and the student's line.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use viva_assignment::TESTS;
use viva_assignment::checker::ending;
use viva_languages::{Language, Source};
use viva_model::dialogue::{Place, Transcript};
use viva_model::result::{Exhibit, Verdict};
use viva_model::submission::{File, paths};

use super::junit::Test;

/// How much of the runner's output, and of one test's message, a verdict shows.
const MAX_OUTPUT_LINES: usize = 12;
const MAX_MESSAGE_CHARS: usize = 300;

const ERROR_WORDS: [&str; 6] =
    ["rror:", "ERROR:", "Exception", "Assertion", "undefined reference", "multiple definition"];

/// A file and a line, as the stack traces of all languages write them.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w./+-]+\.\w+)(?::|", line )(\d+)"#).expect("a valid pattern")
});

/// One run of the command.
pub struct TestRun {
    pub transcript: Transcript,
    pub tests: Vec<Test>,
    /// The solution and the tests, at the paths that the command saw.
    pub solution: Vec<File>,
    pub test_files: Vec<File>,
}

impl TestRun {
    pub fn verdict(&self, id: &str, names: &[&String], sources: &[Source]) -> Verdict {
        let by_name: HashMap<_, _> = self.tests.iter().map(|test| (&test.name, test)).collect();
        if !names.iter().any(|name| by_name.contains_key(name)) {
            return self.none_ran(id, sources);
        }
        let (mut rows, mut first_place) = (Vec::new(), None);
        for &name in names {
            let test = by_name.get(name);
            let Some(why) = test.map_or(Some("It did not run."), |it| it.failure.as_deref()) else {
                continue;
            };
            let trace = test.map_or("", |it| &it.trace);
            let place = self.students_place(trace, sources);
            let at = place.as_ref().map(|it| format!("{}:{}", it.file, it.line));
            let why = if why == "failure" { trace.trim() } else { why };
            let why = format!("{:.MAX_MESSAGE_CHARS$}", why.lines().next().unwrap_or(name));
            rows.push(vec![
                name.clone(),
                why,
                self.failing_call(trace).unwrap_or_default(),
                at.unwrap_or_default(),
            ]);
            first_place = first_place.or(place);
        }
        let (failed, of) = (rows.len(), names.len());
        if failed == 0 {
            return Verdict::passed(id, format!("Your code passed {of} of {of} tests."));
        }
        let mut header =
            ["test", "what went wrong", "the test's line", "your line"].map(str::to_owned).to_vec();
        for column in [3, 2] {
            if rows.iter().all(|row| row[column].is_empty()) {
                rows.iter_mut().chain([&mut header]).for_each(|row| drop(row.remove(column)));
            }
        }
        let table = Exhibit::Table {
            caption: "The tests that failed".to_owned(),
            header,
            rows,
            marked: Vec::new(),
        };
        let message = format!("Your code failed {failed} of {of} tests.");
        Verdict::failed(id, "test-failed", message)
            .credit(of - failed, of)
            .at(first_place)
            .showing(table)
    }

    fn none_ran(&self, id: &str, sources: &[Source]) -> Verdict {
        let verdict = match ending::fault(id, "", &self.transcript) {
            Some(fault) => Verdict {
                message: fault.message.replace("before I typed anything", "during the tests"),
                exhibits: Vec::new(),
                ..fault
            },
            None => Verdict::failed(id, "tests-did-not-run", "The tests could not run on your code.")
                .hint("Look for a name that differs from the handout's, or for code that crashes or reads input before the tests can report."),
        };
        let verdict = verdict.at(self.students_place(&self.transcript.last().text(), sources));
        match self.output() {
            text if text.is_empty() => verdict,
            text => {
                verdict.showing(Exhibit::Text { caption: "The tests printed".to_owned(), text })
            }
        }
    }

    /// The lines of the runner's output that report errors, or else its first lines.
    pub fn output(&self) -> String {
        let text = self.transcript.last().text();
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let is_error =
            |line: &&str| line.starts_with("E  ") || ERROR_WORDS.iter().any(|it| line.contains(it));
        let first_error = lines().position(|line| is_error(&line)).unwrap_or(0);
        let shown = lines().skip(first_error).take_while(|line| {
            !line.starts_with("====") && !line.starts_with("- gen") || first_error == 0
        });
        let shown: Vec<_> =
            shown.take(MAX_OUTPUT_LINES).map(|it| format!("{it:.MAX_MESSAGE_CHARS$}")).collect();
        shown.join("\n")
    }

    /// The innermost line of the student's code in a stack trace.
    fn students_place(&self, trace: &str, sources: &[Source]) -> Option<Place> {
        let (file, line, code) = innermost(trace, &self.solution)?;
        // The file may have been given the name of the reference's.
        let has_line = |it: &&Source| it.text.lines().nth(line - 1) == Some(&code);
        let file = sources.iter().find(has_line).map_or(&file.path, |it| &it.path).clone();
        Some(Place { file, line, code: format!("{code:.MAX_MESSAGE_CHARS$}") })
    }

    fn failing_call(&self, trace: &str) -> Option<String> {
        let (.., code) = innermost(trace, &self.test_files)?;
        Some(format!("{:.MAX_MESSAGE_CHARS$}", code.trim()))
    }
}

/// The innermost frame that is in one of these files: the file, the line's number and its text.
fn innermost<'a>(trace: &str, files: &'a [File]) -> Option<(&'a File, usize, String)> {
    let mut frames = FRAME.captures_iter(trace).filter_map(|frame| {
        let is_test = frame[1].contains(&format!("{TESTS}/"));
        let fits =
            |it: &&File| it.name() == paths::name(&frame[1]) && (!is_test || it.is_at(TESTS));
        Some((files.iter().find(fits)?, frame[2].parse::<usize>().ok()?))
    });
    let first = frames.next()?;
    let is_last = Language::of(first.0).is_some_and(|it| it.innermost_last);
    let (file, line) = if is_last { frames.last().unwrap_or(first) } else { first };
    Some((file, line, file.text().lines().nth(line.checked_sub(1)?)?.to_owned()))
}
