//! Cases that call functions.

mod signatures;

use serde_json::Value;
use tempfile::TempDir;

use super::{assert_outcomes, from_the_manual, grade, outcome, rubric, with_case};
use crate::support::{check, folder, installed, verdict, viva};

const PAGE: &str = "functions.md";
const MEDIAN: &str = "def median(a, b, c): return sorted([a, b, c])[1]";

fn with_reference(case: &str, reference: &str) -> TempDir {
    let rubric = rubric(&format!("[[check.case]]\n{case}"));
    folder(&[("assignment.toml", rubric.as_str()), ("reference/solution.py", reference)])
}

/// All that `viva check` prints for a program in Python.
fn printed(assignment: &TempDir, program: &str, options: &[&str]) -> String {
    let work = folder(&[("work.py", program)]);
    let output =
        viva().arg("check").arg(assignment.path()).arg(work.path()).args(options).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn credit(result: &Value) -> (u64, u64) {
    let credit = &verdict(result, "it")["credit"];
    (credit["earned"].as_u64().unwrap(), credit["of"].as_u64().unwrap())
}

#[test]
fn a_failure_is_shrunk_and_can_be_replayed() {
    if !installed("python3") {
        return;
    }
    let assignment = with_reference(
        "random.xs = { list = { from = 0, to = 999 }, length = { from = 5, to = 9 } }\ncall = 'total({xs})'",
        "def total(xs): return sum(xs)",
    );
    let wrong = "def total(xs): return sum(x % 700 for x in xs) if len(xs) > 6 else sum(xs)";
    let result = grade(&assignment, wrong);
    let failure = verdict(&result, "it");
    let call = failure["message"].as_str().unwrap().split('`').nth(1).unwrap();
    assert_eq!(
        (call.matches("0,").count() + call.matches("0]").count(), &failure["expected"]),
        (7, &"700".into()),
        "{result:#}"
    );
    let replay = printed(&assignment, wrong, &["--case", failure["case"].as_str().unwrap()]);
    assert!(replay.contains(call) && replay.contains("returned 0"), "{replay}");
}

#[test]
fn a_crash_an_exit_or_an_endless_loop_costs_only_its_own_call() {
    if !installed("python3") {
        return;
    }
    let case = "each.n = { from = 1, to = 12 }\ncall = 'f({n})'\nreturns = '{n}'\n[limits]\ncpu_seconds = 0.5";
    let program = "import os, sys
def f(n):
    while n in (1, 2, 7): pass
    if n == 3: os.kill(os.getpid(), 11)
    if n == 4: sys.exit(0)
    return n // (n != 5)";
    let result = grade(&with_case(case), program);
    assert_eq!((outcome(&result, "it").as_str(), credit(&result)), ("failed: timeout", (6, 12)));
    let always =
        grade(&with_case(&case.replace("to = 12", "to = 999")), "def f(n):\n  while True: pass");
    assert!(credit(&always).0 == 0 && credit(&always).1 < 12, "{always:#}");
}

#[test]
fn each_call_has_the_whole_time_limit() {
    if !installed("python3") {
        return;
    }
    let assignment = with_case(
        "each.n = { from = 1, to = 4 }\ncall = 'f({n})'\nreturns = '{n}'\n[limits]\ncpu_seconds = 1",
    );
    let slow = "from time import process_time as now
def f(n):
    end = now() + 0.45
    while now() < end or n == 0: pass
    return n";
    assert_outcomes(&assignment, &[(slow, "passed")]);
    assert_eq!(credit(&grade(&assignment, &slow.replace("n == 0", "n == 1"))), (3, 4));
}

#[test]
fn top_level_code_runs_only_if_the_functions_need_it_and_leaves_no_state() {
    if !installed("python3") {
        return;
    }
    let assignment = with_case("each.n = { from = 1, to = 8 }\ncall = 'f({n})'\nreturns = '{n}'");
    let programs = [
        "def f(n, seen=[]):\n  seen.append(n)\n  return seen[0]",
        "total = 0\ndef f(n):\n  global total\n  total += n\n  return total\nprint(f(5))\nf(6)\nassert f(1) == 9",
        "big = [[] for _ in range(99999)]\ndef f(n):\n  big[0].append(n)\n  return big[0][0]",
        "def f(n): return n\nwhile True:\n  try: n = int(input())\n  except: continue\n  print(f(n))",
        "t = []\nfor i in range(9): t.append(i)\ndef f(n): return t[n]\ndef main(): t.clear()\nmain()",
        "def fill():\n  global t\n  t = range(9)\ndef setup(): fill()\nsetup()\ndef f(n): return t[n]",
        "def f(n): return n\nf = f(3)",
        "def f(n): return n\nfor n in range(9):\n  while n: pass",
    ];
    assert_outcomes(&assignment, &programs.map(|program| (program, "passed")));
}

#[test]
fn common_mistakes_get_their_own_causes() {
    if !installed("python3") {
        return;
    }
    let assignment = with_case("call = 'evens([1, 2])'\nreturns = [2]");
    assert_outcomes(
        &assignment,
        &[
            ("def evens(xs): return (2,)", "passed"),
            ("def evens(xs): print('returned s l1 i2'); print('done')", "failed: wrong-result"),
            ("def evens(xs): return filter(lambda x: x == 2, xs)", "failed: wrong-result"),
            ("def evens(xs): return xs.sort", "failed: wrong-result"),
            ("def evens(xs, n): return [2]", "failed: wrong-signature"),
            ("def evens(xs): return len(5)", "failed: crash"),
            ("def evens(xs): return [int(input())]", "failed: crash"),
            ("def even(xs): return [2]", "failed: missing-function"),
            ("class Bag: pass\ndef evens(xs): return Bag()", "review: cannot-call"),
        ],
    );
    let result = grade(&assignment, "print(2)");
    assert_eq!(
        verdict(&result, "it")["expected"],
        "the function evens(list of whole number) -> list of whole number"
    );
    let result =
        grade(&assignment, "import not_installed\ndef evens(xs): return not_installed.evens(xs)");
    assert_eq!(outcome(&result, "builds"), "review: missing-library");
}

#[test]
fn exceptions_are_judged_only_if_they_are_a_part_of_the_task() {
    if !installed("python3") {
        return;
    }
    let case = "random.n = { from = -3, to = 9 }\ncall = 'root({n})'";
    let reference = "import math\ndef root(n): return math.sqrt(n)";
    let lenient = "def root(n): return abs(n) ** 0.5";
    assert_outcomes(&with_reference(case, reference), &[(lenient, "passed")]);
    let raising = |what: &str| format!("def root(n):\n  if n < 0: raise {what}\n  return n ** 0.5");
    let case = format!("{case}\ncompare = ['exceptions']");
    let programs = [
        (lenient, "failed: no-exception"),
        (&raising("KeyError"), "passed"),
        (&raising("Misspelt"), "failed: crash"),
    ];
    assert_outcomes(&with_reference(&case, reference), &programs);
    let named = with_reference(&format!("{case}\nraises = 'ValueError'"), reference);
    assert_outcomes(
        &named,
        &[(&raising("KeyError"), "failed: wrong-exception"), (&raising("ValueError"), "passed")],
    );
}

#[test]
fn generated_commands_find_a_bug_in_a_class() {
    if !installed("python3") {
        return;
    }
    let stack = "class Stack:\n  def __init__(s): s.xs = []\n  def push(s, x): s.xs.append(x)\n  def pop(s): return s.xs.pop()";
    let example = from_the_manual(PAGE, "Stack()");
    let assignment = with_reference(example.split("[[check.case]]").nth(1).unwrap(), stack);
    assert_outcomes(&assignment, &[(stack, "passed")]);
    let report = printed(&assignment, &stack.replace("xs.pop()", "xs.pop(0)"), &[]);
    assert!(
        report.matches("s.push(").count() == 2
            && report.contains("s.push(0)")
            && report.contains("s.push(1)"),
        "{report}"
    );
}

#[test]
fn a_hidden_call_shares_nothing_with_a_shown_one() {
    if !installed("python3") {
        return;
    }
    let assignment = with_case(
        "hidden = true\ncall = 'f(7123)'\nreturns = 0\n[[check.case]]\ncall = 'f(1)'\nreturns = 0",
    );
    let program = "import builtins
def f(n):
    builtins.seen = getattr(builtins, 'seen', []) + [n]
    with open('notes', 'a') as notes: print(n, file=notes)
    return builtins.seen, open('notes').read()";
    let report = printed(&assignment, program, &[]);
    assert!(report.contains(r#"([1], "1\n")"#) && !report.contains("7123"), "{report}");
}

#[test]
fn a_kit_keeps_every_kind_of_answer_and_no_solution() {
    if !installed("python3") {
        return;
    }
    let solution =
        "def f(n): return [None, False, [], (1,), {2: {3}}, '{n}', 0.1 + 0.2, 2 ** 70][n]";
    let assignment = with_reference("each.n = { from = 0, to = 7 }\ncall = 'f({n})'", solution);
    let work = folder(&[("right.py", solution), ("wrong.py", "def f(n): return 'x'")]);
    let kit = work.path().join("kit.zip");
    viva().arg("kit").arg(assignment.path()).arg("--out").arg(&kit).assert().success();
    let archive = zip::ZipArchive::new(std::fs::File::open(&kit).unwrap()).unwrap();
    assert!(!format!("{:?}", archive.file_names().collect::<Vec<_>>()).contains("solution"));
    let result = |name| check(kit.to_str().unwrap(), work.path().join(name));
    assert_eq!(
        (outcome(&result("right.py"), "it").as_str(), credit(&result("wrong.py"))),
        ("passed", (0, 8))
    );
}

#[test]
fn calls_and_dialogues_can_be_in_one_assignment() {
    if !installed("gcc") {
        return;
    }
    let assignment = with_case(
        "call = 'twice(4)'\nreturns = 8\n[[check]]\nid = 'asks'\npoints = 1\nrule = 'Ask.'
        [[check.case]]\nsteps = [{ type = 21 }, { number = 42 }]",
    );
    let main =
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n + n); }";
    let score = |files: &[(&str, &str)]| {
        check(assignment.path().to_str().unwrap(), folder(files).path())["score"].clone()
    };
    assert_eq!(score(&[("main.c", main), ("other.c", "int twice(int n) { return 2 * n; }")]), 5);
    assert_eq!(score(&[("main.c", main)]), 1);
}

#[test]
fn a_teachers_mistake_is_named() {
    if !installed("python3") {
        return;
    }
    for (case, words) in [
        (
            "call = 'median(1, 2'",
            "assignment.toml:7: this call cannot be read: expected `,` or `)`",
        ),
        ("call = 'median(a, 2, 3)'", "assignment.toml:7: no earlier call sets `a`"),
        ("each.a = [1]\ncall = 'median({b})'", "assignment.toml:8: `{b}` is in neither"),
        (
            "call = 'f(1)'\nreturns = { literal = '[' }",
            "assignment.toml:8: this value cannot be read",
        ),
        (
            "call = 'f([1])'\narguments_after = [1, 2]",
            "assignment.toml:8: `arguments_after` must list",
        ),
        ("call = 'f(1)'\nstdin = 'a'", "assignment.toml:8: `stdin` does not go with `call`"),
        ("steps = [{ call = 'f(1)' }, { type = 1 }]", "assignment.toml:7: these steps mix"),
        ("steps = [{ call = 's = Stack()' }]", "assignment.toml:7: this case expects nothing"),
        ("call = 'show([1])'", "add compare = [\"printed\"]"),
        ("call = 'median(1, 2, None)'", "add compare = [\"exceptions\"]"),
        ("call = 'mean(1)'", "in the reference, `mean(1)` was not found"),
    ] {
        let assignment = with_reference(case, &format!("{MEDIAN}\ndef show(xs): print(xs)"));
        let report =
            printed(&assignment, MEDIAN, &[]).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(report.contains(words), "{case}\n{report}");
    }
}

#[test]
fn the_example_has_its_filed_verdicts_in_every_language() {
    if ["python3", "javac", "gcc", "g++", "node", "rustc"].into_iter().all(installed) {
        viva().args(["verify", "examples/functions", "--only", "samples"]).assert().success();
    }
}

#[test]
fn an_import_looks_among_the_installed_packages() {
    if !installed("python3") {
        return;
    }
    let program = "import sys
try: import not_installed
except ImportError: pass
def looked(): return callable(exit) and any(it.endswith('-packages') for it in sys.path)";
    assert_outcomes(&with_case("call = 'looked()'\nreturns = true"), &[(program, "passed")]);
}
