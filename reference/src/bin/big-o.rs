//! Counts the steps of the three square roots as n grows. A step is one pass of a loop.

/// A root, and the steps that it took.
struct Run {
    root: u64,
    steps: u64,
}

fn square_root_a(n: u64) -> Run {
    let mut i = 0;
    while i * i <= n {
        i += 1;
    }
    Run { root: i - 1, steps: i }
}

/// As in the handout, this gives 0 for n = 1. Unlike there, the square has room to grow.
fn square_root_b(n: u64) -> Run {
    let (mut low, mut high, mut steps) = (0, n, 0);
    while high - low > 1 {
        let middle = (low + high) / 2;
        if middle * middle <= n {
            low = middle;
        } else {
            high = middle;
        }
        steps += 1;
    }
    Run { root: low, steps }
}

/// `n` must be a perfect square.
fn square_root_c(mut n: u64) -> Run {
    let (mut root, mut factor, mut steps) = (1, 2, 0);
    while n > 1 {
        if n.is_multiple_of(factor) {
            n = n / factor / factor;
            root *= factor;
        } else {
            factor += 1;
        }
        steps += 1;
    }
    Run { root, steps }
}

/// The most steps that a method takes on any perfect square up to `n`.
fn worst_case(method: fn(u64) -> Run, n: u64) -> u64 {
    let mut worst = 0;
    for root in 2..=n.isqrt() {
        let run = method(root * root);
        assert_eq!(run.root, root);
        worst = worst.max(run.steps);
    }
    worst
}

/// Each n is 16 times the one before.
const SIZES: [u64; 5] = [1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 24];

fn main() {
    println!("{:>10} {:>6} {:>6} {:>6}", "n", "A", "B", "C");
    for n in SIZES {
        let [a, b, c] = [square_root_a, square_root_b, square_root_c].map(|m| worst_case(m, n));
        println!("{n:>10} {a:>6} {b:>6} {c:>6}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds whose ratio to a method's steps stays level as n grows.
    fn fitting_bounds(method: fn(u64) -> Run) -> Vec<&'static str> {
        let steps = SIZES.map(|n| worst_case(method, n) as f64);
        let bounds = |n: f64| {
            [
                ("O(1)", 1.0),
                ("O(log log n)", n.log2().log2()),
                ("O(log n)", n.log2()),
                ("O(log² n)", n.log2().powi(2)),
                ("O(∛n)", n.cbrt()),
                ("O(√n)", n.sqrt()),
                ("O(√n log n)", n.sqrt() * n.log2()),
                ("O(n)", n),
            ]
        };
        let mut fitting = Vec::new();
        for (index, (name, first)) in bounds(SIZES[0] as f64).into_iter().enumerate() {
            let level = SIZES.iter().zip(steps).all(|(&n, count)| {
                let ratio = (count / bounds(n as f64)[index].1) / (steps[0] / first);
                (0.7..1.4).contains(&ratio)
            });
            if level {
                fitting.push(name);
            }
        }
        fitting
    }

    #[test]
    fn the_counts_fit_the_key_and_no_other_bound() {
        let rubric = include_str!("../../../assignments/big-o/assignment.toml");
        let keys = rubric.lines().filter_map(|line| line.strip_prefix("key = "));
        let keys: Vec<_> = keys.map(|key| vec![key.trim_matches('"')]).collect();
        assert_eq!(keys, [square_root_a, square_root_b, square_root_c].map(fitting_bounds));
    }

    #[test]
    fn c_is_slowest_on_the_square_of_a_prime() {
        assert_eq!(square_root_c(1021 * 1021).steps, worst_case(square_root_c, 1 << 20));
        assert_eq!(square_root_c(1 << 20).steps, 10);
    }

    #[test]
    fn b_has_the_faults_that_the_key_notes() {
        assert_eq!(square_root_b(1).root, 0);
        let first_square_overflows = |n: &i32| (n / 2).checked_mul(n / 2).is_none();
        assert_eq!((0..100_000).find(first_square_overflows), Some(92_682));
    }
}
