//! The copy that is built, and the way back from its files to the student's own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use viva_model::dialogue::Place;
use viva_model::submission::{File, Submission, paths};

use super::group::Member;
use super::{BuildSettings, Candidate};
use crate::Language;

#[derive(Clone, Debug, Default)]
pub struct Copy {
    /// The full path of the folder that is built in.
    pub root: String,
    pub members: Vec<Member>,
}

impl Copy {
    /// The full path of something in the build's folder: `src` has the copy, `out` what the
    /// compiler makes of it, and `support` viva's own additions.
    pub fn path(&self, relative: &str) -> String {
        format!("{}/{relative}", self.root)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(relative);
        fs::create_dir_all(Path::new(&path).parent().expect("it is below the root"))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {path}"))
    }

    pub fn write_executable(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write(relative, contents)?;
        Ok(fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755))?)
    }

    /// The student's line that a tool means by `file` and `line`, if it is one of the student's.
    pub fn place(&self, file: &str, line: &str) -> Option<Place> {
        let file = file.rsplit_once(&self.path("src/")).map_or(file, |(_, within)| within);
        let file = paths::join("", file)?;
        // Java names a file without its folder, and Cargo from the project's.
        let tail = format!("/{file}");
        let by_tail = || self.members.iter().find(|it| it.place.ends_with(&tail));
        let unit = &self.members.iter().find(|it| it.place == file).or_else(by_tail)?.unit;
        let lines: Vec<_> = unit.source.text.lines().collect();
        // An error at the end of the file is reported one line past it.
        let line = line.parse::<usize>().ok()?.min(lines.len());
        let code = lines.get(line.checked_sub(1)?)?.chars().take(300).collect();
        (!unit.is_supplied).then(|| Place { file: unit.source.path.clone(), line, code })
    }

    /// A tool's output with the student's names for the files, and no temporary path.
    pub fn as_handed_in(&self, output: &str) -> String {
        let mut output = output.replace(&format!("file://{}", self.root), &self.root);
        for member in &self.members {
            for folder in [self.path("src/./"), self.path("src/"), "./".to_owned()] {
                output =
                    output.replace(&format!("{folder}{}", member.place), &member.unit.source.path);
            }
        }
        let output = super::advice::ADVICE.temporary.regex().replace_all(&output, "");
        output.replace(&self.path("src/"), "").replace(&self.path(""), "").replace(&self.root, ".")
    }
}

/// The files that a program may open: the teacher's, and those of the student's whose name or
/// extension its source mentions. Every dialogue gets its own copy, so a report's PDF stays out.
pub fn data(
    candidate: &Candidate,
    submission: &Submission,
    environment: &BuildSettings,
) -> Vec<File> {
    let is_data = |file: &&File| {
        Language::of(file).is_none()
            && !Language::all().iter().any(|language| language.has_header(file))
            && file.machine_code_for().is_none()
            && paths::extension(&file.path) != "jar"
            && file.path != candidate.main
    };
    let texts: Vec<_> = candidate.sources.iter().map(|it| it.text.to_lowercase()).collect();
    let is_wanted = |file: &&File| {
        let extension = paths::extension(&file.path);
        let sign =
            if extension.is_empty() { file.name().to_lowercase() } else { format!(".{extension}") };
        let is_small = texts.is_empty() && file.bytes.len() < 1 << 20;
        !environment.replaces(file) && (is_small || texts.iter().any(|text| text.contains(&sign)))
    };
    let mut own: Vec<_> = submission.files.iter().filter(is_data).filter(is_wanted).collect();
    own.sort_by_key(|file| paths::distance(&candidate.main, &file.path));
    let mut data: Vec<File> = environment.supplied.iter().filter(is_data).cloned().collect();
    for file in own {
        // An editor runs `src/Main.java` in the project's folder, and a shell in `src`.
        let path =
            paths::ancestors(&candidate.main).find_map(|above| paths::within(above, &file.path));
        let path = path.unwrap_or(&file.path);
        let clashes = |other: &File| {
            other.path == path
                || paths::within(&other.path, path).or(paths::within(path, &other.path)).is_some()
        };
        if !data.iter().any(clashes) {
            data.push(File { path: path.to_owned(), bytes: file.bytes.clone() });
        }
    }
    data
}
