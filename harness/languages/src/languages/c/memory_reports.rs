//! Reads the reports of AddressSanitizer and valgrind, and says in a beginner's words what they mean.

use viva_model::dialogue::{Crash, Place};
use viva_model::memory::MemoryError::{self, InvalidAccess, InvalidFree, Leak, UninitialisedRead};
use viva_model::plural::counted;

use crate::Pattern;
use crate::build::copy::SourceCopy;

/// The first line of a report.
static START: Pattern = Pattern::new(
    r"(?:AddressSanitizer:DEADLYSIGNAL\n|\n?={60,}\n)*==\d+==(?:ERROR: (?:Address|Leak)Sanitizer: (?<sanitizer>.+)| (?<valgrind>(?:Conditional jump|Use of uninit|Syscall param|Invalid (?:read|write|free)|Mismatched free).*))",
);
static FRAME: Pattern = Pattern::new(
    r"^(?: +#\d+ 0x\w+|==\d+== +(?:at|by) 0x\w+:)(?:.* \(?(?<file>/[^:]+|[^\s:()]+):(?<line>\d+))?",
);
static LEAKED: Pattern = Pattern::new(r"SUMMARY: \w+: (\d+) byte\(s\) leaked in (\d+) alloc");
static VARIABLE: Pattern = Pattern::new(r"'(\w+)'.* <== Memory access|global variable '(\w+)'");

/// Words of a report's first line, what they mean, and the sentence for a student. In it, `{access}`
/// is "read", "wrote" or "used", and `{variable}` is the name of an array or else "an array".
const MEANINGS: [(&str, MemoryError, &str); 20] = [
    ("detected memory leaks", Leak, "it allocated memory and never freed it"),
    ("heap-use-after-free", InvalidAccess, "it {access} memory that it had already freed"),
    (
        "heap-buffer-overflow",
        InvalidAccess,
        "it {access} outside a block of memory that it had allocated",
    ),
    ("container-overflow", InvalidAccess, "it {access} past the end of a vector"),
    ("-buffer-", InvalidAccess, "it {access} outside {variable}"),
    (
        "stack-use-after-return",
        InvalidAccess,
        "it {access} a variable of a function that had already returned",
    ),
    (
        "stack-use-after-scope",
        InvalidAccess,
        "it {access} a variable after the end of that variable's block",
    ),
    ("param-overlap", InvalidAccess, "it copied memory to a place that overlaps the original"),
    (
        "negative-size-param",
        InvalidAccess,
        "it gave a negative size to a function that copies or fills memory",
    ),
    ("ILL on", InvalidAccess, "it used an index that is outside its array"),
    (
        "on unknown address",
        InvalidAccess,
        "it followed a pointer that is NULL or points to nothing valid",
    ),
    ("double-free", InvalidFree, "it freed the same memory twice"),
    (
        "attempting free",
        InvalidFree,
        "it freed something that is not the start of an allocated block",
    ),
    (
        "alloc-dealloc-mismatch",
        InvalidFree,
        "it freed memory in the wrong way (`malloc` needs `free`, `new` needs `delete`, and `new[]` needs `delete[]`)",
    ),
    (
        "new-delete-type-mismatch",
        InvalidFree,
        "it deleted an object through a pointer of another type (a base class needs a virtual destructor)",
    ),
    ("uninitialised", UninitialisedRead, "it used a value that had never been set"),
    ("Invalid free", InvalidFree, "it freed memory that it may not free"),
    ("Mismatched free", InvalidFree, "it freed memory in the wrong way"),
    ("Invalid", InvalidAccess, "it {access} memory that is not its own"),
    ("unaddressable", InvalidAccess, "it {access} memory that is not its own"),
];
/// Words of the line above a further stack, and how to speak of that stack's place.
const OTHER_PLACES: [(&str, &str); 5] = [
    ("freed by thread", "The memory was freed on"),
    ("allocated by thread", "The memory was allocated on"),
    ("free'd", "The memory was freed on"),
    ("by a heap allocation", "The value is in memory that was allocated on"),
    ("by a stack allocation", "The value comes from a variable that was made on or after"),
];

/// Where the report in this output starts, and what it says.
pub fn read(output: &str, copy: &SourceCopy) -> Option<(usize, Crash)> {
    let found = START.regex().captures(output)?;
    let start = found.get_match().start();
    let (title, report) =
        (found.name("sanitizer").or(found.name("valgrind"))?.as_str(), &output[start..]);
    let stacks = stacks(report, copy);
    let place = stacks.iter().find_map(|(_, place)| place.clone());
    let (memory_error, summary) = match title.split(' ').next()? {
        "FPE" => (None, "arithmetic error, such as a division by zero (SIGFPE)".to_owned()),
        "stack-overflow" => {
            (None, "the stack overflowed, as in a recursion without end".to_owned())
        }
        _ => match MEANINGS.iter().find(|it| title.contains(it.0)) {
            Some(&(_, kind, words)) => {
                (Some(kind), sentence(words, report) + &details(report, &stacks))
            }
            None => (None, title.to_owned()),
        },
    };
    Some((start, Crash { summary, place, trace: String::new(), memory_error }))
}

/// Each stack of a report: the line above it, and its innermost place in the student's code.
fn stacks<'a>(report: &'a str, copy: &SourceCopy) -> Vec<(&'a str, Option<Place>)> {
    let (mut stacks, mut heading) = (Vec::new(), Some(""));
    for line in report.lines() {
        let Some(frame) = FRAME.regex().captures(line) else {
            heading = Some(line);
            continue;
        };
        stacks.extend(heading.take().map(|heading| (heading, None)));
        if let (Some((_, place @ None)), Some(file)) = (stacks.last_mut(), frame.name("file")) {
            *place = copy.place(file.as_str(), &frame["line"]);
        }
    }
    // Memory that leaks only because other memory does is no help in finding the mistake.
    stacks.sort_by_key(|(heading, _)| heading.starts_with("Indirect leak"));
    stacks
}

fn sentence(words: &str, report: &str) -> String {
    let has = |texts: [&str; 2]| texts.iter().any(|text| report.contains(text));
    let access = match () {
        _ if has(["WRITE of", "Invalid write"]) => "wrote to",
        _ if has(["READ of", "Invalid read"]) => "read",
        _ => "used",
    };
    let name = VARIABLE.regex().captures(report).and_then(|it| it.get(1).or(it.get(2)));
    let variable = name.map_or("an array".to_owned(), |name| format!("`{}`", name.as_str()));
    let text = words.replace("{access}", access).replace("{variable}", &variable) + ".";
    text.replace("wrote to outside", "wrote outside").replace("wrote to past", "wrote past")
}

fn details(report: &str, stacks: &[(&str, Option<Place>)]) -> String {
    if let Some(leaked) = LEAKED.regex().captures(report) {
        let count = |group: usize| leaked[group].parse().unwrap_or(usize::MAX);
        let (bytes, blocks) = (counted(count(1), "byte"), counted(count(2), "block"));
        return format!(" In all, it lost {bytes} in {blocks}.");
    }
    let main_file = stacks.iter().find_map(|(_, place)| Some(&place.as_ref()?.file));
    let describe = |(heading, place): &(&str, Option<Place>)| {
        let (words, Place { file, line, .. }) =
            (OTHER_PLACES.iter().find(|it| heading.contains(it.0))?.1, place.as_ref()?);
        let of_file = if Some(file) == main_file { String::new() } else { format!(" of {file}") };
        Some(format!(" {words} line {line}{of_file}."))
    };
    stacks.iter().skip(1).find_map(describe).unwrap_or_default()
}
