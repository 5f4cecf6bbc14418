//! What a kit and the binary hold, and how a kit grades.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use predicates::str::contains;
use serde_json::Value;
use walkdir::WalkDir;

use super::{printed, result, run};
use crate::support::{checkout, folder, installed, verdict};

/// Each thing that students may not have holds the word SECRET, or the number 7919.
const RUBRIC: &str = r#"
format = 1
# SECRET comment

[[check]]
id = "open"
points = 2
rule = "Double it."
[[check.case]]
each = { n = [2, 21] }
steps = [{ type = "{n}" }, { reference = "number" }]

[[check]]
id = "mixed"
points = 3
rule = "Double it again."
[[check.case]]
steps = [{ type = 5 }, { number = 10 }]
[[check.case]]
name = "SECRET name"
hidden = true
steps = [{ type = 7919 }]
snapshot = "big"

[[check]]
id = "closed"
points = 5
rule = "Double anything."
hidden = true
hints = { other = "SECRET hint" }
[[check.case]]
steps = [{ type = -7919 }, { reference = "number" }]
"#;
const DOUBLES: &str = "print(2 * int(input()))";

fn homework() -> tempfile::TempDir {
    folder(&[
        ("hw/assignment.toml", RUBRIC),
        ("hw/handout.md", "See ![it](pictures/plan.svg), but not [this](reference/double.py)."),
        ("hw/pictures/plan.svg", "<svg/>"),
        ("hw/starter/double.py", "print(0)"),
        ("hw/reference/double.py", &format!("{DOUBLES}  # SECRET")),
        ("hw/samples/right.py", "# SECRET"),
        ("hw/snapshots/big.snap", "# viva snapshot, format 1\n7919\n15838\n"),
        ("hw/old-solution.py", "# SECRET"),
        ("right.py", DOUBLES),
        ("wrong.py", "print(2 + int(input()))"),
        ("broken.py", "print("),
    ])
}

/// The text of each file of a zip, by its path.
fn unpacked(zip: &Path) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
    let indexes = 0..zip.len();
    let read = |index| {
        let (mut entry, mut text) = (zip.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.name().unwrap().to_string(), text)
    };
    indexes.map(read).collect()
}

/// Packs `hw` as `kit.zip`, searches that, and gives its files' paths within `hw/`.
fn packed(place: &Path) -> Vec<String> {
    run(place, "kit hw --out kit.zip").success();
    let files = unpacked(&place.join("kit.zip"));
    for (path, text) in &files {
        assert!(!text.contains("SECRET") && !text.contains("7919"), "{path}: {text}");
    }
    files.keys().map(|path| path.strip_prefix("hw/").unwrap().to_owned()).collect()
}

fn statuses(result: &Value) -> Vec<String> {
    let told = |check: &Value| format!("{} {}", check["status"].as_str().unwrap(), check["score"]);
    result["checks"].as_array().unwrap()[1..].iter().map(told).collect()
}

#[test]
fn a_kit_contains_nothing_hidden_and_its_hidden_points_are_pending() {
    if !installed("python3") {
        return;
    }
    let place = homework();
    let place = place.path();
    let files = packed(place).join(" ");
    let wanted = "assignment.toml handout.md pictures/plan.svg starter/double.py";
    assert_eq!(files, format!(".devcontainer/devcontainer.json {wanted}"));
    let container = &unpacked(&place.join("kit.zip"))["hw/.devcontainer/devcontainer.json"];
    assert!(serde_json::from_str::<Value>(container).unwrap()["image"].is_string());

    assert_eq!(result(place, "check hw right.py")["score"], 10);
    for (program, expected) in [
        ("right.py", ["passed 2", "review null", "review null"]),
        ("right.py --reveal", ["passed 2", "review null", "review null"]),
        ("wrong.py", ["failed 1", "failed 0", "review null"]),
        ("broken.py", ["blocked 0", "blocked 0", "review null"]),
    ] {
        assert_eq!(statuses(&result(place, &format!("check kit.zip {program}"))), expected);
    }
    let [whole, kit] = ["hw", "kit.zip"].map(|it| result(place, &format!("check {it} wrong.py")));
    assert_eq!(verdict(&whole, "open"), verdict(&kit, "open"));
    let told = "Hidden: 8 points (mixed, closed), checked after you hand in\nThis was only";
    let revealed = run(place, "check kit.zip right.py --reveal").success();
    revealed.stdout(contains(told)).stderr(contains("nothing to show"));
}

