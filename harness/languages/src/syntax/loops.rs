//! Finds which loops run inside which others, also through calls and recursion.

use viva_model::dialogue::Place;

use super::table::any_language_lists;
use super::{Outline, place};
use crate::Source;

/// The search stops after this many nests, because more would not change a verdict.
const MAX_NESTS: usize = 1000;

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
    /// The inner loop reads input, like a loop that asks until the answer is valid.
    pub inner_reads: bool,
    /// How many loops, and calls that lead to a loop, are directly inside the outer loop.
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

/// The body of a loop or a function, by its index in the [`Outline`].
#[derive(Clone, Copy, PartialEq)]
enum Body {
    Loop(usize),
    Function(usize),
}

/// For each body, the bodies that it runs directly and whether it reads input. Both lists have the
/// loops first, and then the functions.
struct CallGraph {
    loops: usize,
    inside: Vec<Vec<Body>>,
    reads: Vec<bool>,
}

impl CallGraph {
    fn index(&self, body: Body) -> usize {
        match body {
            Body::Loop(index) => index,
            Body::Function(index) => self.loops + index,
        }
    }

    /// These bodies, and all bodies that they can run directly or indirectly.
    fn reachable(&self, bodies: &[Body]) -> Vec<Body> {
        let mut seen = std::collections::HashSet::new();
        let mut pending = bodies.to_vec();
        let mut reached = Vec::new();
        while let Some(body) = pending.pop() {
            if seen.insert(self.index(body)) {
                reached.push(body);
                pending.extend(self.inside(body));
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
                let reached = graph.reachable(from).into_iter().filter(|&inner| inner != body);
                reached.filter_map(|inner| Some((inner, kind(inner)?))).collect::<Vec<_>>()
            };
            let side_by_side = others.iter().filter(|&&b| !loops_from(&[b]).is_empty()).count();
            for (inner_body, inner) in loops_from(&others) {
                let inner_reads = graph
                    .reachable(&[inner_body])
                    .iter()
                    .any(|&body| graph.reads[graph.index(body)]);
                nests.push(Nest { outer, inner, inner_reads, side_by_side, source, line });
                if nests.len() == MAX_NESTS {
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

    /// If the body can run and is a loop or a recursive function, its kind and its line.
    fn repeats(&self, body: Body, graph: &CallGraph) -> Option<(LoopKind, &'a Source, usize)> {
        match body {
            Body::Loop(index) => {
                let Loop { kind, source, line, function, .. } = self.loops[index];
                self.functions[function].runs.then_some((kind, source, line))
            }
            Body::Function(index) => {
                let (source, line) = self.functions[index].start?;
                let is_recursive = self.functions[index].runs
                    && graph.reachable(graph.inside(body)).contains(&body);
                is_recursive.then_some((LoopKind::Recursion, source, line))
            }
        }
    }

    fn graph(&self) -> CallGraph {
        let loops = self.loops.len();
        let bodies = loops + self.functions.len();
        let mut graph =
            CallGraph { loops, inside: vec![Vec::new(); bodies], reads: vec![false; bodies] };
        for (index, inner) in self.loops.iter().enumerate() {
            graph.inside[inner.within.unwrap_or(loops + inner.function)].push(Body::Loop(index));
        }
        for (index, function) in self.functions.iter().enumerate() {
            for mention in &function.mentions {
                let enclosing = mention.within.unwrap_or(loops + index);
                match self.by_name.get(mention.name) {
                    // A function may share its name with a variable, or with a library's method.
                    Some(&callee) if callee == index && !mention.called => {}
                    Some(&callee) => graph.inside[enclosing].push(Body::Function(callee)),
                    None => {
                        graph.reads[enclosing] |=
                            any_language_lists(mention.name, |it| it.input_functions)
                    }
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
    fn deeply_nested_brackets_do_not_overflow_the_stack() {
        let text = format!("x = {}1{}", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(best("python", &text), None);
    }
}
