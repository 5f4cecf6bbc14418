//! Keeps what hidden dialogues use apart from what shown dialogues use.

use viva_model::dialogue::Setup;

/// One value for shown dialogues and one for hidden ones. Everything that outlasts a dialogue and
/// that a program can change is kept in this way, so that it cannot carry a hidden input into a
/// dialogue that the student sees.
#[derive(Default)]
pub struct ByVisibility<T> {
    pub shown: T,
    pub hidden: T,
}

impl<T> ByVisibility<T> {
    pub fn of(&self, setup: &Setup) -> &T {
        if setup.hidden { &self.hidden } else { &self.shown }
    }
}
