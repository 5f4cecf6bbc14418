//! Decides whether labels such as "you" and "player 2" are used for the right players.
//!
//! A client that says only "You lose" after each win is right if "you" is its opponent. But a
//! client whose comparison is swapped prints the same, so something else must show who is meant.

use std::sync::LazyLock;

use regex::Regex;
use viva_reading::numbers::{self, Notation};

use super::words::{self, Party, Word};
use super::{ClosingOutput, MAX_LINE_LENGTH, OpponentWords};
use crate::game::GameResult;

/// The labels that a client usually gives to its own side.
const USUALLY_OWN: [&str; 8] =
    ["you", "player", "player 0", "player 1", "player one", "p 1", "program", "client"];
const USUALLY_OPPONENT: [&str; 4] = ["player 2", "player two", "p 2", "server"];

/// What the closing lines show about the way in which a client uses its labels.
#[derive(PartialEq)]
pub enum LabelUse {
    /// Each label stands for the side that it usually stands for.
    Usual,
    /// The score or the opponent's name shows that the labels are used rightly.
    Confirmed,
    /// The client's claims are false for the side that a label certainly stands for. The text says
    /// what shows that side.
    Swapped(String),
    Unknown,
}

/// Judges the labels of a client that never names itself or its opponent in any other way.
pub fn judge(endings: &[ClosingOutput], opponent_words: &OpponentWords) -> LabelUse {
    let decided = || endings.iter().filter(|ending| ending.outcome != GameResult::Tie);
    let mut labels: Vec<(&str, bool)> = Vec::new();
    for claim in decided().flat_map(ClosingOutput::claims) {
        if let Party::Either(label) = &claim.who
            && labels.iter().all(|(known, _)| known != label)
        {
            labels.push((label, opponent_words.0.contains(&claim.who)));
        }
    }
    if are_usual(&labels, decided().all(begins_with_the_opponent)) {
        return LabelUse::Usual;
    }
    let has_books_of = |label: &str, of_opponent: bool| {
        let pattern = books_pattern(label);
        decided().all(|ending| {
            let books = if of_opponent { ending.books.1 } else { ending.books.0 };
            let text = ending.lines.join("\n");
            pattern.captures(&text).is_some_and(|found| found[1].parse() == Ok(books))
        })
    };
    let you_must_be_the_opponent = labels.contains(&("you", true));
    let opposes_the_opponent = |&&(label, is_opponent): &&(&str, bool)| {
        is_opponent && decided().any(|ending| plays_against_the_opponent(label, ending))
    };
    if let Some((label, is_opponent)) = labels.iter().find(|(label, it)| has_books_of(label, !it)) {
        let side = if *is_opponent { "its own" } else { "the opponent's" };
        LabelUse::Swapped(format!("It prints {side} number of books for \"{label}\"."))
    } else if let Some((label, _)) = labels.iter().find(opposes_the_opponent) {
        LabelUse::Swapped(format!(
            "\"{label}\" must mean your program, because the line names the opponent too."
        ))
    } else if you_must_be_the_opponent && let Some(line) = endings.iter().find_map(your_cards) {
        LabelUse::Swapped(format!(
            "\"You\" must mean your program, because it shows its own cards with `{line}`"
        ))
    } else if labels.iter().any(|&(label, is_opponent)| has_books_of(label, is_opponent))
        || labels == [("you", true)] && decided().all(speaks_to_the_opponent)
    {
        LabelUse::Confirmed
    } else {
        LabelUse::Unknown
    }
}

/// Each label comes with whether the client's claims are true only if it means the opponent.
fn are_usual(labels: &[(&str, bool)], about_the_opponent: bool) -> bool {
    let usual_side = |label: &str| {
        let is_opponent = USUALLY_OPPONENT.contains(&label);
        (is_opponent || USUALLY_OWN.contains(&label)).then_some(is_opponent)
    };
    let agreements: Vec<bool> = labels
        .iter()
        .filter_map(|&(label, is_opponent)| Some(usual_side(label)? == is_opponent))
        .collect();
    // An unknown word is the client's own name, unless the sentence begins with the opponent's.
    let is_usual_name = |&(label, is_opponent): &(&str, bool)| {
        is_opponent == about_the_opponent && matches!(words::of(label)[..], [Word::Unknown(_)])
    };
    if agreements.is_empty() {
        labels.iter().all(is_usual_name)
    } else {
        !agreements.contains(&false)
    }
}

fn begins_with_the_opponent(ending: &ClosingOutput) -> bool {
    let mut words = words::of(ending.said()).into_iter();
    words.find(|word| !matches!(word, Word::Pause | Word::Break))
        == Some(Word::Party(Party::Opponent))
}

/// Whether the result sets this label against the opponent, as in "You lost to bob" or "You beat
/// bob".
fn plays_against_the_opponent(label: &str, ending: &ClosingOutput) -> bool {
    let (label, opponent) = (Party::Either(label.to_owned()), Word::Party(Party::Opponent));
    let is_sure = ending.claims().any(|claim| claim.sure && claim.who == label);
    let mut words = words::of(ending.said());
    words.retain(|word| *word != Word::Score);
    let follows_the_label = |at: usize| words[at] == Word::Party(label.clone());
    is_sure
        && (0..words.len()).filter(|&at| follows_the_label(at)).any(|at| match &words[at + 1..] {
            [Word::Won | Word::Lost, Word::Against, other, ..] | [Word::Beat, other, ..] => {
                *other == opponent
            }
            _ => false,
        })
}

/// Returns a line of the game that shows the ranks that "you" hold or drew. A client knows those
/// only for its own side.
fn your_cards<'a>(ending: &ClosingOutput<'a>) -> Option<&'a str> {
    static YOUR_CARDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\byou drew (an?|rank) [0-9]|\byour (hand|cards)( is| are)?(\W+[0-9]+){3}")
            .expect("a valid pattern")
    });
    let mut lines = ending.game.transcript.turns.iter().flat_map(|turn| turn.output.lines());
    lines.find(|line| line.len() <= MAX_LINE_LENGTH && YOUR_CARDS.is_match(line)).map(str::trim)
}

/// Matches a label and its number of books, as in "You have 8" or "Player 2: 5".
fn books_pattern(label: &str) -> Regex {
    let label = if label == "you" { "your?".to_owned() } else { regex::escape(label) };
    let between = r"(?:(?:have|has|had|got|made|collected|books|score|s)\W+)*";
    let pattern = format!(r"(?i)\b{}\W+{between}([0-9]+)", label.replace(' ', " ?"));
    Regex::new(&pattern).expect("a valid pattern")
}

/// Whether the result addresses the opponent by name, as in "You lose, bob", or gives the score from
/// the opponent's side, as in "You lose, 5 to 8".
fn speaks_to_the_opponent(ending: &ClosingOutput) -> bool {
    let words = words::of(ending.said());
    let opponent = Word::Party(Party::Opponent);
    let numbers = numbers::find(ending.said(), Notation::WHOLE);
    if words.contains(&opponent) {
        let mut clauses = words.split(|word| *word == Word::Break);
        return numbers.is_empty()
            && ending.wording(ending.said()).contains("NAME")
            && clauses.any(|clause| clause == std::slice::from_ref(&opponent));
    }
    let books = [ending.books.1, ending.books.0].map(f64::from);
    words.contains(&Word::Score) && numbers.iter().map(|found| found.number.value.abs()).eq(books)
}
