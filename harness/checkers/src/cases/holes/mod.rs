//! Finds out whether the cases catch a wrong version of the reference, and what would catch it.

mod answers;
mod behaviour;
mod functions;
mod pieces;
mod pool;
mod probes;
mod stricter;
#[cfg(test)]
mod tests;
mod trial;
mod variation;
mod writing;

use std::collections::HashMap;

use anyhow::{Context, Result};
use behaviour::Behaviour;
use pool::Distance;
use probes::Probe;

use viva_assignment::checker::holes::{Examined, HoleFinder, Original, Remedy};
use viva_model::dialogue::Program;

use super::{Case, Cases};

/// How many rows of a check are run a second time, to see whether the reference uses chance.
const REPEATED_ROWS: usize = 8;
/// How many changes of each kind are tried on a version. One that only has other wording differs on
/// every input, and no change catches it.
const MAX_ATTEMPTS: usize = 6;

/// About this many calls take as long as one dialogue.
const CALLS_PER_RUN: usize = 20;

pub(super) struct Finder<'a> {
    cases: &'a Cases,
    original: Original<'a>,
    rows: Vec<Row<'a>>,
    /// New inputs, the smallest first.
    probes: Vec<Probe>,
    is_repeatable: bool,
}

/// One run of a case.
struct Row<'a> {
    /// The index of its check.
    check: usize,
    /// As the teacher wrote it, with the row's values in place.
    written: Case,
    /// With the reference's answers in place too.
    prepared: &'a Case,
    reference: Behaviour,
}

impl<'a> Finder<'a> {
    /// Returns `None` if the reference crashes or reaches a limit.
    pub fn new(cases: &'a Cases, original: Original<'a>) -> Result<Option<Self>> {
        let mut rows = Vec::new();
        for (check, of) in cases.checks.iter().enumerate() {
            let written = of.open_rows(original.teacher)?.into_iter();
            let mut written: HashMap<_, _> = written.map(|it| (it.origin.index, it)).collect();
            let behaviours = Behaviour::of_all(&Vec::from_iter(&of.rows), original.program)?;
            for (prepared, reference) in of.rows.iter().zip(behaviours) {
                if reference.has_fault() {
                    return Ok(None);
                }
                let written = written.remove(&prepared.origin.index).context("a row is missing")?;
                rows.push(Row { check, written, prepared, reference });
            }
        }
        let probes = probes::all(cases, &rows, original);
        let mut finder = Finder { cases, original, rows, probes, is_repeatable: true };
        finder.is_repeatable = finder.repeats()?;
        finder.call_reference()?;
        Ok(Some(finder))
    }

    fn repeats(&self) -> Result<bool> {
        for check in 0..self.cases.checks.len() {
            let rows: Vec<_> = self.rows_of(check).take(REPEATED_ROWS).collect();
            let again = Behaviour::of_all(
                &Vec::from_iter(rows.iter().map(|it| it.prepared)),
                self.original.program,
            )?;
            if rows.iter().zip(again).any(|(row, again)| row.reference != again) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The rows of a check, in an order in which the first few come from all over it.
    fn rows_of(&self, check: usize) -> impl Iterator<Item = &Row<'a>> {
        let rows: Vec<_> = self.rows.iter().filter(|row| row.check == check).collect();
        spread(rows.len()).map(move |at| rows[at])
    }

    /// The dialogues in which the version differs from the reference, unless it misses full marks.
    fn grade(&self, version: &dyn Program) -> Result<Option<Vec<(&Row<'a>, Behaviour)>>> {
        if !self.passes_checks(true, version)? {
            return Ok(None);
        }
        let mut differing = Vec::new();
        let rows = spread(self.rows.len()).map(|at| &self.rows[at]);
        for row in rows.filter(|row| !row.prepared.is_calls()) {
            let behaviour = Behaviour::of_dialogue(row.prepared, version)?;
            if behaviour == row.reference {
                continue;
            }
            let is_worth_judging = differing.len() < MAX_ATTEMPTS;
            if behaviour.has_fault() || is_worth_judging && self.fails_row(row, version)? {
                return Ok(None);
            }
            differing.push((row, behaviour));
        }
        Ok((differing.is_empty() || self.passes_checks(false, version)?).then_some(differing))
    }

    /// Proposes a new case, with the smallest input on which the version is wrong.
    fn new_case(&self, version: &dyn Program) -> Result<Option<Remedy>> {
        let mut attempts = 0;
        let called = self.call_version(version)?;
        for (probe, called) in self.probes.iter().zip(called) {
            let row = &self.rows[probe.row];
            let Some(right) = probe.reference(row, self.original.program)? else { continue };
            let wrong = called.map_or_else(|| Behaviour::of_dialogue(&probe.case, version), Ok)?;
            if wrong == *right || matches!(wrong, Behaviour::NotTried) {
                continue;
            }
            for case in self.with_answers(probe, right) {
                let toml = writing::case(&case);
                if self.is_caught_by_new_case(row.check, &toml, version)? {
                    let id = &self.cases.checks[row.check].id;
                    return Ok(Some(Remedy {
                        instruction: format!("To catch it, add this case to the check `{id}`:"),
                        toml: format!("[[check.case]]\n{toml}"),
                        difference: wrong.difference(right, &probe.case),
                        is_unusual: probe.distance != Distance::Usual,
                    }));
                }
            }
            attempts += 1;
            if attempts == MAX_ATTEMPTS {
                break;
            }
        }
        Ok(None)
    }
}

impl HoleFinder for Finder<'_> {
    fn runs(&self) -> usize {
        let calls = self.rows.iter().filter(|row| row.prepared.is_calls()).count();
        self.rows.len() - calls + calls / CALLS_PER_RUN
    }

    fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    fn examine(&self, version: &dyn Program) -> Result<Examined> {
        let Some(differing) = self.grade(version)? else { return Ok(Examined::Caught) };
        let mut remedy = self.stricter_step(&differing, version)?;
        if remedy.is_none() {
            remedy = self.smaller_tolerance(version)?;
        }
        if remedy.is_none() {
            remedy = self.new_case(version)?;
        }
        Ok(Examined::FullMarks(remedy))
    }
}

/// The indexes below `count`, in an order that halves the gaps again and again: 0, 4, 2, 6, 1, ...
fn spread(count: usize) -> impl Iterator<Item = usize> {
    let mut all: Vec<_> = (0..count).collect();
    all.sort_by_key(|index| index.reverse_bits());
    all.into_iter()
}
