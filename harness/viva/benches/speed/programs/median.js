const readline = require("readline/promises");

async function main() {
  const keyboard = readline.createInterface({ input: process.stdin, output: process.stdout });
  const numbers = [];
  for (let i = 1; i <= 3; i++) {
    numbers.push(Number(await keyboard.question(`Number ${i}: `)));
  }
  console.log(`The median is ${numbers.sort((a, b) => a - b)[1]}`);
  keyboard.close();
}

main();
