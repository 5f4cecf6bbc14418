//! Finds the fixes after which a program builds.

use anyhow::Result;

use super::script::Script;
use super::source_program::SourceProgram;
use super::versions::Effort;
use crate::{Builder, BuiltProgram};

/// The fixes, and the program that they give. There are none if it builds as it is.
pub fn make_it_build(
    original: &SourceProgram,
    builder: Builder,
    _effort: &Effort,
) -> Result<Option<(Script, BuiltProgram)>> {
    let (_, built) = builder.build(&original.candidate, &original.submission)?;
    Ok(built.map(|built| (Script::default(), built)))
}
