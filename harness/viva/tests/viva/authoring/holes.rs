//! `viva verify` finds wrong versions of the reference that get full marks, and what catches them.

use std::fs;

use tempfile::TempDir;

use super::{outcome, rubric};
use crate::support::{check, folder, installed, viva};

/// An assignment whose check `it` has one case.
struct Trial {
    folder: TempDir,
    file: &'static str,
    reference: &'static str,
    /// What `viva verify` printed.
    notes: String,
}

impl Trial {
    fn new(file: &'static str, reference: &'static str, case: &str) -> Trial {
        let folder = folder(&[
            ("assignment.toml", rubric(&format!("[[check.case]]\n{case}")).as_str()),
            ("handout.md", "Do it."),
            (&format!("reference/{file}"), reference),
        ]);
        Trial { notes: verify(&folder, &[]), folder, file, reference }
    }

    /// The lines of the note on the version that has this line, from that line on.
    fn note_on(&self, line: &str) -> Vec<&str> {
        let lines = self.notes.lines().skip_while(|it| it.trim().strip_prefix("+ ") != Some(line));
        let note: Vec<_> = lines.take_while(|it| it.starts_with("   ")).collect();
        assert!(!note.is_empty(), "no note on `{line}` in\n{}", self.notes);
        note
    }

    /// The TOML that this note proposes, as it is on the screen.
    fn proposal(&self, line: &str) -> String {
        let note = self.note_on(line);
        let instruction = note.iter().rposition(|it| it.ends_with(':')).unwrap();
        note[instruction + 1..].join("\n")
    }

    fn outcome_of(&self, program: &str) -> String {
        let work = folder(&[(self.file, program)]);
        outcome(&check(self.folder.path().to_str().unwrap(), work.path().join(self.file)), "it")
    }

    /// Asserts that the version passes until `change` has been made to `assignment.toml`.
    fn assert_closes(&self, old: &str, new: &str, change: impl Fn(String) -> String) {
        let version = self.reference.replace(old, new);
        assert_ne!(version, self.reference);
        assert_eq!(self.outcome_of(&version), "passed");
        let path = self.folder.path().join("assignment.toml");
        let before = fs::read_to_string(&path).unwrap();
        fs::write(&path, change(before.clone())).unwrap();
        assert!(self.outcome_of(&version).starts_with("failed"), "{}", self.notes);
        assert_eq!(self.outcome_of(self.reference), "passed", "{}", self.notes);
        fs::write(&path, before).unwrap();
    }

    /// Pastes the case that is proposed for a version, and asserts that it has `input`.
    fn assert_pasted_case_catches(&self, old: &str, new: &str, input: &str) {
        let case = self.proposal(new);
        assert!(case.contains(input), "{}", self.notes);
        self.assert_closes(old, new, |rubric| rubric + &case);
    }
}

/// The notes never change the exit status.
fn verify(assignment: &TempDir, flags: &[&str]) -> String {
    let mut command = viva();
    let verified = command.current_dir(assignment.path()).arg("verify").args(flags).assert();
    String::from_utf8(verified.success().get_output().stdout.clone()).unwrap()
}

const GRADES: &str = r#"print("Grades, version", 2)
print("-" * 20)
score = int(input("Score: "))
print("You typed", score)
grade = "F"
if score >= 60:
    grade = "P"
print("Grade:", grade)
"#;

#[test]
fn an_untested_boundary_is_found_and_other_wording_is_not() {
    if !installed("python3") {
        return;
    }
    let case = "table = [{ n = 95, is = 'P' }, { n = 40, is = 'F' }]\n\
                steps = [{ type = '{n}' }, { text = '{is}' }]";
    let trial = Trial::new("grades.py", GRADES, case);
    trial.assert_pasted_case_catches("if score >= 60:", "if score > 60:", "type = 60");
    trial.assert_pasted_case_catches("if score >= 60:", "if score >= 59:", "type = 59");
    assert!(!trial.notes.contains("- print("), "{}", trial.notes);
    assert!(trial.notes.contains("other versions gave no wrong answer"), "{}", trial.notes);
    assert_eq!(verify(&trial.folder, &["--jobs", "1"]), trial.notes);
    assert!(!verify(&trial.folder, &["--quick"]).contains("versions"));
}

