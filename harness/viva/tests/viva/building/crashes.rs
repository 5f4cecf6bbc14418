//! A crash is reported with the student's own file and line, in every language.

use super::{assert_fails_at, grade, grade_with};
use crate::support::{installed, verdict};

#[test]
fn a_crash_has_its_summary_and_its_innermost_line() {
    for (tool, name, text, summary) in [
        ("python3", "a b.py", "import random\ndef f():\n  random.choice([])\nf()", "IndexError"),
        ("python3", "a.py", "try: 1 / 0\nexcept ZeroDivisionError:\n  int('x')", "ValueError"),
        (
            "javac",
            "A-1.java",
            "public class A {\npublic static void main(String[] a) {\nInteger.parseInt(\"x\");\n}}",
            "NumberFormatException",
        ),
        ("node", "hw 2/a b.js", "function f() {\n\n  null.n;\n}\nf();", "TypeError"),
        ("node", "hw 2/a.mjs", "import 'fs';\nconsole.log('hi');\nJSON.parse('x');", "SyntaxError"),
        (
            "rustc",
            "a.rs",
            "fn main() {\n  let n = std::env::args().count();\n  println!(\"{}\", n - 2);\n}",
            "overflow",
        ),
        (
            "addr2line",
            "a b.c",
            "#include <string.h>\nint main(int n, char **a) {\n  return strlen(a[n]);\n}",
            "SIGSEGV",
        ),
        (
            "addr2line",
            "a.c",
            "#include <assert.h>\nint main(int n, char **a) {\n  assert(n > 1);\n}",
            "Assertion",
        ),
        (
            "addr2line",
            "a.cpp",
            "#include <array>\nint main() {\n  std::array<int, 1>().at(1);\n}",
            "out_of_range",
        ),
    ] {
        if installed(tool) {
            let failed = assert_fails_at(&grade(&[(name, text)]), "crash", name, 3);
            assert!(failed["message"].as_str().unwrap().contains(summary), "{failed:#}");
        }
    }
}

#[test]
fn an_out_of_memory_error_is_reported_as_the_memory_limit() {
    if installed("python3") {
        let result = grade(&[("a.py", "raise MemoryError()")]);
        assert_eq!(verdict(&result, "prints")["cause"], "memory-limit", "{result:#}");
    }
}

/// With the teacher's flags, the crash handler is compiled from source with the program.
#[test]
fn a_crash_has_its_line_when_the_teacher_gives_compiler_flags() {
    let text = "int main(void) {\n  int *volatile pointer = 0;\n  return *pointer;\n}";
    for (tool, name) in [("gcc", "a.c"), ("g++", "a.cpp")] {
        if installed(tool) && installed("addr2line") {
            let result =
                grade_with("flags = { c = ['-Wall'], cpp = ['-Wall'] }", &[], &[(name, text)]);
            assert_fails_at(&result, "crash", name, 3);
        }
    }
}
