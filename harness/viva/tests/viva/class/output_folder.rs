//! An output folder can be moved, refuses another assignment, and reports damage.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{RUBRIC, SIGNED, TeacherFolder, UNSIGNED, assert_contains};

const GRADE: &str = "grade a/lab a/class --out a/out";
const RESCORE: &str = "rescore a/out";
const COURSE: &str =
    "time_zone = 'UTC'\ndeadline = 2012-02-06\ntimes.ann = 2012-02-07\ntimes.bo = 2012-02-05\n";
/// Ann is a day late, and Bo has a mark.
const SCORES: [&str; 2] = ["ann=1.5", "bo=1"];

fn course(points_per_day: f64) -> String {
    format!("{COURSE}late.points_per_day = {points_per_day}\n")
}

fn rubric(title: &str, max_team: usize) -> String {
    RUBRIC.replace("[credits]", &format!("title = '{title}'\n[credits]\nmax_team = {max_team}"))
}

/// A graded term in the folder `a`.
fn term() -> TeacherFolder {
    let teacher = TeacherFolder::with::<&str>(&[]);
    teacher.write("a/lab/assignment.toml", rubric("One", 2));
    teacher.write("a/class/ann.py", SIGNED);
    teacher.write("a/class/bo.py", UNSIGNED);
    teacher.write("a/course.toml", course(0.5));
    teacher.run(&format!("{GRADE} --course a/course.toml"));
    teacher.run("review a/out --student bo --set credits=1 --reason appeal --by kim");
    assert_eq!(teacher.scores("a/out"), SCORES);
    teacher
}

#[test]
fn a_copied_term_uses_its_own_course_file_and_weights() {
    let teacher = term();
    teacher.copy("a", "b");
    teacher.write("b/course.toml", course(1.0));
    teacher.edit("b/lab/assignment.toml", "points = 2", "points = 4");
    assert_contains(&teacher.warnings("rescore b/out"), "b/course.toml, and not ");
    assert_eq!(teacher.scores("b/out"), ["ann=3", "bo=2"]);
    teacher.rename("b", "c");
    teacher.run("grade c/lab c/class --out c/out");
    assert_eq!(teacher.warnings("rescore c/out"), "");
    assert_eq!(teacher.scores("c/out"), ["ann=3", "bo=2"]);
}

#[test]
fn a_folder_that_is_moved_alone_says_which_course_file_it_uses() {
    let teacher = term();
    // Its new neighbours `lab` and `course.toml` belong to another term.
    teacher.write("course.toml", course(2.0));
    teacher.rename("a/out", "elsewhere");
    assert_contains(&teacher.warnings("rescore elsewhere"), "a/course.toml, and not ");
    assert_eq!(teacher.scores("elsewhere"), SCORES);
    fs::remove_file(teacher.path("a/course.toml")).unwrap();
    assert_contains(&teacher.refused("rescore elsewhere"), "help: give its new path");
}

#[test]
fn another_assignment_is_refused_whatever_its_folder_is_called() {
    let teacher = term();
    teacher.write("two/assignment.toml", rubric("Two", 3));
    teacher.write("b/lab/assignment.toml", rubric("One", 3));
    teacher.run("grade two a/class --shard 1/1 --out shard");
    let before = teacher.files("a/out");
    for line in [
        "grade two a/class --out a/out",
        "grade b/lab a/class --out a/out",
        "grade big-o a/class --out a/out",
        "grade two a/class --out a/out --slurm 2",
        "merge shard --out a/out",
    ] {
        assert_contains(&teacher.refused(line), "contains the grades of `lab`");
        assert_eq!(teacher.files("a/out"), before, "{line}");
    }
    teacher.run("grade two a/class --out a/out --same-assignment");
    assert_eq!(teacher.scores("a/out"), SCORES);
}

#[test]
fn a_renamed_assignment_and_an_edited_copy_are_accepted() {
    let teacher = term();
    teacher.rename("a/lab", "a/renamed");
    teacher.run("grade a/renamed a/class --out a/out");
    teacher.copy("a/out/.viva/assignment", "edited");
    teacher.edit("edited/assignment.toml", "max_team = 2", "max_team = 4");
    assert_contains(&teacher.refused("rescore a/out --assignment edited"), "the programs must run");
    teacher.run("grade edited a/class --out a/out");
    teacher.run("grade a/out/.viva/assignment a/class --out a/out");
    assert_eq!(teacher.scores("a/out"), SCORES);
}

#[test]
fn new_weights_survive_deleting_their_folder_until_the_original_is_edited() {
    let teacher = term();
    teacher.copy("a/out/.viva/assignment", "heavy");
    teacher.edit("heavy/assignment.toml", "points = 2", "points = 4");
    teacher.run("rescore a/out --assignment heavy");
    fs::remove_dir_all(teacher.path("heavy")).unwrap();
    teacher.run("grade a/lab a/class --shard 1/1 --out shard");
    for line in [RESCORE, GRADE, "merge shard --out a/out"] {
        teacher.run(line);
        assert_eq!(teacher.scores("a/out"), ["ann=3.5", "bo=2"], "{line}");
    }
    teacher.edit("a/lab/assignment.toml", "points = 2", "points = 6");
    assert_contains(&teacher.warnings(GRADE), "The weights of `lab` replace those of");
    assert_eq!(teacher.scores("a/out"), ["ann=5.5", "bo=3"]);
}

