//! Measures viva alone: whole classes, programs that pause or never end, and a busy machine.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::measure::{checkout, result, side_by_side, viva};
use crate::peers::program;

fn check(assignment: &str, file: &str, source: &str) -> (f64, Value) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(file), source).unwrap();
    let mut check = viva(["check", assignment, file]);
    check.current_dir(&folder);
    let started = Instant::now();
    let result = result(check);
    (started.elapsed().as_secs_f64(), result)
}

/// Magic with a pause of one second before each question.
pub fn pauses() {
    for file in ["magic.c", "magic.py", "Magic.java"] {
        let source = fs::read_to_string(program(file)).unwrap();
        let (seconds, result) =
            check("magic", file, &source.replace("//pause ", "").replace("#pause ", ""));
        println!(
            "{file:11} {seconds:5.1} s, {} dialogues, score {}",
            result["dialogues"], result["score"]
        );
    }
}

/// Programs that loop forever, print without end or never read, either from the start or after the
/// first answer.
pub fn runaways() {
    let faults = [
        ("loops", "while True: pass", "while (true) {}"),
        ("floods", "while True: print(50)", "while (true) System.out.println(50);"),
        ("never reads", "while True: time.sleep(1)", "while (true) Thread.sleep(1000);"),
    ];
    for (assignment, (fault, python, java)) in
        ["guess", "magic"].into_iter().flat_map(|a| faults.map(|f| (a, f)))
    {
        for (when, asks) in [("at once", false), ("later", true)] {
            let (ask_python, ask_java) = match asks {
                true => (
                    "input('50? (yes or no) ')",
                    "System.out.print(\"50? (yes or no) \"); System.in.read();",
                ),
                false => ("", ""),
            };
            let in_python =
                check(assignment, "a.py", &format!("import time\n{ask_python}\n{python}\n"));
            let main = format!(
                "public static void main(String[] a) throws Exception {{ {ask_java} {java} }}"
            );
            let in_java = check(assignment, "A.java", &format!("class A {{ {main} }}"));
            println!(
                "{assignment:6} {fault:12} {when:8} Python {:4.1} s, Java {:4.1} s",
                in_python.0, in_java.0
            );
        }
    }
}

/// A class whose students cycle through `files`. The variable `name` is renamed in each copy, so
/// that no two submissions are identical.
fn class(size: usize, files: &[&str], name: &str) -> TempDir {
    let class = tempdir().unwrap();
    for (student, file) in files.iter().cycle().take(size).enumerate() {
        let source = fs::read_to_string(program(&file.replace(".cpp", ".c"))).unwrap();
        let folder = class.path().join(format!("sample-{student:04}"));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(file), source.replace(name, &format!("{name}{student}"))).unwrap();
    }
    class
}

fn grade(assignment: &str, class: &Path, out: &Path) -> Command {
    let mut grade = viva(["grade", assignment]);
    grade.arg(class).arg("--out").arg(out).stdout(Stdio::null()).stderr(Stdio::null());
    grade
}

/// The seconds that a command takes, and the peak memory of its own process in MB.
fn time_and_peak_memory(mut command: Command) -> (f64, u64) {
    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    let (status, done) = (format!("/proc/{}/status", child.id()), AtomicBool::new(false));
    let peak = || -> Option<u64> {
        let status = fs::read_to_string(&status).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    };
    std::thread::scope(|scope| {
        let sampler = scope.spawn(|| {
            let mut max_kb = 0;
            while !done.load(Relaxed) {
                max_kb = peak().unwrap_or(0).max(max_kb);
                std::thread::sleep(Duration::from_millis(20));
            }
            max_kb / 1024
        });
        let succeeded = child.wait().unwrap().success();
        let seconds = started.elapsed().as_secs_f64();
        done.store(true, Relaxed);
        assert!(succeeded, "{command:?} failed");
        (seconds, sampler.join().unwrap())
    })
}

fn results(out: &Path) -> Vec<Value> {
    let mut files: Vec<_> =
        fs::read_dir(out.join("results")).unwrap().flatten().map(|f| f.path()).collect();
    files.sort();
    files.iter().map(|file| serde_json::from_slice(&fs::read(file).unwrap()).unwrap()).collect()
}

