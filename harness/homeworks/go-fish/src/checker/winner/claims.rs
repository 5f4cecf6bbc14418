//! Reads what one line says about the result of the game.
//!
//! A claim is sure only if every word of its clause is understood. An unsure claim can help a
//! client to pass, but never makes it fail.

use super::words::{self, Party, Word};
use crate::game::GameResult;

#[derive(Clone, Debug, PartialEq)]
pub struct ResultClaim {
    pub who: Party,
    pub outcome: GameResult,
    /// Whether the claim is negated, as in "I did not win."
    pub denied: bool,
    pub sure: bool,
}

/// Returns the sure claims of a line, or its unsure claims if it has no sure ones.
pub fn of(line: &str) -> Vec<ResultClaim> {
    let words = words::of(line);
    let mut claims = Vec::new();
    let mut start = 0;
    for end in 0..=words.len() {
        if end == words.len() || ends_clause(&words[start..end], &words[end]) {
            claims.extend((start..end).filter_map(|at| claim(&words, start..end, at)));
            start = end + 1;
        }
    }
    if claims.iter().any(|claim| claim.sure) {
        claims.retain(|claim| claim.sure);
    }
    claims
}

fn ends_clause(so_far: &[Word], word: &Word) -> bool {
    let announces = || {
        let last = so_far.iter().rfind(|word| **word != Word::Pause);
        matches!(last, Some(Word::Winner | Word::Loser)) && subject_before(so_far).is_none()
    };
    *word == Word::Break || *word == Word::Pause && !announces()
}

/// Returns the claim that the word at `at` makes, if it is a word for a result.
fn claim(line: &[Word], clause: std::ops::Range<usize>, at: usize) -> Option<ResultClaim> {
    let (before, after) = (&line[clause.start..at], &line[at + 1..clause.end]);
    let next = after.iter().find(|word| **word != Word::Pause);
    let outcome = match &line[at] {
        Word::Won | Word::Winner => GameResult::Win,
        Word::Beat if matches!(next, Some(Word::Party(_))) => GameResult::Win,
        Word::Lost | Word::Loser | Word::Beat => GameResult::Loss,
        Word::Tie => GameResult::Tie,
        _ => return None,
    };
    let denied = before.contains(&Word::Not);
    let unambiguous = is_unambiguous(line, before, at, after);
    if outcome == GameResult::Tie {
        return Some(ResultClaim {
            who: Party::Client,
            outcome,
            denied,
            sure: unambiguous && !denied,
        });
    }
    let (who, clear) = subject(&line[..clause.start], before, &line[at], after);
    Some(match who {
        Party::Neither => ResultClaim {
            who: Party::Client,
            outcome: GameResult::Tie,
            denied,
            sure: unambiguous && clear,
        },
        who => ResultClaim { who, outcome, denied, sure: unambiguous && clear },
    })
}

/// Whether the words around the one at `at` leave no doubt about its meaning.
fn is_unambiguous(line: &[Word], before: &[Word], at: usize, after: &[Word]) -> bool {
    let not_understood = |word: &Word| matches!(word, Word::Unknown(_) | Word::Number);
    // Words after "against", "by" or the score only add detail, so they need not be understood.
    let mut core =
        after.iter().take_while(|it| !matches!(it, Word::Against | Word::For | Word::Score));
    // In "no I lost" and "I won loser", the earlier word belongs to a separate clause.
    let joins_two_clauses =
        before.windows(2).any(|pair| matches!(pair, [Word::Not, Word::Party(_)]))
            || before.iter().any(|word| matches!(word, Word::Won | Word::Lost | Word::Beat));
    // The word may be a label, as in "Wins: 3" or "Won: bob".
    let is_heading = match &line[at + 1..] {
        _ if matches!(line[at], Word::Winner | Word::Loser) => false,
        [Word::Pause, Word::Number, ..] => true,
        [Word::Pause, Word::Party(_) | Word::Unknown(_), ..] => before.is_empty(),
        _ => false,
    };
    let doubted =
        before.contains(&Word::Doubt) || line[at..].iter().take(3).any(|it| *it == Word::Doubt);
    !(before.iter().any(not_understood)
        || matches!(before.last(), Some(Word::Against | Word::For))
        || core.any(|word| not_understood(word) || *word == Word::Not)
        || joins_two_clauses
        || is_heading
        || doubted)
}

/// Returns who wins or loses, and whether that is certain.
fn subject(earlier: &[Word], before: &[Word], verb: &Word, after: &[Word]) -> (Party, bool) {
    let after: Vec<&Word> = after.iter().filter(|word| **word != Word::Pause).collect();
    let is_noun = matches!(verb, Word::Winner | Word::Loser);
    let guess = |word: &Word| match word {
        Word::Unknown(name) => Some(Party::Either(name.clone())),
        _ => None,
    };
    match (subject_before(before), &after[..]) {
        (None, [Word::Party(who), ..]) if is_noun => (who.clone(), true),
        (_, [Word::Party(who), ..]) if is_noun && before.contains(&Word::Number) => {
            (who.clone(), false)
        }
        (None, [Word::For, Word::Party(who), ..]) => (who.clone(), true),
        // In "me ganó bob" and "我赢了bob", the word order does not show for certain who won.
        (Some(who), [Word::Party(_), ..]) => (who.clone(), *verb == Word::Beat),
        (Some(who), _) => (who.clone(), *verb != Word::Beat),
        (None, [Word::Party(_), ..]) if *verb == Word::Beat => (Party::Client, false),
        (None, [Word::Party(who), ..]) => (who.clone(), false),
        (None, [Word::Against, Word::Party(Party::Client), ..]) => (Party::Opponent, false),
        (None, _) => {
            let name = if is_noun { after.first().copied() } else { None }.or(before.last());
            let mut parties = possible_subjects(earlier);
            match (name.and_then(guess), parties.next(), parties.next()) {
                (Some(name), ..) => (name, false),
                (None, Some(only), None) => (only.clone(), false),
                (None, party, _) => {
                    let alone = party.is_none() && !matches!(before.last(), Some(Word::Party(_)));
                    (Party::Client, alone && matches!(verb, Word::Won | Word::Lost))
                }
            }
        }
    }
}

fn subject_before(words: &[Word]) -> Option<&Party> {
    possible_subjects(words).next_back()
}

/// Returns the parties that could be the subject, because they do not follow a word such as
/// "against".
fn possible_subjects(words: &[Word]) -> impl DoubleEndedIterator<Item = &Party> {
    words.iter().enumerate().filter_map(|(at, word)| match word {
        Word::Party(party) if !words[..at].ends_with(&[Word::Against]) => Some(party),
        _ => None,
    })
}
