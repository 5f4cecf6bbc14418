//! Parses a program's output into its lists, its other text and the number that it names.

mod claims;
mod lists;
mod rows;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

pub use claims::{NamedNumber, PrintedNumber, claims, printed_numbers};
pub use lists::{List, ListLine};
pub use rows::numbers;
use viva_model::dialogue::text;
pub use viva_reading::words::{contains_sentence, letters};

use super::{LIST_COUNT, Magic};

/// The parsed output of one turn.
#[derive(Debug, Default)]
pub struct MagicScreen {
    pub lists: Vec<Arc<List>>,
    /// The text without the lists.
    pub prose: String,
    /// The letters of `prose`, which are compared to recognise a repeated question.
    pub letters: String,
    /// Whether `prose` contains the handout's question.
    pub has_question: bool,
    /// The text that may state a result. Only correct lists are removed from it, because a series
    /// of guesses at the result looks like a wrong list.
    pub result_text: String,
    /// The byte range in `prose` from the start of the first list to the end of the last.
    among_lists: Range<usize>,
}

impl MagicScreen {
    pub fn read(output: &str, rules: &Magic) -> MagicScreen {
        let text = text::plain(output);
        let (lists, spans) = lists::find(&text);
        let mut prose = String::new();
        let mut from = 0;
        for span in &spans {
            prose += &text[from..span.start];
            prose.push('\n');
            from = span.end;
        }
        let among_lists = spans.first().map_or(0, |first| first.start)..prose.len();
        prose += &text[from..];
        MagicScreen {
            result_text: if lists.iter().all(List::is_right) { prose.clone() } else { text },
            lists: lists.into_iter().map(Arc::new).collect(),
            letters: letters(&prose),
            has_question: contains_sentence(&prose, &rules.question),
            among_lists,
            prose,
        }
    }

    /// Returns the text after the last list, or all the text if there is no list.
    pub fn prompt(&self) -> &str {
        &self.prose[self.among_lists.end..]
    }

    /// Returns the text before the first list, or all the text if there is no list.
    pub fn heading(&self) -> &str {
        if self.lists.is_empty() { &self.prose } else { &self.prose[..self.among_lists.start] }
    }

    pub fn has_every_list(&self) -> bool {
        (0..LIST_COUNT).all(|bit| self.lists.iter().any(|list| list.bit == bit && list.is_right()))
    }
}

/// Parses each distinct output only once. All the games of a program show the same few screens.
#[derive(Default)]
pub struct ScreenCache(Mutex<HashMap<String, Arc<MagicScreen>>>);

impl ScreenCache {
    pub fn read(&self, output: &str, rules: &Magic) -> Arc<MagicScreen> {
        let known = || self.0.lock().expect("no player panicked");
        if let Some(screen) = known().get(output) {
            return Arc::clone(screen);
        }
        let screen = Arc::new(MagicScreen::read(output, rules));
        known().insert(output.to_owned(), Arc::clone(&screen));
        screen
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::super::members;
    use super::*;

    const HEADINGS: &[&str] = &[
        "",
        "Think of a number between 1 and 255.\n",
        "List 3:\n",
        "List 1: ",
        "List 3 ",
        "Card 1 of 8\n",
        "--- 2 ---\n",
        "[1/8]\n",
        "3) ",
        "0\n",
        "debug: sum = 3, bit = 4\n",
        "[1, 2, 4, 8, 16, 32, 64, 128]\n",
        "\x1b[2J\x1b[H\x1b[1;32m",
        "第2组\n",
    ];
    const PROMPTS: &[&str] = &[
        "\nIs it in the list above? (yes or no): ",
        " Is it in list 1? ",
        "\n1) yes\n2) no\n> ",
        "\n(128 numbers)\nThere? (1/0) ",
        "\n5\nQuestion 8: ",
        "",
    ];
    /// Each style gives the text before a row, between two numbers, and after a row.
    const STYLES: &[[&str; 3]] = &[
        ["", " ", " "],
        ["", ", ", ","],
        ["[", ", ", "]"],
        ["", "\t", ""],
        ["│ ", " │ ", " │\n├──┼──┤"],
        ["[", "][", "]"],
        ["", " - ", "\n"],
        ["", ".0 ", ".0\r"],
    ];

    fn printed(numbers: &[i64], random: &mut ChaCha8Rng) -> String {
        let mut pick = |count: usize| random.next_u32() as usize % count;
        let [open, between, close] = STYLES[pick(STYLES.len())];
        let padding = pick(3);
        let cell = |n: &i64| [format!("{n}"), format!("{n:4}"), format!("{n:03}")][padding].clone();
        let per_row = [1, 5, 8, 10, 16, 21, 200][pick(7)];
        let rows = numbers.chunks(per_row).map(|row| {
            format!("{open}{}{close}", row.iter().map(cell).collect::<Vec<_>>().join(between))
        });
        let rows = rows.collect::<Vec<_>>().join("\n");
        format!("{}{rows}{}", HEADINGS[pick(HEADINGS.len())], PROMPTS[pick(PROMPTS.len())])
    }

    #[test]
    fn a_right_list_is_read_exactly_in_any_layout() {
        let (rules, mut random) = (Magic::bundled(), ChaCha8Rng::seed_from_u64(1));
        for round in 0..600 {
            let numbers: Vec<_> = members(round % LIST_COUNT).collect();
            let output = printed(&numbers, &mut random);
            let screen = MagicScreen::read(&output, &rules);
            assert!(screen.lists.len() == 1 && screen.lists[0].numbers == numbers, "{output:?}");
            assert!(!screen.lists[0].run_together, "{output:?}");
        }
    }

    #[test]
    fn no_layout_hides_a_wrong_list() {
        let (rules, mut random) = (Magic::bundled(), ChaCha8Rng::seed_from_u64(2));
        for round in 0..600 {
            let mut numbers: Vec<_> = members(round % LIST_COUNT).collect();
            match round % 3 {
                0 => drop(numbers.pop()),
                1 => drop(numbers.remove(40)),
                _ => numbers.push(256),
            }
            let output = printed(&numbers, &mut random);
            let screen = MagicScreen::read(&output, &rules);
            assert!(screen.lists.len() == 1 && !screen.lists[0].is_right(), "{output:?}");
        }
    }

    #[test]
    fn several_lists_on_one_screen_are_separated() {
        let (rules, mut random) = (Magic::bundled(), ChaCha8Rng::seed_from_u64(3));
        for _ in 0..40 {
            let lists = (0..LIST_COUNT).map(|bit| members(bit).collect::<Vec<_>>());
            let output: String = lists.map(|list| printed(&list, &mut random) + "\n").collect();
            let screen = MagicScreen::read(&output, &rules);
            assert!(screen.lists.len() == LIST_COUNT && screen.has_every_list(), "{output:?}");
        }
    }
}
