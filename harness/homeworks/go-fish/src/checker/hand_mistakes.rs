//! Works out which mistake in keeping track of the hand would explain a client's requests.
//!
//! Each mistake is simulated on the game's messages, which gives the hand that such a client would
//! believe it has. The mistake that makes the client's real requests most likely is reported.

use super::game::GradedGame;
use crate::game::{IllegalRequest, Message, RANKS};

/// The probability that is given to a request for a rank that is not in the believed hand.
const UNEXPLAINED_PROBABILITY: f64 = 1e-4;

/// A common mistake in updating the hand from the server's messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandMistake {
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

/// What a client does when a mistake would make one of its counts negative.
#[derive(Clone, Copy, PartialEq)]
enum NegativeCounts {
    /// It sets the count to 0.
    Resets,
    /// It subtracts, and asks for ranks whose count is above 0.
    Subtracts,
    /// It subtracts, and asks for ranks whose count is not 0.
    AsksUnlessZero,
}

/// A model of a faulty client: its mistake, and how it handles negative counts.
#[derive(Clone, Copy)]
struct ClientModel(HandMistake, NegativeCounts);

impl HandMistake {
    const ALL: [HandMistake; 9] = [
        HandMistake::IgnoresAsked,
        HandMistake::IgnoresBooked,
        HandMistake::IgnoresReceived,
        HandMistake::IgnoresDrew,
        HandMistake::IgnoresDealt,
        HandMistake::GivesUpOneCard,
        HandMistake::BooksOneCard,
        HandMistake::TakesOneCard,
        HandMistake::TakesGoFish,
    ];

    /// Returns the most likely mistake among those that explain every request for a rank that the
    /// client did not have.
    pub fn explaining_illegal_requests(games: &[GradedGame]) -> Option<HandMistake> {
        most_likely_mistake(games, |model| {
            games.iter().all(|game| match game.illegal_request {
                Some((IllegalRequest::RankNotHeld(rank), read)) => {
                    model.probability_of(game, rank, read) > UNEXPLAINED_PROBABILITY
                }
                _ => true,
            })
        })
    }

    /// Returns a mistake that would leave the client short of cards at exactly the point where each
    /// of its unfinished games stopped.
    pub fn explaining_unfinished_games(games: &[GradedGame]) -> Option<HandMistake> {
        let broken =
            || games.iter().filter(|game| game.illegal_request.is_none() && game.is_unfinished());
        let finished_one = games.iter().any(|game| game.books().is_some() && !game.is_unfinished());
        if !finished_one || broken().count() < 2 {
            return None;
        }
        most_likely_mistake(games, |model| broken().all(|game| model.runs_short(game)))
    }

    /// Whether this mistake makes the client believe that it has fewer cards than it does.
    pub fn loses_cards(self) -> bool {
        matches!(
            self,
            HandMistake::IgnoresDealt
                | HandMistake::IgnoresDrew
                | HandMistake::IgnoresReceived
                | HandMistake::TakesOneCard
        )
    }

    /// Returns the index of the last message that this mistake mishandles, among the first `read`.
    /// It prefers a message about `rank` to one about another rank in the hand, unless the client
    /// believes that its hand is empty.
    pub fn last_mishandled(
        self,
        game: &GradedGame,
        rank: Option<i64>,
        read: usize,
    ) -> Option<usize> {
        let last = |wanted: &dyn Fn(usize) -> bool| {
            game.messages[..read].iter().rposition(|&message| {
                let (about, change) = true_change(message);
                self.change(message) != change && wanted(about)
            })
        };
        let hand = game.hand_after(read);
        let of_rank = last(&|about| Some(about as i64) == rank);
        let of_held = last(&|about| hand.count(about as u8) > 0);
        let forgot_all = ClientModel(self, NegativeCounts::Subtracts).ranks(game, read).is_empty();
        if forgot_all { of_held.or(of_rank) } else { of_rank.or(of_held) }
    }

