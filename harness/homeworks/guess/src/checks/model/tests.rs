//! Tests that a hint says only what is true of the source, with searches that are simulated in
//! memory.

use anyhow::Result;
use viva_model::dialogue::{End, Player, Program, Reply, Setup, Transcript, Turn};
use viva_model::result::Status;

use crate::clues::Clues;
use crate::tests::verdicts_of;

#[derive(Clone, Copy, Debug)]
struct Search {
    low: i64,
    high: i64,
    past_low: i64,
    past_high: i64,
    round_up: i64,
    /// The loop's condition.
    condition: &'static str,
}

impl Search {
    fn source(&self) -> String {
        let Search { low, high, past_low, past_high, round_up, condition } = *self;
        let one = |sign: &str, count: i64| format!(" {sign} 1").repeat(count as usize);
        let (up, above, below) = (one("+", round_up), one("+", past_low), one("-", past_high));
        format!(
            "low, high, tries = {low}, {high}, 0\nwhile {condition}:\n tries += 1\n \
             guess = (low + high{up}) // 2\n if answer == 'c': break\n \
             if answer == 'h': low = guess{above}\n if answer == 'l': high = guess{below}"
        )
    }

    /// Returns each claim that a hint can make, and whether it is true of this search.
    fn claims(&self) -> Vec<(String, bool)> {
        let mut claims = [
            ("lower bound keeps", self.past_low == 0),
            ("upper bound keeps", self.past_high == 0),
            ("rounds up", self.round_up == 1),
            ("rounds down", self.round_up == 0),
            ("ends too soon", self.condition == "low < high"),
            ("jumps over", false),
            ("wrong side", false),
        ]
        .map(|(claim, is_true)| (claim.to_owned(), is_true))
        .to_vec();
        for start in -2..=102 {
            claims.push((format!("lower bound starts at {start}."), self.low == start));
            claims.push((format!("upper bound starts at {start}."), self.high == start));
        }
        claims
    }
}

impl Program for Search {
    fn run(&self, _: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let (mut low, mut high, mut run) = (self.low, self.high, Transcript::default());
        while match self.condition {
            "low < high" => low < high,
            "low <= high" => low <= high,
            _ => true,
        } {
            let guess = (low + high + self.round_up).div_euclid(2);
            let output = format!("{guess}? h = go higher, l = go lower, c = correct: ");
            run.turns.push(Turn { output, ..Turn::default() });
            let Reply::Line(answer) = player.prompted(&run) else { return Ok(run) };
            run.turns.last_mut().unwrap().typed = Some(answer.clone());
            match answer.as_str() {
                "h" => low = guess + self.past_low,
                "l" => high = guess - self.past_high,
                "c" => break,
                _ => {}
            }
        }
        run.turns.push(Turn::default());
        Ok(Transcript { end: End::Exited(0), ..run })
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        let _ = (0..count).all(work);
    }
}

fn searches() -> Vec<Search> {
    let mut searches = Vec::new();
    for (low, high) in [(0, 100), (1, 100), (0, 99), (1, 99), (1, 50)] {
        for (past_low, past_high) in [(1, 1), (0, 0), (0, 1), (1, 0)] {
            for condition in ["True", "low <= high", "low < high"] {
                let search = Search { low, high, past_low, past_high, round_up: 0, condition };
                searches.extend([search, Search { round_up: 1, ..search }]);
            }
        }
    }
    searches
}

#[test]
fn every_usual_mistake_gets_a_hint_that_is_true_of_the_source() {
    let mut faults = Vec::new();
    for search in searches() {
        let finds = verdicts_of(&search, Clues::in_source(&search.source())).remove(0);
        let hint = finds.hint.unwrap_or_default();
        let made = search.claims().into_iter().filter(|(claim, _)| hint.contains(claim));
        let truths: Vec<bool> = made.map(|(_, is_true)| is_true).collect();
        if finds.status != Status::Passed && (truths.is_empty() || truths.contains(&false)) {
            faults.push(format!("{search:?}: {} {hint}", finds.message));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_hint_from_the_model_is_only_a_possibility() {
    let search = Search {
        low: 1,
        high: 100,
        past_low: 1,
        past_high: 1,
        round_up: 0,
        condition: "low <= high",
    };
    let hint = verdicts_of(&search, Clues::default()).remove(0).hint.unwrap();
    assert!(
        hint.starts_with("One possibility, which I have not tested: your lower bound starts at 1."),
        "{hint}"
    );
}
