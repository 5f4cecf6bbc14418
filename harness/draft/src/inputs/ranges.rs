//! Proposes the range of a number, from the values that it has in the examples.

use super::Range;
use crate::clues::Clues;

/// Lists may always be this long, unless the solution has a smaller array.
const USUAL_LENGTH: f64 = 8.0;
/// Longer lists find few more mistakes, and are hard to read in a report.
const MAX_LENGTH: f64 = 20.0;
/// The only input of a task goes at least this far.
const USUAL_TOP: f64 = 100.0;
/// Larger constants are moduli or stand for infinity.
const MAX_THRESHOLD: f64 = 100_000.0;
const MAX_INT: f64 = i32::MAX as f64;
const MANY_DIGITS: f64 = 100_000.0;
const LARGE_INT: f64 = 2e9;
const MAX_DECIMALS: usize = 4;

/// The ranges that a name implies. The first that holds all the examples is used.
const BY_NAME: [(&str, f64, f64); 9] = [
    ("hour", 1.0, 12.0),
    ("hour", 0.0, 23.0),
    ("minute", 0.0, 59.0),
    ("month", 1.0, 12.0),
    ("day weekday", 1.0, 7.0),
    ("day", 1.0, 28.0),
    ("day", 1.0, 31.0),
    ("year", 1600.0, 2400.0),
    ("percent percentage", 0.0, 100.0),
];

/// The range of a number. `is_alone` says that the task has no other input.
pub fn of_number(
    name: &str,
    seen: &[f64],
    is_decimal: bool,
    is_alone: bool,
    clues: &Clues,
) -> Range {
    let (low, high) = ends(seen);
    let decimals = if is_decimal { decimals(seen) } else { 0 };
    let range = |from, to| Range { from, to, decimals, except: None };
    let is_named = |names: &str| names.split(' ').any(|it| it == name);
    let known = BY_NAME.iter().find(|it| is_named(it.0) && it.1 <= low && high <= it.2);
    if let Some((from, to)) = known.map(|it| (it.1, it.2)).or_else(|| same_digits(seen, clues)) {
        return range(from, to);
    }
    let from = match low {
        ..0.0 => -round_up(-low, is_decimal),
        0.0 => 0.0,
        ..1.0 => range(0.0, 0.0).step().max(10_f64.powf(low.log10().floor())),
        _ => 1.0,
    };
    if high < 0.0 {
        return range(from, high.max(-1.0));
    }
    // A task that takes a long number apart digit by digit allows any `int`.
    if is_alone && !is_decimal && high >= MANY_DIGITS && clues.thresholds.contains(&10.0) {
        let to = high.max(LARGE_INT);
        return range(if low < 0.0 { low.min(-to) } else { from }, to);
    }
    let mut to = round_up(high.max(-low), is_decimal);
    let reach = if is_alone { MAX_THRESHOLD } else { 3.0 * to };
    for &threshold in clues.thresholds.iter().filter(|it| **it <= reach) {
        // Scores and percentages end at 100, but there is usually life beyond other thresholds.
        let beyond = if threshold == 100.0 { threshold } else { threshold + 1.0 };
        to = to.max(round_up(beyond, is_decimal));
    }
    if is_alone && !is_decimal {
        to = to.max(USUAL_TOP);
    }
    range(from, below_sizes(to, high, clues))
}

/// The lengths of a list. It can be empty only if an example has an empty one.
pub fn of_length(seen: &[f64], clues: &Clues) -> Range {
    let (low, high) = ends(seen);
    Range::whole(low.min(1.0), below_sizes(high.clamp(USUAL_LENGTH, MAX_LENGTH), high, clues))
}

/// The smallest and the largest.
pub fn ends(numbers: &[f64]) -> (f64, f64) {
    numbers.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)))
}

fn below_sizes(top: f64, highest_seen: f64, clues: &Clues) -> f64 {
    let sizes = clues.sizes.iter().filter(|size| **size >= highest_seen.max(4.0));
    sizes.fold(top, |top, size| top.min((size - 1.0).max(highest_seen)))
}