#[test]
fn every_other_language_gets_a_case_that_can_be_pasted() {
    let c = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nputs(n > 5 ? \"big\" : \"small\");\n}";
    let java = "class A { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(n > 5 ? \"big\" : \"small\");\n} }";
    let node = "const n = Number(require('fs').readFileSync(0, 'utf8'));\nconsole.log(n > 5 ? 'big' : 'small');";
    let rust = "fn main() { let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\nprintln!(\"{}\", if n > 5 { \"big\" } else { \"small\" });\n}";
    let case = "table = [{ n = 9, is = 'big' }, { n = 2, is = 'small' }]\n\
                stdin = \"{n}\\n\"\nsteps = [{ text = '{is}' }]";
    let languages = [
        ("gcc", "a.c", c),
        ("g++", "a.cpp", c),
        ("javac", "A.java", java),
        ("node", "a.js", node),
        ("rustc", "a.rs", rust),
    ];
    for (_, file, reference) in languages.into_iter().filter(|(tool, ..)| installed(tool)) {
        let old = reference.lines().find(|line| line.contains("n > 5")).unwrap();
        let new = old.replace("n > 5", "n >= 5");
        Trial::new(file, reference, case).assert_pasted_case_catches(old, &new, r#""5\n""#);
    }
}

#[test]
fn a_lenient_step_is_named_with_its_replacement() {
    if !installed("python3") {
        return;
    }
    let names = "table = [{ a = 'ada king', b = 'Ada King' }, { a = 'al li', b = 'Al Li' }]";
    let numbers = "each.a = [3, 8, 20]";
    for (reference, rows, step, new, stricter) in [
        (
            "a = input()\nprint('Name:', a.title())",
            names,
            "{ text = '{b}' }",
            "print('Name:', a)",
            "exact = \"{b}\"",
        ),
        (
            "a = int(input())\nprint('Twice:', a * 2)\nprint('Square:', a * a)",
            numbers,
            "{ reference = 'number' }",
            "print('Twice:', a * 3)",
            "reference = \"numbers\"",
        ),
        (
            "a = int(input())\nprint('Third:', a / 3)",
            numbers,
            "{ reference = 'number', within = 1 }",
            "print('Third:', a // 3)",
            "{ reference = \"number\" }",
        ),
    ] {
        let case = format!("{rows}\nsteps = [{{ type = '{{a}}' }}, {step}]");
        let trial = Trial::new("a.py", reference, &case);
        assert!(trial.note_on(new).concat().contains("change step 2 of case 1 of the check `it`"));
        let proposal = trial.proposal(new);
        assert!(proposal.contains(stricter), "{}", trial.notes);
        let old = reference.lines().nth(1).unwrap();
        trial.assert_closes(old, new, |rubric| rubric.replace(step, &proposal));
    }
}

#[test]
fn endless_loops_are_caught_and_the_reference_gets_no_input_that_it_crashes_on() {
    if !installed("python3") {
        return;
    }
    // Only 0 tells `n >= 0` from `n > 0` here, and the reference divides by it.
    let reference = "n = int(input())\nshare = 120 // n\ni = 0\nwhile i < 3:\n    i += 1\nprint(share if n > 0 else 7)";
    let case = "each.n = [1, 2, 5]\nsteps = [{ type = '{n}' }, { reference = 'number' }]";
    let notes = Trial::new("a.py", reference, case).notes;
    assert!(notes.contains("the cases catch") && !notes.contains("type = 0"), "{notes}");
    assert!(!notes.contains("n >= 0") && !notes.contains("i += 1"), "{notes}");
}

#[test]
fn a_random_case_gets_an_input_from_another_seed() {
    if !installed("python3") {
        return;
    }
    let reference = "n = int(input())\nprint(n + 5 if n % 4 == 1 else n - 5)";
    let case = "random.n = { from = 1000, to = 1200 }\nwhere = 'n % 2 == 1'\nruns = 1\n\
                steps = [{ type = '{n}' }, { reference = 'number' }]";
    let trial = Trial::new("a.py", reference, case);
    // The one run takes only one of the two branches.
    let old = reference.lines().nth(1).unwrap();
    let versions = [
        old.replace("+ 5", "- 5"),
        old.replace("- 5", "+ 5"),
        old.replace("+ 5", "+ 6"),
        old.replace("- 5", "- 6"),
    ];
    let new = versions.iter().find(|it| trial.notes.contains(*it)).expect(&trial.notes);
    trial.assert_pasted_case_catches(old, new, "reference");
    let inputs = trial.notes.split("type = ").skip(1).map(|rest| rest[..4].parse::<u32>().unwrap());
    assert!(
        inputs.into_iter().all(|n| n % 2 == 1 && (1000..=1200).contains(&n)),
        "{}",
        trial.notes
    );
}

#[test]
fn a_reference_that_uses_chance_is_not_edited() {
    if installed("python3") {
        let reference = "import random\nprint('hello', random.random() + 1)";
        let notes = Trial::new("a.py", reference, "steps = [{ text = 'hello' }]").notes;
        assert!(notes.contains("does not always print the same"), "{notes}");
    }
}

#[test]
fn a_function_gets_a_call_that_can_be_pasted() {
    let python = "def count_big(xs, least):\n    return len([x for x in xs if x >= least])";
    let c = "int count_big(int xs[], int n, int least) { int count = 0;\nfor (int i = 0; i < n; i++)\nif (xs[i] >= least) count++;\nreturn count; }";
    let cases = [
        ("call = 'count_big([9, 2, 8], 5)'\nreturns = 2", "returns = "),
        ("each.xs = [[9, 2, 8], [1, 7]]\ncall = 'count_big({xs}, 5)'", "call = \"count_big(["),
    ];
    for ((tool, file, reference), (case, part)) in
        [("python3", "a.py", python), ("gcc", "a.c", c)].into_iter().zip(cases)
    {
        if installed(tool) {
            let old = reference.lines().find(|line| line.contains(">=")).unwrap().trim();
            Trial::new(file, reference, case).assert_pasted_case_catches(
                old,
                &old.replace(">=", ">"),
                part,
            );
        }
    }
}

#[test]
fn a_wide_tolerance_of_a_call_is_named() {
    if installed("python3") {
        let case = "each.n = [4, 7]\ncall = 'third({n})'\nwithin = 0.5";
        let trial = Trial::new("a.py", "def third(n):\n    return n / 3", case);
        let proposal = trial.proposal("return n // 3");
        trial.assert_closes("n / 3", "n // 3", |rubric| rubric.replace("within = 0.5", &proposal));
    }
}
