//! Finds groups of copies and pairs of similar programs, for a person to look at. This never
//! affects a score.

mod groups;
mod near_copies;
mod pairs;
mod phrases;
mod tokens;
mod wording;

use std::collections::{BTreeSet, HashSet};

pub use groups::{Group, Likeness};
pub use pairs::Pair;
use phrases::Phrase;
pub use phrases::words;
pub use tokens::is_string;
use viva_languages::Source;
use viva_model::jobs;

/// With fewer different statements than this, independent students often write the same structure.
const MIN_STATEMENTS: usize = 8;

pub struct Comparison {
    /// The largest group comes first.
    pub groups: Vec<Group>,
    /// The most similar pair comes first. Of each group, only the first member takes part.
    pub pairs: Vec<Pair>,
}

/// Compares a class. `handout` has the [`words`] of the assignment, with a space around each.
pub fn compare(programs: &[Vec<Source>], starter: &[Source], handout: &str) -> Comparison {
    let starter = Profile::of(starter);
    let programs = Vec::from_iter(programs);
    let profiles = jobs::map(&programs, jobs::cores(), |&it| Profile::of(it).without(&starter));
    let groups = groups::find(&profiles, &wording::Given::new(handout, &starter));
    // A group counts as one program, so that its code does not look common.
    let copies: HashSet<_> = groups.iter().flat_map(|group| &group.members[1..]).collect();
    let compared = profiles.iter().enumerate().filter(|(program, _)| !copies.contains(program));
    let pairs = pairs::find(&compared.collect::<Vec<_>>());
    Comparison { groups, pairs }
}

/// What is compared of one program. Each list is sorted and has no duplicates.
struct Profile<'a> {
    language: &'a str,
    /// The shapes of its statements.
    statements: Vec<u64>,
    /// The shapes of its pairs of related statements.
    links: Vec<u64>,
    phrases: Vec<Phrase>,
}

impl<'a> Profile<'a> {
    fn of(program: &'a [Source]) -> Self {
        let outlines: Vec<_> = program.iter().map(tokens::outline).collect();
        Profile {
            language: program.first().map_or("", |source| &source.language),
            statements: sorted(outlines.iter().flat_map(|it| &it.statements).copied()),
            links: sorted(outlines.iter().flat_map(|it| &it.links).map(|link| link.shape)),
            phrases: sorted(outlines.into_iter().flat_map(|it| it.phrases)),
        }
    }

    fn without(mut self, starter: &Profile) -> Self {
        self.statements.retain(|it| starter.statements.binary_search(it).is_err());
        self.links.retain(|it| starter.links.binary_search(it).is_err());
        self.phrases.retain(|it| starter.phrases.binary_search(it).is_err());
        self
    }

    fn is_short(&self) -> bool {
        self.statements.len() < MIN_STATEMENTS
    }

    /// It is equal for programs that differ only in names, strings, comments and layout.
    fn structure(&self) -> (&str, &[u64], &[u64]) {
        (self.language, &self.statements, &self.links)
    }

    fn links_shared_with(&self, other: &Profile) -> impl Iterator<Item = u64> {
        self.links.iter().copied().filter(|link| other.links.binary_search(link).is_ok())
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}

/// Two programs to show side by side.
#[derive(Debug)]
pub struct Match {
    /// Their indexes in the class.
    pub programs: [usize; 2],
    /// The shapes of the links that count as shared.
    shared: HashSet<u64>,
}

impl Match {
    /// The lines of one of the two programs' files that the other program has too.
    pub fn shared_lines(&self, source: &Source) -> BTreeSet<usize> {
        let links = tokens::outline(source).links.into_iter();
        links.filter(|link| self.shared.contains(&link.shape)).flat_map(|link| link.lines).collect()
    }
}

#[cfg(test)]
mod sample_class;
#[cfg(test)]
mod tests;
