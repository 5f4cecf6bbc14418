//! Chooses how a reply is compared with the solution's, from that reply in many runs.
//!
//! Numbers and chosen words are compared as such, so that the wording around them is free. Anything
//! else, such as a drawing or a changed text, is compared exactly.

use std::collections::{BTreeSet, HashMap, HashSet};

use viva_reading::answers::{Rule, layout, number};
use viva_reading::numbers::{self, Notation};
use viva_reading::reply::{Given, Output, Reply};

use crate::clues::Clues;

/// Words that a solution can print without having them in its source.
const BUILT_IN_WORDS: &str = "true false none null";
/// So many decimal places are a language's default, and not the teacher's choice.
const DEFAULT_PLACES: usize = 5;
const USUAL_PLACES: usize = 2;
/// How far the few operations of a task can be off in a `float`, as a part of the value.
const FLOAT_ERROR: f64 = 5e-7;
/// A number with more digits cannot be compared as a floating-point number.
const MAX_DIGITS: usize = 15;

/// One reply in one run.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The lines that were typed before it.
    pub typed: Vec<String>,
    pub text: String,
}

/// The `reference` steps of one reply. If there are none, it holds no answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub parts: Vec<&'static str>,
    /// The decimal places that a program must print.
    pub places: usize,
    pub within: Option<f64>,
}

impl Comparison {
    fn of(part: &'static str) -> Comparison {
        Comparison { parts: vec![part], ..Comparison::default() }
    }
}

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

fn has_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn differ<T: PartialEq>(items: impl IntoIterator<Item = T>) -> bool {
    let mut items = items.into_iter();
    items.next().is_some_and(|first| items.any(|it| it != first))
}

/// The text without the first place where it has this input as whole words.
fn without(text: &str, input: &str) -> Option<String> {
    let is_whole = |&(at, _): &(usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + input.len()..].starts_with(char::is_alphanumeric)
    };
    let (at, _) = text.match_indices(input).find(is_whole)?;
    Some(format!("{}{}", &text[..at], &text[at + input.len()..]))
}

/// The texts without the inputs that every one of them repeats.
fn without_echoes(answers: &[Answer]) -> Vec<String> {
    let mut texts: Vec<_> = answers.iter().map(|it| it.text.trim().to_owned()).collect();
    for line in 0..answers.iter().map(|it| it.typed.len()).min().unwrap_or_default() {
        // The whole line comes first, and then its first few fields.
        for field in [None, Some(0), Some(1), Some(2), Some(3)] {
            let rest = |(answer, text): (&Answer, &String)| {
                let line = answer.typed[line].trim();
                without(text, field.map_or(Some(line), |at| line.split_whitespace().nth(at))?)
            };
            if let Some(rests) = answers.iter().zip(&texts).map(rest).collect() {
                texts = rests;
                if field.is_none() {
                    break;
                }
            }
        }
    }
    texts
}

/// Whether a reply does more than repeat the line that was just typed.
pub fn says_something(answers: &[Answer]) -> bool {
    let last_line = |it: &Answer| Answer {
        typed: it.typed.last().cloned().into_iter().collect(),
        text: it.text.clone(),
    };
    differ(without_echoes(&answers.iter().map(last_line).collect::<Vec<_>>()))
}

