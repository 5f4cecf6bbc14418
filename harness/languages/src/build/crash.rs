//! Recognizes a crash in a program's output, and finds the student's line that caused it.

use anyhow::Result;
use viva_model::dialogue::{Crash, End, Limit, Place, Transcript};
use viva_model::result::Verdict;
use viva_sandbox::Launcher;

use super::{Built, advice};
use crate::Language;
use crate::memory::PATHS_PREFIX;

/// Longer stack traces are shortened. Endless recursion prints a thousand lines.
const MAX_TRACE_LINES: usize = 30;

impl Built {
    /// Corrects how a finished dialogue ended. A stack trace with a nonzero exit status becomes a
    /// crash, and an out-of-memory error becomes the memory limit.
    pub fn recognize_crash(&self, transcript: &mut Transcript) {
        let Some(language) = self.language else { return };
        if self.recognize_report(language, transcript) {
            return;
        }
        let signal = match &transcript.end {
            End::Exited(status) if *status != 0 => None,
            End::Crashed(crash) if crash.trace.is_empty() => Some(crash.summary.clone()),
            _ => return,
        };
        let Some(turn) = transcript.turns.last_mut() else { return };
        let report = self.take_crash_report(&mut turn.output);
        let text = turn.text();
        let found = language.crash.regex().captures(&text);
        let reported =
            found.as_ref().map(|found| self.copy.restore_paths(&language.crash.summary(found)));
        let Some(summary) = reported.or(signal) else { return };
        let start = found.and_then(|found| found.get(0)).map_or(text.len(), |all| all.start());
        let (output, trace) = text.split_at(start);
        if !trace.is_empty() {
            turn.output = output.to_owned();
        }
        transcript.end = if language.out_of_memory.regex().is_match(&summary) {
            End::Limit(Limit::Memory)
        } else {
            let place = self.innermost(language, trace);
            let trace = shortened(&self.copy.restore_paths(trace)) + &report.unwrap_or_default();
            End::Crashed(Crash { summary, place, trace, memory_error: None })
        };
    }

    /// Returns whether a tool that checks memory has stopped the program.
    fn recognize_report(&self, language: &Language, transcript: &mut Transcript) -> bool {
        let has_failed = matches!(transcript.end, End::Exited(1..) | End::Crashed(_));
        let Some(turn) = transcript.turns.last_mut().filter(|_| has_failed) else { return false };
        let Some((start, crash)) = language.module().read_report(&turn.output, &self.copy) else {
            return false;
        };
        turn.output.truncate(turn.output[..start].find(PATHS_PREFIX).unwrap_or(start));
        transcript.end = End::Crashed(crash);
        true
    }

    fn innermost(&self, language: &Language, trace: &str) -> Option<Place> {
        let frames = language.frame.regex().captures_iter(trace);
        let mut places = frames.filter_map(|frame| self.copy.place(&frame["file"], &frame["line"]));
        if language.innermost_last { places.last() } else { places.next() }
    }

    /// Removes the report of viva's crash handler from the end of a text, and returns it.
    fn take_crash_report(&self, text: &mut String) -> Option<String> {
        let start = text.rfind(self.language?.module().crash_report_prefix()?)?;
        Some(text.split_off(start))
    }

    /// Finds the line of a crash that has no stack trace. Call it after [`Built::recognize_crash`]. It
    /// may run a tool, but only once for crashes at the same addresses.
    pub fn locate_crash(&self, transcript: &mut Transcript, launcher: &Launcher) -> Result<()> {
        let (Some(language), End::Crashed(crash)) = (self.language, &mut transcript.end) else {
            return Ok(());
        };
        let Some(report) = self.take_crash_report(&mut crash.trace) else { return Ok(()) };
        let mut places = self.crash_places.lock().expect("no thread panicked");
        if !places.contains_key(&report) {
            places.insert(report.clone(), language.module().locate_crash(self, &report, launcher)?);
        }
        crash.place = places[&report].clone();
        Ok(())
    }

    /// The verdict `review` for `builds`, if the dialogue crashed because this machine does not
    /// have something, such as a module or a screen. The student must then lose no points.
    pub fn review_after_crash(&self, transcript: &Transcript) -> Option<Verdict> {
        let End::Crashed(crash) = &transcript.end else { return None };
        let verdict = advice::review(self.language?, &crash.summary)?;
        Some(verdict.at(crash.place.clone()))
    }
}

fn shortened(trace: &str) -> String {
    let lines: Vec<_> = trace.trim().lines().collect();
    if lines.len() <= MAX_TRACE_LINES {
        return lines.join("\n");
    }
    let (start, end) = (&lines[..MAX_TRACE_LINES / 2], &lines[lines.len() - MAX_TRACE_LINES / 2..]);
    format!("{}\n[...]\n{}", start.join("\n"), end.join("\n"))
}
