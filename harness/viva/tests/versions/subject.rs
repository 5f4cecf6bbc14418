//! A small program with edited versions, and ways to compare their runs.

use viva_assignment::Assignment;
use viva_engine::Builder;
use viva_engine::repair::versions::{self, Effort, Versions};
use viva_engine::repair::{Method, SourceProgram};
use viva_languages::edits::{Change, Patch};
use viva_languages::{Language, build};
use viva_model::call::{Call, CallBatch, CallEnd, CallResult};
use viva_model::dialogue::{End, Input, Program, Setup};
use viva_model::submission::{File, Submission};
use viva_sandbox::{Machine, Options};

use crate::catalog::CATALOG;

const RUBRIC: &str =
    "format = 1\n[[check]]\nid = 'it'\npoints = 1\nrule = 'Works.'\n[[check.case]]\n";
pub const DIALOGUES: &str = "steps = [{ number = 1 }]";
pub const CALLS: &str = "call = 'f(1)'\nreturns = '1'";

pub struct Subject {
    assignment: Assignment,
    machine: Machine,
    pub program: SourceProgram,
    pub patches: Vec<Patch>,
    pub effort: Effort,
}

/// What was printed and typed in each turn, and the end.
pub type Seen = (Vec<(String, Option<String>)>, End);

impl Subject {
    /// Each edit replaces the first occurrence of a text. `None` if the language is not installed.
    pub fn new(case: &str, files: &[(&str, &str)], edits: &[(&str, &str)]) -> Option<Subject> {
        let file = |(path, text): (&str, &str)| File { path: path.into(), bytes: text.into() };
        let rubric = vec![file(("assignment.toml", &format!("{RUBRIC}{case}")))];
        let assignment = Assignment::parse("test", rubric, &CATALOG).unwrap();
        let submission = Submission::new(files.iter().copied().map(file).collect());
        let candidate = build::candidates(&submission, &assignment.rubric.build).unwrap().remove(0);
        if let Err(missing) = Language::named(&candidate.language).unwrap().tool().find() {
            assert!(std::env::var_os("CI").is_none(), "{missing}");
            eprintln!("left out, because {missing}");
            return None;
        }
        let patch = |&(old, new): &(&str, &str)| {
            let mut sources = candidate.sources.iter().enumerate();
            let (file, at) =
                sources.find_map(|(file, it)| Some((file, it.text.find(old)?))).expect(old);
            Patch { file, changes: vec![Change::new(at..at + old.len(), new)] }
        };
        Some(Subject {
            patches: edits.iter().map(patch).collect(),
            machine: Machine::probe(Options { jobs: 1, cold: false, sandbox: true }).unwrap(),
            program: SourceProgram { submission, candidate },
            assignment,
            effort: Effort::default(),
        })
    }

    fn builder(&self) -> Builder<'_> {
        Builder { assignment: &self.assignment, machine: &self.machine }
    }

    pub fn versions(&self) -> Box<dyn Versions + '_> {
        self.loaded(Method::Together, &self.effort)
    }

    pub fn separate_versions<'a>(&'a self, effort: &'a Effort) -> Box<dyn Versions + 'a> {
        self.loaded(Method::Separately, effort)
    }

    pub fn build_effort(&self) -> u64 {
        Language::named(&self.program.candidate.language).unwrap().effort.build
    }

    fn loaded<'a>(&'a self, method: Method, effort: &'a Effort) -> Box<dyn Versions + 'a> {
        let mut versions = versions::for_program(&self.program, method, self.builder(), effort);
        versions.load(&self.program, &self.patches).unwrap();
        versions
    }

    /// Checks that `observe` sees the same in each version as in a real build of it. Returns whether
    /// no version needed a build of its own.
    pub fn compare<T: PartialEq + std::fmt::Debug>(
        &self,
        observe: impl Fn(&dyn Program) -> T,
    ) -> bool {
        let mut versions = self.versions();
        let mut choosing_effort = 0;
        for index in [None].into_iter().chain((0..self.patches.len()).map(Some)) {
            let edited =
                index.map(|it| self.program.patched(&self.patches[it], &self.assignment).unwrap());
            let edited = edited.as_ref().unwrap_or(&self.program);
            let real = self.builder().first_program(&edited.submission).unwrap().ok();
            let before = self.effort.microseconds();
            let version = versions.version(index).unwrap();
            choosing_effort += self.effort.microseconds() - before;
            let fast = version.map(|it| observe(&*it));
            assert_eq!(fast, real.map(|it| observe(&it)), "{}", edited.candidate.sources[0].text);
        }
        choosing_effort < self.build_effort()
    }

    /// Checks that each edited version ends as given, and that the program itself still works then.
    pub fn assert_ends(&self, input: &Input, ends: &[fn(&End) -> bool]) {
        assert_eq!(ends.len(), self.patches.len());
        let mut versions = self.versions();
        let mut run = |index| seen(&*versions.version(index).unwrap().unwrap(), input);
        let first = run(None);
        assert_eq!(first.1, End::Exited(0));
        for (index, is_expected) in ends.iter().enumerate() {
            let end = run(Some(index)).1;
            assert!(is_expected(&end), "{end:?} with {:?}", self.patches[index]);
            assert_eq!(run(None), first, "after {:?}", self.patches[index]);
        }
    }
}

pub fn piping(text: &str, args: &[&str]) -> Input {
    let args = args.iter().map(|it| it.to_string()).collect();
    Input {
        setup: Setup { piped: Some(text.into()), args, ..Setup::default() },
        ..Input::default()
    }
}

pub fn seen(program: &dyn Program, input: &Input) -> Seen {
    let transcript = input.replay(program).unwrap().transcript;
    let turns = transcript.turns.iter().map(|turn| (turn.text(), turn.typed.clone()));
    (turns.collect(), without_place(transcript.end))
}

fn without_place(mut end: End) -> End {
    if let End::Crashed(crash) = &mut end {
        (crash.place, crash.trace) = (None, String::new());
    }
    end
}

/// The results of sequences, whose calls are separated by semicolons.
pub fn results(program: &dyn Program, sequences: &[&str]) -> Vec<Vec<CallResult>> {
    let parse = |text: &&str| text.split(';').map(|call| call.trim().parse().unwrap()).collect();
    let calls: Vec<Vec<Call>> = sequences.iter().map(parse).collect();
    let sequences = calls.iter().map(Vec::as_slice).collect();
    let batch = CallBatch { sequences, needs_output: true, ..CallBatch::default() };
    let mut results = program.call(&batch).unwrap().sequences;
    for result in results.iter_mut().flatten() {
        match &mut result.end {
            CallEnd::Ended(end) => *end = without_place(end.clone()),
            // A host gives the right line, with its text before the edit.
            CallEnd::Raised(exception) => exception.place.iter_mut().for_each(|it| it.code.clear()),
            _ => {}
        }
    }
    results
}
