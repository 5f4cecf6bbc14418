//! No point may hang on a rule that students were not given.

use viva_assignment::{Assignment, HANDOUT_FILE};
use viva_model::result::Points;

/// A line for each scored check whose rule the handout does not hold.
pub fn rules_not_given(assignment: &Assignment) -> Vec<String> {
    let Some(handout) = assignment.file(HANDOUT_FILE) else {
        return vec![format!("there is no {HANDOUT_FILE}: write one that holds each check's rule")];
    };
    let handout = words(&handout.text());
    let scored = assignment.rubric.checks.iter().filter(|rule| rule.points > Points::ZERO);
    scored
        .filter(|rule| rule.rule.trim().is_empty() || !handout.contains(&words(&rule.rule)))
        .map(|rule| {
            format!(
                "{HANDOUT_FILE} does not hold the rule of `{}`. Add it there, or quote the handout: \"{}\"",
                rule.id, rule.rule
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
    fn layout_and_emphasis_do_not_count() {
        let handout = words("> It **must** say\r\n>   `yes` and _don’t_\n");
        assert_eq!(handout, "It must say yes and don't");
    }
}
