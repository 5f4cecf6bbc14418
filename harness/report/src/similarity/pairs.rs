//! Finds the pairs of programs that share the most uncommon code.
//!
//! Short programs for the same task are naturally similar. So a pair of statements counts for less
//! the more programs contain it.

use std::collections::HashMap;

use super::{Match, Profile};

const MAX_PAIRS: usize = 20;
/// Each program is paired with at most this many of the programs that are most similar to it.
const MAX_MATCHES: usize = 3;
const MIN_SIMILARITY: f64 = 0.3;
/// Reading two numbers and printing their sum takes up to six statements. Programs of that size
/// must be more similar.
const MAX_STATEMENTS_IF_TINY: usize = 6;
const MIN_SIMILARITY_IF_TINY: f64 = 0.6;
/// A short program is paired only if its language has enough programs to show which code is common.
const MIN_PROGRAMS_IF_SHORT: usize = 10;
/// This is added to each program's total weight, so that a few rare shapes are not enough to make
/// two tiny programs a pair.
const EXTRA_WEIGHT: f64 = 4.0;
/// A shape is ignored if more than this many programs have it, however large the class is.
const MAX_PROGRAMS_PER_SHAPE: usize = 40;

#[derive(Debug)]
pub struct Pair {
    pub shown: Match,
    /// From 0 to 1.
    pub similarity: f64,
}

/// Returns the most similar pairs, best first. Each program comes with its index in the class. A
/// pair is left out if better pairs already connect its two programs.
pub(super) fn find(programs: &[(usize, &Profile)]) -> Vec<Pair> {
    let index = Index::of(programs.iter().map(|&(_, profile)| profile).collect());
    let mut close: Vec<_> = (0..programs.len()).flat_map(|one| index.closest(one)).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut cluster: Vec<_> = (0..programs.len()).collect();
    let unlinked = close.into_iter().filter(|&(_, [a, b])| {
        let (kept, joined) = (cluster[a], cluster[b]);
        if kept != joined {
            cluster.iter_mut().filter(|it| **it == joined).for_each(|it| *it = kept);
        }
        kept != joined
    });
    let pair = |(similarity, both): (f64, [usize; 2])| {
        let [(a, one), (b, other)] = both.map(|at| programs[at]);
        let shared = one.links_shared_with(other).filter(|it| index.holders.contains_key(it));
        Pair { similarity, shown: Match { programs: [a, b], shared: shared.collect() } }
    };
    unlinked.take(MAX_PAIRS).map(pair).collect()
}

struct Index<'a> {
    profiles: Vec<&'a Profile<'a>>,
    programs_per_language: HashMap<&'a str, usize>,
    /// Maps each uncommon shape to the programs that have it.
    holders: HashMap<u64, Vec<usize>>,
    /// The total weight of each program's uncommon shapes.
    weights: Vec<f64>,
}

impl<'a> Index<'a> {
    fn of(profiles: Vec<&'a Profile<'a>>) -> Self {
        let mut holders = HashMap::<_, Vec<_>>::new();
        let mut programs_per_language = HashMap::<_, usize>::new();
        for (program, profile) in profiles.iter().enumerate() {
            profile.links.iter().for_each(|&shape| holders.entry(shape).or_default().push(program));
            *programs_per_language.entry(profile.language).or_default() += 1;
        }
        holders.retain(|_, all| {
            let third = programs_per_language[profiles[all[0]].language] / 3;
            all.len() <= third.clamp(3, MAX_PROGRAMS_PER_SHAPE)
        });
        let total = |profile: &&Profile| {
            profile.links.iter().filter_map(|shape| holders.get(shape)).map(|it| weight(it)).sum()
        };
        Index {
            weights: profiles.iter().map(total).collect(),
            profiles,
            programs_per_language,
            holders,
        }
    }

    /// Finds the programs that are most similar to one program. The similarity of two programs is
    /// the weight that they share, divided by the geometric mean of their total weights.
    fn closest(&self, one: usize) -> Vec<(f64, [usize; 2])> {
        let mut shared = HashMap::<usize, f64>::new();
        for holders in self.profiles[one].links.iter().filter_map(|shape| self.holders.get(shape)) {
            let weight = weight(holders);
            for &other in holders.iter().filter(|&&other| other != one) {
                *shared.entry(other).or_default() += weight;
            }
        }
        let similarity = |(other, shared): (usize, f64)| {
            let whole = (self.weights[one] + EXTRA_WEIGHT) * (self.weights[other] + EXTRA_WEIGHT);
            (shared / whole.sqrt(), [one.min(other), one.max(other)])
        };
        let mut close: Vec<_> = shared.into_iter().map(similarity).collect();
        close.retain(|&(similarity, both)| both.iter().all(|&it| self.is_enough(similarity, it)));
        close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        close.truncate(MAX_MATCHES);
        close
    }

    fn is_enough(&self, similarity: f64, program: usize) -> bool {
        let profile = self.profiles[program];
        let is_tiny = profile.statements.len() <= MAX_STATEMENTS_IF_TINY;
        let is_in_a_class = self.programs_per_language[profile.language] >= MIN_PROGRAMS_IF_SHORT;
        similarity >= if is_tiny { MIN_SIMILARITY_IF_TINY } else { MIN_SIMILARITY }
            && (is_in_a_class || !profile.is_short())
    }
}

/// Rarer shapes weigh more. The weight is 1 for a shape in one or two programs, and 0.5 for a shape
/// in five.
fn weight(holders: &[usize]) -> f64 {
    1.0 / ((holders.len().max(2) - 1) as f64).sqrt()
}
