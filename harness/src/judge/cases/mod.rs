//! Scripted dialogues, written in TOML.

mod answer;
mod case;
mod expect;
mod mistakes;
mod numbers;
mod outcome;
mod reference;
mod rows;
pub mod screen;
mod script;
mod stuck;
mod tally;
mod words;

use anyhow::{Context, Result};

use super::teacher::{Kept, Teacher};
use super::{Judge, Replay, Series, Work};
use crate::dialogue::{Program, play_all};
use crate::result::Verdict;
use answer::Constants;
pub use case::Case;
use outcome::Trial;
use script::Run;
use tally::Tally;

/// The checks that have cases. They are judged together, so that one crash costs once.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    checks: Vec<(String, Vec<Case>)>,
    /// For each check, a case for each row, with the reference's answers filled in.
    plain: Kept<Vec<Vec<Case>>>,
}

impl Cases {
    pub fn add(&mut self, id: &str, cases: &[Case]) {
        if !cases.is_empty() {
            self.checks.push((id.to_owned(), cases.to_vec()));
        }
    }

    /// What the reference shows in each case that has a snapshot, by the snapshot's name.
    pub fn screens(&self, teacher: &dyn Teacher) -> Result<Vec<(String, String)>> {
        let cases = self.checks.iter().flat_map(|(_, cases)| cases);
        let rows: Vec<_> =
            cases.filter(|case| case.snapshot.is_some()).flat_map(Case::rows).collect();
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let reference = teacher.reference()?;
        let runs = play_all(&*reference, &rows, |case| case.play_reference(&*reference))?;
        let names = rows.into_iter().filter_map(|case| case.snapshot);
        Ok(names.zip(runs.iter().map(|run| screen::screen(&run.transcript))).collect())
    }

    fn make_plain(&self, teacher: &dyn Teacher) -> Result<Vec<Vec<Case>>> {
        let mut cases = self.checks.iter().flat_map(|(_, cases)| cases);
        let reference =
            cases.any(Case::needs_reference).then(|| teacher.reference()).transpose()?;
        let plain = |(id, cases): &(String, Vec<Case>)| {
            let mut rows: Vec<_> = cases.iter().flat_map(Case::rows).collect();
            if let Some(reference) = &reference {
                reference::fill_in(&mut rows, &**reference)
                    .with_context(|| format!("cannot learn what `{id}` expects"))?;
            }
            Ok(rows)
        };
        self.checks.iter().map(plain).collect()
    }
}

impl Judge for Cases {
    fn checks(&self) -> Vec<String> {
        self.checks.iter().map(|(id, _)| id.clone()).collect()
    }

    fn play(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let plain = self.plain.get_or(|| self.make_plain(work.teacher))?;
        let program = &stuck::Sparing::new(program);
        let mut tallies = Vec::new();
        for ((id, _), cases) in self.checks.iter().zip(plain.iter()) {
            let runs = play_all(program, cases, |case| case.play(program))?;
            let constants = &constants(cases, &runs);
            let outcomes = cases.iter().zip(&runs).map(|(case, run)| {
                Ok((case, Trial { id, case, run, constants }.outcome(work.assignment)?))
            });
            tallies.push(Tally { id, of: cases.len(), outcomes: outcomes.collect::<Result<_>>()? });
        }
        Ok(tally::verdicts(tallies))
    }

    fn cases(&self) -> Vec<Series> {
        let series = |(id, cases): &(String, Vec<Case>)| Series {
            check: Some(id.clone()),
            numbers: 1..=shown_rows(cases).count() as i64,
        };
        self.checks.iter().map(series).collect()
    }

    fn replay(
        &self,
        check: Option<&str>,
        number: i64,
        _: &Work,
        program: &dyn Program,
    ) -> Result<Replay> {
        let named = self.checks.iter().filter(|(id, _)| Some(id.as_str()) == check);
        let case = named.flat_map(|(_, cases)| shown_rows(cases)).nth(number as usize - 1);
        let case = case.context("there is no such case")?;
        Ok(Replay {
            caption: format!("In the case {}", Series::name(check, number)),
            setup: case.setup(),
            transcript: case.play(program)?.transcript,
        })
    }
}

/// Hidden cases have no number, so a case has the same one in the kit.
fn shown_rows(cases: &[Case]) -> impl Iterator<Item = Case> {
    cases.iter().filter(|case| !case.hidden).flat_map(Case::rows)
}

/// Only where the answers differ from run to run is a number that never changes no answer.
fn constants(cases: &[Case], runs: &[Run]) -> Constants {
    let numbers =
        |case: &Case| case.steps.iter().map(|step| step.number.clone()).collect::<Vec<_>>();
    if cases[..runs.len()].iter().all(|case| numbers(case) == numbers(&cases[0])) {
        return Constants::default();
    }
    Constants::among(runs.iter().map(|run| run.replies.as_slice()))
}
