"use strict";
const prompt = require("prompt-sync")();

const median = (a, b, c) => [a, b, c].sort((x, y) => x - y)[1];

function isPalindrome(word) {
  return word === [...word].reverse().join("");
}

let sum = 0;
function mean(numbers) {
  for (const number of numbers) sum += number;
  return sum / numbers.length;
}

function rotate(numbers) {
  if (numbers.length > 0) numbers.push(numbers.shift());
}

function stairs(n) {
  for (let i = 1; i <= n; i++) console.log("*".repeat(i));
}

class Account {
  #total = 0;

  deposit(amount) {
    return (this.#total += amount);
  }

  withdraw(amount) {
    if (amount > this.#total) throw new RangeError("too little");
    this.#total -= amount;
  }

  get balance() {
    return this.#total;
  }
}

console.log(mean([1, 2, 3]));
const word = prompt("Word? ");
console.log(isPalindrome(word));
