// If the output is a terminal, readline prints every line that it reads, even from a pipe.
"use strict";

if (process.stdout.isTTY) {
  Object.defineProperty(process.stdout, "isTTY", { configurable: true, get: () => Boolean(process.stdin.isTTY) });
}
