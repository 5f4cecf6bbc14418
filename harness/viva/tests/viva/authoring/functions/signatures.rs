//! The ways in which each language can write the same function. The programs are in `programs/`.

use crate::authoring::outcome;
use crate::support::{check, checkout, folder, installed};

/// A call and the literal that it returns, or a whole case and no literal.
type Cases<'a> = [(&'a str, &'a str)];

const IN_EVERY_LANGUAGE: &Cases = &[
    ("count_words(['a', 'b', 'a'])", "{'a': 2, 'b': 1}"),
    ("invert({1: 'a'})", "{'a': 1}"),
    ("min_max([1, 2])", "(1, 2)"),
    ("transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"),
    ("first([])", "None"),
    ("first([4])", "4"),
    ("initial('élan')", "'é'"),
    ("uniq([2, 1, 2])", "{1, 2}"),
    ("oldest([('a', 1), ('b', 2)])", "'b'"),
    ("fact(25)", "15511210043330985984000000"),
    ("hist([1, 1])", "{1: 2}"),
    ("is_up('A')", "true"),
    ("call = 'root(-1)'\nraises = 'ValueError'", ""),
    (
        "steps = [
            { call = 's = Stack()' }, { call = 's.push(1)', any_result = true },
            { call = 't = Stack()' }, { call = 't.push(2)', any_result = true },
            { call = 's.merge(t)', any_result = true },
            { call = 's.pop()', returns = 2 }, { call = 's.pop()', returns = 1 },
            { call = 's.pop()', raises = true },
        ]",
        "",
    ),
];

const IN_C: &Cases = &[
    ("search([5, 6, 7], 7)", "2"),
    ("find2([5, 6, 7], 7)", "2"),
    ("occurs([1, 1, 2], 1)", "2"),
    ("sum([])", "0"),
    ("sum([1, 2], 2)", "3"),
    ("dot([1, 2], [3, 4])", "11"),
    ("evens([1, 2, 4])", "[2, 4]"),
    ("squares(3)", "[1, 4, 9]"),
    ("dedupe([1, 1, 2])", "[1, 2]"),
    ("sort([2, 1])", "[1, 2]"),
    ("minmax([3, 1, 2])", "(1, 3)"),
    ("rev('abc')", "'cba'"),
    ("up('abc')", "'ABC'"),
    ("strlen2('héé')", "5"),
    ("count_char('aba', 'a')", "2"),
    ("trace([[1, 2], [3, 4]])", "5"),
    ("total([[1, 2, 3], [3, 4, 5]])", "18"),
    ("total2([[1, 2, 3], [3, 4, 5]])", "18"),
    ("longest(['a', 'bcd'])", "'bcd'"),
    ("count(['a', 'bcd'])", "4"),
    ("is_vowel('a')", "true"),
    ("even(2)", "true"),
    ("grade(95)", "'A'"),
    ("big(2)", "4000000000"),
    ("half(1)", "0.5"),
    ("call = 'swap(1, 2)'\narguments_after = [2, 1]", ""),
    (
        "steps = [
            { call = 's = Stack()' },
            { call = 's.push(1)', any_result = true }, { call = 's.push(2)', any_result = true },
            { call = 's.pop()', returns = 2 }, { call = 's.is_empty()', returns = false },
        ]",
        "",
    ),
];

/// Each group of cases must have its outcome.
fn assert_outcomes(tool: &str, language: &str, groups: &[(&Cases, &str)]) {
    if !installed(tool) {
        return;
    }
    let cases =
        || groups.iter().flat_map(|(cases, outcome)| cases.iter().map(move |it| (it, *outcome)));
    let mut rubric = "format = 1\n".to_owned();
    for (number, ((call, returns), _)) in cases().enumerate() {
        rubric +=
            &format!("[[check]]\nid = 'c{number}'\npoints = 1\nrule = 'Do it.'\n[[check.case]]\n");
        rubric += &match *returns {
            "" => format!("{call}\n"),
            _ => format!("call = \"{call}\"\nreturns.literal = \"{returns}\"\n"),
        };
    }
    let assignment = folder(&[("assignment.toml", rubric)]);
    let program = checkout("harness/viva/tests/viva/authoring/functions/programs").join(language);
    let result = check(assignment.path().to_str().unwrap(), program);
    for (number, ((call, _), expected)) in cases().enumerate() {
        assert_eq!(outcome(&result, &format!("c{number}")), expected, "{call}\n{result:#}");
    }
}

const MISSING: (&Cases, &str) = (&[("absent(1)", "1")], "failed: missing-function");
const WRONG_VALUE: (&Cases, &str) = (&[("min_max([1, 2])", "(2, 1)")], "failed: wrong-result");
const WRONG_SIGNATURE: (&Cases, &str) = (&[("fact(1, 2, 3)", "1")], "failed: wrong-signature");

#[test]
fn python() {
    assert_outcomes(
        "python3",
        "python",
        &[(IN_EVERY_LANGUAGE, "passed"), MISSING, WRONG_VALUE, WRONG_SIGNATURE],
    );
}

#[test]
fn java() {
    assert_outcomes(
        "javac",
        "java",
        &[(IN_EVERY_LANGUAGE, "passed"), MISSING, WRONG_VALUE, WRONG_SIGNATURE],
    );
}

#[test]
fn javascript() {
    assert_outcomes("node", "javascript", &[(IN_EVERY_LANGUAGE, "passed"), MISSING, WRONG_VALUE]);
}

#[test]
fn rust() {
    assert_outcomes(
        "rustc",
        "rust",
        &[(IN_EVERY_LANGUAGE, "passed"), MISSING, WRONG_VALUE, WRONG_SIGNATURE],
    );
}

#[test]
fn go() {
    assert_outcomes(
        "go",
        "go",
        &[
            (IN_EVERY_LANGUAGE, "passed"),
            (&[("each.n = [1, 2]\ncall = 'next()'\nreturns = 1", "")], "passed"),
            (&[("last([1])", "1")], "failed: crash"),
            (&[("same(1)", "1")], "review: cannot-call"),
            MISSING,
            WRONG_VALUE,
            WRONG_SIGNATURE,
        ],
    );
}

#[test]
fn cpp() {
    let own = &[("total([1, 2])", "3"), ("sq(3)", "9")];
    let lambda = &[("big(3)", "9")];
    assert_outcomes(
        "g++",
        "cpp",
        &[
            (IN_EVERY_LANGUAGE, "passed"),
            (own, "passed"),
            (lambda, "review: cannot-call"),
            MISSING,
            WRONG_VALUE,
            WRONG_SIGNATURE,
        ],
    );
}

#[test]
fn c() {
    let unclear =
        &[("MAXI(1, 2)", "2"), ("dup([1])", "[1]"), ("point(1)", "(1, 1)"), ("half(1)", "None")];
    let misfits =
        &[("half(0.5)", "0.25"), ("half(1, 2)", "0.5"), ("big(-1)", "0"), ("sum('ab')", "0")];
    let wrong = &[("sort([2, 1])", "[2, 1]"), ("dedupe([1, 1, 2])", "[1]"), ("up('abc')", "'abc'")];
    assert_outcomes(
        "gcc",
        "c",
        &[
            (IN_C, "passed"),
            (unclear, "review: cannot-call"),
            (misfits, "failed: wrong-signature"),
            (wrong, "failed: wrong-result"),
            MISSING,
        ],
    );
}
