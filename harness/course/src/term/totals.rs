//! Adds up one student's term, with weighted categories and without the lowest scores.

use viva_model::result::Points;

use super::{Category, Outcome};

#[derive(Debug, Default)]
pub struct Totals {
    /// One for each category.
    pub categories: Vec<CategoryTotal>,
    /// With weights, a percentage. Without, the sum of the points. `None` while a grade is pending,
    /// or if nothing counts yet.
    pub total: Option<Points>,
    /// What `total` is out of.
    pub max: Points,
    pub percent: Option<Points>,
}

#[derive(Debug, Default)]
pub struct CategoryTotal {
    /// The indexes of the assignments that count, and of those that were dropped.
    pub counted: Vec<usize>,
    pub dropped: Vec<usize>,
    pub is_pending: bool,
    pub earned: Points,
    pub max: Points,
}

/// An assignment's index, and its score and maximum in hundredths of a point.
type Score = (usize, i128, i128);

impl Totals {
    /// `work` has each assignment's category, outcome and maximum.
    pub fn of(categories: &[Category], work: &[(usize, Outcome, Points)]) -> Totals {
        let total = |(index, category): (usize, &Category)| {
            let own = work.iter().enumerate().filter(|(_, it)| it.0 == index);
            CategoryTotal::of(own.map(|(at, it)| (at, it.1, it.2)), category.drop_lowest)
        };
        let totals: Vec<_> = categories.iter().enumerate().map(total).collect();
        let weight = |category: &Category| category.weight.unwrap_or(1.0);
        let pairs = || categories.iter().zip(&totals);
        // A category in which nothing counts yet is left out, and the others share its weight.
        let shares =
            || pairs().filter_map(|(category, it)| Some((weight(category), it.percent()?)));
        let weights: f64 = shares().map(|(weight, _)| weight).sum();
        let is_known = !pairs().any(|(category, it)| it.is_pending && weight(category) > 0.0);
        let percent = (is_known && weights > 0.0)
            .then(|| Points::new(shares().map(|(weight, it)| weight * it).sum::<f64>() / weights));
        let (total, max) = match categories {
            [Category { weight: None, .. }] => {
                let only = &totals[0];
                ((is_known && !only.counted.is_empty()).then_some(only.earned), only.max)
            }
            _ => (percent, Points::new(100.0)),
        };
        Totals { categories: totals, total, max, percent }
    }
}

impl CategoryTotal {
    fn of(
        work: impl Iterator<Item = (usize, Outcome, Points)>,
        drop_lowest: usize,
    ) -> CategoryTotal {
        let (mut total, mut scores) = (CategoryTotal::default(), Vec::new());
        for (index, outcome, max) in work {
            let score = match outcome {
                Outcome::Scored(score) => score,
                Outcome::Missing | Outcome::Pending => Points::ZERO,
                Outcome::NotDue | Outcome::Excused | Outcome::AfterLeaving => continue,
            };
            total.is_pending |= outcome == Outcome::Pending;
            scores.push((index, score.hundredths().into(), max.hundredths().into()));
        }
        total.dropped = lowest(&scores, if total.is_pending { 0 } else { drop_lowest });
        for (index, score, max) in scores.into_iter().filter(|it| !total.dropped.contains(&it.0)) {
            total.counted.push(index);
            total.earned = total.earned + Points::new(score as f64 / 100.0);
            total.max = total.max + Points::new(max as f64 / 100.0);
        }
        total
    }

    /// `None` while it is pending, or if nothing counts.
    pub fn percent(&self) -> Option<f64> {
        let is_known = !self.is_pending && self.max > Points::ZERO;
        is_known.then(|| 100.0 * self.earned.as_f64() / self.max.as_f64())
    }
}

/// The assignments whose removal leaves the best percentage. At least one is kept, and so is every
/// one that gives only bonus points.
///
/// A large assignment with a poor score may cost more than a small one with a worse score. So this
/// ranks them by what each costs at the percentage so far, and repeats until that stops improving.
fn lowest(scores: &[Score], count: usize) -> Vec<usize> {
    let mut candidates: Vec<Score> = scores.iter().copied().filter(|it| it.2 > 0).collect();
    let count = count.min(candidates.len().saturating_sub(1));
    let sums = |all: &[Score]| all.iter().fold((0, 0), |(a, b), it| (a + it.1, b + it.2));
    let all = sums(scores);
    let (mut earned, mut max) = all;
    loop {
        candidates.sort_by_key(|&(index, score, worth)| (score * max - earned * worth, index));
        let dropped = sums(&candidates[..count]);
        let kept = (all.0 - dropped.0, all.1 - dropped.1);
        if kept.0 * max == earned * kept.1 {
            return candidates[..count].iter().map(|it| it.0).collect();
        }
        (earned, max) = kept;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_other_choice_of_dropped_scores_is_better(
            work in prop::collection::vec((0..120i128, 1..100i128), 1..8), count in 0..4usize
        ) {
            let scores: Vec<Score> = work.iter().enumerate().map(|(at, it)| (at, it.0, it.1)).collect();
            let kept = |dropped: u32| {
                let kept = scores.iter().filter(|it| dropped & 1 << it.0 == 0);
                kept.fold((0, 0), |(a, b), it| (a + it.1, b + it.2))
            };
            let chosen: u32 = lowest(&scores, count).iter().map(|index| 1 << index).sum();
            prop_assert_eq!(chosen.count_ones() as usize, count.min(scores.len() - 1));
            for other in (0..1u32 << scores.len()).filter(|it| it.count_ones() == chosen.count_ones()) {
                prop_assert!(kept(other).0 * kept(chosen).1 <= kept(chosen).0 * kept(other).1);
            }
        }
    }
}
