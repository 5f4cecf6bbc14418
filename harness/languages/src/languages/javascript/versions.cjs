// The host that runs edited versions of a JavaScript program, one after another in one process.
// Its arguments are those of `calls.cjs`. The frame `S` brings the path and the text of each file,
// in which loops and functions call `vivaStep`.
"use strict";

const EventEmitter = require("events");
const path = require("path");
const { promisify } = require("util");
const { Modules } = require("./modules.cjs");
const { Run, receive, send } = require("./run.cjs");

const roots = process.argv.slice(2);
const { setImmediate } = globalThis;
let run = new Run(0);
const modules = new Modules(() => run);
let randomState = 0;
/** @type {(text: string) => unknown} */
let printOutput = () => undefined;
let printError = printOutput;

/** A stream that is no terminal, so that readline neither echoes nor edits. @param {(text: string) => unknown} print */
function screen(print) {
  /** @type {(text: unknown, ...rest: unknown[]) => boolean} */
  const write = (text, ...rest) => {
    print(String(text));
    const callback = rest.at(-1);
    if (typeof callback === "function") process.nextTick(callback);
    return true;
  };
  return /** @type {any} */ (Object.assign(new EventEmitter(), { write }));
}

/** @param {boolean} repeats */
function timerFunction(repeats) {
  /** @type {(action: Function, delay?: unknown, ...args: unknown[]) => unknown} */
  const start = (action, delay, ...args) => run.addTimer(() => action(...args), delay, repeats);
  const promised = (/** @type {unknown} */ delay) => new Promise((resolve) => start(resolve, delay));
  return Object.assign(start, { [promisify.custom]: promised });
}

function replaceSurroundings() {
  const [stdout, stderr] = [screen((text) => printOutput(text)), screen((text) => printError(text))];
  Object.defineProperties(process, { stdin: { get: () => run.stdin }, stdout: { value: stdout }, stderr: { value: stderr } });
  process.exit = (code) => run.abandon("e", Number(code ?? process.exitCode ?? 0) & 0xff);
  process.on("uncaughtException", (error) => run.crash(error));
  process.on("newListener", () => run.abandon("u"));
  const clear = (/** @type {any} */ timer) => run.timers.delete(timer);
  Object.assign(globalThis, {
    console: new console.Console({ stdout, stderr, colorMode: false, ignoreErrors: false }),
    setTimeout: timerFunction(false),
    setInterval: timerFunction(true),
    setImmediate: (/** @type {Function} */ action, /** @type {unknown[]} */ ...args) => run.addTimer(() => action(...args), 0, false),
    clearTimeout: clear,
    clearInterval: clear,
    vivaStep() {
      if (++run.steps > run.maxSteps) run.abandon("t");
    },
  });
  // The same versions must get the same numbers each time. This is the generator "minstd".
  Math.random = () => (randomState = (randomState * 48271) % 0x7fffffff) / 0x7fffffff;
  if ("prompt" in globalThis) modules.load(path.join(__dirname, "keyboard.cjs"));
}

replaceSurroundings();
// It takes the global variables that exist by now for the standard ones.
const calls = require("./calls.cjs");

async function makeCalls() {
  const own = run;
  const [header, sequence] = own.read(Infinity).toString().split("\n");
  [printOutput, printError] = [calls.capture, () => {}];
  own.print("started\n");
  await calls.load(roots, (file) => void modules.load(file));
  await calls.runSequence(header, sequence, (line) => own.print(line));
  own.finish("e");
}

function runScript() {
  printOutput = printError = (text) => run.print(text);
  calls.deleteAddedGlobals();
  modules.load(roots[0], true);
}

/** Does one thing, and then all that follows from it without a wait. @param {() => unknown} action */
function settle(action) {
  try {
    action();
  } catch (error) {
    run.crash(error);
  }
  return new Promise((resolve) => setImmediate(resolve));
}

/** @param {boolean} makesCalls @param {string[]} args */
async function play(makesCalls, args) {
  modules.forget();
  process.argv = [process.execPath, roots[0], ...args];
  process.exitCode = undefined;
  await settle(makesCalls ? makeCalls : runScript);
  while (!run.end) await settle(() => run.wake() || run.finish("e", Number(process.exitCode ?? 0) & 0xff));
  run.send(run.end.letter, run.end.number, run.end.summary);
}

/** @param {Buffer} selection */
function select(selection) {
  randomState = 123456789;
  try {
    modules.select(selection.toString().split("\0"));
    return true;
  } catch {
    return false;
  }
}

async function serve() {
  /** @type {string[]} */
  const args = [];
  let piped;
  send("y");
  for (;;) {
    const { letter, steps, bytes } = receive();
    if (letter === "S") send(select(bytes) ? "y" : "n");
    else if (letter === "A") args.push(bytes.toString());
    else if (letter === "P") piped = bytes;
    else {
      [run, piped] = [new Run(steps, piped), undefined];
      await play(letter === "C", args.splice(0));
    }
  }
}

serve();
