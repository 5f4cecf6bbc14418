//! Decides which files a dialogue finds in its scratch folder, and where they are.
//!
//! A program may look for a file in its working folder or beside its own code. The build folder is
//! shared and read-only, so a dialogue that has files of its own runs a copy of the code.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use viva_model::dialogue::{Limits, Setup, Transcript};
use viva_model::submission::{File, paths};
use walkdir::WalkDir;

use super::scratch::{self, MIN_FILE_BYTES, Scratch};

/// The name of the working folder, if it cannot be the folder of the code.
const SEPARATE_FOLDER: &str = "work";

/// The files that a program has in every dialogue.
#[derive(Clone, Debug, Default)]
pub struct ProgramFiles {
    /// The teacher's data files.
    pub supplied: Vec<File>,
    /// The student's data files. A dialogue does not get those that are named like its own files.
    pub handed_in: Vec<File>,
    /// `None` for a command that has no code in the build folder.
    pub code: Option<Code>,
}

/// Where a program's code is. The paths are relative to [`crate::Launcher::folder`].
#[derive(Clone, Debug)]
pub struct Code {
    /// The file or folder that contains all of it.
    pub path: String,
    /// The folders that the program may take for its own. It starts from a file in the first.
    pub folders: Vec<String>,
    /// The program may list its working folder, and must not find its code there.
    pub lists_folders: bool,
}

/// A relative path and the contents.
type Contents<'a> = (&'a str, &'a [u8]);

/// The contents of one dialogue's scratch folder.
pub struct Layout<'a> {
    program: &'a ProgramFiles,
    setup: &'a Setup,
    /// The folders that have the dialogue's files, relative to the scratch folder. The first is the
    /// working folder.
    folders: Vec<&'a str>,
    /// The full paths of the code and of its copy.
    copied: Option<(String, String)>,
    /// How many bytes all of it counts for.
    pub bytes: u64,
}

