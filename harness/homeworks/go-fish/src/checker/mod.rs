//! Go Fish: types an opponent's name, referees the client over the real protocol, and judges
//! its requests, its manners, its last line and its strength.

mod bookkeeping;
mod finishes;
mod game;
mod legal;
mod plans;
mod sitter;
mod strength;
mod winner;

use std::sync::LazyLock;

use anyhow::Result;
use game::Game;
use plans::Plan;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::{Checker, CheckerKind, Key, Work};
use viva_model::dialogue::{Program, run_cases};
use viva_model::result::{Status, Verdict};

const LEGAL: &str = "legal";
const FINISHES: &str = "finishes";
const WINNER: &str = "winner";
const STRENGTH: &str = "strength";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Fish>("fish", "Go Fish over the network.")],
    create: |settings| settings.section_as_checker::<Fish>("fish"),
};

/// Go Fish over the network: the checks `legal`, `finishes`, `winner` and `strength`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fish {
    /// Fixes the shuffled deals and the opponent's choices.
    pub seed: u64,
}

impl Checker for Fish {
    fn check_ids(&self) -> Vec<String> {
        [LEGAL, FINISHES, WINNER, STRENGTH].map(str::to_owned).into()
    }

    fn why_not_playable(&self) -> Option<&'static str> {
        Some("Go Fish needs a server: start `viva serve`, and run your client as the handout shows")
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let threaded = work.sources.iter().any(|source| starts_threads(&source.text));
        let play = |plans: &[Plan]| {
            run_cases(program, plans, |plan| sitter::play(program, plan, threaded))
        };

        let mut games = play(&plans::without_a_turn())?;
        if games.iter().any(|game| game.named.is_some()) {
            games.extend(play(&plans::with_turns(self.seed))?);
        }
        let mut tally = strength::Tally::default();
        let sound = |game: &Game| game.foul.is_none() && !game.broke_down();
        while games.iter().all(sound) && !games.iter().any(Game::user_chose) {
            let Some(batch) = tally.next_batch() else { break };
            let batch =
                play(&batch.map(|n| plans::for_strength(self.seed, n)).collect::<Vec<_>>())?;
            batch.iter().filter_map(Game::outcome).for_each(|outcome| tally.count(outcome));
            games.extend(batch);
        }

        let legal = legal::check(&games);
        let finishes = finishes::check(&games, &legal);
        let culprit = if legal.status == Status::Failed { LEGAL } else { FINISHES };
        let winner = winner::check(&games).unwrap_or_else(|| Verdict::blocked(WINNER, culprit));
        let strength = tally.verdict().filter(|_| legal.status == Status::Passed);
        let strength = strength.unwrap_or_else(|| Verdict::blocked(STRENGTH, culprit));
        Ok(vec![legal, finishes, winner, strength])
    }
}

/// Whether one thread of the client might wait for messages while another one answers.
pub fn starts_threads(source: &str) -> bool {
    static STARTS: LazyLock<Regex> = LazyLock::new(|| {
        let ways = r"(new|extends)\s+Thread\b|Thread\.(of|start)|Executors\b|CompletableFuture";
        let more =
            r"threading|asyncio|concurrent\.futures|pthread_create|std::(j?thread[ ({]|async)";
        Regex::new(&format!("{ways}|{more}")).expect("a valid pattern")
    });
    STARTS.is_match(source)
}
