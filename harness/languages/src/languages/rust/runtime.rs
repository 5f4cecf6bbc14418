// Calls a student's Rust functions for viva. `calls/wire.rs` describes the input and the results.
// This file is not a part of viva's own program: `driver.rs` appends it to the student's.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::fs::{File, OpenOptions};
use std::hash::Hash;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

const PRINTED: &str = ".viva-printed";

/// The words for the latest panic, after its classes.
static PANIC: Mutex<String> = Mutex::new(String::new());

/// One sequence of calls.
pub struct Calls {
    words: std::str::SplitWhitespace<'static>,
    variables: HashMap<i64, Box<dyn Any>>,
    variable: i64,
    /// How the current call ended, and the words that follow what it printed.
    end: &'static str,
    values: String,
}

impl Calls {
    fn rest<T: std::str::FromStr>(&mut self, from: usize) -> T {
        self.words.next().and_then(|word| word[from..].parse().ok()).expect("viva wrote the input")
    }

    pub fn get<T: Get>(&mut self) -> T {
        T::get(self)
    }

    fn items<T: Get, All: std::iter::FromIterator<T>>(&mut self) -> All {
        (0..self.rest(1)).map(|_: usize| self.get()).collect()
    }

    /// Takes an object out of its variable.
    pub fn take<T: Any>(&mut self) -> Option<(i64, T)> {
        let number = self.rest(1);
        Some((number, *self.variables.remove(&number)?.downcast().ok()?))
    }

    pub fn put_back<T: Any>(&mut self, number: i64, object: T) {
        self.variables.entry(number).or_insert(Box::new(object));
    }

    pub fn keep<T: Any>(&mut self, object: T) {
        self.variables.insert(self.variable, Box::new(object));
        self.unreadable();
    }

    pub fn unreadable(&mut self) {
        self.end = "returned";
        self.values += &text('o', "object");
    }

    pub fn finished(&mut self) {
        self.end = "finished";
    }

    pub fn returned<T: Put>(&mut self, value: &T) {
        self.end = "returned";
        self.put(value);
    }

    pub fn put<T: Put>(&mut self, value: &T) {
        if self.end != "raised" {
            value.put(&mut self.values);
        }
    }

    pub fn failed(&mut self, message: String) {
        self.end = "raised";
        self.values = format!(" l1{}{}", text('s', "Err"), text('s', &message));
    }

    /// Makes the call, and records its panic if there is one.
    pub fn guard<T>(&mut self, call: impl FnOnce() -> T) -> Option<T> {
        let result = panic::catch_unwind(AssertUnwindSafe(call)).ok();
        if result.is_none() {
            self.end = "raised";
            self.values = format!(" l1{}{}", text('s', "panic"), PANIC.lock().unwrap());
        }
        result
    }
}

/// `(&Message(&error)).message()` describes an error if it can, and compiles even if it cannot.
pub struct Message<'a, T>(pub &'a T);
pub trait WithDebug {
    fn message(&self) -> String;
}
pub trait WithoutDebug {
    fn message(&self) -> String {
        String::new()
    }
}
impl<T: Debug> WithDebug for Message<'_, T> {
    fn message(&self) -> String {
        format!("{:?}", self.0)
    }
}
impl<T> WithoutDebug for &Message<'_, T> {}

fn text(kind: char, value: &str) -> String {
    value.bytes().fold(format!(" {}", kind), |word, byte| word + &format!("{:02x}", byte))
}

pub trait Get: Sized {
    fn get(calls: &mut Calls) -> Self;
}
pub trait Put {
    fn put(&self, words: &mut String);
}

macro_rules! both {
    ([$($generics:tt)*] $kind:ty, |$calls:ident| $get:expr, |$value:ident, $words:ident| $put:expr) => {
        both!(@get [$($generics)*] $kind, |$calls| $get);
        both!(@put [$($generics)*] $kind, |$value, $words| $put);
    };
    (@get [$($name:ident $(: $bound:path, $more:path)?),*] $kind:ty, |$calls:ident| $get:expr) => {
        impl<$($name: Get $(+ $bound + $more)?),*> Get for $kind {
            fn get($calls: &mut Calls) -> Self { $get }
        }
    };
    (@put [$($name:ident $(: $bound:path, $more:path)?),*] $kind:ty, |$value:ident, $words:ident| $put:expr) => {
        impl<$($name: Put),*> Put for $kind {
            fn put(&self, $words: &mut String) { let $value = self; $put }
        }
    };
}
macro_rules! numbers {
    ($letter:expr, $($kind:ty)*) => {
        $(both!([] $kind, |calls| calls.rest(1), |value, words| *words += &format!(" {}{:?}", $letter, value));)*
    };
}
macro_rules! tuples {
    ($(($($name:ident $at:tt)*))*) => {
        $(both!([$($name),*] ($($name,)*), |calls| { calls.words.next(); ($(calls.get::<$name>(),)*) }, |value, words| {
            *words += &format!(" u{}", [$($at),*].len());
            $(value.$at.put(words);)*
        });)*
    };
}

fn put_all<'a, T: Put + 'a>(kind: char, items: impl ExactSizeIterator<Item = &'a T>, words: &mut String) {
    *words += &format!(" {}{}", kind, items.len());
    items.for_each(|item| item.put(words));
}

fn put_pairs<'a, K: Put + 'a, V: Put + 'a>(pairs: impl ExactSizeIterator<Item = (&'a K, &'a V)>, words: &mut String) {
    *words += &format!(" m{}", pairs.len());
    for (key, value) in pairs {
        key.put(words);
        value.put(words);
    }
}

