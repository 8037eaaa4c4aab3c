// Downloads Python or SQLite for its Worker, which may not reach the network itself.

import { RequestError, siteUrl } from "../../common/http.js";

const STALLED_MS = 60_000;

// The sizes only pace the progress bar: a compressed reply does not say how long it will be.
const RUNTIMES = {
  python: {
    paths: ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"],
    ownPaths: ["/workers/run_python.py"],
    bytes: 13_600_000,
  },
  sql: { paths: ["dist/sqlite3-bundler-friendly-CKJF5XEn.mjs", "dist/sqlite3.wasm"], ownPaths: [], bytes: 1_600_000 },
};

/** Each language's download, which is kept for its later activities. */
const downloads = new Map();

export const needsDownload = (language) => Object.hasOwn(RUNTIMES, language);

/** Resolves to the files by name, as Blobs. `onProgress` gets the share that has arrived, from 0 to 1. */
export function downloadRuntime(language, packageUrl, onProgress) {
  if (!downloads.has(language)) {
    const download = {};
    download.files = fetchAll(RUNTIMES[language], packageUrl, (share) => download.onProgress(share));
    download.files.catch(() => downloads.delete(language));
    downloads.set(language, download);
  }
  return Object.assign(downloads.get(language), { onProgress }).files;
}

async function fetchAll({ paths, ownPaths, bytes }, packageUrl, onProgress) {
  const stalled = new AbortController();
  let timer = setTimeout(() => stalled.abort(), STALLED_MS);
  let received = 0;

  function transform(chunk, stream) {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), STALLED_MS);
    received += chunk.length;
    onProgress(Math.min(1, received / bytes));
    stream.enqueue(chunk);
  }

  async function fetchOne(url) {
    try {
      const response = await fetch(url, { signal: stalled.signal });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const counted = response.body.pipeThrough(new TransformStream({ transform }));
      return [url.split("/").at(-1), await new Response(counted).blob()];
    } catch (error) {
      throw new RequestError({ code: "runtime", message: `${url}: ${error.message}` });
    }
  }

  const urls = [...paths.map((path) => packageUrl + path), ...ownPaths.map(siteUrl)];
  return Object.fromEntries(await Promise.all(urls.map(fetchOne)).finally(() => clearTimeout(timer)));
}
