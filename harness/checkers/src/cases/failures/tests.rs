//! Tests of what viva says about the failing inputs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::separate::condition;
use super::*;
use crate::cases::outcome::CaseOutcome;
use crate::generate::expression::Expression;

const THREE: &str = "random.a = { from = -99, to = 99 }\nrandom.b = { from = -99, to = 99 }
    random.c = { from = -99, to = 99 }\nsteps = [{ type = '{a} {b} {c}' }]";
const ONE: &str = "random.n = { from = -50, to = 150 }\nargs = ['{n}']";
const SEARCH: &str = "random.x = { from = -9, to = 20 }\ncall = 'f({x}, {xs})'
    random.xs = { list = { from = -9, to = 20 }, length = { from = 0, to = 6 } }";
const COUNTED: &str = "random.n = { from = 1, to = 6 }\nrandom.x = { from = -9, to = 9 }
    random.xs = { list = { from = -9, to = 9 }, length = 'n', separator = \"\\n\" }
    steps = [{ type = '{n}' }, { type = '{xs}' }, { type = '{x}' }]";
const ENDED: &str = "random.xs = { list = { from = 0, to = 9 }, length = { from = 0, to = 6 }, separator = \"\\n\" }
    stdin = \"{xs}\\nend\"";
const LINES: &str =
    "random.xs = { list = { from = 0, to = 9 } }\nrandom.ys = { list = { from = 0, to = 9 } }
    stdin = \"{xs}\\n{ys}\"";
const SUM: &str = "random.a = { from = 0, to = 9 }\nrandom.b = { from = 0, to = 9 }
    random.op = ['+', '-', '/']\nstdin = '{a} {op} {b}'";
const WORDS: &str =
    "random.s = { pattern = '[a-c]{0,3}( [a-c]{1,3}){0,2}' }\nsteps = [{ type = '{s}' }]";

fn rows(case: &str, runs: usize) -> Vec<Case> {
    let case: Case = toml::from_str(case).unwrap();
    let generator = case.allowed_inputs().unwrap();
    let inputs = generator.inputs(runs, "", &[]).unwrap();
    let mut rows: Vec<_> = inputs.iter().map(|input| case.row(&generator, input)).collect();
    rows.iter_mut().zip(0..).for_each(|(row, index)| row.origin.index = index);
    rows
}

fn results<'a>(rows: &'a [Case], fails: &str) -> Vec<(&'a Case, bool)> {
    let fails = Expression::parse(fails).unwrap();
    rows.iter().map(|row| (row, fails.holds(row.origin.input.as_ref().unwrap()))).collect()
}

fn recorded(results: &[(&Case, bool)], message: impl Fn(&Case) -> String) -> Box<RunRecord> {
    let outcome = |row, failed| match failed {
        true => CaseOutcome::Missed(Verdict::failed("", "wrong-result", message(row))),
        false => CaseOutcome::Passed,
    };
    let outcomes = results.iter().map(|&(row, failed)| (row, outcome(row, failed))).collect();
    record(&CheckOutcomes { id: "", of: results.len(), outcomes, wording: None }).unwrap()
}

#[test]
fn the_simplest_statement_that_fits_is_made() {
    let table = [
        (THREE, "a == b or b == c or a == c", "two of the numbers are equal"),
        (THREE, "a > b and a > c", "the first number is greater than all the others"),
        (THREE, "c >= a and c >= b", "the third number is the largest"),
        (THREE, "max(a, b, c) < 0", "the numbers are all negative"),
        (THREE, "a == 0 or b < 0", "the first number is 0, or when the second number is negative"),
        (ONE, "n < 0", "the number is negative"),
        (ONE, "n == 0", "the number is 0"),
        (ONE, "n == 0 or n == 1", "the number is 0, or when the number is 1"),
        (ONE, "n < 0 and n % 2 != 0", "the number is negative and the number is odd"),
        (ONE, "n >= 150 or n == 2", ""),
        (SEARCH, "len(xs) == 0", "the list is empty"),
        (SEARCH, "x in xs", "the number is in the list"),
        (
            SEARCH,
            "len(xs) == 0 or x > max(xs)",
            "the number is greater than every item of the list",
        ),
        (SEARCH, "len(xs) >= 4", "the length of the list is at least 4"),
        (COUNTED, "max(xs) < 0", "the items of the list are all negative"),
        (COUNTED, "x == xs[-1]", "the number after the list is the last item of the list"),
        (ENDED, "len(xs) % 2 == 0", "the list has an even length"),
        (LINES, "len(xs) > len(ys)", "the list on line 1 is longer than the list on line 2"),
        (SUM, "op == '/' and b == 0", "the second number is 0 and the text is `/`"),
        (WORDS, "' ' in s", "the text has a space"),
    ];
    let said = table.map(|(case, fails, _)| condition(&results(&rows(case, 100), fails)));
    assert_eq!(said.map(Option::unwrap_or_default), table.map(|(.., wanted)| wanted));
}

