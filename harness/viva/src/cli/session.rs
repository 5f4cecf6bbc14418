//! Calls a use case, and shows its progress and its warnings in the terminal.

use std::sync::OnceLock;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use viva_app::{ClassEvent, ClassObserver, Session};
use viva_model::progress::Observer;

use super::console;
use crate::catalog::CATALOG;

/// The warnings are printed even if the use case fails.
pub fn with_session<T>(use_case: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
    let progress = Progress::default();
    let session = Session::new(&CATALOG, &progress);
    let outcome = use_case(&session);
    if let Some(bar) = progress.bar.get() {
        bar.finish_and_clear();
    }
    session.take_warnings().iter().for_each(|warning| console::warn(warning));
    outcome
}

#[derive(Default)]
struct Progress {
    bar: OnceLock<ProgressBar>,
}

impl Observer for Progress {}

impl ClassObserver for Progress {
    fn notify_class(&self, event: ClassEvent) {
        match event {
            ClassEvent::Waiting { folder } => {
                console::tell(&format!(
                    "Waiting for another viva to finish with {}",
                    folder.display()
                ));
            }
            ClassEvent::Started { submissions } => self.start("Grading", submissions),
            ClassEvent::SearchStarted { submissions } => {
                self.start("Searching for repairs", submissions);
            }
            ClassEvent::Stored { .. } | ClassEvent::Searched { .. } => {
                self.bar.get().into_iter().for_each(|bar| bar.inc(1));
            }
        }
    }
}

impl Progress {
    fn start(&self, work: &'static str, submissions: usize) {
        let template = "{msg} {bar:30} {pos}/{len}, about {eta} left";
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = self.bar.get_or_init(|| ProgressBar::no_length().with_style(style));
        bar.reset();
        bar.set_length(submissions as u64);
        bar.set_message(work);
    }
}
