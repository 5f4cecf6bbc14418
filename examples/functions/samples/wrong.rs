pub fn median(a: u32, b: u32, c: u32) -> u32 {
    a.min(b).max(a.max(b).min(c))
}

pub fn is_palindrome(word: String) -> bool {
    word.chars().next() == word.chars().last()
}

pub fn mean(numbers: Vec<i32>) -> i32 {
    numbers.iter().sum::<i32>() / numbers.len() as i32
}

pub fn rotate(numbers: &mut [i32]) {
    numbers.rotate_left(1);
}

pub fn stairs(n: usize) {
    (1..n).for_each(|stars| println!("{}", "*".repeat(stars)));
}

pub struct Account(i64);

impl Account {
    pub fn new() -> Self {
        Account(0)
    }

    pub fn deposit(&mut self, amount: i64) {
        self.0 += amount;
    }

    pub fn withdraw(&mut self, amount: i64) -> Result<i64, String> {
        self.0 -= amount;
        Ok(self.0)
    }

    pub fn balance(&self) -> i64 {
        self.0
    }
}
