//! Proposes smaller versions of an input, all of which the case allows.

use std::iter::successors;

use viva_model::call::Value;

use super::domain::{Domain, Interval};
use super::expression::{Expression, compare};
use super::{Generator, Input};

type Values<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// How hard an input is to follow by hand: the count of its parts, and then how large they are.
pub fn size(input: &Input) -> (usize, u128) {
    add_up(input.values())
}

fn add_up<'a>(values: impl Iterator<Item = &'a Value>) -> (usize, u128) {
    let size = |value: &Value| match value {
        Value::Text(text) => (1 + text.len(), text.chars().filter(|c| *c != 'a').count() as u128),
        Value::Int(number) => (1, 4 * u128::from(number.unsigned_abs()) + u128::from(*number < 0)),
        Value::Float(number) => {
            let digits = number.to_string().len() as u128;
            (1, u128::from((4.0 * number.abs()) as u64) + 4 * digits)
        }
        _ => {
            let (count, weight) = add_up(value.items().unwrap_or_default().iter());
            (1 + count, weight)
        }
    };
    values.map(size).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
}

impl Generator {
    /// The boldest changes come first.
    pub fn smaller<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = Input> + 'a {
        let one_changed = move |of_lists: bool| {
            let domains = self.domains.iter();
            let domains = domains.filter(move |(_, it)| matches!(it, Domain::List(_)) == of_lists);
            domains.flat_map(move |(name, domain)| {
                let values = smaller(domain, &input[name], input);
                values.map(move |value| self.with_value(input, name, value))
            })
        };
        let all = self.renumbered(input).chain(one_changed(true)).chain(one_changed(false));
        let limit = size(input);
        let all = all.chain(self.with_ties_changed(input));
        all.filter(move |it| size(it) < limit && self.allows(it))
    }

    /// If a list's length is another value, that value follows, and so do the other lists that
    /// depend on it.
    fn with_value(&self, input: &Input, name: &str, value: Value) -> Input {
        let mut changed = input.clone();
        if let (Some(Domain::List(list)), Some(items)) = (self.domain(name), value.items())
            && let (Expression::Name(from), Expression::Name(to)) =
                (&list.length.from, &list.length.to)
            && from == to
        {
            changed.insert(from.clone(), Value::Int(items.len() as i64));
        }
        changed.insert(name.to_owned(), value);
        for (name, domain) in &self.domains {
            let fitted = fit(domain, &changed[name], &changed);
            changed.insert(name.clone(), fitted);
        }
        changed
    }

    /// Consecutive small numbers take the place of all numbers, in the same order. Ties stay ties.
    fn renumbered<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = Input> + 'a {
        let numbers = self.numbers(input);
        let negatives = numbers.iter().filter(|it| it.number() < Some(0.0)).count() as i64;
        [0, 1, -negatives].into_iter().map(move |first| {
            self.with_numbers(input, &|number| {
                let rank =
                    numbers.partition_point(|it| compare(it, number).is_some_and(|it| it.is_lt()));
                first + rank as i64
            })
        })
    }

    /// Moves all the numbers that are equal to each other at once.
    fn with_ties_changed<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = Input> + 'a {
        let whole = |it: &Value| it.number().unwrap_or_default() as i64;
        self.numbers(input).into_iter().flat_map(move |tied| {
            towards(0, whole(&tied)).map(move |new| {
                self.with_numbers(input, &|number| {
                    if *number == tied { new } else { whole(number) }
                })
            })
        })
    }

    /// The different numbers of an input in ascending order, without the lengths of its lists.
    fn numbers(&self, input: &Input) -> Vec<Value> {
        let mut waiting: Vec<_> =
            input.iter().filter(|it| !self.is_length(it.0)).map(|it| it.1).collect();
        let mut numbers = Vec::new();
        while let Some(value) = waiting.pop() {
            waiting.extend(value.items().unwrap_or_default());
            numbers.extend(value.number().map(|_| value.clone()));
        }
        numbers.sort_by(|a, b| compare(a, b).expect("numbers can be compared"));
        numbers.dedup();
        numbers
    }

    fn with_numbers(&self, input: &Input, new: &dyn Fn(&Value) -> i64) -> Input {
        fn change(value: &Value, new: &dyn Fn(&Value) -> i64) -> Value {
            match value {
                Value::Int(_) => Value::Int(new(value)),
                Value::Float(_) => Value::Float(new(value) as f64),
                Value::List(items) => Value::List(items.iter().map(|it| change(it, new)).collect()),
                Value::Tuple(items) => {
                    Value::Tuple(items.iter().map(|it| change(it, new)).collect())
                }
                _ => value.clone(),
            }
        }
        let entry = |(name, value): (&String, &Value)| {
            (name.clone(), if self.is_length(name) { value.clone() } else { change(value, new) })
        };
        input.iter().map(entry).collect()
    }
}