#[test]
fn starting_from_the_teachers_folder_copies_only_the_kit() {
    if !installed("python3") {
        return;
    }
    let place = homework();
    packed(place.path());
    for (from, work) in [("hw", "one"), ("kit.zip", "two")] {
        run(place.path(), &format!("start {from} {work}")).success();
        let work = place.path().join(work);
        assert_eq!(unpacked(&work.join(".viva/kit.zip")), unpacked(&place.path().join("kit.zip")));
        assert!(work.join("pictures/plan.svg").exists() && !work.join("reference").exists());
        fs::write(work.join("double.py"), DOUBLES).unwrap();
        run(&work, "check").success().stdout(contains("hw: 2 of 10 points so far"));
    }
}

#[test]
fn a_kit_is_refused_if_it_would_reveal_or_fail_the_reference() {
    if !installed("python3") {
        return;
    }
    for (file, text, said) in [
        ("hw/starter/double.py", format!("{DOUBLES}  # SECRET"), "a copy of all of reference/"),
        ("hw/reference/double.py", "input(); print(3)".to_owned(), "does not pass `mixed`"),
        ("kit.zip", "my thesis".to_owned(), "is not a kit"),
    ] {
        let place = homework();
        fs::write(place.path().join(file), &text).unwrap();
        run(place.path(), "kit hw --out kit.zip").code(2).stderr(contains(said));
        assert!(fs::read(place.path().join("kit.zip")).map_or(true, |it| it == text.as_bytes()));
    }
}

#[test]
fn a_judge_goes_into_the_kit_unless_one_of_its_checks_is_hidden() {
    if !installed("python3") {
        return;
    }
    let read = |name: &str| fs::read_to_string(checkout("examples/nim").join(name)).unwrap();
    for (more, expected) in
        [("", ["passed 4", "passed 6"]), ("hidden = true", ["review null", "review null"])]
    {
        let place = folder(&[
            ("hw/assignment.toml", read("assignment.toml") + more),
            ("hw/judge.py", read("judge.py")),
            ("nim.py", read("reference/nim.py")),
        ]);
        assert_eq!(packed(place.path()).contains(&"judge.py".to_owned()), more.is_empty());
        assert_eq!(statuses(&result(place.path(), "check kit.zip nim.py")), expected);
    }
}

#[test]
fn a_kit_runs_tests_as_the_teachers_folder_does() {
    if !installed("pytest") {
        return;
    }
    let rubric = "format = 1\ntests = { run = 'pytest tests --junitxml=r.xml', reports = ['r.xml'] }\n\
                  [[check]]\nid = 'works'\npoints = 1\nrule = ''\ntests = ['*']";
    let tests = "import pytest, twice\ndef test_two(): assert twice.twice(2) == 4\n\
                 @pytest.mark.skip\ndef test_later(): assert False";
    let place = folder(&[
        ("hw/assignment.toml", rubric),
        ("hw/tests/test_twice.py", tests),
        ("hw/reference/twice.py", "def twice(n): return 2 * n  # SECRET"),
        ("Twice-1.py", "def twice(n): return n + n"),
    ]);
    packed(place.path());
    assert_eq!(statuses(&result(place.path(), "check kit.zip Twice-1.py")), ["passed 1"]);
}

#[test]
fn a_kit_omits_a_file_with_a_hidden_test_and_everything_that_needs_it() {
    if !installed("pytest") {
        return;
    }
    let check = |id, more| {
        format!("[[check]]\nid = '{id}'\npoints = 1\nrule = ''\ntests = ['test_{id}']\n{more}\n")
    };
    let rubric =
        "format = 1\ntests = { run = 'pytest tests --junitxml=r.xml', reports = ['r.xml'] }\n";
    let checks = [check("small", ""), check("zero", ""), check("large", "hidden = true")].concat();
    let test = |name, n| format!("def test_{name}():\n    assert twice.twice({n}) == {n} * 2\n");
    let place = folder(&[
        ("hw/assignment.toml", format!("{rubric}{checks}")),
        ("hw/tests/test_a.py", format!("import twice\n{}", test("small", 2))),
        ("hw/tests/test_b.py", format!("import twice\n{}{}", test("zero", 0), test("large", 7919))),
        ("hw/reference/twice.py", "def twice(n): return 2 * n  # SECRET".into()),
        ("hw/starter/twice.py", "def twice(n): pass".into()),
        ("mine.py", "def twice(n): return n + n".into()),
    ]);
    assert!(packed(place.path()).contains(&"tests/test_a.py".to_owned()));
    let graded = statuses(&result(place.path(), "check kit.zip mine.py"));
    assert_eq!(graded, ["passed 1", "review null", "review null"]);

    // With no reference to run them on, nothing tells which file holds which test.
    fs::remove_dir_all(place.path().join("hw/reference")).unwrap();
    assert!(!packed(place.path()).iter().any(|path| path.starts_with("tests/")));
    assert_eq!(statuses(&result(place.path(), "check kit.zip mine.py")), ["review null"; 3]);
}

