//! Cases with generated inputs, and cases for programs that use chance.

use tempfile::TempDir;

use super::{assert_outcomes, from_the_manual, grade, outcome, rubric, with_case};
use crate::support::{check, folder, installed, verdict, viva};

const PAGE: &str = "generated-inputs.md";
const MEDIAN: &str = "print('Median:', sorted(map(int, input('Numbers: ').split()))[1])";
const WRONG_ON_TIES: &str = "a, b, c = map(int, input('? ').split())
print(a if b < a < c or c < a < b else b if a < b < c or c < b < a else c)";
const ONE_NUMBER: &str =
    "random.n = { from = 0, to = 30 }\nsteps = [{ type = '{n}' }, { reference = 'number' }]";

fn with_reference(case: &str, reference: &str) -> TempDir {
    let rubric = rubric(&format!("[[check.case]]\n{}", case.replace("[[check.case]]", "")));
    folder(&[("assignment.toml", rubric.as_str()), ("reference/solution.py", reference)])
}

fn median() -> TempDir {
    let rubric = from_the_manual(PAGE, "median");
    folder(&[("assignment.toml", rubric.as_str()), ("reference/median.py", MEDIAN)])
}

/// All that `viva check` prints for a program in Python, and its exit status.
fn printed(assignment: &TempDir, program: &str, options: &[&str]) -> (String, i32) {
    let work = folder(&[("work.py", program)]);
    let output =
        viva().arg("check").arg(assignment.path()).arg(work.path()).args(options).output().unwrap();
    (
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        output.status.code().unwrap(),
    )
}

#[test]
fn a_program_that_is_wrong_on_ties_gets_the_smallest_tie_and_can_replay_it() {
    if !installed("python3") {
        return;
    }
    let assignment = median();
    assert_eq!(grade(&assignment, &MEDIAN.replace("Median:", "In der Mitte:"))["score"], 6);
    let result = grade(&assignment, WRONG_ON_TIES);
    let failure = verdict(&result, "median");
    assert_eq!(failure["message"], "After I typed `0 0 1`, your program said `1`.");
    assert_eq!(failure["expected"], "0");
    let (replay, _) =
        printed(&assignment, WRONG_ON_TIES, &["--case", failure["case"].as_str().unwrap()]);
    assert!(replay.contains("«0 0 1»"), "{replay}");
    let (refusal, status) = printed(&assignment, WRONG_ON_TIES, &["--case", "median:1=0,0,500"]);
    assert!(status == 2 && refusal.contains("is not an input"), "{refusal}");
}

#[test]
fn a_kit_has_the_shown_inputs_with_their_answers_and_nothing_hidden() {
    if !installed("python3") {
        return;
    }
    let hidden = ONE_NUMBER.replace("from = 0, to = 30", "from = 7000, to = 7030");
    let rubric =
        rubric(&format!("[[check.case]]\n{ONE_NUMBER}\n[[check.case]]\nhidden = true\n{hidden}"));
    let assignment = folder(&[
        ("assignment.toml", rubric.as_str()),
        ("reference/a.py", "print(3 * int(input()))"),
    ]);
    let work = folder(&[("work.py", "n = int(input())\nprint(3 * n + (n > 20))")]);
    let kit = work.path().join("kit.zip");
    viva().arg("kit").arg(assignment.path()).arg("--out").arg(&kit).assert().success();
    let mut archive = zip::ZipArchive::new(std::fs::File::open(&kit).unwrap()).unwrap();
    let all: String = (0..archive.len())
        .map(|at| std::io::read_to_string(archive.by_index(at).unwrap()).unwrap())
        .collect();
    assert!(all.contains("\"90\"") && !all.contains("700") && !all.contains("input()"), "{all}");
    let result = check(kit.to_str().unwrap(), work.path().join("work.py"));
    assert_eq!(verdict(&result, "it")["expected"], "63", "{result:#}");
}

