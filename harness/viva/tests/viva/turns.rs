//! viva detects that a program is waiting for input, however the program reads it. The fallback for
//! other kernels does too.

use serde_json::Value;

use crate::probing::{assignment, can_run, check_pretending, outcome};
use crate::support::{checkout, folder};

/// The program must print the prompts `first` and `second`, and viva answers `a` and `b`.
const STEPS: &str = "{ text = 'first' }, { type = 'a' }, { text = 'second' }, { type = 'b' },";

fn check(file: &str, program: &str, limits: &str, pretend: &str) -> Option<Value> {
    let (assignment, submission) = (assignment(limits, STEPS), folder(&[(file, program)]));
    can_run(file.as_ref())
        .then(|| check_pretending(pretend, assignment.path(), submission.path(), &["--cold"]))
}

fn passes(file: &str, program: &str, pretend: &str) {
    if let Some(result) = check(file, program, "", pretend) {
        assert_eq!(outcome(&result), "passed", "{program}\n{result:#}");
    }
}

/// A Python program that defines `ask`.
fn program_with_ask(definition: &str) -> String {
    format!(
        "import os, select, sys, termios, time, tty\n{definition}\n\
         if [ask('first? ').strip(), ask('second? ').strip()] == ['a', 'b']: print('REACHED')\n"
    )
}

const WAYS_TO_ASK: [&str; 8] = [
    "ask = input",
    "import readline\nask = input",
    // This one pauses, and then discards any input that was typed too early.
    "def ask(q): time.sleep(0.2); termios.tcflush(0, termios.TCIFLUSH); return input(q)",
    "def ask(q): print(q); tty.setcbreak(0); return sys.stdin.read(1)",
    "def ask(q): print(q); select.select([0], [], [], 10); return input()",
    "def ask(q): print(q); return os.popen('read line; echo $line').read()",
    "def ask(q): print(q); return open('/dev/tty').readline()",
    "def ask(q): print(q); return open('/dev/stdin').readline()",
];

#[test]
fn every_way_of_reading_is_detected() {
    WAYS_TO_ASK.iter().for_each(|way| passes("a.py", &program_with_ask(way), ""));
}

#[test]
fn the_fallback_detects_every_way_of_reading() {
    WAYS_TO_ASK.iter().for_each(|way| passes("a.py", &program_with_ask(way), "no-waiting-reads"));
}

#[test]
fn polling_for_a_key_counts_as_waiting() {
    let way = "def ask(q):\n print(q); tty.setcbreak(0)\n while not select.select([0], [], [], 0)[0]: time.sleep(0.01)\n return sys.stdin.read(1)";
    passes("a.py", &program_with_ask(way), "");
}

#[test]
fn viva_does_not_type_while_node_waits_for_a_timeout() {
    let program = "const keyboard = require('readline/promises').createInterface(process.stdin, process.stdout);
        const pause = () => new Promise(done => setTimeout(done, 200));
        const ask = async question => { await pause(); return keyboard.question(question); };
        (async () => {
            if (await ask('first? ') + await ask('second? ') === 'ab') console.log('REACHED');
            keyboard.close();
        })();";
    passes("a.js", program, "");
    passes("a.js", &format!("setInterval(() => {{}}, 30).unref();\n{program}"), "");
}

#[test]
fn the_terminal_is_80_by_24_with_echo() {
    let way = "assert tuple(os.get_terminal_size()) == (80, 24)\n\
        assert termios.tcgetattr(0)[3] & termios.ECHO\nask = input";
    passes("a.py", &program_with_ask(way), "");
}

#[test]
fn a_long_pause_or_a_countdown_is_allowed_but_endless_dots_time_out() {
    let pauses = [
        ("time.sleep(2.2)", "passed"),
        ("for n in range(8): print(n); time.sleep(0.1)", "passed"),
        ("for n in range(80): print(end='.', flush=True); time.sleep(0.1)", "timeout"),
    ];
    for (pause, expected) in pauses {
        let program = program_with_ask(&format!("{pause}\nask = input"));
        if let Some(result) = check("a.py", &program, "silence_seconds = 0.5", "") {
            assert_eq!(outcome(&result), expected, "{pause}");
        }
    }
}

#[test]
fn a_program_killed_from_outside_gets_an_error_instead_of_a_zero() {
    if let Some(result) = check("a.py", "import os\nos.kill(os.getpid(), 9)", "", "") {
        assert_eq!((outcome(&result), &result["score"]), ("error", &Value::Null));
    }
}

#[test]
fn the_fallback_gives_the_same_verdicts_and_says_that_it_ran() {
    let reference = checkout("reference/src/bin/guess.rs");
    let [kernel, quiet] = ["", "no-waiting-reads"]
        .map(|pretend| check_pretending(pretend, "guess".as_ref(), &reference, &[]));
    assert_eq!(quiet["conditions"]["turns"], "quiet");
    assert_eq!(quiet["checks"], kernel["checks"]);
}
