//! The page that shows groups of copies and pairs of similar programs. Comparing a large class is slow, so the page
//! is kept for as long as nothing that it is made from has changed.

use std::fs;

use anyhow::Result;
use askama::Template;
use serde_json::{Value, json};
use viva_assignment::Assignment;
use viva_course::Grade;
use viva_languages::Source;

use super::listing::Listing;
use super::{finish, label, title};
use crate::figures::counted;
use crate::programs::ClassPrograms;
use crate::similarity::{self, Group, Likeness, Match};
use crate::{Destination, Similarity, file_stem};

const PAGE: &str = "report/similar.html";
const CACHE: &str = ".viva/similarity.json";
/// Increase this when the comparison or the page changes, so that stored pages are replaced.
const CACHE_FORMAT: u32 = 2;

/// How many groups and pairs the page shows.
#[derive(Clone, Copy)]
pub struct Listed {
    pub groups: usize,
    pub pairs: usize,
}

/// Writes the page unless it is up to date.
pub fn publish(
    output: &dyn Destination,
    assignment: &Assignment,
    programs: &ClassPrograms,
) -> Result<(Listed, Similarity)> {
    let inputs = digest_of_inputs(assignment, programs);
    // The checksum covers the page and the numbers too, so damage to either file is harmless.
    let record = |Listed { groups, pairs }, page: &[u8]| {
        let mut hasher = blake3::Hasher::new_keyed(inputs.as_bytes());
        hasher.update(format!("{groups} {pairs} ").as_bytes());
        let checksum = hasher.update(page).finalize().to_string();
        json!({ "format": CACHE_FORMAT, "groups": groups, "pairs": pairs, "checksum": checksum })
    };
    let cached = || {
        let read = |name| fs::read(output.path().join(name)).ok();
        let cached: Value = serde_json::from_slice(&read(CACHE)?).ok()?;
        let count = |name: &str| usize::try_from(cached[name].as_u64()?).ok();
        let listed = Listed { groups: count("groups")?, pairs: count("pairs")? };
        (cached == record(listed, &read(PAGE)?)).then_some(listed)
    };
    if let Some(listed) = cached() {
        return Ok((listed, Similarity::Reused));
    }
    let page = PairsPage::of(title(assignment), programs);
    let listed = Listed { groups: page.groups.len(), pairs: page.pairs.len() };
    let text = finish(&page)?;
    output.write(PAGE, text.as_bytes())?;
    output.write(CACHE, record(listed, text.as_bytes()).to_string().as_bytes())?;
    Ok((listed, Similarity::Computed))
}

fn digest_of_inputs(assignment: &Assignment, programs: &ClassPrograms) -> blake3::Hash {
    let files = |sources: &[Source]| -> Value {
        let text = |source: &Source| blake3::hash(source.text.as_bytes()).to_string();
        sources.iter().map(|it| json!([it.path, it.language, text(it)])).collect()
    };
    let students = programs.authors.iter().zip(&programs.sources);
    let students: Value = students.map(|(it, own)| json!([it.id, it.name, files(own)])).collect();
    let version = assignment.catalog.version;
    let inputs =
        json!([version, title(assignment), files(&programs.starter), programs.handout, students]);
    blake3::hash(inputs.to_string().as_bytes())
}

#[derive(Template)]
#[template(path = "pairs.html")]
struct PairsPage<'a> {
    title: &'a str,
    groups: Vec<ShownGroup<'a>>,
    /// Each pair with its percentage.
    pairs: Vec<(f64, SideBySide<'a>)>,
}

struct ShownGroup<'a> {
    members: Vec<&'a Grade>,
    likeness: Likeness,
    example: SideBySide<'a>,
}

#[derive(Template)]
#[template(path = "side_by_side.html")]
struct SideBySide<'a> {
    sides: [(&'a Grade, Vec<Listing<'a>>); 2],
}

impl askama::filters::HtmlSafe for SideBySide<'_> {}

impl<'a> PairsPage<'a> {
    fn of(title: &'a str, programs: &'a ClassPrograms) -> Self {
        let found = similarity::compare(&programs.sources, &programs.starter, &programs.handout);
        let group = |Group { mut members, likeness, shown }| {
            members.sort_unstable();
            let members = members.into_iter().map(|member| programs.authors[member]).collect();
            ShownGroup { members, likeness, example: SideBySide::of(&shown, programs) }
        };
        let pairs = (found.pairs.iter())
            .map(|it| ((100.0 * it.similarity).round(), SideBySide::of(&it.shown, programs)))
            .collect();
        PairsPage { title, groups: found.groups.into_iter().map(group).collect(), pairs }
    }
}

impl<'a> SideBySide<'a> {
    fn of(shown: &Match, programs: &'a ClassPrograms) -> Self {
        let side = |program: usize| {
            let listings = programs.sources[program].iter().map(|source| {
                let shared = shown.shared_lines(source);
                Listing::of(&source.path, &source.text, |line| shared.contains(&line)).coloured()
            });
            (programs.authors[program], listings.collect())
        };
        SideBySide { sides: shown.programs.map(side) }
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
            let programs =
                ClassPrograms { authors: vec![&author], sources, starter, handout: String::new() };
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
