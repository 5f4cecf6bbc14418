//! The check `loops`: the lists are computed with nested loops, and are not pasted into the source.

use viva_languages::Source;
use viva_languages::syntax::{self, LoopKind, Nest, Outline};
use viva_model::dialogue::Place;
use viva_model::result::Verdict;
use viva_model::submission::File;

use crate::reading::numbers;
use crate::{LIST_COUNT, Magic, belongs, members};

pub const ID: &str = "loops";

/// A rising sequence needs at least this many numbers to count as part of a pasted list.
const MIN_SEQUENCE_LENGTH: usize = 10;
/// The lists count as pasted if such sequences contain this many numbers in all, which is half of
/// one list.
const MIN_PASTED_NUMBERS: usize = 64;

pub fn loops(rules: &Magic, sources: &[Source], files: &[File]) -> Verdict {
    if sources.is_empty() {
        return Verdict::review(
            ID,
            "There is no source to read. Ask for it, and look at its loops.",
        );
    }
    let outline = Outline::of(sources);
    if let Some(place) = pasted_in_source(&outline).or_else(|| pasted_in_data(&outline, files)) {
        return Verdict::failed(ID, "pasted", "The numbers of the lists are written out, not computed.")
            .hint("Loop over the eight bits, and within that over 1 to 255, printing each number that has the bit.")
            .at(Some(place));
    }
    // An inner loop that repeats a question until the answer is valid does not compute a list.
    let asks_again = |nest: &Nest| nest.inner_reads && nest.inner >= LoopKind::While;
    let nests: Vec<_> = outline.nests().into_iter().filter(|nest| !asks_again(nest)).collect();
    let rank = |nest: &&Nest| (may_be_replay_loop(nest), nest.outer.max(nest.inner));
    match nests.iter().min_by_key(rank) {
        Some(nest) if may_be_replay_loop(nest) => Verdict::review(
            ID,
            "Each list seems to have a loop of its own. See whether the loop around them steps \
             through the lists, or only plays again.",
        )
        .at(Some(nest.place())),
        Some(nest) => nested(rules, nest),
        None if outline.may_hide_loops => Verdict::review(
            ID,
            "I found no nested loops, but macros, jumps or syntax that I cannot read may hide them. \
             Read the source.",
        ),
        None => {
            Verdict::failed(ID, "no-nested-loop", "No loop in your program runs inside another.")
                .expected("a loop over the eight lists, and inside it a loop over the numbers")
                .hint(
                    "If you wrote nearly the same code eight times, put one copy of it in a loop.",
                )
        }
    }
}

/// Whether the outer loop may only offer to play again, around eight separate loops that each print
/// one list.
fn may_be_replay_loop(nest: &Nest) -> bool {
    nest.outer >= LoopKind::While && nest.side_by_side >= LIST_COUNT
}

fn nested(rules: &Magic, nest: &Nest) -> Verdict {
    let passed = Verdict::passed(ID, "The lists are computed with nested loops.");
    let instead = match nest.outer.max(nest.inner) {
        LoopKind::For | LoopKind::Chain => return passed,
        LoopKind::While => "a `while` loop",
        LoopKind::Recursion => "recursion",
    };
    if rules.demand_for {
        let message = format!("Your program uses {instead} where the handout asks for `for`.");
        Verdict::failed(ID, "no-nested-loop", message).at(Some(nest.place()))
    } else {
        passed.note(format!("You use {instead}. That counts, though `for` says it more plainly."))
    }
}

fn pasted_in_source(outline: &Outline) -> Option<Place> {
    let written = outline.literals().flat_map(|literal| {
        let values = numbers(&literal.text).into_iter().map(|number| number.value);
        values.map(move |value| (value, literal))
    });
    let (values, literals): (Vec<_>, Vec<_>) = written.unzip();
    let literal = literals[pasted(&values)?];
    Some(syntax::place(literal.source, literal.line))
}

/// Finds lists that are pasted into a data file that the source names.
fn pasted_in_data(outline: &Outline, files: &[File]) -> Option<Place> {
    let names: Vec<_> = outline.literals().filter(|literal| literal.text.contains('.')).collect();
    files.iter().find_map(|file| {
        let name = file.path.rsplit('/').next()?;
        let literal = names.iter().find(|literal| literal.text.ends_with(name))?;
        let is_source = [".h", ".hpp", ".js", ".mjs"].iter().any(|end| name.ends_with(end));
        let values: Vec<_> = numbers(&file.text()).iter().map(|number| number.value).collect();
        pasted(&values).filter(|_| !is_source).map(|_| syntax::place(literal.source, literal.line))
    })
}

