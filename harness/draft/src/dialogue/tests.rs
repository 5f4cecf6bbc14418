//! Drafts from solutions that are functions of this file, and that read as `scanf` does.

use std::collections::VecDeque;

use anyhow::Result;
use proptest::prelude::*;
use viva_model::dialogue::{Crash, End, Player, Program, Reply, Setup, Transcript, Turn};

use super::layout::layouts;
use crate::clues::Clues;
use crate::inputs::propose;
use crate::{Example, Solution};

struct Terminal<'a> {
    player: &'a mut dyn Player,
    transcript: Transcript,
    words: VecDeque<String>,
}

/// `Err` says how the program ends early.
type Main = fn(&mut Terminal) -> Result<(), End>;

impl Terminal<'_> {
    fn print(&mut self, text: impl ToString) -> Result<(), End> {
        self.transcript.turns.last_mut().unwrap().output += &text.to_string();
        Ok(())
    }

    /// `None` at the end of the input.
    fn line(&mut self) -> Result<Option<String>, End> {
        let line = match self.player.prompted(&self.transcript) {
            Reply::Line(line) => Some(line),
            Reply::EndOfInput => None,
            Reply::Stop => return Err(End::Stopped),
        };
        self.transcript.turns.last_mut().unwrap().typed = line.clone().or(Some("\u{4}".into()));
        self.transcript.turns.push(Turn::default());
        Ok(line)
    }

    fn word(&mut self) -> Result<String, End> {
        while self.words.is_empty() {
            let line = self.line()?.ok_or(End::Crashed(Crash::default()))?;
            self.words.extend(line.split_whitespace().map(str::to_owned));
        }
        Ok(self.words.pop_front().unwrap())
    }

    fn number(&mut self) -> Result<i64, End> {
        self.word()?.parse().or(Err(End::Crashed(Crash::default())))
    }

    fn numbers(&mut self, count: i64) -> Result<Vec<i64>, End> {
        (0..count).map(|_| self.number()).collect()
    }

    fn ask(&mut self, prompt: &str) -> Result<i64, End> {
        self.print(prompt)?;
        self.number()
    }
}

struct Fake(Main);

impl Program for Fake {
    fn run(&self, _: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let transcript = Transcript { turns: vec![Turn::default()], ..Transcript::default() };
        let mut terminal = Terminal { player, transcript, words: VecDeque::new() };
        let end = self.0(&mut terminal).err().unwrap_or(End::Exited(0));
        Ok(Transcript { end, ..terminal.transcript })
    }
}

