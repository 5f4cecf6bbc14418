//! Whether a game that ended without "is it?" ended with the secret named.
//!
//! A number does not count because it happens to be printed: `between 0 and 100` holds two
//! secrets, and `in 7 tries` a third. It must stand where the program puts its result.

use std::collections::HashMap;

use super::english;
use super::game::{Game, Outcome, Reading};
use super::screen::{Number, Screen, Spot};
use crate::dialogue::End;

/// How often a spot was used in a last turn, and how often it held the secret.
#[derive(Clone, Copy, Default)]
struct Tally {
    seen: usize,
    right: usize,
}

/// Marks the games in which the secret was announced, and unmarks those in which it was only
/// mentioned. Gives the secrets for which a person must tell which it was.
pub fn settle(games: &mut [Game], reading: &Reading) -> Vec<i64> {
    let mut tallies: HashMap<Spot, Tally> = HashMap::new();
    for game in games.iter().filter(|game| game.outcome == Outcome::Left) {
        for number in last_words(game, &game.screen(usize::MAX), reading) {
            let tally = tallies.entry(number.spot).or_default();
            tally.seen += 1;
            tally.right += usize::from(number.value == game.secret as f64);
        }
    }
    let mut unclear = Vec::new();
    for game in games {
        let clear = match game.outcome {
            Outcome::Left => read_last_turn(game, &tallies, reading),
            Outcome::Found { .. } => check_strange_guess(game, reading),
            Outcome::Repeats | Outcome::Wanders => true,
        };
        unclear.extend((!clear).then_some(game.secret));
    }
    unclear
}

/// The last number in each spot that could hold a result.
fn last_words(game: &Game, screen: &Screen, reading: &Reading) -> Vec<Number> {
    let reader = &reading.reader;
    let exited = matches!(game.transcript.end, End::Exited(_));
    // Guesses that pour out with no wait for an answer, or ahead of a crash, were not made.
    let could = |number: &&Number| !reader.rules_out(number) && (exited || !reader.knows(number));
    let mut last: Vec<Number> = Vec::new();
    for number in screen.numbers.iter().rev().filter(could) {
        if last.iter().all(|later| later.spot != number.spot) {
            last.push(*number);
        }
    }
    last
}

/// Gives false if the turn can be read both ways.
fn read_last_turn(game: &mut Game, tallies: &HashMap<Spot, Tally>, reading: &Reading) -> bool {
    let (screen, secret) = (game.screen(usize::MAX), game.secret as f64);
    let told = reading.dialect.tells_secret();
    let tally = |number: &Number| tallies[&number.spot];
    let results = last_words(game, &screen, reading).into_iter().filter(|number| {
        let Tally { seen, right } = tally(number);
        right >= 3 || 2 * right > seen
    });
    let Some(result) = results.rev().max_by_key(|number| tally(number).right) else {
        // It may have compared its next guess with the secret, and stopped without showing it.
        let silent = told && reading.dialect.right.is_empty() && !english::protests(&screen.text);
        return !(silent
            && game.open.is_halved_by(secret)
            && game.transcript.turns.len() > 1 + reading.dialect.start.len());
    };
    if result.value == secret {
        let line = screen.line_of(&result);
        if tally(&result).right == 1 || told {
            if names_the_range(line, reading) {
                return true;
            }
            if english::protests(line)
                || told
                    && !reading.chance
                    && !game.open.is_halved_by(secret)
                    && !reading.reader.knows(&result)
            {
                return false;
            }
        }
        game.outcome = Outcome::Found { closing: game.transcript.turns.len() - 1 };
    }
    game.announced = Some(result.value);
    true
}

/// A last guess in a sentence never seen before may have been a complaint that names the secret.
fn check_strange_guess(game: &mut Game, reading: &Reading) -> bool {
    let (turn, strange) = match (game.guesses.last(), game.announced) {
        (Some(guess), None) => (guess.turn, !guess.familiar),
        _ => (game.guesses.last().map_or(0, |guess| guess.turn + 1), true),
    };
    let screen = game.screen(turn);
    let named = screen.numbers.iter().rfind(|number| number.value == game.secret as f64);
    let Some(line) = named.filter(|_| strange).map(|number| screen.line_of(number)) else {
        return true;
    };
    let at_an_end = [reading.range.low, reading.range.high].contains(&game.secret);
    if at_an_end && names_the_range(line, reading) {
        game.outcome = Outcome::Left;
        game.guesses.retain(|guess| guess.turn < turn);
        game.announced = None;
        return true;
    }
    !(at_an_end && english::protests(line))
}

fn names_the_range(line: &str, reading: &Reading) -> bool {
    let values = Screen::new(line).values();
    let near = |end: i64| values.iter().any(|value| (value - end as f64).abs() <= 1.0);
    near(reading.range.low) && near(reading.range.high)
}

/// A game in which the program had the secret, and then went on to give another number as its
/// result, if it does so in many games.
pub fn takes_it_back<'a>(games: &'a [Game], reading: &Reading) -> Option<&'a Game> {
    let mut wrong: HashMap<Spot, Vec<(&Game, i64)>> = HashMap::new();
    for game in games {
        let Outcome::Found { closing } = game.outcome else { continue };
        let screen = game.screen(closing);
        let after =
            screen.numbers.iter().rev().take_while(|number| number.value != game.secret as f64);
        for number in after
            .filter(|number| !reading.reader.rules_out(number) && !reading.reader.knows(number))
        {
            let counts = (number.value - game.guesses.len() as f64).abs() <= 1.0;
            if (number.value - game.secret as f64).abs() <= 3.0 && !counts {
                wrong.entry(number.spot).or_default().push((game, number.value as i64));
            }
        }
    }
    let habits = wrong.into_values().filter(|games| games.len() > 8.max(reading.range.len() / 3));
    habits.map(|games| games[0].0).min_by_key(|game| game.secret)
}
