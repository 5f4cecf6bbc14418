//! A compile error is reported with the student's own file and line.

use super::{assert_fails_at, grade};
use crate::support::installed;

#[test]
fn a_compile_error_has_its_line_the_compilers_output_and_a_hint() {
    for (tool, name, text, hint) in [
        ("gcc", "hw 2/my program.c", "int main() {\n  int n = 1\n}", "semicolon"),
        ("gcc", "a.c", "int main() {\n\n  prinft(\"hi\");\n}", "never defined"),
        ("gcc", "a.c", "\n\n#include <stdoi.h>\nint main() {}", "spelling"),
        ("gcc", "a.c", "int main() {\n\n  n = puts(\"out of memory\");\n}", "not known"),
        ("g++", "a b.cpp", "int main() {\n\n  cout << 1;\n}", "not known"),
        (
            "javac",
            "A-1.java",
            "public class A {\npublic static void main(String[] a) {\nsystem.out.println(\"out of memory\");\n}}",
            "not known",
        ),
        ("python3", "a.py.txt", "n = 1\n\nif n > 1\n  print(n)", "colon"),
        ("python3", "a.py", "n = 1\n\nprint(“hi”)", "curly"),
        ("python3", "a.py", "n = int(input())\n\nprint n", "needs parentheses"),
        ("node", "a b.js", "let n = 1;\n\nlet n = 2;\nconsole.log(n);", "twice"),
        ("rustc", "a b.rs", "fn main() {\n  let n = 1;\n  n = 2;\n}", "let mut"),
    ] {
        if installed(tool) {
            let builds = assert_fails_at(&grade(&[(name, text)]), "compile-error", name, 3);
            assert!(builds["hint"].as_str().unwrap_or_default().contains(hint), "{builds:#}");
            assert!(builds["exhibits"][0]["text"].as_str().unwrap().contains(name), "{builds:#}");
        }
    }
}

#[test]
fn an_error_in_a_helper_is_shown_in_the_helper() {
    if installed("python3") {
        let result = grade(&[("a.py", "import b\nb.f()"), ("b.py", "def f():\nreturn 1")]);
        assert_fails_at(&result, "compile-error", "b.py", 2);
    }
}

#[test]
fn a_linkers_error_is_the_same_on_every_run() {
    if installed("gcc") {
        for text in ["int main() { return lost(); }", "int mian() { return 0; }"] {
            let result = grade(&[("a.c", text)]);
            assert_eq!(result["checks"][0]["cause"], "compile-error", "{result:#}");
            assert_eq!(result, grade(&[("a.c", text)]));
        }
    }
}
