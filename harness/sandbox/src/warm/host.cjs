// Runs a student's JavaScript program once for each dialogue, in one Node process.
//
// Commands come on descriptor 3, and each report on descriptor 4 is a wait status. A dialogue goes:
// 1. The host reports 0 if it is ready, and viva sends a request.
// 2. The host reports how the program ended, and waits for the command to stop. If that command
//    comes first, the host finds it when the program next reads.
// 3. The host cancels all that the program waits for, lets the event loop run empty, and undoes the
//    program's changes. viva discards whatever is printed meanwhile.
"use strict";

const fs = require("fs");
const Module = require("module");
const { pathToFileURL } = require("url");
const { takeSnapshot } = require("./snapshot.cjs");
const { createStdin } = require("./stdin.cjs");

/** @typedef {{ argv: string[], folder: string, piped: boolean }} Request */

const COMMANDS = 3;
const REPORTS = 4;
const PIPED_INPUT = "/dev/fd/5";
/** The wait status of an aborted process. It makes viva repeat the dialogue in a new process. */
const CRASHED = 6;
/** A process that has grown beyond this size asks to be replaced. */
const MAX_RESIDENT_KB = 100 << 10;
/** Thrown to unwind the stack of a program that has exited or been stopped. */
const ENDED = Symbol("the dialogue has ended");

const { openSync, closeSync, readSync, writeSync } = fs;
const { setImmediate, setTimeout, clearTimeout } = globalThis;
const internals = /** @type {{ reallyExit(code: number): never, _exiting: boolean }} */ (
  /** @type {unknown} */ (process)
);
const loader = /** @type {{ _load(file: string, parent: null, isMain: boolean): void }} */ (
  /** @type {unknown} */ (Module)
);
const { reallyExit } = internals;
const terminal = fs.readlinkSync("/dev/fd/0");
const commandsWithoutWaiting = openSync(`/dev/fd/${COMMANDS}`, fs.constants.O_NONBLOCK);

let count = 0;
let isRunning = false;
let isPiped = false;
/** Whether an ES module has yet to get past its last top-level `await`. */
let isLoading = false;
/** @type {import("net").Socket | undefined} */
let stdin;
/** @type {Set<NodeJS.Timeout>} */
const timers = new Set();
/** @type {Set<number>} */
const openFiles = new Set();

/** @param {number} status */
function report(status) {
  writeSync(REPORTS, Uint8Array.of(0, 0, status >> 8, status));
}

/** @param {number} length */
function receive(length) {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    filled += readSync(COMMANDS, bytes, filled, length - filled, null) || reallyExit(0);
  }
  return bytes;
}

/** Call it after each read. Ends the dialogue if viva has sent the command to stop. */
function hasEnded() {
  if (isRunning && !isPiped) {
    try {
      readSync(commandsWithoutWaiting, Buffer.alloc(1));
    } catch {
      return false;
    }
    report(0);
    cancel();
  }
  return !isRunning;
}

/** @param {number} status */
function end(status) {
  internals._exiting = false;
  if (isRunning) {
    report(status);
    receive(1);
    cancel();
  }
}

function cancel() {
  isRunning = false;
  timers.forEach(clearTimeout);
  // Node keeps waking up for a cleared timer, unless an earlier one takes its place.
  if (timers.size > 0) setTimeout(() => {});
  timers.clear();
  stdin?.removeAllListeners().destroy();
}

/** @param {Request} request */
function start({ argv, folder, piped }) {
  // A new descriptor gets the lowest free number. This also undoes the last program's settings.
  closeSync(0);
  if (openSync(piped ? PIPED_INPUT : terminal, piped ? "r" : "r+") !== 0) reallyExit(1);
  process.chdir(folder);
  process.env.HOME = process.env.TMPDIR = folder;
  process.argv = [process.execPath, ...argv];
  [isRunning, isPiped, isLoading, stdin] = [true, piped, argv[0].endsWith(".mjs"), undefined];
  if (!isLoading) return loader._load(argv[0], null, true);
  // This updates the `stdin` that a module imports from "node:process".
  Module.syncBuiltinESMExports();
  // Node evaluates a module again only if it has another address.
  import(`${pathToFileURL(argv[0])}?${count++}`).then(() => (isLoading = false));
}

/** Does the next thing, each time that the event loop has run empty. */
function step() {
  if (isRunning) return isLoading ? end(CRASHED) : process.exit();
  try {
    openFiles.forEach((file) => closeSync(file));
    openFiles.clear();
    process.exitCode = undefined;
    restore();
  } catch {
    reallyExit(1);
  }
  report(process.resourceUsage().maxRSS < MAX_RESIDENT_KB ? 0 : 1 << 8);
  start(JSON.parse(receive(receive(4).readUInt32BE()).toString()));
}

/**
 * Replaces a function by one that looks the same, and leaves each call to `handler`.
 * @param {object} owner
 * @param {string} name
 * @param {(call: () => any, args: any[]) => unknown} handler
 */
function intercept(owner, name, handler) {
  /** @type {ProxyHandler<Function>["apply"]} */
  const apply = (original, self, args) => handler(() => Reflect.apply(original, self, args), args);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

for (const name of ["setTimeout", "setInterval"]) {
  intercept(globalThis, name, (call) => {
    if (!isRunning) throw ENDED;
    const timer = call();
    timers.add(timer);
    return timer;
  });
}
for (const name of ["readSync", "readFileSync"]) {
  intercept(fs, name, (call) => {
    const result = isRunning && call();
    if (hasEnded()) throw ENDED;
    return result;
  });
}
intercept(fs, "openSync", (call) => {
  const file = call();
  openFiles.add(file);
  return file;
});
intercept(fs, "closeSync", (call, [file]) => {
  openFiles.delete(file);
  return call();
});
Object.defineProperty(process, "stdin", { get: () => (stdin ??= createStdin(hasEnded)) });
// `process.exit` calls this after the program's listeners for "exit".
internals.reallyExit = (/** @type {number} */ code) => {
  end((code & 0xff) << 8);
  throw ENDED;
};
process.on("uncaughtException", () => end(CRASHED));
process.on("beforeExit", () => setImmediate(step));
delete process.mainModule;
const restore = takeSnapshot();
