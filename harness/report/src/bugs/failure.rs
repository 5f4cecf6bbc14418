//! Collects what is known about each failing program, in a form that can be compared.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use viva_assignment::Rubric;
use viva_course::{Grade, Grades};
use viva_model::result::{Audience, BUILDS, FailedRuns, Findings, Repair, Status, Verdict};

use super::run_set::RunSet;
use crate::html::spans;

/// Different bugs can each fail all but a few runs, so those runs say little about the bug.
const MIN_PASSED: usize = 3;
/// A longer list of secrets is not put in a heading.
const MAX_SECRETS_TEXT: usize = 40;

#[derive(Default)]
pub struct ClassFailures<'a> {
    pub failures: Vec<Failure<'a>>,
    /// By the id of the check. It has each check of which somebody failed a run.
    pub checks: BTreeMap<&'a str, CheckRuns>,
    /// Whether a heading must say which check it is about.
    pub has_several_checks: bool,
}

#[derive(Default)]
pub struct CheckRuns {
    pub tried: usize,
    /// Those that somebody failed.
    pub runs: RunSet,
}

/// How one student's program fails.
#[derive(Default)]
pub struct Failure<'a> {
    pub student: usize,
    /// The id and the cause of the first failed check.
    pub cause: (&'a str, Option<&'a str>),
    /// The failed runs of all checks.
    pub runs: RunSet,
    pub checks: Vec<FailedCheck<'a>>,
    /// See [`FailedRuns::wrong_numbers`]. The keys are runs.
    pub wrong_numbers: BTreeMap<usize, u16>,
    pub repair: Option<&'a Repair>,
    /// What the repair corrects. The same mistake in several places counts once.
    pub mistakes: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct FailedCheck<'a> {
    pub id: &'a str,
    pub tried: usize,
    pub failed: usize,
    /// See [`FailedRuns::condition`].
    pub condition: Option<String>,
}

impl<'a> Failure<'a> {
    /// Whether another program that fails the same runs probably has the same bug.
    pub fn has_telling_runs(&self) -> bool {
        let tried: usize = self.checks.iter().map(|check| check.tried).sum();
        tried >= FailedRuns::ENOUGH
            && self.checks.iter().any(|it| it.failed + MIN_PASSED <= it.tried)
    }

    /// Many different bugs fail most runs, and only their answers tell them apart.
    pub fn fails_most_runs(&self) -> bool {
        self.checks.iter().all(|check| check.failed * 4 > check.tried * 3)
    }

    /// The share of the runs in which both give the same wrong numbers. `None` if too few runs of
    /// both have any.
    pub fn agreement_with(&self, other: &Failure) -> Option<f64> {
        let is_same = |(run, own): (&usize, &u16)| Some(other.wrong_numbers.get(run)? == own);
        let compared: Vec<_> = self.wrong_numbers.iter().filter_map(is_same).collect();
        let same = compared.iter().filter(|it| **it).count();
        (compared.len() >= FailedRuns::ENOUGH).then(|| same as f64 / compared.len() as f64)
    }

    /// The mistake and its kind, if the repair corrects only one.
    pub fn only_mistake(&self) -> Option<(&'a str, &'a str)> {
        let slip = self.repair?.slips.first().filter(|_| self.mistakes.len() == 1)?;
        Some((&slip.mistake, &slip.kind))
    }
}

impl<'a> ClassFailures<'a> {
    pub fn of(
        rubric: &Rubric,
        grades: &'a Grades,
        findings: &HashMap<&str, &'a Findings>,
        audience: Audience,
    ) -> Self {
        let has_several_checks = rubric.ids().into_iter().filter(|id| *id != BUILDS).count() > 1;
        let class = ClassFailures { has_several_checks, ..Self::default() };
        let mut collector = Collector { class, numbers: HashMap::new(), rubric, audience };
        for (student, grade) in grades.students.iter().enumerate() {
            let findings = grade.entry.as_deref().and_then(|id| findings.get(id));
            let failure = findings.and_then(|findings| collector.failure(student, grade, findings));
            collector.class.failures.extend(failure);
        }
        collector.class
    }

