// The recruiter's requests. The magic word lives in this closure and is never stored.

import { request } from "../common/http.js";
import { saveFile } from "../interview/page.js";

const DOWNLOAD_TIMEOUT_MS = 120_000;

export function createApi(word) {
  // Gateways mangle accents in a header, and Basic carries them in base64.
  const headers = { Authorization: `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`:${word}`)))}` };
  const call = async (path, options) => (await request(path, { headers, ...options })).data;
  const candidatePath = (id) => `/api/candidates/${encodeURIComponent(id)}`;

  async function listCandidates() {
    const all = { candidates: [], warnings: [] };
    let cursor = "";
    do {
      const page = await call(`/api/candidates?cursor=${cursor}`);
      all.candidates.push(...page.candidates);
      all.warnings.push(...page.warnings);
      cursor = page.nextCursor;
    } while (cursor);
    return all;
  }

  async function download(path, name) {
    saveFile(name, await call(path, { asBlob: true, timeoutMs: DOWNLOAD_TIMEOUT_MS }));
  }

  return {
    listCandidates,
    listExercises: () => call("/api/exercises"),
    getCandidate: (id) => call(candidatePath(id)),
    saveGrade: (id, grade) => call(`${candidatePath(id)}/grade`, { body: grade }),
    callTool: (name, values) => call(`/api/tools/${name}`, { body: values }),
    downloadAll: (name, exercise) => download(`/api/${name}?${new URLSearchParams({ exercise })}`, name),
    downloadSubmission: (id) => download(`${candidatePath(id)}/submission`, `submission-${id}.json`),
  };
}
