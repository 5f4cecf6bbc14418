//! Records which runs of a check failed, and what their inputs have in common.
//!
//! Nothing here runs a program.

mod conditions;
mod inputs;
mod properties;
mod separate;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use viva_model::result::{Exhibit, FailedRuns, RunRecord, Verdict};
use viva_reading::numbers::{self, Notation};

use super::case::Case;
use super::tally::CheckOutcomes;

/// Only this many failed runs go into [`FailedRuns::wrong_numbers`].
const MAX_DIGESTED: usize = 64;

/// A row, with its verdict if it failed.
type Run<'a> = (&'a Case, Option<&'a Verdict>);

/// `None` if no run failed. It does not depend on whether the whole check is hidden, because that
/// can change without grading again.
pub fn record(check: &CheckOutcomes) -> Option<Box<RunRecord>> {
    let all: Vec<Run> = check.outcomes.iter().map(|(row, it)| (*row, it.failure())).collect();
    all.iter().find_map(|(_, failure)| *failure)?;
    let shown: Vec<Run> = all.iter().copied().filter(|(row, _)| !row.hidden).collect();
    let with_hidden = (shown.len() < all.len()).then(|| failed_runs(&all));
    Some(Box::new(RunRecord { shown: failed_runs(&shown), with_hidden }))
}

fn failed_runs(runs: &[Run]) -> FailedRuns {
    let failed: Vec<_> = runs.iter().filter_map(|&(row, failure)| Some((row, failure?))).collect();
    let results: Vec<_> = runs.iter().map(|(row, failure)| (*row, failure.is_some())).collect();
    FailedRuns {
        tried: runs.len(),
        failed: failed.iter().map(|(row, _)| row.origin.index).collect(),
        condition: separate::condition(&results),
        wrong_numbers: wrong_numbers(&failed[..failed.len().min(MAX_DIGESTED)]),
    }
}

/// Numbers that the program gives in all of these runs are taken to be part of its wording.
fn wrong_numbers(failed: &[(&Case, &Verdict)]) -> Vec<u16> {
    let given: Vec<_> = failed.iter().map(|(_, failure)| given_numbers(failure)).collect();
    let wording = given.iter().cloned().reduce(|a, b| &a & &b).unwrap_or_default();
    let digest = |(numbers, (row, _)): (&BTreeSet<u64>, &(&Case, _))| {
        let wrong = &(numbers - &wording) - &known_numbers(row);
        let [first, second, ..] = *blake3::hash(format!("{wrong:?}").as_bytes()).as_bytes();
        if wrong.is_empty() { 0 } else { u16::from_le_bytes([first, second]).max(1) }
    };
    let mut digests: Vec<_> = given.iter().zip(failed).map(digest).collect();
    while digests.pop_if(|it| *it == 0).is_some() {}
    digests
}

fn given_numbers(failure: &Verdict) -> BTreeSet<u64> {
    let output = failure.exhibits.iter().find_map(|exhibit| match exhibit {
        Exhibit::Dialogue { transcript, .. } => Some(transcript.last().text()),
        _ => None,
    });
    // The message about a call has the value that it returned.
    numbers_in(output.as_ref().unwrap_or(&failure.message)).collect()
}

/// The numbers in the input and in the right answer.
fn known_numbers(row: &Case) -> BTreeSet<u64> {
    let texts = row.steps.iter().flat_map(|step| step.texts()).chain(&row.stdin).chain(&row.args);
    texts.flat_map(|text| numbers_in(&text.0)).collect()
}

fn numbers_in(text: &str) -> impl Iterator<Item = u64> + use<> {
    numbers::find(text, Notation::USUAL).into_iter().map(|it| it.number.identity())
}
