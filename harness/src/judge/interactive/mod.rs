//! A judge that the teacher wrote, in any language, for games that need logic.

mod protocol;

use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mistake::{Mistake, require};
use super::teacher::Kept;
use super::{Judge, Replay, Series, Work, ending};
use crate::dialogue::{Limits, Program, play_all};
use crate::result::{Status, Verdict};
use protocol::Game;

const MOST_GAMES: usize = 10_000;

/// The teacher's program that plays against the student's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Interactive {
    /// A source file or a folder, within the assignment's folder.
    pub program: String,
    /// How many games to play. The judge's argument is the game's number, from 1.
    #[serde(default = "one")]
    pub games: usize,
    /// The checks that it decides. A crash of the student's program counts under the first.
    pub checks: Vec<String>,
    #[serde(skip)]
    built: Kept<Box<dyn Program + Send>>,
}

fn one() -> usize {
    1
}

impl Judge for Interactive {
    fn checks(&self) -> Vec<String> {
        self.checks.clone()
    }

    fn play(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let numbers: Vec<_> = (1..=self.games).collect();
        let judge = self.built(work)?;
        self.verdicts(&play_all(program, &numbers, |&number| self.game(&**judge, program, number))?)
    }

    fn cases(&self) -> Vec<Series> {
        vec![Series { check: None, numbers: 1..=self.games as i64 }]
    }

    fn replay(
        &self,
        _: Option<&str>,
        number: i64,
        work: &Work,
        program: &dyn Program,
    ) -> Result<Replay> {
        let game = self.game(&**self.built(work)?, program, number as usize)?;
        Ok(Replay::new(format!("In game {number}"), game.transcript))
    }
}

impl Interactive {
    fn built(&self, work: &Work) -> Result<Arc<Box<dyn Program + Send>>> {
        // Each line of the student's output is a turn of the judge's.
        let limits = Limits { turns: 1_000_000, cpu_seconds: 30.0, ..Limits::for_tools() };
        self.built.get_or(|| work.teacher.program(&self.program, limits))
    }

    fn game(&self, judge: &dyn Program, program: &dyn Program, number: usize) -> Result<Game> {
        protocol::play(judge, program, number, &self.checks)
            .with_context(|| format!("the judge {} failed in game {number}", self.program))
    }

    pub fn check(&self) -> Result<(), Mistake> {
        let games = format!("`games` must be from 1 to {MOST_GAMES}");
        require(
            (1..=MOST_GAMES).contains(&self.games),
            "games",
            &games,
            "write it as in games = 20",
        )?;
        let help = "list the ids of the checks that it gives verdicts on";
        require(!self.checks.is_empty(), "checks", "the judge decides no check", help)
    }

    fn verdicts(&self, games: &[Game]) -> Result<Vec<Verdict>> {
        let rulings: Vec<_> = games.iter().flat_map(|game| self.rulings(game)).collect();
        let failure = rulings.iter().find(|(_, verdict)| verdict.status == Status::Failed);
        let verdict = |id: &String| {
            let own: Vec<_> = rulings.iter().filter(|(_, verdict)| verdict.id == *id).collect();
            let blocked = || failure.map(|(_, failed)| Verdict::blocked(id, &failed.id));
            over_all_games(&own).or_else(blocked).with_context(|| {
                format!("the judge {} gave no verdict on `{id}` in any game", self.program)
            })
        };
        self.checks.iter().map(verdict).collect()
    }

    /// The judge's verdicts on one game, and viva's where the program broke down.
    fn rulings<'a>(&self, game: &'a Game) -> Vec<(&'a Game, Verdict)> {
        let (first, caption) = (&self.checks[0], format!("Game {}", game.number));
        let shown = |verdict: Verdict| match verdict.status {
            Status::Passed => verdict,
            _ => verdict.dialogue(&caption, &game.transcript),
        };
        let mut verdicts: Vec<_> = game.verdicts.iter().cloned().map(shown).collect();
        let too_early = "Your program ended before the game was over.";
        let fault = ending::fault(first, &caption, &game.transcript).or_else(|| {
            game.cut_short.then(|| shown(Verdict::failed(first, "ends-early", too_early)))
        });
        // An illegal move is the cause, even if a crash follows it.
        match (fault, verdicts.iter_mut().find(|verdict| verdict.status == Status::Failed)) {
            (Some(fault), Some(failed)) => failed.notes.push(fault.message),
            (Some(fault), None) => {
                verdicts.retain(|verdict| verdict.id != *first);
                verdicts.push(fault);
            }
            (None, _) => {}
        }
        let named = |verdict: Verdict| {
            let case = (verdict.status != Status::Passed).then(|| game.number.to_string());
            (game, Verdict { case, ..verdict })
        };
        verdicts.into_iter().map(named).collect()
    }
}

/// The worst verdict, from the shortest game that earned it.
fn over_all_games(rulings: &[&(&Game, Verdict)]) -> Option<Verdict> {
    let rank = |(game, verdict): &(&Game, Verdict)| {
        (protocol::mildness(verdict.status), game.transcript.turns.len())
    };
    let (_, worst) = rulings.iter().min_by_key(|ruling| rank(ruling))?;
    let games = rulings.len();
    let failed = rulings.iter().filter(|(_, verdict)| verdict.status == Status::Failed).count();
    Some(match failed {
        0 => worst.clone(),
        _ => worst
            .clone()
            .credit(games - failed, games)
            .note(format!("This failed in {failed} of {games} games.")),
    })
}
