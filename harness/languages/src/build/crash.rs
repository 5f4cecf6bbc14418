//! Reads how a dialogue ended as the program's language means it.

use anyhow::Result;
use viva_model::dialogue::{Crash, End, Limit, Limits, Place, Transcript};
use viva_model::result::Verdict;
use viva_sandbox::{Command, Launcher};

use super::Built;
use super::advice::ADVICE;
use crate::Language;
use crate::toolchain::Tool;

/// What `support/crash.c` prints before the addresses of the calls under way.
const ADDRESSES: &str = "\n[viva: crashed at";
/// In lines. Endless recursion prints a thousand.
const TRACE_KEPT: usize = 30;

impl Built {
    /// Reads the end of a finished dialogue as the language means it: a stack trace with a
    /// bad exit status is a crash, and an out-of-memory error is the memory limit.
    pub fn interpret(&self, transcript: &mut Transcript) {
        let Some(language) = self.language else { return };
        let signal = match &transcript.end {
            End::Exited(status) if *status != 0 => None,
            End::Crashed(crash) if crash.trace.is_empty() => Some(crash.summary.clone()),
            _ => return,
        };
        let Some(turn) = transcript.turns.last_mut() else { return };
        let addresses = turn.output.rfind(ADDRESSES).map(|at| turn.output.split_off(at));
        let text = turn.text();
        let found = language.crash.regex().captures(&text);
        let said =
            found.as_ref().map(|found| self.copy.as_handed_in(&language.crash.summary(found)));
        let Some(summary) = said.or(signal) else { return };
        let start = found.and_then(|found| found.get(0)).map_or(text.len(), |all| all.start());
        let (output, trace) = text.split_at(start);
        if !trace.is_empty() {
            turn.output = output.to_owned();
        }
        transcript.end = if language.out_of_memory.regex().is_match(&summary) {
            End::Limit(Limit::Memory)
        } else {
            let place = self.innermost(language, trace);
            let trace = shortened(&self.copy.as_handed_in(trace)) + &addresses.unwrap_or_default();
            End::Crashed(Crash { summary, place, trace })
        };
    }

    fn innermost(&self, language: &Language, trace: &str) -> Option<Place> {
        let frames = language.frame.regex().captures_iter(trace);
        let mut places = frames.filter_map(|frame| self.copy.place(&frame["file"], &frame["line"]));
        if language.innermost_last { places.last() } else { places.next() }
    }

    /// Finds the line at which a C or C++ program crashed, after [`Built::interpret`]. This may
    /// run a tool, but only once for each place.
    pub fn locate(&self, transcript: &mut Transcript, launcher: &Launcher) -> Result<()> {
        let End::Crashed(crash) = &mut transcript.end else { return Ok(()) };
        let Some(at) = crash.trace.rfind(ADDRESSES) else { return Ok(()) };
        let addresses = crash.trace.split_off(at);
        let Ok(addr2line) = Tool::named("addr2line").find() else { return Ok(()) };
        let mut known = self.places.lock().expect("no one panicked");
        if !known.contains_key(&addresses) {
            let start = [addr2line.path.to_string_lossy().into_owned(), "-e".to_owned()];
            let words = addresses.split([' ', ']']).filter(|word| word.starts_with("0x")).take(64);
            let argv = start.into_iter().chain([self.command.argv[0].clone()]);
            let argv = argv.chain(words.map(str::to_owned)).collect();
            let command =
                Command { argv, readable: addr2line.readable.clone(), ..Command::default() };
            let ran = launcher.tool(&command, launcher.folder(), &Limits::for_tools())?;
            let place = ran.last().text().lines().find_map(|line| {
                let (file, line) = line.split(" (").next()?.rsplit_once(':')?;
                self.copy.place(file, line)
            });
            known.insert(addresses.clone(), place);
        }
        crash.place = known[&addresses].clone();
        Ok(())
    }

    /// The `review` that `builds` deserves if a dialogue crashed for want of something on this
    /// machine, such as a module or a screen. No check may then cost a point.
    pub fn doubt(&self, transcript: &Transcript) -> Option<Verdict> {
        let End::Crashed(crash) = &transcript.end else { return None };
        let verdict = ADVICE.doubt(self.language?, &crash.summary)?;
        Some(verdict.at(crash.place.clone()))
    }
}

fn shortened(trace: &str) -> String {
    let lines: Vec<_> = trace.trim().lines().collect();
    if lines.len() <= TRACE_KEPT {
        return lines.join("\n");
    }
    let (start, end) = (&lines[..TRACE_KEPT / 2], &lines[lines.len() - TRACE_KEPT / 2..]);
    format!("{}\n[...]\n{}", start.join("\n"), end.join("\n"))
}
