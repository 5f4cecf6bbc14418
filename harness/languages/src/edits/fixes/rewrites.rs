//! Applies the rewrites of a language's `fixes.toml`.

use tree_sitter::Node;

use super::code::{Code, Label};

impl Code<'_> {
    pub fn rewrites(&mut self, node: Node) {
        let is_among = |node: Node, kinds: &str| kinds.split(' ').any(|kind| kind == node.kind());
        for (index, rewrite) in self.table.rewrites.iter().enumerate() {
            let is_placed = |kinds: &String| node.parent().is_some_and(|it| is_among(it, kinds));
            if !node.is_named()
                || !is_among(node, &rewrite.nodes)
                || !rewrite.within.as_ref().is_none_or(is_placed)
            {
                continue;
            }
            let label = Label(rewrite.odds, rewrite.slip, &rewrite.mistake);
            for found in rewrite.pattern.regex().captures_iter(self.text(node)) {
                // The group `it` narrows what is replaced.
                let part = found.name("it").unwrap_or(found.get_match());
                let bytes = node.start_byte() + part.start()..node.start_byte() + part.end();
                for (nth, template) in rewrite.to.iter().enumerate() {
                    let mut text = String::new();
                    found.expand(template, &mut text);
                    self.replace_in_family(label, bytes.clone(), &text, format!("{index} {nth}"));
                }
            }
        }
    }
}
