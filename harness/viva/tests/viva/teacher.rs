//! A teacher's folder, in which tests run viva's commands.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, viva};

/// An assignment that runs no program, and so grades a class in no time.
pub const RUBRIC: &str = "format = 1\n[credits]\n\
                      [[check]]\nid = \"credits\"\npoints = 2\nrule = \"Name your team.\"\n";
/// Earns its 2 points.
pub const SIGNED: &str = "# Author: Sam Sample\nprint(1)\n";
pub const UNSIGNED: &str = "print(1)\n";

/// A teacher's folder, with `lab/` for that assignment and `class/` for the submissions.
pub struct TeacherFolder(pub TempDir);

impl TeacherFolder {
    pub fn with<T: AsRef<[u8]>>(class: &[(&str, T)]) -> TeacherFolder {
        let teacher = TeacherFolder(folder(&[("lab/assignment.toml", RUBRIC)]));
        for (name, contents) in class {
            teacher.write(&format!("class/{name}"), contents);
        }
        teacher
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// A command line whose words contain no spaces.
    pub fn viva(&self, line: &str) -> Command {
        let mut command = viva();
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    /// What a command printed, which must have succeeded.
    pub fn run(&self, line: &str) -> String {
        String::from_utf8(self.viva(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// What a command printed to standard error, which must have ended with status 2.
    pub fn refused(&self, line: &str) -> String {
        String::from_utf8(self.viva(line).assert().code(2).get_output().stderr.clone()).unwrap()
    }

    /// What a command printed to standard error, which must have succeeded.
    pub fn warnings(&self, line: &str) -> String {
        String::from_utf8(self.viva(line).assert().success().get_output().stderr.clone()).unwrap()
    }

    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert_contains(&text, old);
        self.write(relative, text.replace(old, new));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Copies a folder's contents.
    pub fn copy(&self, from: &str, to: &str) {
        let mut copy = Command::new("cp");
        copy.arg("-R").arg(self.path(from).join(".")).arg(self.path(to)).assert().success();
    }

    /// Changes an entry's findings in `out`, and gives them a valid checksum.
    pub fn edit_findings(&self, id: &str, edit: impl FnOnce(&mut Value)) {
        let path = format!("out/.viva/findings/{id}.jsonl");
        let mut value = serde_json::from_str(self.read(&path).lines().nth(1).unwrap()).unwrap();
        edit(&mut value);
        let findings = serde_json::from_value(value).unwrap();
        self.write(&path, viva_app::StoredFindings::new(id, &findings).unwrap().bytes());
    }

    pub fn assert_same_file(&self, one: &str, other: &str, name: &str) {
        assert_eq!(self.read(&format!("{one}/{name}")), self.read(&format!("{other}/{name}")));
    }

    /// `ID=SCORE` for each row of an output folder's `grades.csv`.
    pub fn scores(&self, out: &str) -> Vec<String> {
        let mut table = csv::Reader::from_path(self.path(out).join("grades.csv")).unwrap();
        assert_eq!(table.headers().unwrap().iter().take(2).collect::<Vec<_>>(), ["id", "score"]);
        table.records().map(Result::unwrap).map(|row| format!("{}={}", &row[0], &row[1])).collect()
    }

    pub fn edit_json(&self, relative: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(relative)).unwrap();
        edit(&mut value);
        self.write(relative, value.to_string());
    }

    /// Every file under a folder.
    pub fn files(&self, relative: &str) -> BTreeMap<PathBuf, String> {
        let root = self.path(relative);
        let found = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
        let read = |path: &Path| {
            (path.strip_prefix(&root).unwrap().to_owned(), fs::read_to_string(path).unwrap())
        };
        found.filter(|it| it.file_type().is_file()).map(|it| read(it.path())).collect()
    }

    /// The two folders hold the same files, byte for byte.
    pub fn assert_same(&self, one: &str, other: &str) {
        let (one, other) = (self.files(one), self.files(other));
        assert_eq!(one.keys().collect::<Vec<_>>(), other.keys().collect::<Vec<_>>());
        for (path, text) in one {
            assert_eq!(text, other[&path], "{}", path.display());
        }
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
