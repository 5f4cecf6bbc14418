//! A term's folder: its lock, its record of the term file, and its backup.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use viva_course::class::is_output_folder;
use viva_course::term::Term;
use viva_report::Destination;
use viva_report::term::{GRADEBOOK, STUDENTS};
use viva_store::{Attempt, Store};
use walkdir::WalkDir;

use crate::Session;
use crate::folder::{
    FORMAT, MarksLock, keep_only, parse, paths, to_json, wait_for_lock, write_whole,
};

const RECORD: &str = ".viva/term.json";
const LOCK: &str = ".viva/term.lock";

/// No other viva grades the term until this is dropped.
pub struct TermFolder {
    path: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// The term file's absolute path, and its path from this folder.
    file: PathBuf,
    relative: PathBuf,
}

impl TermFolder {
    pub fn create(session: &Session, path: &Path, term_file: &Path) -> Result<TermFolder> {
        let shown = path.display();
        ensure!(
            !is_output_folder(path),
            "{shown} is the folder of one assignment: give --out another folder"
        );
        for name in [GRADEBOOK, STUDENTS] {
            ensure!(
                !path.join(name).exists() || path.join(RECORD).exists(),
                "{shown} holds a `{name}` that viva did not write: give --out another folder"
            );
        }
        let folder = TermFolder {
            path: path.to_owned(),
            _lock: wait_for_lock(session, path, LOCK)
                .with_context(|| format!("cannot write in {shown}"))?,
        };
        let file = paths::absolute(term_file)?;
        let record = Record {
            format: FORMAT,
            relative: paths::relative(&paths::absolute(path)?, &file),
            file,
        };
        folder.write(RECORD, &to_json(&record)).map(|()| folder)
    }

    /// An assignment's marks and hand-ins are kept under its name, so renaming it stops them counting.
    pub fn warn_about_unused_folders(&self, session: &Session, term: &Term) {
        for path in fs::read_dir(&self.path).into_iter().flatten().flatten().map(|it| it.path()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let has_marks = path.join(viva_course::marks::FOLDER).exists();
            let has_work =
                fs::read_dir(Attempt::folder(&self.path, &name)).is_ok_and(|all| all.count() > 1);
            if term.assignment(&name).is_none()
                && is_output_folder(&path)
                && (has_marks || has_work)
            {
                session.warn(format!(
                    "The term has no [assignment.{name}], so the marks and hand-ins of {} do not \
                     count. If you renamed it, give it that name again. Otherwise move the folder away.",
                    path.display()
                ));
            }
        }
    }

    /// The term file that this folder was last used with. `None` if it is not a term's folder.
    pub fn term_file(path: &Path) -> Result<Option<PathBuf>> {
        let Ok(bytes) = fs::read(path.join(RECORD)) else { return Ok(None) };
        let record: Record = parse(&bytes)
            .with_context(|| format!("cannot read {}", path.join(RECORD).display()))?;
        let nearby = path.join(&record.relative);
        Ok(Some(if nearby.exists() { paths::absolute(&nearby)? } else { record.file }))
    }
}

impl Destination for TermFolder {
    fn path(&self) -> &Path {
        &self.path
    }

    fn write(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        write_whole(&self.path.join(relative), &self.path.join(".viva/draft"), bytes)
    }

    fn keep_only(&self, relative: &str, names: Vec<String>) -> Result<()> {
        keep_only(&self.path.join(relative), names)
    }
}

/// Copies a term's folder to a new one, while a host may be using it. Returns the number of files.
///
/// The marks and the host's records are copied at one moment. The zips that those name are never
/// changed, and everything else can be computed again.
pub fn back_up(out: &Path, to: &Path) -> Result<usize> {
    let shown = to.display();
    ensure!(
        out.join(RECORD).exists(),
        "{} is not the folder of a term or of a host",
        out.display()
    );
    ensure!(!to.exists(), "{shown} exists: name a new folder for the backup");
    let parent = std::path::absolute(to)?.with_file_name("");
    ensure!(
        !paths::absolute(&parent)?.starts_with(paths::absolute(out)?),
        "put the backup outside {}",
        out.display()
    );
    let write = || -> Result<usize> {
        let draft = tempfile::Builder::new()
            .prefix(".viva-backup-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(&parent)?;
        let folders =
            fs::read_dir(out)?.flatten().map(|it| it.path()).filter(|it| is_output_folder(it));
        let locks: Vec<_> = folders.map(|it| MarksLock::take(&it)).collect::<Result<_>>()?;
        let is_mark = |path: &Path| {
            path.iter().nth(1).is_some_and(|it| it == viva_course::marks::FOLDER)
                && !path.starts_with(Attempt::FOLDER)
        };
        let mut count = copy(out, draft.path(), 3, &is_mark)?;
        Store::open(out)?.map(|store| store.copy_to(draft.path())).transpose()?;
        drop(locks);
        let is_temporary = |path: &Path| {
            let text = path.to_string_lossy();
            text.starts_with(Store::FILE)
                || text.contains(".viva/marks-")
                || text.starts_with(".viva/uploads")
        };
        count +=
            copy(out, draft.path(), usize::MAX, &|path| !is_mark(path) && !is_temporary(path))?;
        WalkDir::new(draft.path())
            .into_iter()
            .try_for_each(|it| anyhow::Ok(File::open(it?.path())?.sync_all()?))?;
        fs::rename(draft.keep(), to)?;
        Ok(count)
    };
    write().with_context(|| format!("cannot write the backup {shown}"))
}

fn copy(from: &Path, to: &Path, depth: usize, is_wanted: &dyn Fn(&Path) -> bool) -> Result<usize> {
    let mut count = 0;
    for found in WalkDir::new(from).max_depth(depth) {
        let copied = found.map_err(std::io::Error::from).and_then(|found| {
            let relative = found.path().strip_prefix(from).expect("it was found there");
            if found.file_type().is_dir() {
                fs::create_dir_all(to.join(relative))?;
            } else if found.file_type().is_file() && is_wanted(relative) {
                fs::copy(found.path(), to.join(relative))?;
                count += 1;
            }
            Ok(())
        });
        // The host may remove a file that it has computed while this runs.
        if copied.as_ref().is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            copied?;
        }
    }
    Ok(count)
}
