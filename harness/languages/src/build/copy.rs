//! Writes the copy of a program that is built, and maps its paths back to the student's own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use viva_model::dialogue::Place;
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::ProgramFiles;

use super::group::Member;
use super::{BuildSettings, Candidate, advice};
use crate::summary::FileSummary;
use crate::{Language, syntax};

#[derive(Clone, Debug, Default)]
pub struct SourceCopy {
    /// The full path of the build folder.
    pub root: String,
    /// The main file comes first.
    pub members: Vec<Member>,
}

impl SourceCopy {
    pub fn main(&self) -> &Member {
        &self.members[0]
    }

    /// The folder of the main file, relative to the build folder.
    pub fn main_folder(&self) -> String {
        format!("src/{}", paths::folder(&self.main().copy_path))
    }

    pub fn summaries(&self) -> impl Iterator<Item = &FileSummary> {
        self.members.iter().map(|member| &member.parsed.summary)
    }

    pub fn imports(&self) -> impl Iterator<Item = &String> {
        self.summaries().flat_map(|summary| &summary.imports)
    }

    /// Whether any file of the program contains this identifier.
    pub fn mentions(&self, name: &str) -> bool {
        self.summaries().any(|summary| summary.mentions.contains(name))
    }

    /// Whether the code of the student's files contains this word, which may be a keyword.
    pub fn has_word(&self, word: &str) -> bool {
        let has_it = |text: &str| !word.is_empty() && syntax::words(text).any(|it| it == word);
        let mut sources = self.members.iter().map(|member| &member.parsed.source);
        sources.any(|source| has_it(&source.text) && has_it(&syntax::without_comments(source)))
    }

    /// Whether the program uses this name without defining it.
    pub fn uses_undefined(&self, name: &str) -> bool {
        self.mentions(name) && !self.summaries().any(|summary| summary.defines.contains(name))
    }

    /// The full path of something in the build folder. `src` contains the source, `out` the
    /// compiled code, and `support` the files that viva adds.
    pub fn path(&self, relative: &str) -> String {
        format!("{}/{relative}", self.root)
    }

    /// What the copy of a member contains, if the student's file has this text.
    pub fn adapted(&self, language: &Language, member: &Member, mut text: String) -> String {
        for rewrite in &language.rewrites {
            if text.contains(&rewrite.if_contains) {
                text = rewrite.pattern.regex().replace_all(&text, &rewrite.replacement).into();
            }
        }
        language.module().adapt_text(text, member, &self.members)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(relative);
        fs::create_dir_all(Path::new(&path).parent().expect("it is below the root"))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {path}"))
    }

    pub fn append(&self, relative: &str, text: &str) -> Result<()> {
        let before = fs::read(self.path(relative))?;
        self.write(relative, [&before, text.as_bytes()].concat())
    }

    pub fn write_executable(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write(relative, contents)?;
        Ok(fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755))?)
    }

    /// The line that a tool reported, if it is in one of the student's own files.
    pub fn place(&self, file: &str, line: &str) -> Option<Place> {
        let file = file.rsplit_once(&self.path("src/")).map_or(file, |(_, within)| within);
        let file = paths::join("", file)?;
        // Some tools print only a file's name, or its path within a project.
        let tail = format!("/{file}");
        let by_tail = || self.members.iter().find(|it| it.copy_path.ends_with(&tail));
        let parsed = &self.members.iter().find(|it| it.copy_path == file).or_else(by_tail)?.parsed;
        let lines: Vec<_> = parsed.source.text.lines().collect();
        // An error at the end of the file is reported one line past it.
        let line = line.parse::<usize>().ok()?.min(lines.len());
        let code = lines.get(line.checked_sub(1)?)?.chars().take(300).collect();
        (!parsed.is_supplied).then(|| Place { file: parsed.source.path.clone(), line, code })
    }

    /// Replaces the paths in a tool's output by the student's, and removes temporary paths.
    pub fn restore_paths(&self, output: &str) -> String {
        let mut output = output.replace(&format!("file://{}", self.root), &self.root);
        for member in &self.members {
            for folder in [self.path("src/./"), self.path("src/"), "./".to_owned()] {
                output = output
                    .replace(&format!("{folder}{}", member.copy_path), &member.parsed.source.path);
            }
        }
        let output = advice::without_temporary_paths(&output);
        output.replace(&self.path("src/"), "").replace(&self.path(""), "").replace(&self.root, ".")
    }
}

/// The files that a program may open: the teacher's, and those of the student's whose name or
/// extension its source mentions. Other files, such as a report's PDF, are left out, because they
/// would be copied for every dialogue.
pub fn data_files(
    candidate: &Candidate,
    submission: &Submission,
    settings: &BuildSettings,
) -> ProgramFiles {
    let is_data = |file: &&File| {
        Language::of(file).is_none()
            && !Language::all().iter().any(|language| {
                language.has_header(file)
                    || language.library_extensions.contains(&paths::extension(&file.path))
            })
            && file.machine_code_for().is_none()
            && file.path != candidate.main
    };
    let texts: Vec<_> = candidate.sources.iter().map(|it| it.text.to_lowercase()).collect();
    let is_wanted = |file: &&File| {
        let extension = paths::extension(&file.path);
        let marker =
            if extension.is_empty() { file.name().to_lowercase() } else { format!(".{extension}") };
        // An executable has no source to search, so it gets all of the small files.
        let is_small = texts.is_empty() && file.bytes.len() < 1 << 20;
        !settings.replaces(file) && (is_small || texts.iter().any(|text| text.contains(&marker)))
    };
    let mut own: Vec<_> = submission.files.iter().filter(is_data).filter(is_wanted).collect();
    own.sort_by_key(|file| paths::distance(&candidate.main, &file.path));
    let mut data: Vec<File> = settings.supplied.iter().filter(is_data).cloned().collect();
    let supplied_count = data.len();
    for file in own {
        // The student may have run the program in its own folder, or in a folder above it.
        let path =
            paths::ancestors(&candidate.main).find_map(|above| paths::within(above, &file.path));
        let path = path.unwrap_or(&file.path);
        let conflicts = |other: &File| {
            other.path == path
                || paths::within(&other.path, path).or(paths::within(path, &other.path)).is_some()
        };
        if !data.iter().any(conflicts) {
            data.push(File { path: path.to_owned(), bytes: file.bytes.clone() });
        }
    }
    let handed_in = data.split_off(supplied_count);
    ProgramFiles { supplied: data, handed_in, ..ProgramFiles::default() }
}
