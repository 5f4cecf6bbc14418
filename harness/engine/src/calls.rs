//! Makes a batch of calls in as few processes as possible. After a crash or a limit, the rest go on
//! in a new process.
//!
//! A process is held to the limits of one dialogue. So a sequence is blamed for a limit only if it
//! was the first in its process, and otherwise it starts the next one.

use anyhow::Result;
use viva_languages::calls::PreparedCalls;
use viva_model::call::{CallEnd, CallResult};
use viva_model::dialogue::{End, Limit, Limits, Setup, Transcript};

/// After this many crashes, the rest of a batch is not tried.
const MAX_CRASHES: usize = 100;
/// The same, for sequences that used up a full limit.
const MAX_FULL_LIMITS: usize = 3;
const SHORT_SILENCE_SECONDS: f64 = 0.5;

pub struct Batch<'a> {
    pub calls: &'a PreparedCalls<'a>,
    pub count: usize,
    pub limits: &'a Limits,
    /// Starts the driver.
    pub run: &'a dyn Fn(&Setup, Limits) -> Result<Transcript>,
}

/// What the sequences so far have shown. It decides how much time a process gets.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// A process gets a part of the limit, and a sequence that needs more gets a second try.
    Unknown,
    /// A sequence used up the full limit, and none was slow. The later ones get little time.
    Loops,
    /// A sequence was slow but ended. All get the full limit.
    Slow,
}

/// The sequences that one process got through, and the one in which it ended early.
struct Progress {
    finished: Vec<Vec<CallResult>>,
    interrupted: Option<Vec<CallResult>>,
}

impl Batch<'_> {
    /// The results of the sequences in order. The last ones are missing if they were not tried.
    pub fn results(&self) -> Result<Vec<Vec<CallResult>>> {
        let (results, cut_short) = self.results_at(Pace::Unknown)?;
        // The last sequence that had little time shows whether that was fair to all of them.
        match cut_short {
            Some(last) if !is_timeout(&self.alone(last)?) => Ok(self.results_at(Pace::Slow)?.0),
            _ => Ok(results),
        }
    }

    /// Also gives the last sequence that ran out of a reduced limit.
    fn results_at(&self, mut pace: Pace) -> Result<(Vec<Vec<CallResult>>, Option<usize>)> {
        let (mut results, mut cut_short) = (Vec::new(), None);
        let (mut crashes, mut full_limits, mut lost_seconds) = (0, 0, 0.0);
        while results.len() < self.count
            && crashes < MAX_CRASHES
            && full_limits < MAX_FULL_LIMITS
            && lost_seconds < self.limits.cpu_seconds
        {
            let limits = self.limits_at(pace);
            let progress = self.process(results.len(), self.count, limits.clone())?;
            let is_first = progress.finished.is_empty();
            results.extend(progress.finished);
            let Some(mut sequence) = progress.interrupted else { continue };
            let limit = limit_of(&sequence);
            if limit.is_some() && !is_first {
                continue;
            }
            match pace {
                _ if limit.is_none() => crashes += 1,
                Pace::Unknown if is_timeout(&sequence) => {
                    sequence = self.alone(results.len())?;
                    pace = if is_timeout(&sequence) { Pace::Loops } else { Pace::Slow };
                }
                Pace::Loops if is_timeout(&sequence) => {
                    let is_asleep = limit == Some(Limit::Silence);
                    lost_seconds +=
                        if is_asleep { limits.silence_seconds } else { limits.cpu_seconds };
                    cut_short = Some(results.len());
                }
                _ => full_limits += 1,
            }
            results.push(sequence);
        }
        Ok((results, cut_short))
    }

    fn limits_at(&self, pace: Pace) -> Limits {
        let Limits { cpu_seconds, silence_seconds, .. } = *self.limits;
        let share = match pace {
            Pace::Unknown => 0.25,
            Pace::Loops => 0.025,
            Pace::Slow => return self.limits.clone(),
        };
        Limits {
            cpu_seconds: cpu_seconds.min(self.calls.start_seconds() + share * cpu_seconds),
            silence_seconds: silence_seconds.min(SHORT_SILENCE_SECONDS),
            ..self.limits.clone()
        }
    }

    /// Runs one sequence with the full limits.
    fn alone(&self, index: usize) -> Result<Vec<CallResult>> {
        let mut progress = self.process(index, index + 1, self.limits.clone())?;
        Ok(progress.finished.pop().or(progress.interrupted).unwrap_or_default())
    }

    fn process(&self, start: usize, end: usize, limits: Limits) -> Result<Progress> {
        let is_reduced = limits != *self.limits;
        // Some drivers make the calls in a second process.
        let limits = Limits { processes: limits.processes + 1, ..limits };
        let transcript = (self.run)(&self.calls.setup(start..end), limits)?;
        let report = self.calls.read(start..end, &transcript);
        let had_too_little = is_reduced && transcript.end.used_up_a_resource();
        if !report.has_started && !had_too_little {
            let why = "viva's code for calling it does not start together with this program";
            let refused = vec![CallEnd::Uncallable(why.to_owned()).into()];
            return Ok(Progress { finished: vec![refused; end - start], interrupted: None });
        }
        let (finished, mut last) = (report.finished, report.unfinished);
        // An exit after some sequences may be the driver's own. The next process will tell.
        let is_over = start + finished.len() == end
            || transcript.end == End::Exited(0) && !finished.is_empty();
        last.push(CallEnd::Ended(transcript.end).into());
        Ok(Progress { finished, interrupted: (!is_over).then_some(last) })
    }
}

fn limit_of(sequence: &[CallResult]) -> Option<Limit> {
    match sequence.last()?.end {
        CallEnd::Ended(End::Limit(limit)) => Some(limit),
        _ => None,
    }
}

fn is_timeout(sequence: &[CallResult]) -> bool {
    matches!(limit_of(sequence), Some(Limit::Cpu | Limit::Silence))
}
