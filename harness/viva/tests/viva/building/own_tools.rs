//! Builds with a named compiler or a command, and with toolchains that are older or newer than usual.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::{assert_fails_at, assert_ran, assignment, grade, grade_with};
use crate::support::{folder, installed, verdict, viva};

const PRINTS: &str = "#include <stdio.h>\nint main(void) { printf(\"sum=%d\\n\", SUM); }\n";

#[test]
fn an_assignment_can_name_its_compiler() {
    if installed("clang") {
        let program = format!("#ifdef __clang__\n#define SUM 42\n#endif\n{PRINTS}");
        assert_ran(&grade_with("compiler.c = 'clang'", &[], &[("a.c", &program)]));
        let in_cpp = format!("#include <string>\nstd::string text;\n{program}");
        assert_ran(&grade_with("compiler.cpp = 'clang++'", &[], &[("a.cpp", in_cpp)]));
    }
    let result = grade_with("compiler.c = 'no-such-cc'", &[], &[("a.c", PRINTS)]);
    assert_eq!(verdict(&result, "builds")["cause"], "missing-tool");
}

#[test]
fn an_assignment_can_build_with_make() {
    if !installed("make") || !installed("gcc") {
        return;
    }
    let (build, makefile) =
        ("command = 'make'\nrun = ['./sum']", "sum: code/a.c\r\n\t$(CC) -DSUM=42 -o $@ $<\r\n");
    let with = |makefile: &str, program: &str| {
        grade_with(build, &[], &[("hw/Makefile", makefile), ("hw/code/a.c", program)])
    };
    assert_ran(&with(makefile, PRINTS));
    assert_fails_at(
        &with(makefile, &PRINTS.replace("SUM", "OTHER")),
        "compile-error",
        "hw/code/a.c",
        2,
    );
    assert_eq!(
        verdict(&with(&makefile.replace("$@", "other"), PRINTS), "builds")["cause"],
        "compile-error"
    );
    assert_eq!(
        verdict(&with(&makefile.replace("$(CC)", "no-such-cc"), PRINTS), "builds")["status"],
        "error"
    );
    let teachers = [("supplied/Makefile", "sum: a.c\n\t$(CC) -DSUM=42 -o $@ $<\n")];
    assert_ran(&grade_with(build, &teachers, &[("Makefile", "sum:\n\tfalse\n"), ("a.c", PRINTS)]));
}

/// Grades with a script in place of a tool, and with this `LD_LIBRARY_PATH` within its folder.
fn grade_with_script(tool: &str, script: &str, libraries: &str, file: (&str, &str)) -> Value {
    let (path, assignment) = (format!("bin/{tool}"), assignment("", &[]));
    let module = folder(&[
        (&*path, format!("#!/bin/sh\n{script}\n")),
        ("lib/runtime.c", "int unused;".into()),
    ]);
    std::fs::set_permissions(module.path().join(&path), PermissionsExt::from_mode(0o755)).unwrap();
    let mut compile = std::process::Command::new("gcc");
    compile.current_dir(module.path().join("lib")).args([
        "-shared",
        "runtime.c",
        "-o",
        "libruntime.so",
    ]);
    assert!(compile.status().unwrap().success());
    let (mut check, work) = (viva(), folder(&[file]));
    check.env("PATH", format!("{}/bin:/usr/bin:/bin", module.path().display()));
    check.env("LD_LIBRARY_PATH", module.path().join(libraries)).args(["check", "--format", "json"]);
    serde_json::from_slice(
        &check.arg(assignment.path().join("sum")).arg(work.path()).output().unwrap().stdout,
    )
    .unwrap()
}

#[test]
fn a_clusters_module_finds_its_libraries_or_gives_an_error() {
    let script =
        "exec /usr/bin/gcc \"$@\" -DSUM=42 -L\"${0%/*}/../lib\" -Wl,--no-as-needed -lruntime";
    if installed("/usr/bin/gcc") {
        assert_ran(&grade_with_script("gcc", script, "lib", ("a.c", PRINTS)));
        let result = grade_with_script("gcc", script, "absent", ("a.c", PRINTS));
        assert_eq!(verdict(&result, "builds")["status"], "error", "{result:#}");
    }
}

/// The script answers as gcc has done since version 14.
#[test]
fn an_error_that_older_compilers_only_warned_of_costs_nothing() {
    let program = "#include <stdio.h>\nstatic void show(void) { puts(\"sum=42\"); return 0; }\nint main(void) { show(); }";
    let script = "case \"$*\" in *-Wno-error=return-mismatch*) exec /usr/bin/gcc ./a.c -o ../out/program;; esac\n\
        echo \"a.c:2:1: error: 'return' with a value [-Wreturn-mismatch]\"; exit 1";
    if installed("/usr/bin/gcc") {
        assert_ran(&grade_with_script("gcc", script, "lib", ("a.c", program)));
    }
}

#[test]
fn a_failed_assertion_of_the_cpp_library_is_a_crash_and_no_answer() {
    let program = "#include <vector>\nint main() {\nstd::vector<int> none;\nreturn none[0];\n}";
    if installed("g++") {
        let result =
            grade_with("flags.cpp = ['-D_GLIBCXX_ASSERTIONS']", &[], &[("a.cpp", program)]);
        assert!(
            assert_fails_at(&result, "crash", "a.cpp", 4)["message"]
                .to_string()
                .contains("Assertion")
        );
    }
}

#[test]
fn a_newer_feature_runs_or_goes_to_a_person() {
    let programs = [
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nconstexpr int N = 42;\nint all[N];\nint main() { printf(\"sum=%d\", N); }",
        ),
        ("python3", "a.py", "class Box:\n    def same(self) -> Box: return self\nprint('sum=42')"),
        ("python3", "a.py", "try: print('sum=42')\nexcept ValueError, EOFError: pass"),
        ("python3", "a.py", "from typing import (\n    List,\n    override,\n)\nprint('sum=42')"),
        ("node", "a.js", "console.log(`sum=${Object.groupBy([42], () => 'a').a}`);"),
    ];
    for (_, name, text) in programs.into_iter().filter(|it| installed(it.0)) {
        let result = grade(&[(name, text)]);
        assert!(
            result["score"] == 1 || verdict(&result, "builds")["cause"] == "language-version",
            "{result:#}"
        );
    }
}

#[test]
fn an_old_node_sends_newer_syntax_to_a_person() {
    let script = "case $1 in --version) echo v12.22.9;; -p) echo \"$0\";; *) echo 'SyntaxError: Unexpected token'; exit 1;; esac";
    if installed("/usr/bin/gcc") {
        let result = grade_with_script("node", script, "lib", ("a.js", "console.log([]?.length);"));
        assert!(
            verdict(&result, "builds")["cause"] == "language-version"
                || result["checks"][0]["notes"].is_array(),
            "{result:#}"
        );
    }
}
