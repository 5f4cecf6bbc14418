//! The search for repairs, as its users see it.

mod audiences;
mod compile_errors;
