//! The checker for Magic. It plays all 255 secrets as a person would, and looks for nested loops in
//! the source.
//!
//! `reading` parses the output, `player` plays one game, `dialect` finds the words that the program
//! accepts, `evidence` collects the games, and `checks` turns them into verdicts.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod checks;
mod dialect;
mod evidence;
mod game;
mod player;
mod probes;
mod reading;

use std::num::NonZeroUsize;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::game_probes::ListedChecks;
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::{CaseRange, Checker, CheckerKind, Key, ReplayedCase, Work};
use viva_model::dialogue::Program;
use viva_model::result::{Audience, Verdict};

const LIST_COUNT: usize = 8;
const MAX_SECRET: i64 = 255;
/// The placeholder for the result in [`Magic::last_line`].
const NUMBER_PLACEHOLDER: &str = "{number}";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Magic>("magic", "The rules of Magic.")],
    create: |settings| {
        Ok(Box::new(Magic { listed: settings.listed_checks(), ..settings.own_section("magic")? }))
    },
};

/// The rules of Magic. Letter case, spacing and punctuation in what is printed never matter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Magic {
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
    /// Every row must match the sample, with single spaces and as many numbers as fit.
    #[serde(default)]
    exact_snapshot: bool,
    /// `while` loops and recursion do not count as nested loops.
    #[serde(default)]
    demand_for: bool,
    #[serde(skip)]
    listed: ListedChecks,
}

impl Checker for Magic {
    fn check_ids(&self) -> Vec<String> {
        checks::IDS.map(str::to_owned).into()
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        Ok(vec![checks::loops(self, work.sources, &work.submission.files)])
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        Ok(checks::from_games(self, &evidence::gather(self, work.sources, program)?))
    }

    fn probes<'a>(
        &'a self,
        work: &Work<'a>,
        program: &dyn Program,
        audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        probes::of(self, work, program, self.listed.seen_by(audience)).map(Some)
    }

    fn cases(&self) -> Vec<CaseRange> {
        vec![CaseRange { check: None, numbers: 1..=MAX_SECRET }]
    }

    fn replay(
        &self,
        _: Option<&str>,
        secret: i64,
        work: &Work,
        program: &dyn Program,
    ) -> Result<ReplayedCase> {
        let runner =
            player::GameRunner { rules: self, program, screens: reading::ScreenCache::default() };
        let game = runner.play(secret, &dialect::learn(&runner, work.sources)?.0.dialect)?;
        Ok(ReplayedCase::new(game.caption(), game.transcript))
    }
}

/// Returns the numbers that belong in the list for `bit`.
fn members(bit: usize) -> impl Iterator<Item = i64> {
    (1..=MAX_SECRET).filter(move |&number| belongs(number, bit))
}

fn belongs(number: i64, bit: usize) -> bool {
    (1..=MAX_SECRET).contains(&number) && number >> bit & 1 == 1
}

#[cfg(test)]
impl Magic {
    fn bundled() -> Magic {
        let rubric = include_str!("../../../../assignments/magic/assignment.toml");
        rubric.parse::<toml::Table>().unwrap()["magic"].clone().try_into().unwrap()
    }
}