#[test]
fn each_damaged_record_is_reported_and_changes_no_grade() {
    let teacher = term();
    let intact = teacher.files("a/out");
    // The record, whether `rescore` can repair it, and what it says.
    for (record, is_repaired, expected) in [
        ("viva.json", true, "viva.json was damaged or missing"),
        ("results/ann.json", true, "results/ann.json"),
        (".viva/shown.json", true, "shown.json"),
        (".viva/findings/ann.jsonl", false, "help: run `viva grade` again"),
        (".viva/assignment/assignment.toml", false, "help: run `viva grade` again"),
        (".viva/viva-backup.json", true, "No grade changed."),
        (".viva/marks-backup.jsonl", true, "No grade changed."),
        (".viva/similarity.json", true, "No grade changed."),
        ("report/similar.html", true, "No grade changed."),
    ] {
        let path = format!("a/out/{record}");
        let text = teacher.read(&path);
        for (damage, first) in [Some(""), Some(&text[..text.len() / 2]), None]
            .into_iter()
            .flat_map(|damage| [(damage, RESCORE), (damage, GRADE)])
        {
            match damage {
                Some(text) => teacher.write(&path, text),
                None => fs::remove_file(teacher.path(&path)).unwrap(),
            }
            if first == RESCORE {
                let output = teacher.viva(RESCORE).output().unwrap();
                assert_eq!(output.status.success(), is_repaired, "{record}");
                let printed = [output.stdout, output.stderr].concat();
                assert_contains(&String::from_utf8_lossy(&printed), expected);
            }
            if first == GRADE || !is_repaired {
                teacher.run(GRADE);
            }
            assert_eq!(teacher.files("a/out"), intact, "{record}, {first}");
        }
    }
}

#[test]
fn edited_records_are_reported() {
    let teacher = term();
    teacher.edit("a/out/results/ann.json", "\"passed\"", "\"failed\"");
    assert_contains(&teacher.warnings(RESCORE), "use `viva review --set`");
    teacher.edit("a/out/.viva/findings/ann.jsonl", "\"passed\"", "\"failed\"");
    assert_contains(&teacher.refused(RESCORE), "does not match its checksum");
    assert_contains(&teacher.warnings(GRADE), "viva graded `ann` again");
    assert_eq!(teacher.scores("a/out"), SCORES);
    teacher.edit("a/out/viva.json", "\"course\"", "\"bourse\"");
    assert_contains(&teacher.warnings(RESCORE), "Its course file is: none");
    teacher.edit("a/out/viva.json", "\"format\": 1", "\"format\": 2");
    assert_contains(&teacher.refused(GRADE), "help: upgrade viva");
}

#[test]
fn without_its_backup_a_damaged_manifest_stops_grading_until_it_is_deleted() {
    let teacher = term();
    teacher.write("a/out/viva.json", "{");
    fs::remove_file(teacher.path("a/out/.viva/viva-backup.json")).unwrap();
    assert_contains(&teacher.refused(GRADE), "help: delete a/out/viva.json");
    fs::remove_file(teacher.path("a/out/viva.json")).unwrap();
    let warnings = teacher.warnings(&format!("{GRADE} --course a/course.toml"));
    assert_contains(&warnings, "viva.json is missing");
    assert_eq!(teacher.scores("a/out"), SCORES);
}

#[test]
fn a_truncated_mark_can_be_restored() {
    let teacher = term();
    teacher.write("a/out/marks/kim.jsonl", &teacher.read("a/out/marks/kim.jsonl")[..50]);
    let refusal = teacher.refused(RESCORE);
    assert_contains(&refusal, "kim.jsonl, line 1");
    assert_contains(&refusal, "help: restore that file");
    teacher.write("a/out/marks/kim.jsonl", "");
    let remedy = "review a/out --from a/out/.viva/lost-marks.jsonl";
    assert_contains(&teacher.warnings(RESCORE), remedy);
    teacher.run(remedy);
    assert_eq!(teacher.scores("a/out"), SCORES);
}

#[test]
fn one_mark_rewrites_only_the_files_that_it_changes() {
    let teacher = term();
    // Every write makes a new file and renames it, except that a mark is appended to its file.
    let inodes = || {
        let inode = |path| teacher.path("a/out").join(path).metadata().unwrap().ino();
        teacher.files("a/out").into_keys().map(|it| (it.clone(), inode(it))).collect::<Vec<_>>()
    };
    // These links keep the old inodes in use, so that no new file can get one of their numbers.
    let before = inodes();
    for (path, inode) in &before {
        fs::hard_link(teacher.path("a/out").join(path), teacher.path(&inode.to_string())).unwrap();
    }
    teacher.run("review a/out --student bo --set credits=2 --reason appeal --by kim");
    let rewritten = inodes().into_iter().filter(|file| !before.contains(file));
    let rewritten: Vec<_> = rewritten.map(|(path, _)| path.display().to_string()).collect();
    let expected = ".viva/marks-backup.jsonl .viva/shown.json grades.csv \
                    report/students/bo.html report.html";
    assert_eq!(rewritten.join(" "), expected);
}

#[test]
fn an_export_that_is_out_of_date_is_noticed_until_it_is_renewed() {
    let teacher = term();
    teacher.write("book.csv", "id,score\nann,\nbo,\n");
    teacher.run("export a/out book.csv");
    assert_eq!(teacher.warnings(GRADE), "");
    for line in ["review a/out --student ann --set days-late=0 --reason appeal", RESCORE, GRADE] {
        assert_contains(&teacher.warnings(line), "The last export is out of date");
    }
    assert_contains(&teacher.warnings("export a/out"), "gradebook.csv was from an earlier export");
    teacher.run("export a/out book.csv");
    assert_eq!(teacher.read("a/out/upload/gradebook.csv"), "id,score\nann,2\nbo,1\n");
    assert_eq!(teacher.warnings(RESCORE), "");
}
