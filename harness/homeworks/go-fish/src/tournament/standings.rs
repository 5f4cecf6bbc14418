//! Ranks clients by the share of their games that they won, with a confidence interval for each
//! share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::TournamentGame;
use crate::game::GameResult;

/// 95% of a normal distribution lies within this many standard deviations of the mean.
const Z: f64 = 1.96;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub id: String,
    pub wins: usize,
    /// The number of losses, including forfeits.
    pub losses: usize,
    pub ties: usize,
    pub forfeits: usize,
    /// The share of its games that the client won, with a tie counted as half a win.
    pub share: f64,
    /// The 95% confidence interval of the share.
    pub interval: [f64; 2],
}

/// Returns the standings, with the best client first.
pub fn of(games: &[TournamentGame]) -> Vec<Standing> {
    let mut by_id: BTreeMap<&str, Standing> = BTreeMap::new();
    for game in games {
        for (player_index, id) in game.players.iter().enumerate() {
            let standing = by_id.entry(id).or_default();
            standing.forfeits += usize::from(game.forfeiter() == Some(player_index));
            match game.outcome(player_index) {
                GameResult::Win => standing.wins += 1,
                GameResult::Loss => standing.losses += 1,
                GameResult::Tie => standing.ties += 1,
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

/// Returns the Wilson score interval. Ties reduce the true variance, so the interval is slightly
/// too wide if there are any.
fn wilson(share: f64, games: f64) -> [f64; 2] {
    let centre = share + Z * Z / (2.0 * games);
    let half_width = Z * (share * (1.0 - share) / games + (Z / (2.0 * games)).powi(2)).sqrt();
    [centre - half_width, centre + half_width]
        .map(|end| (end / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::wilson;

    #[test]
    fn intervals_match_known_wilson_intervals() {
        let permille = |share, games| wilson(share, games).map(|end| (end * 1000.0).round());
        assert_eq!(permille(0.5, 100.0), [404.0, 596.0]);
        assert_eq!(permille(0.0, 10.0), [0.0, 278.0]);
    }
}
