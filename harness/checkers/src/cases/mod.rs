//! Scripted dialogues and function calls, written in TOML.

mod calls;
mod case;
mod columns;
mod data;
mod expected;
mod explain;
mod failures;
mod generated;
mod generator_program;
mod holes;
mod judging;
mod kit;
mod outcome;
mod placeholders;
mod preparing;
mod probes;
mod products;
mod prompts;
pub mod recording;
mod reference;
mod rows;
pub mod screen;
mod script;
mod shrinking;
mod solution;
mod stored;
mod table;
mod taking;
mod tally;
mod unreliable;
mod validation;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
pub use case::{Case, Step};
use judging::{CheckRows, Judging};
use placeholders::PLACEHOLDER;
use shrinking::Shrinking;
use solution::Reference;
use stored::StoredFiles;
use tally::CheckOutcomes;
use viva_assignment::checker::holes::{HoleFinder, Original};
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{
    CaseRange, Checker, CheckerKind, Key, KitDraft, Needs, ReplayedCase, Settings, Snapshot,
    Subject, Work,
};
use viva_assignment::mistake::{Mistake, each, require};
use viva_assignment::{Assignment, REFERENCE};
use viva_model::dialogue::{Program, Setup};
use viva_model::result::{Audience, CaseOrigin, Status, Verdict};
use viva_model::submission::File;
use viva_reading::answers::Rule;

const KEY: &str = "case";
const SHARED_FILES: &str = "files_from";
type SharedFiles = BTreeMap<String, String>;
/// The most file names that every run is told of.
const MAX_FILE_NAMES: usize = 64;

pub const KIND: CheckerKind = CheckerKind {
    keys: &[
        Key {
            shown_only: &["hint"],
            ..Key::in_check::<Vec<Case>>(KEY, "Scripted runs of the program.")
        },
        Key::in_check::<SharedFiles>(
            SHARED_FILES,
            "Files of the assignment's folder that all its cases get, by name.",
        ),
    ],
    create: Cases::create,
};

/// The checks that have cases. They are decided together, so that one crash costs points once.
#[derive(Clone, Debug, Default)]
struct Cases {
    checks: Vec<CheckCases>,
    /// Present once the checker is prepared.
    reference: Option<Arc<Reference>>,
    /// Present once some program has failed a generated row.
    unreliable: Arc<Mutex<Option<unreliable::Rows>>>,
    fresh: probes::FreshRows,
}

#[derive(Clone, Debug, Default)]
struct CheckCases {
    id: String,
    rule: String,
    cases: Vec<Case>,
    /// Once prepared: a case for each row, with the reference's answers in it.
    rows: Vec<Case>,
    /// Once prepared: the number of generated inputs on which the reference failed.
    left_out: usize,
    /// Once prepared: what was taken from the rule in order to read the reference.
    rule_answers: BTreeMap<String, String>,
}

