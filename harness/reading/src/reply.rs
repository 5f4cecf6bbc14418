//! A reply is what a program printed between two lines of input. This file cuts a dialogue into
//! replies, and tells the new lines of each from the prompts and menus that come round again.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::numbers::Notation;
use crate::words::Words;

/// The most prompts that are looked for in one line.
const MAX_PROMPTS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// All of it, as it was printed.
    pub text: String,
    /// The lines that are not empty. A prompt counts as a line of its own.
    pub lines: Vec<Line>,
    /// All that the program was given so far: its arguments, and each line of its input.
    pub typed: Vec<String>,
    /// The prompt at which the last line was typed.
    pub question: String,
    /// The lines of the last reply before this one that had any.
    pub earlier: Vec<String>,
    /// A prompt that the program did not flush, so that it came at the start of the next reply.
    pub late_prompt: String,
    /// Whether the program then waited for input.
    pub waits: bool,
    /// Whether the input was piped in, so that prompts and answers can share a line.
    pub is_piped: bool,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub is_prompt: bool,
    /// The program prints it every time round, as it would a menu.
    pub is_repeated: bool,
    /// The program also prints these words with other numbers, as it would a balance.
    pub has_changing_numbers: bool,
}

/// What a program printed before it waited or ended, and what was then typed.
pub struct Output {
    pub text: String,
    pub typed: Option<String>,
    /// Whether an answer is expected in it.
    pub is_examined: bool,
}

/// What a program is given at its start.
#[derive(Default)]
pub struct Given<'a> {
    pub args: &'a [String],
    pub piped: Option<&'a str>,
}

impl Line {
    /// Whether the line may be an answer, since it is neither a prompt nor a menu.
    pub fn is_new(&self) -> bool {
        !self.is_prompt && !self.is_repeated
    }
}

impl Reply {
    /// One reply for each output.
    pub fn all_of(given: &Given, outputs: Vec<Output>, waits_at_end: bool) -> Vec<Reply> {
        let piped = given.piped.into_iter().flat_map(str::lines).map(str::to_owned);
        let mut typed: Vec<_> = given.args.iter().cloned().chain(piped).collect();
        let mut history = History::default();
        let mut replies: Vec<Reply> = Vec::new();
        for output in outputs {
            let mut reply = Reply {
                text: normalize(&output.text),
                typed: typed.clone(),
                waits: output.typed.is_some() || waits_at_end,
                is_piped: given.piped.is_some(),
                ..Reply::default()
            };
            reply.lines = history.lines_of(&reply);
            history.add(&reply, output.is_examined && !replies.is_empty());
            if let Some(last) = replies.last_mut() {
                reply.question = last.last_line().to_owned();
                reply.earlier = match last.lines.iter().any(|line| !line.is_prompt) {
                    true => last.lines.iter().map(|line| line.text.clone()).collect(),
                    false => last.earlier.clone(),
                };
                last.find_late_prompt(&reply.text);
            }
            replies.push(reply);
            typed.extend(output.typed);
        }
        replies
    }

    fn find_late_prompt(&mut self, next: &str) {
        let start = next.split_inclusive([':', '?', '>', '\n']).next().unwrap_or_default();
        if (self.text.is_empty() || self.text.ends_with('\n')) && start.ends_with([':', '?', '>']) {
            self.late_prompt = start.to_owned();
        }
    }

    /// Whether both are replies to the same prompt, apart from the numbers in it.
    pub fn has_question_of(&self, other: &Reply) -> bool {
        let template = |reply: &Reply| Words::template(&reply.question, Notation::USUAL);
        self.question == other.question || template(self) == template(other)
    }

    pub fn last_line(&self) -> &str {
        self.lines.last().map_or("", |line| &line.text)
    }

    pub fn new_lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|line| line.is_new()).map(|line| line.text.as_str())
    }

    /// The text up to the prompt and the menu at its end.
    pub fn without_prompt(&self) -> &str {
        let is_wording = |line: &&Line| {
            line.is_prompt || line.is_repeated && self.waits && self.new_lines().next().is_some()
        };
        let ending = self.lines.iter().rev().take_while(is_wording);
        ending.fold(&self.text, |text, line| {
            text.trim_end().strip_suffix(line.text.trim()).unwrap_or(text)
        })
    }
}

/// Sets [`Line::has_changing_numbers`], from all the replies of one program.
pub fn compare_numbers<'a>(replies: impl Iterator<Item = &'a mut Reply>) {
    let lines = replies.flat_map(|reply| &mut reply.lines);
    let mut by_words: HashMap<Words, Vec<&mut Line>> = HashMap::new();
    for line in lines.filter(|line| line.text.contains(|c: char| c.is_ascii_digit())) {
        by_words.entry(Words::template(&line.text, Notation::USUAL)).or_default().push(line);
    }
    for lines in by_words.into_values() {
        let changes = lines.iter().any(|line| line.text != lines[0].text);
        lines.into_iter().for_each(|line| line.has_changing_numbers = changes);
    }
}

/// Gives each letter one spelling, and turns the wide digits and signs of East Asia into ASCII.
pub fn normalize(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    if text.is_ascii() { text.to_owned() } else { text.nfc().map(narrow).collect() }
}

/// With piped input, the first item of a list shares its line with the prompt. The lines after it
/// show where the item starts.
fn split_off_opening_prompt<'a>(lines: &mut [&'a str]) -> Option<&'a str> {
    let [first, second, third, ..] = *lines else { return None };
    let template = |line| Words::template(line, Notation::USUAL);
    let item = template(second);
    let mut ends = first.match_indices([':', '?', '>']).take(MAX_PROMPTS).map(|(at, _)| at + 1);
    let end = ends.find(|&end| template(&first[end..]) == item)?;
    if item.is_empty() || template(third) != item {
        return None;
    }
    lines[0] = &first[end..];
    Some(&first[..end])
}

