//! Calls a program's functions, through a driver that viva builds together with the program.
//!
//! A driver reads calls from its standard input, and writes what they did to a file (`wire.rs`). It
//! never sees an expected value. Where a language can inspect its functions as it runs, the driver
//! finds them and converts the arguments. For the others, the language's module reads the
//! signatures (`signature.rs`), viva fits each call to one (`plan.rs`), and the module generates
//! the code that calls it.

mod arrays;
mod drivers;
mod plan;
pub(crate) mod signature;
mod wire;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use drivers::Drivers;
use plan::{PlannedSequence, Planner};
use serde::Deserialize;
use viva_model::call::{CallBatch, CallEnd, CallResult, Conventions};
use viva_model::dialogue::{Setup, Transcript};
use viva_sandbox::Launcher;

use crate::Language;
use crate::build::Built;
use crate::hosts::VersionsBuild;

/// How much of a call's output is kept if it is not judged, and if it is.
const OUTPUT_BYTES: [usize; 2] = [1 << 10, 256 << 10];

/// The table `[calls]` of a `language.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CallSettings {
    conventions: Conventions,
    /// The exceptions that nobody raises on purpose.
    accidents: Vec<String>,
    /// The name of the floating-point type of 32 bits.
    single_precision_type: String,
    /// The processor time in which the driver certainly starts.
    pub(crate) start_seconds: f64,
}

/// A batch of calls, and the driver that can make them.
pub struct PreparedCalls<'a> {
    program: &'a Built,
    batch: &'a CallBatch<'a>,
    sequences: Vec<PlannedSequence<'a>>,
    /// `None` if no call can be made.
    pub driver: Option<Arc<Built>>,
}

/// The functions that a host can call.
#[derive(Default)]
pub struct HostedFunctions {
    /// Calls name them by their indexes. `None` if the host finds functions by name.
    pub(crate) all: Option<Vec<signature::Function>>,
    pub(crate) uncallable: BTreeSet<usize>,
    conventions: OnceLock<Conventions>,
}

impl VersionsBuild {
    pub fn conventions(&self) -> Conventions {
        let find = || PreparedCalls::for_host(self, &CallBatch::default()).conventions();
        self.functions.conventions.get_or_init(find).clone()
    }
}

/// What one run of a driver reported.
pub struct DriverReport {
    /// If false, the driver itself did not start.
    pub has_started: bool,
    pub finished: Vec<Vec<CallResult>>,
    /// The calls that ended in the sequence after those.
    pub unfinished: Vec<CallResult>,
}

