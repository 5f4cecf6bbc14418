//! The guessing game: generated programs, and the rubric's and the student's settings.

mod chance;
mod generated;
mod program;
mod search;
mod settings;
mod source;
