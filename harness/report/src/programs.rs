//! Collects the class's programs for the similarity comparison, and exports them for JPlag and
//! Dolos.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use viva_assignment::{Assignment, HANDOUT_FILE, RUBRIC_FILE};
use viva_course::class::safe_id;
use viva_course::{Grade, Grades};
use viva_languages::Source;

use super::file_stem;
use crate::{Destination, similarity};

const SOURCES: &str = "report/sources";
/// The folders of an assignment that students were given.
const GIVEN: [&str; 2] = ["starter/", "supplied/"];

pub struct ClassPrograms<'a> {
    /// For each program, who handed it in.
    pub authors: Vec<&'a Grade>,
    pub sources: Vec<Vec<Source>>,
    /// The teacher's code in the languages of those programs.
    pub starter: Vec<Source>,
    /// The words of the handout and the rubric, which any student may have used.
    pub handout: String,
}

impl<'a> ClassPrograms<'a> {
    pub fn of(assignment: &Assignment, grades: &'a Grades) -> Self {
        // A group's members share one entry, which must not be compared with itself.
        let mut seen = HashSet::new();
        let distinct = grades.students.iter().filter(|grade| seen.insert(&grade.entry));
        let (authors, sources): (Vec<_>, Vec<_>) =
            distinct.map(|grade| (grade, sources(grade))).filter(|(_, it)| !it.is_empty()).unzip();
        let starter = starter(assignment, &sources);
        ClassPrograms { authors, sources, starter, handout: handout(assignment) }
    }

    /// Writes `LANGUAGE/ID/FILE`, and the teacher's code as `LANGUAGE-starter/FILE`.
    pub fn export(&self, output: &dyn Destination) -> Result<()> {
        let mut written = Vec::new();
        let mut write = |folder: String, source: &Source| {
            let path = format!("{folder}/{}", safe_id(&source.path));
            output.write(&format!("{SOURCES}/{path}"), source.text.as_bytes())?;
            written.push(path);
            anyhow::Ok(())
        };
        for (author, program) in self.authors.iter().zip(&self.sources) {
            for source in program {
                write(format!("{}/{}", safe_id(&source.language), file_stem(author)), source)?;
            }
        }
        for source in &self.starter {
            write(format!("{}-starter", source.language), source)?;
        }
        output.keep_only(SOURCES, written)
    }
}

fn sources(grade: &Grade) -> Vec<Source> {
    let Some(result) = &grade.result else { return Vec::new() };
    let with_text = result.files.iter().filter(|file| !file.text.is_empty());
    with_text
        .filter_map(|file| {
            let (path, text) = (file.path.clone(), file.text.clone());
            Some(Source { path, text, language: result.language.clone()? })
        })
        .collect()
}

fn handout(assignment: &Assignment) -> String {
    let texts =
        assignment.files.iter().filter(|it| [HANDOUT_FILE, RUBRIC_FILE].contains(&&*it.path));
    Vec::from_iter(texts.flat_map(|file| similarity::words(&file.text()))).join(" ")
}

/// Returns the files given to students that have the same extension as a student's source file.
fn starter(assignment: &Assignment, programs: &[Vec<Source>]) -> Vec<Source> {
    let by_extension = programs.iter().flatten().map(|it| (Path::new(&it.path).extension(), it));
    let languages: HashMap<_, _> =
        by_extension.map(|(ending, it)| (ending, &it.language)).collect();
    let is_given = |path: &str| GIVEN.iter().any(|folder| path.starts_with(folder));
    let given = assignment.files.iter().filter(|file| is_given(&file.path));
    given
        .filter_map(|file| {
            let language = languages.get(&Path::new(&file.path).extension())?.to_string();
            Some(Source { path: file.path.clone(), language, text: file.text() })
        })
        .collect()
}
