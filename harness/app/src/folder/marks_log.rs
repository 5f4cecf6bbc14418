//! Appends to the markers' files, and follows what others append. It has a lock of its own, so that
//! marking goes on while the class is being graded again.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use viva_course::TextFile;
use viva_course::class::safe_id;
use viva_course::marks::{self, FOLDER, Mark};

use super::{FORMAT, parse, to_json};

const LOCK: &str = ".viva/marks.lock";
const JOURNAL: &str = ".viva/marks-being-written.json";

/// While this exists, no other viva reads or writes the marks.
pub struct MarksLock {
    out: PathBuf,
    _lock: File,
}

/// The inode and the length of each marker's file, when it was last read.
#[derive(Default)]
pub struct Position(HashMap<PathBuf, (u64, u64)>);

impl Position {
    /// [`MarksLock::read_since`] can read nothing from here.
    pub fn unknown() -> Position {
        Position([(PathBuf::new(), (0, 0))].into())
    }
}

/// Where an append began and where it was to end. If viva is killed in between, it is taken back.
#[derive(Serialize, Deserialize)]
struct Journal {
    format: u32,
    marker: String,
    start: u64,
    end: u64,
}

impl MarksLock {
    pub fn take(out: &Path) -> Result<MarksLock> {
        let take = || -> io::Result<MarksLock> {
            let lock = File::options().create(true).append(true).open(out.join(LOCK))?;
            // Some clusters' file systems have no locks. Simultaneous marks then show as a conflict.
            let _ = lock.lock();
            let lock = MarksLock { out: out.to_owned(), _lock: lock };
            lock.finish_journal().map(|()| lock)
        };
        take().with_context(|| format!("cannot write in {}", out.display()))
    }

    /// The marks are on disk when this returns. Those of one marker are written all or not at all.
    pub fn append(&self, marks: &[Mark]) -> Result<()> {
        let mut by_marker = BTreeMap::<&str, Vec<Mark>>::new();
        marks.iter().for_each(|mark| by_marker.entry(&mark.by).or_default().push(mark.clone()));
        by_marker.iter().try_for_each(|(marker, marks)| {
            let written = self.append_text(marker, &lines(marks));
            let finished = self.finish_journal().map_err(Into::into);
            written
                .and(finished)
                .with_context(|| format!("cannot write {}", self.file(marker).display()))
        })
    }

    fn append_text(&self, marker: &str, text: &str) -> Result<()> {
        let (path, folder) = (self.file(marker), self.out.join(FOLDER));
        fs::create_dir_all(&folder)?;
        let open = || File::options().create(true).read(true).append(true).open(&path);
        let mut file = open()?;
        if !is_as_viva_writes(&file)? {
            let draft = self.out.join(".viva/marks-draft");
            fs::write(&draft, TextFile::read(&path)?.text.trim().to_owned() + "\n")?;
            File::open(&draft)?.sync_all()?;
            fs::rename(&draft, &path)?;
            file = open()?;
        }
        let start = file.metadata()?.len();
        let journal = Journal {
            format: FORMAT,
            marker: marker.to_owned(),
            start,
            end: start + text.len() as u64,
        };
        fs::write(self.out.join(JOURNAL), to_json(&journal))?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        if start == 0 {
            [&folder, &self.out].iter().try_for_each(|folder| File::open(folder)?.sync_all())?;
        }
        Ok(())
    }

    fn finish_journal(&self) -> io::Result<()> {
        let Ok(bytes) = fs::read(self.out.join(JOURNAL)) else { return Ok(()) };
        if let Ok(Journal { marker, start, end, .. }) = parse(&bytes)
            && let Ok(file) = File::options().write(true).open(self.file(&marker))
            && (start..end).contains(&file.metadata()?.len())
        {
            file.set_len(start)?;
        }
        fs::remove_file(self.out.join(JOURNAL))
    }

    fn file(&self, marker: &str) -> PathBuf {
        self.out.join(FOLDER).join(format!("{}.jsonl", safe_id(marker)))
    }

    pub fn position(&self) -> Position {
        let files = self.out.join(FOLDER).read_dir().into_iter().flatten().flatten();
        let marks = files.filter(|it| {
            marks::is_marks_file(&it.path()) && !it.file_name().as_encoded_bytes().starts_with(b".")
        });
        let sizes = marks.filter_map(|it| {
            it.path().metadata().ok().map(|file| (it.path(), (file.ino(), file.len())))
        });
        Position(sizes.collect())
    }

    /// The marks that were appended since `position`, which it moves. `None` if a file has changed
    /// in another way, so that all must be read again.
    pub fn read_since(&self, position: &mut Position) -> Option<Vec<Mark>> {
        let (now, mut new) = (self.position(), Vec::new());
        position.0.keys().all(|path| now.0.contains_key(path)).then_some(())?;
        for (path, &(inode, end)) in &now.0 {
            let (old_inode, start) = position.0.get(path).copied().unwrap_or((inode, 0));
            let mut bytes =
                vec![0; end.checked_sub(start).filter(|_| inode == old_inode)? as usize];
            if !bytes.is_empty() {
                File::open(path).ok()?.read_exact_at(&mut bytes, start).ok()?;
            }
            for line in str::from_utf8(&bytes).ok()?.lines() {
                new.push(marks::parse(line).ok()?);
            }
        }
        *position = now;
        new.sort_by_key(|mark| mark.when);
        Some(new)
    }
}

/// An editor may have saved the file in another encoding, or without its last line break.
fn is_as_viva_writes(file: &File) -> io::Result<bool> {
    let Some(last) = file.metadata()?.len().checked_sub(1) else { return Ok(true) };
    let mut ends = [0; 2];
    file.read_exact_at(&mut ends[..1], 0)?;
    file.read_exact_at(&mut ends[1..], last)?;
    Ok(ends == *b"{\n")
}

pub(super) fn lines(marks: &[Mark]) -> String {
    let line = |mark| serde_json::to_string(mark).expect("a mark is plain data") + "\n";
    marks.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_append_that_was_cut_at_any_byte_is_taken_back_whole() {
        let out = tempfile::tempdir().unwrap();
        fs::create_dir(out.path().join(".viva")).unwrap();
        let mark = |student: &str| Mark {
            format: 1,
            student: student.into(),
            by: "ta".into(),
            ..Mark::default()
        };
        let lock = MarksLock::take(out.path()).unwrap();
        lock.append(&[mark("sam")]).unwrap();
        let (file, more) = (lock.file("ta"), lines(&[mark("kim"), mark("lee")]));
        let before = fs::read_to_string(&file).unwrap();
        drop(lock);
        for cut in 0..=more.len() {
            let (start, end) = (before.len() as u64, (before.len() + more.len()) as u64);
            let journal = Journal { format: FORMAT, marker: "ta".into(), start, end };
            fs::write(out.path().join(JOURNAL), to_json(&journal)).unwrap();
            fs::write(&file, before.clone() + &more[..cut]).unwrap();
            let read = MarksLock::take(out.path()).unwrap().read_since(&mut Position::default());
            assert_eq!(read.unwrap().len(), if cut == more.len() { 3 } else { 1 });
        }
    }
}
