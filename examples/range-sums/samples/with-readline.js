const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
lines.on("line", (line) => {
  const [first, last] = line.split(" ").map(BigInt);
  if (last !== undefined) process.stdout.write(`${((first + last) * (last - first + 1n)) / 2n} `);
});
