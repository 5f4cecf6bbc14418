//! Correct programs never lose points for the ways in which beginners write and save them.

use super::{assert_ran, assert_review, assert_runs, assignment, grade};
use crate::support::{folder, installed, verdict, viva};

#[test]
fn any_encoding_line_end_and_name_runs() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    let python = "# coding: latin-1\n# Zoë\nprint('sum=%d' % (6 * 7))\n".replace('\n', "\r\n");
    let c = "// Zoë's\n#include <stdio.h>\nint main() { printf(\"sum=%d\\n\", 6 * 7); }\n";
    for (name, text) in [("-my program (1).PY.txt", python), ("@a dir/-o.C", c.replace('\n', "\r"))]
    {
        let marked = format!("\u{feff}{text}");
        assert_runs(&[(
            name,
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        )]);
        assert_runs(&[(name, text.chars().map(|c| c as u8).collect::<Vec<_>>())]);
        assert_runs(&[(name, marked)]);
    }
}

#[test]
fn old_new_and_windows_c_runs() {
    if !installed("gcc") {
        return;
    }
    for text in [
        "main() { int unused; printf(\"sum=%d\\n\", later()); }\nlater() { return 42; }",
        "#include <math.h>\nvoid main() { double n = 1764; printf(\"sum=%g\\n\", sqrt(n)); }",
        // The math library must be linked even though its header is not included.
        "int main() { double n = 1764; printf(\"sum=%g\\n\", sqrt(n)); }",
        "#include <stdio.h>\nint main() { bool b = true; char *p = nullptr; printf(\"sum=%d\", 41 + b); }",
        "#include <conio.h>\n#include <Windows.h>\nint main() { Sleep(1); printf(\"sum=%d\", 42); getch(); }",
        "#include <stdio.h>\nint main() { char c, s[9]; int n; sscanf_s(\"= sum 42\", \"%c %s %d\", &c, 1, s, 9, &n);\n\
         printf(\"%s%c%d\", s, c, n); gets(s); }",
        "#include <stdlib.h>\nint main() { printf(\"sum=%d\", 42 + system(\"cls\") + system(\"pause\")); }",
    ] {
        assert_runs(&[("a.c", text)]);
    }
}

#[test]
fn cpp_in_several_files_or_under_the_wrong_name_runs() {
    if !installed("g++") {
        return;
    }
    assert_runs(&[
        ("include/sum.h", "#pragma once\nstruct Sum { Sum(); int n; };"),
        ("src/sum.cpp", "#include \"sum.h\"\nSum::Sum() : n(42) {}"),
        (
            "src/main.cpp",
            "#include <stdio.h>\n#include \"Sum.h\"\nvoid main() { printf(\"sum=%d\", Sum().n); }",
        ),
    ]);
    assert_runs(&[("a.c", "#include <iostream>\nint main() { std::cout << \"sum=\" << 42; }")]);
}

#[test]
fn python_runs_beside_files_named_like_its_library() {
    if !installed("python3") {
        return;
    }
    let program = "import random, statistics\nprint(f'sum={random.randint(42, 42)}')";
    assert_runs(&[("random.py", program)]);
    assert_runs(&[
        ("a.py", program),
        ("numbers.py", "def f(): pass"),
        ("random.py", "def g(): pass"),
    ]);
    assert_runs(&[("a.py", "from code import N\nprint(f'sum={N}')"), ("code.py", "N = 42")]);
    assert_runs(&[("src/a.py", "print('sum=' + open('n.txt').read())"), ("n.txt", "42")]);
    assert_runs(&[("a.py", "import msvcrt, subprocess\nprint(f'sum={42}')\nmsvcrt.getch()")]);
}

#[test]
fn javascript_runs_as_either_kind_of_module_or_as_in_a_browser() {
    if !installed("node") {
        return;
    }
    assert_runs(&[
        ("a.js", "import n from './n.js';\nconsole.log(`sum=${await n}`);"),
        ("n.js", "export default 42;"),
    ]);
    assert_runs(&[
        ("a.js", "console.log(`sum=${require('./n')}`);"),
        ("n.js", "module.exports = 42;"),
    ]);
    assert_runs(&[("a.js", "alert(`sum=${42}`);")]);
    assert_runs(&[("a.mjs", "import rl from 'readline-sync';\nrl.question(`sum=${42}`);")]);
}

