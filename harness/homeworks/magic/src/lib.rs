//! The Magic judge: plays all 255 secrets as a person would, and reads the source for its loops.
//!
//! `reading` makes sense of output, `player` holds one game, `dialect` finds the words that the
//! program takes, `evidence` gathers the games, and `checks` turns them into verdicts.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod checks;
mod dialect;
mod evidence;
mod game;
mod player;
mod reading;

use std::num::NonZeroUsize;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::{CaseRange, Checker, CheckerKind, Key, ReplayedCase, Work};
use viva_model::dialogue::Program;
use viva_model::result::Verdict;

const LISTS: usize = 8;
const LARGEST: i64 = 255;
/// Stands for the result in [`Magic::last_line`].
const NUMBER: &str = "{number}";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Magic>("magic", "The rules of Magic.")],
    create: |settings| settings.section_as_checker::<Magic>("magic"),
};

/// The rules of Magic. Letter case, spacing and punctuation in what is printed never matter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Magic {
    /// The lines before the first list.
    opening: Vec<String>,
    /// What the program asks after each list.
    question: String,
    /// What the player types when the number is in the list.
    yes: String,
    /// What the player types when it is not.
    no: String,
    /// The line that names the secret, with `{number}` in its place.
    last_line: String,
    /// The most columns that a row of a list may take.
    width: NonZeroUsize,
    /// Every row must be the sample's: single blanks, and as many numbers as fit.
    #[serde(default)]
    exact_snapshot: bool,
    /// `while` loops and recursion do not count as nested loops.
    #[serde(default)]
    demand_for: bool,
}

impl Checker for Magic {
    fn check_ids(&self) -> Vec<String> {
        checks::IDS.map(str::to_owned).into()
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        Ok(vec![checks::loops(self, work.sources, &work.submission.files)])
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        Ok(checks::of_play(self, &evidence::gather(self, work.sources, program)?))
    }

    fn cases(&self) -> Vec<CaseRange> {
        vec![CaseRange { check: None, numbers: 1..=LARGEST }]
    }

    fn replay(
        &self,
        _: Option<&str>,
        secret: i64,
        work: &Work,
        program: &dyn Program,
    ) -> Result<ReplayedCase> {
        let table = player::Table { rules: self, program, screens: reading::Screens::default() };
        let game = table.play(secret, &dialect::learn(&table, work.sources)?.0.dialect)?;
        Ok(ReplayedCase::new(game.caption(), game.transcript))
    }
}

/// The numbers that belong in the list for a bit.
fn members(bit: usize) -> impl Iterator<Item = i64> {
    (1..=LARGEST).filter(move |&number| belongs(number, bit))
}

fn belongs(number: i64, bit: usize) -> bool {
    (1..=LARGEST).contains(&number) && number >> bit & 1 == 1
}

#[cfg(test)]
impl Magic {
    fn bundled() -> Magic {
        let rubric = include_str!("../../../../assignments/magic/assignment.toml");
        rubric.parse::<toml::Table>().unwrap()["magic"].clone().try_into().unwrap()
    }
}
