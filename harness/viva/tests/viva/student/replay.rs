//! One case again: `viva check --case` and `viva play`.

use predicates::prelude::*;
use predicates::str::contains;

use super::{printed, run};
use crate::support::{checkout, folder, installed};

#[test]
fn each_kind_of_failure_names_a_case_that_replays() {
    if !["python3", "gcc", "javac"].into_iter().all(installed) {
        return;
    }
    for (operands, said) in [
        ("examples/converter examples/converter/samples/whole-division.py", "«37»"),
        ("examples/nim examples/nim/samples/always-one.py", "In game "),
        (
            "guess fixtures/guess/bugs/ComparesWithEquals.java",
            "Is it 24? (yes, larger or smaller): «yes»",
        ),
        ("magic fixtures/class/magic/sample-03.c --case 77", "With the secret 77"),
    ] {
        let mut command = format!("check {operands}");
        if !operands.contains("--case") {
            let failure = printed(&run(&checkout(""), &command).code(1));
            let named = failure.lines().find_map(|line| line.strip_prefix("  Replay:   viva "));
            command = named.unwrap_or_else(|| panic!("{failure}")).to_owned();
        }
        let replay = run(&checkout(""), &command).success();
        replay.stdout(contains(said)).stdout(contains("more line").not());
    }
}

#[test]
fn a_student_plays_a_case_by_hand() {
    if !installed("gcc") {
        return;
    }
    let mut play = std::process::Command::new(env!("CARGO_BIN_EXE_viva"));
    play.args(["play", "guess", "--case", "75"])
        .arg(checkout("fixtures/guess/bugs/sticks-at-99.c"));
    let mut terminal = rexpect::session::spawn_command(play, Some(120_000)).unwrap();
    terminal.exp_string("With the secret 75, I would type").unwrap();
    for (question, answer) in [("Is it 50?", "l"), ("Is it 25?", "c")] {
        terminal.exp_string(question).unwrap();
        terminal.send_line(answer).unwrap();
    }
    assert!(terminal.exp_eof().unwrap().contains("the program ended"));
}

#[test]
fn play_gives_a_case_its_input_and_lets_no_output_act_on_the_terminal() {
    if !installed("python3") {
        return;
    }
    let rubric = "format = 1\n[[check]]\nid = 'it'\npoints = 1\nrule = ''\n\
                  case = [{ args = ['secret'], ends = true, hidden = true }, \
                  { args = ['in.txt'], files = { 'in.txt' = 'forty' }, ends = true }]";
    let program = "import sys\nprint('\\x1b]0;title\\x07got', open(sys.argv[1]).read())\n1 / 0";
    let place = folder(&[("hw/assignment.toml", rubric), ("a.py", program)]);
    let played = printed(&run(place.path(), "play hw a.py --case it:1").code(1));
    assert!(played.contains("got forty") && played.contains("ZeroDivisionError"), "{played}");
    assert!(!played.contains(['\x1b', '\x07']));
    run(place.path(), "check hw a.py --case it:2").code(2).stderr(contains("one of it:1\n"));
}
