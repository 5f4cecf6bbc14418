//! Tests that use the `viva` binary as its users do. They are one program, to link once.

mod authoring;
mod broker;
mod browser;
mod building;
mod calls;
mod class;
mod containment;
mod course;
mod fish;
mod guess;
mod host;
mod layers;
mod manual;
mod marking;
mod probing;
mod repairs;
mod served;
mod student;
mod support;
mod systems;
mod teacher;
mod term;
mod turns;
mod warm;