/// The lines of the random cases, without comments. Examples are separated by `|`.
fn draft(examples: &str, literals: &[&str], main: Main) -> String {
    let clues =
        Clues { literals: literals.iter().map(|it| it.to_string()).collect(), ..Clues::default() };
    let solution = Solution { program: &Fake(main), hurried: &Fake(main), sources: &[], clues };
    let example = |text: &str| Example {
        name: String::new(),
        lacks_last_break: false,
        lines: text.lines().map(str::to_owned).collect(),
    };
    let rubric = super::plan(&examples.split('|').map(example).collect::<Vec<_>>(), &solution)
        .unwrap()
        .rubric("t");
    rubric.parse::<toml::Table>().unwrap();
    let random = rubric.split("\n\n").filter(|it| it.contains("random.")).flat_map(str::lines);
    random.filter(|it| !it.starts_with(['#', '['])).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_has(draft: &str, parts: &[&str]) {
    assert!(parts.iter().all(|it| draft.contains(it)), "{draft}");
}

#[test]
fn numbers_that_can_swap_places_share_a_range_and_need_no_order() {
    let median = draft("2 6 8|-3 0 14", &[], |io| {
        let mut numbers = io.numbers(3)?;
        numbers.sort();
        io.print(numbers[1])
    });
    let ranges =
        ["a", "b", "c"].map(|it| format!("random.{it} = {{ from = -9, to = 20 }}\n")).concat();
    assert_eq!(median, ranges + "stdin = \"{a} {b} {c}\\n\"\nsteps = [{ reference = \"number\" }]");
}

#[test]
fn a_count_is_found_however_its_items_are_typed() {
    let sum: Main = |io| {
        let count = io.number()?;
        let numbers = io.numbers(count)?;
        io.print(numbers.iter().sum::<i64>())
    };
    let items = "random.items = { list = { from = 1, to = 9 }, length = \"n\"";
    assert_has(&draft("3\n1 2 4", &[], sum), &[&format!("{items} }}"), r#""{n}\n{items}\n""#]);
    assert_has(&draft("3 4 1 2", &[], sum), &[items, r#""{n} {items}\n""#]);
    assert_has(&draft("2\n4\n1", &[], sum), &[&format!("{items}, separator = \"\\n\" }}")]);
}

#[test]
fn a_grid_takes_both_of_its_sizes_from_the_input() {
    let grid = draft("2 3\n1 2 3\n6 5 4", &[], |io| {
        let cells = io.number()? * io.number()?;
        let numbers = io.numbers(cells)?;
        io.print(numbers.iter().max().unwrap())
    });
    assert_has(&grid, &[r#"{ list = { list = { from = 1, to = 9 }, length = "m" }, length = "n""#]);
}

#[test]
fn a_list_can_end_at_a_sentinel_or_with_the_input() {
    let until_zero = draft("4\n-2\n0", &[], |io| {
        let mut sum = 0;
        while let number @ (..=-1 | 1..) = io.ask("Number: ")? {
            sum += number;
        }
        io.print(sum)
    });
    let steps = r#"[{ type = "{items}" }, { type = "0" }, { reference = "number" }]"#;
    assert_has(&until_zero, &["[{ from = -9, to = -1 }, { from = 1, to = 9 }]", steps]);
    let until_the_end = draft("4\n2", &[], |io| {
        while let Some(line) = io.line()? {
            io.print(format!("{}\n", line.parse::<i64>().unwrap() * 2))?;
        }
        Ok(())
    });
    assert_has(&until_the_end, &["length = { from = 1, to = 8 }", r#""{items}\n""#, "\"numbers\""]);
}

#[test]
fn one_line_stays_one_line_even_if_the_solution_reads_to_the_end() {
    let length = draft("729|16", &[], |io| {
        let mut length = 0;
        while let Some(line) = io.line()? {
            length += line.len();
        }
        io.print(length)
    });
    assert_has(&length, &["random.a = { from = 1, to = 1000 }", r#"stdin = "{a}\n""#]);
}

#[test]
fn a_range_ends_where_the_solution_refuses_asks_again_or_overflows() {
    let refuses = draft("30", &[], |io| match io.ask("Age: ")? {
        age @ 18..=67 => io.print(67 - age),
        _ => io.print("Invalid age 1"),
    });
    assert_has(&refuses, &["random.age = { from = 18, to = 67 }"]);
    let asks_again = draft("5", &[], |io| {
        loop {
            if let height @ 2..=23 = io.ask("Height: ")? {
                return io.print("#".repeat(height as usize));
            }
        }
    });
    assert_has(&asks_again, &["random.height = { from = 2, to = 23 }", "\"exact\""]);
    let factorial = draft("5", &[], |io| {
        let number = io.number()? as i32;
        io.print((1..=number).fold(1, i32::wrapping_mul))
    });
    assert_has(&factorial, &["{ from = 1, to = 11 }"]);
}

#[test]
fn a_choice_has_the_options_that_the_solution_knows() {
    let calculator = draft("7 + 2", &["+", "-", "*", "=", "Unknown"], |io| {
        match (io.number()?, io.word()?.as_str(), io.number()?) {
            (a, "+", b) => io.print(a + b),
            (a, "-", b) => io.print(a - b),
            (a, "*", b) => io.print(a * b),
            _ => io.print("Unknown"),
        }
    });
    assert_has(&calculator, &[r#"random.sign = ["+", "-", "*"]"#]);
}

#[test]
fn an_order_is_kept_only_if_it_matters() {
    let search = draft("4\n1 3 5 9\n4", &[], |io| {
        let count = io.number()?;
        let (numbers, wanted) = (io.numbers(count)?, io.number()?);
        io.print(numbers.iter().take_while(|it| **it < wanted).count())
    });
    assert_has(&search, &["sorted = true"]);
    let interval = draft("2 7", &[], |io| {
        let sum: i64 = (io.number()?..=io.number()?).sum();
        io.print(sum)
    });
    assert_has(&interval, &[r#"where = ["a <= b"]"#]);
}

#[test]
fn the_choices_of_a_menu_stay_and_its_amounts_vary() {
    let bank = draft("1\n70\n1\n15\n2\n3", &[], |io| {
        let mut balance = 0;
        loop {
            match io.ask("1 deposit, 2 balance, 3 quit\nChoice: ")? {
                1 => balance += io.ask("Amount: ")?,
                2 => io.print(format!("Balance: {balance}\n"))?,
                3 => return io.print("Bye\n"),
                _ => {}
            }
        }
    });
    let steps = bank.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&bank, &["random.amount = { from = 1, to = 100 }", "random.amount2 = {"]);
    assert_has(&steps, &[r#"{ type = "2" }, { reference = "number" }, { type = "3" }"#]);
    assert_eq!(bank.matches("random.").count(), 2, "{bank}");
}

#[test]
fn a_program_without_input_has_only_its_example() {
    assert_eq!(draft("", &[], |io| io.print("Hello")), "");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_layout_types_its_examples_as_they_were(
        examples in prop::collection::vec(prop::collection::vec("([0-3]|-1|ab|2\\.5)( ([0-3]|x)){0,3}|", 0..6), 1..3),
    ) {
        for layout in layouts(&examples.iter().map(Vec::as_slice).collect::<Vec<_>>()) {
            let inputs = propose::inputs(&layout.columns, &layout.rows, &Clues::default());
            for (row, example) in layout.rows.iter().zip(&examples) {
                let lines: Vec<_> = layout.steps.iter().flat_map(|it| it.lines(&inputs, row)).collect();
                prop_assert_eq!(&lines, example);
            }
        }
    }
}
