// Runs a learner's JavaScript once, with the activity's tests, and reports back.
// This script is served with a policy that allows eval and nothing else; the page ends the Worker after one run.

(() => {
  const MAX_OUTPUT = 4000;
  const MAX_ERROR = 1000;
  const TIMERS_GRACE_MS = 1200;
  const report = self.postMessage.bind(self);
  const AsyncFunction = (async () => {}).constructor;
  const { setTimeout: startTimer, clearTimeout: stopTimer } = self;
  const timers = new Set();
  let output = "";

  function show(value) {
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value instanceof Set || value instanceof Map ? [...value] : value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  // Each line goes out at once, so that what an endless loop printed can still be read.
  function print(...values) {
    if (output.length > MAX_OUTPUT) return;
    output += `${values.map(show).join(" ")}\n`;
    report({ output: output.slice(0, MAX_OUTPUT) });
  }

  async function check({ label, expression }, evaluate) {
    try {
      return { label, passed: Boolean(await evaluate(expression)) };
    } catch (error) {
      return { label, passed: false, error: show(error).slice(0, MAX_ERROR) };
    }
  }

  async function run({ code, tests }) {
    const deadline = Date.now() + TIMERS_GRACE_MS;
    // A direct eval in the code's own scope lets a test see its let, const and class declarations.
    const evaluate = await new AsyncFunction(`${code}\n;return function () { return eval(arguments[0]); };`)();
    const checks = [];
    for (const test of tests) checks.push(await check(test, evaluate));
    // Someone learning about timers expects to see what they print.
    do await new Promise((resume) => startTimer(resume, 5));
    while (timers.size && Date.now() < deadline);
    return { status: checks.every((each) => each.passed) ? "passed" : "failed", checks };
  }

  self.setTimeout = (callback, delay, ...values) => {
    const id = startTimer(() => (timers.delete(id), callback(...values)), delay);
    timers.add(id);
    return id;
  };
  self.clearTimeout = (id) => (timers.delete(id), stopTimer(id));
  for (const method of ["log", "info", "warn", "error", "debug", "table", "dir"]) console[method] = print;
  // Storage and channels of the panel's origin, which no policy covers.
  for (const name of ["indexedDB", "caches", "BroadcastChannel", "navigator", "postMessage"]) {
    delete self[name];
    delete WorkerGlobalScope.prototype[name];
  }

  self.onmessage = ({ data }) =>
    run(data).then(report, (error) => report({ status: "error", error: show(error).slice(0, MAX_ERROR) }));
  report({ ready: true });
})();
