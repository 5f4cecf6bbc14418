//! Clues from the source, or from an executable's imports, that are available before the program
//! runs. They suggest what to try, what to wait for and how to explain a fault, but never decide
//! whether a check passes.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use viva_assignment::checker::Work;
use viva_languages::Language;

use super::arithmetic::SourceArithmetic;

/// Matches a quoted string, or a digit that something is compared with.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#""((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?:[=!]=|case) *(-?[0-9])(?-u:\b)"#;
    Regex::new(pattern).expect("a valid pattern")
});

/// Signs that a line of source compares input with its literals, instead of printing them.
const COMPARISON_SIGNS: [&str; 12] = [
    "==", "!=", "equals", "case ", "cmp", " in ", "=>", "with(", "includes", "contains", "match",
    "compare",
];
/// Signs that a library function reads `true` or `false`.
const READS_A_BOOLEAN: [&str; 7] = [
    "nextboolean",
    "readboolean",
    "parseboolean",
    "boolean.valueof",
    "boolalpha",
    "<bool>",
    "json.parse",
];
const RANDOM_SIGNS: [&str; 4] = ["rand", "shuffle", "secrets", "mt19937"];
const CLOCK_SIGNS: [&str; 9] =
    ["time(", "time (", "time_ns", "clock", "millis", "now(", "date(", "timeofday", "calendar"];

#[derive(Clone, Debug, Default)]
pub struct Clues {
    /// The short literals on lines that compare something.
    pub tested: Vec<String>,
    /// The other short literals.
    pub literals: Vec<String>,
    pub uses_random: bool,
    pub uses_clock: bool,
    /// Whether the program prints without a newline or a flush, in a language that buffers such
    /// text.
    pub unflushed: bool,
    /// Whether the program tests a string with `==`, in a language where that compares addresses.
    pub compares_addresses: bool,
    pub arithmetic: SourceArithmetic,
}

impl Clues {
    pub fn of(work: &Work) -> Clues {
        if work.sources.is_empty() {
            let programs = work.submission.files.iter().map(|file| imports(&file.bytes));
            let names = programs.collect::<Option<Vec<_>>>().map(|names| names.join(" "));
            // If the imports cannot be read, assume that the program may use anything.
            let uses = |signs: &[&str]| names.as_ref().is_none_or(|names| mentions(names, signs));
            return Clues {
                uses_random: uses(&RANDOM_SIGNS),
                uses_clock: uses(&CLOCK_SIGNS),
                ..Clues::default()
            };
        }
        let texts: Vec<&str> = work.sources.iter().map(|source| source.text.as_str()).collect();
        let compares_addresses = work.sources.iter().any(|source| {
            Language::named(&source.language).is_some_and(|it| it.compares_strings_by_address)
                && mentions(&source.text, &["== \"", "==\"", "!= \"", "!=\""])
        });
        Clues { compares_addresses, ..Clues::in_source(&texts.join("\n")) }
    }

    pub fn in_source(text: &str) -> Clues {
        let lower = text.to_lowercase();
        let mut clues = Clues {
            uses_random: mentions(&lower, &RANDOM_SIGNS),
            uses_clock: mentions(&lower, &CLOCK_SIGNS),
            unflushed: lower.contains("print!(") && !lower.contains("flush"),
            arithmetic: SourceArithmetic::of(text),
            ..Clues::default()
        };
        for line in text.lines() {
            let code = LITERAL.replace_all(
                line,
                |found: &Captures| if found.get(3).is_some() { "==" } else { "" },
            );
            let tests = mentions(&code.to_lowercase(), &COMPARISON_SIGNS);
            let list = if tests { &mut clues.tested } else { &mut clues.literals };
            for found in LITERAL.captures_iter(line) {
                let literal =
                    found.iter().skip(1).flatten().next().map_or("", |part| part.as_str());
                let literal = literal.trim_end_matches("\\n").trim_end_matches("\\r").trim();
                if list.len() < 200 && could_be_typed(literal) && !list.iter().any(|l| l == literal)
                {
                    list.push(literal.to_owned());
                }
            }
        }
        if mentions(&lower, &READS_A_BOOLEAN) {
            clues.tested.extend(["true", "false"].map(str::to_owned));
        }
        clues
    }
}

fn mentions(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

fn could_be_typed(literal: &str) -> bool {
    (1..=30).contains(&literal.chars().count())
        && !literal.contains(|c: char| c.is_control() || "\\%{}_".contains(c))
        && (literal.len() == 1 || !literal.ends_with([':', '?']))
}

/// Returns the functions that an executable imports, each as `name(`. Their names are in the same
/// string table as the name of the C library.
fn imports(executable: &[u8]) -> Option<String> {
    let at = executable.windows(8).position(|bytes| bytes == b"\0libc.so")?;
    let outside = |byte: &u8| *byte != 0 && !byte.is_ascii_graphic();
    let start = executable[..at].iter().rposition(outside).map_or(0, |before| before + 1);
    let table = executable[start..].split(outside).next()?;
    Some(String::from_utf8_lossy(table).replace('\0', "( "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compared_literals_are_separated_from_printed_ones() {
        let clues = Clues::in_source(
            "puts(\"it's\");\nif (!strcmp(a, \"zu hoch\\n\") || c == 'k' || n == -1)",
        );
        assert_eq!(clues.tested, ["zu hoch", "k", "-1"]);
        assert_eq!(clues.literals, ["it's"]);
    }

    #[test]
    fn sleeping_does_not_count_as_reading_the_clock() {
        assert!(!Clues::in_source("import time\ntime.sleep(1)").uses_clock);
        assert!(Clues::in_source("srand(time(NULL));").uses_clock);
    }

    #[test]
    fn only_imports_count_in_an_executable() {
        let names = imports(b"\x7fELF\x01\0puts\0srand\0libc.so.6\0\x02runtime\0").unwrap();
        assert!(mentions(&names, &RANDOM_SIGNS) && !mentions(&names, &CLOCK_SIGNS));
    }
}
