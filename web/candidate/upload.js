// Turns what the candidate chose into a preview of their work. The server decides which files are the exercise's.

import { RequestError } from "../common/http.js";
import { callInvitation } from "./api.js";

// A request may hold 1 MB, and base64 adds a third.
const MAX_REQUEST_BYTES = 700 * 1024;
// One byte past the server's limit is enough for it to say that a file is too large.
const MAX_FILE_BYTES = 256 * 1024 + 1;
const ARCHIVE = /\.(zip|tar|tgz|gz|bz2|xz|rar|7z)$/i;
// These hold thousands of files, whose paths alone would not fit in a request.
const DEPENDENCIES = /(^|\/)(node_modules|\.git|\.?venv|__pycache__|\.next|\.gradle)\//;

/** Resolves to `{ files, changes, leftOut }`. Nothing is stored yet. */
export function previewWork(chosen) {
  const isArchive = chosen.length === 1 && !chosen[0].webkitRelativePath && ARCHIVE.test(chosen[0].name);
  return isArchive ? previewArchive(chosen[0]) : previewFiles(chosen);
}

async function previewArchive(archive) {
  if (archive.size > MAX_REQUEST_BYTES) throw new RequestError({ code: "archive_too_large" });
  return callInvitation("upload-preview", { archive: await toBase64(archive) });
}

async function previewFiles(chosen) {
  const entries = chosen.map((file) => [file.webkitRelativePath || file.name, file]);
  const byPath = new Map(entries.filter(([path]) => !DEPENDENCIES.test(path)));
  const plan = await callInvitation("upload-plan", { paths: [...byPath.keys()] });
  const wanted = Object.entries(plan.paths).map(([sent, path]) => [path, byPath.get(sent).slice(0, MAX_FILE_BYTES)]);
  const preview = { files: {}, changes: [], leftOut: [] };
  for (const batch of inBatches(wanted)) {
    const encoded = await Promise.all(batch.map(async ([path, blob]) => [path, await toBase64(blob)]));
    const part = await callInvitation("upload-preview", { files: Object.fromEntries(encoded) });
    Object.assign(preview.files, part.files);
    preview.changes.push(...part.changes);
    preview.leftOut.push(...part.leftOut);
  }
  return preview;
}

function inBatches(files) {
  const batches = [];
  let room = 0;
  for (const [path, blob] of files) {
    const size = blob.size + path.length;
    if (size > room) {
      batches.push([]);
      room = MAX_REQUEST_BYTES;
    }
    batches.at(-1).push([path, blob]);
    room -= size;
  }
  return batches;
}

function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new RequestError({ code: "unreadable" }));
    reader.readAsDataURL(blob);
  });
}
