//! Finds the ways in which the lines of several examples can be read as the same variables.

use viva_model::call::Value;

use super::fields::{Fields, same_kind};
use crate::inputs::propose::{Column, Level};
use crate::inputs::{Domain, Inputs, Row, Variable};

/// How a transcript records Ctrl-D.
pub const END_OF_INPUT: &str = "\u{4}";
const MAX_LAYOUTS: usize = 12;
/// The search gives up after this many steps.
const MAX_SEARCH: usize = 5000;
/// A dialogue with more variables than this is not drafted with random values.
const MAX_VARIABLES: usize = 24;
/// A line with more numbers than this is a list.
const MAX_FIELDS: usize = 6;
/// A single example with this many numbers on a line shows a list of any length.
const LIKELY_LIST: usize = 5;

/// One way to read the examples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub steps: Vec<Step>,
    pub columns: Vec<Column>,
    /// The values of each example.
    pub rows: Vec<Row>,
    /// For each column, the index of the line in which it starts in the first example.
    pub first_lines: Vec<usize>,
}

/// What one `type` step types. It is several lines if it is a list with an item on each line.
#[derive(Clone, Debug, PartialEq)]
pub struct Step(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Fixed(String),
    Variable(usize),
}

impl Step {
    pub fn fixed(line: &str) -> Step {
        Step(vec![Piece::Fixed(line.to_owned())])
    }

    /// The step with `{name}` for each variable that has more than one value.
    pub fn template(&self, inputs: &Inputs) -> String {
        self.text(|index| {
            let Variable { name, domain, .. } = &inputs.variables[index];
            domain.only_value().map_or_else(|| format!("{{{name}}}"), |it| domain.typed(it))
        })
    }

    pub fn lines(&self, inputs: &Inputs, row: &Row) -> Vec<String> {
        let text = self.text(|index| inputs.variables[index].domain.typed(&row[index]));
        let is_block = |index: usize| matches!(&inputs.variables[index].domain, Domain::List(it) if it.separator == "\n");
        let is_empty_block = matches!(self.0[..], [Piece::Variable(it)] if is_block(it) && row[it].items() == Some(&[]));
        text.split('\n').filter(|_| !is_empty_block).map(str::to_owned).collect()
    }

    fn text(&self, variable: impl Fn(usize) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Fixed(text) => text.clone(),
            Piece::Variable(index) => variable(*index),
        };
        self.0.iter().map(text).collect()
    }
}

/// The layouts that fit all of these examples. Those with counts and lists come first, since they
/// are the least likely to fit by chance. The plainest one is last.
pub fn layouts(examples: &[&[String]]) -> Vec<Layout> {
    let mut all = search(examples, MAX_LAYOUTS, false);
    all.extend(search(examples, 1, true).pop().filter(|it| !all.contains(it)));
    all
}

fn search(examples: &[&[String]], wanted: usize, plainest_first: bool) -> Vec<Layout> {
    let start = Layout { rows: vec![Row::new(); examples.len()], ..Layout::default() };
    let mut open = vec![Partial { layout: start, rest: examples.to_vec(), line: 0 }];
    let mut found = Vec::new();
    for _ in 0..MAX_SEARCH {
        let Some(partial) = open.pop().filter(|_| found.len() < wanted) else { break };
        if partial.rest.iter().all(|it| it.is_empty()) {
            found.push(partial.layout);
        } else if partial.layout.columns.len() <= MAX_VARIABLES {
            let mut next = partial.continuations();
            if !plainest_first {
                next.reverse();
            }
            open.extend(next);
        }
    }
    found
}

/// A layout of the first lines of each example.
#[derive(Clone)]
struct Partial<'a> {
    layout: Layout,
    rest: Vec<&'a [String]>,
    /// How many lines of the first example are used.
    line: usize,
}

fn level(separator: &str, count: Option<usize>) -> Level {
    Level { separator: separator.to_owned(), count }
}

/// Whether a line or a word is of the kind that ends a list of these.
fn may_end_a_list(word: &str, first_item: &str) -> bool {
    let is_number = |text: &str| text.split(' ').all(|it| it.parse::<f64>().is_ok());
    let usual = "0|0 0|-1|-99|-999|99|999|9999||.|#|*|q|x|quit|exit|stop|end|done";
    usual.split('|').any(|it| it.eq_ignore_ascii_case(word))
        || is_number(first_item) && !is_number(word)
}