#[test]
fn a_written_case_that_disagrees_rules_the_statement_out() {
    let (rows, written) = (rows(ONE, 100), toml::from_str("args = [-500]").unwrap());
    let with = |failed| condition(&[results(&rows, "n < 0"), vec![(&written, failed)]].concat());
    assert_eq!(with(true).unwrap(), "the number is negative");
    assert!(with(false).is_none_or(|it| it.contains("is from")));
}

#[test]
fn nine_inputs_are_too_few_even_if_they_are_repeated() {
    let rows = rows(ONE, 10);
    let results = results(&rows, "n == 0");
    assert!(condition(&results).is_some());
    assert_eq!(condition(&results[..9].repeat(3)), None);
}

#[test]
fn hidden_runs_have_no_part_in_what_students_are_told() {
    let mut rows = rows(ONE, 100);
    let alone = recorded(&results(&rows[..60], "n < 0"), |_| String::new());
    rows[60..].iter_mut().for_each(|row| row.hidden = true);
    let mut results = results(&rows, "n < 0");
    results[60..].iter_mut().for_each(|(_, failed)| *failed = true);
    let record = recorded(&results, |_| String::new());
    assert_eq!(record.shown, alone.shown);
    assert_eq!(
        record.shown.pattern().unwrap(),
        "In these 60 runs, it fails exactly when the number is negative."
    );
    assert_eq!(record.with_hidden.unwrap().pattern(), None);
}

#[test]
fn the_digest_of_wrong_numbers_ignores_wording_and_echoes() {
    let rows = rows(ONE, 20);
    let digest = |factor: i64, wording: &str| {
        let message = |row: &Case| {
            let number: i64 = row.args[0].0.parse().unwrap();
            format!("{} {}", wording.replace('N', &row.args[0].0), 1000 + number * factor)
        };
        recorded(&results(&rows, "n == n"), message).shown.wrong_numbers
    };
    assert_eq!(digest(2, ""), digest(2, "Task 777: N gives"));
    assert_ne!(digest(2, ""), digest(3, ""));
    assert_eq!(digest(0, ""), [0; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn runs_that_fail_at_random_get_no_statement(
        case in prop::sample::select(&[THREE, ONE, SEARCH, COUNTED, ENDED, LINES, SUM, WORDS][..]),
        failed in prop::collection::vec(any::<bool>(), 20..60),
    ) {
        let rows = rows(case, failed.len());
        prop_assert_eq!(condition(&Vec::from_iter(rows.iter().zip(failed))), None);
    }

    #[test]
    fn one_exception_rules_a_statement_out(run in 0..100_usize) {
        let rows = rows(THREE, 100);
        let mut results = results(&rows, "a == b or b == c or a == c");
        results[run].1 ^= true;
        prop_assert_ne!(condition(&results).unwrap_or_default(), "two of the numbers are equal");
    }

    #[test]
    fn inputs_of_any_shape_can_be_described(
        runs in prop::collection::vec(("([-0-9.a ]|\n|9223372036854775808){0,9}", any::<bool>()), 10..30),
    ) {
        let row = |text: &String| Case { stdin: Some(crate::cases::case::Scalar(text.clone())), ..Case::default() };
        let rows: Vec<_> = runs.iter().map(|(text, _)| row(text)).collect();
        let parts = inputs::parts(&Vec::from_iter(&rows));
        let failed: Vec<_> = runs.iter().map(|it| it.1).collect();
        for condition in conditions::all_of(&parts, None, &failed) {
            prop_assert_eq!(condition.holds.len(), rows.len());
        }
    }
}