pub fn comparison(answers: &[Answer], clues: &Clues) -> Comparison {
    let texts = without_echoes(answers);
    let lines = |it: &Answer| layout::lines(&it.text).len();
    if answers.iter().any(|it| it.text.trim().is_empty()) || has_fixed_form(answers) {
        return Comparison::of("exact");
    }
    if !differ(&texts) {
        let has_numbers = answers.iter().all(|it| has_number(&it.text));
        let repeats_words = answers.iter().any(|it| words(&it.text) != words(&texts[0]));
        return match (has_numbers && !repeats_words, words(&texts[0]).is_empty()) {
            (true, _) => of_numbers(answers),
            (false, true) => Comparison::of("exact"),
            (false, false) => Comparison::of("text"),
        };
    }
    let own = words(&format!("{} {BUILT_IN_WORDS}", clues.literals.join(" ")));
    // "1 day" and "2 days" differ only in their numbers.
    let singular = |text: &String| -> BTreeSet<_> {
        words(text).iter().map(|it| it.trim_end_matches('s').to_owned()).collect()
    };
    let has_numbers = texts.iter().all(|it| has_number(it));
    // So do "Sum: 5" after `add` and "Product: 6" after `mul`, where the words only label a number.
    let mut labels = HashMap::new();
    let is_label = |(answer, text): (&Answer, &String)| {
        let choice = answer.typed.concat().replace(|c: char| c.is_ascii_digit() || c == '.', "");
        *labels.entry(choice).or_insert_with(|| singular(text)) == singular(text)
    };
    let are_labels = answers.iter().zip(&texts).all(is_label) && 4 * labels.len() < answers.len();
    if !differ(texts.iter().map(singular)) || has_numbers && are_labels {
        return if has_numbers { of_numbers(answers) } else { Comparison::of("exact") };
    }
    let is_chosen = |(answer, text): (&Answer, &String)| {
        let (said, typed) = (words(text), words(&answer.typed.join(" ")));
        let is_known = |word| own.contains(word) || typed.contains(word);
        said.iter().all(is_known) && (said.is_empty() || !said.is_disjoint(&own))
    };
    let kinds: HashSet<_> = texts.iter().collect();
    let is_list = differ(answers.iter().map(lines)) && answers.iter().any(|it| lines(it) > 3);
    let is_sentence =
        texts.iter().any(|it| words(it).len() > 3) && kinds.len() > 12 && !has_numbers;
    if is_list || is_sentence || !answers.iter().zip(&texts).all(is_chosen) {
        return Comparison::of("exact");
    }
    let with_numbers =
        answers.iter().zip(&texts).filter(|it| has_number(it.1)).map(|it| it.0.clone());
    let with_numbers: Vec<_> = with_numbers.collect();
    let mut comparison =
        if with_numbers.is_empty() { Comparison::default() } else { of_numbers(&with_numbers) };
    comparison.parts.push("text");
    comparison
}

/// Whether the answers are drawings, tables of bare numbers, or numbers with zeros in front.
fn has_fixed_form(answers: &[Answer]) -> bool {
    let drawing = |it: &Answer| -> String {
        it.text.lines().filter(|it| !it.contains(char::is_alphanumeric)).map(str::trim).collect()
    };
    let is_row = |line: &&str| {
        line.split_whitespace().count() > 1
            && line.split_whitespace().all(|it| it.parse::<f64>().is_ok())
    };
    let has_odd_digits = |text: &str| {
        let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        let mut wholes = numbers.filter_map(|it| it.split(['.', ',']).next());
        wholes.any(|it| it.len() > MAX_DIGITS || it.len() > 1 && it.starts_with('0'))
    };
    // If zeros are typed in front of numbers, dropping or keeping them may be the task.
    let has_typed_zeros = |it: &Answer| {
        let is_padded =
            |word: &str| word.len() > 1 && word.starts_with('0') && word.parse::<u128>().is_ok();
        has_number(&it.text) && it.typed.iter().flat_map(|it| it.split(' ')).any(is_padded)
    };
    answers.iter().any(has_typed_zeros)
        || differ(answers.iter().map(drawing))
        || answers
            .iter()
            .any(|it| it.text.lines().filter(is_row).count() > 1 || has_odd_digits(&it.text))
}

fn places(number: &str) -> usize {
    number.split_once('.').map_or(0, |it| it.1.len())
}