#[test]
fn a_list_is_typed_line_by_line_and_shrinks_together_with_its_length() {
    if !installed("python3") {
        return;
    }
    let right = "xs = [int(input('Item: ')) for _ in range(int(input('Count: ')))]\nprint(xs[int(input('Index: '))])";
    let assignment = with_reference(&from_the_manual(PAGE, "random.index"), right);
    assert_outcomes(&assignment, &[(right, "passed")]);
    let result =
        grade(&assignment, &right.replace("print(xs", "print(sorted(xs, key=lambda x: x % 41)"));
    let case = verdict(&result, "it")["case"].as_str().unwrap();
    assert!(case.ends_with("=0,2,[-1, 0]"), "{result:#}");
}

#[test]
fn menu_commands_find_a_bug_that_needs_a_sequence() {
    if !installed("python3") {
        return;
    }
    let right = "balance = 0
while True:
    choice = input('1 deposit, 2 withdraw, 3 balance? ')
    if choice == '3':
        print('Balance', balance)
        continue
    amount = int(input('Amount: '))
    if choice == '1': balance += amount
    elif amount <= balance: balance -= amount";
    let assignment = with_reference(&from_the_manual(PAGE, "with.amount"), right);
    assert_outcomes(&assignment, &[(&right.replace("Balance", "You have"), "passed")]);
    let (shown, _) = printed(&assignment, &right.replace("<=", "<"), &[]);
    assert!(shown.contains(r#"=[("0", 1), ("1", 1)]'"#), "{shown}");
}

#[test]
fn inputs_on_which_the_reference_crashes_or_varies_are_left_out() {
    if !installed("python3") {
        return;
    }
    let reference =
        "import random\nn = int(input())\nprint(random.random() if n == 7 else 600 // n)";
    assert_outcomes(
        &with_reference(ONE_NUMBER, reference),
        &[
            ("n = int(input())\nprint(600 // max(n, 1))", "passed"),
            ("n = int(input())\nprint(600 // max(n, 2))", "failed: wrong-number"),
        ],
    );
}

#[test]
fn verify_says_how_many_inputs_are_left_out() {
    if !installed("python3") {
        return;
    }
    let assignment = with_reference(ONE_NUMBER, "print(600 // (int(input()) % 10))");
    let output = viva().arg("verify").arg(assignment.path()).output().unwrap();
    let notes = String::from_utf8(output.stdout).unwrap();
    assert!(notes.contains("on which the reference fails, 4 in all"), "{notes}");
}

#[test]
fn a_program_that_hangs_only_on_the_first_inputs_keeps_its_other_points() {
    if !installed("python3") {
        return;
    }
    let assignment = with_reference(
        &format!("{ONE_NUMBER}\n[limits]\ncpu_seconds = 0.5"),
        "print(2 * int(input()))",
    );
    let result = grade(&assignment, "n = int(input())\nwhile n < 3: pass\nprint(2 * n)");
    assert_eq!(
        (outcome(&result, "it"), result["score"].as_f64()),
        ("failed: timeout".into(), Some(3.5))
    );
}

#[test]
fn kept_answers_are_used_until_the_reference_changes() {
    if !installed("python3") {
        return;
    }
    // Its answer differs in every run, so two equal expectations come from one run.
    let reference = "import random\nprint(random.randrange(10**12))";
    let assignment = with_reference("steps = [{ reference = 'number' }]", reference);
    let expected =
        || verdict(&grade(&assignment, "print(-1)"), "it")["expected"].as_str().unwrap().to_owned();
    assert_eq!(expected(), expected());
    std::fs::write(assignment.path().join("reference/solution.py"), "print(5)").unwrap();
    assert_eq!(expected(), "5");
}

#[test]
fn a_generator_program_supplies_the_inputs() {
    if !installed("python3") {
        return;
    }
    let page = std::fs::read_to_string(crate::support::checkout("docs").join(PAGE)).unwrap();
    let generator = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let case = "generator = 'generator.py'\nruns = 20\nsteps = [{ type = '{square}' }, { reference = 'number' }]";
    let assignment = with_reference(case, "print(round(int(input()) ** 0.5))");
    let path = assignment.path().join("generator.py");
    std::fs::write(&path, generator).unwrap();
    let halves = "print(int(input()) // 2)";
    assert_outcomes(
        &assignment,
        &[("print(int(input()) ** 0.5)", "passed"), (halves, "failed: wrong-number")],
    );
    for (generator, cause) in [
        ("for _ in range(90): print('x' * 100000)", "more than 8 MB"),
        ("for n in range(21): print({'square': n})", "more than 20 inputs"),
        ("import random\nprint({'square': random.random()})", "other inputs each time"),
        ("print(4)", "not a JSON object"),
    ] {
        std::fs::write(&path, generator).unwrap();
        let (error, status) = printed(&assignment, halves, &["--format", "json"]);
        assert!(
            status == 2 && error.contains("assignment.toml:7:") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_mistake_in_generating_names_its_line() {
    if !installed("python3") {
        return;
    }
    let steps = "steps = [{ type = '{n}' }, { reference = 'number' }]";
    let n = "random.n = { from = 1, to = 60 }";
    let echo = "print(input())";
    for (first, second, reference, line, cause) in [
        (n, "where = ['n > 1', 'n > 60']", echo, 8, "no input that meets"),
        (n, "where = 'n = 1'", echo, 8, "`==`"),
        (n, "where = 'm > 1'", echo, 8, "`m` is not in `random`"),
        (n, "runs = 1000000", echo, 8, "more than 10000 runs"),
        (n, "random.m = { from = 5, to = 4 }", echo, 8, "cannot have any value"),
        (
            n,
            "random.m = { list = [1, 2], length = 3, distinct = true }",
            echo,
            8,
            "cannot have any value",
        ),
        (n, "random.m = { list = [1], length = 1000000000 }", echo, 8, "more than 200000 values"),
        (n, "random.m = { pattern = '(a{1000}){1000}' }", echo, 8, "longer than"),
        (n, "random.m = { from = 1, to = 2, sorted = true }", echo, 8, "does not go with"),
        (n, "random.m = { from = 1, too = 2 }", echo, 8, "did you mean `to`?"),
        (
            "random.n = { from = 1, to = 'm' }",
            "random.m = { from = 'n', to = 9 }",
            echo,
            8,
            "each other",
        ),
        (n, "", "print(1 // (int(input()) < 9))", 7, "the reference fails on"),
        (n, "", "import random\ninput()\nprint(random.random())", 7, "a second time"),
    ] {
        let assignment = with_reference(&format!("{first}\n{second}\n{steps}"), reference);
        let (error, status) = printed(&assignment, echo, &["--format", "json"]);
        let place = format!("assignment.toml:{line}:");
        assert!(
            status == 2 && error.contains(&place) && error.contains(cause),
            "{second}\n{error}"
        );
    }
}

#[test]
fn a_quiz_of_random_sums_needs_no_judge() {
    if !installed("python3") {
        return;
    }
    let case = from_the_manual(PAGE, "take =").replace("[[check.case]]", "");
    let quiz = "from random import randint
a, b = randint(3, 50), randint(3, 50)
print('Correct!' if int(input(f'Question 1: what is {a} + {b}? ')) == a + b else 'Wrong.')";
    assert_outcomes(
        &with_case(&case),
        &[
            (quiz, "passed"),
            (&quiz.replace("Question 1: what is {a} + {b}", "Add {a} and {b}"), "passed"),
            (&quiz.replace("{a} + {b}", "{a} plus {b}"), "review: unclear-answer"),
            (&quiz.replace("== a + b", "== a * b"), "failed: wrong-text"),
            ("input('Ready? ')\nprint('Correct!')", "failed: no-answer"),
        ],
    );
}
