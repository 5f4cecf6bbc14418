//! The checker for Go Fish. It types an opponent's name and acts as the server. It then checks the
//! client's requests, how it starts and ends, its last line and how well it plays.

mod driver;
mod finishes;
mod game;
mod hand_mistakes;
mod legal;
mod plans;
mod probes;
mod strength;
mod winner;

use std::sync::LazyLock;

use anyhow::Result;
use game::GradedGame;
use plans::GamePlan;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::game_probes::ListedChecks;
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::{Checker, CheckerKind, Key, Work};
use viva_model::dialogue::{Program, run_cases};
use viva_model::result::{Audience, Status, Verdict};

const LEGAL: &str = "legal";
const FINISHES: &str = "finishes";
const WINNER: &str = "winner";
const STRENGTH: &str = "strength";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Fish>("fish", "Go Fish over the network.")],
    create: |settings| {
        Ok(Box::new(Fish { listed: settings.listed_checks(), ..settings.own_section("fish")? }))
    },
};

/// Go Fish over the network: the checks `legal`, `finishes`, `winner` and `strength`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Fish {
    /// Fixes the shuffled deals and the opponent's choices.
    pub seed: u64,
    #[serde(skip)]
    listed: ListedChecks,
}

impl Checker for Fish {
    fn check_ids(&self) -> Vec<String> {
        [LEGAL, FINISHES, WINNER, STRENGTH].map(str::to_owned).into()
    }

    fn probes<'a>(
        &'a self,
        work: &Work<'a>,
        _: &dyn Program,
        audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        Ok(Some(probes::of(self.seed, is_threaded(work), self.listed.seen_by(audience))))
    }

    fn why_not_playable(&self) -> Option<&'static str> {
        Some("Go Fish needs a server: start `viva serve`, and run your client as the handout shows")
    }

    fn run(&self, work: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let threaded = is_threaded(work);
        let play = |plans: &[GamePlan]| {
            run_cases(program, plans, |plan| driver::play(program, plan, threaded))
        };

        let mut games = play(&plans::without_a_turn())?;
        if games.iter().any(|game| game.connected_to.is_some()) {
            games.extend(play(&plans::with_turns(self.seed))?);
        }
        let mut strength_test = strength::StrengthTest::default();
        let valid = |game: &GradedGame| game.illegal_request.is_none() && !game.is_unfinished();
        while games.iter().all(valid) && !games.iter().any(GradedGame::user_chose) {
            let Some(batch) = strength_test.next_batch() else { break };
            let batch =
                play(&batch.map(|n| plans::for_strength(self.seed, n)).collect::<Vec<_>>())?;
            batch
                .iter()
                .filter_map(GradedGame::outcome)
                .for_each(|outcome| strength_test.count(outcome));
            games.extend(batch);
        }

        let legal = legal::check(&games);
        let finishes = finishes::check(&games, &legal);
        let blocking_check = if legal.status == Status::Failed { LEGAL } else { FINISHES };
        let winner =
            winner::check(&games).unwrap_or_else(|| Verdict::blocked(WINNER, blocking_check));
        let strength = strength_test.verdict().filter(|_| legal.status == Status::Passed);
        let strength = strength.unwrap_or_else(|| Verdict::blocked(STRENGTH, blocking_check));
        Ok(vec![legal, finishes, winner, strength])
    }
}

fn is_threaded(work: &Work) -> bool {
    work.sources.iter().any(|source| starts_threads(&source.text))
}

/// Whether the source seems to start threads, so that one thread may wait for messages while
/// another makes a request.
pub fn starts_threads(source: &str) -> bool {
    static STARTS: LazyLock<Regex> = LazyLock::new(|| {
        let ways = r"(new|extends)\s+Thread\b|Thread\.(of|start)|Executors\b|CompletableFuture";
        let more =
            r"threading|asyncio|concurrent\.futures|pthread_create|std::(j?thread[ ({]|async)";
        Regex::new(&format!("{ways}|{more}")).expect("a valid pattern")
    });
    STARTS.is_match(source)
}
