//! The marks in an output folder. Grading again cannot recreate them, so viva keeps a backup and
//! reports any mark that has disappeared.

use std::collections::HashSet;

use anyhow::Result;
use viva_course::TextFile;
use viva_course::marks::{self, FOLDER, Mark};
use viva_report::Destination;
use viva_report::figures::counted;

use super::marks_log::lines;
use super::{MarksLock, OutputFolder};
use crate::session::fixable;

/// All the marks that viva last saw.
const BACKUP: &str = ".viva/marks-backup.jsonl";
/// The marks that have ever disappeared from `marks/`.
const LOST: &str = ".viva/lost-marks.jsonl";

impl OutputFolder<'_> {
    /// Reads all marks, and brings the backup up to date.
    pub fn marks(&self) -> Result<Vec<Mark>> {
        let _lock = MarksLock::take(self.path())?;
        let all = marks::read_all(self.path()).map_err(|error| {
            let remedy = "restore that file from a copy, or delete the damaged line and run this \
                          again. viva then says how to get back any mark that it had seen there";
            if error.is::<std::io::Error>() { error } else { fixable(error, remedy) }
        })?;
        let present: HashSet<_> = all.iter().map(Mark::id).collect();
        let mut lost = marks::read(&self.join(BACKUP)).unwrap_or_default();
        let had_backup = !lost.is_empty();
        lost.retain(|mark| !present.contains(&mark.id()));
        if let Some(first) = lost.first() {
            self.append(LOST, &lost)?;
            let (out, file) = (self.path().display(), self.join(LOST));
            self.session.warn(format!(
                "{out}/{FOLDER} has lost {}, starting with `{}` of {}: {first}. To get back what \
                 was lost, run `viva review {out} --from {}`.",
                counted(lost.len(), "mark"),
                first.check,
                first.student,
                file.display()
            ));
        }
        if had_backup || !all.is_empty() {
            self.write(BACKUP, lines(&all).as_bytes())?;
        }
        Ok(all)
    }

    /// Adds marks to their markers' files, and returns all marks.
    pub fn add_marks(&self, marks: &[Mark]) -> Result<Vec<Mark>> {
        MarksLock::take(self.path())?.append(marks)?;
        self.marks()
    }

    fn append(&self, name: &str, marks: &[Mark]) -> Result<()> {
        let path = self.join(name);
        let old = if path.exists() { TextFile::read(&path)?.text } else { String::new() };
        self.write(name, format!("{}\n{}", old.trim_end(), lines(marks)).trim_start().as_bytes())
    }
}
