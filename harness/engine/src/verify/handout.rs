//! Checks that the handout states the rule of every check that is worth points.

use viva_assignment::{Assignment, HANDOUT_FILE};
use viva_model::result::Points;

/// Returns a message for each check that is worth points and whose rule is not in the handout.
pub fn missing_rules(assignment: &Assignment) -> Vec<String> {
    let Some(handout) = assignment.file(HANDOUT_FILE) else {
        return vec![format!(
            "there is no {HANDOUT_FILE}: write one that contains each check's rule"
        )];
    };
    let handout = words(&handout.text());
    let scored = assignment.rubric.checks.iter().filter(|check| check.points > Points::ZERO);
    scored
        .filter(|check| check.rule.trim().is_empty() || !handout.contains(&words(&check.rule)))
        .map(|check| {
            format!(
                "{HANDOUT_FILE} does not contain the rule of `{}`. Add it there, or quote the handout: \"{}\"",
                check.id, check.rule
            )
        })
        .collect()
}

/// The text without its line breaks, block quotes or emphasis, and with straight quotes.
fn words(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ']));
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").replace(['*', '_', '`'], "").replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn layout_and_emphasis_are_ignored() {
        let handout = words("> It **must** say\r\n>   `yes` and _don’t_\n");
        assert_eq!(handout, "It must say yes and don't");
    }
}
