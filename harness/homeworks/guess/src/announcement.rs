//! Decides whether a program named the secret in a game that ended without asking "is it?".
//!
//! It is not enough that the secret is printed somewhere: `between 0 and 100` contains two secrets,
//! and `in 7 tries` contains a third. It must be at the position where the program prints its
//! result.

use std::cmp::Ordering::Equal;
use std::collections::{HashMap, HashSet};

use viva_model::dialogue::End;

use super::english;
use super::game::{GuessGame, RecordedGuess, SearchEnd};
use super::interpretation::Interpretation;
use super::screen::{GuessScreen, ScreenNumber, TextPosition};

/// How often a number appeared at one position in a last turn, and how often it was the secret.
#[derive(Clone, Copy, Default)]
struct PositionCounts {
    seen: usize,
    right: usize,
    /// How often it was within two of the secret, as the result of a faulty search often is.
    near: usize,
}

/// Decides whether the secret was named in each game that the program ended by itself. It returns
/// the secrets for which this is unclear, so that a person must decide.
pub fn decide_results(games: &mut [GuessGame], interpretation: &Interpretation) -> Vec<i64> {
    cut_where_the_search_ended(games, interpretation);
    let mut position_counts: HashMap<TextPosition, PositionCounts> = HashMap::new();
    for game in games
        .iter()
        .filter(|game| game.search_end == SearchEnd::Stopped || game.announced.is_some())
    {
        for number in possible_results(game, interpretation) {
            let counts_of = position_counts.entry(number.position).or_default();
            counts_of.seen += 1;
            counts_of.near += usize::from((number.value - game.secret as f64).abs() <= 2.0);
            counts_of.right += usize::from(number.value == game.secret as f64);
        }
    }
    let left = games.iter_mut().filter(|game| game.search_end == SearchEnd::Stopped);
    left.filter_map(|game| {
        (!read_result(game, &position_counts, interpretation)).then_some(game.secret)
    })
    .collect()
}

/// Removes guesses that were really the program's closing output.
///
/// During a game, the player cannot distinguish a guess in a new sentence from "It is 37. Play
/// again?". Comparing all the games can, because no won game continues after closing output.
fn cut_where_the_search_ended(games: &mut [GuessGame], interpretation: &Interpretation) {
    let goes_on = |game: &&GuessGame, guess: &RecordedGuess| {
        // A program that only compares may end with "Is it 37?", and name 38 if the answer is no.
        let names_it = || {
            interpretation.dialect.tie().is_some()
                && guess.turn < game.closing
                && game.search_end == SearchEnd::Stopped
                && game.screen(game.closing).values().contains(&(game.secret as f64))
        };
        guess.known_position || guess.side != Equal && (game.found() || names_it())
    };
    let real_guesses = games
        .iter()
        .flat_map(|game| game.guesses.iter().filter(move |guess| goes_on(&game, guess)));
    let (positions, questions): (HashSet<TextPosition>, HashSet<String>) =
        real_guesses.map(|guess| (guess.position, guess.question.clone())).unzip();
    for game in games {
        let asks = |guess: &RecordedGuess| {
            positions.contains(&guess.position)
                || questions.contains(&guess.question)
                || interpretation.by_wording && english::yes_when(&guess.question).is_some()
        };
        if let Some(at) = game.guesses.iter().position(|guess| !asks(guess)) {
            game.end_before(at);
        }
    }
}

/// Returns the last number at each position of the closing output that could be a result.
fn possible_results(game: &GuessGame, interpretation: &Interpretation) -> Vec<ScreenNumber> {
    let reader = &interpretation.reader;
    let exited = matches!(game.transcript.end, End::Exited(_));
    // Guesses that are printed without waiting for an answer, or just before a crash, do not count.
    let may_be_result =
        |number: &&ScreenNumber| !reader.rules_out(number) && (exited || !reader.knows(number));
    let mut last: Vec<ScreenNumber> = Vec::new();
    for number in game.screen(game.closing).numbers.iter().rev().filter(may_be_result) {
        if last.iter().all(|later| later.position != number.position) {
            last.push(*number);
        }
    }
    last
}

