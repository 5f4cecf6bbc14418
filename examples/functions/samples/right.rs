fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    let mut all = [a, b, c];
    all.sort();
    all[1]
}

fn is_palindrome(word: &str) -> bool {
    word.chars().eq(word.chars().rev())
}

fn mean(numbers: &[u32]) -> Option<f64> {
    (!numbers.is_empty()).then(|| numbers.iter().sum::<u32>() as f64 / numbers.len() as f64)
}

fn rotate(numbers: &mut Vec<i32>) {
    if !numbers.is_empty() {
        numbers.rotate_left(1);
    }
}

fn stairs(n: usize) {
    (1..=n).for_each(|stars| println!("{}", "*".repeat(stars)));
}

struct TooLittle;

#[derive(Default)]
struct Account {
    total: u64,
}

impl Account {
    fn deposit(&mut self, amount: u64) {
        self.total += amount;
    }

    fn withdraw(&mut self, amount: u64) -> Result<(), TooLittle> {
        self.total = self.total.checked_sub(amount).ok_or(TooLittle)?;
        Ok(())
    }

    fn balance(&self) -> u64 {
        self.total
    }
}

fn main() {
    stairs(3);
}
