//! Tests that use the `viva` binary as its users do. They are one program, to link once.

mod authoring;
mod broker;
mod building;
mod calls;
mod class;
mod containment;
mod course;
mod fish;
mod guess;
mod layers;
mod manual;
mod probing;
mod repairs;
mod student;
mod support;
mod systems;
mod turns;
mod warm;
