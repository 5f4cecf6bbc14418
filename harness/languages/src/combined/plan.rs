//! Decides which patches go into one build, and numbers their versions.

use std::collections::BTreeSet;

use tree_sitter::Tree;

use super::constants::Constants;
use super::sites::{EditedCopy, Placement, SiteFinder, SiteKind};
use super::table::SiteTable;
use super::text::{CombinedText, CopiesByVersion};
use crate::build::group::Member;
use crate::build::job::BuildJob;
use crate::edits::Patch;
use crate::hosts::Inclusion;
use crate::{Source, syntax};

/// The microseconds that the patches without a site may cost in builds of their own. The later
/// ones are not tried.
const OWN_BUILDS_EFFORT: u64 = 200_000;
/// The microseconds for finding the sites of one patch.
const PLACEMENT_EFFORT: u64 = 100;

pub struct Plan<'a> {
    pub files: Vec<PlannedFile<'a>>,
    /// The number of each patch's version.
    pub numbers: Vec<usize>,
    inclusions: Vec<Inclusion>,
}

/// One of the student's files.
pub struct PlannedFile<'a> {
    /// Its index among the program's sources.
    pub index: usize,
    pub source: &'a Source,
    pub member: &'a Member,
    pub tree: Tree,
    pub copies: CopiesByVersion,
}

impl<'a> Plan<'a> {
    pub fn new(
        job: &'a BuildJob,
        table: &'static SiteTable,
        patches: &[Patch],
    ) -> Option<Plan<'a>> {
        let (mut files, mut placed) = (Vec::new(), Vec::new());
        let mut inclusions = vec![Inclusion::LeftOut; patches.len()];
        let mut bytes = 0;
        for (index, source) in job.candidate.sources.iter().enumerate() {
            let (own, others): (Vec<_>, Vec<_>) =
                job.copy.members.iter().partition(|it| it.parsed.source.path == source.path);
            let others: Vec<_> = others.iter().map(|it| &it.parsed.source).collect();
            let (member, tree) = (*own.first()?, syntax::parse(source)?);
            let constants = Constants::of(table, source, &tree, &others);
            let mut finder = SiteFinder::new(table, source, &tree)?;
            for (at, patch) in patches.iter().enumerate().filter(|(_, it)| it.file == index) {
                let copies = match place(&mut finder, &constants, patch) {
                    Placement::Copies(copies) => copies,
                    Placement::NoSite => continue,
                    Placement::SyntaxError => {
                        inclusions[at] = Inclusion::Invalid;
                        continue;
                    }
                };
                let is_global = |it: &EditedCopy| matches!(it.site.kind, SiteKind::Global(_));
                let size: usize = copies.iter().map(|it| it.text.len()).sum();
                // A file that others include cannot have the function that sets the globals.
                if bytes + size <= table.max_bytes
                    && !(member.is_imported && copies.iter().any(is_global))
                {
                    bytes += size;
                    placed.push((at, copies));
                }
            }
            files.push(PlannedFile { index, source, member, tree, copies: CopiesByVersion::new() });
        }
        // The versions of one site get neighbouring numbers, so that a short test finds them all.
        placed.sort_by_cached_key(|(at, copies)| {
            (patches[*at].file, copies.iter().map(|it| it.site.clone()).collect::<Vec<_>>())
        });
        let mut numbers = vec![0; patches.len()];
        for (number, (at, copies)) in (1..).zip(placed) {
            (numbers[at], inclusions[at]) = (number, Inclusion::Included);
            files[patches[at].file].copies.insert(number, copies);
        }
        Some(Plan { files, numbers, inclusions })
    }

    pub fn versions(&self) -> BTreeSet<usize> {
        self.files.iter().flat_map(|file| file.copies.keys().copied()).collect()
    }

    pub fn remove(&mut self, versions: &BTreeSet<usize>, why: Inclusion) {
        for file in &mut self.files {
            file.copies.retain(|version, _| !versions.contains(version));
        }
        let all = self.inclusions.iter_mut().zip(&self.numbers);
        all.filter(|(_, number)| versions.contains(number)).for_each(|(it, _)| *it = why);
    }

    /// Only the first few patches that are left out get builds of their own, at this effort each.
    pub fn inclusions(&self, build_effort: u64) -> Vec<Inclusion> {
        let mut inclusions = self.inclusions.clone();
        let left_out = inclusions.iter_mut().filter(|it| **it == Inclusion::LeftOut);
        let affordable = (OWN_BUILDS_EFFORT / build_effort.max(1)) as usize;
        left_out.skip(affordable).for_each(|it| *it = Inclusion::Invalid);
        inclusions
    }

    pub fn microseconds(&self) -> u64 {
        PLACEMENT_EFFORT * self.numbers.len() as u64
    }
}

pub fn place(finder: &mut SiteFinder, constants: &Constants, patch: &Patch) -> Placement {
    match constants.inlined(patch).map(|inlined| finder.place(&inlined)) {
        // The name of the constant may also be that of something else.
        Some(Placement::SyntaxError) => Placement::NoSite,
        Some(placement) => placement,
        None => finder.place(patch),
    }
}

impl PlannedFile<'_> {
    pub fn text(&self, table: &SiteTable) -> CombinedText {
        CombinedText::new(table, self.tree.root_node(), self.source, &self.copies)
    }

    pub fn text_without_copies(&self, table: &SiteTable) -> CombinedText {
        CombinedText::new(table, self.tree.root_node(), self.source, &CopiesByVersion::new())
    }
}
