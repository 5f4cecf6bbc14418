//! The values that one input can have, and how `assignment.toml` writes them.

use viva_model::call::Value;

const SHORTER: [f64; 2] = [1e3, 1e6];

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Number(Range),
    Choice(Vec<Value>),
    /// Text that matches this regular expression.
    Text(String),
    List(Box<List>),
    Tuple(Vec<Domain>),
}

/// Numbers, with both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub from: f64,
    pub to: f64,
    pub decimals: usize,
    /// The value that ends a list, and so is no item of it.
    pub except: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub item: Domain,
    pub length: Length,
    pub sorted: bool,
    pub distinct: bool,
    /// What is typed between two items.
    pub separator: String,
    /// What a function gets: one or more of `list`, `tuple`, `set` and `map`.
    pub passed_as: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Between(Range),
    /// The value of the variable with this index.
    Of(usize),
}

/// A TOML string on one line.
pub fn quoted(text: &str) -> String {
    // The literals of calls use only escapes that TOML has too.
    Value::Text(text.to_owned()).to_string()
}

/// The number of items or characters.
pub fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Text(text) => Some(text.chars().count()),
        _ => value.items().map(<[Value]>::len),
    }
}

/// A list, a tuple or a set like `model`, with other items.
pub fn with_items(model: &Value, items: Vec<Value>) -> Value {
    match model {
        Value::Tuple(_) => Value::Tuple(items),
        Value::Set(_) => Value::Set(items),
        _ => Value::List(items),
    }
}

impl Range {
    pub fn whole(from: f64, to: f64) -> Range {
        Range { from, to, decimals: 0, except: None }
    }

    /// The distance between two neighbours.
    pub fn step(&self) -> f64 {
        10_f64.powi(-(self.decimals as i32))
    }

    /// The nearest number that has this range's decimal places.
    pub fn value(&self, number: f64) -> Value {
        match self.decimals {
            0 => Value::Int(number.round() as i64),
            _ => Value::Float(self.written(number).parse().expect("it is a number")),
        }
    }

    pub fn written(&self, number: f64) -> String {
        // Adding zero turns -0 into 0.
        format!("{:.*}", self.decimals, number + 0.0)
    }

    fn toml(&self) -> String {
        let decimals = match self.decimals {
            0 => String::new(),
            decimals => format!(", decimals = {decimals}"),
        };
        let interval = |from, to| {
            format!("{{ from = {}, to = {}{decimals} }}", self.written(from), self.written(to))
        };
        match self.except.filter(|it| (self.from..=self.to).contains(it)) {
            // Nearly all the numbers of a wide range have many digits, so shorter ones are added.
            None if self.from < SHORTER[0] && self.to > 10.0 * SHORTER[1] => {
                let [short, medium] = SHORTER.map(|top| interval(self.from.max(-top), top));
                format!("[{short}, {medium}, {}]", interval(self.from, self.to))
            }
            None => interval(self.from, self.to),
            Some(it) if it == self.from => interval(it + self.step(), self.to),
            Some(it) if it == self.to => interval(self.from, it - self.step()),
            Some(it) => {
                let (below, above) = (it - self.step(), it + self.step());
                format!("[{}, {}]", interval(self.from, below), interval(above, self.to))
            }
        }
    }
}

