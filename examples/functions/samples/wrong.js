export function median(a, b, c) {
  return [a, b, c].sort()[1];
}

export function isPalindrome(word) {
  return word === word.reverse();
}

export const mean = (numbers) => Math.round(numbers.reduce((a, b) => a + b) / numbers.length);

export function rotate(numbers) {
  numbers.push(numbers.shift());
}

export function stairs(n) {
  let i = 1;
  while (i <= n) {
    const line = "*".repeat(i);
  }
}

export default class Account {
  deposit(amount) {
    this.total += amount;
  }

  withdraw(amount) {
    this.total -= amount;
  }

  balance() {
    return this.total;
  }
}
