//! Which runs of a check failed. The class report groups students by this.

use serde::{Deserialize, Serialize};

use super::Audience;

/// The failed runs of one check, for each audience.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    /// No hidden run had a part in it.
    pub shown: FailedRuns,
    /// Present if the check has hidden runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with_hidden: Option<FailedRuns>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailedRuns {
    pub tried: usize,
    /// Each has the number of [`super::CaseOrigin::index`].
    pub failed: IndexSet,
    /// What is true of the input of each failed run and of no other. It completes "when ...", as
    /// in "two of the numbers are equal".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// For the first failed runs, in order: a digest of the wrong numbers that the program gave,
    /// without its wording. It is 0 if there were none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong_numbers: Vec<u16>,
}

/// A set of small numbers. Each hexadecimal digit stands for four of them, from 0 upwards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IndexSet(String);

impl RunRecord {
    pub fn seen_by(&self, audience: Audience) -> &FailedRuns {
        self.with_hidden.as_ref().filter(|_| audience == Audience::Staff).unwrap_or(&self.shown)
    }
}

impl FailedRuns {
    /// With fewer runs than this, viva says nothing about what the failed ones have in common.
    pub const ENOUGH: usize = 10;

    /// The sentence for [`super::Verdict::pattern`].
    pub fn pattern(&self) -> Option<String> {
        let tried = self.tried;
        if tried >= Self::ENOUGH && self.failed.iter().count() == tried {
            return Some(format!("It fails on every input of these {tried} runs."));
        }
        let condition = self.condition.as_ref()?;
        Some(format!("In these {tried} runs, it fails exactly when {condition}."))
    }
}

impl IndexSet {
    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.chars().enumerate().flat_map(|(place, digit)| {
            let bits = digit.to_digit(16).unwrap_or(0);
            (0..4).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| 4 * place + bit)
        })
    }
}

impl FromIterator<usize> for IndexSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indexes: I) -> Self {
        let mut digits = Vec::<u32>::new();
        for index in indexes {
            digits.resize(digits.len().max(index / 4 + 1), 0);
            digits[index / 4] |= 1 << (index % 4);
        }
        IndexSet(digits.into_iter().filter_map(|bits| char::from_digit(bits, 16)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_indexes_below_twelve_is_read_back() {
        for bits in 0..1 << 12 {
            let indexes: Vec<usize> = (0..12).filter(|index| bits >> index & 1 == 1).collect();
            let set: IndexSet = indexes.iter().rev().copied().collect();
            assert_eq!(Vec::from_iter(set.iter()), indexes);
        }
        assert_eq!(serde_json::to_string(&IndexSet::from_iter([0, 1, 11])).unwrap(), "\"308\"");
    }
}