impl Domain {
    /// A choice among these values, without their repeats.
    pub fn choice<'a>(values: impl IntoIterator<Item = &'a Value>) -> Domain {
        let mut options = Vec::new();
        for value in values {
            if !options.contains(value) {
                options.push(value.clone());
            }
        }
        Domain::Choice(options)
    }

    pub fn varies(&self) -> bool {
        match self {
            Domain::Number(range) => range.from < range.to,
            Domain::Choice(options) => options.len() > 1,
            Domain::Text(_) | Domain::List(_) => true,
            Domain::Tuple(parts) => parts.iter().any(Domain::varies),
        }
    }

    /// The value of a choice that has only one. A case spells it out where it is used.
    pub fn only_value(&self) -> Option<&Value> {
        match self {
            Domain::Choice(options) if options.len() == 1 => options.first(),
            _ => None,
        }
    }

    pub fn is_counted_by(&self, index: usize) -> bool {
        matches!(self, Domain::List(list)
            if list.length == Length::Of(index) || list.item.is_counted_by(index))
    }

    /// Cuts or repeats the items of a list, so that it has the length that its count says.
    pub fn fit(&self, value: &Value, row: &[Value]) -> Value {
        let (Domain::List(list), Some(items)) = (self, value.items()) else { return value.clone() };
        let length = match list.length {
            Length::Of(count) => row[count].number().unwrap_or_default() as usize,
            Length::Between(_) => items.len(),
        };
        let items = items.iter().cycle().take(length).map(|it| list.item.fit(it, row));
        with_items(value, items.collect())
    }

    /// The text that is typed for a value.
    pub fn typed(&self, value: &Value) -> String {
        match (self, value) {
            (_, Value::Text(text)) => text.clone(),
            (Domain::List(list), Value::List(items)) => {
                let items: Vec<_> = items.iter().map(|it| list.item.typed(it)).collect();
                items.join(&list.separator)
            }
            (Domain::Tuple(parts), Value::Tuple(items)) => {
                let items: Vec<_> = parts.iter().zip(items).map(|(a, b)| a.typed(b)).collect();
                items.join(" ")
            }
            _ => value.to_string(),
        }
    }

    /// `names` are those of all the variables.
    pub fn toml(&self, names: &[&str]) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Domain::Number(range) => range.toml(),
            Domain::Choice(options) => format!("[{}]", joined(options.iter().map(fixed).collect())),
            Domain::Text(pattern) => format!("{{ pattern = {} }}", quoted(pattern)),
            Domain::Tuple(parts) => {
                format!(
                    "{{ tuple = [{}] }}",
                    joined(parts.iter().map(|it| it.toml(names)).collect())
                )
            }
            Domain::List(list) => {
                let length = match list.length {
                    Length::Between(range) if range.from == range.to => range.written(range.to),
                    Length::Between(range) => range.toml(),
                    Length::Of(count) => quoted(names[count]),
                };
                let mut keys = vec![format!("list = {}, length = {length}", list.item.toml(names))];
                keys.extend(list.sorted.then(|| "sorted = true".to_owned()));
                keys.extend(list.distinct.then(|| "distinct = true".to_owned()));
                if list.separator != " " {
                    keys.push(format!("separator = {}", quoted(&list.separator)));
                }
                let keys = joined(keys);
                let table = |kind: &&str| match *kind {
                    "list" => format!("{{ {keys} }}"),
                    kind => format!("{{ {keys}, as = \"{kind}\" }}"),
                };
                match &list.passed_as[..] {
                    [only] => table(only),
                    kinds => format!(
                        "[\n  {},\n]",
                        Vec::from_iter(kinds.iter().map(table)).join(",\n  ")
                    ),
                }
            }
        }
    }

    /// The domain in words, for a handout.
    pub fn describe(&self, names: &[&str]) -> String {
        match self {
            Domain::Number(range) => {
                let kind = if range.decimals == 0 { "a whole number" } else { "a number" };
                format!("{kind} from {} to {}", range.written(range.from), range.written(range.to))
            }
            Domain::Choice(options) if options.contains(&Value::Text("\n".into())) => {
                "a line break or nothing".to_owned()
            }
            Domain::Choice(options) => {
                let options: Vec<_> =
                    options.iter().map(|it| format!("`{}`", self.typed(it))).collect();
                format!("one of {}", options.join(", "))
            }
            Domain::Text(pattern) if pattern.contains(' ') => "a line of text".to_owned(),
            Domain::Text(_) => "a text without spaces".to_owned(),
            Domain::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| it.describe(names)).collect();
                parts.join(", followed by ")
            }
            Domain::List(list) => {
                let length = match list.length {
                    Length::Between(range) if range.from == range.to => range.written(range.to),
                    Length::Between(range) => format!("{} to {}", range.from, range.to),
                    Length::Of(count) => format!("`{}`", names[count]),
                };
                let different = if list.distinct { " different" } else { "" };
                let order = if list.sorted { " in ascending order" } else { "" };
                let lines = if list.separator == "\n" { ", one on each line" } else { "" };
                let item = list.item.describe(names);
                format!("{length}{different} items{order}{lines}, of which each is {item}")
            }
        }
    }
}

/// One option of a choice.
fn fixed(value: &Value) -> String {
    match value {
        Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Text(_) => value.to_string(),
        _ => format!("{{ value = {} }}", quoted(&value.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_value_that_ends_a_list_is_left_out_of_its_range() {
        let toml = |from, except| Range { except: Some(except), ..Range::whole(from, 9.0) }.toml();
        assert_eq!(toml(1.0, 0.0), "{ from = 1, to = 9 }");
        assert_eq!(toml(0.0, 0.0), "{ from = 1, to = 9 }");
        assert_eq!(toml(0.0, 9.0), "{ from = 0, to = 8 }");
        assert_eq!(toml(-9.0, 0.0), "[{ from = -9, to = -1 }, { from = 1, to = 9 }]");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_is_quoted_so_that_toml_reads_it_back(text in "[\\x00-\\x7f\\x{85}é😀]{0,12}") {
            let table: toml::Table = format!("a = {}", quoted(&text)).parse().unwrap();
            prop_assert_eq!(table["a"].as_str(), Some(text.as_str()));
        }
    }
}
