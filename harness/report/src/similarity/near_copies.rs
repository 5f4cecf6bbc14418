//! Collects programs that have nearly the same structure, without comparing every pair. It uses
//! MinHash to find the few programs that are worth comparing.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Profile;

/// The share of their links that two programs must have in common.
const MIN_OVERLAP: f64 = 0.8;
/// With these two numbers, 99.7% of the pairs that have the least overlap share a key.
const KEYS: u64 = 8;
const HASHES_PER_KEY: u64 = 3;
/// A program is compared with at most this many others for each of its keys.
const MAX_CANDIDATES: usize = 8;

/// Divides the programs into clusters of indexes. Each program joins an earlier cluster whose first
/// member it nearly equals, so that a chain of small differences cannot connect unlike programs.
pub(super) fn clusters(profiles: &[&Profile]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<usize>> = Vec::new();
    let mut by_key = HashMap::<u64, Vec<usize>>::new();
    for (program, profile) in profiles.iter().enumerate() {
        let keys: Vec<_> = (0..KEYS).map(|number| key(profile, number)).collect();
        let candidates = keys.iter().filter_map(|key| by_key.get(key));
        let closest = (candidates.flat_map(|all| all.iter().take(MAX_CANDIDATES)))
            .map(|&cluster| (overlap(profile, profiles[clusters[cluster][0]]), cluster))
            .filter(|&(overlap, _)| overlap >= MIN_OVERLAP)
            .min_by_key(|&(_, cluster)| cluster);
        match closest {
            Some((_, cluster)) => clusters[cluster].push(program),
            None => {
                keys.into_iter()
                    .for_each(|key| by_key.entry(key).or_default().push(clusters.len()));
                clusters.push(vec![program]);
            }
        }
    }
    clusters
}

/// The links that both programs have, as a share of those that either has.
pub(super) fn overlap(one: &Profile, other: &Profile) -> f64 {
    let shared = one.links_shared_with(other).count();
    shared as f64 / (one.links.len() + other.links.len() - shared).max(1) as f64
}

fn key(profile: &Profile, number: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    (profile.language, number).hash(&mut hasher);
    for salt in number * HASHES_PER_KEY..(number + 1) * HASHES_PER_KEY {
        // A shape is already a hash, so each odd factor puts the shapes in another random order.
        let factor = (2 * salt + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        profile.links.iter().map(|shape| shape.wrapping_mul(factor)).min().hash(&mut hasher);
    }
    hasher.finish()
}
