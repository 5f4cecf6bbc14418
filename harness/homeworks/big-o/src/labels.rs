//! Recognises how students name a part: `a)`, `1.`, `Part B`, `squareRootC:` or `the second
//! method`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Part;
use super::answer::letters_and_digits;
use super::notation::regex;

/// The words that may come before a label, as in `Part B`.
const LABEL_PREFIXES: &str = "part|method|question|problem|exercise|algorithm|algo?|function|task|approach|version|\
    program|answer|solution|parte|partie|teil|m[eé]todo|m[eé]thode|aufgabe|pregunta|q|ex|no|方法";
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// A place in a sheet that names a part.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Range<usize>,
    pub part: usize,
    /// The index of this label in the part's `labels`, which tells letters from numbers, for
    /// example. `None` for a label such as `Part B`, which cannot belong to an unrelated list.
    pub series: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Labels {
    /// The letters and digits of each label, with its part and its series.
    known: Vec<(String, usize, Option<usize>)>,
    heading: Regex,
    inline: Regex,
    reference: Regex,
}

impl Labels {
    pub fn of(parts: &[Part]) -> Labels {
        let mut known = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let labels = part.labels.iter().enumerate();
            known.extend(
                labels.map(|(series, label)| (letters_and_digits(label), index, Some(series))),
            );
            known.extend(part.names.iter().map(|name| (letters_and_digits(name), index, None)));
            known.extend(ORDINALS.get(index).map(|word| (word.to_string(), index, None)));
        }
        known.sort_by_key(|(spelling, ..)| std::cmp::Reverse(spelling.len()));
        let any = |short: bool| {
            let chosen = known.iter().filter(|(text, _, series)| {
                series.is_some() == short && !text.is_empty() && !ORDINALS.contains(&text.as_str())
            });
            // `squareRootA` is also `square_root_a` and `Square root A`.
            let loose = chosen.map(|(text, ..)| text.chars().map(String::from).collect::<Vec<_>>());
            let between = if short { "" } else { "[ _-]?" };
            loose
                .map(|text| text.join(between))
                .chain([r"\b\B".to_owned()])
                .collect::<Vec<_>>()
                .join("|")
        };
        let (short, long, ordinals) = (any(true), any(false), ORDINALS.join("|"));
        let named = format!(
            r"(?P<name>{long})\b (?:\ ?\([\w\ ]{{0,12}}\))? | (?:{LABEL_PREFIXES})\.?\ ?\#?(?:\d[.\ ]?)??\(?(?P<kind>{short})\b\)?
            | (?:the\ )?(?P<ordinal>{ordinals})\ (?:one|method|algorithm|function|approach|way|program)\b"
        );
        let bound = r"[OΘ]\ ?\(";
        let heading = format!(
            r"(?imx) ^[\ \t\#>*•◦|=/_+-]* (?P<outer>\(?\w{{1,3}}[.):]\ *[|\t-]?\ *|(?:{LABEL_PREFIXES})\ ?\w{{1,3}}\ *[.):–—-]?\ *|\d)?
            (?: (?:for\ |int\ |def\ )?(?:{named}) (?:\ *(?:[.:,)|\t=→–—(\[-]|$)|\ +(?P<bound>{bound}))
              | [(\[]?(?P<bare>{short}) (?:\.?[)\]][.:]?|\.(?:\s|$)|\ *(?:[:|\t→–—、]|-+\ |[\#*=_-]*\ *$)|\ \ +
                                        |(?:\.|\ *=\ *|\ +)(?P<bound2>{bound})|\ (?P<bound3>\()))"
        );
        let inline = format!(
            r"(?ix) (?:[.,;|\t)]\ +|\ \ |\t) (?P<whole> \(?(?P<bare>{short})\)\ | (?P<bare2>{short})\ ?[:.=-]\ ?(?P<bound>{bound}))"
        );
        let reference =
            format!(r"(?ix) \b(?:{named}) | \((?P<bare>{short})\) | \b(?P<bare2>(?-i:[A-Z]))\b");
        Labels {
            known,
            heading: regex(&heading),
            inline: regex(&inline),
            reference: regex(&reference),
        }
    }

    /// How many series of labels there are.
    pub fn series(&self) -> usize {
        self.known.iter().filter_map(|known| known.2).max().map_or(1, |last| last + 1)
    }

    fn label(&self, found: &Captures) -> Option<Label> {
        let group = |names: &[&str]| names.iter().find_map(|name| found.name(name));
        let spelling =
            letters_and_digits(group(&["name", "kind", "ordinal", "bare", "bare2"])?.as_str());
        let &(_, part, series) = self.known.iter().find(|known| known.0 == spelling)?;
        let whole = found.name("whole").or(found.get(0))?;
        let end = group(&["bound", "bound2", "bound3"]).map_or(whole.end(), |bound| bound.start());
        let series = series.filter(|&series| series > 0 || found.name("kind").is_none());
        Some(Label { span: whole.start()..end, part, series })
    }

    /// Returns the labels at the start of a line or of a list item, in order.
    pub fn headings(&self, text: &str) -> Vec<Label> {
        let opening = self.heading.captures_iter(text).filter_map(|found| {
            let label = self.label(&found)?;
            let above = text[..label.span.start].strip_suffix('\n').unwrap_or_default();
            (!ends_mid_sentence(above)).then_some(label)
        });
        let inline = self.inline.captures_iter(text).filter_map(|found| {
            // The `1)` in `(0, 1)` is not a label.
            let label = self.label(&found)?;
            let near = text[..label.span.start].chars().rev().take(40);
            let bracket = near.take_while(|c| *c != '\n').find(|c| "()".contains(*c));
            (bracket != Some('(')).then_some(label)
        });
        let mut labels: Vec<Label> = opening.chain(inline).collect();
        labels.sort_by_key(|label| label.span.start);
        labels.dedup_by(|next, kept| next.span.start < kept.span.end);
        labels
    }

    /// Returns the label in a table's cell, if the cell contains nothing else.
    pub fn cell(&self, cell: &str) -> Option<Label> {
        let label = self.label(&self.heading.captures(cell)?)?;
        (!cell[label.span.end..].contains(char::is_alphanumeric)).then_some(label)
    }

    /// Returns the parts that sentences are about. A part that is named only in a comparison is
    /// left out.
    pub fn subjects(&self, text: &str) -> Vec<Label> {
        static COMPARED: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(?i)\b(?:than|as|(?:un)?like|to|with|from|see|beats|matches|vs\.?)(?: (?:in|for|of|that of))?\s+\z",
            )
        });
        static VERB: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"\A(?:[^\s\w]|\s+(?:and|or|has|will|just|only|simply|also|[OΘ]|(?:is|\w+[^s\W]s)\b)|\s*\z)",
            )
        });
        let subjects = self.reference.captures_iter(text).filter_map(|found| {
            let label = self.label(&found).filter(|label| label.series.is_none_or(|it| it == 0))?;
            let before = &text[..label.span.start];
            let near = &before[before.char_indices().nth_back(20).map_or(0, |(at, _)| at)..];
            let starts_sentence =
                !near.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ',');
            let article =
                &found[0] == "A" && starts_sentence && !VERB.is_match(&text[label.span.end..]);
            let argument =
                found[0].starts_with('(') && near.ends_with(|c: char| !c.is_whitespace());
            (!article && !argument && !COMPARED.is_match(near)).then_some(label)
        });
        subjects.collect()
    }

    /// Whether the clause around a bound says that the bound belongs to a part other than `part`.
    pub fn is_about_another_part(&self, part: usize, before: &str, after: &str) -> bool {
        let owned = ["for ", "of ", "in "].iter().any(|word| after.starts_with(word));
        let mut subjects = self.subjects(before);
        if subjects.is_empty() && owned {
            subjects = self.subjects(after);
        }
        !subjects.is_empty() && subjects.iter().all(|subject| subject.part != part)
    }
}

/// Whether the last word of the text is one that cannot end a sentence.
pub fn ends_mid_sentence(text: &str) -> bool {
    let words = "than as like unlike in of to from for with and or the method part by at is not be an case so";
    let last = text.trim_end_matches(' ').rsplit(char::is_whitespace).next().unwrap_or_default();
    words.split(' ').any(|word| word == last)
}
