//! Nothing is lost, and nothing is done twice.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{RUBRIC, SIGNED, TeacherFolder, UNSIGNED, guesser};
use crate::support::installed;

const GRADE: &str = "grade lab class --out out";
/// One short dialogue a student, so that much of a run goes into writing its files.
const FOUND_IN_TWO: &str = r#"format = 1
[[check]]
id = "second"
points = 1
rule = "After 50 comes 75."
case = [{ steps = [{ type = "higher" }, { number = 75 }] }]
"#;

fn three() -> TeacherFolder {
    TeacherFolder::with(&[("ann.py", SIGNED), ("bo.py", UNSIGNED), ("cy.py", SIGNED)])
}

fn counts(teacher: &TeacherFolder) -> String {
    teacher.run(GRADE).lines().next().unwrap().to_owned()
}

fn start(teacher: &TeacherFolder, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viva"));
    command.envs(crate::support::NO_SEARCH);
    // What a killed viva leaves behind is removed with the teacher's folder.
    command.args(line.split(' ')).current_dir(teacher.path("")).env("TMPDIR", teacher.path(""));
    // A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn only_what_changed_is_graded_again() {
    let teacher = three();
    assert_eq!(counts(&teacher), "3 submissions: 3 graded.");
    assert_eq!(counts(&teacher), "3 submissions: 3 unchanged.");
    teacher.write("class/bo.py", SIGNED);
    assert_eq!(counts(&teacher), "3 submissions: 1 graded, 2 unchanged.");
    teacher.write("out/results/ann.json", "");
    teacher
        .edit_json("out/results/bo.json", |result| result["checks"][0]["status"] = "error".into());
    assert_eq!(counts(&teacher), "3 submissions: 2 graded, 1 unchanged.");
    teacher.edit_json("out/results/cy.json", |result| result["graded_with"] = "0.0.1".into());
    assert_eq!(counts(&teacher), "3 submissions: 1 graded, 2 unchanged.");
    teacher.edit_findings("cy", |it| it["programs"][0]["graded_with"] = "0.0.1+0".into());
    assert_eq!(counts(&teacher), "3 submissions: 1 graded, 2 unchanged.");
    teacher.write("lab/assignment.toml", RUBRIC.replace("points = 2", "points = 7"));
    assert_eq!(counts(&teacher), "3 submissions: 3 rescored.");
    assert_eq!(teacher.scores("out"), ["ann=7", "bo=7", "cy=7"]);
    teacher.write("lab/assignment.toml", RUBRIC.replace("[credits]", "[credits]\nmax_team = 2"));
    assert_eq!(counts(&teacher), "3 submissions: 3 graded.");
}

#[test]
fn the_files_of_a_removed_student_are_deleted() {
    let teacher = three();
    teacher.run(GRADE);
    fs::remove_file(teacher.path("class/bo.py")).unwrap();
    teacher.run(GRADE);
    teacher.run("grade lab class --out fresh");
    teacher.assert_same("out", "fresh");
}

#[test]
fn an_unreadable_submission_does_not_affect_the_others() {
    let teacher = three();
    std::os::unix::fs::symlink("nowhere", teacher.path("class/dee.py")).unwrap();
    let printed = predicates::str::contains("Left out, with no grade: dee\n");
    teacher.viva(GRADE).assert().code(2).stdout(printed);
    assert_eq!(teacher.scores("out"), ["ann=2", "bo=0", "cy=2", "dee="]);
}

#[test]
fn a_failed_write_stops_the_run_and_the_next_run_resumes() {
    let teacher = three();
    teacher.write("class/bo.py", UNSIGNED.repeat(2000));
    // As on a full disk, a write ends half way: here after 8 KiB at most.
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {GRADE}");
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", &script, env!("CARGO_BIN_EXE_viva")]).current_dir(teacher.path(""));
    limited.envs(crate::support::NO_SEARCH);
    limited.assert().code(2).stderr(predicates::str::contains("cannot write out/results/bo.json"));
    assert!(teacher.refused("rescore out").contains("interrupted"));
    assert!(counts(&teacher).contains("unchanged"));
    teacher.run("grade lab class --out fresh");
    teacher.assert_same("out", "fresh");
}

#[test]
fn a_second_run_waits_for_the_first() {
    let teacher = three();
    teacher.write("out/.viva/lock", "");
    let first = File::open(teacher.path("out/.viva/lock")).unwrap();
    first.lock().unwrap();
    let mut second = start(&teacher, GRADE);
    let said = BufReader::new(second.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.starts_with("Waiting for another viva"), "{said}");
    assert!(!teacher.path("out/viva.json").exists());
    first.unlock().unwrap();
    assert!(second.wait().unwrap().success());
    assert_eq!(teacher.scores("out").len(), 3);
}

/// Signals a run at a random moment until `times` have been cut short, and resumes each.
fn survives(signal: i32, times: usize, students: usize) {
    let teacher = TeacherFolder::with::<&str>(&[]);
    teacher.write("lab/assignment.toml", FOUND_IN_TWO);
    (0..students).for_each(|n| teacher.write(&format!("class/{n}.c"), guesser(90 + n % 2 * 10)));
    let began = Instant::now();
    teacher.run("grade lab class --out calm");
    let whole = began.elapsed();
    assert_eq!(teacher.scores("calm")[..2], ["0=0", "1=1"]);
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut cut_short = 0;
    for _ in 0..100 {
        let mut run = start(&teacher, GRADE);
        thread::sleep(whole * (random.next_u32() % 100) / 100);
        let signal = rustix::process::Signal::from_named_raw(signal).unwrap();
        rustix::process::kill_process(rustix::process::Pid::from_child(&run), signal).unwrap();
        let ended = run.wait().unwrap();
        cut_short += usize::from(!ended.success());
        println!("signal {:?}; then {}", ended.signal(), counts(&teacher));
        teacher.assert_same("out", "calm");
        if cut_short == times {
            return;
        }
        fs::remove_dir_all(teacher.path("out")).unwrap();
    }
    panic!("signal {signal} ended only {cut_short} of 100 runs");
}

#[test]
fn a_killed_run_resumes_to_the_same_files() {
    if installed("gcc") {
        survives(libc::SIGKILL, 2, 8);
    }
}

#[test]
#[ignore = "a measurement: cargo test twenty_kills -- --ignored --nocapture"]
fn twenty_kills_and_five_interrupts_resume_to_the_same_files() {
    survives(libc::SIGKILL, 20, 20);
    survives(libc::SIGINT, 5, 20);
}

#[test]
fn a_missing_compiler_leaves_new_work_out_and_keeps_old_results() {
    if !installed("gcc") {
        return;
    }
    let (teacher, line) =
        (TeacherFolder::with(&[("ann.c", guesser(100))]), "grade guess class --out out");
    teacher.run(line);
    teacher.write("class/bo.c", guesser(100));
    let said = predicates::str::is_match("no grade: bo\n.*`gcc` is not installed").unwrap();
    teacher.viva(line).env("PATH", "").assert().code(2).stdout(said);
    assert_eq!(teacher.scores("out"), ["ann=10", "bo="]);
}