/// Records the result that the closing output names. It returns false if the output is ambiguous.
fn read_result(
    game: &mut GuessGame,
    position_counts: &HashMap<TextPosition, PositionCounts>,
    interpretation: &Interpretation,
) -> bool {
    let (screen, secret) = (game.screen(game.closing), game.secret as f64);
    // A program that was told the secret can print it without having found it.
    let was_told_secret = interpretation.dialect.tells_secret();
    let was_next = interpretation.uses_random || game.remaining.is_halved_by(secret);
    let counts_of = |number: &ScreenNumber| position_counts[&number.position];
    let numbers = possible_results(game, interpretation);
    let results = numbers.iter().copied().filter(|number| {
        let PositionCounts { seen, right, near } = counts_of(number);
        right >= 3 || 2 * right > seen || seen >= 5 && 2 * near > seen
    });
    let Some(result) = results.rev().max_by_key(|number| counts_of(number).right) else {
        // The program may have compared its next guess with the secret, and stopped without
        // printing it.
        let silent = was_told_secret
            && interpretation.dialect.right.is_empty()
            && !english::complains(&screen.text);
        // If the program rarely announces a result, there are too few games to identify its
        // position.
        let may_name_it = |number: &ScreenNumber| {
            let PositionCounts { seen, near, .. } = counts_of(number);
            number.value == secret
                && near == seen
                && !names_the_range(screen.line_of(number), interpretation)
        };
        let unproven = numbers.iter().any(may_name_it);
        return !(unproven || silent && was_next && !game.guesses.is_empty());
    };
    if result.value == secret {
        let line = screen.line_of(&result);
        let rare = counts_of(&result).right == 1;
        if rare && names_the_range(line, interpretation) {
            return true;
        }
        if (rare || was_told_secret) && english::complains(line)
            || was_told_secret && !was_next && !interpretation.reader.knows(&result)
        {
            return false;
        }
        game.search_end = SearchEnd::Found;
    }
    game.announced = Some(result.value);
    true
}

fn names_the_range(line: &str, interpretation: &Interpretation) -> bool {
    let values = GuessScreen::new(line).values();
    let near = |end: i64| values.iter().any(|value| (value - end as f64).abs() <= 1.0);
    near(interpretation.range.low) && near(interpretation.range.high)
}

/// Returns a game in which the program found the secret and then gave another number as its result,
/// if it does that in many games.
pub fn contradicts_own_result<'a>(
    games: &'a [GuessGame],
    interpretation: &Interpretation,
) -> Option<&'a GuessGame> {
    let mut wrong: HashMap<TextPosition, Vec<&GuessGame>> = HashMap::new();
    for game in games.iter().filter(|game| game.found()) {
        for number in other_results(game, interpretation) {
            wrong.entry(number.position).or_default().push(game);
        }
    }
    let frequent =
        wrong.into_values().filter(|games| games.len() > 8.max(interpretation.range.len() / 3));
    frequent.map(|games| games[0]).min_by_key(|game| game.secret)
}

/// Returns the numbers in a won game's closing output that are near the secret, and that a reader
/// could take for the result.
fn other_results(game: &GuessGame, interpretation: &Interpretation) -> Vec<ScreenNumber> {
    let (screen, reader) = (game.screen(game.closing), &interpretation.reader);
    let secret = game.secret as f64;
    let is_near = |number: &&ScreenNumber| {
        let counts_guesses = (number.value - game.guesses.len() as f64).abs() <= 1.0;
        number.value != secret
            && (number.value - secret).abs() <= 3.0
            && !counts_guesses
            && !reader.rules_out(number)
            && !reader.knows(number)
    };
    let is_stated = |number: &&ScreenNumber| {
        english::stated_result(screen.line_of(number)) == Some(number.value)
    };
    let mut others: Vec<ScreenNumber> =
        screen.numbers.iter().filter(is_near).filter(is_stated).copied().collect();
    let states_the_secret = screen
        .numbers
        .iter()
        .filter(|number| number.value == secret)
        .any(|number| is_stated(&number));
    let later =
        screen.numbers.iter().rev().take_while(|number| number.value != secret).filter(is_near);
    // Numbers on both sides of the secret are its neighbours or the last bounds.
    let surround_it = later.clone().any(|number| number.value < secret)
        && later.clone().any(|number| number.value > secret);
    if others.is_empty() && !states_the_secret && !surround_it {
        others.extend(later);
    }
    others
}
