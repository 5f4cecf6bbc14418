//! Decides which failing programs have the same bug.
//!
//! Each group is compared with only the largest few, so the time grows in step with the class.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::failure::{ClassFailures, Failure};
use super::run_set::RunSet;

/// Other groups are compared with this many of the largest.
const MAX_LEADERS: usize = 64;
/// The most bugs that the failed runs of one program are taken apart into.
const MAX_BUGS: usize = 3;
/// A second bug can hide the first in a few runs, so this share of a bug's runs is enough to have it.
const MIN_SHARE: f64 = 0.8;
/// The correlation of their failed runs from which two groups are joined: if their repairs correct
/// the same mistake, if they correct the same kind of mistake, and if one group has no repair.
const MIN_CORRELATIONS: [f64; 3] = [0.4, 0.6, 0.75];
/// Groups that give the same wrong numbers in this share of their failed runs have the same bug.
const MIN_AGREEMENT: f64 = 0.6;

pub struct Group<'c, 'a> {
    /// Never empty. The first fails the runs that are typical of the bug.
    pub members: Vec<&'c Failure<'a>>,
    /// Those who are also in another group.
    pub with_other_bugs: Vec<&'c Failure<'a>>,
    /// The mistakes that are all that is wrong with some member's program, and their kinds.
    mistakes: BTreeSet<&'a str>,
    kinds: BTreeSet<&'a str>,
}

/// Every failure is in at least one group.
pub fn groups<'c, 'a>(class: &'c ClassFailures<'a>) -> Vec<Group<'c, 'a>> {
    let mut groups = alike(&class.failures);
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.runs().count()));
    take_combinations_apart(&mut groups);
    let mut groups = join_similar(groups, class.tried());
    add_to_further_groups(&mut groups, class);
    join_single_students(groups)
}

impl<'c, 'a> Group<'c, 'a> {
    fn of(members: Vec<&'c Failure<'a>>) -> Self {
        let (mistakes, kinds) = members.iter().filter_map(|it| it.only_mistake()).unzip();
        Group { members, with_other_bugs: Vec::new(), mistakes, kinds }
    }

    pub fn first(&self) -> &'c Failure<'a> {
        self.members[0]
    }

    pub fn all(&self) -> impl Iterator<Item = &'c Failure<'a>> + Clone {
        self.members.iter().chain(&self.with_other_bugs).copied()
    }

    fn runs(&self) -> &'c RunSet {
        &self.first().runs
    }

    /// Whether a program with these failed runs may have this bug, among others.
    fn is_part_of(&self, runs: &RunSet) -> bool {
        let shared = self.runs().count_shared(runs) as f64;
        self.first().has_telling_runs() && shared >= MIN_SHARE * self.runs().count() as f64
    }

    /// Whether a smaller group has the same bug. `tried` is the number of all runs.
    fn is_like(&self, other: &Group, tried: usize) -> bool {
        let has_same_mistake = !self.mistakes.is_disjoint(&other.mistakes);
        let agreement = self.first().agreement_with(other.first());
        let differ_little = self.runs().distance(other.runs()) * 4 <= self.runs().count();
        let fail_most = self.first().fails_most_runs() && other.first().fails_most_runs();
        match agreement {
            Some(share) if share >= MIN_AGREEMENT && differ_little => return true,
            Some(_) if fail_most => return false,
            _ => {}
        }
        if !self.first().has_telling_runs() && !other.first().has_telling_runs() {
            return has_same_mistake && differ_little;
        }
        // If many programs fail exactly the same runs, they are no accidental variation.
        let is_stray = other.members.len() == 1 || other.members.len() * 3 <= self.members.len();
        let agreements = [
            has_same_mistake,
            is_stray && !self.kinds.is_disjoint(&other.kinds),
            is_stray && (self.kinds.is_empty() || other.kinds.is_empty()),
        ];
        let correlation = self.runs().correlation(other.runs(), tried);
        agreements.into_iter().zip(MIN_CORRELATIONS).any(|(agree, min)| agree && correlation >= min)
    }
}

/// Items with equal keys, in the order in which they first appear.
fn by_key<T, K: Hash + Eq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut lists) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(lists.len());
        lists.resize_with(lists.len().max(place + 1), Vec::new);
        lists[place].push(item);
    }
    lists
}

/// Groups programs that fail the same runs. Where that says little, they must also give the same
/// wrong numbers, or else have the same repair, or else the same cause.
fn alike<'c, 'a>(failures: &'c [Failure<'a>]) -> Vec<Group<'c, 'a>> {
    let key = |&failure: &&'c Failure<'a>| {
        let numbers: Vec<_> = failure.wrong_numbers.iter().collect();
        let further = match failure {
            _ if failure.has_telling_runs() && !failure.fails_most_runs() => Default::default(),
            _ if failure.has_telling_runs() || !numbers.is_empty() => (numbers, None, None),
            _ if failure.repair.is_some() => (numbers, Some(&failure.mistakes), None),
            _ => (numbers, None, Some(failure.cause)),
        };
        (&failure.runs, further)
    };
    by_key(failures.iter(), key).into_iter().map(Group::of).collect()
}

