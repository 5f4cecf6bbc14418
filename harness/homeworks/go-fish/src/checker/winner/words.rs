//! Splits a line into words, and classifies each by what it says about who won.

use std::collections::HashMap;
use std::sync::LazyLock;

use viva_reading::numbers::{self, Notation};
use viva_reading::words::{self, Token};

use super::super::plans::NAMES;

/// A player that a line mentions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    Client,
    Opponent,
    /// A name such as "you", "player 1" or "the computer". Only the way that it is used shows which
    /// side it means.
    Either(String),
    /// "Nobody" or "both". If this party wins, the game is a tie.
    Neither,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Party(Party),
    Won,
    Lost,
    Winner,
    Loser,
    /// Means a win if a party follows it, as in "I defeated bob", and otherwise a loss.
    Beat,
    Tie,
    Not,
    /// "Against", "to" or "with". The party that follows is not the subject.
    Against,
    /// "For" or "by". The party that follows is the subject, unless there is another subject.
    For,
    Number,
    /// Two numbers, as in "8-5" or "8 books to 5".
    Score,
    /// A colon, a dash or an ellipsis.
    Pause,
    /// The end of a clause.
    Break,
    /// A word that makes a nearby claim unsure, as in "won: false".
    Doubt,
    Unknown(String),
}

/// The number of tokens in the longest phrase of the vocabulary.
const LONGEST_PHRASE: usize = 5;

/// Maps each known phrase to its meaning.
static VOCABULARY: LazyLock<HashMap<Vec<String>, Vec<Word>>> = LazyLock::new(|| {
    let entries = include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#'));
    let mut vocabulary = HashMap::new();
    for (meaning, phrases) in entries.filter_map(|line| line.split_once(" = ")) {
        for phrase in phrases.split(" | ") {
            let words = meaning.split(' ').filter_map(|kind| word(kind, phrase)).collect();
            vocabulary.insert(tokens(phrase), words);
        }
    }
    vocabulary.extend(NAMES.map(|name| (tokens(name), vec![Word::Party(Party::Opponent)])));
    vocabulary
});

fn word(kind: &str, phrase: &str) -> Option<Word> {
    Some(match kind {
        "filler" => return None,
        "i" => Word::Party(Party::Client),
        "opponent" => Word::Party(Party::Opponent),
        "you" => Word::Party(Party::Either("you".to_owned())),
        "either" => Word::Party(Party::Either(phrase.to_owned())),
        "nobody" => Word::Party(Party::Neither),
        "won" => Word::Won,
        "lost" => Word::Lost,
        "winner" => Word::Winner,
        "loser" => Word::Loser,
        "beat" => Word::Beat,
        "tie" => Word::Tie,
        "not" => Word::Not,
        "against" => Word::Against,
        "for" => Word::For,
        "pause" => Word::Pause,
        "break" => Word::Break,
        "doubt" => Word::Doubt,
        _ => unreachable!("vocabulary.txt has no kind of word `{kind}`"),
    })
}

/// The punctuation that affects the meaning of a sentence. All other symbols are ignored.
const SIGNS: &str = ".,;!?:=(|…–—。，！？：-";
const BETWEEN_SCORES: [&str; 9] = ["-", "–", ":", "/", "x", "to", "vs", "vs .", "against"];

/// Returns the line's words, numbers and punctuation in lower case. A score is one token, and so is
/// a row of dots.
fn tokens(line: &str) -> Vec<String> {
    // Adding a space after each dash keeps it from being read as a minus sign.
    let line = line.to_lowercase().replace('-', "- ");
    let all = words::tokens(&line, Notation::WHOLE);
    let (mut rest, mut tokens) = (&all[..], Vec::new());
    while let Some(first) = rest.first() {
        let dots = line[first.span.start..].bytes().take_while(|&byte| byte == b'.').count();
        let length = score_length(rest).unwrap_or(dots.max(1));
        if !first.is_sign() || SIGNS.contains(first.text) {
            tokens.push(line[first.span.start..rest[length - 1].span.end].to_owned());
        }
        rest = &rest[length..];
    }
    tokens
}

/// Returns the number of tokens in the score at the start, such as `8-5` or `8 books to 5`.
fn score_length(tokens: &[Token]) -> Option<usize> {
    tokens[0].number.as_ref()?;
    let second = 1 + tokens[1..].iter().take(4).position(|token| token.number.is_some())?;
    let between: Vec<_> = tokens[1..second].iter().map(|token| token.text).collect();
    let has_unit = between.first().is_some_and(|word| ["book", "books"].contains(word));
    BETWEEN_SCORES
        .contains(&between[usize::from(has_unit)..].join(" ").as_str())
        .then_some(second + 1)
}

pub fn of(line: &str) -> Vec<Word> {
    let tokens = tokens(line);
    let (mut rest, mut words) = (&tokens[..], Vec::new());
    while let Some(token) = rest.first() {
        let mut lengths = (1..=LONGEST_PHRASE.min(rest.len())).rev();
        let phrase = lengths.find_map(|length| Some((length, VOCABULARY.get(&rest[..length])?)));
        match phrase {
            Some((_, meaning)) => words.extend(meaning.iter().cloned()),
            None if numbers::Number::parse(token).is_some() => words.push(Word::Number),
            None if token.starts_with(|c: char| c.is_ascii_digit()) => words.push(Word::Score),
            None if token.starts_with("..") => words.push(Word::Pause),
            None => words.push(Word::Unknown(token.clone())),
        }
        rest = &rest[phrase.map_or(1, |(length, _)| length)..];
    }
    words
}
