//! Ranks clients by their share of the points, and says how sure each share is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Game;
use crate::game::Outcome;

/// The standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.96;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub id: String,
    pub wins: usize,
    /// Forfeits included.
    pub losses: usize,
    pub ties: usize,
    pub forfeits: usize,
    /// The share of its games that it won, with a tie as a half.
    pub share: f64,
    /// The 95% confidence interval of the share.
    pub interval: [f64; 2],
}

/// The best first.
pub fn of(games: &[Game]) -> Vec<Standing> {
    let mut by_id: BTreeMap<&str, Standing> = BTreeMap::new();
    for game in games {
        for (seat, id) in game.players.iter().enumerate() {
            let standing = by_id.entry(id).or_default();
            standing.forfeits += usize::from(game.forfeiter() == Some(seat));
            match game.outcome(seat) {
                Outcome::Win => standing.wins += 1,
                Outcome::Loss => standing.losses += 1,
                Outcome::Tie => standing.ties += 1,
            }
        }
    }
    let complete = |(id, counts): (&str, Standing)| {
        let games = (counts.wins + counts.losses + counts.ties) as f64;
        let share = (counts.wins as f64 + counts.ties as f64 / 2.0) / games;
        Standing { id: id.to_owned(), share, interval: wilson(share, games), ..counts }
    };
    let mut standings: Vec<_> = by_id.into_iter().map(complete).collect();
    standings.sort_by(|a, b| b.share.total_cmp(&a.share));
    standings
}

/// Wilson's score interval. Ties make the true spread smaller, so it errs on the wide side.
fn wilson(share: f64, games: f64) -> [f64; 2] {
    let centre = share + Z * Z / (2.0 * games);
    let reach = Z * (share * (1.0 - share) / games + (Z / (2.0 * games)).powi(2)).sqrt();
    [centre - reach, centre + reach].map(|end| (end / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::wilson;

    #[test]
    fn intervals_are_wilsons() {
        let permille = |share, games| wilson(share, games).map(|end| (end * 1000.0).round());
        assert_eq!(permille(0.5, 100.0), [404.0, 596.0]);
        assert_eq!(permille(0.0, 10.0), [0.0, 278.0]);
    }
}
