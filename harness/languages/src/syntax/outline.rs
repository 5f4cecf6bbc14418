//! A whole program in outline: its functions, loops and literals, and which of them can run.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::loops::{self, Loop};
use super::{descendants, kinds, line, parse, text, words};
use crate::Source;

/// Functions that run without being named by the program.
const CALLED_FOR_US: [&str; 12] = [
    "main",
    "constructor",
    "run",
    "call",
    "toString",
    "fmt",
    "next",
    "hasNext",
    "iterator",
    "into_iter",
    "from",
    "default",
];

/// The code outside any function is the first function, and has no name.
const TOP_LEVEL: usize = 0;

/// Functions are told apart by name alone, so all of one name count as one.
pub struct Outline<'a> {
    pub(super) functions: Vec<Function<'a>>,
    pub(super) by_name: HashMap<&'a str, usize>,
    pub(super) loops: Vec<Loop<'a>>,
    literals: Vec<Literal<'a>>,
    /// The syntax may hide loops: it has errors, a `goto`, or a macro with a loop in it.
    pub obscure: bool,
}

#[derive(Default)]
pub(super) struct Function<'a> {
    pub start: Option<(&'a Source, usize)>,
    pub mentions: Vec<Mention<'a>>,
    pub runs: bool,
}

/// A use of a name. Passing a function counts as much as calling it.
pub(super) struct Mention<'a> {
    pub name: &'a str,
    pub called: bool,
    /// The innermost loop that repeats it.
    pub within: Option<usize>,
}

/// A number or a string in the source.
pub struct Literal<'a> {
    pub source: &'a Source,
    pub line: usize,
    pub text: String,
    function: usize,
    variable: Option<&'a str>,
}

