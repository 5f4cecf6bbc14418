//! Grades a class with ordinary pytest and JUnit tests.

use serde_json::Value;

use super::{from_the_manual, grade, outcome};
use crate::support::{folder, installed, viva};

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
