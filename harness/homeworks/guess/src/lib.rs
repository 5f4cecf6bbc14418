//! The guessing game, in any wording: the program finds a secret by binary search.
//!
//! Three steps are kept apart. `learn` finds out by experiment how to talk to the program,
//! `evidence` plays every secret that way, and `checks` turns what happened into verdicts.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod announcement;
mod checks;
mod clues;
mod dialect;
mod english;
mod evidence;
mod game;
mod learn;
mod pin;
mod range;
mod reader;
mod runs;
mod screen;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use checks::Rules;
use clues::Clues;
use dialect::Dialect;
use learn::Lab;
use range::Range;
use runs::Runs;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{
    CaseRange, Checker, CheckerKind, Key, KitDraft, ReplayedCase, Work,
};
use viva_model::dialogue::{Program, Setup};
use viva_model::result::{Status, Verdict};

/// The fewest and the most secrets that a range may hold.
const SECRETS: std::ops::RangeInclusive<i64> = 10..=10_001;
const ADDRESSES: &str = "Your source seems to test a string with `==` or `!=`. That asks whether \
    two strings are in the same place, not whether they read the same. Use `a.equals(b)` in Java, \
    or `strcmp(a, b) == 0` in C.";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Guess>(
        "guess",
        "A game in which the program finds the player's number.",
    )],
    create: |settings| settings.section_as_checker::<Guess>("guess"),
};

/// A game in which the program finds the player's number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guess {
    /// The smallest secret.
    pub low: i64,
    /// The largest secret.
    pub high: i64,
    /// The most guesses for one secret. The default is one more than a perfect search needs.
    pub max_guesses: Option<usize>,
    /// The dialect to try first on every program.
    pub dialect: Option<Dialect>,
    /// Dialects by student id. They are taken on trust.
    #[serde(default)]
    pub students: BTreeMap<String, Dialect>,
}

impl Checker for Guess {
    fn check_ids(&self) -> Vec<String> {
        checks::ALL.map(str::to_owned).to_vec()
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        self.check()?;
        let range = Range { low: self.low, high: self.high };
        let mut lab = Lab { runs: Runs::new(program), range, clues: Clues::of(work) };
        let trusted = work.student.and_then(|id| self.students.get(id));
        let rules = Rules {
            max_guesses: self.max_guesses.unwrap_or(range.optimum() + 1),
            student: work.student,
            trusted: trusted.is_some(),
            unflushed: lab.clues.unflushed,
        };
        let mut notes = Vec::new();
        let learned = match trusted {
            Some(dialect) => Ok(vec![lab.adopt(dialect)?.0]),
            None => self.adopt_or_learn(&mut lab, work, &mut notes)?,
        };
        let mut verdicts = match learned {
            Ok(readings) => checks::judge(&evidence::gather(&mut lab, readings)?, &rules),
            Err(stuck) => checks::without_dialect(&stuck, &rules),
        };
        verdicts[0].notes.extend(notes);
        let adverse = verdicts.iter_mut().find(|verdict| verdict.status != Status::Passed);
        if let Some(verdict) = adverse.filter(|_| lab.clues.compares_addresses) {
            verdict.notes.push(ADDRESSES.to_owned());
        }
        Ok(verdicts)
    }

    /// The dialects of single students name those students.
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
        let range = Range { low: self.low, high: self.high };
        let mut lab = Lab { runs: Runs::new(program), range, clues: Clues::of(work) };
        let readings = self.adopt_or_learn(&mut lab, work, &mut Vec::new())?.ok();
        let readings = readings
            .context("I cannot play with this program yet: check it without --case to see why")?;
        // Only all the games tell which reading the verdicts rest on.
        let reading = evidence::gather(&mut lab, readings)?.reading;
        let transcript =
            program.run(&Setup::default(), &mut game::Honest::new(&reading, secret))?;
        Ok(ReplayedCase::new(format!("With the secret {secret}"), transcript))
    }
}

impl Guess {
    fn check(&self) -> Result<()> {
        let secrets = self.high.saturating_sub(self.low).saturating_add(1);
        ensure!(
            SECRETS.contains(&secrets) && self.low.abs() <= 1_000_000_000,
            "in [guess], `low` to `high` must hold {} to {} secrets, not {secrets}",
            SECRETS.start(),
            SECRETS.end()
        );
        let mut dialects = self.dialect.iter().chain(self.students.values());
        dialects.try_for_each(Dialect::check).map_err(|fault| anyhow!("in [guess], {fault}"))
    }

    /// A dialect that does not fit the program costs nothing: the program is then studied as usual.
    fn adopt_or_learn(
        &self,
        lab: &mut Lab,
        work: &Work,
        notes: &mut Vec<String>,
    ) -> Result<learn::Learned> {
        let own = pin::in_submission(work.submission).transpose().unwrap_or_else(|fault| {
            notes.push(fault);
            None
        });
        let pins = [(own.as_ref(), pin::FILE), (self.dialect.as_ref(), "the rubric")];
        for (dialect, source) in pins.into_iter().filter_map(|(pin, source)| Some((pin?, source))) {
            match lab.adopt(dialect)? {
                (reading, true) => return Ok(Ok(vec![reading])),
                _ => notes.push(format!(
                    "The guesses do not follow the answers in {source}, so I looked for others."
                )),
            }
        }
        lab.learn()
    }
}