/// What holds the nodes up to the byte `end`.
#[derive(Clone, Default)]
struct Scope<'a> {
    end: usize,
    function: usize,
    within: Option<usize>,
    /// The part of a loop that runs only once, and the loop around that part.
    once: Option<(Range<usize>, Option<usize>)>,
    variable: Option<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(sources: &'a [Source]) -> Self {
        let mut outline = Outline {
            functions: vec![Function::default()],
            by_name: HashMap::new(),
            loops: Vec::new(),
            literals: Vec::new(),
            obscure: false,
        };
        for source in sources {
            outline.add_file(source);
        }
        outline.mark_what_runs();
        outline
    }

    /// For a library, whose functions are called from outside.
    pub fn let_all_run(&mut self) {
        self.functions.iter_mut().for_each(|function| function.runs = true);
    }

    /// Whether the program has a function of its own by this name.
    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The literals of code that can run, in order, but for those in variables that nothing uses.
    pub fn literals(&self) -> impl Iterator<Item = &Literal<'a>> {
        let running = self.functions.iter().filter(|function| function.runs);
        let used: std::collections::HashSet<_> =
            running.flat_map(|function| &function.mentions).map(|mention| mention.name).collect();
        self.literals.iter().filter(move |literal| {
            self.functions[literal.function].runs
                && literal.variable.is_none_or(|name| used.contains(name))
        })
    }

    fn add_file(&mut self, source: &'a Source) {
        let Some(tree) = parse(source) else {
            self.obscure = true;
            return;
        };
        self.obscure |= tree.root_node().has_error();
        let mut scopes = vec![Scope { end: usize::MAX, ..Scope::default() }];
        let mut skipped: Vec<Range<usize>> = Vec::new();
        for node in descendants(tree.root_node()).filter(Node::is_named) {
            let at = node.start_byte();
            skipped.retain(|bytes| bytes.end > at);
            if skipped.iter().any(|bytes| bytes.contains(&at)) {
                continue;
            }
            if kinds::comment(node, source).is_some() || is_prototype(node) {
                skipped.push(node.byte_range());
                continue;
            }
            while scopes.last().is_some_and(|scope| scope.end <= at) {
                scopes.pop();
            }
            let mut scope = scopes.last().cloned().unwrap_or_default();
            if let Some((_, outer)) = scope.once.take_if(|(once, _)| once.contains(&at)) {
                scope.within = outer;
            }
            if let Some(branch) = kinds::switched_off(node, source) {
                skipped.push(branch);
            } else if let Some((inner, name)) = self.open(node, source, &scope) {
                scopes.push(Scope { end: node.end_byte(), ..inner });
                // A name that is being defined is not thereby used.
                skipped.extend(name.map(|name| name.byte_range()));
            }
            self.note(node, source, &scope);
        }
    }

    /// The scope that a node opens, if any, and the name that it defines.
    fn open<'tree>(
        &mut self,
        node: Node<'tree>,
        source: &'a Source,
        scope: &Scope<'a>,
    ) -> Option<(Scope<'a>, Option<Node<'tree>>)> {
        if let Some(name) = kinds::function_name(node) {
            let function = *self.by_name.entry(text(name, source)).or_insert_with(|| {
                let start = Some((source, line(node)));
                self.functions.push(Function { start, ..Function::default() });
                self.functions.len() - 1
            });
            return Some((Scope { function, ..Scope::default() }, Some(name)));
        }
        if let Some((name, _)) = kinds::variable(node) {
            let variable = Some(text(name, source));
            return Some((Scope { variable, ..scope.clone() }, Some(name)));
        }
        let (kind, levels, once) = loops::at(node, source)?;
        let mut within = scope.within;
        for _ in 0..levels {
            let function = scope.function;
            self.loops.push(Loop { kind, source, line: line(node), function, within });
            within = Some(self.loops.len() - 1);
        }
        let once = once.map(|once| (once, scope.within));
        Some((Scope { within, once, ..scope.clone() }, None))
    }

    fn note(&mut self, node: Node<'_>, source: &'a Source, scope: &Scope<'a>) {
        let Scope { function, within, variable, .. } = *scope;
        let written = text(node, source);
        let mut literal = |text| {
            self.literals.push(Literal { source, line: line(node), text, function, variable });
        };
        let mentions = &mut self.functions[function].mentions;
        if kinds::is_string(node) {
            literal(words::unquoted(written));
            // Rust's `println!("{name}")` uses a variable from within a string.
            let captured = written.split('{').skip(1).filter_map(|s| s.split(['}', ':']).next());
            mentions.extend(captured.map(|name| Mention { name, called: false, within }));
        } else if kinds::is_number(node) {
            literal(written.to_owned());
        } else if kinds::is_name(node) {
            let called = source.text[node.end_byte()..].trim_start().starts_with('(');
            mentions.push(Mention { name: written, called, within });
        } else if node.kind() == "preproc_arg" {
            literal(written.to_owned());
            let names = written.split(|c: char| !c.is_alphanumeric() && c != '_');
            self.obscure |= names.clone().any(|name| name == "for" || name == "while");
            mentions.extend(names.map(|name| Mention { name, called: false, within }));
        } else {
            self.obscure |= matches!(node.kind(), "goto_statement" | "macro_definition");
        }
    }

    fn mark_what_runs(&mut self) {
        let unnamed = |name: &str| CALLED_FOR_US.contains(&name) || name.starts_with("__");
        let roots = self.by_name.iter().filter(|(name, _)| unnamed(name));
        let mut waiting: Vec<usize> = roots.map(|(_, &index)| index).chain([TOP_LEVEL]).collect();
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut self.functions[index].runs, true) {
                let mentions = self.functions[index].mentions.iter();
                waiting.extend(mentions.filter_map(|mention| self.by_name.get(mention.name)));
            }
        }
    }
}

/// C's `void show(int);` names a function without using it.
fn is_prototype(node: Node<'_>) -> bool {
    matches!(node.kind(), "declaration" | "field_declaration")
        && node.child_by_field_name("declarator").is_some_and(|declarator| {
            // `Game game(size);` looks the same, and does use its type.
            declarator.kind() == "function_declarator"
                && node.child_by_field_name("type").is_some_and(|t| t.kind() == "primitive_type")
        })
}
