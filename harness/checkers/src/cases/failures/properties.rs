//! The properties that one number, text or list can have, with the words for each.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashSet;

use Rank::{Edge, Plain, Unusual};
use viva_model::call::Value;

use crate::generate::expression::compare;

/// Only numbers up to this are tested for being prime.
const MAX_PRIME: i64 = 1_000_000;

/// Of two statements that both fit, the one with the lower rank is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A well-known special case, such as an empty list. Often only one input has it.
    Edge,
    Plain,
    Unusual,
    /// It has a bound that was taken from the failed runs.
    Fitted,
}

/// A statement and its opposite, in which `{}` stands for the subject, and the test for them.
/// The test gives `None` where the statement makes no sense. Some statements have no opposite.
pub type Test<T> = (Rank, &'static str, &'static str, fn(&T) -> Option<bool>);

/// These apply to the right answer too.
pub const OF_ANY_NUMBER: [Test<Value>; 3] = [
    (Edge, "{} is 0", "{} is not 0", |it| Some(it.number()? == 0.0)),
    (Plain, "{} is negative", "{} is not negative", |it| Some(it.number()? < 0.0)),
    (Plain, "{} is a whole number", "{} is not a whole number", |it| {
        Some(it.number()?.fract() == 0.0)
    }),
];

pub const OF_INPUT_NUMBER: [Test<Value>; 7] = [
    (Edge, "{} is 1", "{} is not 1", |it| Some(it.number()? == 1.0)),
    (Plain, "{} is positive", "{} is 0 or negative", |it| Some(it.number()? > 0.0)),
    (Plain, "{} is even", "{} is odd", |it| Some(whole(it)? % 2 == 0)),
    (Plain, "{} has one digit", "{} has several digits", |it| Some(whole(it)? / 10 == 0)),
    (Unusual, "{} has the digit 0", "{} does not have the digit 0", |it| {
        Some(whole(it)?.to_string().contains('0'))
    }),
    (Unusual, "{} is a square", "{} is not a square", |it| {
        Some(whole(it)?.checked_isqrt().is_some_and(|root| Some(root * root) == whole(it)))
    }),
    (Unusual, "{} is prime", "{} is not prime", |it| {
        let number = whole(it).filter(|&number| number <= MAX_PRIME)?;
        Some(number > 1 && (2..=number.isqrt()).all(|divisor| number % divisor != 0))
    }),
];

pub const OF_TEXT: [Test<str>; 9] = [
    (Edge, "{} is empty", "{} is not empty", |it| Some(it.is_empty())),
    (Edge, "{} has one character", "", |it| Some(it.chars().count() == 1)),
    (Plain, "{} has a capital letter", "{} has no capital letter", |it| {
        Some(it.contains(char::is_uppercase))
    }),
    (Plain, "{} has a space", "{} has no space", |it| Some(it.contains(' '))),
    (Plain, "{} has a digit", "{} has no digit", |it| Some(it.contains(char::is_numeric))),
    (Plain, "{} has punctuation", "{} has no punctuation", |it| {
        Some(it.contains(|it: char| it.is_ascii_punctuation()))
    }),
    (Plain, "{} has an even length", "{} has an odd length", |it| {
        Some(it.chars().count().is_multiple_of(2))
    }),
    (Unusual, "{} has two spaces in a row", "", |it| Some(it.contains("  "))),
    (Unusual, "{} begins or ends with a space", "", |it| Some(it.trim_matches(' ') != it)),
];

pub const OF_LIST: [Test<Value>; 5] = [
    (Edge, "{} is empty", "{} is not empty", |it| Some(it.items()?.is_empty())),
    (Edge, "{} has one item", "{} does not have exactly one item", |it| {
        Some(it.items()?.len() == 1)
    }),
    (Plain, "{} has repeats", "{} has no repeats", |it| Some(has_repeats(it.items()?))),
    (Plain, "{} has an even length", "{} has an odd length", |it| {
        Some(it.items()?.len().is_multiple_of(2))
    }),
    (Plain, "{} is given as a tuple", "{} is not given as a tuple", |it| {
        Some(matches!(it, Value::Tuple(_)))
    }),
];