impl<'a> PreparedCalls<'a> {
    /// Builds a driver, unless one of `drivers` already serves.
    pub fn new(
        program: &'a Built,
        drivers: &Drivers,
        batch: &'a CallBatch<'a>,
        launcher: &Launcher,
    ) -> Result<PreparedCalls<'a>> {
        let calls = || batch.sequences.iter();
        let refusing = |why: &str| {
            let end = CallEnd::Uncallable(why.to_owned());
            let sequences = calls().map(|_| PlannedSequence::refused(end.clone())).collect();
            Ok(PreparedCalls { program, batch, sequences, driver: None })
        };
        if program.language.is_none() {
            return refusing("the program was handed in without its source");
        }
        let Some(functions) = drivers.functions(program) else {
            let Some(driver) = drivers.by_name(program, launcher)? else {
                return refusing("the program does not build together with viva's own code");
            };
            let sequences = calls().map(|calls| PlannedSequence::by_name(calls)).collect();
            return Ok(PreparedCalls { program, batch, sequences, driver: Some(driver) });
        };
        // Each pass that gives no driver has found another function that cannot be called.
        loop {
            let planner = Planner { functions, broken: drivers.broken(), copy: &program.copy };
            let sequences: Vec<_> = calls().map(|calls| planner.sequence(calls)).collect();
            let used = sequences.iter().flat_map(PlannedSequence::functions).collect();
            let driver = drivers.for_functions(program, &used, launcher)?;
            if driver.is_some() || used.is_empty() {
                return Ok(PreparedCalls { program, batch, sequences, driver });
            }
        }
    }

    /// Prepares calls that a host will make.
    pub fn for_host(host: &'a VersionsBuild, batch: &'a CallBatch<'a>) -> PreparedCalls<'a> {
        let (program, HostedFunctions { all, uncallable, .. }) = (&host.built, &host.functions);
        let plan = |calls| match all {
            Some(functions) => {
                Planner { functions, broken: uncallable.clone(), copy: &program.copy }
                    .sequence(calls)
            }
            None => PlannedSequence::by_name(calls),
        };
        let sequences = batch.sequences.iter().copied().map(plan).collect();
        PreparedCalls { program, batch, sequences, driver: None }
    }

    /// The results, if no call can be made.
    pub fn refusals(&self) -> Vec<Vec<CallResult>> {
        let ends = self.sequences.iter().map(|sequence| sequence.refusal.clone());
        ends.map(|end| end.map(|end| self.completed(end.into())).into_iter().collect()).collect()
    }

    /// How to run the driver so that it makes the calls of these sequences.
    pub fn setup(&self, sequences: Range<usize>) -> Setup {
        let output_bytes = OUTPUT_BYTES[usize::from(self.batch.needs_output)];
        let mut input = format!("{output_bytes} {}\n", sequences.len());
        for sequence in &self.sequences[sequences] {
            input += &sequence.line();
        }
        let collect = vec![wire::RESULTS_FILE.to_owned()];
        Setup { piped: Some(input.into_bytes()), collect, ..self.batch.setup.clone() }
    }

    /// Reads the run that [`PreparedCalls::setup`] started for these sequences.
    pub fn read(&self, sequences: Range<usize>, transcript: &Transcript) -> DriverReport {
        let bytes = transcript.files.get(wire::RESULTS_FILE).map_or(&[][..], Vec::as_slice);
        self.read_bytes(sequences, bytes)
    }

    /// Reads what a driver wrote for these sequences.
    pub fn read_bytes(&self, sequences: Range<usize>, bytes: &[u8]) -> DriverReport {
        let copy = &self.driver.as_deref().unwrap_or(self.program).copy;
        let mut report = wire::read_report(&String::from_utf8_lossy(bytes), copy);
        report.finished.truncate(sequences.len());
        let all = report.finished.iter_mut().map(|results| (results, true));
        let all = all.chain([(&mut report.unfinished, false)]);
        for ((results, is_finished), sequence) in all.zip(&self.sequences[sequences]) {
            let restored = sequence.restore(std::mem::take(results), is_finished);
            *results = restored.into_iter().map(|result| self.completed(result)).collect();
        }
        report
    }

    pub fn conventions(&self) -> Conventions {
        let Some(CallSettings { conventions, single_precision_type, .. }) = self.settings() else {
            return Conventions::default();
        };
        let all = Language::all().iter().flat_map(|it| &it.calls.conventions.exceptions);
        let foreign = all.filter(|name| !conventions.exceptions.contains(name));
        Conventions {
            single_precision: self.program.copy.has_word(single_precision_type),
            foreign_exceptions: foreign.cloned().collect(),
            ..conventions.clone()
        }
    }

    pub fn start_seconds(&self) -> f64 {
        self.settings().map_or(0.0, |settings| settings.start_seconds)
    }

    fn settings(&self) -> Option<&'static CallSettings> {
        self.program.language.map(|language| &language.calls)
    }

    /// Adds what a driver does not know.
    fn completed(&self, mut result: CallResult) -> CallResult {
        match &mut result.end {
            CallEnd::Missing(names) => {
                let own = self.program.copy.members.iter().filter(|it| !it.parsed.is_supplied);
                names.extend(own.flat_map(|it| it.parsed.function_names()).cloned());
                names.retain(|name| name != "main");
            }
            CallEnd::Raised(exception) => {
                let accidents = self.settings().map_or(&[][..], |it| &it.accidents);
                exception.is_accident = exception.classes.iter().any(|it| accidents.contains(it));
            }
            _ => {}
        }
        result
    }
}
