//! Expressions over the values of an input, such as `a + b > c` or `len(xs) - 1`.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;
use viva_model::call::Value;

use super::Input;

/// This also limits how deeply an expression is nested.
const MAX_TOKENS: usize = 200;
/// The operators with two operands, from those that bind weakest to those that bind strongest.
const LEVELS: [&[&str]; 5] =
    [&["or", "||"], &["and", "&&"], &COMPARISONS, &["+", "-"], &["*", "/", "//", "%"]];
const COMPARISONS: [&str; 8] = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];
const FUNCTIONS: [&str; 5] = ["len", "sum", "min", "max", "abs"];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"not +in\b|[0-9]+\.[0-9]+|\w+|'[^']*'|"[^"]*"|[=!<>]=|//|&&|\|\||\S"#)
        .expect("a valid pattern")
});

#[derive(Clone, Debug)]
pub enum Expression {
    Fixed(Value),
    Name(String),
    /// An operator or a function, with its operands.
    Apply(&'static str, Vec<Expression>),
}

impl Expression {
    /// `Err` says what is wrong with the text.
    pub fn parse(text: &str) -> Result<Expression, String> {
        let mut tokens: Vec<_> = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
        if tokens.len() > MAX_TOKENS {
            return Err(format!("it has more than {MAX_TOKENS} parts"));
        }
        tokens.reverse();
        let mut parser = Parser { tokens };
        let expression = parser.level(0)?;
        parser.tokens.last().map_or(Ok(expression), |token| Err(unexpected(token)))
    }

    /// The names of the values that it uses.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Expression::Fixed(_) => Vec::new(),
            Expression::Name(name) => vec![name],
            Expression::Apply(_, operands) => operands.iter().flat_map(Expression::names).collect(),
        }
    }

    pub fn holds(&self, input: &Input) -> bool {
        self.value(input) == Some(Value::Bool(true))
    }

    /// `None` if it has no value, as after a division by zero or an index past the end.
    pub fn value(&self, input: &Input) -> Option<Value> {
        let (operator, operands) = match self {
            Expression::Fixed(value) => return Some(value.clone()),
            Expression::Name(name) => return input.get(name).cloned(),
            Expression::Apply(operator, operands) => (*operator, operands),
        };
        match operator {
            "or" | "||" => Some(Value::Bool(operands.iter().any(|it| it.holds(input)))),
            "and" | "&&" => Some(Value::Bool(operands.iter().all(|it| it.holds(input)))),
            _ => {
                let values: Option<Vec<_>> = operands.iter().map(|it| it.value(input)).collect();
                apply(operator, &values?)
            }
        }
    }
}

/// Numbers by size, text by its characters, and lists by their first items that differ.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b, a.items().zip(b.items())) {
        (Value::Int(a), Value::Int(b), _) => Some(a.cmp(b)),
        (Value::Text(a), Value::Text(b), _) => Some(a.cmp(b)),
        (Value::Bool(a), Value::Bool(b), _) => Some(a.cmp(b)),
        (_, _, Some((a, b))) => {
            let mut orders = a.iter().zip(b).map(|(a, b)| compare(a, b));
            orders.find(|it| *it != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
        }
        _ => a.number()?.partial_cmp(&b.number()?),
    }
}

fn apply(operator: &str, values: &[Value]) -> Option<Value> {
    let equal = |a, b| compare(a, b) == Some(Ordering::Equal);
    Some(match (operator, values) {
        ("not", [Value::Bool(it)]) => Value::Bool(!it),
        ("==" | "!=", [a, b]) => Value::Bool(equal(a, b) == (operator == "==")),
        ("<", [a, b]) => Value::Bool(compare(a, b)?.is_lt()),
        ("<=", [a, b]) => Value::Bool(compare(a, b)?.is_le()),
        (">", [a, b]) => Value::Bool(compare(a, b)?.is_gt()),
        (">=", [a, b]) => Value::Bool(compare(a, b)?.is_ge()),
        ("not in", _) => apply("not", &[apply("in", values)?])?,
        ("in", [Value::Text(part), Value::Text(text)]) => Value::Bool(text.contains(part)),
        ("in", [item, list]) => Value::Bool(list.items()?.iter().any(|it| equal(it, item))),
        ("index", [Value::Text(text), at]) => {
            Value::Text(item(&Vec::from_iter(text.chars()), at)?.into())
        }
        ("index", [list, at]) => item(list.items()?, at)?,
        ("len", [Value::Text(text)]) => Value::Int(text.chars().count() as i64),
        ("len", [list]) => Value::Int(list.items()?.len() as i64),
        ("sum", [list]) => {
            list.items()?.iter().try_fold(Value::Int(0), |sum, it| arithmetic("+", &sum, it))?
        }
        ("abs", [it]) if it.number()? < 0.0 => arithmetic("-", &Value::Int(0), it)?,
        ("abs", [it]) => it.clone(),
        ("min" | "max", _) => {
            let items = if let [list] = values { list.items()? } else { values };
            let order = |a: &&Value, b: &&Value| compare(a, b).unwrap_or(Ordering::Equal);
            let items = items.iter();
            if operator == "min" { items.min_by(order) } else { items.max_by(order) }?.clone()
        }
        (_, [a, b]) => arithmetic(operator, a, b)?,
        _ => return None,
    })
}

