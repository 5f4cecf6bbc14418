//! Why no dialect was learned.

use anyhow::Result;
use viva_model::dialogue::{End, Reply, Transcript};

use super::Lab;
use super::opening::Opening;
use super::search::Search;
use crate::dialect::{fill, tells_secret};
use crate::english;
use crate::runs::waits_at;
use crate::screen::{Screen, shape};

/// Each holds the dialogue that shows it best.
#[derive(Debug)]
pub enum Stuck {
    /// It crashes or runs into a limit, whatever is typed.
    Fault(Transcript),
    /// It ends without waiting for an answer to a guess.
    EndsEarly(Transcript),
    /// It has the player guess. If it goes on to something else afterwards, that is not `certain`.
    WrongGame { run: Transcript, certain: bool },
    /// It asks for the secret, and its guesses follow that.
    FollowsSecret(Transcript),
    /// Its guesses show only after they were answered.
    Unflushed(Transcript),
    /// These answers move the guess down and up, and none says "right".
    NoRight { moves: [Vec<String>; 2], run: Transcript },
    /// No two answers move a number both ways.
    NoMoves(Transcript),
}

pub fn why(lab: &mut Lab, search: Search) -> Result<Stuck> {
    let Search { openings, setback, .. } = search;
    let range = lab.range;
    if let Some(setback) = setback {
        return Ok(setback);
    }
    let bare = openings[0].runs[0].clone();
    match bare.end {
        End::Exited(_) => return Ok(Stuck::EndsEarly(bare)),
        End::Crashed(_) | End::Limit(_) => return Ok(Stuck::Fault(bare)),
        End::Stopped => {}
    }
    if let Some(run) = always_faults(lab) {
        return Ok(Stuck::Fault(run));
    }
    let at_a_guess = openings.iter().find(|opening| opening.waits() && opening.shows_middle(range));
    if at_a_guess.is_none() && !lab.is_spent() {
        for opening in openings.iter().filter(|opening| opening.waits()).take(3) {
            if let Some(run) = play_as_guesser(opening, lab)? {
                let over = !waits_at(&run, run.turns.len() - 1)
                    || english::offers_another_round(Screen::of(run.last()).prompt());
                let chose = opening.start.iter().any(|line| line.len() == 1);
                return Ok(Stuck::WrongGame { run, certain: over && !chose });
            }
        }
        let plays_alone = |opening: &&Opening| {
            tells_secret(&opening.start)
                && opening.runs.iter().all(|run| Screen::of(run.last()).numbers.len() > 2)
        };
        if let Some(opening) = openings.iter().find(plays_alone) {
            return Ok(Stuck::FollowsSecret(opening.runs[0].clone()));
        }
    }
    let probed = at_a_guess.into_iter().chain(&openings).find_map(|opening| opening.probes.first());
    let run = probed.map_or(bare, |probe| probe.run.clone());
    Ok(if lab.clues.unflushed && !openings[0].shows_middle(range) {
        Stuck::Unflushed(run)
    } else {
        Stuck::NoMoves(run)
    })
}

/// A run with a fault, if every run that went as far had one, and none of them for being unable
/// to read what was typed.
fn always_faults(lab: &Lab) -> Option<Transcript> {
    const UNREADABLE: [&str; 6] =
        ["ValueError", "Mismatch", "NumberFormat", "Parse", "invalid_argument", "NoSuchElement"];
    let faulty = |run: &&Transcript| match &run.end {
        End::Crashed(crash) => !UNREADABLE.iter().any(|sign| crash.summary.contains(sign)),
        End::Limit(_) => true,
        End::Stopped | End::Exited(_) => false,
    };
    let runs = lab.runs.all();
    let first = runs.iter().filter(faulty).min_by_key(|run| run.turns.len())?;
    let as_far = || runs.iter().filter(|run| run.turns.len() >= first.turns.len());
    let all = as_far().all(|run| {
        run.end != End::Stopped
            && run.turns.len() == first.turns.len()
            && !matches!(run.end, End::Exited(_))
    });
    (all && as_far().filter(faulty).count() > 1).then(|| first.clone())
}

/// Plays a whole game in which the program holds the secret, if it plays that game.
fn play_as_guesser(opening: &Opening, lab: &mut Lab) -> Result<Option<Transcript>> {
    let (range, turn) = (lab.range, opening.start.len());
    let start = fill(&opening.start, range, range.middle());
    let said = |run: &Transcript| shape(&Screen::of(run.last()).text);
    // The commonest reply to the smallest guess is "too low", even if one run's secret is that guess.
    let mut hints = Vec::new();
    for guess in [range.low + 1, range.high] {
        let script = [start.clone(), vec![guess.to_string()]].concat();
        let runs = lab.runs.type_each_afresh(&vec![script; 3])?.into_iter().flatten();
        let mut replies: Vec<_> =
            runs.filter(|run| waits_at(run, turn + 1)).map(|run| said(&run)).collect();
        replies.sort();
        hints.extend(replies.get(replies.len() / 2).cloned());
    }
    let [too_low, too_high] = hints.as_slice() else { return Ok(None) };
    let guesser = |_: &()| {
        let (mut start, mut open, mut guess) = (start.clone().into_iter(), range, None);
        move |so_far: &Transcript| {
            if let Some(line) = start.next() {
                return Reply::Line(line);
            }
            match guess {
                Some(guess) if said(so_far) == *too_low => open.low = guess + 1,
                Some(guess) if said(so_far) == *too_high => open.high = guess - 1,
                Some(_) => return Reply::Stop,
                None => {}
            }
            guess = Some(open.middle());
            if open.len() == 0 { Reply::Stop } else { Reply::Line(open.middle().to_string()) }
        }
    };
    let games = lab.runs.play_afresh(&[(); 3], guesser)?.into_iter().flatten().map(|(_, run)| run);
    let won =
        |run: &Transcript| ![too_low, too_high].contains(&&said(run)) && run.turns.len() > turn + 2;
    Ok(games.into_iter().find(won).filter(|_| too_low != too_high))
}
