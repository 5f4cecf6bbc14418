//! `viva grade` and `viva merge`.

mod browser;
mod listing;
mod report;
mod resume;
mod shards;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, viva};

/// An assignment that runs no program, and so grades a class in no time.
const RUBRIC: &str = "format = 1\n[credits]\n\
                      [[check]]\nid = \"credits\"\npoints = 2\nrule = \"Name your team.\"\n";
/// Earns its 2 points.
const SIGNED: &str = "# Author: Sam Sample\nprint(1)\n";
const UNSIGNED: &str = "print(1)\n";

/// A teacher's folder, with `lab/` for that assignment and `class/` for the submissions.
struct Desk(TempDir);

impl Desk {
    fn with<T: AsRef<[u8]>>(class: &[(&str, T)]) -> Desk {
        let desk = Desk(folder(&[("lab/assignment.toml", RUBRIC)]));
        for (name, contents) in class {
            desk.write(&format!("class/{name}"), contents);
        }
        desk
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// A command line whose words hold no blanks.
    fn viva(&self, line: &str) -> Command {
        let mut command = viva();
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    /// What a command printed, which must have succeeded.
    fn run(&self, line: &str) -> String {
        String::from_utf8(self.viva(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// What a command complained of, which must have ended with status 2.
    fn refused(&self, line: &str) -> String {
        String::from_utf8(self.viva(line).assert().code(2).get_output().stderr.clone()).unwrap()
    }

    /// `ID=SCORE` for each row of an output folder's `grades.csv`.
    fn scores(&self, out: &str) -> Vec<String> {
        let mut table = csv::Reader::from_path(self.path(out).join("grades.csv")).unwrap();
        assert_eq!(table.headers().unwrap().iter().take(2).collect::<Vec<_>>(), ["id", "score"]);
        table.records().map(Result::unwrap).map(|row| format!("{}={}", &row[0], &row[1])).collect()
    }

    fn edit_json(&self, relative: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(relative)).unwrap();
        edit(&mut value);
        self.write(relative, value.to_string());
    }

    /// Every file under a folder.
    fn files(&self, relative: &str) -> BTreeMap<PathBuf, String> {
        let root = self.path(relative);
        let found = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
        let read = |path: &Path| {
            (path.strip_prefix(&root).unwrap().to_owned(), fs::read_to_string(path).unwrap())
        };
        found.filter(|it| it.file_type().is_file()).map(|it| read(it.path())).collect()
    }

    /// The two folders hold the same files, byte for byte.
    fn assert_same(&self, one: &str, other: &str) {
        let (one, other) = (self.files(one), self.files(other));
        assert_eq!(one.keys().collect::<Vec<_>>(), other.keys().collect::<Vec<_>>());
        for (path, text) in one {
            assert_eq!(text, other[&path], "{}", path.display());
        }
    }
}

/// A guesser in C that looks from 0 to `top`.
fn guesser(top: usize) -> String {
    include_str!("guess.c").replace("TOP", &top.to_string())
}
