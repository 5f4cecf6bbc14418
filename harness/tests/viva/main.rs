//! Tests that use the `viva` binary as its users do. They are one program, to link once.
#![allow(dead_code)]

mod class;
mod guess;
mod support;
