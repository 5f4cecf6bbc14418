//! Everything that viva 0.1.0 wrote or accepted still works. `tests/data/format-1` has its files.

use serde_json::Value;

use super::{TeacherFolder, assert_contains};
use crate::support::{checkout, installed};

const SCORES: [&str; 3] = ["asample=5", "bsample=4", "csample=5"];

/// A copy of the data, whose output folders say that they were written in `written_in` within it.
fn old_files(written_in: &str) -> TeacherFolder {
    let teacher = TeacherFolder::with::<&str>(&[]);
    teacher.copy(checkout("harness/viva/tests/data/format-1").to_str().unwrap(), ".");
    let place = teacher.path(written_in);
    for out in ["graded", "graded-big-o", "shard1", "shard2"] {
        teacher.edit(&format!("{out}/viva.json"), "/tmp/course", place.to_str().unwrap());
    }
    teacher
}

/// Whether `new` has every field of `old`, at any depth.
fn has_fields(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(fields) => {
            fields.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_fields(new, old)))
        }
        Value::Array(items) => items.iter().enumerate().all(|(at, old)| has_fields(&new[at], old)),
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

#[test]
fn each_command_opens_an_old_folder_with_its_marks_weights_and_course_file() {
    for command in ["rescore", "review", "export"] {
        for written_in in [".", "moved-from-here"] {
            let teacher = old_files(written_in);
            for out in ["graded", "graded-big-o"] {
                let grades = teacher.read(&format!("{out}/grades.csv"));
                teacher.run(&format!("{command} {out}"));
                assert_contains(&teacher.run(&format!("rescore {out}")), "No grade changed.");
                // The columns `bugs` and `check_causes` have been added at the end.
                let new = teacher.read(&format!("{out}/grades.csv"));
                let kept = new.lines().map(|line| line.rsplitn(3, ',').last().unwrap());
                assert_eq!(Vec::from_iter(kept), Vec::from_iter(grades.lines()));
            }
            teacher.assert_same_file("graded/.viva/assignment", "convert", "assignment.toml");
        }
    }
}

#[test]
fn old_shards_merge() {
    let teacher = old_files(".");
    teacher.run("merge shard1 shard2 --out graded");
    assert_eq!(teacher.scores("graded"), SCORES);
}

#[test]
fn another_version_grades_again_and_keeps_grades_and_fields() {
    if !installed("python3") {
        return;
    }
    let teacher = old_files(".");
    let files =
        ["viva.json", "results/asample.json", "results/bsample.json", "results/csample.json"];
    let json =
        |name| serde_json::from_str::<Value>(&teacher.read(&format!("graded/{name}"))).unwrap();
    let old = files.map(json);
    assert_contains(&teacher.refused("grade double class --out graded"), "grades of `convert`");
    assert_contains(&teacher.warnings("rescore graded"), "Another version of viva graded 3");
    assert_contains(&teacher.run("grade convert class --out graded"), "3 submissions: 3 graded.");
    assert_eq!(teacher.scores("graded"), SCORES);
    for (name, old) in files.into_iter().zip(old) {
        assert!(has_fields(&json(name), &old), "{name}");
    }
    assert_contains(&teacher.run("grade big-o answers --out graded-big-o"), "1 graded.");
    assert_eq!(teacher.scores("graded-big-o"), ["ssample=12.5"]);
}

#[test]
fn an_old_kit_student_folder_and_assignment_open() {
    if !installed("python3") {
        return;
    }
    let teacher = old_files(".");
    teacher.run("start convert.zip new-folder");
    teacher.assert_same_file("new-folder", "started", "handout.md");
    let checked = teacher.viva("check --format json").current_dir(teacher.path("started")).unwrap();
    let result: Value = serde_json::from_slice(&checked.stdout).unwrap();
    assert_eq!([&result["checks"][1]["cause"], &result["checks"][2]["cause"]], ["withheld"; 2]);
    assert_contains(&teacher.run("check double double/reference"), "5 of 5");
}

#[test]
fn every_command_and_flag_still_exists() {
    let teacher = old_files(".");
    for line in teacher.read("commands.txt").lines() {
        let mut words = line.split(' ');
        let help = teacher.run(&format!("{} -h", words.next().unwrap()));
        let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let flags: Vec<_> = options.flat_map(|line| line.split([' ', ',']).take(3)).collect();
        words.for_each(|flag| assert!(flags.contains(&flag), "{flag} in: {line}"));
    }
}
