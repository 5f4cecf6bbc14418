//! Several fixes of one file, made one after the other, as changes to the file's original text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use viva_languages::edits::fixes::Fix;
use viva_languages::edits::{Change, Patch};
use viva_languages::{Source, syntax};
use viva_model::result::{LineEdit, Slip};

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The index of the file among the program's sources.
    pub file: usize,
    pub fixes: Vec<Fix>,
    /// In the order of the text. They do not touch each other.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    change: Change,
    /// The indexes of the fixes that it comes from.
    fixes: BTreeSet<usize>,
}

impl Script {
    pub fn patch(&self) -> Patch {
        Patch { file: self.file, changes: self.parts.iter().map(|it| it.change.clone()).collect() }
    }

    /// Adds a fix of the text that this script makes of `original`.
    pub fn then(&self, file: usize, fix: &Fix, original: &str) -> Script {
        let mut script = Script { file, ..self.clone() };
        for change in fix.changes.iter().rev() {
            script.add(change, original);
        }
        script.fixes.push(fix.clone());
        script
    }

    /// Joins the change with the parts that it touches.
    fn add(&mut self, change: &Change, original: &str) {
        let (text, bytes) = (self.patch().apply(original), &change.bytes);
        let mut fixes = BTreeSet::from([self.fixes.len()]);
        // `span` is in the edited text. The growths are those of the text before and within it.
        let (mut span, mut position, mut growth, mut before, mut within) =
            (bytes.clone(), 0, 0, 0, 0);
        self.parts.retain(|part| {
            let start = part.change.bytes.start.strict_add_signed(growth);
            let end = start + part.change.text.len();
            let own = part.change.text.len() as isize - part.change.bytes.len() as isize;
            growth += own;
            if end < bytes.start {
                (position, before) = (position + 1, growth);
            } else if start <= bytes.end {
                span = span.start.min(start)..span.end.max(end);
                within += own;
                fixes.extend(&part.fixes);
                return false;
            }
            true
        });
        let new =
            [&text[span.start..bytes.start], &change.text, &text[bytes.end..span.end]].concat();
        let old = span.start.strict_sub_signed(before)..span.end.strict_sub_signed(before + within);
        self.parts.insert(position, Part { change: Change::new(old, new), fixes });
    }

    /// Scripts with fewer changes, the smallest first. If `count` does not allow all of them, these
    /// are those that leave out the fewest.
    pub fn smaller(&self, count: usize) -> Vec<Script> {
        let all = self.parts.len();
        let mut left_out: Vec<BTreeSet<usize>> = Vec::new();
        for fix in 0..self.fixes.len() {
            left_out.push((0..all).filter(|&it| self.parts[it].fixes.iter().eq([&fix])).collect());
        }
        let mut level = vec![BTreeSet::new()];
        while !level.is_empty() && left_out.len() < count {
            let more = |set: &BTreeSet<usize>| {
                let (set, first) = (set.clone(), set.last().map_or(0, |it| it + 1));
                (first..all).map(move |index| &set | &BTreeSet::from([index]))
            };
            level = level.iter().flat_map(more).take(count).collect();
            left_out.extend_from_slice(&level);
        }
        left_out.retain(|set| !set.is_empty() && set.len() < all);
        left_out.sort_by_key(|set| (all - set.len(), set.clone()));
        left_out.dedup();
        let without = |set: BTreeSet<usize>| {
            let kept = (0..all).filter(|it| !set.contains(it)).map(|it| self.parts[it].clone());
            Script { parts: kept.collect(), ..self.clone() }
        };
        left_out.into_iter().map(without).collect()
    }

    /// The script as replacements of whole lines.
    pub fn line_edits(&self, source: &Source) -> Vec<LineEdit> {
        let (text, mut edits) = (&source.text, Vec::new());
        let shares_a_line =
            |a: &Part, b: &Part| !text[a.change.bytes.end..b.change.bytes.start].contains('\n');
        for parts in self.parts.chunk_by(shares_a_line) {
            let (first, last) = (&parts[0].change.bytes, &parts[parts.len() - 1].change.bytes);
            let start = text[..first.start].rfind('\n').map_or(0, |it| it + 1);
            let end = text[last.end..].find('\n').map_or(text.len(), |it| last.end + it);
            let changes = parts.iter().map(|it| it.change.clone()).collect();
            let edited = Patch { file: self.file, changes }.apply(&text[..end]);
            let first_line = line_at(text, start);
            for (index, before, after) in changed_lines(&text[start..end], &edited[start..]) {
                edits.push(LineEdit {
                    file: source.path.clone(),
                    line: first_line + index,
                    before,
                    after,
                });
            }
        }
        edits
    }

