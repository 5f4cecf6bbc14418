//! The teacher's own programs, as a judge sees them: the reference, an interactive judge, tests.

use std::fmt;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::ending;
use crate::dialogue::{Limits, Program, Transcript};
use crate::language::Language;

/// The folder with the teacher's own solution.
pub const REFERENCE: &str = "reference";

pub trait Teacher: Sync {
    /// Builds the reference as a student's program would be built.
    fn reference(&self) -> Result<Box<dyn Program + Send>>;

    /// Builds a source file or a folder of the assignment.
    fn program(&self, path: &str, limits: Limits) -> Result<Box<dyn Program + Send>>;

    /// A shell command that can use these languages, contained as a student's program is.
    fn shell(
        &self,
        line: &str,
        languages: &[&Language],
        limits: Limits,
    ) -> Result<Box<dyn Program>>;
}

/// An error if one of the teacher's own programs crashed or reached a limit.
pub fn ran_soundly(name: &str, transcript: &Transcript) -> Result<()> {
    let Some(fault) = ending::fault("", "", transcript) else { return Ok(()) };
    let line = fault.place.map(|place| format!(" ({}:{})", place.file, place.line));
    bail!(fault.message.replacen("Your program", name, 1) + &line.unwrap_or_default())
}

/// Something that is made when the first student needs it, and kept for the rest of the class.
pub struct Kept<T>(Arc<Mutex<Option<Arc<T>>>>);

impl<T> Kept<T> {
    pub fn get_or(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut kept = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        match &*kept {
            Some(made) => Ok(made.clone()),
            None => Ok(kept.insert(Arc::new(make()?)).clone()),
        }
    }
}

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Kept(Arc::default())
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Kept(self.0.clone())
    }
}

impl<T> fmt::Debug for Kept<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Kept")
    }
}

/// For the test of a judge that asks the teacher nothing.
#[cfg(test)]
pub struct Absent;

#[cfg(test)]
impl Teacher for Absent {
    fn reference(&self) -> Result<Box<dyn Program + Send>> {
        bail!("there is no teacher")
    }

    fn program(&self, _: &str, _: Limits) -> Result<Box<dyn Program + Send>> {
        self.reference()
    }

    fn shell(&self, _: &str, _: &[&Language], _: Limits) -> Result<Box<dyn Program>> {
        Ok(self.reference()?)
    }
}
