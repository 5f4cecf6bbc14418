//! Generates a guessing program from a seed, by choosing a dialect, a search and a language.

use super::random::SeededChoices;
use super::search::{Search, Until};
use super::source::{Language, SourceWriter};

/// The answers for a lower secret, a higher secret and a right guess, and the text that explains
/// them.
type Legend = ([&'static str; 3], &'static str);

const LEGENDS: [Legend; 16] = [
    (
        ["h", "l", "c"],
        "Enter 'h' if my guess is too high, 'l' if it is too low, 'c' if it is right.",
    ),
    (["l", "h", "c"], "Is your number (h)igher, (l)ower, or am I (c)orrect?"),
    (["l", "h", "y"], "[h,l,y]"),
    (["h", "l", "c"], "(h/l/c)"),
    (["lower", "higher", "yes"], "Say higher, lower or yes."),
    (["too big", "too small", "spot on"], "Type \"too big\", \"too small\" or \"spot on\"."),
    (["<", ">", "="], "(<, >, =)"),
    ([">", "<", "="], "Compare my guess with yours: < > ="),
    (["+", "-", "="], "+ for too much, - for too little, = for a hit"),
    (["3", "2", "1"], "1=hit, 2=up, 3=down"),
    (["1", "-1", "0"], "[-1] below [0] same [1] above"),
    (["0", "2", "1"], "0) zu hoch\n1) richtig\n2) zu niedrig"),
    (["a", "b", "c"], "a=overshot, b=undershot, c=hit"),
    (["moins", "plus", "bravo"], "Répondez plus, moins ou bravo"),
    (["меньше", "больше", "да"], "больше/меньше/да"),
    (["S", "B", "K"], "B - mayor, S - menor, K - acertaste"),
];
const GUESSES: [&str; 10] = [
    "Is it {guess}? ",
    "My guess is {guess}.\n",
    "{guess}\n",
    "Round {tries}: perhaps {guess}? ",
    "Guess {tries} of 7: {guess}\n",
    "Left: {low}..{high}. I say {guess} ",
    "{guess} (try #{tries}, between {low} and {high})\n",
    "Vielleicht{guess}? ",
    "low={low} high={high}\nTrying {guess}\n",
    "How about {guess}? Tell me how {guess} compares.\n",
];
const VARYING_GUESSES: [&str; 3] =
    ["Could it be {guess}? ", "I bet 5 coins on {guess}!\n", "{guess}, surely. "];
/// Each entry is the word for yes, the word for no, and the question whether the guess is right.
const FIRST_QUESTIONS: [[&str; 3]; 4] = [
    ["y", "n", "Am I right? (y/n) "],
    ["yes", "no", "Correct? Type yes or no: "],
    ["j", "n", "Stimmt das? [j/n] "],
    ["1", "0", "Hit? 1=yes 0=no: "],
];
/// Each entry is the answer for a lower secret, the answer for a higher secret, and the question.
const SECOND_QUESTIONS: [[&str; 3]; 5] = [
    ["l", "h", "Is your number higher or lower? (h/l) "],
    ["n", "y", "Is your number greater than {guess}? (y/n) "],
    ["y", "n", "Was I too high? (y/n) "],
    ["<", ">", "Which way? < or > "],
    ["kleiner", "größer", "Größer oder kleiner? "],
];
/// Questions that only compare, in the same form. The flag says whether equality counts as higher.
const COMPARISONS: [([&str; 3], bool); 7] = [
    (["n", "y", "Is your number greater than {guess}? (y/n) "], false),
    (["yes", "no", "Is it less than {guess}? (yes/no) "], true),
    (["y", "n", "Question {tries}: is it {guess} or less? [y/n] "], false),
    (["n", "y", "Is it >= {guess}? y/n "], true),
    (["n", "y", "Left: {low}..{high}. Beyond {guess}? "], false),
    (["o", "n", "Plus petit que {guess} ? (o/n) "], true),
    (["0", "1", "¿Es mayor que {guess}? 1=sí, 0=no "], false),
];

#[derive(Clone, Copy, Debug)]
enum QuestionForm {
    OneQuestion(Legend),
    TwoQuestions([&'static str; 3], [&'static str; 3]),
    Compares([&'static str; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum OpeningPrompt {
    None,
    Enter,
    EnterTwice,
    Name,
    Ready,
    Maximum,
    BothBounds,
    Secret,
}

/// What the program does with an answer that it does not know.
#[derive(Clone, Copy, Debug, PartialEq)]
enum OnUnknownAnswer {
    Complains,
    TakesAsHigher,
    TakesAsRight,
    Exits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closing {
    Silent,
    Count,
    Pause,
    PlayAgain,
    /// The program keeps asking after a right guess, which fails `stops`.
    KeepsAsking,
}

#[derive(Debug)]
pub struct GeneratedProgram {
    pub language: Language,
    pub search: Search,
    pub closing: Closing,
    form: QuestionForm,
    opening: OpeningPrompt,
    unknown: OnUnknownAnswer,
    /// The sentence that shows a guess, or `None` if it changes from guess to guess.
    guess: Option<&'static str>,
    legend_once: bool,
}

impl GeneratedProgram {
    pub fn generate(seed: u64, languages: &[Language]) -> GeneratedProgram {
        use OpeningPrompt::*;
        let random = &mut SeededChoices::new(seed);
        let (comparison, tie) = random.pick(&COMPARISONS);
        let two = QuestionForm::TwoQuestions(
            random.pick(&FIRST_QUESTIONS),
            random.pick(&SECOND_QUESTIONS),
        );
        let one = QuestionForm::OneQuestion(random.pick(&LEGENDS));
        let form = random.pick(&[one, one, one, one, two, QuestionForm::Compares(comparison)]);
        let compares = matches!(form, QuestionForm::Compares(_));
        let mut search = Search::generate(random, compares.then_some(tie));
        let opening = random.pick(&[
            None, None, None, None, Enter, Enter, EnterTwice, Name, Ready, Maximum, BothBounds,
            Secret,
        ]);
        search.high = if matches!(opening, Maximum | BothBounds) { 100 } else { search.high };
        search.low = if opening == BothBounds { 0 } else { search.low };
        let endless = search.until == Until::Told && random.one_in(4);
        let closing =
            random.pick(&[Closing::Silent, Closing::Count, Closing::Pause, Closing::PlayAgain]);
        let unknown = [
            OnUnknownAnswer::Complains,
            OnUnknownAnswer::Complains,
            OnUnknownAnswer::TakesAsHigher,
            OnUnknownAnswer::Exits,
            OnUnknownAnswer::TakesAsRight,
        ];
        GeneratedProgram {
            language: random.pick(languages),
            search,
            closing: if endless { Closing::KeepsAsking } else { closing },
            form,
            opening,
            unknown: random
                .pick(&unknown[..if matches!(form, QuestionForm::OneQuestion(_)) { 5 } else { 4 }]),
            guess: (!random.one_in(8)).then_some(random.pick(&GUESSES)),
            legend_once: random.one_in(5),
        }
    }

    pub fn source(&self) -> String {
        let mut source = SourceWriter::new(self.language);
        source.block("while", source.always(), |source| {
            self.open(source);
            self.search(source);
            self.close(source);
        });
        source.finish()
    }

    fn open(&self, source: &mut SourceWriter) {
        source.run(&format!("low = {}", self.search.low));
        source.run(&format!("high = {}", self.search.high));
        source.run("tries = 0");
        source.say("Think of a number from 0 to 100.\n");
        if let (QuestionForm::OneQuestion((_, legend)), true) = (self.form, self.legend_once) {
            source.say(&format!("{legend}\n"));
        }
        match self.opening {
            OpeningPrompt::None => {}
            OpeningPrompt::Enter => source.ask("Press Enter when you have one."),
            OpeningPrompt::EnterTwice => {
                ["Bereit?", "Wirklich?"].into_iter().for_each(|prompt| source.ask(prompt))
            }
            OpeningPrompt::Name => source.ask("Who is playing? "),
            OpeningPrompt::Ready => {
                source.ask("Type 'go' to start: ");
                source.block("if", &source.answered("go"), |source| source.say("Off we go.\n"));
                source.block("else", "", SourceWriter::exit);
            }
            OpeningPrompt::Maximum => source.ask_number("Ceiling? ", "high"),
            OpeningPrompt::BothBounds => {
                source.ask_number("Von: ", "low");
                source.ask_number("Bis: ", "high");
            }
            OpeningPrompt::Secret => {
                source.ask_number("Type your number first, I won't look: ", "secret")
            }
        }
    }

    fn search(&self, source: &mut SourceWriter) {
        let Search { round_up, parts, until, .. } = self.search;
        source.block("while", source.always(), |source| {
            let (over, closing_text) = match until {
                Until::Told => ("tries < 0".to_owned(), ""),
                Until::Crossed => {
                    ("low > high".to_owned(), "No number from 0 to 100 fits. You cheated!\n")
                }
                Until::Met => ("low >= high".to_owned(), "I give up after {tries} tries.\n"),
                Until::Announces => {
                    ("low >= high".to_owned(), "Then it is {low}, after {tries} questions.\n")
                }
                Until::Tries(max_tries) => (format!("tries >= {max_tries}"), "Out of guesses.\n"),
            };
            source.block("if", &over, |source| {
                source.say(closing_text);
                source.run("break");
            });
            source.run(&format!("guess = low + part(high - low + {round_up}, {parts})"));
            source.run("tries = tries + 1");
            self.round(source);
        });
    }

    fn round(&self, source: &mut SourceWriter) {
        let (lower, higher, right) = match self.form {
            QuestionForm::Compares([lower, higher, question]) => {
                source.ask(question);
                (lower, higher, None)
            }
            QuestionForm::OneQuestion(([lower, higher, right], legend)) => {
                self.show_guess(source);
                source.ask(&if self.legend_once { String::new() } else { format!("{legend} ") });
                (lower, higher, Some(right))
            }
            QuestionForm::TwoQuestions([yes, _, first], [lower, higher, second]) => {
                self.show_guess(source);
                source.ask(first);
                source.block("if", &source.answered(yes), |source| self.win(source));
                source.ask(second);
                (lower, higher, None)
            }
        };
        let go_up = |source: &mut SourceWriter| {
            source.run(&format!("low = guess + {}", self.search.past_low))
        };
        source.block("if", &source.answered(lower), |source| {
            source.run(&format!("high = guess - {}", self.search.past_high))
        });
        if self.unknown != OnUnknownAnswer::TakesAsHigher {
            source.block("else if", &source.answered(higher), go_up);
        }
        if let Some(right) = right.filter(|_| self.unknown != OnUnknownAnswer::TakesAsRight) {
            source.block("else if", &source.answered(right), |source| self.win(source));
        }
        source.block("else", "", |source| match self.unknown {
            OnUnknownAnswer::Complains => source.say("Pardon?\n"),
            OnUnknownAnswer::TakesAsHigher => go_up(source),
            OnUnknownAnswer::TakesAsRight => self.win(source),
            OnUnknownAnswer::Exits => source.exit(),
        });
    }

    fn show_guess(&self, source: &mut SourceWriter) {
        let Some(sentence) = self.guess else {
            for (turn, sentence) in VARYING_GUESSES.into_iter().enumerate() {
                source.block("if", &format!("tries % 3 == {turn}"), |source| source.say(sentence));
            }
            return;
        };
        source.say(sentence);
    }

    fn win(&self, source: &mut SourceWriter) {
        if self.closing != Closing::Silent {
            source.say("So it was {guess}!\n");
        }
        source.run(if self.closing == Closing::KeepsAsking { "continue" } else { "break" });
    }

    fn close(&self, source: &mut SourceWriter) {
        match self.closing {
            Closing::Silent | Closing::KeepsAsking => {}
            Closing::Count => source.say("Guesses used: {tries}\n"),
            Closing::Pause => source.ask("Done; tap a key."),
            Closing::PlayAgain => {
                source.ask("Noch einmal? (y/n) ");
                source.block("if", &source.answered("y"), |source| source.run("continue"));
            }
        }
        source.run("break");
    }
}
