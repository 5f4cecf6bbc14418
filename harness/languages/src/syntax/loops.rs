//! Loops in all their forms, and how they nest, through calls too.

use std::ops::Range;

use tree_sitter::Node;
use viva_model::dialogue::Place;

use super::{Outline, kinds, place, words};
use crate::Source;

/// Library functions that repeat something for each item.
const REPEATERS: &str = "map filter forEach for_each forEachOrdered flatMap flat_map filter_map \
    reduce fold mapToObj mapToInt try_for_each retain removeIf iterate generate generate_n \
    transform copy_if accumulate filterfalse compress starmap take_while takeWhile successors \
    from_fn setAll";

/// Library functions and objects that read from the keyboard.
const READERS: &str = "input raw_input readline readLine read_line nextLine nextInt scanf scanf_s \
    fgets gets getchar getline getch _getch cin stdin question prompt readSync";

/// Nests beyond this many add nothing to any verdict.
const MOST_NESTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoopKind {
    For,
    /// A comprehension, an iterator chain or a stream.
    Chain,
    While,
    Recursion,
}

pub(super) struct Loop<'a> {
    pub kind: LoopKind,
    pub source: &'a Source,
    pub line: usize,
    pub function: usize,
    /// The loop around it, in the same function.
    pub within: Option<usize>,
}

/// A loop that runs within another.
#[derive(Clone, Copy, Debug)]
pub struct Nest<'a> {
    pub outer: LoopKind,
    pub inner: LoopKind,
    /// The inner loop reads input, as one does that asks until the answer is valid.
    pub inner_reads: bool,
    /// How many loops, and calls that lead to one, stand side by side in the outer loop.
    pub side_by_side: usize,
    source: &'a Source,
    line: usize,
}

impl Nest<'_> {
    /// Where the outer loop starts.
    pub fn place(&self) -> Place {
        place(self.source, self.line)
    }
}

/// The loop that a node is: its kind, how many levels it has, and the part that runs only once.
pub(super) fn at(node: Node, source: &Source) -> Option<(LoopKind, usize, Option<Range<usize>>)> {
    let items = |node: Node| {
        let items = node.child_by_field_name("right").or(node.child_by_field_name("value"));
        items.map(|items| items.byte_range())
    };
    match node.kind() {
        "for_statement"
        | "for_in_statement"
        | "enhanced_for_statement"
        | "for_range_loop"
        | "for_expression" => Some((LoopKind::For, 1, items(node))),
        "while_statement" | "do_statement" | "while_expression" | "loop_expression" => {
            Some((LoopKind::While, 1, None))
        }
        "list_comprehension"
        | "set_comprehension"
        | "dictionary_comprehension"
        | "generator_expression" => {
            let mut cursor = node.walk();
            let mut clauses = node.children(&mut cursor).filter(|n| n.kind() == "for_in_clause");
            let first = clauses.next()?;
            Some((LoopKind::Chain, 1 + clauses.count(), items(first)))
        }
        _ => {
            let path =
                kinds::callee(node, source).or_else(|| words::call_in_macro(node, source))?;
            let repeats = path == "Array.from" || listed(REPEATERS, kinds::last_name(path));
            repeats.then(|| (LoopKind::Chain, 1, items_of_call(node, source)))
        }
    }
}

/// The part of a call that gives the items: the chain before it, or in Python the later arguments.
fn items_of_call(call: Node, source: &Source) -> Option<Range<usize>> {
    let arguments = call.child_by_field_name("arguments")?;
    match arguments.named_child(1) {
        Some(items) if source.language == "python" => Some(items.start_byte()..call.end_byte()),
        _ => Some(call.start_byte()..arguments.start_byte()),
    }
}

fn listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Code that is run as a whole.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    Loop(usize),
    Function(usize),
}

/// What each body starts. Loops come first in `inside`, then functions.
struct Graph {
    loops: usize,
    inside: Vec<Vec<Body>>,
    reads: Vec<bool>,
}