impl Cases {
    fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
        let mut checks: Vec<(String, Vec<Case>)> = settings.of_checks(KEY)?;
        for (id, shared) in settings.of_checks::<SharedFiles>(SHARED_FILES)? {
            let Some((_, cases)) = checks.iter_mut().find(|it| it.0 == id) else {
                return Err(settings.mistake_at(
                    SHARED_FILES,
                    "this check has no case",
                    "add a [[check.case]]",
                ));
            };
            for case in cases {
                let mut all = shared.clone();
                all.retain(|name, _| !case.files.contains_key(name));
                all.append(&mut case.files_from);
                case.files_from = all;
            }
        }
        let cases = checks.iter().flat_map(|(_, cases)| cases);
        let names = cases.flat_map(|case| {
            let stored = case.files_from.keys().chain(case.writes_from.keys());
            case.files.keys().chain(case.writes.keys()).chain(stored)
        });
        let names: BTreeSet<_> = names.filter(|name| !PLACEHOLDER.is_match(name)).collect();
        let names: Vec<_> = names.into_iter().take(MAX_FILE_NAMES).cloned().collect();
        for (id, cases) in &mut checks {
            for case in cases {
                case.hidden &= !settings.reveal;
                case.in_hidden_check = settings.is_hidden(id);
                case.all_file_names.clone_from(&names);
            }
        }
        let check = |(id, cases): (String, _)| CheckCases {
            rule: settings.rule_of(&id).to_owned(),
            id,
            cases,
            ..CheckCases::default()
        };
        Ok(Box::new(Cases { checks: checks.into_iter().map(check).collect(), ..Cases::default() }))
    }

    fn all(&self) -> impl Iterator<Item = &Case> {
        self.checks.iter().flat_map(|check| &check.cases)
    }

    fn load_files(&mut self, files: &[File]) {
        let stored = StoredFiles::of(self.all(), files);
        self.checks
            .iter_mut()
            .flat_map(|check| &mut check.cases)
            .for_each(|case| case.stored = stored.clone());
    }

    fn check(&self, id: &str) -> Option<&CheckCases> {
        self.checks.iter().find(|check| check.id == id)
    }

    fn reference(&self) -> &Reference {
        self.reference.as_ref().expect("the checker is prepared")
    }

    fn check_rows(&self) -> Vec<CheckRows<'_>> {
        let checks = self.checks.iter();
        checks
            .map(|it| CheckRows { id: &it.id, rule: Rule::new(&it.rule), rows: &it.rows })
            .collect()
    }

    fn leave_out_unreliable(&self, checks: &mut [CheckOutcomes], files: &[File]) -> Result<()> {
        let is_at_stake = |(index, check): (usize, &CheckOutcomes)| {
            let mut failed = check.outcomes.iter().filter(|(_, it)| it.failure().is_some());
            failed.any(|(row, _)| self.may_be_unreliable(index, row))
        };
        if checks.iter().enumerate().any(is_at_stake) {
            let unreliable = self.unreliable_rows(files)?;
            for (index, check) in checks.iter_mut().enumerate() {
                let before = check.outcomes.len();
                check.outcomes.retain(|(row, _)| !unreliable.contains(&(index, row.origin.index)));
                check.of -= before - check.outcomes.len();
            }
        }
        Ok(())
    }

    /// The check and the row that `--case` names.
    fn shown_row(&self, check: Option<&str>, number: i64) -> Result<(&CheckCases, &Case)> {
        let found = check.and_then(|id| self.check(id)).and_then(|check| {
            Some((check, check.rows.iter().find(|row| !row.hidden && row.origin.number == number)?))
        });
        found.context("there is no such case")
    }
}

fn replayed(caption: String, row: &Case, program: &dyn Program) -> Result<ReplayedCase> {
    if row.is_calls() {
        return calls::replay(caption, row, program);
    }
    let transcript = row.play(program)?.transcript;
    let transcript = if row.data.is_some() { data::with_output(&transcript) } else { transcript };
    Ok(ReplayedCase {
        setup: Setup { piped_output: None, ..row.setup() },
        ..ReplayedCase::new(caption, transcript)
    })
}

