//! Finds pairs of programs with a similar structure, for a person to look at. This never affects a
//! score.
//!
//! Short programs for the same task are naturally similar. So a pair of statements counts for less
//! the more programs contain it, and does not count at all if it is in the starter code.

mod tokens;

use std::collections::{BTreeSet, HashMap, HashSet};

use viva_languages::Source;
use viva_model::jobs;

const MAX_PAIRS: usize = 20;
/// Each program is paired with at most this many of the programs that are most similar to it.
const MAX_MATCHES: usize = 3;
const MIN_SIMILARITY: f64 = 0.3;
/// This is added to each program's total weight, so that a few rare shapes are not enough to make
/// two tiny programs a pair.
const EXTRA_WEIGHT: f64 = 4.0;
/// A shape is ignored if more than this many programs have it, however large the class is.
const MAX_PROGRAMS_PER_SHAPE: usize = 40;

/// Two programs, by their indexes.
#[derive(Debug)]
pub struct Pair {
    pub programs: [usize; 2],
    /// From 0 to 1.
    pub similarity: f64,
    /// The uncommon shapes that both programs have.
    shared: HashSet<u64>,
}

impl Pair {
    /// The lines of one of the pair's files that the other program has too.
    pub fn shared_lines(&self, source: &Source) -> BTreeSet<usize> {
        let links = tokens::links(source).into_iter();
        links.filter(|link| self.shared.contains(&link.shape)).flat_map(|link| link.lines).collect()
    }
}

/// Returns the most similar pairs, best first. A pair is left out if better pairs already connect
/// its two programs, so that many copies of one program do not fill the list.
pub fn pairs(programs: &[Vec<Source>], starter: &[Source]) -> Vec<Pair> {
    let index = Index::of(programs, starter);
    let mut close: Vec<_> = (0..programs.len()).flat_map(|one| index.closest(one)).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut cluster: Vec<_> = (0..programs.len()).collect();
    let unlinked = close.into_iter().filter(|&(_, [a, b])| {
        let (kept, joined) = (cluster[a], cluster[b]);
        if kept != joined {
            cluster
                .iter_mut()
                .filter(|cluster| **cluster == joined)
                .for_each(|cluster| *cluster = kept);
        }
        kept != joined
    });
    let pair =
        |(similarity, programs)| Pair { programs, similarity, shared: index.shared(programs) };
    unlinked.take(MAX_PAIRS).map(pair).collect()
}

struct Index {
    /// Each program's shapes, sorted, without the common ones.
    shapes: Vec<Vec<u64>>,
    /// Maps each shape to the programs that have it.
    holders: HashMap<u64, Vec<usize>>,
    /// The total weight of each program's shapes.
    weights: Vec<f64>,
}

impl Index {
    fn of(programs: &[Vec<Source>], starter: &[Source]) -> Index {
        let mut shapes = jobs::map(programs, jobs::cores(), |program| shapes_of(program));
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (program, shapes) in shapes.iter().enumerate() {
            shapes.iter().for_each(|&shape| holders.entry(shape).or_default().push(program));
        }
        for shape in shapes_of(starter) {
            holders.remove(&shape);
        }
        let language = |program: usize| programs[program].first().map(|source| &source.language);
        let mut programs_per_language = HashMap::<_, usize>::new();
        (0..programs.len())
            .for_each(|program| *programs_per_language.entry(language(program)).or_default() += 1);
        // Ignore a shape if more than a third of the programs in its language have it.
        holders.retain(|_, all| {
            all.len()
                <= (programs_per_language[&language(all[0])] / 3).clamp(3, MAX_PROGRAMS_PER_SHAPE)
        });
        shapes.iter_mut().for_each(|shapes| shapes.retain(|shape| holders.contains_key(shape)));
        let total = |shapes: &Vec<u64>| shapes.iter().map(|shape| weight(&holders[shape])).sum();
        Index { weights: shapes.iter().map(total).collect(), shapes, holders }
    }

    /// Finds the programs that are most similar to one program. The similarity of two programs is
    /// the weight that they share, divided by the geometric mean of their total weights.
    fn closest(&self, one: usize) -> Vec<(f64, [usize; 2])> {
        let mut shared = HashMap::<usize, f64>::new();
        for holders in self.shapes[one].iter().map(|shape| &self.holders[shape]) {
            let weight = weight(holders);
            for &other in holders.iter().filter(|&&other| other != one) {
                *shared.entry(other).or_default() += weight;
            }
        }
        let similarity = |(other, shared): (usize, f64)| {
            let whole = (self.weights[one] + EXTRA_WEIGHT) * (self.weights[other] + EXTRA_WEIGHT);
            (shared / whole.sqrt(), [one.min(other), one.max(other)])
        };
        let mut close: Vec<_> =
            shared.into_iter().map(similarity).filter(|pair| pair.0 >= MIN_SIMILARITY).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        close.truncate(MAX_MATCHES);
        close
    }

    fn shared(&self, [a, b]: [usize; 2]) -> HashSet<u64> {
        let in_both = |shape: &u64| self.shapes[b].binary_search(shape).is_ok();
        self.shapes[a].iter().copied().filter(in_both).collect()
    }
}

/// Rarer shapes weigh more. The weight is 1 for a shape in one or two programs, and 0.5 for a shape
/// in five.
fn weight(holders: &[usize]) -> f64 {
    1.0 / ((holders.len().max(2) - 1) as f64).sqrt()
}

fn shapes_of(program: &[Source]) -> Vec<u64> {
    let mut shapes: Vec<_> =
        program.iter().flat_map(tokens::links).map(|link| link.shape).collect();
    shapes.sort_unstable();
    shapes.dedup();
    shapes
}

#[cfg(test)]
mod sample_class;
#[cfg(test)]
mod tests;