fn of_numbers(answers: &[Answer]) -> Comparison {
    let reply = |answer: &Answer| {
        let output = Output { text: answer.text.clone(), typed: None, is_examined: true };
        Reply::all_of(&Given { args: &answer.typed, piped: None }, vec![output], false).remove(0)
    };
    let replies: Vec<_> = answers.iter().map(reply).collect();
    let replies: Vec<_> = replies.iter().collect();
    let all = number::numbers_of_each(&replies, &Rule::default());
    let last = number::last_number_of_each(&replies);
    let is_one = all.iter().zip(&last).all(|(all, last)| {
        matches!((&all[..], &last[..]), ([only], [last]) if only.number == last.number)
    });
    let mut comparison = Comparison::of(if is_one { "number" } else { "numbers" });
    let stated = || all.iter().flatten().map(|it| &it.number).filter(|it| places(&it.text) > 0);
    let Some(printed) = stated().map(|it| places(&it.text)).max() else { return comparison };
    let typed =
        answers.iter().flat_map(|it| &it.typed).flat_map(|it| numbers::find(it, Notation::USUAL));
    let typed = typed.map(|it| places(&it.number.text)).max().unwrap_or_default();
    let largest = stated().map(|it| it.value.abs()).fold(0.0, f64::max);
    let is_default = printed >= DEFAULT_PLACES;
    let wanted = if largest <= 1.0 { 2 * USUAL_PLACES } else { USUAL_PLACES.max(typed) };
    comparison.places = if is_default { wanted } else { printed };
    // A `float` and a `double` can fall on either side of a half, and so differ in the last place.
    if is_default || typed > 0 || differ(stated().map(|it| places(&it.text))) {
        let unit = 10_f64.powi(-(comparison.places as i32));
        let within = unit * if is_default { 0.6 } else { 1.1 } + largest * FLOAT_ERROR;
        comparison.within = format!("{within:.1e}").parse().ok();
    }
    comparison
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each run is written as `typed => printed`.
    fn answers(runs: &str) -> Vec<Answer> {
        let answer = |run: &str| {
            let (typed, text) = run.split_once(" => ").unwrap();
            Answer { typed: vec![typed.to_owned()], text: text.to_owned() }
        };
        runs.split(" | ").map(answer).collect()
    }

    fn compared(runs: &str) -> Comparison {
        let literals = ["is not prime", "Max Min BMI day days odd even Hello Longest"];
        comparison(
            &answers(runs),
            &Clues { literals: literals.map(Into::into).into(), ..Clues::default() },
        )
    }

    #[test]
    fn each_kind_of_answer_gets_the_comparison_that_leaves_only_wording_free() {
        for (runs, parts) in [
            ("1 2 => Max: 2 | 9 4 => Max: 9 | 3 5 => Max: 5", "number"),
            ("1 2 => Min 1 Max 2 | 9 4 => Min 4 Max 9", "numbers"),
            ("24 => 1 day | 48 => 2 days", "number"),
            ("2 => 1\n2\n | 3 => 1\n2\n3\n", "numbers"),
            ("7 => 7 is prime | 9 => 9 is not prime", "text"),
            ("abba => abba is odd | xy => xy is even", "text"),
            ("4 => True | 5 => False", "text"),
            ("Ann => Hello Ann! | Bo => Hello Bo!", "text"),
            ("4 => BMI 21 odd | 5 => BMI 30 even", "number text"),
            ("4 => Max 21 | 5 => not prime | 6 => Max 3", "number text"),
            ("007 => 7 | 12 => 12", "exact"),
            ("abc => cba | xy => yx", "exact"),
            ("abc => ABC | xy => XY", "exact"),
            ("abc => abc | x y => x y", "exact"),
            ("1 => * | 2 => *\n**", "exact"),
            ("1 => 1 | 2 => 1 2\n2 3", "exact"),
            ("61 => 01:01 | 754 => 12:34", "exact"),
            ("1 3 =>  | 2 4 => 2 4", "exact"),
        ] {
            assert_eq!(compared(runs).parts.join(" "), parts, "{runs}");
        }
    }

    #[test]
    fn decimals_may_differ_as_those_of_a_float_and_a_double_do() {
        let tolerance = |runs| (compared(runs).places, compared(runs).within);
        assert_eq!(tolerance("1 => 33.80 | 2 => 35.60"), (2, None));
        assert_eq!(tolerance("1.5 => 34.70 | 2.1 => 35.78"), (2, Some(0.011)));
        assert_eq!(tolerance("1 => 33.799999 | 2 => 35.599998"), (2, Some(0.006)));
    }

    #[test]
    fn an_echo_is_no_answer() {
        assert!(!says_something(&answers("Ann => Hello Ann | Bo => Hello Bo")));
        assert!(says_something(&answers("5 => Balance: 75 | 9 => Balance: 79")));
    }
}
