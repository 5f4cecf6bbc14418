//! Whether a game that ended without "is it?" ended with the secret named.
//!
//! A number does not count because it happens to be printed: `between 0 and 100` holds two
//! secrets, and `in 7 tries` a third. It must stand where the program puts its result.

use std::cmp::Ordering::Equal;
use std::collections::{HashMap, HashSet};

use viva_model::dialogue::End;

use super::english;
use super::game::{Game, Guessed, Outcome, Reading};
use super::screen::{Number, Screen, Spot};

/// How often a spot was used in a last turn, and how often it held the secret.
#[derive(Clone, Copy, Default)]
struct Tally {
    seen: usize,
    right: usize,
    /// A broken search is often off by one or two.
    near: usize,
}

/// Decides each game that the program left by itself. Gives the secrets of which a person must
/// tell whether they were announced or only mentioned.
pub fn settle(games: &mut [Game], reading: &Reading) -> Vec<i64> {
    cut_where_the_search_ended(games, reading);
    let mut tallies: HashMap<Spot, Tally> = HashMap::new();
    for game in
        games.iter().filter(|game| game.outcome == Outcome::Left || game.announced.is_some())
    {
        for number in last_words(game, reading) {
            let tally = tallies.entry(number.spot).or_default();
            tally.seen += 1;
            tally.near += usize::from((number.value - game.secret as f64).abs() <= 2.0);
            tally.right += usize::from(number.value == game.secret as f64);
        }
    }
    let left = games.iter_mut().filter(|game| game.outcome == Outcome::Left);
    left.filter_map(|game| (!read_result(game, &tallies, reading)).then_some(game.secret)).collect()
}

/// The player cannot tell a guess in a new sentence from "It is 37. Play again?". All the games
/// together can: no game that was won went on after such a turn.
fn cut_where_the_search_ended(games: &mut [Game], reading: &Reading) {
    let goes_on = |game: &&Game, guess: &Guessed| {
        // A program that compares may close with "Is it 37?", and name 38 if it is not.
        let names_it = || {
            reading.dialect.tie().is_some()
                && guess.turn < game.closing
                && game.outcome == Outcome::Left
                && game.screen(game.closing).values().contains(&(game.secret as f64))
        };
        guess.familiar || guess.side != Equal && (game.found() || names_it())
    };
    let live = games
        .iter()
        .flat_map(|game| game.guesses.iter().filter(move |guess| goes_on(&game, guess)));
    let (spots, questions): (HashSet<Spot>, HashSet<String>) =
        live.map(|guess| (guess.spot, guess.question.clone())).unzip();
    for game in games {
        let asks = |guess: &Guessed| {
            spots.contains(&guess.spot)
                || questions.contains(&guess.question)
                || reading.by_wording && english::yes_when(&guess.question).is_some()
        };
        if let Some(at) = game.guesses.iter().position(|guess| !asks(guess)) {
            game.end_before(at);
        }
    }
}

/// The last number in each spot that could hold a result.
fn last_words(game: &Game, reading: &Reading) -> Vec<Number> {
    let reader = &reading.reader;
    let exited = matches!(game.transcript.end, End::Exited(_));
    // Guesses that pour out with no wait for an answer, or ahead of a crash, were not made.
    let could = |number: &&Number| !reader.rules_out(number) && (exited || !reader.knows(number));
    let mut last: Vec<Number> = Vec::new();
    for number in game.screen(game.closing).numbers.iter().rev().filter(could) {
        if last.iter().all(|later| later.spot != number.spot) {
            last.push(*number);
        }
    }
    last
}

/// Gives false if the turn can be read both ways.
fn read_result(game: &mut Game, tallies: &HashMap<Spot, Tally>, reading: &Reading) -> bool {
    let (screen, secret) = (game.screen(game.closing), game.secret as f64);
    // A program that was told the secret can name it without having found it.
    let told = reading.dialect.tells_secret();
    let was_next = reading.chance || game.open.is_halved_by(secret);
    let tally = |number: &Number| tallies[&number.spot];
    let numbers = last_words(game, reading);
    let results = numbers.iter().copied().filter(|number| {
        let Tally { seen, right, near } = tally(number);
        right >= 3 || 2 * right > seen || seen >= 5 && 2 * near > seen
    });
    let Some(result) = results.rev().max_by_key(|number| tally(number).right) else {
        // It may have compared its next guess with the secret, and stopped without showing it.
        let silent = told && reading.dialect.right.is_empty() && !english::protests(&screen.text);
        // A result that is seldom announced leaves too few games to know its spot by.
        let may_name_it = |number: &Number| {
            let Tally { seen, near, .. } = tally(number);
            number.value == secret
                && near == seen
                && !names_the_range(screen.line_of(number), reading)
        };
        let unproven = numbers.iter().any(may_name_it);
        return !(unproven || silent && was_next && !game.guesses.is_empty());
    };
    if result.value == secret {
        let line = screen.line_of(&result);
        let rare = tally(&result).right == 1;
        if rare && names_the_range(line, reading) {
            return true;
        }
        if (rare || told) && english::protests(line)
            || told && !was_next && !reading.reader.knows(&result)
        {
            return false;
        }
        game.outcome = Outcome::Found;
    }
    game.announced = Some(result.value);
    true
}

fn names_the_range(line: &str, reading: &Reading) -> bool {
    let values = Screen::new(line).values();
    let near = |end: i64| values.iter().any(|value| (value - end as f64).abs() <= 1.0);
    near(reading.range.low) && near(reading.range.high)
}

/// A game in which the program had the secret, and then went on to give another number as its
/// result, if it does so in many games.
pub fn takes_it_back<'a>(games: &'a [Game], reading: &Reading) -> Option<&'a Game> {
    let mut wrong: HashMap<Spot, Vec<&Game>> = HashMap::new();
    for game in games.iter().filter(|game| game.found()) {
        let (screen, reader) = (game.screen(game.closing), &reading.reader);
        let after =
            screen.numbers.iter().rev().take_while(|number| number.value != game.secret as f64);
        for number in after.filter(|number| !reader.rules_out(number) && !reader.knows(number)) {
            let counts = (number.value - game.guesses.len() as f64).abs() <= 1.0;
            if (number.value - game.secret as f64).abs() <= 3.0 && !counts {
                wrong.entry(number.spot).or_default().push(game);
            }
        }
    }
    let habits = wrong.into_values().filter(|games| games.len() > 8.max(reading.range.len() / 3));
    habits.map(|games| games[0]).min_by_key(|game| game.secret)
}
