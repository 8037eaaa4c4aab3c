// The city's tools, through the same routes that any script can use.

import { request } from "../shared/http.js";

/** The magic word travels in a header, which takes only bytes, so it goes as UTF-8. */
export async function callTool(name, values = {}, word = null) {
  const headers = word ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(word))}` } : {};
  return (await request(`/api/tools/${name}`, { body: values, headers })).data;
}

/** Every page of a list, as `{ rows, warnings }`. */
export async function listAll(call, name, key) {
  const [rows, warnings] = [[], new Set()];
  let cursor;
  do {
    const page = await call(name, { cursor });
    rows.push(...page[key]);
    for (const warning of page.warnings ?? []) warnings.add(warning);
    cursor = page.nextCursor;
  } while (cursor);
  return { rows, warnings: [...warnings] };
}
