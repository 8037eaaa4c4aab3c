// Runs a learner's Python in Pyodide, each time in a new namespace, and then the activity's tests.

import { createOutput, importBlob, serveRuntime } from "./sandbox.js";

const MEDIA_TYPES = { wasm: "application/wasm" };

serveRuntime(async (files) => {
  // Pyodide fetches its own files, and is handed those that the page has downloaded.
  const realFetch = self.fetch;
  self.fetch = async (url) => {
    const name = String(url).split("/").at(-1);
    return new Response(files[name], { headers: { "Content-Type": MEDIA_TYPES[name.split(".").at(-1)] ?? "" } });
  };
  const { loadPyodide } = await importBlob(files["pyodide.mjs"]);
  const { default: createPyodideModule } = await importBlob(files["pyodide.asm.mjs"]);
  const pyodide = await loadPyodide({ indexURL: "/", createPyodideModule });
  self.fetch = realFetch;

  const globals = pyodide.toPy({});
  pyodide.runPython(await files["run_python.py"].text(), { globals });
  return async ({ code, tests }) => {
    const locals = pyodide.toPy({ code, tests: JSON.stringify(tests), send: createOutput() });
    // Only a call that may be suspended lets the code use asyncio.run().
    return JSON.parse(await pyodide.runPythonAsync("run(code, tests, send)", { globals, locals }));
  };
});
