//! Tests of generated inputs, of smaller ones, and of expressions.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use viva_model::call::Value;

use super::expression::Expression;
use super::{Generator, Input, constants_in, size};

const THREE: &str =
    "a = { from = -900, to = 900 }\nb = { from = -900, to = 900 }\nc = { from = -900, to = 900 }";
const KINDS: [&str; 9] = [
    THREE,
    "x = { from = -1.5, to = 99.25 }\ny = { from = 'x', to = 'x + 2', decimals = 1 }",
    "n = { from = 0, to = 12 }\nxs = { list = { from = 0, to = 99 }, length = 'n' }\nys = { list = [true, false], length = 'n' }",
    "xs = { list = { from = 1, to = 9 }, length = { from = 0, to = 20 }, sorted = true, distinct = true }",
    "r = { from = 1, to = 4 }\ng = { list = { list = ['.', '#'], length = 'r + 1' }, length = 'r' }",
    r"s = { pattern = '[A-Z]\w{0,6}( (é|[^a]))*' }",
    "t = { list = { tuple = [{ pattern = '[a-c]+' }, { from = 1, to = 3 }] }, sorted = true }",
    "m = { commands = [[{ type = '{k}' }], [{ type = 2 }]], with = { k = { from = 5, to = 50 } } }",
    "big = { from = -9223372036854775808, to = 9223372036854775807 }\nc = [1, 2.5, 'x', { from = 7, to = 9 }]",
];

fn generator(random: &str, conditions: &[&str]) -> Generator {
    let conditions: Vec<_> = conditions.iter().map(|it| it.to_string()).collect();
    Generator::new(&toml::from_str(random).unwrap(), &conditions).unwrap()
}

