//! Looks for a smaller input on which a program fails in the same way.
//!
//! The result is only shown. Points come from the generated rows, which are the same for everyone.

use std::collections::HashSet;

use anyhow::{Context, Result};
use viva_assignment::checker::CaseRange;
use viva_model::call::Value;
use viva_model::result::Verdict;
use viva_model::sampling::spread;
use viva_reading::answers::Rule;

use super::case::Case;
use super::judging::{CheckRows, Judging};
use super::solution::Reference;
use super::{CheckCases, reference};
use crate::generate::{Generator, Input};

/// The limit is a count and not a time, so that the result is the same on a busy machine.
const MAX_CANDIDATES: usize = 400;
/// This many candidates run at the same time.
const BATCH: usize = 8;
/// Calls share a process, so many of them cost no more than a few.
const BATCH_OF_CALLS: usize = 100;
const MAX_CANDIDATE_CALLS: usize = 3000;
/// Replies are read by comparing runs, so each batch is read together with this many earlier rows.
const NEIGHBOURS: usize = 12;
/// Each run that ends in one of these takes long, so the search stops there.
const SLOW_CAUSES: [&str; 4] = ["timeout", "memory-limit", "output-limit", "process-limit"];

pub struct Shrinking<'a> {
    pub check: &'a CheckCases,
    pub reference: &'a Reference,
    /// The row that the verdict describes.
    pub row: &'a Case,
    /// The generated rows of the same case, each with whether the program failed it.
    pub results: Vec<(&'a Case, bool)>,
}

/// What became of a batch of candidates.
enum Batch {
    /// The candidate with this index fails. Its row has the reference's answers.
    Fails(usize, Box<(Case, Verdict)>),
    NoneFails,
    Stop,
}