/// The text of each file under a folder of the checkout.
fn texts(folder: &str) -> Vec<String> {
    let entries = WalkDir::new(checkout(folder)).into_iter().map(Result::unwrap);
    entries.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect()
}

#[test]
fn neither_the_binary_nor_a_bundled_kit_contains_a_reference_solution() {
    let given = ["guess", "magic", "go-fish"].map(|name| texts(&format!("assignments/{name}")));
    let given = given.concat().concat();
    let models =
        ["reference/src", "reference/go-fish", "examples/nim/reference"].map(texts).concat();
    // Long lines, but for those that a starter or a supplied library has too.
    let lines = models.iter().flat_map(|text| text.lines()).map(str::trim);
    let lines: Vec<_> = lines.filter(|line| line.len() > 50 && !given.contains(line)).collect();
    assert!(lines.len() > 50);
    let search = |bytes: &[u8]| {
        let any = lines.iter().map(|line| regex::escape(line)).collect::<Vec<_>>().join("|");
        let found = regex::bytes::Regex::new(&any).unwrap().find(bytes);
        found.map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned())
    };
    assert!(search(models.concat().as_bytes()).is_some());
    assert_eq!(search(&fs::read(env!("CARGO_BIN_EXE_viva")).unwrap()), None);
    let place = tempfile::tempdir().unwrap();
    for name in ["guess", "magic", "go-fish"] {
        run(place.path(), &format!("kit {name} --out kit.zip")).success();
        let text: String = unpacked(&place.path().join("kit.zip")).into_values().collect();
        assert_eq!(search(text.as_bytes()), None);
    }
}

#[test]
fn nothing_that_a_student_runs_shows_the_big_o_key() {
    let rubric: toml::Table =
        fs::read_to_string(checkout("assignments/big-o/assignment.toml")).unwrap().parse().unwrap();
    let parts = rubric["written"]["part"].as_array().unwrap().iter();
    let secrets = parts.flat_map(|part| [&part["key"], &part["model"]]);
    let secrets: Vec<String> =
        secrets.map(|text| text.as_str().unwrap().chars().take(24).collect()).collect();
    let place = folder(&[("wrong.txt", "A) O(n^2)\nB) O(1)\nC) no idea"), ("empty.txt", "")]);
    run(place.path(), "kit big-o --out kit.zip").success();
    let mut seen: String = unpacked(&place.path().join("kit.zip")).into_values().collect();
    let formats = printed(&run(place.path(), "check --format ?"));
    let formats = formats.split("possible values: ").nth(1).unwrap().split(']').next().unwrap();
    for format in formats.split(", ") {
        for rest in ["wrong.txt", "wrong.txt --reveal", "empty.txt --reveal"] {
            seen += &printed(&run(place.path(), &format!("check big-o {rest} --format {format}")));
        }
    }
    assert!(seen.contains("it is not the tightest"));
    assert_eq!(secrets.iter().find(|secret| seen.contains(*secret)), None);
    let from_kit = result(place.path(), "check kit.zip wrong.txt");
    assert_eq!(verdict(&from_kit, "a-bound")["cause"], "withheld");
    run(place.path(), "start kit.zip mine").success();
    let by_name = result(&place.path().join("mine"), "check big-o ../wrong.txt");
    assert_eq!(verdict(&by_name, "a-bound")["cause"], "withheld");
}

#[test]
fn a_kit_cannot_write_outside_the_students_folder() {
    let place = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(place.path().join("kit.zip")).unwrap());
    for name in ["hw/assignment.toml", "hw/starter/../../outside.txt"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap();
    run(place.path(), "start kit.zip a/b/c").code(2).stderr(contains("leads outside"));
    assert!(!place.path().join("a").exists());
}
