//! Scripted dialogues, written in TOML.

mod case;
mod columns;
mod expected;
mod explain;
mod kit;
mod outcome;
mod prompts;
pub mod recording;
mod reference;
mod rows;
pub mod screen;
mod script;
mod table;
mod tally;
mod validation;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
pub use case::Case;
use case::Scalar;
use columns::{CheckRuns, Miss};
use outcome::CaseRun;
use rows::PLACEHOLDER;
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
use viva_reading::answers::Rule;
use viva_reading::reply;
use viva_reading::run_cache::RunCache;

const KEY: &str = "case";
/// The most file names that every run is told of.
const MAX_FILE_NAMES: usize = 64;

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
    checks: Vec<CheckCases>,
}

#[derive(Clone, Debug, Default)]
struct CheckCases {
    id: String,
    rule: String,
    cases: Vec<Case>,
    /// Once prepared: a case for each row, with the reference's answers in it.
    rows: Vec<Case>,
    /// Once prepared: what was taken from the rule in order to read the reference.
    rule_answers: BTreeMap<String, String>,
}

impl Cases {
    fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
        let mut checks: Vec<(String, Vec<Case>)> = settings.of_checks(KEY)?;
        let cases = checks.iter().flat_map(|(_, cases)| cases);
        let names = cases.flat_map(|case| case.files.keys().chain(case.writes.keys()));
        let names: BTreeSet<_> = names.filter(|name| !PLACEHOLDER.is_match(name)).collect();
        let names: Vec<_> = names.into_iter().take(MAX_FILE_NAMES).cloned().collect();
        for case in checks.iter_mut().flat_map(|(_, cases)| cases) {
            case.hidden &= !settings.reveal;
            case.all_file_names.clone_from(&names);
        }
        let check = |(id, cases): (String, _)| CheckCases {
            rule: settings.rule_of(&id).to_owned(),
            id,
            cases,
            ..CheckCases::default()
        };
        Ok(Box::new(Cases { checks: checks.into_iter().map(check).collect() }))
    }

    fn all(&self) -> impl Iterator<Item = &Case> {
        self.checks.iter().flat_map(|check| &check.cases)
    }

    fn check(&self, id: &str) -> Option<&CheckCases> {
        self.checks.iter().find(|check| check.id == id)
    }

    /// The runs of each check.
    fn play(&self, program: &dyn Program) -> Result<Vec<Vec<Run>>> {
        let mut cache = RunCache::default();
        let mut all = Vec::new();
        for CheckCases { rows, .. } in &self.checks {
            let runs = run_cases(program, rows, |case| case.recall_or_play(&cache, program))?;
            for (case, run) in rows.iter().zip(&runs) {
                cache.add(&case.setup(), &run.transcript);
            }
            all.push(runs);
        }
        reply::compare_numbers(all.iter_mut().flatten().flat_map(|run| &mut run.replies));
        Ok(all)
    }
}

impl CheckCases {
    fn outcomes(
        &self,
        runs: &[Run],
        misses: &[Vec<Miss>],
        quit_lines: &[&Scalar],
        work: &Work,
    ) -> Result<CheckOutcomes<'_>> {
        let uses_scanf = work.sources.iter().any(|source| source.text.contains("scanf"));
        let outcomes = self.rows.iter().zip(runs).zip(misses).map(|((case, run), misses)| {
            let run = CaseRun { id: &self.id, case, run, misses, uses_scanf, quit_lines };
            Ok((case, run.outcome(work.assignment)?))
        });
        let wordings: Option<BTreeSet<_>> = misses.iter().flatten().map(Miss::wording).collect();
        Ok(CheckOutcomes {
            id: &self.id,
            of: self.rows.len(),
            outcomes: outcomes.collect::<Result<_>>()?,
            wording: wordings.map(|all| Vec::from_iter(all).join("; ")),
        })
    }

    /// Hidden cases have no number, so a case has the same one in the kit.
    fn shown_rows(&self) -> impl Iterator<Item = Case> {
        self.cases.iter().filter(|case| !case.hidden).flat_map(Case::rows)
    }
}

impl Checker for Cases {
    fn check_ids(&self) -> Vec<String> {
        self.checks.iter().map(|check| check.id.clone()).collect()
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
        self.checks.iter().try_for_each(|CheckCases { id, cases, .. }| {
            each(KEY, cases, validate).map_err(|mistake| assignment.rubric.in_check(id, mistake))
        })
    }

    fn prepare(&mut self, teacher: &dyn Teacher) -> Result<()> {
        let reference = self.needs().reference.then(|| teacher.reference()).transpose()?;
        for check in &mut self.checks {
            let rule = Rule::new(&check.rule);
            check.rows = check.cases.iter().flat_map(Case::rows).collect();
            if let Some(reference) = &reference {
                reference::fill_in(&mut check.rows, &**reference, &rule)
                    .with_context(|| format!("cannot learn what `{}` expects", check.id))?;
            }
            check.rule_answers = rule.answers();
        }
        Ok(())
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let runs = self.play(program)?;
        let rules: Vec<_> = self.checks.iter().map(|check| Rule::new(&check.rule)).collect();
        let check_runs = self.checks.iter().zip(&rules).zip(&runs);
        let check_runs =
            check_runs.map(|((it, rule), runs)| CheckRuns { rule, cases: &it.rows, runs });
        let misses = columns::misses(&check_runs.collect::<Vec<_>>());
        let all_runs =
            self.checks.iter().zip(&runs).flat_map(|(check, runs)| check.rows.iter().zip(runs));
        let quit_lines: Vec<_> = all_runs.filter_map(|(case, run)| case.quit_line(run)).collect();
        let outcomes = self.checks.iter().zip(&runs).zip(&misses);
        let outcomes =
            outcomes.map(|((check, runs), misses)| check.outcomes(runs, misses, &quit_lines, work));
        let mut verdicts = tally::verdicts(outcomes.collect::<Result<_>>()?);
        for ((verdict, check), rule) in verdicts.iter_mut().zip(&self.checks).zip(rules) {
            verdict.rule_answers = check.rule_answers.clone();
            verdict.rule_answers.extend(rule.answers());
        }
        Ok(verdicts)
    }

    fn still_holds(&self, verdict: &Verdict) -> bool {
        let agrees = |check: &CheckCases| Rule::new(&check.rule).agrees_with(&verdict.rule_answers);
        self.check(&verdict.id).is_none_or(agrees)
    }

    fn hint(&self, check: &str, CaseOrigin { mut index, .. }: CaseOrigin) -> Option<String> {
        for case in &self.check(check)?.cases {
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
        self.checks.iter().try_for_each(|check| kit::add(check, kit, teacher))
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
        let series = |check: &CheckCases| CaseRange {
            check: Some(check.id.clone()),
            numbers: 1..=check.shown_rows().count() as i64,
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
        let named = check.and_then(|id| self.check(id));
        let case = named.and_then(|check| check.shown_rows().nth(number as usize - 1));
        let case = case.context("there is no such case")?;
        Ok(ReplayedCase {
            caption: format!("In the case {}", CaseRange::name(check, number)),
            setup: case.setup(),
            transcript: case.play(program)?.transcript,
        })
    }
}
