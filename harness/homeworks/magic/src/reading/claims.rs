//! The number that a program names at the end of each game.
//!
//! English says which number is the result. In any other language the games do: it is the one
//! whose place in the text holds the secret, game after game.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::letters;
use super::rows::{Number, numbers};
use crate::{LARGEST, LISTS, Magic, NUMBER};

/// Words that announce a result.
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:thinking (?:of|about)(?: is)?|thought of|(?:number|answer|result|secret|guess) (?:is|was|must be)
        |\bit(?:'?s| is| was)|you (?:chose|picked|selected)|(?:your number|answer|result) ?[:=]
        |actually|i mean|maybe|kidding)[^a-z0-9]*(?:(?:the )?number[^a-z0-9]*)?$",
    )
});
/// Words before a number that make it another way to write the result.
static NOTATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:binar|hex|octal|base|bits)[^.!0-9]*$|\b0[xbo]$"));
/// Words after a number that make it a count of something else.
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ ?(?:%|[xbo][0-9a-f]|(?:in |\()?(?:binary|hex|octal|base)(?:\)|[ .!]*$)|(?:bit|digit|question|list|card|guesse
        |trie|step|round|time|second|yes|answer|point)s?\b|(?:and|to|out of) [0-9]|for (?:yes|no)\b)",
    )
});

/// How much of the text beside a number can be about it, in bytes.
const NEAR: usize = 60;
/// The numbers read from one game's end. A program that prints more names no single one.
const MOST_STATEMENTS: usize = 600;

fn pattern(lines: &str) -> Regex {
    Regex::new(&lines.lines().map(str::trim).collect::<String>()).expect("a valid pattern")
}

/// What a program named as the player's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Nothing,
    Number(i64),
    /// Several numbers at once.
    Several,
    /// A person must read it.
    Unclear,
}

/// A number in a program's closing words.
#[derive(Clone, Debug)]
pub struct Statement {
    pub value: i64,
    /// The words before it announce a result.
    pub announced: bool,
    /// Another number is offered along with it.
    hedged: bool,
    /// The letters near it, and which of its line's numbers it is: its place from game to game.
    slot: (String, usize),
}

/// The numbers that could be a result, in order.
pub fn statements(remarks: &str, rules: &Magic) -> Vec<Statement> {
    let own_cue = letters(rules.last_line.split(NUMBER).next().unwrap_or_default());
    let mut found: Vec<Statement> = Vec::new();
    for line in lines(&remarks.to_lowercase()) {
        let numbers = numbers(&line);
        let mut announced_sum = false;
        for (index, number) in numbers.iter().enumerate().take(MOST_STATEMENTS - found.len()) {
            let (before, after) = beside(&line, number);
            let announced = CUE.is_match(before)
                || !own_cue.is_empty()
                    && letters(
                        before.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or(before),
                    )
                    .ends_with(&own_cue);
            if before.trim_end().ends_with('+') || after.trim_start().starts_with('+') {
                announced_sum |= announced;
                continue;
            }
            let restated = found.last().is_some_and(|last| is_binary_of(number.value, last.value));
            if restated || NOTATION.is_match(before) || UNIT.is_match(after) {
                continue;
            }
            let counts_down = after.starts_with("..") && (1..=5).contains(&number.value);
            let ends_sum = announced_sum && before.trim_end().ends_with('=');
            found.push(Statement {
                value: number.value,
                announced: announced && !counts_down || ends_sum,
                hedged: numbers.get(index + 1).is_some_and(|next| hedges(&line, number, next)),
                slot: (letters(before) + &letters(after), index),
            });
        }
    }
    found
}

/// The lines, with a number that stands alone joined to the words that lead up to it.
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

fn beside<'a>(line: &'a str, number: &Number) -> (&'a str, &'a str) {
    let (before, after) = (&line[..number.span.start], &line[number.span.end..]);
    let start = (before.len().saturating_sub(NEAR)..).find(|&at| before.is_char_boundary(at));
    let end = (0..=NEAR.min(after.len())).rfind(|&at| after.is_char_boundary(at));
    (&before[start.unwrap_or(0)..], &after[..end.unwrap_or(0)])
}

fn hedges(line: &str, number: &Number, next: &Number) -> bool {
    let gap = &line[number.span.end..next.span.start];
    let offered = gap == "." || ["", "/", "or"].contains(&gap.trim_matches([' ', '\t', ',']));
    let same = next.value == number.value || is_binary_of(next.value, number.value);
    offered && next.value > 1 && !same && !UNIT.is_match(beside(line, next).1)
}

fn is_binary_of(digits: i64, number: i64) -> bool {
    number > 1 && digits.to_string() == format!("{number:b}")
}

