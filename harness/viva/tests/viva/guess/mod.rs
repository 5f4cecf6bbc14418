//! Tests of the guessing game, with generated programs and with the rubric's and the student's
//! settings.

mod explanations;
mod generated;
mod program;
mod random;
mod search;
mod settings;
mod source;
