//! Tests that use the `viva` binary as its users do. They are one program, to link once.

mod authoring;
mod building;
mod class;
mod containment;
mod course;
mod fish;
mod guess;
mod probing;
mod student;
mod support;
mod systems;
mod turns;
mod warm;
