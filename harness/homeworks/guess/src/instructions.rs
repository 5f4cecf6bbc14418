//! Finds answers that viva typed although the program never tells its player about them.
//!
//! viva also takes answers from the source, which a player cannot see. A player who follows the
//! program's own instructions might then never get the result that viva got.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use viva_reading::words::contains_word;

use super::dialect::{Dialect, fill, is_no, is_yes};
use super::interpretation::Interpretation;
use super::learn::{ProgramTester, is_common_answer, marked, nonsense_like, presented_like};
use super::screen::{GuessScreen, template};

#[derive(Clone, Debug, Default)]
pub struct UntoldAnswers {
    /// The answers that the program never names.
    pub words: Vec<String>,
    /// Whether a player could not be expected to think of them.
    pub hidden: bool,
}

pub fn untold_answers(
    tester: &mut ProgramTester,
    interpretation: &Interpretation,
) -> Result<UntoldAnswers> {
    let dialect = &interpretation.dialect;
    let mut untold = UntoldAnswers::default();
    if dialect.lower == dialect.higher {
        return Ok(untold);
    }
    let [lower, higher, right] = [&dialect.lower, &dialect.higher, &dialect.right];
    // A program that asks only "right or wrong?" gives its player no way to say a direction.
    let asks_only_if_right = is_yes(right)
        && dialect.tie().is_none()
        && lower.len() == 1
        && is_no(lower) != is_no(higher);
    let is_named = |answer: &[String]| {
        let Some(word) = answer.last() else { return false };
        let is_third_answer = asks_only_if_right && !is_yes(answer) && !is_no(answer);
        names(tester, dialect, word)
            && !(is_third_answer && is_only_part_of_a_sentence(tester, dialect, word))
    };
    let [names_lower, names_higher, names_right] = [lower, higher, right].map(|it| is_named(it));
    if names_lower && names_higher && (names_right || right.is_empty()) {
        return Ok(untold);
    }
    let text = text_before_typing(tester, dialect, None);
    let offers = marked(&text);
    let offers_one = [lower, higher].iter().any(|it| it.iter().any(|word| offers.contains(word)));
    let offers_other_answers = offers_other_answers(dialect, &text, &offers);
    for (answer, named, other_is_named) in [
        (lower, names_lower, names_higher),
        (higher, names_higher, names_lower),
        (right, names_right || dialect.tie().is_some(), false),
    ] {
        let Some(word) = answer.last().filter(|_| !named) else { continue };
        let is_direction = answer != right || dialect.tie().is_some();
        // A question that can be answered with yes or no needs no instructions.
        let is_obvious =
            if is_direction { dialect.is_yes_or_no() && !offers_one } else { is_yes(answer) };
        if is_obvious || !asks_only_if_right && works_like_nonsense(tester, dialect, answer)? {
            continue;
        }
        // A comparison may test only for "no". Then "yes" works, whatever was typed in its place.
        let may_be_yes_or_no = dialect.tie().is_some() && (is_yes(answer) || is_no(answer));
        let other = if answer == lower { higher } else { lower };
        if may_be_yes_or_no && !offers_other_answers && works_like_nonsense(tester, dialect, other)?
        {
            continue;
        }
        let is_hidden = if offers_other_answers {
            true
        } else if begins_a_printed_word(tester, dialect, word) {
            // A letter such as "a" may seem to be named only because it is also a word.
            other_is_named && (offers_one || asks_only_if_right)
        } else {
            names_lower || names_higher || !is_common_answer(word)
        };
        untold.hidden |= is_hidden;
        untold.words.push(word.clone());
    }
    untold.hidden &= !interpretation.written_down;
    Ok(untold)
}

/// Whether the text tells the player to type answers that the dialect does not use.
fn offers_other_answers(dialect: &Dialect, text: &str, offers: &[String]) -> bool {
    let Dialect { start, lower, higher, right } = dialect;
    let used = || [start, lower, higher, right].into_iter().flatten();
    let is_unused = |offer: &str| used().all(|word| word.to_lowercase() != offer);
    let (yes_or_no, words): (BTreeSet<&[String]>, BTreeSet<&[String]>) = offers
        .chunks(1)
        .filter(|offer| is_unused(&offer[0]))
        .partition(|offer| is_yes(offer) || is_no(offer));
    let offers_signs = [["+", "-"], ["<", ">"]].iter().any(|signs| {
        signs
            .iter()
            .all(|sign| is_unused(sign) && text.split([' ', ',', '\n']).any(|it| it == *sign))
    });
    // A "no" may also belong to a question such as "Are you ready?", which the opening answers.
    let ignores_no = is_yes(right)
        && right.iter().any(|word| offers.contains(&word.to_lowercase()))
        && yes_or_no.iter().any(|offer| is_no(offer))
        && !start.chunks(1).any(is_yes)
        && !used().any(|word| is_no(std::slice::from_ref(word)));
    words.len() >= 2 || offers_signs || ignores_no
}

