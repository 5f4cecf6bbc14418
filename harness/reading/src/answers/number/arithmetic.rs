//! Explains a further number in a reply by how it was computed.

use super::Said;
use super::mentions::Form;
use super::rivals::{Contest, MAX_RIVALS};

impl Contest<'_> {
    /// Whether it is the sum, the count or some other plain summary of the input.
    pub fn is_made_of_inputs(&self, said: &Said) -> bool {
        let typed: Vec<_> = self.numbers.typed.iter().map(|it| it.value).collect();
        // The first number may be a count, and the last one may end the input.
        let lists = [typed.get(..), typed.get(1..), typed.get(..typed.len().saturating_sub(1))];
        lists.into_iter().flatten().filter(|list| list.len() > 1).any(|list| {
            let (sum, count) = (list.iter().sum::<f64>(), list.len() as f64);
            let extremes =
                [f64::min, f64::max].map(|pick| list.iter().copied().fold(list[0], pick));
            let allowed = said.number.rounding().unwrap_or(0.0) + 1e-9;
            let mut summaries = [sum, count, sum / count].into_iter().chain(extremes);
            summaries.any(|it| (it - said.number.value).abs() <= allowed)
        })
    }

    /// Whether it is in a breakdown: with its neighbours or an input, it adds up to the answer.
    pub fn is_part_of_answer(&self, said: &Said) -> bool {
        let answer = self.right().number.value;
        let is_part = |it: &&Said| it.form == Form::Plain && !self.wanted().is(it);
        let parts: Vec<_> = self.numbers.said.iter().filter(is_part).take(MAX_RIVALS).collect();
        let adds_up = |parts: &[&Said]| {
            parts.iter().any(|it| std::ptr::eq(*it, said))
                && is_close(parts.iter().map(|it| it.number.value).sum(), answer)
        };
        let typed = self.numbers.typed.iter().rev().take(MAX_RIVALS).map(|it| it.value);
        let mut rest = parts
            .iter()
            .filter(|it| !std::ptr::eq(**it, said))
            .map(|it| it.number.value)
            .chain(typed);
        (2..=parts.len().min(8)).any(|length| parts.windows(length).any(adds_up))
            || rest.any(|other| {
                is_close(said.number.value + other, answer)
                    || is_close(other - said.number.value, answer)
            })
    }
}

/// Equal, apart from a cent that was lost in rounding.
pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 0.011
}