impl Partial<'_> {
    fn continuations(&self) -> Vec<Self> {
        let mut all = Vec::new();
        for (count, lengths) in self.counts() {
            all.extend(self.blocks(&lengths, Some(count), None));
        }
        let Some(lines) = self.rest.iter().map(|it| it.first()).collect::<Option<Vec<_>>>() else {
            return all;
        };
        let is_fixed = |fixed: &str| lines.iter().all(|it| *it == fixed);
        if is_fixed(END_OF_INPUT) || is_fixed("") {
            all.push(self.clone().step(Step::fixed(lines[0]).0, &vec![1; lines.len()]));
            return all;
        }
        let fields = Fields::of_each(lines.iter().map(|it| it.as_str()));
        all.extend(self.counted_lines(&fields));
        all.extend(self.ended_blocks());
        if !lines.iter().any(|it| *it == END_OF_INPUT) {
            all.extend(self.single_lines(&lines, &fields));
        }
        all
    }

    /// Each earlier variable that could be a count, with its value in each example.
    fn counts(&self) -> Vec<(usize, Vec<usize>)> {
        let count = |index: usize| {
            let value = |row: &Row| match row[index] {
                Value::Int(count) => usize::try_from(count).ok(),
                _ => None,
            };
            Some((index, self.layout.rows.iter().map(value).collect::<Option<_>>()?))
        };
        (0..self.layout.columns.len()).filter_map(count).collect()
    }

    fn add(&mut self, levels: Vec<Level>, sentinel: Option<&str>, values: Vec<Value>) -> Piece {
        let sentinel = sentinel.and_then(|it| it.parse().ok());
        let group = self.layout.steps.len();
        self.layout.columns.push(Column { name: String::new(), group, levels, sentinel });
        self.layout.first_lines.push(self.line);
        self.layout.rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
        Piece::Variable(self.layout.columns.len() - 1)
    }

    /// Ends a step that used so many lines of each example.
    fn step(mut self, pieces: Vec<Piece>, used: &[usize]) -> Self {
        self.layout.steps.push(Step(pieces));
        self.rest.iter_mut().zip(used).for_each(|(rest, used)| *rest = &rest[*used..]);
        self.line += used[0];
        self
    }

    /// The readings of so many lines of each example as one list, with an item on each line.
    fn blocks(&self, lengths: &[usize], count: Option<usize>, sentinel: Option<&str>) -> Vec<Self> {
        let blocks = self.rest.iter().zip(lengths).map(|(rest, length)| rest.get(..*length));
        let blocks: Vec<_> = blocks.collect::<Option<_>>().unwrap_or_default();
        let lines: Vec<_> = blocks.iter().copied().flatten().map(String::as_str).collect();
        if lines.is_empty() || lines.contains(&END_OF_INPUT) {
            return Vec::new();
        }
        let fields = Fields::of_each(lines.iter().copied());
        let (mut readings, widths) = (Vec::new(), fields.widths());
        if let Some(lists) = fields.lists().filter(|_| widths.iter().any(|it| *it > 1)) {
            for (width, values) in self.counts() {
                let expected =
                    values.iter().zip(lengths).flat_map(|(width, rows)| vec![*width; *rows]);
                if expected.eq(widths.iter().copied()) {
                    readings.push((Some(level(fields.separator, Some(width))), lists.clone()));
                }
            }
            if fields.are_numbers() && fields.records().is_none() {
                readings.push((Some(level(fields.separator, None)), lists));
            }
        }
        readings.extend(fields.records().map(|records| (None, records)));
        if readings.is_empty() {
            readings.push((None, lines.iter().map(|it| Value::Text((*it).to_owned())).collect()));
        }
        let block = |(inner, items): (Option<Level>, Vec<Value>)| {
            let (mut next, mut items) = (self.clone(), items.into_iter());
            let lists = lengths.iter().map(|it| Value::List(items.by_ref().take(*it).collect()));
            let levels = [level("\n", count)].into_iter().chain(inner).collect();
            let piece = next.add(levels, sentinel, lists.collect());
            next.step(vec![piece], lengths)
        };
        readings.into_iter().map(block).collect()
    }

    /// Lists that go on until a certain line, or until the end of the input.
    fn ended_blocks(&self) -> Vec<Self> {
        let first = self.rest[0];
        let is_end = |line: &&String| *line == END_OF_INPUT || may_end_a_list(line, &first[0]);
        let mut all = Vec::new();
        for end in first.iter().filter(is_end).take(3) {
            let lengths = self.rest.iter().map(|rest| rest.iter().position(|it| it == end));
            let Some(lengths) = lengths.collect::<Option<Vec<_>>>() else { continue };
            // A solution may read to the end of its input although the task has only one line.
            if end == END_OF_INPUT && lengths.iter().all(|it| *it < 2) {
                continue;
            }
            let blocks = self.blocks(&lengths, None, Some(end)).into_iter();
            all.extend(blocks.map(|it| it.step(Step::fixed(end).0, &vec![1; lengths.len()])));
        }
        all
    }

    /// A list on one line, whose length is an earlier variable or the first number of that line.
    fn counted_lines(&self, fields: &Fields) -> Vec<Self> {
        let (widths, one_line) = (fields.widths(), vec![1; self.rest.len()]);
        let mut all = Vec::new();
        let counts = self.counts().into_iter().filter(|it| it.1 == widths && widths != one_line);
        for ((count, _), lists) in counts.zip(std::iter::repeat(fields.lists()).map_while(|it| it))
        {
            let mut next = self.clone();
            let list = next.add(vec![level(fields.separator, Some(count))], None, lists);
            all.push(next.step(vec![list], &one_line));
        }
        let counts_the_rest =
            |it: &Vec<&str>| it.first().is_some_and(|n| n.parse() == Ok(it.len() - 1));
        if fields.lines.iter().all(counts_the_rest)
            && widths.iter().any(|it| *it > 2)
            && let Some(lists) = fields.without(1, 0).lists()
        {
            let mut next = self.clone();
            let counts = widths.iter().map(|it| Value::Int(*it as i64 - 1)).collect();
            let count = next.add(Vec::new(), None, counts);
            let levels = vec![level(fields.separator, Some(self.layout.columns.len()))];
            let pieces =
                vec![count, Piece::Fixed(fields.separator.into()), next.add(levels, None, lists)];
            all.push(next.step(pieces, &one_line));
        }
        all
    }

    /// The readings of one line that need no count.
    fn single_lines(&self, lines: &[&String], fields: &Fields) -> Vec<Self> {
        let (widths, one_line) = (fields.widths(), vec![1; lines.len()]);
        let widest = widths.iter().copied().max().unwrap_or_default();
        let is_fixed = widths.iter().all(|it| *it == widest) && widest <= MAX_FIELDS;
        let mut all = Vec::new();
        let mut add_list = |fields: &Fields, end: Option<&str>| {
            let Some(lists) = fields.lists().filter(|_| fields.are_numbers()) else { return };
            let mut next = self.clone();
            let list = next.add(vec![level(fields.separator, None)], end, lists);
            let end = end.map(|end| Piece::Fixed(format!("{}{end}", fields.separator)));
            all.push(next.step([list].into_iter().chain(end).collect(), &one_line));
        };
        if !is_fixed || lines.len() == 1 && widest >= LIKELY_LIST {
            if let [first, .., end] = fields.lines[0][..]
                && may_end_a_list(end, first)
                && fields.lines.iter().all(|it| it.last() == Some(&end))
            {
                add_list(&fields.without(0, 1), Some(end));
            }
            add_list(fields, None);
        }
        let has_number = fields.lines.iter().flatten().any(|it| it.parse::<f64>().is_ok());
        if !is_fixed || widest > 1 && !has_number || widest == 0 {
            let mut next = self.clone();
            let text = next.add(
                Vec::new(),
                None,
                lines.iter().map(|it| Value::Text((*it).clone())).collect(),
            );
            all.push(next.step(vec![text], &one_line));
        }
        if widths.iter().all(|it| *it == widest) && widest > 0 {
            let (mut next, mut pieces) = (self.clone(), Vec::new());
            for at in 0..widest {
                pieces.extend((at > 0).then(|| Piece::Fixed(fields.separator.into())));
                let words: Vec<_> = fields.lines.iter().map(|it| it[at]).collect();
                pieces.push(next.add(Vec::new(), None, same_kind(&words)));
            }
            all.push(next.step(pieces, &one_line));
        }
        all
    }
}
