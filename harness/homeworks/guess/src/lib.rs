//! The checker for the guessing game, in which the program finds a secret by binary search. The
//! program may use any wording.
//!
//! There are three steps. `learn` finds the program's dialect by experiment, `evidence` plays every
//! secret in that dialect, and `checks` turns the games into verdicts.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod announcement;
mod arithmetic;
mod checks;
mod clues;
mod dialect;
mod english;
mod evidence;
mod game;
mod instructions;
mod interpretation;
mod learn;
mod player;
mod probes;
mod range;
mod reader;
mod runs;
mod screen;
#[cfg(test)]
mod tests;
mod written_dialect;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use checks::CheckSettings;
use clues::Clues;
use dialect::Dialect;
use learn::ProgramTester;
use range::SecretRange;
use runs::BatchRunner;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::game_probes::ListedChecks;
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{
    CaseRange, Checker, CheckerKind, Key, KitDraft, ReplayedCase, Work,
};
use viva_model::dialogue::{Program, Setup};
use viva_model::result::{Audience, Status, Verdict, possibility};

/// The minimum and maximum number of secrets in the range.
const ALLOWED_SECRET_COUNTS: std::ops::RangeInclusive<i64> = 10..=10_001;
const STRING_COMPARISON_NOTE: &str = "Your source tests a string with `==` or `!=`. That asks whether \
    two strings are in the same place, not whether they read the same. Use `a.equals(b)` in Java, \
    or `strcmp(a, b) == 0` in C.";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Guess>(
        "guess",
        "A game in which the program finds the player's number.",
    )],
    create: |settings| {
        Ok(Box::new(Guess { listed: settings.listed_checks(), ..settings.own_section("guess")? }))
    },
};

/// A game in which the program finds the player's number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Guess {
    /// The smallest secret.
    low: i64,
    /// The largest secret.
    high: i64,
    /// The most guesses for one secret. The default is one more than a perfect search needs.
    max_guesses: Option<usize>,
    /// The dialect to try first on every program.
    dialect: Option<Dialect>,
    /// Dialects by student id. viva uses them without testing them.
    #[serde(default)]
    students: BTreeMap<String, Dialect>,
    #[serde(skip)]
    listed: ListedChecks,
}

impl Checker for Guess {
    fn check_ids(&self) -> Vec<String> {
        checks::ALL.map(str::to_owned).to_vec()
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        self.check()?;
        let mut tester = self.tester(program, Clues::of(work));
        let settings = CheckSettings {
            max_guesses: self.max_guesses(),
            student: work.student,
            trusted: self.trusted_dialect(work).is_some(),
            unflushed: tester.clues.unflushed,
        };
        let mut notes = Vec::new();
        let mut verdicts = match self.adopt_or_learn(&mut tester, work, &mut notes)? {
            Ok(interpretations) => {
                checks::decide(&evidence::gather(&mut tester, interpretations)?, &settings)
            }
            Err(failure) => checks::without_dialect(&failure, &settings),
        };
        verdicts[0].notes.extend(notes);
        let not_passed = verdicts.iter_mut().find(|verdict| verdict.status != Status::Passed);
        if let Some(verdict) = not_passed.filter(|_| tester.clues.compares_addresses) {
            verdict.notes.push(possibility(STRING_COMPARISON_NOTE));
        }
        Ok(verdicts)
    }

    fn probes<'a>(
        &'a self,
        work: &Work<'a>,
        program: &dyn Program,
        audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        self.check()?;
        probes::of(self, work, program, self.listed.seen_by(audience)).map(Some)
    }

    /// Removes the dialects for single students from the kit, because they contain student ids.
    fn add_to_kit(&self, kit: &mut KitDraft, _: &dyn Teacher) -> Result<()> {
        kit.section_mut("guess").map(|section| section.remove("students"));
        Ok(())
    }

    fn cases(&self) -> Vec<CaseRange> {
        vec![CaseRange { check: None, numbers: self.low..=self.high }]
    }

    fn replay(
        &self,
        _: Option<&str>,
        secret: i64,
        work: &Work,
        program: &dyn Program,
    ) -> Result<ReplayedCase> {
        self.check()?;
        let mut tester = self.tester(program, Clues::of(work));
        let interpretations = self.adopt_or_learn(&mut tester, work, &mut Vec::new())?.ok();
        let interpretations = interpretations
            .context("I cannot play with this program yet: check it without --case to see why")?;
        // The interpretation that the verdicts are based on is known only after all the games.
        let interpretation = evidence::gather(&mut tester, interpretations)?.interpretation;
        let transcript = program
            .run(&Setup::default(), &mut player::HonestPlayer::new(&interpretation, secret))?;
        Ok(ReplayedCase::new(format!("With the secret {secret}"), transcript))
    }
}

impl Guess {
    fn range(&self) -> SecretRange {
        SecretRange { low: self.low, high: self.high }
    }

    fn max_guesses(&self) -> usize {
        self.max_guesses.unwrap_or(self.range().optimal_guesses() + 1)
    }

    fn tester<'a>(&self, program: &'a dyn Program, clues: Clues) -> ProgramTester<'a> {
        ProgramTester { runs: BatchRunner::new(program), range: self.range(), clues }
    }

    fn trusted_dialect(&self, work: &Work) -> Option<&Dialect> {
        work.student.and_then(|id| self.students.get(id))
    }

    fn check(&self) -> Result<()> {
        let secrets = self.high.saturating_sub(self.low).saturating_add(1);
        ensure!(
            ALLOWED_SECRET_COUNTS.contains(&secrets) && self.low.abs() <= 1_000_000_000,
            "in [guess], `low` to `high` must contain {} to {} secrets, not {secrets}",
            ALLOWED_SECRET_COUNTS.start(),
            ALLOWED_SECRET_COUNTS.end()
        );
        let mut dialects = self.dialect.iter().chain(self.students.values());
        dialects.try_for_each(Dialect::check).map_err(|fault| anyhow!("in [guess], {fault}"))
    }

    /// Uses a trusted dialect, or a written one if the guesses follow it. Otherwise it learns one.
    fn adopt_or_learn(
        &self,
        tester: &mut ProgramTester,
        work: &Work,
        notes: &mut Vec<String>,
    ) -> Result<learn::Learned> {
        if let Some(dialect) = self.trusted_dialect(work) {
            return Ok(Ok(vec![tester.adopt(dialect)?.0]));
        }
        let own =
            written_dialect::in_submission(work.submission).transpose().unwrap_or_else(|fault| {
                notes.push(fault);
                None
            });
        let written_dialects =
            [(own.as_ref(), written_dialect::FILE), (self.dialect.as_ref(), "the rubric")];
        for (dialect, source) in
            written_dialects.into_iter().filter_map(|(dialect, source)| Some((dialect?, source)))
        {
            match tester.adopt(dialect)? {
                (interpretation, true) => return Ok(Ok(vec![interpretation])),
                _ => notes.push(format!(
                    "The guesses do not follow the answers in {source}, so I looked for others."
                )),
            }
        }
        tester.learn()
    }
}