    pub fn hint(self) -> &'static str {
        match self {
            HandMistake::IgnoresAsked | HandMistake::GivesUpOneCard => {
                "On `ASKED rank count`, take all `count` cards of that rank out of your hand."
            }
            HandMistake::IgnoresBooked | HandMistake::BooksOneCard => {
                "On `BOOKED rank`, take all four cards of that rank out of your hand."
            }
            HandMistake::IgnoresDealt => {
                "It loses track of cards that it was given. On `DEALT rank`, \
                 add that card to your hand."
            }
            HandMistake::IgnoresDrew => {
                "It loses track of cards that it was given. On `DREW rank`, \
                 add that card to your hand."
            }
            HandMistake::IgnoresReceived | HandMistake::TakesOneCard => {
                "It loses track of cards that it was given. On `RECEIVED rank \
                 count`, add all `count` cards to your hand."
            }
            HandMistake::TakesGoFish => {
                "On `RECEIVED rank count`, add `count` cards to your hand: none if it is 0."
            }
        }
    }

    /// Returns what a client with this mistake adds to its count of the message's rank.
    fn change(self, message: Message) -> i32 {
        let (_, change) = true_change(message);
        match (self, message) {
            (HandMistake::IgnoresAsked, Message::Asked(..))
            | (HandMistake::IgnoresBooked, Message::Booked(_))
            | (HandMistake::IgnoresDealt, Message::Dealt(_))
            | (HandMistake::IgnoresDrew, Message::Drew(_))
            | (HandMistake::IgnoresReceived, Message::Received(..)) => 0,
            (HandMistake::GivesUpOneCard, Message::Asked(..))
            | (HandMistake::BooksOneCard, Message::Booked(_))
            | (HandMistake::TakesOneCard, Message::Received(..)) => change.signum(),
            (HandMistake::TakesGoFish, Message::Received(..)) => change.max(1),
            _ => change,
        }
    }
}

impl ClientModel {
    /// Returns the client's count of each rank after `read` messages.
    fn believed_counts(self, game: &GradedGame, read: usize) -> [i32; RANKS as usize] {
        let ClientModel(mistake, negative_counts) = self;
        let floor = if negative_counts == NegativeCounts::Resets { 0 } else { i32::MIN };
        let mut believed_counts = [0; RANKS as usize];
        for &message in &game.messages[..read] {
            let count = &mut believed_counts[true_change(message).0];
            *count = floor.max(*count + mistake.change(message));
        }
        believed_counts
    }

    /// Returns the ranks that the client believes it may ask for.
    fn ranks(self, game: &GradedGame, read: usize) -> Vec<i64> {
        let is_held =
            |count: i32| count > 0 || count < 0 && self.1 == NegativeCounts::AsksUnlessZero;
        let counts = (0..).zip(self.believed_counts(game, read));
        counts.filter(|&(_, count)| is_held(count)).map(|(rank, _)| rank).collect()
    }

    /// Returns the probability of this request, if the client picks uniformly from the ranks that
    /// it believes it has.
    fn probability_of(self, game: &GradedGame, rank: i64, read: usize) -> f64 {
        match self.ranks(game, read) {
            ranks if ranks.is_empty() => 1.0 / f64::from(RANKS),
            ranks if ranks.contains(&rank) => 1.0 / ranks.len() as f64,
            _ => UNEXPLAINED_PROBABILITY,
        }
    }

    /// Whether the messages after the last request take more cards than the client believes it has,
    /// or leave it with no card to ask for.
    fn runs_short(self, game: &GradedGame) -> bool {
        let messages = &game.messages;
        let overdrawn = (game.read_at_last_request()..messages.len()).any(|index| {
            let (rank, change) = true_change(messages[index]);
            change < 0 && self.believed_counts(game, index)[rank] + change < 0
        });
        let has_nothing_to_ask = messages.last() == Some(&Message::YourTurn)
            && self.ranks(game, messages.len()).is_empty();
        self.0.loses_cards() && (overdrawn || has_nothing_to_ask)
    }
}

