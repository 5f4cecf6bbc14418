//! The answers that are worth trying at a prompt, with the most likely first.

use std::sync::LazyLock;

use regex::Regex;
use viva_reading::words::contains_word;

use crate::clues::Clues;

/// Candidates are tried in groups. A later group is tried only if the earlier ones did not work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CandidateGroup {
    /// The answers that the program offers.
    Offered,
    /// Other spellings of those, and the literals that the source compares with.
    Likely,
    /// Common answers, any word of the prompt and any short literal.
    Unlikely,
}

impl CandidateGroup {
    pub const ALL: [CandidateGroup; 3] =
        [CandidateGroup::Offered, CandidateGroup::Likely, CandidateGroup::Unlikely];

    fn size(self) -> usize {
        match self {
            CandidateGroup::Offered => 10,
            CandidateGroup::Likely => 20,
            CandidateGroup::Unlikely => 60,
        }
    }
}

const COMMON_ANSWERS: &str = "h,l,c,y,n,higher,lower,correct,yes,no,>,<,=,+,-,1,2,3,0,-1,high,low,too high,\
                     too low,H,L,C,Y,N,up,down,bigger,smaller,right,equal,true,false,\
                     True,False";

/// Patterns for the ways in which a prompt marks an answer, with the clearest first. Each captures
/// a list of answers.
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

/// Returns the candidates of one group. `prompt` is this turn's text, and `earlier` is all the text
/// before it.
pub fn candidates(
    group: CandidateGroup,
    prompt: &str,
    earlier: &str,
    clues: &Clues,
) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for each in CandidateGroup::ALL.into_iter().filter(|&each| each <= group) {
        let before = all.len();
        for candidate in gather(each, prompt, earlier, clues) {
            if all.len() < before + each.size() && !all.contains(&candidate) {
                all.push(candidate);
            }
        }
        if each == group {
            all.drain(..before);
        }
    }
    all
}

fn gather(group: CandidateGroup, prompt: &str, earlier: &str, clues: &Clues) -> Vec<String> {
    match group {
        CandidateGroup::Offered => {
            let mut offers = offered(prompt, clues);
            if offers.iter().filter(|offer| !is_menu_number(offer)).count() < 2 {
                offers.extend(offered(earlier, clues));
            }
            offers
        }
        CandidateGroup::Likely => {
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
        CandidateGroup::Unlikely => {
            let words: Vec<String> =
                words(prompt).take(12).map(|word| word.to_lowercase()).collect();
            let initials = words.iter().map(|word| word.chars().take(1).collect());
            let literals = clues.tested.iter().chain(clues.literals.iter().take(12)).cloned();
            let usual = COMMON_ANSWERS.split(',').map(str::to_owned);
            literals.chain(usual).chain(words.clone()).chain(initials).collect()
        }
    }
}

/// Returns the answers that the text marks, and the compared literals that appear in it. Each has
/// the letter case that the source uses.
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
    // A single digit is more often a counter or a bound than an answer, so it is tried last.
    let first_code = offers.iter().find(|offer| is_menu_number(offer)).cloned();
    if offers.iter().all(|offer| !is_menu_number(offer) || Some(offer) == first_code.as_ref()) {
        offers.sort_by_key(|offer| is_menu_number(offer));
    }
    offers
}

fn is_menu_number(answer: &str) -> bool {
    answer.parse::<i8>().is_ok_and(|code| (-1..=9).contains(&code))
}

/// Returns the answers that the text marks with quotes, brackets or slashes, or lists in a menu.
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
            && (is_menu_number(item) || !item.contains(|c: char| c.is_ascii_digit()))
    };
    items.filter(plausible).map(str::to_owned).collect()
}

/// Returns the words and symbols of a text, starting with the last line.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words =
        text.lines().rev().flat_map(|line| line.split([' ', '\t', ',', '/', '(', ')', '[', ']']));
    let bare = words.map(|word| word.trim_matches(|c: char| "'\"?!:.;".contains(c)));
    let typable =
        |word: &&str| is_menu_number(word) || !word.contains(|c: char| c.is_ascii_digit());
    bare.filter(|word| (1..=24).contains(&word.len())).filter(typable).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_answers_are_in_the_first_group() {
        for (prompt, answers) in [
            ("It's 50? Enter 'h' if it's high, \"too low\" if not", vec!["h", "too low"]),
            ("50? (H)igher, [L]ower or <ok>", vec!["H", "L", "ok"]),
            ("Yours versus 50 (<,>,=):", vec!["<", ">", "="]),
            ("50? 1=hit, 2=up, -1=down", vec!["1", "2", "-1"]),
            ("50?\na) mehr\nb. weniger\nc - genau", vec!["a", "b", "c"]),
            ("50? больше/меньше/да", vec!["больше", "меньше", "да"]),
            ("50? + for more, - for less", vec!["+", "-"]),
        ] {
            let group = candidates(CandidateGroup::Offered, prompt, "", &Clues::default());
            assert!(
                answers.iter().all(|answer| group.iter().any(|c| c == answer)),
                "{prompt}: {group:?}"
            );
        }
    }

    #[test]
    fn the_source_decides_the_letter_case() {
        let clues = Clues::in_source("if answer == 'higher':");
        assert_eq!(candidates(CandidateGroup::Offered, "Say 'Higher'", "", &clues), ["higher"]);
    }
}
