//! Tests the parser on the usual spellings of bounds, and on random expressions.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use viva_documents::notation::plain;

use super::*;

fn growth(text: &str) -> Option<Growth> {
    Growth::parse(&plain(text))
}

#[test]
fn spellings_in_a_row_are_equal_and_each_row_grows_faster_than_the_last() {
    let rows = [
        "1; 42; n/n",
        "log log n; lg(lg(n))",
        r"log n; lg n; log2(n); log₂ n; \log_{2} n; ln N; logn; log(n^2); log √n; log base 2 of n; ⌈log n⌉ + 1",
        r"log² n; (log n)^2; log(n)^2; \log^2 n",
        r"∛n; \sqrt[3]{n}; n^(1/3)",
        r"√n; sqrt n; n^0.5; n^.5; n^(1/2); n**0.5; n^½; n¹ᐟ²; n^{\frac12}; \sqrt{n}; 𝑛^0,5; root n",
        r"√n log n; sqrt(n) * log(n); \sqrt n \cdot \lg n",
        r"n; n/2; 3n + 7; \frac{n}{2}; √n·√n; n - √n",
        "n log n; nlogn",
        "n²; n^2; n*n; n(n-1)/2; n squared; n<sup>2</sup>; pow(n, 2)",
        "2^n; 2ⁿ",
        "n!",
    ];
    let mut below = None;
    for row in rows {
        let first = growth(row.split(';').next().unwrap());
        for spelling in row.split(';') {
            assert!(first.is_some() && growth(spelling) == first, "{spelling}");
        }
        assert!(below < first, "{row}");
        below = first;
    }
}

#[test]
fn ambiguous_and_invalid_expressions_are_refused() {
    for text in
        ["n^1/2", "n1/2", "n2", "n0.5", "n(1/2)", "log n^2", "log2", "p", "", "n - n", "?n", "(n"]
    {
        assert_eq!(growth(text), None, "{text}");
    }
}

/// The natural logarithms of two huge values of n.
const LN_N: [f64; 2] = [1e9, 1e11];

/// Generates an expression, with the natural logarithm of its value at each n of [`LN_N`].
fn expression() -> impl Strategy<Value = (String, [f64; 2])> {
    let atoms = [("n", LN_N), ("log(n)", LN_N.map(f64::ln)), ("3", [3f64.ln(); 2])];
    let atom = select(atoms.map(|(text, values)| (text.to_owned(), values)).to_vec());
    atom.prop_recursive(3, 64, 2, |inner| {
        (0..5, inner.clone(), inner).prop_map(|(operator, (a, x), (b, y))| {
            let apply = |combine: fn(f64, f64) -> f64| [combine(x[0], y[0]), combine(x[1], y[1])];
            let ln_of_sum = |x: f64, y: f64| x.max(y) + (-(x - y).abs()).exp().ln_1p();
            match operator {
                0 => (format!("√({a})"), apply(|x, _| x / 2.0)),
                1 => (format!("(({a})^2)"), apply(|x, _| x * 2.0)),
                2 => (format!("({a}+{b})"), apply(ln_of_sum)),
                3 => (format!("({a}*{b})"), apply(|x, y| x + y)),
                _ => (format!("({a}/{b})"), apply(|x, y| x - y)),
            }
        })
    })
}

const TOKENS: &[&str] =
    &["n", "log", "√", "(", ")", "^", "_", "/", "0", "2", ".", "-", "!", "é", "pow", ","];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_growth_of_an_expression_predicts_its_value_at_a_huge_n((text, values) in expression()) {
        let Growth([_, n, log, _]) = Growth::parse(&text).expect(&text);
        let predicted = n * (LN_N[1] - LN_N[0]) + log * (LN_N[1] / LN_N[0]).ln();
        prop_assert!((values[1] - values[0] - predicted).abs() < 0.3);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_parser_never_panics_and_ignores_a_constant_factor(
        tokens in prop::collection::vec(select(TOKENS), 0..9)
    ) {
        let text = tokens.concat();
        if let Some(growth) = Growth::parse(&text) {
            prop_assert_eq!(Growth::parse(&format!("2 * ({text})")), Some(growth));
        }
    }
}
