//! Which of the numbers in a reply is the program's answer, whatever its wording.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use viva_reading::numbers::{Commas, Number};

use super::mentions::{Mention, mentions};
use super::script::Reply;

/// More values than this in the answer's frame look like trying them all.
const MAX_ATTEMPTS: usize = 20;
/// The last so many typed numbers are known again even when they come back rounded.
const ROUNDED_ECHOES: usize = 10;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// What follows the number of a menu's item.
static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?[.):\]=>-]+\s*\pL"));
static RANGE_OPENS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:-|\.\.| to )[0-9]+[)\]:?]"));
/// What follows a number that a line is about: at most a unit, and not "to continue".
static ENDS_ON_IT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\W*(?:\w+\W*|(?:\w|\w{4,})\W+\w+\W*)?$"));
static QUOTES_INPUT: LazyLock<Regex> = LazyLock::new(|| pattern("you(?:have)?(?:typed|entered)"));

/// Why a number is in the reply.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// A menu's item, a prompt's range or a quotation of the input: never an answer.
    Label,
    /// It is in the prompt, or the program says it whatever the input.
    Wording,
    /// It was typed.
    Echo,
    Stated,
}

/// A number that a step expects.
pub struct Wanted {
    pub number: Number,
    pub within: Option<f64>,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Right,
    /// With the numbers that were stated instead.
    Wrong(Vec<String>),
    /// The right number is there, but this other one belongs to the answer too.
    Contradicted(String),
    /// The right number is there, but this other one may be the answer.
    Unclear(String),
}

/// The numbers that a program says in every run of a check, such as those of a formula.
#[derive(Default)]
pub struct Constants(HashSet<String>);

impl Constants {
    pub fn among<'a>(runs: impl Iterator<Item = &'a [Reply]>) -> Constants {
        let in_run = |replies: &[Reply]| -> HashSet<_> {
            let lines = replies.iter().flat_map(|reply| reply.text.lines());
            let found = lines.map(|line| mentions(line, Commas::GroupThousands));
            // "No, it is 0 degrees" may be an answer, however often it is given.
            let asides = found.filter(|found| !matches!(&found[..], [only] if is_the_point(only)));
            asides.flatten().map(|mention| Constants::key(&mention)).collect()
        };
        Constants(runs.map(in_run).reduce(|all, run| &all & &run).unwrap_or_default())
    }

    fn key(mention: &Mention) -> String {
        format!("{:.80} {}", mention.frame, mention.number.text)
    }
}

/// Whether a line is about this number, which is no part of a name such as `CS101` or `#1001`.
fn is_the_point(mention: &Mention) -> bool {
    let (before, after) = (&mention.line[..mention.span.start], &mention.line[mention.span.end..]);
    ENDS_ON_IT.is_match(after) && !before.ends_with(|c: char| c.is_ascii_uppercase() || c == '#')
}

/// The numbers that were typed. Each may be said back once.
struct Typed {
    left: HashMap<u64, usize>,
    latest: Vec<Number>,
}

impl Typed {
    fn of(typed: &str, commas: Commas) -> Typed {
        let found = typed.lines().flat_map(|line| mentions(line, commas));
        let numbers: Vec<_> = found.map(|mention| mention.number).collect();
        let mut left = HashMap::new();
        numbers.iter().for_each(|number| *left.entry(number.identity()).or_default() += 1);
        Typed { left, latest: numbers.into_iter().rev().take(ROUNDED_ECHOES).collect() }
    }

    fn take(&mut self, said: &Number) -> bool {
        let rounded = self.latest.iter().filter(|typed| said.is(typed, said.rounding()));
        std::iter::once(said).chain(rounded).any(|typed| {
            let left = self.left.get_mut(&typed.identity()).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        })
    }
}

/// The numbers of one reply that could be its answer, in order.
pub struct Reading<'a>(Vec<(Mention<'a>, Role)>);

