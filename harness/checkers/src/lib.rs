//! The checkers that any teacher can use. Each module has a `KIND`, which the binary registers.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod cases;
pub mod credits;
pub mod generate;
pub mod judge;
pub mod manual;
pub mod memory;
pub mod source;
pub mod style;
pub mod suite;
