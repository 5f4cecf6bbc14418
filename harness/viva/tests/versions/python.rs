//! Python's host.

use viva_model::call::CallEnd;
use viva_model::dialogue::{End, Input, Limit, Reply};

use crate::subject::{CALLS, DIALOGUES, Subject, piping, results, seen};

crate::tests![
    dialogues_are_like_real_ones,
    calls_are_like_real_ones,
    a_bad_version_spoils_only_its_own_run,
    a_call_that_loops_spoils_only_its_own_sequence,
    what_the_host_cannot_serve_runs_in_a_real_process,
    random_numbers_and_effort_are_the_same_each_time,
];

const ADDER: &str = "import sys, time
import helper
total = 0
while True:
    try:
        number = int(input('Número? '))
    except ValueError:
        continue
    except:
        break
    if number == 0:
        break
    time.sleep(0.001)
    total += helper.twice(number)
print('sum', total, sys.argv[1:], end='')
";
const HELPER: &str = "seen = []\ndef twice(n):\n    seen.append(n)\n    return 2 * n + len(seen)\n";
const FILES: [(&str, &str); 2] = [("main.py", ADDER), ("helper.py", HELPER)];

fn dialogues_are_like_real_ones() {
    let edits = [
        ("2 * n", "3 * n"),
        ("total = 0", "total = = 0"),
        ("total +=", "total //= 0 *"),
        ("print('sum'", "sys.exit(3)\nprint('sum'"),
        ("print('sum'", "exit('no')\nprint('sum'"),
        ("input('Número? ')", "print('held back', end='') or sys.stdin.readline() or 0"),
        ("total = 0", "total = len(sys.stdin.read())"),
    ];
    let Some(subject) = Subject::new(DIALOGUES, &FILES, &edits) else { return };
    let ended =
        Input { replies: vec![Reply::Line("4".into()), Reply::EndOfInput], ..Input::default() };
    let inputs = [
        Input::typing(&["1", "x", "2", "0"]),
        Input::typing(&["1"]),
        ended,
        piping("5\n6", &["a b", ""]),
    ];
    assert!(subject.compare(|program| inputs.each_ref().map(|input| seen(program, input))));
}

const FUNCTIONS: &str = "\u{feff}import functools\r
NOTE = '''\r
def not_code():\r
'''\r
calls = []\r
def f(n):\r
    calls.append(n)\r
    print('é', len(calls))\r
    return [n, half(n)]\r
def half(n):\r
    return n // 2\r
def fill(items):\r
    items.append(1)\r
@functools.lru_cache\r
def cached(n):\r
    return n\r
class Stack:\r
    def top(self):\r
        return 7\r
SPARE = 9\r
print(f(int(input())))";

fn calls_are_like_real_ones() {
    let edits = [
        ("n // 2", "n // 0"),
        ("n // 2", "SPARE"),
        ("n // 2", "n //"),
        ("n // 2", "exit(4)"),
        ("items.append(1)", "return items.append(1)"),
        ("return [n, half(n)]", "half(n)"),
        ("return 7", "return 8"),
        ("calls = []", "calls = [0]"),
    ];
    let sequences =
        ["f(4); f(5)", "f(6)", "fill([])", "cached(1)", "s = Stack(); s.top()", "f()", "g()"];
    for text in [FUNCTIONS.to_owned(), FUNCTIONS.replace("def not_code", "words")] {
        let Some(subject) = Subject::new(CALLS, &[("work.py", &text)], &edits) else { return };
        assert!(subject.compare(|program| results(program, &sequences)));
    }
}

fn a_bad_version_spoils_only_its_own_run() {
    let edits = [
        "while True: pass",
        "while True:\n    try:\n        while True: total += 1\n    except: pass",
        "for _ in range(9): print('x' * 50000)",
        "def f(): f()\nf()",
        "hog = b'x' * (600 << 20); sum(range(10 ** 8))",
        "sum(range(10 ** 9))",
        "import os; os.kill(os.getpid(), 11)",
        "import os; os.write(4, b'z' + bytes(20))",
        "import os; os.write(4, b'e' * 21)",
        "sys.stdout.close(); sys.setrecursionlimit(30); sys.stdin = None",
    ]
    .map(|code| format!("total = 0\n{code}"));
    let edits = edits.each_ref().map(|code| ("total = 0", code.as_str()));
    let Some(subject) = Subject::new(DIALOGUES, &FILES, &edits) else { return };
    let ends: [fn(&End) -> bool; 10] = [
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Output),
        |end| matches!(end, End::Crashed(crash) if crash.summary.starts_with("RecursionError")),
        |end| *end == End::Limit(Limit::Memory),
        |end| *end == End::Limit(Limit::Cpu),
        |end| matches!(end, End::Crashed(crash) if crash.summary.contains("SIGSEGV")),
        |end| matches!(end, End::Crashed(_)),
        |end| *end == End::Limit(Limit::Output),
        |end| matches!(end, End::Crashed(_)),
    ];
    subject.assert_ends(&Input::typing(&["1", "0"]), &ends);
}

fn a_call_that_loops_spoils_only_its_own_sequence() {
    let text = "def f(n):\n    while n > 0:\n        n -= 2\n    return n\n";
    let Some(subject) = Subject::new(CALLS, &[("work.py", text)], &[(">", "!=")]) else { return };
    let mut versions = subject.versions();
    let right = results(&*versions.version(None).unwrap().unwrap(), &["f(3)", "f(4)"]);
    let before = subject.effort.microseconds();
    let looping = results(&*versions.version(Some(0)).unwrap().unwrap(), &["f(3)", "f(4)"]);
    assert_eq!(looping[0][0].end, CallEnd::Ended(End::Limit(Limit::Cpu)));
    assert_eq!(looping[1], right[1]);
    assert!(subject.effort.microseconds() - before < 10_000, "it was not stopped by its steps");
}

fn what_the_host_cannot_serve_runs_in_a_real_process() {
    let edits = [("* 2", "* 3"), ("* 2", "// 0")];
    let shell = "import os\nn = int(input())\nos.system('echo hi')\nprint(n * 2, input())\n";
    let files = "print(int(open('in.txt').read()) * 2)\n";
    let mut with_file = Input::default();
    with_file.setup.files.push(("in.txt".into(), b"21".into()));
    for (text, input) in [(shell, Input::typing(&["4", "end"])), (files, with_file)] {
        let Some(subject) = Subject::new(DIALOGUES, &[("main.py", text)], &edits) else { return };
        assert!(!subject.compare(|program| seen(program, &input)));
    }
}

fn random_numbers_and_effort_are_the_same_each_time() {
    let text =
        "import random\nfor _ in range(random.randrange(999)): pass\nprint(random.random())\n";
    let search = || {
        let subject = Subject::new(DIALOGUES, &[("main.py", text)], &[])?;
        let mut versions = subject.versions();
        let program = versions.version(None).unwrap().unwrap();
        let runs = [(); 2].map(|()| seen(&*program, &Input::default()));
        assert_ne!(runs[0], runs[1]);
        Some((runs, subject.effort.microseconds()))
    };
    assert_eq!(search(), search());
}
