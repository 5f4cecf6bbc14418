//! Splits an answer sheet into the passages that answer each part.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::{Label, Labels};
use super::notation::regex;
use super::{mentions, tables};

/// The passages of each part. A part has several if the questions were pasted above the answers.
pub type Sections = Vec<Vec<String>>;

/// Splits the text by part. A sheet may contain other lists, such as the team or the steps of a
/// method. So this tries each series of labels separately, and then references in sentences. It
/// returns the first split that finds a bound for the most parts.
pub fn split(text: &str, labels: &Labels, parts: usize) -> Sections {
    let text = tables::as_rows(text, labels);
    let headings = labels.headings(&text);
    let in_series = |series| {
        let chosen = headings.iter().filter(|label| label.series.is_none_or(|it| it == series));
        outermost(&text, chosen.cloned().collect())
    };
    let mut splits: Vec<Vec<Label>> = (0..labels.series()).map(in_series).collect();
    splits.push(with_prose(&text, &splits[0], labels));
    let splits = splits.iter().map(|cuts| passages(&text, cuts, parts));
    splits.rev().max_by_key(parts_with_a_bound).unwrap_or_default()
}

/// Counts the parts whose passages mention a bound.
fn parts_with_a_bound(sections: &Sections) -> usize {
    let has_bound =
        |text: &String| !mentions::formal(text).is_empty() || !mentions::informal(text).is_empty();
    sections.iter().filter(|passages| passages.iter().any(has_bound)).count()
}

/// Removes the labels of a list inside an answer. Such a list is indented further than the answer's
/// own label.
fn outermost(text: &str, labels: Vec<Label>) -> Vec<Label> {
    let mut kept: Vec<Label> = Vec::new();
    let indent =
        |label: &Label| text[label.span.clone()].chars().take_while(|c| " \t".contains(*c)).count();
    let mut within = None;
    for label in labels {
        let opens_list = label.part == 0 && label.series.is_some_and(|series| series > 0);
        if opens_list && within.is_none() {
            within = kept.last().map(indent).filter(|outer| *outer + 1 < indent(&label));
        }
        within = within.filter(|outer| *outer + 1 < indent(&label));
        if within.is_none() {
            kept.push(label);
        }
    }
    kept
}

/// Adds a label wherever a sentence starts to discuss another part.
fn with_prose(text: &str, headings: &[Label], labels: &Labels) -> Vec<Label> {
    static ASSIGNS_TO_PART: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\A (?:time |steps )?(?:for|in) \z"));
    let bounds = mentions::formal(text);
    let mut cuts = headings.to_vec();
    for mut subject in labels.subjects(text) {
        let start = subject.span.start;
        let heading = headings[..headings.partition_point(|it| it.span.start <= start)].last();
        if heading.is_some_and(|heading| start < heading.span.end) {
            continue;
        }
        // In `O(n) for A`, the bound comes first.
        let bound = bounds[..bounds.partition_point(|bound| bound.span.end <= start)].last();
        if let Some(bound) =
            bound.filter(|bound| ASSIGNS_TO_PART.is_match(&text[bound.span.end..start]))
        {
            subject.span = bound.span.start..bound.span.start;
        }
        cuts.push(subject);
    }
    cuts.sort_by_key(|cut| cut.span.start);
    cuts
}

fn passages(text: &str, cuts: &[Label], parts: usize) -> Sections {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        let words =
            "summary|comparison|bonus|extra credit|appendix|references|helpers|acknowledge?ments";
        regex(&format!(r"(?im)\n[ #]*(?:{words}) *(?::|$)"))
    });
    static TOGETHER: LazyLock<Regex> = LazyLock::new(|| regex(r"\A *(?:,|,? ?and|&|/) *\z"));
    let mut sections = vec![Vec::new(); parts];
    // The passage `A and C are O(n)` belongs to both parts.
    let mut sharing = Vec::new();
    for (index, cut) in cuts.iter().enumerate() {
        let next = cuts.get(index + 1).map_or(text.len(), |next| next.span.start);
        let passage = &text[cut.span.end.min(next)..next];
        if !sharing.contains(&cut.part) {
            sharing.push(cut.part);
        }
        if !TOGETHER.is_match(passage) {
            let passage = &passage[..CLOSING.find(passage).map_or(passage.len(), |it| it.start())];
            for part in sharing.drain(..) {
                sections[part].push(passage.trim().to_owned());
            }
        }
    }
    sections
}
