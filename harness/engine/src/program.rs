//! Runs a built program for the checkers. It counts the dialogues, and interprets crashes according
//! to the program's language.

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use viva_assignment::Rubric;
use viva_assignment::checker::ReplayedCase;
use viva_languages::build::{Built, Candidate};
use viva_languages::calls::{Drivers, PreparedCalls};
use viva_model::call::{CallBatch, CallResults};
use viva_model::dialogue::{End, Input, Limits, Player, Program, Setup, Transcript};
use viva_model::progress::{Observer, Unobserved};
use viva_model::result::{Exhibit, Status, Verdict};
use viva_model::retry::Retry;
use viva_model::submission::{Submission, paths};
use viva_sandbox::{Launcher, ProgramFacts, Runner};

use crate::calls;
use crate::memory::Inspector;
use crate::observed::{NeedsBroker, Observed};

/// All dialogues are run again if the program behaves differently in a warm runtime, or if viva
/// finds that it mistook a pause for a wait for input.
const START_OVER: Retry = Retry { waits: &[Duration::ZERO; 11], applies_to: must_start_over };
/// Messages that show that the machine lacks a resource or a library, which is not the program's fault.
const RESOURCE_ERRORS: [&str; 7] = [
    "error while loading shared libraries",
    "version `GLIBCXX_",
    "version `CXXABI_",
    "No space left on device",
    "Too many open files in system",
    "insufficient memory for the Java Runtime",
    "Error occurred during initialization of",
];

const MISSING_IN_HIDDEN_CASE: &str = "In a hidden case, the program needs something that this \
    machine does not have. Staff can see what it is with `viva check --reveal`.";

pub struct BuiltProgram {
    runner: Runner,
    built: Built,
    /// Present if the assignment calls functions.
    drivers: Option<Drivers>,
    limits: Limits,
    dialogues: AtomicUsize,
    review_verdict: OnceLock<Verdict>,
    hidden_review_verdict: OnceLock<Verdict>,
    denied: Mutex<Option<&'static str>>,
}

impl BuiltProgram {
    pub(super) fn new(
        launcher: Launcher,
        built: Built,
        candidate: &Candidate,
        submission: &Submission,
        rubric: &Rubric,
    ) -> BuiltProgram {
        let mut runner =
            Runner::new(launcher, built.command.clone(), built.files(), rubric.limits.clone());
        if let Some(runtime) = built.runtime {
            let sources = candidate.sources.iter().map(|source| source.text.as_str()).collect();
            let supplied =
                rubric.build.supplied.iter().map(|file| paths::stem(&file.path)).collect();
            runner.reuse_runtime(&ProgramFacts { runtime, sources, supplied });
        }
        BuiltProgram {
            runner,
            built,
            drivers: Drivers::new(candidate, submission, &rubric.build),
            limits: rubric.limits.clone(),
            dialogues: AtomicUsize::new(0),
            review_verdict: OnceLock::new(),
            hidden_review_verdict: OnceLock::new(),
            denied: Mutex::default(),
        }
    }

    /// Whether it is a script that the usual interpreter of its language runs.
    pub(super) fn is_usual_script(&self) -> bool {
        self.built.is_usual_script()
    }

    pub(super) fn with_limits(self, limits: Limits) -> BuiltProgram {
        BuiltProgram { runner: self.runner.with_limits(limits.clone()), limits, ..self }
    }

    /// The number of dialogues since they last started over.
    pub(super) fn dialogues(&self) -> usize {
        self.dialogues.load(Relaxed)
    }

    /// A `review` verdict for the check `builds`, if a dialogue crashed because this machine lacks
    /// something that the program needs.
    pub(super) fn review_verdict(&self) -> Option<&Verdict> {
        self.review_verdict.get().or(self.hidden_review_verdict.get())
    }

