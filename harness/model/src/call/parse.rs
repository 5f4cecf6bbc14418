//! Reads values and calls, as people write them in Python or in JSON.

use std::fmt;
use std::str::FromStr;

use super::{Argument, Call, Value};

/// Values may be nested this deeply.
pub const MAX_DEPTH: usize = 64;

/// Why a text is not a value or a call.
#[derive(Clone, Debug, PartialEq)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, ParseError>;

impl FromStr for Value {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Value> {
        let mut parser = Parser { rest: text };
        let value = parser.value(0)?;
        parser.end().map(|()| value)
    }
}

impl FromStr for Call {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Call> {
        let mut parser = Parser { rest: text };
        let variable = parser.name_before("=");
        // As in Java's `s = new Stack()`.
        parser.take("new ");
        let object = parser.name_before(".");
        let name = parser.name().ok_or_else(|| parser.expected("the name of a function"))?;
        parser.require("(")?;
        let arguments = parser.items(")", Parser::argument)?;
        parser.take(";");
        parser.end().map(|()| Call { variable, object, name: name.to_owned(), arguments })
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, token: &str) -> Parsed<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn end(&self) -> Parsed<()> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    fn expected(&self, what: &str) -> ParseError {
        ParseError(match self.rest.trim().chars().take(20).collect::<String>().as_str() {
            "" => format!("expected {what} at the end"),
            found => format!("expected {what} at `{found}`"),
        })
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let (taken, rest) = rest.split_at(rest.find(|it| !test(it)).unwrap_or(rest.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> Option<&'a str> {
        let is_name =
            self.rest.trim_start().starts_with(|it: char| it.is_alphabetic() || it == '_');
        is_name.then(|| self.take_while(|it| it.is_alphanumeric() || it == '_'))
    }

    /// Takes a name and `token`, or nothing.
    fn name_before(&mut self, token: &str) -> Option<String> {
        let mut ahead = *self;
        let name = ahead.name().filter(|_| ahead.take(token))?;
        *self = ahead;
        Some(name.to_owned())
    }

    /// Items with commas between them, up to and including `close`.
    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && !self.rest.starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        if let Some(name) = self.name_before("=") {
            return Err(ParseError(format!("leave out `{name}=`, since parameter names are free")));
        }
        let mut ahead = *self;
        self.value(0).map(Argument::Value).or_else(|error| {
            let name = ahead.name().ok_or(error)?;
            *self = ahead;
            Ok(Argument::Variable(name.to_owned()))
        })
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        if depth > MAX_DEPTH {
            return Err(ParseError(format!("values are nested more than {MAX_DEPTH} deep")));
        }
        let inner = |parser: &mut Self| parser.value(depth + 1);
        if self.take("[") {
            self.items("]", inner).map(Value::List)
        } else if self.take("(") {
            if self.take(")") {
                return Ok(Value::Tuple(Vec::new()));
            }
            let first = inner(self)?;
            if !self.take(",") {
                return self.require(")").map(|()| first);
            }
            Ok(Value::Tuple([vec![first], self.items(")", inner)?].concat()))
        } else if self.take("{") {
            self.map_or_set(inner)
        } else if self.take("set()") {
            Ok(Value::Set(Vec::new()))
        } else if self.take("\"") {
            self.text('"')
        } else if self.take("'") {
            self.text('\'')
        } else {
            self.word()
        }
    }

    fn map_or_set(&mut self, inner: impl Fn(&mut Self) -> Parsed<Value>) -> Parsed<Value> {
        let entries = self.items("}", |parser| {
            Ok((inner(parser)?, parser.take(":").then(|| inner(parser)).transpose()?))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            return Ok(Value::Set(entries.into_iter().map(|(item, _)| item).collect()));
        }
        let pair = |(key, value): (Value, Option<Value>)| match value {
            Some(value) => Ok((key, value)),
            None => Err(ParseError(format!("the key {key} has no value"))),
        };
        entries.into_iter().map(pair).collect::<Parsed<_>>().map(Value::Map)
    }

    /// A number, a boolean or nothing.
    fn word(&mut self) -> Parsed<Value> {
        let start = *self;
        let word = self.take_while(|it| it.is_alphanumeric() || "_.+-".contains(it));
        match word {
            "None" | "null" | "nil" | "undefined" => Ok(Value::Nothing),
            "True" | "true" => Ok(Value::Bool(true)),
            "False" | "false" => Ok(Value::Bool(false)),
            _ => {
                let digits = word.replace('_', "");
                let number = Value::whole(&digits).or(digits.parse().ok().map(Value::Float));
                let number = number.filter(|_| !word.starts_with('_'));
                number.ok_or_else(|| start.expected("a value, such as 5, [1, 2] or 'text',"))
            }
        }
    }

    fn text(&mut self, quote: char) -> Parsed<Value> {
        // JSON writes some letters as two escapes, which are the halves of a UTF-16 pair.
        let mut units = Vec::new();
        loop {
            let unclosed = || ParseError(format!("a text has no closing {quote}"));
            let letter = match self.letter().ok_or_else(unclosed)? {
                letter if letter == quote => break,
                '\\' => match self.letter().ok_or_else(unclosed)? {
                    kind @ ('x' | 'u') => {
                        units.push(self.code(if kind == 'x' { 2 } else { 4 })?);
                        continue;
                    }
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'b' => '\x08',
                    'f' => '\x0c',
                    '0' => '\0',
                    letter @ ('\\' | '/' | '"' | '\'') => letter,
                    other => return Err(ParseError(format!("`\\{other}` is not an escape"))),
                },
                letter => letter,
            };
            units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
        }
        let text = String::from_utf16(&units);
        text.map(Value::Text).map_err(|_| ParseError("a `\\u` escape is not a letter".to_owned()))
    }

    fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn code(&mut self, digits: usize) -> Parsed<u16> {
        let code = self.rest.get(..digits).and_then(|it| u16::from_str_radix(it, 16).ok());
        let code = code.ok_or_else(|| self.expected(&format!("{digits} hexadecimal digits")))?;
        self.rest = &self.rest[digits..];
        Ok(code)
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    fn any_value(random: &mut ChaCha8Rng, depth: u32) -> Value {
        let (kind, bits) = (random.next_u32() % if depth == 0 { 6 } else { 10 }, random.next_u64());
        let letters = ['a', '"', '\'', '\\', '\n', '\0', '\u{9b}', 'é', '😀', ' '];
        let mut items = || (0..bits % 3).map(|_| any_value(random, depth - 1)).collect::<Vec<_>>();
        match kind {
            0 => Value::Nothing,
            1 => Value::Bool(bits % 2 == 0),
            2 => Value::Int(bits as i64),
            3 => Value::BigInt(format!("-1{bits:020}")),
            4 => Value::Float(Some(f64::from_bits(bits)).filter(|it| !it.is_nan()).unwrap_or(2.0)),
            5 => Value::Text(
                bits.to_le_bytes().iter().map(|it| letters[*it as usize % 10]).collect(),
            ),
            6 => Value::List(items()),
            7 => Value::Tuple(items()),
            8 => Value::Set(items()),
            _ => Value::Map(items().into_iter().zip(items()).collect()),
        }
    }

    #[test]
    fn every_value_is_read_back_and_no_part_of_one_panics() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..500 {
            let value = any_value(&mut random, 3);
            let text = value.to_string();
            assert_eq!(text.parse(), Ok(value));
            text.char_indices().for_each(|(end, _)| drop(text[..end].parse::<Value>()));
        }
    }

    #[test]
    fn python_and_json_spellings_are_the_same_call() {
        for (written, usual) in [
            ("f(null,True , 'it\\'s', (1), (1,),)", r#"f(None, true, "it's", 1, (1,))"#),
            (
                r#"f({1: [2.50, -1e3, 1_000]}, "\ud83d\ude00");"#,
                r#"f({1: [2.5, -1000.0, 1000]}, "😀")"#,
            ),
            (" s=new Stack( )", "s = Stack()"),
            ("s.add_all(settings, {})", "s.add_all(settings, {})"),
        ] {
            assert_eq!(written.parse::<Call>().unwrap().to_string(), usual);
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (written, why) in [
            ("f(1 2)", "expected `,` or `)` at `2)`"),
            ("f", "expected `(` at the end"),
            ("f('a)", "a text has no closing '"),
            ("f(n=1)", "leave out `n=`, since parameter names are free"),
            ("f(1) + 2", "expected nothing more at `+ 2`"),
            (&format!("f({})", "[".repeat(9999)), "values are nested more than 64 deep"),
        ] {
            assert_eq!(written.parse::<Call>().unwrap_err().to_string(), why);
        }
    }
}
