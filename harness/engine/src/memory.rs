//! Looks for memory errors, by repeating a program's runs in builds that check themselves.
//!
//! The sanitizer repeats every run. valgrind is about thirty times slower, so it repeats only a few,
//! which together take all the paths through the code that any run took.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use anyhow::Result;
use viva_languages::Language;
use viva_languages::build::Candidate;
use viva_languages::memory::{CHECK_AND_END, MemoryTool, paths_taken};
use viva_model::call::{Call, CallBatch, CallEnd};
use viva_model::dialogue::{Crash, End, Input, Limits, Program, Reply, Run, Setup, Transcript};
use viva_model::memory::{MemoryError, MemoryReport, Trial};
use viva_model::sampling::spread;
use viva_model::submission::Submission;

use crate::{Builder, BuiltProgram};

/// valgrind repeats all runs if there are at most this many. Otherwise it repeats at most the second
/// number, for the shown runs and again for the hidden ones.
const FEW_RUNS: usize = 6;
const MAX_SAMPLE: usize = 12;
/// How many sequences of each batch of calls it repeats.
const SAMPLE_OF_CALLS: usize = 20;
/// Of the runs that reached a limit, only this many are repeated.
const MAX_SLOW_RUNS: usize = 1;

/// What the checkers have given a program.
#[derive(Default)]
pub struct Recorded {
    /// Each input, and whether the program used up a resource on it.
    dialogues: Vec<(Input, bool)>,
    batches: Vec<(Setup, Vec<Vec<Call>>)>,
}

impl Recorded {
    pub fn add_run(&mut self, run: &Run) {
        self.dialogues.push((run.input.clone(), run.transcript.end.used_up_a_resource()));
    }

    pub fn add_batch(&mut self, batch: &CallBatch) {
        let sequences = batch.sequences.iter().map(|calls| calls.to_vec()).collect();
        self.batches.push((batch.setup.clone(), sequences));
    }

    /// The different inputs, the smallest first. Their order does not depend on which ended first.
    fn inputs(&self, hidden: bool) -> Vec<&Input> {
        let mut all: Vec<_> =
            self.dialogues.iter().filter(|it| it.0.setup.hidden == hidden).collect();
        all.sort_by_cached_key(|(Input { setup, replies, exchanges }, is_slow)| {
            let given = setup.piped.iter().chain(setup.files.iter().map(|it| &it.1));
            let (typed, bytes) =
                (format!("{replies:?}{:?}{exchanges:?}", setup.args), given.clone().map(Vec::len));
            (*is_slow, typed.len() + bytes.sum::<usize>(), typed, Vec::from_iter(given))
        });
        all.dedup();
        all.truncate(all.iter().filter(|it| !it.1).count() + MAX_SLOW_RUNS);
        all.into_iter().map(|it| &it.0).collect()
    }
}

/// The program to examine.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub builder: Builder<'a>,
    pub candidate: &'a Candidate,
    pub submission: &'a Submission,
}

/// The result of some runs: those that reached no limit, or else the end of the whole check.
type Outcome<T> = Result<Result<T, MemoryReport>>;

