//! The output folder. Each file appears whole or not at all, and one viva works there at a time.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use viva_assignment::{Assignment, Catalog};
use viva_course::class::{Class, Cut, Entry};
use viva_model::result::{self, SubmissionResult};
use viva_model::submission;
use viva_report::Destination;
use walkdir::WalkDir;

const FORMAT: u32 = 1;
const MANIFEST: &str = "viva.json";
const RESULTS: &str = "results";
/// viva's own: the lock, the copy of the assignment, and files that are being written.
const PRIVATE: &str = ".viva";
const LOCK: &str = ".viva/lock";
const ASSIGNMENT: &str = ".viva/assignment";
const DRAFTS: &str = ".viva/drafts";

/// What was graded, so that later commands need only the output folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    /// Its full path, unless it is bundled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment_folder: Option<PathBuf>,
    /// The paths of its files, of which the output folder has a copy.
    pub assignment_files: Vec<String>,
    /// The full path of the course file, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<PathBuf>,
    /// False from the start of a run until each entry has been seen to.
    pub finished: bool,
    /// Present if the folder holds only a share of the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<Cut>,
    /// Sorted by id.
    pub entries: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl Manifest {
    pub fn new(assignment: &Assignment, class: &Class) -> Manifest {
        Manifest {
            format: FORMAT,
            assignment: assignment.name.clone(),
            assignment_folder: assignment.folder.as_ref().and_then(|path| path.canonicalize().ok()),
            assignment_files: assignment.files.iter().map(|file| file.path.clone()).collect(),
            course: None,
            finished: false,
            cut: None,
            entries: class.entries.clone(),
            notices: class.notices.clone(),
        }
    }
}

/// An output folder, locked for as long as this lives.
pub struct Output {
    folder: PathBuf,
    drafts: AtomicUsize,
    _lock: File,
}

impl Output {
    /// Whether viva has used this folder for output.
    pub fn is_at(folder: &Path) -> bool {
        viva_course::class::is_output_folder(folder)
    }

    /// Whether grading has begun in this folder.
    pub fn has_manifest(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    /// Makes the folder if need be, and waits for any other viva to leave it.
    pub fn create(folder: &Path) -> Result<Output> {
        let shown = folder.display();
        // viva replaces and removes files in these, so they must be its own.
        for name in [RESULTS, "report", "grades.csv", "report.html"] {
            ensure!(
                !folder.join(name).exists() || Output::is_at(folder),
                "{shown} holds a `{name}` that viva did not write: give --out another folder"
            );
        }
        let make = || -> std::io::Result<File> {
            fs::create_dir_all(folder.join(PRIVATE))?;
            let lock = File::options().create(true).append(true).open(folder.join(LOCK))?;
            // A disk without locks, as some clusters have, still has whole files.
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                eprintln!("Waiting for another viva to finish with {shown}");
                lock.lock()?;
            }
            fs::create_dir_all(folder.join(RESULTS))?;
            fs::create_dir_all(folder.join(DRAFTS))?;
            Ok(lock)
        };
        let lock = make().with_context(|| format!("cannot write in {shown}"))?;
        let output = Output { folder: folder.to_owned(), drafts: 0.into(), _lock: lock };
        output.keep_only(DRAFTS, [])?;
        Ok(output)
    }

