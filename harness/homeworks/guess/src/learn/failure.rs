//! Explains why no dialect could be learned.

use anyhow::Result;
use viva_model::dialogue::{End, Transcript};

use super::opening::{Opening, secrets};
use super::search::DialectSearch;
use super::{ProgramTester, other_game};
use crate::dialect::tells_secret;
use crate::range::SecretRange;
use crate::screen::GuessScreen;

/// The reason why learning failed, with the dialogue that shows it best.
#[derive(Debug)]
pub enum LearningFailure {
    /// The program crashes or exceeds a limit, whatever is typed.
    CrashOrLimit(Transcript),
    /// The program ends without waiting for an answer to a guess.
    EndsEarly(Transcript),
    /// The program makes the player guess. This is not `certain` if it may have another mode.
    WrongGame { run: Transcript, certain: bool },
    /// The program makes the player guess, and then starts to guess the player's number.
    BothGames(Transcript),
    /// The program asks for the secret, and reaches it without asking about any guess.
    PlaysAlone(Transcript),
    /// The program asks for the secret, and its guesses depend on that.
    FollowsSecret(Transcript),
    /// Each guess appears only after it was answered.
    Unflushed(Transcript),
    /// These answers move the guess down and up, but no answer means "right".
    NoRight { directions: [Vec<String>; 2], run: Transcript },
    /// No two answers move a number in opposite directions.
    NoDirections(Transcript),
}

pub fn why(tester: &mut ProgramTester, search: DialectSearch) -> Result<LearningFailure> {
    let DialectSearch { openings, rejection, .. } = search;
    let range = tester.range;
    if let Some(rejection) = rejection {
        return Ok(rejection);
    }
    let without_input = openings[0].runs[0].clone();
    match without_input.end {
        End::Exited(_) => return Ok(LearningFailure::EndsEarly(without_input)),
        End::Crashed(_) | End::Limit(_) => return Ok(LearningFailure::CrashOrLimit(without_input)),
        End::Stopped => {}
    }
    if let Some(run) = always_fails(tester) {
        return Ok(LearningFailure::CrashOrLimit(run));
    }
    let at_a_guess = openings.iter().find(|opening| opening.waits() && opening.shows_middle(range));
    if let Some(opening) = openings.iter().find(|opening| plays_alone(opening, range)) {
        return Ok(LearningFailure::PlaysAlone(opening.runs[0].clone()));
    }
    // A reply in an opening may have hit the program's own random secret by luck.
    let may_be_luck = |opening: &Opening| tester.clues.uses_random && !opening.start.is_empty();
    if at_a_guess.is_none_or(may_be_luck) && !tester.has_hung_too_often() {
        for opening in openings.iter().filter(|opening| opening.waits()).take(3) {
            if let Some(failure) = other_game::detect(opening, at_a_guess.is_some(), tester)? {
                return Ok(failure);
            }
        }
    }
    let probed = at_a_guess.into_iter().chain(&openings).find_map(|opening| opening.probes.first());
    let run = probed.map_or(without_input, |probe| probe.run.clone());
    Ok(if tester.clues.unflushed && !openings[0].shows_middle(range) {
        LearningFailure::Unflushed(run)
    } else {
        LearningFailure::NoDirections(run)
    })
}

/// Whether the program prints each secret that is typed in, and has nothing left to ask about it.
fn plays_alone(opening: &Opening, range: SecretRange) -> bool {
    let [one, other] = &opening.runs[..] else { return false };
    let values = [one, other].map(|run| GuessScreen::of(run.last()).values());
    let mut printed = secrets(&opening.start, range).into_iter().zip(&values);
    let ended = [one, other].iter().all(|run| matches!(run.end, End::Exited(_)));
    // A program that still waits may only have repeated the secret before its first question.
    let shows_a_search = values[0].iter().filter(|value| !values[1].contains(value)).count() > 2;
    tells_secret(&opening.start)
        && (shows_a_search
            || ended && printed.all(|(secret, values)| values.contains(&(secret as f64))))
}

/// Returns a run that crashed or exceeded a limit, if every run that got as far failed too. A crash
/// on input that the program could not parse does not count.
fn always_fails(tester: &ProgramTester) -> Option<Transcript> {
    const UNREADABLE: [&str; 6] =
        ["ValueError", "Mismatch", "NumberFormat", "Parse", "invalid_argument", "NoSuchElement"];
    let faulty = |run: &&Transcript| match &run.end {
        End::Crashed(crash) => !UNREADABLE.iter().any(|sign| crash.summary.contains(sign)),
        End::Limit(_) => true,
        End::Stopped | End::Exited(_) => false,
    };
    let runs = tester.runs.all();
    let first = runs.iter().filter(faulty).min_by_key(|run| run.turns.len())?;
    let as_far = || runs.iter().filter(|run| run.turns.len() >= first.turns.len());
    let all = as_far().all(|run| {
        run.end != End::Stopped
            && run.turns.len() == first.turns.len()
            && !matches!(run.end, End::Exited(_))
    });
    (all && as_far().filter(faulty).count() > 1).then(|| first.clone())
}
