//! Detects a program that picks a secret itself and makes the player guess it.

use anyhow::Result;
use viva_model::dialogue::{End, Reply, Transcript};

use super::opening::Opening;
use super::{LearningFailure, ProgramTester};
use crate::dialect::fill;
use crate::english;
use crate::range::SecretRange;
use crate::runs::waits_at;
use crate::screen::{GuessScreen, template};

/// Tries to guess the program's secret after this opening, and then watches whether the program
/// takes a turn at guessing. `has_guessed` says whether it seemed to guess in some other run.
pub fn detect(
    opening: &Opening,
    has_guessed: bool,
    tester: &mut ProgramTester,
) -> Result<Option<LearningFailure>> {
    let (range, first) = (tester.range, opening.start.len());
    let start = fill(&opening.start, range, range.middle());
    let Some(hints) = learn_hints(&start, tester)? else { return Ok(None) };
    let games = tester.runs.play_uncached(&[(); 3], |_| guesser(&start, &hints, range))?;
    let won = games.into_iter().flatten().find_map(|(_, run)| {
        let end = (first + 1..run.turns.len()).find(|&turn| !hints.contains(&said(&run, turn)))?;
        (end > first + 1).then_some((run, end))
    });
    let Some((mut run, end)) = won else { return Ok(None) };
    let winning_guess = run.typed().nth(end - 1).and_then(|guess| guess.parse().ok());
    if run.end == End::Stopped && shows_a_first_guess(&run, winning_guess, range) {
        return Ok(Some(LearningFailure::BothGames(run)));
    }
    let over = !waits_at(&run, end)
        || english::offers_another_round(GuessScreen::of(&run.turns[end]).prompt());
    if waits_at(&run, end) {
        run.turns.truncate(end + 1);
        run.turns[end].typed = None;
        run.end = End::Stopped;
    }
    let chose = opening.start.iter().any(|line| line.len() == 1);
    Ok(Some(LearningFailure::WrongGame { run, certain: over && !chose && !has_guessed }))
}

fn said(run: &Transcript, turn: usize) -> String {
    template(&GuessScreen::of(&run.turns[turn]).text)
}

/// Returns what the program says to a guess that is too low and to one that is too high. It takes
/// the usual reply of three runs, because in one run the guess may be the secret.
fn learn_hints(start: &[String], tester: &mut ProgramTester) -> Result<Option<[String; 2]>> {
    let turn = start.len() + 1;
    let mut hints = Vec::new();
    for guess in [tester.range.low + 1, tester.range.high] {
        let script = [start, &[guess.to_string()]].concat();
        let runs = tester.runs.type_each_uncached(&vec![script; 3])?.into_iter().flatten();
        let mut replies: Vec<_> =
            runs.filter(|run| waits_at(run, turn)).map(|run| said(&run, turn)).collect();
        replies.sort();
        hints.extend(replies.get(replies.len() / 2).cloned());
    }
    Ok(<[String; 2]>::try_from(hints).ok().filter(|[too_low, too_high]| too_low != too_high))
}

/// Returns a player who finds the program's secret, and then tries to get past a pause and a
/// question that may come before the program's turn.
fn guesser(
    start: &[String],
    [too_low, too_high]: &[String; 2],
    range: SecretRange,
) -> impl FnMut(&Transcript) -> Reply + Send + Sync {
    let (mut start, mut remaining, mut guess) = (start.iter().cloned(), range, None);
    let mut replies_after_the_game = 0;
    move |so_far: &Transcript| {
        if let Some(line) = start.next() {
            return Reply::Line(line);
        }
        let hint = said(so_far, so_far.turns.len() - 1);
        match guess {
            Some(guess) if hint == *too_low => remaining.low = guess + 1,
            Some(guess) if hint == *too_high => remaining.high = guess - 1,
            Some(guess) => {
                replies_after_the_game += 1;
                if replies_after_the_game > 2 || shows_a_first_guess(so_far, Some(guess), range) {
                    return Reply::Stop;
                }
                let screen = GuessScreen::of(so_far.last());
                let asks = hint.is_empty() || screen.prompt().contains('?');
                return Reply::Line(if asks { "y" } else { "" }.to_owned());
            }
            None => {}
        }
        guess = Some(remaining.middle());
        if remaining.len() == 0 { Reply::Stop } else { Reply::Line(remaining.middle().to_string()) }
    }
}

/// Whether the last turn shows the middle of the range, other than by repeating the player's guess.
fn shows_a_first_guess(run: &Transcript, players_guess: Option<i64>, range: SecretRange) -> bool {
    let values = GuessScreen::of(run.last()).values();
    values.into_iter().any(|value| range.is_halved_by(value) && Some(value as i64) != players_guess)
}
