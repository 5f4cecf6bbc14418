//! The host's log, on standard error. A thread of its own writes it, so that students are still
//! served when nobody reads the log or its terminal is paused.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, SyncSender, channel, sync_channel};
use std::time::Duration;

use jiff::Timestamp;

use super::console;

/// Further lines are left out, and counted.
const MAX_WAITING_LINES: usize = 10_000;
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);

enum Message {
    Line(String),
    /// Is answered once the lines before it are written.
    Flush(Sender<()>),
}

static LEFT_OUT: AtomicUsize = AtomicUsize::new(0);
static WRITER: LazyLock<SyncSender<Message>> = LazyLock::new(|| {
    let (sender, messages) = sync_channel(MAX_WAITING_LINES);
    std::thread::spawn(move || messages.into_iter().for_each(write));
    sender
});

pub fn log(line: &str) {
    let line = format!("{:.0} {}", Timestamp::now(), line.replace('\n', "\n    "));
    if WRITER.try_send(Message::Line(line)).is_err() {
        LEFT_OUT.fetch_add(1, Ordering::Relaxed);
    }
}

pub fn flush() {
    let (sender, answer) = channel();
    let _ = WRITER.try_send(Message::Flush(sender));
    let _ = answer.recv_timeout(FLUSH_PATIENCE);
}

fn write(message: Message) {
    let left_out = LEFT_OUT.swap(0, Ordering::Relaxed);
    if left_out > 0 {
        console::warn(&format!("the log was read too slowly, so it lacks {left_out} lines"));
    }
    match message {
        Message::Line(line) => console::tell(&line),
        Message::Flush(done) => _ = done.send(()),
    }
}
