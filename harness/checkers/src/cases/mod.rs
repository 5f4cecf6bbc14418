//! Scripted dialogues, written in TOML.

mod answer;
mod case;
mod expect;
mod kit;
mod mentions;
mod outcome;
pub mod recording;
mod reference;
mod rows;
pub mod screen;
mod script;
mod tally;
mod validation;

use answer::Constants;
use anyhow::{Context, Result};
pub use case::Case;
use outcome::CaseRun;
use script::Run;
use tally::CheckOutcomes;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{
    CaseRange, Checker, CheckerKind, Key, KitDraft, Needs, ReplayedCase, Settings, Snapshot, Work,
};
use viva_assignment::mistake::{Mistake, each, require};
use viva_assignment::{Assignment, REFERENCE};
use viva_model::dialogue::{Program, run_cases};
use viva_model::result::{CaseOrigin, Verdict};
use viva_reading::run_cache::RunCache;

const KEY: &str = "case";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key {
        shown_only: &["hint"],
        ..Key::in_check::<Vec<Case>>(KEY, "Scripted runs of the program.")
    }],
    create: Cases::create,
};

/// The checks that have cases. They are decided together, so that one crash costs points once.
#[derive(Clone, Debug)]
struct Cases {
    checks: Vec<(String, Vec<Case>)>,
    /// Once prepared: for each check, a case for each row, with the reference's answers in it.
    rows: Vec<Vec<Case>>,
}

impl Cases {
    fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
        let mut checks: Vec<(String, Vec<Case>)> = settings.of_checks(KEY)?;
        for case in checks.iter_mut().flat_map(|(_, cases)| cases) {
            case.hidden &= !settings.reveal;
        }
        Ok(Box::new(Cases { checks, rows: Vec::new() }))
    }

    fn all(&self) -> impl Iterator<Item = &Case> {
        self.checks.iter().flat_map(|(_, cases)| cases)
    }
}

impl Checker for Cases {
    fn check_ids(&self) -> Vec<String> {
        self.checks.iter().map(|(id, _)| id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        Needs { reference: self.all().any(Case::needs_reference), ..Needs::default() }
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        let validate = |case: &Case| {
            case.validate()?;
            let help = format!("put your own solution in the folder {REFERENCE}/");
            let has_one = !case.needs_reference() || assignment.contains(REFERENCE);
            require(has_one, "steps", "this case asks the reference, but there is none", &help)
        };
        self.checks.iter().try_for_each(|(id, cases)| {
            each(KEY, cases, validate).map_err(|mistake| assignment.rubric.in_check(id, mistake))
        })
    }

    fn prepare(&mut self, teacher: &dyn Teacher) -> Result<()> {
        let reference = self.needs().reference.then(|| teacher.reference()).transpose()?;
        let rows = |(id, cases): &(String, Vec<Case>)| {
            let mut rows: Vec<_> = cases.iter().flat_map(Case::rows).collect();
            if let Some(reference) = &reference {
                reference::fill_in(&mut rows, &**reference)
                    .with_context(|| format!("cannot learn what `{id}` expects"))?;
            }
            Ok(rows)
        };
        self.rows = self.checks.iter().map(rows).collect::<Result<_>>()?;
        Ok(())
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let mut cache = RunCache::default();
        let mut checks = Vec::new();
        for ((id, _), cases) in self.checks.iter().zip(&self.rows) {
            let runs = run_cases(program, cases, |case| case.recall_or_play(&cache, program))?;
            for (case, run) in cases.iter().zip(&runs) {
                cache.add(&case.setup(), &run.transcript);
            }
            let constants = &constants(cases, &runs);
            let outcomes = cases.iter().zip(&runs).map(|(case, run)| {
                Ok((case, CaseRun { id, case, run, constants }.outcome(work.assignment)?))
            });
            checks.push(CheckOutcomes {
                id,
                of: cases.len(),
                outcomes: outcomes.collect::<Result<_>>()?,
            });
        }
        Ok(tally::verdicts(checks))
    }

    fn hint(&self, check: &str, CaseOrigin { mut index, .. }: CaseOrigin) -> Option<String> {
        let (_, cases) = self.checks.iter().find(|(id, _)| id == check)?;
        for case in cases {
            match index.checked_sub(case.count_rows()) {
                Some(later) => index = later,
                None => {
                    return case.hint.as_ref().and_then(|_| case.rows().swap_remove(index).hint);
                }
            }
        }
        None
    }

    fn has_hidden_cases(&self) -> bool {
        self.all().any(|case| case.hidden)
    }

    fn add_to_kit(&self, kit: &mut KitDraft, teacher: &dyn Teacher) -> Result<()> {
        self.checks.iter().try_for_each(|(id, cases)| kit::add(id, cases, kit, teacher))
    }

    fn snapshots(&self, teacher: &dyn Teacher) -> Result<Vec<Snapshot>> {
        let with_snapshot = self.all().filter(|case| case.snapshot.is_some());
        let rows: Vec<_> = with_snapshot.flat_map(Case::rows).collect();
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let reference = teacher.reference()?;
        let runs = run_cases(&*reference, &rows, |case| case.play_reference(&*reference))?;
        let names = rows.into_iter().filter_map(|case| case.snapshot);
        let snapshots = names.zip(runs).map(|(name, run)| {
            let current = screen::screen(&run.transcript);
            Snapshot {
                path: screen::path(&name),
                stored: screen::load(&name, teacher.files()).unwrap_or_default(),
                file_text: screen::stored(&current),
                current,
            }
        });
        Ok(snapshots.collect())
    }

    fn cases(&self) -> Vec<CaseRange> {
        let series = |(id, cases): &(String, Vec<Case>)| CaseRange {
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
    ) -> Result<ReplayedCase> {
        let named = self.checks.iter().filter(|(id, _)| Some(id.as_str()) == check);
        let case = named.flat_map(|(_, cases)| shown_rows(cases)).nth(number as usize - 1);
        let case = case.context("there is no such case")?;
        Ok(ReplayedCase {
            caption: format!("In the case {}", CaseRange::name(check, number)),
            setup: case.setup(),
            transcript: case.play(program)?.transcript,
        })
    }
}

/// Hidden cases have no number, so a case has the same one in the kit.
fn shown_rows(cases: &[Case]) -> impl Iterator<Item = Case> {
    cases.iter().filter(|case| !case.hidden).flat_map(Case::rows)
}

/// Ignores numbers that appear in every run, unless every case expects the same answer.
fn constants(cases: &[Case], runs: &[Run]) -> Constants {
    let numbers =
        |case: &Case| case.steps.iter().map(|step| step.number.clone()).collect::<Vec<_>>();
    if cases[..runs.len()].iter().all(|case| numbers(case) == numbers(&cases[0])) {
        return Constants::default();
    }
    Constants::among(runs.iter().map(|run| run.replies.as_slice()))
}
