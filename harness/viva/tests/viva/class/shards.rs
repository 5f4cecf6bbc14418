//! Shards and their merge. `harness/viva/tests/slurm.sh` runs them on a real Slurm.

use super::{RUBRIC, SIGNED, TeacherFolder, UNSIGNED};

const MERGE: &str = "merge s3 s1 s2 --out merged";

fn three_shards() -> TeacherFolder {
    let teacher = TeacherFolder::with::<&str>(&[]);
    (0..7).for_each(|n| teacher.write(&format!("class/{n}.py"), [SIGNED, UNSIGNED][n % 2]));
    for k in 1..=3 {
        teacher.run(&format!("grade lab class --shard {k}/3 --out s{k}"));
    }
    teacher
}

#[test]
fn three_shards_merged_give_the_files_of_one_run() {
    let teacher = three_shards();
    assert_eq!(teacher.scores("s2"), ["1=0", "4=2"]);
    teacher.run(MERGE);
    teacher.run("grade lab class --out whole");
    teacher.assert_same("merged", "whole");
}

#[test]
fn the_course_file_of_any_shard_applies_to_the_merged_class() {
    let teacher = three_shards();
    teacher.write("course.toml", "format = 1\nroster = \"roster.csv\"\n");
    teacher.write("roster.csv", "id\n0\n1\n2\n3\n4\n5\n6\nabsent\n");
    teacher.run("grade lab class --shard 2/3 --out s2 --course course.toml");
    teacher.run(MERGE);
    assert_eq!(teacher.scores("merged")[6..], ["6=2", "absent="]);
}

#[test]
fn a_shard_may_be_empty() {
    let teacher = TeacherFolder::with(&[("ann.py", SIGNED)]);
    teacher.run("grade lab class --shard 1/2 --out s1");
    teacher.run("grade lab class --shard 2/2 --out s2");
    teacher.run("merge s1 s2 --out merged");
    assert_eq!(teacher.scores("merged"), ["ann=2"]);
}

#[test]
fn merge_names_what_is_missing_or_mixed_and_writes_nothing() {
    let teacher = three_shards();
    let refused = |line: &str, cause: &str| {
        let said = teacher.refused(line);
        assert!(said.contains(cause), "{said}");
    };
    refused("merge s1 s3 --out merged", "shard 2/3 is missing");
    refused("merge s1 s1 s2 s3 --out merged", "the same shard");
    refused("merge s1 s2 s3 --out s1", "a folder of its own");
    refused("merge class --out merged", "class holds no results");
    refused("grade lab class --shard 2/3 --out s1", "contains shard 1/3");
    teacher.edit_json("s2/viva.json", |manifest| manifest["finished"] = false.into());
    refused(MERGE, "shard 2/3 in s2 did not finish");
    teacher.write("class/late.py", SIGNED);
    teacher.run("grade lab class --shard 2/3 --out s2");
    refused(MERGE, "shard 2/3 in s2 have different lists of students");
    teacher.write("lab/assignment.toml", RUBRIC.replace("points = 2", "points = 3"));
    teacher.run("grade lab class --shard 2/3 --out s2");
    refused(MERGE, "shard 2/3 in s2 have different rubrics");
    assert!(!teacher.path("merged").exists());
}

#[test]
fn the_scripts_for_slurm_grade_the_class_whatever_its_path() {
    let teacher = TeacherFolder::with(&[("ann.py", SIGNED), ("bo.py", UNSIGNED)]);
    let class = "it's $HOME";
    std::fs::rename(teacher.path("class"), teacher.path(class)).unwrap();
    let mut submit = teacher.viva("grade lab --slurm=2 --sbatch --time=5 -j2 --out out");
    let said = predicates::str::contains("cannot run `sbatch`");
    submit.arg(class).env("PATH", "").assert().code(2).stderr(said);
    for (script, task) in [("grade.sh", "2"), ("grade.sh", "1"), ("merge.sh", "")] {
        let mut job = assert_cmd::Command::new("sh");
        job.envs(crate::support::NO_SEARCH);
        job.arg(teacher.path("out/slurm").join(script)).env("SLURM_ARRAY_TASK_ID", task);
        job.assert().success();
    }
    assert_eq!(teacher.scores("out"), ["ann=2", "bo=0"]);
}
