//! Lists the numbers that a file spells out, and what it does with each.

use tree_sitter::Node;

use super::{NodeReader, descendants, text};
use crate::Source;

const COMPARING: [&str; 7] = ["<", "<=", ">", ">=", "==", "!=", "%"];

#[derive(Clone, Debug, PartialEq)]
pub enum NumberUse {
    /// Something is compared with it, or divided by it for the remainder.
    Compared,
    /// It is the value of a variable or a macro with this name.
    Named(String),
    ArraySize,
    Other,
}

/// The numbers that are written in decimal digits, without their signs.
pub fn number_literals(source: &Source) -> Vec<(f64, NumberUse)> {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let literal = |node: Node| {
        let digits = text(node, source).trim().trim_end_matches(['f', 'F', 'l', 'L']);
        let is_number = node.is_named()
            && node.child_count() == 0
            && digits.starts_with(|c: char| c.is_ascii_digit());
        let number = is_number.then(|| digits.parse().ok()).flatten()?;
        let parent = node.parent()?;
        let is_macro = nodes.table.macro_bodies.contains(&node.kind());
        let name = if is_macro {
            parent.child_by_field_name("name")
        } else {
            nodes.variable(parent).map(|it| it.0)
        };
        let neighbours = [node.prev_sibling(), node.next_sibling()];
        let usage = match name {
            Some(name) => NumberUse::Named(text(name, source).to_owned()),
            None if nodes.table.array_sizes.contains(&parent.kind()) => NumberUse::ArraySize,
            None if neighbours.iter().flatten().any(|it| COMPARING.contains(&it.kind())) => {
                NumberUse::Compared
            }
            None => NumberUse::Other,
        };
        Some((number, usage))
    };
    descendants(tree.root_node()).filter_map(literal).collect()
}

#[cfg(test)]
mod tests {
    use super::super::sample;
    use super::NumberUse::*;
    use super::*;

    #[test]
    fn each_number_comes_with_its_use() {
        let c = "#define MAX 80\nint f(int x) { int a[5]; /* 7 */ return x >= 2.5f ? x * 3 : 0; }";
        let expected = [
            (80.0, Named("MAX".into())),
            (5.0, ArraySize),
            (2.5, Compared),
            (3.0, Other),
            (0.0, Other),
        ];
        assert_eq!(number_literals(&sample("c", c)), expected);
        let python = "PASS = 60\nprint(0 < x % 12)";
        let expected = [(60.0, Named("PASS".into())), (0.0, Compared), (12.0, Compared)];
        assert_eq!(number_literals(&sample("python", python)), expected);
    }
}