    /// See [`Transcript::denied`]. It is about the dialogues since they last started over.
    pub(super) fn denied(&self) -> Option<&'static str> {
        *self.denied.lock().expect("copying cannot panic")
    }

    fn set_denied(&self, what: Option<&'static str>) {
        *self.denied.lock().expect("copying cannot panic") = what;
    }

    /// Returns the verdicts of `check`, after confirming their dialogues in new processes.
    pub(super) fn confirmed_verdicts(
        &self,
        observer: &dyn Observer,
        inspector: Option<Inspector>,
        check: impl Fn(&dyn Program) -> Result<Vec<Verdict>>,
    ) -> Result<Vec<Verdict>> {
        self.retry_until_confirmed(observer, inspector, check, |verdicts| {
            let not_passed: Vec<_> =
                verdicts.iter().filter(|it| it.status != Status::Passed).collect();
            let exhibits = not_passed.iter().flat_map(|verdict| &verdict.exhibits);
            let cited = exhibits.filter_map(|exhibit| match exhibit {
                Exhibit::Dialogue { transcript, .. } => Some(transcript),
                _ => None,
            });
            self.runner.confirm(&cited.collect::<Vec<_>>(), !not_passed.is_empty())
        })
    }

    /// Returns the case that `replay` runs, after confirming its dialogue in a new process.
    pub(super) fn confirmed_case(
        &self,
        replay: impl Fn(&dyn Program) -> Result<ReplayedCase>,
    ) -> Result<ReplayedCase> {
        let confirm = |case: &ReplayedCase| match case.calls {
            // Calls never run in a warm runtime.
            Some(_) => Ok(true),
            None => self.runner.confirm(&[&case.transcript], false),
        };
        self.retry_until_confirmed(&Unobserved, None, replay, confirm)
    }

    fn retry_until_confirmed<T>(
        &self,
        observer: &dyn Observer,
        inspector: Option<Inspector>,
        run: impl Fn(&dyn Program) -> Result<T>,
        confirm: impl Fn(&T) -> Result<bool>,
    ) -> Result<T> {
        let confirmed = START_OVER.run(|| {
            self.dialogues.store(0, Relaxed);
            self.set_denied(None);
            let memory = inspector.map(|it| (it, Mutex::default()));
            let value = run(&Observed { program: self, observer, memory })?;
            ensure!(confirm(&value)?, NotConfirmed);
            Ok(value)
        });
        confirmed.map_err(|error| match must_start_over(&error) {
            true => {
                anyhow!("cannot tell this program's pauses from its waits for input on this system")
            }
            false => error,
        })
    }

    /// Starts a new runtime for each later dialogue. Use this when a person is typing, because a
    /// warm runtime would skip the program's pauses.
    pub fn stop_reusing_runtime(&self) {
        self.runner.stop_reusing_runtime();
    }

    pub(super) fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Counts a dialogue that has ended, and recognizes a crash in it.
    pub(super) fn interpret(&self, setup: &Setup, transcript: Transcript) -> Result<Transcript> {
        self.dialogues.fetch_add(1, Relaxed);
        self.with_crash(&self.built, setup, transcript)
    }

    /// Runs one of the drivers that call the program's functions.
    fn run_driver(&self, driver: &Built, setup: &Setup, limits: Limits) -> Result<Transcript> {
        let runner =
            self.runner.for_other_command(driver.command.clone(), driver.data_files(), limits);
        self.with_crash(driver, setup, runner.run(setup, &mut Input::default().player())?)
    }

    /// Recognizes a crash in a run of `built`.
    fn with_crash(
        &self,
        built: &Built,
        setup: &Setup,
        mut transcript: Transcript,
    ) -> Result<Transcript> {
        if matches!(transcript.end, End::Crashed(_) | End::Exited(1..)) {
            let resource_error =
                RESOURCE_ERRORS.iter().find(|text| transcript.last().output.contains(*text));
            ensure!(
                resource_error.is_none(),
                "the machine lacks something that the program needs: {}",
                resource_error.unwrap_or(&"")
            );
        }
        if let Some(what) = transcript.denied.or_else(|| transcript.reported_denial()) {
            self.set_denied(Some(what));
        }
        built.recognize_crash(&mut transcript);
        built.locate_crash(&mut transcript, self.runner.launcher())?;
        match built.review_after_crash(&transcript) {
            // The message quotes the error, in which the program could have put its input.
            Some(verdict) if setup.hidden => {
                let message = MISSING_IN_HIDDEN_CASE.to_owned();
                let _ = self.hidden_review_verdict.set(Verdict { message, place: None, ..verdict });
            }
            Some(verdict) => drop(self.review_verdict.set(verdict)),
            None => {}
        }
        Ok(transcript)
    }
}

impl Program for BuiltProgram {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.interpret(setup, self.runner.run(setup, player)?)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        let drivers = self.drivers.as_ref().context("the assignment calls no function")?;
        let calls = &PreparedCalls::new(&self.built, drivers, batch, self.runner.launcher())?;
        let (count, limits) = (batch.sequences.len(), &self.limits);
        let sequences = match &calls.driver {
            None => calls.refusals(),
            Some(driver) => {
                let run = &|setup: &Setup, limits| self.run_driver(driver, setup, limits);
                calls::Batch { calls, count, limits, run }.results()?
            }
        };
        self.dialogues.fetch_add(sequences.len(), Relaxed);
        Ok(CallResults { sequences, conventions: calls.conventions() })
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.runner.run_in_parallel(count, work);
    }
}

fn must_start_over(error: &anyhow::Error) -> bool {
    error.is::<NotConfirmed>() || error.is::<NeedsBroker>() || Runner::must_start_over(error)
}

#[derive(Debug)]
struct NotConfirmed;

impl fmt::Display for NotConfirmed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the program behaved differently in a new process")
    }
}