impl<'a> Reading<'a> {
    pub fn of(reply: &'a Reply, constants: &Constants, commas: Commas) -> Reading<'a> {
        let mut typed = Typed::of(&reply.typed, commas);
        let lines = reply.text.lines().flat_map(|line| {
            let fixed = reply.is_fixed(line);
            mentions(line, commas).into_iter().map(move |mention| (mention, fixed))
        });
        let (found, fixed): (Vec<_>, Vec<_>) = lines.unzip();
        let labels = labels(&found);
        let mut role = |mention: &Mention, index: usize| {
            if labels[index] {
                return Role::Label;
            }
            if fixed[index] || constants.0.contains(&Constants::key(mention)) {
                return Role::Wording;
            }
            match typed.take(&mention.number) {
                true if QUOTES_INPUT.is_match(&mention.frame) => Role::Label,
                true => Role::Echo,
                false => Role::Stated,
            }
        };
        let roles: Vec<_> = found.iter().zip(0..).map(|(found, at)| role(found, at)).collect();
        Reading(found.into_iter().zip(roles).filter(|(_, role)| *role != Role::Label).collect())
    }

    /// The answer, if the program is known to be right.
    pub fn last(&self) -> Option<&Number> {
        let last = |wanted| self.0.iter().rfind(|(_, role)| *role == wanted);
        let found = [Role::Stated, Role::Echo, Role::Wording].into_iter().find_map(last);
        found.map(|(mention, _)| &mention.number)
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.0.iter().map(|(mention, _)| &mention.number)
    }

    /// Whether the reply states these numbers, in this order, and takes none of them back.
    pub fn answer(&self, wanted: &[Wanted]) -> Answer {
        let Some(found) = self.find(wanted) else {
            let stated = self.0.iter().filter(|(_, role)| *role == Role::Stated);
            let mut said: Vec<_> = stated.map(|(found, _)| found.number.text.clone()).collect();
            if said.is_empty() {
                said.extend(self.numbers().map(|number| number.text.clone()));
            }
            return Answer::Wrong(said);
        };
        let text = |at: usize| self.0[at].0.number.text.clone();
        let last = *found.last().expect("a number is wanted");
        let others = || (0..self.0.len()).filter(|at| found.binary_search(at).is_err());
        let differs = |at: &usize| !wanted.iter().any(|wanted| self.is(*at, wanted));
        let alike = |at: &usize| {
            let (mention, role) = &self.0[*at];
            mention.frame == self.0[last].0.frame && (*role != Role::Echo || &*mention.frame != "#")
        };
        // An earlier value may be an old balance, but a list has no room for one more member.
        let one_list =
            found.len() > 1 && found.iter().all(|at| self.0[*at].0.frame == self.0[last].0.frame);
        if let Some(at) = others().filter(alike).find(|at| one_list || *at > last && differs(at)) {
            return Answer::Contradicted(text(at));
        }
        let anywhere = found.len() == 1 && self.0[last].1 != Role::Stated;
        let stated = others().filter(|at| self.0[*at].1 == Role::Stated).filter(differs);
        let rival = stated.rev().find(|at| anywhere || *at > last);
        let attempt = others().filter(alike).filter(differs).nth(MAX_ATTEMPTS);
        rival.or(attempt).map_or(Answer::Right, |at| Answer::Unclear(text(at)))
    }

    fn is(&self, at: usize, wanted: &Wanted) -> bool {
        self.0[at].0.number.is(&wanted.number, wanted.within)
    }

    /// Where the numbers stand: as late as they can, and all in one frame if they can.
    fn find(&self, wanted: &[Wanted]) -> Option<Vec<usize>> {
        let among = |fits: &dyn Fn(&usize) -> bool| {
            let mut places = (0..self.0.len()).rev().filter(fits);
            let found = wanted.iter().rev().map(|wanted| places.find(|at| self.is(*at, wanted)));
            let mut found = found.collect::<Option<Vec<_>>>()?;
            found.reverse();
            Some(found)
        };
        let anywhere = among(&|at| self.0[*at].1 != Role::Wording).or_else(|| among(&|_| true))?;
        let (last, role) = &self.0[*anywhere.last()?];
        let fits = |at: &usize| {
            self.0[*at].0.frame == last.frame
                && (self.0[*at].1 != Role::Wording || *role == Role::Wording)
        };
        among(&fits).or(Some(anywhere))
    }
}

/// Which numbers only count off a menu's items, or bound a range such as `(1-4)`.
fn labels(found: &[Mention]) -> Vec<bool> {
    let rest = |at: usize| &found[at].line[found[at].span.end..];
    let item = |at: usize| {
        let before = found[at].line[..found[at].span.start].trim_end();
        let starts = before.is_empty() || !rest(at).starts_with('.');
        found[at].number.text.parse::<u8>().ok().filter(|_| starts && ITEM.is_match(rest(at)))
    };
    let items: HashSet<_> = (0..found.len()).filter_map(item).collect();
    let menu = items.contains(&1) && items.contains(&2);
    let opens = |at: usize| RANGE_OPENS.is_match(rest(at));
    let label = |at| menu && item(at).is_some() || opens(at) || at > 0 && opens(at - 1);
    (0..found.len()).map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MENU: &str = "1) Deposit\n2) Withdraw\n3) Quit\nChoose (1-3): ";

    fn answer(typed: &str, output: &str, numbers: &str) -> Answer {
        let reply = Reply { text: output.into(), typed: typed.into(), ..Reply::default() };
        let wanted = |text| Wanted { number: Number::parse(text).unwrap(), within: None };
        let wanted: Vec<_> = numbers.split(' ').map(wanted).collect();
        Reading::of(&reply, &Constants::default(), Commas::GroupThousands).answer(&wanted)
    }

    #[test]
    fn right_answers_pass_in_any_wording() {
        for (typed, output, numbers) in [
            ("100", "212", "212"),
            ("100", "212.0°F is what 100.0°C comes to\n", "212"),
            ("100", "Try 1 of 3: 100 C = 212 F\n", "212"),
            ("-40", "-40\n", "-40"),
            ("21.25", "70.25 F is 21.3 C\n", "70.25"),
            ("-40", "-40.0 C is -40.0 F\n", "-40"),
            ("50", "Balance: 100\nBalance: 150\n", "150"),
            ("50", &format!("You now have $1,050.00\n{MENU}"), "1050"),
            ("2", &format!("Balance: 2. Next?\n{MENU}"), "2"),
            ("3 1 2", "You entered 3 1 2\nSorted: 1, 2, 3\n", "1 2 3"),
            ("7", "7 x 1 = 7\n7 x 2 = 14\n7 x 3 = 21\n", "7 14 21"),
            ("2 3", "Sum: 5\nProduct: 6\n", "5 6"),
        ] {
            assert_eq!(answer(typed, output, numbers), Answer::Right, "{output}");
        }
    }

    #[test]
    fn what_every_run_says_is_wording_unless_it_reads_as_an_answer() {
        for (aside, expected) in [
            ("F = C * 9/5 + 32", Answer::Right),
            ("Thanks for using the CS101 converter", Answer::Right),
            ("Press 1 to continue", Answer::Right),
            ("No wait, it is 0 degrees F.", Answer::Unclear("0".into())),
        ] {
            let runs = ["212", "32"]
                .map(|right| [Reply { text: format!("{right}\n{aside}\n"), ..Reply::default() }]);
            let constants = Constants::among(runs.iter().map(|run| &run[..]));
            let wanted = [Wanted { number: Number::parse("212").unwrap(), within: None }];
            assert_eq!(
                Reading::of(&runs[0][0], &constants, Commas::GroupThousands).answer(&wanted),
                expected
            );
        }
    }

    #[test]
    fn a_stray_number_is_no_answer() {
        for (typed, output, numbers) in [
            ("", "164", "64"),
            ("", "-32", "32"),
            ("", "32.5", "32"),
            ("-40", "You entered -40\n", "-40"),
            ("", MENU, "3"),
            ("3 1 2", "3 1 2\n", "1 2 3"),
        ] {
            assert!(matches!(answer(typed, output, numbers), Answer::Wrong(_)), "{output}");
        }
    }

    #[test]
    fn a_right_answer_beside_a_wrong_one_never_passes() {
        let contradicted = |text: &str| Answer::Contradicted(text.into());
        assert_eq!(answer("100", "It is 212 F\nIt is 213 F\n", "212"), contradicted("213"));
        assert_eq!(answer("6", "Primes: 1 2 3 5\n", "2 3 5"), contradicted("1"));
        assert_eq!(answer("6", "2\n3\n4\n5\n", "2 3 5"), contradicted("4"));
        let unclear = |text: &str| Answer::Unclear(text.into());
        assert_eq!(answer("100", "212 F\nNo, 213\n", "212"), unclear("213"));
        assert_eq!(answer("-40", "8 F is -40 C\n", "-40"), unclear("8"));
        let all: String = (0..=50).map(|number| format!("{number}\n")).collect();
        assert_eq!(answer("", &all, "50"), unclear("20"));
    }
}