/// Returns the index of a number near the start of the first pasted list. A table of all the
/// numbers from 1 to 255 does not count, because too few of its numbers belong to any one list.
fn pasted(values: &[i64]) -> Option<usize> {
    let mut first = None;
    let (mut at, mut total) = (0, 0);
    for run in values.chunk_by(|a, b| a < b) {
        let in_list = |bit| run.iter().filter(|&&number| belongs(number, bit)).count();
        let bit = (0..LIST_COUNT).max_by_key(|&bit| in_list(bit)).unwrap_or(0);
        let spanned =
            members(bit).filter(|n| (run[run.len().min(3) - 1]..=run[run.len() - 1]).contains(n));
        if run.len() >= MIN_SEQUENCE_LENGTH
            && in_list(bit) * 10 >= run.len() * 8
            && spanned.count() <= run.len() * 2
        {
            total += run.len();
            first.get_or_insert(at + run.len().min(3) - 1);
        }
        at += run.len();
    }
    first.filter(|_| total >= MIN_PASTED_NUMBERS)
}

#[cfg(test)]
mod tests {
    use viva_model::result::Status;

    use super::*;

    const NESTED: &str = "for k in range(8):\n  for n in range(256): print(n)\n";

    fn verdict_of(rules: &Magic, language: &str, text: &str) -> String {
        let verdict = loops(rules, &[syntax::sample(language, text)], &[]);
        let note = if verdict.notes.is_empty() { "" } else { " with a note" };
        verdict.cause.unwrap_or(format!("{}{note}", verdict.status.name()))
    }

    fn list(between: &str) -> String {
        members(2).map(|number| number.to_string()).collect::<Vec<_>>().join(between)
    }

    #[test]
    fn pasting_is_found_in_every_language_even_beside_nested_loops() {
        let (array, row) = (list(", "), list(" "));
        for (language, text) in [
            ("python", format!("cards = [[{array}]]\n{NESTED}print(cards)")),
            (
                "python",
                format!(
                    "def unused():\n for a in b:\n  for c in d: pass\nprint('''{}''')",
                    list("\\n")
                ),
            ),
            (
                "java",
                format!(
                    "class A {{ int[] a = {{{array}}}; void main() {{ for (;;) for (int n : a) {{}} }} }}"
                ),
            ),
            ("c", format!("#define CARD \"{row}\"\nint main() {{ puts(CARD); }}")),
            ("cpp", format!("int main() {{ std::vector<int> a = {{{array}}}; show(a); }}")),
            ("rust", format!("const A: &str = \"{row}\"; fn main() {{ println!(\"{{A}}\"); }}")),
            ("rust", format!("fn main() {{ let a = vec![{array}]; show(a); }}")),
            ("javascript", format!("console.log(`{row}`);")),
        ] {
            assert_eq!(verdict_of(&Magic::bundled(), language, &text), "pasted", "{text}");
        }
    }

    #[test]
    fn tables_comments_and_unused_lists_are_not_pasting() {
        let all = (1..=255).map(|n| n.to_string()).collect::<Vec<_>>().join(", ");
        for before in [
            "show([1, 2, 4, 8, 16, 32, 64, 128])".to_owned(),
            format!("show([{all}])"),
            format!("# {}", list(" ")),
            format!("'''Sample output: {}'''", list(" ")),
            format!("first_try = [{}]", list(", ")),
        ] {
            assert_eq!(
                verdict_of(&Magic::bundled(), "python", &format!("{before}\n{NESTED}")),
                "passed"
            );
        }
    }

    #[test]
    fn lists_in_a_file_that_the_program_reads_are_pasted() {
        let files = [File { path: "data/cards.txt".to_owned(), bytes: list(" ").into_bytes() }];
        let status =
            |text: &str| loops(&Magic::bundled(), &[syntax::sample("python", text)], &files).status;
        assert_eq!(status(&format!("open('cards.txt')\n{NESTED}")), Status::Failed);
        assert_eq!(status(NESTED), Status::Passed);
    }

    #[test]
    fn while_counts_unless_the_rubric_demands_for() {
        let text = "while k < 8:\n  for n in range(256): print(n)\n";
        assert_eq!(verdict_of(&Magic::bundled(), "python", text), "passed with a note");
        let strict = Magic { demand_for: true, ..Magic::bundled() };
        assert_eq!(verdict_of(&strict, "python", text), "no-nested-loop");
        assert_eq!(verdict_of(&strict, "python", NESTED), "passed");
    }

    #[test]
    fn loops_that_ask_again_or_play_again_earn_nothing_by_themselves() {
        let rules = Magic::bundled();
        let asks = "for k in range(8):\n  while input() != 'yes': pass\n";
        assert_eq!(verdict_of(&rules, "python", asks), "no-nested-loop");
        let again = format!("while True:\n{}", "  for n in range(256): print(n)\n".repeat(8));
        assert_eq!(verdict_of(&rules, "python", &again), "review");
        let hidden =
            "#define EACH(i) for (int i = 0; i < 8; i++)\nint main() { EACH(a) EACH(b) f(); }";
        assert_eq!(verdict_of(&rules, "c", hidden), "review");
    }
}
