//! Keeps the answers of the teacher's programs in the user's cache folder, so that the next check
//! need not run those programs again.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use viva_assignment::Assignment;
use viva_assignment::checker::teacher::KeptAnswers;

/// Its last part is the version of the format.
const FOLDER: &str = "viva/answers-1";
/// No older file can be used again, since the date is part of each name.
const MAX_AGE: Duration = Duration::from_hours(25);

pub struct AnswerCache {
    folder: Option<PathBuf>,
    /// All that the answers depend on, apart from the question.
    scope: String,
}

impl AnswerCache {
    pub fn of(assignment: &Assignment) -> AnswerCache {
        let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let root = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
        // A reference may work out an age or a weekday from today's date.
        let today = jiff::ZonedDateTime::now().date();
        let scope =
            format!("{} {} {today}", assignment.catalog.version, assignment.judging_digest());
        AnswerCache { folder: root.map(|root| root.join(FOLDER)), scope }
    }

    fn name(&self, question: &str) -> String {
        blake3::hash(format!("{}\n{question}", self.scope).as_bytes()).to_hex().to_string()
    }

    fn write(&self, question: &str, answer: &str) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        fs::create_dir_all(folder)?;
        // Only its owner can read a temporary file, and it appears whole or not at all.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(answer.as_bytes())?;
        file.persist(folder.join(self.name(question)))?;
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > MAX_AGE) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl KeptAnswers for AnswerCache {
    fn get(&self, question: &str) -> Option<String> {
        fs::read_to_string(self.folder.as_ref()?.join(self.name(question))).ok()
    }

    fn keep(&self, question: &str, answer: &str) {
        // Without a cache folder, viva is only slower.
        let _ = self.write(question, answer);
    }
}
