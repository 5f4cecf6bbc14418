//! The page that sets alike programs side by side.

use askama::Template;
use viva_course::Grade;

use super::label;
use super::student::Listing;
use crate::file_stem;
use crate::programs::Programs;
use crate::similarity::{self, Pair};

#[derive(Template)]
#[template(path = "pairs.html")]
pub struct PairsPage<'a> {
    title: &'a str,
    pub pairs: Vec<Compared<'a>>,
}

pub struct Compared<'a> {
    percent: f64,
    sides: [(&'a Grade, Vec<Listing<'a>>); 2],
}

impl<'a> PairsPage<'a> {
    pub fn of(title: &'a str, programs: &'a Programs) -> Self {
        let pairs = similarity::pairs(&programs.sources, &programs.starter);
        PairsPage { title, pairs: pairs.iter().map(|pair| Compared::of(pair, programs)).collect() }
    }
}

impl<'a> Compared<'a> {
    fn of(pair: &Pair, programs: &'a Programs) -> Self {
        let side = |program: usize| {
            let listings = programs.sources[program].iter().map(|source| {
                let shared = pair.shared_lines(source);
                Listing::of(&source.path, &source.text, |line| shared.contains(&line))
            });
            (programs.authors[program], listings.collect())
        };
        Compared { percent: (100.0 * pair.likeness).round(), sides: pair.programs.map(side) }
    }
}
