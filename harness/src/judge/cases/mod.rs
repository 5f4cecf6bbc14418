//! Scripted dialogues, written in TOML.
