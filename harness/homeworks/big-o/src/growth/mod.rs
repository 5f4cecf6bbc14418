//! Parses an expression in `n` and works out how fast it grows. The expression must already have
//! been normalised by [`super::notation::plain`].

use std::cmp::Ordering;

/// The maximum length of an expression. This also limits how deeply the parser recurses.
pub const MAX_EXPRESSION_BYTES: usize = 120;

/// A rate of growth, as the exponents of 2ⁿ, n, log n and log log n. Rates are compared by the
/// first exponent that differs.
#[derive(Clone, Copy, Debug)]
pub struct Growth([f64; 4]);

impl Growth {
    pub const CONSTANT: Growth = Growth([0.0; 4]);

    /// Returns `None` if the text is invalid or ambiguous, as `n^1/2` and `log n^2` are.
    pub fn parse(text: &str) -> Option<Growth> {
        if text.len() > MAX_EXPRESSION_BYTES {
            return None;
        }
        let tokens = tokens(text)?;
        let mut parser = Parser { rest: &tokens };
        let term = parser.sum()?;
        let is_valid = term.factor > 0.0 && term.growth.0.iter().all(|power| power.is_finite());
        (parser.rest.is_empty() && is_valid).then_some(term.growth)
    }
}

impl PartialOrd for Growth {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let differing = self.0.iter().zip(&other.0).find(|(a, b)| (*a - *b).abs() > 1e-9);
        differing.map_or(Some(Ordering::Equal), |(a, b)| a.partial_cmp(b))
    }
}

impl PartialEq for Growth {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// The leading term of an expression.
#[derive(Clone, Copy)]
struct Term {
    factor: f64,
    growth: Growth,
}

impl Term {
    const N: Term = Term { factor: 1.0, growth: Growth([0.0, 1.0, 0.0, 0.0]) };

    fn number(factor: f64) -> Term {
        Term { factor, growth: Growth::CONSTANT }
    }

    fn constant(self) -> Option<f64> {
        (self.growth == Growth::CONSTANT).then_some(self.factor)
    }

    fn plus(self, other: Term) -> Option<Term> {
        let factor = self.factor + other.factor;
        match self.growth.partial_cmp(&other.growth)? {
            Ordering::Less => Some(other),
            Ordering::Greater => Some(self),
            // If the leading terms cancel, the growth of the remainder is unknown.
            Ordering::Equal => (factor != 0.0).then_some(Term { factor, ..self }),
        }
    }

    fn times(self, other: Term) -> Term {
        let powers = std::array::from_fn(|at| self.growth.0[at] + other.growth.0[at]);
        Term { factor: self.factor * other.factor, growth: Growth(powers) }
    }

    fn raised(self, by: f64) -> Term {
        Term { factor: self.factor.powf(by), growth: Growth(self.growth.0.map(|power| power * by)) }
    }

    fn power(self, exponent: Term) -> Option<Term> {
        if let Some(by) = exponent.constant() {
            return Some(self.raised(by));
        }
        let base = self.constant().filter(|_| exponent.growth == Term::N.growth)?;
        Some(Term { factor: 1.0, growth: Growth([base.log2() * exponent.factor, 0.0, 0.0, 0.0]) })
    }