/// The subject is "the numbers" or "the items of the list".
pub const OF_SIGNS: [Test<[Value]>; 6] = [
    (Plain, "{} are all negative", "{} are not all negative", |it| all(it, |it| it < 0.0)),
    (Plain, "{} are all positive", "{} are not all positive", |it| all(it, |it| it > 0.0)),
    (Plain, "none of {} is negative", "one of {} is negative", |it| all(it, |it| it >= 0.0)),
    (Plain, "none of {} is positive", "one of {} is positive", |it| all(it, |it| it <= 0.0)),
    (Plain, "none of {} is 0", "one of {} is 0", |it| all(it, |it| it != 0.0)),
    (Unusual, "the sum of {} is even", "the sum of {} is odd", |it| {
        Some(it.iter().map(|it| whole(it).map(|it| it & 1)).sum::<Option<i64>>()? % 2 == 0)
    }),
];

/// The subject is as for [`OF_SIGNS`].
pub const OF_ORDER: [Test<[Value]>; 11] = [
    (Plain, "two of {} are equal", "{} are all different", |it| Some(has_repeats(it))),
    (Plain, "{} are all equal", "{} are not all equal", |it| Some(are_sorted(it, Ordering::is_eq))),
    (Plain, "{} are in ascending order", "{} are not in ascending order", |it| {
        Some(are_sorted(it, Ordering::is_le))
    }),
    (Plain, "{} are in descending order", "{} are not in descending order", |it| {
        Some(are_sorted(it, Ordering::is_ge))
    }),
    (Plain, "the largest of {} occurs more than once", "", |it| Some(ends(it, Greater)?.len() > 1)),
    (Plain, "the smallest of {} occurs more than once", "", |it| Some(ends(it, Less)?.len() > 1)),
    (Unusual, "the first of {} is greater than all the others", "", |it| {
        Some(ends(it, Greater)? == [0] && it.len() > 1)
    }),
    (Unusual, "the last of {} is greater than all the others", "", |it| {
        Some(ends(it, Greater)? == [it.len() - 1] && it.len() > 1)
    }),
    (Unusual, "the first of {} is less than all the others", "", |it| {
        Some(ends(it, Less)? == [0] && it.len() > 1)
    }),
    (Unusual, "the last of {} is less than all the others", "", |it| {
        Some(ends(it, Less)? == [it.len() - 1] && it.len() > 1)
    }),
    (Unusual, "two neighbours among {} are equal", "", |it| Some(!are_sorted(it, Ordering::is_ne))),
];

pub fn whole(value: &Value) -> Option<i64> {
    if let Value::Int(number) = value { Some(*number) } else { None }
}

fn all(items: &[Value], test: fn(f64) -> bool) -> Option<bool> {
    items.iter().try_fold(true, |so_far, item| Some(test(item.number()?) && so_far))
}

fn has_repeats(items: &[Value]) -> bool {
    let text = |item: &Value| match item {
        Value::Float(number) => (number + 0.0).to_string(),
        other => other.to_string(),
    };
    items.iter().map(text).collect::<HashSet<_>>().len() < items.len()
}

fn are_sorted(items: &[Value], is_allowed: fn(Ordering) -> bool) -> bool {
    items.is_sorted_by(|a, b| compare(a, b).is_some_and(is_allowed))
}

/// The positions of the largest or the smallest item.
pub fn ends(items: &[Value], side: Ordering) -> Option<Vec<usize>> {
    let end = items.iter().reduce(|a, b| if compare(b, a) == Some(side) { b } else { a })?;
    Some((0..items.len()).filter(|&index| compare(&items[index], end) == Some(Equal)).collect())
}