impl Checker for Cases {
    fn check_ids(&self) -> Vec<String> {
        self.checks.iter().map(|check| check.id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        let functions: BTreeSet<_> = self.all().flat_map(Case::called_names).collect();
        Needs {
            subject: if self.all().all(Case::is_calls) {
                Subject::Library
            } else {
                Subject::Program
            },
            reference: self.all().any(Case::needs_reference),
            functions: functions.into_iter().collect(),
            ..Needs::default()
        }
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        let validate = |case: &Case| {
            case.validate()?;
            case.validate_stored(&assignment.files)?;
            let has_generator = case.generator.as_ref().is_none_or(|it| assignment.contains(it));
            let help = "name a source file or a folder within the assignment's folder";
            require(has_generator, "generator", "there is no such program", help)?;
            let mut help = format!("put your own solution in the folder {REFERENCE}/");
            if case.is_calls() {
                help += ", or give each call `returns` or `any_result = true`";
            }
            let has_one = !case.needs_reference() || assignment.contains(REFERENCE);
            let key = if case.call.is_some() { "call" } else { "steps" };
            require(has_one, key, "this case asks the reference, but there is none", &help)
        };
        self.checks.iter().try_for_each(|CheckCases { id, cases, .. }| {
            let is_of_one_kind = |case: &Case| match case.is_calls() == cases[0].is_calls() {
                true if case.data.is_some() != cases[0].data.is_some() => Err(Mistake::new(
                    "a check cannot have both `data` and other cases",
                    "make two checks",
                )),
                true => validate(case),
                false => Err(Mistake::new(
                    "a check cannot have both calls and dialogues",
                    "make two checks",
                )),
            };
            each(KEY, cases, is_of_one_kind)
                .map_err(|mistake| assignment.rubric.in_check(id, mistake))
        })
    }

    fn prepare(&mut self, teacher: &dyn Teacher) -> Result<()> {
        self.load_files(teacher.files());
        let reference = Arc::new(Reference::new(teacher));
        self.checks.iter_mut().try_for_each(|check| check.prepare(teacher, &reference))?;
        self.reference = Some(reference);
        (self.unreliable, self.fresh) = Default::default();
        Ok(())
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let mut judging = Judging::new(program, work.assignment);
        judging.uses_scanf = work.sources.iter().any(|source| source.text.contains("scanf"));
        let rows = self.check_rows();
        let mut outcomes = judging.outcomes(&rows)?;
        self.leave_out_unreliable(&mut outcomes, work.assignment)?;
        let results: Vec<_> = outcomes.iter().map(CheckOutcomes::results).collect();
        let mut records: Vec<_> = outcomes.iter().map(failures::record).collect();
        let mut verdicts = tally::verdicts(outcomes);
        for (index, (verdict, mut results)) in verdicts.iter_mut().zip(results).enumerate() {
            let (check, rule) = (&self.checks[index], &rows[index].rule);
            let shown = verdict.origin.filter(|_| verdict.status == Status::Failed);
            if let Some(row) =
                shown.and_then(|it| check.rows.iter().find(|row| row.origin.index == it.index))
            {
                results.retain(|(other, _)| other.origin.case == row.origin.case);
                let shrinking = Shrinking { check, reference: self.reference(), row, results };
                *verdict = shrinking.smallest(verdict.clone(), &mut judging)?;
            }
            verdict.runs = records[index].take().filter(|_| verdict.status == Status::Failed);
            verdict.rule_answers = check.rule_answers.clone();
            verdict.rule_answers.extend(rule.answers());
        }
        Ok(verdicts)
    }

    fn remarks(&self) -> Vec<String> {
        let remark = |check: &CheckCases| {
            let CheckCases { id, left_out, .. } = check;
            format!(
                "`{id}` leaves out the generated inputs on which the reference fails, {left_out} in all"
            )
        };
        self.checks.iter().filter(|check| check.left_out > 0).map(remark).collect()
    }

    fn still_holds(&self, verdict: &Verdict) -> bool {
        let agrees = |check: &CheckCases| Rule::new(&check.rule).agrees_with(&verdict.rule_answers);
        self.check(&verdict.id).is_none_or(agrees)
    }

    fn hint(&self, check: &str, CaseOrigin { mut index, .. }: CaseOrigin) -> Option<String> {
        for case in &self.check(check)?.cases {
            match index.checked_sub(case.count_rows()) {
                Some(later) => index = later,
                None if case.is_generated() || case.data.is_some() => return case.hint.clone(),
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
        kit::add(self, kit, teacher)
    }

    fn snapshots(&self, teacher: &dyn Teacher) -> Result<Vec<Snapshot>> {
        let mut cases = self.clone();
        cases.load_files(teacher.files());
        let with_snapshot = cases.all().filter(|case| case.snapshot.is_some());
        let rows: Vec<_> = with_snapshot.flat_map(Case::rows).collect();
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let runs = Reference::new(teacher).play_all(&Vec::from_iter(&rows))?;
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

    fn probes<'a>(
        &'a self,
        work: &Work<'a>,
        _: &dyn Program,
        audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        Ok(Some(Box::new(probes::CaseProbes::new(self, work.assignment, audience)?)))
    }

    fn can_find_holes(&self) -> bool {
        self.all().all(|case| case.data.is_none())
    }

    fn hole_finder<'a>(&'a self, of: Original<'a>) -> Result<Option<Box<dyn HoleFinder + 'a>>> {
        Ok(holes::Finder::new(self, of)?.map(|finder| Box::new(finder) as _))
    }

    fn cases(&self) -> Vec<CaseRange> {
        let series = |check: &CheckCases| CaseRange {
            check: Some(check.id.clone()),
            numbers: 1..=check.rows.iter().filter(|row| !row.hidden).count() as i64,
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
        let caption = format!("In the case {}", CaseRange::name(check, number));
        replayed(caption, self.shown_row(check, number)?.1, program)
    }

    fn replay_with(
        &self,
        check: Option<&str>,
        number: i64,
        values: &str,
        program: &dyn Program,
    ) -> Result<ReplayedCase> {
        let name = CaseRange::name(check, number);
        let (check, row) = self.shown_row(check, number)?;
        let case = &check.cases[row.origin.case];
        if case.random.is_empty() {
            // A kit has only plain rows.
            let caption = format!("In the case {name}, from which that smaller input was made");
            return replayed(caption, row, program);
        }
        replayed(
            format!("In the case {name}={values}"),
            &shrinking::row_for(case, values)?,
            program,
        )
    }
}
