//! The built-in players. Like a client, each knows only what its messages say.

use super::{Chance, Hand, Message, RANKS, Rank};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Any rank that it holds, each as likely as the next.
    Random,
    /// Always its lowest rank.
    Weak,
    /// A rank that the opponent is known to hold, else the one longest untried.
    Memory,
}

impl Strategy {
    /// The names that a client can give in place of another client's.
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
pub struct BuiltIn {
    strategy: Strategy,
    chance: Chance,
    /// How many messages it has taken in.
    heard: usize,
    hand: Hand,
    opponent_holds: [bool; RANKS as usize],
    /// When the opponent was last known to have no card of each rank.
    lacked_at: [usize; RANKS as usize],
}

impl BuiltIn {
    pub fn new(strategy: Strategy, chance: Chance) -> BuiltIn {
        BuiltIn {
            strategy,
            chance,
            heard: 0,
            hand: Hand::default(),
            opponent_holds: Default::default(),
            lacked_at: Default::default(),
        }
    }

    /// Its request, given all of its messages up to a `YOUR_TURN`.
    pub fn choose(&mut self, told: &[Message]) -> Rank {
        told[self.heard..].iter().for_each(|&message| self.hear(message));
        let held = self.hand.ranks();
        match self.strategy {
            Strategy::Random => self.chance.pick(&held),
            Strategy::Weak => held[0],
            Strategy::Memory => {
                let doubt = |&rank: &Rank| {
                    (!self.opponent_holds[usize::from(rank)], self.lacked_at[usize::from(rank)])
                };
                held.into_iter().min_by_key(doubt).expect("a turn comes with a card")
            }
        }
    }

    fn hear(&mut self, message: Message) {
        self.heard += 1;
        message.apply(&mut self.hand);
        match message {
            Message::Asked(rank, _) => self.opponent_holds[usize::from(rank)] = true,
            Message::Received(rank, _) => {
                self.opponent_holds[usize::from(rank)] = false;
                self.lacked_at[usize::from(rank)] = self.heard;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Outcome, Table};

    /// The wins, losses and ties of 400 games against the random player, from both seats.
    fn record(strategy: Strategy) -> [usize; 3] {
        let outcome = |game: u64| {
            let mut chance = Chance::new(3, game);
            let deal = Deal::shuffled(&mut chance);
            let seat = game as usize % 2;
            let table = Table::against(&deal, 1 - seat, BuiltIn::new(Strategy::Random, chance));
            table.play_out(seat, BuiltIn::new(strategy, Chance::new(4, game)))
        };
        let outcomes: Vec<_> = (0..400).map(outcome).collect();
        Outcome::ALL.map(|kind| outcomes.iter().filter(|&&outcome| outcome == kind).count())
    }

    #[test]
    fn memory_beats_chance_and_chance_beats_the_lowest_rank() {
        let [wins, losses, ties] = record(Strategy::Random);
        assert!(wins.abs_diff(losses) < 50 && (35..80).contains(&ties), "{wins} {losses} {ties}");
        let [wins, losses, _] = record(Strategy::Memory);
        assert!(wins > 2 * losses, "{wins} {losses}");
        let [wins, losses, _] = record(Strategy::Weak);
        assert!(2 * wins < losses, "{wins} {losses}");
    }
}
