//! Decides whether two values are the same, whatever language each came from.

use viva_model::call::{Conventions, Value};

/// The relative error that floating-point arithmetic may cause, with 64 bits and with 32.
const DOUBLE_ERROR: f64 = 1e-9;
pub const SINGLE_ERROR: f64 = 1e-5;

/// The order is from best to worst, so the likeness of a list is the greatest of its items'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    Unclear,
    Different,
}

pub struct Comparison<'a> {
    /// Those of the program that gave the actual value.
    pub conventions: &'a Conventions,
    pub within: Option<f64>,
}

impl Comparison<'_> {
    pub fn of(&self, expected: &Value, actual: &Value) -> Likeness {
        use Value::{Bool, Int, List, Map, Set, Text, Tuple};
        let is_c = self.conventions.numbers_are_booleans;
        let is_same = match (expected, actual) {
            (_, Value::Unreadable(_)) => return Likeness::Unclear,
            (List(wanted) | Tuple(wanted), List(given) | Tuple(given))
                if wanted.len() == given.len() =>
            {
                let items = wanted.iter().zip(given).map(|(a, b)| self.of(a, b));
                return items.max().unwrap_or(Likeness::Same);
            }
            (Set(wanted), Set(given) | List(given) | Tuple(given)) => {
                return in_any_order(wanted, given, |a, b| self.of(a, b));
            }
            (Map(wanted), Map(given)) => {
                return in_any_order(wanted, given, |a, b| match self.keys(&a.0, &b.0) {
                    Likeness::Different => Likeness::Different,
                    keys => keys.max(self.of(&a.1, &b.1)),
                });
            }
            (Bool(truth), Int(number)) if is_c => *truth == (*number != 0),
            (Bool(truth), Int(number)) | (Int(number), Bool(truth)) => *number == i64::from(*truth),
            // C's functions for letters return an `int`.
            (Text(text), Int(code)) if is_c => {
                text.parse::<char>().is_ok_and(|it| !it.is_ascii_digit() && it as i64 == *code)
            }
            _ => expected == actual || self.are_close(expected, actual),
        };
        if is_same { Likeness::Same } else { Likeness::Different }
    }

    fn keys(&self, expected: &Value, actual: &Value) -> Likeness {
        let is_spelled =
            self.conventions.keys_are_text && *actual == Value::Text(expected.to_string());
        let exactly = Comparison { within: None, ..*self };
        if is_spelled { Likeness::Same } else { exactly.of(expected, actual) }
    }

    fn are_close(&self, expected: &Value, actual: &Value) -> bool {
        let (Some(wanted), Some(given)) = (expected.number(), actual.number()) else {
            return false;
        };
        let error = if self.conventions.single_precision { SINGLE_ERROR } else { DOUBLE_ERROR };
        let rounding = match (expected, actual) {
            (Value::Float(_), _) => error * wanted.abs().max(1.0),
            // A whole number is exact, so a difference of a half is no rounding unless floats
            // cannot tell the two apart.
            (_, Value::Float(_)) if !self.conventions.single_precision => {
                (error * wanted.abs().max(1.0)).min(0.25).max(wanted.abs() * 1e-15)
            }
            (_, Value::Float(_)) => error * wanted.abs().max(1.0),
            _ if self.within.is_none() => return false,
            _ => 0.0,
        };
        let is_near = (wanted - given).abs() <= rounding + self.within.unwrap_or(0.0);
        wanted.is_finite() && is_near || wanted.is_nan() && given.is_nan()
    }
}

/// Whether a call changed an argument, and did not only convert it to the type of its parameter.
pub fn is_changed(before: &Value, after: &Value) -> bool {
    let conventions =
        &Conventions { single_precision: true, keys_are_text: true, ..Conventions::default() };
    Comparison { conventions, within: None }.of(before, after) != Likeness::Same
}

fn in_any_order<T>(wanted: &[T], given: &[T], compare: impl Fn(&T, &T) -> Likeness) -> Likeness {
    if wanted.len() != given.len() {
        return Likeness::Different;
    }
    let (mut unused, mut worst) = (Vec::from_iter(given), Likeness::Same);
    for item in wanted {
        let find = |likeness| {
            Some((unused.iter().position(|it| compare(item, it) == likeness)?, likeness))
        };
        let Some((at, likeness)) = find(Likeness::Same).or_else(|| find(Likeness::Unclear)) else {
            return Likeness::Different;
        };
        unused.remove(at);
        worst = worst.max(likeness);
    }
    worst
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_same(conventions: &Conventions, expected: &str, actual: &str) -> bool {
        let comparison = Comparison { conventions, within: None };
        comparison.of(&expected.parse().unwrap(), &actual.parse().unwrap()) == Likeness::Same
    }

    #[test]
    fn only_what_differs_between_languages_is_free() {
        for (expected, actual, is_same) in [
            ("2", "2.0", true),
            ("0.3", "0.30000000000000004", true),
            ("0.0", "1e-17", true),
            ("[(1, true)]", "([1.0, 1],)", true),
            ("{1, 2}", "[2, 1]", true),
            ("{1: 2, 3: 4}", "{3: 4, 1: 2}", true),
            ("nan", "nan", true),
            ("15511210043330985984000000", "1.5511210043330986e25", true),
            ("0.3", "0.3001", false),
            ("10000000000", "10000000000.5", false),
            ("100000000000000000000", "100000000000000000001", false),
            ("inf", "1e308", false),
            ("true", "2", false),
            ("2", "'2'", false),
            ("None", "0", false),
            ("'ab'", "['a', 'b']", false),
            ("[1, 2]", "{1, 2}", false),
            ("{1, 2}", "[1, 1]", false),
            ("[1]", "[1, 1]", false),
            ("{1: 2}", "{'1': 2}", false),
        ] {
            assert_eq!(are_same(&Conventions::default(), expected, actual), is_same, "{actual}");
        }
    }

    #[test]
    fn a_language_may_have_more_freedom() {
        let all = Conventions {
            numbers_are_booleans: true,
            single_precision: true,
            keys_are_text: true,
            ..Conventions::default()
        };
        for (expected, actual) in [("true", "1024"), ("0.1", "0.100000001"), ("{1: 2}", "{'1': 2}")]
        {
            assert!(are_same(&all, expected, actual), "{actual}");
        }
        assert!(!are_same(&all, "false", "1024") && !are_same(&all, "0.1", "0.101"));
    }
}
