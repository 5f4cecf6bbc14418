// Undoes what a JavaScript program has changed in the objects that all programs share.
"use strict";

/** The modules that programs are known to change, as when they replace a function in them. */
const MODULES = ["events", "fs", "os", "path", "readline", "readline/promises", "util"];

const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, isExtensible } = Object;
const { defineProperty, is } = Object;

/**
 * Records the global variables, the built-in objects and their prototypes, the listeners of
 * `process` and its output, and the loaded files.
 * @returns {() => void} restores all of that, or throws if that is impossible.
 */
function takeSnapshot() {
  const emitters = [process, process.stdout, process.stderr];
  const modules = MODULES.map((name) => require(name));
  const members = [globalThis, ...modules].flatMap(valuesOf);
  const classes = members.filter((it) => typeof it === "function" && /^[A-Z]/.test(it.name));
  const objects = members.filter((it) => typeof it === "object" && it !== null);
  const shared = new Set([
    ...[...emitters, ...modules, process.env, require.cache, Buffer, Buffer.prototype],
    ...[...objects, ...classes, ...classes.map((it) => it.prototype).filter(Boolean)],
  ]);
  const restorers = [...emitters.map(recordListeners), ...[...shared].map(recordProperties)];
  return () => restorers.forEach((restore) => restore());
}

/**
 * The values of an object's properties, without those that Node loads on first use.
 * @param {object} object
 * @returns {any[]}
 */
function valuesOf(object) {
  return getOwnPropertyNames(object).map((name) => getOwnPropertyDescriptor(object, name)?.value);
}

/** @param {NodeJS.EventEmitter} emitter */
function recordListeners(emitter) {
  const known = new Set(emitter.eventNames().flatMap((name) => emitter.rawListeners(name)));
  return () => {
    for (const name of emitter.eventNames()) {
      for (const listener of emitter.rawListeners(name)) {
        if (!known.has(listener)) emitter.off(name, /** @type {() => void} */ (listener));
      }
    }
  };
}

/** @param {any} object */
function recordProperties(object) {
  const [prototype, wasExtensible] = [getPrototypeOf(object), isExtensible(object)];
  const properties = new Map(Object.entries(Object.getOwnPropertyDescriptors(object)));
  return () => {
    if (getPrototypeOf(object) !== prototype || isExtensible(object) !== wasExtensible) {
      throw new Error("the program has changed an object for good");
    }
    for (const name of getOwnPropertyNames(object)) {
      if (!properties.has(name)) delete object[name];
    }
    properties.forEach((before, name) => {
      const now = getOwnPropertyDescriptor(object, name);
      if (!now || !is(now.value, before.value) || now.get !== before.get) {
        defineProperty(object, name, before);
      }
    });
  };
}

module.exports = { takeSnapshot };
