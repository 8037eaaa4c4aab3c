// What the Workers that run a learner's code share. Each is served with a policy that allows no network.
//
// A Worker sends { ready } once it can run code, then for each run { output } as it grows, and last { status }.

const MAX_OUTPUT = 4000;
export const MAX_ERROR = 1900;

export const report = self.postMessage.bind(self);

/** Returns a function that adds to one run's output. It reports at once, so that an endless loop's output is kept. */
export function createOutput() {
  let output = "";
  return (text) => {
    if (output.length > MAX_OUTPUT) return;
    output += text;
    report({ output: output.length > MAX_OUTPUT ? `${output.slice(0, MAX_OUTPUT - 1)}…` : output });
  };
}

/** Removes the storage and channels of the panel's origin, which no policy covers. */
export function removeOriginAccess() {
  for (const name of ["indexedDB", "caches", "BroadcastChannel", "navigator", "postMessage"]) {
    delete self[name];
    delete WorkerGlobalScope.prototype[name];
  }
}

export const importBlob = (blob) => import(URL.createObjectURL(new Blob([blob], { type: "text/javascript" })));

/** Runs a language whose files the page has downloaded. `start(files)` resolves to a function that runs one request. */
export function serveRuntime(start) {
  self.onmessage = async ({ data: files }) => {
    try {
      const run = await start(files);
      removeOriginAccess();
      self.onmessage = async ({ data: request }) => report(await runSafely(run, request));
      report({ ready: true });
    } catch (error) {
      report({ startError: String(error) });
    }
  };
}

/** An error that gets this far came from the runtime itself, which cannot be used again. */
async function runSafely(run, request) {
  try {
    return await run(request);
  } catch (error) {
    return { status: "error", error: String(error).slice(0, MAX_ERROR), needsRestart: true };
  }
}
