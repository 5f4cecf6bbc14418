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
/// A terminal takes lines of 4,095 bytes, and a character has up to four.
const LONGEST_LINE: usize = 1000;
/// Of a program that floods, the judge hears only the start.
const LINES_OF_A_FLOOD: usize = 100;

pub struct Game {
    pub number: usize,
    pub transcript: Transcript,
    /// At most one for each check.
    pub verdicts: Vec<Verdict>,
    /// The judge still had something to type when the program had ended.
    pub cut_short: bool,
}

impl AsRef<Transcript> for Game {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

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
) -> Result<Game> {
    let (tell, events) = channel();
    let (moves, replies) = channel();
    std::thread::scope(|scope| {
        let clerk = Clerk {
            checks,
            events,
            moves,
            last_event: String::new(),
            record: Ok(Record::default()),
        };
        let judging = scope.spawn(move || clerk.attend(judge, number));
        let played = relay(program, tell, replies);
        let Record { verdicts, cut_short } = judging.join().expect("the clerk does not panic")?;
        Ok(Game { number, transcript: played?, verdicts, cut_short })
    })
}

/// Runs the student's program. A judge that has gone hears nothing more, and so stops it.
fn relay(
    program: &dyn Program,
    tell: Sender<String>,
    replies: Receiver<String>,
) -> Result<Transcript> {
    let report = |transcript: &Transcript, most: usize, event: Option<String>| {
        let output = transcript.last().text();
        let said = output.lines().take(most).map(|line| format!("say {line:.LONGEST_LINE$}"));
        let _ = said.chain(event).try_for_each(|line| tell.send(line));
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
        End::Limit(_) => report(&transcript, LINES_OF_A_FLOOD, Some("crashed".to_owned())),
    }
    Ok(transcript)
}

/// Sits at the judge's keyboard: types the events, and carries out what the judge prints.
struct Clerk<'a> {
    checks: &'a [String],
    events: Receiver<String>,
    moves: Sender<String>,
    /// Empty once the judge has answered it.
    last_event: String,
    record: Result<Record>,
}

#[derive(Default)]
struct Record {
    verdicts: Vec<Verdict>,
    cut_short: bool,
}

impl Player for Clerk<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let output = so_far.last().text();
        self.obey(&output);
        if self.record.is_ok() && self.last_event == WAITING {
            self.record = Err(anyhow!(
                "after `{WAITING}` it must print `type TEXT` or exit, but it read on. It printed: {output:.400}"
            ));
        }
        match self.record.is_ok().then(|| self.events.recv()) {
            Some(Ok(event)) => {
                self.last_event.clone_from(&event);
                Reply::Line(event)
            }
            _ => Reply::Stop,
        }
    }
}

impl Clerk<'_> {
    fn attend(mut self, judge: &dyn Program, number: usize) -> Result<Record> {
        let setup = Setup { args: vec![number.to_string()], ..Setup::default() };
        let transcript = judge.run(&setup, &mut self)?;
        ensure_no_fault("it", &transcript)?;
        if let End::Exited(status) = transcript.end {
            let output = transcript.last().text();
            ensure!(status == 0, "it ended with the status {status}. It printed: {output:.400}");
            self.obey(&output);
        }
        self.record
    }

    fn obey(&mut self, output: &str) {
        for line in output.lines() {
            if let Err(error) = self.obey_line(line) {
                self.record = Err(anyhow!("it printed `{line:.200}`, but {error}"));
            }
        }
    }

    /// A line that starts with any other word is the judge's own debugging.
    fn obey_line(&mut self, line: &str) -> Result<()> {
        let Ok(record) = &mut self.record else { return Ok(()) };
        match first_word(line) {
            ("type", text) if self.last_event == WAITING => {
                self.last_event.clear();
                let _ = self.moves.send(text.to_owned());
            }
            ("type", _) if ["ended", "crashed"].contains(&first_word(&self.last_event).0) => {
                record.cut_short = true;
            }
            ("type", _) => bail!("it may type only once after each `{WAITING}`"),
            (word @ ("pass" | "fail" | "review"), rest) => {
                record.add(verdict(word, rest, self.checks)?)
            }
            _ => {}
        }
        Ok(())
    }
}

impl Record {
    /// Of several verdicts on one check, the first of the worst stands.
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
