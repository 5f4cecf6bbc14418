// One run in the host: its frames, its standard streams, its timers and its count of steps.
// `host/frame.rs` in the sandbox describes the frames.
"use strict";

const fs = require("fs");
const { Readable } = require("stream");

const HEADER_BYTES = 21;
const MAX_OUTPUT = Number(process.env.VIVA_OUTPUT_BYTES);
/** How many steps it counts for to print something, or to wait for a timer. */
const STEPS_OF_A_SLOW_THING = 100;
/** Thrown to unwind a program whose run has ended. */
const ABANDONED = Symbol("the run has ended");
const exit = process.exit.bind(process);

const chunk = Buffer.alloc(1 << 16);
let received = Buffer.alloc(0);

/** @param {number} length */
function take(length) {
  while (received.length < length) {
    received = Buffer.concat([received, chunk.subarray(0, fs.readSync(3, chunk) || exit(0))]);
  }
  const taken = received.subarray(0, length);
  received = received.subarray(length);
  return taken;
}

function receive() {
  const header = take(HEADER_BYTES);
  const letter = String.fromCharCode(header[0]);
  return { letter, steps: Number(header.readBigInt64BE(9)), bytes: take(header.readUInt32BE(17)) };
}

/** @param {string} letter */
function send(letter, number = 0, steps = 0, text = "") {
  const frame = Buffer.from(letter.padEnd(HEADER_BYTES) + text);
  frame.writeBigInt64BE(BigInt(number), 1);
  frame.writeBigInt64BE(BigInt(steps), 9);
  frame.writeUInt32BE(frame.length - HEADER_BYTES, 17);
  for (let sent = 0; sent < frame.length; ) sent += fs.writeSync(4, frame, sent);
}

/** A timer that takes no time: the run jumps ahead whenever the program has nothing else to do. */
class Timer {
  /** @param {() => void} action @param {number} due @param {number} [interval] */
  constructor(action, due, interval) {
    this.action = action;
    this.due = due;
    this.interval = interval;
  }
}

class Run {
  steps = 0;
  unsent = "";
  room = MAX_OUTPUT;
  now = 0;
  /** @type {Set<Timer>} */
  timers = new Set();
  /** @type {Readable | undefined} */
  stream;
  isStreamAtEnd = false;
  /** The last frame, once it is known. @type {{ letter: string, number: number, summary: string } | undefined} */
  end;

  /** @param {number} maxSteps @param {Buffer} [piped] */
  constructor(maxSteps, piped) {
    this.maxSteps = maxSteps;
    this.hasKeyboard = !piped;
    this.unread = piped ?? Buffer.alloc(0);
  }

  /** Records how the run ended, unless it already has. @param {string} letter */
  finish(letter, number = 0, summary = "") {
    this.end ??= { letter, number, summary };
    this.maxSteps = 0;
  }

  /** @param {string} letter @returns {never} */
  abandon(letter, number = 0) {
    this.finish(letter, number);
    throw ABANDONED;
  }

  /** @param {unknown} error */
  crash(error) {
    const summary = (error instanceof Error ? String(error) : "uncaught exception").split("\n")[0].slice(0, 300);
    this.finish("c", Buffer.byteLength(summary), summary);
  }

  /** @param {string} text */
  print(text) {
    if (this.end) return;
    this.steps += STEPS_OF_A_SLOW_THING;
    this.room -= Buffer.byteLength(text);
    if (this.room <= 0) this.abandon("o");
    this.unsent += text;
  }

  /** Takes up to `count` bytes of input, and none at its end. @param {number} count */
  read(count) {
    if (this.end) throw ABANDONED;
    if (this.hasKeyboard && this.unread.length === 0) {
      this.send("?");
      const { letter, bytes } = receive();
      this.unread = letter === "L" ? bytes : this.abandon("e");
    }
    const taken = this.unread.subarray(0, count);
    this.unread = this.unread.subarray(count);
    return taken;
  }

  /** @param {string} letter */
  send(letter, number = 0, summary = "") {
    send(letter, number, this.steps, this.unsent + summary);
    this.unsent = "";
  }

  get stdin() {
    return (this.stream ??= Object.assign(new Readable({ read() {} }), { fd: 0 }));
  }

  /** @param {() => void} action @param {unknown} delay @param {boolean} repeats */
  addTimer(action, delay, repeats) {
    const milliseconds = Math.max(1, Number(delay) || 0);
    const timer = new Timer(action, this.now + milliseconds, repeats ? milliseconds : undefined);
    this.timers.add(timer);
    return timer;
  }

  /** Does the next thing that an idle program waits for. Returns false if there is none. */
  wake() {
    if (this.timers.size > 0) {
      const timer = [...this.timers].reduce((first, it) => (it.due < first.due ? it : first));
      this.now = timer.due;
      if (timer.interval) timer.due += timer.interval;
      else this.timers.delete(timer);
      if ((this.steps += STEPS_OF_A_SLOW_THING) > this.maxSteps) this.abandon("t");
      timer.action();
      return true;
    }
    const { stream } = this;
    if (!stream || stream.destroyed || this.isStreamAtEnd) return false;
    if (!stream.readableFlowing && stream.listenerCount("readable") === 0) return false;
    const bytes = this.read(Infinity);
    this.isStreamAtEnd = bytes.length === 0;
    stream.push(this.isStreamAtEnd ? null : bytes);
    return true;
  }
}

module.exports = { Run, receive, send };
