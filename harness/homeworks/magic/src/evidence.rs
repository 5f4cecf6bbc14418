//! Plays every secret, and keeps what happened. There are no verdicts here.

use anyhow::Result;
use viva_languages::Source;
use viva_model::dialogue::{Program, run_cases};

use super::dialect::{self, Dialect, PROBES, Trial};
use super::game::Game;
use super::player::Table;
use super::reading::{self, Claim, Screen, Screens};
use super::{LARGEST, LISTS, Magic};

pub struct Evidence {
    /// Never empty, and the sample's secret is first. Fewer than 255 only if the first few all
    /// used up a resource.
    pub games: Vec<Game>,
    /// What each game named.
    pub claims: Vec<Claim>,
    pub dialect: Dialect,
    /// The program took these words, or asked for them.
    pub dialect_is_sure: bool,
    /// The first game's output as one screen, if its lists are all there but some came out only
    /// after their answers.
    pub late_lists: Option<Screen>,
}

pub fn gather(rules: &Magic, sources: &[Source], program: &dyn Program) -> Result<Evidence> {
    let table = Table { rules, program, screens: Screens::default() };
    let (Trial { dialect, mut games }, dialect_is_sure) = dialect::learn(&table, sources)?;
    let hopeless = games.len() == PROBES.len()
        && games.iter().all(|game| game.transcript.end.used_up_a_resource());
    if !hopeless {
        let played = |secret: &i64| games.iter().any(|game| game.secret == *secret);
        let rest: Vec<_> = (1..=LARGEST).filter(|secret| !played(secret)).collect();
        games.extend(run_cases(program, &rest, |&secret| table.play(secret, &dialect))?);
    }
    let endings: Vec<_> =
        games.iter().map(|game| (game.statements.as_slice(), game.sound_results())).collect();
    let claims = reading::claims(&endings);
    let late_lists = late_lists(&games[0], rules);
    Ok(Evidence { games, claims, dialect, dialect_is_sure, late_lists })
}

fn late_lists(game: &Game, rules: &Magic) -> Option<Screen> {
    let turns = &game.transcript.turns;
    let up_to = |end: usize| {
        let outputs: Vec<_> = turns[..end].iter().map(|turn| &*turn.output).collect();
        Screen::read(&outputs.join("\n"), rules)
    };
    let in_time = game.questions.len() >= LISTS
        && game.questions.iter().all(|q| q.list.as_ref().is_some_and(|list| list.is_right()));
    if in_time || game.broke() || turns.len() != LISTS + 1 {
        return None;
    }
    let whole = up_to(turns.len());
    (whole.has_every_list() && !up_to(LISTS).has_every_list()).then_some(whole)
}

impl Evidence {
    pub fn sample(&self) -> &Game {
        &self.games[0]
    }

    /// A game that got as far as any did.
    pub fn fullest(&self) -> &Game {
        let progress = |game: &&Game| (game.lists().len(), game.finished());
        self.games.iter().rev().max_by_key(progress).unwrap_or(self.sample())
    }
}
