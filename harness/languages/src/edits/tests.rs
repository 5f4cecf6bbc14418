//! Tests of the edits, on examples and on generated programs in every language.

use std::collections::HashSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::syntax::{self, sample};

/// A program in each language. `TEST` is a condition and `VALUE` a number, both over `a` and `b`.
const PROGRAMS: [(&str, &str); 7] = [
    (
        "python",
        "def f(a, b):  # é 1 < 2\n    if TEST:\n        a += VALUE\n    print('1 < 2')\n    return abs(a) / max(a, b)\n",
    ),
    (
        "c",
        "double f(int a, int b) { // é 1 < 2\n  if (TEST)\n    a += VALUE;\n  puts(\"1 < 2\");\n  return abs(a) / fmax(a, b);\n}\n",
    ),
    (
        "cpp",
        "double f(int a, int b) { // é 1 < 2\n  if (TEST)\n    a += VALUE;\n  std::cout << \"1 < 2\";\n  return std::abs(a) / std::max(a, b);\n}\n",
    ),
    (
        "java",
        "class A { double f(int a, int b) { // é 1 < 2\n  if (TEST)\n    a += VALUE;\n  say(\"1 < 2\");\n  return Math.abs(a) / Math.max(a, b);\n} }\n",
    ),
    (
        "javascript",
        "function f(a, b) { // é 1 < 2\n  if (TEST)\n    a += VALUE;\n  say('1 < 2');\n  return Math.abs(a) / Math.max(a, b);\n}\n",
    ),
    (
        "rust",
        "fn f(mut a: f64, b: f64) -> f64 { // é 1 < 2\n  if TEST {\n    a += VALUE; }\n  println!(\"1 < 2\");\n  a.abs() / a.max(b)\n}\n",
    ),
    (
        "go",
        "func f(a, b float64) float64 { // é 1 < 2\n  if TEST {\n    a += VALUE }\n  say(\"1 < 2\")\n  return math.Abs(a) / max(a, b)\n}\n",
    ),
];

fn program(language: &str, template: &str, test: &str, value: &str) -> Source {
    let test = match language {
        "python" => test.replace("&&", "and").replace("||", "or").replace("!(", "not ("),
        _ => test.to_owned(),
    };
    sample(language, &template.replace("TEST", &test).replace("VALUE", value))
}

fn edited_lines(source: &Source) -> Vec<String> {
    all(source).iter().map(|edit| edit.lines(source).1.trim().to_owned()).collect()
}

#[test]
fn every_language_has_every_kind_of_edit() {
    assert_eq!(PROGRAMS.len(), Language::all().len());
    for (language, template) in PROGRAMS {
        let source = program(language, template, "a < b && b != 0", "b * 2");
        let first_kinds: HashSet<_> = all(&source).iter().take(10).map(|it| it.kind).collect();
        assert_eq!(first_kinds.len(), 8, "{language}: {first_kinds:?}");
        let lines = edited_lines(&source);
        for part in
            ["a <= b", "b != 1", "b != (-1)", "a = b * 2", "b * 3", "a += a * 2", "a / ", "min("]
        {
            assert!(lines.iter().any(|it| it.contains(part)), "{language}: {part} in {lines:#?}");
        }
    }
}

#[test]
fn each_language_has_its_own_slips() {
    for (language, text, expected) in [
        ("python", "x = input().strip().lower()", "x = input().strip()"),
        ("python", "x = a / 2", "x = a // 2"),
        ("python", "x = 2 * abs(a - b)", "x = 2 * (a - b)"),
        ("python", "print(f'{a + 1.50}')", "print(f'{a + 2.50}')"),
        ("python", "x = not True", "x = not False"),
        ("c", "#define MAX 10\n", "#define MAX 11"),
        ("c", "float x = 9.0f / 5;", "float x = (int) (9.0f / 5);"),
        ("cpp", "int f() { return a-0; }", "int f() { return a-(-1); }"),
        ("java", "class A { long x = 5L; }", "class A { long x = 6L; }"),
        ("java", "class A { String x = s.trim(); }", "class A { String x = s; }"),
        ("javascript", "x = a === b;", "x = a !== b;"),
        ("javascript", "x = Math.floor(a / 2);", "x = (a / 2);"),
        ("rust", "fn f() { for i in 1..=n {} }", "fn f() { for i in 1..n {} }"),
        ("rust", "fn f() { println!(\"{}\", a + b); }", "fn f() { println!(\"{}\", a - b); }"),
    ] {
        let lines = edited_lines(&sample(language, text));
        assert!(lines.iter().any(|it| it == expected), "{expected} in {lines:#?}");
    }
}

