//! Takes turns between a watched program and a player, and writes the transcript.

use anyhow::Result;
use viva_model::dialogue::{End, Limit, Player, Reply, Transcript, Turn, text};

use super::meter::SHORT_OUTPUT;
use super::quiet;
use super::watch::{Event, Watch};

const ENTER: &str = "\r";
const CTRL_D: &str = "\u{4}";

pub struct Conversation<'a> {
    watch: Watch<'a>,
    transcript: Transcript,
    /// What was last typed, whose echo leads the next turn's output.
    echo: Option<String>,
    /// It was typed in raw mode, and Enter has not been pressed.
    enter_is_due: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(watch: Watch<'a>) -> Self {
        let transcript = Transcript { turns: vec![Turn::default()], ..Transcript::default() };
        Conversation { watch, transcript, echo: None, enter_is_due: false }
    }

    pub fn hold(mut self, player: &mut dyn Player) -> Result<Transcript> {
        let end = loop {
            let end = match self.watch.next()? {
                Event::Waiting => self.prompt(player)?,
                Event::Message(line) => self.relay(&line, player)?,
                Event::Ended(end) => Some(end),
            };
            if let Some(end) = end {
                break end;
            }
        };
        if end == End::Limit(Limit::Output) {
            // Where a flood was cut off depends on timing, and a transcript must not.
            self.watch.printed.truncate(SHORT_OUTPUT / 2);
        }
        self.turn().output = self.output();
        self.watch.meter.finish(if let End::Limit(limit) = end { Some(limit) } else { None });
        self.transcript.end = end;
        Ok(self.transcript)
    }

    fn prompt(&mut self, player: &mut dyn Player) -> Result<Option<End>> {
        let (output, raw) = (self.output(), self.watch.terminal.is_raw());
        // A line editor such as Node's only echoes the keys, where a program that acts on a
        // single key has more to say.
        if std::mem::take(&mut self.enter_is_due) && raw && text::plain(&output).trim().is_empty() {
            return self.press(ENTER);
        }
        *self.turn() = Turn { output, typed: None, raw };
        let (line, keys) = match player.prompted(&self.transcript) {
            Reply::Stop => return self.stop(End::Stopped),
            _ if self.transcript.turns.len() > self.watch.meter.limits.turns => {
                return self.stop(End::Limit(Limit::Turns));
            }
            Reply::EndOfInput => (CTRL_D.to_owned(), CTRL_D.to_owned()),
            Reply::Line(line) if raw && !line.is_empty() => {
                self.enter_is_due = true;
                (line.clone(), line)
            }
            Reply::Line(line) => (line.clone(), line + ENTER),
        };
        let shown = std::mem::take(&mut self.watch.printed);
        if let Some(end) = self.press(&keys)? {
            self.watch.printed = shown;
            return Ok(Some(end));
        }
        self.turn().typed = Some(line.clone());
        self.transcript.turns.push(Turn::default());
        self.echo = Some(line);
        Ok(None)
    }

    /// Gives the program's end if, after all, it was not waiting and never would.
    fn press(&mut self, keys: &str) -> Result<Option<End>> {
        let still = self.watch.meter.still();
        self.watch.terminal.press(keys)?;
        if self.watch.guessing { quiet::confirm(&mut self.watch, still) } else { Ok(None) }
    }

    fn stop(&mut self, end: End) -> Result<Option<End>> {
        if !self.watch.guessing {
            return Ok(Some(end));
        }
        // "It asked for more" can cost a point, so the guess that it did is checked too.
        let shown = std::mem::take(&mut self.watch.printed);
        let never_read = self.press(ENTER)?;
        self.watch.printed = shown;
        Ok(never_read.or(Some(end)))
    }

    fn relay(&mut self, line: &str, player: &mut dyn Player) -> Result<Option<End>> {
        // In a game for two, the player may wait here for the other program, which needs a slot.
        self.watch.meter.slot.lend(0);
        let answer = player.message(line);
        self.watch.meter.slot.reclaim();
        match (answer, &mut self.watch.wire) {
            (Some(lines), Some(wire)) => {
                wire.send(&lines);
                Ok(None)
            }
            _ => self.watch.drain().map(|()| Some(End::Stopped)),
        }
    }

    /// This turn's output as the program wrote it.
    fn output(&self) -> String {
        let shown = String::from_utf8_lossy(&self.watch.printed);
        let raw = self.transcript.turns.iter().rev().nth(1).is_some_and(|turn| turn.raw);
        let own = self.echo.as_ref().map_or(&*shown, |typed| without_echo(&shown, typed, raw));
        own.replace("\r\n", "\n")
    }

    fn turn(&mut self) -> &mut Turn {
        self.transcript.turns.last_mut().expect("a transcript has a turn")
    }
}

fn without_echo<'a>(shown: &'a str, typed: &str, raw: bool) -> &'a str {
    let Some(rest) = shown.strip_prefix(typed) else { return shown };
    // In raw mode the echo is the program's own, with or without the line break.
    let alone = (raw && !rest.starts_with(char::is_alphanumeric)).then_some(rest);
    rest.trim_start_matches('\r').strip_prefix('\n').or(alone).unwrap_or(shown)
}

#[cfg(test)]
mod tests {
    use super::without_echo;

    #[test]
    fn only_the_echo_is_taken_out() {
        assert_eq!(without_echo("yes\r\nyes it is", "yes", false), "yes it is");
        assert_eq!(without_echo("h\r\r\n75?", "h", true), "75?");
        assert_eq!(without_echo("h", "h", true), "");
        assert_eq!(without_echo("higher: 75?", "h", true), "higher: 75?");
        assert_eq!(without_echo("25?", "2", true), "25?");
        assert_eq!(without_echo("\r\n\r\n50?", "", false), "\r\n50?");
    }
}
