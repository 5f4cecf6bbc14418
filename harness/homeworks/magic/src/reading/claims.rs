//! Finds the number that a program names at the end of each game.
//!
//! In English, the words before a number show that it is the result. In other languages, the result
//! is found by comparing the games: it is at the position in the text where the secret usually
//! appears.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::letters;
use super::rows::{WholeNumber, numbers};
use crate::{LIST_COUNT, MAX_SECRET, Magic, NUMBER_PLACEHOLDER};

/// Matches words that introduce a result.
static RESULT_INTRO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:thinking (?:of|about)(?: is)?|thought of|(?:number|answer|result|secret|guess) (?:is|was|must be)
        |\bit(?:'?s| is| was)|you (?:chose|picked|selected)|(?:your number|answer|result) ?[:=]
        |actually|i mean|maybe|kidding)[^a-z0-9]*(?:(?:the )?number[^a-z0-9]*)?$",
    )
});
/// Matches words before a number that show that it repeats the result in another base.
static OTHER_BASE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:binar|hex|octal|base|bits)[^.!0-9]*$|\b0[xbo]$"));
/// Matches words after a number that show that it is not the result, as in "8 questions".
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ ?(?:%|[xbo][0-9a-f]|(?:in |\()?(?:binary|hex|octal|base)(?:\)|[ .!]*$)|(?:bit|digit|question|list|card|guesse
        |trie|step|round|time|second|yes|answer|point)s?\b|(?:and|to|out of) [0-9]|for (?:yes|no)\b)",
    )
});

/// How many bytes on each side of a number are searched for words about it.
const CONTEXT_BYTES: usize = 60;
/// The maximum number of numbers that are read from one screen. A program that prints more cannot
/// be naming a single result.
const MAX_PRINTED_NUMBERS: usize = 600;

fn pattern(lines: &str) -> Regex {
    Regex::new(&lines.lines().map(str::trim).collect::<String>()).expect("a valid pattern")
}

/// What a program named as the player's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedNumber {
    Nothing,
    Number(i64),
    /// The program named several numbers.
    Several,
    /// The output is ambiguous, so a person must read it.
    Unclear,
}

/// A number that the program printed after the last answer.
#[derive(Clone, Debug)]
pub struct PrintedNumber {
    pub value: i64,
    /// Whether the words before the number introduce a result.
    pub announced: bool,
    /// Whether another number is offered with it, as in "77 or 78".
    has_alternative: bool,
    /// Identifies the same position in the output of different games, by the nearby letters and the
    /// number's index in its line.
    position: (String, usize),
}

/// Returns the numbers in the text that could be a result, in order.
pub fn printed_numbers(result_text: &str, rules: &Magic) -> Vec<PrintedNumber> {
    let handout_intro =
        letters(rules.last_line.split(NUMBER_PLACEHOLDER).next().unwrap_or_default());
    let mut found: Vec<PrintedNumber> = Vec::new();
    for line in lines(&result_text.to_lowercase()) {
        let numbers = numbers(&line);
        let mut announced_sum = false;
        for (index, number) in numbers.iter().enumerate().take(MAX_PRINTED_NUMBERS - found.len()) {
            let (before, after) = text_around(&line, number);
            let announced = RESULT_INTRO.is_match(before)
                || !handout_intro.is_empty()
                    && letters(
                        before.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or(before),
                    )
                    .ends_with(&handout_intro);
            if before.trim_end().ends_with('+') || after.trim_start().starts_with('+') {
                announced_sum |= announced;
                continue;
            }
            let restated = found.last().is_some_and(|last| is_binary_of(number.value, last.value));
            if restated || OTHER_BASE.is_match(before) || UNIT.is_match(after) {
                continue;
            }
            let counts_down = after.starts_with("..") && (1..=5).contains(&number.value);
            let ends_sum = announced_sum && before.trim_end().ends_with('=');
            found.push(PrintedNumber {
                value: number.value,
                announced: announced && !counts_down || ends_sum,
                has_alternative: numbers
                    .get(index + 1)
                    .is_some_and(|next| is_alternative(&line, number, next)),
                position: (letters(before) + &letters(after), index),
            });
        }
    }
    found
}

