// Runs a learner's JavaScript in a Worker that is used once and ended, whatever the code does.

import { RequestError } from "../common/http.js";

const TIME_LIMIT_MS = 1500;

/** Resolves to runtime evidence: `{ status, checks?, output, error?, durationMs }`. */
export function runJavaScript(workerUrl, code, tests) {
  const worker = new Worker(workerUrl);
  let timer,
    startedAt,
    output = "";
  return new Promise((resolve, reject) => {
    const finish = (result) => resolve({ ...result, output, durationMs: Math.round(performance.now() - startedAt) });
    worker.onmessage = ({ data }) => {
      if (startedAt === undefined) {
        // The clock starts once the Worker has loaded: a slow network is not the learner's endless loop.
        startedAt = performance.now();
        timer = setTimeout(finish, TIME_LIMIT_MS, { status: "timeout" });
        worker.postMessage({ code, tests });
      } else if (data.status) finish(data);
      else output = data.output;
    };
    worker.onerror = (event) => {
      event.preventDefault();
      if (startedAt === undefined) reject(new RequestError({ code: "offline" }));
      else finish({ status: "error", error: event.message });
    };
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}
