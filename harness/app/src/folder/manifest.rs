//! `viva.json`: the record of what was graded, so that later commands need only the output folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use viva_assignment::Assignment;
use viva_course::class::{ClassShard, Entry};
use viva_report::Destination;

use super::{CopyRecord, FORMAT, OutputFolder, Stamp, is_from_later_viva, paths};
use crate::Session;
use crate::session::fixable;

pub(super) const MANIFEST: &str = "viva.json";
const BACKUP: &str = ".viva/viva-backup.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    /// The absolute path of the folder that the weights come from. `None` for a bundled assignment
    /// or a kit, as long as it has its own weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment_folder: Option<PathBuf>,
    /// Present if `viva rescore` took the weights from another folder than the one that was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Original>,
    /// The paths of the files in the output folder's copy of the assignment.
    pub assignment_files: Vec<String>,
    /// `None` in a folder that has not been upgraded. See `upgrade.rs`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<CopyRecord>,
    /// The absolute path of the course file, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<PathBuf>,
    /// For each absolute path above, the same path relative to the output folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub relative_paths: BTreeMap<PathBuf, PathBuf>,
    /// False from the start of a run until every entry has a result.
    pub finished: bool,
    /// Present if the folder contains only one shard of the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<ClassShard>,
    /// Sorted by id.
    pub entries: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// The assignment that was graded, before its weights were replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Original {
    /// `None` for a bundled assignment or a kit.
    pub folder: Option<PathBuf>,
    /// The digest of its rubric at that time.
    pub rubric: String,
}

impl Manifest {
    /// Records the assignment of which the folder is about to get a copy.
    pub fn set_assignment(&mut self, assignment: &Assignment) {
        self.format = FORMAT;
        self.assignment = assignment.name.clone();
        self.assignment_files = assignment.files.iter().map(|file| file.path.clone()).collect();
        self.copy = Some(CopyRecord::of(assignment));
    }

    /// Each path that leads out of the output folder, with the flag of `rescore` that sets it.
    pub(super) fn outside_paths(&mut self) -> Vec<(&mut PathBuf, &'static str)> {
        let original = self.original.as_mut().and_then(|original| original.folder.as_mut());
        let all = [
            (self.course.as_mut(), "--course"),
            (self.assignment_folder.as_mut(), "--assignment"),
            (original, "--assignment"),
        ];
        all.into_iter().filter_map(|(path, flag)| Some((path?, flag))).collect()
    }

    /// Ids and file names become paths, which must stay inside the output folder.
    fn validated(self) -> Result<Manifest> {
        for Entry { id, .. } in &self.entries {
            ensure!(!id.contains('/'), "`{id}` cannot be an id");
        }
        for path in &self.assignment_files {
            let is_inside =
                Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
            ensure!(is_inside, "`{path}` cannot be a file of an assignment");
        }
        Ok(self)
    }
}

impl<'a> OutputFolder<'a> {
    /// Whether grading has begun in this folder.
    pub fn has_manifest(path: &Path) -> bool {
        [MANIFEST, BACKUP].iter().any(|name| path.join(name).is_file())
    }

    /// Opens a folder that `viva grade` wrote.
    pub fn open(session: &'a Session, path: &Path) -> Result<(Self, Manifest)> {
        let missing = || {
            let shown = path.display();
            format!("{shown} has no {MANIFEST}: name the folder that `viva grade` had as --out")
        };
        ensure!(Self::has_manifest(path), missing());
        let output = Self::create(session, path)?;
        let manifest = output.load_manifest()?.with_context(missing)?;
        Ok((output, manifest))
    }

    /// Opens a folder that has a result for everyone in the class.
    pub fn open_finished(session: &'a Session, path: &Path) -> Result<(Self, Manifest)> {
        let ((output, manifest), shown) = (Self::open(session, path)?, path.display());
        ensure!(manifest.finished, "grading into {shown} was interrupted: run that command again");
        if let Some(ClassShard { shard, .. }) = manifest.cut {
            bail!("{shown} contains only shard {shard}: join the shards with `viva merge` first");
        }
        Ok((output, manifest))
    }

    /// Reads the manifest, and adapts the folder if it has moved or an earlier viva wrote it.
    /// `None` if nothing has been graded here.
    pub fn load_manifest(&self) -> Result<Option<Manifest>> {
        let Some(mut manifest) = self.manifest_or_backup()? else {
            if self.join("grades.csv").exists() {
                self.session.warn(format!(
                    "{} is missing, so the course file and the weights of the last run are \
                     unknown. Only what this command names is applied.",
                    self.join(MANIFEST).display()
                ));
            }
            return Ok(None);
        };
        paths::follow_move(self, &mut manifest)?;
        match manifest.copy {
            None => self.upgrade(&mut manifest)?,
            Some(_) => self.write_manifest(&manifest)?,
        }
        Ok(Some(manifest))
    }

    /// Reads the manifest, and repairs nothing.
    pub fn manifest_as_it_is(&self) -> Result<Manifest> {
        let missing = || format!("nothing has been graded into {} yet", self.path().display());
        self.read_json::<Manifest>(MANIFEST)?.with_context(missing)?.validated()
    }

    /// It changes when the class is graded again, or gets other weights or another course file.
    pub fn stamp(&self) -> Result<Stamp> {
        let own =
            [self.join(MANIFEST), self.join(super::copy::COPY).join(viva_assignment::RUBRIC_FILE)];
        Ok(Stamp::of(own.into_iter().chain(self.manifest_as_it_is()?.course)))
    }

    fn manifest_or_backup(&self) -> Result<Option<Manifest>> {
        let read = |name| self.read_json(name)?.map(Manifest::validated).transpose();
        let path = self.join(MANIFEST);
        let shown = path.display();
        match (read(MANIFEST), read(BACKUP).ok().flatten()) {
            (Err(error), _) if is_from_later_viva(&error) => Err(error),
            (Ok(Some(manifest)), backup) => {
                // An interrupted run may have written only one of the two.
                let is_edited = |backup: Manifest| backup.finished && backup != manifest;
                if manifest.finished && backup.is_some_and(is_edited) {
                    let course = manifest.course.as_deref().unwrap_or(Path::new("none"));
                    self.session.warn(format!(
                        "{shown} was changed after viva wrote it. Its course file is: {}. If that \
                         or the list of students is wrong, run `viva grade` again with --course.",
                        course.display()
                    ));
                }
                Ok(Some(manifest))
            }
            (_, Some(backup)) => {
                self.session.warn(format!(
                    "{shown} was damaged or missing, so viva restored it from its backup."
                ));
                Ok(Some(backup))
            }
            (Ok(None), None) => Ok(None),
            (Err(error), None) => Err(fixable(
                error,
                format!(
                    "delete {shown}, and run `viva grade` again with your course file and \
                     weights. The marks are kept"
                ),
            )),
        }
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let mut manifest = manifest.clone();
        paths::record_relative(self.path(), &mut manifest)?;
        self.write_json(BACKUP, &manifest)?;
        self.write_json(MANIFEST, &manifest)
    }

    /// Records what is to be graded, and removes the results of students who have left the class.
    pub fn begin(&self, manifest: &Manifest, assignment: &Assignment) -> Result<()> {
        self.write_manifest(manifest)?;
        self.write_copy(assignment)?;
        self.keep_only_results_of(&manifest.entries)
    }
}
