//! Splits the inputs of a check's runs into values, and gives each value a name that a student
//! understands, such as "the first number".
//!
//! It looks only at what the program was given. So cases that are written out count like generated
//! ones, and a kit comes to the same result.

use viva_model::call::{Call, Value};

use crate::cases::case::Case;

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// More values than this are taken to be a list.
const MAX_VALUES: usize = ORDINALS.len();

/// One part of the input, with its value in each run.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub values: Vec<Value>,
}

impl Part {
    pub fn is_number(&self) -> bool {
        self.values.iter().all(|value| value.number().is_some())
    }

    pub fn is_list(&self) -> bool {
        self.values.iter().all(|value| value.items().is_some())
    }

    pub fn is_text(&self) -> bool {
        self.values.iter().all(|value| matches!(value, Value::Text(_)))
    }

    fn noun(&self) -> &'static str {
        let nouns =
            [(self.is_number(), "number"), (self.is_list(), "list"), (self.is_text(), "text")];
        nouns.into_iter().find(|(applies, _)| *applies).map_or("value", |(_, noun)| noun)
    }
}

/// All that the program is given in this run.
pub fn lines(row: &Case) -> Vec<&str> {
    let steps = row.steps.iter().filter_map(|step| step.typed.as_ref().or(step.call.as_ref()));
    let piped = row.files.values().chain(&row.stdin).flat_map(|text| text.0.lines());
    let args = row.args.iter().map(|arg| arg.0.as_str());
    args.chain(piped).chain(steps.map(|text| text.0.as_str())).collect()
}

/// Empty if the inputs have no shape in common.
pub fn parts(rows: &[&Case]) -> Vec<Part> {
    let lines: Vec<_> = rows.iter().map(|row| lines(row)).collect();
    if rows[0].is_calls() {
        return arguments(&lines).unwrap_or_default();
    }
    let all_words = |lines: &Vec<&str>| lines.iter().flat_map(|line| words(line)).collect();
    let words: Vec<Vec<Value>> = lines.iter().map(all_words).collect();
    let parts = counted_list(&words).or_else(|| single_values(&words, ""));
    parts.or_else(|| by_line(&lines)).or_else(|| whole_list(&words)).unwrap_or_default()
}

/// The right answer, if each run has exactly one.
pub fn answer(rows: &[&Case]) -> Option<Part> {
    let of_row = |row: &&Case| {
        let answers = row.steps.iter().filter_map(|step| match &step.returns {
            Some(returned) => returned.value().ok(),
            None => Some(value(&step.number.as_ref().or(step.text.as_ref())?.0)),
        });
        <[Value; 1]>::try_from(Vec::from_iter(answers)).ok().map(|[only]| only)
    };
    let values = rows.iter().map(of_row).collect::<Option<_>>()?;
    Some(Part { name: "the right answer".to_owned(), values })
}

fn value(word: &str) -> Value {
    let is_decimal = word.chars().all(|it| it.is_ascii_digit() || "-.".contains(it));
    let decimal = || word.parse().ok().filter(|_| is_decimal).map(Value::Float);
    Value::whole(word).or_else(decimal).unwrap_or_else(|| Value::Text(word.to_owned()))
}

fn words(line: &str) -> Vec<Value> {
    line.split_whitespace().map(value).collect()
}

fn unnamed(values: impl Iterator<Item = Value>) -> Part {
    Part { name: String::new(), values: values.collect() }
}

fn common_length<T>(lists: &[Vec<T>]) -> Option<usize> {
    Some(lists[0].len()).filter(|&length| lists.iter().all(|it| it.len() == length))
}

fn are_numbers(words: &[Vec<Value>]) -> bool {
    words.iter().flatten().all(|word| word.number().is_some())
}

