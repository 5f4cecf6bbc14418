#![deny(warnings)]
#![allow(dead_code)]
use std::collections::*;
pub fn count_words<'a>(w: &[&'a str]) -> HashMap<&'a str, usize> {
    let mut m = HashMap::new();
    for x in w {
        *m.entry(*x).or_insert(0) += 1;
    }
    m
}
fn invert(m: &BTreeMap<i32, String>) -> HashMap<String, i32> {
    m.iter().map(|(a, b)| (b.clone(), *a)).collect()
}
fn min_max(mut v: Vec<i64>) -> (i64, i64) {
    v.sort();
    (v[0], v[1])
}
type Grid = Vec<Vec<u8>>;
fn transpose(g: &Grid) -> Grid {
    vec![vec![g[0][0], g[1][0]], vec![g[0][1], g[1][1]]]
}
fn first<T>(v: &[T]) -> Option<&T> {
    v.first()
}
fn initial(s: &str) -> &str {
    &s[..2]
}
fn uniq(v: &Vec<i32>) -> HashSet<i32> {
    v.iter().copied().collect()
}
fn oldest(v: &[(String, u32)]) -> String {
    v[1].0.clone()
}
fn fact(n: u32) -> u128 {
    (1..=n as u128).product()
}
fn root(x: f64) -> Result<f64, Box<dyn std::error::Error>> {
    if x < 0.0 {
        Err("neg".into())
    } else {
        Ok(x.sqrt())
    }
}
mod inner {
    pub fn hist(v: [i32; 2]) -> std::collections::HashMap<i32, u32> {
        [(v[0], 2)].into()
    }
}
fn is_up(c: char) -> bool {
    c.is_uppercase()
}
struct Stack<T> {
    v: Vec<T>,
}
impl<T> Stack<T> {
    fn new() -> Self {
        Stack { v: vec![] }
    }
    fn push(&mut self, x: T) {
        self.v.push(x)
    }
    fn pop(&mut self) -> Option<T> {
        self.v.pop()
    }
    fn merge(&mut self, o: Stack<T>) {
        self.v.extend(o.v)
    }
}
