//! The check `wrapping`: the program itself breaks each list into rows of several numbers that fit
//! the screen.

use viva_model::result::{Exhibit, Verdict};

use super::undecided;
use crate::Magic;
use crate::evidence::MagicEvidence;
use crate::reading::{List, ListLine};

pub const ID: &str = "wrapping";

pub fn check(rules: &Magic, evidence: &MagicEvidence, lists_verdict: &Verdict) -> Verdict {
    let width = rules.width.get();
    let lists: Vec<&List> = match &evidence.late_lists {
        Some(screen) => screen.lists.iter().map(|list| &**list).collect(),
        None => evidence.games.iter().flat_map(|game| game.lists()).collect(),
    };
    let mut lists: Vec<_> = lists.into_iter().filter(|list| !list.run_together).collect();
    // Games share their parsed lists, so comparing addresses removes most duplicates.
    let mut seen = std::collections::HashSet::new();
    lists.retain(|&list| seen.insert(std::ptr::from_ref(list)));
    if lists.is_empty() {
        return undecided(ID, lists_verdict);
    }
    if let Some(verdict) = lists.iter().find_map(|list| wrapping_failure(list, width)) {
        return verdict;
    }
    let passed = Verdict::passed(ID, format!("Every row fits in {width} columns."));
    if rules.exact_snapshot {
        return lists.iter().find_map(|list| difference_from_sample(list, width)).unwrap_or(passed);
    }
    let breaks_as_sample = |list: &&List| {
        let sample = sample_rows(list, width);
        sample
            .iter()
            .map(|row| row.split(' ').count())
            .eq(list.lines.iter().map(|line| line.numbers))
    };
    if lists.iter().all(breaks_as_sample) {
        passed
    } else {
        passed.note("Your rows break at other places than the sample's, which is allowed.")
    }
}

fn wrapping_failure(list: &List, width: usize) -> Option<Verdict> {
    let name = format!("The list that starts with {}", list.numbers[0]);
    let expected = format!("rows of several numbers, each within {width} columns");
    if let Some(line) = list.lines.iter().find(|line| line.width > width) {
        let verdict = if list.lines.len() == 1 {
            let message = format!("{name} is printed as one line of {} columns.", line.width);
            Verdict::failed(ID, "not-wrapped", message).hint(
                "It may look wrapped, but that is the terminal folding it, even within a number. \
                 Count the columns, and print a line break before a number that would not fit.",
            )
        } else {
            let message = format!("{name} has a row of {} columns.", line.width);
            Verdict::failed(ID, "too-wide", message).possibly(
                "A number is printed without a check that it fits. Numbers have up to three \
                 digits, and a tab takes up to eight columns.",
            )
        };
        let row = line.text.chars().take(1000).collect();
        return Some(verdict.expected(expected).showing(Exhibit::Ruler { row, width }));
    }
    let single: Vec<&ListLine> = list.lines.iter().filter(|line| line.numbers == 1).collect();
    (single.len() * 2 > list.numbers.len()).then(|| {
        let message = format!("{name} has {} rows with only one number.", single.len());
        let rows: Vec<_> = single.iter().take(4).map(|line| &*line.text).collect();
        Verdict::failed(ID, "one-per-row", message)
            .expected(expected)
            .hint("Print a space after each number, and a line break only when the row is full.")
            .showing(Exhibit::Text {
                caption: "The first of them".to_owned(),
                text: rows.join("\n"),
            })
    })
}

/// Breaks the list into rows as the handout's sample does. It uses the numbers that the program
/// printed, so that a wrong number does not fail this check too.
fn sample_rows(list: &List, width: usize) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for number in list.numbers.iter().map(i64::to_string) {
        match rows.last_mut() {
            // The space after the last number counts towards the width.
            Some(row) if row.len() + number.len() + 2 <= width => *row += &format!(" {number}"),
            _ => rows.push(number),
        }
    }
    rows
}

fn difference_from_sample(list: &List, width: usize) -> Option<Verdict> {
    let expected = sample_rows(list, width).join("\n");
    let actual = list.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    (expected != actual).then(|| {
        let caption = format!("The list that starts with {}", list.numbers[0]);
        Verdict::failed(ID, "other-rows", "Your rows are not exactly the sample's.")
            .showing(Exhibit::Diff { caption, expected, actual })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::MagicScreen;

    #[test]
    fn the_exact_snapshot_fails_rows_that_break_one_number_earlier() {
        let sample =
            include_str!("../../../../../reference/tests/snapshots/terminal__magic-77.snap");
        let screen = MagicScreen::read(sample, &Magic::bundled());
        assert!(screen.has_every_list());
        assert!(screen.lists.iter().all(|list| difference_from_sample(list, 80).is_none()));

        let earlier =
            MagicScreen::read(&sample.replace("53 55 \n57", "53 \n55 57"), &Magic::bundled());
        let verdict = difference_from_sample(&earlier.lists[0], 80).unwrap();
        assert_eq!(verdict.cause.as_deref(), Some("other-rows"));
    }
}
