//! Makes new inputs by varying the values in the inputs of a check.

use std::collections::{BTreeMap, HashSet};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::pieces::{Field, Pieces, Role};
use super::pool::{Constants, Distance, Pool};
use super::spread;

/// The most inputs that are read, the most that are varied, and the most values of each.
const MAX_ROWS_READ: usize = 200;
const MAX_ROWS_VARIED: usize = 8;
const MAX_VALUES: usize = 8;
/// Longer inputs are not varied, since nobody would paste the result.
const MAX_BYTES: usize = 1000;

/// A new input.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    /// The index of the input that it was made from.
    pub row: usize,
    /// The text of each field.
    pub texts: Vec<String>,
    pub distance: Distance,
}

/// Orders inputs by their length, and then by the sum of their numbers.
pub fn size(texts: &[String]) -> (usize, u64) {
    let numbers = texts.iter().flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    let sum = numbers.filter_map(|digits| digits.parse().ok()).fold(0, u64::saturating_add);
    (texts.iter().map(String::len).sum(), sum)
}

/// At most `count` inputs that are not among `rows`. Each way of varying gets an equal share.
pub fn variations(rows: &[Vec<Field>], constants: &Constants, count: usize) -> Vec<Variation> {
    let texts = |row: &Vec<Field>| row.iter().map(|field| field.text.clone()).collect::<Vec<_>>();
    let mut seen: HashSet<_> = rows.iter().map(texts).collect();
    let mut chosen: Vec<_> = spread(rows.len()).take(MAX_ROWS_READ).collect();
    chosen.retain(|&row| size(&texts(&rows[row])).0 <= MAX_BYTES);
    chosen.sort_by_cached_key(|&row| size(&texts(&rows[row])));
    let read = Pieces::of_rows(&chosen.iter().map(|&row| rows[row].clone()).collect::<Vec<_>>());
    let inputs = Inputs::new(&read);
    let mut ways: [Vec<Variation>; 6] = Default::default();
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for nth in spread(read.len()).take(MAX_ROWS_VARIED) {
        let base = Base::new(&inputs, &read[nth], chosen[nth]);
        ways[0].extend(base.with_each(|pool, at| pool.constants(&base.pieces.all[at], constants)));
        ways[1].extend(base.with_each(|pool, at| pool.edges(&base.pieces.all[at], constants)));
        ways[2].extend(base.ties());
        ways[3].extend(base.orderings());
        ways[4].extend(base.shorter_lists());
        let share = count.div_ceil(read.len().min(MAX_ROWS_VARIED));
        ways[5].extend((0..share).map(|_| base.at_random(constants, random)));
    }
    let mut in_turns = Vec::new();
    for (index, way) in ways.into_iter().enumerate() {
        let new = way.into_iter().filter(|it| seen.insert(it.texts.clone()));
        // The reference's constants find the most, so they get a double share.
        in_turns
            .extend(new.enumerate().map(|(nth, it)| (if index == 0 { nth / 2 } else { nth }, it)));
    }
    in_turns.sort_by_key(|(turn, _)| *turn);
    in_turns.into_iter().take(count).map(|(_, variation)| variation).collect()
}

/// The number of fields in the input, a field, a role, and the position among the field's values.
/// The position is `None` if the field has more values in some inputs than in others.
type Place = (usize, usize, Role, Option<usize>);

/// What the given inputs have in common.
struct Inputs<'a> {
    rows: &'a [Pieces],
    pools: BTreeMap<Place, Pool>,
    /// Whether every list of numbers is in rising order, which the handout may promise.
    are_sorted: bool,
}

impl<'a> Inputs<'a> {
    fn new(rows: &'a [Pieces]) -> Self {
        let orders: Vec<_> = rows.iter().flat_map(list_orders).collect();
        let are_sorted = orders.len() > 1 && !orders.contains(&false);
        let mut inputs = Inputs { rows, pools: BTreeMap::new(), are_sorted };
        for row in rows {
            for (at, place) in inputs.places(row) {
                inputs.pools.entry(place).or_default().add(&row.all[at]);
            }
        }
        inputs
    }

