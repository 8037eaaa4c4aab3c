// Runs a learner's JavaScript once, with the activity's tests, and reports back.
// This script is served with a policy that allows eval and nothing else; the page ends the Worker after one run.

(() => {
  const MAX_OUTPUT = 4000;
  const MAX_ERROR = 1000;
  const report = self.postMessage.bind(self);
  const AsyncFunction = (async () => {}).constructor;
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
    // A direct eval in the code's own scope lets a test see its let, const and class declarations.
    const evaluate = await new AsyncFunction(`${code}\n;return function () { return eval(arguments[0]); };`)();
    const checks = [];
    for (const test of tests) checks.push(await check(test, evaluate));
    return { status: checks.every((each) => each.passed) ? "passed" : "failed", checks };
  }

  for (const method of ["log", "info", "warn", "error", "debug", "table", "dir"]) console[method] = print;
  // The panel's origin has storage and channels that a policy does not cover.
  for (const name of ["indexedDB", "caches", "BroadcastChannel", "navigator"]) {
    delete self[name];
    delete WorkerGlobalScope.prototype[name];
  }

  self.onmessage = ({ data }) =>
    run(data).then(report, (error) => report({ status: "error", error: show(error).slice(0, MAX_ERROR) }));
  report({ ready: true });
})();
