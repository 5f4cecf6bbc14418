const LIMIT: i32 = 10;

fn half_sum(n: i32) -> i32 {
    if n <= 0 { 0 } else { n / 2 + half_sum(n - 1) }
}

fn main() {
    let mut total = 0;
    for round in 1..5 {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        let n: i32 = line.trim().parse().unwrap_or(0);
        if n == 0 {
            break;
        } else if n > LIMIT {
            continue;
        }
        total += half_sum(n) * round;
    }
    while total > 20 {
        total -= LIMIT;
    }
    println!("sum {}", total + 1);
}
