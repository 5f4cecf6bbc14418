// Makes a `process.stdin` for each dialogue. Node makes only one, and it cannot be used again once
// it has ended.
"use strict";

const net = require("net");
const tty = require("tty");

/**
 * A stream for descriptor 0 that behaves like Node's own: it keeps the process alive only while
 * the program listens to it.
 * @param {() => boolean} hasEnded is asked whenever input arrives. If it says yes, that is dropped.
 * @returns {net.Socket}
 */
function createStdin(hasEnded) {
  const options = { fd: 0, readable: true, writable: false, manualStart: true };
  /** @type {any} Node has no public way to stop a socket's reading. */
  const stream = tty.isatty(0) ? new tty.ReadStream(0) : new net.Socket(options);
  stream.fd = 0;
  const stopReadingUnlessFlowing = () => {
    if (stream._handle?.reading && !stream.readableFlowing) {
      stream._handle.reading = stream._readableState.reading = false;
      stream._handle.readStop();
    }
  };
  stopReadingUnlessFlowing();
  stream.on("pause", () => process.nextTick(stopReadingUnlessFlowing));
  const push = stream.push.bind(stream);
  stream.push = (/** @type {unknown[]} */ ...args) => !hasEnded() && push(...args);
  return stream;
}

module.exports = { createStdin };