/// What the program has printed so far in one dialogue.
#[derive(Default)]
struct History {
    prompts: HashSet<String>,
    /// For each last line of a reply, the lines that have come with it every time. A list starts
    /// only at a reply that is not examined, since two answers may well be equal.
    menus: HashMap<String, HashSet<String>>,
}

impl History {
    fn lines_of(&self, reply: &Reply) -> Vec<Line> {
        let mut texts: Vec<_> = reply.text.lines().filter(|it| !it.trim().is_empty()).collect();
        let mut prompt = None;
        // A program never waits for piped input, but its last line may still be a prompt.
        let is_unanswered = |line: &str| {
            line.trim_end().ends_with([':', '?', '>'])
                && !line.contains(|c: char| c.is_ascii_digit())
        };
        if let Some(last) =
            texts.pop_if(|last| reply.waits || reply.is_piped && is_unanswered(last))
        {
            let (before, asked) = last.split_at(self.prompt_start(last, &reply.text));
            texts.extend(Some(before).filter(|it| !it.trim().is_empty()));
            prompt = Some(asked).filter(|it| !it.is_empty());
        }
        let menu = self.menus.get(prompt.or(texts.last().copied()).unwrap_or_default());
        let line = |text: &str, is_prompt| Line {
            text: text.to_owned(),
            is_prompt,
            is_repeated: self.prompts.contains(text) || menu.is_some_and(|it| it.contains(text)),
            has_changing_numbers: false,
        };
        let opening = reply.is_piped.then(|| split_off_opening_prompt(&mut texts)).flatten();
        let texts = texts.iter().map(|it| line(it, false));
        let prompt_line = |text| line(text, true);
        opening.map(prompt_line).into_iter().chain(texts).chain(prompt.map(prompt_line)).collect()
    }

    /// Where the prompt starts in the last line. An answer may stand before it.
    fn prompt_start(&self, line: &str, reply: &str) -> usize {
        let known = self.prompts.iter().filter(|it| line.ends_with(*it)).map(String::len).max();
        if let Some(length) = known.filter(|&length| length > 2 || length == line.len()) {
            return line.len() - length;
        }
        let words = line.trim_end();
        let is_open = reply.ends_with(' ') && !words.ends_with(|c: char| c.is_ascii_digit());
        let asks =
            words.ends_with(['?', ':', '>']) || words.ends_with([')', ']']) && words.contains('?');
        if !(asks || is_open && words.contains(char::is_alphabetic)) {
            return line.len();
        }
        let is_first = self.menus.is_empty();
        let sentence = [". ", "! "].iter().filter_map(|end| words.rfind(end)).max();
        sentence.filter(|_| !is_first).map_or(0, |end| end + 2)
    }

    fn add(&mut self, reply: &Reply, is_examined: bool) {
        let prompts = reply.lines.iter().filter(|line| line.is_prompt);
        self.prompts.extend(prompts.map(|line| line.text.clone()));
        let lines: HashSet<_> = reply.lines.iter().map(|line| line.text.clone()).collect();
        match self.menus.get_mut(reply.last_line()) {
            Some(menu) => menu.retain(|line| lines.contains(line)),
            None if is_examined => {}
            None => drop(self.menus.insert(reply.last_line().to_owned(), lines)),
        }
    }
}

/// The replies of a dialogue that is written with what was typed in «». Only the last reply is
/// examined, and the program still waits unless the text ends with a line break.
#[cfg(test)]
pub fn sample(dialogue: &str) -> Vec<Reply> {
    let output = |turn: &str| {
        let (text, typed) = turn.split_once('«').map_or((turn, None), |(a, b)| (a, Some(b)));
        Output { text: text.into(), typed: typed.map(Into::into), is_examined: typed.is_none() }
    };
    let outputs = dialogue.split('»').map(output).collect();
    Reply::all_of(&Given::default(), outputs, !dialogue.ends_with('\n'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn prompts_and_menus_are_told_from_answers() {
        for (dialogue, new) in [
            ("1) Add\n0) Quit\n> «1»Sum: 0\n1) Add\n0) Quit\n> ", "Sum: 0"),
            ("Number: «7»49Number: ", "49"),
            ("Number: «7»It is 49. Again? ", "It is 49. "),
            ("«7»49", "49"),
            ("Light: off\n> «t»Light: on\n> «t»Light: off\n> ", "Light: off"),
        ] {
            let replies = sample(dialogue);
            assert_eq!(replies.last().unwrap().new_lines().collect::<String>(), new, "{dialogue}");
        }
    }

    #[test]
    fn a_prompt_is_split_from_a_list_if_the_input_is_piped() {
        for (text, first) in
            [("N: 1 is odd\n3 is odd\n5 is odd", " 1 is odd"), ("Max: 5\n7", "Max: 5")]
        {
            let outputs = vec![Output { text: text.into(), typed: None, is_examined: true }];
            let replies = Reply::all_of(&Given { args: &[], piped: Some("5") }, outputs, false);
            assert_eq!(replies[0].new_lines().next(), Some(first));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_lines_of_a_reply_are_its_whole_text(dialogue in "(a|é|7|: |\\. |\\?|\n|«1»){0,16}") {
            for reply in sample(&dialogue) {
                let lines: String = reply.lines.iter().map(|line| line.text.as_str()).collect();
                let ink = |text: &str| text.replace(char::is_whitespace, "");
                prop_assert_eq!(ink(&lines), ink(&reply.text));
                prop_assert!(reply.text.starts_with(reply.without_prompt()));
            }
        }
    }
}
