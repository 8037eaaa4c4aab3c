// Calls the city's tools, through the same routes that any script can use.

import { request } from "../common/http.js";

const BATCH_SIZE = 6;
// A booking has up to four steps, and each may take twenty seconds.
const TIMEOUT_MS = 90_000;

export async function callTool(name, values = {}) {
  return (await request(`/api/tools/${name}`, { body: values, timeoutMs: TIMEOUT_MS })).data;
}

/** Reads every page of a list, and returns `{ rows, warnings }`. */
export async function listAll(call, name, key) {
  const rows = [];
  const warnings = new Set();
  let cursor;
  do {
    const page = await call(name, { cursor });
    rows.push(...page[key]);
    for (const warning of page.warnings ?? []) warnings.add(warning);
    if (page.truncated) warnings.add(page.truncated);
    cursor = page.nextCursor;
  } while (cursor);
  return { rows, warnings: [...warnings] };
}

/** Lists the live tools of `entities`, which are the page at `cursor`. A list that was cut is read entity by entity. */
export async function liveListings(entities, cursor) {
  const whole = await callTool("list_city_tools", { cursor });
  const listings = whole.truncated ? [] : whole.entities;
  const missing = entities.filter(({ id }) => !listings.some(({ entityId }) => entityId === id));
  while (missing.length) {
    const batch = missing.splice(0, BATCH_SIZE).map(({ id }) => callTool("list_city_tools", { entityId: id }));
    listings.push(...(await Promise.all(batch)).flatMap((reply) => reply.entities));
  }
  return listings;
}
