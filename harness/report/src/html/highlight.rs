//! Divides a file into lines, and each line into pieces with the CSS class of their syntax.

use tree_sitter::Node;
use viva_languages::{Language, Source, source_extension, syntax};

use crate::similarity::is_string;

/// A longer file is shown without colours.
const MAX_BYTES: usize = 200_000;

/// Each piece is a class, which may be empty, and its text.
pub fn lines<'a>(path: &str, text: &'a str) -> impl Iterator<Item = Vec<(&'static str, &'a str)>> {
    let classes = classes(path, text).unwrap_or_default();
    let mut next = 0;
    text.split_inclusive('\n').map(move |whole| {
        let (start, line) = (next, whole.trim_end_matches(['\r', '\n']));
        next += whole.len();
        let mut pieces: Vec<(&str, &str)> = Vec::new();
        let mut piece_start = 0;
        for (at, letter) in line.char_indices() {
            let class = classes.get(start + at).copied().unwrap_or("");
            if pieces.pop_if(|last| last.0 == class).is_none() {
                piece_start = at;
            }
            pieces.push((class, &line[piece_start..at + letter.len_utf8()]));
        }
        pieces
    })
}

/// The class of each byte.
fn classes(path: &str, text: &str) -> Option<Vec<&'static str>> {
    let language =
        Language::with_extension(&source_extension(path)).filter(|_| text.len() <= MAX_BYTES)?;
    let source =
        Source { path: path.to_owned(), language: language.id.clone(), text: text.to_owned() };
    let (tree, mut classes) = (syntax::parse(&source)?, vec![""; text.len()]);
    let mut coloured_until = 0;
    for node in syntax::descendants(tree.root_node()) {
        if let Some(class) =
            class(node, syntax::text(node, &source)).filter(|_| node.start_byte() >= coloured_until)
        {
            classes.get_mut(node.byte_range())?.fill(class);
            coloured_until = node.end_byte();
        }
    }
    Some(classes)
}

fn class(node: Node, text: &str) -> Option<&'static str> {
    let (kind, is_token) = (node.kind(), node.child_count() == 0);
    if kind.ends_with("comment") {
        Some("comment")
    } else if is_string(node) {
        Some("string")
    } else if is_token && text.starts_with(|c: char| c.is_ascii_digit()) {
        Some("number")
    } else if is_token
        && (!node.is_named() || kind.ends_with("_type"))
        && text.ends_with(char::is_alphabetic)
    {
        Some("keyword")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_have_their_classes_and_add_up_to_the_lines() {
        let text = "if é: # <b>\r\n  x = '''1\n2''' + 3";
        let found: Vec<_> = lines("a.py", text).collect();
        assert_eq!(found[0], [("keyword", "if"), ("", " é: "), ("comment", "# <b>")]);
        assert_eq!(found[2], [("string", "2'''"), ("", " + "), ("number", "3")]);
        assert_eq!(lines("a.txt", "if 1\n\n").collect::<Vec<_>>(), [vec![("", "if 1")], vec![]]);
    }
}
