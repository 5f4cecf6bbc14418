//! Spellings of bounds, and random expressions against their own values.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use viva_documents::notation::plain;

use super::*;

fn growth(text: &str) -> Option<Growth> {
    Growth::parse(&plain(text))
}

#[test]
fn each_row_is_one_growth_and_the_rows_rise() {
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
fn what_has_two_readings_or_none_is_refused() {
    for text in
        ["n^1/2", "n1/2", "n2", "n0.5", "n(1/2)", "log n^2", "log2", "p", "", "n - n", "?n", "(n"]
    {
        assert_eq!(growth(text), None, "{text}");
    }
}

/// A random expression, and the natural logarithm of its value where that of n is `ln_n`.
fn expression(random: &mut ChaCha8Rng, depth: u32, ln_n: f64) -> (String, f64) {
    let choice = random.next_u32() % if depth == 0 { 3 } else { 8 };
    let mut inner = || expression(random, depth - 1, ln_n);
    match choice {
        0 => ("n".into(), ln_n),
        1 => ("log(n)".into(), ln_n.ln()),
        2 => ("3".into(), 3f64.ln()),
        3 | 4 => {
            let (a, x) = inner();
            if choice == 3 {
                (format!("√({a})"), x / 2.0)
            } else {
                (format!("(({a})^2)"), x * 2.0)
            }
        }
        _ => {
            let ((a, x), (b, y)) = (inner(), inner());
            match choice {
                5 => (format!("({a}+{b})"), x.max(y) + (-(x - y).abs()).exp().ln_1p()),
                6 => (format!("({a}*{b})"), x + y),
                _ => (format!("({a}/{b})"), x - y),
            }
        }
    }
}

#[test]
fn the_growth_of_an_expression_predicts_its_value_at_a_huge_n() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let (near, far) = (1e9_f64, 1e11_f64);
    for _ in 0..2000 {
        let (_, at_near) = expression(&mut random.clone(), 3, near);
        let (text, at_far) = expression(&mut random, 3, far);
        let Growth([_, n, log, _]) = Growth::parse(&text).expect(&text);
        let predicted = n * (far - near) + log * (far / near).ln();
        assert!((at_far - at_near - predicted).abs() < 0.3, "{text}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let pieces =
        ["n", "log", "√", "(", ")", "^", "_", "/", "0", "2", ".", "-", "!", "é", "pow", ","];
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..20_000 {
        let length = random.next_u32() % 9;
        let text: String = (0..length).map(|_| pieces[random.next_u32() as usize % 16]).collect();
        if let Some(growth) = Growth::parse(&text) {
            assert_eq!(Growth::parse(&format!("2 * ({text})")), Some(growth), "{text}");
        }
    }
}
