//! Grades a class with ordinary pytest and JUnit tests.

use serde_json::Value;

use super::{from_the_manual, grade, outcome, rubric};
use crate::support::{check, folder, installed, verdict, viva};

const PYTEST: &str = r#"
import pytest
from stats import mean

@pytest.mark.parametrize("numbers, expected", [([2, 4], 3), ([1, 2], 1.5), ([5], 5)])
def test_mean(numbers, expected):
    assert mean(numbers) == pytest.approx(expected)

class TestEmpty:
    def test_is_refused(self):
        with pytest.raises(ValueError):
            mean([])
"#;
const MEAN: &str = "def mean(xs):\n    if not xs: raise ValueError\n    return sum(xs) / len(xs)\n";

const JUNIT: &str = r#"
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;

class MathsTest {
    @Test void positive() { assertEquals(3, Maths.abs(3)); }
    @Test void negative() { assertEquals(3, Maths.abs(-3)); }
}
"#;
const ABS: &str = "public class Maths { static int abs(int n) { return n < 0 ? -n : n; } }";

/// Grades `class/` on `hw/`, and gives the score and outcome of each student named.
fn grade_class<const N: usize>(files: &[(&str, &str)], ids: [&str; N]) -> [String; N] {
    let root = folder(files);
    viva()
        .current_dir(root.path())
        .args(["grade", "hw", "class", "--out", "out"])
        .assert()
        .success();
    ids.map(|id| {
        let stored = std::fs::read(root.path().join(format!("out/results/{id}.json"))).unwrap();
        let result: Value = serde_json::from_slice(&stored).unwrap();
        format!("{} {}", result["score"], outcome(&result, "works"))
    })
}

#[test]
fn a_pytest_suite_grades_a_class() {
    if !installed("pytest") {
        return;
    }
    let files = [
        ("hw/assignment.toml", &*from_the_manual("authors.md", "pytest")),
        ("hw/tests/test_stats.py", PYTEST),
        ("hw/reference/stats.py", MEAN),
        ("class/right/homework/stats (1).py", MEAN),
        ("class/rounds.py", &MEAN.replace('/', "//")),
        ("class/broken.py", "def mean("),
        ("class/misnamed.py", &MEAN.replace("mean", "average")),
        ("class/skips.py", "import pytest\ndef mean(xs): pytest.skip()"),
    ];
    assert_eq!(
        grade_class(&files, ["right", "rounds", "broken", "misnamed", "skips"]),
        [
            "10 passed",
            "7.5 failed: test-failed",
            "0 blocked",
            "0 failed: tests-did-not-run",
            "0 failed: test-failed"
        ]
    );
}

#[test]
fn a_junit_suite_grades_a_class() {
    if !installed("javac") || !installed("/usr/share/java/junit-platform-console-standalone.jar") {
        return;
    }
    let section = from_the_manual("assignment-file.md", "javac");
    let check = "[[check]]\nid = 'works'\npoints = 2\nrule = 'Pass.'\ntests = ['MathsTest']";
    let files = [
        ("hw/assignment.toml", &*format!("format = 1\n{section}{check}")),
        ("hw/tests/MathsTest.java", JUNIT),
        ("hw/reference/Maths.java", ABS),
        ("class/right/Maths-1.java", ABS),
        ("class/packaged/src/hw/Maths.java", &format!("package hw;\n{ABS}")),
        ("class/half/Maths.java", &ABS.replace("-n", "n")),
        ("class/broken/Maths.java", &ABS.replace(';', "")),
    ];
    assert_eq!(
        grade_class(&files, ["right", "packaged", "half", "broken"]),
        ["2 passed", "2 passed", "1 failed: test-failed", "0 blocked"]
    );
}

#[test]
fn a_broken_command_is_never_the_students_fault() {
    for run in ["no-such-runner", "true"] {
        let rubric = from_the_manual("authors.md", "pytest").replace("pytest", run);
        let assignment = folder(&[("assignment.toml", &*rubric), ("reference/stats.py", MEAN)]);
        assert!(outcome(&grade(&assignment, MEAN), "works").starts_with("error"), "{run}");
    }
}

/// An assignment whose check `it` has all the tests of this command.
fn with_command(run: &str, rest: &str, files: &[(&str, &str)]) -> tempfile::TempDir {
    let rubric = rubric(&format!(
        "tests = ['*']\n[tests]\nrun = '''{run}'''\nreports = ['report.xml']\n{rest}"
    ));
    folder(&[files, &[("assignment.toml", &rubric)]].concat())
}

fn result_for(assignment: &tempfile::TempDir, files: &[(&str, &str)]) -> Value {
    check(assignment.path().to_str().unwrap(), folder(files).path())
}

