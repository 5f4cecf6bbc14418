//! Times a memory check, against running the same cases under valgrind.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/linked-list");
const MEMORY: &str = "[[check]]\nid = 'memory'\npoints = 1\nrule = 'Mind it.'\nmemory = true\n";

pub fn checks() {
    for count in [8, 30, 100] {
        let folder = tempfile::tempdir().unwrap();
        let inputs: Vec<_> = (0..count).map(input).collect();
        let case = |input| format!("[[check.case]]\nstdin = '{input}'\nends = true\n");
        let cases: String = inputs.iter().map(case).collect();
        let rubric =
            format!("format = 1\n[[check]]\nid = 'runs'\npoints = 1\nrule = 'Run.'\n{cases}");
        let plain = check(folder.path(), &rubric, false);
        let whole = check(folder.path(), &(rubric.clone() + MEMORY), false) - plain;
        let sanitizer = check(folder.path(), &(rubric + MEMORY), true) - plain;
        let valgrind = under_valgrind(folder.path(), &inputs);
        println!(
            "{count:3} cases: valgrind {valgrind:.2} s; the whole check {whole:.2} s ({:.2}x), of which the sanitizer {sanitizer:.2} s ({:.2}x), where the goal is 0.33x",
            whole / valgrind,
            sanitizer / valgrind,
        );
    }
}

fn input(number: usize) -> String {
    let pushes: String = (0..number % 7).map(|value| format!("push {value} ")).collect();
    format!("{pushes}remove {} print push {number}", number % 5)
}

/// If viva finds no valgrind, it stops after the sanitizer has repeated every run.
fn check(folder: &Path, rubric: &str, without_valgrind: bool) -> f64 {
    fs::create_dir_all(folder.join("supplied")).unwrap();
    for file in ["supplied/main.c", "supplied/list.h"] {
        fs::copy(Path::new(EXAMPLE).join(file), folder.join(file)).unwrap();
    }
    fs::write(folder.join("assignment.toml"), rubric).unwrap();
    let (mut viva, tools) =
        (Command::new(env!("CARGO_BIN_EXE_viva")), tempfile::tempdir().unwrap());
    if without_valgrind {
        std::os::unix::fs::symlink("/usr/bin/gcc", tools.path().join("gcc")).unwrap();
        viva.env("PATH", tools.path());
    }
    viva.args(["check", "--jobs", "1"]).arg(folder).arg(Path::new(EXAMPLE).join("reference"));
    let started = Instant::now();
    let output = viva.output().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        if without_valgrind {
            printed.contains("`valgrind` is not")
        } else {
            output.status.success()
        },
        "{printed}"
    );
    seconds
}

/// The build is not timed.
fn under_valgrind(folder: &Path, inputs: &[String]) -> f64 {
    let mut gcc = Command::new("gcc");
    gcc.current_dir(EXAMPLE).args([
        "-g",
        "-Isupplied",
        "supplied/main.c",
        "reference/list.c",
        "-o",
    ]);
    assert!(gcc.arg(folder.join("program")).status().unwrap().success());
    let started = Instant::now();
    for input in inputs {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--leak-check=full"]).arg(folder.join("program"));
        let mut child = valgrind.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success());
    }
    started.elapsed().as_secs_f64()
}