    fn has_fixed_length(&self, row: &Pieces, field: usize) -> bool {
        let count = row.count_in_field(field);
        let mut alike = self.rows.iter().filter(|other| other.kinds.len() == row.kinds.len());
        alike.all(|other| other.count_in_field(field) == count)
    }

    /// The place of each value, by the index of its piece.
    fn places(&self, row: &Pieces) -> BTreeMap<usize, Place> {
        let mut places = BTreeMap::new();
        for field in 0..row.kinds.len() {
            let has_positions = self.has_fixed_length(row, field);
            let values = row.values().into_iter().filter(|&at| row.all[at].field == field);
            for (nth, at) in values.enumerate() {
                let position = has_positions.then_some(nth);
                places.insert(at, (row.kinds.len(), field, row.all[at].role, position));
            }
        }
        places
    }
}

/// For each list of three or more numbers, whether it is sorted.
fn list_orders(row: &Pieces) -> Vec<bool> {
    let is_counted = row.all.iter().any(|piece| piece.role == Role::Count);
    let lists = row.lists().into_iter().filter(|list| list.has_brackets || is_counted);
    let numbers = lists.map(|it| row.all[it.pieces].iter().filter_map(|it| it.number()).collect());
    numbers.filter(|list: &Vec<f64>| list.len() > 2).map(|list| list.is_sorted()).collect()
}

/// One given input, which is being varied.
struct Base<'a> {
    inputs: &'a Inputs<'a>,
    pieces: &'a Pieces,
    row: usize,
    /// The values that are varied, each by the index of its piece.
    values: Vec<(usize, &'a Pool)>,
}

impl<'a> Base<'a> {
    fn new(inputs: &'a Inputs<'a>, pieces: &'a Pieces, row: usize) -> Self {
        let places: Vec<_> = inputs.places(pieces).into_iter().collect();
        let mut chosen: Vec<_> = spread(places.len()).take(MAX_VALUES).collect();
        chosen.sort_unstable();
        let values = chosen.into_iter().map(|nth| (places[nth].0, &inputs.pools[&places[nth].1]));
        Base { inputs, pieces, row, values: values.collect() }
    }

    fn with(&self, changes: &[(usize, &Pool, String)]) -> Variation {
        let mut pieces = self.pieces.clone();
        let mut distance = Distance::Usual;
        for (at, pool, text) in changes {
            let alike = self.values.iter().map(|it| it.1).filter(|other| other.overlaps(pool));
            let nearest = alike.map(|it| it.distance(text)).fold(pool.distance(text), Ord::min);
            let is_tie = self.pieces.all.iter().any(|it| it.is_value() && it.text == *text);
            distance = distance.max(if is_tie { Distance::Usual } else { nearest });
            pieces.all[*at].text.clone_from(text);
        }
        if self.inputs.are_sorted && list_orders(&pieces).contains(&false) {
            distance = Distance::Far;
        }
        Variation { row: self.row, texts: pieces.texts(), distance }
    }

    /// Replaces one value at a time. Every value gets its first replacement before any its second.
    fn with_each(&self, replacements: impl Fn(&Pool, usize) -> Vec<String>) -> Vec<Variation> {
        let mut all = Vec::new();
        for &(at, pool) in &self.values {
            let changed = replacements(pool, at).into_iter().map(|it| self.with(&[(at, pool, it)]));
            all.extend(changed.enumerate());
        }
        all.sort_by_key(|(nth, _)| *nth);
        all.into_iter().map(|(_, variation)| variation).collect()
    }