impl Inspector<'_> {
    pub fn report(&self, recorded: &Recorded) -> Result<MemoryReport> {
        match Language::named(&self.candidate.language) {
            Some(language) if language.has_memory_checks => {
                Ok(self.search(recorded)?.unwrap_or_else(|it| it))
            }
            Some(_) => Ok(MemoryReport::Managed),
            None => {
                Ok(MemoryReport::Unknown("There is no source to build with memory checks.".into()))
            }
        }
    }

    fn search(&self, recorded: &Recorded) -> Outcome<MemoryReport> {
        /// Ends the search if a step has its answer.
        macro_rules! unless_decided {
            ($outcome:expr) => {
                match $outcome? {
                    Ok(value) => value,
                    Err(report) => return Ok(Err(report)),
                }
            };
        }
        let sanitized = unless_decided!(self.build(MemoryTool::Sanitizer));
        let mut in_valgrind = None;
        let (mut runs, mut sampled) = (0, 0);
        for hidden in [false, true] {
            let batches = || recorded.batches.iter().filter(|it| it.0.hidden == hidden);
            let ended = match dialogues(&sanitized, &recorded.inputs(hidden), true)? {
                Ok(ended) => ended,
                Err(report) => return Ok(Err(self.deeper_cause(&report).unwrap_or(report))),
            };
            runs += ended.len() + unless_decided!(calls(&sanitized, batches(), usize::MAX));
            if ended.is_empty() && batches().next().is_none() {
                continue;
            }
            let program = match &in_valgrind {
                Some(program) => program,
                None => &*in_valgrind.insert(unless_decided!(self.build(MemoryTool::Valgrind))),
            };
            sampled += unless_decided!(dialogues(program, &sample(&ended), false)).len();
            sampled += unless_decided!(calls(program, batches().take(MAX_SAMPLE), SAMPLE_OF_CALLS));
        }
        Ok(Ok(match sampled {
            0 => MemoryReport::Unknown(
                "No run of the program came to an end under the memory checks.".into(),
            ),
            _ => MemoryReport::Clean { runs },
        }))
    }

    /// An invalid access often comes from a pointer or an index that was never set.
    fn deeper_cause(&self, report: &MemoryReport) -> Option<MemoryReport> {
        let MemoryReport::Found { crash, trial } = report else { return None };
        let (Some(MemoryError::InvalidAccess), Trial::Dialogue(run)) = (crash.memory_error, trial)
        else {
            return None;
        };
        let program = self.build(MemoryTool::Valgrind).ok()?.ok()?;
        dialogue(&program, &run.input, false).ok()?.err().filter(|deeper| {
            matches!(deeper, MemoryReport::Found { crash, .. } if crash.memory_error == Some(MemoryError::UninitialisedRead))
        })
    }

    fn build(&self, tool: MemoryTool) -> Outcome<BuiltProgram> {
        let mut rubric = self.builder.assignment.rubric.clone();
        rubric.build = rubric.build.with_memory_tool(tool);
        let slowdown = if tool == MemoryTool::Valgrind { 40.0 } else { 5.0 };
        rubric.limits = Limits {
            cpu_seconds: rubric.limits.cpu_seconds * slowdown + 5.0,
            memory_mb: rubric.limits.memory_mb * 3 + 256,
            output_kb: rubric.limits.output_kb + 1024,
            turns: rubric.limits.turns + 1,
            processes: rubric.limits.processes + 2,
            ..rubric.limits
        };
        let (verdict, program) =
            self.builder.build_for(&rubric, self.candidate, self.submission)?;
        let why = || {
            format!(
                "viva could not compile the program with its memory checks. {}",
                verdict.message.replace("Your program does not compile", "The compiler said")
            )
        };
        Ok(program.ok_or_else(|| MemoryReport::Unknown(why())))
    }
}

/// Each input whose run reached no limit, with the paths that it took.
type Ended<'a> = Vec<(&'a Input, Vec<usize>)>;

fn dialogues<'a>(
    program: &BuiltProgram,
    inputs: &[&'a Input],
    finds_leaks: bool,
) -> Outcome<Ended<'a>> {
    let results = Mutex::new(Vec::from_iter(inputs.iter().map(|_| None)));
    program.run_in_parallel(inputs.len(), &|index| {
        let result = dialogue(program, inputs[index], finds_leaks);
        let goes_on = matches!(result, Ok(Ok(_)));
        results.lock().expect("storing cannot panic")[index] = Some(result);
        goes_on
    });
    let mut ended = Vec::new();
    for (input, result) in inputs.iter().zip(results.into_inner().expect("storing cannot panic")) {
        match result.transpose()? {
            Some(Ok(paths)) => ended.extend(paths.map(|paths| (*input, paths))),
            Some(Err(report)) => return Ok(Err(report)),
            None => {}
        }
    }
    Ok(Ok(ended))
}

