//! What every checker needs in order to read a program's output.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod pause;
