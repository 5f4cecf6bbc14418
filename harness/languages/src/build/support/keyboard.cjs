// A browser's prompt, alert and confirm, and what beginners use of the packages prompt-sync and
// readline-sync, all reading one line at a time from the terminal.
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
 * Asks until the answer fits. Without input there is nothing left to do.
 * @param {unknown} question
 * @param {RegExp} fitting
 * @param {string} [complaint]
 * @returns {string}
 */
function insist(question, fitting, complaint) {
  for (;;) {
    const answer = (ask(question) ?? process.exit(0)).trim();
    if (fitting.test(answer)) return answer;
    if (complaint) console.log(complaint);
  }
}

/** @type {(question: unknown) => string} */
const yesOrNo = (question) => `${String(question).replace(/\s*:?\s*$/, "")} [y/n]: `;
const NOT_A_NUMBER = "Input valid number, please.";

/** @type {Record<string, (question?: unknown) => unknown>} */
const readlineSync = {
  question: (question) => insist(question, /^/),
  prompt: () => insist("> ", /^/),
  questionInt: (question) => parseInt(insist(question, /^[-+]?\d/, NOT_A_NUMBER), 10),
  questionFloat: (question) => parseFloat(insist(question, /^[-+]?\.?\d/, NOT_A_NUMBER)),
  keyIn: (question) => insist(question, /./)[0],
  keyInYN: (question) => ({ y: true, n: false })[insist(yesOrNo(question), /^/).toLowerCase()[0]] ?? "",
  keyInYNStrict: (question) => /^y/i.test(insist(yesOrNo(question), /^[yn]/i)),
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
  confirm: (/** @type {unknown} */ question) => /^(y|ok)/i.test(insist(yesOrNo(question), /^/)),
});

module.exports = { promptSync: () => prompt, readlineSync };
