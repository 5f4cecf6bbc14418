//! Plays every secret and records what happened. The verdicts are decided in `checks`.

use anyhow::Result;
use viva_languages::Source;
use viva_model::dialogue::{Program, run_cases};

use super::dialect::{self, DialectTrial, FIRST_SECRETS, YesNoDialect};
use super::game::MagicGame;
use super::player::GameRunner;
use super::reading::{self, MagicScreen, NamedNumber, ScreenCache};
use super::{LIST_COUNT, MAX_SECRET, Magic};

pub struct MagicEvidence {
    /// The games, starting with the one for the secret in the handout's sample. There is at least
    /// one. There are fewer than 255 only if the first three all exceeded a resource limit.
    pub games: Vec<MagicGame>,
    /// The number that the program named in each game, in the same order.
    pub claims: Vec<NamedNumber>,
    pub dialect: YesNoDialect,
    /// Whether the program accepted these words or asked for them.
    pub dialect_is_sure: bool,
    /// The whole output of the first game, parsed as one screen. It is set only if all the lists
    /// are there, but some appeared after their answers were typed.
    pub late_lists: Option<MagicScreen>,
}

pub fn gather(rules: &Magic, sources: &[Source], program: &dyn Program) -> Result<MagicEvidence> {
    let runner = GameRunner { rules, program, screens: ScreenCache::default() };
    let (DialectTrial { dialect, mut games }, dialect_is_sure) = dialect::learn(&runner, sources)?;
    let always_hits_a_limit = games.len() == FIRST_SECRETS.len()
        && games.iter().all(|game| game.transcript.end.used_up_a_resource());
    if !always_hits_a_limit {
        let played = |secret: &i64| games.iter().any(|game| game.secret == *secret);
        let rest: Vec<_> = (1..=MAX_SECRET).filter(|secret| !played(secret)).collect();
        games.extend(run_cases(program, &rest, |&secret| runner.play(secret, &dialect))?);
    }
    Ok(MagicEvidence::of_games(games, rules, dialect, dialect_is_sure))
}

fn late_lists(game: &MagicGame, rules: &Magic) -> Option<MagicScreen> {
    let turns = &game.transcript.turns;
    let up_to = |end: usize| {
        let outputs: Vec<_> = turns[..end].iter().map(|turn| &*turn.output).collect();
        MagicScreen::read(&outputs.join("\n"), rules)
    };
    let in_time = game.questions.len() >= LIST_COUNT
        && game.questions.iter().all(|q| q.list.as_ref().is_some_and(|list| list.is_right()));
    if in_time || game.crashed_or_hit_limit() || turns.len() != LIST_COUNT + 1 {
        return None;
    }
    let whole = up_to(turns.len());
    (whole.has_every_list() && !up_to(LIST_COUNT).has_every_list()).then_some(whole)
}

impl MagicEvidence {
    pub fn of_games(
        games: Vec<MagicGame>,
        rules: &Magic,
        dialect: YesNoDialect,
        dialect_is_sure: bool,
    ) -> MagicEvidence {
        let endings: Vec<_> = games
            .iter()
            .map(|game| (game.printed_numbers.as_slice(), game.acceptable_results()))
            .collect();
        let claims = reading::claims(&endings);
        let late_lists = late_lists(&games[0], rules);
        MagicEvidence { games, claims, dialect, dialect_is_sure, late_lists }
    }

    pub fn sample(&self) -> &MagicGame {
        &self.games[0]
    }

    /// Returns the game that showed the most lists, preferring one that finished.
    pub fn most_complete(&self) -> &MagicGame {
        let progress = |game: &&MagicGame| (game.lists().len(), game.finished());
        self.games.iter().rev().max_by_key(progress).unwrap_or(self.sample())
    }
}
