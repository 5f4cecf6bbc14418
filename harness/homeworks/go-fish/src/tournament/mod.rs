//! A class's Go Fish clients play each other, and are ranked.

mod duel;
mod record;
mod standings;

use anyhow::{Result, ensure};
pub use record::{Absent, Game, Record};
use viva_model::dialogue::Program;
use viva_model::submission::Submission;
use viva_model::{jobs, retry};

use crate::checker::starts_threads;
use crate::game::{Chance, Deal};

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

/// Has each entrant play about `games` games, `threads` games at a time. Each time a game ends,
/// `progress` is called with the total number of games.
pub fn run(
    entries: Vec<Result<Entrant, Absent>>,
    games: usize,
    seed: u64,
    threads: usize,
    progress: impl Fn(usize) + Sync,
) -> Result<Record> {
    let (mut entrants, mut absent) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            Ok(entrant) => entrants.push(entrant),
            Err(why) => absent.push(why),
        }
    }
    let excuses: String = absent.iter().map(|it| format!("\n{}: {}", it.id, it.why)).collect();
    ensure!(entrants.len() >= 2, "a tournament needs two clients that build{excuses}");

    let schedule = schedule(entrants.len(), games, seed);
    let games = jobs::try_map(&schedule, threads, |&(round, seats)| {
        let deal = Deal::shuffled(&mut Chance::new(seed, round));
        let play = || duel::play(seats.map(|seat| &entrants[seat]), &deal);
        let game = retry::AFTER_ANY_FAILURE.run(play);
        progress(schedule.len());
        game
    })?;
    Ok(Record::new(games, absent))
}

/// Each game's round, which fixes the deal, and who sits in each seat.
///
/// In a round everyone meets one opponent twice, with the seats swapped. If there are rounds
/// enough for all to meet, all meet equally often.
fn schedule(entrants: usize, games: usize, seed: u64) -> Vec<(u64, [usize; 2])> {
    // An odd class gets one more place, and whoever is set against that one rests.
    let mut circle: Vec<usize> = (0..entrants.next_multiple_of(2)).collect();
    Chance::new(seed, u64::MAX).shuffle(&mut circle);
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
    fn all_meet_equally_often_with_the_seats_swapped_on_each_deal() {
        for entrants in 2..10 {
            let schedule = schedule(entrants, 20, 1);
            let meetings = |seats| schedule.iter().filter(|game| game.1 == seats).count();
            for &(round, [one, other]) in &schedule {
                assert!(one != other && schedule.contains(&(round, [other, one])));
                assert_eq!(meetings([one, other]) * entrants * (entrants - 1), schedule.len());
            }
            assert!(schedule.len() >= entrants * 10);
        }
    }

    #[test]
    fn a_large_class_plays_no_more_games_each() {
        assert_eq!(schedule(300, 100, 1).len(), 300 * 100 / 2);
    }
}
