//! Plays rows with a program, and finds the outcome of each.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;
use viva_model::dialogue::{Program, run_cases};
use viva_model::submission::File;
use viva_reading::answers::Rule;
use viva_reading::reply;
use viva_reading::run_cache::RunCache;

use super::case::Case;
use super::columns::{self, CheckRuns, Miss};
use super::outcome::CaseRun;
use super::script::Run;
use super::tally::CheckOutcomes;
use super::{calls, data};

/// The plain rows of one check.
pub struct CheckRows<'a> {
    pub id: &'a str,
    pub rule: Rule,
    pub rows: &'a [Case],
}

/// One program under test, and its runs so far.
pub struct Judging<'a> {
    pub program: &'a dyn Program,
    /// The assignment's files.
    pub files: &'a [File],
    pub uses_scanf: bool,
    cache: RunCache,
}

impl<'a> Judging<'a> {
    pub fn new(program: &'a dyn Program, files: &'a [File]) -> Self {
        Judging { program, files, uses_scanf: false, cache: RunCache::default() }
    }

    pub fn outcomes<'c>(&mut self, checks: &[CheckRows<'c>]) -> Result<Vec<CheckOutcomes<'c>>> {
        let is_dialogue = |check: &&CheckRows| check.rows.first().is_none_or(Case::is_dialogue);
        let dialogues: Vec<_> = checks.iter().filter(is_dialogue).collect();
        let runs = dialogues.iter().map(|it| self.play(it.rows)).collect::<Result<_>>()?;
        let mut dialogues = self.outcomes_of_runs(&dialogues, runs)?.into_iter();
        let outcomes = checks.iter().map(|check| match check.rows.first() {
            Some(row) if row.is_calls() => calls::outcomes(check.id, check.rows, self.program),
            Some(row) if row.data.is_some() => data::outcomes(check.id, check.rows, self.program),
            _ => Ok(dialogues.next().expect("each check has outcomes")),
        });
        outcomes.collect()
    }

    /// The checks are read together, since each shows something of the program's wording.
    pub fn outcomes_of_runs<'c>(
        &self,
        checks: &[&CheckRows<'c>],
        mut runs: Vec<Vec<Run>>,
    ) -> Result<Vec<CheckOutcomes<'c>>> {
        reply::compare_numbers(runs.iter_mut().flatten().flat_map(|run| &mut run.replies));
        let cases: Vec<_> =
            checks.iter().zip(&runs).map(|(it, runs)| as_played(it.rows, runs)).collect();
        let played = checks.iter().zip(&cases).zip(&runs);
        let played: Vec<_> =
            played.map(|((it, cases), runs)| CheckRuns { rule: &it.rule, cases, runs }).collect();
        let misses = columns::misses(&played);
        let all_runs = played.iter().flat_map(|it| it.cases.iter().zip(it.runs));
        let quit_lines =
            &all_runs.filter_map(|(case, run)| case.quit_line(run)).collect::<Vec<_>>();
        let mut all = Vec::new();
        for ((&&CheckRows { id, rows, .. }, played), misses) in
            checks.iter().zip(&played).zip(&misses)
        {
            let mut outcomes = Vec::new();
            for (((row, case), run), misses) in
                rows.iter().zip(played.cases).zip(played.runs).zip(misses)
            {
                let run =
                    CaseRun { id, case, run, misses, uses_scanf: self.uses_scanf, quit_lines };
                outcomes.push((row, run.outcome(self.files)?));
            }
            let wordings: Option<BTreeSet<_>> =
                misses.iter().flatten().map(Miss::wording).collect();
            let wording = wordings.map(|all| Vec::from_iter(all).join("; "));
            all.push(CheckOutcomes { id, of: rows.len(), outcomes, wording });
        }
        Ok(all)
    }

    fn play(&mut self, rows: &[Case]) -> Result<Vec<Run>> {
        let play = |row: &&Case| row.recall_or_play(&self.cache, self.program);
        let mut runs = run_cases(self.program, &Vec::from_iter(rows), play)?;
        // The first generated rows are edge values. A program may hang on those and on no others.
        let rest: Vec<_> = rows[runs.len()..].iter().rev().collect();
        if rest.first().is_some_and(|row| row.origin.input.is_some()) {
            let more = run_cases(self.program, &rest, play)?;
            runs.extend((more.len() == rest.len()).then_some(more).into_iter().flatten().rev());
        }
        for (row, run) in rows.iter().zip(&runs) {
            self.cache.add(&row.setup(), &run.transcript);
        }
        Ok(runs)
    }
}

/// The rows, with the values that were taken from the program's output in place.
fn as_played<'a>(rows: &'a [Case], runs: &[Run]) -> Cow<'a, [Case]> {
    if runs.iter().all(|run| run.taken.is_none()) {
        return Cow::Borrowed(rows);
    }
    let played = |(row, run): (&Case, &Run)| run.taken.as_ref().map_or(row, |it| &it.case).clone();
    rows.iter().zip(runs).map(played).collect()
}
