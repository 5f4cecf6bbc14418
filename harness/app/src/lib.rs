//! The use cases that the command line and a web page can both call, and the output folder that
//! they work in. Nothing here prints or reads a command line.
//!
//! Each use case has a module: [`check`], [`grade`], [`rescore`], [`merge`], [`mark`], [`marking`],
//! [`export`], [`term`] and [`slurm`]. Those that use an output folder take a [`Session`], which collects warnings.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod batch;
pub mod check;
pub mod export;
mod folder;
pub mod grade;
mod identity;
pub mod mark;
pub mod marking;
pub mod merge;
mod publish;
pub mod reading;
pub mod repair;
pub mod rescore;
mod session;
pub mod slurm;
pub mod term;
mod weights;

pub use batch::{Action, Counts};
pub use folder::{Stamp, StoredFindings};
pub use publish::{Published, describe_changes};
pub use session::{ClassEvent, ClassObserver, FixableError, Session};
