//! Pairs of programs with the same structure: a lead for a person, and never a score.
//!
//! Short programs for one task are alike by nature. So a pair of statements weighs less the more
//! programs have it, and nothing if the teacher handed it out.

mod tokens;

use std::collections::{BTreeSet, HashMap, HashSet};

use viva_languages::Source;
use viva_model::jobs;

const MOST_PAIRS: usize = 20;
/// Of each program, the closest others that are considered.
const CLOSEST: usize = 3;
const LEAST_LIKENESS: f64 = 0.3;
/// Added to each program's weight, so that a few rare shapes alone do not make a pair.
const DOUBT: f64 = 4.0;
/// A shape that more programs have is common, however large the class.
const MOST_HOLDERS: usize = 40;

/// Two programs, by their indexes.
#[derive(Debug)]
pub struct Pair {
    pub programs: [usize; 2],
    /// From 0 to 1.
    pub likeness: f64,
    /// The shapes that both have, and few others.
    shared: HashSet<u64>,
}

impl Pair {
    /// The lines of one of the pair's files that the other program has too.
    pub fn shared_lines(&self, source: &Source) -> BTreeSet<usize> {
        let links = tokens::links(source).into_iter();
        links.filter(|link| self.shared.contains(&link.shape)).flat_map(|link| link.lines).collect()
    }
}

/// The most alike pairs, best first. A pair is left out if better ones already link the two,
/// so that one ring of copies does not fill the list.
pub fn pairs(programs: &[Vec<Source>], starter: &[Source]) -> Vec<Pair> {
    let index = Index::of(programs, starter);
    let mut close: Vec<_> = (0..programs.len()).flat_map(|one| index.closest(one)).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut ring: Vec<_> = (0..programs.len()).collect();
    let unlinked = close.into_iter().filter(|&(_, [a, b])| {
        let (kept, joined) = (ring[a], ring[b]);
        if kept != joined {
            ring.iter_mut().filter(|ring| **ring == joined).for_each(|ring| *ring = kept);
        }
        kept != joined
    });
    let pair = |(likeness, programs)| Pair { programs, likeness, shared: index.shared(programs) };
    unlinked.take(MOST_PAIRS).map(pair).collect()
}

struct Index {
    /// Each program's shapes, sorted, without the common ones.
    shapes: Vec<Vec<u64>>,
    /// By shape, the programs that have it.
    holders: HashMap<u64, Vec<usize>>,
    /// Each program's whole weight.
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
        let mut writers = HashMap::<_, usize>::new();
        (0..programs.len()).for_each(|program| *writers.entry(language(program)).or_default() += 1);
        // Common: a third of those who write in that language have it.
        holders
            .retain(|_, all| all.len() <= (writers[&language(all[0])] / 3).clamp(3, MOST_HOLDERS));
        shapes.iter_mut().for_each(|shapes| shapes.retain(|shape| holders.contains_key(shape)));
        let total = |shapes: &Vec<u64>| shapes.iter().map(|shape| weight(&holders[shape])).sum();
        Index { weights: shapes.iter().map(total).collect(), shapes, holders }
    }

    /// The likeness is the shared weight, over the geometric mean of the two whole weights.
    fn closest(&self, one: usize) -> Vec<(f64, [usize; 2])> {
        let mut shared = HashMap::<usize, f64>::new();
        for holders in self.shapes[one].iter().map(|shape| &self.holders[shape]) {
            let weight = weight(holders);
            for &other in holders.iter().filter(|&&other| other != one) {
                *shared.entry(other).or_default() += weight;
            }
        }
        let likeness = |(other, shared): (usize, f64)| {
            let whole = (self.weights[one] + DOUBT) * (self.weights[other] + DOUBT);
            (shared / whole.sqrt(), [one.min(other), one.max(other)])
        };
        let mut close: Vec<_> =
            shared.into_iter().map(likeness).filter(|pair| pair.0 >= LEAST_LIKENESS).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        close.truncate(CLOSEST);
        close
    }

    fn shared(&self, [a, b]: [usize; 2]) -> HashSet<u64> {
        let in_both = |shape: &u64| self.shapes[b].binary_search(shape).is_ok();
        self.shapes[a].iter().copied().filter(in_both).collect()
    }
}

/// A shape that one or two programs have weighs 1, and one that five have weighs a half.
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
