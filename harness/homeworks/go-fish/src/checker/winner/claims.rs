//! Reads what one line claims about the result.
//!
//! A claim is sure only if every word of its clause is understood. Whatever else might be a
//! claim is a guess, which can support a pass but never a failure.

use super::words::{self, Party, Word};
use crate::game::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub who: Party,
    pub outcome: Outcome,
    /// "I did not win."
    pub denied: bool,
    pub sure: bool,
}

/// The claims of a line: the sure ones if it has any, and else the guesses.
pub fn of(line: &str) -> Vec<Claim> {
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

/// The claim that the word at `at` makes, if it is a word for a result.
fn claim(line: &[Word], clause: std::ops::Range<usize>, at: usize) -> Option<Claim> {
    let (before, after) = (&line[clause.start..at], &line[at + 1..clause.end]);
    let next = after.iter().find(|word| **word != Word::Pause);
    let outcome = match &line[at] {
        Word::Won | Word::Winner => Outcome::Win,
        Word::Beat if matches!(next, Some(Word::Party(_))) => Outcome::Win,
        Word::Lost | Word::Loser | Word::Beat => Outcome::Loss,
        Word::Tie => Outcome::Tie,
        _ => return None,
    };
    let denied = before.contains(&Word::Not);
    let plain = is_plain(line, before, at, after);
    if outcome == Outcome::Tie {
        return Some(Claim { who: Party::Client, outcome, denied, sure: plain && !denied });
    }
    let (who, clear) = subject(&line[..clause.start], before, &line[at], after);
    Some(match who {
        Party::Neither => {
            Claim { who: Party::Client, outcome: Outcome::Tie, denied, sure: plain && clear }
        }
        who => Claim { who, outcome, denied, sure: plain && clear },
    })
}

/// Whether nothing around the word at `at` could give it another sense.
fn is_plain(line: &[Word], before: &[Word], at: usize, after: &[Word]) -> bool {
    let stray = |word: &Word| matches!(word, Word::Unknown(_) | Word::Number);
    // Whatever follows "against", "by" or the score only adds detail.
    let mut core =
        after.iter().take_while(|it| !matches!(it, Word::Against | Word::For | Word::Score));
    // In "no I lost" and "I won loser", the earlier word belongs to another thought.
    let runs_on = before.windows(2).any(|pair| matches!(pair, [Word::Not, Word::Party(_)]))
        || before.iter().any(|word| matches!(word, Word::Won | Word::Lost | Word::Beat));
    // A heading, as in "Wins: 3" or "Won: bob".
    let is_heading = match &line[at + 1..] {
        _ if matches!(line[at], Word::Winner | Word::Loser) => false,
        [Word::Pause, Word::Number, ..] => true,
        [Word::Pause, Word::Party(_) | Word::Unknown(_), ..] => before.is_empty(),
        _ => false,
    };
    let doubted =
        before.contains(&Word::Doubt) || line[at..].iter().take(3).any(|it| *it == Word::Doubt);
    !(before.iter().any(stray)
        || matches!(before.last(), Some(Word::Against | Word::For))
        || core.any(|word| stray(word) || *word == Word::Not)
        || runs_on
        || is_heading
        || doubted)
}

/// Who wins or loses, and whether that is beyond doubt.
fn subject(earlier: &[Word], before: &[Word], verb: &Word, after: &[Word]) -> (Party, bool) {
    let after: Vec<&Word> = after.iter().filter(|word| **word != Word::Pause).collect();
    let is_title = matches!(verb, Word::Winner | Word::Loser);
    let guess = |word: &Word| match word {
        Word::Unknown(name) => Some(Party::Either(name.clone())),
        _ => None,
    };
    match (subject_before(before), &after[..]) {
        (None, [Word::Party(who), ..]) if is_title => (who.clone(), true),
        (_, [Word::Party(who), ..]) if is_title && before.contains(&Word::Number) => {
            (who.clone(), false)
        }
        (None, [Word::For, Word::Party(who), ..]) => (who.clone(), true),
        // In "me ganó bob" and "我赢了bob" the order of the words says nothing for certain.
        (Some(who), [Word::Party(_), ..]) => (who.clone(), *verb == Word::Beat),
        (Some(who), _) => (who.clone(), *verb != Word::Beat),
        (None, [Word::Party(_), ..]) if *verb == Word::Beat => (Party::Client, false),
        (None, [Word::Party(who), ..]) => (who.clone(), false),
        (None, [Word::Against, Word::Party(Party::Client), ..]) => (Party::Opponent, false),
        (None, _) => {
            let name = if is_title { after.first().copied() } else { None }.or(before.last());
            let mut parties = unlinked_parties(earlier);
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
    unlinked_parties(words).next_back()
}

/// The parties that do not follow a word such as "against".
fn unlinked_parties(words: &[Word]) -> impl DoubleEndedIterator<Item = &Party> {
    words.iter().enumerate().filter_map(|(at, word)| match word {
        Word::Party(party) if !words[..at].ends_with(&[Word::Against]) => Some(party),
        _ => None,
    })
}