    pub fn tried(&self) -> usize {
        self.checks.values().map(|check| check.tried.max(check.runs.count())).sum()
    }
}

struct Collector<'a, 'r> {
    class: ClassFailures<'a>,
    /// The number of each run in a [`RunSet`], by its check and its row or secret.
    numbers: HashMap<(&'a str, i64), usize>,
    rubric: &'r Rubric,
    audience: Audience,
}

impl<'a> Collector<'a, '_> {
    /// `None` if the program builds, and has neither a failed run nor a repair.
    fn failure(
        &mut self,
        student: usize,
        grade: &'a Grade,
        findings: &'a Findings,
    ) -> Option<Failure<'a>> {
        let result = grade.result.as_ref()?;
        let program = findings.programs.iter().find(|it| it.files == result.files)?;
        // Waivers and marks are in the result. The runs and the repair are only in the findings.
        let verdicts = result.checks.iter().map(|check| &check.verdict);
        let failed: Vec<_> = verdicts.filter(|it| it.status == Status::Failed).collect();
        let mut failure = Failure { student, ..Failure::default() };
        for verdict in &failed {
            let is_hidden = self.rubric.check(&verdict.id).is_some_and(|check| check.hidden);
            let found = program.verdicts.iter().find(|it| it.id == verdict.id);
            if let Some(found) = found.filter(|_| !is_hidden || self.audience == Audience::Staff) {
                self.add_runs(found, &mut failure);
            }
        }
        failure.repair = program.repair_search.as_ref().and_then(|search| match self.audience {
            // A check that has been hidden since the search had a part in it.
            Audience::Student if self.rubric.needs_search(program) => None,
            Audience::Student => search.shown.as_ref(),
            Audience::Staff => search.complete.as_ref().or(search.shown.as_ref()),
        });
        let slips = failure.repair.iter().flat_map(|repair| &repair.slips);
        failure.mistakes = slips.map(|slip| slip.mistake.as_str()).collect();
        let is_mended = |id: &str| {
            let mut verdicts = failure.repair.iter().flat_map(|repair| &repair.verdicts);
            verdicts.any(|it| it.id == id && it.status != Status::Failed)
        };
        let first = failed.into_iter().find(|it| match failure.checks.first() {
            Some(check) => it.id == check.id,
            None => it.id == BUILDS || is_mended(&it.id),
        })?;
        Some(Failure { cause: (&first.id, first.cause.as_deref()), ..failure })
    }

    fn add_runs(&mut self, verdict: &'a Verdict, failure: &mut Failure<'a>) {
        let mut check = FailedCheck { id: &verdict.id, ..FailedCheck::default() };
        let (mut failed, mut digests) = (verdict.failed_secrets.clone(), &[][..]);
        if let Some(runs) = verdict.runs.as_ref().map(|it| it.seen_by(self.audience)) {
            failed = runs.failed.iter().map(|index| index as i64).collect();
            (check.tried, check.condition) = (runs.tried, runs.condition.clone());
            digests = &runs.wrong_numbers;
        } else {
            check.tried = verdict.credit.map_or(0, |credit| credit.of);
            let secrets = Some(spans(&failed)).filter(|it| it.len() <= MAX_SECRETS_TEXT);
            let among = if failed.len() > 1 { "one of " } else { "" };
            check.condition = secrets.map(|secrets| format!("the secret is {among}{secrets}"));
        }
        if failed.is_empty() {
            return;
        }
        let of_class = self.class.checks.entry(check.id).or_default();
        of_class.tried = of_class.tried.max(check.tried);
        for (at, &run) in failed.iter().enumerate() {
            let next = self.numbers.len();
            let number = *self.numbers.entry((check.id, run)).or_insert(next);
            failure.runs.insert(number);
            of_class.runs.insert(number);
            failure
                .wrong_numbers
                .extend(digests.get(at).filter(|it| **it != 0).map(|it| (number, *it)));
        }
        failure.checks.push(FailedCheck { failed: failed.len(), ..check });
    }
}