    /// Opens a folder that `viva grade` wrote.
    pub fn open(folder: &Path) -> Result<Output> {
        ensure!(
            Output::has_manifest(folder),
            "{} has no {MANIFEST}: name the folder that `viva grade` had as --out",
            folder.display()
        );
        Output::create(folder)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn manifest(&self) -> Result<Manifest> {
        let path = self.folder.join(MANIFEST);
        let read = || -> Result<Manifest> {
            let manifest: Manifest = parse(&fs::read(&path)?, FORMAT)?;
            for Entry { id, .. } in &manifest.entries {
                ensure!(!id.contains('/'), "`{id}` cannot be an id");
            }
            Ok(manifest)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The manifest, if the folder has a current result for everyone in the class.
    pub fn whole(&self) -> Result<Manifest> {
        let (manifest, shown) = (self.manifest()?, self.folder.display());
        ensure!(manifest.finished, "grading into {shown} was interrupted: run that command again");
        if let Some(Cut { shard, .. }) = manifest.cut {
            bail!("{shown} holds only shard {shard}: join the shards with `viva merge` first");
        }
        Ok(manifest)
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_json(MANIFEST, manifest)
    }

    /// Starts a run: records what is to be graded, and drops the results of those who left.
    pub fn begin(&self, manifest: &Manifest, assignment: &Assignment) -> Result<()> {
        if Output::has_manifest(&self.folder) {
            self.must_be_free_for(manifest)?;
        }
        self.write_manifest(manifest)?;
        self.write_assignment(assignment)?;
        self.keep_only(RESULTS, manifest.entries.iter().map(|entry| format!("{}.json", entry.id)))
    }

    /// A slip in `--out` must not wipe out other work.
    fn must_be_free_for(&self, new: &Manifest) -> Result<()> {
        // A manifest that a power cut has emptied is written anew.
        let Ok(old) = self.manifest() else { return Ok(()) };
        let shard = |manifest: &Manifest| manifest.cut.as_ref().map(|cut| cut.shard);
        let held = match (shard(&old), shard(new)) {
            (Some(old), Some(new)) if old.of == new.of && old != new => format!("shard {old}"),
            (None, Some(_)) => "a whole class".to_owned(),
            _ => return Ok(()),
        };
        bail!("{} holds {held}: give each shard an --out of its own", self.folder.display())
    }

    fn write_assignment(&self, assignment: &Assignment) -> Result<()> {
        // Numbered, so that a path which was a file may come back as a folder.
        for (number, file) in assignment.files.iter().enumerate() {
            self.write(&format!("{ASSIGNMENT}/{number}"), &file.bytes)?;
        }
        self.keep_only(ASSIGNMENT, (0..assignment.files.len()).map(|number| number.to_string()))
    }

    /// The assignment as it was when the class was graded.
    pub fn assignment(&self, catalog: &'static Catalog) -> Result<Assignment> {
        let manifest = self.manifest()?;
        let mut files = Vec::new();
        for (number, path) in manifest.assignment_files.into_iter().enumerate() {
            let copy = self.folder.join(ASSIGNMENT).join(number.to_string());
            let bytes = fs::read(&copy).with_context(|| {
                format!("cannot read {}: run `viva grade` again", copy.display())
            })?;
            files.push(submission::File { path, bytes });
        }
        Assignment::from_files(&manifest.assignment, files, catalog)
    }

    /// `None` if the student has not been graded.
    pub fn result(&self, id: &str) -> Result<Option<SubmissionResult>> {
        let path = self.folder.join(RESULTS).join(format!("{id}.json"));
        let result = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Into::into).and_then(|bytes| parse(&bytes, result::FORMAT)),
        };
        result.map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write_result(&self, id: &str, result: &SubmissionResult) -> Result<()> {
        self.write_json(&format!("{RESULTS}/{id}.json"), result)
    }

    fn write_json(&self, relative: &str, value: &impl Serialize) -> Result<()> {
        self.write(relative, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
    }

    /// Writes a file of the folder by rename, unless it holds these bytes already.
    pub fn write(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(relative);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let number = self.drafts.fetch_add(1, Ordering::Relaxed);
        let draft = self.folder.join(DRAFTS).join(format!("{}-{number}", std::process::id()));
        let written = fs::create_dir_all(path.parent().unwrap_or(&self.folder))
            .and_then(|()| fs::write(&draft, bytes))
            .and_then(|()| fs::rename(&draft, &path));
        if written.is_err() {
            // On a full disk, the part that fitted takes up room.
            let _ = fs::remove_file(&draft);
        }
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes the files under one of viva's folders that are not named here.
    pub fn keep_only(&self, relative: &str, names: impl IntoIterator<Item = String>) -> Result<()> {
        let folder = self.folder.join(relative);
        if !folder.exists() {
            return Ok(());
        }
        let kept: HashSet<_> = names.into_iter().map(|name| folder.join(name)).collect();
        for found in WalkDir::new(&folder).min_depth(1).contents_first(true) {
            let found = found?;
            let path = found.path();
            if found.file_type().is_dir() {
                // This fails, as it should, unless the folder is empty by now.
                let _ = fs::remove_dir(path);
            } else if !kept.contains(path) {
                fs::remove_file(path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }
}

impl Destination for Output {
    fn path(&self) -> &Path {
        Output::path(self)
    }

    fn write(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        Output::write(self, relative, bytes)
    }

    fn keep_only(&self, relative: &str, names: Vec<String>) -> Result<()> {
        Output::keep_only(self, relative, names)
    }
}

/// Reads JSON whose `format` must be this one.
fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8], known: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let Versioned { format } = serde_json::from_slice(bytes)?;
    ensure!(format == known, "it has format {format}, and this viva reads {known}: upgrade viva");
    Ok(serde_json::from_slice(bytes)?)
}
