// Runs a learner's JavaScript once, with the activity's tests. It is served after vendor/inspector.js.

import { createOutput, MAX_ERROR, removeOriginAccess, report } from "./sandbox.js";

const MAX_WAIT_MS = 5000;
const HEARTBEAT_MS = 100;
const AsyncFunction = (async () => {}).constructor;
const { setTimeout: startTimeout, setInterval: startInterval, clearTimeout: stopTimer } = self;
const format = self.inspector?.format ?? ((...values) => values.map((value) => describe(value)).join(" "));
const timers = new Set();
const counts = new Map();
const startTimes = new Map();
const write = createOutput();

/** Stands in for the inspector in an install without Node. */
function describe(value, depth = 0) {
  if (typeof value === "string" && depth) return `'${value}'`;
  if (typeof value !== "object" || value === null || value instanceof RegExp) return String(value);
  if (value instanceof Error || value instanceof Date || depth > 3) return String(value);
  const inner = (item) => describe(item, depth + 1);
  const name = Array.isArray(value) || value.constructor === Object ? "" : `${value.constructor?.name} `;
  if (value[Symbol.iterator]) return `${name}[ ${Array.from(value, inner).join(", ")} ]`;
  const entries = Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`);
  return `${name}{ ${entries.join(", ")} }`;
}

const describeError = (error) =>
  (error instanceof Error ? String(error) : `Uncaught ${format(error)}`).slice(0, MAX_ERROR);
const fail = (error) => report({ status: "error", error: describeError(error) });
const pause = (ms) => new Promise((resume) => startTimeout(resume, ms));

function print(...values) {
  write(`${format(...values.map((value) => (value instanceof Error ? String(value) : value)))}\n`);
}

async function check({ label, expression }, evaluate) {
  try {
    return { label, passed: Boolean(await evaluate(expression)) };
  } catch (error) {
    return { label, passed: false, error: describeError(error) };
  }
}

async function run({ code, tests }) {
  let checks = null;
  const result = () => ({ status: checks.every(({ passed }) => passed) ? "passed" : "failed", checks });
  startTimeout(() => report({ ...(checks ? result() : { status: "timeout" }), unfinished: true }), MAX_WAIT_MS);
  // The page stops a Worker that falls silent, which tells an endless loop from a wait.
  startInterval(() => report({ alive: true }), HEARTBEAT_MS);

  // A direct eval in the code's own scope lets a test see its let, const and class declarations.
  const evaluate = await new AsyncFunction(`${code}\n;return function () { return eval(arguments[0]); };`)();
  const results = [];
  for (const test of tests) results.push(await check(test, evaluate));
  checks = results;
  while (timers.size) await pause(5);
  await pause(20); // A rejection that nobody handles is announced a moment later.
  return result();
}

self.setTimeout = (callback, delay, ...values) => {
  const id = startTimeout(() => {
    timers.delete(id);
    callback(...values);
  }, delay);
  timers.add(id);
  return id;
};
self.setInterval = (callback, delay, ...values) => {
  const id = startInterval(() => callback(...values), delay);
  timers.add(id);
  return id;
};
self.clearTimeout = self.clearInterval = (id) => {
  if (timers.delete(id)) stopTimer(id);
};
for (const method of ["log", "info", "warn", "error", "debug", "table", "dir", "group", "trace"]) {
  console[method] = print;
}
console.count = (label = "default") => {
  counts.set(label, (counts.get(label) ?? 0) + 1);
  print(`${label}: ${counts.get(label)}`);
};
console.time = (label = "default") => void startTimes.set(label, performance.now());
console.timeEnd = (label = "default") => print(`${label}: ${(performance.now() - startTimes.get(label)).toFixed(1)}ms`);
console.assert = (holds, ...values) => holds || print("Assertion failed", ...values);
// Only the engine sees into these. The inspector would call every promise pending, and every iterator empty.
for (const opaque of [Promise.resolve(), new Map().keys(), new Set().keys()]) {
  Object.getPrototypeOf(opaque)[Symbol.for("nodejs.util.inspect.custom")] = () => `${opaque[Symbol.toStringTag]} { … }`;
}
removeOriginAccess();

for (const type of ["error", "unhandledrejection"]) {
  self.addEventListener(type, (event) => {
    event.preventDefault();
    fail(event.reason ?? event.error);
  });
}
self.onmessage = ({ data }) => run(data).then(report, fail);
report({ ready: true });
