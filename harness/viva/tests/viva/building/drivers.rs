//! A supplied `main` runs the student's module.

use super::{assert_fails_at, assert_ran, assert_runs, grade_with};
use crate::support::{installed, verdict};

const C_DRIVER: [(&str, &str); 2] = [
    (
        "supplied/main.c",
        "#include <stdio.h>\n#include \"sum.h\"\nint main(void) { printf(\"sum=%d\\n\", sum(40, 2)); }",
    ),
    ("supplied/sum.h", "int sum(int, int);"),
];

#[test]
fn the_driver_runs_the_module_and_not_the_students_own_main() {
    let programs = [
        (
            "gcc",
            &C_DRIVER[..],
            "hw/mine.c",
            "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }\nint main(void) { return 1; }",
        ),
        (
            "g++",
            &[(
                "supplied/driver.cpp",
                "#include <iostream>\n#include \"sum.h\"\nint main() { std::cout << \"sum=\" << sum(40, 2); }",
            )],
            "sum.h",
            "template <class T> T sum(T a, T b) { return a + b; }",
        ),
        (
            "javac",
            &[(
                "supplied/Main.java",
                "public class Main { public static void main(String[] a) { System.out.println(\"sum=\" + Sum.of(40, 2)); } }",
            )],
            "src/hw/Sum.java",
            "package hw;\npublic class Sum { static int of(int a, int b) { return a + b; }\npublic static void main(String[] a) {} }",
        ),
        (
            "python3",
            &[("supplied/run_it.py", "from adding import add\nprint(f'sum={add(40, 2)}')")],
            "Adding (1).py",
            "def add(a, b): return a + b",
        ),
        (
            "node",
            &[("supplied/main.js", "console.log(`sum=${require('./sum').sum(40, 2)}`);")],
            "sum.js",
            "exports.sum = (a, b) => a + b;\nif (require.main === module) console.log('mine');",
        ),
        (
            "go",
            &[(
                "supplied/main.go",
                "package main\nimport \"fmt\"\nfunc main() { fmt.Printf(\"sum=%d\", sum(40, 2)) }",
            )],
            "hw/mine.go",
            "package main\nfunc sum(a, b int) int { return a + b }\nfunc main() {}",
        ),
        (
            "rustc",
            &[(
                "supplied/main.rs",
                "mod sum;\nfn main() { println!(\"sum={}\", sum::of(40, 2)); }",
            )],
            "src/sum.rs",
            "pub fn of(a: i32, b: i32) -> i32 { a + b }",
        ),
    ];
    for (_, driver, name, text) in programs.into_iter().filter(|it| installed(it.0)) {
        assert_ran(&grade_with("", driver, &[(name, text)]));
    }
}

#[test]
fn a_program_cannot_avoid_the_driver_and_a_crash_has_the_students_line() {
    if installed("gcc") {
        let result = grade_with(
            "",
            &C_DRIVER,
            &[("a.c", "#include <stdio.h>\nint main(void) { puts(\"sum=42\"); }")],
        );
        assert_eq!(verdict(&result, "builds")["cause"], "compile-error", "{result:#}");
        let result = grade_with("", &C_DRIVER, &[("a.py", "print('sum=42')")]);
        assert_eq!(verdict(&result, "builds")["cause"], "wrong-language", "{result:#}");
        let result = grade_with(
            "",
            &C_DRIVER,
            &[("sum.c", "int sum(int a, int b) {\nreturn a / (b - 2);\n}")],
        );
        assert_fails_at(&result, "crash", "sum.c", 2);
    }
}

#[test]
fn a_file_that_defines_only_operators_is_linked() {
    if installed("g++") {
        assert_runs(&[
            ("main.cpp", "#include \"sum.h\"\nint main() { std::cout << Sum{40} + Sum{2}; }"),
            (
                "sum.h",
                "#include <iostream>\nstruct Sum { int n; };\nSum operator+(Sum, Sum);\nstd::ostream& operator<<(std::ostream&, Sum);",
            ),
            ("plus.cpp", "#include \"sum.h\"\nSum operator+(Sum a, Sum b) { return {a.n + b.n}; }"),
            (
                "print.cpp",
                "#include \"sum.h\"\nstd::ostream& operator<<(std::ostream& to, Sum a) { return to << \"sum=\" << a.n; }",
            ),
            ("last-week.cpp", "struct Old {};\nOld operator-(Old) { return missing; }"),
        ]);
    }
}