impl Shrinking<'_> {
    /// The verdict on the smallest input that was found, with the same credit and notes.
    pub fn smallest(&self, verdict: Verdict, judging: &mut Judging) -> Result<Verdict> {
        let case = &self.check.cases[self.row.origin.case];
        let (Ok(generator), Some(input)) = (case.allowed_inputs(), &self.row.origin.input) else {
            return Ok(verdict);
        };
        if case.generator.is_some() || case.takes() || case.is_secret() || is_slow(&verdict) {
            return Ok(verdict);
        }
        let (mut input, mut found, mut tried) = (input.clone(), None, HashSet::new());
        let (batch, most) = if case.is_calls() {
            (BATCH_OF_CALLS, MAX_CANDIDATE_CALLS)
        } else {
            (BATCH, MAX_CANDIDATES)
        };
        while tried.len() < most {
            let new = generator.smaller(&input).filter(|it| tried.insert(values_text(it)));
            let mut candidates: Vec<_> = new.take(batch).collect();
            match self.try_batch(&candidates, &generator, &verdict, judging)? {
                Batch::Fails(index, failure) => {
                    // The later candidates may fail too, so they may be proposed again.
                    for later in &candidates[index + 1..] {
                        tried.remove(&values_text(later));
                    }
                    (input, found) = (candidates.swap_remove(index), Some(*failure));
                }
                Batch::NoneFails => {}
                Batch::Stop => break,
            }
        }
        match found {
            Some((row, smaller)) if self.reference_agrees(row.clone(), &generator, judging)? => {
                let name = CaseRange::name(Some(&self.check.id), self.row.origin.number);
                let Verdict { credit, notes, origin, .. } = verdict;
                let case = Some(format!("{name}={}", values_text(&input)));
                Ok(Verdict { case, credit, notes, origin, ..smaller })
            }
            _ => Ok(verdict),
        }
    }

    fn neighbours(&self) -> Vec<(&Case, bool)> {
        if self.row.is_calls() {
            return Vec::new();
        }
        spread(&self.results, NEIGHBOURS).copied().chain([(self.row, true)]).collect()
    }

    fn try_batch(
        &self,
        candidates: &[Input],
        generator: &Generator,
        original: &Verdict,
        judging: &mut Judging,
    ) -> Result<Batch> {
        if candidates.is_empty() {
            return Ok(Batch::Stop);
        }
        let neighbours = self.neighbours();
        let earlier = neighbours.iter().filter_map(|(row, _)| row.origin.input.as_ref());
        let rows = self.answered(earlier.chain(candidates), generator)?;
        let outcomes = judging.outcomes(&[self.check_rows(&rows)])?.remove(0).outcomes;
        let mut result = Batch::NoneFails;
        for (row, outcome) in outcomes {
            let index = row.origin.index;
            match (neighbours.get(index), outcome.failure()) {
                // These few rows are read in another way than all of them were.
                (Some((_, failed)), failure) if *failed != failure.is_some() => {
                    return Ok(Batch::Stop);
                }
                (None, Some(verdict)) if verdict.cause == original.cause => {
                    let failure = Box::new((row.clone(), verdict.clone()));
                    return Ok(Batch::Fails(index - neighbours.len(), failure));
                }
                (None, Some(verdict)) if is_slow(verdict) => result = Batch::Stop,
                _ => {}
            }
        }
        Ok(result)
    }

    /// The rows on which the reference works. Each has the index of its input as its own.
    fn answered<'i>(
        &self,
        inputs: impl Iterator<Item = &'i Input>,
        generator: &Generator,
    ) -> Result<Vec<Case>> {
        let case = &self.check.cases[self.row.origin.case];
        let mut rows: Vec<_> = inputs.map(|input| case.row(generator, input)).collect();
        rows.iter_mut().zip(0..).for_each(|(row, index)| row.origin.index = index);
        rows.retain(|row| case.validate_row(row).is_ok());
        let failures = reference::fill_in(&mut rows, self.reference, &Rule::new(&self.check.rule))?;
        let rows = rows.into_iter().enumerate().filter(|(index, _)| !failures.contains_key(index));
        Ok(rows.map(|(_, row)| row).collect())
    }

    /// Whether the reference gives the expected answer again.
    fn reference_agrees(
        &self,
        row: Case,
        generator: &Generator,
        judging: &Judging,
    ) -> Result<bool> {
        if !self.check.cases[self.row.origin.case].needs_reference() {
            return Ok(true);
        }
        let earlier =
            self.neighbours().into_iter().filter_map(|(row, _)| row.origin.input.as_ref());
        let mut rows = self.answered(earlier, generator)?;
        rows.insert(0, row);
        let program = self.reference.program()?;
        let checks = Judging::new(&*program, judging.files).outcomes(&[self.check_rows(&rows)])?;
        Ok(checks[0].outcomes[0].1.failure().is_none())
    }

    fn check_rows<'r>(&'r self, rows: &'r [Case]) -> CheckRows<'r> {
        CheckRows { id: &self.check.id, rule: Rule::new(&self.check.rule), rows }
    }
}

fn is_slow(verdict: &Verdict) -> bool {
    verdict.cause.as_deref().is_some_and(|cause| SLOW_CAUSES.contains(&cause))
}

/// The values in the order of their names, as in `0,[1, 2],"a"`.
fn values_text(input: &Input) -> String {
    input.values().map(Value::to_string).collect::<Vec<_>>().join(",")
}

/// The row for the values that follow `=` in the name of a case.
pub fn row_for(case: &Case, values: &str) -> Result<Case> {
    let row = || {
        let values: Value = format!("[{values}]").parse().ok()?;
        let values = values.items().filter(|it| it.len() == case.random.len())?;
        let input: Input = case.random.keys().cloned().zip(values.iter().cloned()).collect();
        let generator = case.allowed_inputs().ok().filter(|it| it.allows(&input))?;
        Some(case.row(&generator, &input))
    };
    row().with_context(|| {
        format!("`{values}` is not an input of this case: copy its name with the quotes around it")
    })
}
