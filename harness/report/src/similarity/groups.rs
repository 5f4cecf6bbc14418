//! Finds groups of programs that look like copies of one program, however many there are.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::near_copies::{self, overlap};
use super::wording::{self, Given};
use super::{Match, Profile};

/// With this many different statements, a program is too long to be written twice by chance.
const LONG: usize = 14;
/// A shorter program is a usual solution of the task, unless this many of its links are uncommon in
/// the rest of the class.
const MIN_UNCOMMON_LINKS: usize = 12;
/// So many matching programs are worth a look even if they are a usual solution.
const MANY: usize = 10;
/// Fewer near copies of a long program than this are left to the comparison of pairs.
const MIN_NEAR_COPIES: usize = 5;

#[derive(Debug)]
pub struct Group {
    /// The indexes of two or more programs. The first is the most typical one.
    pub members: Vec<usize>,
    pub likeness: Likeness,
    /// The first member, and the one that differs most from it.
    pub shown: Match,
}

#[derive(Debug, PartialEq)]
pub enum Likeness {
    /// The same structure, and these unusual comments, strings and names.
    SameWording(Vec<String>),
    SameStructure,
    NearlySameStructure,
    /// Nearly the same structure, which the rest of the class also comes close to.
    UsualSolution,
}

/// The indexes of programs that have the same or nearly the same structure.
type Cluster = Vec<usize>;

/// Returns the groups, largest first. A program is in at most one.
pub(super) fn find(profiles: &[Profile], given: &Given) -> Vec<Group> {
    let mut by_wording = wording::copies(profiles, given);
    let mut groups = Vec::new();
    let mut is_grouped = vec![false; profiles.len()];
    let (unusual, usual) = split_by_rarity(clusters(profiles), profiles);
    for members in unusual.into_iter().filter(|members| members.len() > 1) {
        members.iter().for_each(|&member| is_grouped[member] = true);
        let first = &profiles[members[0]];
        let same_wording = by_wording.remove(&members[0]).filter(|it| it.members == members);
        let likeness = match same_wording {
            Some(copies) => Likeness::SameWording(copies.evidence),
            None if members.iter().all(|&it| profiles[it].structure() == first.structure()) => {
                Likeness::SameStructure
            }
            None => Likeness::NearlySameStructure,
        };
        groups.push(Group::of(members, likeness, profiles));
    }
    for copies in by_wording.into_values().filter(|it| !is_grouped[it.members[0]]) {
        groups.push(Group::of(copies.members, Likeness::SameWording(copies.evidence), profiles));
    }
    groups.iter().flat_map(|group| &group.members).for_each(|&member| is_grouped[member] = true);
    for mut members in usual {
        members.retain(|&member| !is_grouped[member] && !profiles[member].is_short());
        if members.len() >= MANY {
            groups.push(Group::of(members, Likeness::UsualSolution, profiles));
        }
    }
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.members[0]));
    groups
}

impl Group {
    fn of(members: Vec<usize>, likeness: Likeness, profiles: &[Profile]) -> Group {
        let first = &profiles[members[0]];
        let others = members[1..].iter().map(|&it| (overlap(first, &profiles[it]), it));
        let (_, other) =
            others.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a group has two members");
        let shared = first.links_shared_with(&profiles[other]).collect();
        Group { shown: Match { programs: [members[0], other], shared }, members, likeness }
    }
}

/// Divides the whole class into clusters.
fn clusters(profiles: &[Profile]) -> Vec<Cluster> {
    let mut same = indexes_by_key(profiles.iter().map(Profile::structure));
    same.sort_by_key(|members| Reverse(members.len()));
    let (mut clusters, others): (Vec<_>, Vec<_>) =
        same.into_iter().partition(|members| profiles[members[0]].is_short());
    let firsts: Vec<_> = others.iter().map(|members| &profiles[members[0]]).collect();
    for near in near_copies::clusters(&firsts) {
        let is_long = firsts[near[0]].statements.len() >= LONG;
        let enough = if is_long { MIN_NEAR_COPIES } else { MANY };
        let parts: Vec<_> = near.into_iter().map(|at| others[at].clone()).collect();
        match parts.concat() {
            members if members.len() >= enough => clusters.push(members),
            _ => clusters.extend(parts),
        }
    }
    clusters
}

/// Returns the clusters whose structure two students are unlikely to write independently, and then
/// the rest. Each cluster counts once, so a program does not become common by being copied.
fn split_by_rarity(clusters: Vec<Cluster>, profiles: &[Profile]) -> (Vec<Cluster>, Vec<Cluster>) {
    let mut holders = HashMap::<_, usize>::new();
    let mut per_language = HashMap::<_, usize>::new();
    for first in clusters.iter().map(|members| &profiles[members[0]]) {
        first
            .links
            .iter()
            .for_each(|&link| *holders.entry((first.language, link)).or_default() += 1);
        *per_language.entry(first.language).or_default() += 1;
    }
    clusters.into_iter().partition(|members| {
        let first = &profiles[members[0]];
        let most = (per_language[first.language] / 4).max(3);
        let uncommon = first.links.iter().filter(|&&link| holders[&(first.language, link)] <= most);
        first.statements.len() >= LONG
            || !first.is_short() && uncommon.count() >= MIN_UNCOMMON_LINKS
    })
}

/// Collects the indexes of equal keys, in the order in which the keys first appear.
pub(super) fn indexes_by_key<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<Vec<usize>> {
    let mut indexes = HashMap::<_, Vec<_>>::new();
    keys.enumerate().for_each(|(index, key)| indexes.entry(key).or_default().push(index));
    let mut sets: Vec<_> = indexes.into_values().collect();
    sets.sort_unstable();
    sets
}
