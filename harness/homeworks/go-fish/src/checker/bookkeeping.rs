//! Works out which slip in tracking the hand would explain a client's requests.
//!
//! Each slip is played out on the messages, to give the hand that such a client would believe
//! in. The one under which the real requests, legal or not, are likeliest gets the blame.

use super::game::Game;
use crate::game::{Foul, Message, RANKS};

/// How likely a request is that the believed hand gives no reason for.
const UNEXPLAINED: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    IgnoresAsked,
    GivesUpOneCard,
    IgnoresBooked,
    BooksOneCard,
    IgnoresDealt,
    IgnoresDrew,
    IgnoresReceived,
    TakesOneCard,
    /// Adds a card even when the count is 0.
    TakesGoFish,
}

/// What a client does with a count that a slip would drive below zero.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// It sets the count to 0.
    Resets,
    /// It subtracts, and asks for ranks whose count is above 0.
    Subtracts,
    /// It subtracts, and asks for ranks whose count is not 0.
    AsksUnlessZero,
}

/// One way in which a client may have been written.
#[derive(Clone, Copy)]
struct Suspect(Slip, Habit);

impl Slip {
    const ALL: [Slip; 9] = [
        Slip::IgnoresAsked,
        Slip::IgnoresBooked,
        Slip::IgnoresReceived,
        Slip::IgnoresDrew,
        Slip::IgnoresDealt,
        Slip::GivesUpOneCard,
        Slip::BooksOneCard,
        Slip::TakesOneCard,
        Slip::TakesGoFish,
    ];

    /// The slip that best explains the requests, if it explains every rank that was not held.
    pub fn behind_fouls(games: &[Game]) -> Option<Slip> {
        likeliest(games, |suspect| {
            games.iter().all(|game| match game.foul {
                Some((Foul::RankNotHeld(rank), read)) => {
                    suspect.chance_of(game, rank, read) > UNEXPLAINED
                }
                _ => true,
            })
        })
    }

    /// The slip that would leave a client short of cards just where each of its games broke down.
    pub fn behind_breakdowns(games: &[Game]) -> Option<Slip> {
        let broken = || games.iter().filter(|game| game.foul.is_none() && game.broke_down());
        let finished_one = games.iter().any(|game| game.books().is_some() && !game.broke_down());
        if !finished_one || broken().count() < 2 {
            return None;
        }
        likeliest(games, |suspect| broken().all(|game| suspect.runs_short(game)))
    }

    /// Whether the client ends up believing in fewer cards than it has.
    pub fn loses_cards(self) -> bool {
        matches!(
            self,
            Slip::IgnoresDealt | Slip::IgnoresDrew | Slip::IgnoresReceived | Slip::TakesOneCard
        )
    }

    /// The index of the last of `read` messages that this slip gets wrong: one about `rank`
    /// if there is one, or else about a rank that is still held.
    pub fn last_missed(self, game: &Game, rank: Option<i64>, read: usize) -> Option<usize> {
        let last = |wanted: &dyn Fn(usize) -> bool| {
            game.told[..read].iter().rposition(|&message| {
                let (about, change) = true_change(message);
                self.change(message) != change && wanted(about)
            })
        };
        let hand = game.hand_after(read);
        let of_rank = last(&|about| Some(about as i64) == rank);
        let of_held = last(&|about| hand.count(about as u8) > 0);
        let forgot_all = Suspect(self, Habit::Subtracts).ranks(game, read).is_empty();
        if forgot_all { of_held.or(of_rank) } else { of_rank.or(of_held) }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Slip::IgnoresAsked | Slip::GivesUpOneCard => {
                "On `ASKED rank count`, take all `count` cards of that rank out of your hand."
            }
            Slip::IgnoresBooked | Slip::BooksOneCard => {
                "On `BOOKED rank`, take all four cards of that rank out of your hand."
            }
            Slip::IgnoresDealt => {
                "Your program seems to lose track of cards that it was given. On `DEALT rank`, \
                 add that card to your hand."
            }
            Slip::IgnoresDrew => {
                "Your program seems to lose track of cards that it was given. On `DREW rank`, \
                 add that card to your hand."
            }
            Slip::IgnoresReceived | Slip::TakesOneCard => {
                "Your program seems to lose track of cards that it was given. On `RECEIVED rank \
                 count`, add all `count` cards to your hand."
            }
            Slip::TakesGoFish => {
                "On `RECEIVED rank count`, add `count` cards to your hand: none if it is 0."
            }
        }
    }

    /// What a client with this slip adds to its count of the message's rank.
    fn change(self, message: Message) -> i32 {
        let (_, change) = true_change(message);
        match (self, message) {
            (Slip::IgnoresAsked, Message::Asked(..))
            | (Slip::IgnoresBooked, Message::Booked(_))
            | (Slip::IgnoresDealt, Message::Dealt(_))
            | (Slip::IgnoresDrew, Message::Drew(_))
            | (Slip::IgnoresReceived, Message::Received(..)) => 0,
            (Slip::GivesUpOneCard, Message::Asked(..))
            | (Slip::BooksOneCard, Message::Booked(_))
            | (Slip::TakesOneCard, Message::Received(..)) => change.signum(),
            (Slip::TakesGoFish, Message::Received(..)) => change.max(1),
            _ => change,
        }
    }
}