/// If a group fails the runs of two or three larger groups together, its members move to those.
fn take_combinations_apart(groups: &mut Vec<Group>) {
    let mut order: Vec<_> = (0..groups.len()).collect();
    order.sort_by_key(|&index| groups[index].runs().count());
    let (mut leaders, mut is_kept) = (Vec::new(), vec![true; groups.len()]);
    for index in order {
        match parts_of(&groups[index], leaders.iter().map(|&it| (it, &groups[it]))) {
            Some(parts) => {
                let members = groups[index].members.clone();
                parts.into_iter().for_each(|part| groups[part].with_other_bugs.extend(&members));
                is_kept[index] = false;
            }
            None if index < MAX_LEADERS => leaders.push(index),
            None => {}
        }
    }
    let mut is_kept = is_kept.into_iter();
    groups.retain(|_| is_kept.next() == Some(true));
}

/// The indexes of the leaders whose failed runs add up to those of this group.
fn parts_of<'g, 'c: 'g, 'a: 'c>(
    group: &Group,
    leaders: impl Iterator<Item = (usize, &'g Group<'c, 'a>)>,
) -> Option<Vec<usize>> {
    // A program that one edit repairs has one bug.
    if !group.mistakes.is_empty() || !group.first().has_telling_runs() {
        return None;
    }
    let runs = group.runs();
    let may_be_part = |it: &Group| it.members.len() >= group.members.len() && it.is_part_of(runs);
    let leaders: Vec<_> = leaders.filter(|(_, it)| may_be_part(it)).collect();
    let (mut parts, mut explained) = (Vec::new(), RunSet::default());
    while parts.len() < MAX_BUGS {
        let with = |&(index, leader): &(usize, &Group)| {
            let mut together = explained.clone();
            together.add(leader.runs());
            (index, together)
        };
        let (index, together) = leaders.iter().map(with).min_by_key(|it| it.1.distance(runs))?;
        let (before, after) = (explained.distance(runs), together.distance(runs));
        // A further bug must explain most of what the others left open.
        let is_progress = if parts.is_empty() { after < before } else { after * 2 < before };
        if !is_progress {
            break;
        }
        parts.push(index);
        explained = together;
    }
    (parts.len() > 1 && explained.distance(runs) * 10 <= runs.count()).then_some(parts)
}

/// Each group joins the likeliest of the larger groups that seem to have its bug.
fn join_similar<'c, 'a>(groups: Vec<Group<'c, 'a>>, tried: usize) -> Vec<Group<'c, 'a>> {
    let mut joined = Vec::<Group>::new();
    for group in groups {
        let leaders = joined.iter_mut().take(MAX_LEADERS).filter(|it| it.is_like(&group, tried));
        let Some(leader) = leaders.min_by_key(|it| it.runs().distance(group.runs())) else {
            joined.push(group);
            continue;
        };
        leader.members.extend(group.members);
        leader.with_other_bugs.extend(group.with_other_bugs);
    }
    for group in &mut joined {
        group.with_other_bugs.sort_by_key(|failure| failure.student);
        group.with_other_bugs.dedup_by_key(|failure| failure.student);
    }
    joined
}

/// Finds a known bug in a program whose other bug is unknown, or fails the same runs and more.
fn add_to_further_groups(groups: &mut [Group], class: &ClassFailures) {
    let runs_of_its_checks = |group: &Group| {
        let mut runs = RunSet::default();
        group.first().checks.iter().for_each(|check| runs.add(&class.checks[check.id].runs));
        runs
    };
    let leaders = groups.iter().take(MAX_LEADERS).enumerate();
    let leaders = leaders.filter(|(_, it)| it.members.len() > 1 && it.first().has_telling_runs());
    let leaders: Vec<_> = leaders.map(|(index, it)| (index, it, runs_of_its_checks(it))).collect();
    let mut additions = Vec::new();
    for (own, group) in groups.iter().enumerate() {
        for &failure in group.members.iter().filter(|it| it.only_mistake().is_none()) {
            for (index, leader, checks) in leaders.iter().filter(|it| it.0 != own) {
                let is_rarer = group.members.len() < leader.members.len();
                let mut others = failure.mistakes.difference(&group.mistakes);
                let has_its_mistake = others.any(|mistake| leader.mistakes.contains(mistake))
                    && (is_rarer || !group.mistakes.is_empty());
                let fails_its_checks_alike =
                    group.mistakes.is_empty() && failure.runs.within(checks) == *leader.runs();
                if fails_its_checks_alike || has_its_mistake && leader.is_part_of(&failure.runs) {
                    additions.push((*index, failure));
                }
            }
        }
    }
    additions.into_iter().for_each(|(index, failure)| groups[index].with_other_bugs.push(failure));
}

/// Students who are still alone form a group if their programs need the same repair.
fn join_single_students<'c, 'a>(groups: Vec<Group<'c, 'a>>) -> Vec<Group<'c, 'a>> {
    let is_single = |group: &Group| group.all().count() == 1 && group.first().repair.is_some();
    let (singles, mut groups): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_single);
    let listed: BTreeSet<_> = groups.iter().flat_map(Group::all).map(|it| it.student).collect();
    let singles = singles.iter().map(Group::first).filter(|it| !listed.contains(&it.student));
    let singles = by_key(singles, |&failure| &failure.mistakes);
    groups.extend(singles.into_iter().map(Group::of));
    groups
}