impl Graph {
    fn index(&self, body: Body) -> usize {
        match body {
            Body::Loop(index) => index,
            Body::Function(index) => self.loops + index,
        }
    }

    /// All that running these bodies can run, themselves included.
    fn reach(&self, bodies: &[Body]) -> Vec<Body> {
        let mut seen = std::collections::HashSet::new();
        let mut waiting = bodies.to_vec();
        let mut reached = Vec::new();
        while let Some(body) = waiting.pop() {
            if seen.insert(self.index(body)) {
                reached.push(body);
                waiting.extend(self.inside(body));
            }
        }
        reached
    }

    fn inside(&self, body: Body) -> &[Body] {
        &self.inside[self.index(body)]
    }
}

impl<'a> Outline<'a> {
    /// The pairs of loops, in code that can run, of which one runs within the other.
    pub fn nests(&self) -> Vec<Nest<'a>> {
        let graph = self.graph();
        let loops = (0..self.loops.len()).map(Body::Loop);
        let bodies = loops.chain((0..self.functions.len()).map(Body::Function));
        let repeating: Vec<_> = bodies.map(|body| (body, self.repeats(body, &graph))).collect();
        let kind = |body| repeating[graph.index(body)].1.map(|(kind, ..)| kind);
        let mut nests = Vec::new();
        for &(body, repeats) in &repeating {
            let Some((outer, source, line)) = repeats else { continue };
            let others: Vec<_> =
                graph.inside(body).iter().copied().filter(|&b| b != body).collect();
            let loops_from = |from: &[Body]| {
                let reached = graph.reach(from).into_iter().filter(|&inner| inner != body);
                reached.filter_map(|inner| Some((inner, kind(inner)?))).collect::<Vec<_>>()
            };
            let side_by_side = others.iter().filter(|&&b| !loops_from(&[b]).is_empty()).count();
            for (inner_body, inner) in loops_from(&others) {
                let inner_reads =
                    graph.reach(&[inner_body]).iter().any(|&body| graph.reads[graph.index(body)]);
                nests.push(Nest { outer, inner, inner_reads, side_by_side, source, line });
                if nests.len() == MOST_NESTS {
                    return nests;
                }
            }
        }
        nests
    }

    /// The first loop or recursion of a wanted kind, in code that can run.
    pub fn first_repetition(&self, wanted: impl Fn(LoopKind) -> bool) -> Option<Place> {
        let graph = self.graph();
        let loops = (0..self.loops.len()).map(Body::Loop);
        let bodies = loops.chain((0..self.functions.len()).map(Body::Function));
        let (_, source, line) =
            bodies.filter_map(|body| self.repeats(body, &graph)).find(|found| wanted(found.0))?;
        Some(place(source, line))
    }

    /// How and where a body that can run repeats, if it does.
    fn repeats(&self, body: Body, graph: &Graph) -> Option<(LoopKind, &'a Source, usize)> {
        match body {
            Body::Loop(index) => {
                let Loop { kind, source, line, function, .. } = self.loops[index];
                self.functions[function].runs.then_some((kind, source, line))
            }
            Body::Function(index) => {
                let (source, line) = self.functions[index].start?;
                let recurs =
                    self.functions[index].runs && graph.reach(graph.inside(body)).contains(&body);
                recurs.then_some((LoopKind::Recursion, source, line))
            }
        }
    }

    fn graph(&self) -> Graph {
        let loops = self.loops.len();
        let bodies = loops + self.functions.len();
        let mut graph =
            Graph { loops, inside: vec![Vec::new(); bodies], reads: vec![false; bodies] };
        for (index, inner) in self.loops.iter().enumerate() {
            graph.inside[inner.within.unwrap_or(loops + inner.function)].push(Body::Loop(index));
        }
        for (index, function) in self.functions.iter().enumerate() {
            for mention in &function.mentions {
                let holder = mention.within.unwrap_or(loops + index);
                match self.by_name.get(mention.name) {
                    // A function may share its name with a variable, or with a library's method.
                    Some(&callee) if callee == index && !mention.called => {}
                    Some(&callee) => graph.inside[holder].push(Body::Function(callee)),
                    None => graph.reads[holder] |= listed(READERS, mention.name),
                }
            }
        }
        graph
    }
}