/// The paths that the run took, or `None` if it reached a limit.
fn dialogue(
    program: &BuiltProgram,
    input: &Input,
    finds_leaks: bool,
) -> Outcome<Option<Vec<usize>>> {
    let mut replies = input.replies.clone();
    let is_left_waiting = finds_leaks && replies.pop_if(|last| *last == Reply::Stop).is_some();
    let typed = replies.len();
    replies.extend(is_left_waiting.then(|| Reply::Line(CHECK_AND_END.to_owned())));
    let mut transcript = Input { replies, ..input.clone() }.replay(program)?.transcript;
    if let Some(why) = failure_of_tool(&transcript) {
        return Ok(Err(MemoryReport::Unknown(format!(
            "The memory checks do not work here: {why}"
        ))));
    }
    let paths = paths_taken(&transcript);
    let is_after_case = transcript.turns.len() > typed + 1;
    let counts = |crash: &Crash| {
        crash.memory_error.is_some_and(|it| !is_after_case || it == MemoryError::Leak)
    };
    match std::mem::take(&mut transcript.end) {
        End::Crashed(crash) if counts(&crash) => {
            transcript.turns.truncate(typed + 1);
            transcript.turns.last_mut().into_iter().for_each(|turn| turn.typed = None);
            if !is_after_case {
                transcript.end = End::Exited(0);
            }
            let trial = Trial::Dialogue(Box::new(Run { input: input.clone(), transcript }));
            Ok(Err(MemoryReport::Found { crash: crash.into(), trial }))
        }
        end => Ok(Ok((!end.used_up_a_resource()).then_some(paths))),
    }
}

fn failure_of_tool(transcript: &Transcript) -> Option<String> {
    const SIGNS: [&str; 5] = [
        "LeakSanitizer has encountered a fatal error",
        "Sanitizer CHECK failed",
        "Sanitizer: CHECK failed",
        "Shadow memory range interleaves",
        "valgrind: ",
    ];
    let text = transcript.last().text();
    let line = text.lines().find(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    line.filter(|_| transcript.end != End::Exited(0)).map(|line| format!("{line:.200}"))
}

/// The longest input, and then those that take the most paths that are still untried.
fn sample<'a>(ended: &Ended<'a>) -> Vec<&'a Input> {
    if ended.len() <= FEW_RUNS {
        return ended.iter().map(|it| it.0).collect();
    }
    let mut chosen = BTreeSet::from([0, ended.len() - 1]);
    let mut tried: HashSet<_> = chosen.iter().flat_map(|&it| &ended[it].1).collect();
    while chosen.len() < MAX_SAMPLE {
        let gain = |index: &usize| ended[*index].1.iter().filter(|it| !tried.contains(it)).count();
        let Some(best) = (0..ended.len()).rev().max_by_key(gain).filter(|it| gain(it) > 0) else {
            break;
        };
        tried.extend(&ended[best].1);
        chosen.insert(best);
    }
    chosen.into_iter().map(|index| ended[index].0).collect()
}

/// Repeats at most `count` sequences of each batch, and returns how many of them were made.
fn calls<'a>(
    program: &BuiltProgram,
    batches: impl Iterator<Item = &'a (Setup, Vec<Vec<Call>>)>,
    count: usize,
) -> Outcome<usize> {
    let mut made = 0;
    for (setup, sequences) in batches {
        let sequences = spread(sequences, count.min(sequences.len())).map(Vec::as_slice).collect();
        let batch = CallBatch { sequences, setup: setup.clone(), needs_output: false };
        for (calls, results) in batch.sequences.iter().zip(program.call(&batch)?.sequences) {
            match results.last().map(|it| &it.end) {
                Some(CallEnd::Ended(End::Crashed(crash))) if crash.memory_error.is_some() => {
                    let calls = calls.iter().take(results.len()).map(Call::to_string).collect();
                    let trial = Trial::Calls { calls, hidden: setup.hidden };
                    return Ok(Err(MemoryReport::Found { crash: crash.clone().into(), trial }));
                }
                Some(CallEnd::Returned(_) | CallEnd::Finished | CallEnd::Raised(_)) => made += 1,
                _ => {}
            }
        }
    }
    Ok(Ok(made))
}