impl<'a> Layout<'a> {
    /// Fills an empty scratch folder. `build` is the folder that the program was built in.
    pub fn create(
        program: &'a ProgramFiles,
        setup: &'a Setup,
        scratch: &Scratch,
        build: &Path,
    ) -> Result<Layout<'a>> {
        let mut layout = Layout { program, setup, folders: vec![""], copied: None, bytes: 0 };
        let code = program.code.as_ref().filter(|_| layout.names().next().is_some());
        if let Some(code) = code {
            layout.copy_code(code, scratch, build).context("cannot copy the program")?;
        }
        let working = Path::new(layout.folders[0]);
        for (name, bytes) in layout.data().chain(layout.inputs()).collect::<Vec<_>>() {
            scratch.put(working.join(name), bytes)?;
            layout.bytes += bytes.len() as u64 + MIN_FILE_BYTES;
        }
        if let Some(code) = code {
            layout.share_with(code, scratch).context("cannot put files beside the program")?;
            layout.bytes = scratch::size(scratch.path(), u64::MAX);
        }
        Ok(layout)
    }

    pub fn working_folder(&self, scratch: &Scratch) -> PathBuf {
        scratch.path().components().chain(Path::new(self.folders[0]).components()).collect()
    }

    /// Makes a command run the copy of the code.
    pub fn redirect(&self, argv: &mut [String]) {
        let Some((original, copy)) = &self.copied else { return };
        argv.iter_mut().for_each(|argument| *argument = argument.replace(original, copy));
    }

    /// Adds the files that the program wrote to the transcript of a dialogue that has ended.
    pub fn complete(
        &self,
        mut transcript: Transcript,
        scratch: &Scratch,
        limits: &Limits,
    ) -> Transcript {
        self.restore_paths(&mut transcript);
        Transcript { files: self.collect(scratch, limits.disk_mb << 20), ..transcript }
    }

    /// Makes a transcript name the original code, so that a stack trace can be read as usual.
    fn restore_paths(&self, transcript: &mut Transcript) {
        let Some((original, copy)) = &self.copied else { return };
        for turn in &mut transcript.turns {
            turn.output = turn.output.replace(copy, original);
        }
    }

    /// Reads the files of [`Setup::collect`], from whichever folder the program wrote them in.
    fn collect(&self, scratch: &Scratch, max_bytes: u64) -> BTreeMap<String, Vec<u8>> {
        let given: BTreeMap<_, _> = self.data().chain(self.inputs()).collect();
        let read = |name: &String| {
            let read_in = |folder: &&str| scratch.read(Path::new(folder).join(name), max_bytes);
            let is_new = |bytes: &Vec<u8>| given.get(name.as_str()).is_none_or(|old| old != bytes);
            let written = self.folders.iter().filter_map(read_in).find(is_new);
            Some((name.clone(), written.or_else(|| read_in(&self.folders[0]))?))
        };
        self.setup.collect.iter().filter_map(read).collect()
    }

    /// Copies the code, and chooses the working folder. The files are copied and not linked,
    /// because the program could change them for the other dialogues.
    fn copy_code(&mut self, code: &'a Code, scratch: &Scratch, build: &Path) -> Result<()> {
        let main_folder = Path::new(&code.folders[0]);
        let original = build.join(&code.path);
        for entry in WalkDir::new(&original) {
            let entry = entry?;
            let path = entry.path().strip_prefix(build)?;
            let is_this = |file: &File| {
                main_folder.join(&file.path) == path
                    && fs::read(entry.path()).is_ok_and(|bytes| bytes == file.bytes)
            };
            let mut data = self.program.supplied.iter().chain(&self.program.handed_in);
            if entry.file_type().is_file() && !data.any(is_this) {
                fs::copy(entry.path(), with_parent(scratch.path().join(path))?)?;
            }
        }
        let copy = scratch.path().join(&code.path);
        self.copied = Some((original.display().to_string(), copy.display().to_string()));
        let mut names = self.data().map(|it| it.0).chain(self.names().map(String::as_str));
        let has_room = names.all(|name| is_free(&scratch.path().join(main_folder).join(name)));
        drop(names);
        self.folders = code.folders.iter().map(String::as_str).collect();
        if code.lists_folders || !has_room {
            fs::create_dir(scratch.path().join(SEPARATE_FOLDER))?;
            self.folders.insert(0, SEPARATE_FOLDER);
        }
        Ok(())
    }

    /// Makes the files of the working folder appear in the folders of the code too.
    fn share_with(&self, code: &Code, scratch: &Scratch) -> Result<()> {
        let working = self.working_folder(scratch);
        for folder in &self.folders {
            let data = self.data().filter(|_| *folder == code.folders[0]);
            let folder = scratch.path().join(folder);
            for (name, _) in self.inputs().chain(data) {
                if is_free(&folder.join(name)) {
                    fs::hard_link(working.join(name), with_parent(folder.join(name))?)?;
                }
            }
            // The program may rely on the folder that a stale copy was in.
            for stale in self.program.handed_in.iter().filter(|file| self.is_stale(file)) {
                let parent = paths::folder(&stale.path);
                if !self.names().any(|name| name == parent) && is_free(&folder.join(parent)) {
                    fs::create_dir_all(folder.join(parent))?;
                }
            }
        }
        Ok(())
    }

    /// The names of the files that this dialogue is given or may write.
    fn names(&self) -> impl Iterator<Item = &String> {
        self.setup.files.iter().map(|(name, _)| name).chain(&self.setup.collect)
    }

    /// Whether a student's file is named like one of the dialogue's own, or is in its way.
    fn is_stale(&self, file: &File) -> bool {
        self.names().any(|name| {
            paths::name(name).to_lowercase() == file.name().to_lowercase()
                || file.is_at(name)
                || paths::within(&file.path, name).is_some()
        })
    }

    /// Those of the program's data files that this dialogue gets.
    fn data(&self) -> impl Iterator<Item = Contents<'a>> {
        let is_kept = |file: &&File| self.setup.files.iter().all(|(name, _)| *name != file.path);
        let supplied = self.program.supplied.iter().filter(is_kept);
        let own = self.program.handed_in.iter().filter(|file| !self.is_stale(file));
        supplied.chain(own).map(|file| (file.path.as_str(), &file.bytes[..]))
    }

    fn inputs(&self) -> impl Iterator<Item = Contents<'a>> {
        self.setup.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }
}

/// Whether a file can be created at this path without replacing anything.
fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Creates the folder that contains a path, and returns the path.
fn with_parent(path: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(path.parent().context("the path has no folder")?)?;
    Ok(path)
}
