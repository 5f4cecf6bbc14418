//! Runs a tournament in which a class's Go Fish clients play each other and are ranked.

mod record;
mod single_game;
mod standings;

use anyhow::{Result, ensure};
use record::TournamentGame;
pub use record::{ExcludedEntry, TournamentRecord};
use viva_model::dialogue::Program;
use viva_model::submission::Submission;
use viva_model::{jobs, retry};

use crate::checker::starts_threads;
use crate::game::{Deal, SeededRandom};

/// A client that was built and can play.
pub struct Entrant {
    id: String,
    program: Box<dyn Program + Send>,
    /// See [`starts_threads`].
    threaded: bool,
}

impl Entrant {
    pub fn new(id: String, submission: &Submission, program: Box<dyn Program + Send>) -> Entrant {
        let threaded = submission.files.iter().any(|file| starts_threads(&file.text()));
        Entrant { id, program, threaded }
    }
}

/// Lets each entrant play about `games` games, with `threads` games running at a time. Each time
/// that a game ends, `progress` is called with the total number of games.
pub fn run(
    entries: Vec<Result<Entrant, ExcludedEntry>>,
    games: usize,
    seed: u64,
    threads: usize,
    progress: impl Fn(usize) + Sync,
) -> Result<TournamentRecord> {
    let (mut entrants, mut absent) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            Ok(entrant) => entrants.push(entrant),
            Err(why) => absent.push(why),
        }
    }
    let reasons: String = absent.iter().map(|it| format!("\n{}: {}", it.id, it.why)).collect();
    ensure!(entrants.len() >= 2, "a tournament needs two clients that build{reasons}");

    let schedule = schedule(entrants.len(), games, seed);
    let games = jobs::try_map(&schedule, threads, |&(round, pairing)| {
        let deal = Deal::shuffled(&mut SeededRandom::new(seed, round));
        let play = || single_game::play(pairing.map(|player_index| &entrants[player_index]), &deal);
        let game = retry::AFTER_ANY_FAILURE.run(play);
        progress(schedule.len());
        game
    })?;
    Ok(TournamentRecord::new(games, absent))
}

/// Returns each game's round, which determines the deal, and its two players in playing order.
///
/// In a round, each entrant plays one opponent twice, and each of them goes first once. If there
/// are enough rounds for all pairs to meet, all pairs meet equally often.
fn schedule(entrants: usize, games: usize, seed: u64) -> Vec<(u64, [usize; 2])> {
    // This is the circle method for a round robin. An odd number of entrants gets one empty place,
    // and the entrant who is paired with it skips the round.
    let mut circle: Vec<usize> = (0..entrants.next_multiple_of(2)).collect();
    SeededRandom::new(seed, u64::MAX).shuffle(&mut circle);
    let (places, wanted) = (circle.len(), games.div_ceil(2));
    let rounds =
        if wanted < places - 1 { wanted } else { wanted.div_ceil(entrants - 1) * (places - 1) };
    let mut schedule = Vec::new();
    for round in 0..rounds as u64 {
        let pairs = (0..places / 2).map(|place| (circle[place], circle[places - 1 - place]));
        for (one, other) in pairs.filter(|&(one, other)| one.max(other) < entrants) {
            schedule.extend([(round, [one, other]), (round, [other, one])]);
        }
        circle[1..].rotate_right(1);
    }
    schedule
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_pairs_meet_equally_often_and_play_each_deal_from_both_sides() {
        for entrants in 2..10 {
            let schedule = schedule(entrants, 20, 1);
            let meetings = |pairing| schedule.iter().filter(|game| game.1 == pairing).count();
            for &(round, [one, other]) in &schedule {
                assert!(one != other && schedule.contains(&(round, [other, one])));
                assert_eq!(meetings([one, other]) * entrants * (entrants - 1), schedule.len());
            }
            assert!(schedule.len() >= entrants * 10);
        }
    }

    #[test]
    fn each_entrant_of_a_large_class_plays_the_requested_number_of_games() {
        assert_eq!(schedule(300, 100, 1).len(), 300 * 100 / 2);
    }
}
