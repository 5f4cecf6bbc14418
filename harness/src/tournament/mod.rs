//! A class's Go Fish clients play each other, and are ranked.

mod duel;
mod record;
mod standings;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};

use crate::class::Entry;
use crate::fish::{Chance, Deal};
use crate::grading::{Grader, Runnable};
use crate::judge::fish::starts_threads;
use crate::submission::Submission;
pub use record::{Absent, Game, Record};

/// How often a game is started before a fault of the machine ends the tournament.
const TRIES: usize = 3;

pub struct Entrant {
    id: String,
    program: Runnable,
    /// See [`starts_threads`].
    threaded: bool,
}

/// Builds every entry, and has each play about `games` games. `progress` hears how many games
/// there are in all, each time one ends.
pub fn hold(
    grader: &Grader,
    entries: &[Entry],
    games: usize,
    seed: u64,
    progress: impl Fn(usize) + Sync,
) -> Result<Record> {
    let jobs = grader.machine.jobs();
    let (mut entrants, mut absent) = (Vec::new(), Vec::new());
    for entered in side_by_side(entries, jobs, |entry| enter(grader, entry))? {
        match entered {
            Ok(entrant) => entrants.push(entrant),
            Err(why) => absent.push(why),
        }
    }
    let excuses: String = absent.iter().map(|it| format!("\n{}: {}", it.id, it.why)).collect();
    ensure!(entrants.len() >= 2, "a tournament needs two clients that build{excuses}");

    let schedule = schedule(entrants.len(), games, seed);
    let games = side_by_side(&schedule, jobs, |&(round, seats)| {
        let deal = Deal::shuffled(&mut Chance::new(seed, round));
        let play = || duel::play(seats.map(|seat| &entrants[seat]), &deal);
        let game = (1..TRIES).fold(play(), |game, _| game.or_else(|_| play()));
        progress(schedule.len());
        game
    })?;
    Ok(Record::new(games, absent))
}

fn enter(grader: &Grader, entry: &Entry) -> Result<Result<Entrant, Absent>> {
    let parts: Vec<_> = entry.parts.iter().map(|(name, path)| (name.clone(), &**path)).collect();
    let submission = Submission::join(&parts)?;
    let (id, files) = (entry.id.clone(), &submission.files);
    Ok(match grader.program(&submission)? {
        Ok(program) => {
            let threaded = files.iter().any(|file| starts_threads(&file.text()));
            Ok(Entrant { id, program, threaded })
        }
        Err(builds) => Err(Absent { id, why: builds.message }),
    })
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

/// The work's results in the order of the items, or the first error.
fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let worker = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(result) = items.get(index).map(&work) else { return };
            if result.is_err() {
                next.store(items.len(), Relaxed);
            }
            done.lock().expect("no worker panicked").push((index, result));
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(worker))));
    let mut done = done.into_inner().expect("no worker panicked");
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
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
