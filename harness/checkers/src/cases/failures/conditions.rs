//! All the statements that viva can make about an input, with the runs in which each is true.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::{BTreeSet, HashSet};

use viva_model::call::Value;

use super::inputs::Part;
use super::properties::Rank::{self, Fitted, Plain, Unusual};
use super::properties::{
    OF_ANY_NUMBER, OF_INPUT_NUMBER, OF_LIST, OF_ORDER, OF_SIGNS, OF_TEXT, Test, ends, whole,
};
use crate::generate::expression::compare;

/// A part with more different values than this is not compared with each of them.
const MAX_CHOICES: usize = 12;
/// A longer value is not quoted.
const MAX_QUOTED: usize = 30;

#[derive(Debug)]
pub struct Condition {
    pub text: String,
    pub rank: Rank,
    /// One for each run.
    pub holds: Vec<bool>,
}

/// The statements about these runs, of which `failed` says which failed. The simplest come first.
pub fn all_of(parts: &[Part], answer: Option<&Part>, failed: &[bool]) -> Vec<Condition> {
    let mut list = Conditions { all: Vec::new(), failed };
    let numbers: Vec<_> = parts.iter().filter(|part| part.is_number()).collect();
    parts.iter().for_each(|part| list.add_part(part));
    if numbers.len() > 1 && !parts.iter().any(Part::is_list) {
        list.add_numbers(&numbers);
    }
    for a in parts {
        parts.iter().filter(|&b| !std::ptr::eq(a, b)).for_each(|b| list.add_pair(a, b));
    }
    if let Some(answer) = answer {
        let start = list.all.len();
        list.add_tests(&OF_ANY_NUMBER, &answer.name, answer.values.iter());
        list.add_choices(answer);
        list.all[start..].iter_mut().for_each(|it| it.rank = Unusual);
    }
    list.all.sort_by_key(|condition| condition.rank);
    let mut seen = HashSet::new();
    list.all.retain(|condition| seen.insert(condition.holds.clone()));
    list.all
}

struct Conditions<'a> {
    all: Vec<Condition>,
    failed: &'a [bool],
}