/// The next of 9, 10, 20, 50, 100 and so on. A decimal number can also stop at 1, 2 or 5.
fn round_up(number: f64, is_decimal: bool) -> f64 {
    if number <= 9.0 && !is_decimal {
        return 9.0;
    }
    let power = 10_f64.powf(number.max(1.0).log10().floor());
    let mut rounds = [power, 2.0 * power, 5.0 * power, 10.0 * power].into_iter();
    let round = rounds.find(|it| *it >= number).unwrap_or(number);
    if round > MAX_INT { number.ceil() } else { round }
}

fn decimals(seen: &[f64]) -> usize {
    let places = |number: &f64| number.to_string().split_once('.').map_or(0, |it| it.1.len());
    seen.iter().map(places).max().unwrap_or_default().clamp(1, MAX_DECIMALS)
}

/// The range of a task such as "read a number of three digits".
fn same_digits(seen: &[f64], clues: &Clues) -> Option<(f64, f64)> {
    let (low, high) = ends(seen);
    let power = 10_f64.powf(low.log10().floor());
    let is_shown =
        seen.len() >= 4 || clues.numbers.contains(&power) && clues.numbers.contains(&10.0);
    let is_whole = seen.iter().all(|it| it.fract() == 0.0);
    (is_whole && (100.0..1e9).contains(&low) && high < 10.0 * power && is_shown)
        .then_some((power, 10.0 * power - 1.0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn whole(name: &str, seen: &[f64], is_alone: bool, clues: &Clues) -> (f64, f64) {
        let range = of_number(name, seen, false, is_alone, clues);
        (range.from, range.to)
    }

    #[test]
    fn zero_and_negative_numbers_need_an_example() {
        let clues = &Clues::default();
        assert_eq!(whole("a", &[3.0, 14.0], false, clues), (1.0, 20.0));
        assert_eq!(whole("a", &[0.0, 5.0], false, clues), (0.0, 9.0));
        assert_eq!(whole("a", &[-2.0, 35.0], false, clues), (-9.0, 50.0));
        assert_eq!(of_length(&[3.0], clues), Range::whole(1.0, 8.0));
        assert_eq!(of_length(&[0.0, 11.0], clues), Range::whole(0.0, 11.0));
    }

    #[test]
    fn constants_and_names_move_the_ends() {
        let thresholds = |all: &[f64]| Clues { thresholds: all.to_vec(), ..Clues::default() };
        assert_eq!(whole("a", &[75.0], true, &thresholds(&[60.0, 3600.0])), (1.0, 5000.0));
        assert_eq!(whole("a", &[45.0], false, &thresholds(&[90.0, 100.0, 3600.0])), (1.0, 100.0));
        assert_eq!(whole("month", &[4.0], true, &Clues::default()), (1.0, 12.0));
        assert_eq!(whole("a", &[-98.0, 3_730_272.0], true, &thresholds(&[10.0])), (-2e9, 2e9));
        assert_eq!(whole("a", &[3_730_272.0], true, &thresholds(&[2.0])), (1.0, 5e6));
        let array = Clues { sizes: vec![6.0], ..Clues::default() };
        assert_eq!(of_length(&[3.0], &array), Range::whole(1.0, 5.0));
        let digits = Clues { numbers: vec![10.0, 100.0], ..Clues::default() };
        assert_eq!(whole("a", &[371.0], true, &digits), (100.0, 999.0));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_range_holds_its_examples_and_fits_an_int(
            seen in prop::collection::vec(prop_oneof![-20..20, -i32::MAX..i32::MAX], 1..5),
            is_alone: bool,
        ) {
            let seen: Vec<_> = seen.into_iter().map(f64::from).collect();
            let (from, to) = whole("a", &seen, is_alone, &Clues::default());
            prop_assert!(seen.iter().all(|it| (from..=to).contains(it)));
            prop_assert!(-MAX_INT <= from && to <= MAX_INT);
        }
    }
}