/// Splits the text into lines. A number on a line of its own is joined to the line that introduces
/// it.
fn lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| line.contains(char::is_alphanumeric)) {
        let alone = !line.contains(char::is_alphabetic) && numbers(line).len() == 1;
        match lines.last_mut() {
            Some(last) if alone && !last.contains(|c: char| c.is_ascii_digit()) => {
                *last += &format!(" {line}");
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines
}

fn text_around<'a>(line: &'a str, number: &WholeNumber) -> (&'a str, &'a str) {
    let (before, after) = (&line[..number.span.start], &line[number.span.end..]);
    let start =
        (before.len().saturating_sub(CONTEXT_BYTES)..).find(|&at| before.is_char_boundary(at));
    let end = (0..=CONTEXT_BYTES.min(after.len())).rfind(|&at| after.is_char_boundary(at));
    (&before[start.unwrap_or(0)..], &after[..end.unwrap_or(0)])
}

fn is_alternative(line: &str, number: &WholeNumber, next: &WholeNumber) -> bool {
    let gap = &line[number.span.end..next.span.start];
    let offered = gap == "." || ["", "/", "or"].contains(&gap.trim_matches([' ', '\t', ',']));
    let same = next.value == number.value || is_binary_of(next.value, number.value);
    offered && next.value > 1 && !same && !UNIT.is_match(text_around(line, next).1)
}

fn is_binary_of(digits: i64, number: i64) -> bool {
    number > 1 && digits.to_string() == format!("{number:b}")
}

/// Decides which number each game names. Each game is given as its printed numbers and its
/// acceptable results, of which the secret is the first.
pub fn claims(games: &[(&[PrintedNumber], Vec<i64>)]) -> Vec<NamedNumber> {
    let mut positions: BTreeMap<_, PositionStats> = BTreeMap::new();
    for (printed_numbers, valid) in games {
        let last_at_position: BTreeMap<_, _> =
            printed_numbers.iter().map(|s| (&s.position, s.value)).collect();
        for (position, value) in last_at_position {
            let position = positions.entry(position).or_default();
            position.games += 1;
            position.valid += usize::from(valid.contains(&value));
            position.values.insert(value);
        }
    }
    let claim = |(printed_numbers, valid): &(&[PrintedNumber], Vec<i64>)| {
        claim(printed_numbers, valid[0], |statement| &positions[&statement.position])
    };
    games.iter().map(claim).collect()
}

/// The values that appeared at one position in the text, over all games.
#[derive(Default)]
struct PositionStats {
    games: usize,
    valid: usize,
    values: BTreeSet<i64>,
}

impl PositionStats {
    fn usually_has_the_result(&self) -> bool {
        self.valid * 2 > self.games
    }

    /// Whether the value differs in almost every game and is about as large as a secret, but is
    /// usually not the secret.
    fn could_be_a_wrong_result(&self) -> bool {
        self.values.len() as i64 > MAX_SECRET * 9 / 10
            && self.values.iter().all(|value| value.abs() <= 2 * MAX_SECRET)
            && !self.usually_has_the_result()
    }
}

/// Picks the result of one game. It prefers a number that words introduce, then one at the position
/// that usually has the secret, and then the one that varies most between games.
fn claim<'a>(
    said: &[PrintedNumber],
    secret: i64,
    position: impl Fn(&PrintedNumber) -> &'a PositionStats,
) -> NamedNumber {
    let max_values = said.iter().map(|s| position(s).values.len()).max().unwrap_or(0);
    let ways: [&dyn Fn(&PrintedNumber) -> bool; 3] =
        [&|s| s.announced, &|s| position(s).usually_has_the_result(), &|s| {
            position(s).values.len() == max_values
        }];
    let Some((is_result, at)) =
        ways.iter().find_map(|way| Some((way, said.iter().rposition(way)?)))
    else {
        return NamedNumber::Nothing;
    };
    let named: BTreeSet<_> = said.iter().filter(|s| is_result(s)).map(|s| s.value).collect();
    let overruled = said[at + 1..].iter().any(|s| position(s).could_be_a_wrong_result());
    match &said[at] {
        last if last.has_alternative || named.len() > LIST_COUNT + 1 => NamedNumber::Several,
        last if last.value == secret && overruled => NamedNumber::Unclear,
        last if is_binary_of(last.value, secret) => NamedNumber::Unclear,
        last => NamedNumber::Number(last.value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type ClosingText = fn(i64) -> String;

    fn claims_of(ending: impl Fn(i64) -> String) -> Vec<NamedNumber> {
        let rules = Magic::bundled();
        let said: Vec<_> = (1..=MAX_SECRET).map(|n| printed_numbers(&ending(n), &rules)).collect();
        let games: Vec<_> = said.iter().zip(1..).map(|(s, n)| (s.as_slice(), vec![n])).collect();
        claims(&games)
    }

    fn parts(n: i64) -> String {
        let parts = (0..8).map(|bit| n & 1 << bit).filter(|&part| part > 0);
        parts.map(|part| part.to_string()).collect::<Vec<_>>().join(" + ")
    }

    #[test]
    fn other_numbers_around_the_result_do_not_hide_it() {
        let endings: [ClosingText; 14] = [
            |n| format!("You are thinking of{n}\nThanks for playing! CS 101, 2024"),
            |n| format!("You are thinking of {n}.0\nIt was 8 questions. I am 100% sure."),
            |n| format!("Your number is {n} ({n:08b})\nIn binary it is {n:b}, in hex {n:#x}"),
            |n| format!("You are thinking of {n}\n{n:08b}\nYou said yes {} times", n.count_ones()),
            |n| format!("You are thinking of {n}\nIt is {n:b} in binary"),
            |n| format!("You are thinking of {} = {n}", parts(n)),
            |n| format!("You are thinking of {n} = {}", parts(n)),
            |n| format!("Your number is...\n3...\n2...\n1...\n*** {n} ***"),
            |n| format!("sum was {}\nYou are thinking of\n{n}\nAgain? 1 for yes, 0 for no", n / 2),
            |n| format!("Tras 8 preguntas: {n}.\nGracias, grupo 12. Sí: {}", n.count_ones()),
            |n| format!("{} {n}", ["Voilà :", "Facile,", "Hop"][n as usize % 3]),
            |n| format!("{n} is your number, between 1 and 255"),
            |n| format!("You are thinking of {n}\nsh: 1: pause: not found"),
            |n| format!("{n}"),
        ];
        for ending in endings {
            let expected: Vec<_> = (1..=MAX_SECRET).map(NamedNumber::Number).collect();
            assert!(claims_of(ending) == expected, "{}", ending(77));
        }
    }

    #[test]
    fn a_wrong_result_is_wrong_even_if_the_secret_is_printed_near_it() {
        let endings: [(ClosingText, NamedNumber); 9] = [
            (|n| format!("You are thinking of 1{n}"), NamedNumber::Number(164)),
            (|n| format!("You are thinking of {n}\nYou are thinking of 7"), NamedNumber::Number(7)),
            (
                |n| format!("You are thinking of {n}\nJust kidding, it's 42"),
                NamedNumber::Number(42),
            ),
            (|n| format!("You are thinking of {}\ndebug {n}", n + 1), NamedNumber::Number(65)),
            (|n| format!("Tu número: {}\nGrupo 12", n + 1), NamedNumber::Number(65)),
            (|n| format!("You are thinking of {n} or {}", n + 1), NamedNumber::Several),
            (
                |_| (1..=255).map(|n| format!("You are thinking of {n}\n")).collect(),
                NamedNumber::Several,
            ),
            (|n| format!("suma {n}\nTu número: {}", n + 1), NamedNumber::Unclear),
            (|_| "Goodbye".to_owned(), NamedNumber::Nothing),
        ];
        for (ending, claim) in endings {
            assert_eq!(claims_of(ending)[63], claim, "{}", ending(64));
        }
    }
}
