// Calls a student's functions for viva. `calls/wire.rs` describes the input and the results. The
// arguments are the student's files, each of which starts by calling `vivaLoading`.
"use strict";

const fs = require("fs");
const path = require("path");
const url = require("url");

const MAX_DEPTH = 60;
const AN_EXIT = Symbol("exit");

/** @type {(name: string) => string} */
const plain = (name) => name.replaceAll("_", "").toLowerCase();
/** @type {(value: string, kind?: string) => string} */
const text = (value, kind = "s") => kind + Buffer.from(value).toString("hex");

/**
 * @param {() => string} next gives the next word
 * @param {Map<string, unknown>} variables
 * @param {boolean} wantsMap whether a map becomes a Map, and not a plain object
 * @returns {unknown}
 */
function read(next, variables, wantsMap) {
  const word = next();
  const rest = word.slice(1);
  const item = () => read(next, variables, wantsMap);
  const items = () => Array.from({ length: Number(rest) }, item);
  switch (word[0]) {
    case "i":
      return Number.isSafeInteger(Number(rest)) ? Number(rest) : BigInt(rest);
    case "d":
      return Number(rest);
    case "s":
      return Buffer.from(rest, "hex").toString();
    case "l":
    case "u":
      return items();
    case "e":
      return new Set(items());
    case "m": {
      const map = new Map(Array.from({ length: Number(rest) }, () => [item(), item()]));
      return wantsMap ? map : Object.fromEntries(map);
    }
    case "v":
      return variables.get(rest);
    default:
      return word === "n" ? null : word === "t";
  }
}

/** @type {(value: any, outer?: unknown[]) => string} */
function write(value, outer = []) {
  if (value === null || value === undefined) return "n";
  if (typeof value === "boolean") return value ? "t" : "f";
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return `i${value}`;
  if (typeof value === "number") return `d${value}`;
  if (typeof value === "string") return text(value);
  if (typeof value !== "object") return text(typeof value, "x");
  if (outer.length > MAX_DEPTH || outer.includes(value)) return text("endlessly nested object", "o");
  /** @type {(head: string, items: unknown[]) => string} */
  const all = (head, items) => [head, ...items.map((it) => write(it, [...outer, value]))].join(" ");
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (isPlain || value instanceof Map) {
    const pairs = isPlain ? Object.entries(value) : [...value];
    return all(`m${pairs.length}`, pairs.flat(1));
  }
  if (!(Symbol.iterator in value)) return text(`${value.constructor?.name} object`, "o");
  const items = [...value];
  return all(`${value instanceof Set ? "e" : "l"}${items.length}`, items);
}

/** @type {(owner: any, name: string) => Function | undefined} */
function member(owner, name) {
  const names = [name];
  for (let it = owner; it && ![Object.prototype, Function.prototype].includes(it); it = Object.getPrototypeOf(it)) {
    names.push(...Object.getOwnPropertyNames(it).filter((other) => plain(other) === plain(name)));
  }
  const found = names.find((it) => typeof owner?.[it] === "function");
  if (found) return owner[found];
  // A getter or a field stands for a method without parameters.
  const field = names.find((it) => owner?.[it] !== undefined);
  return field === undefined ? undefined : () => owner[field];
}

/** @type {(callee: unknown) => boolean} */
const isClass = (callee) => typeof callee === "function" && /^class\b/.test(String(callee));

/** Whether the function uses its parameter at this position as a Map. @type {(callee: Function, position: number) => boolean} */
function usesMap(callee, position) {
  const parameter = String(callee).match(/\(([^)]*)\)|\w+(?=\s*=>)/)?.[0].split(",")[position]?.match(/\w+/);
  const uses = `\\b${parameter}\\.(get|has|set|size|entries|keys|values|forEach|delete)\\b|\\bof ${parameter}\\b`;
  return new RegExp(uses).test(String(callee));
}

/** How much of a call's output is kept. */
let room = 0;
let printed = "";
/** The top-level names of each file, and what looks one up there. @type {[string[], (name: string) => any][]} */
let scopes = [];
/** @type {unknown} */
let loadError;

Object.assign(globalThis, {
  vivaLoading: (/** @type {string[]} */ names, /** @type {(name: string) => any} */ lookUp) => scopes.push([names, lookUp]),
});
const standardGlobals = new Set(Object.getOwnPropertyNames(globalThis));

/** Takes the place of `process.stdout.write`. @param {unknown} more */
function capture(more) {
  if (printed.length < room) printed += String(more);
  return true;
}

function deleteAddedGlobals() {
  const added = Object.keys(globalThis).filter((name) => !standardGlobals.has(name));
  added.forEach((name) => Reflect.deleteProperty(globalThis, name));
}

/**
 * Loads the files anew, so that their variables have their first values.
 * @param {string[]} files
 * @param {(file: string) => unknown} loadFile
 */
