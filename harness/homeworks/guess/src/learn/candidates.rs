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
            let signs =
                words(prompt).filter(|word| word.chars().count() == 1 || is_menu_number(word));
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

pub fn is_common_answer(word: &str) -> bool {
    COMMON_ANSWERS.split(',').any(|common| common.eq_ignore_ascii_case(word))
}

/// Returns an answer that no program knows. A program that reads numbers is given a number, because
/// it may end, crash or loop forever on a letter.
pub fn nonsense_like(numeric: bool) -> &'static str {
    if numeric { "8" } else { "z" }
}

/// Returns the words that the text presents in the same way as two known answers. They follow the
/// same word, as in "Write up if ... Write down if ... Write yes if ...", or they are in the same
/// list, as in "plus, moins ou bravo".
pub fn presented_like(known: [&str; 2], text: &str) -> Vec<String> {
    let (text, known) = (text.to_lowercase(), known.map(str::to_lowercase));
    let pieces: Vec<&str> = text.split_whitespace().collect();
    let words: Vec<&str> =
        pieces.iter().map(|piece| piece.trim_matches(|c: char| !c.is_alphanumeric())).collect();
    let mut found = Vec::new();
    for pair in words.windows(2).filter(|pair| pair[1] == known[0]) {
        let followers = words.windows(2).filter(|other| other[0] == pair[0]).map(|other| other[1]);
        if followers.clone().any(|word| word == known[1]) {
            found.extend(followers);
        }
    }
    let is_known = |at: usize| words.get(at).is_some_and(|word| known.iter().any(|it| it == word));
    let has_comma = |at: usize| pieces[at].ends_with(',');
    for at in (0..words.len()).filter(|&at| is_known(at)) {
        if has_comma(at) && is_known(at + 1) {
            found.extend(words.get(at + if has_comma(at + 1) { 2 } else { 3 }));
        }
        if at > 0 && has_comma(at - 1) && (is_known(at + 1) || is_known(at + 2)) {
            found.push(words[at - 1]);
        }
    }
    let mut answers: Vec<String> = Vec::new();
    for word in found.into_iter().filter(|word| word.starts_with(char::is_alphabetic)) {
        if !known.iter().chain(&answers).any(|other| other == word) {
            answers.push(word.to_owned());
        }
    }
    answers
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
        // An entry of a menu may be only a number and its meaning, as in `-1 smaller`.
        let code = bare.split_once(' ').filter(|(code, rest)| {
            is_menu_number(code) && !rest.contains(|c: char| c.is_ascii_digit())
        });
        bare.split_once(['=', ':'])
            .or(code)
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
            ("50? (0 hit, -1 too big, 1 too small)", vec!["0", "-1", "1"]),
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
    fn a_third_answer_is_presented_like_the_other_two() {
        for text in [
            "Tape plus si c'est plus.\nTape moins sinon.\nTape bravo si j'ai trouvé.",
            "Réponds plus, moins ou bravo :",
            "Alors ? bravo, plus ou moins",
        ] {
            assert_eq!(presented_like(["moins", "plus"], text), ["bravo"], "{text}");
        }
        assert!(presented_like(["moins", "plus"], "C'est plus ou moins que 50 ?").is_empty());
    }

    #[test]
    fn the_source_decides_the_letter_case() {
        let clues = Clues::in_source("if answer == 'higher':");
        assert_eq!(candidates(CandidateGroup::Offered, "Say 'Higher'", "", &clues), ["higher"]);
    }
}
