//! An assignment: a folder with a rubric, a handout and starter files. The bundled ones are
//! carried by the binary and read like any teacher's.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod archive;
mod catalog;
pub mod checker;
mod folder;
pub mod mistake;
mod repair;
mod rubric;
pub mod schema;
mod scoring;
mod settings;
mod toml_file;
mod validation;
mod view;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
pub use catalog::Catalog;
pub use repair::{RepairDetail, RepairSettings};
pub use rubric::{Check, Rubric, Withheld, tables};
pub use schema::SCHEMA_FILE;
pub use toml_file::TomlFile;
use viva_model::submission::File;

pub const RUBRIC_FILE: &str = "assignment.toml";
pub const HANDOUT_FILE: &str = "handout.md";
/// The folder with solutions that `viva verify` tries. No verdict depends on it.
pub const SAMPLES: &str = "samples";
/// The files in this folder replace the student's.
pub const SUPPLIED: &str = "supplied";
/// The folder with the files that students start from.
pub const STARTER: &str = "starter";
/// The folder with the teacher's own solution.
pub const REFERENCE: &str = "reference";
/// The folder with the teacher's test suite.
pub const TESTS: &str = "tests";
/// The folder with the screens that cases expect.
pub const SNAPSHOTS: &str = "snapshots";

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub rubric: Rubric,
    /// Every file of the folder but its samples, sorted by path.
    pub files: Vec<File>,
    /// Where it was read from, unless it is bundled.
    pub folder: Option<PathBuf>,
    /// The catalog that it was read with.
    pub catalog: &'static Catalog,
}

impl Assignment {
    /// Opens a bundled assignment by its name, or a folder or a kit by its path.
    pub fn open(name_or_path: &str, catalog: &'static Catalog) -> Result<Assignment> {
        if catalog.bundled_names().any(|name| name == name_or_path) {
            let folder = catalog.bundled.get_dir(name_or_path).expect("it is listed");
            let files = folder::bundled(folder, folder.path());
            return Assignment::from_files(name_or_path, files, catalog);
        }
        let path = Path::new(name_or_path);
        if path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
            return archive::read(path, catalog);
        }
        let folder =
            if path.ends_with(RUBRIC_FILE) { path.with_file_name(".") } else { path.into() };
        ensure!(
            folder.join(RUBRIC_FILE).is_file(),
            "`{name_or_path}` is not an assignment: name a bundled one ({}), a kit's zip, or a \
             folder with an {RUBRIC_FILE}",
            catalog.bundled_names().collect::<Vec<_>>().join(", ")
        );
        let assignment = Assignment::draft(&folder, catalog)?;
        assignment.validate().map_err(|error| within(&folder, error))?;
        Ok(assignment)
    }

    /// Reads a folder whose rubric parses, and may not be finished.
    pub fn draft(folder: &Path, catalog: &'static Catalog) -> Result<Assignment> {
        let shown = folder.display();
        ensure!(
            folder.join(RUBRIC_FILE).is_file(),
            "{shown} has no {RUBRIC_FILE}: `viva new` makes one"
        );
        let full = folder.canonicalize()?;
        let name = full.file_name().unwrap_or_default().to_string_lossy();
        let assignment = Assignment::parse(&name, folder::read(folder)?, catalog)
            .map_err(|error| within(folder, error))?;
        Ok(Assignment { folder: Some(folder.to_owned()), ..assignment })
    }

    pub fn from_files(
        name: &str,
        files: Vec<File>,
        catalog: &'static Catalog,
    ) -> Result<Assignment> {
        let assignment = Assignment::parse(name, files, catalog)?;
        assignment.validate()?;
        Ok(assignment)
    }

    /// Like [`Assignment::from_files`], but it accepts an assignment that is not finished.
    pub fn parse(
        name: &str,
        mut files: Vec<File>,
        catalog: &'static Catalog,
    ) -> Result<Assignment> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let rubric = read_rubric(name, &files, catalog, false)?;
        Ok(Assignment { name: name.to_owned(), rubric, files, folder: None, catalog })
    }

    /// The same assignment, in which hidden checks and cases are ordinary ones.
    pub fn revealed(self) -> Result<Assignment> {
        let rubric = read_rubric(&self.name, &self.files, self.catalog, true)?;
        Ok(Assignment { rubric, ..self })
    }

    fn validate(&self) -> Result<()> {
        let text = &self.file(RUBRIC_FILE).expect("it was parsed").text();
        let file = TomlFile::new(RUBRIC_FILE, text);
        validation::validate(self).map_err(|mistake| file.mistake(&mistake))
    }

    /// Whether the folder has a file or a folder with this path.
    pub fn contains(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.is_at(path))
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The files in one of its folders, by their paths within that.
    pub fn files_in(&self, folder: &str) -> Vec<File> {
        File::all_within(folder, &self.files)
    }

    /// A digest of all that verdicts depend on. New weights, hints or a new handout do not change it.
    pub fn judging_digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.rubric.judging_digest().as_bytes());
        for file in &self.files {
            if ![RUBRIC_FILE, HANDOUT_FILE].contains(&file.path.as_str()) {
                hasher.update(blake3::hash(file.path.as_bytes()).as_bytes());
                hasher.update(blake3::hash(&file.bytes).as_bytes());
            }
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }
}

fn read_rubric(
    name: &str,
    files: &[File],
    catalog: &'static Catalog,
    reveal: bool,
) -> Result<Rubric> {
    let file = files.iter().find(|file| file.path == RUBRIC_FILE);
    let text = file.with_context(|| format!("{RUBRIC_FILE} is missing"))?.text();
    let mut rubric = Rubric::read(&text, catalog, reveal)?;
    rubric.build.assignment = name.to_owned();
    rubric.build.memory_mb = Some(rubric.limits.memory_mb);
    rubric.build.supplied = File::all_within(SUPPLIED, files);
    Ok(rubric)
}

/// An error that starts with the rubric's name, made to start with its path.
fn within(folder: &Path, error: anyhow::Error) -> anyhow::Error {
    anyhow!("{}{error:#}", folder.join("").display())
}