async function load(files, loadFile) {
  deleteAddedGlobals();
  [scopes, loadError] = [[], undefined];
  const { exit } = process;
  process.exit = () => {
    throw AN_EXIT;
  };
  for (const file of files) {
    try {
      await loadFile(file);
    } catch (error) {
      if (error !== AN_EXIT) loadError = error;
    }
  }
  process.exit = exit;
}

/** The function with this name, and the object that it belongs to. @type {(name: string) => [any, unknown]} */
function find(name) {
  const values = scopes.flatMap(([names, lookUp]) =>
    names.map((it) => {
      try {
        return { name: it, value: lookUp(it) };
      } catch {
        return { name: "", value: undefined };
      }
    }),
  );
  const functions = values.filter((it) => typeof it.value === "function" && plain(it.name) === plain(name));
  const found = functions.find((it) => it.name === name) ?? functions[0];
  if (found) return [found.value, undefined];
  for (const { value } of values) {
    const inner = isClass(value) && !member(value, name) && member(value.prototype, name) ? new value() : value;
    const isOwner = inner && (isClass(value) || Object.getPrototypeOf(inner) === Object.prototype);
    if (isOwner && member(inner, name)) return [member(inner, name), inner];
  }
  if (loadError) throw loadError;
  return [undefined, undefined];
}

/** The words for an exception. @type {(error: any) => string} */
function describe(error) {
  // viva explains a missing module in the same way as in a dialogue.
  if (/MODULE_NOT_FOUND/.test(error?.code)) throw error;
  const classes = [];
  for (let it = error instanceof Error ? error.constructor : null; it?.name; it = Object.getPrototypeOf(it)) {
    classes.push(it.name);
  }
  const frames = [...String(error?.stack).matchAll(/(\/[^\s()?:]+)(?:\?\d+)?:(\d+):\d+/g)];
  const places = frames.map(([, file, line]) => `${text(file)} i${line}`);
  return [write(classes), text(String(error?.message ?? error).slice(0, 300)), ...places].join(" ");
}

/**
 * @param {string} header the first line of the input
 * @param {string} line
 * @param {(line: string) => void} report
 */
async function runSequence(header, line, report) {
  room = parseInt(header, 10);
  const words = line.split(" ").values();
  const next = () => String(words.next().value);
  const variables = new Map();
  for (let left = Number(next()); left > 0; left--) {
    const [name, variable, owner, count] = [next(), next(), next(), Number(next())];
    let result;
    /** @type {unknown[] | undefined} */
    let values;
    printed = "";
    try {
      const [callee, object] = owner === "-1" ? find(name) : [member(variables.get(owner), name), variables.get(owner)];
      const hasMap = callee && line.includes(" m");
      values = Array.from({ length: count }, (_, at) => read(next, variables, hasMap && usesMap(callee, at)));
      result = ["missing"];
      if (callee) {
        const isConstructor = isClass(callee) || (variable !== "-1" && !object && callee.prototype && /\bthis\b/.test(callee));
        const value = isConstructor ? new callee(...values) : await callee.apply(object, values);
        variables.set(variable, value);
        const isProcedure = value === undefined && !/\breturn\b[ \t]*[^\s;}]|^[^{]*=>\s*[^\s{]/.test(callee);
        const reported = isProcedure ? values : [variable === "-1" ? value : null, ...values];
        result = [isProcedure ? "finished" : "returned", ...reported.map((it) => write(it))];
      }
    } catch (error) {
      result = ["raised", describe(error instanceof ReferenceError ? (loadError ?? error) : error)];
    }
    report(`${[result[0], text(printed), ...result.slice(1)].join(" ")}\n`);
    if (!values || result[0] === "missing" || (result[0] === "raised" && variable !== "-1")) break;
  }
  report("done\n");
}

async function main() {
  const files = process.argv.splice(2);
  const [header, ...sequences] = fs.readFileSync(0, "utf8").trimEnd().split("\n");
  const results = fs.openSync(".viva-results", "a");
  const report = (/** @type {string} */ line) => fs.writeSync(results, line);
  process.stdout.write = capture;
  // The functions get plain text from console.log, as they would through a pipe.
  globalThis.console = new console.Console({ stdout: process.stdout, stderr: process.stderr, colorMode: false });
  report("started\n");
  for (const [number, line] of sequences.entries()) {
    const own = Object.keys(require.cache).filter((file) => file.startsWith(path.join(__dirname, "..", "src")));
    own.forEach((file) => delete require.cache[file]);
    await load(files, (file) => (file.endsWith(".mjs") ? import(`${url.pathToFileURL(file)}?${number}`) : void require(file)));
    require.cache[__filename]?.children.splice(0);
    await runSequence(header, line, report);
  }
  process.exit(0);
}

module.exports = { capture, deleteAddedGlobals, load, runSequence };
if (require.main === module) main();
