//! A set of runs, by the numbers that one class gives them.

/// It never ends in a zero, so equal sets are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunSet(Vec<u64>);

impl RunSet {
    pub fn insert(&mut self, run: usize) {
        self.0.resize(self.0.len().max(run / 64 + 1), 0);
        self.0[run / 64] |= 1 << (run % 64);
    }

    pub fn add(&mut self, other: &RunSet) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn within(&self, other: &RunSet) -> RunSet {
        let mut words: Vec<_> = self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect();
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        RunSet(words)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn count_shared(&self, other: &RunSet) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// The number of runs that are in only one of the two.
    pub fn distance(&self, other: &RunSet) -> usize {
        self.count() + other.count() - 2 * self.count_shared(other)
    }

    /// The correlation of two sets among `all` runs: 1 if they are equal, and 0 if they overlap no
    /// more than they would by chance.
    pub fn correlation(&self, other: &RunSet, all: usize) -> f64 {
        let [a, b, both, all] =
            [self.count(), other.count(), self.count_shared(other), all].map(|it| it as f64);
        (both * all - a * b) / (a * (all - a) * b * (all - b)).sqrt().max(1.0)
    }
}