/// What each game names. A game is its statements, and the results that would be sound in it,
/// the secret first.
pub fn claims(games: &[(&[Statement], Vec<i64>)]) -> Vec<Claim> {
    let mut slots: BTreeMap<_, Slot> = BTreeMap::new();
    for (statements, sound) in games {
        let last_in_slot: BTreeMap<_, _> = statements.iter().map(|s| (&s.slot, s.value)).collect();
        for (slot, value) in last_in_slot {
            let slot = slots.entry(slot).or_default();
            slot.games += 1;
            slot.sound += usize::from(sound.contains(&value));
            slot.values.insert(value);
        }
    }
    let claim = |(statements, sound): &(&[Statement], Vec<i64>)| {
        claim(statements, sound[0], |statement| &slots[&statement.slot])
    };
    games.iter().map(claim).collect()
}

/// What one place in the text held, over all games.
#[derive(Default)]
struct Slot {
    games: usize,
    sound: usize,
    values: BTreeSet<i64>,
}

impl Slot {
    fn holds_the_result(&self) -> bool {
        self.sound * 2 > self.games
    }

    /// It differs in almost every game and is of a secret's size, yet it is not the secret.
    fn could_be_a_wrong_result(&self) -> bool {
        self.values.len() as i64 > LARGEST * 9 / 10
            && self.values.iter().all(|value| value.abs() <= 2 * LARGEST)
            && !self.holds_the_result()
    }
}

fn claim<'a>(said: &[Statement], secret: i64, slot: impl Fn(&Statement) -> &'a Slot) -> Claim {
    let most_values = said.iter().map(|s| slot(s).values.len()).max().unwrap_or(0);
    let ways: [&dyn Fn(&Statement) -> bool; 3] =
        [&|s| s.announced, &|s| slot(s).holds_the_result(), &|s| {
            slot(s).values.len() == most_values
        }];
    let Some((is_result, at)) =
        ways.iter().find_map(|way| Some((way, said.iter().rposition(way)?)))
    else {
        return Claim::Nothing;
    };
    let named: BTreeSet<_> = said.iter().filter(|s| is_result(s)).map(|s| s.value).collect();
    let overruled = said[at + 1..].iter().any(|s| slot(s).could_be_a_wrong_result());
    match &said[at] {
        last if last.hedged || named.len() > LISTS + 1 => Claim::Several,
        last if last.value == secret && overruled => Claim::Unclear,
        last if is_binary_of(last.value, secret) => Claim::Unclear,
        last => Claim::Number(last.value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Ending = fn(i64) -> String;

    fn claims_of(ending: impl Fn(i64) -> String) -> Vec<Claim> {
        let rules = Magic::bundled();
        let said: Vec<_> = (1..=LARGEST).map(|n| statements(&ending(n), &rules)).collect();
        let games: Vec<_> = said.iter().zip(1..).map(|(s, n)| (s.as_slice(), vec![n])).collect();
        claims(&games)
    }

    fn parts(n: i64) -> String {
        let parts = (0..8).map(|bit| n & 1 << bit).filter(|&part| part > 0);
        parts.map(|part| part.to_string()).collect::<Vec<_>>().join(" + ")
    }

    #[test]
    fn other_numbers_around_the_result_do_not_hide_it() {
        let endings: [Ending; 14] = [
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
            let expected: Vec<_> = (1..=LARGEST).map(Claim::Number).collect();
            assert!(claims_of(ending) == expected, "{}", ending(77));
        }
    }

    #[test]
    fn a_wrong_result_is_not_saved_by_the_secret_standing_near_it() {
        let endings: [(Ending, Claim); 9] = [
            (|n| format!("You are thinking of 1{n}"), Claim::Number(164)),
            (|n| format!("You are thinking of {n}\nYou are thinking of 7"), Claim::Number(7)),
            (|n| format!("You are thinking of {n}\nJust kidding, it's 42"), Claim::Number(42)),
            (|n| format!("You are thinking of {}\ndebug {n}", n + 1), Claim::Number(65)),
            (|n| format!("Tu número: {}\nGrupo 12", n + 1), Claim::Number(65)),
            (|n| format!("You are thinking of {n} or {}", n + 1), Claim::Several),
            (|_| (1..=255).map(|n| format!("You are thinking of {n}\n")).collect(), Claim::Several),
            (|n| format!("suma {n}\nTu número: {}", n + 1), Claim::Unclear),
            (|_| "Goodbye".to_owned(), Claim::Nothing),
        ];
        for (ending, claim) in endings {
            assert_eq!(claims_of(ending)[63], claim, "{}", ending(64));
        }
    }
}