/// For runs that each make one call of the same function.
fn arguments(lines: &[Vec<&str>]) -> Option<Vec<Part>> {
    common_length(lines).filter(|&count| count == 1)?;
    let calls: Vec<Call> = lines.iter().map(|it| it[0].parse().ok()).collect::<Option<_>>()?;
    let values = |call: &Call| {
        let values = call.arguments.iter().map(|argument| argument.value().cloned());
        values.collect::<Option<Vec<_>>>().filter(|_| call.name == calls[0].name)
    };
    let mut parts = single_values(&calls.iter().map(values).collect::<Option<Vec<_>>>()?, "")?;
    let nouns: Vec<_> = parts.iter().map(Part::noun).collect();
    for ((part, noun), ordinal) in parts.iter_mut().zip(&nouns).zip(ORDINALS) {
        let is_unique = *noun != "value" && nouns.iter().filter(|it| *it == noun).count() == 1;
        part.name =
            if is_unique { format!("the {noun}") } else { format!("the {ordinal} argument") };
    }
    Some(parts)
}

/// For runs that all have the same small number of values. `place` ends each name.
fn single_values(words: &[Vec<Value>], place: &str) -> Option<Vec<Part>> {
    let count = common_length(words).filter(|&count| count <= MAX_VALUES)?;
    let column = |index: usize| unnamed(words.iter().map(|it| it[index].clone()));
    let mut parts: Vec<_> = (0..count).map(column).collect();
    let nouns: Vec<_> = parts.iter().map(Part::noun).collect();
    for (index, (part, noun)) in parts.iter_mut().zip(&nouns).enumerate() {
        let among = |nouns: &[&str]| nouns.iter().filter(|it| *it == noun).count();
        part.name = match among(&nouns) {
            1 => format!("the {noun}{place}"),
            _ => format!("the {} {noun}{place}", ORDINALS[among(&nouns[..index])]),
        };
    }
    Some(parts)
}

/// For a list that follows its own length, with up to two other values on each side.
fn counted_list(words: &[Vec<Value>]) -> Option<Vec<Part>> {
    let fits = |&(before, after): &(usize, usize)| {
        let length = |it: &[Value]| Some(it.len().checked_sub(before + 1 + after)? as i64);
        words.iter().all(|it| length(it).is_some_and(|length| it[before] == Value::Int(length)))
    };
    let mut shapes = (0..3).flat_map(|before| (0..3).map(move |after| (before, after)));
    let (before, after) = shapes.find(fits).filter(|_| common_length(words).is_none())?;
    let starts: Vec<_> = words.iter().map(|it| it[..=before].to_vec()).collect();
    let ends: Vec<_> = words.iter().map(|it| it[it.len() - after..].to_vec()).collect();
    let lists = words.iter().map(|it| Value::List(it[before + 1..it.len() - after].to_vec()));
    let mut parts = single_values(&starts, "")?;
    parts[before] = Part { name: "the list".to_owned(), values: lists.collect() };
    parts.extend(single_values(&ends, " after the list")?);
    Some(parts)
}

/// For runs that all have the same small number of lines.
fn by_line(lines: &[Vec<&str>]) -> Option<Vec<Part>> {
    let count = common_length(lines).filter(|&count| count <= MAX_VALUES)?;
    let of_line = |index: usize| {
        let place = if count == 1 { String::new() } else { format!(" on line {}", index + 1) };
        let words: Vec<_> = lines.iter().map(|it| words(it[index])).collect();
        single_values(&words, &place).unwrap_or_else(|| {
            let line = match are_numbers(&words) {
                true => unnamed(words.into_iter().map(Value::List)),
                false => unnamed(lines.iter().map(|it| Value::Text(it[index].to_owned()))),
            };
            vec![Part { name: format!("the {}{place}", line.noun()), ..line }]
        })
    };
    Some((0..count).flat_map(of_line).collect())
}

/// For any number of numbers. If all runs end with the same word, that marks the end of the list.
fn whole_list(words: &[Vec<Value>]) -> Option<Vec<Part>> {
    let has_mark = words.iter().all(|it| !it.is_empty() && it.last() == words[0].last());
    let lists = words.iter().map(|it| it[..it.len() - usize::from(has_mark)].to_vec());
    let lists = Some(Vec::from_iter(lists)).filter(|lists| are_numbers(lists))?;
    let values = lists.into_iter().map(Value::List).collect();
    Some(vec![Part { name: "the list".to_owned(), values }])
}
