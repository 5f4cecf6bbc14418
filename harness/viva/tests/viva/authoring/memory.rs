//! Memory checks. In each program, the line that the check must name ends with `// here`.

use serde_json::Value;
use tempfile::TempDir;

use super::{outcome, rubric};
use crate::support::{check, folder, installed, verdict, viva};

const MEMORY: &str = "[[check]]\nid = 'memory'\npoints = 2\nrule = 'Mind it.'\nmemory = true";
const DOUBLES: &str = "each = { n = { from = 1, to = 30 } }\nsteps = [{ type = '{n}' }, { pattern = 'done', description = 'done' }]";

fn assignment(case: &str) -> TempDir {
    folder(&[("assignment.toml", rubric(&format!("[[check.case]]\n{case}\n{MEMORY}")))])
}

fn grade(assignment: &TempDir, name: &str, program: &str) -> Value {
    check(assignment.path().to_str().unwrap(), folder(&[(name, program)]).path())
}

/// A program that reads `n`, prints `done`, and then runs this code.
fn in_main(name: &str, code: &str) -> String {
    let headers = if name.ends_with(".c") { "" } else { "#include <vector>\n" };
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{headers}int total[4];\n\
         int main(void) {{\nint n;\nscanf(\"%d\", &n);\nputs(\"done\");\n{code}\n}}\n"
    )
}

#[track_caller]
fn assert_finds(result: &Value, program: &str, cause: &str) {
    let line = program.lines().position(|line| line.ends_with("// here")).unwrap() + 1;
    assert_eq!(outcome(result, "memory"), format!("failed: {cause}"), "{program}\n{result:#}");
    assert_eq!(verdict(result, "memory")["place"]["line"], line, "{program}\n{result:#}");
    assert_eq!(result["score"], 4, "it costs only this check: {result:#}");
}

fn has_tools() -> bool {
    installed("g++") && installed("valgrind")
}

#[test]
fn each_kind_of_error_gets_its_line_and_costs_only_this_check() {
    let errors = [
        ("a.c", "leak", "char *text = strdup(\"a\"); // here\nif (n != 17) free(text);"),
        (
            "a.c",
            "leak",
            "for (;;) {\nchar *text = malloc(9); // here\ntext = calloc(1, 1);\nfree(text);\nif (n++ > 40) scanf(\"%d\", &n);\n}",
        ),
        (
            "a.c",
            "invalid-access",
            "char *text = malloc(2);\nstrcpy(text, \"ab\"); // here\nfree(text);",
        ),
        ("a.c", "invalid-access", "int *all = total;\nn = all[n == 23 ? 4 : 0]; // here"),
        (
            "a.c",
            "invalid-access",
            "struct { int items[2], count; } list;\nlist.items[n % 3] = 1; // here",
        ),
        ("a.c", "invalid-access", "int *none = NULL;\n*none = n; // here"),
        ("a.c", "invalid-free", "void *block = malloc(1);\nfree(block);\nfree(block); // here"),
        (
            "a.c",
            "uninitialised-read",
            "int sign;\nif (n != 19) sign = 1;\nif (sign > 0) n++; // here",
        ),
        ("a.cpp", "invalid-free", "int *all = new int[n];\ndelete all; // here"),
        ("a.cpp", "invalid-access", "std::vector<long> all;\nall.reserve(9);\nall[0] = n; // here"),
    ];
    let assignment = assignment(DOUBLES);
    for (name, cause, code) in errors.into_iter().filter(|_| has_tools()) {
        let program = in_main(name, code);
        assert_finds(&grade(&assignment, name, &program), &program, cause);
    }
}

#[test]
fn a_clean_program_passes_and_another_language_is_waived() {
    if !has_tools() || !installed("python3") {
        return;
    }
    let code = "struct { char name[9]; int age; } row;\nstrcpy(row.name, \"a\");\n\
        FILE *file = fopen(\"rows\", \"w\");\nfwrite(&row, sizeof row, 1, file);\nfclose(file);\n\
        char *waiting = malloc(n);\nif (n > 15) scanf(\"%d\", &n);\nfree(waiting);";
    let assignment = assignment(DOUBLES);
    assert_eq!(outcome(&grade(&assignment, "a.c", &in_main("a.c", code)), "memory"), "passed");
    assert_eq!(outcome(&grade(&assignment, "a.py", "input()\nprint('done')"), "memory"), "waived");
}

#[test]
fn calls_are_checked_and_their_results_are_no_leaks() {
    let clean = "#include <stdlib.h>\n#include <string.h>\nchar *twice(const char *text) {\n\
        char *copy = strdup(text); // here\nchar *both = malloc(2 * strlen(text) + 1);\n\
        strcat(strcpy(both, text), copy);\nfree(copy);\nreturn both;\n}\n";
    let assignment =
        assignment("each = { a = ['', 'ab'] }\ncall = 'twice(\"{a}\")'\nreturns = '{a}{a}'");
    if has_tools() {
        let result = grade(&assignment, "a.c", clean);
        assert_eq!(outcome(&result, "memory"), "passed", "{result:#}");
        assert_finds(&grade(&assignment, "a.c", &clean.replace("free(copy);", "")), clean, "leak");
    }
}

#[test]
fn an_error_in_a_hidden_case_shows_nothing_and_a_kit_cannot_pass_the_check() {
    let case = |n| format!("steps = [{{ type = {n} }}, {{ text = 'done' }}]");
    let assignment =
        assignment(&format!("{}\n[[check.case]]\nhidden = true\n{}", case(1), case(7731)));
    let program = in_main("a.c", "if (n > 1) malloc(n);");
    if has_tools() {
        let result = grade(&assignment, "a.c", &program);
        assert_eq!(outcome(&result, "memory"), "failed: hidden-case");
        assert!(!verdict(&result, "memory").to_string().contains("7731"));
        let work = folder(&[("a.c", program)]);
        let kit = assignment.path().join("kit.zip");
        viva().arg("kit").arg(assignment.path()).arg("--out").arg(&kit).assert().success();
        assert_eq!(
            outcome(&check(kit.to_str().unwrap(), work.path()), "memory"),
            "review: withheld"
        );
    }
}

#[test]
fn clang_and_a_teachers_own_sanitizer_flag_work_too() {
    let program = in_main("a.c", "int *number = malloc(4); // here");
    if has_tools() && installed("clang") {
        let with_clang =
            rubric(&format!("[[check.case]]\n{DOUBLES}\n{MEMORY}\n[build]\ncompiler.c = 'clang'"));
        assert_finds(
            &grade(&folder(&[("assignment.toml", with_clang)]), "a.c", &program),
            &program,
            "leak",
        );
        let with_flag = rubric(
            "[[check.case]]\nsteps = [{ type = 1 }, { text = 'done' }]\n[build]\nflags.c = ['-fsanitize=address', '-no-pie']",
        );
        let assignment = folder(&[("assignment.toml", with_flag)]);
        let outcomes =
            [program, in_main("a.c", "")].map(|it| outcome(&grade(&assignment, "a.c", &it), "it"));
        assert_eq!(outcomes, ["failed: crash", "passed"]);
    }
}
