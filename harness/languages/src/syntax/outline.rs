//! Lists a whole program's functions, loops and literals, and finds which of them can run.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::loops::Loop;
use super::table::any_language_lists;
use super::{LoopNode, NodeReader, descendants, elements, is_name, line, text, words};
use crate::Source;

/// The code outside any function is treated as a function without a name, at this index.
const TOP_LEVEL: usize = 0;

/// The structure of a program. All functions with the same name count as one function.
pub struct Outline<'a> {
    pub(super) functions: Vec<Function<'a>>,
    pub(super) by_name: HashMap<&'a str, usize>,
    pub(super) loops: Vec<Loop<'a>>,
    literals: Vec<Literal<'a>>,
    /// The outline may be missing loops, because of a syntax error, a `goto` or a macro.
    pub may_hide_loops: bool,
}

#[derive(Default)]
pub(super) struct Function<'a> {
    pub start: Option<(&'a Source, usize)>,
    pub mentions: Vec<Mention<'a>>,
    pub runs: bool,
}

/// A use of a name. A function that is passed as a value is assumed to run.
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

/// The function, loop and variable that enclose the nodes up to the byte `end`.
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
            may_hide_loops: false,
        };
        for source in sources {
            outline.add_file(source);
        }
        outline.mark_what_runs();
        outline
    }

    /// Assumes that every function runs, as in a library that is called from outside.
    pub fn let_all_run(&mut self) {
        self.functions.iter_mut().for_each(|function| function.runs = true);
    }

    /// Whether the program has a function of its own by this name.
    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The literals of code that can run, in order, except for those in unused variables.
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
        let Some((nodes, tree)) = NodeReader::parse(source) else {
            self.may_hide_loops = true;
            return;
        };
        self.may_hide_loops |= tree.root_node().has_error();
        let mut scopes = vec![Scope { end: usize::MAX, ..Scope::default() }];
        let mut skipped: Vec<Range<usize>> = Vec::new();
        for node in descendants(tree.root_node()).filter(Node::is_named) {
            let at = node.start_byte();
            skipped.retain(|bytes| bytes.end > at);
            if skipped.iter().any(|bytes| bytes.contains(&at)) {
                continue;
            }
            if nodes.is_comment(node) || nodes.module.is_prototype(node) {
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
            if let Some(branch) = nodes.disabled_branch(node) {
                skipped.push(branch);
            } else if let Some((inner, name)) = self.open_scope(node, nodes, &scope) {
                scopes.push(Scope { end: node.end_byte(), ..inner });
                // Defining a name does not count as using it.
                skipped.extend(name.map(|name| name.byte_range()));
            }
            self.record(node, nodes, &scope);
        }
    }

    /// The scope that a node opens, if any, and the name that it defines.
    fn open_scope<'tree>(
        &mut self,
        node: Node<'tree>,
        nodes: NodeReader<'a>,
        scope: &Scope<'a>,
    ) -> Option<(Scope<'a>, Option<Node<'tree>>)> {
        let source = nodes.source;
        if let Some(name) = nodes.function_name(node) {
            let function = *self.by_name.entry(text(name, source)).or_insert_with(|| {
                let start = Some((source, line(node)));
                self.functions.push(Function { start, ..Function::default() });
                self.functions.len() - 1
            });
            return Some((Scope { function, ..Scope::default() }, Some(name)));
        }
        if let Some((name, _)) = nodes.variable(node) {
            let variable = Some(text(name, source));
            return Some((Scope { variable, ..scope.clone() }, Some(name)));
        }
        let LoopNode { kind, levels, runs_once } = nodes.as_loop(node)?;
        let mut within = scope.within;
        for _ in 0..levels {
            let function = scope.function;
            self.loops.push(Loop { kind, source, line: line(node), function, within });
            within = Some(self.loops.len() - 1);
        }
        let once = runs_once.map(|once| (once, scope.within));
        Some((Scope { within, once, ..scope.clone() }, None))
    }

    /// Records the literal or the names that a node contains.
    fn record(&mut self, node: Node<'_>, nodes: NodeReader<'a>, scope: &Scope<'a>) {
        let NodeReader { source, table, .. } = nodes;
        let Scope { function, within, variable, .. } = *scope;
        let written = text(node, source);
        let mut literal = |text| {
            self.literals.push(Literal { source, line: line(node), text, function, variable });
        };
        let mentions = &mut self.functions[function].mentions;
        if nodes.is_string(node) {
            literal(elements::unquoted(written));
            // A format string such as "{name}" uses a variable.
            let captured = written.split('{').skip(1).filter_map(|s| s.split(['}', ':']).next());
            mentions.extend(captured.map(|name| Mention { name, called: false, within }));
        } else if table.numbers.contains(&node.kind()) {
            literal(written.to_owned());
        } else if is_name(node) {
            let called = source.text[node.end_byte()..].trim_start().starts_with('(');
            mentions.push(Mention { name: written, called, within });
        } else if table.macro_bodies.contains(&node.kind()) {
            literal(written.to_owned());
            self.may_hide_loops |= words(written).any(|name| name == "for" || name == "while");
            mentions.extend(words(written).map(|name| Mention { name, called: false, within }));
        } else {
            self.may_hide_loops |= table.may_hide_loops.contains(&node.kind());
        }
    }

    fn mark_what_runs(&mut self) {
        let is_implicitly_called = |name: &str| {
            any_language_lists(name, |it| it.implicitly_called) || name.starts_with("__")
        };
        let roots = self.by_name.iter().filter(|(name, _)| is_implicitly_called(name));
        let mut pending: Vec<usize> = roots.map(|(_, &index)| index).chain([TOP_LEVEL]).collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.functions[index].runs, true) {
                let mentions = self.functions[index].mentions.iter();
                pending.extend(mentions.filter_map(|mention| self.by_name.get(mention.name)));
            }
        }
    }
}
