//! Divides a class into shards, so that several machines can each grade one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Entry;

/// Shard `number` out of `of` shards. Numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub of: usize,
}

/// A shard, together with the identity of the class that it was taken from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassShard {
    pub shard: Shard,
    /// A digest of the whole class's ids. Shards of different classes may overlap or leave gaps.
    pub class: String,
}

impl Shard {
    /// The maximum number of shards, which is the default size limit of a Slurm job array.
    pub const MAX: usize = 1000;

    /// Keeps only this shard's entries. It takes every nth entry, so the sizes of the shards differ
    /// by at most one.
    pub fn cut(self, entries: &mut Vec<Entry>) -> ClassShard {
        let ids: Vec<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
        let class = blake3::hash(ids.join("/").as_bytes()).to_hex()[..16].to_owned();
        let all = std::mem::take(entries);
        entries.extend(all.into_iter().skip(self.number - 1).step_by(self.of));
        ClassShard { shard: self, class }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let (number, of) = text.split_once('/').unwrap_or_default();
        match (number.trim().parse(), of.trim().parse()) {
            (Ok(number), Ok(of @ 1..=Shard::MAX)) if (1..=of).contains(&number) => {
                Ok(Shard { number, of })
            }
            _ => Err(format!("write K/N, such as 2/3, with 1 <= K <= N <= {}", Shard::MAX)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_count_from_one() {
        assert_eq!("3/3".parse(), Ok(Shard { number: 3, of: 3 }));
        for wrong in ["0/3", "4/3", "1/0", "3", "", "a/b", "-1/3", "1/2/3", "1/1001"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }
}
