//! The page that shows similar programs side by side. Comparing a large class is slow, so the page
//! is kept for as long as nothing that it is made from has changed.

use std::fs;

use anyhow::Result;
use askama::Template;
use serde_json::{Value, json};
use viva_assignment::Assignment;
use viva_course::Grade;
use viva_languages::Source;

use super::student::Listing;
use super::{finish, label, title};
use crate::programs::ClassPrograms;
use crate::similarity::{self, Pair};
use crate::{Destination, Similarity, file_stem};

const PAGE: &str = "report/similar.html";
const CACHE: &str = ".viva/similarity.json";
/// Increase this when the comparison or the page changes, so that stored pages are replaced.
const CACHE_FORMAT: u32 = 1;

/// Writes the page unless it is up to date, and returns the number of pairs on it.
pub fn publish(
    output: &dyn Destination,
    assignment: &Assignment,
    programs: &ClassPrograms,
) -> Result<(usize, Similarity)> {
    let inputs = digest_of_inputs(assignment, programs);
    // The checksum covers the page and the number too, so damage to either file is harmless.
    let record = |pairs: usize, page: &[u8]| {
        let mut hasher = blake3::Hasher::new_keyed(inputs.as_bytes());
        let checksum = hasher.update(&(pairs as u64).to_le_bytes()).update(page).finalize();
        json!({ "format": CACHE_FORMAT, "pairs": pairs, "checksum": checksum.to_string() })
    };
    let cached_pairs = || {
        let read = |name| fs::read(output.path().join(name)).ok();
        let cached: Value = serde_json::from_slice(&read(CACHE)?).ok()?;
        let pairs = usize::try_from(cached["pairs"].as_u64()?).ok()?;
        (cached == record(pairs, &read(PAGE)?)).then_some(pairs)
    };
    if let Some(pairs) = cached_pairs() {
        return Ok((pairs, Similarity::Reused));
    }
    let page = PairsPage::of(title(assignment), programs);
    let (pairs, text) = (page.pairs.len(), finish(&page)?);
    output.write(PAGE, text.as_bytes())?;
    output.write(CACHE, record(pairs, text.as_bytes()).to_string().as_bytes())?;
    Ok((pairs, Similarity::Computed))
}

fn digest_of_inputs(assignment: &Assignment, programs: &ClassPrograms) -> blake3::Hash {
    let files = |sources: &[Source]| -> Value {
        let text = |source: &Source| blake3::hash(source.text.as_bytes()).to_string();
        sources.iter().map(|it| json!([it.path, it.language, text(it)])).collect()
    };
    let students = programs.authors.iter().zip(&programs.sources);
    let students: Value = students.map(|(it, own)| json!([it.id, it.name, files(own)])).collect();
    let version = assignment.catalog.version;
    let inputs = json!([version, title(assignment), files(&programs.starter), students]);
    blake3::hash(inputs.to_string().as_bytes())
}

#[derive(Template)]
#[template(path = "pairs.html")]
struct PairsPage<'a> {
    title: &'a str,
    pairs: Vec<Compared<'a>>,
}

struct Compared<'a> {
    percent: f64,
    sides: [(&'a Grade, Vec<Listing<'a>>); 2],
}

impl<'a> PairsPage<'a> {
    fn of(title: &'a str, programs: &'a ClassPrograms) -> Self {
        let pairs = similarity::pairs(&programs.sources, &programs.starter);
        PairsPage { title, pairs: pairs.iter().map(|pair| Compared::of(pair, programs)).collect() }
    }
}

impl<'a> Compared<'a> {
    fn of(pair: &Pair, programs: &'a ClassPrograms) -> Self {
        let side = |program: usize| {
            let listings = programs.sources[program].iter().map(|source| {
                let shared = pair.shared_lines(source);
                Listing::of(&source.path, &source.text, |line| shared.contains(&line))
            });
            (programs.authors[program], listings.collect())
        };
        Compared { percent: (100.0 * pair.similarity).round(), sides: pair.programs.map(side) }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use viva_assignment::{Catalog, RUBRIC_FILE};
    use viva_model::submission::File;

    use super::*;

    impl Destination for tempfile::TempDir {
        fn path(&self) -> &Path {
            self.path()
        }

        fn write(&self, relative: &str, bytes: &[u8]) -> Result<()> {
            fs::create_dir_all(self.path().join(relative).with_file_name(""))?;
            Ok(fs::write(self.path().join(relative), bytes)?)
        }

        fn keep_only(&self, _: &str, _: Vec<String>) -> Result<()> {
            unreachable!("this page removes no file")
        }
    }

    #[test]
    fn programs_are_compared_again_only_if_the_page_could_differ() {
        static CATALOG: Catalog = Catalog::with_checkers(&[]);
        let rubric = File { path: RUBRIC_FILE.into(), bytes: b"format = 1".into() };
        let assignment = Assignment::parse("sample", vec![rubric], &CATALOG).unwrap();
        let source = |text: &str| Source {
            path: "main.py".into(),
            language: "python".into(),
            text: text.into(),
        };
        let output = tempfile::tempdir().unwrap();
        let compare = |id: &str, text, starter| {
            let author = Grade { id: id.into(), ..Grade::default() };
            let (sources, starter) = (vec![vec![source(text)]], vec![source(starter)]);
            let programs = ClassPrograms { authors: vec![&author], sources, starter };
            publish(&output, &assignment, &programs).unwrap().1
        };
        for (id, text, starter) in [
            ("sam", "a = 1", ""),
            ("sam", "a = 2", ""),
            ("kim", "a = 2", ""),
            ("kim", "a = 2", "b"),
        ] {
            assert_eq!(compare(id, text, starter), Similarity::Computed);
            assert_eq!(compare(id, text, starter), Similarity::Reused);
        }
    }
}