impl Conditions<'_> {
    /// Adds a statement. Its opposite is added too, if it has one that makes sense in every run.
    fn add(&mut self, rank: Rank, texts: [&str; 2], test: impl Fn(usize) -> Option<bool>) {
        let results: Option<Vec<_>> = (0..self.failed.len()).map(&test).collect();
        let has_opposite = results.is_some() && !texts[1].is_empty();
        let holds = results.unwrap_or_else(|| {
            (0..self.failed.len()).map(|run| test(run).unwrap_or(false)).collect()
        });
        let opposite = has_opposite.then(|| (texts[1], holds.iter().map(|it| !it).collect()));
        for (text, holds) in [(texts[0], holds)].into_iter().chain(opposite) {
            if holds.contains(&true) && holds.contains(&false) {
                self.all.push(Condition { text: text.to_owned(), rank, holds });
            }
        }
    }

    fn add_tests<'v, T: ?Sized + 'v>(
        &mut self,
        tests: &[Test<T>],
        subject: &str,
        values: impl Iterator<Item = &'v T>,
    ) {
        let values: Vec<_> = values.collect();
        for (rank, text, opposite, test) in tests {
            let [text, opposite] = [text, opposite].map(|it| it.replace("{}", subject));
            self.add(*rank, [&text, &opposite], |run| test(values[run]));
        }
    }

    fn add_part(&mut self, part: &Part) {
        let Part { name, values } = part;
        if part.is_list() {
            let items: Vec<_> = values.iter().filter_map(Value::items).collect();
            self.add_tests(&OF_LIST, name, values.iter());
            for tests in [&OF_SIGNS[..], &OF_ORDER] {
                self.add_tests(tests, &format!("the items of {name}"), items.iter().copied());
            }
            self.add_bounds(
                &format!("the length of {name}"),
                items.iter().map(|it| it.len() as f64),
            );
            return;
        }
        if part.is_text() {
            let texts =
                values.iter().map(|it| if let Value::Text(text) = it { &**text } else { "" });
            self.add_tests(&OF_TEXT, name, texts.clone());
            self.add_bounds(
                &format!("the length of {name}"),
                texts.map(|it| it.chars().count() as f64),
            );
        }
        if part.is_number() {
            self.add_tests(&OF_ANY_NUMBER, name, values.iter());
            self.add_tests(&OF_INPUT_NUMBER, name, values.iter());
            for factor in (3..=10).chain([60, 100, 400]) {
                let [is, is_not] =
                    ["is", "is not"].map(|it| format!("{name} {it} a multiple of {factor}"));
                self.add(Unusual, [&is, &is_not], |run| Some(whole(&values[run])? % factor == 0));
            }
            self.add_bounds(name, values.iter().filter_map(Value::number));
        }
        self.add_choices(part);
    }

    fn add_choices(&mut self, Part { name, values }: &Part) {
        let text = |value: &Value| match value {
            Value::Text(text) => text.clone(),
            other => other.to_string(),
        };
        let texts: Vec<_> = values.iter().map(text).collect();
        let choices: BTreeSet<_> = texts.iter().collect();
        let is_quotable =
            |it: &&&String| (1..=MAX_QUOTED).contains(&it.len()) && !it.contains(['`', '\n']);
        for choice in choices.iter().filter(is_quotable).filter(|_| choices.len() <= MAX_CHOICES) {
            let [is, is_not] = ["is", "is not"].map(|it| format!("{name} {it} `{choice}`"));
            self.add(Unusual, [&is, &is_not], |run| Some(texts[run] == **choice));
        }
    }

    fn add_bounds(&mut self, name: &str, numbers: impl Iterator<Item = f64>) {
        let numbers: Vec<_> = numbers.collect();
        let failed = || numbers.iter().zip(self.failed).filter(|it| *it.1).map(|it| *it.0);
        let (Some(low), Some(high)) = (failed().reduce(f64::min), failed().reduce(f64::max)) else {
            return;
        };
        for (text, range) in [
            (format!("{name} is {low}"), low..=low),
            (format!("{name} is at least {low}"), low..=f64::INFINITY),
            (format!("{name} is at most {high}"), f64::NEG_INFINITY..=high),
            (format!("{name} is from {low} to {high}"), low..=high),
        ] {
            self.add(Fitted, [&text, ""], |run| Some(range.contains(&numbers[run])));
        }
    }

    fn add_numbers(&mut self, numbers: &[&Part]) {
        let of_run = |run: usize| numbers.iter().map(|it| it.values[run].clone()).collect();
        let runs: Vec<Vec<Value>> = (0..self.failed.len()).map(of_run).collect();
        self.add_tests(&OF_SIGNS, "the numbers", runs.iter().map(Vec::as_slice));
        // `add_pair` has better words for the order of two numbers.
        if numbers.len() == 2 {
            return;
        }
        self.add_tests(&OF_ORDER, "the numbers", runs.iter().map(Vec::as_slice));
        for (index, Part { name, .. }) in numbers.iter().enumerate() {
            for (side, end, than) in [(Greater, "largest", "greater"), (Less, "smallest", "less")] {
                let alone = format!("{name} is {than} than all the others");
                self.add(Plain, [&alone, ""], |run| Some(ends(&runs[run], side)? == [index]));
                let [is, is_not] = ["is", "is not"].map(|it| format!("{name} {it} the {end}"));
                self.add(Plain, [&is, &is_not], |run| {
                    Some(ends(&runs[run], side)?.contains(&index))
                });
            }
        }
    }

    fn add_pair(&mut self, first: &Part, second: &Part) {
        let (a, b) = (&first.values, &second.values);
        let mut add = |rank, relation: &str, test: &dyn Fn(&Value, &Value) -> Option<bool>| {
            let text = |verb| format!("{} {verb} {relation} {}", first.name, second.name);
            self.add(rank, [&text("is"), &text("is not")], |run| test(&a[run], &b[run]));
        };
        let length = |list: &Value| list.items().map(<[_]>::len);
        match (first.is_list(), second.is_list()) {
            (false, false) => {
                add(Plain, "equal to", &|a, b| Some(compare(a, b)?.is_eq()));
                if first.is_number() && second.is_number() {
                    add(Plain, "greater than", &|a, b| Some(compare(a, b)?.is_gt()));
                    add(Plain, "less than", &|a, b| Some(compare(a, b)?.is_lt()));
                    add(Unusual, "a multiple of", &|a, b| {
                        Some(whole(a)?.checked_rem(whole(b)?)? == 0)
                    });
                }
            }
            (false, true) => {
                let count = |a: &Value, b: &Value, side| {
                    Some(b.items()?.iter().filter(|it| compare(a, it) == Some(side)).count())
                };
                add(Plain, "in", &|a, b| Some(count(a, b, Equal)? > 0));
                add(Plain, "greater than every item of", &|a, b| {
                    Some(count(a, b, Greater) == length(b))
                });
                add(Plain, "less than every item of", &|a, b| Some(count(a, b, Less) == length(b)));
                add(Unusual, "more than once in", &|a, b| Some(count(a, b, Equal)? > 1));
                let is = |a: &Value, item: Option<&Value>| {
                    Some(item.and_then(|it| compare(a, it)) == Some(Equal))
                };
                add(Unusual, "the first item of", &|a, b| is(a, b.items()?.first()));
                add(Unusual, "the last item of", &|a, b| is(a, b.items()?.last()));
            }
            (true, true) => {
                add(Plain, "as long as", &|a, b| Some(length(a) == length(b)));
                add(Plain, "longer than", &|a, b| Some(length(a) > length(b)));
            }
            (true, false) => {}
        }
    }
}
