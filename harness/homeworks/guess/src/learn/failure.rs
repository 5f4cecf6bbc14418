//! Explains why no dialect could be learned.

use anyhow::Result;
use viva_model::dialogue::{End, Reply, Transcript};

use super::ProgramTester;
use super::opening::Opening;
use super::search::DialectSearch;
use crate::dialect::{fill, tells_secret};
use crate::english;
use crate::runs::waits_at;
use crate::screen::{GuessScreen, template};

/// The reason why learning failed, with the dialogue that shows it best.
#[derive(Debug)]
pub enum LearningFailure {
    /// The program crashes or exceeds a limit, whatever is typed.
    CrashOrLimit(Transcript),
    /// The program ends without waiting for an answer to a guess.
    EndsEarly(Transcript),
    /// The program makes the player guess. This is not `certain` if it may have another mode.
    WrongGame { run: Transcript, certain: bool },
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
    if at_a_guess.is_none() && !tester.has_hung_too_often() {
        for opening in openings.iter().filter(|opening| opening.waits()).take(3) {
            if let Some(run) = play_as_guesser(opening, tester)? {
                let over = !waits_at(&run, run.turns.len() - 1)
                    || english::offers_another_round(GuessScreen::of(run.last()).prompt());
                let chose = opening.start.iter().any(|line| line.len() == 1);
                return Ok(LearningFailure::WrongGame { run, certain: over && !chose });
            }
        }
        let plays_alone = |opening: &&Opening| {
            tells_secret(&opening.start)
                && opening.runs.iter().all(|run| GuessScreen::of(run.last()).numbers.len() > 2)
        };
        if let Some(opening) = openings.iter().find(plays_alone) {
            return Ok(LearningFailure::FollowsSecret(opening.runs[0].clone()));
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

/// Tries to guess a secret that the program picked. It returns the dialogue if that works.
fn play_as_guesser(opening: &Opening, tester: &mut ProgramTester) -> Result<Option<Transcript>> {
    let (range, turn) = (tester.range, opening.start.len());
    let start = fill(&opening.start, range, range.middle());
    let said = |run: &Transcript| template(&GuessScreen::of(run.last()).text);
    // Take the usual reply to a very small guess as "too low", because in one run that guess may be
    // the secret.
    let mut hints = Vec::new();
    for guess in [range.low + 1, range.high] {
        let script = [start.clone(), vec![guess.to_string()]].concat();
        let runs = tester.runs.type_each_uncached(&vec![script; 3])?.into_iter().flatten();
        let mut replies: Vec<_> =
            runs.filter(|run| waits_at(run, turn + 1)).map(|run| said(&run)).collect();
        replies.sort();
        hints.extend(replies.get(replies.len() / 2).cloned());
    }
    let [too_low, too_high] = hints.as_slice() else { return Ok(None) };
    let guesser = |_: &()| {
        let (mut start, mut remaining, mut guess) = (start.clone().into_iter(), range, None);
        move |so_far: &Transcript| {
            if let Some(line) = start.next() {
                return Reply::Line(line);
            }
            match guess {
                Some(guess) if said(so_far) == *too_low => remaining.low = guess + 1,
                Some(guess) if said(so_far) == *too_high => remaining.high = guess - 1,
                Some(_) => return Reply::Stop,
                None => {}
            }
            guess = Some(remaining.middle());
            if remaining.len() == 0 {
                Reply::Stop
            } else {
                Reply::Line(remaining.middle().to_string())
            }
        }
    };
    let games =
        tester.runs.play_uncached(&[(); 3], guesser)?.into_iter().flatten().map(|(_, run)| run);
    let won =
        |run: &Transcript| ![too_low, too_high].contains(&&said(run)) && run.turns.len() > turn + 2;
    Ok(games.into_iter().find(won).filter(|_| too_low != too_high))
}
