// Loads a program's files in the host, from the text of the selected version.
"use strict";

const fs = require("fs");
const { createRequire, isBuiltin } = require("module");
const path = require("path");
const vm = require("vm");

/** @typedef {import("./run.cjs").Run} Run */
/** @typedef {{ exports: unknown }} Module */

/** Node's modules with which one run cannot affect the next. */
const HARMLESS = /^(assert|assert\/strict|events|os|path|process|readline|readline\/promises|util)$/;
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

/** @type {(text: string, filename: string) => Function} */
const compile = (text, filename) => vm.compileFunction(text.replace(/^#!/, "//"), PARAMETERS, { filename });

/** The part of `fs` that reads and writes the standard streams. @param {() => Run} run */
function streamsOnly(run) {
  /** @type {(file: unknown) => number} */
  const input = (file) => ([0, "/dev/stdin"].includes(/** @type {any} */ (file)) ? 0 : run().abandon("u"));
  /** @type {Record<string | symbol, (...args: any[]) => unknown>} */
  const functions = {
    openSync: input,
    closeSync: input,
    readFileSync(file, options) {
      input(file);
      const parts = [];
      for (let part; (part = run().read(Infinity)).length > 0; ) parts.push(part);
      const encoding = options?.encoding ?? options;
      return typeof encoding === "string" ? Buffer.concat(parts).toString(/** @type {any} */ (encoding)) : Buffer.concat(parts);
    },
    readSync(file, buffer, offset = 0, length = buffer.length - offset) {
      if (input(file) || typeof offset !== "number") run().abandon("u");
      return run().read(length).copy(buffer, offset);
    },
    writeSync(file, text) {
      if (file !== 1 || typeof text !== "string") run().abandon("u");
      process.stdout.write(text);
      return Buffer.byteLength(text);
    },
  };
  return new Proxy(functions, { get: (_, name) => functions[name] ?? (() => run().abandon("u")) });
}

class Modules {
  /** The student's files in the selected version. @type {Map<string, Function>} */
  edited = new Map();
  /** All other files. @type {Map<string, Function>} */
  others = new Map();
  /** The file for each importer and name. @type {Map<string, string>} */
  resolved = new Map();
  /** @type {Map<string, Module>} */
  loaded = new Map();
  /** @type {Module | undefined} */
  main;

  /** @param {() => Run} run gives the current run */
  constructor(run) {
    this.run = run;
    this.fs = streamsOnly(run);
  }

  /** Throws if a file has a syntax error. @param {string[]} fields paths and texts, in turns */
  select(fields) {
    for (let at = 0; at + 1 < fields.length; at += 2) this.edited.set(fields[at], compile(fields[at + 1], fields[at]));
  }

  forget() {
    this.loaded.clear();
    this.main = undefined;
  }

  /** @param {string} file */
  load(file, isMain = false) {
    const known = this.loaded.get(file);
    if (known) return known.exports;
    if (file.endsWith(".json")) return JSON.parse(fs.readFileSync(file, "utf8"));
    if (!this.edited.has(file) && !this.others.has(file)) this.others.set(file, compile(fs.readFileSync(file, "utf8"), file));
    const module = { exports: {} };
    this.loaded.set(file, module);
    if (isMain) this.main = module;
    const require = Object.assign((/** @type {string} */ name) => this.require(name, file), { main: this.main });
    const code = this.edited.get(file) ?? this.others.get(file);
    code?.call(module.exports, module.exports, require, module, file, path.dirname(file));
    return module.exports;
  }

  /** @param {string} name @param {string} importer @returns {unknown} */
  require(name, importer) {
    if (isBuiltin(name)) {
      const plain = name.replace("node:", "");
      return plain === "fs" ? this.fs : HARMLESS.test(plain) ? require(name) : this.run().abandon("u");
    }
    const key = `${importer}\0${name}`;
    const file = this.resolved.get(key) ?? createRequire(importer).resolve(name);
    this.resolved.set(key, file);
    return this.load(file);
  }
}

module.exports = { Modules };
