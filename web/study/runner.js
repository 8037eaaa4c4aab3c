// Runs a learner's code in a Worker, which is ended if the code keeps it busy for too long.

import { RequestError } from "../common/http.js";

const TIME_LIMITS_MS = { javascript: 1500 };

export const canRun = (language) => Object.hasOwn(TIME_LIMITS_MS, language);

/** `run(code)` resolves to runtime evidence: `{ status, checks?, output, error?, unfinished?, durationMs }`. */
export function createRunner({ language, tests }, workerUrl) {
  function run(code) {
    const worker = new Worker(workerUrl);
    let timer, startedAt;
    let output = "";
    return new Promise((resolve, reject) => {
      const finish = (result) => resolve({ ...result, output, durationMs: Math.round(performance.now() - startedAt) });
      function restartTimer() {
        clearTimeout(timer);
        timer = setTimeout(finish, TIME_LIMITS_MS[language], { status: "timeout" });
      }
      worker.onmessage = ({ data }) => {
        if (data.ready) {
          // The clock starts once the Worker has loaded: a slow network is not the learner's endless loop.
          startedAt = performance.now();
          restartTimer();
          worker.postMessage({ code, tests });
        } else if (data.alive) restartTimer();
        else if (data.status) finish(data);
        else output = data.output;
      };
      worker.onerror = () => reject(new RequestError({ code: "offline" }));
    }).finally(() => {
      clearTimeout(timer);
      worker.terminate();
    });
  }
  return { run };
}
