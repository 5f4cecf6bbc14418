// Substitutes for a browser's prompt, alert and confirm, and for the common functions of the
// packages prompt-sync and readline-sync. They all read one line at a time from the terminal.
// This file must also run on Node 12.
"use strict";

const fs = require("fs");

/**
 * @param {unknown} [question]
 * @returns {string | null} the line, or null at the end of the input
 */
function ask(question = "") {
  process.stdout.write(String(question));
  const byte = Buffer.alloc(1);
  const line = [];
  while (fs.readSync(0, byte, 0, 1, null) === 1) {
    if (byte[0] === 10) return Buffer.from(line).toString();
    line.push(byte[0]);
  }
  return line.length > 0 ? Buffer.from(line).toString() : null;
}

/**
 * Asks until the answer is valid. The program exits at the end of the input.
 * @param {unknown} question
 * @param {RegExp} valid
 * @param {string} [errorMessage]
 * @returns {string}
 */
function askUntilValid(question, valid, errorMessage) {
  for (;;) {
    const line = ask(question);
    const answer = (line === null ? process.exit(0) : line).trim();
    if (valid.test(answer)) return answer;
    if (errorMessage) console.log(errorMessage);
  }
}

/** @type {(question: unknown) => string} */
const yesOrNo = (question) => `${String(question).replace(/\s*:?\s*$/, "")} [y/n]: `;
const NOT_A_NUMBER = "Input valid number, please.";

/** @type {Record<string, (question?: unknown) => unknown>} */
const readlineSync = {
  question: (question) => askUntilValid(question, /^/),
  prompt: () => askUntilValid("> ", /^/),
  questionInt: (question) => parseInt(askUntilValid(question, /^[-+]?\d/, NOT_A_NUMBER), 10),
  questionFloat: (question) => parseFloat(askUntilValid(question, /^[-+]?\.?\d/, NOT_A_NUMBER)),
  keyIn: (question) => askUntilValid(question, /./)[0],
  keyInYN: (question) => {
    const answer = askUntilValid(yesOrNo(question), /^/);
    return /^[yn]/i.test(answer) ? /^y/i.test(answer) : "";
  },
  keyInYNStrict: (question) => /^y/i.test(askUntilValid(yesOrNo(question), /^[yn]/i)),
  keyInPause: (question = "Continue...") => void ask(`${question} (Hit any key)`),
  setDefaultOptions: () => undefined,
};

/** @type {(question?: unknown, preset?: unknown) => string | null} */
function prompt(question, preset) {
  const answer = ask(question);
  return answer === "" && typeof preset === "string" ? preset : answer;
}

Object.assign(globalThis, {
  prompt: (/** @type {unknown} */ question = "", /** @type {unknown} */ preset) => prompt(`${question} `, preset),
  alert: (/** @type {unknown} */ text = "") => console.log(String(text)),
  confirm: (/** @type {unknown} */ question) => /^(y|ok)/i.test(askUntilValid(yesOrNo(question), /^/)),
});

module.exports = { promptSync: () => prompt, readlineSync };