    /// One for each fix that has left a change.
    pub fn slips(&self, source: &Source) -> Vec<Slip> {
        let edits = self.line_edits(source);
        let slip = |(index, fix): (usize, &Fix)| {
            let own = self.parts.iter().filter(|part| part.fixes.contains(&index));
            let spans: Vec<_> = own.map(|part| lines_of(&part.change, &source.text)).collect();
            let lines = edits.iter().map(|edit| edit.line);
            let lines: Vec<_> =
                lines.filter(|it| spans.iter().any(|span| span.contains(it))).collect();
            Some(Slip {
                kind: fix.kind.name().to_owned(),
                place: syntax::place(source, *lines.first()?),
                lines,
                subject: fix.kind.subject().to_owned(),
                mistake: fix.mistake.clone(),
            })
        };
        let mut slips: Vec<_> = self.fixes.iter().enumerate().filter_map(slip).collect();
        slips.sort_by_key(|slip| slip.place.line);
        slips
    }
}

fn line_at(text: &str, byte: usize) -> usize {
    text[..byte].matches('\n').count() + 1
}

fn lines_of(change: &Change, text: &str) -> RangeInclusive<usize> {
    line_at(text, change.bytes.start)..=line_at(text, change.bytes.end)
}

/// Each old line that differs: its index, its text, and what takes its place.
fn changed_lines(old: &str, new: &str) -> Vec<(usize, String, String)> {
    let (old, new): (Vec<_>, Vec<_>) = (old.split('\n').collect(), new.split('\n').collect());
    // One old line is always left, so that it can hold lines that are only added.
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count().min(old.len() - 1);
    let (old, new) = (&old[same_start..], &new[same_start..]);
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let same_end = same_end.min(old.len() - 1);
    let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
    let replaced = |(index, before): (usize, &&str)| {
        let end = if index + 1 == old.len() { new.len() } else { new.len().min(index + 1) };
        let lines =
            new.get(index..end).unwrap_or_default().iter().filter(|it| !it.trim().is_empty());
        let after = lines.copied().collect::<Vec<_>>().join("\n");
        (after.trim_end() != before.trim_end())
            .then(|| (same_start + index, (*before).to_owned(), after))
    };
    old.iter().enumerate().filter_map(replaced).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use viva_languages::edits::fixes::SlipKind;

    use super::*;

    fn fix(changes: Vec<Change>) -> Fix {
        Fix::new(changes, SlipKind::Number, "")
    }

    fn code_lines(text: &str) -> Vec<&str> {
        text.lines().map(str::trim_end).filter(|it| !it.is_empty()).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_script_and_its_line_edits_give_the_text_that_its_fixes_gave(
            original in "[ab \n]{0,30}",
            fixes in prop::collection::vec((any::<[usize; 4]>(), "[xy\n]{0,4}", "[z\n]{0,2}"), 1..5),
        ) {
            let (mut script, mut text) = (Script::default(), original.clone());
            for (cuts, first, second) in fixes {
                let mut cuts = cuts.map(|it| it % (text.len() + 1));
                cuts.sort_unstable();
                let changes = vec![Change::new(cuts[0]..cuts[1], first), Change::new(cuts[2]..cuts[3], second)];
                script = script.then(0, &fix(changes.clone()), &original);
                text = Patch { file: 0, changes }.apply(&text);
                prop_assert_eq!(&script.patch().apply(&original), &text);
            }
            let mut lines: Vec<_> = original.split('\n').map(str::to_owned).collect();
            for edit in script.line_edits(&syntax::sample("c", &original)) {
                prop_assert_eq!(&lines[edit.line - 1], &edit.before);
                lines[edit.line - 1] = edit.after;
            }
            let edited = lines.join("\n");
            prop_assert_eq!(code_lines(&edited), code_lines(&text));
        }
    }

    #[test]
    fn smaller_scripts_come_smallest_first_and_name_only_the_fixes_that_are_left() {
        let source = syntax::sample("c", "a\nb\nc\n");
        let both = fix(vec![Change::new(0..1, "A"), Change::new(4..5, "C")]);
        let script = Script::default().then(0, &both, &source.text);
        let script = script.then(0, &fix(vec![Change::new(3..3, "\nnew")]), &source.text);
        let lines =
            |it: &Script| it.slips(&source).into_iter().map(|it| it.lines).collect::<Vec<_>>();
        assert_eq!(lines(&script), [vec![1, 3], vec![2]]);
        let smaller: Vec<_> = script.smaller(100).iter().map(lines).collect();
        assert_eq!(smaller[..3], [[[3]], [[2]], [[1]]]);
        assert_eq!(smaller.len(), 6);
    }
}