/// A negative index counts from the end.
fn item<T: Clone>(items: &[T], at: &Value) -> Option<T> {
    let &Value::Int(at) = at else { return None };
    items.get(usize::try_from(if at < 0 { at + items.len() as i64 } else { at }).ok()?).cloned()
}

fn arithmetic(operator: &str, a: &Value, b: &Value) -> Option<Value> {
    if let (&Value::Int(a), &Value::Int(b)) = (a, b)
        && (operator != "/" || a.checked_rem(b) == Some(0))
    {
        return match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "/" | "//" => a.checked_div_euclid(b),
            "%" => a.checked_rem_euclid(b),
            _ => None,
        }
        .map(Value::Int);
    }
    let (a, b) = (a.number()?, b.number()?);
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "//" => a.div_euclid(b),
        "%" => a.rem_euclid(b),
        _ => return None,
    };
    // Rounding to 14 digits makes 0.1 + 0.2 equal to 0.3.
    format!("{result:.13e}").parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Float)
}

/// The tokens that are left, with the next one at the end.
struct Parser<'a> {
    tokens: Vec<&'a str>,
}

impl Parser<'_> {
    fn take(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        let next = self.tokens.last()?.split_whitespace();
        let found = wanted.iter().find(|it| it.split(' ').eq(next.clone()))?;
        self.tokens.pop();
        Some(found)
    }

    fn close(&mut self, bracket: &'static str) -> Result<(), String> {
        self.take(&[bracket]).map(drop).ok_or(format!("a `{bracket}` is missing"))
    }

    fn level(&mut self, level: usize) -> Result<Expression, String> {
        let Some(&operators) = LEVELS.get(level) else { return self.operand() };
        let compares = operators == COMPARISONS;
        if compares && self.take(&["not", "!"]).is_some() {
            return Ok(Expression::Apply("not", vec![self.level(level)?]));
        }
        let mut left = self.level(level + 1)?;
        let mut middle = None;
        while let Some(operator) = self.take(operators) {
            let right = self.level(level + 1)?;
            left = match middle.replace(right.clone()) {
                // `a < b < c` means `a < b and b < c`.
                Some(middle) if compares => Expression::Apply(
                    "and",
                    vec![left, Expression::Apply(operator, vec![middle, right])],
                ),
                _ => Expression::Apply(operator, vec![left, right]),
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression, String> {
        let token = self.tokens.pop().ok_or("it ends where a value should follow")?;
        let mut operand = match token {
            "-" => Expression::Apply("-", vec![Expression::Fixed(Value::Int(0)), self.operand()?]),
            "(" => self.level(0).and_then(|inner| self.close(")").map(|()| inner))?,
            _ if self.take(&["("]).is_some() => self.function(token)?,
            _ => match token.parse() {
                Ok(value) => Expression::Fixed(value),
                Err(_) if is_name(token) => Expression::Name(token.to_owned()),
                Err(_) => return Err(unexpected(token)),
            },
        };
        while self.take(&["["]).is_some() {
            operand = Expression::Apply("index", vec![operand, self.level(0)?]);
            self.close("]")?;
        }
        Ok(operand)
    }

    fn function(&mut self, name: &str) -> Result<Expression, String> {
        let known = FUNCTIONS.into_iter().find(|it| *it == name);
        let known = known.ok_or(format!("`{name}` is not one of {}", FUNCTIONS.join(", ")))?;
        let mut operands = vec![self.level(0)?];
        while self.take(&[","]).is_some() {
            operands.push(self.level(0)?);
        }
        self.close(")").map(|()| Expression::Apply(known, operands))
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn unexpected(token: &str) -> String {
    match token {
        "=" => "`=` must be written `==`".to_owned(),
        _ => format!("`{token}` does not belong there"),
    }
}