#[test]
fn a_failed_test_shows_its_call_and_the_students_line_and_a_loop_costs_only_its_test() {
    if !installed("pytest") {
        return;
    }
    let files = [("tests/test_stats.py", PYTEST), ("reference/stats.py", MEAN)];
    let assignment = with_command("pytest tests --junitxml=report.xml", "cpu_seconds = 4", &files);
    let loops = "def mean(xs):\n    while len(xs) == 1: pass\n    return sum(xs) / len(xs)\n";
    let result = result_for(
        &assignment,
        &[("mine.py", loops), ("pytest.toml", "[pytest]\naddopts = ['--no']")],
    );
    assert_eq!(result["score"], 2, "{result:#}");
    let rows = &verdict(&result, "it")["exhibits"][0]["rows"];
    assert_eq!((&rows[0][3], &rows[1][3]), (&"mine.py:2".into(), &"mine.py:3".into()), "{rows:#}");
    assert_eq!(
        (&rows[1][1], &rows[1][2]),
        (&"ZeroDivisionError: division by zero".into(), &"mean([])".into())
    );
}

#[test]
fn junit_has_temporary_folders_and_a_loop_costs_only_its_test() {
    if !installed("javac") || !installed("/usr/share/java/junit-platform-console-standalone.jar") {
        return;
    }
    let section = from_the_manual("assignment-file.md", "javac").replace("= 20", "= 8");
    let tests = JUNIT
        .replace("positive()", "positive(@org.junit.jupiter.api.io.TempDir java.io.File folder)");
    let rubric = rubric(&format!("tests = ['*']\n{section}"));
    let assignment = folder(&[
        ("assignment.toml", &*rubric),
        ("tests/MathsTest.java", &tests),
        ("reference/Maths.java", ABS),
    ]);
    let result = result_for(
        &assignment,
        &[("Maths.java", &ABS.replace("return", "while (n < 0) {} return"))],
    );
    assert_eq!(result["score"], 2, "{result:#}");
}

#[test]
fn tests_of_one_name_count_separately_and_find_the_libraries() {
    let library = folder(&[(
        "course.py",
        "def row(ok): return '<testcase name=\"a\">%s</testcase>' % ('' if ok else '<failure/>')",
    )]);
    let script = "import course, calc\nprint('<s>', *(course.row(calc.f(n) == 2 * n) for n in range(4)), '</s>')";
    let rest = format!("[build]\nlibraries.python = [{:?}]", library.path());
    let files = [("tests/run.py", script), ("reference/calc.py", "def f(n): return 2 * n")];
    if installed("python3") {
        let assignment = with_command("python3 tests/run.py > report.xml", &rest, &files);
        assert_eq!(grade(&assignment, "def f(n): return min(n * n, 4)")["score"], 2);
    }
}

#[test]
fn a_test_command_can_build_a_program_and_run_it_under_a_sanitizer_or_valgrind() {
    let clean = "#include <stdlib.h>\nvoid *kept;\nint main(void) { kept = malloc(9); free(kept); kept = 0; }";
    let builds = [
        "gcc -fsanitize=address -no-pie a.c && ./a.out",
        "gcc a.c && valgrind -q --leak-check=full --error-exitcode=1 ./a.out",
    ];
    for build in builds.into_iter().filter(|_| installed("gcc") && installed("valgrind")) {
        let run = format!(
            "{build} || fault='<failure/>'; echo \"<testcase name='a'>$fault</testcase>\" > report.xml"
        );
        let assignment = with_command(&run, "", &[("reference/a.c", clean)]);
        let leaks = clean.replace(
            "kept = malloc(9); free(kept);",
            "for (int n = 0; n < 9; n++) kept = malloc(9);",
        );
        let outcomes =
            [clean, &leaks].map(|it| outcome(&result_for(&assignment, &[("a.c", it)]), "it"));
        assert_eq!(outcomes, ["passed", "failed: test-failed"], "{build}");
    }
}

#[test]
fn a_hidden_test_that_cannot_run_neither_fails_the_shown_ones_nor_shows_itself() {
    let rubric = rubric(
        "tests = ['test_shown']\n[[check]]\nid = 'more'\npoints = 1\nrule = 'More.'\nhidden = true\ntests = ['test_more']\n\
         [tests]\nrun = 'pytest tests --junitxml=report.xml'\nreports = ['report.xml']",
    );
    let (shown, hidden) = (
        "from calc import f\ndef test_one(): assert f(1) == 1\n",
        "import calc\ncalc.g(7731)\ndef test_two(): pass\n",
    );
    let reference = ("reference/calc.py", "f = g = abs");
    let apart = [
        ("assignment.toml", &*rubric),
        reference,
        ("tests/test_shown.py", shown),
        ("tests/test_more.py", hidden),
    ];
    let in_one = format!("{shown}{hidden}")
        .replace("test_one", "test_shown")
        .replace("test_two", "test_more");
    let together = [("assignment.toml", &*rubric), reference, ("tests/test_all.py", &in_one)];
    if installed("pytest") {
        let results = [folder(&apart), folder(&together)]
            .map(|it| grade(&it, "f = abs\ndef g(n): raise ValueError(n)"));
        assert_eq!(
            results.each_ref().map(|it| outcome(it, "it")),
            ["passed", "failed: tests-did-not-run"]
        );
        assert!(results.iter().all(|result| !result["checks"].to_string().contains("7731")));
    }
}