impl Suspect {
    /// The believed count of each rank, after this many messages.
    fn belief(self, game: &Game, read: usize) -> [i32; RANKS as usize] {
        let Suspect(slip, habit) = self;
        let floor = if habit == Habit::Resets { 0 } else { i32::MIN };
        let mut belief = [0; RANKS as usize];
        for &message in &game.told[..read] {
            let count = &mut belief[true_change(message).0];
            *count = floor.max(*count + slip.change(message));
        }
        belief
    }

    /// The ranks that it believes it may ask for.
    fn ranks(self, game: &Game, read: usize) -> Vec<i64> {
        let is_held = |count: i32| count > 0 || count < 0 && self.1 == Habit::AsksUnlessZero;
        let counts = (0..).zip(self.belief(game, read));
        counts.filter(|&(_, count)| is_held(count)).map(|(rank, _)| rank).collect()
    }

    /// How likely it is to make the request, if it picks evenly.
    fn chance_of(self, game: &Game, rank: i64, read: usize) -> f64 {
        match self.ranks(game, read) {
            ranks if ranks.is_empty() => 1.0 / f64::from(RANKS),
            ranks if ranks.contains(&rank) => 1.0 / ranks.len() as f64,
            _ => UNEXPLAINED,
        }
    }

    /// Whether the messages after the last request take more cards than it believes in, or
    /// leave it with none to ask with.
    fn runs_short(self, game: &Game) -> bool {
        let told = &game.told;
        let overdrawn = (game.surely_read()..told.len()).any(|index| {
            let (rank, change) = true_change(told[index]);
            change < 0 && self.belief(game, index)[rank] + change < 0
        });
        let at_a_loss =
            told.last() == Some(&Message::YourTurn) && self.ranks(game, told.len()).is_empty();
        self.0.loses_cards() && (overdrawn || at_a_loss)
    }
}

/// The slip of the likeliest suspect that `explains` the faults. Of equals, the first.
fn likeliest(games: &[Game], explains: impl Fn(&Suspect) -> bool) -> Option<Slip> {
    let requests = || games.iter().flat_map(|game| game.requests.iter().map(move |it| (game, it)));
    let score = |suspect: Suspect| {
        let chances = requests().map(|(game, it)| suspect.chance_of(game, it.rank, it.read));
        let chances: Vec<f64> = chances.collect();
        let unexplained = chances.iter().filter(|&&chance| chance <= UNEXPLAINED).count();
        let surprise: f64 = chances.iter().map(|chance| -chance.ln()).sum();
        // A suspect that is wrong about one request in twenty is not this client.
        (unexplained * 20 <= chances.len()).then_some((suspect.0, surprise))
    };
    let habits = [Habit::Resets, Habit::Subtracts, Habit::AsksUnlessZero];
    let suspects = Slip::ALL.into_iter().flat_map(|slip| habits.map(|habit| Suspect(slip, habit)));
    let scored = suspects.filter(explains).filter_map(score);
    scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(slip, _)| slip)
}

/// The rank that a message is about, and how many cards of it the hand gains.
fn true_change(message: Message) -> (usize, i32) {
    match message {
        Message::Dealt(rank) | Message::Drew(rank) => (rank.into(), 1),
        Message::Received(rank, count) => (rank.into(), count.into()),
        Message::Asked(rank, count) => (rank.into(), -i32::from(count)),
        Message::Booked(rank) => (rank.into(), -4),
        _ => (0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::super::game::Request;
    use super::super::plans::{Opponent, with_turns};
    use super::*;
    use crate::game::{Chance, Table};

    /// The games of a client with this slip, which asks for 0 when it believes in no card.
    fn games_of(slip: Slip, seed: u64, pick: impl Fn(&mut Chance, &[i64]) -> i64) -> Vec<Game> {
        let mut chance = Chance::new(seed, 99);
        let mut games = Vec::new();
        for plan in with_turns(seed) {
            let Opponent::Plays(player) = plan.opponent else { continue };
            let mut table = Table::against(&plan.deal, 1 - plan.seat, *player);
            let mut game = Game { told: table.news(plan.seat).to_vec(), ..Game::default() };
            while game.foul.is_none() && table.referee.turn().is_some() {
                let read = game.told.len();
                let held = Suspect(slip, Habit::Subtracts).ranks(&game, read);
                let rank = if held.is_empty() { 0 } else { pick(&mut chance, &held) };
                game.requests.push(Request { rank, read, typed: None });
                game.foul = table.request(plan.seat, rank, read).err().map(|foul| (foul, read));
                game.told.extend(table.news(plan.seat));
            }
            games.push(game);
        }
        games
    }

    #[test]
    fn each_slip_gets_its_own_hint_however_the_client_picks() {
        let picks: [fn(&mut Chance, &[i64]) -> i64; 3] =
            [|chance, held| chance.pick(held), |_, held| held[0], |_, held| held[held.len() - 1]];
        for (seed, pick) in (0..).zip(picks) {
            for slip in Slip::ALL {
                let games = games_of(slip, seed, pick);
                if games.iter().any(|game| game.foul.is_some()) {
                    let blamed = Slip::behind_fouls(&games);
                    assert_eq!(blamed.map(Slip::hint), Some(slip.hint()), "{slip:?} {seed}");
                } else {
                    // It is short only after a catch of two cards that makes no book.
                    assert_eq!(slip, Slip::TakesOneCard, "it was not caught with seed {seed}");
                }
            }
        }
    }

    #[test]
    fn ranks_out_of_thin_air_are_blamed_on_no_message() {
        let games = games_of(Slip::IgnoresAsked, 0, |chance, _| chance.below(13) as i64);
        assert_eq!(Slip::behind_fouls(&games), None);
    }
}