    fn log(self) -> Option<Term> {
        let Some(at) = self.growth.0.iter().position(|power| *power != 0.0) else {
            return Some(Term::number(self.factor.log2()));
        };
        let mut powers = [0.0; 4];
        *powers.get_mut(at + 1)? = 1.0;
        Some(Term { factor: self.growth.0[at], growth: Growth(powers) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Number(f64),
    N,
    Log,
    /// A square or cube root, as its exponent.
    Root(f64),
    Pow,
    Symbol(char),
}

/// The words that an expression may contain. A word without a token is ignored.
const WORDS: [(&str, Option<Token>); 19] = [
    ("math.", None),
    ("floor", None),
    ("ceil", None),
    ("the", None),
    ("of", None),
    ("isqrt", Some(Token::Root(0.5))),
    ("sqrt", Some(Token::Root(0.5))),
    ("root", Some(Token::Root(0.5))),
    ("√", Some(Token::Root(0.5))),
    ("cbrt", Some(Token::Root(1.0 / 3.0))),
    ("∛", Some(Token::Root(1.0 / 3.0))),
    ("log", Some(Token::Log)),
    ("lg", Some(Token::Log)),
    ("ln", Some(Token::Log)),
    ("ld", Some(Token::Log)),
    ("pow", Some(Token::Pow)),
    ("base", Some(Token::Symbol('_'))),
    ("times", Some(Token::Symbol('*'))),
    ("n", Some(Token::N)),
];

fn tokens(text: &str) -> Option<Vec<Token>> {
    let text = text.to_lowercase().replace("squared", "^2").replace("cubed", "^3");
    let text = text.replace("square root", "√").replace("square-root", "√");
    let text = text.replace("squareroot", "√").replace("cube root", "∛").replace("0,", "0.");
    let mut rest = text.trim();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let digits = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
        let word = WORDS.iter().find(|(word, _)| rest.starts_with(word));
        let (length, token) = match (first, word) {
            _ if digits > 0 => (digits, Some(Token::Number(rest[..digits].parse().ok()?))),
            (_, Some((word, token))) => (word.len(), *token),
            ('(' | '{' | '[' | '⌊' | '⌈', _) => (first.len_utf8(), Some(Token::Symbol('('))),
            (')' | '}' | ']' | '⌋' | '⌉', _) => (first.len_utf8(), Some(Token::Symbol(')'))),
            ('+' | '-' | '*' | '/' | '^' | '_' | ',' | '!', _) => (1, Some(Token::Symbol(first))),
            _ => return None,
        };
        tokens.extend(token);
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}

struct Parser<'a> {
    rest: &'a [Token],
}

impl Parser<'_> {
    fn next(&mut self) -> Option<Token> {
        self.rest.split_off_first().copied()
    }

    fn at(&self, symbol: char) -> bool {
        self.rest.first() == Some(&Token::Symbol(symbol))
    }

    fn take(&mut self, symbol: char) -> bool {
        self.at(symbol) && self.next().is_some()
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = self.product()?;
        loop {
            sum = match () {
                _ if self.take('+') => sum.plus(self.product()?)?,
                _ if self.take('-') => sum.plus(self.product()?.times(Term::number(-1.0)))?,
                _ => return Some(sum),
            };
        }
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        let mut divided = false;
        loop {
            let ahead = self.rest;
            let factor = match ahead {
                _ if self.take('*') => self.power()?,
                _ if self.take('/') => {
                    divided = true;
                    self.power()?.raised(-1.0)
                }
                // `n2` and `n(1/2)` may be powers whose superscript was lost, and `n/2n` is
                // ambiguous.
                [Token::Number(_), ..] => return None,
                [Token::Symbol('('), ..] => {
                    self.power().filter(|term| term.constant().is_none())?
                }
                [] | [Token::Symbol(_), ..] => return Some(product),
                _ if divided && product.constant().is_none() => return None,
                _ => self.power()?,
            };
            product = product.times(factor);
        }
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        if self.take('!') {
            // This makes n! grow faster than any exponential that a student would write.
            let factorial = Term { factor: 1.0, growth: Growth([1e6, 0.0, 0.0, 0.0]) };
            return (base.growth == Term::N.growth).then_some(factorial);
        }
        if !self.take('^') {
            return Some(base);
        }
        if matches!(self.rest, [Token::Number(_), Token::Symbol('/'), Token::Number(_), ..]) {
            return None;
        }
        base.power(self.power()?)
    }

    fn atom(&mut self) -> Option<Term> {
        match self.next()? {
            Token::Number(number) => Some(Term::number(number)),
            Token::N => Some(Term::N),
            Token::Symbol('(') => self.sum().filter(|_| self.take(')')),
            Token::Root(exponent) => Some(self.argument()?.raised(exponent)),
            Token::Log => self.log(),
            Token::Pow => {
                let base = self.take('(').then(|| self.sum())?.filter(|_| self.take(','))?;
                base.power(self.sum().filter(|_| self.take(')'))?)
            }
            Token::Symbol(_) => None,
        }
    }

    /// Parses what follows `log`: an optional base, an optional power, and the argument.
    fn log(&mut self) -> Option<Term> {
        if self.take('_') || matches!(self.rest, [Token::Number(_), ..]) {
            self.atom()?.constant()?;
        }
        let power = if self.take('^') { self.atom()?.constant()? } else { 1.0 };
        let bracketed = self.at('(');
        let log = self.argument()?.log()?.raised(power);
        if self.take('_') {
            self.atom()?.constant()?;
        }
        (bracketed || !self.at('^')).then_some(log)
    }

    /// Parses the argument of a root or a logarithm. In `√2n`, the argument is `2n`.
    fn argument(&mut self) -> Option<Term> {
        let first = self.atom()?;
        match self.rest {
            [Token::N, ..] if first.constant().is_some() => Some(first.times(self.atom()?)),
            _ => Some(first),
        }
    }
}

#[cfg(test)]
mod tests;