fn dialogues(results: &[Value]) -> u64 {
    results.iter().filter_map(|result| result["dialogues"].as_u64()).sum()
}

/// 300 Magic submissions: 40% Java, 40% Python, 10% C and 10% C++.
pub fn mixed() {
    let pair = ["Magic.java", "magic.py"];
    let files = [&pair[..], &pair, &["magic.c"], &pair, &pair, &["magic.cpp"]].concat();
    let (class, out) = (class(300, &files, "sum"), tempdir().unwrap());
    let (first, peak) = time_and_peak_memory(grade("magic", class.path(), out.path()));
    let results = results(out.path());
    let full = results.iter().filter(|result| result["score"] == 10).count();
    println!(
        "first run {first:.1} s, {} dialogues, {full} full marks, viva's own peak {peak} MB",
        dialogues(&results)
    );
    let (again, _) = time_and_peak_memory(grade("magic", class.path(), out.path()));
    println!("unchanged {again:.2} s, {:.2}% of the first run", 100.0 * again / first);
}

/// The small class is graded five times before the large one and five times after it, because
/// within a minute a machine's speed can change by more than the difference being measured.
pub fn scaling() {
    let run = |size| {
        let (class, out) = (class(size, &["guess.c"], "answer"), tempdir().unwrap());
        time_and_peak_memory(grade("guess", class.path(), out.path()))
    };
    let five_small = || (0..5).map(|_| run(30).0).sum::<f64>();
    let (before, (large, peak), after) = (five_small(), run(300), five_small());
    let small = (before + after) / 10.0;
    println!("30 C guessers {small:.1} s, 300 of them {large:.1} s, viva's own peak {peak} MB");
    println!("ten times the class takes {:.1} times as long", large / small);
}

pub fn sandbox() {
    let (class, outs) = (checkout("fixtures/class/magic"), tempdir().unwrap());
    let mut runs = 0..;
    let measured = side_by_side(2, |sandboxed| {
        let mut grade =
            grade("magic", &class, &outs.path().join(format!("{}", runs.next().unwrap())));
        grade.args((sandboxed == 0).then_some("--no-sandbox"));
        grade
    });
    println!("sample class, no sandbox {}\nsample class, sandbox    {}", measured[0], measured[1]);
    println!(
        "the sandbox adds {:.1}%",
        100.0 * (measured[1].median() / measured[0].median() - 1.0)
    );
}

/// Grades both sample classes repeatedly with `--jobs 8`, while eight other processes keep the
/// machine busy.
pub fn steadiness() {
    const MIN_RUNS: usize = 20;
    const MIN_DIALOGUES: u64 = 100_000;
    let round = || -> Vec<Value> {
        let one = |assignment: &str| {
            let out = tempdir().unwrap();
            let class = checkout("fixtures/class").join(assignment);
            grade(assignment, &class, out.path()).args(["--jobs", "8"]).status().unwrap();
            results(out.path())
        };
        [one("magic"), one("guess")].concat()
    };
    let verdicts = |results: &[Value]| -> Vec<Value> {
        let checks = results.iter().flat_map(|result| result["checks"].as_array().unwrap());
        checks
            .flat_map(|check| {
                ["status", "score", "cause", "failed_secrets"].map(|key| check[key].clone())
            })
            .collect()
    };
    let on_idle_machine = verdicts(&round());
    // Each busy process ends by itself when this process ends.
    let busy_loop = format!("while kill -0 {} 2>/dev/null; do :; done", std::process::id());
    let mut busy: Vec<_> =
        (0..8).map(|_| Command::new("sh").args(["-c", &busy_loop]).spawn().unwrap()).collect();
    let (mut runs, mut dialogue_count, mut differing) = (0, 0, 0);
    while runs < MIN_RUNS || dialogue_count < MIN_DIALOGUES {
        runs += 1;
        let results = round();
        dialogue_count += dialogues(&results);
        if verdicts(&results) != on_idle_machine {
            differing += 1;
            eprintln!("run {runs} differs: {}", Value::from(results));
        }
    }
    for process in &mut busy {
        process.kill().unwrap();
        process.wait().unwrap();
    }
    println!(
        "{runs} runs, {dialogue_count} dialogues: {differing} runs differ from one on an idle machine"
    );
}
