//! An assignment: a folder with a rubric, a handout and starter files. The bundled ones are
//! carried by the binary and read like any teacher's.

pub mod archive;
mod diagnosis;
mod folder;
pub mod recording;
mod rubric;
pub mod schema;
mod scoring;
mod soundness;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use crate::submission::File;
pub use diagnosis::TomlFile;
pub use rubric::{Rubric, Rule, Withheld};
pub use schema::SCHEMA_FILE;

pub const RUBRIC_FILE: &str = "assignment.toml";
pub const HANDOUT_FILE: &str = "handout.md";
/// The folder with solutions that `viva verify` tries. No verdict depends on it.
pub const SAMPLES: &str = "samples";
/// The files in this folder replace the student's.
pub const SUPPLIED: &str = "supplied";
/// The folder with the files that students start from.
pub const STARTER: &str = "starter";

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/assignments");

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub rubric: Rubric,
    /// Every file of the folder but its samples, sorted by path.
    pub files: Vec<File>,
    /// Where it was read from, unless it is bundled.
    pub folder: Option<PathBuf>,
}

impl Assignment {
    /// Opens a bundled assignment by its name, or a folder or a kit by its path.
    pub fn open(name_or_path: &str) -> Result<Assignment> {
        if Assignment::bundled().any(|name| name == name_or_path) {
            let folder = BUNDLED.get_dir(name_or_path).expect("it is listed");
            return Assignment::from_files(name_or_path, folder::bundled(folder, folder.path()));
        }
        let path = Path::new(name_or_path);
        if path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
            return archive::read(path);
        }
        let folder =
            if path.ends_with(RUBRIC_FILE) { path.with_file_name(".") } else { path.into() };
        ensure!(
            folder.join(RUBRIC_FILE).is_file(),
            "`{name_or_path}` is not an assignment: name a bundled one ({}), a kit's zip, or a \
             folder with an {RUBRIC_FILE}",
            Assignment::bundled().collect::<Vec<_>>().join(", ")
        );
        let assignment = Assignment::draft(&folder)?;
        assignment.check().map_err(|error| within(&folder, error))?;
        Ok(assignment)
    }

    /// Reads a folder whose rubric parses, and may not be finished.
    pub fn draft(folder: &Path) -> Result<Assignment> {
        let shown = folder.display();
        ensure!(
            folder.join(RUBRIC_FILE).is_file(),
            "{shown} has no {RUBRIC_FILE}: `viva new` makes one"
        );
        let full = folder.canonicalize()?;
        let name = full.file_name().unwrap_or_default().to_string_lossy();
        let assignment = Assignment::parse(&name, folder::read(folder)?)
            .map_err(|error| within(folder, error))?;
        Ok(Assignment { folder: Some(folder.to_owned()), ..assignment })
    }

    /// The names of the bundled assignments.
    pub fn bundled() -> impl Iterator<Item = &'static str> {
        BUNDLED.dirs().filter_map(|folder| folder.path().to_str())
    }

    pub fn from_files(name: &str, files: Vec<File>) -> Result<Assignment> {
        let assignment = Assignment::parse(name, files)?;
        assignment.check()?;
        Ok(assignment)
    }

    fn parse(name: &str, mut files: Vec<File>) -> Result<Assignment> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let file = files.iter().find(|file| file.path == RUBRIC_FILE);
        let mut rubric =
            Rubric::parse(&file.with_context(|| format!("{RUBRIC_FILE} is missing"))?.text())?;
        rubric.build.assignment = name.to_owned();
        rubric.build.memory_mb = Some(rubric.limits.memory_mb);
        rubric.build.supplied = File::all_within(SUPPLIED, &files);
        Ok(Assignment { name: name.to_owned(), rubric, files, folder: None })
    }

    fn check(&self) -> Result<()> {
        let text = &self.file(RUBRIC_FILE).expect("it was parsed").text();
        let file = TomlFile { name: RUBRIC_FILE, text };
        self.rubric.check(&self.files).map_err(|mistake| file.mistake(&mistake))
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The files in one of its folders, by their paths within that.
    pub fn files_in(&self, folder: &str) -> Vec<File> {
        File::all_within(folder, &self.files)
    }

    /// A digest of all that verdicts depend on. New weights or a new handout leave it alone.
    pub fn judging_digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.rubric.without_points().digest().as_bytes());
        for file in &self.files {
            if ![RUBRIC_FILE, HANDOUT_FILE].contains(&file.path.as_str()) {
                hasher.update(blake3::hash(file.path.as_bytes()).as_bytes());
                hasher.update(blake3::hash(&file.bytes).as_bytes());
            }
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }
}

/// An error that starts with the rubric's name, made to start with its path.
fn within(folder: &Path, error: anyhow::Error) -> anyhow::Error {
    anyhow!("{}{error:#}", folder.join("").display())
}