/// Returns the mistake of the most likely model that `explains` accepts. If several are equally
/// likely, it returns the first.
fn most_likely_mistake(
    games: &[GradedGame],
    explains: impl Fn(&ClientModel) -> bool,
) -> Option<HandMistake> {
    let requests = || games.iter().flat_map(|game| game.requests.iter().map(move |it| (game, it)));
    let score = |model: ClientModel| {
        let probabilities =
            requests().map(|(game, it)| model.probability_of(game, it.rank, it.read));
        let probabilities: Vec<f64> = probabilities.collect();
        let unexplained = probabilities
            .iter()
            .filter(|&&probability| probability <= UNEXPLAINED_PROBABILITY)
            .count();
        let negative_log_likelihood: f64 =
            probabilities.iter().map(|probability| -probability.ln()).sum();
        // Reject a model that fails to explain more than one request in twenty.
        (unexplained * 20 <= probabilities.len()).then_some((model.0, negative_log_likelihood))
    };
    let negative_count_rules =
        [NegativeCounts::Resets, NegativeCounts::Subtracts, NegativeCounts::AsksUnlessZero];
    let models = HandMistake::ALL.into_iter().flat_map(|mistake| {
        negative_count_rules.map(|negative_counts| ClientModel(mistake, negative_counts))
    });
    let scored = models.filter(explains).filter_map(score);
    scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(mistake, _)| mistake)
}

/// Returns the rank that a message is about, and how many cards of that rank the hand gains.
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
    use crate::game::{GameSession, SeededRandom};

    /// Simulates the games of a client with this mistake. The client asks for 0 when it believes
    /// that its hand is empty.
    fn games_of(
        mistake: HandMistake,
        seed: u64,
        pick: impl Fn(&mut SeededRandom, &[i64]) -> i64,
    ) -> Vec<GradedGame> {
        let mut random = SeededRandom::new(seed, 99);
        let mut games = Vec::new();
        for plan in with_turns(seed) {
            let Opponent::Plays(player) = plan.opponent else { continue };
            let mut session = GameSession::against(&plan.deal, 1 - plan.player_index, *player);
            let mut game = GradedGame {
                messages: session.new_messages(plan.player_index).to_vec(),
                ..GradedGame::default()
            };
            while game.illegal_request.is_none() && session.state.turn().is_some() {
                let read = game.messages.len();
                let held = ClientModel(mistake, NegativeCounts::Subtracts).ranks(&game, read);
                let rank = if held.is_empty() { 0 } else { pick(&mut random, &held) };
                game.requests.push(Request { rank, read, typed: None });
                game.illegal_request = session
                    .request(plan.player_index, rank, read)
                    .err()
                    .map(|illegal_request| (illegal_request, read));
                game.messages.extend(session.new_messages(plan.player_index));
            }
            games.push(game);
        }
        games
    }

    #[test]
    fn each_mistake_gets_its_own_hint_however_the_client_picks() {
        let picks: [fn(&mut SeededRandom, &[i64]) -> i64; 3] =
            [|random, held| random.pick(held), |_, held| held[0], |_, held| held[held.len() - 1]];
        for (seed, pick) in (0..).zip(picks) {
            for mistake in HandMistake::ALL {
                let games = games_of(mistake, seed, pick);
                if games.iter().any(|game| game.illegal_request.is_some()) {
                    let blamed = HandMistake::explaining_illegal_requests(&games);
                    assert_eq!(
                        blamed.map(HandMistake::hint),
                        Some(mistake.hint()),
                        "{mistake:?} {seed}"
                    );
                } else {
                    // This mistake shows only when the client receives two cards that do not
                    // complete a book.
                    assert_eq!(
                        mistake,
                        HandMistake::TakesOneCard,
                        "it was not caught with seed {seed}"
                    );
                }
            }
        }
    }

    #[test]
    fn random_ranks_are_not_blamed_on_any_mistake() {
        let games = games_of(HandMistake::IgnoresAsked, 0, |random, _| random.below(13) as i64);
        assert_eq!(HandMistake::explaining_illegal_requests(&games), None);
    }
}
