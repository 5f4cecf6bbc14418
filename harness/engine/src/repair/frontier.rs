//! The partly repaired programs that the search may build on, and which of them comes next.

use std::collections::HashMap;

use anyhow::Result;
use viva_assignment::checker::probes::ProbeGrade;

use super::script::Script;

/// Of the versions that get the same grades, only this many are kept.
const MAX_ALIKE: usize = 2;
/// In hundredths of a percent of the sample: what a version loses for each fix that it has, for each
/// step by which a fix is less likely, for having the grades of another, and for each batch of its
/// own fixes that was tried in vain.
const FIX_COST: i64 = 200;
const ODDS_COST: i64 = 120;
const ALIKE_COST: i64 = 900;
const BATCH_COST: i64 = 600;

/// See `Material::texts`.
pub type Texts = Vec<(String, String)>;

#[derive(Clone)]
pub struct Attempt {
    pub script: Script,
    /// How many of its own fixes have been tried.
    pub tried: usize,
    pub texts: Texts,
    promise: i64,
}

#[derive(Default)]
pub struct Frontier {
    waiting: Vec<Attempt>,
    seen: HashMap<Vec<u32>, usize>,
}

impl Frontier {
    pub fn add(
        &mut self,
        script: Script,
        grades: &[ProbeGrade],
        texts: impl FnOnce() -> Result<Texts>,
    ) -> Result<()> {
        let percents: Vec<_> = grades.iter().map(|it| it.percent()).collect();
        let mean = i64::from(percents.iter().sum::<u32>()) * 100 / percents.len().max(1) as i64;
        let alike = self.seen.entry(percents).or_default();
        if *alike < MAX_ALIKE {
            let fixes: i64 =
                script.fixes.iter().map(|it| FIX_COST + ODDS_COST * it.odds as i64).sum();
            let promise = mean - fixes - ALIKE_COST * *alike as i64;
            self.waiting.push(Attempt { script, tried: 0, texts: texts()?, promise });
            *alike += 1;
        }
        Ok(())
    }

    /// Takes an attempt back, so that the rest of its fixes can be tried later.
    pub fn postpone(&mut self, attempt: &Attempt, tried: usize) {
        self.waiting.push(Attempt {
            tried,
            promise: attempt.promise - BATCH_COST,
            ..attempt.clone()
        });
    }

    /// The most promising one. Of equals, it is the one that was added first.
    pub fn take(&mut self) -> Option<Attempt> {
        let best = (0..self.waiting.len()).rev().max_by_key(|&it| self.waiting[it].promise)?;
        Some(self.waiting.remove(best))
    }
}