/// The value, cut or moved so that it is within its bounds again after another value has changed.
fn fit(domain: &Domain, value: &Value, input: &Input) -> Value {
    match (domain, value) {
        (Domain::Number(interval), _) => match interval.bounds(input).zip(interval.units(value)) {
            Some(((low, high), units)) => interval.value(units.clamp(low, high)),
            None => value.clone(),
        },
        (Domain::List(list), Value::List(items)) => {
            let longest = list.length.bounds(input).map_or(0, |(_, high)| high.max(0) as usize);
            Value::List(items.iter().take(longest).map(|it| fit(&list.item, it, input)).collect())
        }
        _ => value.clone(),
    }
}

fn smaller<'a>(domain: &'a Domain, value: &'a Value, input: &'a Input) -> Values<'a> {
    match (domain, value) {
        (Domain::Number(interval), _) => {
            Box::new(smaller_numbers(interval, value, input).into_iter())
        }
        (Domain::Choice(options), _) => {
            Box::new(options.iter().flat_map(move |option| match option {
                Domain::Fixed(fixed) => Box::new([fixed.clone()].into_iter()),
                _ if option.allows(value, input) => smaller(option, value, input),
                _ => Box::new(std::iter::empty()),
            }))
        }
        (Domain::Text(_), Value::Text(text)) => {
            let chars: Vec<_> = text.chars().collect();
            let plainer = (0..chars.len()).map({
                let chars = chars.clone();
                move |at| replaced(&chars, at, 'a')
            });
            Box::new(shorter(chars).chain(plainer).map(|it| Value::Text(it.into_iter().collect())))
        }
        (Domain::List(list), Value::List(items)) => {
            let changed = with_smaller_item(|_| &list.item, items, input);
            Box::new(shorter(items.clone()).chain(changed).map(Value::List))
        }
        (Domain::Tuple(domains, _), Value::Tuple(items)) => {
            Box::new(with_smaller_item(|at| &domains[at], items, input).map(Value::Tuple))
        }
        _ => Box::new(std::iter::empty()),
    }
}

fn with_smaller_item<'a>(
    domain_at: impl Fn(usize) -> &'a Domain + 'a,
    items: &'a [Value],
    input: &'a Input,
) -> impl Iterator<Item = Vec<Value>> + 'a {
    items.iter().enumerate().flat_map(move |(at, item)| {
        smaller(domain_at(at), item, input).map(move |new| replaced(items, at, new))
    })
}

fn replaced<T: Clone>(items: &[T], at: usize, new: T) -> Vec<T> {
    let mut items = items.to_vec();
    items[at] = new;
    items
}

/// Without everything, without each half, without each quarter, and so on down to single items.
fn shorter<T: Clone>(items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let length = items.len();
    let counts = successors(Some(length), |count| Some(count / 2)).take_while(|count| *count > 0);
    let cuts = counts.flat_map(move |count| (0..length).step_by(count).map(move |at| (at, count)));
    cuts.map(move |(at, count)| [&items[..at], &items[length.min(at + count)..]].concat())
}

fn smaller_numbers(interval: &Interval, value: &Value, input: &Input) -> Vec<Value> {
    let Some(((low, high), units)) = interval.bounds(input).zip(interval.units(value)) else {
        return Vec::new();
    };
    let (simplest, one) = (0.clamp(low, high), interval.one());
    let plain = [simplest, one, units.saturating_abs(), units / one * one, units / 10 * 10];
    let whole = towards(simplest / one, units / one).map(|number| number * one);
    let all = plain.into_iter().chain(whole).chain(towards(simplest, units));
    all.map(|units| interval.value(units)).collect()
}

/// The goal, then half of the way there, then a quarter of it, and so on down to one step.
fn towards(goal: i64, number: i64) -> impl Iterator<Item = i64> {
    let steps = successors(Some(number - goal), |step| Some(step / 2));
    steps.take_while(|step| *step != 0).map(move |step| number - step)
}