fn text(input: &Input) -> String {
    input.values().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

fn texts(random: &str, runs: usize, constants: &[f64]) -> Vec<String> {
    generator(random, &[]).inputs(runs, "", constants).unwrap().iter().map(text).collect()
}

/// The smallest input that is reached from the largest generated one for which `fails` holds.
fn shrunk(random: &str, fails: &str) -> String {
    let (generator, fails) = (generator(random, &[]), Expression::parse(fails).unwrap());
    let failing = generator.inputs(200, "", &[]).unwrap().into_iter().filter(|it| fails.holds(it));
    let mut input = failing.max_by_key(size).unwrap();
    loop {
        let Some(smaller) = generator.smaller(&input).find(|it| fails.holds(it)) else { break };
        input = smaller;
    }
    text(&input)
}

/// If this fails, students would get other inputs than an earlier release gave them.
#[test]
fn the_inputs_never_change() {
    let all: Vec<_> =
        KINDS.iter().map(|random| texts(random, 100, &[60.0, 2.5]).join("\n")).collect();
    assert_eq!(&blake3::hash(all.join("\n").as_bytes()).to_hex()[..16], "5d881ced3d8610d8");
}

#[test]
fn the_first_inputs_have_the_edges_and_every_order_of_three_numbers() {
    let inputs = generator(THREE, &[]).inputs(16, "", &[]).unwrap();
    let order = |it: &Input| {
        [("a", "b"), ("b", "c"), ("a", "c")]
            .map(|(x, y)| super::expression::compare(&it[x], &it[y]))
    };
    assert_eq!(inputs.iter().map(order).collect::<HashSet<_>>().len(), 13);
    assert_eq!(
        Vec::from_iter(inputs[..3].iter().map(text)),
        ["0 0 0", "-900 -900 -900", "900 900 900"]
    );
}

#[test]
fn the_references_constants_come_up_with_their_neighbours() {
    let constants = constants_in("if (score2 >= 6000 && x < -75) return 1;");
    let inputs = texts("n = { from = -100000, to = 100000 }", 60, &constants);
    for number in ["5999", "6000", "6001", "-76", "-75", "-1", "1", "99999"] {
        assert!(inputs.iter().any(|it| it == number), "{number}");
    }
}

#[test]
fn a_small_domain_is_tried_completely() {
    assert_eq!(
        texts("a = { from = 1, to = 9 }\nb = { from = 'a', to = 9 }\nc = ['x', 'y']", 100, &[])
            .len(),
        90
    );
}

#[test]
fn lists_are_empty_single_repeating_sorted_and_reversed() {
    let inputs =
        generator("xs = { list = { from = 0, to = 999 }, length = { from = 0, to = 30 } }", &[]);
    let inputs = inputs.inputs(60, "", &[]).unwrap();
    for kind in [
        "len(xs) == 0",
        "len(xs) == 1",
        "xs[0] == xs[-1] != xs[1]",
        "xs[0] < xs[1] < xs[2] < xs[3] < xs[4]",
        "xs[0] > xs[1] > xs[2] > xs[3] > xs[4]",
    ] {
        let kind = Expression::parse(kind).unwrap();
        assert!(inputs.iter().any(|it| kind.holds(it)), "{kind:?}");
    }
}

#[test]
fn shrinking_reaches_the_smallest_input() {
    assert_eq!(shrunk(THREE, "a == b and b > c"), "1 1 0");
    assert_eq!(shrunk(THREE, "a >= 371"), "371 0 0");
    assert_eq!(shrunk(KINDS[2], "max(xs) > 50"), "1 [51] [true]");
    assert_eq!(shrunk("s = { pattern = '[a-z]{1,9}' }", "'z' in s"), "\"z\"");
    assert_eq!(shrunk("x = { from = 0.0, to = 500.0 }", "x > 20"), "21.0");
}

#[test]
fn expressions_have_the_usual_meaning() {
    let values = [("a", "7"), ("x", "0.1"), ("xs", "[3, 1, 2]"), ("op", "'/'")];
    let input: BTreeMap<_, _> =
        values.map(|(name, it)| (name.to_owned(), it.parse().unwrap())).into();
    for (expression, wanted) in [
        ("1 + a * 2 - -1", Some("16")),
        ("a / 2", Some("3.5")),
        ("a // 2 + a % 2", Some("4")),
        ("x + 0.2 == 0.3", Some("true")),
        ("1 < a < 5", Some("false")),
        ("not a in xs and (op != '/' or xs[-1] == 2)", Some("true")),
        ("a not in xs", Some("true")),
        ("sum(xs) + len(op) + min(xs) + max(a, 9) + abs(-a)", Some("24")),
        ("a / 0", None),
        ("xs[3]", None),
    ] {
        let value = Expression::parse(expression).unwrap().value(&input);
        assert_eq!(value.map(|it| it.to_string()).as_deref(), wanted, "{expression}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_input_and_every_smaller_one_is_allowed(random in select(&KINDS[..]), seed in "[a-z]{4}") {
        let generator = generator(random, &[]);
        let inputs = generator.inputs(40, &seed, &[3.0]).unwrap();
        prop_assert_eq!(inputs.iter().map(text).collect::<HashSet<_>>().len(), 40);
        for input in &inputs {
            prop_assert!(generator.allows(input), "{}", text(input));
            for smaller in generator.smaller(input).take(5) {
                prop_assert!(size(&smaller) < size(input));
                let read: Value = format!("[{}]", Vec::from_iter(smaller.values().map(Value::to_string)).join(",")).parse().unwrap();
                prop_assert!(read.items().unwrap().iter().eq(smaller.values()));
            }
        }
    }

    #[test]
    fn every_input_meets_the_conditions(seed in "[a-z]{4}") {
        for input in generator(THREE, &["a + b > c", "a != b"]).inputs(30, &seed, &[]).unwrap() {
            let [a, b, c] = ["a", "b", "c"].map(|name| input[name].number().unwrap());
            prop_assert!(a + b > c && a != b);
        }
    }

    #[test]
    fn a_sum_with_brackets_has_the_value_that_rust_gives(a in -999..999_i64, b in -999..999_i64, c in 1..99_i64) {
        let value = Expression::parse(&format!("{a} - {b}*{c} + ({a}-{b}) % {c}")).unwrap().value(&Input::new());
        prop_assert_eq!(value, Some(Value::Int(a - b * c + (a - b).rem_euclid(c))));
    }
}
