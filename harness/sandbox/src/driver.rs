//! Drives one dialogue: passes the program's output to the player, types the player's replies, and
//! records the transcript.

use anyhow::Result;
use viva_model::dialogue::{End, Limit, Player, Reply, Transcript, Turn, text};

use super::meter::MIN_OUTPUT_LIMIT;
use super::quiet_fallback;
use super::watcher::{Event, Watcher};

const ENTER: &str = "\r";
pub const CTRL_D: &str = "\u{4}";

pub struct DialogueDriver<'a> {
    watcher: Watcher<'a>,
    transcript: Transcript,
    /// The line that was typed last. The next turn's output begins with its echo.
    echo: Option<String>,
    /// Whether the last line was typed in raw mode, and Enter has not been pressed yet.
    enter_pending: bool,
}

impl<'a> DialogueDriver<'a> {
    pub fn new(watcher: Watcher<'a>) -> Self {
        let transcript = Transcript { turns: vec![Turn::default()], ..Transcript::default() };
        DialogueDriver { watcher, transcript, echo: None, enter_pending: false }
    }

    pub fn run(mut self, player: &mut dyn Player) -> Result<Transcript> {
        let end = loop {
            let end = match self.watcher.next()? {
                Event::Waiting => self.prompt(player)?,
                Event::Message(line) => self.relay(&line, player)?,
                Event::Ended(end) => Some(end),
            };
            if let Some(end) = end {
                break end;
            }
        };
        if end == End::Limit(Limit::Output) {
            // The point where endless output is cut off depends on timing, so shorten it to a fixed
            // length to make the transcript repeatable.
            self.watcher.printed.truncate(MIN_OUTPUT_LIMIT / 2);
        }
        self.turn().output = self.output();
        self.watcher.meter.finish(if let End::Limit(limit) = end { Some(limit) } else { None });
        self.transcript.end = end;
        Ok(self.transcript)
    }

    fn prompt(&mut self, player: &mut dyn Player) -> Result<Option<End>> {
        let (output, raw) = (self.output(), self.watcher.terminal.is_raw());
        // A line editor such as Node's only echoes the keys and waits for Enter. A program that
        // reacts to a single key prints something more.
        if std::mem::take(&mut self.enter_pending) && raw && text::plain(&output).trim().is_empty()
        {
            return self.press(ENTER);
        }
        *self.turn() = Turn { output, typed: None, raw };
        let (line, keys) = match player.prompted(&self.transcript) {
            Reply::Stop => return self.stop(End::Stopped),
            _ if self.transcript.turns.len() > self.watcher.meter.limits.turns => {
                return self.stop(End::Limit(Limit::Turns));
            }
            Reply::EndOfInput => (CTRL_D.to_owned(), CTRL_D.to_owned()),
            Reply::Line(line) if raw && !line.is_empty() => {
                self.enter_pending = true;
                (line.clone(), line)
            }
            Reply::Line(line) => (line.clone(), line + ENTER),
        };
        let shown = std::mem::take(&mut self.watcher.printed);
        if let Some(end) = self.press(&keys)? {
            self.watcher.printed = shown;
            return Ok(Some(end));
        }
        self.turn().typed = Some(line.clone());
        self.transcript.turns.push(Turn::default());
        self.echo = Some(line);
        Ok(None)
    }

    /// Types the keys. If it turns out that the program was not waiting, and it reaches a limit
    /// without reading them, returns how it ended.
    fn press(&mut self, keys: &str) -> Result<Option<End>> {
        let idle_time = self.watcher.meter.idle_time();
        self.watcher.terminal.press(keys)?;
        if self.watcher.uses_fallback {
            quiet_fallback::confirm(&mut self.watcher, idle_time)
        } else {
            Ok(None)
        }
    }

    fn stop(&mut self, end: End) -> Result<Option<End>> {
        if !self.watcher.uses_fallback {
            return Ok(Some(end));
        }
        // Asking for more input can cost a point, so check that the program really is waiting.
        let shown = std::mem::take(&mut self.watcher.printed);
        let never_read = self.press(ENTER)?;
        self.watcher.printed = shown;
        Ok(never_read.or(Some(end)))
    }

    fn relay(&mut self, line: &str, player: &mut dyn Player) -> Result<Option<End>> {
        // If two programs talk to each other, the player may block here until the other program has
        // run, and that program needs a slot.
        self.watcher.meter.slot.release_while_asleep(0);
        let answer = player.message(line);
        self.watcher.meter.slot.reclaim();
        match (answer, &mut self.watcher.message_pipes) {
            (Some(lines), Some(message_pipes)) => {
                message_pipes.send(&lines);
                Ok(None)
            }
            _ => self.watcher.drain().map(|()| Some(End::Stopped)),
        }
    }

    /// This turn's output as the program wrote it.
    fn output(&self) -> String {
        let shown = String::from_utf8_lossy(&self.watcher.printed);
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
    fn only_the_echo_is_removed() {
        assert_eq!(without_echo("yes\r\nyes it is", "yes", false), "yes it is");
        assert_eq!(without_echo("h\r\r\n75?", "h", true), "75?");
        assert_eq!(without_echo("h", "h", true), "");
        assert_eq!(without_echo("higher: 75?", "h", true), "higher: 75?");
        assert_eq!(without_echo("25?", "2", true), "25?");
        assert_eq!(without_echo("\r\n\r\n50?", "", false), "\r\n50?");
    }
}