#[test]
fn rust_runs_with_its_modules() {
    assert_runs(&[
        ("my program.rs", "mod n;\nfn main() { println!(\"sum={}\", n::inner::N); }"),
        ("n.rs", "pub mod inner;"),
        ("n/inner.rs", "pub const N: i32 = 42;"),
    ]);
}

/// Whether it runs depends on what is installed, but it is never the student's fault.
#[test]
fn another_version_of_the_language_runs_or_goes_to_review() {
    for (tool, name, text) in [
        ("javac", "my program.java", "void main() { IO.println(\"sum=\" + 6 * 7); }"),
        ("python3", "a.py", "type N = int\nprint(f\"sum={ {\"a\": 42}[\"a\"]}\".strip())"),
        ("python3", "a.py", "print 'sum=%d' % (85 / 2)"),
        ("python3", "a.py", "raw_input('sum=%d' % 42)"),
        ("g++", "a.cpp", "#include <print>\nint main() { std::println(\"sum={}\", 42); }"),
    ] {
        if installed(tool) {
            let result = grade(&[(name, text)]);
            let builds = verdict(&result, "builds");
            if (&builds["status"], &builds["cause"])
                != (&"review".into(), &"language-version".into())
            {
                assert_ran(&result);
            }
        }
    }
}

#[test]
fn a_program_that_needs_what_this_machine_does_not_have_goes_to_review() {
    for (tool, name, text, cause) in [
        ("python3", "a.py", "import sample_colours\nprint(1)", "missing-library"),
        ("node", "a.js", "require('sample-colours');", "missing-library"),
        ("node", "a.js", "document.write(1);", "unsupported"),
        ("gcc", "a.c", "#include <sample50.h>\nint main() {}", "missing-library"),
        ("gcc", "a.c", "#include <conio.h>\nint main() { return kbhit(); }", "other-system"),
        ("gcc", "a.c", "#include <windows.h>\nint main() { COORD c; }", "other-system"),
        ("rustc", "a.rs", "use rand::Rng;\nfn main() {}", "missing-library"),
    ] {
        if installed(tool) {
            assert_review(&[(name, text)], cause);
        }
    }
    let manifest = "[package]\nname = 'a'\n[dependencies]\nsample-colours = '1'";
    assert_review(&[("Cargo.toml", manifest), ("src/main.rs", "fn main() {}")], "missing-library");
    assert_review(&[("a.exe", b"MZ\x90\0")], "other-system");
    assert_review(&[("a", b"\x7fELF\x01\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x28\0")], "other-system");
}

#[test]
fn an_executable_runs_even_without_execute_permission() {
    if !installed("gcc") {
        return;
    }
    let work = folder(&[("a.c", "#include <stdio.h>\nint main() { printf(\"sum=%d\", 42); }")]);
    let mut gcc = std::process::Command::new("gcc");
    assert!(gcc.arg("a.c").current_dir(work.path()).status().unwrap().success());
    assert_runs(&[("program", std::fs::read(work.path().join("a.out")).unwrap())]);
    // If the source is handed in too, it is preferred, because the executable may be out of date.
    let both = ["a.c", "a.out"].map(|name| (name, std::fs::read(work.path().join(name)).unwrap()));
    assert_eq!(grade(&both)["language"], "c");
}

#[test]
fn a_missing_compiler_is_an_error_that_names_its_package() {
    let work = folder(&[("A.java", "class A { public static void main(String[] a) {} }")]);
    let mut viva = viva();
    let assignment = assignment("", &[]);
    viva.env("PATH", work.path()).args(["check", "--format", "json"]);
    viva.arg(assignment.path().join("sum")).arg(work.path());
    let result = serde_json::from_slice(&viva.assert().code(2).get_output().stdout).unwrap();
    let builds = verdict(&result, "builds");
    assert_eq!((&builds["status"], &builds["cause"]), (&"error".into(), &"missing-tool".into()));
    assert!(builds["message"].as_str().unwrap().contains("default-jdk"));
    assert!(result["score"].is_null());
}