#[test]
fn what_only_starts_or_feeds_a_program_is_left_alone() {
    for (language, text) in [
        ("python", "'''Doc.'''\nif __name__ == '__main__':\n    n = input()\n"),
        ("c", "int main() { char s[80]; int m = 0x1F; scanf(\"%s\", s); return 0; }"),
        ("rust", "#[repr(align(8))]\nstruct A(Vec<u8>);"),
    ] {
        assert_eq!(edited_lines(&sample(language, text)), [""; 0]);
    }
}

#[test]
fn text_is_only_compared_for_equality() {
    let lines = edited_lines(&sample("python", "x = a == 'q'"));
    assert_eq!(lines, ["x = a != 'q'", "pass"]);
}

fn pick<'a>(random: &mut ChaCha8Rng, items: &[&'a str]) -> &'a str {
    items[random.next_u32() as usize % items.len()]
}

fn value(random: &mut ChaCha8Rng, depth: u32) -> String {
    if depth == 0 || random.next_u32().is_multiple_of(4) {
        return pick(random, &["a", "b", "0", "1", "17", "0.5", "(-a)"]).to_owned();
    }
    let operator = pick(random, &["+", "-", " * ", " / ", " % "]);
    format!("({}{operator}{})", value(random, depth - 1), value(random, depth - 1))
}

fn condition(random: &mut ChaCha8Rng, depth: u32) -> String {
    if depth == 0 {
        let operator = pick(random, &["<", "<=", ">", ">=", "==", "!="]);
        return format!("{} {operator} {}", value(random, 1), value(random, 1));
    }
    let (left, right) = (condition(random, depth - 1), condition(random, 0));
    format!("{}({left}) {} ({right})", pick(random, &["", "!"]), pick(random, &["&&", "||"]))
}

#[test]
fn an_edit_changes_one_line_of_code_and_keeps_the_syntax_valid() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (language, template) in PROGRAMS.into_iter().cycle().take(60) {
        let depth = random.next_u32() % 3;
        let source = program(language, template, &condition(random, depth), &value(random, 2));
        let edits = all(&source);
        assert!(edits.len() > 10 && edits == all(&source), "{}", source.text);
        for edit in edits {
            let edited = sample(language, &edit.apply(&source));
            let pairs = source.text.split('\n').zip(edited.text.split('\n'));
            let changed: Vec<_> = (1..).zip(pairs).filter(|(_, (old, new))| old != new).collect();
            let (old, new) = edit.lines(&source);
            assert_eq!(changed, [(edit.line, (&*old, &*new))]);
            assert!(!syntax::parse(&edited).unwrap().root_node().has_error(), "{}", edited.text);
            let kept = if edit.kind == EditKind::Statement && edit.line == 4 { 1 } else { 2 };
            assert_eq!(edited.text.matches("1 < 2").count(), kept, "{}", edited.text);
        }
    }
}

#[test]
fn a_damaged_file_gives_edits_that_can_be_applied() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for (language, template) in PROGRAMS.into_iter().cycle().take(300) {
        let mut source = program(language, template, &condition(random, 1), &value(random, 2));
        source.text.retain(|_| !random.next_u32().is_multiple_of(12));
        for edit in all(&source) {
            let edited = edit.apply(&source);
            assert_ne!(edited, source.text);
            assert_eq!(edited.matches('\n').count(), source.text.matches('\n').count());
        }
    }
}