fn get_pairs<K: Get, V: Get, All: std::iter::FromIterator<(K, V)>>(calls: &mut Calls) -> All {
    (0..calls.rest(1)).map(|_: usize| (calls.get(), calls.get())).collect()
}

fn get_text(calls: &mut Calls) -> String {
    let digits: String = calls.rest(1);
    let byte = |at: usize| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    String::from_utf8((0..digits.len()).step_by(2).map(byte).collect()).unwrap()
}

fn get_option<T: Get>(calls: &mut Calls) -> Option<T> {
    if calls.words.clone().next() == Some("n") { calls.words.next().and(None) } else { Some(calls.get()) }
}

numbers!('i', i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!('d', f32 f64);
tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));
both!([] bool, |calls| calls.words.next() == Some("t"), |value, words| *words += if *value { " t" } else { " f" });
both!([] char, |calls| get_text(calls).remove(0), |value, words| value.to_string().put(words));
both!([] String, |calls| get_text(calls), |value, words| *words += &text('s', value));
both!([T] Vec<T>, |calls| calls.items::<T, _>(), |value, words| put_all('l', value.iter(), words));
both!([T] VecDeque<T>, |calls| calls.items::<T, _>(), |value, words| put_all('l', value.iter(), words));
both!([T] LinkedList<T>, |calls| calls.items::<T, _>(), |value, words| put_all('l', value.iter(), words));
both!([T: Hash, Eq] HashSet<T>, |calls| calls.items::<T, _>(), |value, words| put_all('e', value.iter(), words));
both!([T: Ord, Eq] BTreeSet<T>, |calls| calls.items::<T, _>(), |value, words| put_all('e', value.iter(), words));
both!([K: Hash, Eq, V] HashMap<K, V>, |calls| get_pairs::<K, V, _>(calls), |value, words| put_pairs(value.iter(), words));
both!([K: Ord, Eq, V] BTreeMap<K, V>, |calls| get_pairs::<K, V, _>(calls), |value, words| put_pairs(value.iter(), words));
both!([T] Option<T>, |calls| get_option(calls), |value, words| match value {
    Some(inner) => inner.put(words),
    None => *words += " n",
});
both!(@put [] str, |value, words| *words += &text('s', value));
both!(@put [T] [T], |value, words| put_all('l', value.iter(), words));
both!(@get [] &'static str, |calls| Box::leak(get_text(calls).into_boxed_str()));
both!(@get [T] &'static [T], |calls| calls.get::<Vec<T>>().leak());
both!(@get [T] &'static T, |calls| Box::leak(Box::new(calls.get::<T>())));

impl<T: Get, const COUNT: usize> Get for [T; COUNT] {
    fn get(calls: &mut Calls) -> Self {
        calls.words.next();
        std::array::from_fn(|_| calls.get())
    }
}
impl<T: Put, const COUNT: usize> Put for [T; COUNT] {
    fn put(&self, words: &mut String) {
        self[..].put(words)
    }
}
impl<T: Put + ?Sized> Put for &T {
    fn put(&self, words: &mut String) {
        (**self).put(words)
    }
}

/// `call` gives `None` if a variable has been used up. A program with static variables gets a new
/// process for each sequence.
pub fn main(call: fn(usize, &mut Calls) -> Option<()>, has_statics: bool) {
    let append = |name| OpenOptions::new().create(true).append(true).open(name).unwrap();
    let printed = append(PRINTED);
    // Safe code can redirect its output only by starting again.
    if std::env::args().len() == 1 {
        let program = std::env::args().next().unwrap();
        panic!("{}", std::process::Command::new(program).arg("again").stdout(printed).exec());
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut lines = Box::leak(input.into_boxed_str()).lines();
    let room: u64 = lines.next().and_then(|it| it.split(' ').next()?.parse().ok()).unwrap();
    let mut results = append(".viva-results");
    let mut report = |line: &str| results.write_all(format!("{}\n", line).as_bytes()).unwrap();
    report("started");
    panic::set_hook(Box::new(|info| {
        let (payload, place) = (info.payload(), info.location().unwrap());
        let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        *PANIC.lock().unwrap() = format!("{}{} i{}", text('s', message.unwrap_or("")), text('s', place.file()), place.line());
    }));
    for line in lines.take(if has_statics { 1 } else { usize::MAX }) {
        let (words, variables) = (line.split_whitespace(), HashMap::new());
        let mut calls = Calls { words, variables, variable: -1, end: "", values: String::new() };
        for _ in 0..calls.rest::<usize>(0) {
            let function = calls.rest(0);
            calls.variable = calls.rest(0);
            calls.words.nth(1);
            calls.values.clear();
            printed.set_len(0).unwrap();
            if call(function, &mut calls).is_none() {
                calls.end = "uncallable";
                calls.values = text('s', "an earlier call has used up the object");
            }
            std::io::stdout().flush().unwrap();
            let mut output = Vec::new();
            File::open(PRINTED).and_then(|file| file.take(room).read_to_end(&mut output)).unwrap();
            report(&format!("{}{}{}", calls.end, text('s', &String::from_utf8_lossy(&output)), calls.values));
            if calls.end == "uncallable" || calls.end == "raised" && calls.variable >= 0 {
                break;
            }
        }
        report("done");
    }
    std::process::exit(0);
}
