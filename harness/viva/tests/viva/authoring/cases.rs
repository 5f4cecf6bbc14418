//! Scripted cases, on programs that are right or wrong in ordinary ways.

use super::{assert_outcomes, from_the_manual, grade, outcome, rubric, with_case};
use crate::support::{checkout, folder, installed, verdict, viva};

const BANK: &str = r#"
balance = 0
while True:
    print("1) Deposit  2) Withdraw  3) Balance  4) Quit")
    choice = input("Choose (1-4): ")
    if choice == "1":
        balance += float(input("Amount: "))
    elif choice == "2":
        amount = float(input("Amount: "))
        if amount > balance:
            print("Sorry: INSUFFICIENT funds!")
        else:
            balance -= amount
    elif choice == "3":
        print(f"You have ${balance:,.2f}")
        input("Press Enter to continue...")
    elif choice == "4":
        break
input("Bye. Press Enter to exit")
"#;

#[test]
fn the_manuals_converter_is_the_example_and_is_short() {
    let example = std::fs::read_to_string(checkout("examples/converter/assignment.toml")).unwrap();
    assert_eq!(from_the_manual("authors.md", "celsius"), example);
    assert!(example.lines().count() <= 15);
}

#[test]
fn the_manuals_bank_example_deducts_points_once_for_each_mistake() {
    if !installed("python3") {
        return;
    }
    let bank = folder(&[("assignment.toml", from_the_manual("authors.md", "Bank account"))]);
    for (right, wrong, expected) in [
        ("", "", ["passed", "passed", "passed"]),
        ("balance += ", "balance = ", ["failed: wrong-number", "passed", "passed"]),
        ("amount > balance", "False", ["passed", "failed: wrong-text", "passed"]),
        ("break", "pass", ["passed", "passed", "failed: keeps-asking"]),
        ("input(\"Press Enter to continue...\")", "oops", ["failed: crash", "passed", "passed"]),
    ] {
        let result = grade(&bank, &BANK.replacen(right, wrong, 1));
        let outcomes = ["deposits", "overdraft", "quits"].map(|id| outcome(&result, id));
        assert_eq!(outcomes, expected, "{wrong}\n{result:#}");
    }
}

#[test]
fn only_a_real_answer_passes() {
    if !installed("python3") {
        return;
    }
    assert_outcomes(
        &with_case("steps = [{ type = 8 }, { number = 64 }]"),
        &[
            ("input(); print('\\033[1m64.0\\033[0m is 8 squared')", "passed"),
            ("input(); print(164)", "failed: wrong-number"),
            ("input(); print('It is 64'); print('It is 65')", "failed: wrong-number"),
            ("input(); print(64); print('or maybe 65')", "review: unclear-answer"),
            ("input(); print(64)\nfor _ in range(9999): print('ha' * 40)", "failed: output-limit"),
            ("input(); print(63); 1 / 0", "failed: wrong-number"),
            ("print(64)", "failed: ends-early"),
        ],
    );
    assert_outcomes(
        &with_case("steps = [{ type = 'hello 5' }, { text = 'hello', number = 5 }]"),
        &[("input()", "failed: no-answer"), ("print(input())", "passed")],
    );
}

#[test]
fn the_rows_of_a_table_count_as_competing_answers() {
    if !installed("python3") {
        return;
    }
    assert_outcomes(
        &with_case(
            "table = [{ n = 7, is = 'prime' }, { n = 8, is = 'not prime' }]
             steps = [{ type = '{n}', text = '{is}' }]",
        ),
        &[
            ("print('Prime!' if input() == '7' else 'Not prime.')", "passed"),
            ("input(); print('not prime')", "failed: wrong-text"),
            ("input(); print('prime'); print('not prime')", "failed: wrong-text"),
        ],
    );
}

#[test]
fn a_case_has_arguments_files_a_pipe_and_an_exit_status() {
    if !installed("python3") {
        return;
    }
    let right = "import sys\nname = sys.argv[1]\nprint('Done in 3 ms')
open('out.txt', 'w').write(open(name).read() + sys.stdin.read() + ' \\r\\n')\nsys.exit(3)";
    assert_outcomes(
        &with_case(
            r#"args = ["in.txt"]
               files = { "in.txt" = "a\n" }
               stdin = "b"
               steps = [{ pattern = '^Done in \d+ ms$', absent = "error" }]
               writes = { "out.txt" = "a\nb" }
               exit = 3"#,
        ),
        &[
            (right, "passed"),
            (&right.replace("exit(3)", "exit(0)"), "failed: wrong-exit"),
            (&right.replace("out.txt", "other.txt"), "failed: wrong-file"),
            (&right.replace("sys.stdin.read()", "'c'"), "failed: wrong-file"),
            (&right.replace("ms'", "ms\\nERROR!'"), "failed: unwanted-text"),
            (&right.replace("3 ms", "no time"), "failed: wrong-text"),
        ],
    );
}

#[test]
fn source_rules_are_checked_on_the_syntax_tree() {
    if !installed("python3") {
        return;
    }
    let shape = "source = { uses = ['nested-loops'], never_calls = ['sorted'] }";
    assert_outcomes(
        &folder(&[("assignment.toml", rubric(shape))]),
        &[
            ("# sorted(x)\nfor a in 'xy':\n  for b in 'z': print(a, b)", "passed"),
            ("for a in sorted('xy'):\n  for b in 'z': print(a, b)", "failed: forbidden-call"),
            ("for a in 'xy': print(a)", "failed: missing-construct"),
        ],
    );
}

#[test]
fn hidden_details_appear_in_no_output() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\nsteps = [{ type = 'xyzzy' }, { text = 'plugh' }]";
    let second = "[[check]]\nid = 'other'\npoints = 1\nrule = 'Also.'\nhidden = true";
    let text = format!(
        "{case}\nhidden = true\nhint = 'Try words.'\n{second}\nhints.wrong-text = 'Read again.'\n{case}"
    );
    let place =
        folder(&[("hw/assignment.toml", rubric(&text)), ("class/sam.py", "print(input())".into())]);
    let run = |args: &[&str]| {
        let output = viva().current_dir(place.path()).args(args).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let mut outputs =
        vec![run(&["check", "hw", "class/sam.py"]), run(&["grade", "hw", "class", "--out", "out"])];
    for name in ["results/sam.json", "report.html", "grades.csv"] {
        outputs.push(std::fs::read_to_string(place.path().join("out").join(name)).unwrap());
    }
    for output in &outputs {
        assert!(
            ["xyzzy", "plugh", "wrong-text"].iter().all(|secret| !output.contains(secret)),
            "{output}"
        );
    }
    let result = serde_json::from_str(&outputs[2]).unwrap();
    assert_eq!(verdict(&result, "it")["hint"], "Try words.");
    assert_eq!(verdict(&result, "other")["hint"], "Read again.");
    assert!(run(&["check", "hw", "class/sam.py", "--reveal"]).contains("xyzzy"));
}
