//! Reads a few facts about the source's arithmetic. Several ways to write a search make exactly the
//! same guesses, and these facts show which of them a hint should describe.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Clone, Debug, Default)]
pub struct SourceArithmetic {
    /// The whole numbers outside strings and comments.
    pub numbers: BTreeSet<i64>,
    /// Whether the middle is rounded down, or `None` if no usual formula for it was found.
    pub rounds_down: Option<bool>,
    pub subtracts_one: bool,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Matches a string or a comment. It captures `// 2` and `#define`, which are code.
static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?s:""".*?"""|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"#,
        r"|(// *2|# *define)|(?://|#)[^\n]*"
    ))
});
/// Matches a number, and what shows that it is the end of a range that leaves it out.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(range\((?:[0-9]+,)?|\.\.)?(-)?(?-u:\b)([0-9]+)"));
/// Matches `(a+b)/2` and `a+(b-a)/2`.
static PLAIN_MIDDLE: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[A-Za-z_][A-Za-z_0-9.]*";
    pattern(&format!(r"(?:\({name}\+{name}|{name}\+[A-Za-z.(]*\({name}-{name})\)(?://?2|>>>?1)"))
});
/// Matches the usual ways to round a half up or to the nearest number.
static OTHER_MIDDLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:ceil|round)f?\([^\n]*/2|\+1\)(?://?2|>>>?1)|\)//?2\)?\+0?\.5|-\(+[^()]*\)//?2")
});

impl SourceArithmetic {
    pub fn of(source: &str) -> SourceArithmetic {
        let kept = |found: &Captures| found.get(1).map_or("", |code| code.as_str()).to_owned();
        let code = NOT_CODE.replace_all(source, kept);
        let mut numbers = BTreeSet::new();
        for found in NUMBER.captures_iter(&code.replace(", ", ",")) {
            let Ok(number) = found[3].parse::<i64>() else { continue };
            numbers.insert(number);
            numbers.extend(found.get(1).map(|_| number - 1));
            numbers.extend(found.get(2).map(|_| -number));
        }
        let code = code.replace([' ', '\t'], "");
        let rounds_down = if OTHER_MIDDLE.is_match(&code) {
            Some(false)
        } else {
            PLAIN_MIDDLE.is_match(&code).then_some(true)
        };
        SourceArithmetic { numbers, rounds_down, subtracts_one: code.contains("-1") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_strings_and_comments_are_left_out() {
        let source = "#define TOP 99\nlow = 1 # not 7\nputs(\"0 to 100\"); // or 8\nm = n // 2 + 5";
        assert_eq!(Vec::from_iter(SourceArithmetic::of(source).numbers), [1, 2, 5, 99]);
    }

    #[test]
    fn the_usual_formulas_show_the_rounding() {
        for (formula, rounds_down) in [
            ("(low + high) // 2", Some(true)),
            ("low + Math.floor((high - low) / 2)", Some(true)),
            ("(low + high) >>> 1", Some(true)),
            ("(low + high + 1) / 2", Some(false)),
            ("high - (high - low) / 2", Some(false)),
            ("Math.round((low + high) / 2)", Some(false)),
            ("play_round(ceil(log2(n)))\nlow = (low + high) / 2 + 1", Some(true)),
            ("middle(low, high)", None),
        ] {
            assert_eq!(SourceArithmetic::of(formula).rounds_down, rounds_down, "{formula}");
        }
    }
}
