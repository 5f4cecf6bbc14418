//! Tests without a compiler. `repairs/compile_errors.rs` in viva's tests has those with real ones.

use viva_model::result::BUILDS;

use super::*;
use crate::syntax::sample;

const PROGRAM: &str = "int main() {\n    int total = 0; /* é */\n    for (int i = 0; i < 9; i++) {\n        \
    if (i % 2) {\n            total += i;\n        }\n        total++;\n    }\n    printf(\"%d\\n\", total);\n}\n";

fn edited_texts(source: &Source, line: usize, error: &str) -> Vec<String> {
    let builds =
        Verdict::failed(BUILDS, "compile-error", error).at(Some(syntax::place(source, line)));
    let (file, fixes) = for_compile_error(std::slice::from_ref(source), &builds);
    fixes.into_iter().map(|fix| Patch { file, changes: fix.changes }.apply(&source.text)).collect()
}

#[test]
fn every_deleted_sign_is_put_back_by_some_fix() {
    let code = |text: &str| text.split_whitespace().collect::<String>();
    for (at, sign) in PROGRAM.match_indices([';', '(', ')', '{', '}', '"', ',']) {
        let source = sample("c", &[&PROGRAM[..at], &PROGRAM[at + 1..]].concat());
        let texts = edited_texts(&source, PROGRAM[..at].matches('\n').count() + 1, "expected");
        assert!(texts.iter().any(|it| code(it) == code(PROGRAM)), "{sign} at {at}: {texts:#?}");
    }
}

#[test]
fn the_first_fix_undoes_a_common_slip() {
    let program = PROGRAM.replace("i % 2", "i && total && (total)");
    for (meant, typed, error) in [
        ("0; i < 9;", "0, i < 9,", "expected ‘;’ before ‘)’ token"),
        ("&& total &&", "and total and", "expected ‘)’ before ‘and’"),
        ("(total)", "(total9", "‘total9’ undeclared"),
        ("        total++", "1        total++", "expected ‘;’ before ‘total’"),
        ("total +=", "tot +=", "‘tot’ undeclared"),
    ] {
        let line = program[..program.find(meant).unwrap()].matches('\n').count() + 1;
        let source = sample("c", &program.replace(meant, typed));
        assert_eq!(edited_texts(&source, line, error).first(), Some(&program), "{typed}");
    }
}

#[test]
fn any_piece_of_a_file_gives_at_most_a_dozen_fixes_in_any_language() {
    let ends: Vec<_> = PROGRAM.char_indices().map(|(at, _)| at).step_by(11).collect();
    for language in Language::all() {
        for (line, &end) in ends.iter().enumerate() {
            let source = sample(&language.id, &PROGRAM[..end].replace('\n', "\r\n"));
            let texts = edited_texts(&source, line, "expected an indent, and `totl` is undeclared");
            assert!(texts.len() <= MAX_FIXES && !texts.contains(&source.text));
        }
    }
}

#[test]
fn each_rule_says_what_it_replaces() {
    for rule in Language::all().iter().flat_map(|language| &language.advice().fixes) {
        assert!(rule.code.regex().capture_names().any(|name| name == Some("it")), "{rule:?}");
        assert!(!rule.error.regex().is_match(""), "{rule:?}");
    }
}
