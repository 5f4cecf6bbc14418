//! A second look at wrong answers that may be the right ones, written in another way.

use super::{Doubt, Numbers, Question, Reading, Role, Rule, Said, Wanted, are_named, masked};
use crate::answers::grammar;
use crate::words::{self, Words};

pub fn reconsider(readings: &mut [Reading], questions: &[Question], runs: &[Numbers], rule: &Rule) {
    let failed: Vec<_> = (0..readings.len()).filter(|&at| readings[at].is_failure()).collect();
    // A farewell that also follows the right answers is no answer in words.
    let right = (0..readings.len()).find(|&at| !readings[at].is_failure());
    let usual = right.map(|at| Words::of(&questions[at].reply.text));
    let second_look = |&at: &usize| {
        let (wanted, numbers) = (questions[at].wanted, &runs[at]);
        if !matches!(readings[at], Reading::Wrong | Reading::Missing) {
            return None;
        }
        rounded_half(wanted, numbers, rule).or_else(|| match wanted {
            [wanted] => in_words(wanted, numbers, usual.as_ref()),
            _ => without_zeros(wanted, numbers).filter(|_| usual.is_some()),
        })
    };
    // A program that is plainly wrong in one run gets no benefit of the doubt in the others.
    let Some(second) = failed.iter().map(second_look).collect::<Option<Vec<_>>>() else { return };
    // Halves are rare. A program that is off by one digit again and again cuts its digits off.
    let doubts = second.iter().filter(|it| **it == Reading::Unclear(Doubt::Rounding)).count();
    if doubts <= 1 || doubts * 5 <= readings.len() {
        failed.into_iter().zip(second).for_each(|(at, reading)| readings[at] = reading);
    }
}

/// Python and C round 0.125 to 0.12, and Java and JavaScript round it to 0.13.
fn rounded_half(wanted: &[Wanted], numbers: &Numbers, rule: &Rule) -> Option<Reading> {
    let mut said = numbers.said.iter().filter(|it| it.role <= Role::Constant);
    let mut readings = Vec::new();
    for wanted in wanted {
        readings.push(said.find_map(|it| {
            if wanted.is(it) { Some(Reading::Right) } else { is_next_to(wanted, it, rule) }
        })?);
    }
    let has_near_miss =
        wanted.iter().any(|wanted| !numbers.said.iter().take(1000).any(|it| wanted.is(it)));
    has_near_miss.then(|| Reading::worst(readings))
}

fn is_next_to(wanted: &Wanted, said: &Said, rule: &Rule) -> Option<Reading> {
    let (right, given) = (wanted.number.value.abs(), said.number.value.abs());
    let half = wanted.number.rounding().unwrap_or(0.5);
    let is_one_off = ((wanted.number.value - said.number.value).abs() / half - 2.0).abs() < 1e-3;
    if !is_one_off
        || said.number.rounding() > wanted.number.rounding() && given.fract() != 0.0 && half == 0.5
    {
        return None;
    }
    let lower_is_even = (right.min(given) / half / 2.0).round() % 2.0 == 0.0;
    if wanted.number.rounding().is_none() {
        return (lower_is_even && rule.asks_for_rounding())
            .then_some(Reading::Unclear(Doubt::Rounding));
    }
    if wanted.within != Some(half) {
        return None;
    }
    // A half that binary numbers hold exactly is a true tie. Cutting digits off never rounds it up.
    let middle = (right + given) / 2.0 * 1024.0;
    let is_tie = lower_is_even && (middle - middle.round()).abs() < 1e-6 && half > 1e-4;
    Some(if is_tie && given > right { Reading::Right } else { Reading::Unclear(Doubt::Rounding) })
}

/// "No vowels and 6 consonants", or "2 hours" with nothing about the 0 minutes.
fn without_zeros(wanted: &[Wanted], numbers: &Numbers) -> Option<Reading> {
    let (zeros, others): (Vec<_>, Vec<_>) = wanted.iter().partition(|it| it.number.value == 0.0);
    let mut said =
        numbers.said.iter().filter(|it| it.role <= Role::Constant && it.number.value != 0.0);
    let is_right = others.iter().all(|wanted| said.any(|it| wanted.is(it)));
    let is_wanted = |said: &Said| wanted.iter().any(|it| it.is(said));
    let has_other = numbers.said.iter().any(|it| it.role == Role::Stated && !is_wanted(it));
    let text = numbers.reply.new_lines().collect::<Vec<_>>().join(" / ");
    if zeros.is_empty() || !are_named(wanted) || !is_right || has_other || text.is_empty() {
        return None;
    }
    let words = Words::of(&words::fold(&text));
    let in_words = words.as_str().split(' ').filter(|it| matches!(*it, "no" | "zero" | "none"));
    Some(match in_words.count() == zeros.len() {
        true => Reading::Right,
        false => Reading::Unclear(Doubt::Meaning(masked(&text))),
    })
}

/// "No vowels" for 0, "5 below zero" for -5, or "25%" for 0.25. `usual` are the words of a run
/// that is right, if there is one.
fn in_words(wanted: &Wanted, numbers: &Numbers, usual: Option<&Words>) -> Option<Reading> {
    let others_pass = usual.is_some();
    let is_unusual = |line: &&str| {
        usual.is_none_or(|usual| {
            Words::of(line).as_str().split_whitespace().any(|it| !usual.has(it))
        })
    };
    let lines: Vec<_> = numbers.reply.new_lines().filter(is_unusual).collect();
    let text = lines.join(" / ");
    let doubt = Reading::Unclear(Doubt::Meaning(masked(&text)));
    let mut stated =
        numbers.said.iter().filter(|it| it.role == Role::Stated || it.role == Role::MaybeEcho);
    let value = wanted.number.value;
    // "Tax: -$5.20", in a column of sums that are added up.
    let is_deduction = |it: &Said| {
        let line = &numbers.reply.lines[it.line].text;
        value > 0.0
            && (it.number.value + value).abs() <= wanted.within.unwrap_or(0.0) + 1e-9
            && ["-$", "-€", "-£"].iter().any(|sign| line.contains(sign))
    };
    if stated.clone().any(is_deduction) {
        return Some(doubt);
    }
    let Some(said) = stated.next_back() else {
        let mut plain_words = text.split(|c: char| !c.is_alphabetic());
        if !text.contains(char::is_alphabetic) || plain_words.any(grammar::is_missing_value) {
            return None;
        }
        let words = Words::of(&words::fold(&text));
        let is_said = value == 0.0 && words.has("no|zero|none|nothing|free")
            || value == 1.0 && words.has("one|once");
        let is_error = grammar::is_complaint(&text);
        return match is_said && !is_error {
            true => Some(if others_pass { Reading::Right } else { doubt }),
            false => (value == 0.0 && others_pass && !is_error).then_some(doubt),
        };
    };
    let is_percentage = said.slot.ends_with('%')
        && (said.number.value / 100.0 - value).abs() <= wanted.within.unwrap_or(1e-9);
    let has_sign_in_words = value < 0.0
        && said.number.value == -value
        && Words::of(&text).has("below|minus|negative|loss|owe|overdrawn|debt");
    (is_percentage || has_sign_in_words).then_some(doubt)
}
