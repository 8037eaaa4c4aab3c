// Runs a learner's code in a Worker, which is ended if the code keeps it busy for too long.

import { RequestError, siteUrl } from "../../common/http.js";
import { downloadRuntime, needsDownload } from "./runtimes.js";

const WORKERS = {
  javascript: { path: "/exercise-worker.js", type: "classic", limitSeconds: 1.5 },
  python: { path: "/workers/python.js", type: "module", limitSeconds: 5 },
  sql: { path: "/workers/sql.js", type: "module", limitSeconds: 5 },
};

export const canRun = (language) => Object.hasOwn(WORKERS, language);
export const timeLimitOf = (language) => WORKERS[language]?.limitSeconds;

/**
 * `prepare()` resolves once code can run. `run(request)` resolves to the Worker's result, with `output` and
 * `durationMs`. Python and SQLite are slow to start, so their Worker is kept until a run spoils it, and the next one
 * starts at once.
 */
export function createRunner(language, { packageUrl, onProgress, signal }) {
  const { path, type, limitSeconds } = WORKERS[language];
  let starting = null;
  let lastRun = Promise.resolve();

  async function start() {
    const files = needsDownload(language) && (await downloadRuntime(language, packageUrl, onProgress));
    const worker = new Worker(siteUrl(path), { type });
    return new Promise((resolve, reject) => {
      function fail(details) {
        worker.terminate();
        reject(new RequestError(details));
      }
      worker.onmessage = ({ data }) =>
        data.ready ? resolve(worker) : fail({ code: "runtime", message: data.startError });
      worker.onerror = () => fail({ code: "offline" });
      if (files) worker.postMessage(files);
    });
  }

  function prepare() {
    starting ??= start().catch((error) => {
      starting = null;
      throw error;
    });
    return starting;
  }

  function stop() {
    starting?.then((worker) => worker.terminate()).catch(() => {});
    starting = null;
  }

  async function runAlone(request) {
    // The clock starts once the Worker is ready: a slow network is not the learner's endless loop.
    const result = await ask(await prepare(), request, limitSeconds * 1000);
    if (!needsDownload(language) || result.status === "timeout" || result.needsRestart) stop();
    if (needsDownload(language) && !signal.aborted) prepare().catch(() => {}); // The next run reports a failure.
    return result;
  }

  function run(request) {
    lastRun = lastRun.catch(() => {}).then(() => runAlone(request));
    return lastRun;
  }

  signal.addEventListener("abort", stop);
  return { prepare, run };
}

function ask(worker, request, limitMs) {
  const startedAt = performance.now();
  let output = "";
  let timer;
  return new Promise((resolve) => {
    const finish = (result) => resolve({ ...result, output, durationMs: Math.round(performance.now() - startedAt) });
    function restartTimer() {
      clearTimeout(timer);
      timer = setTimeout(finish, limitMs, { status: "timeout" });
    }
    worker.onmessage = ({ data }) => {
      if (data.alive) restartTimer();
      else if (data.status) finish(data);
      else output = data.output;
    };
    restartTimer();
    worker.postMessage(request);
  }).finally(() => clearTimeout(timer));
}
