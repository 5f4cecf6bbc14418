//! The answers worth trying at a prompt, the likeliest first.

use std::sync::LazyLock;

use regex::Regex;
use viva_reading::words::contains_word;

use crate::clues::Clues;

/// Candidates come in waves. A later wave is tried only if the earlier ones explain nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wave {
    /// What the program offers.
    Offered,
    /// Other spellings, and whatever the source tests for.
    Likely,
    /// The usual answers, and any word of the prompt or short literal.
    Remote,
}

impl Wave {
    pub const ALL: [Wave; 3] = [Wave::Offered, Wave::Likely, Wave::Remote];

    fn size(self) -> usize {
        match self {
            Wave::Offered => 10,
            Wave::Likely => 20,
            Wave::Remote => 60,
        }
    }
}

const USUAL: &str = "h,l,c,y,n,higher,lower,correct,yes,no,>,<,=,+,-,1,2,3,0,-1,high,low,too high,\
                     too low,H,L,C,Y,N,up,down,bigger,smaller,right,equal,true,false,\
                     True,False";

/// The ways in which a prompt marks an answer, the plainest first. Each captures a list.
static MARKS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r#"(?:^|[^0-9A-Za-z])['"`«„“‘]([^'"`»“”’\n]{1,24})['"`»“”’]"#,
        r"[(\[{（]([^()\[\]{}（）\n]{1,60})[)\]}）]",
        r"<([0-9A-Za-z]{1,12})>",
        r"(?m)(?:^|[ ,;(\[])([^ \n,;(\[]{1,2}) ?(?:[=:).-] ?[^ 0-9\n]|for |if )",
        r"([^ \n(\[]+(?: ?[/|] ?[^ \n)\]]+)+)",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

/// The candidates of one wave. `prompt` is this turn's text, and `earlier` all that came before.
pub fn candidates(wave: Wave, prompt: &str, earlier: &str, clues: &Clues) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for each in Wave::ALL.into_iter().filter(|&each| each <= wave) {
        let before = all.len();
        for candidate in gather(each, prompt, earlier, clues) {
            if all.len() < before + each.size() && !all.contains(&candidate) {
                all.push(candidate);
            }
        }
        if each == wave {
            all.drain(..before);
        }
    }
    all
}

fn gather(wave: Wave, prompt: &str, earlier: &str, clues: &Clues) -> Vec<String> {
    match wave {
        Wave::Offered => {
            let mut offers = offered(prompt, clues);
            if offers.iter().filter(|offer| !is_code(offer)).count() < 2 {
                offers.extend(offered(earlier, clues));
            }
            offers
        }
        Wave::Likely => {
            let marked = [marked(prompt), marked(earlier)].concat();
            let spellings = marked.into_iter().flat_map(|mark| [mark.to_lowercase(), mark]);
            let signs = words(prompt).filter(|word| word.chars().count() == 1);
            clues
                .tested
                .iter()
                .cloned()
                .chain([String::new()])
                .chain(spellings)
                .chain(signs)
                .collect()
        }
        Wave::Remote => {
            let words: Vec<String> =
                words(prompt).take(12).map(|word| word.to_lowercase()).collect();
            let initials = words.iter().map(|word| word.chars().take(1).collect());
            let literals = clues.tested.iter().chain(clues.literals.iter().take(12)).cloned();
            let usual = USUAL.split(',').map(str::to_owned);
            literals.chain(usual).chain(words.clone()).chain(initials).collect()
        }
    }
}

/// What the text marks or the source tests for, where the text shows it, as the source spells it.
fn offered(text: &str, clues: &Clues) -> Vec<String> {
    let lower = text.to_lowercase();
    let spelled = |mark: String| {
        let mut known = clues.tested.iter().chain(&clues.literals);
        let other_case = |literal: &&String| literal.to_lowercase() == mark.to_lowercase();
        let exact = clues.tested.contains(&mark);
        known.find(other_case).filter(|_| !exact).cloned().unwrap_or(mark)
    };
    let mut offers: Vec<String> = marked(text).into_iter().map(spelled).collect();
    offers.extend(
        clues.tested.iter().filter(|word| contains_word(&lower, &word.to_lowercase())).cloned(),
    );
    // A lone digit is more often a counter or a bound than an answer.
    let first_code = offers.iter().find(|offer| is_code(offer)).cloned();
    if offers.iter().all(|offer| !is_code(offer) || Some(offer) == first_code.as_ref()) {
        offers.sort_by_key(|offer| is_code(offer));
    }
    offers
}

fn is_code(answer: &str) -> bool {
    answer.parse::<i8>().is_ok_and(|code| (-1..=9).contains(&code))
}

/// The answers that the text sets off, with quotes, brackets, slashes or as a menu.
pub fn marked(text: &str) -> Vec<String> {
    let lists =
        MARKS.iter().flat_map(|mark| mark.captures_iter(text).filter_map(|found| found.get(1)));
    let items = lists.flat_map(|list| list.as_str().split(['/', '|', ',', ';']));
    let items = items.flat_map(|item| item.split(" or ")).map(|item| {
        let item = item.trim();
        let bare = item.trim_matches(|c: char| "'\"?:.()[]".contains(c));
        bare.split_once(['=', ':'])
            .map_or(bare, |(key, _)| if key.is_empty() { bare } else { key.trim() })
    });
    let plausible = |item: &&str| {
        (1..=24).contains(&item.len())
            && item.split(' ').count() <= 2
            && (is_code(item) || !item.contains(|c: char| c.is_ascii_digit()))
    };
    items.filter(plausible).map(str::to_owned).collect()
}

/// The words and signs of a text, the last line's first.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words =
        text.lines().rev().flat_map(|line| line.split([' ', '\t', ',', '/', '(', ')', '[', ']']));
    let bare = words.map(|word| word.trim_matches(|c: char| "'\"?!:.;".contains(c)));
    let typable = |word: &&str| is_code(word) || !word.contains(|c: char| c.is_ascii_digit());
    bare.filter(|word| (1..=24).contains(&word.len())).filter(typable).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_answers_come_in_the_first_wave() {
        for (prompt, answers) in [
            ("It's 50? Enter 'h' if it's high, \"too low\" if not", vec!["h", "too low"]),
            ("50? (H)igher, [L]ower or <ok>", vec!["H", "L", "ok"]),
            ("Yours versus 50 (<,>,=):", vec!["<", ">", "="]),
            ("50? 1=hit, 2=up, -1=down", vec!["1", "2", "-1"]),
            ("50?\na) mehr\nb. weniger\nc - genau", vec!["a", "b", "c"]),
            ("50? больше/меньше/да", vec!["больше", "меньше", "да"]),
            ("50? + for more, - for less", vec!["+", "-"]),
        ] {
            let wave = candidates(Wave::Offered, prompt, "", &Clues::default());
            assert!(
                answers.iter().all(|answer| wave.iter().any(|c| c == answer)),
                "{prompt}: {wave:?}"
            );
        }
    }

    #[test]
    fn the_source_decides_the_letter_case() {
        let clues = Clues::in_source("if answer == 'higher':");
        assert_eq!(candidates(Wave::Offered, "Say 'Higher'", "", &clues), ["higher"]);
    }
}