/// Whether a letter appears only in ordinary sentences, as `a` does in "Think of a number" and `s`
/// in "Let's play".
fn is_only_part_of_a_sentence(tester: &ProgramTester, dialect: &Dialect, word: &str) -> bool {
    let text = text_before_typing(tester, dialect, Some(word));
    let letter = word.to_lowercase();
    if letter.chars().count() != 1 || !letter.starts_with(char::is_alphabetic) {
        return false;
    }
    let no = if is_no(&dialect.lower) { &dialect.lower } else { &dialect.higher };
    let known = [no, &dialect.right].map(|answer| answer.last().map_or("", String::as_str));
    static IN_A_SENTENCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b[ai] \p{L}|\p{L}+['’]\p{L}+").expect("a valid pattern"));
    !marked(&text).contains(&letter)
        && !presented_like(known, &text).contains(&letter)
        && !contains_word(&IN_A_SENTENCE.replace_all(&text, " "), &letter)
}

fn names(tester: &ProgramTester, dialect: &Dialect, word: &str) -> bool {
    let text = text_before_typing(tester, dialect, Some(word));
    if word.is_empty() {
        return ["enter", "return"].iter().any(|key| contains_word(&text, key));
    }
    if word.parse::<i64>().is_ok() {
        // The numbers in "from 0 to 100" are not answers.
        let range = format!(r"[0-9]+[^0-9\n]{{1,8}}{}", tester.range.high);
        let range = Regex::new(&range).expect("a valid pattern");
        return contains_word(&range.replace_all(&text, ""), word);
    }
    contains_word(&text, &word.to_lowercase())
}

/// Whether a player could take the answer from a word, as `h` from "Higher or lower?".
fn begins_a_printed_word(tester: &ProgramTester, dialect: &Dialect, word: &str) -> bool {
    let text = text_before_typing(tester, dialect, Some(word));
    let mut printed = text.split(|c: char| !c.is_alphabetic());
    !word.is_empty() && printed.any(|printed| printed.starts_with(&word.to_lowercase()))
}

/// Returns, in lower case, what the program printed in any run up to its reaction to the first
/// answer. It leaves out what followed `word`, because the program may have repeated it.
fn text_before_typing(tester: &ProgramTester, dialect: &Dialect, word: Option<&str>) -> String {
    let turns = dialect.start.len() + dialect.lower.len().max(dialect.higher.len()) + 1;
    let mut outputs = Vec::new();
    for run in tester.runs.all() {
        let first_answer = dialect.start.len();
        let typed_at = run.typed().skip(first_answer).position(|typed| Some(typed) == word);
        let shown = typed_at.map_or(turns, |at| turns.min(first_answer + at + 1));
        for turn in run.turns.iter().take(shown) {
            if outputs.iter().all(|(output, _)| *output != &turn.output) {
                outputs.push((&turn.output, GuessScreen::of(turn).text));
            }
        }
    }
    outputs.into_iter().map(|(_, text)| text.to_lowercase() + "\n").collect()
}

/// Whether the program treats this answer like any text that it does not know. Then the answer is
/// no secret, because whatever else the player types has the same effect.
fn works_like_nonsense(
    tester: &mut ProgramTester,
    dialect: &Dialect,
    answer: &[String],
) -> Result<bool> {
    let Some((word, before)) = answer.split_last().filter(|_| !tester.has_hung_too_often()) else {
        return Ok(false);
    };
    let start = fill(&dialect.start, tester.range, tester.range.middle());
    let mut reaction = |word: &str| {
        let run = tester.runs.type_one([&start, before, &[word.to_owned()]].concat())?;
        let screen = GuessScreen::of(run.last());
        anyhow::Ok((template(&screen.text), screen.values(), run.end))
    };
    let numeric = [&dialect.lower, &dialect.higher]
        .iter()
        .all(|answer| answer.last().is_some_and(|word| word.parse::<i64>().is_ok()));
    Ok(reaction(word)? == reaction(nonsense_like(numeric))?)
}
