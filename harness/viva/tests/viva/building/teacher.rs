//! Tests of the teacher's flags, libraries and supplied files.

use super::{assert_fails_at, assert_ran, grade_with};
use crate::support::installed;

#[test]
fn the_teachers_flags_apply_to_the_students_code_but_not_to_vivas() {
    if !installed("gcc") {
        return;
    }
    let strict = "flags.c = ['-std=c89', '-pedantic', '-Wall', '-Wextra', '-Werror', '-DN=42']\n\
                  libraries.c = ['m']";
    let clean = "#include <stdio.h>\nint main(void) {\nprintf(\"sum=%d\", N); return 0;\n}\n";
    assert_ran(&grade_with(strict, &[], &[("a.c", clean)]));
    let with_warning = clean.replace("printf", "int unused; printf");
    assert_fails_at(&grade_with(strict, &[], &[("a.c", &with_warning)]), "compile-error", "a.c", 3);
}

#[test]
fn an_unknown_compiler_flag_costs_the_student_no_points() {
    if installed("gcc") {
        let result = grade_with("flags.c = ['--no-such-flag']", &[], &[("a.c", "int main() {}")]);
        assert_eq!(result["checks"][0]["status"], "error", "{result:#}");
    }
}

#[test]
fn supplied_files_replace_the_students_in_each_language() {
    let supplied = [
        ("supplied/Net.java", "public class Net { public static int n() { return 42; } }"),
        ("supplied/net.c", "int n(void) { return 42; }"),
        ("supplied/net.h", "int n(void);"),
        ("supplied/net.py", "N = 42"),
        ("supplied/net.rs", "pub const N: i32 = 42;"),
    ];
    let java = "package hw;\nimport lib.Net;\n\
                class A { public static void main(String[] a) { System.out.print(\"sum=\" + Net.n()); } }";
    let c = "#include <stdio.h>\n#include <net.h>\nint main() { printf(\"sum=%d\", n()); }";
    for (tool, main, old_copy) in [
        ("javac", ("hw/A.java", java), ("lib/Human.java", "package lib; class Net {}")),
        ("gcc", ("a.c", c), ("lib/NET.c", "int n(void) { return 0; }")),
        ("python3", ("hw/a.py", "import net\nprint(f'sum={net.N}')"), ("hw/net.py", "N = 0")),
        ("rustc", ("a.rs", "mod net;\nfn main() { print!(\"sum={}\", net::N); }"), ("net.rs", "")),
    ] {
        if installed(tool) {
            let result = grade_with("", &supplied, &[main, old_copy]);
            assert_ran(&result);
            assert_eq!(result["files"].as_array().unwrap().len(), 1, "{result:#}");
        }
    }
}
