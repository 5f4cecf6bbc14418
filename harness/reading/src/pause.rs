//! Tells "Press Enter to continue" from a question, so that such a pause costs no point.

use std::sync::LazyLock;

use regex::Regex;

/// A line that only asks for Enter, with what for.
static PAUSE: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"\W?(?:enter|return|any key|a key)\W?(?: key)?";
    Regex::new(&format!(
        r"(?i)(?:^|[.!])\W*(?:please )?(?:press|hit) (?:the )?{key}(?: to ([\w ]+))?\W*$"
    ))
    .expect("a valid pattern")
});
const GOING_ON: [&str; 6] = ["continue", "start", "begin", "go ", "return", "proceed"];

pub fn is_pause(line: &str) -> bool {
    PAUSE.is_match(line)
}

/// Whether the program only waits for Enter. While there is more to type, "press Enter to quit"
/// is an offer and not a pause.
pub fn pauses(output: &str, all_typed: bool) -> bool {
    let Some(found) = PAUSE.captures(output.trim_end().lines().last().unwrap_or_default()) else {
        return false;
    };
    let purpose = found.get(1).map_or(String::new(), |words| words.as_str().to_lowercase());
    all_typed || GOING_ON.iter().any(|word| purpose.starts_with(word))
}

#[cfg(test)]
mod tests {
    use super::pauses;

    #[test]
    fn a_pause_is_told_from_a_question() {
        assert!(pauses("Done.\nPress <Enter> to continue...", false));
        assert!(pauses("Bye! Press any key to exit.\n", true));
        for question in
            ["Type a number and press Enter: ", "Amount? Press Enter to quit.", "Hit enter or 5"]
        {
            assert!(!pauses(question, false), "{question}");
        }
    }
}
