//! One game between the teacher's judge and the student's program.
//!
//! The judge runs in a terminal too, where viva types the events. So it never needs to flush,
//! and when it waits for an event that cannot come, viva knows at once.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow, bail, ensure};
use viva_assignment::checker::teacher::ensure_no_fault;
use viva_model::dialogue::{End, Player, Program, Reply, Setup, Transcript};
use viva_model::result::{Status, Verdict};
use viva_reading::pause::PauseSkipper;

const WAITING: &str = "waiting";
/// A terminal accepts lines of up to 4,095 bytes, and one character can need four bytes.
const MAX_LINE_CHARS: usize = 1000;
/// If a program reaches a limit, the judge gets only this many lines of its last output.
const MAX_LINES_AFTER_LIMIT: usize = 100;

pub struct JudgedGame {
    pub number: usize,
    pub transcript: Transcript,
    /// At most one for each check.
    pub verdicts: Vec<Verdict>,
    /// The judge still had something to type when the program had ended.
    pub ended_early: bool,
}

impl AsRef<Transcript> for JudgedGame {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

/// Sorts a failure before a review, and a review before a pass.
pub fn mildness(status: Status) -> u8 {
    match status {
        Status::Failed => 0,
        Status::Review => 1,
        _ => 2,
    }
}

/// `Err` means that the judge failed, which is never the student's fault.
pub fn play(
    judge: &dyn Program,
    program: &dyn Program,
    number: usize,
    checks: &[String],
) -> Result<JudgedGame> {
    let (to_judge, events) = channel();
    let (moves, replies) = channel();
    std::thread::scope(|scope| {
        let process = JudgeProcess {
            checks,
            events,
            moves,
            last_event: String::new(),
            decisions: Ok(Decisions::default()),
        };
        let judging = scope.spawn(move || process.run(judge, number));
        let played = run_student(program, to_judge, replies);
        let Decisions { verdicts, ended_early } =
            judging.join().expect("the judge's thread does not panic")?;
        Ok(JudgedGame { number, transcript: played?, verdicts, ended_early })
    })
}

/// Runs the student's program. Once the judge has ended, the program is stopped at its next prompt.
fn run_student(
    program: &dyn Program,
    to_judge: Sender<String>,
    replies: Receiver<String>,
) -> Result<Transcript> {
    let report = |transcript: &Transcript, max_lines: usize, event: Option<String>| {
        let output = transcript.last().text();
        let said =
            output.lines().take(max_lines).map(|line| format!("say {line:.MAX_LINE_CHARS$}"));
        let _ = said.chain(event).try_for_each(|line| to_judge.send(line));
    };
    let mut pauses = PauseSkipper::default();
    let transcript = program.run(&Setup::default(), &mut |so_far: &Transcript| {
        let paused = pauses.should_skip(&so_far.last().text(), true);
        report(so_far, usize::MAX, (!paused).then(|| WAITING.to_owned()));
        if paused {
            return Reply::Line(String::new());
        }
        replies.recv().map_or(Reply::Stop, Reply::Line)
    })?;
    match transcript.end {
        End::Stopped => {}
        End::Exited(status) => report(&transcript, usize::MAX, Some(format!("ended {status}"))),
        End::Crashed(_) => report(&transcript, usize::MAX, Some("crashed".to_owned())),
        End::Limit(_) => report(&transcript, MAX_LINES_AFTER_LIMIT, Some("crashed".to_owned())),
    }
    Ok(transcript)
}

/// The player of the judge's own dialogue. It types the events, and carries out what the judge prints.
struct JudgeProcess<'a> {
    checks: &'a [String],
    events: Receiver<String>,
    moves: Sender<String>,
    /// Empty once the judge has answered it.
    last_event: String,
    decisions: Result<Decisions>,
}

#[derive(Default)]
struct Decisions {
    verdicts: Vec<Verdict>,
    ended_early: bool,
}

impl Player for JudgeProcess<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let output = so_far.last().text();
        self.carry_out(&output);
        if self.decisions.is_ok() && self.last_event == WAITING {
            self.decisions = Err(anyhow!(
                "after `{WAITING}` it must print `type TEXT` or exit, but it read on. It printed: {output:.400}"
            ));
        }
        match self.decisions.is_ok().then(|| self.events.recv()) {
            Some(Ok(event)) => {
                self.last_event.clone_from(&event);
                Reply::Line(event)
            }
            _ => Reply::Stop,
        }
    }
}

impl JudgeProcess<'_> {
    fn run(mut self, judge: &dyn Program, number: usize) -> Result<Decisions> {
        let setup = Setup { args: vec![number.to_string()], ..Setup::default() };
        let transcript = judge.run(&setup, &mut self)?;
        ensure_no_fault("it", &transcript)?;
        if let End::Exited(status) = transcript.end {
            let output = transcript.last().text();
            ensure!(status == 0, "it ended with the status {status}. It printed: {output:.400}");
            self.carry_out(&output);
        }
        self.decisions
    }

    fn carry_out(&mut self, output: &str) {
        for line in output.lines() {
            if let Err(error) = self.carry_out_line(line) {
                self.decisions = Err(anyhow!("it printed `{line:.200}`, but {error}"));
            }
        }
    }

    /// A line that starts with any other word is the judge's own debugging.
    fn carry_out_line(&mut self, line: &str) -> Result<()> {
        let Ok(decisions) = &mut self.decisions else { return Ok(()) };
        match first_word(line) {
            ("type", text) if self.last_event == WAITING => {
                self.last_event.clear();
                let _ = self.moves.send(text.to_owned());
            }
            ("type", _) if ["ended", "crashed"].contains(&first_word(&self.last_event).0) => {
                decisions.ended_early = true;
            }
            ("type", _) => bail!("it may type only once after each `{WAITING}`"),
            (word @ ("pass" | "fail" | "review"), rest) => {
                decisions.add(verdict(word, rest, self.checks)?)
            }
            _ => {}
        }
        Ok(())
    }
}

impl Decisions {
    /// Of several verdicts on one check, the worst one counts. If several are equally bad, the first.
    fn add(&mut self, verdict: Verdict) {
        match self.verdicts.iter_mut().find(|earlier| earlier.id == verdict.id) {
            Some(earlier) if mildness(verdict.status) < mildness(earlier.status) => {
                *earlier = verdict
            }
            Some(_) => {}
            None => self.verdicts.push(verdict),
        }
    }
}

fn verdict(word: &str, rest: &str, checks: &[String]) -> Result<Verdict> {
    let (id, message) = first_word(rest);
    ensure!(checks.iter().any(|check| check == id), "its checks are `{}`", checks.join("`, `"));
    match (word, first_word(message)) {
        ("pass", ("", _)) => Ok(Verdict::passed(id, "The judge found nothing wrong.")),
        ("pass", _) => Ok(Verdict::passed(id, message)),
        ("review", ("", _)) => bail!("the form is `review CHECK MESSAGE`"),
        ("review", _) => Ok(Verdict::review(id, message)),
        (_, (_, "")) => bail!("the form is `fail CHECK CAUSE MESSAGE`"),
        (_, (cause, message)) => Ok(Verdict::failed(id, cause, message)),
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}
