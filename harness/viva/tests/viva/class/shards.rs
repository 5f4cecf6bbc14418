//! Shards and their merge. `harness/viva/tests/slurm.sh` runs them on a real Slurm.

use super::{Desk, RUBRIC, SIGNED, UNSIGNED};

const MERGE: &str = "merge s3 s1 s2 --out merged";

fn three_shards() -> Desk {
    let desk = Desk::with::<&str>(&[]);
    (0..7).for_each(|n| desk.write(&format!("class/{n}.py"), [SIGNED, UNSIGNED][n % 2]));
    for k in 1..=3 {
        desk.run(&format!("grade lab class --shard {k}/3 --out s{k}"));
    }
    desk
}

#[test]
fn three_shards_merged_give_the_files_of_one_run() {
    let desk = three_shards();
    assert_eq!(desk.scores("s2"), ["1=0", "4=2"]);
    desk.run(MERGE);
    desk.run("grade lab class --out whole");
    desk.assert_same("merged", "whole");
}

#[test]
fn the_course_file_of_any_shard_applies_to_the_merged_class() {
    let desk = three_shards();
    desk.write("course.toml", "format = 1\nroster = \"roster.csv\"\n");
    desk.write("roster.csv", "id\n0\n1\n2\n3\n4\n5\n6\nabsent\n");
    desk.run("grade lab class --shard 2/3 --out s2 --course course.toml");
    desk.run(MERGE);
    assert_eq!(desk.scores("merged")[6..], ["6=2", "absent="]);
}

#[test]
fn a_shard_may_be_empty() {
    let desk = Desk::with(&[("ann.py", SIGNED)]);
    desk.run("grade lab class --shard 1/2 --out s1");
    desk.run("grade lab class --shard 2/2 --out s2");
    desk.run("merge s1 s2 --out merged");
    assert_eq!(desk.scores("merged"), ["ann=2"]);
}

#[test]
fn merge_names_what_is_missing_or_mixed_and_writes_nothing() {
    let desk = three_shards();
    let refused = |line: &str, cause: &str| {
        let said = desk.refused(line);
        assert!(said.contains(cause), "{said}");
    };
    refused("merge s1 s3 --out merged", "shard 2/3 is missing");
    refused("merge s1 s1 s2 s3 --out merged", "the same shard");
    refused("merge s1 s2 s3 --out s1", "a folder of its own");
    refused("merge class --out merged", "class holds no results");
    refused("grade lab class --shard 2/3 --out s1", "holds shard 1/3");
    desk.edit_json("s2/viva.json", |manifest| manifest["finished"] = false.into());
    refused(MERGE, "shard 2/3 in s2 did not finish");
    desk.write("class/late.py", SIGNED);
    desk.run("grade lab class --shard 2/3 --out s2");
    refused(MERGE, "shard 2/3 in s2 have different lists of students");
    desk.write("lab/assignment.toml", RUBRIC.replace("points = 2", "points = 3"));
    desk.run("grade lab class --shard 2/3 --out s2");
    refused(MERGE, "shard 2/3 in s2 have different rubrics");
    assert!(!desk.path("merged").exists());
}

#[test]
fn the_scripts_for_slurm_grade_the_class_whatever_its_path() {
    let desk = Desk::with(&[("ann.py", SIGNED), ("bo.py", UNSIGNED)]);
    let class = "it's $HOME";
    std::fs::rename(desk.path("class"), desk.path(class)).unwrap();
    let mut submit = desk.viva("grade lab --slurm=2 --sbatch --time=5 -j2 --out out");
    let said = predicates::str::contains("cannot run `sbatch`");
    submit.arg(class).env("PATH", "").assert().code(2).stderr(said);
    for (script, task) in [("grade.sh", "2"), ("grade.sh", "1"), ("merge.sh", "")] {
        let mut job = assert_cmd::Command::new("sh");
        job.arg(desk.path("out/slurm").join(script)).env("SLURM_ARRAY_TASK_ID", task);
        job.assert().success();
    }
    assert_eq!(desk.scores("out"), ["ann=2", "bo=0"]);
}