    /// Makes a value equal to another, to the sum of two others, or next to another.
    fn ties(&self) -> Vec<Variation> {
        let all = &self.pieces.all;
        self.with_each(|pool, at| {
            let others = self.values.iter().filter(|(other, _)| *other != at).map(|it| &all[it.0]);
            let others = others.filter(|other| other.role == all[at].role);
            if all[at].role == Role::Word {
                return others.map(|other| other.text.clone()).collect();
            }
            let numbers: Vec<_> = others.filter_map(|other| other.number()).collect();
            let sums = numbers.windows(2).map(|pair| pair[0] + pair[1]);
            let neighbours = numbers.iter().flat_map(|it| [it - 1.0, it + 1.0]);
            pool.near(numbers.iter().copied().chain(sums).chain(neighbours))
        })
    }

    /// Gives the first three numbers every order, with ties and without.
    fn orderings(&self) -> Vec<Variation> {
        let numbers =
            self.values.iter().copied().filter(|it| self.pieces.all[it.0].number().is_some());
        let numbers: Vec<_> = numbers.take(3).collect();
        let mut all = vec![Vec::new()];
        for &(at, pool) in &numbers {
            let small = numbers[0].1.three_small();
            let small = pool.near(small.iter().filter_map(|it| it.parse().ok()));
            let small = if small.is_empty() { pool.three_small() } else { small };
            let longer = |changes: &Vec<_>| {
                let with = |it: &String| [changes.clone(), vec![(at, pool, it.clone())]].concat();
                small.iter().map(with).collect::<Vec<_>>()
            };
            all = all.iter().flat_map(longer).collect();
        }
        all.iter().map(|changes| self.with(changes)).collect()
    }

    /// Keeps the start or the end of a list, if its length is free.
    fn shorter_lists(&self) -> Vec<Variation> {
        let counts =
            (0..self.pieces.all.len()).filter(|&at| self.pieces.all[at].role == Role::Count);
        let counts: Vec<_> = counts.collect();
        let mut all = Vec::new();
        for list in self.pieces.lists() {
            let (start, end) = (list.pieces.start, list.pieces.end);
            let length = list.pieces.len().div_ceil(2);
            let is_counted =
                matches!(counts[..], [at] if self.pieces.all[at].text == length.to_string());
            let is_whole_field = || {
                let field = self.pieces.all[start].field;
                self.pieces.count_in_field(field) == length
                    && self.pieces.all[start - 1].text.is_empty()
                    && !self.inputs.has_fixed_length(self.pieces, field)
            };
            if !(list.has_brackets || is_counted || counts.is_empty() && is_whole_field()) {
                continue;
            }
            for kept in (usize::from(!list.has_brackets)..length).take(4) {
                let width = (2 * kept).saturating_sub(1);
                for removed in [start + width..end, start..end - width] {
                    let mut pieces = self.pieces.clone();
                    pieces.all[removed].iter_mut().for_each(|piece| piece.text.clear());
                    if is_counted {
                        pieces.all[counts[0]].text = kept.to_string();
                    }
                    let has_empty = |row: &Pieces| row.all.iter().any(|it| it.text.contains("[]"));
                    let is_usual = kept > 0 || self.inputs.rows.iter().any(has_empty);
                    let distance = if is_usual { Distance::Usual } else { Distance::Near };
                    all.push(Variation { row: self.row, texts: pieces.texts(), distance });
                }
            }
        }
        all
    }

    /// Replaces all values at once, by usual ones.
    fn at_random(&self, constants: &Constants, random: &mut ChaCha8Rng) -> Variation {
        let mut fraction = || f64::from(random.next_u32()) / 2f64.powi(32);
        let change = |(at, pool): (usize, _)| {
            let mut special = Pool::constants(pool, &self.pieces.all[at], constants);
            special.retain(|text| pool.distance(text) == Distance::Usual);
            let special = special.get((2.0 * fraction() * special.len() as f64) as usize).cloned();
            Some((at, pool, special.or_else(|| pool.at(fraction()))?))
        };
        self.with(&self.values.iter().copied().filter_map(change).collect::<Vec<_>>())
    }
}
