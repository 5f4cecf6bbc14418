//! The built-in players. Like a client, each knows only what its messages say.

use super::{Hand, Message, RANKS, Rank, SeededRandom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Asks for a random rank from its hand.
    Random,
    /// Always asks for its lowest rank.
    Weak,
    /// Asks for a rank that the opponent is known to have, or else for the rank that it has not
    /// tried for the longest time.
    Memory,
}

impl Strategy {
    /// The opponent names that select a built-in player.
    pub const NAMES: [(&str, Strategy); 4] = [
        ("bob", Strategy::Random),
        ("random", Strategy::Random),
        ("weak", Strategy::Weak),
        ("memory", Strategy::Memory),
    ];

    pub fn named(name: &str) -> Option<Strategy> {
        Strategy::NAMES.iter().find(|(known, _)| *known == name).map(|(_, strategy)| *strategy)
    }
}

#[derive(Clone, Debug)]
pub struct BuiltInPlayer {
    strategy: Strategy,
    random: SeededRandom,
    /// How many messages the player has processed.
    messages_read: usize,
    hand: Hand,
    opponent_holds: [bool; RANKS as usize],
    /// For each rank, the number of the last message that showed that the opponent has none.
    lacked_at: [usize; RANKS as usize],
}

impl BuiltInPlayer {
    pub fn new(strategy: Strategy, random: SeededRandom) -> BuiltInPlayer {
        BuiltInPlayer {
            strategy,
            random,
            messages_read: 0,
            hand: Hand::default(),
            opponent_holds: Default::default(),
            lacked_at: Default::default(),
        }
    }

    /// Chooses a rank to request, given all of the player's messages up to a `YOUR_TURN`.
    pub fn choose(&mut self, messages: &[Message]) -> Rank {
        messages[self.messages_read..].iter().for_each(|&message| self.process(message));
        let held = self.hand.ranks();
        match self.strategy {
            Strategy::Random => self.random.pick(&held),
            Strategy::Weak => held[0],
            Strategy::Memory => {
                let priority = |&rank: &Rank| {
                    (!self.opponent_holds[usize::from(rank)], self.lacked_at[usize::from(rank)])
                };
                held.into_iter().min_by_key(priority).expect("a turn comes with a card")
            }
        }
    }

    fn process(&mut self, message: Message) {
        self.messages_read += 1;
        message.apply(&mut self.hand);
        match message {
            Message::Asked(rank, _) => self.opponent_holds[usize::from(rank)] = true,
            Message::Received(rank, _) => {
                self.opponent_holds[usize::from(rank)] = false;
                self.lacked_at[usize::from(rank)] = self.messages_read;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, GameResult, GameSession};

    /// Counts the wins, losses and ties in 400 games against the random player, going first in half
    /// of them.
    fn record(strategy: Strategy) -> [usize; 3] {
        let outcome = |game: u64| {
            let mut random = SeededRandom::new(3, game);
            let deal = Deal::shuffled(&mut random);
            let player_index = game as usize % 2;
            let session = GameSession::against(
                &deal,
                1 - player_index,
                BuiltInPlayer::new(Strategy::Random, random),
            );
            session.play_out(player_index, BuiltInPlayer::new(strategy, SeededRandom::new(4, game)))
        };
        let outcomes: Vec<_> = (0..400).map(outcome).collect();
        GameResult::ALL.map(|kind| outcomes.iter().filter(|&&outcome| outcome == kind).count())
    }

    #[test]
    fn memory_beats_random_and_random_beats_the_lowest_rank() {
        let [wins, losses, ties] = record(Strategy::Random);
        assert!(wins.abs_diff(losses) < 50 && (35..80).contains(&ties), "{wins} {losses} {ties}");
        let [wins, losses, _] = record(Strategy::Memory);
        assert!(wins > 2 * losses, "{wins} {losses}");
        let [wins, losses, _] = record(Strategy::Weak);
        assert!(2 * wins < losses, "{wins} {losses}");
    }
}
