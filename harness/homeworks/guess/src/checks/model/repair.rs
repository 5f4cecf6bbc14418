//! Finds the fewest changes that make a fitted model correct, and describes them as a hint.
//! They are tested only on the model, and not on the program, so the hint is a possibility.

use std::cmp::Ordering::{self, Greater, Less};

use viva_model::result::possibility;

use super::{FittedModel, Middle, SearchModel, Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    /// Starts both bounds at the ends of the range.
    Range,
    /// Starts a bound at its end of the range.
    Start(Bound),
    /// Starts a bound just outside the range, for a search that stays strictly inside that bound.
    StartOutside(Bound),
    /// Puts a bound at the right distance from the guess.
    Step(Bound),
    /// Runs the loop until the bounds are one closer.
    LongerLoop,
    NoLimit,
    Round(Middle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    Lower,
    Upper,
}

/// The changes that are tried, in the order in which they are preferred.
const CHANGES: [Change; 10] = [
    Change::Start(Bound::Lower),
    Change::Start(Bound::Upper),
    Change::Step(Bound::Lower),
    Change::Step(Bound::Upper),
    Change::LongerLoop,
    Change::NoLimit,
    Change::Round(Middle::Down),
    Change::Round(Middle::Up),
    Change::StartOutside(Bound::Lower),
    Change::StartOutside(Bound::Upper),
];

impl Bound {
    /// Returns the first value for the lower bound, and the second for the upper bound.
    fn choose<T>(self, lower: T, upper: T) -> T {
        if self == Bound::Lower { lower } else { upper }
    }

    /// Returns the answer that moves this bound.
    fn answer(self) -> Ordering {
        self.choose(Greater, Less)
    }
}

impl FittedModel {
    /// Says what to change so that the search finds every secret. If the program `crashes` where the
    /// model stops, the loop's condition is not blamed.
    pub fn hint_for_misses(&self, missed: &[i64], crashes: bool) -> Option<String> {
        let (model, range) = (self.model, self.range);
        let wrong_starts = [
            (Bound::Lower, model.low > range.low && missed.contains(&range.low)),
            (Bound::Upper, model.high < range.high && missed.contains(&range.high)),
        ];
        let required = wrong_starts.into_iter().filter(|(_, wrong)| *wrong);
        let required: Vec<Change> = required.map(|(bound, _)| Change::Start(bound)).collect();
        let changes = self.fewest_changes(&required, |model| {
            missed.iter().copied().chain(range.secrets()).all(|secret| model.play(secret).found)
        })?;
        let blames_the_loop =
            changes.iter().any(|change| matches!(change, Change::LongerLoop | Change::NoLimit));
        (!(crashes && blames_the_loop)).then(|| self.describe_all(&changes))
    }

    /// Says what to change so that no secret that is found now takes more than `max_guesses`.
    pub fn hint_for_slowness(&self, max_guesses: usize) -> Option<String> {
        let (model, range) = (self.model, self.range);
        let too_wide = model.low < range.low - 1 || model.high > range.high + 1;
        let found: Vec<i64> = range.secrets().filter(|&secret| model.play(secret).found).collect();
        let required = Vec::from_iter(too_wide.then_some(Change::Range));
        let changes = self.fewest_changes(&required, |model| {
            let mut games = found.iter().map(|&secret| model.play(secret));
            games.all(|game| game.found && game.guesses.len() <= max_guesses)
        })?;
        Some(self.describe_all(&changes))
    }

    fn fewest_changes(
        &self,
        required: &[Change],
        is_correct: impl Fn(&SearchModel) -> bool,
    ) -> Option<Vec<Change>> {
        let optional = CHANGES.into_iter().filter(|it| !required.contains(it) && self.allows(*it));
        let optional: Vec<Change> = optional.collect();
        // Each bit of a choice stands for one optional change.
        let mut choices: Vec<u32> = (0..1 << optional.len()).collect();
        choices.sort_by_key(|choice| choice.count_ones());
        let sets = choices.into_iter().map(|choice| {
            let chosen = optional.iter().enumerate().filter(|(at, _)| choice >> at & 1 == 1);
            required.iter().chain(chosen.map(|(_, change)| change)).copied().collect::<Vec<_>>()
        });
        sets.filter(|changes| !changes.is_empty()).find(|changes| {
            is_correct(&changes.iter().fold(self.model, |model, change| self.apply(*change, model)))
        })
    }

    /// Whether the change makes a difference, and what its hint says is true of the model.
    fn allows(&self, change: Change) -> bool {
        let model = self.model;
        self.apply(change, model) != model
            && match change {
                Change::StartOutside(bound) => bound.choose(model.past_low, model.past_high) == 0,
                Change::Round(middle) => {
                    self.repeats_a_guess() && !(middle.rounds_down() && model.middle.rounds_down())
                }
                _ => true,
            }
    }

    fn apply(&self, change: Change, mut model: SearchModel) -> SearchModel {
        let range = self.range;
        match change {
            Change::Range => (model.low, model.high) = (range.low, range.high),
            Change::Start(Bound::Lower) => model.low = range.low,
            Change::Start(Bound::Upper) => model.high = range.high,
            Change::StartOutside(Bound::Lower) => model.low = range.low - 1,
            Change::StartOutside(Bound::Upper) => model.high = range.high + 1,
            Change::Step(Bound::Lower) => model.past_low = model.correct_step(Greater),
            Change::Step(Bound::Upper) => model.past_high = model.correct_step(Less),
            Change::LongerLoop => {
                model.stop = match model.stop {
                    Stop::GapBelow(gap @ 1..) => Stop::GapBelow(gap - 1),
                    Stop::BoundsEqual => Stop::GapBelow(0),
                    other => other,
                }
            }
            Change::NoLimit => model.max_guesses = None,
            Change::Round(middle) => model.middle = middle,
        }
        model
    }

    /// Whether the model reaches the same guess twice in a row for some secret that it misses.
    fn repeats_a_guess(&self) -> bool {
        let stop = if self.model.stop == Stop::SameGuess { Stop::Never } else { self.model.stop };
        self.range.secrets().any(|secret| {
            let game = SearchModel { stop, ..self.model }.play(secret);
            !game.found && game.guesses.windows(2).any(|pair| pair[0] == pair[1])
        })
    }

    fn describe_all(&self, changes: &[Change]) -> String {
        let is_replaced = |change: &&Change| match change {
            Change::Start(bound) => changes.contains(&Change::StartOutside(*bound)),
            _ => false,
        };
        let kept = changes.iter().filter(|change| !is_replaced(change));
        possibility(&kept.map(|change| self.describe(*change)).collect::<Vec<_>>().join(" "))
    }

    fn describe(&self, change: Change) -> String {
        let (model, repaired) = (self.model, self.apply(change, self.model));
        let starts = |bound: Bound| {
            let (name, value) = bound.choose(("lower", model.low), ("upper", model.high));
            format!("Your {name} bound starts at {value}")
        };
        let should_start = |bound: Bound| bound.choose(repaired.low, repaired.high);
        match change {
            Change::Range => format!(
                "Your search starts with the bounds {} and {}. Start it with {} and {}.",
                model.low, model.high, repaired.low, repaired.high
            ),
            Change::Start(bound) => {
                format!("{}. Start it at {}.", starts(bound), should_start(bound))
            }
            Change::StartOutside(bound) => format!(
                "{}, and your search finds only numbers {} that bound. Start it at {}.",
                starts(bound),
                bound.choose("above", "below"),
                should_start(bound)
            ),
            Change::Step(bound) => self.describe_step(bound),
            Change::LongerLoop => "Your loop ends too soon, while a number between its \
                                   bounds is still untried. Check its condition (`<` or `<=`?)."
                .to_owned(),
            Change::NoLimit => format!(
                "Your loop ends after {} guesses, and some secrets need more.",
                model.max_guesses.unwrap_or_default()
            ),
            Change::Round(middle) => format!(
                "The middle of two neighbours {}, so the same question comes back. Round it {}.",
                self.rounding(),
                if middle.rounds_down() { "down" } else { "up" }
            ),
        }
    }

    fn describe_step(&self, bound: Bound) -> String {
        let model = self.model;
        let (name, past, sign) =
            bound.choose(("lower", model.past_low, '+'), ("upper", model.past_high, '-'));
        let correct = model.correct_step(bound.answer());
        let rounds_to_this_bound =
            model.middle == Middle::ToEven || model.middle.rounds_down() == (bound == Bound::Lower);
        let fault = match past {
            _ if past > correct => "jumps over a number that is still possible".to_owned(),
            0 if rounds_to_this_bound && self.repeats_a_guess() => format!(
                "keeps the guess that was just ruled out, and the middle of two neighbours {}, so \
                 that guess comes back",
                self.rounding()
            ),
            0 => "keeps the guess that was just ruled out".to_owned(),
            _ => "is put on the wrong side of the guess".to_owned(),
        };
        let value = if correct == 0 { "guess".to_owned() } else { format!("guess {sign} 1") };
        format!("Your {name} bound {fault}. Set the bound to `{value}`.")
    }

    fn rounding(&self) -> &'static str {
        match self.model.middle {
            Middle::ToEven => "rounds to the even number",
            middle if middle.rounds_down() => "rounds down",
            _ => "rounds up",
        }
    }
}
