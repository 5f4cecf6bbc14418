//! Puts a noun after its count.

/// Formats a count with its noun, as in "1 student" or "2 students".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