#[cfg(test)]
mod tests {
    use super::super::sample;
    use super::LoopKind::*;
    use super::*;

    fn best(language: &str, text: &str) -> Option<(LoopKind, LoopKind)> {
        let sources = [sample(language, text)];
        Outline::of(&sources).nests().iter().map(|nest| (nest.outer, nest.inner)).min()
    }

    #[test]
    fn loops_nest_in_every_language_and_form() {
        let cases = [
            ("c", "int main() { for (;;) for (;;) f(); }", (For, For)),
            ("c", "void f() { do {} while (1); } int main() { for (;;) f(); }", (For, While)),
            (
                "cpp",
                "struct A { void f(); }; void A::f() { for (int n : v) {} }\nint main() { while (1) a.f(); }",
                (While, For),
            ),
            (
                "cpp",
                "int main() { auto f = [](int k) { for (;;) {} }; for (;;) f(1); }",
                (For, For),
            ),
            (
                "java",
                "class A { A() { for (int n : v) {} } static void main() { for (;;) new A(); } }",
                (For, For),
            ),
            (
                "java",
                "class A { void main() { range(0, 8).forEach(A::f); } void f() { range(1, 9).filter(n -> n > 1); } }",
                (Chain, Chain),
            ),
            ("python", "for k in a:\n  print([n for n in b])", (For, Chain)),
            ("python", "x = [n for k in a for n in b]", (Chain, Chain)),
            ("python", "x = map(lambda k: filter(f, b), a)", (Chain, Chain)),
            ("python", "def f(k):\n  for n in b: pass\n  f(k + 1)\nf(0)", (Recursion, For)),
            (
                "rust",
                "fn main() { for k in a { println!(\"{:?}\", b.filter(|n| n > k)); } }",
                (For, Chain),
            ),
            ("rust", "fn f() { loop {} } fn main() { a.for_each(|k| f()); }", (Chain, While)),
            ("javascript", "const f = k => { for (const n of b) {} }; a.forEach(f);", (Chain, For)),
            (
                "javascript",
                "function f(k) { for (;;) {} rl.question('', a => f(k + 1)); } f(0);",
                (Recursion, For),
            ),
        ];
        for (language, text, nest) in cases {
            assert_eq!(best(language, text), Some(nest), "{text}");
        }
    }

    #[test]
    fn loops_in_a_row_in_comments_or_in_dead_code_do_not_nest() {
        let cases = [
            ("c", "int main() { for (;;) {} for (;;) {} /* for (;;) for (;;) */ }"),
            ("c", "void f(void); int main() {} void f(void) { for (;;) for (;;) {} }"),
            ("c", "int main() {\n#if 0\n/* old */ for (;;) for (;;) {}\n#endif\n}"),
            ("java", "class A { void main() { if (false) { for (;;) for (;;) {} } } }"),
            ("python", "def f():\n  for a in b:\n    for c in d: pass\n"),
            ("python", "for n in [m for m in b]: print(n)"),
            ("python", "x = map(str, filter(f, b))"),
            ("python", "def f(k):\n  for n in b: pass\nf(1)\nf(2)"),
            ("rust", "fn main() { a.filter(|n| n > 1).map(|n| n).for_each(|n| g(n)); }"),
        ];
        for (language, text) in cases {
            assert_eq!(best(language, text), None, "{text}");
        }
    }

    #[test]
    fn a_deep_nest_of_brackets_overflows_no_stack() {
        let text = format!("x = {}1{}", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(best("python", &text), None);
    }
}
